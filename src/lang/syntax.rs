//! The syntax tree: the public form for building programs, and the parser's form with places.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::geometry::Sight;

/// Something a robot does. Each takes one tick and one energy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    #[serde(alias = "slp")]
    Sleep,
    /// `record`: save the cell and tick for `rewind`.
    Record,
    /// `rewind`: jump back to the record.
    Rewind,
    /// `grab`: pick up the box ahead.
    Grab,
    /// `drop`: put the held box down ahead.
    Drop,
}

impl Action {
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
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.keyword())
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
pub(crate) enum Kind {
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
pub(crate) struct Node {
    pub kind: Kind,
    pub body: Vec<Node>,
    /// Whether an `@` stands before it.
    pub marked: bool,
    /// The bytes of the statement up to its body.
    pub head: Range<u32>,
    /// The offset of its closing brace, if it has a body.
    pub close: Option<u32>,
}

impl Node {
    pub fn simple(kind: Kind, head: Range<usize>) -> Node {
        Node { kind, body: Vec::new(), marked: false, head: head.start as u32..head.end as u32, close: None }
    }

    pub fn compound(kind: Kind, head: Range<usize>, body: Vec<Node>, close: usize) -> Node {
        Node { body, close: Some(close as u32), ..Node::simple(kind, head) }
    }

    pub fn range(&self) -> Range<usize> {
        self.head.start as usize..self.head.end as usize
    }
}

pub(crate) fn to_statements(nodes: &[Node]) -> Vec<Statement> {
    let statement = |node: &Node| {
        let body = to_statements(&node.body);
        Some(match &node.kind {
            Kind::Act(action) => Statement::Act(*action),
            Kind::Repeat(count) => Statement::Repeat(*count, body),
            Kind::Forever => Statement::Forever(body),
            Kind::If(sight) => Statement::If(*sight, body),
            Kind::Break => Statement::Break,
            Kind::Continue => Statement::Continue,
            Kind::Stop => Statement::Stop,
            Kind::Define(name) => Statement::Define(name.to_string(), body),
            Kind::Call(name) => Statement::Call(name.to_string()),
            Kind::Debug(_) => return None,
        })
    };
    nodes.iter().filter_map(statement).collect()
}

/// The tree for `statements`, with no places, or `None` if they nest more than `depth` deep.
pub(crate) fn from_statements(statements: &[Statement], depth: usize) -> Option<Vec<Node>> {
    let node = |statement: &Statement| {
        let (kind, body) = match statement {
            Statement::Act(action) => (Kind::Act(*action), None),
            Statement::Repeat(count, body) => (Kind::Repeat(*count), Some(body)),
            Statement::Forever(body) => (Kind::Forever, Some(body)),
            Statement::If(sight, body) => (Kind::If(*sight), Some(body)),
            Statement::Break => (Kind::Break, None),
            Statement::Continue => (Kind::Continue, None),
            Statement::Stop => (Kind::Stop, None),
            Statement::Define(name, body) => (Kind::Define(name.as_str().into()), Some(body)),
            Statement::Call(name) => (Kind::Call(name.as_str().into()), None),
        };
        Some(match body {
            Some(body) => Node::compound(kind, 0..0, from_statements(body, depth.checked_sub(1)?)?, 0),
            None => Node::simple(kind, 0..0),
        })
    };
    statements.iter().map(node).collect()
}

/// Calls `visit` on every node, in the order of the text.
pub(crate) fn walk<'n>(nodes: &'n [Node], visit: &mut impl FnMut(&'n Node)) {
    for node in nodes {
        visit(node);
        walk(&node.body, visit);
    }
}
