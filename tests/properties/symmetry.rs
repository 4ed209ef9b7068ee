//! Rotating the map or renumbering the signals changes nothing.

use std::collections::BTreeSet;

use novikov::{Action, Cell, Gate, Level, Program, Statement, Tile};
use proptest::prelude::*;

use crate::common::all_timelines;
use crate::common::compare::{Story, stories};
use crate::common::generate::{Case, cases, for_all};
use crate::common::oracle::{Step, turned};

fn rebuilt(level: &Level, rows: Vec<Vec<Tile>>, gates: impl IntoIterator<Item = Gate>) -> Level {
    let builder = Level::builder(rows).rewinds(level.rewinds()).initial_look(level.initial_look());
    let builder = builder.compass(level.compass()).bumps(level.bumps());
    let builder = level.deadline().into_iter().fold(builder, |builder, tick| builder.deadline(tick));
    gates.into_iter().fold(builder, |builder, gate| builder.gate(gate)).build().unwrap()
}

/// The level after a quarter turn to the left.
fn rotated(level: &Level) -> Level {
    let tile = |x, y| match level.tile(Cell::new(x as i32, y as i32)) {
        Tile::Start { heading, energy } => Tile::Start { heading: turned(heading, 1), energy },
        other => other,
    };
    let rows = (0..level.width()).rev().map(|x| (0..level.height()).map(|y| tile(x, y)).collect()).collect();
    rebuilt(level, rows, level.gates().to_vec())
}

/// The compass, turning left.
const RING: [Action; 4] = [Action::East, Action::North, Action::West, Action::South];

fn rotated_action(action: Action) -> Action {
    RING.iter().position(|&other| other == action).map_or(action, |at| RING[(at + 1) % RING.len()])
}

fn rotated_block(block: Vec<Statement>) -> Vec<Statement> {
    let rotated = |statement| match statement {
        Statement::Act(action) => Statement::Act(rotated_action(action)),
        Statement::Repeat(count, body) => Statement::Repeat(count, rotated_block(body)),
        Statement::Forever(body) => Statement::Forever(rotated_block(body)),
        Statement::If(sight, body) => Statement::If(sight, rotated_block(body)),
        Statement::Define(name, body) => Statement::Define(name, rotated_block(body)),
        other => other,
    };
    block.into_iter().map(rotated).collect()
}

type Outline = (BTreeSet<Step>, Vec<(u32, bool)>, bool);

/// Each timeline with its steps changed, and without the numbers of the starts, which follow reading order.
fn outlines(level: &Level, program: &Program, change: impl Fn(Step) -> Step) -> Vec<Outline> {
    let outline = |story: Story| {
        let steps: BTreeSet<_> = story.steps.into_iter().map(|(_, step)| change(step)).collect();
        (steps, story.bits, story.won)
    };
    let mut outlines: Vec<_> = stories(&all_timelines(level, program)).into_iter().map(outline).collect();
    outlines.sort();
    outlines
}

#[test]
fn rotating_the_map_rotates_the_timelines() {
    for_all(400, cases(), |Case { level, program }| {
        let turn_cell = |Cell { x, y }| Cell::new(y, level.width() as i32 - 1 - x);
        let turn = |step: Step| Step {
            action: rotated_action(step.action),
            cell: turn_cell(step.cell),
            heading: turned(step.heading, 1),
            landing: step.landing.map(|(cell, tick)| (turn_cell(cell), tick)),
            ..step
        };
        let rotated_program = Program::from_statements(&rotated_block(program.statements())).unwrap();
        assert_eq!(outlines(&rotated(&level), &rotated_program, |step| step), outlines(&level, &program, turn));
    });
}

fn renumbered(level: &Level, numbers: &[u32]) -> Level {
    let new = |signal: &u32| numbers[*signal as usize];
    let tile = |mut tile| {
        if let Tile::Button { signal }
        | Tile::OnToggle { signal }
        | Tile::OffToggle { signal }
        | Tile::OpeningDoor { signal }
        | Tile::ClosingDoor { signal }
        | Tile::Plate { signal }
        | Tile::TimedButton { signal, .. }
        | Tile::Switch { signal } = &mut tile
        {
            *signal = new(signal);
        }
        tile
    };
    let gate = |old: &Gate| {
        let gate = Gate::new(new(&old.signal), old.all.iter().map(new)).unless(old.none.iter().map(new));
        if old.latch { gate.latching() } else { gate }
    };
    let rows = level.rows().map(|row| row.iter().copied().map(tile).collect()).collect();
    rebuilt(level, rows, level.gates().iter().rev().map(gate))
}

#[test]
fn renumbering_the_signals_changes_nothing() {
    let numbers = Just(vec![0, 1, 2, 3, 128, u32::MAX]).prop_shuffle();
    for_all(400, (cases(), numbers), |(Case { level, program }, numbers)| {
        let after = all_timelines(&renumbered(&level, &numbers), &program);
        assert_eq!(stories(&after), stories(&all_timelines(&level, &program)));
    });
}
