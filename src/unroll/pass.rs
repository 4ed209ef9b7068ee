//! One pass over every run: robots go on concretely, fork where a fact is open, and merge where they are alike.

use super::agenda::{Agenda, Order, Waiting};
use super::graph::{Graph, NodeId};
use super::memory::{Memory, Slots};
use super::merge::Merger;
use super::outlook::Outlook;
use super::probe::{Context, Probe, Script, Unharmed, Way};
use super::prospects::{Surveyed, join_presses, prospects};
use super::returns::Returns;
use super::tracer::Tracer;
use crate::geometry::{Sight, Tick};
use crate::lang::machine::Machine;
use crate::lang::{Action, Idle, Program};
use crate::level::Level;
use crate::limits::{Meter, Phase, Stop};
use crate::rules::action::{self, End, Move, Source, State, Vehicle};
use crate::rules::facts::{Event, Fact};
use crate::rules::ledger::Ledger;
use crate::rules::logic::{Kleene, Maybe};
use crate::rules::terrain::{self, Condition};

/// How many times the events of one tick are narrowed by each other, at most.
const ROUNDS_PER_TICK: usize = 4;
const MOVES_BETWEEN_MEMORY_CHECKS: usize = 256;

pub(super) struct Pass<'p> {
    level: &'p Level,
    program: &'p Program,
    meter: &'p Meter,
    machine: Machine<'p>,
    context: Context<'p>,
    agenda: Agenda,
    tracer: Tracer,
    /// Idle robots on a cell that may turn deadly. They wait until it is known at which ticks it can.
    parked: Vec<Waiting>,
    /// What the parked robots cause if they survive.
    parked_events: Vec<Event>,
    /// Set once only the parked robots are left.
    all_events: Option<Ledger<Kleene>>,
    /// In a survey, guesses at the selves that rewind to each record stand in for the real ones.
    pub returns: Option<Returns>,
    /// How many moves have been put on the agenda.
    moves: usize,
    /// What a survey finds possible: this pass, or the one before it.
    pub surveyed: Vec<Surveyed>,
    /// The rewinds left, and the number of moves, when `enter_generation` last made a ledger.
    generation: (u32, usize),
    merger: Merger,
    /// The length at which the list of memories is next cleared of those that no way uses.
    memory_limit: usize,
}

