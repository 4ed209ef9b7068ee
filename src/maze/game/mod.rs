//! A game in progress: one robot, steered one action at a time, whose future is not yet known.
//!
//! A game keeps the answer to every fact that it has read in its [`Accounts`], and has an incremental ledger of what its
//! events make true. Where the two differ there is a debt. All of it is in persistent collections, so a clone shares
//! it, and a preview is an action that is taken on a clone.

mod incremental;

mod turn;

mod wording;

mod debt;
mod world;

mod status;

mod act;

mod planning;
mod recordings;
mod stored;

use std::fmt;
use std::sync::Arc;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rpds::{ListSync, RedBlackTreeMapSync, RedBlackTreeSetSync, VectorSync};

pub use act::{ActionReport, FactRead};
pub use debt::{Debt, Deed};
pub use status::{GameState, GameStatus};

use crate::base::diagnostic::Diagnostic;
use crate::engine::play::accounts::Accounts;
use crate::maze::analysis::Finality;
use crate::maze::geometry::Tick;
use crate::maze::level::Level;
use crate::maze::rules::action;
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::Ending;
use incremental::IncrementalLedger;
use turn::{LivedAction, Standing};

/// One robot, steered one action at a time. Clones are cheap.
///
/// The first read of a fact gets what the events so far make it, or what the player assumes, and the game keeps that
/// answer. So the past stays as it was lived. A kept answer that the events don't bear out is a [`Debt`].
///
/// It serializes as its level, its hidden bits and its actions with their assumptions. Two games are equal when
/// those are.
///
/// ```
/// use novikov::{Action, Claim, Fact, Game, GameStatus, Level};
///
/// let level = Level::parse("rewinds = 1\nmap = '^:0 $R:9 . [:0 @'")?;
/// let mut game = Game::new(&level, [])?;
/// game.act(Action::Forward)?;
/// game.act(Action::Sleep)?;
/// assert!(game.preview(Action::Forward, &[])?.outcome.crashed);
///
/// // Walk through the door, and leave it to a later self to open it.
/// let open = Claim { fact: Fact::Signal { signal: 0, tick: 3 }, value: true };
/// assert_eq!(game.act_assuming(Action::Forward, &[open])?.status, GameStatus::Owing);
/// for action in [Action::Forward, Action::Rewind, Action::Left, Action::Left, Action::Forward] {
///     game.act(action)?;
/// }
/// assert_eq!(game.status(), GameStatus::Consistent);
/// assert!(game.world().selves[0].ghost);
/// # Ok::<(), novikov::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    /// The hidden bits that are 1.
    ones: RedBlackTreeSetSync<u32>,
    finality: Arc<Finality>,
    now: Standing,
    ledger: IncrementalLedger,
    accounts: Accounts<Fact>,
    actions: VectorSync<LivedAction>,
    /// The indices of the actions that ended at another tick, newest first.
    jumps: ListSync<usize>,
}

impl Game {
    /// Begins a game in which the hidden `bits` have the given values, and the others are 0. Of two values for one
    /// bit the later counts, and a bit that the level lacks is ignored.
    ///
    /// The level must have one start, and no portal with several destinations.
    pub fn new(level: &Level, bits: impl IntoIterator<Item = (u32, bool)>) -> Result<Game, Diagnostic> {
        let index = level.index();
        let (Some(robot), [_]) = (action::starts(level).next(), &index.starts[..]) else {
            let second = index.starts.get(1).map_or(String::new(), |cell| format!(": the second is at {cell}"));
            let count = index.starts.len();
            return Err(Diagnostic::error(format!("a game has one robot, but this level has {count} starts{second}")));
        };
        if let Some(portal) = index.copying_portal() {
            return Err(Diagnostic::error(format!(
                "a game has one robot, but the portal at {portal} has several destinations, and would copy it"
            )));
        }
        let mut game = Game {
            ones: RedBlackTreeSetSync::new_sync(),
            finality: Arc::new(Finality::new(level)),
            now: Standing {
                robot,
                ending: action::departure(level, &robot).and_then(Ending::of),
                generation: 0,
                stays: 0,
                first_hits: RedBlackTreeMapSync::new_sync(),
            },
            ledger: IncrementalLedger::new(level),
            accounts: Accounts::new(),
            actions: VectorSync::new_sync(),
            jumps: ListSync::new_sync(),
        };
        for (bit, is_one) in bits.into_iter().filter(|(bit, _)| index.bits.contains_key(bit)) {
            game.set_bit(bit, is_one);
        }
        Ok(game)
    }

