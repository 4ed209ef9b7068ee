//! Finds the action of a recording that can't have turned out as the player saw it.
//!
//! It first finds the run that the player saw, by letting facts go without causes, as few as it can. The first
//! fact that this run reads wrongly marks the action, and the event that tips that fact is what changed it. An action
//! with no logged outcome is free to turn out as it must, so it is marked only if nothing else can be.

use serde::{Deserialize, Serialize};

use super::relaxed::RelaxedProblem;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::sat::solver::Solver;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::{Action, ActionOutcome, Logged, Program};
use crate::maze::level::Level;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::history::{Answers, History};
use crate::maze::timeline::run::Run;
use crate::maze::timeline::{Ending, StepId};

/// Why no timeline bears out a recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Discrepancy {
    /// The action that turns out otherwise.
    pub action: Culprit,
    /// How it turns out instead, unless the robot is gone by then.
    pub outcome: Option<ActionOutcome>,
    /// The fact that is not as the player saw it, with its real value. There is none if the map alone rules the
    /// logged outcome out.
    pub fact: Option<Claim>,
    /// The level's name for the signal that the fact is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal_name: Option<String>,
    /// The action that gave the fact that value. There is none if it has it because nothing acts on it.
    pub changed_by: Option<Influence>,
    /// How the robot has already ended, if it never takes the action.
    pub ended: Option<Ending>,
}

/// The action of a [`Discrepancy`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Culprit {
    /// Its index in the recording's actions. A sleep in a gap or after the end has none.
    pub index: Option<usize>,
    /// Its entry there.
    pub logged: Option<Logged>,
    /// The robot, counted as a timeline would.
    pub robot: usize,
    /// Which self of it: how many times it had gone back in time.
    pub generation: u32,
    /// How many of those times it only stayed on a time gate. In words, they begin no new self.
    #[serde(default)]
    pub stays: u32,
    /// The tick of the action, or of the robot's end if that came first.
    pub tick: Tick,
    /// Whether it held a box before the action.
    pub holding: bool,
}

/// An action that changed what another depends on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Influence {
    /// Who acted, and when.
    pub by: Culprit,
    /// What it did.
    pub action: Action,
    /// Where it stood.
    pub cell: Cell,
}

impl Discrepancy {
    /// For a level and program that have no timeline. It is `None` unless the program is a recording.
    pub(crate) fn find(level: &Level, program: &Program, meter: &Meter) -> Result<Option<Discrepancy>, Error> {
        if program.recording().is_none() {
            return Ok(None);
        }
        let relaxed = RelaxedProblem::new(level, program, meter)?;
        let mut trusted = Vec::new();
        loop {
            let found =
                meter.scoped(|| Discrepancy::in_run(&relaxed, &closest_run(&relaxed, &trusted, meter)?, meter))?;
            let is_harmless = !found.action.logged.is_some_and(|logged| logged.has_outcome())
                && found.outcome.is_some_and(|outcome| !outcome.crashed);
            match found.fact.filter(|claim| is_harmless && !trusted.contains(&claim.fact)) {
                Some(claim) => trusted.push(claim.fact),
                None => return Ok(Some(found)),
            }
        }
    }

    fn in_run(relaxed: &RelaxedProblem, values: &Values, meter: &Meter) -> Result<Discrepancy, Error> {
        let RelaxedProblem { level, program, .. } = relaxed;
        let run = relaxed.run(values, meter)?;
        let history = run.history(level, meter)?;
        let past = history.on(level);
        let unmet = run.first_unmet_expectation(program);
        let attempt = run.outcomes.iter().find(|&&(index, ..)| index.is_some() && index == unmet);
        let misread = run
            .reads
            .iter()
            .find(|&&(fact, value, at)| past.holds(fact) != value && attempt.is_none_or(|attempt| at <= attempt.2));

        let mut found = Discrepancy {
            action: culprit(program, &run, StepId { robot: 0, step: usize::MAX }),
            outcome: None,
            fact: None,
            signal_name: None,
            changed_by: None,
            ended: None,
        };
        if let Some(&(fact, seen, at)) = misread {
            let mut corrected = values.clone();
            if let Some(unknown) = relaxed.encoding.unknown(fact) {
                corrected.make_true(unknown.input.is(!seen));
            }
            found.action = culprit(program, &run, at);
            found.outcome = outcome_of(&relaxed.run(&corrected, meter)?, at);
            found.fact = Some(Claim { fact, value: !seen });
            found.signal_name = fact.signal_name(level).map(str::to_owned);
            found.changed_by = tipping_step(level, &run, fact, seen, meter)?.map(|at| {
                let step = &run.robots[at.robot].steps[at.step];
                Influence { by: culprit(program, &run, at), action: step.action, cell: step.cell }
            });
        } else if let Some(&(_, outcome, at)) = attempt {
            (found.action, found.outcome) = (culprit(program, &run, at), Some(outcome));
        } else {
            found.action.index = unmet;
            found.action.logged = unmet.zip(program.recording()).map(|(index, recording)| recording.actions[index]);
            found.ended = run.robots.first().map(|robot| robot.ending);
        }
        Ok(found)
    }
}

