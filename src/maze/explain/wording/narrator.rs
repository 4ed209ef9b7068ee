//! What all accounts of one level and program share.

use indexmap::IndexMap;

use super::phrases::Names;
use super::table::Table;
use crate::base::sort::CompactSort;
use crate::base::text::and_list;
use crate::maze::analysis;
use crate::maze::explain::event::{CausalGraph, Event};
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::Claim;

const MOST_LISTED: usize = 3;

pub(super) type Lines = Vec<String>;

/// The first few of `items`, as "a, b and c".
pub(super) fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    let mut told: Vec<String> = items.take(MOST_LISTED).collect();
    told.extend((count > MOST_LISTED).then(|| format!("{} more", count - MOST_LISTED)));
    and_list(&told)
}

/// Some ticks, as " at ticks 2, 6 to 9 and 12".
pub(super) fn at_ticks(mut ticks: Vec<Tick>) -> String {
    ticks.order();
    let stretch = |ticks: &[Tick]| match ticks {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        _ => ticks.iter().map(Tick::to_string).collect(),
    };
    let stretches: Vec<_> = ticks.chunk_by(|one, next| one + 1 == *next).flat_map(stretch).collect();
    match ticks[..] {
        [] => String::new(),
        [only] => format!(" at tick {only}"),
        [first, .., last] if stretches.len() > MOST_LISTED => {
            format!(" at {} ticks from {first} to {last}", ticks.len())
        }
        _ => format!(" at ticks {}", list(stretches.into_iter())),
    }
}

/// Words for the parts of an explanation of one level and program.
pub(crate) struct Narrator<'n> {
    pub(super) names: Names,
    pub(super) level: &'n Level,
    pub(super) program: &'n Program,
    /// Whether a run can contradict itself at all.
    pub(super) allows_paradox: bool,
}

impl<'n> Narrator<'n> {
    pub fn new(level: &'n Level, program: &'n Program) -> Narrator<'n> {
        let allows_paradox = analysis::allows_paradox(level);
        Narrator { names: Names::of(level).for_program(program), level, program, allows_paradox }
    }

    /// What happens in `event`, without its tick or its self.
    pub fn phrase(&self, event: &Event) -> String {
        self.names.phrase(event)
    }

    /// The first few of `claims`, with those that differ only in their tick as one.
    pub fn claims(&self, claims: &[Claim]) -> String {
        let mut ticks: IndexMap<Claim, Vec<Tick>> = IndexMap::new();
        claims.iter().for_each(|claim| ticks.entry(claim.without_tick()).or_default().extend(claim.fact.tick()));
        list(ticks.into_iter().map(|(claim, ticks)| self.names.state(claim.fact, claim.value) + &at_ticks(ticks)))
    }

    pub(super) fn table<'t>(&'t self, graph: &'t CausalGraph) -> Table<'t> {
        Table::new(&self.names, self.program, graph)
    }
}
