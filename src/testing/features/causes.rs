//! Which events decide what the robots read, and how narrowly.
//!
//! This is mutation analysis on a run's events. They are changed as a faulty engine might change them: left out, made
//! early, late, longer or of another kind, or added where the rules have none. If the ledger then answers some read
//! otherwise, the case tells the two engines apart.

use std::mem::discriminant;

use itertools::Itertools;

use super::catalogue::Feature;
use super::notes::{Notes, Worth};
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::logic::Plain;
use crate::maze::geometry::Tick;
use crate::maze::lang::Action;
use crate::maze::level::{Gate, Level, LevelBuilder, Tile};
use crate::maze::rules::action::trigger;
use crate::maze::rules::facts::{Effect, Fact, Handling, Trigger, WorldEvent};
use crate::maze::rules::ledger::Ledger;
use crate::maze::timeline::Ending;
use crate::testing::trace::{Act, Manner, Read, Trace};

/// A run with more events than this is too long to be worth the analysis.
const MOST_EVENTS: usize = 48;
/// For how many ticks a robot that is gone is imagined to linger.
const LINGERING: Tick = 3;

pub(super) fn note(level: &Level, trace: &Trace, notes: &mut Notes, meter: &Meter) -> Result<(), Stop> {
    let analysis = Analysis::new(level, trace, meter);
    if analysis.reads.is_empty() || trace.events.len() > MOST_EVENTS {
        return Ok(());
    }
    let decided: Vec<_> = (0..trace.events.len()).map(|event| analysis.without(|at| at == event)).try_collect()?;
    analysis.readers(&decided, notes);
    analysis.classes(&decided, notes)?;
    analysis.near_misses(notes)?;
    analysis.ties(&decided, notes)?;
    analysis.gates(notes)
}

/// Notes how a run that is no timeline contradicts itself.
pub(super) fn note_contradiction(level: &Level, trace: &Trace, notes: &mut Notes, meter: &Meter) -> Result<(), Stop> {
    let analysis = Analysis::new(level, trace, meter);
    let Some(&read) = analysis.without(|_| false)?.first() else { return Ok(()) };
    let reader = &trace.acts[read.act];
    let how = (discriminant(&read.fact), read.value, reader.manner());
    notes.clause(Feature::Paradox, how);
    for (event, &(_, act)) in trace.events.iter().enumerate().take(MOST_EVENTS) {
        if analysis.without(|at| at == event)?.iter().all(|other| other.fact != read.fact) {
            let (class, is_own) = (analysis.class(event), trace.precedes(read.act, act));
            let vehicle = trace.past(act).find(|act| act.goes_back()).map(|act| act.vehicle);
            notes.clause(Feature::Paradox, (class, vehicle));
            notes.pairing(Feature::Paradox, (class, how, is_own, level.gates().is_empty()));
            if is_own && !reader.crashes() && reader.manner() != Manner::Looks {
                notes.pairing(Feature::BlockedGhost, ("into a paradox", how));
            }
        }
    }
    Ok(())
}

/// What sort of event something is: the feature of its trigger's tile, or what it does to a box.
type Class = Result<Feature, Handling>;

fn feature_of(tile: Tile) -> Feature {
    match tile {
        Tile::TimedButton { .. } => Feature::TimedButton,
        Tile::OnToggle { .. } => Feature::OnToggle,
        Tile::OffToggle { .. } => Feature::OffToggle,
        Tile::Switch { .. } => Feature::Switch,
        Tile::Plate { .. } => Feature::Plate,
        _ => Feature::Button,
    }
}

#[derive(Clone, Copy, Hash)]
enum Change {
    /// Moves its first tick and its last by so much.
    Shift(Tick, Tick),
    Retype(Trigger),
}

impl Change {
    fn all_of(class: Class) -> &'static [Change] {
        use Change::{Retype, Shift};
        match class {
            Ok(Feature::TimedButton) => &[Shift(1, 0), Shift(0, -1), Shift(0, 1), Shift(-1, 0), Retype(Trigger::Set)],
            Ok(Feature::OnToggle) => &[Shift(1, 1), Shift(-1, -1), Retype(Trigger::Press), Retype(Trigger::Flip)],
            Ok(Feature::OffToggle) => &[Shift(1, 1), Shift(-1, -1), Retype(Trigger::Flip)],
            Ok(Feature::Switch) => &[Shift(1, 1), Shift(-1, -1), Retype(Trigger::Set), Retype(Trigger::Press)],
            Ok(_) => &[Shift(1, 1), Shift(0, 1), Shift(-1, 0), Retype(Trigger::Set)],
            Err(Handling::Reach) => &[],
            Err(_) => &[Shift(1, 1), Shift(-1, -1)],
        }
    }

    fn apply(self, WorldEvent { mut tick, mut effect }: WorldEvent) -> Option<WorldEvent> {
        match (self, &mut effect) {
            (Change::Shift(first, last), Effect::Signal { until, .. }) => {
                (tick, *until) = (tick + first, *until + last)
            }
            (Change::Shift(first, _), Effect::Box { .. }) => tick += first,
            (Change::Retype(other), Effect::Signal { trigger, .. }) => *trigger = other,
            (Change::Retype(_), Effect::Box { .. }) => {}
        }
        (last_tick(WorldEvent { tick, effect }) >= tick).then_some(WorldEvent { tick, effect })
    }
}

