//! The inputs that both benchmarks use.

#[path = "../../tests/common/families.rs"]
pub mod families;

use families::Case;

pub const WAREHOUSE: &str = include_str!("../data/warehouse.toml");

/// Each level of Paradox Maze under `NOVIKOV_GAME_LEVELS`, with its solution. None if that is unset.
pub fn game_levels() -> Vec<Case> {
    let Some(root) = std::env::var_os("NOVIKOV_GAME_LEVELS") else {
        println!("skipped the game's levels: NOVIKOV_GAME_LEVELS is not set");
        return Vec::new();
    };
    let mut folders: Vec<_> =
        std::fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    folders.sort();
    let read = |path| std::fs::read_to_string(path).unwrap();
    folders
        .iter()
        .map(|folder| Case { level: read(folder.join("map.csv")), program: read(folder.join("solution.txt")) })
        .collect()
}
