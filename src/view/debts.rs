//! The debts of a recording that is played as it was lived, tied to the moments and legs of its playback.

use serde::Serialize;

use super::playback::Playback;
use crate::explain::Actor;
use crate::game::{Debt, Deed};
use crate::geometry::{Cell, Tick};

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
        let draw = |Deed { generation, tick, .. }: Deed, text| {
            let mut legs = playback.legs_of(Actor { robot: 0, generation });
            let leg = legs.find(|(_, leg)| (leg.first().tick..=leg.last().tick).contains(&tick));
            DrawnDeed { text, at: playback.clock.moment(tick), leg: leg.map(|(number, _)| number) }
        };
        let spoiled = debt.spoiled_by.map(|deed| {
            let Deed { action, generation, cell, tick, .. } = deed;
            draw(deed, format!("Spoiled by the `{action}` of self {} at {cell} at tick {tick}.", generation + 1))
        });
        DrawnDebt { cell: debt.cell, read: draw(debt.read_by, debt.text.clone()), spoiled }
    }
}
