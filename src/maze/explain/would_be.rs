//! Shows a chain of deductions at work in one run, and finds out how much of that run is the same in all others.

use petgraph::graph::NodeIndex;

use super::causes;
use super::data::{Case, Inference, Reading};
use super::event::CausalGraph;
use super::necessity::{self, Doubts};
use super::playback::playback;
use super::story::Stories;
use crate::base::error::Error;
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::encode::cnf::Clauses;
use crate::engine::explain::argument::Deduction;
use crate::engine::explain::relaxation::Relaxation;
use crate::maze::check::relaxed::RelaxedProblem;
use crate::maze::geometry::Sight;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::rules::terrain::{self, Condition};
use crate::maze::timeline::run::Run;
use crate::maze::timeline::{Ending, StepId};

/// How often a run is tried again with what stopped its robots taken away.
const MOST_CLEARINGS: usize = 12;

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

    pub fn literals(&self, claims: &[Claim]) -> Vec<Lit> {
        claims
            .iter()
            .filter_map(|claim| Some(self.relaxed.encoding.unknown(claim.fact)?.input.is(claim.value)))
            .collect()
    }

    /// The [fairest run](Relaxation::fairest_run), but in a paradox with its robots let past whatever is not `known`
    /// to stop them. So they show where their program would take them.
    pub fn unhindered_run(&mut self, mut known: Vec<Lit>, doubted: Option<Lit>, wish: Lit) -> Result<Run, Error> {
        let mut clearings = if self.runs.goal == Lit::TRUE { MOST_CLEARINGS } else { 0 };
        loop {
            let values = self.runs.fairest_run(known.clone(), doubted, &[wish])?;
            let run = self.relaxed.run(&values, self.runs.meter)?;
            if clearings == 0 || values.get(wish) {
                return Ok(run);
            }
            let (count, mut clear) = (known.len(), self.literals(&self.hindrances(&run, &values)));
            clear.retain(|&lit| !known.contains(&!lit));
            known.extend(clear);
            if known.len() == count || !self.runs.solver.is_satisfiable(&known)? {
                return Ok(run);
            }
            clearings -= 1;
        }
    }

    /// The opposite of each read that crashes a robot, or that turns one away though its events don't bear it out.
    fn hindrances(&self, run: &Run, values: &Values) -> Vec<Claim> {
        let hinders = |&&(fact, value, at): &&(Fact, bool, StepId)| {
            let (robot, step) = (&run.robots[at.robot], &run.robots[at.robot].steps[at.step]);
            let is_last = at.step + 1 == robot.steps.len() && matches!(robot.ending, Ending::Crashed { .. });
            let due = self.relaxed.encoding.unknown(fact).and_then(|unknown| unknown.definition);
            (is_last && terrain::deadly(&self.relaxed.level, step.cell, step.tick) == Condition::When(fact, value))
                || ((step.bumped || step.saw == Some(Sight::Closed)) && due.is_some_and(|due| values.get(due) != value))
        };
        run.reads.iter().filter(hinders).map(|&(fact, value, _)| Claim { fact, value: !value }).collect()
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
        let run = self.unhindered_run(known.clone(), Some(refuting.lit), !self.relaxed.wires.crashed)?;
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
            // A crash is told once the fact that causes it is known.
            let is_early = |node: NodeIndex| {
                let cause = stories.cause_of_crash(node);
                cause.is_some_and(|cause| {
                    all_steps().skip_while(|step| step.lit != lit).any(|step| self.claim(step.lit) == cause)
                })
            };
            story.retain(|&node| !is_early(node));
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
            attempt: None,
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