fn last_tick(event: WorldEvent) -> Tick {
    if let Effect::Signal { until, .. } = event.effect { until } else { event.tick }
}

struct Analysis<'a> {
    level: &'a Level,
    trace: &'a Trace,
    meter: &'a Meter,
    /// Those of signals and boxes.
    reads: Vec<Read>,
}

impl<'a> Analysis<'a> {
    fn new(level: &'a Level, trace: &'a Trace, meter: &'a Meter) -> Analysis<'a> {
        let reads = trace.reads.iter().filter(|read| !matches!(read.fact, Fact::Bit { .. })).copied().collect();
        Analysis { level, trace, meter, reads }
    }

    fn events(&self) -> impl Iterator<Item = (usize, WorldEvent)> {
        self.trace.events.iter().map(|&(event, _)| event).enumerate()
    }

    fn act(&self, event: usize) -> &Act {
        &self.trace.acts[self.trace.events[event].1]
    }

    fn class(&self, event: usize) -> Class {
        match self.trace.events[event].0.effect {
            Effect::Signal { .. } => Ok(feature_of(self.level.tile(self.act(event).cell))),
            Effect::Box { handling, .. } => Err(handling),
        }
    }

    fn ledger(&self, level: &Level, events: impl Iterator<Item = WorldEvent>) -> Result<Ledger<Plain>, Stop> {
        self.meter.scoped(|| Ledger::of(level, &mut Plain, events.map(|event| (event, true)).collect(), self.meter))
    }

    /// The reads that these events, in this level, would answer otherwise.
    fn upset(&self, level: &Level, events: impl Iterator<Item = WorldEvent>) -> Result<Vec<Read>, Stop> {
        let ledger = self.ledger(level, events)?;
        Ok(self.reads.iter().filter(|read| ledger.value(read.fact) != read.value).copied().collect())
    }

    fn without(&self, is_left_out: impl Fn(usize) -> bool) -> Result<Vec<Read>, Stop> {
        self.upset(self.level, self.events().filter(|&(at, _)| !is_left_out(at)).map(|(_, event)| event))
    }

    fn with(&self, added: impl IntoIterator<Item = WorldEvent>) -> Result<Vec<Read>, Stop> {
        self.upset(self.level, self.events().map(|(_, event)| event).chain(added))
    }

    /// Who reads what each event has `decided`.
    fn readers(&self, decided: &[Vec<Read>], notes: &mut Notes) {
        for (event, reads) in decided.iter().enumerate().filter(|&(event, _)| self.class(event) != Err(Handling::Reach))
        {
            let (class, cause) = (self.class(event), self.trace.events[event].1);
            for read in reads {
                let (reader, is_later) = (&self.trace.acts[read.act], self.trace.precedes(read.act, cause));
                let (manner, is_stranger) = (reader.manner(), reader.start != self.act(event).start);
                let (feature, fact) = (class.unwrap_or(Feature::MovedBox), discriminant(&read.fact));
                notes.clause(feature, (class, fact, is_later, is_stranger));
                notes.pairing(feature, (class, fact, manner));
                if self.trace.before(read.act).take_while(|&at| at >= cause).any(|at| self.trace.acts[at].goes_back()) {
                    notes.clause(feature, (class, "outlasts a jump back", is_stranger));
                }
                let outlived = |act: &Act| act.start != self.act(event).start || Some(act.tick) < read.fact.tick();
                if self.trace.acts.iter().all(outlived) {
                    notes.clause(feature, (class, "outlasts its robot", self.act(event).ending.is_some()));
                }
                if !is_later {
                    continue;
                }
                notes.pairing(Feature::LaterCause, (class, manner, read.value));
                let is_robbed = manner == Manner::Grabs && !reader.holding && class == Err(Handling::Take);
                if reader.crashes() || reader.bumped || is_robbed {
                    notes.clause(Feature::BlockedGhost, (fact, reader.crashes(), reader.bumped));
                }
                let carries =
                    self.trace.before(cause).take_while(|&at| at >= read.act).all(|at| self.trace.acts[at].holding);
                if class == Err(Handling::Put) && manner == Manner::Grabs && !reader.held && carries {
                    notes.clause(Feature::BoxLoop, self.trace.past(cause).find_map(|act| act.vehicle));
                }
            }
        }
    }

    /// The circumstances of an event in which an engine might forget to cause it.
    fn circumstances(&self, event: usize) -> impl Iterator<Item = &'static str> {
        let (number, act) = (self.trace.events[event].1, self.act(event));
        let past = || self.trace.past(number);
        let carried = |by: fn(&Act) -> bool| past().take_while(|act| act.holding).any(by);
        let all = [
            (true, "at all"),
            (act.manner() != Manner::Enters, "staying"),
            (act.is_idle, "idling"),
            (act.bumped, "bumping"),
            (act.reach().is_some(), "reaching"),
            (act.action.bearing().is_some(), "by compass"),
            (act.vehicle.is_some(), "before a jump"),
            (act.energy == 0, "with its last energy"),
            (Some(act.tick) == self.level.deadline(), "at the deadline"),
            (act.tick <= 0, "before the start"),
            (act.held, "holding a box"),
            (past().any(Act::goes_back), "as a later self"),
            (past().any(|act| act.makes_copy), "as a copy"),
            (past().any(|earlier| earlier.cell == act.cell) && act.manner() == Manner::Enters, "coming again"),
            (carried(Act::goes_back), "with a box from the future"),
            (carried(|act| act.vehicle.is_some() && !act.goes_back()), "with a box that has jumped"),
            (self.trace.acts.iter().any(|other| other.start == act.start && other.crashes()), "before it crashes"),
        ];
        all.into_iter().filter_map(|(holds, circumstance)| holds.then_some(circumstance))
    }

