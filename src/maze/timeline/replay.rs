//! Checks a timeline against the rules. It is the only way to make one.

use std::sync::OnceLock;

use super::history::{Answers, Bit, History};
use super::memo::Memo;
use super::run::Run;
use super::step::Robot;
use super::{Robots, Timeline};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::base::sort::CompactSort;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::{Claim, WorldEvent};

/// Checks, with no SAT, that `timeline` is a timeline of `level` and `program`.
///
/// It runs the robots with the facts that the timeline claims, and requires that they take the timeline's steps
/// and that their events make exactly those facts true. Otherwise the error is [`Error::NotATimeline`].
///
/// ```
/// use novikov::{Level, Limits, Program};
///
/// let (level, program, limits) = (Level::parse("$R:2,,@")?, Program::parse("fd; fd;")?, Limits::default());
/// let timeline = novikov::check(&level, &program, &limits)?.witness.expect("a win has a witness");
/// assert!(novikov::replay(&level, &program, &timeline, &limits).is_ok());
/// assert!(novikov::replay(&Level::parse("$R:2,#,@")?, &program, &timeline, &limits).is_err());
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn replay(level: &Level, program: &Program, timeline: &Timeline, limits: &Limits) -> Result<(), Error> {
    Timeline::replayed(level, program, &timeline.history, Some(timeline.robots()), &Meter::start(limits)).map(drop)
}

impl Timeline {
    /// The timeline whose facts are `claimed`, if there is one and its robots are the `expected`.
    pub(crate) fn replayed(
        level: &Level,
        program: &Program,
        claimed: &History,
        expected: Option<&[Robot]>,
        meter: &Meter,
    ) -> Result<Timeline, Error> {
        level.check_program(program)?;
        let run = Run::new(level, program, &claimed.on(level), false, meter)?;
        if let Some(difference) = expected.and_then(|expected| first_difference(expected, &run.robots)) {
            return Err(Error::NotATimeline(difference));
        }
        let history = require_causes(level, program, &run, claimed, meter)?;
        Timeline::borne_out(level, program, run, history)
    }

    /// The timeline that has these `events`, and meets these `bits`, if there is one.
    pub(crate) fn of_events(
        level: &Level,
        program: &Program,
        mut events: Vec<WorldEvent>,
        bits: impl Iterator<Item = Bit>,
        memo: &mut Memo,
        meter: &Meter,
    ) -> Result<Timeline, Error> {
        let mut bits: Vec<_> = bits.collect();
        bits.sort_unstable();
        // The same events make the same facts. Others may too, since an idle robot's stay can be cut in many ways.
        if let Some((claimed, lives, mut traces)) = memo.run((level, program), &events, &bits, meter)? {
            traces.bits.sort_unstable();
            traces.bits.dedup();
            if (are_the_same(&mut traces.events, &mut events) && traces.bits == bits)
                || History::of(level, traces.events.into_iter(), traces.bits.into_iter(), meter)? == claimed
            {
                return Ok(Timeline::of(level, program, Robots::Strung(lives, OnceLock::new()), traces.hits, claimed));
            }
        }
        let claimed = History::of(level, events.iter().copied(), bits.into_iter(), meter)?;
        let run = Run::new(level, program, &claimed.on(level), false, meter)?;
        let mut caused: Vec<_> = run.events.iter().map(|&(event, _)| event).collect();
        if !are_the_same(&mut caused, &mut events) || run.bits_met() != claimed.bits {
            require_causes(level, program, &run, &claimed, meter)?;
        }
        Timeline::borne_out(level, program, run, claimed)
    }

    /// The timeline of a run that is consistent, unless it departs from a recording's log.
    fn borne_out(level: &Level, program: &Program, run: Run, history: History) -> Result<Timeline, Error> {
        if let Some(index) = run.first_unmet_expectation(program) {
            return Err(Error::NotATimeline(format!("actions[{index}] of the recording doesn't turn out as logged")));
        }
        Ok(Timeline::supposed(level, program, run, history))
    }

    /// A run dressed as a timeline in which the facts are `history`, without any check. A run that contradicts
    /// itself can be drawn this way, but such a value must never reach a user.
    pub(crate) fn supposed(level: &Level, program: &Program, run: Run, history: History) -> Timeline {
        let hits = run.hits().collect();
        Timeline::of(level, program, Robots::Spelled(run.robots), hits, history)
    }

    fn of(level: &Level, program: &Program, robots: Robots, hits: Vec<(Cell, Tick)>, history: History) -> Timeline {
        let mut first_hits = hits;
        first_hits.order();
        first_hits.dedup_by_key(|&mut (cell, _)| cell);
        let was_missed = |cell: &_| first_hits.binary_search_by_key(cell, |&(hit, _)| hit).is_err();
        let missed_targets = level.index().targets.iter().copied().filter(was_missed).collect();
        Timeline {
            level: level.clone(),
            program: program.clone(),
            robots,
            history,
            missed_targets,
            first_hits,
            legs: OnceLock::new(),
        }
    }
}

/// In any order, though for a lone robot they often come in the same.
fn are_the_same(some: &mut [WorldEvent], others: &mut [WorldEvent]) -> bool {
    some == others || {
        some.sort_unstable();
        others.sort_unstable();
        some == others
    }
}

fn first_difference(expected: &[Robot], found: &[Robot]) -> Option<String> {
    let Some(robot) = expected.iter().zip(found).position(|(a, b)| a != b) else {
        return (expected.len() != found.len())
            .then(|| format!("it has {} robots, but the rules give {}", expected.len(), found.len()));
    };
    let (expected, found) = (&expected[robot], &found[robot]);
    Some(match (0..found.steps.len()).find(|&step| expected.steps.get(step) != found.steps.get(step)) {
        Some(number) => {
            let step = &found.steps[number];
            format!(
                "step {number} of robot {robot} differs: the rules give `{}` at {}, tick {}",
                step.action, step.cell, step.tick
            )
        }
        None => format!(
            "robot {robot} differs: the rules give {} steps and the ending {:?}",
            found.steps.len(),
            found.ending
        ),
    })
}

/// What the events of `run` make true, which must be what was `claimed`.
fn require_causes(
    level: &Level,
    program: &Program,
    run: &Run,
    claimed: &History,
    meter: &Meter,
) -> Result<History, Error> {
    let caused = run.history(level, meter)?;
    if caused == *claimed {
        return Ok(caused);
    }
    let run = Run::new(level, program, &claimed.on(level), true, meter)?;
    Err(Error::NotATimeline(match run.reads.iter().find(|&&(fact, value, _)| caused.on(level).holds(fact) != value) {
        Some(&(fact, value, at)) => {
            let fact = Claim { fact, value: true }.in_words(fact.signal_name(level));
            format!(
                "step {} of robot {} takes \"{fact}\" as {value}, but the run makes it {}",
                at.step, at.robot, !value
            )
        }
        None => "its bits, signals or boxes are not those that its robots meet and cause".into(),
    }))
}
