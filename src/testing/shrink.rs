//! Shrinks a map and its program together, since a shorter corridor fails only with a shorter walk.

use std::ops::Range;

use itertools::Itertools;

use super::draft::{Draft, Parts, body_of};
use super::ranges::{Ranges, Share};
use crate::maze::geometry::{Cell, Heading, Sight, Tick};
use crate::maze::lang::{Action, Statement};
use crate::maze::level::Tile;

/// Each makes a draft smaller or plainer, so shrinking ends.
#[derive(Clone, Debug)]
enum Simplification {
    /// Removes statements from the block at this path of indices.
    Cut(Vec<usize>, Range<usize>),
    /// Puts a statement's body in its place.
    Unwrap(Vec<usize>, usize),
    RepeatLess(Vec<usize>, usize),
    /// Replaces an action by a plainer one.
    Replace(Vec<usize>, usize, Action),
    /// Removes rows or columns.
    Crop(Axis, Range<usize>),
    /// Starts the first robot as it is after its first action, on floor.
    SkipFirstAction,
    /// Makes every time that the level names a tick nearer, to go with a walk that is a tick shorter.
    Hasten,
    Put(Cell, Tile),
    /// Moves a tile onto floor that is nearer to the top left corner, which may empty a row or a column.
    Move(Cell, Cell),
    Rewinds(u32),
    RemoveGate(usize),
    /// Removes a gate, and wires its doors to its first input.
    BypassGate(usize),
    /// Leaves a gate only its first input.
    SimplifyGate(usize),
    NoBumps,
    NoDeadline,
    OpenAtFirst,
}

#[derive(Clone, Copy, Debug)]
enum Axis {
    Rows,
    Columns,
}

/// Stretches of `0..count`, longest first. Those of one and two begin everywhere.
fn stretches(count: usize) -> impl Iterator<Item = Range<usize>> {
    let halves = std::iter::successors(Some(count), |size| Some(size / 2)).take_while(|&size| size > 2);
    let long = halves.flat_map(move |size| (0..count / size).map(move |at| count - (at + 1) * size..count - at * size));
    long.chain([2, 1].into_iter().flat_map(move |size| (size..=count).rev().map(move |end| end - size..end)))
}

/// Values from `least` up to just below `value`, boldest first.
fn lower(least: u32, value: u32) -> impl Iterator<Item = u32> {
    let gaps = std::iter::successors(Some(value.saturating_sub(least)), |gap| Some(gap / 2));
    gaps.take_while(|&gap| gap > 0).map(move |gap| value - gap)
}

/// A draft with more cells and statements than this is not yet worth the many combined simplifications.
const SMALL: usize = 40;

