//! Every run that there is when facts need no causes, by brute force on the oracle's robots.

#![allow(dead_code, clippy::duplicate_mod, reason = "the oracle keeps these modules to itself")]

#[path = "../common/oracle/history.rs"]
mod history;
#[path = "../common/oracle/interpreter.rs"]
mod interpreter;
#[path = "../common/oracle/robot.rs"]
mod robot;

use novikov::explain::{self, Kind};
use novikov::{Claim, Fact, Level, Program, Tick};

use crate::common::oracle::cells;
use history::{Event, Guesses, History};
use robot::{Body, Ending, Step};

/// How many actions the search tries before it gives up on a case.
const PATIENCE: usize = 20_000;

pub struct FreeRun {
    guesses: Guesses,
    history: History,
    /// Every action of every robot, with how the robot ends there, if it does.
    steps: Vec<(Step, Option<Ending>)>,
}

fn for_oracle(fact: Fact) -> history::Fact {
    match fact {
        Fact::Bit { bit } => history::Fact::Bit(bit),
        Fact::Signal { signal, tick } => history::Fact::Signal(signal, tick),
        Fact::Box { cell, tick } => history::Fact::Box(cell, tick),
        Fact::Clash { cell, tick } => history::Fact::Clash(cell, tick),
        other => panic!("the oracle doesn't know {other:?}"),
    }
}

fn from_oracle(fact: history::Fact) -> Fact {
    match fact {
        history::Fact::Bit(bit) => Fact::Bit { bit },
        history::Fact::Signal(signal, tick) => Fact::Signal { signal, tick },
        history::Fact::Box(cell, tick) => Fact::Box { cell, tick },
        history::Fact::Clash(cell, tick) => Fact::Clash { cell, tick },
    }
}

impl FreeRun {
    /// Whether no robot reads the opposite of `claim`.
    pub fn allows(&self, claim: &Claim) -> bool {
        self.guesses.get(&for_oracle(claim.fact)) != Some(&!claim.value)
    }

    /// Whether the run's events give `fact` this `value`.
    pub fn makes(&self, fact: Fact, value: bool) -> bool {
        self.history.bears_out(&Guesses::from([(for_oracle(fact), value)]), Tick::MAX)
    }

    /// Whether the run has an `event` that is told of another run, whose robots are `robots`.
    pub fn has(&self, event: &explain::Event, robots: &[novikov::Robot]) -> bool {
        let Some(at) = event.step else {
            let tick = event.tick.unwrap_or_default();
            return match event.kind {
                Kind::Fact { fact, value } | Kind::Absence { fact, value } => self.makes(fact, value),
                Kind::Latch { signal, set: true } => self.history.signal(signal, tick),
                _ => true,
            };
        };
        let told = &robots[at.robot].steps[at.step];
        let crashes = matches!(event.kind, Kind::End { ending: novikov::Ending::Crashed { .. } });
        let saw = if let Kind::Look { saw, .. } = event.kind { Some(saw) } else { None };
        self.steps.iter().any(|(step, ending)| {
            (step.action, step.tick, step.cell, step.heading) == (told.action, told.tick, told.cell, told.heading)
                && (step.holding, step.bumped) == (told.holding, told.bumped)
                && (saw.is_none() || step.saw == saw)
                && (!crashes || *ending == Some(Ending::Crashed))
                && (!matches!(event.kind, Kind::Passage { .. })
                    || *ending != Some(Ending::Crashed)
                    || told == robots[at.robot].steps.last().unwrap())
        })
    }

    /// Those of `facts` that a robot reads otherwise than the events make them.
    pub fn uncaused(&self, facts: &[Fact]) -> Vec<Fact> {
        let is_wrong = |&fact: &Fact| self.guesses.get(&for_oracle(fact)).is_some_and(|&read| !self.makes(fact, read));
        facts.iter().copied().filter(is_wrong).collect()
    }
}

/// All runs in which the facts have any values but those that `fixed` gives, or `None` if they are too many.
pub fn free_runs(level: &Level, program: &Program, fixed: impl Fn(Fact) -> Option<bool>) -> Option<Vec<FreeRun>> {
    let statements = program.statements();
    let mut runs = vec![(Body::at_starts(level, &statements), Vec::<(Tick, Event)>::new(), Vec::new(), Guesses::new())];
    let mut found = Vec::new();
    for _ in 0..PATIENCE {
        let Some((mut living, mut events, mut steps, guesses)) = runs.pop() else { return Some(found) };
        let Some(body) = living.last() else {
            found.push(FreeRun { history: History::of(level, &events, &[]), guesses, steps });
            continue;
        };
        match body.clone().act(level, &guesses) {
            Ok(turn) => {
                living.pop();
                events.extend(turn.events);
                steps.extend(turn.results.iter().filter_map(|result| Some((result.1.clone()?, result.2))));
                living.extend(turn.results.into_iter().filter(|result| result.2.is_none()).map(|result| result.0));
                runs.push((living, events, steps, guesses));
            }
            Err(fact) => {
                for value in [false, true].into_iter().filter(|&value| fixed(from_oracle(fact)) != Some(!value)) {
                    let guesses = guesses.clone().into_iter().chain([(fact, value)]).collect();
                    runs.push((living.clone(), events.clone(), steps.clone(), guesses));
                }
            }
        }
    }
    None
}
