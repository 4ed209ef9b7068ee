//! The connectives of a [`Formula`].
//!
//! None of them drops an operand, even one that can't matter: a free fact is met wherever a formula leads to it.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::expression::{Expression, Operator};
use super::interface::{Formula, Rules};

impl<R: Rules> Formula<R> {
    fn new(operator: Operator<R::Fact, R::Event>, operands: impl IntoIterator<Item = Formula<R>>) -> Formula<R> {
        Formula(Expression::new(operator, operands.into_iter().map(|operand| operand.0).collect()))
    }

    /// Always true, or always false.
    pub fn constant(value: bool) -> Formula<R> {
        let never = Formula::new(Operator::False, []);
        if value { !never } else { never }
    }

    /// `fact` is true, whether or not an actor reads it.
    pub fn fact(fact: R::Fact) -> Formula<R> {
        Formula::new(Operator::Fact(fact), [])
    }

    /// Some actor causes `event`.
    pub fn event(event: R::Event) -> Formula<R> {
        Formula::new(Operator::Event(event), [])
    }

    /// At least one of `operands` holds.
    pub fn any(operands: impl IntoIterator<Item = Formula<R>>) -> Formula<R> {
        Formula::new(Operator::Any, operands)
    }

    /// Every one of `operands` holds.
    pub fn all(operands: impl IntoIterator<Item = Formula<R>>) -> Formula<R> {
        !Formula::any(operands.into_iter().map(Not::not))
    }

    /// At least `count` of `operands` hold.
    pub fn at_least(count: usize, operands: impl IntoIterator<Item = Formula<R>>) -> Formula<R> {
        Formula::new(Operator::Between(count, usize::MAX), operands)
    }

    /// At most `count` of `operands` hold.
    pub fn at_most(count: usize, operands: impl IntoIterator<Item = Formula<R>>) -> Formula<R> {
        Formula::new(Operator::Between(0, count), operands)
    }

    /// Exactly `count` of `operands` hold.
    pub fn exactly(count: usize, operands: impl IntoIterator<Item = Formula<R>>) -> Formula<R> {
        Formula::new(Operator::Between(count, count), operands)
    }

    /// If this holds, so does `other`.
    #[must_use]
    pub fn implies(self, other: Formula<R>) -> Formula<R> {
        !self | other
    }

    /// This and `other` are both true or both false.
    #[must_use]
    pub fn iff(self, other: Formula<R>) -> Formula<R> {
        !(self ^ other)
    }

    /// It is `then` where this holds, and `otherwise` where it doesn't.
    #[must_use]
    pub fn if_else(self, then: Formula<R>, otherwise: Formula<R>) -> Formula<R> {
        (self.clone() & then) | (!self & otherwise)
    }
}

impl<R: Rules> Not for Formula<R> {
    type Output = Formula<R>;

    fn not(mut self) -> Formula<R> {
        self.0.is_negated = !self.0.is_negated;
        self
    }
}

impl<R: Rules> BitAnd for Formula<R> {
    type Output = Formula<R>;

    fn bitand(self, other: Formula<R>) -> Formula<R> {
        Formula::all([self, other])
    }
}

impl<R: Rules> BitOr for Formula<R> {
    type Output = Formula<R>;

    fn bitor(self, other: Formula<R>) -> Formula<R> {
        Formula::any([self, other])
    }
}

impl<R: Rules> BitXor for Formula<R> {
    type Output = Formula<R>;

    fn bitxor(self, other: Formula<R>) -> Formula<R> {
        Formula::new(Operator::Xor, [self, other])
    }
}
