//! The debts of a recording that is played as it was lived, tied to the moments and legs of its playback.

use serde::Serialize;

use super::playback::Playback;
use crate::maze::explain::Actor;
use crate::maze::game::{Debt, Deed};
use crate::maze::geometry::{Cell, Tick};

#[derive(Clone, Debug, Serialize)]
pub(super) struct DrawnDebt {
    cell: Cell,
    read: DrawnDeed,
    spoiled: Option<DrawnDeed>,
}

#[derive(Clone, Debug, Serialize)]
struct DrawnDeed {
    text: String,
    at: usize,
    leg: Option<usize>,
}

/// The ticks that the playback must have a moment for.
pub(super) fn ticks(debts: &[Debt]) -> Vec<Tick> {
    let deeds = debts.iter().flat_map(|debt| debt.spoiled_by.into_iter().chain([debt.read_by]));
    deeds.map(|deed| deed.tick).chain(debts.iter().filter_map(|debt| debt.fact.tick())).collect()
}

impl DrawnDebt {
    pub fn new(debt: &Debt, playback: &Playback) -> DrawnDebt {
        let legs = |deed: Deed| playback.legs_of(Actor { robot: 0, generation: deed.generation, stays: 0 });
        let draw = |deed: Deed, text| {
            let leg = legs(deed).find(|(_, leg)| (leg.first().tick..=leg.last().tick).contains(&deed.tick));
            DrawnDeed { text, at: playback.clock.moment(deed.tick), leg: leg.map(|(number, _)| number) }
        };
        let spoiled = debt.spoiled_by.map(|deed| {
            let Deed { action, cell, tick, .. } = deed;
            let whose = legs(deed).next().map_or(String::new(), |(_, leg)| format!(" of self {}", leg.nth_self));
            draw(deed, format!("Spoiled by the `{action}`{whose} at {cell} at tick {tick}."))
        });
        DrawnDebt { cell: debt.cell, read: draw(debt.read_by, debt.text.clone()), spoiled }
    }
}
