//! A paradox by cases, as the package's records.

use novikov::engine::{CaseOf, ClaimOf, InferenceOf, ParadoxOf};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::world::{PythonRules, World};
use crate::convert::{Object, record};

pub fn paradox_record<'py>(py: Python<'py>, paradox: &ParadoxOf<PythonRules>, world: &World) -> Object<'py> {
    let claim = |claim: &ClaimOf<PythonRules>| match claim {
        ClaimOf::Fact(fact, value) => Ok((world.object(py, *fact)?, *value)),
        ClaimOf::Choice(actor, choice, value) => PyResult::Ok((
            ("choice", world.object(py, *actor)?, world.choice(py, Some(choice))?).into_bound_py_any(py)?,
            *value,
        )),
    };
    let claims = |claims: &[ClaimOf<PythonRules>]| {
        PyDict::from_sequence(&claims.iter().map(claim).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)?)
    };
    let step = |step: &InferenceOf<PythonRules>| {
        let (fact, value) = claim(&step.claim)?;
        record(py, "InferenceOf", (fact, value, claims(&step.because)?, world.truths(py, step.events.iter().copied())?))
    };
    let case = |case: &CaseOf<PythonRules>| {
        let consequences = case.consequences.iter().map(step).collect::<PyResult<Vec<_>>>()?;
        let contradicted = case.contradicted.as_ref().map(claim).transpose()?.map(|(fact, _)| fact);
        record(py, "CaseOf", (claims(&case.supposed)?, consequences, contradicted))
    };
    let (facts, cases) =
        (world.objects(py, &paradox.facts)?, paradox.cases.iter().map(case).collect::<PyResult<Vec<_>>>()?);
    let (text, dot, mermaid) = (paradox.to_string(), paradox.drawing.to_dot(), paradox.drawing.to_mermaid());
    record(py, "ParadoxOf", (facts, claims(&paradox.settled)?, cases, paradox.is_exhaustive, text, dot, mermaid))
}
