//! A study: an encoded world under some conditions and chances, and how a question is put to it.

use std::fmt;
use std::sync::Arc;

use derive_where::derive_where;
use rustc_hash::FxHashMap;

use super::world::World;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Advise, Limits, Meter};
use crate::engine::count::chance::Chance;
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::logic::Logic;
use crate::engine::inference::compiled::Cache;
use crate::engine::inference::decide::Conditioned;

/// A world, unrolled and encoded once for any number of questions. Clones share that work, also between threads.
#[derive_where(Clone)]
pub struct Study<W: World> {
    pub(crate) world: Arc<W>,
    /// Only timelines that satisfy all of these count.
    pub(crate) conditions: Vec<W::Query>,
    /// The compiled form of those timelines, once a call has needed it.
    pub(crate) cache: Arc<Cache>,
    /// The chance that each free fact is true, where that is not a half.
    chances: FxHashMap<W::Fact, Chance>,
}

impl<W: World> Study<W> {
    pub(crate) fn of(world: W) -> Study<W> {
        Study { world: Arc::new(world), conditions: Vec::new(), cache: Arc::default(), chances: FxHashMap::default() }
    }

    /// The same study, but of only those of its timelines that satisfy `condition`.
    #[must_use]
    pub fn given(&self, condition: &W::Query) -> Study<W> {
        let mut study = Study { cache: Arc::default(), ..self.clone() };
        study.conditions.push(condition.clone());
        study
    }

    /// The same study, but with `coin` true by that chance, and not by a half. It is a hidden bit that the level has,
    /// or under your own rules a free fact that is met.
    pub fn with_chance(&self, coin: W::Coin, chance: Chance) -> Result<Study<W>, Diagnostic> {
        let mut study = self.clone();
        study.chances.insert(self.world.free_fact(coin)?, chance);
        Ok(study)
    }

    /// The parts of `queries` that are the same in every timeline because they name something that isn't there, or
    /// range over nothing. Such a part is more often a slip than meant.
    pub fn warnings(&self, queries: &[W::Query], limits: &Limits) -> Result<Vec<Diagnostic>, Error> {
        self.world.warnings(queries, &Meter::start(limits))
    }

    pub(super) fn chance_of(&self, fact: W::Fact) -> Chance {
        self.chances.get(&fact).cloned().unwrap_or_else(Chance::half)
    }

    /// Runs `job` on the formula of the study's timelines, and the literal of each query in it.
    pub(crate) fn answer<T>(
        &self,
        queries: &[W::Query],
        limits: &Limits,
        job: impl FnOnce(Conditioned<W>, Vec<Lit>, &Meter) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let meter = Meter::start(limits);
        self.advised(self.ask(queries, &meter).and_then(|(formula, answers)| job(formula, answers, &meter)), &meter)
    }

    pub(super) fn advised<T>(&self, result: Result<T, Error>, meter: &Meter) -> Result<T, Error> {
        result.or_advised(|| self.world.advice(meter.phase()))
    }

    pub(crate) fn ask(&self, queries: &[W::Query], meter: &Meter) -> Result<(Conditioned<W>, Vec<Lit>), Error> {
        if queries.is_empty() && self.conditions.is_empty() {
            return Ok((Conditioned::new(self.world.clone()), Vec::new()));
        }
        self.ask_by(|circuit| self.world.compile(queries, circuit, meter), meter)
    }

    /// The formula of the study's timelines, with whatever `compile` adds to its circuit.
    pub(super) fn ask_by<T>(
        &self,
        compile: impl FnOnce(&mut Circuit) -> Result<T, Error>,
        meter: &Meter,
    ) -> Result<(Conditioned<W>, T), Error> {
        let mut circuit = self.world.encoding().circuit.clone();
        let (conditions, answers) =
            (self.world.compile(&self.conditions, &mut circuit, meter)?, compile(&mut circuit)?);
        let admitted = circuit.all(conditions);
        Ok((Conditioned::given(self.world.clone(), circuit, admitted), answers))
    }

    pub(super) fn quoted_conditions(&self) -> Vec<String> {
        self.conditions.iter().map(W::quote).collect()
    }
}

impl<W: World> fmt::Debug for Study<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Study").field("conditions", &self.quoted_conditions()).finish_non_exhaustive()
    }
}
