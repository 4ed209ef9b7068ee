//! Progression: one action by every robot of a scenario, for each way in which its reads can turn out.
//!
//! A read that the events so far don't settle is tried both ways and kept as a debt. A scenario is dropped only when
//! a debt turns out false, never for want of a cause so far, so self-causing loops are all kept.

use super::context::SearchContext;
use super::scenario::{Scenario, SteeredRobot};
use crate::base::limits::Stop;
use crate::engine::unroll::Script;
use crate::maze::analysis::trial::unscripted;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Action;
use crate::maze::rules::action::{self, Landing, Move, State};
use crate::maze::rules::facts::{Effect, Fact, Sandbox, Surroundings, Trigger, WorldEvent};
use crate::maze::timeline::history::{Answers, History};
use crate::synth::problem::restriction::World;

/// What one robot does in a step.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    /// Nothing, while the others catch up.
    Wait,
    Fault,
    Take(Move),
}

impl Turn {
    /// The robot with its program ended, and its first idle sleep.
    pub fn stop(robot: SteeredRobot) -> (SteeredRobot, Turn) {
        let robot = robot.idle();
        (robot, Turn::Take(unscripted(robot.state, Action::Sleep)))
    }
}

/// What becomes of a scenario that doesn't contradict itself.
pub(super) enum StepOutcome {
    GoesOn(Scenario),
    Won(World),
    Lost,
}

/// One way through a step.
struct Attempt<'s> {
    context: &'s SearchContext<'s>,
    horizon: Tick,
    scenario: Scenario,
    caused: Vec<WorldEvent>,
    /// The answers to the reads that are open.
    script: &'s mut Script<()>,
}

impl Surroundings for Attempt<'_> {
    fn read(&mut self, fact: Fact) -> bool {
        let Scenario { world, assumed, past, .. } = &mut self.scenario;
        let place = match assumed.binary_search_by_key(&fact, |&(fact, _)| fact) {
            Ok(place) => return assumed[place].1,
            Err(place) => place,
        };
        self.context.settled(*world, fact, &past.history, self.horizon).unwrap_or_else(|| {
            let value = self.script.retrace().unwrap_or_else(|| self.script.fork(()));
            assumed.insert(place, (fact, value));
            value
        })
    }

    fn cause(&mut self, event: WorldEvent) {
        if let Some(landmark) = turned_on(&event).and_then(|signal| self.context.landmarks.of_signal(signal)) {
            self.scenario.set_due(landmark, false);
        }
        if !self.context.restriction.mutes(self.scenario.world, event.effect) {
            self.caused.push(event);
        }
    }

    fn hit_target(&mut self, cell: Cell) {
        let (Scenario { assumed, past, .. }, level) = (&self.scenario, self.context.level);
        if assumed.iter().all(|&(fact, value)| fact.tick().is_none() || past.history.on(level).holds(fact) == value) {
            self.context.reached.borrow_mut().insert(cell);
        }
        if let Some(target) = self.context.landmarks.at(cell) {
            self.scenario.set_due(target, false);
        }
    }
}

/// The signal that `event` may turn on.
pub(super) fn turned_on(event: &WorldEvent) -> Option<u32> {
    match event.effect {
        Effect::Signal { signal, trigger, .. } if trigger != Trigger::Clear => Some(signal),
        _ => None,
    }
}

impl Attempt<'_> {
    fn act(&mut self, robot: SteeredRobot, turn: Turn) {
        match turn {
            Turn::Wait => self.scenario.robots.push(robot),
            Turn::Fault => self.scenario.doom(),
            Turn::Take(moved) => self.take(robot, moved),
        }
    }

    fn take(&mut self, robot: SteeredRobot, mut moved: Move) {
        let (SearchContext { level, restriction, analysis, .. }, world) = (self.context, self.scenario.world);
        let caused_before = self.caused.len();
        let landing = action::step(level, &mut moved, 1, self);
        let (Ok(Landing { robot: after, .. }) | Err((_, after))) = &landing;
        if restriction.is_use(world, &moved, after) {
            self.scenario.doom();
            if world == World::Deprived {
                return self.caused.truncate(caused_before);
            }
        }
        let arrived = |state: State| {
            let was_carried = analysis.carries_idlers() && state.cell != moved.state.cell;
            SteeredRobot { state, was_carried, ..robot }
        };
        match landing {
            Ok(landing) => {
                self.scenario.robots.push(arrived(landing.robot));
                for &cell in landing.copies {
                    let copy = landing.copy_on(level, cell, self);
                    self.scenario.robots.push(arrived(copy));
                }
            }
            Err((end, _)) if end.loses() => self.scenario.doom(),
            Err(_) => {}
        }
    }
}

