//! A timeline in the making: where the robots are, what they have caused, and what they took on trust.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::past::PastEvents;
use crate::maze::rules::action::State;
use crate::maze::rules::facts::{Fact, WorldEvent};
use crate::synth::problem::restriction::World;

/// The branch of a robot whose program has ended.
pub(super) const IDLE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SteeredRobot {
    /// Robots that have seen the same are on one branch of the program, and must act alike.
    pub branch: u32,
    /// The actions that it took in the given start of the program.
    pub used: u32,
    /// Whether it has been carried onto a cell on which it has yet to stand.
    pub was_carried: bool,
    pub state: State,
}

impl SteeredRobot {
    pub fn is_active(&self) -> bool {
        self.branch != IDLE
    }

    /// The robot once its program has ended, without what can no longer matter.
    pub fn idle(self) -> SteeredRobot {
        let (sight, record, control) = Default::default();
        SteeredRobot {
            branch: IDLE,
            used: 0,
            state: State { sight, record, control, rewinds: 0, ..self.state },
            ..self
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Scenario {
    pub world: World,
    /// At least one is active.
    pub robots: Vec<SteeredRobot>,
    /// In order, the landmarks, targets among them, that must still be visited for it to be won.
    pub due: Arc<[u32]>,
    pub past: Arc<PastEvents>,
    /// In order: the hidden bits that were met, and the facts that were read before the events had settled them.
    pub assumed: Vec<(Fact, bool)>,
    /// Whether it is sure not to be won, so that the program must make it contradict itself.
    pub doomed: bool,
}

pub(super) fn hash_of(value: &impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Scenario {
    pub fn active(&self) -> impl Iterator<Item = &SteeredRobot> {
        self.robots.iter().filter(|robot| robot.is_active())
    }

    /// The number of assumptions that later events must bear out.
    pub fn debts(&self) -> usize {
        self.assumed.iter().filter(|(fact, _)| fact.tick().is_some()).count()
    }

    pub fn doom(&mut self) {
        (self.doomed, self.due) = (true, Arc::new([]));
    }

    /// Orders the robots, and merges copies that have become alike.
    pub fn tidy(&mut self) {
        if self.robots.len() > 1 {
            self.robots.sort_by_cached_key(|robot| (robot.state.cell, hash_of(&robot.state), robot.branch));
            self.robots.dedup();
        }
    }

    /// Takes `landmark` off the list, or puts it on.
    pub fn set_due(&mut self, landmark: u32, is_due: bool) {
        self.due = match self.due.binary_search(&landmark) {
            Ok(at) if !is_due => [&self.due[..at], &self.due[at + 1..]].concat().into(),
            Err(at) if is_due => [&self.due[..at], &[landmark], &self.due[at..]].concat().into(),
            _ => return,
        };
    }

    /// The memory that it takes, were it to share nothing.
    pub fn bytes(&self) -> usize {
        size_of::<(Scenario, PastEvents)>()
            + self.robots.capacity() * size_of::<SteeredRobot>()
            + self.assumed.capacity() * size_of::<(Fact, bool)>()
            + self.past.events.len() * 3 * size_of::<WorldEvent>()
            + size_of_val(&*self.due)
    }
}
