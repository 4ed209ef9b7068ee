//! Compiles the models of a circuit into a form from which they are counted, weighed and drawn without being listed.
//!
//! [`parts`] splits a formula into parts whose models multiply. A [`sweep`], a [`search`] or a [`trace`] makes each
//! part a [`dnnf`]. Which is faster depends on the part, so all go in small steps, and can take turns.

// A module imports only those above it.
pub(crate) mod chance;
pub(crate) mod dnnf;
mod propagate;

pub(crate) mod parts;

mod order;
mod registers;

pub(crate) mod search;
pub(crate) mod sweep;
pub(crate) mod trace;

#[cfg(test)]
mod compile_tests;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

/// How many timelines there are. The numbers serialize as decimal strings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Count {
    /// All of them.
    #[serde(with = "decimal")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9]+$")))]
    pub timelines: BigUint,
    /// Those that are won.
    #[serde(with = "decimal")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9]+$")))]
    pub winning: BigUint,
}

/// A number of any size as a string, since JSON's readers round.
pub(crate) mod decimal {
    use num_bigint::BigUint;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigUint, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
