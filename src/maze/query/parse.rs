//! Runs the generated parser, and puts its errors into plain words.

use std::ops::Range;
use std::str::FromStr;

use lalrpop_util::{ParseError, lalrpop_mod};
use logos::Logos;
use serde::{Deserialize, Deserializer, de};

use super::lexer::{FORMS, QueryToken};
use super::syntax::{Form, Moment, Query, StepAtom, Variable};
use crate::base::bounds;
use crate::base::diagnostic::{Diagnostic, nearest, quoted};
use crate::base::input;
use crate::maze::geometry::{Sight, Tick};
use crate::maze::lang::Action;

lalrpop_mod!(
    #[allow(clippy::all, unused_qualifications)]
    query
);

const AN_ACTION: &str = "an action, such as `fd` or `look`";

impl Query {
    /// Reads a query.
    pub fn parse(text: &str) -> Result<Query, Diagnostic> {
        match <[Query; 1]>::try_from(Query::parse_list(text)?) {
            Ok([query]) => Ok(query),
            Err(_) => Err(Diagnostic::error("expected one query, found a list")
                .with_help("join them with `&` or `|`")
                .at(text, 0..text.len())),
        }
    }

    /// Reads one or more queries with commas between them. `each s in 0..9: QUERY` stands for ten.
    pub fn parse_list(text: &str) -> Result<Vec<Query>, Diagnostic> {
        input::check_size(text.len())?;
        let tokens = QueryToken::lexer(text).spanned().map(|(token, span)| match token {
            Ok(token) => Ok((span.start, token, span.end)),
            Err(()) => Err(stray(text, span)),
        });
        let list = query::ListParser::new()
            .parse(&mut Reader { text, scope: Vec::new(), is_in_robot: false, spelled_out: 0 }, tokens)
            .map_err(|error| describe(error, text))?;
        if list.iter().any(|query| matches!(query.form, Form::TooDeep)) {
            return Err(too_deep());
        }
        Ok(list)
    }
}

pub(super) fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("the query nests deeper than the limit of {}", bounds::NESTING))
}

impl FromStr for Query {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Query, Diagnostic> {
        Query::parse(text)
    }
}

