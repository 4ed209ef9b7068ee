//! The maze as the engine's unroller runs it. An actor is a [`Move`]: a robot half-way through an action.
//!
//! Moves merge where states would not, because by then the program has tested the latest look and gone on.

use super::growth::Growth;
use super::idlers::Idlers;
use super::knowledge::{MoveUnroller, PassFacts, PendingMove, Probed};
use super::path_facts::PathId;
use super::runs::Marks;
use super::schedule::Schedule;
use super::task::Task;
use super::tick_order;
use crate::base::limits::{Stop, room_of};
use crate::engine::unroll::{Dynamics, NodeId, PathState, Pending, Script};
use crate::maze::analysis::Purpose;
use crate::maze::geometry::Sight;
use crate::maze::lang::Idle;
use crate::maze::lang::machine::Machine;
use crate::maze::rules::action::{self, End, Move, Passage, Source, State, Vehicle};

pub(super) struct Robots<'p> {
    task: &'p Task<'p>,
    machine: Machine<'p>,
    pub schedule: Schedule<'p>,
    pub idlers: Idlers,
    pub marks: Marks,
    /// Whether to drop energy that outlasts the deadline. A query can tell selves apart by their energy.
    caps_energy: bool,
    /// How many moves have been scheduled.
    pub moves: usize,
    /// For the advice, should a limit be reached.
    pub growth: Growth,
    /// The forks of steps 3 to 6, and those of step 7. Each copy lands by itself, so their forks add and don't multiply.
    standing: Script<PathState<PathId>>,
    landing: Script<PathState<PathId>>,
}

impl<'p> Dynamics<Move, PassFacts<'p>> for Robots<'p> {
    type Error = Stop;

    #[inline]
    fn prepare(&mut self, round: &mut Vec<PendingMove>, unroller: &mut MoveUnroller<'p>) -> Result<(), Stop> {
        let (task, State { tick, rewinds, .. }) = (self.task, round[0].actor.state);
        if unroller.knowledge.paths.needs_sweep() {
            let waiting = round.iter_mut().chain(unroller.agenda.waiting()).chain(&mut self.idlers.parked);
            unroller.knowledge.paths.sweep(waiting.map(|pending| &mut pending.way.memory));
        }
        task.note_round(round.len(), unroller.graph.extent().nodes, || room_of(round) + unroller.bytes(self))?;
        match &mut self.schedule {
            Schedule::BySelf(generations) => {
                generations.enter(task, (rewinds, self.moves), &self.idlers.events, unroller)?
            }
            Schedule::OverApproximation(approximation) => {
                let is_over = approximation.stops_at(task, tick, round.len());
                if is_over {
                    (*round, unroller.agenda) = Default::default();
                }
            }
            _ => {}
        }
        let parked_before = self.idlers.events.len();
        if round.iter().any(|pending| pending.actor.is_idle()) {
            round.retain(|pending| !self.park(pending, unroller));
        }
        if self.schedule.goes_by_tick(tick) && task.analysis.is_reactive() {
            tick_order::settle(task, tick, round, (&self.idlers, parked_before), unroller)?;
        }
        Ok(())
    }

    /// Takes a move through steps 3 to 7 in every way that it can go.
    #[inline]
    fn expand(
        &mut self,
        &Pending { actor: ref moved, way }: &PendingMove,
        unroller: &mut MoveUnroller<'p>,
    ) -> Result<(), Stop> {
        let (level, events_before) = (self.task.level, unroller.graph.events.len());
        let (count, mut next) = (self.idlers.stretch(self.task, moved), Some(way));
        self.marks.lives().into_iter().for_each(|lives| lives.take(moved, way.node));
        while let Some(way) = next {
            let mut world =
                Probed { probe: unroller.probe(&mut self.standing, way), targets: Some(&mut self.marks.targets) };
            let moved = &mut { *moved };
            let result = action::stand(level, moved, count, &mut world);
            let mut way = world.probe.way;
            if let Some(trace) = &mut self.marks.trace {
                trace.stand(level, moved, count, &result, way.node);
            }
            if let Ok(passage @ Passage { vehicle: Some(_), .. }) = &result {
                self.growth.note(moved, passage);
            }
            match result {
                Err((end, state)) => {
                    self.note_outcome((moved, count), &state, Some(end), way.node);
                    self.end(end, way.node);
                }
                Ok(passage)
                    if passage.vehicle == Some(Vehicle::Rewind)
                        && matches!(self.schedule, Schedule::OverApproximation(_)) => {}
                Ok(passage) => {
                    if passage.vehicle.is_some() && passage.state.tick < moved.state.tick {
                        way.memory = unroller.knowledge.paths.after_going_back(way.memory);
                    }
                    for arrival in passage.arrivals() {
                        self.land((moved, count), arrival, way, unroller)?;
                    }
                }
            }
            next = self.standing.next_run();
        }
        if let Schedule::OverApproximation(approximation) = &mut self.schedule {
            let caused = unroller.graph.events[events_before..].iter().map(|&(event, _)| event);
            approximation.note(self.task, moved, caused, &mut unroller.knowledge.so_far);
        }
        Ok(())
    }

    fn bytes(&self, facts: &PassFacts) -> usize {
        let may_happen = if let Schedule::OverApproximation(approximation) = &self.schedule {
            room_of(&approximation.found)
        } else {
            0
        };
        self.marks.bytes() + self.idlers.bytes() + facts.paths.bytes() + may_happen
    }
}

