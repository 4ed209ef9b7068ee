//! Breadth-first search on the map with every door taken as open that ever can be: the distances to the landmarks, and how far back in
//! time a robot can still get. Every real action is an edge here, so no run is shorter.

use std::collections::{BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::landmarks::Landmarks;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::analysis;
use crate::maze::analysis::trial::{self, DAWN};
use crate::maze::geometry::{Cell, Heading, Tick};
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{self, State};
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};
use crate::synth::problem::Problem;
use crate::synth::problem::restriction::World;

/// The distance to what can't be reached. Sums of a few still fit.
pub(crate) const FAR: u32 = u32::MAX / 4;

/// Poses, which are a cell and a heading, are numbered as they are found from the starts.
pub(crate) struct Distances {
    poses: FxHashMap<(Cell, Heading), u32>,
    /// For each landmark, the fewest actions to it from each pose.
    to_landmark: Vec<Vec<u32>>,
    /// For each landmark, the poses in which a robot can first stand on it.
    entries: Vec<Vec<u32>>,
    /// For each pose, a tick before all that time tiles can lead to, or `Tick::MAX` if none leads back.
    earliest_tick: Vec<Tick>,
    /// In order, the landmarks that every won timeline visits.
    pub required: Vec<u32>,
}

/// The poses to which one action can bring a robot, each with whether it may come newly onto that cell.
fn next_poses(problem: &Problem, state: State) -> Vec<(State, bool)> {
    let Problem { level, analysis, restriction, worlds, .. } = problem;
    // In the real world a robot lives on after a use, and may yet go back and undo it.
    let is_use = |cell| !worlds.contains(World::Real) && restriction.is_off_limits(cell);
    let is_fatal = |cell| {
        is_use(cell)
            || matches!(terrain::deadly(level, cell, 0), Condition::When(fact, kills) if analysis.constant(fact) == Some(kills))
    };
    let mut poses = Vec::new();
    // Every other action does to the pose what `sleep` does, and that matters only where a robot is carried.
    let sleep = analysis.carries_on_from(state.cell).then_some(Action::Sleep);
    let compass = analysis::compass_moves(level).iter().copied();
    for action in [Action::Forward, Action::Left, Action::Right].into_iter().chain(compass).chain(sleep) {
        let Some((_, passage)) = trial::at_best(level, state, action).filter(|&(cell, _)| !is_fatal(cell)) else {
            continue;
        };
        poses.extend(passage.arrivals().map(|arrival| (arrival, action.walks() || arrival.cell != state.cell)));
    }
    if analysis.turns_freely() {
        poses.extend(Heading::ALL.map(|heading| (State { heading, ..state }, false)));
    }
    poses
}

impl Distances {
    pub fn new(problem: &Problem, landmarks: &Landmarks) -> Result<Distances, Stop> {
        let Problem { level, ref analysis, meter, .. } = *problem;
        let mut states: Vec<_> = action::starts(level).collect();
        let mut poses: FxHashMap<_, _> = states.iter().map(|state| (state.cell, state.heading)).zip(0..).collect();
        let mut ways_in = vec![Vec::new(); states.len()];
        let mut entries = vec![Vec::new(); landmarks.count()];
        let mut from = 0;
        while let Some(&state) = states.get(from as usize) {
            meter.hold_items::<(State, [u32; 16])>(1)?;
            for (arrival, enters) in next_poses(problem, state) {
                meter.work(4)?;
                meter.hold_items::<u32>(1)?;
                let to = *poses.entry((arrival.cell, arrival.heading)).or_insert_with(|| {
                    states.push(arrival);
                    ways_in.push(Vec::new());
                    states.len() as u32 - 1
                });
                ways_in[to as usize].push(from);
                // That of a signal can fall due again under a robot that has turned on it, or rewinds to it.
                if let Some(landmark) =
                    landmarks.at(arrival.cell).filter(|&landmark| enters || !landmarks.is_target(landmark))
                {
                    entries[landmark as usize].push(to);
                }
            }
            from += 1;
        }

        let mut to_landmark = Vec::new();
        for entries in &entries {
            meter.hold(states.len() * size_of::<u32>())?;
            let mut distances = vec![FAR; states.len()];
            flood(&ways_in, &mut distances, FAR, entries, 0, |distance| distance + 1, meter)?;
            to_landmark.push(distances);
        }

        let floor = |(state, pose): (&State, u32)| {
            analysis.earliest_landing(state.cell).map(|tick| (tick.saturating_sub(1).max(DAWN), pose))
        };
        let mut ways_back: Vec<_> = states.iter().zip(0..).filter_map(floor).collect();
        ways_back.order();
        let mut earliest_tick = vec![Tick::MAX; states.len()];
        for (floor, pose) in ways_back {
            flood(&ways_in, &mut earliest_tick, Tick::MAX, &[pose], floor, |floor| floor, meter)?;
        }
        // Landing is always safe, so a robot that is carried may get through a door that is never open.
        let required = if analysis.carries_idlers() {
            (0..level.index().targets.len() as u32).collect()
        } else {
            required(level, landmarks, &states, &ways_in, meter)?
        };
        Ok(Distances { poses, to_landmark, entries, earliest_tick, required })
    }

