//! The formula in DIMACS, for outside solvers, counters and proof checkers.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::decide::{Conditioned, Encoded, Verdict};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::base::text;
use crate::engine::count::chance::{Chance, Odds};
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::cnf::{Clauses, Cnf};
use crate::engine::encode::logic::Logic;
use crate::engine::sat::solver;

/// drat-trim refuses a comment of over 65,536 characters, so none but the projection grows with the formula.
const COMMENT_BYTES: usize = 200;

/// The names of the wires that mean something by themselves. A wire with several meanings keeps the first.
pub(crate) struct WireNames<'m> {
    names: FxHashMap<usize, String>,
    meter: &'m Meter,
}

impl WireNames<'_> {
    pub fn new(meter: &Meter) -> WireNames<'_> {
        WireNames { names: FxHashMap::from_iter([(0, "false".into())]), meter }
    }

    pub fn add(&mut self, lit: Lit, text: String) -> Result<(), Stop> {
        self.meter.work(8).and_then(|()| self.meter.hold(100 + text.capacity()))?;
        self.names.entry(lit.wire()).or_insert_with(|| if lit.is_negated() { format!("not: {text}") } else { text });
        Ok(())
    }
}

/// What is written beside the clauses.
pub(crate) struct Comments<'c> {
    pub remarks: Vec<String>,
    pub names: WireNames<'c>,
}