impl<'p> Robots<'p> {
    pub fn new(task: &'p Task<'p>, schedule: Schedule<'p>, marks: Marks) -> Robots<'p> {
        let machine = Machine::new(task.program.code());
        let caps_energy = task.strategy.spare_energy && marks.trace.is_none() && task.level.deadline().is_some();
        let (idlers, standing, landing) = Default::default();
        Robots {
            task,
            machine,
            schedule,
            idlers,
            marks,
            caps_energy,
            moves: 0,
            growth: Growth::default(),
            standing,
            landing,
        }
    }

    /// Schedules the first move of each robot.
    pub fn start(&mut self, unroller: &mut MoveUnroller<'p>) -> Result<(), Stop> {
        for state in action::starts(self.task.level) {
            self.marks.trace.iter_mut().for_each(|trace| trace.start(&state));
            self.begin(state, PathState { node: NodeId::ROOT, memory: PathId::START }, unroller)?;
            self.guess_arrivals(state, unroller)?;
        }
        Ok(())
    }

    #[inline]
    fn park(&mut self, pending: &PendingMove, unroller: &mut MoveUnroller<'p>) -> bool {
        let before = self.idlers.events.len();
        let is_parked = self.idlers.park(self.task, pending);
        if is_parked && let Schedule::OverApproximation(approximation) = &mut self.schedule {
            let possible = self.idlers.events[before..].iter().copied();
            approximation.note(self.task, &pending.actor, possible, &mut unroller.knowledge.so_far);
        }
        is_parked
    }

    /// Step 7.
    #[inline]
    fn land(
        &mut self,
        (moved, count): (&Move, u32),
        arrival: State,
        way: PathState<PathId>,
        unroller: &mut MoveUnroller<'p>,
    ) -> Result<(), Stop> {
        let mut next = Some(way);
        while let Some(way) = next {
            let mut world = Probed { probe: unroller.probe(&mut self.landing, way), targets: None };
            let state = action::land(self.task.level, arrival, moved.action, &mut world);
            let way = world.probe.way;
            self.note_outcome((moved, count), &state, None, way.node);
            self.begin(state, way, unroller)?;
            next = self.landing.next_run();
        }
        if Purpose::of(moved.action) == Purpose::Records {
            self.guess_arrivals(arrival, unroller)?;
        }
        Ok(())
    }

    /// Takes a robot through steps 1 and 2, and schedules its move.
    #[inline(always)]
    fn begin(&mut self, state: State, way: PathState<PathId>, unroller: &mut MoveUnroller<'p>) -> Result<(), Stop> {
        let Task { level, program, meter, strategy, .. } = self.task;
        meter.work(1)?;
        self.moves += 1;
        if let Some(trace) = self.marks.trace.as_mut().filter(|_| action::departure(level, &state).is_none()) {
            trace.code(program, &mut self.machine, &state, way.node, meter)?;
        }
        match action::begin(level, &mut self.machine, state, meter)? {
            Err(end) => self.end(end, way.node),
            Ok(mut moved) => {
                if strategy.liveness {
                    self.forget_what_is_dead(&mut moved);
                }
                if self.caps_energy {
                    let most = self.task.analysis.actions_until_deadline(&moved.state);
                    moved.state.energy = most.map_or(moved.state.energy, |most| most.min(moved.state.energy));
                }
                if let Schedule::OverApproximation(approximation) = &mut self.schedule {
                    approximation.foresee(&moved);
                }
                self.marks.lives().into_iter().for_each(|lives| lives.lead_to(moved));
                unroller.agenda.push(self.schedule.round_of(&moved), Pending { actor: moved, way });
            }
        }
        Ok(())
    }

    #[inline]
    fn forget_what_is_dead(&self, moved: &mut Move) {
        if Purpose::of(moved.action) == Purpose::Senses || !self.machine.needs_sight(moved.state.control) {
            moved.state.sight = Sight::Open;
        }
        if moved.state.rewinds > 0
            && Purpose::of(moved.action) != Purpose::GoesBack
            && !self.machine.may_rewind(moved.state.control)
        {
            (moved.state.rewinds, moved.state.record) = Default::default();
        }
        if moved.is_idle() {
            moved.source = Source::Idle(Idle::Finished);
        }
    }

    /// In an over-approximation, starts the selves that may rewind to the record that a robot has just made.
    fn guess_arrivals(&mut self, recorded: State, unroller: &mut MoveUnroller<'p>) -> Result<(), Stop> {
        let Schedule::OverApproximation(approximation) = &mut self.schedule else { return Ok(()) };
        let guesses = approximation.guesses.to(self.task.level, &mut self.machine, recorded, self.task.meter)?;
        let way = PathState { node: unroller.graph.unknown_node(), memory: PathId::BLANK };
        guesses.into_iter().try_for_each(|state| self.begin(state, way, unroller))
    }

    #[inline]
    fn note_outcome(&mut self, (moved, count): (&Move, u32), after: &State, end: Option<End>, node: NodeId) {
        if let Some(lives) = self.marks.lives() {
            lives.turn_out((self.task.level, self.task.program), (moved, count), (after, end), node);
        }
        if let Source::Statement(pc) = moved.source
            && let Some((index, logged)) = self.task.program.expectation(pc)
            && logged.is_borne_out_by(&moved.outcome(after, end))
        {
            self.marks.borne_out.push((index, node));
        }
    }

    fn end(&mut self, end: End, node: NodeId) {
        match end {
            End::Crash(_) => self.marks.crashes.push(node),
            End::Fault(..) => self.marks.faults.push(node),
            End::Spent | End::Deadline | End::NoExit => {}
        }
    }
}
