//! What it means for a program to do without some mechanisms, as the manual says it.

use novikov::solve::Mechanism;
use novikov::{Action, Cell, Level, Program, Verdict};

use super::robot::{Step, ahead};

/// How the world treats the mechanisms that are to be done without.
#[derive(Clone, Copy, Default)]
pub struct Denial<'m> {
    pub mechanisms: &'m [Mechanism],
    /// Whether they fail. If not, all goes by the ordinary rules.
    pub is_enforced: bool,
}

impl Denial<'_> {
    /// The signals that never come on.
    pub fn dead_signals(&self) -> Vec<u32> {
        let signal =
            |mechanism: &Mechanism| if let Mechanism::Signal { signal } = *mechanism { Some(signal) } else { None };
        self.mechanisms.iter().filter_map(signal).filter(|_| self.is_enforced).collect()
    }

    /// Whether a robot that has `lived` these steps uses a mechanism in the next.
    pub fn is_used_by(&self, lived: &[Step], step: &Step, level: &Level) -> bool {
        let held_before = lived.last().is_some_and(|last| last.holding);
        let moved_box = (step.holding != held_before).then(|| ahead(step.cell, step.heading));
        let places: Vec<Cell> =
            [Some(step.cell), step.landing.map(|(cell, _)| cell), moved_box].into_iter().flatten().collect();
        let rewinds = lived.iter().chain([step]).filter(|step| step.action == Action::Rewind).count() as u32;
        self.mechanisms.iter().any(|mechanism| match *mechanism {
            Mechanism::Cells { ref cells } => places.iter().any(|place| cells.contains(place)),
            Mechanism::GoingBack => step.landing.is_some_and(|(_, tick)| tick < step.tick),
            Mechanism::Rewinds { beyond } => rewinds.min(level.rewinds()) > beyond,
            Mechanism::Signal { .. } => false,
            _ => panic!("the oracle doesn't know {mechanism:?}"),
        })
    }
}

/// The cost of `program` if it wins without `mechanisms`, and `None` inside if it doesn't. `None` if the case is too
/// large for brute force.
///
/// It must win by the ordinary rules with no timeline using them, and also win where they fail.
pub fn cost_without(level: &Level, program: &Program, mechanisms: &[Mechanism]) -> Option<Option<u32>> {
    let mut cost = 0;
    for is_enforced in [false, true].into_iter().take(if mechanisms.is_empty() { 1 } else { 2 }) {
        let timelines = super::timelines_under(level, program, Denial { mechanisms, is_enforced })?;
        if super::verdict(&timelines) != Verdict::Win || timelines.iter().any(|timeline| timeline.has_use) {
            return Some(None);
        }
        let robots = timelines.iter().flat_map(|timeline| &timeline.robots);
        cost = robots.map(|robot| robot.steps.iter().filter(|step| !step.idle).count() as u32).fold(cost, u32::max);
    }
    Some(Some(cost))
}
