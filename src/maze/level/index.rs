//! What the solver looks up about a level, gathered in one pass over its cells.

use rustc_hash::FxHashMap;

use super::gate::Gate;
use super::tile::Tile;
use crate::maze::geometry::Cell;

/// Every list of cells is in reading order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index {
    pub starts: Vec<Cell>,
    pub targets: Vec<Cell>,
    pub boxes: Vec<Cell>,
    /// Timed, signal and hidden doors.
    pub doors: Vec<Cell>,
    /// Every signal that the level names.
    pub signals: FxHashMap<u32, Wiring>,
    /// The number of doors on each hidden bit.
    pub bits: FxHashMap<u32, u32>,
    first_portals: [Option<Cell>; 26],
    destinations: [Vec<Cell>; 26],
}

/// What one signal is connected to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wiring {
    /// Higher than the rank of every signal that feeds it.
    pub rank: u32,
    pub doors: u32,
    pub plates: Vec<Cell>,
    /// The gates that drive it, by their place in the level's list.
    pub gates: Vec<usize>,
    /// The signals of the gates that it feeds.
    pub feeds: Vec<u32>,
    /// Whether something can turn it on without its latch.
    pub can_be_pressed: bool,
    pub can_be_latched: bool,
    can_be_unlatched: bool,
    /// Whether a tile acts on it.
    pub has_tiles: bool,
}

impl Wiring {
    pub fn can_be_on(&self) -> bool {
        self.can_be_pressed || self.can_be_latched
    }

    /// Whether nothing can clear its latch.
    pub fn latch_is_permanent(&self) -> bool {
        !self.can_be_unlatched
    }
}

fn slot(letter: char) -> usize {
    letter as usize - 'A' as usize
}

impl Index {
    pub(super) fn wire(gates: &[Gate], ranks: FxHashMap<u32, u32>) -> Index {
        let mut index = Index::default();
        for (signal, rank) in ranks {
            index.wiring(signal).rank = rank;
        }
        for (number, gate) in gates.iter().enumerate() {
            let driven = index.wiring(gate.signal);
            driven.gates.push(number);
            driven.can_be_latched |= gate.latch;
            driven.can_be_pressed |= !gate.latch;
            gate.inputs().for_each(|(input, _)| index.wiring(input).feeds.push(gate.signal));
        }
        index
    }

    fn wiring(&mut self, signal: u32) -> &mut Wiring {
        self.signals.entry(signal).or_default()
    }

    fn wire_tile(&mut self, signal: u32) -> &mut Wiring {
        let wiring = self.wiring(signal);
        wiring.has_tiles = true;
        wiring
    }

    pub(super) fn add(&mut self, cell: Cell, tile: Tile) {
        self.doors.extend(tile.is_door().then_some(cell));
        match tile {
            Tile::Floor
            | Tile::Wall
            | Tile::Lava
            | Tile::Hologram
            | Tile::TimePortal { .. }
            | Tile::TimeGate { .. } => {}
            Tile::Start { .. } => self.starts.push(cell),
            Tile::Target => self.targets.push(cell),
            Tile::Box => self.boxes.push(cell),
            Tile::Portal { letter } => _ = self.first_portals[slot(letter)].get_or_insert(cell),
            Tile::Destination { letter } => self.destinations[slot(letter)].push(cell),
            Tile::OpeningTimedDoor { .. } | Tile::ClosingTimedDoor { .. } => {}
            Tile::OpeningDoor { signal } | Tile::ClosingDoor { signal } => self.wiring(signal).doors += 1,
            Tile::HiddenDoor { bit, .. } => *self.bits.entry(bit).or_default() += 1,
            Tile::Button { signal } | Tile::TimedButton { signal, .. } => self.wire_tile(signal).can_be_pressed = true,
            Tile::Plate { signal } => {
                self.wire_tile(signal).can_be_pressed = true;
                self.wire_tile(signal).plates.push(cell);
            }
            Tile::OnToggle { signal } => self.wire_tile(signal).can_be_latched = true,
            Tile::OffToggle { signal } => self.wire_tile(signal).can_be_unlatched = true,
            Tile::Switch { signal } => {
                self.wire_tile(signal).can_be_latched = true;
                self.wire_tile(signal).can_be_unlatched = true;
            }
        }
    }

    pub fn destinations(&self, letter: char) -> &[Cell] {
        &self.destinations[slot(letter)]
    }

    /// A portal that has several destinations, if there is one.
    pub fn copying_portal(&self) -> Option<Cell> {
        self.first_portals
            .iter()
            .zip(&self.destinations)
            .find_map(|(&portal, exits)| portal.filter(|_| exits.len() > 1))
    }
}
