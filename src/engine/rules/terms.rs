//! A Boolean formula in postfix order. It is flat, so that no depth of nesting can overflow the stack.

use std::fmt::Debug;

use crate::engine::encode::logic::Logic;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term<F, E> {
    Fact(F),
    Event(E),
    Not,
    /// The OR of this many operands. That of none is false.
    Any(usize),
    Xor,
}

impl<F, E> Term<F, E> {
    fn operands(&self) -> usize {
        match *self {
            Term::Fact(_) | Term::Event(_) => 0,
            Term::Not => 1,
            Term::Any(count) => count,
            Term::Xor => 2,
        }
    }
}

/// The operands of an operation for which order doesn't matter. A much longer one stays in place, so that a formula that is
/// built a step at a time is not copied at each.
pub(super) fn joined<T>(a: Vec<T>, b: Vec<T>) -> Vec<T> {
    let (mut longer, shorter) = if a.len() * 2 >= b.len() { (a, b) } else { (b, a) };
    longer.extend(shorter);
    longer
}

/// Works out each term from the results of its operands, and returns the last.
///
/// Invariant: `terms` is one whole formula, so each term finds its operands on the stack and one result is left.
pub(super) fn fold<'t, F, E, T>(terms: &'t [Term<F, E>], mut result: impl FnMut(&'t Term<F, E>, &mut [T]) -> T) -> T {
    let mut stack = Vec::new();
    for term in terms {
        let first = stack.len() - term.operands();
        let value = result(term, &mut stack[first..]);
        stack.truncate(first);
        stack.push(value);
    }
    debug_assert_eq!(stack.len(), 1);
    stack.swap_remove(0)
}

pub(super) fn evaluate<F, E, L: Logic>(
    terms: &[Term<F, E>],
    logic: &mut L,
    fact: impl Fn(&F) -> L::Value,
    event: impl Fn(&E) -> L::Value,
) -> L::Value {
    fold(terms, |term, operands| match term {
        Term::Fact(atom) => fact(atom),
        Term::Event(atom) => event(atom),
        Term::Not => L::not(operands[0]),
        Term::Any(_) => logic.any(operands),
        Term::Xor => logic.xor(operands[0], operands[1]),
    })
}

pub(super) fn in_infix<F: Debug, E: Debug>(terms: &[Term<F, E>]) -> String {
    fold(terms, |term, operands: &mut [String]| match term {
        Term::Fact(fact) => format!("fact({fact:?})"),
        Term::Event(event) => format!("event({event:?})"),
        Term::Not => format!("!{}", operands[0]),
        Term::Any(0) => "false".into(),
        Term::Any(_) => format!("({})", operands.join(" | ")),
        Term::Xor => format!("({})", operands.join(" ^ ")),
    })
}