/// Whom a formula is written for.
#[derive(Clone, Copy)]
enum Audience<'a> {
    /// Solvers and counters, which get a projection, and these weights of literals if there are any.
    Solver(&'a [(Lit, Chance)]),
    /// A proof checker. The text says what its models would be.
    Checker(&'static str),
}

/// A verdict, its witness, and unless it is a loss, a formula in DIMACS with a DRAT proof that it has no model.
pub(crate) struct Evidence<T> {
    pub verdict: Verdict,
    pub witness: Option<T>,
    pub cnf: Option<String>,
    pub drat: Option<String>,
}

impl<W: Encoded> Conditioned<W> {
    /// The formula whose models are the timelines, one to one. With `odds` it has weights, so that its weighted count
    /// is the weight of the timelines.
    pub fn dimacs(mut self, mut comments: Comments, odds: Odds<W::Fact>, meter: &Meter) -> Result<String, Stop> {
        // A free fact that isn't met is false, and weighs 1. So "met and false" gets an input of its own, with a weight.
        let (world, mut weights, mut demands) = (self.world.clone(), Vec::new(), Clauses::default());
        let free = world.encoding().unknowns.iter().filter(|unknown| unknown.definition.is_none());
        for (unknown, chance) in free.filter_map(|unknown| Some((unknown, odds?(unknown.fact)))) {
            let circuit = self.extension();
            let (gate, input) = (circuit.and(unknown.is_read, !unknown.input), circuit.input());
            demands.add_equality(Lit::TRUE, input, gate);
            let name = format!("met and false: {}", comments.names.names[&unknown.input.wire()]);
            comments.names.add(input, name)?;
            weights.extend([(input, chance.complement()), (unknown.input, chance)]);
        }
        let cnf = self.exported_with(demands, self.admitted, meter)?;
        self.write_dimacs(&cnf, Audience::Solver(&weights), &comments, meter)
    }

    /// Evidence for the verdict in which `goal` is what wins.
    pub fn prove(mut self, goal: Lit, comments: &Comments, meter: &Meter) -> Result<Evidence<W::Timeline>, Error> {
        let (verdict, witness) = self.verdict_on(goal, meter)?;
        let Some((impossible, models)) = self.ruled_out_by(verdict, goal) else {
            return Ok(Evidence { verdict, witness, cnf: None, drat: None });
        };
        let cnf = self.exported(impossible, meter)?;
        let drat = solver::refute(self.circuit(), &cnf, meter)?;
        let cnf = self.write_dimacs(&cnf, Audience::Checker(models), comments, meter)?;
        Ok(Evidence { verdict, witness, cnf: Some(cnf), drat: Some(drat) })
    }

    /// What holds in no timeline if the verdict on `goal` is right, and in words. A loss rules nothing out.
    pub fn ruled_out_by(&mut self, verdict: Verdict, goal: Lit) -> Option<(Lit, &'static str)> {
        match verdict {
            Verdict::Lose => None,
            Verdict::Win if goal == self.encoding().won => Some((self.admitted_and(!goal), "the lost timelines")),
            Verdict::Win => Some((self.admitted_and(!goal), "the timelines in which the claim is false")),
            Verdict::Paradox => Some((self.admitted, "the timelines")),
        }
    }

    /// Whether `dimacs` is the formula of the timelines in which `wanted` holds, apart from its comments.
    pub fn is_formula_of(&self, wanted: Lit, dimacs: &str, meter: &Meter) -> Result<bool, Stop> {
        let none = Comments { remarks: Vec::new(), names: WireNames::new(meter) };
        let own = self.write_dimacs(&self.exported(wanted, meter)?, Audience::Solver(&[]), &none, meter)?;
        let [own, given] = [&own, dimacs].map(|text| text.lines().filter(|line| !line.starts_with('c')));
        Ok(own.flat_map(str::split_whitespace).eq(given.flat_map(str::split_whitespace)))
    }

    /// The timelines in which `wanted` holds, with every unknown as a variable.
    pub fn exported(&self, wanted: Lit, meter: &Meter) -> Result<Cnf, Stop> {
        self.exported_with(Clauses::default(), wanted, meter)
    }

    fn exported_with(&self, more: Clauses, wanted: Lit, meter: &Meter) -> Result<Cnf, Stop> {
        let encoding = self.encoding();
        let mut demands = encoding.one_to_one();
        more.iter().for_each(|clause| demands.add(clause.iter().copied()));
        demands.add([wanted]);
        let watched: Vec<_> = encoding.unknowns.iter().map(|unknown| unknown.input).chain([encoding.won]).collect();
        encoding.cnf(self.circuit(), demands, &watched, meter).map(Cnf::spelled_out)
    }

    fn write_dimacs(&self, cnf: &Cnf, audience: Audience, comments: &Comments, meter: &Meter) -> Result<String, Stop> {
        let circuit = self.circuit();
        let wires = || cnf.wires.iter().map(|&wire| wire as usize);
        let mut numbers = vec![0; circuit.wires()];
        wires().zip(1i64..).for_each(|(wire, number)| numbers[wire] = number);
        let write_literals = |out: &mut String, literals: &[Lit]| {
            literals
                .iter()
                .for_each(|lit| _ = write!(out, "{} ", numbers[lit.wire()] * if lit.is_negated() { -1 } else { 1 }));
            meter.work(2 * literals.len() + 1).and_then(|()| meter.afford(2 * out.capacity()))
        };
        let models = match audience {
            Audience::Solver(_) => "the timelines, one to one",
            Audience::Checker(models) => models,
        };
        let mut out = format!("c novikov {}: its models are {models}\n", env!("CARGO_PKG_VERSION"));
        // drat-trim looks for the header in comments too, so no text of a user's may come before it.
        _ = writeln!(out, "p cnf {} {}", cnf.wires.len(), cnf.clauses.iter().count());
        comments.remarks.iter().for_each(|remark| write_wrapped(&mut out, remark));
        if let Audience::Solver(weights) = audience {
            if !weights.is_empty() {
                out += "c t pwmc\n";
            }
            for (lit, weight) in weights {
                _ = writeln!(out, "c p weight {0} {weight} 0\nc p weight -{0} 1 0", numbers[lit.wire()]);
            }
            // The parser of CryptoMiniSat, Ganak and Arjun refuses a second such line, in the older `c ind` form too.
            let inputs: Vec<_> = wires().filter(|&wire| circuit.operands(wire).is_empty()).map(Lit::of_wire).collect();
            out += "c p show ";
            write_literals(&mut out, &inputs)?;
            out += "0\n";
        }
        for wire in wires() {
            let mut comment = format!("var {} ", numbers[wire]);
            match comments.names.names.get(&wire) {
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
fn write_wrapped(out: &mut String, comment: &str) {
    // A user's own facts can have any text as their names.
    let mut comment = &*comment.replace(char::is_control, " ");
    *out += "c ";
    while comment.len() > COMMENT_BYTES {
        let most = text::boundary_before(comment, COMMENT_BYTES);
        let (line, rest) = comment.split_at(comment[..most].rfind(' ').unwrap_or(most));
        _ = write!(out, "{line}\nc ... ");
        comment = rest.trim_start();
    }
    _ = writeln!(out, "{comment}");
}
