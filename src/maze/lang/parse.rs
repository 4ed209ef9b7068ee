//! Runs the LR(1) parser that LALRPOP generates, and puts its errors into plain words.

use std::ops::Range;

use lalrpop_util::{ParseError, lalrpop_mod};

use super::lexer::{Flaw, KEYWORDS, Token, Tokens};
use super::syntax::SyntaxNode;
use crate::base::bounds;
use crate::base::diagnostic::{Diagnostic, nearest, quoted};

lalrpop_mod!(
    #[allow(clippy::all, unused_qualifications)]
    program
);

/// A parsed program and the places of its comments.
pub(crate) struct Tree {
    pub nodes: Vec<SyntaxNode>,
    pub comments: Vec<Range<usize>>,
}

pub(crate) fn parse(text: &str) -> Result<Tree, Diagnostic> {
    let mut tokens = Tokens::new(text);
    match program::BlockParser::new().parse(text, &mut tokens) {
        Ok(nodes) => Ok(Tree { nodes, comments: tokens.comments }),
        Err(_) if looks_like_a_level(text) => Err(Diagnostic::error("this looks like a level, not a program")
            .with_help("give the level first and the program second")),
        Err(error) => Err(describe(error, text, &tokens)),
    }
}

/// Whether a start cell such as `$R:` stands outside any comment.
fn looks_like_a_level(text: &str) -> bool {
    let is_start = |three: &[u8]| matches!(three, [b'$', b'R' | b'U' | b'L' | b'D' | b'r' | b'u' | b'l' | b'd', b':']);
    text.lines().filter_map(|line| line.split("//").next()).any(|code| code.as_bytes().windows(3).any(is_start))
}

fn describe(error: ParseError<usize, Token, (Flaw, Range<usize>)>, text: &str, tokens: &Tokens) -> Diagnostic {
    match error {
        ParseError::User { error: (flaw, range) } => describe_flaw(flaw, &text[range.clone()]).at(text, range),
        ParseError::UnrecognizedEof { location, expected } => {
            match (Wanted::of(&expected), tokens.open_braces.last()) {
                (Wanted::Statement | Wanted::Semicolon, Some(&brace)) => {
                    Diagnostic::error("this `{` is never closed").with_help("add a `}`").at(text, brace..brace + 1)
                }
                (wanted, _) => Diagnostic::error(format!("expected {}, but the program ends", wanted.name()))
                    .at(text, location..location),
            }
        }
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            let (wanted, found) = (Wanted::of(&expected), &text[start..end]);
            let mismatch = || Diagnostic::error(format!("expected {}, found {}", wanted.name(), quoted(found)));
            match (wanted, token) {
                (Wanted::Statement | Wanted::Semicolon, Token::CloseBrace) if tokens.closed_nothing => {
                    mismatch().with_help("this `}` closes nothing").at(text, start..end)
                }
                (Wanted::Statement, Token::Word) => match mend_for_word(found, text) {
                    Some(help) => mismatch().with_help(help).at(text, start..end),
                    None => mismatch().at(text, start..end),
                },
                (Wanted::Semicolon, Token::OpenParen) => mismatch()
                    .with_help("an action takes no brackets; to do it often, use `repeat`")
                    .at(text, start..end),
                (Wanted::Semicolon, _) => Diagnostic::error(format!("expected `;` before {}", quoted(found)))
                    .at(text, tokens.previous_end..tokens.previous_end),
                _ => mismatch().at(text, start..end),
            }
        }
        ParseError::ExtraToken { token: (start, _, end) } => {
            Diagnostic::error(format!("unexpected {}", quoted(&text[start..end]))).at(text, start..end)
        }
        ParseError::InvalidToken { location } => Diagnostic::error("unexpected text").at(text, location..location),
    }
}

fn describe_flaw(flaw: Flaw, found: &str) -> Diagnostic {
    match flaw {
        Flaw::StrayCharacter => {
            let error = Diagnostic::error(format!("{} has no meaning in a program", quoted(found)));
            match found {
                "#" | "/" | "*" => error.with_help("a comment starts with `//`"),
                "," | ":" | "." | "\u{ff1b}" | "\u{37e}" => error.with_help("a statement ends with `;`"),
                "[" | "]" => error.with_help("a block stands between `{` and `}`"),
                "\u{fffd}" => error.with_help("save the file as UTF-8"),
                _ => error,
            }
        }
        Flaw::UnclosedDebug => Diagnostic::error("this `debug(` is never closed").with_help("add a `)`"),
        Flaw::TooDeep => too_deep(),
        Flaw::HugeCount => Diagnostic::error(format!("this count is over the limit of {}", u32::MAX)),
    }
}

pub(crate) fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("blocks nest deeper than the limit of {}", bounds::NESTING))
}

fn mend_for_word(word: &str, text: &str) -> Option<String> {
    if word.len() < 40 && text.contains(&format!("def({word})")) {
        return Some(format!("to call it, write `fun({word});`"));
    }
    let lowercase = word.to_lowercase();
    let keyword = match lowercase.as_str() {
        "debug" if word == "debug" => return Some("write `debug(any text);`".into()),
        "if" | "else" => return Some("the conditionals are `ifOpen { }` and `ifClosed { }`".into()),
        "forward" | "move" => "fd",
        "left" => "lt",
        "right" => "rt",
        "wait" => "sleep",
        "loop" | "while" => "forever",
        "for" => "repeat",
        "function" => "def",
        "call" => "fun",
        _ => nearest(word, KEYWORDS)?,
    };
    let reason = if keyword.eq_ignore_ascii_case(word) { " Keywords are case-sensitive." } else { "" };
    Some(format!("did you mean `{keyword}`?{reason}"))
}

/// What the parser would have accepted, as a person would sum it up.
#[derive(Clone, Copy)]
enum Wanted {
    Statement,
    Semicolon,
    Other(&'static str),
}

impl Wanted {
    fn of(terminals: &[String]) -> Wanted {
        let accepts = |terminal: &str| terminals.iter().any(|name| name.trim_matches('"') == terminal);
        match () {
            () if accepts("word") => Wanted::Other("a name"),
            () if accepts("action") => Wanted::Statement,
            () if accepts("number") => Wanted::Other("a whole number, 0 or more"),
            () if accepts(";") => Wanted::Semicolon,
            () if accepts("(") => Wanted::Other("`(`"),
            () if accepts(")") => Wanted::Other("`)`"),
            () if accepts("{") => Wanted::Other("`{`"),
            // The parser has already closed the block, and lists only what may follow one.
            () => Wanted::Statement,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Wanted::Statement => "a statement",
            Wanted::Semicolon => "`;`",
            Wanted::Other(name) => name,
        }
    }
}