    /// The poses from which the robot can go on: its own, and that after a rewind, each with the actions that it
    /// takes to be there. A later record lies on a way from one of them, so it gives no shorter one.
    fn footholds(&self, state: &State) -> impl Iterator<Item = (usize, u32)> + Clone {
        let pose = |cell| self.poses.get(&(cell, state.heading)).map(|&pose| pose as usize);
        let rewound = (state.rewinds > 0).then(|| pose(state.record.0)).flatten();
        pose(state.cell).map(|pose| (pose, 0)).into_iter().chain(rewound.map(|pose| (pose, 1)))
    }

    /// The fewest actions in which the robot, or a copy of it, can stand on each of `landmarks`.
    pub fn to_landmarks(&self, state: &State, landmarks: &[u32]) -> impl Iterator<Item = u32> {
        let footholds: Vec<_> = self.footholds(state).collect();
        landmarks.iter().map(move |&landmark| {
            let from = &self.to_landmark[landmark as usize];
            footholds.iter().map(|&(pose, delay)| from[pose] + delay).fold(FAR, u32::min)
        })
    }

    /// The fewest actions from first standing on one landmark to standing on another.
    pub fn between(&self, from: u32, to: u32, meter: &Meter) -> Result<u32, Stop> {
        let entries = &self.entries[from as usize];
        meter.work(1 + entries.len() / 8)?;
        Ok(entries.iter().map(|&pose| self.to_landmark[to as usize][pose as usize]).fold(FAR, u32::min))
    }

    /// A tick such that, should the robot go back in time, all it then causes comes later.
    pub fn way_back(&self, state: &State) -> Option<Tick> {
        let earliest_tick = self.footholds(state).map(|(pose, _)| self.earliest_tick[pose]);
        earliest_tick.chain((state.rewinds > 0).then_some(state.record.1)).min().filter(|&floor| floor < Tick::MAX)
    }
}

/// The targets, and the landmarks of each signal whose doors cut a target off from all starts.
fn required(
    level: &Level,
    landmarks: &Landmarks,
    states: &[State],
    ways_in: &[Vec<u32>],
    meter: &Meter,
) -> Result<Vec<u32>, Stop> {
    let door_at = |state: &State| match terrain::deadly(level, state.cell, 0) {
        Condition::When(Fact::Signal { signal, .. }, false) => Some(signal),
        _ => None,
    };
    let mut ways_out = vec![Vec::new(); states.len()];
    for (sources, to) in ways_in.iter().zip(0..) {
        meter.hold_items::<u32>(sources.len())?;
        sources.iter().for_each(|&from| ways_out[from as usize].push(to));
    }
    let starts: Vec<_> = (0..level.index().starts.len() as u32).collect();
    let has_tiles: FxHashSet<_> = states.iter().filter_map(|state| landmarks.signal_at(state.cell)).collect();
    let mut required: BTreeSet<_> = (0..level.index().targets.len() as u32).collect();
    for signal in states.iter().filter_map(door_at).collect::<BTreeSet<_>>() {
        let needed = landmarks.behind(signal, |signal| has_tiles.contains(&signal));
        if needed.iter().all(|landmark| required.contains(landmark)) {
            continue;
        }
        // Marking the doors as reached already keeps the flood out of them.
        let mut reached: Vec<_> = states.iter().map(|state| door_at(state) == Some(signal)).collect();
        flood(&ways_out, &mut reached, false, &starts, true, |_| true, meter)?;
        let cells = states.iter().zip(reached).filter_map(|(state, reached)| reached.then_some(state.cell));
        let hit: FxHashSet<_> = cells.filter(|&cell| level.tile(cell) == Tile::Target).collect();
        if hit.len() < level.index().targets.len() {
            required.extend(needed);
        }
    }
    Ok(required.into_iter().collect())
}

/// Gives `first` to the `sources`, and spreads it along `ways`, breadth first, over the poses that are still `unset`.
fn flood<V: Copy + PartialEq>(
    ways: &[Vec<u32>],
    values: &mut [V],
    unset: V,
    sources: &[u32],
    first: V,
    next: impl Fn(V) -> V,
    meter: &Meter,
) -> Result<(), Stop> {
    let mut queue: VecDeque<_> = sources.iter().map(|&pose| (pose as usize, first)).collect();
    while let Some((pose, value)) = queue.pop_front() {
        meter.work(1)?;
        if values[pose] == unset {
            values[pose] = value;
            queue.extend(ways[pose].iter().map(|&from| (from as usize, next(value))));
        }
    }
    Ok(())
}
