//! The syntax tree: the public form for building programs, and the parser's form with places.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::maze::geometry::{Heading, Sight};

/// Something a robot does. Each takes one tick and one energy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// `fd`: move one cell ahead.
    #[serde(rename = "fd")]
    Forward,
    /// `lt`: turn left.
    #[serde(rename = "lt")]
    Left,
    /// `rt`: turn right.
    #[serde(rename = "rt")]
    Right,
    /// `look`: sense the cell ahead.
    Look,
    /// `sleep` or `slp`: wait.
    Sleep,
    /// `record`: save the cell and tick for `rewind`.
    Record,
    /// `rewind`: jump back to the record.
    Rewind,
    /// `grab`: pick up the box ahead.
    Grab,
    /// `drop`: put the held box down ahead.
    Drop,
    /// `north`: face up and move one cell. This and the next three need a level with [`compass`](crate::Level::compass).
    North,
    /// `south`: face down and move one cell.
    South,
    /// `east`: face right and move one cell.
    East,
    /// `west`: face left and move one cell.
    West,
}

impl Action {
    const BASIC: [Action; 9] = {
        use Action::*;
        [Forward, Left, Right, Look, Sleep, Record, Rewind, Grab, Drop]
    };
    pub(crate) const COMPASS: [Action; 4] = [Action::North, Action::South, Action::East, Action::West];

    /// The way that it goes, if it is a compass move.
    #[inline]
    pub(crate) fn bearing(self) -> Option<Heading> {
        match self {
            Action::North => Some(Heading::Up),
            Action::South => Some(Heading::Down),
            Action::East => Some(Heading::Right),
            Action::West => Some(Heading::Left),
            _ => None,
        }
    }

    /// Whether it heads for the next cell: `fd` or a compass move.
    #[inline]
    pub(crate) fn walks(self) -> bool {
        self == Action::Forward || self.bearing().is_some()
    }

    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Action::Forward => "fd",
            Action::Left => "lt",
            Action::Right => "rt",
            Action::Look => "look",
            Action::Sleep => "sleep",
            Action::Record => "record",
            Action::Rewind => "rewind",
            Action::Grab => "grab",
            Action::Drop => "drop",
            Action::North => "north",
            Action::South => "south",
            Action::East => "east",
            Action::West => "west",
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())
    }
}

/// Reads its name in any letter case.
impl FromStr for Action {
    type Err = Diagnostic;

    fn from_str(name: &str) -> Result<Action, Diagnostic> {
        let all = || Action::BASIC.into_iter().chain(Action::COMPASS);
        let mut names = all().map(|action| (action.keyword(), action)).chain([("slp", Action::Sleep)]);
        names.find_map(|(known, action)| known.eq_ignore_ascii_case(name).then_some(action)).ok_or_else(|| {
            let known: Vec<_> = all().map(|action| quoted(action.keyword())).collect();
            Diagnostic::error(format!("unknown action {}, expected one of {}", quoted(name), known.join(", ")))
        })
    }
}

impl<'de> Deserialize<'de> for Action {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Action, D::Error> {
        deserializer.deserialize_str(ActionName)
    }
}

/// An error that a visitor raises is placed at its value, and not at the end of the object round it.
struct ActionName;

impl de::Visitor<'_> for ActionName {
    type Value = Action;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an action's name, such as \"fd\"")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Action, E> {
        name.parse().map_err(|error: Diagnostic| E::custom(error.message()))
    }
}

/// One statement, for building a [`Program`](crate::Program) in code or taking one apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Statement {
    /// An action.
    Act(Action),
    /// `repeat(count) { body }`
    Repeat(u32, Vec<Statement>),
    /// `forever { body }`
    Forever(Vec<Statement>),
    /// `ifOpen { body }` or `ifClosed { body }`
    If(Sight, Vec<Statement>),
    /// `break`
    Break,
    /// `continue`
    Continue,
    /// `stop`
    Stop,
    /// `def(name) { body }`
    Define(String, Vec<Statement>),
    /// `fun(name)`
    Call(String),
}

