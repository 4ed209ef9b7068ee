//! The questions that the solver answers about some of a world's timelines.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::limits::{Advise, Meter, Phase, Stop};
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::cnf::Cnf;
use crate::engine::encode::encoding::{Encoding, Switched};
use crate::engine::encode::logic::Logic;
use crate::engine::sat::cores;
use crate::engine::sat::solver::Solver;

/// A world that has been unrolled and encoded.
pub(crate) trait Encoded {
    type Fact: Copy + Eq + Hash;
    type Timeline;

    fn encoding(&self) -> &Encoding<Self::Fact>;

    /// What is large about this world and what would help, for a call that has reached a limit in this `phase`.
    fn advice(&self, phase: Phase) -> String;

    /// The timeline of a model, which is run through the world's rules again. If the two disagree it is an error.
    fn replay(&self, values: &Values, meter: &Meter) -> Result<Self::Timeline, Error>;
}

/// How a program fares in a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// There is at least one timeline, and all are won.
    Win,
    /// Some timeline is not won.
    Lose,
    /// There is no timeline.
    Paradox,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Verdict::Win => "win",
            Verdict::Lose => "lose",
            Verdict::Paradox => "paradox",
        })
    }
}

/// The timelines of a world in which some condition holds.
pub(crate) struct Inquiry<W> {
    pub world: Arc<W>,
    /// The encoding's circuit with more gates, if the question needs any.
    extended: Option<Circuit>,
    /// Whether a timeline is among those asked about.
    pub admitted: Lit,
}

impl<W: Encoded> Inquiry<W> {
    /// About all timelines.
    pub fn new(world: impl Into<Arc<W>>) -> Inquiry<W> {
        Inquiry { world: world.into(), extended: None, admitted: Lit::TRUE }
    }

    /// About the timelines in which `admitted` holds. `circuit` extends the encoding's.
    pub fn given(world: Arc<W>, circuit: Circuit, admitted: Lit) -> Inquiry<W> {
        Inquiry { world, extended: Some(circuit), admitted }
    }

    /// Passes `result` on, with advice if it is a stop.
    pub fn advised<T>(&self, result: Result<T, Error>, meter: &Meter) -> Result<T, Error> {
        result.advised(|| self.world.advice(meter.phase()))
    }

    pub fn encoding(&self) -> &Encoding<W::Fact> {
        self.world.encoding()
    }

    pub fn circuit(&self) -> &Circuit {
        self.extended.as_ref().unwrap_or(&self.encoding().circuit)
    }

    /// Whether a timeline is admitted and `also` holds of it.
    pub fn admitted_and(&mut self, also: Lit) -> Lit {
        if self.admitted == Lit::TRUE {
            return also;
        }
        self.extended.get_or_insert_with(|| self.world.encoding().circuit.clone()).and(self.admitted, also)
    }

    /// The formula of those in which `wanted` holds too. The `watched` literals are among its variables.
    ///
    /// The wishes are clauses rather than assumptions, so that the solver simplifies the formula by them for good.
    pub fn cnf(&self, wanted: Lit, watched: &[Lit], meter: &Meter) -> Result<Cnf, Stop> {
        let mut demands = self.encoding().consistency();
        demands.add([self.admitted]);
        demands.add([wanted]);
        self.encoding().cnf(self.circuit(), demands, watched, meter)
    }

    /// A model of [`cnf`](Inquiry::cnf).
    pub fn model(&self, wanted: Lit, meter: &Meter) -> Result<Option<Values>, Error> {
        if [self.admitted, wanted].contains(&Lit::FALSE) {
            return Ok(None);
        }
        self.advised(
            meter.scoped(|| Solver::new(self.circuit(), &self.cnf(wanted, &[], meter)?, meter)?.solve(&[])),
            meter,
        )
    }

    /// One in which `wanted` holds.
    pub fn example(&self, wanted: Lit, meter: &Meter) -> Result<Option<W::Timeline>, Error> {
        self.model(wanted, meter)?.map(|values| self.advised(self.world.replay(&values, meter), meter)).transpose()
    }

    /// One in which `claim` is as `preferred`, or else any, with the value of `claim` there.
    pub fn look_for(&self, claim: Lit, preferred: bool, meter: &Meter) -> Result<Option<(bool, W::Timeline)>, Error> {
        if let Some(timeline) = self.example(claim.is(preferred), meter)? {
            return Ok(Some((preferred, timeline)));
        }
        // Any will do now, and without the claim's gates the formula is smaller.
        Ok(self.example(Lit::TRUE, meter)?.map(|timeline| (!preferred, timeline)))
    }

    /// The verdict with its witness, in at most two SAT calls.
    pub fn verdict(&self, meter: &Meter) -> Result<(Verdict, Option<W::Timeline>), Error> {
        self.verdict_on(self.encoding().won, meter)
    }

    /// The same, if `goal` were what wins.
    pub fn verdict_on(&self, goal: Lit, meter: &Meter) -> Result<(Verdict, Option<W::Timeline>), Error> {
        Ok(match self.look_for(goal, false, meter)? {
            Some((true, won)) => (Verdict::Win, Some(won)),
            Some((false, lost)) => (Verdict::Lose, Some(lost)),
            None => (Verdict::Paradox, None),
        })
    }

    /// A minimal set of facts that can't all have causes, or `None` if there is a timeline.
    pub fn minimal_paradox(&self, meter: &Meter) -> Result<Option<Vec<W::Fact>>, Error> {
        let encoding = self.encoding();
        let Switched { circuit, demands, switches } = encoding.switched(self.circuit());
        let hard: Vec<_> = encoding.required.iter().copied().chain([self.admitted]).collect();
        let watched: Vec<_> = switches.iter().map(|&(_, switch)| switch).chain(hard.iter().copied()).collect();
        let cnf = encoding.cnf(&circuit, demands, &watched, meter)?;
        cores::facts(&mut Solver::new(&circuit, &cnf, meter)?, encoding, &switches, &hard, meter)
    }
}
