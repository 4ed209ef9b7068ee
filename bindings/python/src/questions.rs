//! Every question about all timelines, once for both worlds.

use novikov::engine::study::Best;
use novikov::{Aim, BigUint, Chance};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyMapping, PyTuple};
use pyo3::{IntoPyObjectExt, PyTraverseError, PyVisit};

use crate::asker::{AnyStudy, Asker, ask};
use crate::convert::{Object, limit_name, record, to_chance_text, to_data, to_fraction, to_int};
use crate::errors::OrRaise;
use crate::limits::Keywords;
use crate::listing::Timelines;
use crate::results::{Count, proof_record};

type Several<'py> = Vec<Bound<'py, PyAny>>;
type Maybe<'py> = PyResult<Option<Bound<'py, PyAny>>>;

/// The questions of a `Study` and of a `StudyOf`. A query is a text for the first, and a `Formula` for the second.
#[pyclass(module = "novikov._native", name = "_Questions", frozen, subclass)]
pub struct Questions {
    pub study: AnyStudy,
    /// As they were given, for a proof to be checked by.
    pub conditions: Vec<Py<PyAny>>,
}

/// A level and a program, encoded once for any number of questions, from any number of threads.
#[pyclass(module = "novikov", frozen, extends = Questions)]
pub struct Study;

/// A world's rules, unrolled and encoded once for any number of questions, from any number of threads.
#[pyclass(module = "novikov.engine", frozen, extends = Questions)]
pub struct StudyOf;

impl Questions {
    /// A study of the same class, with one more `condition` if there is one.
    fn sibling<'py>(&self, py: Python<'py>, study: AnyStudy, condition: Option<&Bound<PyAny>>) -> Object<'py> {
        let conditions =
            self.conditions.iter().map(|own| own.clone_ref(py)).chain(condition.map(|own| own.clone().unbind()));
        let base = PyClassInitializer::from(Questions { study, conditions: conditions.collect() });
        match self.study {
            AnyStudy::Maze(_) => Bound::new(py, base.add_subclass(Study)).map(Bound::into_any),
            AnyStudy::Own(..) => Bound::new(py, base.add_subclass(StudyOf)).map(Bound::into_any),
        }
    }

    fn look_for<'py>(&self, claim: &Bound<'py, PyAny>, is_always: bool, limits: Option<&Keywords>) -> Object<'py> {
        let py = claim.py();
        ask!(&self.study, py, limits, |ask, study| {
            let claim = ask.query(claim)?;
            let found = ask
                .run(|limits| if is_always { study.always(&claim, limits) } else { study.sometimes(&claim, limits) })?;
            record(py, "Finding", (found.holds, found.timeline.map(|own| ask.timeline(own)).transpose()?))
        })
    }

    fn prove<'py>(&self, py: Python<'py>, claim: Option<&Bound<'py, PyAny>>, limits: Option<&Keywords>) -> Object<'py> {
        let asked = (PyTuple::new(py, &self.conditions)?, claim).into_bound_py_any(py)?;
        ask!(&self.study, py, limits, |ask, study| {
            let claim = claim.map(|claim| ask.query(claim)).transpose()?;
            let proof = ask.run(|limits| {
                claim.as_ref().map_or_else(|| study.proof(limits), |claim| study.proof_of(claim, limits))
            })?;
            proof_record(proof, |witness| ask.timeline(witness), asked)
        })
    }

    /// With `is_anytime`, a limit gives the best so far.
    fn optimize<'py>(
        &self,
        (py, aim, queries): (Python<'py>, &str, Several<'py>),
        (is_anytime, on_better): (bool, Option<Py<PyAny>>),
        limits: Option<&Keywords>,
    ) -> Maybe<'py> {
        ask!(&self.study, py, limits, |ask, study| {
            let aim = match (aim, &queries[..]) {
                ("most", _) => Aim::Most(ask.measure(&queries)?),
                ("fewest", _) => Aim::Least(ask.measure(&queries)?),
                ("earliest", [query]) => Aim::Earliest(ask.query(query)?),
                _ => return Err(PyValueError::new_err("the aim is 'most', 'fewest', or 'earliest' with one query")),
            };
            let (wrap, alarm) = (ask.wrapper(), &ask.parts().2.alarm);
            let hear = |better: &Best<_>| {
                let Some(listener) = &on_better else { return };
                Python::attach(|py| {
                    best_record(py, better.clone(), &wrap)
                        .and_then(|best| listener.call1(py, (best,)))
                        .map_err(|error| alarm.raise(error))
                        .ok()
                });
            };
            match ask.run(|limits| study.best(&aim, hear, limits))? {
                Some(Best { stopped: Some(stop), .. }) if !is_anytime => Err(stop).or_raise(py),
                best => best.map(|best| best_record(py, best, &wrap)).transpose(),
            }
        })
    }
}

