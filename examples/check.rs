//! Checks two programs on the Newcomb level, and lists their timelines: `cargo run --example check`.

use novikov::{Error, Level, Limits, Program, render};

fn main() -> Result<(), Error> {
    let level = Level::parse(include_str!("../levels/newcomb.toml"))?;
    let solution = level.solution().expect("this level has a solution");
    let without_the_branch = include_str!("../levels/programs/newcomb-no-branch.robot");
    let limits = Limits::default();

    for text in [solution, without_the_branch] {
        let program = Program::parse(text)?;
        let report = novikov::check(&level, &program, &limits)?;
        println!("{}: {}", report.verdict, render::reason(&report));
        for timeline in novikov::timelines(&level, &program, &limits)? {
            println!("  {}", render::summary(&timeline?));
        }
        println!("{}", render::path_map(&level, report.witness.as_ref()));
    }
    Ok(())
}
