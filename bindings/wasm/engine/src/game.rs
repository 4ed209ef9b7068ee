//! A game in progress. It stays on this side, and only what is asked for crosses.

use novikov::Error;
use novikov::engine::{GameOf, Route};
use novikov_wasm_common::json::{Failure, Json, from_json, to_json, warnings};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::call::within;
use crate::formulas::Stack;
use crate::records::{self, Claim};
use crate::rules::Host;
use crate::value::Value;

#[wasm_bindgen]
pub struct Game(GameOf<Host>);

#[derive(Serialize)]
struct State<'a> {
    player: Option<&'a Value>,
    choices: &'a [String],
    over: bool,
    won: bool,
}

#[wasm_bindgen]
impl Game {
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, saved: Option<String>, bounds: &[f64]) -> Result<Game, Failure> {
        within(bounds, |limits| match saved {
            Some(saved) => Ok(Game(GameOf::from_json(host, &saved, limits)?)),
            None => Ok(Game(GameOf::new(host, limits)?)),
        })
    }

    pub fn copy(&self) -> Game {
        Game(self.0.clone())
    }

    /// `assumed` is a list of claims, each with the text of its fact.
    pub fn act(&mut self, choice: &str, assumed: &str, is_preview: bool, bounds: &[f64]) -> Json {
        let assumed = from_json::<Vec<Claim<String>>>(assumed)?;
        let assumed: Vec<_> = assumed.iter().map(|claim| (Value::new(&claim.fact), claim.value)).collect();
        let (take, keys) = (if is_preview { GameOf::preview } else { GameOf::act }, self.0.keys().len());
        let turn = within(bounds, |limits| to_json(&records::turn(&take(&mut self.0, choice, &assumed, limits)?)));
        // `describe` may throw once the key has been taken.
        if turn.is_err() && self.0.keys().len() > keys {
            self.0.undo();
        }
        turn
    }

    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }

    pub fn state(&self) -> Json {
        let game = &self.0;
        to_json(&State { player: game.player(), choices: game.choices(), over: game.is_over(), won: game.is_won() })
    }

    pub fn debts(&self) -> Json {
        within(&[], |_| to_json(&records::debts(&self.0.debts())))
    }

    pub fn acts(&self) -> Json {
        to_json(&records::acts(self.0.acts()))
    }

    pub fn keys(&self) -> Json {
        to_json(&Vec::from_iter(self.0.keys().map(records::key)))
    }

    pub fn values(&mut self, claims: Stack, bounds: &[f64]) -> Json {
        within(bounds, |limits| to_json(&claims.readings(self.0.values(&claims.bits(), limits)?)))
    }

    pub fn timeline(&self, bounds: &[f64]) -> Json {
        within(bounds, |limits| to_json(&self.0.timeline(limits)?))
    }

    pub fn walkthrough(&self, is_shortest: bool, without: Stack, bounds: &[f64]) -> Json {
        let route = if is_shortest { Route::shortest() } else { Route::any() };
        let route = without.bits().into_iter().fold(route, Route::without);
        let found = within(bounds, |limits| Ok(self.0.walkthrough(&route, limits)?))?;
        let keys = found.keys.as_ref().map(|keys| Vec::from_iter(keys.iter().map(records::key)));
        to_json(&(keys, found.stopped.map(|stop| Failure::from(Error::from(stop))), warnings(found.warnings)))
    }

    pub fn save(&self) -> Json {
        to_json(&self.0)
    }
}
