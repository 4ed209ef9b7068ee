//! One action of one robot. The numbers in the comments are the seven steps of an action in the rules.

use novikov::{Action, Cell, Face, Heading, Level, Sight, Statement, Tick, Tile};

use super::cells;
use super::history::{Event, Fact, Guesses};
use super::interpreter::{Interpreter, Next};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Spent,
    Deadline,
    /// It entered a portal with no destination.
    Left,
    /// Another copy is in the very same state, and stands for both.
    Merged,
    Crashed,
    Faulted,
}

/// One action. A robot that is copied has one for each destination.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Step {
    /// The energy left afterwards.
    pub energy: u32,
    pub action: Action,
    /// When and where it stood or crashed, before any jump.
    pub tick: Tick,
    pub cell: Cell,
    pub heading: Heading,
    pub bumped: bool,
    /// Whether it held a box afterwards.
    pub holding: bool,
    pub saw: Option<Sight>,
    /// Where and when it landed, if it jumped.
    pub landing: Option<(Cell, Tick)>,
    /// Whether it slept because its program was over.
    pub idle: bool,
}

/// The whole state of a robot.
#[derive(Clone, PartialEq)]
pub struct Body<'p> {
    pub start: usize,
    pub tick: Tick,
    pub rewinds: u32,
    pub cell: Cell,
    pub heading: Heading,
    pub energy: u32,
    pub holding: bool,
    pub latest_look: Sight,
    pub record: (Cell, Tick),
    pub program: Interpreter<'p>,
}

/// What came of asking a robot to act.
pub struct Turn<'p> {
    pub events: Vec<(Tick, Event)>,
    /// The robot, or its copies: each with the step that it took, if any, and its ending, if it is gone.
    pub results: Vec<(Body<'p>, Option<Step>, Option<Ending>)>,
}

impl<'p> Body<'p> {
    pub fn at_starts(level: &Level, program: &'p [Statement]) -> Vec<Self> {
        let mut bodies = Vec::new();
        for (cell, tile) in cells(level) {
            let Tile::Start { heading, energy } = tile else { continue };
            bodies.push(Body {
                start: bodies.len(),
                tick: 0,
                rewinds: level.rewinds(),
                cell,
                heading,
                energy,
                holding: false,
                latest_look: level.initial_look(),
                record: (cell, 0),
                program: Interpreter::new(program),
            });
        }
        bodies
    }

    pub fn stalled(&self) -> bool {
        self.program.stalled
    }

    /// Takes one action, or fails with the first fact that it needs and that has no guess.
    pub fn act(mut self, level: &Level, guesses: &Guesses) -> Result<Turn<'p>, Fact> {
        let world = World::new(level, guesses);
        let past_deadline = |tick| level.deadline().is_some_and(|deadline| tick > deadline);
        if self.energy == 0 {
            return Ok(self.end(Ending::Spent, None, Vec::new()));
        }
        if past_deadline(self.tick + 1) {
            return Ok(self.end(Ending::Deadline, None, Vec::new()));
        }
        // 1
        let (action, idle) = match self.program.next(self.latest_look) {
            Next::Act(action) => (action, false),
            Next::Idle => (Action::Sleep, true),
            Next::Fault => return Ok(self.end(Ending::Faulted, None, Vec::new())),
        };
        // 2
        self.energy -= 1;
        self.tick += 1;
        self.heading = match action {
            Action::Left => turned(self.heading, 1),
            Action::Right => turned(self.heading, 3),
            Action::North => Heading::Up,
            Action::South => Heading::Down,
            Action::East => Heading::Right,
            Action::West => Heading::Left,
            _ => self.heading,
        };
        let walks = matches!(action, Action::Forward | Action::North | Action::South | Action::East | Action::West);
        let next = ahead(self.cell, self.heading);
        let bumped = walks
            && level.bumps()
            && world.blocks(next, self.tick, |face| face.deadly)?
            && world.blocks(next, self.tick, |face| face.looks == Sight::Closed)?;
        let entered = walks && !bumped;
        if entered {
            self.cell = next;
        }
        let Body { energy, tick, cell, heading, holding, .. } = self;
        let mut step = Step { energy, action, tick, cell, heading, bumped, holding, saw: None, landing: None, idle };
        // 3
        if world.blocks(cell, tick, |face| face.deadly)? {
            return Ok(self.end(Ending::Crashed, Some(step), Vec::new()));
        }
        // 4
        let mut events = Vec::new();
        let reached = ahead(cell, heading);
        if matches!(action, Action::Grab | Action::Drop) && world.may_hold_a_box(reached) {
            events.push((tick, Event::Reach(reached)));
            if world.read(Fact::Clash(reached, tick))? {
                return Ok(self.end(Ending::Crashed, Some(step), events));
            }
            if action == Action::Grab && !holding && world.read(Fact::Box(reached, tick - 1))? {
                events.push((tick, Event::Take(reached)));
                self.holding = true;
            }
            if action == Action::Drop && holding && !world.read(Fact::Box(reached, tick - 1))? {
                events.push((tick, Event::Put(reached)));
                self.holding = false;
            }
            step.holding = self.holding;
        }
        // 5
        events.extend(self.stand(level.tile(cell), entered).map(|event| (tick, event)));
        // 6
        let landings = self.landings(level, action);
        if landings.is_empty() {
            return Ok(self.end(Ending::Left, Some(step), events));
        }
        if landings.iter().flatten().any(|&(_, tick)| past_deadline(tick)) {
            return Ok(self.end(Ending::Deadline, Some(step), events));
        }
        // 7
        let mut results = Vec::new();
        for landing in landings {
            let (mut body, mut step) = (self.clone(), Step { landing, ..step.clone() });
            (body.cell, body.tick) = landing.unwrap_or((cell, tick));
            if action == Action::Look {
                let closed = world.blocks(ahead(body.cell, heading), body.tick, |face| face.looks == Sight::Closed)?;
                body.latest_look = if closed { Sight::Closed } else { Sight::Open };
                step.saw = Some(body.latest_look);
            }
            if action == Action::Record {
                body.record = (body.cell, body.tick);
            }
            results.push((body, Some(step), None));
        }
        Ok(Turn { events, results })
    }

    fn end(self, ending: Ending, step: Option<Step>, events: Vec<(Tick, Event)>) -> Turn<'p> {
        Turn { events, results: vec![(self, step, Some(ending))] }
    }

    pub fn stand(&self, tile: Tile, entered: bool) -> Option<Event> {
        match tile {
            Tile::Target => Some(Event::Hit(self.cell)),
            Tile::Button { signal } => Some(Event::Press(signal, 1)),
            Tile::TimedButton { signal, ticks } => Some(Event::Press(signal, ticks.into())),
            Tile::Plate { signal } if self.holding => Some(Event::Press(signal, 1)),
            Tile::OnToggle { signal } => Some(Event::Set(signal)),
            Tile::OffToggle { signal } => Some(Event::Clear(signal)),
            Tile::Switch { signal } if entered => Some(Event::Flip(signal)),
            _ => None,
        }
    }

    /// Where each robot that comes out of this action lands. `None` is one that stays put.
    fn landings(&mut self, level: &Level, action: Action) -> Vec<Option<(Cell, Tick)>> {
        if action == Action::Rewind && self.rewinds > 0 {
            self.rewinds -= 1;
            return vec![Some(self.record)];
        }
        match level.tile(self.cell) {
            Tile::Portal { letter } => {
                let destinations = cells(level).filter(|(_, tile)| *tile == Tile::Destination { letter });
                destinations.map(|(cell, _)| Some((cell, self.tick))).collect()
            }
            Tile::TimePortal { shift } => vec![Some((self.cell, self.tick + shift))],
            Tile::TimeGate { tick } => vec![Some((self.cell, tick))],
            _ => vec![None],
        }
    }
}

