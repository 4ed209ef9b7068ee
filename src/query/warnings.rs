//! Warns of atoms that can't be true in a level, since they are more often slips than meant.

use super::syntax::{Atom, Query};
use crate::diagnostic::Diagnostic;
use crate::lang::Program;
use crate::level::Level;

const MOST_WARNINGS: usize = 20;

impl Query {
    /// The first 20 atoms that name a signal, bit, cell or line that is not there. Such an atom is just false.
    pub fn warnings(&self, level: &Level, program: &Program) -> Vec<Diagnostic> {
        let (index, lines) = (level.index(), program.code().statement_lines());
        let mut warnings = Vec::new();
        self.visit_atoms(&mut |atom| {
            let reason = match atom {
                Atom::Signal(signal, _) if !index.signals.contains_key(&signal) => {
                    format!("the level has no signal {signal}")
                }
                Atom::Bit(bit, _) if !index.bits.contains_key(&bit) => format!("the level has no hidden bit {bit}"),
                Atom::Runs(line) if lines.binary_search(&line).is_err() => {
                    format!("no statement starts on line {line}")
                }
                Atom::Open(cell, _) | Atom::At(cell, _) | Atom::Box(cell, _) | Atom::Visits(cell)
                    if !level.contains(cell) =>
                {
                    format!("the cell {cell} is outside the map, which counts from (0, 0)")
                }
                _ => return,
            };
            let warning = Diagnostic::warning(format!("part of the query is always false: {reason}"));
            if warnings.len() < MOST_WARNINGS && !warnings.contains(&warning) {
                warnings.push(warning);
            }
        });
        warnings
    }
}
