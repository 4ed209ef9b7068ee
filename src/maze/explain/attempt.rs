//! What becomes of the robot that could have borne out a supposition.
//!
//! A proof needs only that nobody does. The player's mistake is in why not, which a case's own run may hide: a robot
//! that never pays for a door is stopped by that door, long before the wrong turn that keeps it from paying.

use super::data::{Attempt, Case};
use super::event::{CausalGraph, Event, Kind};
use super::story::Stories;
use super::would_be::WouldBeRuns;
use super::{approach, causes};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Cell;
use crate::maze::lang::Program;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::Hazard;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::Ending;
use crate::maze::timeline::run::Run;

fn is_means(tile: Tile, fact: Fact, value: bool) -> bool {
    let is_wired = matches!(fact, Fact::Signal { signal, .. } if tile.signal() == Some(signal)) && !tile.is_door();
    is_wired && (matches!(tile, Tile::Switch { .. }) || matches!(tile, Tile::OffToggle { .. }) != value)
}

/// The cells at which a robot can make `claim` so.
fn means(level: &Level, Claim { fact, value }: Claim) -> Vec<Cell> {
    match fact {
        Fact::Signal { .. } => {
            level.cells().filter(|&(_, tile)| is_means(tile, fact, value)).map(|(cell, _)| cell).collect()
        }
        Fact::Box { cell, .. } => vec![cell],
        Fact::Bit { .. } | Fact::Clash { .. } => Vec::new(),
    }
}

/// Whether `event` is of the sort that makes `claim` so, at the right time or not.
pub(super) fn serves(level: &Level, event: &Event, Claim { fact, value }: Claim) -> bool {
    match (event.kind, fact) {
        (Kind::Trigger { .. }, Fact::Signal { .. }) => {
            event.cell.is_some_and(|cell| is_means(level.tile(cell), fact, value))
        }
        (Kind::Drop { ahead }, Fact::Box { cell, .. }) => value && ahead == cell,
        (Kind::Grab { ahead }, Fact::Box { cell, .. }) => !value && ahead == cell,
        _ => false,
    }
}

/// Where an act refutes `case`, that act is the story, unless it is on a signal and a robot could undo it.
pub(super) fn of_case(would_be: &mut WouldBeRuns, case: &Case) -> Result<Option<Attempt>, Error> {
    let is_by_an_act = case.refuted_at.is_some();
    if is_by_an_act && !matches!(case.contradicted.fact, Fact::Signal { .. }) {
        return Ok(None);
    }
    let (relaxed, meter) = (would_be.relaxed, would_be.runs.meter);
    let supposed = would_be.literals(&case.supposed);
    let doubted = would_be.literals(&[case.contradicted]).pop();
    let run = would_be.unhindered_run(supposed, doubted, relaxed.encoding.won)?;
    let attempt = in_run(&relaxed.level, &relaxed.program, run, case.contradicted, meter)?;
    Ok(attempt.filter(|attempt| !is_by_an_act || attempt.wanted == case.contradicted))
}

/// `run` takes `supposed` on trust. There is none if no robot could bear that out, or a door or box stops the one that could.
pub(super) fn in_run(
    level: &Level,
    program: &Program,
    run: Run,
    supposed: Claim,
    meter: &Meter,
) -> Result<Option<Attempt>, Stop> {
    let graph = causes::of_run(level, program, &run, &[supposed.fact], meter)?;
    let stories = Stories::new(&graph);
    let Some(wanted) = want(&graph, &stories, supposed) else { return Ok(None) };
    let relying = run.reads.iter().find(|read| read.0 == supposed.fact).map(|read| read.2.robot);
    let Some(nearest) = approach::nearest(level, &run.robots, relying, means(level, wanted), meter)? else {
        return Ok(None);
    };
    // A switch is also what makes it otherwise.
    let spoilers = stories.doers(wanted.negated());
    let acts = graph.node_indices().filter(|node| serves(level, &graph[*node], wanted) && !spoilers.contains(node));
    let near_miss = acts.min_by_key(|&act| Some(graph[act].tick?.abs_diff(wanted.fact.tick()?)));
    let robot = near_miss.and_then(|act| graph[act].actor).map_or(nearest.robot, |actor| actor.robot);
    let is_stopped = matches!(run.robots[robot].ending, Ending::Crashed { hazard: Hazard::Door | Hazard::Box });
    if is_stopped && near_miss.is_none() {
        return Ok(None);
    }
    let story = stories.attempt(robot, near_miss);
    // A box is handled from beside its cell.
    let falls_short = nearest.distance > usize::from(matches!(wanted.fact, Fact::Box { .. })) && near_miss.is_none();
    let nearest_step = nearest.step.filter(|_| falls_short);
    Ok(Some(Attempt { wanted, place: nearest.goal, nearest_step, robots: run.robots, graph, story }))
}

/// What is wanting for `supposed`: a fact that nothing acts on, or else a signal that nothing changes back.
///
/// With its way clear, a robot may well bear the supposition out. Then it is the way that nobody clears.
fn want(graph: &CausalGraph, stories: &Stories, supposed: Claim) -> Option<Claim> {
    let unfounded = |event: &Event| match event.kind {
        Kind::Supposed { fact, value } => Some(Claim { fact, value }),
        _ => None,
    };
    let is_borne_out = stories.origin(supposed.negated()).is_empty();
    let claim = if is_borne_out { graph.node_weights().find_map(unfounded)? } else { supposed };
    let absent = stories.origin(claim.negated()).into_iter().find_map(|node| match graph[node].kind {
        Kind::Absence { fact, value } => Some(Claim { fact, value: !value }),
        _ => None,
    });
    absent.or(matches!(claim.fact, Fact::Signal { .. }).then_some(claim))
}
