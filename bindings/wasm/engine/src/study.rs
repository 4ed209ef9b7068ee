//! Questions about all timelines. A timeline crosses in its stored form.

use novikov::engine::study::Proof;
use novikov::engine::{StudyOf, TimelineOf};
use novikov::{Error, Limits, Objection};
use novikov_wasm_common::json::{Failure, Json, from_json, to_json};
use novikov_wasm_common::questions::{self, Listing, Queries};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::call::{Call, within};
use crate::formulas::Stack;
use crate::rules::Host;
use crate::value::Value;

#[wasm_bindgen]
pub struct Study(StudyOf<Host>);

#[derive(Serialize)]
struct Paradox {
    text: String,
    dot: String,
    mermaid: String,
    exhaustive: bool,
    facts: Vec<Value>,
}

#[wasm_bindgen]
impl Study {
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, bounds: &[f64]) -> Result<Study, Failure> {
        within(bounds, |limits| Ok(Study(StudyOf::new(host, limits)?)))
    }

    pub fn given(&self, condition: Stack) -> Result<Study, Failure> {
        Ok(Study(self.0.given(&condition.one()?)))
    }

    pub fn with_chance(&self, fact: &str, chance: &str) -> Result<Study, Failure> {
        Ok(Study(self.0.with_chance(Value::new(fact), chance.parse()?)?))
    }

    pub fn check(&self, wants_witness: bool, bounds: &[f64]) -> Json {
        let mut report = within(bounds, |limits| Ok(self.0.check(limits)?))?;
        report.witness.take_if(|_| !wants_witness);
        to_json(&report)
    }

    pub fn ask(&self, question: &str, queries: Stack, bounds: &[f64]) -> Json {
        within(bounds, |limits| match question {
            "histogram" => to_json(&self.0.histogram(&queries.measure()?, limits)?),
            "minimalParadox" => to_json(&self.0.minimal_paradox(limits)?),
            "explainParadox" => self.explain_paradox(limits),
            _ => questions::ask(&self.0, question, queries, limits),
        })
    }

    pub fn list(&self, question: &str, queries: Stack, seed: u64, bounds: &[f64]) -> Result<Listing, Failure> {
        let call = Call::new(bounds);
        let mut listing = call.run(|limits| questions::list(&self.0, question, (queries, seed), limits))?;
        Ok(Listing::new(move || call.run(|_| listing.advance())))
    }

    /// What is wrong with a proof, in words, or `null`. Its `witness` comes apart from it.
    pub fn objection(&self, proof: &str, witness: Option<String>, claim: Stack, bounds: &[f64]) -> Json {
        let Proof { verdict, cnf, drat, thesis, .. } = from_json::<Proof<(), ()>>(proof)?;
        within(bounds, |limits| {
            let replay = |stored: String| TimelineOf::from_json(self.0.rules().clone(), &stored, limits);
            let witness = match witness.map(replay).transpose() {
                Err(Error::NotATimeline(_)) => return to_json(&Objection::NotATimeline.to_string()),
                witness => witness?,
            };
            let proof = Proof { verdict, witness, cnf, drat, thesis };
            to_json(&proof.objection(&self.0, claim.bits().first(), limits)?.map(|objection| objection.to_string()))
        })
    }
}

impl Study {
    fn explain_paradox(&self, limits: &Limits) -> Json {
        to_json(&self.0.explain_paradox(limits)?.map(|paradox| Paradox {
            text: paradox.to_string(),
            dot: paradox.drawing.to_dot(),
            mermaid: paradox.drawing.to_mermaid(),
            exhaustive: paradox.is_exhaustive,
            facts: paradox.facts,
        }))
    }
}
