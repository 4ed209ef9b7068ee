//! The smallest edit of a program that makes it win, by breadth-first search over edits. Where a few edits won't do,
//! `handover` has `solve` write a branch. `advice` uses both to check what an explanation advises.
//!
//! "No edit wins" and "smallest" rest on every program within so many edits being checked, but for these.
//!
//! | left out | why none of them is missed | in |
//! | --- | --- | --- |
//! | edits of code that a lost timeline doesn't come to | another edit is needed too, and can come first | `focus` |
//! | actions that can do nothing in the level | they do what `sleep` does | `neighbours` |
//! | edits of `debug` | it does nothing, so to replace it is to insert | `neighbours` |
//! | counts above some bound | each does what one below it does | `neighbours` |
//! | a program that has been seen | it has been checked and edited | `search` |

mod splice;
mod tuning;

mod focus;

mod handover;
mod neighbours;

mod search;

mod advice;

use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::check::{self, Verdict};
use crate::maze::explain;
use crate::maze::lang::Program;
use crate::maze::level::Level;
pub(crate) use advice::advise;
use focus::Focus;
use search::{EditSearch, Found};
pub use splice::Edit;
use splice::Revision;

/// What [`mend`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Mend {
    /// The verdict of the program as it was given.
    pub verdict: Verdict,
    /// A program that wins, in the given one's layout and with all its comments. If that one wins, it is unchanged.
    /// There is none if no program within `most_edits` wins, and no wait or branch was found that does.
    pub program: Option<Program>,
    /// The edits that lead to it, in the order of their lines.
    pub edits: Vec<Edit>,
    /// The same as the hunks of a unified diff.
    pub diff: String,
    /// How many edits were allowed.
    pub most_edits: u32,
    /// Whether fewer edits are known not to do. It is false if some such program was too costly to check, or if a
    /// branch was rewritten before all programs within `most_edits` had been tried.
    pub is_smallest: bool,
    /// Whether the edit is a branch, or the rest of one, that [`solve`](crate::solve) wrote.
    #[serde(default)]
    pub is_rewritten: bool,
}

/// Looks for the fewest edits, up to `most_edits`, that make `program` win. Those nearest the cause are tried first.
///
/// An edit deletes a statement, inserts or replaces one that has no block, changes how often a loop runs, or swaps
/// `ifOpen` and `ifClosed`. One edit takes milliseconds, and each further one some hundred times as long.
///
/// Where two or more are allowed, it may instead insert a wait of any length. As a last resort it has
/// [`solve`](crate::solve) write a missing branch, or the rest of one.
///
/// ```
/// use novikov::{Level, Limits, Program};
///
/// let (level, program) = (Level::parse("$R:9,,,@")?, Program::parse("repeat(2) { fd; } // to the target\n")?);
/// let mend = novikov::mend(&level, &program, 2, &Limits::default())?;
/// assert_eq!(mend.edits[0].to_string(), "line 1: replace `repeat(2)` with `repeat(3)`");
/// assert_eq!(mend.program.expect("it is mended").source(), "repeat(3) { fd; } // to the target\n");
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn mend(level: &Level, program: &Program, most_edits: u32, limits: &Limits) -> Result<Mend, Error> {
    program.check_intact()?;
    if program.recording().is_some() {
        let error = Diagnostic::error("a recording says what happened, so it can't be mended");
        return Err(error.with_help("`explain` says where it goes wrong").into());
    }
    let meter = Meter::start(limits);
    let report = meter.scoped(|| check::check_by(level, program, &meter))?;
    let (verdict, lost) = (report.verdict, report.witness.as_ref());
    let nothing = Mend {
        verdict,
        program: None,
        edits: Vec::new(),
        diff: String::new(),
        most_edits,
        is_smallest: true,
        is_rewritten: false,
    };
    if verdict == Verdict::Win {
        return Ok(Mend { program: Some(program.clone()), ..nothing });
    }
    let focus = Focus::of(lost).led_by(&explain::suspects(level, program, lost, &meter)?);
    let mut search = EditSearch::new(level, program, &meter);
    let Some(found) = search.run(&focus, most_edits)? else { return Ok(nothing) };
    let Found { revision: Revision { text, splices }, is_rewritten, is_thorough } = found;
    Ok(Mend {
        edits: splice::edits(program.source(), &splices),
        diff: TextDiff::from_lines(program.source(), &text).unified_diff().context_radius(2).to_string(),
        is_rewritten,
        is_smallest: is_thorough && search.fewest_undecided().is_none_or(|edits| edits >= splices.len()),
        program: Some(Program::parse(&text)?),
        ..nothing
    })
}
