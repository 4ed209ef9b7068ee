//! Shrinks a map and its program together, since a shorter corridor fails only with a shorter walk.

use std::ops::Range;
use std::sync::Arc;

use proptest::strategy::ValueTree;

use super::draft::{Draft, body_of, length};
use super::ranges::Ranges;
use crate::base::diagnostic::Diagnostic;
use crate::maze::geometry::Cell;
use crate::maze::lang::{Action, Statement};
use crate::maze::level::Tile;

/// Each makes a draft smaller, so shrinking ends.
#[derive(Clone)]
enum Simplification {
    /// Removes statements from the block at this path of indices.
    Cut(Vec<usize>, Range<usize>),
    /// Puts a statement's body in its place.
    Unwrap(Vec<usize>, usize),
    RepeatLess(Vec<usize>, usize),
    /// Removes rows or columns, and perhaps one outermost statement that walked across them.
    Crop(Axis, Range<usize>, Option<usize>),
    /// Starts the first robot as it is after its first action, on floor.
    SkipFirstAction,
    Put(Cell, Tile),
    Rewinds(u32),
    RemoveGate(usize),
    /// Leaves a gate only its first input.
    SimplifyGate(usize),
}

#[derive(Clone, Copy)]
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

fn add_block_edits(block: &mut [Statement], path: &[usize], edits: &mut Vec<Simplification>) {
    edits.extend(stretches(block.len()).map(|range| Simplification::Cut(path.into(), range)));
    for (index, statement) in block.iter_mut().enumerate() {
        if matches!(statement, Statement::Repeat(2.., _)) {
            edits.push(Simplification::RepeatLess(path.into(), index));
        }
        if let Some(body) = body_of(statement) {
            edits.push(Simplification::Unwrap(path.into(), index));
            add_block_edits(body, &[path, &[index]].concat(), edits);
        }
    }
}

fn edits_of(draft: &mut Draft, ranges: &Ranges) -> Vec<Simplification> {
    let axes = [(Axis::Rows, draft.rows.len()), (Axis::Columns, draft.width())];
    let mut edits = Vec::new();
    add_block_edits(&mut draft.statements, &[], &mut edits);
    for (axis, count) in axes {
        edits.extend(stretches(count).map(|range| Simplification::Crop(axis, range, None)));
    }
    edits.extend(
        draft.tiles().filter(|&(_, tile)| tile != Tile::Floor).map(|(cell, _)| Simplification::Put(cell, Tile::Floor)),
    );
    edits.push(Simplification::SkipFirstAction);
    for step in (0..draft.statements.len())
        .filter(|&step| matches!(draft.statements[step], Statement::Act(action) if action.walks()))
    {
        for (axis, count) in axes {
            edits.extend((0..count).map(|line| Simplification::Crop(axis, line..line + 1, Some(step))));
        }
    }
    for (cell, tile) in draft.tiles() {
        if let Tile::Start { heading, energy } = tile {
            edits.extend(
                lower(*ranges.energy.start(), energy)
                    .map(|energy| Simplification::Put(cell, Tile::Start { heading, energy })),
            );
        }
    }
    edits.extend(lower(*ranges.rewinds.start(), draft.rewinds).map(Simplification::Rewinds));
    for (number, gate) in draft.gates.iter().enumerate() {
        edits.extend((draft.gates.len() > *ranges.gates.start()).then_some(Simplification::RemoveGate(number)));
        edits.extend((gate.inputs().count() > 1).then_some(Simplification::SimplifyGate(number)));
    }
    edits
}

fn block_at<'d>(draft: &'d mut Draft, path: &[usize]) -> Option<&'d mut Vec<Statement>> {
    path.iter().try_fold(&mut draft.statements, |block, &index| body_of(&mut block[index]))
}

