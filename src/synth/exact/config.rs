//! Search configurations: the ways in which a search trades completeness for speed. They are weighted A*, pruning by
//! novelty as in width-based planning, and penalties for what seldom helps.
//!
//! None of them can make an answer wrong: a search that has left something out says so, and proves nothing.

use rustc_hash::FxHashMap;

use super::belief::{Belief, Order, Orders};
use super::context::SearchContext;
use super::scenario::{Scenario, SteeredRobot, hash_of};
use crate::maze::analysis::Analysis;
use crate::maze::lang::Action;
use crate::maze::level::Tile;
use crate::maze::rules::action::State;
use crate::maze::rules::facts::{Effect, Fact, WorldEvent};
use crate::maze::rules::terrain::{self, Condition};
use crate::maze::timeline::history::Answers;

/// The weight of an action that has been taken.
pub(super) const PLAIN: u64 = 8;

#[derive(Clone, Copy)]
pub(crate) struct SearchConfig {
    /// The steps of robots in one turn, which sets its share beside the other configurations.
    pub effort_per_turn: u64,
    /// The weight of an action that is still needed, where one that has been taken has [`PLAIN`].
    pub heuristic_weight: u64,
    /// How many beliefs that look alike a region expands. `None` leaves nothing out.
    pub width: Option<u32>,
    /// A search that fails at this width leaves the rest to the exact one.
    pub widest: u32,
    /// At width 1, the most forks in a row on facts other than hidden bits.
    pub time_forks: u32,
    /// It allows one more each time that the width has doubled so often.
    pub doublings_per_fork: u32,
    /// The actions by which such a fork is put behind plain steps.
    pub fork_delay: u64,
    /// Whether beliefs look alike only if their timing does.
    pub minds_ticks: bool,
    /// Whether it heads for signals that have not been on, and wastes no moves on crashes or on boxes off plates.
    pub is_curious: bool,
    /// The actions that a curious search takes each signal to be away, until it has been on.
    pub signal_worth: u64,
    /// The actions that it adds for each `record`, which multiplies the beliefs by all places and ticks, and for
    /// each step in which a helper dawdles.
    pub detour_price: u64,
    /// Beyond this width it tries every move.
    pub thrifty_width: u32,
    /// Whether a region's actions count only from its own start, so that the search stays with a fork once it is made.
    pub commits: bool,
    /// Whether it holds each turn and sleep against a robot that has no target in reach, and so can only help.
    pub is_direct: bool,
}

/// What a curious search holds against the way to a belief.
#[derive(Clone, Copy)]
pub(super) struct Penalty {
    dark_signals: u32,
    detours: u32,
}

/// How many beliefs with each trait a region has expanded.
#[derive(Default)]
pub(super) struct NoveltyCounts(FxHashMap<u64, u32>);

impl SearchConfig {
    /// Plain A*, which leaves nothing out.
    pub const EXACT: SearchConfig = SearchConfig {
        effort_per_turn: 4000,
        heuristic_weight: PLAIN,
        width: None,
        widest: 1 << 16,
        time_forks: 2,
        doublings_per_fork: 3,
        fork_delay: 2,
        minds_ticks: false,
        is_curious: false,
        signal_worth: 12,
        detour_price: 8,
        thrifty_width: 16,
        commits: false,
        is_direct: false,
    };

