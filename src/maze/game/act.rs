//! One action of a game, run through the rules with the game itself as its surroundings.

use serde::{Deserialize, Serialize};

use super::Game;
use super::debt::Debt;
use super::incremental::Change;
use super::status::GameStatus;
use super::turn::{ACTION_BYTES, LivedAction};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::base::sort::CompactSort;
use crate::engine::play::accounts::{Entry, Kept};
use crate::maze::analysis::trial;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::{Action, ActionOutcome};
use crate::maze::rules::action;
use crate::maze::rules::facts::{Claim, Fact, Surroundings, WorldEvent};
use crate::maze::timeline::{Ending, Jump, Step};

/// What an action did, or in a preview, what it would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ActionReport {
    /// How it turned out: the cell, a box that moved, what was seen, and whether the robot crashed.
    pub outcome: ActionOutcome,
    /// Whether the robot bumped into something, and stayed where it was.
    pub bumped: bool,
    /// The facts that it read, in order, each once.
    pub reads: Vec<FactRead>,
    /// The debts that it made.
    pub new_debts: Vec<Debt>,
    /// The facts of the debts that it paid.
    pub paid: Vec<Fact>,
    /// The game's status afterwards.
    pub status: GameStatus,
}

/// A fact that an action read, with the answer that it got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct FactRead {
    /// The fact.
    pub fact: Fact,
    /// The answer.
    pub value: bool,
    /// Whether an assumption can decide it: it is no hidden bit, and no earlier action has read it.
    pub assumable: bool,
}

impl FactRead {
    /// The assumption that gives this read the other answer.
    pub fn opposite(self) -> Claim {
        Claim { fact: self.fact, value: !self.value }
    }
}

impl Game {
    /// Takes one action. It fails, and changes nothing, if the game is over or the level doesn't allow the action.
    pub fn act(&mut self, action: Action) -> Result<ActionReport, Error> {
        self.act_assuming(action, &[])
    }

    /// Takes one action, in which the first read of each fact in `assume` gets the value given there.
    ///
    /// A claim has no effect if the action doesn't read its fact, or an earlier action has. It is an error to assume
    /// a hidden bit, or both values of one fact.
    pub fn act_assuming(&mut self, action: Action, assume: &[Claim]) -> Result<ActionReport, Error> {
        check_assumptions(assume)?;
        let ActionTrace { outcome, bumped, reads, new_debts, paid, .. } = self.take(action, assume)?;
        let new_debts = new_debts.into_iter().filter_map(|fact| self.debt(fact)).collect();
        Ok(ActionReport { outcome, bumped, reads, new_debts, paid, status: self.status() })
    }

    /// What [`act_assuming`](Game::act_assuming) would report. It tells of hidden bits too, so a game that keeps
    /// those from its player must not show all of it.
    pub fn preview(&self, action: Action, assume: &[Claim]) -> Result<ActionReport, Error> {
        self.clone().act_assuming(action, assume)
    }

    /// The latest action, with the assumptions that it took up.
    pub(crate) fn latest_key(&self) -> Option<(Action, Vec<Claim>)> {
        self.actions.last().map(|lived| (lived.step.action, lived.assumed.clone()))
    }

    /// As [`take`](Game::take), and charges it to `meter`. A limit is found only once the action is taken.
    pub(super) fn advance(&mut self, action: Action, assume: &[Claim], meter: &Meter) -> Result<(), Error> {
        let trace = self.take(action, assume)?;
        meter.work(trace.work)?;
        Ok(meter.hold(trace.bytes)?)
    }

    /// Takes one action, or else changes nothing. Here a claim may also settle a hidden bit that has not been met.
    pub(super) fn take(&mut self, action: Action, assume: &[Claim]) -> Result<ActionTrace, Diagnostic> {
        if self.is_over() {
            return Err(Diagnostic::error(format!("the game is over, so `{action}` can't be taken")));
        }
        self.level().check_action(action)?;
        let (level, before) = (&self.level().clone(), self.now.clone());
        let mut world = LiveWorld::new(self, assume);
        let mut moved = trial::unscripted(before.robot, action);
        let (robot, vehicle, end) = match action::step(level, &mut moved, 1, &mut world) {
            Ok(landing) => (landing.robot, landing.vehicle, None),
            Err((end, last)) => (last, None, Some(end)),
        };
        let LiveWorld { reads, assumed, mut entry, changes, work, .. } = world;
        let [new_debts, paid] = self.accounts.close(&mut entry);

        let (stood, outcome) = (moved.state, moved.outcome(&robot, end));
        let step = Step {
            action,
            tick: stood.tick,
            cell: stood.cell,
            heading: stood.heading,
            energy: stood.energy,
            holding: robot.holding,
            bumped: moved.bumped,
            saw: outcome.saw,
            span: None,
            jump: vehicle.map(|by| Box::new(Jump { by, cell: robot.cell, tick: robot.tick, copies: Vec::new() })),
            repeats: 0,
        };
        self.now.robot = robot;
        self.now.ending = end.or_else(|| action::departure(level, &robot)).and_then(Ending::of);
        self.now.generation += step.times_back();
        self.now.stays += step.stays_back();
        let bytes = ACTION_BYTES.max(ACTION_BYTES / 2 + changes.iter().map(Change::bytes).sum::<usize>());
        let lived = LivedAction { step, outcome, assumed, before, entry, changes };
        if lived.jumps_in_time() {
            self.jumps.push_front_mut(self.actions.len());
        }
        self.actions.push_back_mut(lived);
        Ok(ActionTrace { outcome, bumped: moved.bumped, reads, new_debts, paid, work, bytes })
    }
}

