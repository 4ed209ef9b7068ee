//! The advice that a winning program bears out. None is given without one, since what removes a contradiction may
//! just as well leave a lost timeline in its place.

use super::attempt;
use super::causes::{self, reading_run};
use super::data::{Advice, Case, Explanation, MOST_TOLD_CASES};
use super::event::{Event, Kind, Link};
use super::story::Stories;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::maze::analysis;
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Tile;
use crate::maze::query::Query;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::study::Study;
use crate::maze::timeline::Timeline;
use crate::maze::timeline::run::Run;

impl Explanation {
    /// Whether it tells of a contradiction, or of the want of one.
    pub(crate) fn needs_advice(&self) -> bool {
        match &self.loss {
            Some(loss) => loss.parting.is_some() && analysis::allows_paradox(&self.level),
            None => self.timeline.is_none() && !self.refutation.cases.is_empty(),
        }
    }

    /// Whether it tells of a loss that may be down a branch which was never meant to run.
    pub(crate) fn may_be_astray(&self) -> bool {
        let branches = self.graph.edge_weights().any(|&link| link == Link::Sight);
        self.loss.is_some() && branches && analysis::allows_paradox(&self.level)
    }

    /// The first advice that `winner` follows.
    pub(crate) fn advice_from(&self, winner: &Program, meter: &Meter) -> Result<Option<Advice>, Error> {
        let study = Study::within(&self.level, winner, meter)?;
        if let Some(claim) = self.loss.as_ref().and_then(|loss| loss.parting) {
            return Ok(match timeline_with(&study, &[claim], meter)? {
                Some(timeline) => reads(&timeline, claim, meter)?.then_some(Advice::WinToo { claim }),
                None => meets(&study, claim.negated(), &[], meter)?.then_some(Advice::RuleOut { claim }),
            });
        }
        for case in self.refutation.cases.iter().take(MOST_TOLD_CASES) {
            if meets(&study, case.contradicted, &case.supposed, meter)? {
                if let Some(avoided) = avoided_act(case, winner, meter)? {
                    return Ok(Some(avoided));
                }
                // What the attempt falls short of is nearer to the mistake.
                let wanted = case.attempt.as_ref().map_or(case.contradicted, |attempt| attempt.wanted);
                let claim = if meets(&study, wanted, &case.supposed, meter)? { wanted } else { case.contradicted };
                return Ok(Some(Advice::MakeTrue { claim, attempt: None }));
            }
        }
        let told = self.timeline.as_ref().or(self.refutation.cases.first().and_then(|case| case.playback.as_ref()));
        told.map_or(Ok(None), |told| other_branch(told, &study, meter))
    }
}

/// The first thing that a robot sees in the run that is `told`, and sees otherwise in every such timeline of the winner.
/// All that is told is then of a branch which need not run, and the mistake is in the one that should.
fn other_branch(told: &Timeline, study: &Study, meter: &Meter) -> Result<Option<Advice>, Error> {
    let mut given: Vec<Claim> = told.bits().map(|(bit, value)| Claim { fact: Fact::Bit { bit }, value }).collect();
    let Some(won) = timeline_with(study, &given, meter)? else { return Ok(None) };
    let Some((seen, at)) = causes::divergences(told, std::iter::once(&won), meter)?.pop().flatten() else {
        return Ok(None);
    };
    given.push(seen);
    let (level, claim) = (told.level(), seen.negated());
    let is_seen = told.robots().get(at.robot).and_then(|robot| robot.steps.get(at.step)?.saw).is_some();
    if !is_seen || !reads(&won, claim, meter)? || timeline_with(study, &given, meter)?.is_some() {
        return Ok(None);
    }
    let run = Run::new(level, told.program(), &won.history().on(level), true, meter)?;
    Ok(Some(Advice::MakeTrue { claim, attempt: attempt::in_run(level, told.program(), run, claim, meter)? }))
}

fn timeline_with(study: &Study, claims: &[Claim], meter: &Meter) -> Result<Option<Timeline>, Error> {
    let query = |&Claim { fact, value }: &Claim| {
        let holds = match fact {
            Fact::Signal { signal, tick } => Query::signal(signal, tick),
            Fact::Box { cell, tick } => Query::box_at(cell, tick),
            Fact::Bit { bit } => return Query::bit(bit, value),
            // Robots that clash crash.
            Fact::Clash { .. } => Query::crash(),
        };
        if value { holds } else { !holds }
    };
    let (formula, all) = study.ask(&[claims.iter().map(query).fold(Query::win(), |all, one| all & one)], meter)?;
    formula.example(all[0], meter)
}

fn reads(timeline: &Timeline, claim: Claim, meter: &Meter) -> Result<bool, Error> {
    Ok(reading_run(timeline, meter)?.reads.iter().any(|&(fact, value, _)| Claim { fact, value } == claim))
}

/// Whether a timeline is found in which a robot reads `claim`, and the `others` hold.
fn meets(study: &Study, claim: Claim, others: &[Claim], meter: &Meter) -> Result<bool, Error> {
    let found = timeline_with(study, &[others, &[claim]].concat(), meter)?;
    found.map_or(Ok(false), |timeline| reads(&timeline, claim, meter))
}

/// The act that refutes `case` or a step on the way, if `winner` does without it in the same would-be world.
fn avoided_act(case: &Case, winner: &Program, meter: &Meter) -> Result<Option<Advice>, Error> {
    let stories = Stories::new(&case.graph);
    let last_act = case.consequences.iter().rev().find_map(|step| Some((stories.doer(step.claim)?, step.claim)));
    let (Some((node, caused)), Some(world)) = (last_act, &case.playback) else { return Ok(None) };
    let (act, level) = (case.graph[node], world.level());
    let ticks = harmful_ticks(&act, caused, case);
    let run = Run::new(level, winner, &world.history().on(level), true, meter)?;
    let is_the_same = |other: &Event| {
        let tick = other.tick.unwrap_or_default();
        match (act.kind, other.kind) {
            (Kind::Trigger { .. }, Kind::Trigger { until, .. }) => {
                act.cell == other.cell && tick <= ticks.1 && ticks.0 <= until
            }
            (own, other) => own == other && tick <= ticks.1,
        }
    };
    let is_avoided = !causes::of_run(level, winner, &run, &[], meter)?.node_weights().any(is_the_same);
    Ok(is_avoided.then_some(Advice::Avoid { act, tick: ticks.1 }))
}

/// The first and last tick at which the like of `act` would spoil `case`, by making `caused` so.
fn harmful_ticks(act: &Event, caused: Claim, case: &Case) -> (Tick, Tick) {
    let tick = act.tick.unwrap_or_default();
    let needed = caused.fact.tick().unwrap_or(tick).max(tick);
    match act.kind {
        Kind::Trigger { tile: Tile::Button { .. } | Tile::Plate { .. }, until, .. } => {
            (needed.min(until), needed.min(until))
        }
        Kind::Trigger { tile: Tile::TimedButton { .. }, .. } => (needed, needed),
        _ => {
            let alike = case.supposed.iter().filter(|claim| claim.without_tick() == caused.negated().without_tick());
            (Tick::MIN, alike.filter_map(|claim| claim.fact.tick()).fold(needed, Tick::max))
        }
    }
}
