//! A* for one won timeline of a lone robot, from its start or from a game in progress.
//!
//! A program must win in every outcome of a step. A player may assume any read that is still open, and so picks the
//! outcome: the AND of the search for programs is an OR here, and a node is one scenario. A game that is over with no
//! debt is a timeline, and progression keeps every timeline, so if no scenario ends as won, no keys win. From the start
//! that also refutes every program, and far sooner than their search does, which must try to rule out each lost timeline.
//!
//! The actions that are never tried do what `sleep` does, with more reads to keep true: a `look`, a `grab` or `drop` that
//! moves nothing, and a `record` or `rewind` with no rewind left. A fault loses. Depths are merged only under the
//! dominance rule of [`super`], whose two cases hold for a single timeline as they do for a tree.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::context::SearchContext;
use super::past::PastEvents;
use super::scenario::{Scenario, SteeredRobot, hash_of};
use super::step::{StepOutcome, Turn, turned_on};
use crate::base::limits::Stop;
use crate::base::sort::CompactSort;
use crate::maze::analysis::{self, trial::unscripted};
use crate::maze::game::Game;
use crate::maze::lang::Action;
use crate::maze::rules::action::{self, State};
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::history::Answers;
use crate::synth::plan::Stroke;
use crate::synth::problem::restriction::World;

/// So many of these searches may share the memory budget.
const MOST_AT_ONCE: usize = 4;

/// What a turn of the search comes to.
pub(crate) enum Progress {
    Unfinished,
    /// After these, waiting wins.
    Found(Vec<Stroke>),
    /// No keys win.
    Refuted,
    /// It has nothing more to try, but has left something out.
    Exhausted,
}

struct Node {
    /// Its robot has the energy with which the search began.
    scenario: Scenario,
    depth: u32,
    edge: Option<(usize, Stroke)>,
}

pub(crate) struct Solitaire<'s> {
    context: &'s SearchContext<'s>,
    /// Whether it makes no new debt, turns only where there are no compass moves, and takes scenarios for alike if they
    /// differ only in reads that are true so far. If not, it leaves nothing out.
    is_plain: bool,
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<(u32, u32, usize)>>,
    /// The nodes by a hash of what makes them alike. Of two with one hash, the later stays.
    seen: FxHashMap<u64, usize>,
    has_found: bool,
    bytes: usize,
}

fn first_scenario(context: &SearchContext, world: World, state: State) -> Scenario {
    let robots = vec![SteeredRobot { branch: 0, used: 0, was_carried: false, state }];
    let due = context.distances.required.as_slice().into();
    Scenario { world, robots, due, past: Arc::default(), assumed: Vec::new(), doomed: false }
}

/// The timeline that `game` is making.
fn scenario_of(context: &SearchContext, game: &Game) -> Result<Scenario, Stop> {
    let SearchContext { level, meter, ref landmarks, .. } = *context;
    let events: Vec<_> = game.events().collect();
    let mut assumed: Vec<_> = game.kept_answers().map(|claim| (claim.fact, claim.value)).collect();
    assumed.extend(game.bits().map(|(bit, value)| (Fact::Bit { bit }, value)));
    assumed.order();
    assumed.dedup();
    let past = Arc::<PastEvents>::default().with(level, &events, meter)?;
    let mut scenario = Scenario { past, assumed, ..first_scenario(context, World::Real, game.robot()) };
    let targets = level.index().targets.iter().filter(|&&cell| game.has_reached(cell));
    let signals = events.iter().filter_map(turned_on).filter_map(|signal| landmarks.of_signal(signal));
    for landmark in targets.filter_map(|&cell| landmarks.at(cell)).chain(signals) {
        meter.work(1 + scenario.due.len() / 8)?;
        scenario.set_due(landmark, false);
    }
    Ok(scenario)
}

/// Whether `game`, which is not over, is won by sleeping to its end. Like sleeps are taken as one, however many.
pub(crate) fn is_won_by_waiting(context: &SearchContext, game: &Game) -> Result<bool, Stop> {
    let (scenario, mut outcomes) = (scenario_of(context, game)?, Vec::new());
    context.step(&scenario, &[Turn::stop(scenario.robots[0])], &mut outcomes)?;
    Ok(outcomes.iter().any(|outcome| matches!(outcome, StepOutcome::Won(_))))
}

