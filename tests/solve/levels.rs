//! The project's own levels, and those of Paradox Maze, solved from the map alone.

use std::path::Path;

use novikov::solve::{Options, Solution};
use novikov::{Level, Program};

use crate::{listed_cost, solve_within};

/// Solves `level`, and checks the result against its author's program.
fn solve_against(level: Level, authors: &Program, mebibytes: usize) -> Option<Solution> {
    let level = level.without_solution();
    let outcome = solve_within(&level, &Options::default(), mebibytes)?;
    let found = outcome.solution().unwrap_or_else(|| panic!("{outcome:?} for {level:?}"));
    assert_eq!(found.cost, listed_cost(&level, &found.program), "{level:?}");
    assert!(!found.is_minimal || found.cost <= listed_cost(&level, authors), "{level:?}");
    Some(found.clone())
}

fn solve_own(name: &str) -> Solution {
    let level = Level::load(format!("levels/{name}.toml")).unwrap();
    let authors = Program::parse(level.solution().unwrap()).unwrap();
    solve_against(level, &authors, 12).unwrap_or_else(|| panic!("{name} is not solved"))
}

#[test]
fn newcombs_door_gets_a_branch_that_never_runs() {
    let found = solve_own("newcomb");
    assert!(found.is_minimal && found.program.source().contains("look;"));
}

#[test]
fn two_hands_gets_a_ghost() {
    assert!(solve_own("two-hands").program.source().contains("rewind;"));
}

#[test]
fn first_box_gets_its_box_carried() {
    let found = solve_own("first-box");
    assert!(found.is_minimal && found.program.source().contains("drop"));
}

#[test]
fn message_gets_its_bit_sent_back() {
    assert_eq!(solve_own("message").cost, 11);
}

#[test]
#[ignore = "needs Paradox Maze's levels in the folder NOVIKOV_GAME_LEVELS"]
fn the_games_levels_are_solved() {
    let folder = std::env::var_os("NOVIKOV_GAME_LEVELS").expect("NOVIKOV_GAME_LEVELS is set");
    let (mut solved, mut unsolved) = (Vec::new(), Vec::new());
    for entry in Path::new(&folder).read_dir().unwrap().map(Result::unwrap).filter(|entry| entry.path().is_dir()) {
        let level = Level::load(entry.path().join("map.csv")).unwrap();
        let found = solve_against(level, &Program::load(entry.path().join("solution.txt")).unwrap(), 64);
        if found.is_some() { &mut solved } else { &mut unsolved }.push(entry.file_name());
    }
    println!("{} solved; unsolved: {unsolved:?}", solved.len());
    assert!(solved.len() >= 75);
    assert!(["4-6", "4-12", "5-4", "5-7", "6-2"].iter().all(|&name| solved.contains(&name.into())));
}
