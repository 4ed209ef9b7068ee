//! Reads a level of CronoShift with its solution.
//!
//! A file has a header line, the map, a blank line, the links (`button (X, Y) -> gate (X, Y)`, or `nothing`), a blank
//! line, and then fields, of which `Solution:` is the last.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Way(i32, i32);

/// North, east, south and west.
pub const WAYS: [Way; 4] = [Way(0, -1), Way(1, 0), Way(0, 1), Way(-1, 0)];

impl Cell {
    pub fn ahead(self, way: Way) -> Cell {
        Cell(self.0 + way.0, self.1 + way.1)
    }

    pub fn behind(self, way: Way) -> Cell {
        Cell(self.0 - way.0, self.1 - way.1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    Wall,
    Floor,
    Start,
    Goal,
    /// Floor with a crate on it at first.
    Crate,
    Gate {
        closed: bool,
    },
    Button,
    /// A button that stays down.
    StickyButton,
    /// Floor that is gone from the turn after something is first on it.
    Crumbling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Letter {
    Move(Way),
    Wait,
    GoBack,
}

pub struct Puzzle {
    tiles: HashMap<Cell, Tile>,
    /// Each button with a gate that it works.
    links: Vec<(Cell, Cell)>,
    /// The fewest pushes that could bring a crate to each cell, were only the walls in the way.
    pushes_to: HashMap<Cell, usize>,
    pub start: Cell,
    /// The letters of each self.
    pub lives: Vec<Vec<Letter>>,
}

impl Puzzle {
    pub fn tile(&self, cell: Cell) -> Tile {
        self.tiles.get(&cell).copied().unwrap_or(Tile::Wall)
    }

    pub fn buttons_of(&self, gate: Cell) -> impl Iterator<Item = Cell> {
        self.links.iter().filter(move |link| link.1 == gate).map(|link| link.0)
    }

    pub fn crate_can_reach(&self, cell: Cell, turn: usize) -> bool {
        self.pushes_to.get(&cell).is_some_and(|&pushes| pushes <= turn)
    }

    fn measure_pushes(&mut self) {
        let crates = self.tiles.iter().filter(|&(_, &tile)| tile == Tile::Crate);
        let mut queue: VecDeque<_> = crates.map(|(&cell, _)| (cell, 0)).collect();
        while let Some((cell, pushes)) = queue.pop_front() {
            if let Entry::Vacant(unmeasured) = self.pushes_to.entry(cell) {
                unmeasured.insert(pushes);
                let has_room =
                    |&way: &Way| ![cell.behind(way), cell.ahead(way)].map(|end| self.tile(end)).contains(&Tile::Wall);
                queue.extend(WAYS.into_iter().filter(has_room).map(|way| (cell.ahead(way), pushes + 1)));
            }
        }
    }
}

impl FromStr for Puzzle {
    type Err = String;

    fn from_str(text: &str) -> Result<Puzzle, String> {
        let (head, solution) = text.split_once("\nSolution:").ok_or("there is no line that starts `Solution:`")?;
        let (mut lines, mut tiles) = (head.lines().zip(1..).skip(1), HashMap::new());
        for ((row, line), y) in lines.by_ref().take_while(|(row, _)| !row.is_empty()).zip(0..) {
            for (sign, x) in row.chars().zip(0..) {
                tiles.insert(Cell(x, y), tile(sign).ok_or_else(|| format!("line {line}: {sign:?} is no cell"))?);
            }
        }
        let links = lines.take_while(|(text, _)| !text.is_empty()).filter(|(text, _)| text.trim() != "nothing");
        let links =
            links.map(|(text, line)| link(text, &tiles).ok_or(format!("line {line}: this links no button to a gate")));
        let links = links.collect::<Result<_, _>>()?;
        let starts: Vec<_> = tiles.iter().filter(|&(_, &tile)| tile == Tile::Start).map(|(&cell, _)| cell).collect();
        let [start] = starts[..] else { return Err("the map must have exactly one `S`".into()) };
        let letters: Vec<_> = solution.chars().filter_map(letter).collect();
        let lives = letters.split_inclusive(|&letter| letter == Letter::GoBack).map(<[Letter]>::to_vec).collect();
        let mut puzzle = Puzzle { tiles, links, pushes_to: HashMap::new(), start, lives };
        puzzle.measure_pushes();
        Ok(puzzle)
    }
}

fn tile(sign: char) -> Option<Tile> {
    Some(match sign {
        '+' => Tile::Wall,
        ' ' => Tile::Floor,
        'S' => Tile::Start,
        'G' => Tile::Goal,
        'c' => Tile::Crate,
        '-' | '_' => Tile::Gate { closed: sign == '-' },
        'b' => Tile::Button,
        'o' => Tile::StickyButton,
        'p' => Tile::Crumbling,
        _ => return None,
    })
}

fn letter(sign: char) -> Option<Letter> {
    match sign {
        'H' => Some(Letter::Wait),
        'T' => Some(Letter::GoBack),
        _ => "NESW".find(sign).map(|way| Letter::Move(WAYS[way])),
    }
}

fn link(text: &str, tiles: &HashMap<Cell, Tile>) -> Option<(Cell, Cell)> {
    let numbers: Vec<i32> = text.split(['(', ',', ')']).filter_map(|word| word.trim().parse().ok()).collect();
    let [x, y, gate_x, gate_y] = numbers[..] else { return None };
    let (button, gate) = (Cell(x, y), Cell(gate_x, gate_y));
    matches!((tiles.get(&button)?, tiles.get(&gate)?), (Tile::Button | Tile::StickyButton, Tile::Gate { .. }))
        .then_some((button, gate))
}
