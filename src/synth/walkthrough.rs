//! The rest of a game, as keys for a player to press. The annealer proposes them, and playing them validates them.

use serde::{Deserialize, Serialize};

use super::bounds::obstacles::Obstacles;
use super::planners::errands::{Annealer, InitialState, TUNING};
use super::problem::Problem;
use super::problem::restriction::Restriction;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Phase};
use crate::maze::game::{Game, GameStatus};
use crate::maze::lang::Action;
use crate::maze::rules::facts::Claim;

/// What a game keeps of each action.
const BYTES_PER_KEY: usize = 1024;

/// One action of a [`Walkthrough`], in the form that `novikov play` reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Key {
    /// The action.
    pub act: Action,
    /// What to take on trust for it, by [`Game::act_assuming`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assume: Vec<Claim>,
}

/// How a game can still be won.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Walkthrough {
    /// The keys after which the game [is won](Game::is_won), if some were found. They have been played.
    pub keys: Option<Vec<Key>>,
    /// How many of the last keys only wait for the game to end.
    pub idle: usize,
    /// Why there are none, if that is proved, as a sentence in lower case with no full stop.
    pub obstacle: Option<String>,
}

/// Looks for keys that win `game` from where it stands. What has been played stays as it was, and its debts get paid.
///
/// With `allows_debts`, the keys may take more on trust. Otherwise they make no new debt. They know the game's hidden
/// bits, and need not be the fewest. To find none proves nothing, unless an obstacle is named.
///
/// ```
/// use novikov::{Game, Level, Limits, solve};
///
/// let mut game = Game::new(&Level::parse("rewinds = 1\nmap = '^:0 $R:16 . [:0 @'")?, [])?;
/// for key in solve::walkthrough(&game, false, &Limits::default())?.keys.expect("a ghost can hold the door") {
///     assert!(game.act_assuming(key.act, &key.assume)?.new_debts.is_empty());
/// }
/// assert!(game.is_won());
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn walkthrough(game: &Game, allows_debts: bool, limits: &Limits) -> Result<Walkthrough, Error> {
    let (level, meter) = (game.level(), Meter::start(limits));
    meter.report(Phase::Searching, None);
    let restriction = Restriction::none(level);
    let problem = Problem::whole(&restriction, &meter)?;
    let obstacles = Obstacles::new(&problem, false)?;
    let obstacle = match game.status() {
        _ if game.is_over() && !game.is_won() => Some("the game is over".into()),
        GameStatus::Broken => Some("the game has a debt that can't be paid any more".into()),
        _ => obstacles.proof(&meter)?,
    };
    let mut best = Walkthrough { keys: None, idle: 0, obstacle };
    let initial = InitialState { bits: game.bits().collect(), allows_debts, ..InitialState::of_game(game) };
    let annealer = Annealer::new(level, initial, &|cell| obstacles.can_be_reached(cell), &meter)?;
    let Some(mut annealer) = annealer.filter(|_| best.obstacle.is_none()) else { return Ok(best) };
    let (mut bound, mut until) = (u32::MAX, u64::MAX);
    while annealer.effort < until && !annealer.is_out_of_patience() {
        let actions = match annealer.run(TUNING.walkthrough_turn, bound, &meter) {
            Ok(Some(courses)) => courses.concat(),
            Ok(None) => continue,
            Err(_) if best.keys.is_some() => break,
            Err(stop) => return Err(stop.into()),
        };
        match meter.scoped(|| play(game.clone(), &actions, allows_debts, &meter)) {
            Ok(Some(keys)) => (best.idle, best.keys) = (keys.len().saturating_sub(actions.len()), Some(keys)),
            Ok(None) => {
                annealer.reject();
                continue;
            }
            Err(Error::Stopped(_)) if best.keys.is_some() => break,
            Err(error) => return Err(error),
        }
        let Some(fewer) = actions.len().checked_sub(1) else { break };
        (bound, until) = ((game.actions_taken() + fewer) as u32, annealer.effort + TUNING.walkthrough_patience);
    }
    Ok(best)
}

/// The keys for `actions` and then for sleeping to the end, if they win.
fn play(mut game: Game, actions: &[Action], allows_debts: bool, meter: &Meter) -> Result<Option<Vec<Key>>, Error> {
    let mut keys = Vec::new();
    while !game.is_over() {
        meter.work(64)?;
        meter.hold(BYTES_PER_KEY)?;
        let mut key = Key { act: actions.get(keys.len()).copied().unwrap_or(Action::Sleep), assume: Vec::new() };
        // The last read of an action is the one that has thwarted it.
        let mut report = game.preview(key.act, &key.assume)?;
        while allows_debts
            && (report.outcome.crashed
                || report.bumped
                || (matches!(key.act, Action::Grab | Action::Drop) && !report.outcome.moved_box))
            && let Some(read) = report
                .reads
                .iter()
                .rfind(|read| read.assumable && key.assume.iter().all(|claim| claim.fact != read.fact))
        {
            key.assume.push(read.opposite());
            report = game.preview(key.act, &key.assume)?;
        }
        if report.outcome.crashed || !(allows_debts || report.new_debts.is_empty()) {
            return Ok(None);
        }
        game.act_assuming(key.act, &key.assume)?;
        keys.push(key);
    }
    Ok(game.is_won().then_some(keys))
}
