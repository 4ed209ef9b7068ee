//! Warns of atoms that can't be true in a level, and of empty ranges, since they are more often slips than meant.

use super::syntax::{Atom, Form, Moment, Query, Spot, StepAtom};
use crate::base::diagnostic::Diagnostic;
use crate::maze::geometry::Tick;
use crate::maze::lang::Program;
use crate::maze::level::Level;

const MOST_WARNINGS: usize = 20;

impl Query {
    /// The first 20 atoms that name a signal, bit, cell, start or line that is not there, and quantifiers
    /// whose range is empty. Such an atom is just false.
    pub fn warnings(&self, level: &Level, program: &Program) -> Vec<Diagnostic> {
        Query::warnings_of_all(std::slice::from_ref(self), level, program)
    }

    /// The [`warnings`](Query::warnings) of a list of queries, each given once.
    pub fn warnings_of_all(queries: &[Query], level: &Level, program: &Program) -> Vec<Diagnostic> {
        let (index, lines) = (level.index(), program.code().statement_lines());
        let mut warnings = Vec::new();
        let fixed = |id: Moment| u32::try_from(id.fixed()?).ok();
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
                Form::Atom(Atom::Open(spot, _) | Atom::At(spot, _) | Atom::Box(spot, _) | Atom::Visits(spot))
                | Form::Step(StepAtom::On(spot)) => {
                    let Some(part) = outside(spot, level) else { return };
                    format!("{part} is outside the map, which counts from (0, 0)")
                }
                Form::Robot { start: Some(spot), .. } => {
                    let Some(cell) = spot.fixed().filter(|cell| !index.starts.contains(cell)) else { return };
                    format!("no robot starts at {cell}")
                }
                Form::Quantified { all, first, last, .. }
                    if first.variable == last.variable && first.offset > last.offset =>
                {
                    let range = first.fixed().map_or("a range".into(), |first| format!("{first}..{}", last.offset));
                    format!("`{}` is over {range}, which is empty", if all { "forall" } else { "exists" })
                }
                _ => return,
            };
            let value = matches!(form, Form::Robot { all: true, .. } | Form::Quantified { all: true, .. });
            let warning = Diagnostic::warning(format!("part of the query is always {value}: {reason}"));
            if warnings.len() < MOST_WARNINGS && !warnings.contains(&warning) {
                warnings.push(warning);
            }
        };
        queries.iter().for_each(|query| query.visit(&mut warn));
        warnings
    }
}

/// The cell, column or row of `spot`, if that is outside the map whatever its variables are.
fn outside(spot: Spot, level: &Level) -> Option<String> {
    if let Some(cell) = spot.fixed() {
        return (!level.contains(cell)).then(|| format!("the cell {cell}"));
    }
    [("column", spot.x, level.width()), ("row", spot.y, level.height())].into_iter().find_map(|(name, axis, size)| {
        axis.fixed().filter(|&at| !(0..size as Tick).contains(&at)).map(|at| format!("{name} {at}"))
    })
}
