//! The rest of a game, as keys for a player to press, or else how far to undo.
//!
//! Searches propose keys, and playing them validates them. That no keys win is said only on the word of `bounds` or of
//! `exact::solitaire`.

// A module imports only those above it.
mod keys;
mod tuning;

mod answer;
mod attempt;

mod wording;

use super::bounds::obstacles::Obstacles;
use super::exact::context::SearchContext;
use super::problem::Problem;
use super::problem::restriction::Restriction;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Phase, Stop};
use crate::maze::game::Game;
pub use answer::{Outlook, Walkthrough};
use attempt::{Adviser, Attempt};
pub use keys::Key;
use keys::Keys;
use tuning::TUNING;

/// Looks for keys that win `game` from where it stands, and if it finds none, for how many actions to undo. What has
/// been played stays as it was, and its debts get paid.
///
/// The keys make no new debt, unless `allows_debts` is set and no others are found. So for a hint, set it. They know the
/// game's hidden bits, and need not be the fewest. Where the level has compass moves they use those, never `fd`, and
/// turn on the spot only if no other way is found.
///
/// ```
/// use novikov::{Action, Game, Level, Limits, solve};
///
/// let mut game = Game::new(&Level::parse("rewinds = 1\nmap = '^:0 $R:16 . [:0 @'")?, [])?;
/// game.act(Action::Rewind)?;
/// let hint = solve::walkthrough(&game, true, &Limits::default())?;
/// assert_eq!((hint.outlook, hint.undo), (solve::Outlook::TooLate, Some(1)));
///
/// game.undo();
/// for key in solve::walkthrough(&game, true, &Limits::default())?.keys.expect("a ghost can hold the door") {
///     assert!(game.act_assuming(key.act, &key.assume)?.new_debts.is_empty());
/// }
/// assert!(game.is_won());
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn walkthrough(game: &Game, allows_debts: bool, limits: &Limits) -> Result<Walkthrough, Error> {
    let meter = Meter::start(limits);
    meter.report(Phase::Searching, None);
    let restriction = Restriction::none(game.level());
    let problem = Problem::whole(&restriction, &meter)?;
    let obstacles = Obstacles::of_game(&problem, game.bits())?;
    let mut found = match obstacles.proof(&meter)? {
        obstacle @ Some(_) => Walkthrough { outlook: Outlook::Impossible, obstacle, ..Walkthrough::default() },
        None => {
            advise(&Adviser { context: &SearchContext::new(&problem)?, obstacles: &obstacles, allows_debts }, game)?
        }
    };
    found.text = wording::hint(&found, game);
    Ok(found)
}

fn advise(adviser: &Adviser, game: &Game) -> Result<Walkthrough, Error> {
    let from_here = |patience| {
        Ok::<_, Error>(match adviser.attempt(game, patience)? {
            Attempt::Won(Keys { keys, idle, wait }) => {
                Walkthrough { outlook: Outlook::Winnable, keys: Some(keys), idle, wait, ..Walkthrough::default() }
            }
            Attempt::Refuted(why) => {
                let outlook = if game.actions_taken() == 0 { Outlook::Impossible } else { Outlook::TooLate };
                Walkthrough { outlook, obstacle: Some(why.into()), ..Walkthrough::default() }
            }
            Attempt::Unknown => Walkthrough::default(),
        })
    };
    if game.actions_taken() == 0 {
        return from_here(&TUNING.at_last);
    }
    let mut found = from_here(&TUNING.at_a_glance)?;
    // How far to undo comes before the longer search from here, so that there is advice if the time runs out.
    let mut think_on = || {
        if found.keys.is_none() {
            look_back(adviser, game, &mut found)?;
        }
        if found.outlook == Outlook::Unknown {
            let again = from_here(if found.undo.is_some() { &TUNING.on_second_thought } else { &TUNING.at_last })?;
            found = Walkthrough { undo: found.undo.filter(|_| again.keys.is_none()), ..again };
        }
        Ok(())
    };
    match think_on() {
        Err(Error::Stopped(Stop::Timeout { .. })) if found != Walkthrough::default() => Ok(found),
        result => result.map(|()| found),
    }
}

/// Finds how far to undo, by galloping and then bisection. A game that can be won could also be won an action earlier.
fn look_back(adviser: &Adviser, game: &Game, found: &mut Walkthrough) -> Result<(), Error> {
    let (taken, mut too_few) = (game.actions_taken(), 0);
    while too_few < found.undo.map_or(taken, |enough| enough - 1) {
        let count = found.undo.map_or((2 * too_few).clamp(1, taken), |enough| enough.midpoint(too_few));
        let mut earlier = game.clone();
        for _ in 0..count {
            adviser.context.meter.work(32)?;
            earlier.undo();
        }
        let patience = match found.obstacle {
            _ if count < taken => &TUNING.from_earlier,
            // It is too late, so to start again is the only advice that is left.
            Some(_) => &TUNING.at_last,
            None => &TUNING.on_second_thought,
        };
        match adviser.attempt(&earlier, patience)? {
            Attempt::Won(_) => found.undo = Some(count),
            Attempt::Refuted(why) if count == taken => {
                (found.outlook, found.obstacle, too_few) = (Outlook::Impossible, Some(why.into()), count);
            }
            // What can't be won from there can't be from here.
            Attempt::Refuted(why) if found.obstacle.is_none() => {
                (found.outlook, found.obstacle, too_few) = (Outlook::TooLate, Some(why.into()), count);
            }
            _ => too_few = count,
        }
    }
    Ok(())
}