    fn set_bit(&mut self, bit: u32, is_one: bool) {
        if is_one {
            self.ones.insert_mut(bit);
        } else {
            self.ones.remove_mut(&bit);
        }
    }

    /// Begins a game whose hidden bits are drawn from `seed`. The same seed gives the same bits.
    pub fn seeded(level: &Level, seed: u64) -> Result<Game, Diagnostic> {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        Game::new(level, hidden_bits(level).into_iter().map(|bit| (bit, random.next_u32() & 1 == 1)))
    }

    /// The level that is being played.
    pub fn level(&self) -> &Level {
        self.ledger.level()
    }

    /// Every hidden bit of the level, met or not, in order, each with whether it is 1.
    pub fn bits(&self) -> impl Iterator<Item = (u32, bool)> {
        hidden_bits(self.level()).into_iter().map(|bit| (bit, self.ones.contains(&bit)))
    }

    /// The robot's tick, after any jump.
    pub fn tick(&self) -> Tick {
        self.now.robot.tick
    }

    /// Whether the robot has crashed, is spent, has left the world, or is at the deadline.
    pub fn is_over(&self) -> bool {
        self.now.ending.is_some()
    }

    /// Whether the game is over with no debt and no crash, and every target has been stood on.
    pub fn is_won(&self) -> bool {
        self.is_over() && self.has_done_all()
    }

    /// Whether every target has been stood on, with no debt and no crash. It doesn't wait for the game to be over, as
    /// [`is_won`](Game::is_won) does, unless the level has no target.
    pub fn is_solved(&self) -> bool {
        self.has_done_all() && (self.is_over() || !self.now.first_hits.is_empty())
    }

    fn has_done_all(&self) -> bool {
        !self.now.ending.is_some_and(|ending| ending.loses())
            && !self.accounts.has_debts()
            && self.now.first_hits.size() == self.level().index().targets.len()
    }

    /// The answer that was kept for `fact`, or else what the events so far make it. A hidden bit that the robot has
    /// not met gives `None`.
    pub fn fact(&self, fact: Fact) -> Option<bool> {
        match fact {
            Fact::Bit { .. } => self.accounts.kept(fact).map(|kept| kept.value),
            // There are far fewer debts to search than kept answers.
            _ => Some(self.ledger.holds(fact) != self.accounts.owes(fact)),
        }
    }

    /// Takes back the latest action, with its assumptions. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(latest) = self.actions.last() else { return false };
        self.now = latest.before.clone();
        self.accounts.undo(&latest.entry);
        latest.changes.iter().rev().for_each(|change| self.ledger.toggle(change));
        if latest.jumps_in_time() {
            self.jumps.drop_first_mut();
        }
        self.actions.drop_last_mut()
    }
}

fn hidden_bits(level: &Level) -> Vec<u32> {
    let mut bits: Vec<u32> = level.index().bits.keys().copied().collect();
    bits.sort_unstable();
    bits
}

impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        let are_alike = |(a, b): (&LivedAction, &LivedAction)| (&a.step, &a.assumed) == (&b.step, &b.assumed);
        (self.level(), &self.ones, self.actions.len()) == (other.level(), &other.ones, other.actions.len())
            && self.actions.iter().zip(&other.actions).all(are_alike)
    }
}

impl Eq for Game {}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game")
            .field("actions", &self.actions.len())
            .field("tick", &self.tick())
            .field("debts", &self.accounts.owed().len())
            .finish_non_exhaustive()
    }
}
