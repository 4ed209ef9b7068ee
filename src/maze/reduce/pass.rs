//! One pass over every run, in two halves: the robots that act, and then those that were parked.

use super::knowledge::{MoveUnroller, PassFacts};
use super::known_facts::KnownFacts;
use super::over_approximation::OverApproximation;
use super::path_facts::PathTable;
use super::prospects::{self, join_presses};
use super::robots::Robots;
use super::runs::{Marks, RunGraph};
use super::schedule::Schedule;
use super::task::{Task, Tracing};
use crate::base::limits::{Advise, Stop};
use crate::engine::encode::logic::Kleene;
use crate::engine::unroll::Unroller;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::ledger::Ledger;

pub(super) struct Pass<'p> {
    task: &'p Task<'p>,
    robots: Robots<'p>,
    unroller: MoveUnroller<'p>,
}

impl<'p> Pass<'p> {
    /// Runs every robot until it ends or is parked.
    pub fn run(
        task: &'p Task<'p>,
        known: &'p KnownFacts,
        schedule: Schedule<'p>,
        tracing: Tracing,
    ) -> Result<Pass<'p>, Stop> {
        let facts = PassFacts {
            known,
            so_far: None,
            paths: PathTable::new(task, !known.is_timeless()),
            one_read_per_stretch: task.strategy.one_read_per_stretch,
        };
        let robots = Robots::new(task, schedule, Marks::new(tracing));
        let mut pass = Pass { task, robots, unroller: Unroller::new(facts) };
        pass.robots.start(&mut pass.unroller)?;
        pass.drain()?;
        Ok(pass)
    }

    fn drain(&mut self) -> Result<(), Stop> {
        let Pass { task, robots, unroller } = self;
        unroller.drain(robots, task.meter).advised(|| robots.growth.advice(task.level, &unroller.graph, robots.moves))
    }

    /// The fact of each fork so far, but for hidden bits.
    pub fn timed_forks(&self) -> impl Iterator<Item = Fact> {
        self.unroller.graph.forked_facts().filter(|fact| fact.tick().is_some())
    }

    /// What may and must happen. The ledger's memory stays held.
    pub fn possibilities(&self) -> Result<Ledger<Kleene>, Stop> {
        let (events, parked) = (&self.unroller.graph.events, &self.robots.idlers.events);
        self.task.meter.beside(self.unroller.bytes(&self.robots), || match &self.robots.schedule {
            Schedule::OverApproximation(approximation) => approximation.possibilities(self.task, events, parked),
            _ => prospects::ledger(self.task, &join_presses(events), parked.iter().copied()),
        })
    }

    pub fn approximation(&mut self) -> Option<&mut OverApproximation> {
        if let Schedule::OverApproximation(approximation) = &mut self.robots.schedule {
            Some(approximation)
        } else {
            None
        }
    }

    /// Runs the parked robots, and returns the ticks at which they could read anew. `possibilities` saves work.
    pub fn finish(mut self, possibilities: Option<Ledger<Kleene>>) -> Result<(RunGraph, Option<Ledger<Kleene>>), Stop> {
        if !self.robots.idlers.parked.is_empty() {
            self.robots.idlers.changes = Some(possibilities.map_or_else(|| self.possibilities(), Ok)?);
            self.robots.schedule = Schedule::ByEnergy;
            self.unroller.knowledge.so_far = None;
            self.unroller.agenda = Default::default();
            for pending in std::mem::take(&mut self.robots.idlers.parked) {
                self.unroller.agenda.push(self.robots.schedule.round_of(&pending.actor), pending);
            }
            self.drain()?;
        }
        Ok((RunGraph { graph: self.unroller.graph, marks: self.robots.marks }, self.robots.idlers.changes))
    }
}
