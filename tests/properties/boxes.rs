//! A box is never made or lost except by the rules.

use std::collections::BTreeMap;

use novikov::{Action, Tick, Tile, Timeline};
use proptest::prop_oneof;

use crate::common::generate::{BOXES_AND_CROWDS, BOXES_AND_REWINDS, BOXES_AND_TIME_TILES, IDLERS_WITH_BOXES};
use crate::common::oracle::{ahead, cells};
use crate::for_timelines;

#[test]
fn boxes_are_conserved() {
    let [a, b, c, d] = [BOXES_AND_CROWDS, BOXES_AND_REWINDS, BOXES_AND_TIME_TILES, IDLERS_WITH_BOXES];
    for_timelines(600, prop_oneof![a.cases(), b.cases(), c.cases(), d.cases()], assert_conserved);
}

fn assert_conserved(timeline: &Timeline) {
    // Whether a box was put down or picked up, by tick and cell.
    let mut moves = BTreeMap::new();
    let mut carried_off = 0;
    for robot in timeline.robots() {
        let mut holding = false;
        for step in robot.actions() {
            if step.holding != holding {
                assert_eq!(step.action, if holding { Action::Drop } else { Action::Grab });
                let other = moves.insert((step.tick, ahead(step.cell, step.heading)), holding);
                assert_eq!(other, None, "two robots moved a box in one cell at one tick");
            }
            holding = step.holding;
        }
        carried_off += usize::from(holding);
    }

    let mut resting: Vec<_> = cells(timeline.level()).filter(|&(_, tile)| tile == Tile::Box).map(|at| at.0).collect();
    let on_the_map = resting.len();
    resting.sort();
    assert_eq!(timeline.world_at(Tick::MIN).boxes, resting);
    for tick in timeline.ticks() {
        for (&(_, cell), &dropped) in moves.iter().filter(|&(&(when, _), _)| when == tick) {
            match (resting.binary_search(&cell), dropped) {
                (Err(at), true) => resting.insert(at, cell),
                (Ok(at), false) => drop(resting.remove(at)),
                _ => panic!("at tick {tick}, a box was put on another or taken from nowhere at {cell}"),
            }
        }
        assert_eq!(timeline.world_at(tick).boxes, resting, "at tick {tick}");
    }
    assert_eq!(timeline.world_at(Tick::MAX).boxes.len() + carried_off, on_the_map);
}