    /// Changes all events of one class at once, as a fault would.
    fn classes(&self, decided: &[Vec<Read>], notes: &mut Notes) -> Result<(), Stop> {
        let all = || 0..self.trace.events.len();
        for class in all().map(|event| self.class(event)).unique().filter(|&class| class != Err(Handling::Reach)) {
            let feature = class.unwrap_or(Feature::MovedBox);
            let members = || all().filter(move |&event| self.class(event) == class);
            // The members in each circumstance, as a set of bits.
            let mut sets: Vec<(&str, u64)> = Vec::new();
            for (event, circumstance) in
                members().flat_map(|event| self.circumstances(event).map(move |it| (event, it)))
            {
                match sets.iter_mut().find(|(known, _)| *known == circumstance) {
                    Some((_, set)) => *set |= 1 << event,
                    None => sets.push((circumstance, 1 << event)),
                }
            }
            let mut known: Vec<_> = members().map(|event| (1 << event, !decided[event].is_empty())).collect();
            for (circumstance, set) in sets {
                let decides = match known.iter().find(|&&(other, _)| other == set) {
                    Some(&(_, decides)) => decides,
                    None => !self.without(|event| set >> event & 1 == 1)?.is_empty(),
                };
                known.push((set, decides));
                if decides {
                    notes.clause(feature, (class, circumstance));
                }
            }
            for &change in Change::all_of(class) {
                let changed = |(at, event)| if self.class(at) == class { change.apply(event) } else { Some(event) };
                for read in self.upset(self.level, self.events().filter_map(changed))? {
                    let (fact, manner) = (discriminant(&read.fact), self.trace.acts[read.act].manner());
                    notes.key(Worth::Clause, (class, change, fact));
                    notes.key(if class.is_ok() { Worth::Detail } else { Worth::Pairing }, (class, change, manner));
                }
            }
        }
        Ok(())
    }

