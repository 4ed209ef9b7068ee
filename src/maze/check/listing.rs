//! Lists a maze's timelines lazily, in memory that does not grow with their number.

use std::fmt;

use super::problem::Problem;
use super::scout::{self, Scouted};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::study::conditioned::Inquiry;
use crate::engine::study::stream::Stream;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::reduce::{Strategy, Tracing};
use crate::maze::timeline::Timeline;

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
    Ok(match scout::unroll(level, program, Strategy::TUNED, &meter)? {
        Scouted::All(all) => Timelines::of(Stream::list(all, None, meter)),
        Scouted::Loss { lost, won } => {
            let rest = Rest::Unrolling(level.clone(), program.clone(), meter);
            Timelines { scouted: [lost].into_iter().chain(won).collect(), handed_out: 0, rest }
        }
    })
}

/// A lazy list of timelines. It is complete if it ends without an error; after an error it yields nothing more.
pub struct Timelines {
    /// These were found before the graph of all runs was whole. They come first, so that they come even if it never is.
    scouted: Vec<Timeline>,
    handed_out: usize,
    rest: Rest,
}

enum Rest {
    Unrolling(Level, Program, Meter),
    Listing(Box<Stream<Problem>>),
    Failed,
}

impl Timelines {
    pub(crate) fn of(stream: Stream<Problem>) -> Timelines {
        Timelines { scouted: Vec::new(), handed_out: 0, rest: Rest::Listing(Box::new(stream)) }
    }
}

impl Iterator for Timelines {
    type Item = Result<Timeline, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(scouted) = self.scouted.get(self.handed_out) {
            self.handed_out += 1;
            return Some(Ok(scouted.clone()));
        }
        let mut stream = match std::mem::replace(&mut self.rest, Rest::Failed) {
            Rest::Unrolling(level, program, meter) => match Problem::new(&level, &program, Tracing::Off, &meter) {
                Ok(problem) => Box::new(Stream::list(Inquiry::new(problem), None, meter)),
                Err(error) => return Some(Err(error)),
            },
            Rest::Listing(stream) => stream,
            Rest::Failed => return None,
        };
        let next = stream.find(|next| !next.as_ref().is_ok_and(|timeline| self.scouted.contains(timeline)));
        self.rest = Rest::Listing(stream);
        next
    }
}

impl std::iter::FusedIterator for Timelines {}

impl fmt::Debug for Timelines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timelines").finish_non_exhaustive()
    }
}
