//! The parts of a puzzle that a designer may ask to do without. `restriction` says what that means.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::maze::geometry::Cell;

/// Something that a level offers. See [`Options::without`](crate::solve::Options::without).
///
/// It parses from `X,Y`, `signal:N`, `rewinds:N` or `going-back`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its fields are")]
pub enum Mechanism {
    /// The tiles on these `cells`. No robot stands or lands on one, or moves a box there. It may look and bump.
    Cells { cells: Vec<Cell> },
    /// A `signal`. The program must win although it never comes on.
    Signal { signal: u32 },
    /// All rewinds `beyond` this many.
    Rewinds { beyond: u32 },
    /// Every way to an earlier tick: rewinds, time portals and time gates.
    GoingBack,
}

impl FromStr for Mechanism {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Mechanism, Diagnostic> {
        let parsed = || match (text.split_once(':'), text.split_once(',')) {
            (Some(("signal", number)), _) => Some(Mechanism::Signal { signal: number.parse().ok()? }),
            (Some(("rewinds", number)), _) => Some(Mechanism::Rewinds { beyond: number.parse().ok()? }),
            (_, Some((x, y))) => {
                Some(Mechanism::Cells { cells: vec![Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)] })
            }
            _ => (text == "going-back").then_some(Mechanism::GoingBack),
        };
        let help = "write a cell as `3,1`, or `signal:N`, `rewinds:N` for all beyond N, or `going-back`";
        parsed().ok_or_else(|| Diagnostic::error(format!("{} is nothing to do without", quoted(text))).with_help(help))
    }
}
