//! What a robot knows of the hidden bits.

use crate::base::sort::CompactSort;
use crate::maze::level::Level;
use crate::maze::rules::facts::Fact;

/// A hidden bit, by its place in [`Bits`].
pub(super) type Bit = u8;

/// A flag or a value for each [`Bit`].
pub(super) type BitSet = u64;

/// The hidden bits that a plan may depend on, in order. Doors on any others are kept out of.
pub(super) struct Bits(Vec<u32>);

impl Bits {
    /// Those of `level`, apart from the ones that are `given`.
    pub fn new(level: &Level, given: &[(u32, bool)]) -> Bits {
        let is_hidden = |bit: &u32| given.iter().all(|(other, _)| other != bit);
        let mut bits: Vec<_> = level.index().bits.keys().copied().filter(is_hidden).collect();
        bits.order();
        bits.truncate(BitSet::BITS as usize);
        Bits(bits)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn behind(&self, fact: Fact) -> Option<Bit> {
        let Fact::Bit { bit } = fact else { return None };
        self.0.binary_search(&bit).ok().map(|place| place as Bit)
    }
}

/// Values for some of the bits: a conjunction of literals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Knowledge {
    pub known: BitSet,
    /// It is 0 for the bits that are not known.
    pub values: BitSet,
}

impl Knowledge {
    pub fn of(self, bit: Bit) -> Option<bool> {
        contains(self.known, bit).then_some(contains(self.values, bit))
    }

    pub fn with(self, bit: Bit, value: bool) -> Knowledge {
        Knowledge { known: self.known | 1 << bit, values: self.values & !(1 << bit) | BitSet::from(value) << bit }
    }

    /// Whether it is true where the bits have these `values`.
    pub fn holds_under(self, values: BitSet) -> bool {
        values & self.known == self.values
    }

    pub fn literals(self) -> impl Iterator<Item = (Bit, bool)> {
        let rests = std::iter::successors(Some(self.known), |rest| Some(rest & rest.wrapping_sub(1)));
        let bits = rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as Bit);
        bits.map(move |bit| (bit, contains(self.values, bit)))
    }
}

pub(super) fn contains(set: BitSet, bit: Bit) -> bool {
    set >> bit & 1 == 1
}
