//! Questions about all timelines, and lazy lists of them.

use novikov::{BigUint, Error, Level, Program, Proof, Query, Timeline};
use wasm_bindgen::prelude::*;

use crate::answers::with_reason;
use crate::inputs::{case, from_json, limits};
use crate::json::{Failure, Json, to_json, warnings};

#[wasm_bindgen]
pub struct Listing(Box<dyn Iterator<Item = Result<Timeline, Error>>>);

#[wasm_bindgen]
impl Listing {
    /// The next timeline, or `null`.
    pub fn advance(&mut self) -> Json {
        to_json(&self.0.next().transpose()?)
    }
}

#[wasm_bindgen]
pub fn timelines(level: &str, program: Option<String>, bounds: &[f64]) -> Result<Listing, Failure> {
    let (level, program) = case(level, program)?;
    Ok(Listing(Box::new(novikov::timelines(&level, &program, &limits(bounds))?)))
}

/// What is wrong with a proof, in words, or `null`.
#[wasm_bindgen]
pub fn objection(proof: &str, level: &str, program: Option<String>, bounds: &[f64]) -> Json {
    let (level, program) = case(level, program)?;
    let objection = from_json::<Proof>(proof)?.objection(&level, &program, &limits(bounds))?;
    to_json(&objection.map(|objection| objection.to_string()))
}

/// Each text may be a list of several queries.
fn parse_all(texts: &[String]) -> Result<Vec<Query>, Failure> {
    Ok(texts.iter().map(|text| Query::parse_list(text)).collect::<Result<Vec<_>, _>>()?.concat())
}

#[wasm_bindgen]
pub struct Study {
    study: novikov::Study,
    level: Level,
    program: Program,
}

#[wasm_bindgen]
impl Study {
    #[wasm_bindgen(constructor)]
    pub fn new(level: &str, program: Option<String>, bounds: &[f64]) -> Result<Study, Failure> {
        let (level, program) = case(level, program)?;
        Ok(Study { study: novikov::Study::new(&level, &program, &limits(bounds))?, level, program })
    }

    pub fn given(&self, condition: &str) -> Result<Study, Failure> {
        let study = self.study.given(&condition.parse()?);
        Ok(Study { study, level: self.level.clone(), program: self.program.clone() })
    }

    pub fn warnings(&self, query: &str) -> Json {
        to_json(&warnings(Query::parse(query)?.warnings(&self.level, &self.program)))
    }

    pub fn check(&self, wants_witness: bool, bounds: &[f64]) -> Json {
        with_reason(self.study.check(&limits(bounds))?, wants_witness)
    }

    pub fn always(&self, claim: &str, bounds: &[f64]) -> Json {
        to_json(&self.study.always(&claim.parse()?, &limits(bounds))?)
    }

    pub fn sometimes(&self, claim: &str, bounds: &[f64]) -> Json {
        to_json(&self.study.sometimes(&claim.parse()?, &limits(bounds))?)
    }

    pub fn count(&self, bounds: &[f64]) -> Json {
        to_json(&self.study.count(&limits(bounds))?)
    }

    pub fn with_chance(&self, bit: u32, chance: &str) -> Result<Study, Failure> {
        let study = self.study.with_chance(bit, chance.parse()?)?;
        Ok(Study { study, level: self.level.clone(), program: self.program.clone() })
    }

    pub fn chance(&self, query: &str, bounds: &[f64]) -> Json {
        to_json(&self.study.chance(&query.parse()?, &limits(bounds))?)
    }

    pub fn marginals(&self, queries: Vec<String>, bounds: &[f64]) -> Json {
        let counts = self.study.marginals(&parse_all(&queries)?, &limits(bounds))?;
        to_json(&counts.iter().map(BigUint::to_string).collect::<Vec<_>>())
    }

    pub fn count_by(&self, queries: Vec<String>, bounds: &[f64]) -> Json {
        to_json(&self.study.count_by(&parse_all(&queries)?, &limits(bounds))?)
    }

    pub fn count_distinct(&self, queries: Vec<String>, bounds: &[f64]) -> Json {
        to_json(&self.study.count_distinct(&parse_all(&queries)?, &limits(bounds))?.to_string())
    }

    pub fn most(&self, queries: Vec<String>, bounds: &[f64]) -> Json {
        to_json(&self.study.most(&parse_all(&queries)?, &limits(bounds))?)
    }

    pub fn fewest(&self, queries: Vec<String>, bounds: &[f64]) -> Json {
        to_json(&self.study.fewest(&parse_all(&queries)?, &limits(bounds))?)
    }

    pub fn earliest(&self, query: &str, bounds: &[f64]) -> Json {
        to_json(&self.study.earliest(&query.parse()?, &limits(bounds))?)
    }

    pub fn proof(&self, claim: Option<String>, bounds: &[f64]) -> Json {
        to_json(&match claim {
            Some(claim) => self.study.proof_of(&claim.parse()?, &limits(bounds))?,
            None => self.study.proof(&limits(bounds))?,
        })
    }

    pub fn weighted_samples(&self, seed: u64, bounds: &[f64]) -> Result<Listing, Failure> {
        Ok(Listing(Box::new(self.study.weighted_samples(seed, &limits(bounds))?)))
    }

    pub fn consequences(&self, bounds: &[f64]) -> Json {
        to_json(&self.study.consequences(&limits(bounds))?)
    }

    pub fn timelines(&self, bounds: &[f64]) -> Result<Listing, Failure> {
        Ok(Listing(Box::new(self.study.timelines(&limits(bounds))?)))
    }

    pub fn distinct(&self, queries: Vec<String>, bounds: &[f64]) -> Result<Listing, Failure> {
        let queries = parse_all(&queries)?;
        Ok(Listing(Box::new(self.study.distinct(&queries, &limits(bounds))?)))
    }

    pub fn samples(&self, seed: u64, bounds: &[f64]) -> Result<Listing, Failure> {
        Ok(Listing(Box::new(self.study.samples(seed, &limits(bounds))?)))
    }
}
