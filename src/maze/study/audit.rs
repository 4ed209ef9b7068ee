//! Checks a proof against a level and a program, as a referee would.

use serde::{Deserialize, Serialize};

use super::Study;
use super::proof::Proof;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::check::Verdict;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::query::Query;
use crate::maze::timeline::Timeline;

/// Why a [`Proof`] is no evidence for its verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum Objection {
    #[error("it doesn't say what it is about")]
    NoThesis,
    #[error("it is about another level")]
    OtherLevel,
    #[error("it is about another program")]
    OtherProgram,
    #[error("its verdict needs a witness, and it has none")]
    NoWitness,
    #[error("its witness is no timeline of this level and program")]
    NotATimeline,
    #[error("its witness doesn't meet its conditions")]
    UnmetCondition,
    #[error("its witness goes against its verdict")]
    ContraryWitness,
    #[error("its verdict needs a formula, and it has none")]
    NoFormula,
    #[error("its formula is not that of this level and program, with its conditions and claim")]
    OtherFormula,
    #[error("another version of novikov made it, and this one writes another formula; check it with that version")]
    OtherVersion,
    #[error("its formula has a model")]
    Satisfiable,
}

impl Proof {
    /// What is wrong with it as evidence about `level` and `program`, if anything is.
    ///
    /// It replays the witness and tests the thesis on it, writes the formula again and compares, and solves it again.
    /// It doesn't read the DRAT, which is for a checker that shares nothing with this library.
    ///
    /// ```
    /// use novikov::{Level, Limits, Objection, Program, Study};
    ///
    /// let (level, program, limits) = (Level::parse("$R:2,|:0:--:++,@")?, Program::parse("fd; fd;")?, Limits::default());
    /// let proof = Study::new(&level, &program, &limits)?.proof_of(&"win <-> bit(0) = 0".parse()?, &limits)?;
    /// assert_eq!(proof.objection(&level, &program, &limits)?, None);
    /// assert_eq!(proof.objection(&level, &Program::parse("fd;")?, &limits)?, Some(Objection::OtherProgram));
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn objection(&self, level: &Level, program: &Program, limits: &Limits) -> Result<Option<Objection>, Error> {
        let meter = Meter::start(limits);
        let Some(thesis) = &self.thesis else { return Ok(Some(Objection::NoThesis)) };
        if thesis.level != level.clone().without_solution() {
            return Ok(Some(Objection::OtherLevel));
        }
        if thesis.program != *program {
            return Ok(Some(Objection::OtherProgram));
        }
        let conditions = thesis.conditions.iter().map(|text| text.parse()).collect::<Result<Vec<Query>, _>>()?;
        let goal = thesis.claim.as_deref().map_or(Ok(Query::win()), Query::parse)?;
        if let Some(objection) = meter.scoped(|| self.test_witness((level, program), (&conditions, &goal), &meter))? {
            return Ok(Some(objection));
        }
        if self.verdict == Verdict::Lose {
            return Ok(None);
        }
        let Some(cnf) = &self.cnf else { return Ok(Some(Objection::NoFormula)) };
        let (mut inquiry, goal) =
            Study { conditions, ..Study::within(level, program, &meter)? }.ask(&[goal], &meter)?;
        let Some((impossible, _)) = inquiry.ruled_out_by(self.verdict, goal[0]) else { return Ok(None) };
        if !meter.scoped(|| inquiry.is_formula_of(impossible, cnf, &meter))? {
            let is_ours = thesis.version == env!("CARGO_PKG_VERSION");
            return Ok(Some(if is_ours { Objection::OtherFormula } else { Objection::OtherVersion }));
        }
        Ok(inquiry.model(impossible, &meter)?.map(|_| Objection::Satisfiable))
    }

    fn test_witness(
        &self,
        (level, program): (&Level, &Program),
        (conditions, goal): (&[Query], &Query),
        meter: &Meter,
    ) -> Result<Option<Objection>, Error> {
        let Some(witness) = &self.witness else {
            return Ok((self.verdict != Verdict::Paradox).then_some(Objection::NoWitness));
        };
        let witness = match Timeline::replayed(level, program, witness.history(), Some(witness.robots()), meter) {
            Err(Error::NotATimeline(_)) => return Ok(Some(Objection::NotATimeline)),
            replayed => replayed?,
        };
        let values = witness.values_within(&[std::slice::from_ref(goal), conditions].concat(), meter)?;
        Ok(match (values[1..].contains(&false), self.verdict, values[0]) {
            (true, ..) => Some(Objection::UnmetCondition),
            (_, Verdict::Win, true) | (_, Verdict::Lose, false) => None,
            _ => Some(Objection::ContraryWitness),
        })
    }
}
