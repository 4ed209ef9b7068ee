//! Rewrites JSON as game engines write it into the JSON that serde's derived readers take.
//!
//! Godot has only floats, and writes 3 as `3.0`. C# and others write null for a key that has no value. serde can allow
//! for neither but field by field, and not at all inside a tagged enum, so this works on the tokens of the text.

/// What is under this key is a level's author's own, and stays as it is.
const VERBATIM_KEY: &str = "\"meta\"";
/// Up to here a float holds every whole number.
const EXACT_UP_TO: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// JSON with each whole number written as one, and without the members that are null.
pub(super) struct Respelled {
    pub text: String,
    /// Where each change ends, in `text` and in the original.
    seams: Vec<(usize, usize)>,
}

impl Respelled {
    pub fn of(json: &str) -> Respelled {
        let mut plain = Respelled { text: String::with_capacity(json.len()), seams: Vec::new() };
        let (mut tokens, mut copied) = (Tokens { json, end: 0 }, 0);
        let mut replace = |start: usize, end: usize, with: &str| {
            plain.text.extend([&json[copied..start], with]);
            plain.seams.push((plain.text.len(), end));
            copied = end;
        };
        // Where the token before starts, if it is a comma that has been kept.
        let mut comma = None;
        while let Some(token) = tokens.next() {
            let (start, mut ahead) = (tokens.end - token.len(), tokens);
            if let Some(number) = whole_float(token) {
                replace(start, tokens.end, &number.to_string());
            } else if token.starts_with('"') && ahead.next() == Some(":") {
                match ahead.next() {
                    Some("null") => {
                        tokens = ahead;
                        // A member goes with the comma before it, or else with the one after.
                        if comma.is_none() && ahead.next() == Some(",") {
                            tokens = ahead;
                        }
                        replace(comma.unwrap_or(start), tokens.end, "");
                    }
                    Some("{") if token == VERBATIM_KEY => tokens = ahead.past_object(),
                    _ => {}
                }
            }
            comma = (token == ",").then_some(start);
        }
        plain.text += &json[copied..];
        plain
    }

    pub fn is_changed(&self) -> bool {
        !self.seams.is_empty()
    }

    /// The place in the original that `offset` of the text stands for.
    pub fn original_offset(&self, offset: usize) -> usize {
        let seam = self.seams.iter().rfind(|&&(here, _)| here <= offset);
        seam.map_or(offset, |(here, there)| there + (offset - here))
    }
}

fn whole_float(token: &str) -> Option<i64> {
    let is_float = token.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        && (token.contains(['.', 'e', 'E']) || token == "-0");
    let number: f64 = is_float.then(|| serde_json::from_str(token).ok())??;
    (number.fract() == 0.0 && number.abs() <= EXACT_UP_TO).then_some(number as i64)
}

/// Strings, marks and bare words. It judges no syntax: that is left to serde.
#[derive(Clone, Copy)]
struct Tokens<'j> {
    json: &'j str,
    /// Where the latest token ends.
    end: usize,
}

impl Tokens<'_> {
    /// Goes to the end of the object that has just been opened.
    fn past_object(mut self) -> Self {
        let mut depth = 1;
        while let Some(token) = (depth > 0).then(|| self.next()).flatten() {
            depth += i64::from(token == "{") - i64::from(token == "}");
        }
        self
    }
}

impl<'j> Iterator for Tokens<'j> {
    type Item = &'j str;

    fn next(&mut self) -> Option<&'j str> {
        let rest = self.json[self.end..].trim_ascii_start();
        let ends_word = |byte: u8| byte.is_ascii_whitespace() || b"{}[]:,\"".contains(&byte);
        let mut is_escaped = false;
        let ends_string = |byte: u8| {
            let is_plain = !is_escaped;
            is_escaped = is_plain && byte == b'\\';
            is_plain && byte == b'"'
        };
        let length = match rest.bytes().next()? {
            b'"' => rest.bytes().skip(1).position(ends_string).map(|inside| inside + 2),
            mark if ends_word(mark) => Some(1),
            _ => rest.bytes().position(ends_word),
        };
        let token = &rest[..length.unwrap_or(rest.len())];
        self.end = self.json.len() - rest.len() + token.len();
        Some(token)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_floats_and_null_members_change() {
        for (json, plain) in [
            ("[3.0,-2.00,1e3,1.5E1,-0.0,-0]", "[3,-2,1000,15,0,0]"),
            (r#"{"a":null}"#, "{}"),
            (r#"{"a":null,"b":null,"c":1,"d":null,"e":null,"f":{"g" : null}}"#, r#"{"c":1,"f":{}}"#),
            (
                r#"{"meta":{"a":{"b":1.0},"c":null,"}":2.0},"n":1.0}"#,
                r#"{"meta":{"a":{"b":1.0},"c":null,"}":2.0},"n":1}"#,
            ),
            (r#"["\\",1.0,"\" 1.0 \"a\":null"]"#, r#"["\\",1,"\" 1.0 \"a\":null"]"#),
        ] {
            assert_eq!(Respelled::of(json).text, plain);
        }
        for json in ["[0.5,1e300,01.0,1.,null,7]", "\"é\\", "{\"a\":", "é ü"] {
            assert!(!Respelled::of(json).is_changed(), "{json}");
        }
    }
}
