//! Unsigned numbers whose bits are formulas: ripple-carry adders, a shift-and-add multiplier, and comparators.

use std::ops::{Add, Mul};

use derive_where::derive_where;
use num_bigint::BigUint;

use super::interface::{Formula, Rules};
use crate::engine::study::Measure;

/// An unsigned number that each timeline has. It combines with `+` and `*`, and never overflows, since a result has as
/// many bits as it may need.
#[derive_where(Clone, Debug)]
pub struct Number<R: Rules> {
    bits: Vec<Formula<R>>,
    /// The greatest that it can be, so that a long sum doesn't gain a bit at every step.
    most: BigUint,
}

impl<R: Rules> Number<R> {
    /// The number with these bits, the lowest first.
    pub fn from_bits(bits: impl IntoIterator<Item = Formula<R>>) -> Number<R> {
        let bits = Vec::from_iter(bits);
        Number { most: (BigUint::from(1u8) << bits.len()) - 1u8, bits }
    }

    /// The same in every timeline.
    pub fn constant(value: impl Into<BigUint>) -> Number<R> {
        let most: BigUint = value.into();
        Number { bits: (0..most.bits()).map(|place| Formula::constant(most.bit(place))).collect(), most }
    }

    /// How many of `operands` hold.
    pub fn count(operands: impl IntoIterator<Item = Formula<R>>) -> Number<R> {
        let sums = operands.into_iter().map(|operand| Number::from_bits([operand]));
        itertools::Itertools::tree_reduce(sums, Add::add).unwrap_or_else(|| Number::constant(0u8))
    }

    /// Its bits, the lowest first.
    pub fn bits(&self) -> &[Formula<R>] {
        &self.bits
    }

    /// The bit that is worth 2 to the power of `place`.
    pub fn bit(&self, place: usize) -> Formula<R> {
        self.bits.get(place).cloned().unwrap_or_else(|| Formula::constant(false))
    }

    /// This and `other` are equal.
    pub fn equals(&self, other: &Number<R>) -> Formula<R> {
        self.beside(other).fold(Formula::constant(true), |same, (a, b)| same & a.iff(b))
    }

    /// This is less than `other`.
    pub fn less_than(&self, other: &Number<R>) -> Formula<R> {
        self.beside(other).fold(Formula::constant(false), |less, (a, b)| majority(!a, b, less))
    }

    /// This is at most `other`.
    pub fn at_most(&self, other: &Number<R>) -> Formula<R> {
        !other.less_than(self)
    }

    fn beside(&self, other: &Number<R>) -> impl Iterator<Item = (Formula<R>, Formula<R>)> {
        (0..self.bits.len().max(other.bits.len())).map(|place| (self.bit(place), other.bit(place)))
    }

    /// Keeps the bits that a number up to `most` can have.
    fn up_to(mut bits: Vec<Formula<R>>, most: BigUint) -> Number<R> {
        bits.truncate(most.bits() as usize);
        Number { bits, most }
    }
}

fn majority<R: Rules>(a: Formula<R>, b: Formula<R>, c: Formula<R>) -> Formula<R> {
    (a.clone() & b.clone()) | (c & (a | b))
}

impl<R: Rules> Add for Number<R> {
    type Output = Number<R>;

    fn add(self, other: Number<R>) -> Number<R> {
        let (mut bits, mut carry) = (Vec::new(), Formula::constant(false));
        for (a, b) in self.beside(&other) {
            bits.push(a.clone() ^ b.clone() ^ carry.clone());
            carry = majority(a, b, carry);
        }
        bits.push(carry);
        Number::up_to(bits, self.most + other.most)
    }
}

impl<R: Rules> Mul for Number<R> {
    type Output = Number<R>;

    #[allow(clippy::suspicious_arithmetic_impl, reason = "a product is a sum of shifted rows")]
    fn mul(self, other: Number<R>) -> Number<R> {
        let row = |(place, by): (usize, &Formula<R>)| {
            let zeros = std::iter::repeat_n(Formula::constant(false), place);
            let bits = zeros.chain(self.bits.iter().map(|bit| bit.clone() & by.clone())).collect();
            Number { bits, most: &self.most << place }
        };
        let sum = other.bits.iter().enumerate().map(row).fold(Number::constant(0u8), Add::add);
        Number::up_to(sum.bits, &self.most * other.most)
    }
}

impl<R: Rules> From<Number<R>> for Measure<Formula<R>> {
    fn from(number: Number<R>) -> Measure<Formula<R>> {
        Measure::Binary(number.bits)
    }
}
