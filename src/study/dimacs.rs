//! The formula in DIMACS, for outside solvers and counters, and their models read back.

use std::fmt::Write;
use std::io::Read;

use super::names::names;
use super::{Asked, Study};
use crate::diagnostic::{Diagnostic, quoted};
use crate::encode::circuit::{Circuit, Lit, Values};
use crate::encode::cnf::Cnf;
use crate::error::Error;
use crate::limits::{Limits, Meter, Stop};
use crate::timeline::Timeline;
use crate::{input, text};

impl Study {
    /// The formula whose models are the study's timelines, one to one, as DIMACS text.
    ///
    /// A `c var` line names each variable. The projection (`c p show`, and `c ind` for older tools) lists the facts
    /// that robots read; they determine all other variables, so projected and plain counts are equal.
    pub fn dimacs(&self, limits: &Limits) -> Result<String, Error> {
        let meter = Meter::start(limits);
        let asked = self.ask(&[], &meter)?;
        let cnf = self.exported(&asked, asked.admitted, &meter)?;
        Ok(self.write_dimacs(&asked, &cnf, "its models are the timelines, one to one", &meter)?)
    }

    /// The timeline of a model of [`dimacs`](Study::dimacs), as a solver prints it. It is checked and replayed.
    ///
    /// The model may give all variables or only the projection. The numbering holds for one level, program, set of
    /// conditions and version of this library.
    pub fn read_model(&self, model: impl Read, limits: &Limits) -> Result<Timeline, Error> {
        let meter = Meter::start(limits);
        let asked = self.ask(&[], &meter)?;
        let cnf = self.exported(&asked, asked.admitted, &meter)?;
        let given = parse_model(&input::read(model)?, &cnf)?;
        let mut values = Values::all_false(&asked.circuit);
        let mut is_given = vec![false; asked.circuit.wires()];
        for &lit in &given {
            values.make_true(lit);
            is_given[lit.wire()] = true;
        }
        if let Some(at) =
            cnf.wires.iter().position(|&wire| asked.circuit.is_input(wire as usize) && !is_given[wire as usize])
        {
            return Err(Diagnostic::error(format!("the model gives variable {} no value", at + 1))
                .with_help(SAME_FORMULA)
                .into());
        }
        asked.circuit.evaluate(&mut values);
        if !(given.iter().all(|&lit| values.get(lit))
            && cnf.clauses.iter().all(|clause| clause.iter().any(|&lit| values.get(lit))))
        {
            return Err(Diagnostic::error("these values do not satisfy the formula").with_help(SAME_FORMULA).into());
        }
        self.problem.timeline(&values, &meter)
    }

    pub(super) fn exported(&self, asked: &Asked, wanted: Lit, meter: &Meter) -> Result<Cnf, Stop> {
        let encoding = &self.problem.encoding;
        let mut demands = encoding.one_to_one();
        demands.add([wanted]);
        let watched: Vec<_> = encoding.unknowns.iter().map(|unknown| unknown.input).chain([encoding.won]).collect();
        encoding.cnf(&asked.circuit, demands, &watched, meter).map(Cnf::spelled_out)
    }

    pub(super) fn write_dimacs(&self, asked: &Asked, cnf: &Cnf, meaning: &str, meter: &Meter) -> Result<String, Stop> {
        let mut numbers = vec![0; asked.circuit.wires()];
        cnf.wires.iter().zip(1i64..).for_each(|(&wire, number)| numbers[wire as usize] = number);
        let write_literals = |out: &mut String, literals: &[Lit]| {
            literals
                .iter()
                .for_each(|lit| _ = write!(out, "{} ", numbers[lit.wire()] * if lit.is_negated() { -1 } else { 1 }));
            meter.work(2 * literals.len() + 1).and_then(|()| meter.afford(2 * out.capacity()))
        };
        let mut out = format!("c novikov {}: {meaning}\n", env!("CARGO_PKG_VERSION"));
        self.conditions.iter().for_each(|condition| _ = writeln!(out, "c where {condition}"));
        _ = writeln!(out, "p cnf {} {}", cnf.wires.len(), cnf.clauses.iter().count());
        for keyword in ["c p show ", "c ind "] {
            out += keyword;
            write_literals(&mut out, &inputs(&asked.circuit, cnf))?;
            out += "0\n";
        }
        let names = names(&self.problem, asked.admitted, meter)?;
        for wire in cnf.wires.iter().map(|&wire| wire as usize) {
            _ = write!(out, "c var {} ", numbers[wire]);
            match names.get(&wire) {
                Some(name) => out += name,
                None => {
                    out += "any of ";
                    write_literals(&mut out, asked.circuit.operands(wire))?;
                    out.pop();
                }
            }
            out += "\n";
        }
        for clause in cnf.clauses.iter() {
            write_literals(&mut out, clause)?;
            out += "0\n";
        }
        Ok(out)
    }
}

const SAME_FORMULA: &str = "solve the formula exported for this very level, program and condition";

fn inputs(circuit: &Circuit, cnf: &Cnf) -> Vec<Lit> {
    cnf.wires
        .iter()
        .map(|&wire| wire as usize)
        .filter(|&wire| circuit.operands(wire).is_empty())
        .map(Lit::of_wire)
        .collect()
}

/// Reads the competition format (`s` and `v` lines), MiniSat's, or bare numbers.
fn parse_model(model: &str, cnf: &Cnf) -> Result<Vec<Lit>, Diagnostic> {
    let mut literals = Vec::new();
    for (start, line) in text::lines(model).filter(|(_, line)| !line.starts_with('c')) {
        let mut offset = start;
        for word in line.split([' ', '\t']) {
            let place = offset..offset + word.len();
            offset = place.end + 1;
            let flaw = match (word, word.parse::<i64>()) {
                ("" | "s" | "v" | "SAT" | "SATISFIABLE", _) | (_, Ok(0)) => continue,
                ("UNSAT" | "UNSATISFIABLE" | "UNKNOWN", _) => Diagnostic::error("the solver found no model"),
                (_, Err(_)) => Diagnostic::error(format!("expected a literal such as `-3`, found {}", quoted(word))),
                (_, Ok(number)) => {
                    match usize::try_from(number.unsigned_abs() - 1).ok().and_then(|at| cnf.wires.get(at)) {
                        Some(&wire) => {
                            literals.push(Lit::of_wire(wire as usize).is(number > 0));
                            continue;
                        }
                        None => Diagnostic::error(format!("the formula has only {} variables", cnf.wires.len()))
                            .with_help(SAME_FORMULA),
                    }
                }
            };
            return Err(flaw.at(model, place));
        }
    }
    Ok(literals)
}
