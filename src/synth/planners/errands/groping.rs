//! Conformant moves: a way past the doors of a bit that can't be seen, where a shut door only stops the robot.
//!
//! It is a breadth-first search over pairs of poses, one for each value of the bit, until the two are one again.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::knowledge::Bit;
use super::routes::{Request, Routes, toll};
use super::tuning::TUNING;
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::{Cell, Heading};
use crate::maze::lang::Action;
use crate::maze::rules::action::{self, State};
use crate::synth::planners::rehearsal::{motions, rehearse};
use crate::synth::problem::Problem;

pub(super) type Pose = (Cell, Heading);

/// The fewest actions that take `robot`, whatever `bit` is, to one pose from which `request` has a route. They keep to
/// tiles that do nothing.
pub(super) fn grope(
    problem: &Problem,
    routes: &mut Routes,
    (robot, bit): (State, Bit),
    request: Request,
    meter: &Meter,
) -> Result<Option<(Vec<Action>, Pose)>, Stop> {
    let level = problem.level;
    let mut ways_in = IndexMap::<[Pose; 2], Option<(usize, Action)>, FxBuildHasher>::default();
    ways_in.insert([(robot.cell, robot.heading); 2], None);
    for at in 0..TUNING.groping_poses {
        let Some((&poses, _)) = ways_in.get_index(at) else { break };
        meter.work(64)?;
        routes.effort += 16;
        if poses[0] == poses[1] && routes.find(request, poses[0], meter)?.is_some() {
            let way_back = std::iter::successors(ways_in[at], |&(from, _)| ways_in[from]);
            let mut actions: Vec<_> = way_back.map(|(_, action)| action).collect();
            actions.reverse();
            return Ok(Some((actions, poses[0])));
        }
        for action in motions(level) {
            let after = |value: bool| {
                let ((cell, heading), knowledge) = (poses[usize::from(value)], request.knowledge.with(bit, value));
                let answer = |fact| knowledge.of(routes.bits.behind(fact)?);
                let rehearsed = rehearse(problem, State { cell, heading, ..robot }, action, &answer).ok()??;
                let (tile, ahead) = (level.tile(rehearsed.stood_on), cell.ahead(rehearsed.arrivals[0].heading));
                let is_plain = toll(tile) == 0 && action::ride(tile).is_none();
                (is_plain && (!action.walks() || toll(level.tile(ahead)) == 0))
                    .then_some((rehearsed.stood_on, rehearsed.arrivals[0].heading))
            };
            if let (Some(zero), Some(one)) = (after(false), after(true)) {
                ways_in.entry([zero, one]).or_insert(Some((at, action)));
            }
        }
    }
    Ok(None)
}
