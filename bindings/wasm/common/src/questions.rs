//! The questions of `js/questions.js`, by their names there, for a study of any world.

use novikov::engine::study::{Best, Study, World};
use novikov::{Aim, BigUint, Error, Limits, Measure};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::json::{Failure, Json, to_json, warnings};

/// The queries of one call, as a world's scripts send them.
pub trait Queries<Q>: Sized {
    fn one(self) -> Result<Q, Failure>;

    fn all(self) -> Result<Vec<Q>, Failure>;

    fn measure(self) -> Result<Measure<Q>, Failure> {
        self.all().map(Measure::Count)
    }
}

/// Timelines, each worked out as it is asked for.
#[wasm_bindgen]
pub struct Listing(Box<dyn FnMut() -> Json>);

#[wasm_bindgen]
impl Listing {
    /// The next timeline, or `null`.
    pub fn advance(&mut self) -> Json {
        self.0()
    }
}

impl Listing {
    pub fn new(advance: impl FnMut() -> Json + 'static) -> Listing {
        Listing(Box::new(advance))
    }

    pub fn of(mut timelines: impl Iterator<Item = Result<impl Serialize, Error>> + 'static) -> Listing {
        Listing::new(move || to_json(&timelines.next().transpose()?))
    }
}

pub fn ask<W>(study: &Study<W>, question: &str, queries: impl Queries<W::Query>, limits: &Limits) -> Json
where
    W: World<Timeline: Serialize, Subject: Serialize, Setting: Serialize>,
{
    let best = |aim| match study.best(&aim, |_| {}, limits)? {
        Some(Best { stopped: Some(stop), .. }) => Err(Error::from(stop).into()),
        proved => to_json(&proved),
    };
    match question {
        "warnings" => to_json(&warnings(study.warnings(&[queries.one()?], limits)?)),
        "always" => to_json(&study.always(&queries.one()?, limits)?),
        "sometimes" => to_json(&study.sometimes(&queries.one()?, limits)?),
        "consequences" => to_json(&study.consequences(limits)?),
        "count" => to_json(&study.count(limits)?),
        "chance" => to_json(&study.chance(&queries.one()?, limits)?),
        "marginals" => {
            to_json(&Vec::from_iter(study.marginals(&queries.all()?, limits)?.iter().map(BigUint::to_string)))
        }
        "countBy" => to_json(&study.count_by(&queries.all()?, limits)?),
        "countDistinct" => to_json(&study.count_distinct(&queries.all()?, limits)?.to_string()),
        "most" => best(Aim::Most(queries.measure()?)),
        "fewest" => best(Aim::Least(queries.measure()?)),
        "earliest" => best(Aim::Earliest(queries.one()?)),
        "proof" => to_json(&study.proof(limits)?),
        "proofOf" => to_json(&study.proof_of(&queries.one()?, limits)?),
        _ => Err(unknown(question)),
    }
}

pub fn list<W: World<Timeline: Serialize> + 'static>(
    study: &Study<W>,
    question: &str,
    (queries, seed): (impl Queries<W::Query>, u64),
    limits: &Limits,
) -> Result<Listing, Failure> {
    Ok(Listing::of(match question {
        "timelines" => study.timelines(limits),
        "distinct" => study.distinct(&queries.all()?, limits),
        "samples" => study.samples(seed, limits),
        "weightedSamples" => study.weighted_samples(seed, limits),
        _ => return Err(unknown(question)),
    }?))
}

fn unknown(question: &str) -> Failure {
    Error::Internal(format!("a study has no question `{question}`")).into()
}