    /// Those that suit a level. The first is exact; the others find sooner.
    pub fn all_for(analysis: &Analysis) -> Vec<SearchConfig> {
        let exact = SearchConfig::EXACT;
        let narrow = SearchConfig { effort_per_turn: 1000, width: Some(1), ..exact };
        let greedy = SearchConfig { effort_per_turn: 500, heuristic_weight: PLAIN * 3, commits: true, ..narrow };
        if !analysis.is_reactive() {
            return vec![exact, greedy, SearchConfig { effort_per_turn: 1500, heuristic_weight: PLAIN + 2, ..narrow }];
        }
        let curious =
            SearchConfig { effort_per_turn: 1500, is_curious: true, minds_ticks: true, time_forks: 0, ..narrow };
        let forking = SearchConfig { effort_per_turn: 700, time_forks: 1, ..curious };
        let mut all = vec![exact, greedy, narrow, curious, forking, SearchConfig { minds_ticks: false, ..forking }];
        if !analysis.has_lone_robot() {
            all.push(SearchConfig { effort_per_turn: 2000, is_curious: true, is_direct: true, ..exact });
        }
        all
    }

    /// The penalty of `belief`, which `step` led to from another with its own.
    pub(super) fn penalty(
        &self,
        context: &SearchContext,
        belief: &Belief,
        step: Option<(&Belief, Penalty, Orders)>,
    ) -> Penalty {
        if !self.is_curious {
            return Penalty { dark_signals: 0, detours: 0 };
        }
        let dark = |scenario: &Scenario| context.level.index().signals.len() - scenario.past.history.signals.len();
        let dark_signals = likeliest(context, belief).into_iter().map(dark).min().unwrap_or(0) as u32;
        let Some((from, before, orders)) = step else { return Penalty { dark_signals, detours: 0 } };
        let dawdles = |scenario: &Scenario, robot: &SteeredRobot| {
            let targets: Vec<_> =
                scenario.due.iter().copied().filter(|&landmark| context.landmarks.is_target(landmark)).collect();
            matches!(orders[robot.branch as usize], Order::Act(Action::Left | Action::Right | Action::Sleep))
                && context.distances.to_landmarks(&robot.state, &targets).all(|distance| distance > robot.state.energy)
        };
        let is_detour = orders.contains(&Order::Act(Action::Record))
            || (self.is_direct
                && from
                    .scenarios
                    .iter()
                    .any(|scenario| !scenario.doomed && scenario.active().any(|robot| dawdles(scenario, robot))));
        // The past is forgotten as it settles, but a signal that has been on still counts as progress.
        Penalty { dark_signals: dark_signals.min(before.dark_signals), detours: before.detours + u32::from(is_detour) }
    }

    /// The weighted guess at the whole cost, after `taken` actions and with the targets `estimate` away.
    pub(super) fn weigh(&self, taken: u32, estimate: u32, penalty: Penalty) -> u64 {
        let extra =
            self.signal_worth * u64::from(penalty.dark_signals) + self.detour_price * u64::from(penalty.detours);
        PLAIN * (u64::from(taken) + extra) + self.heuristic_weight * u64::from(estimate)
    }

    pub(super) fn allows_time_forks(&self, count: u32) -> bool {
        self.width.is_none_or(|width| count <= self.time_forks + width.ilog2() / self.doublings_per_fork)
    }

    /// Whether to try `order` for a branch whose robots are in `states`.
    pub(super) fn allows(&self, context: &SearchContext, order: Order, states: &[State]) -> bool {
        let ahead = |state: &State| state.cell.ahead(state.heading);
        let is_blocked = |action, state: &State| {
            let cell = state.cell.ahead(Action::bearing(action).unwrap_or(state.heading));
            terrain::deadly(context.level, cell, state.tick + 1) == Condition::Fixed(true)
        };
        let loads_plate =
            |state: &State| state.holding && matches!(context.level.tile(ahead(state)), Tile::Plate { .. });
        match order {
            _ if !self.is_curious || self.width > Some(self.thrifty_width) => true,
            // A move that stops only some robots can bring them together.
            Order::Act(action) if action.walks() && context.level.bumps() => {
                !states.iter().all(|state| is_blocked(action, state))
            }
            Order::Act(action) if action.walks() => !states.iter().any(|state| is_blocked(action, state)),
            Order::Act(Action::Drop) => states.iter().any(loads_plate),
            Order::Act(Action::Grab) => states.iter().any(|state| !state.holding),
            Order::Fault => false,
            _ => true,
        }
    }

