//! What differs between a study of the maze and one of a user's rules: how queries come in, and timelines go out.

use novikov::engine::study::{self, Report, Study};
use novikov::engine::{Formula, Own, StudyOf, TimelineOf};
use novikov::{Discrepancy, Error, Limits, Maze, Measure, Query};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::{Object, record, to_data};
use crate::engine::formula::{Part, to_formula, to_part};
use crate::engine::session::Session;
use crate::engine::world::{Kind, PythonRules, Value, World};
use crate::errors::{OrRaise, warn};
use crate::limits::Call;
use crate::listing::Timelines;
use crate::results::maze_report;
use crate::timeline::Timeline;

/// A study of either world.
pub enum AnyStudy {
    Maze(novikov::Study),
    Own(StudyOf<PythonRules>, Py<World>),
}

/// Runs `$body` as one call on an [`AnyStudy`], with `$ask` as its [`Asker`] and `$study` as the library's study.
macro_rules! ask {
    ($any:expr, $py:expr, $limits:expr, |$ask:ident, $study:ident| $body:expr) => {{
        let call = &$crate::limits::Call::new($py, $limits)?;
        match $any {
            AnyStudy::Maze($study) => {
                let $ask = $crate::asker::OfMaze { py: $py, study: $study, call };
                $body
            }
            AnyStudy::Own($study, world) => $crate::engine::session::Session::open(world, call, |session| {
                let $ask = $crate::asker::OfRules { py: $py, study: $study, session, world };
                $body
            }),
        }
    }};
}
pub(crate) use ask;

/// One call on a study of `W`, whose queries are `Q`.
pub trait Asker<'py, W: study::World<Query = Q>, Q: Sync>
where
    Study<W>: Sync,
{
    fn parts(&self) -> (Python<'py>, &Study<W>, &Call);
    fn parse(&self, given: &Bound<PyAny>) -> PyResult<Q>;
    /// One text may be a list of several.
    fn parse_list(&self, given: &Bound<PyAny>) -> PyResult<Vec<Q>>;
    /// The bits of `given`, if it is a number.
    fn bits(&self, given: &Bound<PyAny>) -> PyResult<Option<Vec<Q>>>;
    fn text(&self, query: &Q) -> String;
    fn coin(&self, given: &Bound<PyAny>) -> PyResult<W::Coin>;
    fn subject(&self, subject: W::Subject) -> Object<'py>;
    fn any(&self, study: Study<W>) -> AnyStudy;
    fn list(&self, list: study::Timelines<W>) -> Timelines;

    fn run<T: Send>(&self, job: impl Send + FnOnce(&Limits) -> Result<T, Error>) -> PyResult<T> {
        let (py, _, call) = self.parts();
        call.run(py, job)
    }

    fn warned(&self, queries: Vec<Q>) -> PyResult<Vec<Q>> {
        let (py, study, _) = self.parts();
        warn(py, self.run(|limits| study.warnings(&queries, limits))?).map(|()| queries)
    }

    fn query(&self, given: &Bound<PyAny>) -> PyResult<Q> {
        Ok(self.warned(vec![self.parse(given)?])?.swap_remove(0))
    }

    fn queries(&self, given: &[Bound<PyAny>]) -> PyResult<Vec<Q>> {
        let lists = given.iter().map(|each| self.parse_list(each)).collect::<PyResult<Vec<_>>>()?;
        self.warned(lists.into_iter().flatten().collect())
    }

    /// One number, or else how many of the queries hold.
    fn measure(&self, given: &[Bound<PyAny>]) -> PyResult<Measure<Q>> {
        match if let [only] = given { self.bits(only)? } else { None } {
            Some(bits) => self.warned(bits).map(Measure::Binary),
            None => self.queries(given).map(Measure::Count),
        }
    }
}

pub struct OfMaze<'a, 'py> {
    pub py: Python<'py>,
    pub study: &'a novikov::Study,
    pub call: &'a Call,
}

impl<'py> OfMaze<'_, 'py> {
    pub fn timeline(&self, timeline: novikov::Timeline) -> Object<'py> {
        Timeline(timeline).into_bound_py_any(self.py)
    }

    /// The same from within a call of the library's, where there is no asker.
    pub fn wrapper(&self) -> impl Fn(Python, novikov::Timeline) -> PyResult<Py<PyAny>> + Sync + use<> {
        |py, timeline| Timeline(timeline).into_py_any(py)
    }

    pub fn report(&self, report: Report<novikov::Timeline, Discrepancy>) -> Object<'py> {
        maze_report(self.py, report)
    }
}