impl<'s> Solitaire<'s> {
    /// `game` is not over.
    pub fn new(context: &'s SearchContext<'s>, game: &Game, is_plain: bool) -> Result<Solitaire<'s>, Stop> {
        Solitaire::from(context, scenario_of(context, game)?, is_plain)
    }

    /// For any values of the hidden bits, if the problem has one world, and one robot that can act.
    pub fn from_the_start(context: &'s SearchContext<'s>) -> Result<Option<Solitaire<'s>>, Stop> {
        let SearchContext { level, analysis, problem, .. } = *context;
        let (Ok(world), Ok(state)) = (problem.worlds.iter().exactly_one(), action::starts(level).exactly_one()) else {
            return Ok(None);
        };
        let can_act = !analysis.has_copies() && action::departure(level, &state).is_none();
        can_act.then(|| Solitaire::from(context, first_scenario(context, world, state), false)).transpose()
    }

    fn from(context: &'s SearchContext<'s>, first: Scenario, is_plain: bool) -> Result<Solitaire<'s>, Stop> {
        let (nodes, queue, seen) = Default::default();
        let mut search = Solitaire { context, is_plain, nodes, queue, seen, has_found: false, bytes: 0 };
        search.add(first, 0, None)?;
        Ok(search)
    }

    /// Goes on for about `effort` steps. It can be run again after it has found something, for another way.
    pub fn run(&mut self, effort: u64) -> Result<Progress, Stop> {
        let (mut spent, mut outcomes) = (0, Vec::new());
        while spent < effort {
            let Some(Reverse((.., at))) = self.queue.pop() else {
                return Ok(if self.is_plain || self.has_found { Progress::Exhausted } else { Progress::Refuted });
            };
            let (scenario, depth) = (self.nodes[at].scenario.clone(), self.nodes[at].depth);
            let (mut robot, debts) = (scenario.robots[0], self.unpaid(&scenario).count());
            robot.state.energy -= depth;
            for action in [None].into_iter().chain(self.actions(&robot).map(Some)) {
                spent += 1 + (scenario.assumed.len() + scenario.past.events.len()) as u64 / 16;
                let turn =
                    action.map_or(Turn::stop(robot), |action| (robot, Turn::Take(unscripted(robot.state, action))));
                self.context.step(&scenario, &[turn], &mut outcomes)?;
                for outcome in outcomes.drain(..) {
                    match (outcome, action) {
                        (StepOutcome::Won(_), _) => {
                            self.has_found = true;
                            return Ok(Progress::Found(self.path(at, action.map(Stroke::from))));
                        }
                        (StepOutcome::GoesOn(next), Some(action)) if !next.doomed => {
                            let after = next.robots[0].state;
                            let is_vain =
                                matches!(action, Action::Grab | Action::Drop) && after.holding == robot.state.holding;
                            if !is_vain && (!self.is_plain || self.unpaid(&next).count() <= debts) {
                                let stroke = Stroke { action, bumps: action.walks() && after.cell == robot.state.cell };
                                self.add(next, depth + 1, Some((at, stroke)))?;
                            }
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(Progress::Unfinished)
    }

    /// Takes a turn for the sake of a refutation alone, and returns whether that has come. Once it can't, the search is
    /// dropped.
    pub fn refutes(search: &mut Option<Solitaire>, effort: u64) -> Result<bool, Stop> {
        match search.as_mut().map(|search| search.run(effort)) {
            Some(Ok(Progress::Refuted)) => return Ok(true),
            Some(Ok(Progress::Found(_) | Progress::Exhausted) | Err(Stop::Budget { .. })) => *search = None,
            Some(Err(stop)) => return Err(stop),
            Some(Ok(Progress::Unfinished)) | None => {}
        }
        Ok(false)
    }

    fn actions(&self, robot: &SteeredRobot) -> impl Iterator<Item = Action> + use<'s> {
        let (level, state) = (self.context.level, robot.state);
        let can_reach = level.has_boxes() && level.tile(state.cell.ahead(state.heading)).takes_boxes();
        let turns = !(level.compass() && self.is_plain);
        let others = [
            (Action::Sleep, true),
            (Action::Forward, !level.compass()),
            (Action::Left, turns),
            (Action::Right, turns),
            (if state.holding { Action::Drop } else { Action::Grab }, can_reach),
            (Action::Rewind, state.rewinds > 0),
            (Action::Record, state.rewinds > 0),
        ];
        let useful = others.into_iter().filter_map(|(action, is_useful)| is_useful.then_some(action));
        useful.chain(analysis::compass_moves(level).iter().copied())
    }

    /// The assumptions that the events so far don't bear out.
    fn unpaid<'a>(&'a self, scenario: &'a Scenario) -> impl Iterator<Item = &'a (Fact, bool)> {
        let answers = scenario.past.history.on(self.context.level);
        scenario.assumed.iter().filter(move |&&(fact, value)| fact.tick().is_some() && answers.holds(fact) != value)
    }

    fn add(&mut self, mut scenario: Scenario, depth: u32, edge: Option<(usize, Stroke)>) -> Result<(), Stop> {
        let estimate = self.context.estimate(&scenario, |robot| robot.state.energy)?;
        if !estimate.is_in_reach {
            return Ok(());
        }
        scenario.robots[0].state.energy += depth;
        let debts: Vec<_> = self.unpaid(&scenario).copied().collect();
        let key = match self.is_plain {
            true => hash_of(&(&scenario.robots, &scenario.past, &scenario.due, &debts)),
            false if self.context.energy_only_helps(std::slice::from_ref(&scenario)) => hash_of(&scenario),
            false => hash_of(&(&scenario, depth)),
        };
        let is_covered = |known: &Node| match self.is_plain {
            true => known.depth <= depth,
            false if known.scenario != scenario => false,
            false => known.depth == depth || (known.depth < depth && key == hash_of(&scenario)),
        };
        if !self.seen.get(&key).is_some_and(|&known| is_covered(&self.nodes[known])) {
            self.bytes += scenario.bytes() + 2 * size_of::<(Node, [u64; 4])>();
            self.context.meter.afford(MOST_AT_ONCE * self.bytes)?;
            let left = estimate.actions + debts.len() as u32;
            self.seen.insert(key, self.nodes.len());
            self.queue.push(Reverse((depth.saturating_add(left), left, self.nodes.len())));
            self.nodes.push(Node { scenario, depth, edge });
        }
        Ok(())
    }

    fn path(&self, to: usize, last: Option<Stroke>) -> Vec<Stroke> {
        let edges = std::iter::successors(self.nodes[to].edge, |&(from, _)| self.nodes[from].edge);
        let mut strokes: Vec<_> = last.into_iter().chain(edges.map(|(_, stroke)| stroke)).collect();
        strokes.reverse();
        strokes
    }
}
