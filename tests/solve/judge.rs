//! What the brute-force oracle makes of programs, and every small program to show it.

use novikov::{Cell, Level, LevelBuilder, Program, Tile};
use proptest::prelude::*;
use proptest::strategy::Union;

use crate::common::generate::Flavour;
use crate::common::oracle;

/// The cost of `program` if it wins, and `None` inside if it doesn't. `None` if the oracle gives up.
pub fn judge(level: &Level, program: &Program) -> Option<Option<u32>> {
    oracle::cost_without(level, program, &[])
}

/// The level with other tiles, and without its gates.
fn retiled(level: &Level, retile: impl Fn(Cell, Tile) -> Tile) -> LevelBuilder {
    let tiles: Vec<_> = oracle::cells(level).map(|(cell, tile)| retile(cell, tile)).collect();
    let builder = Level::builder(tiles.chunks(level.width()).map(<[Tile]>::to_vec));
    let builder = builder.rewinds(level.rewinds()).initial_look(level.initial_look());
    let builder = builder.compass(level.compass()).bumps(level.bumps());
    level.deadline().into_iter().fold(builder, LevelBuilder::deadline)
}

/// The level with targets on `cells` and nowhere else.
pub fn with_targets(level: &Level, cells: &[Cell]) -> Level {
    let builder = retiled(level, |cell, tile| match tile {
        Tile::Start { .. } => tile,
        _ if cells.contains(&cell) => Tile::Target,
        Tile::Target => Tile::Floor,
        _ => tile,
    });
    level.gates().iter().cloned().fold(builder, LevelBuilder::gate).build().unwrap()
}

/// Levels with little energy, and one target near the corner.
pub fn tiny_levels(flavours: impl Iterator<Item = Flavour>) -> impl Strategy<Value = Level> {
    let tiny = flavours.map(|flavour| Flavour { energy: 2..=6, ..flavour }.levels());
    (Union::new(tiny), 2..5_i32, 0..2_i32).prop_map(|(level, x, y)| {
        with_targets(&level, &[Cell::new(x.min(level.width() as i32 - 1), y.min(level.height() as i32 - 1))])
    })
}

/// Every tree of at most `size` actions, as text. Each branch ends in `stop` or in a fault.
fn trees(size: usize, actions: &[&str]) -> Vec<String> {
    let mut of_size: Vec<Vec<String>> = vec![vec!["stop;".into(), "fun(unset);".into()]];
    for size in 1..=size {
        let mut trees: Vec<_> = actions
            .iter()
            .flat_map(|action| of_size[size - 1].iter().map(move |rest| format!("{action};{rest}")))
            .collect();
        for (opens, closeds) in of_size.iter().zip(of_size.iter().rev()) {
            for open in opens {
                let others = closeds.iter().filter(|&closed| closed != open);
                trees.extend(others.map(|closed| format!("look;ifOpen{{{open}}}{closed}")));
            }
        }
        of_size.push(trees);
    }
    of_size.concat()
}

pub struct SmallPrograms {
    walks: Vec<Program>,
    hauls: Vec<Program>,
    steers: Vec<Program>,
}

impl SmallPrograms {
    pub fn new() -> SmallPrograms {
        let parse = |size, actions| -> Vec<_> {
            trees(size, actions).iter().map(|tree| Program::parse(&format!("{tree}def(unset){{}}")).unwrap()).collect()
        };
        let all = ["fd", "lt", "rt", "sleep", "record", "rewind", "grab", "drop", "north", "south", "east", "west"];
        SmallPrograms { walks: parse(4, &all[..4]), hauls: parse(3, &all[..8]), steers: parse(3, &all) }
    }

    /// Those with the actions that `level` has a use for.
    pub fn for_level(&self, level: &Level) -> &[Program] {
        if level.compass() {
            &self.steers
        } else if level.rewinds() > 0 || oracle::cells(level).any(|(_, tile)| tile == Tile::Box) {
            &self.hauls
        } else {
            &self.walks
        }
    }
}