impl<'de> Deserialize<'de> for Query {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Query, D::Error> {
        Query::parse(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// What the grammar's actions need: the text, and the variables in scope.
pub(crate) struct Reader<'t> {
    text: &'t str,
    scope: Vec<(&'t str, Variable)>,
    /// Whether this is among the steps of `some robot` or `every robot`.
    pub is_in_robot: bool,
    spelled_out: usize,
}

impl Reader<'_> {
    pub fn bind(&mut self, name: Range<usize>) {
        self.scope.push((&self.text[name], Variable::fresh()));
    }

    /// Closes the quantifier whose variable was bound last.
    pub fn quantify(&mut self, (all, first, last): (bool, Moment, Moment), body: Query) -> Query {
        let variable = self.scope.pop().map_or_else(Variable::fresh, |(_, variable)| variable);
        Query::quantified(all, variable, first, last, body)
    }

    /// Closes the `each` whose variable was bound last: `items` once for each of its values.
    pub fn spell_out(
        &mut self,
        (place, first, last): (Range<usize>, Tick, Tick),
        items: Vec<Query>,
    ) -> Result<Vec<Query>, Diagnostic> {
        let variable = self.scope.pop().map_or_else(Variable::fresh, |(_, variable)| variable);
        if first > last {
            return Err(Diagnostic::error("this range is empty").at(self.text, place));
        }
        let (mut size, times) = (0usize, usize::try_from(last.abs_diff(first)).unwrap_or(usize::MAX).saturating_add(1));
        items.iter().for_each(|item| item.visit(&mut |_| size += 1));
        self.spelled_out = self.spelled_out.saturating_add(size.saturating_mul(times));
        if self.spelled_out > bounds::SPELLED_OUT {
            let message =
                format!("`each` stands for more than the limit of {} atoms and connectives", bounds::SPELLED_OUT);
            return Err(Diagnostic::error(message).at(self.text, place));
        }
        let at = |value| {
            items.iter().cloned().map(move |mut item| {
                item.substitute(variable, value);
                item
            })
        };
        Ok((first..=last).flat_map(at).collect())
    }

    /// Refuses what is about one robot's actions outside its quantifier, and what is about a timeline inside.
    pub fn expect_robot(&self, is_of_robot: bool, place: Range<usize>) -> Result<(), Diagnostic> {
        let (fault, help) = match (is_of_robot, self.is_in_robot) {
            (true, false) => ("is about one robot's actions", "put `some robot:` or `every robot:` before it"),
            (false, true) => (
                "is about the whole timeline, but stands among one robot's steps",
                "they reach as far right as they can, so bracket them, as in `(some robot: eventually back) & win`",
            ),
            _ => return Ok(()),
        };
        let error = Diagnostic::error(format!("{} {fault}", quoted(&self.text[place.clone()])));
        Err(error.with_help(help).at(self.text, place))
    }

    pub fn action(&self, place: Range<usize>) -> Result<StepAtom, Diagnostic> {
        let name = &self.text[place.clone()];
        Action::deserialize(de::value::StrDeserializer::<de::value::Error>::new(name)).map(StepAtom::Does).map_err(
            |_| Diagnostic::error(format!("expected {AN_ACTION}, found {}", quoted(name))).at(self.text, place),
        )
    }

    pub fn sight(&self, place: Range<usize>) -> Result<StepAtom, Diagnostic> {
        match &self.text[place.clone()] {
            "open" => Ok(StepAtom::Sees(Sight::Open)),
            "closed" => Ok(StepAtom::Sees(Sight::Closed)),
            _ => Err(Diagnostic::error("a robot sees `open` or `closed`").at(self.text, place)),
        }
    }

    pub fn variable(&self, place: Range<usize>) -> Result<Moment, Diagnostic> {
        if self.scope.len() > bounds::NESTING {
            return Err(too_deep());
        }
        let name = &self.text[place.clone()];
        match self.scope.iter().rfind(|(bound, _)| *bound == name) {
            Some(&(_, variable)) => Ok(Moment { variable: Some(variable), offset: 0 }),
            None => Err(Diagnostic::error(format!("no quantifier gives {} a value", quoted(name)))
                .with_help("write a number, or put `exists t in 0..9:` or `forall t in 0..9:` before it")
                .at(self.text, place)),
        }
    }

    pub fn number<N: TryFrom<i64>>(&self, negative: bool, digits: Range<usize>) -> Result<N, Diagnostic> {
        let value = self.text[digits.clone()].parse::<i64>().ok().map(|value| if negative { -value } else { value });
        value
            .and_then(|value| N::try_from(value).ok())
            .ok_or_else(|| Diagnostic::error("this number is too large").at(self.text, digits))
    }

    pub fn bit_value(&self, digits: Range<usize>) -> Result<bool, Diagnostic> {
        match &self.text[digits.clone()] {
            "0" => Ok(false),
            "1" => Ok(true),
            _ => Err(Diagnostic::error("a bit is 0 or 1").at(self.text, digits)),
        }
    }
}

fn stray(text: &str, place: Range<usize>) -> Diagnostic {
    let found = &text[place.clone()];
    let error = Diagnostic::error(format!("{} has no meaning in a query", quoted(found))).at(text, place);
    match found {
        "~" | "¬" => error.with_help("\"not\" is written `!`"),
        _ => error,
    }
}

fn describe(error: ParseError<usize, QueryToken, Diagnostic>, text: &str) -> Diagnostic {
    let (place, expected) = match error {
        ParseError::User { error } => return error,
        ParseError::UnrecognizedEof { location, expected } => (location..location, expected),
        ParseError::UnrecognizedToken { token: (start, _, end), expected } => (start..end, expected),
        ParseError::ExtraToken { token: (start, _, end) } => (start..end, Vec::new()),
        ParseError::InvalidToken { location } => (location..location, Vec::new()),
    };
    let accepts = |terminal: &str| expected.iter().any(|name| name.trim_matches('"') == terminal);
    let word = &text[place.clone()];
    // The parser may have closed the statement already, and then lists only what can follow a whole query.
    let before: Vec<QueryToken> = QueryToken::lexer(&text[..place.start]).flatten().collect();
    let ends_statement = {
        use QueryToken::*;
        matches!(
            before[..],
            [.., Win | Crash | CloseParen | True | False | Holding | Back | Crashes]
                | [.., Less | AtMost | Equals | Unequal | AtLeast | More, Number]
        )
    };
    let opens = |keyword| before.ends_with(&[keyword, QueryToken::OpenParen]);
    let is_coordinate = {
        use QueryToken::*;
        let bracket = before.iter().rposition(|token| matches!(token, OpenParen | CloseParen));
        let (head, arguments) = before.split_at(bracket.map_or(0, |at| at + 1));
        matches!(head, [.., Open | At | Box | Visits | On | From, OpenParen])
            && arguments.iter().filter(|&&token| token == Comma).count() < 2
    };
    let follows_statement = ends_statement && !["=", ">=", "..", ":", "word", "number"].into_iter().any(accepts);
    let count = |wanted| before.iter().filter(|&&token| token == wanted).count();
    let wanted = match () {
        () if follows_statement && count(QueryToken::OpenParen) > count(QueryToken::CloseParen) => {
            "`&`, `|`, `->` or `)`".into()
        }
        () if follows_statement => "`&`, `|`, `->` or the end".into(),
        () if accepts("win") => "a statement, such as `win` or `signal(0, 5)`".into(),
        () if opens(QueryToken::Signal) || opens(QueryToken::Bit) => "a whole number".into(),
        () if opens(QueryToken::Does) => AN_ACTION.into(),
        () if opens(QueryToken::Sees) => "`open` or `closed`".into(),
        () if accepts("number") && accepts("word") && !is_coordinate => "a tick".into(),
        () if accepts("number") => "a whole number".into(),
        () if accepts("word") => "a name for the tick".into(),
        () => {
            let marks = expected.iter().map(|name| name.trim_matches('"')).filter(|mark| !["+", "-"].contains(mark));
            marks.map(quoted).collect::<Vec<_>>().join(" or ")
        }
    };
    let found = if place.is_empty() { "but the query ends".into() } else { format!("found {}", quoted(word)) };
    let error = Diagnostic::error(format!("expected {wanted}, {found}")).at(text, place.clone());
    let form_of = |keyword: &str| FORMS.iter().find(|(name, _)| *name == keyword).map(|(_, form)| *form);
    let help = match word {
        "and" | "or" | "not" => Some("the connectives are `!`, `&`, `|` and `->`".into()),
        "<" | "<=" | ">" if accepts(">=") => Some("write `selves(TICK) >= K`, with `!` before it for \"fewer\"".into()),
        _ if accepts("win") => {
            nearest(word, FORMS.map(|(name, _)| name)).and_then(form_of).map(|form| format!("did you mean `{form}`?"))
        }
        _ if follows_statement => None,
        _ => text[..place.start]
            .rsplit(|c: char| !c.is_ascii_alphabetic())
            .find_map(form_of)
            .map(|form| format!("it is written `{form}`")),
    };
    help.into_iter().fold(error, Diagnostic::with_help)
}