    /// Whether `belief` has a trait that is not yet crowded. It is then counted.
    pub(super) fn admits(&self, context: &SearchContext, belief: &Belief, novelty: &mut NoveltyCounts) -> bool {
        let Some(width) = self.width else { return true };
        let scenarios = likeliest(context, belief);
        let outline = hash_of_set(scenarios.iter().map(|scenario| self.outline(scenario)));
        let mut traits = vec![0];
        if self.minds_ticks {
            scenarios.iter().for_each(|scenario| traits.extend(moments(scenario)));
            traits.sort_unstable();
            traits.dedup();
        }
        let mut is_novel = false;
        for key in traits {
            let count = novelty.0.entry(hash_of(&(outline, key))).or_default();
            is_novel |= *count < width;
            *count = count.saturating_add(1);
        }
        is_novel
    }

    /// A hash of where things are and of what kinds of thing have happened, but not of when they did.
    fn outline(&self, scenario: &Scenario) -> u64 {
        let place = |&SteeredRobot { branch, state, .. }: &SteeredRobot| {
            let more = if self.minds_ticks { hash_of(&state.tick) } else { hash_of(&state.record.0) };
            hash_of(&(branch, state.cell, state.heading, state.holding, state.rewinds, more))
        };
        let deed = |event: &WorldEvent| match event.effect {
            Effect::Signal { signal, trigger, .. } => Some(hash_of(&(signal, trigger))),
            Effect::Box { .. } => None,
        };
        let history = &scenario.past.history;
        let moved_boxes = history.boxes.iter().filter(|flips| flips.changes.len() % 2 == 1);
        // What was assumed of boxes would tell all paths apart.
        let telling =
            scenario.assumed.iter().filter(|(fact, _)| matches!(fact, Fact::Signal { .. } | Fact::Bit { .. }));
        hash_of(&[
            hash_of_set(scenario.robots.iter().map(place)),
            hash_of_set(scenario.past.events.iter().filter_map(deed)),
            hash_of_set(history.signals.iter().map(|flips| flips.signal.into())),
            hash_of_set(moved_boxes.map(|flips| hash_of(&flips.cell))),
            hash_of_set(telling.map(|&(fact, value)| hash_of(&(fact.retimed(|_| 0), value)))),
            hash_of(&(&scenario.due, scenario.doomed)),
        ])
    }
}

/// The scenarios that count on the fewest boxes still to be moved. Each `grab` before a rewind doubles the others, and
/// they would make every belief look new.
fn likeliest<'b>(context: &SearchContext, belief: &'b Belief) -> Vec<&'b Scenario> {
    let unmet = |scenario: &Scenario| {
        let answers = scenario.past.history.on(context.level);
        let about_boxes = scenario.assumed.iter().filter(|(fact, _)| matches!(fact, Fact::Box { .. }));
        about_boxes.filter(|&&(fact, value)| answers.holds(fact) != value).count()
    };
    let fewest = belief.scenarios.iter().map(unmet).min();
    belief.scenarios.iter().filter(|scenario| Some(unmet(scenario)) == fewest).collect()
}

/// A hash for each change of a signal, and for each record.
fn moments(scenario: &Scenario) -> impl Iterator<Item = u64> {
    let changes = scenario.past.history.signals.iter().flat_map(|flips| {
        flips.changes.iter().enumerate().map(|(number, tick)| hash_of(&(flips.signal, number % 2, tick)))
    });
    changes.chain(scenario.robots.iter().map(|robot| hash_of(&robot.state.record)))
}

/// A hash that ignores order and repeats.
fn hash_of_set(hashes: impl Iterator<Item = u64>) -> u64 {
    let mut hashes: Vec<_> = hashes.collect();
    hashes.sort_unstable();
    hashes.dedup();
    hash_of(&hashes)
}
