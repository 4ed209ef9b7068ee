//! Lists a maze's timelines lazily, in memory that does not grow with their number.

use std::fmt;

use super::problem::Problem;
use crate::engine::inquiry::Inquiry;
use crate::engine::stream::Stream;
use crate::error::Error;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Limits, Meter};
use crate::timeline::Timeline;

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
    let meter = Meter::start(limits);
    let problem = Problem::new(level, program, false, &meter)?;
    Ok(Timelines(Stream::list(Inquiry::new(problem), None, meter)))
}

/// A lazy list of timelines. It is complete if it ends without an error; after an error it yields nothing more.
pub struct Timelines(pub(crate) Stream<Problem>);

impl Iterator for Timelines {
    type Item = Result<Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

impl std::iter::FusedIterator for Timelines {}

impl fmt::Debug for Timelines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timelines").finish_non_exhaustive()
    }
}
