//! A game with its history of undone actions, and the requests that change it.

use super::questions;
use super::reply::{Extras, Reply, StateLine};
use super::request::Request;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::maze::game::{ActionReport, Game};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::facts::Claim;

/// A [`Game`] that answers requests, and can redo. Whatever it refuses changes nothing.
#[derive(Clone, Debug)]
pub struct Session {
    game: Game,
    /// The actions that were taken back, with their assumptions. The next to redo is last.
    undone: Vec<(Action, Vec<Claim>)>,
    /// How many requests it has had.
    requests: u64,
}

impl Session {
    /// Begins a game in which the hidden `bits` have the given values. The others are drawn from `seed`, or else are 0.
    ///
    /// A saved game carries its level, so the level's solution is left out.
    pub fn open(
        level: &Level,
        bits: impl IntoIterator<Item = (u32, bool)>,
        seed: Option<u64>,
    ) -> Result<Session, Diagnostic> {
        let level = &level.clone().without_solution();
        let drawn = seed.map(|seed| Game::seeded(level, seed)).transpose()?;
        let game = Game::new(level, drawn.iter().flat_map(Game::bits).chain(bits))?;
        Ok(Session { game, undone: Vec::new(), requests: 0 })
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The line that comes before any request: the state, with the level's `warnings`.
    pub fn opening(&self, warnings: Vec<Diagnostic>) -> Reply {
        Reply::new(None, 0, Ok(self.state(Extras { warnings, ..Extras::default() })))
    }

    /// Serves one [`Request`]. Bad input is refused in the reply, and the game goes on.
    ///
    /// A replay or a search runs within the request's own limits, and within `limits` too.
    pub fn answer(&mut self, line: &str, limits: &Limits) -> Reply {
        // Some engines' writers begin with a byte-order mark.
        let line = line.trim_start_matches('\u{feff}').trim();
        self.requests += 1;
        match Request::parse(line) {
            Ok(mut request) => Reply::new(request.id.take(), self.requests, self.serve(request, limits)),
            Err(error) => Reply::new(Request::id_in(line), self.requests, Err(error.into())),
        }
    }

    /// Takes an action, as [`Game::act_assuming`] does. After it there is nothing to redo.
    pub fn act(&mut self, action: Action, assume: &[Claim]) -> Result<ActionReport, Error> {
        self.game.act_assuming(action, assume).inspect(|_| self.undone.clear())
    }

    /// Takes back `count` actions, if there are so many.
    pub fn undo(&mut self, count: usize) -> Result<(), Diagnostic> {
        let taken = self.game.actions_taken();
        if count > taken {
            return Err(Diagnostic::error(format!("can't undo {count}: the number of actions so far is {taken}")));
        }
        for _ in 0..count {
            self.undone.extend(self.game.latest_key());
            self.game.undo();
        }
        Ok(())
    }

    /// Takes `count` of the actions that were undone again, with their assumptions, if there are so many.
    pub fn redo(&mut self, count: usize) -> Result<(), Error> {
        let undone = self.undone.len();
        let refusal = || Diagnostic::error(format!("can't redo {count}: the number of actions undone is {undone}"));
        let left = undone.checked_sub(count).ok_or_else(refusal)?;
        // Each was taken in this very state before, so none is refused.
        self.undone
            .drain(left..)
            .rev()
            .try_for_each(|(action, assume)| self.game.act_assuming(action, &assume).map(drop))
    }

    /// Goes on from a saved game, if it is [of this level](Game::in_level).
    pub fn load(&mut self, saved: &Game) -> Result<(), Diagnostic> {
        saved.in_level(self.game.level()).map(|game| self.replace(game))
    }

    fn replace(&mut self, game: Game) {
        self.game = game;
        self.undone.clear();
    }

    fn serve(&mut self, mut request: Request, limits: &Limits) -> Result<StateLine, Error> {
        let [of_replay, of_search] = request.limits(limits);
        let (assume, mut report) = (request.assume.as_deref().unwrap_or_default(), None);
        match (request.act, request.preview, request.undo, request.redo, &request.load, request.replay.take()) {
            (None, None, None, None, None, None) => {}
            (Some(action), None, None, None, None, None) => report = Some(self.act(action, assume)?),
            (None, Some(action), None, None, None, None) => report = Some(self.game.preview(action, assume)?),
            (None, None, Some(count), None, None, None) => self.undo(count)?,
            (None, None, None, Some(count), None, None) => self.redo(count)?,
            (None, None, None, None, Some(saved), None) => self.load(saved)?,
            (None, None, None, None, None, Some(log)) => {
                self.replace(Game::from_recording(self.game.level(), log, &of_replay)?);
            }
            _ => {
                let message = "a request has at most one of `act`, `preview`, `undo`, `redo`, `load` and `replay`";
                return Err(Diagnostic::error(message).into());
            }
        }
        Ok(self.state(Extras { report, ..questions::answer(&request, &self.game, &of_search) }))
    }

    fn state(&self, extras: Extras) -> StateLine {
        StateLine { state: self.game.state(), undone: self.undone.len(), extras }
    }
}
