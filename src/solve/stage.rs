//! A level as the search sees it: what can be said of a scenario without running it.

use super::atlas::{Atlas, FAR};
use super::goals::Goals;
use super::scenario::{Robot, Scenario};
use super::tour::Tours;
use crate::geometry::Tick;
use crate::level::{Level, Tile};
use crate::limits::{Meter, Stop};
use crate::rules::action;
use crate::rules::facts::Fact;
use crate::timeline::history::{Answers, History};

pub(super) struct Stage<'a> {
    pub level: &'a Level,
    pub meter: &'a Meter,
    pub goals: Goals<'a>,
    pub atlas: Atlas,
    tours: Option<Tours>,
    /// Whether a robot's fate can depend on an event.
    pub is_reactive: bool,
    /// Whether nothing changes once all robots idle.
    is_still: bool,
    /// Whether more events can only turn more signals on.
    only_turns_on: bool,
    /// Whether a tile or the deadline ties robots to particular ticks, however late it is.
    has_clock: bool,
    has_copies: bool,
    last_timed_door: Option<Tick>,
}

/// What is left to do in one scenario.
#[derive(Clone, Copy, Default)]
pub(super) struct Estimate {
    /// Whether the targets may still be reached in the actions allowed.
    pub is_in_reach: bool,
    /// A guess at the actions that this takes. It only orders the search.
    pub actions: u32,
}

