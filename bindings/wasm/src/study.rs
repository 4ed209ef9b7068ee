//! Questions about all timelines, and lazy lists of them.

use novikov::{Proof, Query};
use novikov_wasm_common::questions::{self, Listing, Queries};
use wasm_bindgen::prelude::*;

use crate::answers::with_reason;
use crate::inputs::{case, from_json, limits};
use crate::json::{Failure, Json, to_json};

#[wasm_bindgen]
pub fn timelines(level: &str, program: Option<String>, bounds: &[f64]) -> Result<Listing, Failure> {
    let (level, program) = case(level, program)?;
    Ok(Listing::of(novikov::timelines(&level, &program, &limits(bounds))?))
}

/// What is wrong with a proof, in words, or `null`.
#[wasm_bindgen]
pub fn objection(proof: &str, level: &str, program: Option<String>, bounds: &[f64]) -> Json {
    let (level, program) = case(level, program)?;
    let objection = from_json::<Proof>(proof)?.objection(&level, &program, &limits(bounds))?;
    to_json(&objection.map(|objection| objection.to_string()))
}

struct Texts(Vec<String>);

impl Queries<Query> for Texts {
    fn one(self) -> Result<Query, Failure> {
        Ok(self.0.concat().parse()?)
    }

    /// Each text may be a list of several queries.
    fn all(self) -> Result<Vec<Query>, Failure> {
        Ok(self.0.iter().map(|text| Query::parse_list(text)).collect::<Result<Vec<_>, _>>()?.concat())
    }
}

#[wasm_bindgen]
pub struct Study(novikov::Study);

#[wasm_bindgen]
impl Study {
    #[wasm_bindgen(constructor)]
    pub fn new(level: &str, program: Option<String>, bounds: &[f64]) -> Result<Study, Failure> {
        let (level, program) = case(level, program)?;
        Ok(Study(novikov::Study::new(&level, &program, &limits(bounds))?))
    }

    pub fn given(&self, condition: Vec<String>) -> Result<Study, Failure> {
        Ok(Study(self.0.given(&Texts(condition).one()?)))
    }

    pub fn with_chance(&self, bit: u32, chance: &str) -> Result<Study, Failure> {
        Ok(Study(self.0.with_chance(bit, chance.parse()?)?))
    }

    pub fn check(&self, wants_witness: bool, bounds: &[f64]) -> Json {
        with_reason(self.0.check(&limits(bounds))?, wants_witness)
    }

    pub fn ask(&self, question: &str, queries: Vec<String>, bounds: &[f64]) -> Json {
        questions::ask(&self.0, question, Texts(queries), &limits(bounds))
    }

    pub fn list(&self, question: &str, queries: Vec<String>, seed: u64, bounds: &[f64]) -> Result<Listing, Failure> {
        questions::list(&self.0, question, (Texts(queries), seed), &limits(bounds))
    }
}
