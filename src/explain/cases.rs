//! Proves by cases that runs contradict themselves.
//!
//! It takes a run that no case covers yet, supposes that run's facts one at a time, and reasons forward until a
//! supposition fails. The suppositions that the failure rests on are the next case.

use rustc_hash::{FxHashMap, FxHashSet};

use super::argument::{Argument, Deduction};
use super::causes;
use super::data::{Case, Inference, Reading, Refutation};
use super::story::Stories;
use crate::engine::circuit::{Lit, Values};
use crate::engine::cnf::Clauses;
use crate::engine::cores;
use crate::engine::encoding::Unknown;
use crate::engine::sat::Solver;
use crate::error::Error;
use crate::geometry::Tick;
use crate::lang::Program;
use crate::level::Level;
use crate::limits::{Meter, Stop};
use crate::rules::facts::{Claim, Fact};
use crate::timeline::Timeline;
use crate::timeline::history::{Answers, BoxFlips, SignalFlips};
use crate::timeline::run::Run;
use crate::verify::relaxed::RelaxedProblem;

/// There can be exponentially many cases, and nobody reads more than these.
const MOST_CASES: usize = 16;
/// How often a case's run gives up on the causes of a few facts, before it gives up on all.
const MOST_CONCESSIONS: usize = 8;

/// The runs that are to be refuted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Runs {
    All,
    Lost,
}

struct Prover<'p> {
    relaxed: &'p RelaxedProblem,
    solver: Solver<'p>,
    meter: &'p Meter,
    /// True of the runs that are to be refuted.
    goal: Lit,
    switches: Vec<Lit>,
    cited: Vec<Unknown<Fact>>,
    inputs: FxHashMap<usize, Unknown<Fact>>,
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
    let mut prover = Prover { relaxed: &relaxed, solver, meter, goal, switches, cited, inputs };
    Ok(Refutation { facts, ..prover.cases()? })
}

fn supposed(steps: &[Deduction]) -> impl Iterator<Item = Lit> {
    steps.iter().filter(|step| step.because.is_none()).map(|step| step.lit)
}

impl<'p> Prover<'p> {
    fn claim(&self, lit: Lit) -> Claim {
        Claim { fact: self.inputs[&lit.wire()].fact, value: !lit.is_negated() }
    }

    fn claims(&self, literals: impl IntoIterator<Item = Lit>) -> Vec<Claim> {
        literals.into_iter().map(|lit| self.claim(lit)).collect()
    }

    fn cases(&mut self) -> Result<Refutation, Error> {
        let start = Argument::new(&self.relaxed.encoding, &self.cited, &mut self.solver, self.meter)?;
        let mut refutation = Refutation { settled: self.claims(start.literals()), ..Refutation::default() };
        let mut uncovered = Clauses::default();
        start.literals().chain([self.goal]).for_each(|lit| uncovered.add([lit]));
        for tried in 0.. {
            let Some(run) = self.find_run(uncovered.clone())? else { break };
            if tried == MOST_CASES {
                refutation.truncated = true;
                break;
            }
            let (steps, refuting) = self.argue(start.clone(), run)?;
            uncovered.add(supposed(&steps).map(|lit| !lit));
            if let Some(refuting) = refuting {
                refutation.cases.push(self.case(&start.settled, &steps, refuting)?);
            }
        }
        refutation.cases.sort_by_key(|case| case.supposed.len());
        Ok(refutation)
    }

    fn find_run(&self, demands: Clauses) -> Result<Option<Values>, Error> {
        let encoding = &self.relaxed.encoding;
        self.meter.scoped(|| {
            let cnf = encoding.cnf(&encoding.circuit, demands, &[], self.meter)?;
            Solver::new(&encoding.circuit, &cnf, self.meter)?.solve(&[])
        })
    }

    /// The steps from some facts of `run` to a refuting one, or, with no such step, to a run that needs no refuting.
    fn argue(&mut self, mut argument: Argument, mut run: Values) -> Result<(Vec<Deduction>, Option<Deduction>), Error> {
        let encoding = &self.relaxed.encoding;
        loop {
            self.meter.work(encoding.circuit.size() / 4)?;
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
            let refuting = argument.deduce(&mut self.solver)?;
            if let Some(because) = argument.rules_out(self.goal, &mut self.solver)? {
                return Ok((argument.support(&because), None));
            }
            if let Some(refuting) = refuting {
                let premises: Vec<Lit> = refuting.because.iter().flatten().copied().chain([!refuting.lit]).collect();
                return Ok((argument.support(&premises), Some(refuting)));
            }
        }
    }

