//! A few words for one event or fact.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::text;
use crate::maze::explain::event::{Actor, Event, Kind};
use crate::maze::geometry::{Cell, Sight};
use crate::maze::lang::{Fault, Idle, Program};
use crate::maze::level::names::{self, SignalNames};
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{Hazard, Vehicle};
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::Ending;

/// What a level lets a signal be called. Players think of doors and buttons, so those stand for their signals.
#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    given: SignalNames,
    /// For a signal that only drives doors, all of one sort, whether it opens them.
    opens: FxHashMap<u32, Option<bool>>,
    only_buttons: FxHashSet<u32>,
    only_latches: FxHashSet<u32>,
    /// The signals that nothing can turn on.
    dead: FxHashSet<u32>,
    plates: FxHashMap<Cell, u32>,
    /// Without it, nothing is known of a door but that it is one.
    level: Option<Level>,
    is_recording: bool,
}

impl Names {
    /// Only the names that `level` itself gives.
    pub fn given_by(level: &Level) -> Names {
        Names { given: level.signal_names().clone(), level: Some(level.clone()), ..Names::default() }
    }

    pub fn of(level: &Level) -> Names {
        let (mut names, index) = (Names::given_by(level), level.index());
        for &cell in &index.doors {
            let (signal, opens) = match level.tile(cell) {
                Tile::OpeningDoor { signal } => (signal, true),
                Tile::ClosingDoor { signal } => (signal, false),
                _ => continue,
            };
            let so_far = names.opens.entry(signal).or_insert(Some(opens));
            *so_far = so_far.filter(|&others| others == opens && index.signals[&signal].feeds.is_empty());
        }
        for (&signal, wiring) in &index.signals {
            let has_only_buttons = wiring.plates.is_empty() && wiring.gates.is_empty();
            match (wiring.can_be_pressed, wiring.can_be_latched) {
                (false, false) => _ = names.dead.insert(signal),
                (false, true) => _ = names.only_latches.insert(signal),
                (true, false) if has_only_buttons => _ = names.only_buttons.insert(signal),
                (true, _) => {}
            }
            names.plates.extend(wiring.plates.iter().map(|&cell| (cell, signal)));
        }
        names
    }

    pub fn for_program(self, program: &Program) -> Names {
        Names { is_recording: program.recording().is_some(), ..self }
    }

    /// The signal that `tile` can turn on, and what the tile is called.
    pub fn source(&self, tile: Tile) -> Option<(u32, String)> {
        Some(match tile {
            Tile::Button { signal } | Tile::TimedButton { signal, .. } => (signal, self.called("button", signal)),
            Tile::OnToggle { signal } => (signal, format!("the on toggle of {}", self.called("signal", signal))),
            Tile::Switch { signal } => (signal, self.called("switch", signal)),
            Tile::Plate { signal } => (signal, self.called("plate", signal)),
            _ => return None,
        })
    }

    fn called(&self, thing: &str, signal: u32) -> String {
        names::called(thing, signal, self.given.get(&signal).map(String::as_str))
    }

    fn place(&self, cell: Cell) -> String {
        self.plates.get(&cell).map_or(cell.to_string(), |&signal| format!("{} at {cell}", self.called("plate", signal)))
    }

    fn door_opens(&self, signal: u32) -> Option<bool> {
        self.opens.get(&signal).copied().flatten()
    }

    /// That a signal opens a door goes without saying. That it `closes` one doesn't.
    fn closing(&self, signal: u32, closes: &str) -> String {
        if self.door_opens(signal) == Some(false) {
            format!(", which {closes} {}", self.called("door", signal))
        } else {
            String::new()
        }
    }

    /// A fact with its value, without its tick.
    pub fn state(&self, fact: Fact, value: bool) -> String {
        match fact {
            Fact::Signal { signal, .. } => match self.door_opens(signal) {
                Some(opens) => {
                    format!("{} is {}", self.called("door", signal), if opens == value { "open" } else { "closed" })
                }
                None => format!("{} is {}", self.called("signal", signal), on_or_off(value)),
            },
            Fact::Bit { bit } => format!("hidden bit {bit} is {}", u8::from(value)),
            Fact::Box { cell, .. } => format!("{} box is on {}", if value { "a" } else { "no" }, self.place(cell)),
            Fact::Clash { cell, .. } => format!("{}robots clash over {cell}", if value { "" } else { "no " }),
        }
    }

    pub fn claim(&self, Claim { fact, value }: Claim) -> String {
        self.state(fact, value) + &at_tick(fact)
    }

    /// A fact with its value left open.
    pub fn question(&self, fact: Fact) -> String {
        let value = !matches!(fact, Fact::Signal { signal, .. } if self.door_opens(signal) == Some(false));
        format!("whether {}", self.claim(Claim { fact, value }))
    }