pub fn ahead(Cell { x, y }: Cell, heading: Heading) -> Cell {
    match heading {
        Heading::Right => Cell::new(x + 1, y),
        Heading::Up => Cell::new(x, y - 1),
        Heading::Left => Cell::new(x - 1, y),
        Heading::Down => Cell::new(x, y + 1),
    }
}

/// `heading` after some quarter turns to the left.
pub fn turned(heading: Heading, quarters: usize) -> Heading {
    let ring = [Heading::Right, Heading::Up, Heading::Left, Heading::Down];
    ring.into_iter().cycle().skip_while(|&other| other != heading).nth(quarters).expect("a cycle has no end")
}

/// The level, with the facts as guessed.
pub struct World<'w> {
    level: &'w Level,
    guesses: &'w Guesses,
    has_boxes: bool,
}

impl<'w> World<'w> {
    pub fn new(level: &'w Level, guesses: &'w Guesses) -> Self {
        World { level, guesses, has_boxes: cells(level).any(|(_, tile)| tile == Tile::Box) }
    }

    pub fn read(&self, fact: Fact) -> Result<bool, Fact> {
        self.guesses.get(&fact).copied().ok_or(fact)
    }

    pub fn may_hold_a_box(&self, cell: Cell) -> bool {
        self.has_boxes
            && matches!(self.level.tile(cell), Tile::Floor | Tile::Start { .. } | Tile::Box | Tile::Plate { .. })
    }

    /// Whether `cell` is deadly, or whether it looks closed: `sign` picks which.
    pub fn blocks(&self, cell: Cell, now: Tick, sign: fn(Face) -> bool) -> Result<bool, Fact> {
        Ok(match self.level.tile(cell) {
            Tile::Wall => true,
            Tile::Lava => sign(Face { deadly: true, looks: Sight::Open }),
            Tile::Hologram => sign(Face { deadly: false, looks: Sight::Closed }),
            Tile::OpeningTimedDoor { tick } => now < tick,
            Tile::ClosingTimedDoor { tick } => now >= tick,
            Tile::OpeningDoor { signal } => !self.read(Fact::Signal(signal, now))?,
            Tile::ClosingDoor { signal } => self.read(Fact::Signal(signal, now))?,
            Tile::HiddenDoor { when_0, when_1, .. } if sign(when_0) == sign(when_1) => sign(when_0),
            Tile::HiddenDoor { bit, when_0, when_1 } => sign(if self.read(Fact::Bit(bit))? { when_1 } else { when_0 }),
            _ => self.may_hold_a_box(cell) && self.read(Fact::Box(cell, now))?,
        })
    }
}