    /// Adds events that the rules only just don't have.
    fn near_misses(&self, notes: &mut Notes) -> Result<(), Stop> {
        let mut imagined = Vec::new();
        for (number, act) in self.trace.acts.iter().enumerate() {
            let mut act_on = |why, (cell, tick): (_, Tick), until: Tick, holding| {
                let tile = self.level.tile(cell);
                if let Some((signal, trigger, lingers)) = trigger(tile, Action::Forward, holding) {
                    let effect = Effect::Signal { signal, trigger, until: until + lingers };
                    imagined.push(((Feature::InertTrigger, why, Ok(feature_of(tile))), WorldEvent { tick, effect }));
                }
            };
            let has_acted = |&(event, by): &(WorldEvent, usize)| {
                let lasts = (event.tick..=last_tick(event)).contains(&act.tick) && self.trace.acts[by].cell == act.cell;
                matches!(event.effect, Effect::Signal { .. }) && (by == number || (act.is_idle && lasts))
            };
            if !self.trace.events.iter().any(has_acted) {
                let why = match act.manner() {
                    _ if act.crashes() => "crashing",
                    _ if act.held => "with a box, or having dropped it",
                    Manner::Bumps => "bumping",
                    Manner::Idles => "idling",
                    Manner::Enters => "entering",
                    _ if matches!(act.action, Action::Left | Action::Right) => "turning",
                    _ => "staying",
                };
                act_on(why, (act.cell, act.tick), act.tick, true);
            }
            if act.vehicle.is_some() {
                act_on("landing", act.landing, act.landing.1, act.holding);
            }
            let fate = act.ending.map(|ending| match ending {
                Ending::Spent => "spent",
                Ending::Deadline => "past the deadline",
                _ => "wrecked",
            });
            let (cell, tick) = act.landing;
            if let Some(why) = fate {
                act_on(why, (cell, tick + 1), tick + LINGERING, act.holding);
            }
            let mut handle = |feature, why, cell, tick, handling| {
                if self.level.has_boxes() && self.level.tile(cell).takes_boxes() {
                    imagined.push((
                        (feature, why, Err(handling)),
                        WorldEvent { tick, effect: Effect::Box { cell, handling } },
                    ));
                }
            };
            if let Some(why) = fate.filter(|_| act.holding) {
                handle(Feature::LostBox, why, cell, tick + 1, Handling::Put);
            }
            if let Some(cell) = act.reach().filter(|_| act.held == act.holding) {
                let handling = if act.action == Action::Grab { Handling::Take } else { Handling::Put };
                let why = if act.crashes() { "crashing" } else { "with the wrong hands" };
                handle(Feature::FailedReach, why, cell, act.tick, handling);
            }
        }
        for &miss in imagined.iter().map(|(miss, _)| miss).unique() {
            let (feature, why, class): (_, _, Class) = miss;
            if !self.with(imagined.iter().filter(|(other, _)| *other == miss).map(|&(_, event)| event))?.is_empty() {
                notes.clause(feature, (why, class));
            }
        }
        Ok(())
    }

    /// Pairs of events on one signal: those in one tick, and those that were lived in another order than the clock's.
    fn ties(&self, decided: &[Vec<Read>], notes: &mut Notes) -> Result<(), Stop> {
        for [(a, first), (b, second)] in self.events().collect::<Vec<_>>().into_iter().array_combinations() {
            let (Effect::Signal { signal, trigger, .. }, Effect::Signal { signal: other_signal, trigger: other, .. }) =
                (first.effect, second.effect)
            else {
                continue;
            };
            if signal != other_signal {
                continue;
            }
            let (acts, decides) = ([a, b].map(|at| self.trace.events[at].1), [a, b].map(|at| !decided[at].is_empty()));
            let (is_one_life, latches) =
                (self.trace.precedes(acts[0], acts[1]), ![trigger, other].contains(&Trigger::Press));
            let mut sides = [(trigger, decides[0]), (other, decides[1])];
            if is_one_life && latches && second.tick < first.tick && decides.contains(&true) {
                notes.clause(Feature::TickOrder, sides);
            }
            sides.sort_unstable();
            if first.tick > last_tick(second) || second.tick > last_tick(first) {
                // A press holds a signal on whatever its latch is, and leaves the latch alone.
                if trigger != other && !latches && decides == [true; 2] {
                    notes.key(
                        Worth::Clause,
                        ("a press and a latch", sides, (trigger < other) == (first.tick < second.tick)),
                    );
                }
            } else if trigger != other || trigger == Trigger::Flip {
                if decides.contains(&true) || !self.without(|at| at == a || at == b)?.is_empty() {
                    notes.clause(Feature::Tie, sides);
                    notes.clause(Feature::Tie, (trigger, other));
                    if latches {
                        // Which of two latch events wins is a clause of its own, and shows in nothing else.
                        notes.clause(Feature::Tie, ("of a latch", sides.map(|(trigger, _)| trigger)));
                        notes.clause(Feature::Tie, ("of a latch", sides, is_one_life));
                    }
                    notes.pairing(Feature::Tie, (sides, is_one_life, self.act(a).cell == self.act(b).cell));
                }
            } else if trigger == Trigger::Press && decides.contains(&true) {
                // A timer that is pressed again, or outlasts a shorter press that began later.
                let is_nested = (first.tick < second.tick) != (last_tick(first) < last_tick(second));
                notes.key(Worth::Clause, ("presses overlap", self.class(a), self.class(b), is_nested, is_one_life));
            }
        }
        Ok(())
    }

