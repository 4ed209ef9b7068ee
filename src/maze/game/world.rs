//! A game's world at any tick, as it was lived.

use std::ops::{Range, RangeInclusive};

use super::Game;
use crate::base::sort::CompactSort;
use crate::maze::geometry::Tick;
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::{Glide, Pose, Presence, Step, World};

/// The actions between two jumps in time. Each takes one tick, so a tick tells its action.
struct Spell {
    actions: Range<usize>,
    ticks: RangeInclusive<Tick>,
    generation: u32,
    /// The earliest tick to which the robot goes back afterwards.
    relived_from: Tick,
}

impl Game {
    /// The world at the robot's own tick.
    pub fn world(&self) -> World {
        self.world_at(self.tick())
    }

    /// The world at any tick, with the robot's latest self last. A fact that was read shows as it was read, and any
    /// other as the events so far make it.
    pub fn world_at(&self, tick: Tick) -> World {
        let (mut signals, mut places) = (Vec::new(), self.level().index().boxes.clone());
        for fact in self.ledger.changing(tick).chain(self.accounts.owed().filter(|fact| fact.tick() == Some(tick))) {
            match fact {
                Fact::Signal { signal, .. } => signals.push(signal),
                Fact::Box { cell, .. } => places.push(cell),
                Fact::Clash { .. } | Fact::Bit { .. } => {}
            }
        }
        signals.sort_unstable();
        signals.dedup();
        places.order();
        places.dedup();
        let selves = self.selves_at(tick).into_iter().map(|(presence, _)| presence).collect();
        let first_hits = self.now.first_hits.iter().map(|(&cell, &tick)| (cell, tick));
        World::new(self.level(), tick, selves, signals, places, first_hits, |fact| self.fact(fact))
    }

    /// Each self of the tick at or before `time`, part-way through its next action, as
    /// [`Timeline::positions_at`](crate::Timeline::positions_at) gives them. To show the latest action, let `time`
    /// run up to the [`tick`](Game::tick).
    pub fn positions_at(&self, time: f64) -> Vec<Glide> {
        Glide::all_at(time, |tick| self.selves_at(tick))
    }

    /// From the first to the last tick at which the robot has been in the world.
    pub fn ticks(&self) -> RangeInclusive<Tick> {
        let widen =
            |(first, last): (Tick, Tick), Spell { ticks, .. }| (first.min(*ticks.start()), last.max(*ticks.end()));
        let (first, last) = self.spells().fold((0, 0), widen);
        first..=last
    }

    /// The latest comes first.
    fn spells(&self) -> impl Iterator<Item = Spell> {
        let (mut end, mut generation, mut relived_from) = (self.actions.len(), self.now.generation, Tick::MAX);
        self.jumps.iter().map(Some).chain([None]).map(move |jump| {
            let opening = jump.map(|&index| &self.actions[index].step);
            let (start, first_tick) = (jump.map_or(0, |index| index + 1), opening.map_or(0, |step| step.landing().1));
            let ticks = first_tick..=first_tick + (end - start) as Tick;
            let spell = Spell { actions: start..end, ticks, generation, relived_from };
            end = start;
            if opening.is_some_and(|step| step.times_back() > 0) {
                (generation, relived_from) = (generation - 1, relived_from.min(first_tick));
            }
            spell
        })
    }

    /// Each self at `tick`, in the order lived, with the step that takes it to the next tick.
    fn selves_at(&self, tick: Tick) -> Vec<(Presence, Option<&Step>)> {
        let mut selves: Vec<_> =
            self.spells().filter(|spell| spell.ticks.contains(&tick)).map(|spell| self.self_in(&spell, tick)).collect();
        selves.reverse();
        selves
    }

    fn self_in(&self, spell: &Spell, tick: Tick) -> (Presence, Option<&Step>) {
        let taken = spell.actions.start + (tick - spell.ticks.start()) as usize;
        let start = Presence::at(self.first_pose(), 0, spell.generation, spell.relived_from <= tick);
        let mut presence = match taken.checked_sub(1) {
            Some(latest) => start.after(latest, &self.actions[latest].step, taken == spell.actions.start),
            None => start,
        };
        let is_latest = self.jumps.first().is_none_or(|&jump| jump < spell.actions.start);
        if is_latest {
            presence.ending = self.now.ending.filter(|_| taken == self.actions.len());
        }
        (presence, spell.actions.contains(&taken).then(|| &self.actions[taken].step))
    }

    fn first_pose(&self) -> Pose {
        let robot = self.actions.first().map_or(&self.now.robot, |first| &first.before.robot);
        Pose { tick: robot.tick, cell: robot.cell, heading: robot.heading, energy: robot.energy }
    }
}
