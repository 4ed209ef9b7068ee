//! Queries about one timeline. They are compiled as for a study, over a graph that has only that timeline's run.

use super::compile::Compiler;
use super::syntax::Query;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::Values;
use crate::maze::check::Maze;
use crate::maze::timeline::Timeline;

impl Timeline {
    /// Whether `query` is true of it.
    ///
    /// ```
    /// use novikov::{Level, Limits, Program};
    ///
    /// let limits = Limits::default();
    /// let report = novikov::check(&Level::parse("$R:2,,@")?, &Program::parse("fd; fd;")?, &limits)?;
    /// let timeline = report.witness.expect("a win has a witness");
    /// assert!(timeline.holds(&"some robot: on(1, 0) & next on(2, 0)".parse()?, &limits)?);
    /// # Ok::<(), novikov::Error>(())
    /// ```
    pub fn holds(&self, query: &Query, limits: &Limits) -> Result<bool, Error> {
        Ok(self.values(std::slice::from_ref(query), limits)?[0])
    }

    /// Whether each of `queries` is true of it. They share the work that each would need alone.
    pub fn values(&self, queries: &[Query], limits: &Limits) -> Result<Vec<bool>, Error> {
        self.values_within(queries, &Meter::start(limits))
    }

    pub(crate) fn values_within(&self, queries: &[Query], meter: &Meter) -> Result<Vec<bool>, Error> {
        let maze = Maze::of_timeline(self, meter)?;
        let mut circuit = maze.encoding.circuit.clone();
        let answers = Compiler::new(&maze, &mut circuit, meter).compile_all(queries)?;
        let mut values = Values::all_false(&circuit);
        for unknown in &maze.encoding.unknowns {
            values.make_true(unknown.input.is(self.fact(unknown.fact) == Some(true)));
        }
        circuit.evaluate(&mut values);
        Ok(answers.into_iter().map(|answer| values.get(answer)).collect())
    }
}