impl<'a> Stage<'a> {
    pub fn new(level: &'a Level, meter: &'a Meter) -> Result<Stage<'a>, Stop> {
        let (index, goals) = (level.index(), Goals::new(level));
        let atlas = Atlas::new(level, &goals, meter)?;
        let has_copies = index.copying_portal().is_some();
        let from_start: Vec<_> = action::starts(level)
            .take(1)
            .flat_map(|start| atlas.distances(&start, &atlas.required).collect::<Vec<_>>())
            .collect();
        let tours = Tours::new(&atlas, goals.count(), &from_start, meter)?;
        let (mut has_gate, mut moves_time, mut last_timed_door) = (false, false, None);
        for row in level.rows() {
            meter.work(row.len() / 8)?;
            for &tile in row {
                match tile {
                    Tile::TimeGate { .. } => has_gate = true,
                    Tile::TimePortal { .. } | Tile::TimedButton { .. } => moves_time = true,
                    Tile::OpeningTimedDoor { tick } | Tile::ClosingTimedDoor { tick } => {
                        last_timed_door = last_timed_door.max(Some(tick));
                    }
                    _ => {}
                }
            }
        }
        let has_clock = has_gate || level.deadline().is_some();
        Ok(Stage {
            is_reactive: level.has_boxes() || index.signals.values().any(|wiring| wiring.doors > 0),
            is_still: !has_clock && !moves_time && last_timed_door.is_none() && level.rewinds() == 0,
            only_turns_on: !level.has_boxes() && index.signals.values().all(|wiring| !wiring.can_be_unlatched),
            level,
            meter,
            goals,
            atlas,
            tours,
            has_clock,
            has_copies,
            last_timed_door,
        })
    }

    fn way_back(&self, robot: &Robot) -> Option<Tick> {
        let can_travel = self.level.index().has_way_back || robot.state.rewinds > 0;
        (can_travel && robot.is_active()).then(|| self.atlas.way_back(&robot.state)).flatten()
    }

    /// The last tick that none of `robots` can change any more.
    pub fn horizon(&self, robots: &[Robot]) -> Tick {
        let of = |robot: &Robot| self.way_back(robot).map_or(robot.state.tick, |back| back.min(robot.state.tick));
        robots.iter().map(of).min().unwrap_or(Tick::MAX)
    }

    /// The value of `fact`, if no event after `horizon` can make it other than `history` has it.
    pub fn settled(&self, fact: Fact, history: &History, horizon: Tick) -> Option<bool> {
        let tick = fact.tick()?;
        let value = history.on(self.level).holds(fact);
        let is_final = tick <= horizon
            || match fact {
                Fact::Signal { signal, .. } => {
                    let wiring = &self.level.index().signals[&signal];
                    let stays_on = !wiring.can_be_unlatched && wiring.plates.is_empty() && wiring.gates.is_empty();
                    if value {
                        stays_on || self.only_turns_on
                    } else {
                        !wiring.can_be_pressed && !wiring.can_be_latched
                    }
                }
                Fact::Clash { .. } => value,
                Fact::Box { .. } | Fact::Bit { .. } => false,
            };
        is_final.then_some(value)
    }

    /// By how many ticks a scenario can be moved in time, with no other change, to meet others like it.
    pub fn shift(&self, robots: &[Robot], horizon: Tick) -> Tick {
        match (self.last_timed_door, robots) {
            _ if self.has_clock => 0,
            (Some(last), _) if horizon > last => last - horizon,
            (None, _) => robots.iter().map(|robot| -robot.state.tick).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// Whether `scenario` leads to a timeline whatever the program does.
    ///
    /// With no debts and no way back, events can be worked out in tick order. Boxes spoil that: a `grab` can shut the
    /// door that the robot stands in, within one tick.
    pub fn is_certain(&self, scenario: &Scenario) -> bool {
        !self.is_reactive
            || (!self.level.has_boxes()
                && scenario.debts() == 0
                && scenario.robots.iter().all(|robot| self.way_back(robot).is_none()))
    }

    /// Whether more energy can't hurt in `scenarios` or after them. It can where a robot must be spent in time.
    pub fn energy_only_helps(&self, scenarios: &[Scenario]) -> bool {
        let mut energies = scenarios.iter().flat_map(|scenario| &scenario.robots).map(|robot| robot.state.energy);
        let first = energies.next();
        // The start of a hint can leave robots at different ticks.
        let is_in_step = |scenario: &Scenario| scenario.robots.is_sorted_by(|a, b| a.state.tick == b.state.tick);
        match scenarios {
            // They are spent together, so they can all stop where they would have been spent.
            _ if self.is_still && energies.all(|energy| Some(energy) == first) && scenarios.iter().all(is_in_step) => {
                true
            }
            // It can stop on its last target.
            [only] => only.robots.len() == 1 && !self.has_copies && !only.targets.is_empty() && self.is_certain(only),
            _ => false,
        }
    }

    /// `allowance` gives the actions that a robot may still take.
    pub fn estimate(&self, scenario: &Scenario, allowance: impl Fn(&Robot) -> u32) -> Result<Estimate, Stop> {
        let targets = &scenario.targets;
        let mut nearest = vec![FAR; targets.len()];
        let (mut walkers, mut last) = (0, (0, false));
        for robot in scenario.active() {
            self.meter.work(1 + targets.len() / 4)?;
            let deadline = self.level.deadline().filter(|_| self.way_back(robot).is_none());
            let time_left = deadline.map_or(Tick::MAX, |deadline| deadline - robot.state.tick);
            let allowed = time_left.clamp(0, allowance(robot).into()) as u32;
            for (nearest, distance) in nearest.iter_mut().zip(self.atlas.distances(&robot.state, targets)) {
                if distance <= allowed {
                    *nearest = distance.min(*nearest);
                }
            }
            (walkers, last) = (walkers + 1, (allowed, robot.state.rewinds == 0 && !self.has_copies));
        }
        let farthest = nearest.iter().copied().max().unwrap_or(0);
        if farthest == FAR || targets.len() < 2 {
            return Ok(Estimate { is_in_reach: farthest < FAR, actions: farthest });
        }
        let (allowed, walks_alone) = (last.0, last.1 && walkers == 1);
        let tour = match &self.tours {
            Some(tours) if walkers == 1 && !self.has_copies => tours.bound(targets, &nearest, self.meter)?,
            _ => nearest.iter().copied().min().unwrap_or(0) + targets.len() as u32 - 1,
        };
        Ok(Estimate { is_in_reach: !walks_alone || tour <= allowed, actions: tour.clamp(farthest, FAR) })
    }
}
