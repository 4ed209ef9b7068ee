//! The smallest edit of a program that makes it win, by breadth-first search over edits.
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

mod neighbours;

mod search;

use serde::{Deserialize, Serialize};
use similar::TextDiff;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::check::{self, Verdict};
use crate::maze::explain;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use focus::Focus;
use search::{EditSearch, Revision};
pub use splice::Edit;

/// What [`mend`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Mend {
    /// The verdict of the program as it was given.
    pub verdict: Verdict,
    /// A program that wins, in the given one's layout and with all its comments. If that one wins, it is unchanged.
    /// There is none if no program within `most_edits` wins.
    pub program: Option<Program>,
    /// The edits that lead to it, in the order of their lines.
    pub edits: Vec<Edit>,
    /// The same as the hunks of a unified diff.
    pub diff: String,
    /// How many edits were allowed.
    pub most_edits: u32,
    /// Whether fewer edits are known not to do. It is false if some such program was too costly to check.
    pub is_smallest: bool,
}

/// Looks for the fewest edits, up to `most_edits`, that make `program` win. Those nearest the cause are tried first.
///
/// An edit deletes a statement, inserts or replaces one that has no block, changes how often a loop runs, or swaps
/// `ifOpen` and `ifClosed`. One edit takes milliseconds, and each further one some hundred times as long.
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
    let nothing =
        Mend { verdict, program: None, edits: Vec::new(), diff: String::new(), most_edits, is_smallest: true };
    if verdict == Verdict::Win {
        return Ok(Mend { program: Some(program.clone()), ..nothing });
    }
    let focus = Focus::of(lost).led_by(&explain::suspects(level, program, lost, &meter)?);
    let mut search = EditSearch::new(level, program, &meter);
    let Some(Revision { text, splices }) = search.run(focus, most_edits)? else { return Ok(nothing) };
    Ok(Mend {
        edits: splice::edits(program.source(), &splices),
        diff: TextDiff::from_lines(program.source(), &text).unified_diff().context_radius(2).to_string(),
        is_smallest: search.fewest_undecided().is_none_or(|edits| edits >= splices.len()),
        program: Some(Program::parse(&text)?),
        ..nothing
    })
}