    /// What happens, without the tick. For a robot's event, the subject is left out too.
    pub fn phrase(&self, event: &Event) -> String {
        let cell = event.cell.unwrap_or_default();
        match event.kind {
            Kind::Start { copy: false } => format!("starts at {cell}"),
            Kind::Start { copy: true } => format!("comes out at {cell}, as a copy"),
            Kind::Look { ahead, tile, saw } => self.look(ahead, tile, saw),
            Kind::Bump { ahead, tile } => {
                let obstacle = if tile == Tile::Wall { "a wall" } else { "a box" };
                format!("bumps into {} at {ahead}", self.door(tile).as_deref().unwrap_or(obstacle))
            }
            Kind::Branch { tests, taken } => {
                let keyword = if tests == Sight::Open { "ifOpen" } else { "ifClosed" };
                format!("{} the {keyword} block", if taken { "runs" } else { "skips" })
            }
            Kind::Passage { tile, entered } => match self.door(tile) {
                Some(door) => format!("{} {door} at {cell}", if entered { "gets through" } else { "waits safely in" }),
                None => format!("finds {cell} free of boxes"),
            },
            Kind::Trigger { signal, tile, until } => {
                let lasting = if Some(until) > event.tick { format!(", until tick {until}") } else { String::new() };
                match tile {
                    Tile::OnToggle { .. } => {
                        format!("steps on the on toggle of {} at {cell}", self.called("signal", signal))
                    }
                    Tile::OffToggle { .. } => {
                        format!("steps on the off toggle of {} at {cell}", self.called("signal", signal))
                    }
                    Tile::Switch { .. } => format!("flips {} at {cell}", self.called("switch", signal)),
                    Tile::Plate { .. } => format!("holds a box on {} at {cell}{lasting}", self.called("plate", signal)),
                    _ => format!(
                        "presses {} at {cell}{lasting}{}",
                        self.called("button", signal),
                        self.closing(signal, "closes")
                    ),
                }
            }
            Kind::Jump { by: Vehicle::Portal, to, .. } => format!("takes the portal at {cell} to {to}"),
            Kind::Jump { by: Vehicle::Rewind, to, arrives } => format!("rewinds to tick {arrives} at {to}"),
            Kind::Jump { by: by @ (Vehicle::TimePortal | Vehicle::TimeGate), arrives, .. } => {
                let way = if event.goes_back() { "back" } else { "on" };
                let tile = if by == Vehicle::TimeGate { "gate" } else { "portal" };
                format!("goes {way} to tick {arrives} by the time {tile} at {cell}")
            }
            Kind::Reach { ahead, drops: false, holding: false } => format!("grabs at {ahead}, but gets no box"),
            Kind::Reach { ahead, drops: false, holding: true } => format!("grabs at {ahead}, but already holds a box"),
            Kind::Reach { ahead, drops: true, holding: false } => format!("has no box to drop at {ahead}"),
            Kind::Reach { ahead, drops: true, holding: true } => format!("can't put its box down at {ahead}"),
            Kind::Grab { ahead } => format!("picks up the box at {ahead}"),
            Kind::Drop { ahead } => format!("puts a box down at {ahead}"),
            Kind::Target => format!("reaches the target at {cell}"),
            Kind::Idle { .. } if self.is_recording => format!("comes to the end of the recording, at {cell}"),
            Kind::Idle { why: Idle::Finished } => format!("comes to the end of its program, at {cell}"),
            Kind::Idle { why: Idle::Stopped } => format!("stops at {cell}"),
            Kind::Idle { why: Idle::Stalled } => format!("stalls at {cell}, looping without an action"),
            Kind::End { ending } => {
                end(ending, cell, self.level.as_ref().and_then(|level| level.tile(cell).looks_when_deadly()))
            }
            Kind::Latch { signal, set: true } => {
                format!("{} is turned on{}", self.called("signal", signal), self.closing(signal, "closes"))
            }
            Kind::Latch { signal, set: false } => {
                format!("{} is turned off{}", self.called("signal", signal), self.closing(signal, "opens"))
            }
            Kind::Fact { fact, value } => self.state(fact, value),
            Kind::Supposed { fact, value } => format!("suppose {}", self.state(fact, value)),
            Kind::Absence { fact, value } => self.absence(fact, value),
            Kind::Missed => format!("nobody reaches the target at {cell}"),
        }
    }

    fn door(&self, tile: Tile) -> Option<String> {
        match tile {
            Tile::OpeningDoor { signal } | Tile::ClosingDoor { signal } => Some(self.called("door", signal)),
            Tile::OpeningTimedDoor { .. } | Tile::ClosingTimedDoor { .. } => Some("the timed door".into()),
            Tile::HiddenDoor { .. } => Some("the hidden door".into()),
            _ => None,
        }
    }

