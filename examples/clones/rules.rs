//! The rules of CronoShift, by Niels Thykier and Alexander Bang.
//!
//! Each self starts on the time machine at turn 0 and takes one letter a turn. One that comes home and takes `T`
//! stays there for good, and starts the next. All selves share one world, so a later one can open a gate for an
//! earlier one, or keep it from ever coming home.

use novikov::engine::{Definition, Formula, Rules, Scene};

use crate::puzzle::{Cell, Letter, Puzzle, Tile, WAYS, Way};

/// A self that is on `cell` after `turn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Traveller {
    pub number: usize,
    pub turn: usize,
    pub cell: Cell,
}

/// Something about a cell after a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Crate(Cell, usize),
    Occupied(Cell, usize),
    /// A self or a crate is on it, or has been.
    Trodden(Cell, usize),
    Closed(Cell, usize),
    /// The push of this crate this way is at odds with another push.
    Disputed(Cell, Way, usize),
    /// Some self has come home for good.
    Home(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Stands(Cell, usize),
    /// The crate on this cell is pushed this way.
    Pushes(Cell, Way, usize),
    ComesHome(usize),
    ReachesGoal,
    Fails,
}

impl Rules for Puzzle {
    type Actor = Traveller;
    type Fact = Fact;
    type Event = Event;

    fn starts(&self) -> Vec<Traveller> {
        vec![Traveller { number: 0, turn: 0, cell: self.start }]
    }

    fn act(&self, &Traveller { number, turn, cell }: &Traveller, scene: &mut Scene<Self>) -> Vec<Traveller> {
        let Some(&letter) = self.lives.get(number).and_then(|life| life.get(turn)) else { return vec![] };
        let turn = turn + 1;
        let moved_to = match letter {
            Letter::GoBack if cell == self.start => {
                scene.cause(Event::ComesHome(turn));
                return vec![Traveller { number: number + 1, turn: 0, cell }];
            }
            Letter::GoBack => None,
            Letter::Wait => Some(cell),
            Letter::Move(way) => self.step(cell, way, turn, scene),
        };
        let Some(cell) = moved_to.filter(|&cell| !self.is_deadly(cell, turn, scene)) else {
            scene.cause(Event::Fails);
            return vec![];
        };
        scene.cause(Event::Stands(cell, turn));
        if self.tile(cell) == Tile::Goal {
            scene.cause(Event::ReachesGoal);
        }
        vec![Traveller { number, turn, cell }]
    }

    fn define(&self, &fact: &Fact) -> Definition<Self> {
        let (holds, happens) = (Formula::fact, Formula::event);
        let weighed_down = |cell, turn| holds(Fact::Occupied(cell, turn)) | holds(Fact::Crate(cell, turn));
        let push_into = |cell: Cell, way: Way, turn| happens(Event::Pushes(cell.behind(way), way, turn));
        Definition::Is(match fact {
            Fact::Crate(cell, 0) => Formula::constant(self.tile(cell) == Tile::Crate),
            Fact::Crate(cell, turn) => {
                let leaves = Formula::any(WAYS.map(|way| happens(Event::Pushes(cell, way, turn))));
                let arrives = Formula::any(WAYS.map(|way| push_into(cell, way, turn)));
                arrives | (holds(Fact::Crate(cell, turn - 1)) & !leaves)
            }
            Fact::Occupied(cell, 0) => Formula::constant(cell == self.start),
            Fact::Occupied(cell, turn) if cell == self.start => {
                happens(Event::Stands(cell, turn)) | holds(Fact::Home(turn))
            }
            Fact::Occupied(cell, turn) => happens(Event::Stands(cell, turn)),
            Fact::Home(0) | Fact::Trodden(_, 0) => Formula::constant(false),
            Fact::Home(turn) => happens(Event::ComesHome(turn)) | holds(Fact::Home(turn - 1)),
            Fact::Trodden(cell, turn) => weighed_down(cell, turn) | holds(Fact::Trodden(cell, turn - 1)),
            Fact::Closed(gate, turn) => {
                let is_down = |button| match self.tile(button) {
                    Tile::StickyButton => holds(Fact::Trodden(button, turn)),
                    _ => weighed_down(button, turn),
                };
                let at_first = Formula::constant(self.tile(gate) == Tile::Gate { closed: true });
                self.buttons_of(gate).map(is_down).fold(at_first, |closed, down| closed ^ down)
            }
            Fact::Disputed(cell, way, turn) => {
                let rival = |other| happens(Event::Pushes(cell, other, turn)) | push_into(cell.ahead(way), other, turn);
                Formula::any(WAYS.into_iter().filter(|&other| other != way).map(rival))
            }
        })
    }

    fn won(&self) -> Formula<Self> {
        Formula::event(Event::ReachesGoal) & !Formula::event(Event::Fails)
    }
}

impl Puzzle {
    /// Where a move in `turn` leaves a self, unless its push fails it. It goes by the world after the turn before.
    fn step(&self, from: Cell, way: Way, turn: usize, scene: &mut Scene<Self>) -> Option<Cell> {
        let (to, beyond) = (from.ahead(way), from.ahead(way).ahead(way));
        if self.blocks(to, turn - 1, turn, scene) {
            return Some(from);
        }
        if self.has_crate(to, turn - 1, scene) {
            if self.blocks(beyond, turn - 1, turn, scene)
                || self.has_crate(beyond, turn - 1, scene)
                || scene.read(Fact::Occupied(beyond, turn - 1))
            {
                return Some(from);
            }
            scene.cause(Event::Pushes(to, way, turn));
            return (!scene.read(Fact::Disputed(to, way, turn))).then_some(to);
        }
        Some(to)
    }

    fn is_deadly(&self, cell: Cell, turn: usize, scene: &mut Scene<Self>) -> bool {
        self.blocks(cell, turn, turn, scene) || self.has_crate(cell, turn, scene)
    }

    /// Whether `cell` is a wall, a gate that is closed after `gates_after`, or floor that is gone by `turn`.
    fn blocks(&self, cell: Cell, gates_after: usize, turn: usize, scene: &mut Scene<Self>) -> bool {
        match self.tile(cell) {
            Tile::Wall => true,
            Tile::Gate { .. } => scene.read(Fact::Closed(cell, gates_after)),
            Tile::Crumbling => scene.read(Fact::Trodden(cell, turn - 1)),
            _ => false,
        }
    }

    /// Every read forks the unrolling, so it pays not to ask what is plain.
    fn has_crate(&self, cell: Cell, turn: usize, scene: &mut Scene<Self>) -> bool {
        self.crate_can_reach(cell, turn) && scene.read(Fact::Crate(cell, turn))
    }
}
