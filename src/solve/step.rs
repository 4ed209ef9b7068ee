//! One action by every robot of a scenario, for each way in which its reads can turn out.
//!
//! A read that the events so far don't settle is tried both ways and kept as a debt. A scenario is dropped only when
//! a debt turns out false, never for want of a cause so far, so self-causing loops are all kept.

use super::scenario::{Robot, Scenario, retimed};
use super::stage::Stage;
use crate::geometry::{Cell, Tick};
use crate::lang::{Action, Idle};
use crate::limits::Stop;
use crate::rules::action::{self, Move, Source, State};
use crate::rules::facts::{Effect, Event, Fact, Surroundings, Trigger};
use crate::rules::terrain::{self, Condition};
use crate::timeline::history::{Answers, History};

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
    pub fn stop(robot: Robot) -> (Robot, Turn) {
        let robot = robot.idle();
        (robot, Turn::Take(unscripted(robot.state, Action::Sleep)))
    }
}

/// What becomes of a scenario that doesn't contradict itself.
pub(super) enum Fate {
    GoesOn(Scenario),
    Won,
    Lost,
}

/// The move of a robot that has no program text. Only [`action::stretch`] looks at its source.
pub(super) fn unscripted(state: State, action: Action) -> Move {
    action::start_move(state, action, Source::Idle(Idle::Finished))
}

/// One way through a step. `choices` answers the open reads in order, and grows with `false` where it runs out.
struct Attempt<'s> {
    stage: &'s Stage<'s>,
    horizon: Tick,
    scenario: Scenario,
    caused: Vec<Event>,
    choices: &'s mut Vec<bool>,
    chosen: usize,
}

impl Surroundings for Attempt<'_> {
    fn read(&mut self, fact: Fact) -> bool {
        let Scenario { assumed, past, .. } = &mut self.scenario;
        let place = match assumed.binary_search_by_key(&fact, |&(fact, _)| fact) {
            Ok(place) => return assumed[place].1,
            Err(place) => place,
        };
        self.stage.settled(fact, &past.history, self.horizon).unwrap_or_else(|| {
            if self.chosen == self.choices.len() {
                self.choices.push(false);
            }
            assumed.insert(place, (fact, self.choices[self.chosen]));
            self.chosen += 1;
            assumed[place].1
        })
    }

    fn cause(&mut self, event: Event) {
        if let Some(errand) = turned_on(&event).and_then(|signal| self.stage.goals.errand(signal)) {
            self.scenario.set_due(errand, false);
        }
        self.caused.push(event);
    }

    fn hit_target(&mut self, cell: Cell) {
        if let Some(target) = self.stage.goals.at(cell) {
            self.scenario.set_due(target, false);
        }
    }
}

/// The signal that `event` may turn on.
fn turned_on(event: &Event) -> Option<u32> {
    match event.effect {
        Effect::Signal { signal, trigger, .. } if trigger != Trigger::Clear => Some(signal),
        _ => None,
    }
}

impl Attempt<'_> {
    fn act(&mut self, robot: Robot, turn: Turn) {
        let level = self.stage.level;
        match turn {
            Turn::Wait => self.scenario.robots.push(robot),
            Turn::Fault => self.scenario.doom(),
            Turn::Take(moved) => match action::stand(level, &moved, 1, self) {
                Ok(passage) => passage.arrivals().for_each(|arrival| {
                    let state = action::land(level, arrival, moved.action, self);
                    self.scenario.robots.push(Robot { state, ..robot });
                }),
                Err((end, _)) if end.loses() => self.scenario.doom(),
                Err(_) => {}
            },
        }
    }
}

/// The world as idle robots meet it once all others are gone.
struct Aftermath<'s, A> {
    answers: A,
    assumed: &'s [(Fact, bool)],
    caused: Vec<Event>,
}

impl<A: Answers> Surroundings for Aftermath<'_, A> {
    fn read(&mut self, fact: Fact) -> bool {
        // A robot has met the bit of the door that it idles in.
        if fact.tick().is_some() { self.answers.holds(fact) } else { self.assumed.contains(&(fact, true)) }
    }

    fn cause(&mut self, event: Event) {
        self.caused.push(event);
    }

    fn hit_target(&mut self, _: Cell) {}
}

