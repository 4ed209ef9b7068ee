//! What has been noticed in one case.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::catalogue::Feature;

/// One thing that a case can exercise: a feature in some circumstances. Only its equality means anything, since its
/// value differs between platforms.
pub(in crate::testing) type Key = u64;

/// How much a key is worth to the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::testing) enum Worth {
    /// A clause of the rules, which an engine may get wrong by itself.
    Clause = 16,
    /// Two rules that meet.
    Pairing = 3,
    /// A further variation.
    Detail = 1,
}

#[derive(Clone, Debug, Default)]
pub(in crate::testing) struct Notes {
    /// In the order in which they were noticed, some more than once.
    pub keys: Vec<(Key, Worth)>,
    /// A bit for each feature.
    features: u128,
}

pub(in crate::testing) fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

impl Notes {
    pub fn has(&self, feature: Feature) -> bool {
        self.features >> feature as u32 & 1 == 1
    }

    pub fn features(&self) -> Vec<Feature> {
        Feature::ALL.iter().copied().filter(|&feature| self.has(feature)).collect()
    }

    pub(super) fn feature(&mut self, feature: Feature) {
        if !self.has(feature) {
            self.features |= 1 << feature as u32;
            self.key(Worth::Clause, feature);
        }
    }

    /// Notes a feature, and circumstances that a clause of the rules speaks of.
    pub(super) fn clause(&mut self, feature: Feature, circumstances: impl Hash) {
        self.feature(feature);
        self.key(Worth::Clause, (feature, circumstances));
    }

    /// Notes a feature, and another rule that it meets.
    pub(super) fn pairing(&mut self, feature: Feature, circumstances: impl Hash) {
        self.feature(feature);
        self.key(Worth::Pairing, (feature, circumstances));
    }

    /// Notes something that is no feature by itself.
    pub(super) fn key(&mut self, worth: Worth, what: impl Hash) {
        self.keys.push((hash_of((worth as u8, what)), worth));
    }
}
