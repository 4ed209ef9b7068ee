//! The formula in DIMACS, for outside solvers, counters and proof checkers.

use std::fmt::Write;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::conditioned::{Encoded, Inquiry, Verdict};
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::base::text;
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::cnf::Cnf;
use crate::engine::encode::encoding::Encoding;
use crate::engine::sat::solver;
use crate::engine::unroll::{Graph, Node};

/// drat-trim refuses a comment of over 65,536 characters, so none but the projection grows with the formula.
const COMMENT_BYTES: usize = 200;

/// A world that can tell the reader of a formula what its variables mean.
pub(crate) trait Named: Encoded {
    fn wire_names(&self, admitted: Lit, meter: &Meter) -> Result<WireNames, Stop>;
}

/// The names of the wires that mean something by themselves. A wire with several meanings keeps the first.
pub(crate) struct WireNames(FxHashMap<usize, String>);

impl WireNames {
    /// Names the inputs, the `outputs`, and then the ways of the graph.
    pub fn new<F: Copy + Eq + Hash, E>(
        (graph, encoding): (&Graph<F, E>, &Encoding<F>),
        (actor, fact_name): (&str, impl Fn(F) -> String),
        outputs: impl Iterator<Item = (Lit, String)>,
        meter: &Meter,
    ) -> Result<WireNames, Stop> {
        let mut names = FxHashMap::default();
        let mut name = |(lit, text): (Lit, String)| {
            meter.work(8).and_then(|()| meter.hold(100 + text.capacity()))?;
            names.entry(lit.wire()).or_insert_with(|| if lit.is_negated() { format!("not: {text}") } else { text });
            Ok(())
        };
        name((Lit::FALSE, "false".into()))?;
        encoding.unknowns.iter().try_for_each(|unknown| name((unknown.input, fact_name(unknown.fact))))?;
        [(encoding.won, "win".into())].into_iter().chain(outputs).try_for_each(&mut name)?;
        for (id, node) in graph.nodes() {
            let how = match node {
                Node::Root => continue,
                Node::Read { parent, fact, value } => {
                    format!("way {} reads {} as {value}", parent.index(), fact_name(*fact))
                }
                Node::Join(ways) => format!("ways {:?} meet", ways.iter().map(|way| way.index()).collect::<Vec<_>>()),
            };
            name((encoding.reaches(id), format!("{actor} takes way {}, where {how}", id.index())))?;
        }
        for unknown in &encoding.unknowns {
            name((unknown.is_read, format!("{actor} reads {}", fact_name(unknown.fact))))?;
            let caused = unknown
                .definition
                .map(|definition| (definition, format!("the events cause {}", fact_name(unknown.fact))));
            caused.map_or(Ok(()), &mut name)?;
        }
        Ok(WireNames(names))
    }
}

/// Whom a formula is written for.
#[derive(Clone, Copy)]
enum Audience {
    /// Solvers and counters, which get a projection.
    Solver,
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

impl<W: Named> Inquiry<W> {
    /// The formula whose models are the timelines, one to one. Each of `remarks` is a comment.
    pub fn dimacs(&self, remarks: &[String], meter: &Meter) -> Result<String, Stop> {
        self.write_dimacs(&self.exported(self.admitted, meter)?, Audience::Solver, remarks, meter)
    }

    /// Evidence for the verdict in which `goal` is what wins.
    pub fn prove(mut self, goal: Lit, remarks: &[String], meter: &Meter) -> Result<Evidence<W::Timeline>, Error> {
        let (verdict, witness) = self.verdict_on(goal, meter)?;
        let Some((impossible, models)) = self.ruled_out_by(verdict, goal) else {
            return Ok(Evidence { verdict, witness, cnf: None, drat: None });
        };
        let cnf = self.exported(impossible, meter)?;
        let drat = solver::refute(self.circuit(), &cnf, meter)?;
        let cnf = self.write_dimacs(&cnf, Audience::Checker(models), remarks, meter)?;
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
        let own = self.write_dimacs(&self.exported(wanted, meter)?, Audience::Solver, &[], meter)?;
        let [own, given] = [&own, dimacs].map(|text| text.lines().filter(|line| !line.starts_with('c')));
        Ok(own.flat_map(str::split_whitespace).eq(given.flat_map(str::split_whitespace)))
    }

    /// The timelines in which `wanted` holds, with every unknown as a variable.
    pub fn exported(&self, wanted: Lit, meter: &Meter) -> Result<Cnf, Stop> {
        let encoding = self.encoding();
        let mut demands = encoding.one_to_one();
        demands.add([wanted]);
        let watched: Vec<_> = encoding.unknowns.iter().map(|unknown| unknown.input).chain([encoding.won]).collect();
        encoding.cnf(self.circuit(), demands, &watched, meter).map(Cnf::spelled_out)
    }

    fn write_dimacs(&self, cnf: &Cnf, audience: Audience, remarks: &[String], meter: &Meter) -> Result<String, Stop> {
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
            Audience::Solver => "the timelines, one to one",
            Audience::Checker(models) => models,
        };
        let mut out = format!("c novikov {}: its models are {models}\n", env!("CARGO_PKG_VERSION"));
        remarks.iter().for_each(|remark| write_wrapped(&mut out, remark));
        _ = writeln!(out, "p cnf {} {}", cnf.wires.len(), cnf.clauses.iter().count());
        if let Audience::Solver = audience {
            // The parser of CryptoMiniSat, Ganak and Arjun refuses a second such line, in the older `c ind` form too.
            let inputs: Vec<_> = wires().filter(|&wire| circuit.operands(wire).is_empty()).map(Lit::of_wire).collect();
            out += "c p show ";
            write_literals(&mut out, &inputs)?;
            out += "0\n";
        }
        let names = self.world.wire_names(self.admitted, meter)?;
        for wire in wires() {
            let mut comment = format!("var {} ", numbers[wire]);
            match names.0.get(&wire) {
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