impl Stage<'_> {
    /// Whether a robot can idle where it is until it is spent, unharmed and causing nothing.
    pub fn is_at_rest(&self, state: &State) -> bool {
        let sleep = unscripted(*state, Action::Sleep);
        let State { cell, tick, .. } = sleep.state;
        terrain::deadly(self.level, cell, tick) == Condition::Fixed(false)
            && terrain::next_timed_change(self.level.tile(cell), tick).is_none()
            && !sleep.may_cause(self.level)
    }

    /// Adds to `fates` all that can become of `scenario` when its robots, as they are in `turns`, take those.
    pub fn step(&self, scenario: &Scenario, turns: &[(Robot, Turn)], fates: &mut Vec<Fate>) -> Result<(), Stop> {
        let horizon = if self.is_reactive { self.horizon(&scenario.robots) } else { Tick::MIN };
        let mut choices = Vec::new();
        loop {
            self.meter.work(8 * turns.len() + scenario.assumed.len())?;
            self.meter.afford((fates.len() + 1).saturating_mul(scenario.bytes()))?;
            let Scenario { targets, past, assumed, doomed, .. } = scenario;
            let (targets, past, assumed) = (targets.clone(), past.clone(), assumed.clone());
            let scenario =
                Scenario { robots: Vec::with_capacity(turns.len()), targets, past, assumed, doomed: *doomed };
            let mut attempt =
                Attempt { stage: self, horizon, scenario, caused: Vec::new(), choices: &mut choices, chosen: 0 };
            for &(robot, turn) in turns {
                attempt.act(robot, turn);
                if attempt.scenario.robots.len() > turns.len() {
                    self.meter.work(8)?;
                    self.meter.afford(attempt.scenario.bytes())?;
                }
            }
            fates.extend(self.settle(attempt.scenario, &attempt.caused)?);
            while choices.pop_if(|choice| *choice).is_some() {}
            match choices.last_mut() {
                Some(choice) => *choice = true,
                None => return Ok(()),
            }
        }
    }

    /// Enters what was caused, calls in the debts that are due, and forgets what no longer matters.
    fn settle(&self, mut scenario: Scenario, caused: &[Event]) -> Result<Option<Fate>, Stop> {
        scenario.robots.retain(|robot| {
            action::departure(self.level, &robot.state).is_none()
                && (robot.is_active() || !self.is_at_rest(&robot.state))
        });
        if self.is_reactive {
            scenario.past = scenario.past.with(self.level, caused, self.meter)?;
        }
        if scenario.active().next().is_none() {
            return self.finish(&scenario);
        }
        let horizon = self.horizon(&scenario.robots);
        let mut is_consistent = true;
        scenario.assumed.retain(|&(fact, assumed)| {
            let value = self.settled(fact, &scenario.past.history, horizon);
            is_consistent &= value != Some(!assumed);
            value.is_none()
        });
        if !is_consistent {
            return Ok(None);
        }
        self.add_errands(&mut scenario);
        let shift = self.shift(&scenario.robots, horizon);
        scenario.past = scenario.past.folded(self.level, horizon, shift, self.meter)?;
        scenario.assumed.iter_mut().for_each(|(fact, _)| *fact = retimed(*fact, |tick| tick + shift));
        for Robot { state, .. } in &mut scenario.robots {
            state.tick += shift;
            state.record.1 += if state.rewinds > 0 { shift } else { 0 };
        }
        scenario.tidy();
        Ok(Some(Fate::GoesOn(scenario)))
    }

    /// A signal that is assumed on needs a visit, unless an event or an idle robot may already see to it.
    fn add_errands(&self, scenario: &mut Scenario) {
        for at in 0..scenario.assumed.len() {
            if let (Fact::Signal { signal, .. }, true) = scenario.assumed[at]
                && let Some(errand) = self.goals.errand(signal).filter(|_| !scenario.doomed)
                && !scenario.past.events.iter().any(|event| turned_on(event) == Some(signal))
                && !scenario.robots.iter().any(|robot| self.goals.at(robot.state.cell) == Some(errand))
            {
                scenario.set_due(errand, true);
            }
        }
    }

    /// Runs a scenario to its end once all its robots idle.
    ///
    /// An idle robot that causes something reads at most boxes, which no idle robot moves. So one pass finds the
    /// events, and a second finds who is crushed.
    fn finish(&self, scenario: &Scenario) -> Result<Option<Fate>, Stop> {
        let (caused, mut is_crushed) = self.idle_out(scenario, &scenario.past.history)?;
        let past = scenario.past.with(self.level, &caused, self.meter)?;
        if !caused.is_empty() {
            is_crushed = self.idle_out(scenario, &past.history)?.1;
        }
        let answers = past.history.on(self.level);
        let is_borne_out = |&(fact, value): &(Fact, bool)| fact.tick().is_none() || answers.holds(fact) == value;
        let misses_target = scenario.targets.iter().any(|&goal| self.goals.is_target(goal));
        let fate = if is_crushed || scenario.doomed || misses_target { Fate::Lost } else { Fate::Won };
        Ok(scenario.assumed.iter().all(is_borne_out).then_some(fate))
    }

    /// What the idle robots cause in `history`, and whether one is crushed.
    fn idle_out(&self, scenario: &Scenario, history: &History) -> Result<(Vec<Event>, bool), Stop> {
        let mut world = Aftermath { answers: history.on(self.level), assumed: &scenario.assumed, caused: Vec::new() };
        let mut is_crushed = false;
        for &Robot { mut state, .. } in &scenario.robots {
            while action::departure(self.level, &state).is_none() {
                self.meter.work(2)?;
                let sleep = unscripted(state, Action::Sleep);
                let count = action::stretch(self.level, &sleep, |fact| world.answers.next_change(fact));
                match action::stand(self.level, &sleep, count, &mut world) {
                    Ok(passage) => state = passage.state,
                    Err((end, _)) => {
                        is_crushed |= end.loses();
                        break;
                    }
                }
            }
        }
        Ok((world.caused, is_crushed))
    }
}