/// What to try on `draft`, boldest first. Those in one list are made together.
fn simplifications(draft: &Draft, ranges: &Ranges) -> Vec<Vec<Simplification>> {
    use Simplification::*;
    let axes = [(Axis::Rows, draft.rows.len()), (Axis::Columns, draft.width())];
    let (mut single, mut plainer, mut cuts) = (Vec::new(), Vec::new(), Vec::new());
    for (path, block) in draft.blocks() {
        single.extend(stretches(block.len()).map(|range| Cut(path.clone(), range)));
        for (index, statement) in block.iter().enumerate() {
            single.extend(matches!(statement, Statement::Repeat(2.., _)).then(|| RepeatLess(path.clone(), index)));
            single.extend(body_of(statement).map(|_| Unwrap(path.clone(), index)));
            if let Statement::Act(action) = *statement {
                let others = [(Action::Sleep, action != Action::Sleep), (Action::Forward, action.bearing().is_some())];
                let others = others.into_iter().filter(|(other, fits)| *fits && ranges.actions.contains(other));
                plainer.extend(others.map(|(other, _)| Replace(path.clone(), index, other)));
                cuts.push(Cut(path.clone(), index..index + 1));
            }
        }
    }
    single.extend(axes.into_iter().flat_map(|(axis, count)| stretches(count).map(move |range| Crop(axis, range))));
    let special = || draft.tiles().filter(|&(_, tile)| tile != Tile::Floor);
    single.extend(special().map(|(cell, _)| Put(cell, Tile::Floor)));
    single.push(SkipFirstAction);
    for (cell, tile) in draft.tiles() {
        if let Tile::Start { heading, energy } = tile {
            single
                .extend(lower(*ranges.energy.start(), energy).map(|energy| Put(cell, Tile::Start { heading, energy })));
        }
    }
    single.extend(lower(*ranges.rewinds.start(), draft.rewinds).map(Rewinds));
    for (number, gate) in draft.gates.iter().enumerate() {
        single.extend([RemoveGate(number), BypassGate(number)]);
        single.extend((gate.inputs().count() > 1).then_some(SimplifyGate(number)));
    }
    single.extend((draft.bumps && ranges.bumps != Share::All).then_some(NoBumps));
    single.extend(draft.deadline.map(|_| NoDeadline));
    single.extend((draft.initial_look == Sight::Closed).then_some(OpenAtFirst));

    let mut all = single.into_iter().chain(plainer).map(|simplification| vec![simplification]).collect_vec();
    let lines = axes.into_iter().flat_map(|(axis, count)| (0..count).map(move |line| Crop(axis, line..line + 1)));
    let lines = lines.collect_vec();
    all.extend(cuts.iter().cartesian_product(&lines).map(|(cut, crop)| vec![cut.clone(), crop.clone()]));
    if draft.area() + draft.length() <= SMALL {
        all.push(vec![SkipFirstAction, Hasten]);
        all.extend(cuts.iter().map(|cut| vec![cut.clone(), Hasten]));
        all.extend(cuts.iter().cartesian_product(&lines).map(|(cut, crop)| vec![cut.clone(), crop.clone(), Hasten]));
        // The later one goes first, which leaves the earlier one's index right.
        all.extend(cuts.iter().array_combinations().map(|[first, second]| vec![second.clone(), first.clone()]));
        for (from, _) in special() {
            let free = draft.tiles().take_while(|&(cell, _)| cell != from).filter(|&(_, tile)| tile == Tile::Floor);
            all.extend(free.map(|(to, _)| vec![Move(from, to)]));
        }
    }
    all
}

/// `tile` with its time a tick nearer, if that is among the chosen tiles too.
fn hastened(tile: Tile, ranges: &Ranges) -> Tile {
    let nearer = |ticks: Tick| ticks - ticks.signum();
    let other = match tile {
        Tile::OpeningTimedDoor { tick } => Tile::OpeningTimedDoor { tick: nearer(tick) },
        Tile::ClosingTimedDoor { tick } => Tile::ClosingTimedDoor { tick: nearer(tick) },
        Tile::TimeGate { tick } => Tile::TimeGate { tick: nearer(tick) },
        Tile::TimePortal { shift } => Tile::TimePortal { shift: nearer(shift) },
        _ => tile,
    };
    if ranges.tiles.contains(&other) { other } else { tile }
}

fn skip_first_action(draft: &mut Draft) -> Option<()> {
    let (cell, Tile::Start { heading, energy }) = draft.starts().next()? else { return None };
    let (next, heading): (Cell, Heading) = match draft.statements.first()? {
        Statement::Act(Action::Forward) => (cell.ahead(heading), heading),
        Statement::Act(Action::Left) => (cell, heading.turned_left()),
        Statement::Act(Action::Right) => (cell, heading.turned_right()),
        Statement::Act(action) => action.bearing().map(|way| (cell.ahead(way), way))?,
        _ => return None,
    };
    draft.tile(next)?;
    draft.put(cell, Tile::Floor);
    draft.put(next, Tile::Start { heading, energy });
    draft.statements.remove(0);
    Some(())
}

