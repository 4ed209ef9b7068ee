//! Tests a small game engine against the solver, and shrinks its fault to a few cells.
//!
//! `cargo run --example faulty_engine`

use novikov::testing::{Generator, Life, Move, Outcome, Run};
use novikov::{Action, Cell, Error, Heading, Level, Program, Statement, Tile};

/// A game engine for one robot, with walls, targets, toggles and doors.
struct Engine {
    /// The fault is to test for a crash only after a move, so that a door never closes on a robot.
    is_faulty: bool,
}

impl Engine {
    /// With no way back in time, there is always one timeline.
    fn run(&self, level: &Level, program: &Program) -> Run {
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
        let (mut statements, mut is_on, mut steps) = (program.statements().into_iter(), false, Vec::new());
        for now in 1..=i64::from(energy) {
            let before = cell;
            match statements.next() {
                Some(Statement::Act(Action::Forward)) => cell = Cell::new(cell.x + dx, cell.y + dy),
                Some(Statement::Act(Action::Left)) => (dx, dy) = (dy, -dx),
                Some(Statement::Act(Action::Right)) => (dx, dy) = (-dy, dx),
                _ => {}
            }
            steps.push(Move::new(now, cell));
            let is_deadly = match level.tile(cell) {
                Tile::Wall => true,
                Tile::OpeningDoor { .. } => !is_on,
                Tile::OpeningTimedDoor { tick } => now < tick,
                Tile::ClosingTimedDoor { tick } => now >= tick,
                _ => false,
            };
            if is_deadly && (cell != before || !self.is_faulty) {
                return Run::new(false, [Life::new(steps)]);
            }
            is_on |= matches!(level.tile(cell), Tile::OnToggle { .. });
            targets.retain(|&target| target != cell);
        }
        Run::new(targets.is_empty(), [Life::new(steps)])
    }

    fn test(&self, seed: u64) -> Result<Outcome, Error> {
        let tiles = ["#", "@", "+:0", "[:0", "(:3", "):4"].map(|text| text.parse().expect("it is a tile"));
        let generator = Generator::default()
            .width(1..=8)
            .height(1..=6)
            .tiles(tiles)
            .robots(1)
            .rewinds(0)
            .actions([Action::Forward, Action::Left, Action::Right, Action::Sleep])
            .without_control_flow();
        generator.test(256, seed, |level, program| vec![self.run(level, program)])
    }
}

fn main() -> Result<(), Error> {
    print!("{}", Engine { is_faulty: true }.test(1)?);
    Ok(())
}

#[test]
fn the_fault_shrinks_to_two_cells_and_one_step_from_any_seed() {
    for seed in 0..30 {
        let case = Engine { is_faulty: true }.test(seed).unwrap().failure.expect("the fault is found").case;
        let size = (case.level.width() * case.level.height(), case.program.source());
        assert_eq!(size, (2, "fd;\n"), "seed {seed}: {:?}", case.level);
    }
}

#[test]
fn the_mended_engine_agrees_with_the_solver() {
    assert_eq!(Engine { is_faulty: false }.test(1).unwrap().failure, None);
}
