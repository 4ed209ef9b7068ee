//! Tests a small game engine against the solver, and shrinks its fault to a few cells.
//!
//! `cargo run --example faulty_engine --features proptest`

use novikov::testing::Generator;
use novikov::{Action, Cell, Heading, Level, Limits, Program, Statement, Tile, Verdict, explain};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};

/// A game engine for one robot, with walls, targets, toggles and doors.
struct Engine {
    /// The fault is to test for a crash only after a move, so that a door never closes on a robot.
    is_faulty: bool,
}

impl Engine {
    fn wins(&self, level: &Level, program: &Program) -> bool {
        let cells = || (0..level.height() as i32).flat_map(|y| (0..level.width() as i32).map(move |x| Cell::new(x, y)));
        let mut targets: Vec<Cell> = cells().filter(|&cell| level.tile(cell) == Tile::Target).collect();
        let start = cells().find_map(|cell| match level.tile(cell) {
            Tile::Start { heading, energy } => Some((cell, heading, energy)),
            _ => None,
        });
        let (mut cell, heading, energy) = start.expect("every level has a start");
        let (mut dx, mut dy) = match heading {
            Heading::Right => (1, 0),
            Heading::Up => (0, -1),
            Heading::Left => (-1, 0),
            Heading::Down => (0, 1),
        };
        let (mut statements, mut is_on) = (program.statements().into_iter(), false);
        for now in 1..=i64::from(energy) {
            let before = cell;
            match statements.next() {
                Some(Statement::Act(Action::Forward)) => cell = Cell::new(cell.x + dx, cell.y + dy),
                Some(Statement::Act(Action::Left)) => (dx, dy) = (dy, -dx),
                Some(Statement::Act(Action::Right)) => (dx, dy) = (-dy, dx),
                _ => {}
            }
            let is_deadly = match level.tile(cell) {
                Tile::Wall => true,
                Tile::OpeningDoor { .. } => !is_on,
                Tile::OpeningTimedDoor { tick } => now < tick,
                Tile::ClosingTimedDoor { tick } => now >= tick,
                _ => false,
            };
            if is_deadly && (cell != before || !self.is_faulty) {
                return false;
            }
            is_on |= matches!(level.tile(cell), Tile::OnToggle { .. });
            targets.retain(|&target| target != cell);
        }
        targets.is_empty()
    }

    /// The smallest case found on which the engine and the solver disagree.
    fn disagreement(&self, seed: u64) -> Option<(Level, Program)> {
        let tiles = ["#", "@", "+:0", "[:0", "(:3", "):4"].map(|text| text.parse().expect("it is a tile"));
        let generator = Generator::default()
            .width(1..=8)
            .height(1..=6)
            .tiles(tiles)
            .robots(1)
            .rewinds(0)
            .actions([Action::Forward, Action::Left, Action::Right, Action::Sleep])
            .without_control_flow();
        let config = ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(seed),
            failure_persistence: None,
            ..ProptestConfig::default()
        };
        let result = TestRunner::new(config).run(&generator.cases(), |(level, program)| {
            let verdict = novikov::check(&level, &program, &Limits::default())?.verdict;
            prop_assert_eq!(self.wins(&level, &program), verdict == Verdict::Win);
            Ok(())
        });
        match result {
            Ok(()) => None,
            Err(TestError::Fail(_, case)) => Some(case),
            Err(TestError::Abort(reason)) => panic!("{reason}"),
        }
    }
}

fn main() -> Result<(), novikov::Error> {
    let engine = Engine { is_faulty: true };
    let Some((level, program)) = engine.disagreement(1) else {
        println!("The engine agrees with the solver.");
        return Ok(());
    };
    println!("The engine says that this is {}:\n", if engine.wins(&level, &program) { "won" } else { "lost" });
    println!("{}\n{program}\nThe solver says:\n", level.to_csv()?);
    print!("{}", explain::text(&explain::explain(&level, &program, &Limits::default())?));
    Ok(())
}

#[test]
fn the_fault_shrinks_to_two_cells_and_one_step_from_any_seed() {
    for seed in 0..30 {
        let (level, program) = Engine { is_faulty: true }.disagreement(seed).expect("the fault is found");
        assert_eq!((level.width() * level.height(), program.source()), (2, "fd;\n"), "seed {seed}: {level:?}");
    }
}

#[test]
fn the_mended_engine_agrees_with_the_solver() {
    assert_eq!(Engine { is_faulty: false }.disagreement(1), None);
}