    /// A run in which `known` holds and the `doubted` fact is read, with as many other facts caused as come easily.
    fn fairest_run(&mut self, mut known: Vec<Lit>, doubted: Unknown<Fact>) -> Result<Values, Error> {
        known.push(self.goal);
        // A crash that the suppositions don't force would pass for the reason.
        for wish in [doubted.is_read, !self.relaxed.wires.crashed] {
            known.push(wish);
            if !self.solver.is_satisfiable(&known)? {
                known.pop();
            }
        }
        let mut caused = self.switches.clone();
        let timed = self.relaxed.encoding.unknowns.iter().filter(|unknown| unknown.definition.is_some());
        caused.remove(timed.take_while(|unknown| unknown.input != doubted.input).count());
        for _ in 0..MOST_CONCESSIONS {
            if let Some(values) = self.solver.solve(&[&known[..], &caused].concat())? {
                return Ok(values);
            }
            let blamed: FxHashSet<Lit> = self.solver.failed_core().into_iter().collect();
            caused.retain(|switch| !blamed.contains(switch));
        }
        self.solver.solve(&known)?.ok_or_else(|| Error::Internal("a case has no run".into()))
    }

    fn case(&mut self, settled: &[Lit], steps: &[Deduction], refuting: Deduction) -> Result<Case, Error> {
        let RelaxedProblem { level, program, .. } = self.relaxed;
        let known = settled.iter().copied().chain(steps.iter().map(|step| step.lit)).collect();
        let values = self.fairest_run(known, self.inputs[&refuting.lit.wire()])?;
        let run = self.relaxed.run(&values, self.meter)?;
        let chain = || steps.iter().chain([&refuting]);
        let facts: Vec<_> = chain().map(|step| self.claim(step.lit).fact).collect();
        let graph = causes::of_run(level, program, &run, &facts, self.meter)?;

        let (stories, mut consequences) = (Stories::new(&graph), Vec::new());
        for (lit, because) in chain().filter_map(|step| Some((step.lit, step.because.as_ref()?))) {
            let (claim, because) = (self.claim(lit), self.claims(because.iter().copied()));
            let mut premises = because.clone();
            if lit == refuting.lit && !chain().any(|step| step.because.iter().flatten().any(|&used| used == !lit)) {
                premises.push(self.claim(!lit));
            }
            let story = stories.consequence(&premises, claim);
            self.meter.work(story.len())?;
            consequences.push(Inference { claim, because, story });
        }
        let contradicted = self.claim(!refuting.lit);
        Ok(Case {
            supposed: self.claims(supposed(steps)),
            consequences,
            contradicted,
            relied_on_at: run.reads.iter().find(|read| read.0 == contradicted.fact).map(|read| read.2),
            refuted_at: stories.doer(self.claim(refuting.lit)).and_then(|node| graph[node].step),
            reads: run
                .reads
                .iter()
                .map(|&(fact, value, step)| Reading { claim: Claim { fact, value }, step })
                .collect(),
            robots: run.robots.clone(),
            graph,
            playback: Some(playback(level, program, run, self.meter)?),
        })
    }
}

/// `run` in the world that its events make, except that each fact which it reads is as it reads it.
fn playback(level: &Level, program: &Program, run: Run, meter: &Meter) -> Result<Timeline, Stop> {
    fn invert_at(changes: &mut Vec<Tick>, tick: Tick) {
        for edge in [tick, tick + 1] {
            match changes.binary_search(&edge) {
                Ok(at) => _ = changes.remove(at),
                Err(at) => changes.insert(at, edge),
            }
        }
    }
    let mut history = run.history(level, meter)?;
    for &(fact, value, _) in &run.reads {
        meter.work(1)?;
        match fact {
            _ if history.on(level).holds(fact) == value => {}
            Fact::Signal { signal, tick } => {
                let at = history.signals.binary_search_by_key(&signal, |flips| flips.signal).unwrap_or_else(|at| {
                    history.signals.insert(at, SignalFlips { signal, changes: Vec::new() });
                    at
                });
                invert_at(&mut history.signals[at].changes, tick);
            }
            Fact::Box { cell, tick } => {
                let at = history.boxes.binary_search_by_key(&cell, |flips| flips.cell).unwrap_or_else(|at| {
                    history.boxes.insert(at, BoxFlips { cell, changes: Vec::new() });
                    at
                });
                invert_at(&mut history.boxes[at].changes, tick);
            }
            Fact::Bit { .. } | Fact::Clash { .. } => {}
        }
    }
    Ok(Timeline::supposed(level, program, run, history))
}
