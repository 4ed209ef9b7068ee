//! One pass over every run: robots go on concretely, fork where a fact is open, and merge where they are alike.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::agenda::{Agenda, Order, Waiting};
use super::graph::{Graph, NodeId};
use super::memory::{Memory, Slots};
use super::outlook::Outlook;
use super::probe::{Context, Probe, Script, Way};
use super::returns::Returns;
use super::tracer::Tracer;
use crate::geometry::{Cell, Sight};
use crate::lang::machine::Machine;
use crate::lang::{Action, Idle, Program};
use crate::level::Level;
use crate::limits::{Meter, Phase, Stop};
use crate::rules::action::{self, End, Move, Source, State, Vehicle};
use crate::rules::facts::{Event, Fact, Surroundings};
use crate::rules::ledger::Ledger;
use crate::rules::logic::{Kleene, Maybe};
use crate::rules::terrain::{self, Condition};

/// How many times the events of one tick are narrowed by each other, at most.
const ROUNDS_PER_TICK: usize = 4;
/// The most moves in a round for which comparing each with each beats hashing.
const FEW_MOVES: usize = 8;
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
    pub moves: usize,
    seen: FxHashMap<Move, u32>,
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
            seen: FxHashMap::default(),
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
        Ledger::of(self.level, &mut Kleene, self.events_since(0, 0), self.meter)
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

    fn events_since(&self, in_graph: usize, parked: usize) -> Vec<(Event, Maybe)> {
        let certainty = |node| if node == NodeId::ROOT { Maybe::Yes } else { Maybe::Unknown };
        let events = self.context.graph.events[in_graph..].iter().map(|&(event, node)| (event, certainty(node)));
        events.chain(self.parked_events[parked..].iter().map(|&event| (event, Maybe::Unknown))).collect()
    }

    fn drain(&mut self) -> Result<(), Stop> {
        self.meter.report(Phase::Unrolling, None);
        let mut round = Vec::new();
        while self.agenda.take_round(&mut round) {
            if round.len() > 1 {
                self.merge(&mut round)?;
            }
            let parked_events = self.parked_events.len();
            round.retain(|waiting| !self.park(waiting));
            if self.context.so_far.is_some() {
                self.settle_tick(&round, parked_events)?;
            }
            for waiting in &round {
                self.expand(waiting)?;
            }
            if self.context.memories.len() > self.memory_limit {
                self.drop_unused_memories();
            }
        }
        Ok(())
    }

    /// Leaves one of each set of equal moves, reached by all of their ways.
    fn merge(&mut self, round: &mut Vec<Waiting>) -> Result<(), Stop> {
        let mut repeats: Vec<(u32, Way)> = Vec::new();
        let mut distinct = 0;
        self.seen.clear();
        for at in 0..round.len() {
            self.meter.work(1)?;
            let moved = &round[at].moved;
            let first = if round.len() <= FEW_MOVES {
                round[..distinct].iter().position(|other| other.moved == *moved).map(|first| first as u32)
            } else {
                match self.seen.entry(*moved) {
                    Entry::Occupied(first) => Some(*first.get()),
                    Entry::Vacant(place) => {
                        place.insert(distinct as u32);
                        None
                    }
                }
            };
            match first {
                Some(first) => repeats.push((first, round[at].way)),
                None => {
                    round.swap(distinct, at);
                    distinct += 1;
                }
            }
        }
        round.truncate(distinct);
        repeats.sort_by_key(|&(first, _)| first);
        let mut nodes = Vec::new();
        for same in repeats.chunk_by(|a, b| a.0 == b.0) {
            let way = &mut round[same[0].0 as usize].way;
            nodes.clear();
            nodes.extend(same.iter().map(|(_, other)| other.node).chain([way.node]));
            way.node = self.context.graph.join(&mut nodes, self.meter)?;
            if same.iter().any(|(_, other)| other.memory != way.memory) {
                let memories = &mut self.context.memories;
                let mut merged = memories[way.memory as usize];
                same.iter().for_each(|(_, other)| merged.absorb(&memories[other.memory as usize]));
                way.memory = memories.len() as u32;
                memories.push(merged);
            }
        }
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
        let mut unharmed = Unharmed { answer: !deadly, events: &mut self.parked_events };
        _ = action::stand(self.level, moved, action::stretch(self.level, moved, |_| None), &mut unharmed);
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
            let mut events = self.events_since(before.1, parked_events);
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
        let waiting = self.agenda.length + self.parked.len() + self.seen.capacity();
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

/// A world in which a parked robot's cell stays safe.
struct Unharmed<'e> {
    answer: bool,
    events: &'e mut Vec<Event>,
}

impl Surroundings for Unharmed<'_> {
    fn read(&mut self, _: Fact) -> bool {
        self.answer
    }

    fn cause(&mut self, event: Event) {
        self.events.push(event);
    }

    fn hit_target(&mut self, _: Cell) {}
}
