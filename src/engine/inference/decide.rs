//! A world's formula under a condition, and what one or two SAT calls tell of it. A verdict is decided here.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::limits::{Advise, Meter, Phase, Stop};
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::cnf::Cnf;
use crate::engine::encode::encoding::Encoding;
use crate::engine::encode::logic::Logic;
use crate::engine::sat::solver::Solver;

/// A world that has been unrolled and encoded. It is all that a verdict or a list needs.
#[allow(private_interfaces, reason = "it is public only as a bound, and can't be named outside")]
pub trait Encoded {
    /// What an input of the circuit stands for.
    type Fact: Copy + Eq + Hash;
    /// A complete run that is consistent with itself.
    type Timeline: Clone + PartialEq;
    /// What a report has to add when there is no timeline.
    type Discrepancy;
    /// What the replays of one list share.
    #[doc(hidden)]
    type Memo: Default + Send + Sync;

    #[doc(hidden)]
    fn encoding(&self) -> &Encoding<Self::Fact>;

    /// The timeline of a model, which is run through the world's rules again. If the two disagree it is an error.
    #[doc(hidden)]
    fn replay(&self, values: &Values, meter: &Meter) -> Result<Self::Timeline, Error>;

    /// The same, for one of many models that are replayed with one `memo`.
    #[doc(hidden)]
    fn replay_next(&self, values: &Values, _memo: &mut Self::Memo, meter: &Meter) -> Result<Self::Timeline, Error> {
        self.replay(values, meter)
    }

    /// What is large about this world and what would help, for a call that has reached a limit in this `phase`.
    #[doc(hidden)]
    fn advice(&self, phase: Phase) -> String;

    /// For a world that has no timeline.
    #[doc(hidden)]
    fn discrepancy(&self, _meter: &Meter) -> Result<Option<Self::Discrepancy>, Error> {
        Ok(None)
    }
}

/// How a program fares in a level, or how any other world comes out.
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
pub(crate) struct Conditioned<W> {
    pub world: Arc<W>,
    /// The encoding's circuit with more gates, if the question needs any.
    extended: Option<Circuit>,
    /// Whether a timeline is among those asked about.
    pub admitted: Lit,
}

impl<W: Encoded> Conditioned<W> {
    /// About all timelines.
    pub fn new(world: impl Into<Arc<W>>) -> Conditioned<W> {
        Conditioned { world: world.into(), extended: None, admitted: Lit::TRUE }
    }

    /// About the timelines in which `admitted` holds. `circuit` extends the encoding's.
    pub fn given(world: Arc<W>, circuit: Circuit, admitted: Lit) -> Conditioned<W> {
        Conditioned { world, extended: Some(circuit), admitted }
    }

    /// Passes `result` on, with advice if it is a stop.
    pub fn advised<T>(&self, result: Result<T, Error>, meter: &Meter) -> Result<T, Error> {
        result.or_advised(|| self.world.advice(meter.phase()))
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
        let admitted = self.admitted;
        self.extension().and(admitted, also)
    }

    /// Its circuit, for adding gates.
    pub fn extension(&mut self) -> &mut Circuit {
        self.extended.get_or_insert_with(|| self.world.encoding().circuit.clone())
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

    /// A model of [`cnf`](Conditioned::cnf).
    pub fn model(&self, wanted: Lit, meter: &Meter) -> Result<Option<Values>, Error> {
        if [self.admitted, wanted].contains(&Lit::FALSE) {
            return Ok(None);
        }
        meter.scoped(|| Solver::new(self.circuit(), &self.cnf(wanted, &[], meter)?, meter)?.solve(&[]))
    }

    /// One in which `wanted` holds.
    pub fn example(&self, wanted: Lit, meter: &Meter) -> Result<Option<W::Timeline>, Error> {
        let model = self.model(wanted, meter);
        self.advised(model.and_then(|model| model.map(|values| self.world.replay(&values, meter)).transpose()), meter)
    }

    /// One in which `claim` is as `preferred`, or else any, with the value of `claim` there.
    pub fn look_for(&self, claim: Lit, preferred: bool, meter: &Meter) -> Result<Option<(bool, W::Timeline)>, Error> {
        if let Some(timeline) = self.example(claim.is(preferred), meter)? {
            return Ok(Some((preferred, timeline)));
        }
        // Any will do now, and without the claim's gates the formula is smaller.
        Ok(self.example(Lit::TRUE, meter)?.map(|timeline| (!preferred, timeline)))
    }

    /// The verdict with its witness, if `goal` is what wins: one SAT call looks for a lost timeline, and a second for any.
    pub fn verdict_on(&self, goal: Lit, meter: &Meter) -> Result<(Verdict, Option<W::Timeline>), Error> {
        Ok(match self.look_for(goal, false, meter)? {
            Some((true, won)) => (Verdict::Win, Some(won)),
            Some((false, lost)) => (Verdict::Lose, Some(lost)),
            None => (Verdict::Paradox, None),
        })
    }

    /// For each of `lits`, whether it can be false and whether it can be true, unless there is no timeline. This is the
    /// backbone, by iterated SAT calls: each model shows at least one more value, and usually many.
    pub fn backbone(&self, lits: &[Lit], meter: &Meter) -> Result<Option<Vec<[bool; 2]>>, Error> {
        let mut solver = Solver::new(self.circuit(), &self.cnf(Lit::TRUE, lits, meter)?, meter)?;
        let Some(first) = solver.solve(&[])? else { return Ok(None) };
        let mut unseen: Vec<Lit> =
            lits.iter().filter(|lit| lit.wire() != 0).map(|&lit| lit.is(!first.get(lit))).collect();
        unseen.sort_unstable();
        unseen.dedup();
        while let Some(model) = solver.solve_with_any(&[], &unseen)? {
            unseen.retain(|&lit| !model.get(lit));
        }
        let can_hold = |lit: Lit| lit != Lit::FALSE && unseen.binary_search(&lit).is_err();
        Ok(Some(lits.iter().map(|&lit| [!lit, lit].map(can_hold)).collect()))
    }
}
