//! Proves by cases that runs contradict themselves.
//!
//! It takes a run that no case covers yet, supposes that run's facts one at a time, and reasons forward until a
//! supposition fails. The suppositions that the failure rests on are the next case.

use super::argument::{Argument, Deduction};
use super::data::{Case, Refutation};
use super::would_be::{Chain, WouldBeRuns};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::encode::cnf::Clauses;
use crate::engine::encode::encoding::Unknown;
use crate::engine::sat::cores;
use crate::engine::sat::solver::Solver;
use crate::maze::check::relaxed::RelaxedProblem;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::{Claim, Fact};

/// There can be exponentially many cases, and nobody reads more than these.
const MOST_CASES: usize = 16;

/// The runs that are to be refuted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Runs {
    All,
    Lost,
}

/// The suppositions that a chain stands for, if it has only one.
type Alike = Vec<Lit>;

struct Prover<'p> {
    runs: WouldBeRuns<'p>,
    cited: Vec<Unknown<Fact>>,
}

/// None of the `runs` may be a timeline.
pub(super) fn refute(level: &Level, program: &Program, runs: Runs, meter: &Meter) -> Result<Refutation, Error> {
    let relaxed = RelaxedProblem::new(level, program, meter)?;
    let (encoding, switched) = (&relaxed.encoding, relaxed.encoding.switched(&relaxed.encoding.circuit));
    let goal = if runs == Runs::Lost { !encoding.won } else { Lit::TRUE };
    let switches: Vec<Lit> = switched.switches.iter().map(|&(_, switch)| switch).collect();
    let as_logged: Vec<Lit> = relaxed.wires.outcomes.iter().map(|&(_, borne_out)| borne_out).chain([goal]).collect();
    let of_facts =
        encoding.unknowns.iter().flat_map(|fact| [fact.input, fact.is_read].into_iter().chain(fact.definition));
    let watched: Vec<Lit> =
        of_facts.chain(switches.iter().chain(&as_logged).copied()).chain([relaxed.wires.crashed]).collect();
    let cnf = encoding.cnf(&switched.circuit, switched.demands, &watched, meter)?;
    let mut solver = Solver::new(&switched.circuit, &cnf, meter)?;

    let Some(facts) = cores::facts(&mut solver, encoding, &switched.switches, &[goal], meter)? else {
        // Some run is consistent, so it is a recording's log that rules it out, and a case would end in nothing.
        let facts = cores::facts(&mut solver, encoding, &switched.switches, &as_logged, meter)?;
        let facts = facts.ok_or_else(|| Error::Internal("a run that was ruled out is a timeline".into()))?;
        return Ok(Refutation { facts, ..Refutation::default() });
    };
    let cited = facts.iter().filter_map(|&fact| encoding.unknown(fact).copied()).collect();
    let inputs = encoding.unknowns.iter().map(|&unknown| (unknown.input.wire(), unknown)).collect();
    let mut prover = Prover { runs: WouldBeRuns { relaxed: &relaxed, solver, meter, goal, switches, inputs }, cited };
    Ok(Refutation { facts, ..prover.cases()? })
}

/// Whether two suppositions differ only in their tick, or both put a box in a robot's way.
fn are_alike(one: Claim, other: Claim) -> bool {
    let puts_a_box = |claim: Claim| matches!(claim.fact, Fact::Box { .. }) && claim.value;
    one.without_tick() == other.without_tick() || (puts_a_box(one) && puts_a_box(other))
}

/// Puts the two halves of the plainest loop first: the act that changes a fact, and then the lack of that act.
fn put_in_order(cases: &mut [Case]) {
    let is_other_half = |one: &Case, other: &Case| one.contradicted == other.contradicted.negated();
    let pairs = cases.iter().flat_map(|one| cases.iter().map(move |other| (one, other)));
    let plainest = pairs
        .filter(|(one, other)| is_other_half(one, other))
        .min_by_key(|(one, other)| one.supposed.len() + other.supposed.len())
        .map(|(one, other)| [one, other].map(|half| (half.contradicted, half.shared_suppositions().to_vec())));
    let is_half = |case: &Case| {
        plainest
            .iter()
            .flatten()
            .any(|(claim, supposed)| (*claim, &supposed[..]) == (case.contradicted, case.shared_suppositions()))
    };
    cases.sort_by_key(|case| {
        if is_half(case) { (0, usize::from(case.refuted_at.is_none())) } else { (1, case.shared_suppositions().len()) }
    });
}