/// Grants wishes in turn, each if it can be had beside those granted: the logged outcomes, no crash, then causes, and
/// first those of the `trusted` facts.
fn closest_run(relaxed: &RelaxedProblem, trusted: &[Fact], meter: &Meter) -> Result<Values, Error> {
    let encoding = &relaxed.encoding;
    let mut switched = relaxed.encoding.switched(&relaxed.encoding.circuit);
    switched.switches.order_by_key(|(fact, _)| !trusted.contains(fact));
    let outcomes = relaxed.wires.outcomes.iter().map(|&(_, borne_out)| borne_out);
    let wishes: Vec<Lit> =
        outcomes.chain([!relaxed.wires.crashed]).chain(switched.switches.iter().map(|&(_, switch)| switch)).collect();
    let cnf = encoding.cnf(&switched.circuit, switched.demands, &wishes, meter)?;
    let mut solver = Solver::new(&switched.circuit, &cnf, meter)?;
    // A group that can't be granted whole is halved, so a long log with few faults takes few calls.
    let (mut granted, mut groups) = (Vec::new(), vec![&wishes[..]]);
    while let Some(group) = groups.pop() {
        granted.extend(group);
        if !solver.is_satisfiable(&granted)? {
            granted.truncate(granted.len() - group.len());
            let (first, second) = group.split_at(group.len() / 2);
            groups.extend([second, first].into_iter().filter(|_| group.len() > 1));
        }
    }
    solver.solve(&granted)?.ok_or_else(|| Error::Internal("a run with free facts has no model".into()))
}

/// A step whose event turns `fact` away from the value `seen`, as the run's events are added in the order of play.
fn tipping_step(level: &Level, run: &Run, fact: Fact, seen: bool, meter: &Meter) -> Result<Option<StepId>, Stop> {
    let as_seen = |count: usize| {
        let events = run.events[..count].iter().map(|&(event, _)| event);
        meter.scoped(|| Ok(History::of(level, events, std::iter::empty(), meter)?.on(level).holds(fact) == seen))
    };
    let Some(reader) = run.reads.iter().find(|read| read.0 == fact).map(|read| read.2) else { return Ok(None) };
    let before_reading = run.events.iter().take_while(|&&(_, at)| at <= reader).count();
    let (mut low, mut high) = match (as_seen(before_reading)?, as_seen(0)?) {
        (true, _) => (before_reading, run.events.len()),
        (false, true) => (0, before_reading),
        (false, false) => return Ok(None),
    };
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if as_seen(middle)? { &mut low } else { &mut high }) = middle;
    }
    Ok(run.events.get(low).map(|&(_, at)| at))
}

/// Describes the step `at`, or the robot's end if it has no such step.
fn culprit(program: &Program, run: &Run, at: StepId) -> Culprit {
    let steps = &run.robots[at.robot].steps;
    let (index, logged) = steps.get(at.step).and_then(|step| program.logged_on_line(step.span?.line)).unzip();
    Culprit {
        index,
        logged: logged.copied(),
        robot: at.robot,
        generation: at.generation(&run.robots),
        stays: at.stays(&run.robots),
        tick: steps.get(at.step).or(steps.last()).map_or(0, |step| step.tick),
        holding: steps.iter().take(at.step).next_back().is_some_and(|before| before.holding),
    }
}

fn outcome_of(run: &Run, at: StepId) -> Option<ActionOutcome> {
    run.outcomes.iter().find(|outcome| outcome.2 == at).map(|outcome| outcome.1)
}