impl From<Action> for Statement {
    fn from(action: Action) -> Statement {
        Statement::Act(action)
    }
}

/// A statement without its body.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Construct {
    Act(Action),
    Repeat(u32),
    Forever,
    If(Sight),
    Break,
    Continue,
    Stop,
    Define(Box<str>),
    Call(Box<str>),
    /// The whole `debug(...)`, as written.
    Debug(Box<str>),
}

/// A statement and its place. No tree is deeper than `bounds::NESTING`, so walks may recurse.
#[derive(Clone, Debug)]
pub(crate) struct SyntaxNode {
    pub kind: Construct,
    pub body: Vec<SyntaxNode>,
    /// Whether an `@` stands before it.
    pub marked: bool,
    /// The bytes of the statement up to its body.
    pub head: Range<u32>,
    /// The offset of its closing brace, if it has a body.
    pub close: Option<u32>,
}

impl SyntaxNode {
    pub fn simple(kind: Construct, head: Range<usize>) -> SyntaxNode {
        SyntaxNode { kind, body: Vec::new(), marked: false, head: head.start as u32..head.end as u32, close: None }
    }

    pub fn compound(kind: Construct, head: Range<usize>, body: Vec<SyntaxNode>, close: usize) -> SyntaxNode {
        SyntaxNode { body, close: Some(close as u32), ..SyntaxNode::simple(kind, head) }
    }

    pub fn range(&self) -> Range<usize> {
        self.head.start as usize..self.head.end as usize
    }
}

pub(crate) fn to_statements(nodes: &[SyntaxNode]) -> Vec<Statement> {
    let statement = |node: &SyntaxNode| {
        let body = to_statements(&node.body);
        Some(match &node.kind {
            Construct::Act(action) => Statement::Act(*action),
            Construct::Repeat(count) => Statement::Repeat(*count, body),
            Construct::Forever => Statement::Forever(body),
            Construct::If(sight) => Statement::If(*sight, body),
            Construct::Break => Statement::Break,
            Construct::Continue => Statement::Continue,
            Construct::Stop => Statement::Stop,
            Construct::Define(name) => Statement::Define(name.to_string(), body),
            Construct::Call(name) => Statement::Call(name.to_string()),
            Construct::Debug(_) => return None,
        })
    };
    nodes.iter().filter_map(statement).collect()
}

/// The tree for `statements`, with no places, or `None` if they nest more than `depth` deep.
pub(crate) fn from_statements(statements: &[Statement], depth: usize) -> Option<Vec<SyntaxNode>> {
    let node = |statement: &Statement| {
        let (kind, body) = match statement {
            Statement::Act(action) => (Construct::Act(*action), None),
            Statement::Repeat(count, body) => (Construct::Repeat(*count), Some(body)),
            Statement::Forever(body) => (Construct::Forever, Some(body)),
            Statement::If(sight, body) => (Construct::If(*sight), Some(body)),
            Statement::Break => (Construct::Break, None),
            Statement::Continue => (Construct::Continue, None),
            Statement::Stop => (Construct::Stop, None),
            Statement::Define(name, body) => (Construct::Define(name.as_str().into()), Some(body)),
            Statement::Call(name) => (Construct::Call(name.as_str().into()), None),
        };
        Some(match body {
            Some(body) => SyntaxNode::compound(kind, 0..0, from_statements(body, depth.checked_sub(1)?)?, 0),
            None => SyntaxNode::simple(kind, 0..0),
        })
    };
    statements.iter().map(node).collect()
}

/// Calls `visit` on every node, in the order of the text.
pub(crate) fn walk<'n>(nodes: &'n [SyntaxNode], visit: &mut impl FnMut(&'n SyntaxNode)) {
    for node in nodes {
        visit(node);
        walk(&node.body, visit);
    }
}