impl<'py> Asker<'py, Maze, Query> for OfMaze<'_, 'py> {
    fn parts(&self) -> (Python<'py>, &novikov::Study, &Call) {
        (self.py, self.study, self.call)
    }

    fn parse(&self, given: &Bound<PyAny>) -> PyResult<Query> {
        Query::parse(given.extract()?).or_raise(self.py)
    }

    fn parse_list(&self, given: &Bound<PyAny>) -> PyResult<Vec<Query>> {
        Query::parse_list(given.extract()?).or_raise(self.py)
    }

    fn bits(&self, _: &Bound<PyAny>) -> PyResult<Option<Vec<Query>>> {
        Ok(None)
    }

    fn text(&self, query: &Query) -> String {
        query.to_string()
    }

    fn coin(&self, given: &Bound<PyAny>) -> PyResult<u32> {
        given.extract()
    }

    fn subject(&self, subject: novikov::Subject) -> Object<'py> {
        to_data(self.py, &subject)
    }

    fn any(&self, study: novikov::Study) -> AnyStudy {
        AnyStudy::Maze(study)
    }

    fn list(&self, list: novikov::Timelines) -> Timelines {
        Timelines::of_maze(list, self.call)
    }
}

pub struct OfRules<'a, 'py> {
    pub py: Python<'py>,
    pub study: &'a StudyOf<PythonRules>,
    pub session: &'a Session<'a>,
    pub world: &'a Py<World>,
}

impl<'a, 'py> OfRules<'a, 'py> {
    pub fn timeline(&self, timeline: TimelineOf<PythonRules>) -> Object<'py> {
        Ok(self.wrapper()(self.py, timeline)?.into_bound(self.py))
    }

    pub fn wrapper(&self) -> impl Fn(Python, TimelineOf<PythonRules>) -> PyResult<Py<PyAny>> + Sync + use<'a> {
        let world = self.world;
        |py, timeline| crate::engine::TimelineOf::new(py, timeline, world).into_py_any(py)
    }

    pub fn report(&self, report: Report<TimelineOf<PythonRules>, ()>) -> Object<'py> {
        let reason = match report.verdict {
            novikov::Verdict::Win => "every timeline is won",
            novikov::Verdict::Lose => "some timeline is not won; to learn whether any is, ask sometimes(rules.won())",
            novikov::Verdict::Paradox => "there is no timeline; explain_paradox() says why",
        };
        record(
            self.py,
            "Report",
            (report.verdict.to_string(), report.witness.map(|own| self.timeline(own)).transpose()?, reason),
        )
    }
}

impl<'py> Asker<'py, Own<PythonRules>, Formula<PythonRules>> for OfRules<'_, 'py> {
    fn parts(&self) -> (Python<'py>, &StudyOf<PythonRules>, &Call) {
        (self.py, self.study, self.session.call)
    }

    fn parse(&self, given: &Bound<PyAny>) -> PyResult<Formula<PythonRules>> {
        to_formula(given, || "a claim or a condition must be a Formula".into(), self.session)
    }

    fn parse_list(&self, given: &Bound<PyAny>) -> PyResult<Vec<Formula<PythonRules>>> {
        Ok(vec![self.parse(given)?])
    }

    fn bits(&self, given: &Bound<PyAny>) -> PyResult<Option<Vec<Formula<PythonRules>>>> {
        Ok(if let Part::Number(number) = to_part(given, self.session)? { Some(number.bits().into()) } else { None })
    }

    fn text(&self, query: &Formula<PythonRules>) -> String {
        format!("{query:?}")
    }

    fn coin(&self, given: &Bound<PyAny>) -> PyResult<Value> {
        self.session.world.value(Kind::Fact, given)
    }

    fn subject(&self, event: Value) -> Object<'py> {
        self.session.world.object(self.py, event)
    }

    fn any(&self, study: StudyOf<PythonRules>) -> AnyStudy {
        AnyStudy::Own(study, self.world.clone_ref(self.py))
    }

    fn list(&self, list: study::Timelines<Own<PythonRules>>) -> Timelines {
        Timelines::of_own(list, self.session.call, self.world.clone_ref(self.py))
    }
}