fn best_record<T>(py: Python<'_>, best: Best<T>, wrap: impl Fn(Python, T) -> PyResult<Py<PyAny>>) -> Object<'_> {
    let stopped = best.stopped.as_ref().map(|stop| limit_name(py, stop)).transpose()?;
    record(py, "Best", (best.value, wrap(py, best.timeline)?, best.bound, stopped))
}

/// A dict from each row's key to its count, or if `weighted`, to its chance, unless nothing weighs anything.
fn by_key<'py>(
    py: Python<'py>,
    rows: impl Iterator<Item = (Object<'py>, BigUint, Option<Chance>)>,
    weighted: bool,
) -> Maybe<'py> {
    let table = PyDict::new(py);
    for (key, count, chance) in rows {
        match chance.filter(|_| weighted) {
            Some(chance) => table.set_item(key?, to_fraction(py, &chance)?)?,
            None if weighted => return Ok(None),
            None => table.set_item(key?, to_int(py, &count)?)?,
        }
    }
    Ok((!weighted || !table.is_empty()).then_some(table.into_any()))
}

#[pymethods]
impl Questions {
    /// The same study, but of only those of its timelines that satisfy a query.
    fn given<'py>(&self, py: Python<'py>, condition: &Bound<PyAny>) -> Object<'py> {
        let study =
            ask!(&self.study, py, None, |ask, study| PyResult::Ok(ask.any(study.given(&ask.query(condition)?))));
        self.sibling(py, study?, Some(condition))
    }

    /// The same study, but with a hidden bit being 1, or a free fact true, by that chance: a Fraction, a number or a
    /// text such as "1/3".
    fn with_chance<'py>(&self, py: Python<'py>, bit: &Bound<PyAny>, chance: &Bound<PyAny>) -> Object<'py> {
        let chance: Chance = to_chance_text(chance)?.parse().or_raise(py)?;
        let study = ask!(&self.study, py, None, |ask, study| PyResult::Ok(
            ask.any(study.with_chance(ask.coin(bit)?, chance).or_raise(py)?)
        ));
        self.sibling(py, study?, None)
    }

    /// The verdict over the study's timelines, without listing them.
    #[pyo3(signature = (**limits))]
    fn check<'py>(&self, py: Python<'py>, limits: Option<&Keywords>) -> Object<'py> {
        ask!(&self.study, py, limits, |ask, study| ask.report(ask.run(|limits| study.check(limits))?))
    }

    /// Whether there is a timeline and a query is true in every one.
    #[pyo3(signature = (claim, **limits))]
    fn always<'py>(&self, claim: &Bound<'py, PyAny>, limits: Option<&Keywords>) -> Object<'py> {
        self.look_for(claim, true, limits)
    }

    /// Whether a query is true in some timeline.
    #[pyo3(signature = (claim, **limits))]
    fn sometimes<'py>(&self, claim: &Bound<'py, PyAny>, limits: Option<&Keywords>) -> Object<'py> {
        self.look_for(claim, false, limits)
    }

    /// Whether each signal, door, target and line, or under one's own rules each event, comes into play always,
    /// sometimes or never. None with no timeline.
    #[pyo3(signature = (**limits))]
    fn consequences<'py>(
        &self,
        py: Python<'py>,
        limits: Option<&Keywords>,
    ) -> PyResult<Option<Vec<Bound<'py, PyDict>>>> {
        ask!(&self.study, py, limits, |ask, study| {
            let found = ask.run(|limits| study.consequences(limits))?.map(|all| {
                all.into_iter()
                    .map(|each| {
                        [("subject", ask.subject(each.subject)?), ("holds", to_data(py, &each.holds)?)].into_py_dict(py)
                    })
                    .collect()
            });
            found.transpose()
        })
    }

    /// Counts the timelines exactly, without listing them.
    #[pyo3(signature = (**limits))]
    fn count(&self, py: Python, limits: Option<&Keywords>) -> PyResult<Count> {
        ask!(&self.study, py, limits, |ask, study| ask.run(|limits| study.count(limits)).map(Count))
    }

    /// The weight of the timelines in which a query holds over that of all, or None if they weigh nothing. A timeline
    /// weighs the product of the chances of the hidden bits or free facts that it meets, a half each unless given.
    #[pyo3(signature = (query, **limits))]
    fn chance<'py>(&self, py: Python<'py>, query: &Bound<PyAny>, limits: Option<&Keywords>) -> Maybe<'py> {
        ask!(&self.study, py, limits, |ask, study| {
            let query = ask.query(query)?;
            ask.run(|limits| study.chance(&query, limits))?.map(|chance| to_fraction(py, &chance)).transpose()
        })
    }

    /// For each query, the number of timelines in which it holds, or if weighted, its chance.
    #[pyo3(signature = (*queries, weighted=false, **limits))]
    fn marginals<'py>(
        &self,
        py: Python<'py>,
        queries: Several,
        weighted: bool,
        limits: Option<&Keywords>,
    ) -> PyResult<Option<Several<'py>>> {
        ask!(&self.study, py, limits, |ask, study| {
            let queries = ask.queries(&queries)?;
            if weighted {
                let chances = ask.run(|limits| study.chances(&queries, limits))?;
                return chances.map(|all| all.iter().map(|chance| to_fraction(py, chance)).collect()).transpose();
            }
            ask.run(|limits| study.marginals(&queries, limits))?
                .iter()
                .map(|count| to_int(py, count).map(Some))
                .collect()
        })
    }

    /// For each tuple of values that the queries take, the number of its timelines, or if weighted, its chance.
    #[pyo3(signature = (*queries, weighted=false, **limits))]
    fn count_by<'py>(
        &self,
        py: Python<'py>,
        queries: Several,
        weighted: bool,
        limits: Option<&Keywords>,
    ) -> Maybe<'py> {
        ask!(&self.study, py, limits, |ask, study| {
            let queries = ask.queries(&queries)?;
            let rows = ask.run(|limits| study.count_by(&queries, limits))?.into_iter();
            by_key(
                py,
                rows.map(|row| (PyTuple::new(py, row.values).map(Bound::into_any), row.timelines, row.chance)),
                weighted,
            )
        })
    }

    /// The same for each value of one Number, or of how many of the queries hold.
    #[pyo3(signature = (*queries, weighted=false, **limits))]
    fn histogram<'py>(
        &self,
        py: Python<'py>,
        queries: Several,
        weighted: bool,
        limits: Option<&Keywords>,
    ) -> Maybe<'py> {
        ask!(&self.study, py, limits, |ask, study| {
            let measure = ask.measure(&queries)?;
            let rows = ask.run(|limits| study.histogram(&measure, limits))?.into_iter();
            by_key(py, rows.map(|row| (row.value.into_bound_py_any(py), row.timelines, row.chance)), weighted)
        })
    }

    /// `count_by` as rows for `pandas.DataFrame`, with a column for each query, `timelines`, and `chance` as a float.
    /// A dict of queries names their columns.
    #[pyo3(signature = (*queries, **limits))]
    fn table<'py>(
        &self,
        py: Python<'py>,
        queries: Several,
        limits: Option<&Keywords>,
    ) -> PyResult<Vec<Bound<'py, PyDict>>> {
        ask!(&self.study, py, limits, |ask, study| {
            let mut columns = Vec::new();
            for given in &queries {
                match given.cast::<PyMapping>() {
                    Ok(named) => {
                        for (name, query) in named.keys()?.iter().zip(named.values()?) {
                            columns.push((name.extract::<String>()?, ask.parse(&query)?));
                        }
                    }
                    Err(_) => columns.extend(ask.parse_list(given)?.into_iter().map(|query| (ask.text(&query), query))),
                }
            }
            let (names, queries): (Vec<_>, _) = columns.into_iter().unzip();
            if let Some(taken) = names.iter().find(|name| ["timelines", "chance"].contains(&name.as_str())) {
                return Err(PyValueError::new_err(format!("the table has a column '{taken}' of its own")));
            }
            let queries = ask.warned(queries)?;
            let row = |tally: novikov::Tally| {
                let row = names.iter().zip(tally.values).into_py_dict(py)?;
                row.set_item("timelines", to_int(py, &tally.timelines)?)?;
                row.set_item(
                    "chance",
                    tally.chance.map(|chance| to_fraction(py, &chance)?.extract::<f64>()).transpose()?,
                )?;
                Ok(row)
            };
            ask.run(|limits| study.count_by(&queries, limits))?.into_iter().map(row).collect()
        })
    }

    /// How many combinations of values the queries take.
    #[pyo3(signature = (*queries, **limits))]
    fn count_distinct<'py>(&self, py: Python<'py>, queries: Several, limits: Option<&Keywords>) -> Object<'py> {
        ask!(&self.study, py, limits, |ask, study| {
            let queries = ask.queries(&queries)?;
            to_int(py, &ask.run(|limits| study.count_distinct(&queries, limits))?)
        })
    }

    /// A timeline in which as many of the queries hold as in any, or one Number is as great. None with no timeline.
    #[pyo3(signature = (*queries, **limits))]
    fn most<'py>(&self, py: Python<'py>, queries: Several<'py>, limits: Option<&Keywords>) -> Maybe<'py> {
        self.optimize((py, "most", queries), (false, None), limits)
    }

    /// A timeline in which as few of the queries hold as in any, or one Number is as small. None with no timeline.
    #[pyo3(signature = (*queries, **limits))]
    fn fewest<'py>(&self, py: Python<'py>, queries: Several<'py>, limits: Option<&Keywords>) -> Maybe<'py> {
        self.optimize((py, "fewest", queries), (false, None), limits)
    }

    /// For `exists t in A..B: ...`, the timeline with the least t, and for a `Formula.any`, with the first operand that
    /// any has. None if it holds in none.
    #[pyo3(signature = (query, **limits))]
    fn earliest<'py>(&self, query: Bound<'py, PyAny>, limits: Option<&Keywords>) -> Maybe<'py> {
        self.optimize((query.py(), "earliest", vec![query]), (false, None), limits)
    }

    /// As the method that `aim` names, but it shows each better timeline to `on_better`, and at a limit gives the best
    /// so far, which is not `proved`.
    #[pyo3(signature = (aim, *queries, on_better=None, **limits))]
    fn best<'py>(
        &self,
        py: Python<'py>,
        aim: &str,
        queries: Several<'py>,
        on_better: Option<Py<PyAny>>,
        limits: Option<&Keywords>,
    ) -> Maybe<'py> {
        self.optimize((py, aim, queries), (true, on_better), limits)
    }

    /// Every timeline, each exactly once, lazily. A time-out covers the whole listing.
    #[pyo3(signature = (**limits))]
    fn timelines(&self, py: Python, limits: Option<&Keywords>) -> PyResult<Timelines> {
        ask!(&self.study, py, limits, |ask, study| Ok(ask.list(ask.run(|limits| study.timelines(limits))?)))
    }

    /// One timeline for each combination of values that the queries take, lazily.
    #[pyo3(signature = (*queries, **limits))]
    fn distinct(&self, py: Python, queries: Several, limits: Option<&Keywords>) -> PyResult<Timelines> {
        ask!(&self.study, py, limits, |ask, study| {
            let queries = ask.queries(&queries)?;
            Ok(ask.list(ask.run(|limits| study.distinct(&queries, limits))?))
        })
    }

    /// Timelines drawn uniformly, without end unless there are none. The same seed gives the same draws.
    #[pyo3(signature = (seed, **limits))]
    fn samples(&self, py: Python, seed: u64, limits: Option<&Keywords>) -> PyResult<Timelines> {
        ask!(&self.study, py, limits, |ask, study| Ok(ask.list(ask.run(|limits| study.samples(seed, limits))?)))
    }

    /// The same, but each timeline is drawn in proportion to its weight, as `chance` has it.
    #[pyo3(signature = (seed, **limits))]
    fn weighted_samples(&self, py: Python, seed: u64, limits: Option<&Keywords>) -> PyResult<Timelines> {
        ask!(
            &self.study,
            py,
            limits,
            |ask, study| Ok(ask.list(ask.run(|limits| study.weighted_samples(seed, limits))?))
        )
    }

    /// The formula whose models are the study's timelines, one to one. If weighted, it has weights as Ganak reads them.
    #[pyo3(signature = (*, weighted=false, **limits))]
    fn dimacs(&self, py: Python, weighted: bool, limits: Option<&Keywords>) -> PyResult<String> {
        ask!(&self.study, py, limits, |ask, study| ask.run(|limits| if weighted {
            study.weighted_dimacs(limits)
        } else {
            study.dimacs(limits)
        }))
    }

    /// The timeline of each model of `dimacs()` in what a solver printed, lazily.
    #[pyo3(signature = (output, **limits))]
    fn read_models(&self, py: Python, output: &str, limits: Option<&Keywords>) -> PyResult<Timelines> {
        ask!(&self.study, py, limits, |ask, study| Ok(
            ask.list(ask.run(|limits| study.read_models(output.as_bytes(), limits))?)
        ))
    }

    /// The timeline of the first model that `read_models` finds.
    #[pyo3(signature = (model, **limits))]
    fn read_model<'py>(&self, py: Python<'py>, model: &str, limits: Option<&Keywords>) -> Object<'py> {
        Bound::new(py, self.read_models(py, model, limits)?)?.call_method0("__next__")
    }

    /// The verdict, with evidence that an outside checker can verify.
    #[pyo3(signature = (**limits))]
    fn proof<'py>(&self, py: Python<'py>, limits: Option<&Keywords>) -> Object<'py> {
        self.prove(py, None, limits)
    }

    /// The same with a query in the place of winning, so it is true just if the query always holds.
    #[pyo3(signature = (claim, **limits))]
    fn proof_of<'py>(&self, claim: &Bound<'py, PyAny>, limits: Option<&Keywords>) -> Object<'py> {
        self.prove(claim.py(), Some(claim), limits)
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        if let AnyStudy::Own(_, world) = &self.study {
            visit.call(world)?;
        }
        self.conditions.iter().try_for_each(|condition| visit.call(condition))
    }
}