    fn look(&self, ahead: Cell, tile: Tile, saw: Sight) -> String {
        match (self.door(tile), tile, saw) {
            (Some(door), ..) => format!("sees {door} at {ahead} {saw}"),
            (_, Tile::Wall, _) => format!("sees a wall at {ahead}"),
            (_, Tile::Lava, _) => format!("sees the lava at {ahead} as open"),
            (_, Tile::Hologram, _) => format!("sees the hologram at {ahead} as closed"),
            (.., Sight::Closed) => format!("sees a box at {ahead}"),
            (.., Sight::Open) => format!("sees that {ahead} is open"),
        }
    }

    /// The tick, the robot and the self unless they are the first, and what happens.
    pub fn label(&self, event: &Event) -> String {
        let robot = event.actor.filter(|actor| actor.robot > 0).map(|actor| format!("robot {}", actor.robot));
        let number = event.actor.map(Actor::self_number).filter(|&number| number > 1);
        let context =
            [event.tick.map(|tick| format!("tick {tick}")), robot, number.map(|number| format!("self {number}"))];
        let context = context.into_iter().flatten().collect::<Vec<_>>().join(", ");
        format!("{context}{}{}", if context.is_empty() { "" } else { ": " }, self.phrase(event))
    }

    fn absence(&self, fact: Fact, value: bool) -> String {
        match fact {
            Fact::Signal { signal, .. } if self.dead.contains(&signal) => {
                format!("nothing in the level can turn {} on", self.called("signal", signal))
            }
            Fact::Signal { signal, .. } if self.only_buttons.contains(&signal) => {
                format!("nobody is pressing {}{}", self.called("button", signal), self.closing(signal, "would close"))
            }
            Fact::Signal { signal, .. } if self.only_latches.contains(&signal) => {
                format!(
                    "nothing has turned {} on by now{}",
                    self.called("signal", signal),
                    self.closing(signal, "would close")
                )
            }
            Fact::Signal { signal, .. } => {
                format!(
                    "nothing is holding {} on{}",
                    self.called("signal", signal),
                    self.closing(signal, "would close")
                )
            }
            Fact::Box { cell, .. } if value => format!("nobody has taken the box from {cell} by now"),
            Fact::Box { cell, .. } => format!("nobody has put a box on {cell} by now"),
            Fact::Clash { cell, .. } => format!("no two robots reach for {cell}"),
            Fact::Bit { bit } => format!("nothing decides hidden bit {bit}"),
        }
    }
}

fn on_or_off(value: bool) -> &'static str {
    if value { "on" } else { "off" }
}

fn at_tick(fact: Fact) -> String {
    fact.tick().map_or(String::new(), |tick| format!(" at tick {tick}"))
}

/// `looks` is how the cell looks while it is deadly, if that is known.
fn end(ending: Ending, cell: Cell, looks: Option<Sight>) -> String {
    match ending {
        Ending::Spent => format!("runs out of energy at {cell}"),
        Ending::Deadline => format!("meets the deadline at {cell}"),
        Ending::Left => format!("takes the portal at {cell}, which leads nowhere"),
        Ending::Merged { into } => format!("becomes one with robot {into}"),
        Ending::Crashed { hazard: Hazard::Wall } => format!("crashes into the wall at {cell}"),
        Ending::Crashed { hazard: Hazard::Lava } => format!("falls into the lava at {cell}"),
        Ending::Crashed { hazard: Hazard::Door } => match looks {
            Some(Sight::Closed) => format!("crashes into the closed door at {cell}"),
            Some(Sight::Open) => format!("falls into the lava of the hidden door at {cell}"),
            None => format!("crashes into the door at {cell}"),
        },
        Ending::Crashed { hazard: Hazard::Box } => format!("crashes into the box at {cell}"),
        Ending::Crashed { hazard: Hazard::Clash } => format!("crashes at {cell}, in that clash"),
        Ending::Faulted { fault: Fault::UndefinedFunction, .. } => "calls a function that is not defined yet".into(),
        Ending::Faulted { fault: Fault::NoLoop, .. } => "runs break or continue in no loop".into(),
    }
}

/// A self as the subject of a sentence. The only robot of a run needs no number.
pub(super) fn subject(actor: Actor, is_alone: bool) -> String {
    let name = if is_alone { "the robot".into() } else { format!("robot {}", actor.robot) };
    match actor.self_number() {
        1 => name,
        number => format!("{name}'s {} self", text::ordinal(number)),
    }
}

/// The tick, the robot and the self unless they are the first, and what happens.
impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Names::default().label(self))
    }
}