impl Simplification {
    fn apply(self, mut draft: Draft) -> Option<Draft> {
        match self {
            Simplification::Cut(path, range) => drop(block_at(&mut draft, &path)?.drain(range)),
            Simplification::Unwrap(path, index) => {
                let block = block_at(&mut draft, &path)?;
                let body = std::mem::take(body_of(&mut block[index])?);
                block.splice(index..=index, body);
            }
            Simplification::RepeatLess(path, index) => {
                let Statement::Repeat(count, _) = &mut block_at(&mut draft, &path)?[index] else { return None };
                *count -= 1;
            }
            Simplification::Crop(axis, range, step) => {
                match axis {
                    Axis::Rows => drop(draft.rows.drain(range)),
                    Axis::Columns => draft.rows.iter_mut().for_each(|row| drop(row.drain(range.clone()))),
                }
                if let Some(step) = step {
                    draft.statements.remove(step);
                }
            }
            Simplification::SkipFirstAction => {
                let (cell, Tile::Start { heading, energy }) = draft.starts().next()? else { return None };
                let (next, heading) = match draft.statements.first()? {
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
            }
            Simplification::Put(cell, tile) => draft.put(cell, tile),
            Simplification::Rewinds(rewinds) => draft.rewinds = rewinds,
            Simplification::RemoveGate(number) => drop(draft.gates.remove(number)),
            Simplification::SimplifyGate(number) => {
                draft.gates[number].all.truncate(1);
                draft.gates[number].none.clear();
            }
        }
        Some(draft)
    }
}

pub(super) type Build<T> = fn(&Draft) -> Result<T, Diagnostic>;

/// Tries one edit after another, keeps each that still fails, and ends after a whole round with none kept.
pub(super) struct Shrinker<T> {
    ranges: Arc<Ranges>,
    build: Build<T>,
    /// The smallest draft that is known to fail.
    best: (Draft, T),
    /// The draft that is being tested, if it is not the best.
    trial: Option<(Draft, T)>,
    /// Those of the best draft. They are made only once a test has failed.
    edits: Option<Vec<Simplification>>,
    next: usize,
    tried: usize,
}

impl<T> Shrinker<T> {
    pub fn new(ranges: Arc<Ranges>, build: Build<T>, draft: Draft, value: T) -> Shrinker<T> {
        Shrinker { ranges, build, best: (draft, value), trial: None, edits: None, next: 0, tried: 0 }
    }

    fn advance(&mut self) -> bool {
        let Shrinker { ranges, build, best: (best, _), next, tried, .. } = self;
        let edits = self.edits.get_or_insert_with(|| edits_of(best, ranges));
        let sizes = |draft: &mut Draft| {
            [draft.width(), draft.rows.len(), draft.starts().count(), length(&mut draft.statements)]
        };
        let (before, bounds) = (sizes(best), [&ranges.width, &ranges.height, &ranges.robots, &ranges.length]);
        self.trial = None;
        while self.trial.is_none() && *tried < edits.len() {
            let edit = edits[*next % edits.len()].clone();
            (*next, *tried) = (*next % edits.len() + 1, *tried + 1);
            let Some(mut draft) = edit.apply(best.clone()) else { continue };
            // A size that is 0 because the strategy has no such part stays as it was.
            let after = sizes(&mut draft);
            if (0..after.len()).all(|at| after[at] == before[at] || bounds[at].contains(&after[at])) {
                self.trial = build(&draft).ok().map(|value| (draft, value));
            }
        }
        self.trial.is_some()
    }
}

impl<T: Clone + std::fmt::Debug> ValueTree for Shrinker<T> {
    type Value = T;

    fn current(&self) -> T {
        self.trial.as_ref().unwrap_or(&self.best).1.clone()
    }

    fn simplify(&mut self) -> bool {
        if let Some(failing) = self.trial.take() {
            // The edit that now has the same place in the list is much like the one that just worked.
            (self.best, self.edits, self.tried, self.next) = (failing, None, 0, self.next - 1);
        }
        self.advance()
    }

    /// Going back to the best draft counts as a change, or a tuple would stop before it shrinks its other parts.
    fn complicate(&mut self) -> bool {
        let had_trial = self.trial.is_some();
        if had_trial {
            self.advance();
        }
        had_trial
    }
}
