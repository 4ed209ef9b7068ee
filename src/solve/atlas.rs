//! What the map alone says, with every door taken as open: distances to the targets, and how far back in time a
//! robot can still get. Each figure errs on the side of the robot, so proofs may rest on it.

use rustc_hash::FxHashMap;

use crate::geometry::{Cell, Heading, Tick};
use crate::lang::{Action, Idle};
use crate::level::{Level, Tile};
use crate::limits::{Meter, Stop};
use crate::rules::action::{self, Source, State};
use crate::rules::facts::{Event, Fact, Surroundings};
use crate::rules::terrain::{self, Condition};

/// The distance to what can't be reached. Sums of a few still fit.
pub(super) const FAR: u32 = u32::MAX / 4;
/// Before every tick that a robot can reach.
pub(super) const DAWN: Tick = Tick::MIN / 2;

/// Poses, which are a cell and a heading, are numbered as they are found from the starts.
pub(super) struct Atlas {
    poses: FxHashMap<(Cell, Heading), u32>,
    /// For each target, the fewest actions to it from each pose.
    to_target: Vec<Vec<u32>>,
    /// For each target, the poses in which a robot can walk onto it.
    entries: Vec<Vec<u32>>,
    /// For each pose, a tick before all that time tiles can lead to, or `Tick::MAX` if none leads back.
    floors: Vec<Tick>,
}

/// Answers every read with the one value that lets the robot live.
struct Lenient(bool);

impl Surroundings for Lenient {
    fn read(&mut self, _: Fact) -> bool {
        self.0
    }

    fn cause(&mut self, _: Event) {}

    fn hit_target(&mut self, _: Cell) {}
}

/// Where `action` can leave the robot, at whichever time suits it.
fn arrivals(level: &Level, state: State, action: Action) -> Vec<State> {
    let attempt = |tick| {
        let moved = action::start_move(State { tick, energy: 1, ..state }, action, Source::Idle(Idle::Finished));
        let safe = matches!(terrain::deadly(level, moved.state.cell, tick), Condition::When(_, false));
        action::stand(level, &moved, 1, &mut Lenient(safe)).ok()
    };
    attempt(DAWN).or_else(|| attempt(-(DAWN / 2))).map_or_else(Vec::new, |passage| passage.arrivals().collect())
}

impl Atlas {
    pub fn new(level: &Level, meter: &Meter) -> Result<Atlas, Stop> {
        let targets = &level.index().targets;
        let mut states: Vec<_> = action::starts(level).collect();
        let mut poses: FxHashMap<_, _> = states.iter().map(|state| (state.cell, state.heading)).zip(0..).collect();
        let mut ways_in = vec![Vec::new(); states.len()];
        let mut entries = vec![Vec::new(); targets.len()];
        let mut from = 0;
        while let Some(&state) = states.get(from as usize) {
            meter.hold_items::<(State, [u32; 16])>(1)?;
            for action in [Action::Forward, Action::Left, Action::Right] {
                for arrival in arrivals(level, state, action) {
                    meter.work(4)?;
                    meter.hold_items::<u32>(1)?;
                    let to = *poses.entry((arrival.cell, arrival.heading)).or_insert_with(|| {
                        states.push(arrival);
                        ways_in.push(Vec::new());
                        states.len() as u32 - 1
                    });
                    ways_in[to as usize].push(from);
                    if let Some(target) = target_number(level, arrival.cell).filter(|_| action == Action::Forward) {
                        entries[target as usize].push(to);
                    }
                }
            }
            from += 1;
        }

        let mut to_target = Vec::new();
        for entries in &entries {
            meter.hold(states.len() * size_of::<u32>())?;
            let mut distances = vec![FAR; states.len()];
            flood(&ways_in, &mut distances, FAR, entries, 0, |distance| distance + 1, meter)?;
            to_target.push(distances);
        }

        let floor = |(state, pose): (&State, u32)| match level.tile(state.cell) {
            Tile::TimeGate { tick } => Some((tick - 1, pose)),
            Tile::TimePortal { shift } if shift < 0 => Some((DAWN, pose)),
            _ => None,
        };
        let mut ways_back: Vec<_> = states.iter().zip(0..).filter_map(floor).collect();
        ways_back.sort_unstable();
        let mut floors = vec![Tick::MAX; states.len()];
        for (floor, pose) in ways_back {
            flood(&ways_in, &mut floors, Tick::MAX, &[pose], floor, |floor| floor, meter)?;
        }
        Ok(Atlas { poses, to_target, entries, floors })
    }

    /// The poses from which the robot can go on: its own, and that after a rewind, each with the actions that it
    /// takes to be there. A later record lies on a way from one of them, so it gives no shorter one.
    fn footholds(&self, state: &State) -> impl Iterator<Item = (usize, u32)> + Clone {
        let pose = |cell| self.poses.get(&(cell, state.heading)).map(|&pose| pose as usize);
        let rewound = (state.rewinds > 0).then(|| pose(state.record.0)).flatten();
        pose(state.cell).map(|pose| (pose, 0)).into_iter().chain(rewound.map(|pose| (pose, 1)))
    }

    /// The fewest actions in which the robot, or a copy of it, can stand on each of `targets`.
    pub fn distances(&self, state: &State, targets: &[u32]) -> impl Iterator<Item = u32> {
        let footholds: Vec<_> = self.footholds(state).collect();
        targets.iter().map(move |&target| {
            let from = &self.to_target[target as usize];
            footholds.iter().map(|&(pose, delay)| from[pose] + delay).fold(FAR, u32::min)
        })
    }

    /// The fewest actions from walking onto one target to standing on another.
    pub fn between(&self, from: u32, to: u32) -> u32 {
        self.entries[from as usize].iter().map(|&pose| self.to_target[to as usize][pose as usize]).fold(FAR, u32::min)
    }

    /// A tick such that, should the robot go back in time, all it then causes comes later.
    pub fn way_back(&self, state: &State) -> Option<Tick> {
        let floors = self.footholds(state).map(|(pose, _)| self.floors[pose]);
        floors.chain((state.rewinds > 0).then_some(state.record.1)).min().filter(|&floor| floor < Tick::MAX)
    }
}

/// A target's place in the level's list.
pub(super) fn target_number(level: &Level, cell: Cell) -> Option<u32> {
    let place = level.index().targets.binary_search_by_key(&(cell.y, cell.x), |target| (target.y, target.x));
    place.ok().map(|place| place as u32)
}

/// Gives `first` to the `sources`, and spreads it backwards, breadth first, over the poses that are still `unset`.
fn flood<V: Copy + PartialEq>(
    ways_in: &[Vec<u32>],
    values: &mut [V],
    unset: V,
    sources: &[u32],
    first: V,
    next: impl Fn(V) -> V,
    meter: &Meter,
) -> Result<(), Stop> {
    let mut queue: std::collections::VecDeque<_> = sources.iter().map(|&pose| (pose as usize, first)).collect();
    while let Some((pose, value)) = queue.pop_front() {
        meter.work(1)?;
        if values[pose] == unset {
            values[pose] = value;
            queue.extend(ways_in[pose].iter().map(|&from| (from as usize, next(value))));
        }
    }
    Ok(())
}
