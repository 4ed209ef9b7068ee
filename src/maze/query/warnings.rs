//! Warns of atoms that can't be true in a level, since they are more often slips than meant.

use super::syntax::{Atom, Form, Moment, Query, StepAtom};
use crate::base::diagnostic::Diagnostic;
use crate::maze::lang::Program;
use crate::maze::level::Level;

const MOST_WARNINGS: usize = 20;

impl Query {
    /// The first 20 atoms that name a signal, bit, cell, start or line that is not there. Such an atom is just false.
    pub fn warnings(&self, level: &Level, program: &Program) -> Vec<Diagnostic> {
        Query::warnings_of_all(std::slice::from_ref(self), level, program)
    }

    pub(crate) fn warnings_of_all(queries: &[Query], level: &Level, program: &Program) -> Vec<Diagnostic> {
        let (index, lines) = (level.index(), program.code().statement_lines());
        let mut warnings = Vec::new();
        let fixed = |id: Moment| u32::try_from(id.offset).ok().filter(|_| id.variable.is_none());
        let mut warn = |form: &Form| {
            let reason = match *form {
                Form::Atom(Atom::Signal(id, _)) if fixed(id).is_some_and(|id| !index.signals.contains_key(&id)) => {
                    format!("the level has no signal {}", id.offset)
                }
                Form::Atom(Atom::Bit(id, _)) if fixed(id).is_some_and(|id| !index.bits.contains_key(&id)) => {
                    format!("the level has no hidden bit {}", id.offset)
                }
                Form::Atom(Atom::Runs(line)) | Form::Step(StepAtom::Line(line))
                    if lines.binary_search(&line).is_err() =>
                {
                    format!("no statement starts on line {line}")
                }
                Form::Atom(Atom::Open(cell, _) | Atom::At(cell, _) | Atom::Box(cell, _) | Atom::Visits(cell))
                | Form::Step(StepAtom::On(cell))
                    if !level.contains(cell) =>
                {
                    format!("the cell {cell} is outside the map, which counts from (0, 0)")
                }
                Form::Robot { start: Some(cell), .. } if !index.starts.contains(&cell) => {
                    format!("no robot starts at {cell}")
                }
                _ => return,
            };
            let value = matches!(form, Form::Robot { all: true, .. });
            let warning = Diagnostic::warning(format!("part of the query is always {value}: {reason}"));
            if warnings.len() < MOST_WARNINGS && !warnings.contains(&warning) {
                warnings.push(warning);
            }
        };
        queries.iter().for_each(|query| query.visit(&mut warn));
        warnings
    }
}