pub(super) fn check_assumptions(assume: &[Claim]) -> Result<(), Diagnostic> {
    let mut claims = assume.to_vec();
    claims.order_by_key(|claim| claim.fact);
    if let Some(Fact::Bit { bit }) = claims.iter().map(|claim| claim.fact).find(|fact| fact.tick().is_none()) {
        return Err(Diagnostic::error(format!("hidden bit {bit} can't be assumed: it is fixed when a game begins")));
    }
    match claims.windows(2).find(|pair| pair[0].fact == pair[1].fact && pair[0].value != pair[1].value) {
        Some(pair) => Err(Diagnostic::error(format!("\"{}\" is assumed to be both true and false", pair[0].fact))),
        None => Ok(()),
    }
}

/// What an action met on its way.
pub(super) struct ActionTrace {
    pub outcome: ActionOutcome,
    bumped: bool,
    pub reads: Vec<FactRead>,
    new_debts: Vec<Fact>,
    paid: Vec<Fact>,
    /// What it has cost, and what the game holds for it.
    pub work: usize,
    pub bytes: usize,
}

/// A game part-way through an action.
struct LiveWorld<'a> {
    game: &'a mut Game,
    assume: &'a [Claim],
    /// The tick at which the robot stands.
    tick: Tick,
    reads: Vec<FactRead>,
    assumed: Vec<Claim>,
    entry: Entry<Fact>,
    changes: Vec<Change>,
    work: usize,
}

impl<'a> LiveWorld<'a> {
    fn new(game: &'a mut Game, assume: &'a [Claim]) -> LiveWorld<'a> {
        let (tick, entry) = (game.tick() + 1, game.accounts.open());
        LiveWorld { game, assume, tick, reads: Vec::new(), assumed: Vec::new(), entry, changes: Vec::new(), work: 32 }
    }

    fn read_for_the_first_time(&mut self, fact: Fact) -> bool {
        let (game, claim) = (&mut self.game, self.assume.iter().find(|claim| claim.fact == fact));
        let value = match (fact, claim) {
            (Fact::Bit { bit }, None) => game.ones.contains(&bit),
            (Fact::Bit { bit }, Some(claim)) => {
                game.set_bit(bit, claim.value);
                claim.value
            }
            (_, None) => game.ledger.holds(fact),
            (_, Some(&claim)) => {
                self.assumed.push(claim);
                if claim.value != game.ledger.holds(fact) {
                    game.accounts.turn(&mut self.entry, fact, None);
                }
                claim.value
            }
        };
        game.accounts.keep(&mut self.entry, fact, Kept { value, reader: game.actions.len() });
        value
    }
}

impl Surroundings for LiveWorld<'_> {
    fn read(&mut self, fact: Fact) -> bool {
        let kept = self.game.accounts.kept(fact).map(|kept| kept.value);
        let value = kept.unwrap_or_else(|| self.read_for_the_first_time(fact));
        if !self.reads.iter().any(|read| read.fact == fact) {
            self.reads.push(FactRead { fact, value, assumable: kept.is_none() && fact.tick().is_some() });
        }
        value
    }

    fn cause(&mut self, event: WorldEvent) {
        let (Game { ledger, accounts, actions, .. }, earlier) = (&mut *self.game, self.changes.len());
        self.work += ledger.enter(event, &mut self.changes);
        for stretch in self.changes[earlier..].iter().flat_map(Change::facts) {
            accounts.turn_within(&mut self.entry, stretch, Some(actions.len()));
        }
    }

    fn hit_target(&mut self, cell: Cell) {
        let first_hits = &mut self.game.now.first_hits;
        if first_hits.get(&cell).is_none_or(|&first| self.tick < first) {
            first_hits.insert_mut(cell, self.tick);
        }
    }
}