    /// Changes one gate at a time.
    fn gates(&self, notes: &mut Notes) -> Result<(), Stop> {
        let (gates, events) = (self.level.gates(), || self.events().map(|(_, event)| event));
        if gates.is_empty() || !self.reads.iter().any(|read| matches!(read.fact, Fact::Signal { .. })) {
            return Ok(());
        }
        // The ledger asks a level for nothing but its tiles and its gates.
        let bare = Level::builder(self.level.rows().map(|row| row.iter().copied()));
        let actual = self.ledger(self.level, events())?;
        let is_on = |signal, tick| actual.value(Fact::Signal { signal, tick });
        for (number, gate) in gates.iter().enumerate() {
            let replacing = |other: Option<Gate>| {
                let kept = gates.iter().enumerate().filter(|&(at, _)| at != number).map(|(_, gate)| gate.clone());
                let builder = kept.chain(other).fold(bare.clone(), LevelBuilder::gate);
                builder.build().map_or(Ok(Vec::new()), |level| self.upset(&level, events()))
            };
            let holds = |tick| gate.inputs().all(|(input, wanted)| is_on(input, tick) == wanted);
            let feature = if gate.latch { Feature::LatchingGate } else { Feature::Gate };
            let decided = replacing(None)?;
            for tick in decided.iter().filter_map(|read| read.fact.tick()) {
                notes.clause(feature, (gate.all.len().min(2), gate.none.len().min(1)));
                notes.clause(feature, ("holds", holds(tick - 1), holds(tick)));
                let clears = |event: WorldEvent| {
                    let is_off_toggle = matches!(event.effect, Effect::Signal { signal, trigger: Trigger::Clear, .. } if signal == gate.signal);
                    is_off_toggle
                        && event.tick <= tick
                        && holds(event.tick)
                        && !(event.tick + 1..=tick).take(64).any(holds)
                };
                if events().any(clears) {
                    notes.clause(Feature::Tie, ("a gate and an off toggle", gate.latch));
                }
            }
            if !decided.is_empty() {
                self.wiring(number, feature, notes);
            }
            if !replacing(Some(Gate { latch: !gate.latch, ..gate.clone() }))?.is_empty() {
                notes.clause(feature, "and whether it latches");
            }
            let mut reads = self.reads.iter().filter_map(|read| match read.fact {
                Fact::Signal { signal, tick } if signal == gate.signal && !read.value => Some(tick),
                _ => None,
            });
            if let Some(tick) = reads.find(|&tick| holds(tick - 1)) {
                notes.clause(feature, ("has just let go", holds(tick + 1)));
            }
            for (input, must_be_on) in gate.inputs().filter(|_| gate.inputs().count() > 1) {
                let others = |inputs: &[u32]| inputs.iter().copied().filter(|&other| other != input).collect();
                if !replacing(Some(Gate { all: others(&gate.all), none: others(&gate.none), ..gate.clone() }))?
                    .is_empty()
                {
                    let (feature, inputs) =
                        if must_be_on { (Feature::GateInput, &gate.all) } else { (Feature::NoneInput, &gate.none) };
                    let was_on =
                        events().any(|event| matches!(event.effect, Effect::Signal { signal, .. } if signal == input));
                    notes.clause(feature, (gate.latch, inputs.len() > 1, was_on));
                    notes.clause(feature, (inputs[0] == input, gates.iter().any(|other| other.signal == input)));
                }
            }
        }
        Ok(())
    }

    /// What is round the gate `number`, which decides something.
    fn wiring(&self, number: usize, feature: Feature, notes: &mut Notes) {
        let (gates, gate) = (self.level.gates(), &self.level.gates()[number]);
        for (at, other) in gates.iter().enumerate().filter(|&(at, _)| at != number) {
            if other.signal == gate.signal {
                notes.key(Worth::Clause, ("beside another gate", at < number));
            }
            if gate.all.contains(&other.signal) {
                notes.key(Worth::Clause, ("fed by another gate", at < number, other.signal < gate.signal));
                notes.pairing(feature, ("fed by another", other.latch));
            }
        }
        for (at, event) in self.events() {
            let signal = match event.effect {
                Effect::Signal { signal, .. } => Some(signal),
                Effect::Box { cell, .. } => self.level.tile(cell).signal(),
            };
            if signal.is_some_and(|signal| gate.all.contains(&signal)) {
                notes.key(Worth::Clause, ("a gate fed by", self.class(at)));
            } else if signal == Some(gate.signal) {
                notes.pairing(feature, ("beside", self.class(at)));
            }
        }
    }
}
