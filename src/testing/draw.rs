//! Draws random maps and programs.

use std::ops::RangeInclusive;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::draft::Draft;
use super::ranges::Ranges;
use crate::maze::geometry::{Cell, Heading, Sight};
use crate::maze::lang::{Action, Statement};
use crate::maze::level::{Gate, Tile};

const HEADINGS: [Heading; 4] = [Heading::Right, Heading::Up, Heading::Left, Heading::Down];
const DEEPEST_BLOCK: usize = 2;
const LONGEST_BLOCK: usize = 4;
const FUNCTION: &str = "f";

/// Draws within `ranges`, which have been checked.
pub(super) struct Dice<'d> {
    pub runner: &'d mut TestRunner,
    pub ranges: &'d Ranges,
}

impl Dice<'_> {
    fn within<N: Copy>(&mut self, range: RangeInclusive<N>) -> N
    where
        RangeInclusive<N>: Strategy<Value = N>,
    {
        range.new_tree(self.runner).map_or(*range.start(), |tree| tree.current())
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.within(1..=count) == 1
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        Some(choices[self.within(0..=choices.len().checked_sub(1)?)])
    }

    /// A draft with no statements. It has no rows either if the size that was drawn has no room for the robots.
    pub fn map(&mut self) -> Draft {
        let Ranges { width, height, tiles, robots, energy, rewinds, gates, bumps, actions, .. } = self.ranges;
        let (width, height) = (self.within(width.clone()), self.within(height.clone()));
        if *robots.start() > width * height {
            return Draft::default();
        }
        // A few kinds to a map, or a door would seldom meet its button.
        let kinds: Vec<Tile> = (0..self.within(2..=8)).filter_map(|_| self.pick(tiles)).collect();
        let kinds: Vec<Tile> = kinds.iter().flat_map(|&tile| [Some(tile), self.partner(tile)]).flatten().collect();
        let mut cells: Vec<Tile> = (0..width * height)
            .map(|_| if self.one_in(3) { Tile::Floor } else { self.pick(&kinds).unwrap_or_default() })
            .collect();
        let mut free: Vec<usize> = (0..cells.len()).collect();
        for _ in 0..self.within(*robots.start()..=cells.len().min(*robots.end())) {
            let place = free.swap_remove(self.within(0..=free.len() - 1));
            cells[place] = Tile::Start { heading: HEADINGS[self.within(0..=3)], energy: self.within(energy.clone()) };
        }
        let rows = cells.chunks(width).map(<[Tile]>::to_vec).collect();
        let (rewinds, compass) =
            (self.within(rewinds.clone()), actions.iter().any(|action| action.bearing().is_some()));
        let gates = if *gates.end() > 0 { self.gates(&cells) } else { Vec::new() };
        Draft { rows, rewinds, compass, bumps: *bumps, gates, statements: Vec::new() }
    }

    /// Gates between the signals of `cells`. Each is fed by signals later in one shuffled list, so there is no cycle.
    fn gates(&mut self, cells: &[Tile]) -> Vec<Gate> {
        let mut unplaced: Vec<u32> = cells.iter().filter_map(|tile| tile.signal()).collect();
        unplaced.sort_unstable();
        unplaced.dedup();
        let spare = (0..3).filter(|signal| !unplaced.contains(signal)).take(3usize.saturating_sub(unplaced.len()));
        unplaced.extend(spare.collect::<Vec<_>>());
        let signals: Vec<u32> =
            (0..unplaced.len()).rev().map(|last| unplaced.swap_remove(self.within(0..=last))).collect();
        let count = self.within(self.ranges.gates.clone());
        let gate = |_| {
            let at = self.within(0..=signals.len() - 2);
            let [all, none] = [1..=2, 0..=1]
                .map(|count| (0..self.within(count)).filter_map(|_| self.pick(&signals[at + 1..])).collect::<Vec<_>>());
            let none: Vec<_> = none.into_iter().filter(|signal| !all.contains(signal)).collect();
            Gate { signal: signals[at], all, none, latch: self.one_in(3) }
        };
        (0..count).map(gate).collect()
    }

    /// One of the chosen tiles without which `tile` would do nothing.
    fn partner(&mut self, tile: Tile) -> Option<Tile> {
        let fits = |other: &Tile| match (tile, *other) {
            (Tile::Portal { letter }, Tile::Destination { letter: other }) => letter == other,
            (Tile::Plate { .. }, Tile::Box) => true,
            (
                Tile::OpeningDoor { signal } | Tile::ClosingDoor { signal },
                Tile::Button { signal: other }
                | Tile::OnToggle { signal: other }
                | Tile::TimedButton { signal: other, .. }
                | Tile::Switch { signal: other },
            ) => signal == other,
            _ => false,
        };
        self.pick(&self.ranges.tiles.iter().copied().filter(fits).collect::<Vec<_>>())
    }

    /// Statements that mostly keep the first robot of `map` off its walls, since a crash at once tests little.
    pub fn statements(&mut self, map: &Draft) -> Vec<Statement> {
        let pose = match map.starts().next() {
            Some((cell, Tile::Start { heading, .. })) => Some((cell, heading)),
            _ => None,
        };
        let length = self.within(self.ranges.length.clone());
        self.block(length, 0, false, &mut Wander { map, pose, has_function: false })
    }

    fn block(&mut self, mut left: usize, depth: usize, in_loop: bool, walk: &mut Wander) -> Vec<Statement> {
        let mut statements = Vec::new();
        while left > 0 {
            left -= 1;
            if !self.ranges.has_control_flow || depth == DEEPEST_BLOCK || !self.one_in(5) {
                statements.push(self.action(walk).into());
            } else if left == 0 || self.one_in(4) {
                statements.push(match self.within(0..=2) {
                    0 if in_loop => Statement::Break,
                    1 if in_loop => Statement::Continue,
                    _ if walk.has_function => Statement::Call(FUNCTION.into()),
                    _ if depth > 0 => Statement::Stop,
                    _ => self.action(walk).into(),
                });
            } else {
                let size = self.within(1..=left.min(LONGEST_BLOCK));
                left -= size;
                let compound = self.compound(size, depth + 1, in_loop, walk);
                if matches!(compound, Statement::If(..)) && left > 0 && self.ranges.actions.contains(&Action::Look) {
                    left -= 1;
                    statements.push(Action::Look.into());
                }
                statements.push(compound);
            }
        }
        statements
    }

    fn compound(&mut self, size: usize, depth: usize, in_loop: bool, walk: &mut Wander) -> Statement {
        match self.within(0..=9) {
            0..=2 => Statement::If(Sight::Open, self.block(size, depth, in_loop, walk)),
            3..=5 => Statement::If(Sight::Closed, self.block(size, depth, in_loop, &mut walk.clone())),
            6 | 7 => Statement::Repeat(self.within(2..=4), self.block(size, depth, true, walk)),
            8 => Statement::Forever(self.block(size, depth, true, walk)),
            _ => {
                walk.has_function = true;
                Statement::Define(FUNCTION.into(), self.block(size, depth, false, &mut walk.clone()))
            }
        }
    }

    fn action(&mut self, walk: &mut Wander) -> Action {
        let actions = &self.ranges.actions;
        let is_blocked = walk.is_blocked(Action::Forward) && !self.one_in(if self.ranges.bumps { 3 } else { 10 });
        let preferred: &[Action] = if is_blocked { &[Action::Left, Action::Right] } else { &[Action::Forward] };
        let is_steered = !self.one_in(3);
        let fits = |action: &Action| {
            if action.bearing().is_some() {
                !walk.is_blocked(*action) || (self.ranges.bumps && !is_steered)
            } else if is_steered {
                preferred.contains(action)
            } else {
                !is_blocked || *action != Action::Forward
            }
        };
        let fitting: Vec<Action> = actions.iter().copied().filter(fits).collect();
        let action = self.pick(&fitting).or_else(|| self.pick(actions)).unwrap_or(Action::Sleep);
        walk.take(action);
        action
    }
}

/// A guess at where the robot is. It knows no doors, jumps or repeats, which only makes some programs crash.
#[derive(Clone)]
struct Wander<'w> {
    map: &'w Draft,
    pose: Option<(Cell, Heading)>,
    has_function: bool,
}

impl Wander<'_> {
    fn is_blocked(&self, walk: Action) -> bool {
        let ahead = self.pose.map(|(cell, heading)| self.map.tile(cell.ahead(walk.bearing().unwrap_or(heading))));
        matches!(ahead, Some(None | Some(Tile::Wall | Tile::Lava | Tile::Box)))
    }

    fn take(&mut self, action: Action) {
        let facing = self.pose.map(|(cell, heading)| (cell, action.bearing().unwrap_or(heading)));
        self.pose = facing.map(|(cell, heading)| match action {
            _ if action.walks() && !self.is_blocked(action) => (cell.ahead(heading), heading),
            Action::Left => (cell, heading.turned_left()),
            Action::Right => (cell, heading.turned_right()),
            _ => (cell, heading),
        });
    }
}
