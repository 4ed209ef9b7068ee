//! A Boolean expression as a directed acyclic graph, so that using a part twice costs nothing.
//!
//! Nothing here recurses, not even dropping: an expression that is built in a loop is as deep as the loop is long.

use std::fmt::{self, Debug, Write};
use std::sync::Arc;

use derive_where::derive_where;

/// Written out, a graph can be exponentially long.
const LONGEST_TEXT: usize = 2000;

/// A node or its negation.
#[derive_where(Clone)]
pub(crate) struct Expression<F, E> {
    pub node: Arc<Node<F, E>>,
    pub is_negated: bool,
}

pub(crate) struct Node<F, E> {
    pub operator: Operator<F, E>,
    pub operands: Vec<Expression<F, E>>,
}

pub(crate) enum Operator<F, E> {
    False,
    Fact(F),
    Event(E),
    Any,
    /// Of two operands.
    Xor,
    /// From so many operands to so many hold.
    Between(usize, usize),
}

impl<F, E> Expression<F, E> {
    pub fn new(operator: Operator<F, E>, operands: Vec<Expression<F, E>>) -> Expression<F, E> {
        Expression { node: Arc::new(Node { operator, operands }), is_negated: false }
    }

    /// What tells its node from every other that is alive.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.node).addr()
    }
}

impl<F, E> Drop for Node<F, E> {
    fn drop(&mut self) {
        let mut orphans = std::mem::take(&mut self.operands);
        while let Some(operand) = orphans.pop() {
            Arc::into_inner(operand.node).into_iter().for_each(|mut node| orphans.append(&mut node.operands));
        }
    }
}

impl<F: Debug, E: Debug> Debug for Expression<F, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        enum Piece<'p, F, E> {
            Text(&'static str),
            Node(&'p Node<F, E>, bool),
        }
        let (mut text, mut rest) = (String::new(), vec![Piece::Node(&self.node, self.is_negated)]);
        while let Some(piece) = rest.pop() {
            let (Node { operator, operands }, is_negated) = match piece {
                _ if text.len() > LONGEST_TEXT => return write!(f, "{text}..."),
                Piece::Node(node, is_negated) => (node, is_negated),
                Piece::Text(sign) => {
                    text += sign;
                    continue;
                }
            };
            // By De Morgan's law, the negation of an OR is the AND of the negations.
            let (not, is_all) = (if is_negated { "!" } else { "" }, is_negated && matches!(operator, Operator::Any));
            let sign = match operator {
                Operator::Fact(fact) => write!(text, "{not}fact({fact:?})").map(|()| None),
                Operator::Event(event) => write!(text, "{not}event({event:?})").map(|()| None),
                Operator::Any if !operands.is_empty() => {
                    write!(text, "(").map(|()| Some(if is_all { " & " } else { " | " }))
                }
                Operator::False | Operator::Any => write!(text, "{is_negated}").map(|()| None),
                Operator::Xor => write!(text, "{not}(").map(|()| Some(" ^ ")),
                Operator::Between(least, usize::MAX) => write!(text, "{not}at_least({least}: ").map(|()| Some(", ")),
                Operator::Between(least, most) => write!(text, "{not}between({least}, {most}: ").map(|()| Some(", ")),
            }?;
            if let Some(sign) = sign {
                rest.push(Piece::Text(")"));
                for (at, operand) in operands.iter().enumerate().rev() {
                    rest.push(Piece::Node(&operand.node, operand.is_negated != is_all));
                    rest.extend((at > 0).then_some(Piece::Text(sign)));
                }
            }
        }
        f.write_str(&text)
    }
}