impl Prover<'_> {
    fn cases(&mut self) -> Result<Refutation, Error> {
        let start = Argument::new(&self.runs.relaxed.encoding, &self.cited, &mut self.runs.solver, self.runs.meter)?;
        let (chains, is_exhaustive) = self.chains(&start)?;
        let refuted: Vec<Lit> = chains.iter().map(|(chain, _)| chain.refuting.lit).collect();
        let mut cases = Vec::new();
        for (mut chain, mut alike) in chains {
            // Of cases that are alike, the one to tell is about the fact that another case brings about.
            let has_run = |lit: Lit| [&start.settled[..], &[self.runs.goal, lit]].concat();
            if let Some(&told) = alike.iter().find(|lit| refuted.contains(lit)).or(alike.first())
                && self.runs.solver.is_satisfiable(&has_run(told))?
            {
                chain = Chain::refuting_itself(told);
            }
            alike.retain(|&lit| lit != !chain.refuting.lit);
            let alike = self.runs.claims(alike);
            let told = self.runs.tell(&start.settled, &chain)?;
            cases.extend(told.into_iter().map(|case| Case { alike: alike.clone(), ..case }));
        }
        if self.runs.goal == Lit::TRUE {
            put_in_order(&mut cases);
        } else {
            cases.sort_by_key(|case| case.shared_suppositions().len());
        }
        let truncated = !is_exhaustive || cases.iter().any(|case| !case.alike.is_empty());
        Ok(Refutation {
            facts: Vec::new(),
            settled: self.runs.claims(start.literals()),
            cases,
            truncated,
            is_exhaustive,
        })
    }

    /// The chains, and whether they cover every run.
    fn chains(&mut self, start: &Argument) -> Result<(Vec<(Chain, Alike)>, bool), Error> {
        let (mut chains, mut uncovered) = (Vec::new(), Clauses::default());
        start.literals().chain([self.runs.goal]).for_each(|lit| uncovered.add([lit]));
        for _ in 0..MOST_CASES {
            let Some(run) = self.runs.find(uncovered.clone(), &[])? else { return Ok((chains, true)) };
            let (steps, refuting) = self.argue(start.clone(), run)?;
            uncovered.add(steps.iter().filter(|step| step.because.is_none()).map(|step| !step.lit));
            let Some(refuting) = refuting else { continue };
            let alike = if let [only] = &steps[..] { self.refuting_themselves(start, only.lit)? } else { Vec::new() };
            alike.iter().for_each(|&lit| uncovered.add([!lit]));
            chains.push((Chain { steps, refuting }, alike));
        }
        Ok((chains, self.runs.find(uncovered, &[])?.is_none()))
    }

    /// The suppositions like `model` that lead straight to their own opposite.
    fn refuting_themselves(&mut self, start: &Argument, model: Lit) -> Result<Vec<Lit>, Error> {
        let (model, mut found) = (self.runs.claim(model), Vec::new());
        for unknown in &self.cited {
            let is_alike = are_alike(model, Claim { fact: unknown.fact, ..model }) && !start.knows(unknown.input);
            let Some(definition) = unknown.definition.filter(|_| is_alike) else { continue };
            let borne_out = [unknown.input, definition].map(|lit| lit.is(model.value));
            if !self.runs.solver.is_satisfiable(&[&start.settled[..], &borne_out].concat())? {
                found.push(borne_out[0]);
            }
        }
        Ok(found)
    }

    /// The steps from some facts of `run` to a refuting one, or, with no such step, to a run that needs no refuting.
    fn argue(&mut self, mut argument: Argument, mut run: Values) -> Result<(Vec<Deduction>, Option<Deduction>), Error> {
        let encoding = &self.runs.relaxed.encoding;
        loop {
            self.runs.meter.work(encoding.circuit.size() / 4)?;
            argument.literals().for_each(|lit| run.make_true(lit));
            encoding.circuit.evaluate(&mut run);
            let is_open = |unknown: &&Unknown<Fact>| run.get(unknown.is_read) && !argument.knows(unknown.input);
            // When the cited facts don't settle the run, all its others are supposed. Few will prove to matter.
            let next: Vec<&Unknown<Fact>> = match self.cited.iter().find(is_open) {
                Some(cited) => vec![cited],
                None => encoding.unknowns.iter().filter(is_open).collect(),
            };
            if next.is_empty() {
                return Err(Error::Internal("a run that was ruled out doesn't contradict itself".into()));
            }
            next.into_iter().for_each(|unknown| argument.suppose(unknown.input.is(run.get(unknown.input))));
            let refuting = argument.deduce(&mut self.runs.solver)?;
            if let Some(because) = argument.rules_out(self.runs.goal, &mut self.runs.solver)? {
                return Ok((argument.support(&because), None));
            }
            if let Some(refuting) = refuting {
                let premises: Vec<Lit> = refuting.because.iter().flatten().copied().chain([!refuting.lit]).collect();
                return Ok((argument.support(&premises), Some(refuting)));
            }
        }
    }
}