impl SearchContext<'_> {
    /// Whether a robot that idles from now on stays on a cell on which it has already stood.
    fn stays_put(&self, robot: &SteeredRobot) -> bool {
        !robot.was_carried && !self.analysis.carries_on_from(robot.state.cell)
    }

    /// Adds to `outcomes` all that can become of `scenario` when its robots, as they are in `turns`, take those.
    pub(super) fn step(
        &self,
        scenario: &Scenario,
        turns: &[(SteeredRobot, Turn)],
        outcomes: &mut Vec<StepOutcome>,
    ) -> Result<(), Stop> {
        let mut next = outcomes.len();
        self.take_turns(scenario, turns, outcomes)?;
        // Where only idle robots are left, and some are still carried, there is nothing to choose until they rest.
        while let Some(outcome) = outcomes.get(next).filter(|_| self.analysis.carries_idlers()) {
            if matches!(outcome, StepOutcome::GoesOn(scenario) if scenario.active().next().is_none())
                && let StepOutcome::GoesOn(idling) = outcomes.swap_remove(next)
            {
                let sleeps: Vec<_> = idling.robots.iter().copied().map(Turn::stop).collect();
                self.take_turns(&idling, &sleeps, outcomes)?;
            } else {
                next += 1;
            }
        }
        Ok(())
    }

    fn take_turns(
        &self,
        scenario: &Scenario,
        turns: &[(SteeredRobot, Turn)],
        outcomes: &mut Vec<StepOutcome>,
    ) -> Result<(), Stop> {
        let horizon = if self.analysis.is_reactive() { self.horizon(&scenario.robots) } else { Tick::MIN };
        let mut script = Script::default();
        loop {
            self.meter.work(8 * turns.len() + scenario.assumed.len())?;
            self.meter.afford((outcomes.len() + 1).saturating_mul(scenario.bytes()))?;
            let Scenario { world, ref due, ref past, ref assumed, doomed, .. } = *scenario;
            let (due, past, assumed) = (due.clone(), past.clone(), assumed.clone());
            let scenario = Scenario { world, robots: Vec::with_capacity(turns.len()), due, past, assumed, doomed };
            let mut attempt = Attempt { context: self, horizon, scenario, caused: Vec::new(), script: &mut script };
            for &(robot, turn) in turns {
                attempt.act(robot, turn);
                if attempt.scenario.robots.len() > turns.len() {
                    self.meter.work(8)?;
                    self.meter.afford(attempt.scenario.bytes())?;
                }
            }
            outcomes.extend(self.settle(attempt.scenario, &attempt.caused)?);
            if script.next_run().is_none() {
                return Ok(());
            }
        }
    }

    /// Enters what was caused, calls in the debts that are due, and forgets what no longer matters.
    fn settle(&self, mut scenario: Scenario, caused: &[WorldEvent]) -> Result<Option<StepOutcome>, Stop> {
        let level = self.restriction.level_in(scenario.world);
        scenario.robots.retain(|robot| {
            action::departure(self.level, &robot.state).is_none()
                && (robot.is_active() || robot.was_carried || !self.is_at_rest(&robot.state))
        });
        if self.analysis.is_reactive() {
            scenario.past = scenario.past.with(level, caused, self.meter)?;
        }
        if scenario.robots.iter().all(|robot| !robot.is_active() && self.stays_put(robot)) {
            return self.finish(&scenario);
        }
        let horizon = self.horizon(&scenario.robots);
        let mut is_consistent = true;
        scenario.assumed.retain(|&(fact, assumed)| {
            let value = self.settled(scenario.world, fact, &scenario.past.history, horizon);
            is_consistent &= value != Some(!assumed);
            value.is_none()
        });
        if !is_consistent {
            return Ok(None);
        }
        self.add_landmarks(&mut scenario);
        let shift = self.shift(&scenario.robots, horizon);
        scenario.past = scenario.past.folded(level, horizon, shift, self.meter)?;
        scenario.assumed.iter_mut().for_each(|(fact, _)| *fact = fact.retimed(|tick| tick + shift));
        for SteeredRobot { state, .. } in &mut scenario.robots {
            state.tick += shift;
            state.record.1 += if state.rewinds > 0 { shift } else { 0 };
        }
        scenario.tidy();
        Ok(Some(StepOutcome::GoesOn(scenario)))
    }

    /// A signal that is assumed on needs a visit, unless an event or an idle robot may already see to it.
    fn add_landmarks(&self, scenario: &mut Scenario) {
        for at in 0..scenario.assumed.len() {
            if let (Fact::Signal { signal, .. }, true) = scenario.assumed[at]
                && let Some(landmark) = self.landmarks.of_signal(signal).filter(|_| !scenario.doomed)
                && !scenario.past.events.iter().any(|event| turned_on(event) == Some(signal))
                && !scenario.robots.iter().any(|robot| self.landmarks.at(robot.state.cell) == Some(landmark))
            {
                scenario.set_due(landmark, true);
            }
        }
    }

    /// Runs a scenario to its end once all its robots idle and stay put.
    ///
    /// An idle robot that causes something reads at most boxes, which no idle robot moves. So one pass finds the
    /// events, and a second finds who is crushed.
    fn finish(&self, scenario: &Scenario) -> Result<Option<StepOutcome>, Stop> {
        let (caused, mut is_lost) = self.idle_out(scenario, &scenario.past.history)?;
        let past = scenario.past.with(self.restriction.level_in(scenario.world), &caused, self.meter)?;
        if !caused.is_empty() {
            is_lost = self.idle_out(scenario, &past.history)?.1;
        }
        let answers = past.history.on(self.level);
        let is_borne_out = |&(fact, value): &(Fact, bool)| fact.tick().is_none() || answers.holds(fact) == value;
        let misses_target = scenario.due.iter().any(|&landmark| self.landmarks.is_target(landmark));
        let outcome = if is_lost || scenario.doomed || misses_target {
            StepOutcome::Lost
        } else {
            StepOutcome::Won(scenario.world)
        };
        Ok(scenario.assumed.iter().all(is_borne_out).then_some(outcome))
    }

    /// What the idle robots cause in `history`, and whether one is crushed or uses what it may not.
    fn idle_out(&self, scenario: &Scenario, history: &History) -> Result<(Vec<WorldEvent>, bool), Stop> {
        let (answers, mut caused) = (history.on(self.level), Vec::new());
        // A robot has met the bit of the door that it idles in.
        let read = |fact: Fact| {
            if fact.tick().is_some() { answers.holds(fact) } else { scenario.assumed.contains(&(fact, true)) }
        };
        let mut world = Sandbox { read, cause: |event| caused.push(event) };
        let mut is_lost = false;
        for &SteeredRobot { mut state, .. } in &scenario.robots {
            while action::departure(self.level, &state).is_none() {
                self.meter.work(2)?;
                let mut sleep = unscripted(state, Action::Sleep);
                let count = action::stretch(self.level, &sleep, |fact| answers.next_change(fact));
                match action::step(self.level, &mut sleep, count, &mut world) {
                    Ok(Landing { robot: after, .. }) => {
                        // Where it is no use to stand, a sleep can only go back. That causes nothing in either world.
                        is_lost |= self.restriction.is_use(scenario.world, &sleep, &after);
                        state = after;
                    }
                    Err((end, _)) => {
                        is_lost |= end.loses();
                        break;
                    }
                }
            }
        }
        caused.retain(|event| !self.restriction.mutes(scenario.world, event.effect));
        Ok((caused, is_lost))
    }
}
