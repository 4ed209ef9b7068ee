//! The two calls that need no study: the verdict, and the list of timelines.

use super::discrepancy::Discrepancy;
use super::problem::Maze;
use super::scheduler::{self, Settled};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::inference::decide::Conditioned;
use crate::engine::study;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::{Strategy, Tracing};
use crate::maze::timeline::Timeline;

/// A verdict and its evidence.
pub type Report = study::Report<Timeline, Discrepancy>;
/// A lazy list of timelines. It is complete if it ends without an error; after an error it yields nothing more.
pub type Timelines = study::Timelines<Maze>;

/// Gives the verdict over all timelines, without listing them.
///
/// ```
/// use novikov::{Level, Limits, Program, Verdict};
///
/// // Beyond the door, the robot goes back in time and closes it on itself.
/// let level = Level::parse("$R:9,]:0,>:-5,+:0,@")?;
/// let report = novikov::check(&level, &Program::parse("repeat(4) { fd; }")?, &Limits::default())?;
/// assert_eq!(report.verdict, Verdict::Paradox);
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn check(level: &Level, program: &Program, limits: &Limits) -> Result<Report, Error> {
    check_by(level, program, &Meter::start(limits))
}

pub(crate) fn check_by(level: &Level, program: &Program, meter: &Meter) -> Result<Report, Error> {
    match scheduler::settle(level, program, Strategy::TUNED, meter)? {
        Settled::Formula(all) => Report::on(&all, meter),
        Settled::Lost(found) => Ok(Report::of_loss(found.lost)),
    }
}

/// Every timeline, each exactly once.
///
/// ```
/// use novikov::{Level, Limits, Program};
///
/// // The door is open only if the robot gets through it to open it in the past.
/// let level = Level::parse("$R:9,[:0,>:-5,+:0,@")?;
/// let program = Program::parse("repeat(4) { fd; }")?;
/// let all: Vec<_> = novikov::timelines(&level, &program, &Limits::default())?.collect::<Result<_, _>>()?;
/// assert_eq!((all.len(), all.iter().filter(|timeline| timeline.is_won()).count()), (2, 1));
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn timelines(level: &Level, program: &Program, limits: &Limits) -> Result<Timelines, Error> {
    timelines_by(level, program, Meter::start(limits))
}

pub(crate) fn timelines_by(level: &Level, program: &Program, meter: Meter) -> Result<Timelines, Error> {
    Ok(match scheduler::settle(level, program, Strategy::TUNED, &meter)? {
        Settled::Formula(all) => Timelines::of(all, meter),
        Settled::Lost(found) => {
            let (level, program) = (level.clone(), program.clone());
            let rest = move |meter: &Meter| {
                scheduler::encode(&level, &program, (Strategy::TUNED, Tracing::Off), meter).map(Conditioned::new)
            };
            Timelines::after(found.timelines(), Box::new(rest), meter)
        }
    })
}
