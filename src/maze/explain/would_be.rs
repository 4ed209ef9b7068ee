//! Shows a chain of deductions at work in one run, and finds out how much of that run is the same in all others.

use petgraph::graph::NodeIndex;

use super::causes;
use super::data::{Case, Inference, Reading};
use super::event::CausalGraph;
use super::necessity::{self, Doubts};
use super::playback::playback;
use super::story::Stories;
use crate::base::error::Error;
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::cnf::Clauses;
use crate::engine::explain::argument::Deduction;
use crate::engine::explain::relaxation::Relaxation;
use crate::maze::check::relaxed::RelaxedProblem;
use crate::maze::rules::facts::{Claim, Fact};

/// Suppositions and what follows from them, and the step that gives the opposite of one.
type Chain<'c> = (&'c [Deduction], &'c Deduction);

/// The maze's runs when facts need no causes.
pub(super) struct WouldBeRuns<'p> {
    pub relaxed: &'p RelaxedProblem,
    pub runs: Relaxation<'p, Fact>,
}

impl WouldBeRuns<'_> {
    fn claim(&self, lit: Lit) -> Claim {
        Claim { fact: self.runs.unknown(lit).fact, value: !lit.is_negated() }
    }

    pub fn claims(&self, literals: impl IntoIterator<Item = Lit>) -> Vec<Claim> {
        literals.into_iter().map(|lit| self.claim(lit)).collect()
    }

    /// The case of `chain`. If who does the refuting hangs on one more fact, it is split into a case for each value.
    pub fn tell(&mut self, settled: &[Lit], chain: Chain) -> Result<Vec<Case>, Error> {
        let (whole, open) = self.case(settled, chain, None)?;
        let Some(open) = open.filter(|_| self.runs.goal == Lit::TRUE) else { return Ok(vec![whole]) };
        let mut halves = Vec::new();
        for lit in [open, !open] {
            match self.case(settled, chain, Some(lit))? {
                (half, None) => halves.push(half),
                _ => return Ok(vec![whole]),
            }
        }
        Ok(halves)
    }

    /// The case, and the first fact that it leaves open and that the acts which it cites depend on.
    fn case(&mut self, settled: &[Lit], chain: Chain, split: Option<Lit>) -> Result<(Case, Option<Lit>), Error> {
        let (RelaxedProblem { level, program, .. }, (steps, refuting)) = (self.relaxed, chain);
        let known: Vec<Lit> = settled.iter().copied().chain(steps.iter().map(|step| step.lit)).chain(split).collect();
        // A crash that the suppositions don't force would pass for the reason.
        let values = self.runs.fairest_run(known.clone(), Some(refuting.lit), &[!self.relaxed.wires.crashed])?;
        let run = self.relaxed.run(&values, self.runs.meter)?;
        let all_steps = || steps.iter().chain([refuting]);
        let facts: Vec<_> = all_steps().map(|step| self.claim(step.lit).fact).collect();
        let graph = causes::of_run(level, program, &run, &facts, self.runs.meter)?;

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
            self.runs.meter.work(story.len())?;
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
            playback: Some(playback(level, program, run, self.runs.meter)?),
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
            let Some(other) = self.runs.find(demands, &wires)? else { return Ok(()) };
            for inference in &mut *consequences {
                inference.is_example |= !said(&inference.story).into_iter().all(|lit| other.get(lit));
            }
        }
    }
}