impl Simplification {
    fn apply(&self, draft: &mut Draft, ranges: &Ranges) -> Option<()> {
        match *self {
            Simplification::Cut(ref path, ref range) => drop(draft.block(path)?.drain(range.clone())),
            Simplification::Unwrap(ref path, index) => {
                let block = draft.block(path)?;
                let body = body_of(&block[index])?.to_vec();
                block.splice(index..=index, body);
            }
            Simplification::RepeatLess(ref path, index) => {
                let Statement::Repeat(count, _) = &mut draft.block(path)?[index] else { return None };
                *count -= 1;
            }
            Simplification::Replace(ref path, index, action) => draft.block(path)?[index] = action.into(),
            Simplification::Crop(Axis::Rows, ref range) => drop(draft.rows.drain(range.clone())),
            Simplification::Crop(Axis::Columns, ref range) => {
                draft.rows.iter_mut().for_each(|row| drop(row.drain(range.clone())));
            }
            Simplification::SkipFirstAction => skip_first_action(draft)?,
            Simplification::Hasten => {
                draft.rows.iter_mut().flatten().for_each(|tile| *tile = hastened(*tile, ranges));
                draft.deadline = draft.deadline.map(|deadline| (deadline - 1).max(0));
                draft.add_energy(-1, ranges);
            }
            Simplification::Put(cell, tile) => draft.put(cell, tile),
            Simplification::Move(from, to) => {
                draft.put(to, draft.tile(from)?);
                draft.put(from, Tile::Floor);
            }
            Simplification::Rewinds(rewinds) => draft.rewinds = rewinds,
            Simplification::RemoveGate(number) => drop(draft.gates.remove(number)),
            Simplification::BypassGate(number) => {
                let gate = draft.gates.remove(number);
                for tile in draft.rows.iter_mut().flatten().filter(|tile| tile.signal() == Some(gate.signal)) {
                    if let Tile::OpeningDoor { signal } | Tile::ClosingDoor { signal } = tile {
                        *signal = *gate.all.first()?;
                        ranges.tiles.contains(tile).then_some(())?;
                    }
                }
            }
            Simplification::SimplifyGate(number) => {
                draft.gates[number].all.truncate(1);
                draft.gates[number].none.clear();
            }
            Simplification::NoBumps => draft.bumps = false,
            Simplification::NoDeadline => draft.deadline = None,
            Simplification::OpenAtFirst => draft.initial_look = Sight::Open,
        }
        Some(())
    }
}

/// Tries one simplification after another, keeps each that still fails, and ends after a whole round with none kept.
#[derive(Debug)]
pub(super) struct Shrinker {
    parts: Parts,
    /// The smallest draft that is known to fail.
    best: Draft,
    /// Those of the best draft. They are made only when one is asked for.
    simplifications: Option<Vec<Vec<Simplification>>>,
    next: usize,
    tried: usize,
}

impl Shrinker {
    pub fn new(draft: Draft, parts: Parts) -> Shrinker {
        Shrinker { parts, best: draft, simplifications: None, next: 0, tried: 0 }
    }

    /// The next smaller draft to test. It keeps to `ranges`, but may be no case.
    pub fn propose(&mut self, ranges: &Ranges) -> Option<Draft> {
        let all = self.simplifications.get_or_insert_with(|| simplifications(&self.best, ranges));
        while self.tried < all.len() {
            let (at, mut draft) = (self.next % all.len(), self.best.clone());
            (self.next, self.tried) = (at + 1, self.tried + 1);
            let applies = all[at].iter().all(|simplification| simplification.apply(&mut draft, ranges).is_some());
            if applies && draft.keeps_to(ranges, self.parts) {
                return Some(draft);
            }
        }
        None
    }

    /// Goes on from `draft`, which was the last to be proposed, and fails too.
    pub fn keep(&mut self, draft: Draft) {
        // What now has the same place in the list is much like what has just worked.
        (self.best, self.simplifications, self.tried, self.next) = (draft, None, 0, self.next.saturating_sub(1));
    }
}
