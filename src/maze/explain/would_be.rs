//! Shows a chain of deductions at work in one run, and finds out how much of that run is the same in all others.

use petgraph::graph::NodeIndex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::argument::Deduction;
use super::causes;
use super::data::{Case, Inference, Reading};
use super::event::CausalGraph;
use super::necessity::{self, Doubts};
use super::playback::playback;
use super::story::Stories;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::encode::cnf::Clauses;
use crate::engine::encode::encoding::Unknown;
use crate::engine::sat::solver::Solver;
use crate::maze::check::relaxed::RelaxedProblem;
use crate::maze::rules::facts::{Claim, Fact};

/// How often a case's run gives up on the causes of a few facts, before it gives up on all.
const MOST_CONCESSIONS: usize = 8;

/// Suppositions and what follows from them, up to the opposite of one.
#[derive(Clone)]
pub(super) struct Chain {
    pub steps: Vec<Deduction>,
    pub refuting: Deduction,
}

impl Chain {
    pub fn refuting_itself(lit: Lit) -> Chain {
        let refuting = Deduction { lit: !lit, because: Some(vec![lit]) };
        Chain { steps: vec![Deduction { lit, because: None }], refuting }
    }
}

/// The runs that there are when facts need no causes.
pub(super) struct WouldBeRuns<'p> {
    pub relaxed: &'p RelaxedProblem,
    pub solver: Solver<'p>,
    pub meter: &'p Meter,
    /// True of the runs that are to be refuted.
    pub goal: Lit,
    pub switches: Vec<Lit>,
    pub inputs: FxHashMap<usize, Unknown<Fact>>,
}

impl WouldBeRuns<'_> {
    pub fn claim(&self, lit: Lit) -> Claim {
        Claim { fact: self.inputs[&lit.wire()].fact, value: !lit.is_negated() }
    }

    pub fn claims(&self, literals: impl IntoIterator<Item = Lit>) -> Vec<Claim> {
        literals.into_iter().map(|lit| self.claim(lit)).collect()
    }

    /// A run that meets `demands`, in which the `watched` literals can be read.
    pub fn find(&self, demands: Clauses, watched: &[Lit]) -> Result<Option<Values>, Error> {
        let encoding = &self.relaxed.encoding;
        self.meter.scoped(|| {
            let cnf = encoding.cnf(&encoding.circuit, demands, watched, self.meter)?;
            Solver::new(&encoding.circuit, &cnf, self.meter)?.solve(&[])
        })
    }

    /// The case of `chain`. If who does the refuting hangs on one more fact, it is split into a case for each value.
    pub fn tell(&mut self, settled: &[Lit], chain: &Chain) -> Result<Vec<Case>, Error> {
        let (whole, open) = self.case(settled, chain, None)?;
        let Some(open) = open.filter(|_| self.goal == Lit::TRUE) else { return Ok(vec![whole]) };
        let mut halves = Vec::new();
        for lit in [open, !open] {
            match self.case(settled, chain, Some(lit))? {
                (half, None) => halves.push(half),
                _ => return Ok(vec![whole]),
            }
        }
        Ok(halves)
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

    /// The case, and the first fact that it leaves open and that the acts which it cites depend on.
    fn case(&mut self, settled: &[Lit], chain: &Chain, split: Option<Lit>) -> Result<(Case, Option<Lit>), Error> {
        let (RelaxedProblem { level, program, .. }, Chain { steps, refuting }) = (self.relaxed, chain);
        let known: Vec<Lit> = settled.iter().copied().chain(steps.iter().map(|step| step.lit)).chain(split).collect();
        let values = self.fairest_run(known.clone(), self.inputs[&refuting.lit.wire()])?;
        let run = self.relaxed.run(&values, self.meter)?;
        let all_steps = || steps.iter().chain([refuting]);
        let facts: Vec<_> = all_steps().map(|step| self.claim(step.lit).fact).collect();
        let graph = causes::of_run(level, program, &run, &facts, self.meter)?;

        let (stories, doubts) = (Stories::new(&graph), Doubts::new(self.relaxed, &run, &known));
        let (mut consequences, mut open) = (Vec::new(), None);
        for (lit, because) in all_steps().filter_map(|step| Some((step.lit, step.because.as_ref()?))) {
            let (claim, because) = (self.claim(lit), self.claims(because.iter().copied()));
            let mut premises = because.clone();
            if lit == refuting.lit && !all_steps().any(|step| step.because.iter().flatten().any(|&used| used == !lit)) {
                premises.push(self.claim(!lit));
            }
            premises.extend(split.map(|lit| self.claim(lit)));
            let mut story = stories.consequence(&premises, claim);
            self.meter.work(story.len())?;
            let (doers, is_in_doubt) = (stories.doers(claim), |node: NodeIndex| doubts.before(&graph[node]).is_some());
            open = open.or_else(|| doers.iter().find_map(|&act| doubts.before(&graph[act])));
            // What only rounds a story off is left out where it need not happen.
            if story.first().is_some_and(|&first| !is_in_doubt(first)) && !doers.iter().copied().any(is_in_doubt) {
                story.retain(|&node| !is_in_doubt(node) || stories.is_cause(node));
            }
            let is_example = story.iter().copied().any(is_in_doubt);
            consequences.push(Inference { claim, because, story, is_example });
        }
        self.mark_examples(&known, &graph, &mut consequences)?;

        let contradicted = self.claim(!refuting.lit);
        let supposed = steps.iter().filter(|step| step.because.is_none()).map(|step| step.lit);
        let reading = |&(fact, value, step)| Reading { claim: Claim { fact, value }, step };
        let case = Case {
            supposed: self.claims(supposed.chain(split)),
            is_half: split.is_some(),
            alike: Vec::new(),
            consequences,
            contradicted,
            relied_on_at: run.reads.iter().find(|read| read.0 == contradicted.fact).map(|read| read.2),
            refuted_at: stories.doer(self.claim(refuting.lit)).and_then(|node| graph[node].step),
            reads: run.reads.iter().map(reading).collect(),
            robots: run.robots.clone(),
            graph,
            playback: Some(playback(level, program, run, self.meter)?),
        };
        Ok((case, open))
    }

    /// Marks each story that says something of the world which is otherwise in some run where `known` holds.
    fn mark_examples(&self, known: &[Lit], graph: &CausalGraph, consequences: &mut [Inference]) -> Result<(), Error> {
        let said = |story: &[NodeIndex]| -> Vec<Lit> {
            story.iter().flat_map(|&node| necessity::wires_of(self.relaxed, &graph[node])).collect()
        };
        // Each round marks one or more, and the first seldom marks any.
        loop {
            let told = consequences.iter().filter(|inference| !inference.is_example);
            let wires: Vec<Lit> = told.flat_map(|inference| said(&inference.story)).collect();
            let mut demands = Clauses::default();
            known.iter().for_each(|&lit| demands.add([lit]));
            demands.add(wires.iter().map(|&lit| !lit));
            let Some(other) = self.find(demands, &wires)? else { return Ok(()) };
            for inference in &mut *consequences {
                inference.is_example |= !said(&inference.story).into_iter().all(|lit| other.get(lit));
            }
        }
    }
}