impl<'p> Pass<'p> {
    pub fn new(
        level: &'p Level,
        program: &'p Program,
        outlook: &'p Outlook,
        order: Order,
        slots: Slots,
        traced: bool,
        meter: &'p Meter,
    ) -> Pass<'p> {
        let has_facts = level.has_boxes() || level.index().signals.values().any(|wiring| wiring.doors > 0);
        let so_far = (order == Order::RisingTick && has_facts).then(|| (Ledger::new(level), 0));
        let memories = vec![slots.at_start()];
        Pass {
            level,
            program,
            meter,
            machine: Machine::new(program.code()),
            context: Context { graph: Graph::new(traced), outlook, so_far, slots, memories, untaken: Vec::new() },
            agenda: Agenda::new(order),
            tracer: Tracer::default(),
            parked: Vec::new(),
            parked_events: Vec::new(),
            all_events: None,
            returns: None,
            moves: 0,
            surveyed: Vec::new(),
            generation: (level.rewinds(), 0),
            merger: Merger::default(),
            memory_limit: 256,
        }
    }

    /// Runs every robot until it ends or is parked.
    pub fn run(&mut self) -> Result<(), Stop> {
        for state in action::starts(self.level) {
            let way = Way { node: NodeId::ROOT, memory: 0 };
            self.tracer.start(&mut self.context.graph, &state);
            self.schedule(state, way)?;
            self.guess_returns(state)?;
        }
        self.drain()
    }

    /// The fact of each fork so far.
    pub fn forked_facts(&self) -> impl Iterator<Item = Fact> {
        self.context.graph.forks().map(|(_, fact)| fact)
    }

    /// What must and what may happen, after [`run`](Pass::run).
    pub fn possibilities(&self) -> Result<Ledger<Kleene>, Stop> {
        self.ledger_with(std::iter::empty())
    }

    fn ledger_with(&self, also_possible: impl Iterator<Item = Event>) -> Result<Ledger<Kleene>, Stop> {
        let events = &self.context.graph.events;
        self.meter.afford(4 * size_of_val(&events[..]))?;
        let joined = if self.returns.is_some() { events.clone() } else { join_presses(events) };
        let possible = self.parked_events.iter().copied().chain(also_possible).map(|event| (event, Maybe::Unknown));
        Ledger::of(self.level, &mut Kleene, prospects(&joined).chain(possible).collect(), self.meter)
    }

    /// Runs the parked robots, after [`run`](Pass::run), and returns the ticks at which they could read anew.
    pub fn finish(mut self, possibilities: Option<Ledger<Kleene>>) -> Result<(Graph, Option<Ledger<Kleene>>), Stop> {
        if self.parked.is_empty() {
            return Ok((self.context.graph, possibilities));
        }
        let possibilities = possibilities.map_or_else(|| self.possibilities(), Ok)?;
        self.context.so_far = None;
        self.all_events = Some(possibilities);
        self.agenda = Agenda::new(Order::FallingEnergy);
        std::mem::take(&mut self.parked).into_iter().for_each(|waiting| self.agenda.push(waiting));
        self.drain()?;
        Ok((self.context.graph, self.all_events))
    }

    fn drain(&mut self) -> Result<(), Stop> {
        self.meter.report(Phase::Unrolling, None);
        let mut round = Vec::new();
        while self.agenda.take_round(&mut round) {
            if round.len() > 1 {
                self.merger.merge(&mut round, &mut self.context, self.meter)?;
            }
            if self.agenda.order == Order::SelfBySelf {
                self.enter_generation(round[0].moved.state.rewinds)?;
            }
            let parked_events = self.parked_events.len();
            round.retain(|waiting| !self.park(waiting));
            if self.agenda.order == Order::RisingTick && self.context.so_far.is_some() {
                self.settle_tick(&round, parked_events)?;
            }
            for waiting in &round {
                let known = self.context.graph.events.len();
                self.expand(waiting)?;
                if self.returns.is_some() {
                    let rewinds = waiting.moved.state.rewinds;
                    self.surveyed.extend(
                        self.context.graph.events[known..].iter().map(|&(event, _)| Surveyed { event, rewinds }),
                    );
                }
            }
            if self.context.memories.len() > self.memory_limit {
                self.drop_unused_memories();
            }
        }
        Ok(())
    }

    /// Once all earlier selves are done, what they really cause replaces what the survey allowed them.
    fn enter_generation(&mut self, rewinds: u32) -> Result<(), Stop> {
        let (latest, moves_then) = self.generation;
        let work_of_ledger = self.surveyed.len() + self.context.graph.events.len();
        if rewinds >= latest || 8 * (self.moves - moves_then) < work_of_ledger {
            return Ok(());
        }
        self.generation = (rewinds, self.moves);
        let still_to_come = self.surveyed.iter().filter(|surveyed| surveyed.rewinds <= rewinds);
        let ledger = self.ledger_with(still_to_come.map(|surveyed| surveyed.event))?;
        self.context.so_far = Some((ledger, Tick::MAX));
        Ok(())
    }

    #[inline]
    fn park(&mut self, waiting: &Waiting) -> bool {
        let Waiting { moved, .. } = waiting;
        if !moved.is_idle() || self.all_events.is_some() {
            return false;
        }
        let Condition::When(fact, deadly) = terrain::deadly(self.level, moved.state.cell, moved.state.tick) else {
            return false;
        };
        if fact.tick().is_none() {
            return false;
        }
        let mut unharmed = Unharmed { answer: !deadly, event: None };
        _ = action::stand(self.level, moved, action::stretch(self.level, moved, |_| None), &mut unharmed);
        self.parked_events.extend(unharmed.event);
        if self.returns.is_some() {
            self.surveyed.extend(unharmed.event.map(|event| Surveyed { event, rewinds: moved.state.rewinds }));
        }
        self.parked.push(*waiting);
        true
    }

    /// Works out the facts of this round's tick, by trying its moves for their events alone.
    ///
    /// The first try takes every fact of the tick as open, and each further try is narrowed by the one before.
    fn settle_tick(&mut self, round: &[Waiting], parked_events: usize) -> Result<(), Stop> {
        let Some(tick) = round.first().or(self.parked.last()).map(|waiting| waiting.moved.state.tick) else {
            return Ok(());
        };
        let graph = &self.context.graph;
        let before = (graph.nodes.len(), graph.events.len(), graph.targets.len());
        let mut previous = Vec::new();
        for _ in 0..ROUNDS_PER_TICK {
            for waiting in round.iter().filter(|waiting| waiting.moved.may_cause(self.level)) {
                self.meter.work(1)?;
                let count = action::stretch(self.level, &waiting.moved, |_| None);
                self.context.untaken.push((Script::default(), waiting.way));
                while let Some(run) = self.context.untaken.pop() {
                    _ = action::stand(self.level, &waiting.moved, count, &mut Probe::new(&mut self.context, run));
                }
            }
            let parked = self.parked_events[parked_events..].iter().map(|&event| (event, Maybe::Unknown));
            let mut events: Vec<_> = prospects(&self.context.graph.events[before.1..]).chain(parked).collect();
            let graph = &mut self.context.graph;
            let forked = graph.nodes.len() > before.0;
            graph.nodes.truncate(before.0);
            graph.events.truncate(before.1);
            graph.targets.truncate(before.2);
            if let Some((ledger, settled)) = &mut self.context.so_far {
                ledger.enter(&mut Kleene, tick, &mut events, self.meter)?;
                *settled = tick;
            }
            if !forked || events == previous {
                break;
            }
            previous = events;
        }
        Ok(())
    }

    /// Takes a move through steps 3 to 7 in every way that it can go.
    #[inline]
    fn expand(&mut self, &Waiting { ref moved, way }: &Waiting) -> Result<(), Stop> {
        let level = self.level;
        let count = action::stretch(level, moved, |fact| self.all_events.as_ref()?.next_change(fact));
        let mut next = Some((Script::default(), way));
        while let Some(run) = next {
            let mut probe = Probe::new(&mut self.context, run);
            let result = action::stand(level, moved, count, &mut probe);
            let mut way = probe.way;
            self.tracer.stand(&mut self.context.graph, level, moved, count, &result, way.node);
            match result {
                Err((end, state)) => {
                    self.note_outcome(moved, &state, Some(end), way.node);
                    self.end(end, way.node);
                }
                Ok(passage) if passage.vehicle == Some(Vehicle::Rewind) && self.returns.is_some() => {}
                Ok(passage) => {
                    if passage.vehicle.is_some() && passage.state.tick < moved.state.tick {
                        way.memory = self.context.remember(way.memory, Memory::forget_latches);
                    }
                    for arrival in passage.arrivals() {
                        self.land(moved, arrival, way)?;
                    }
                }
            }
            next = self.context.untaken.pop();
        }
        Ok(())
    }

    #[inline]
    fn land(&mut self, moved: &Move, arrival: State, way: Way) -> Result<(), Stop> {
        let owed_by_stand = self.context.untaken.len();
        let mut next = Some((Script::default(), way));
        while let Some(run) = next {
            let mut probe = Probe::new(&mut self.context, run);
            let state = action::land(self.level, arrival, moved.action, &mut probe);
            let way = probe.way;
            self.note_outcome(moved, &state, None, way.node);
            self.schedule(state, way)?;
            next = if self.context.untaken.len() > owed_by_stand { self.context.untaken.pop() } else { None };
        }
        if moved.action == Action::Record {
            self.guess_returns(arrival)?;
        }
        Ok(())
    }

    /// Takes a robot through steps 1 and 2, and puts its move on the agenda.
    #[inline]
    fn schedule(&mut self, state: State, way: Way) -> Result<(), Stop> {
        self.meter.work(1)?;
        self.moves += 1;
        if self.moves.is_multiple_of(MOVES_BETWEEN_MEMORY_CHECKS) {
            self.check_memory()?;
        }
        if self.context.graph.trace.is_some() && action::departure(self.level, &state).is_none() {
            let from = (state.control, state.sight);
            self.tracer.code(&mut self.context.graph, self.program, &mut self.machine, from, way.node, self.meter)?;
        }
        match action::begin(self.level, &mut self.machine, state, self.meter)? {
            Err(end) => self.end(end, way.node),
            Ok(mut moved) => {
                // What can't matter any more must not keep two moves from merging.
                if moved.action == Action::Look || !self.machine.needs_sight(moved.state.control) {
                    moved.state.sight = Sight::Open;
                }
                if moved.is_idle() {
                    moved.source = Source::Idle(Idle::Finished);
                }
                self.agenda.push(Waiting { moved, way });
            }
        }
        Ok(())
    }

    fn guess_returns(&mut self, recorded: State) -> Result<(), Stop> {
        let Some(returns) = &mut self.returns else { return Ok(()) };
        let guesses = returns.to(self.level, &mut self.machine, recorded, self.meter)?;
        let way = Way {
            node: self.context.graph.unknown_node(),
            memory: self.context.remember(0, |memory, _| *memory = Memory::default()),
        };
        guesses.into_iter().try_for_each(|state| self.schedule(state, way))
    }

    #[inline]
    fn note_outcome(&mut self, moved: &Move, after: &State, end: Option<End>, node: NodeId) {
        if let Source::Statement(pc) = moved.source
            && let Some((index, logged)) = self.program.expectation(pc)
            && logged.is_borne_out_by(&moved.outcome(after, end))
        {
            self.context.graph.borne_out.push((index, node));
        }
    }

    fn end(&mut self, end: End, node: NodeId) {
        match end {
            End::Crash(_) => self.context.graph.crashes.push(node),
            End::Fault(..) => self.context.graph.faults.push(node),
            End::Spent | End::Deadline | End::NoExit => {}
        }
    }

    /// Every list may double once more before the next check.
    #[cold]
    fn check_memory(&self) -> Result<(), Stop> {
        let waiting = 3 * self.agenda.length + self.parked.len() + self.surveyed.len();
        let lists = waiting * size_of::<Waiting>() + self.context.memories.capacity() * size_of::<Memory>();
        self.meter.afford(2 * (self.context.graph.bytes() + lists))
    }

    fn drop_unused_memories(&mut self) {
        let old = std::mem::take(&mut self.context.memories);
        let mut moved_to = vec![u32::MAX; old.len()];
        let kept = &mut self.context.memories;
        let mut ways = 0;
        kept.reserve(self.memory_limit);
        kept.push(old[0]);
        for way in self.agenda.ways().chain(self.parked.iter_mut().map(|waiting| &mut waiting.way)) {
            let place = &mut moved_to[way.memory as usize];
            if *place == u32::MAX {
                *place = kept.len() as u32;
                kept.push(old[way.memory as usize]);
            }
            way.memory = *place;
            ways += 1;
        }
        self.memory_limit = 256 + 2 * kept.len() + ways;
    }
}
