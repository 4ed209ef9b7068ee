//! The formula in DIMACS, for outside solvers, counters and proof checkers.

use std::fmt::Write;

use super::names::names;
use super::{Asked, Study};
use crate::encode::circuit::Lit;
use crate::encode::cnf::Cnf;
use crate::error::Error;
use crate::limits::{Limits, Meter, Stop};
use crate::text;

/// drat-trim refuses a comment of over 65,536 characters, so none but the projection grows with the formula.
const COMMENT_BYTES: usize = 200;

/// What a formula is written for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// For solvers and counters, with a projection.
    Export,
    /// For a proof checker. The text says what its models would be.
    Refutation(&'static str),
}

impl Study {
    /// The formula whose models are the study's timelines, one to one, as DIMACS text.
    ///
    /// A `c var` line names each variable. The projection, one `c p show` line, lists the facts that robots read;
    /// they determine all other variables, so projected and plain counts are equal.
    pub fn dimacs(&self, limits: &Limits) -> Result<String, Error> {
        let meter = Meter::start(limits);
        let asked = self.ask(&[], &meter)?;
        let cnf = self.exported(&asked, asked.admitted, &meter)?;
        Ok(self.write_dimacs(&asked, &cnf, Purpose::Export, &meter)?)
    }

    pub(super) fn exported(&self, asked: &Asked, wanted: Lit, meter: &Meter) -> Result<Cnf, Stop> {
        let encoding = &self.problem.encoding;
        let mut demands = encoding.one_to_one();
        demands.add([wanted]);
        let watched: Vec<_> = encoding.unknowns.iter().map(|unknown| unknown.input).chain([encoding.won]).collect();
        encoding.cnf(&asked.circuit, demands, &watched, meter).map(Cnf::spelled_out)
    }

    pub(super) fn write_dimacs(
        &self,
        asked: &Asked,
        cnf: &Cnf,
        purpose: Purpose,
        meter: &Meter,
    ) -> Result<String, Stop> {
        let circuit = &asked.circuit;
        let wires = || cnf.wires.iter().map(|&wire| wire as usize);
        let mut numbers = vec![0; circuit.wires()];
        wires().zip(1i64..).for_each(|(wire, number)| numbers[wire] = number);
        let write_literals = |out: &mut String, literals: &[Lit]| {
            literals
                .iter()
                .for_each(|lit| _ = write!(out, "{} ", numbers[lit.wire()] * if lit.is_negated() { -1 } else { 1 }));
            meter.work(2 * literals.len() + 1).and_then(|()| meter.afford(2 * out.capacity()))
        };
        let models = match purpose {
            Purpose::Export => "the timelines, one to one",
            Purpose::Refutation(models) => models,
        };
        let mut out = format!("c novikov {}: its models are {models}\n", env!("CARGO_PKG_VERSION"));
        self.conditions.iter().for_each(|condition| write_wrapped(&mut out, &format!("where {condition}")));
        _ = writeln!(out, "p cnf {} {}", cnf.wires.len(), cnf.clauses.iter().count());
        if let Purpose::Export = purpose {
            // The parser of CryptoMiniSat, Ganak and Arjun refuses a second such line, in the older `c ind` form too.
            let inputs: Vec<_> = wires().filter(|&wire| circuit.operands(wire).is_empty()).map(Lit::of_wire).collect();
            out += "c p show ";
            write_literals(&mut out, &inputs)?;
            out += "0\n";
        }
        let names = names(&self.problem, asked.admitted, meter)?;
        for wire in wires() {
            let mut comment = format!("var {} ", numbers[wire]);
            match names.get(&wire) {
                Some(name) => comment += name,
                None => {
                    comment += "any of ";
                    write_literals(&mut comment, circuit.operands(wire))?;
                }
            }
            write_wrapped(&mut out, comment.trim_end());
        }
        for clause in cnf.clauses.iter() {
            write_literals(&mut out, clause)?;
            out += "0\n";
        }
        Ok(out)
    }
}

/// Writes a comment in short lines. All but the first open with `c ...`, so that no tool takes one for a directive.
fn write_wrapped(out: &mut String, mut comment: &str) {
    *out += "c ";
    while comment.len() > COMMENT_BYTES {
        let most = text::boundary_before(comment, COMMENT_BYTES);
        let (line, rest) = comment.split_at(comment[..most].rfind(' ').unwrap_or(most));
        _ = write!(out, "{line}\nc ... ");
        comment = rest.trim_start();
    }
    _ = writeln!(out, "{comment}");
}
