//! A paradox by cases, in the maze's terms: which suppositions are told as one, and in what order the cases come. The
//! argument itself is the [engine's](crate::engine::explain::cases).

use super::attempt;
use super::data::{Case, MOST_TOLD_CASES, Refutation};
use super::would_be::WouldBeRuns;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::base::sort::CompactSort;
use crate::engine::encode::circuit::Lit;
use crate::engine::explain::argument::Deduction;
use crate::engine::explain::cases::{self, CaseSplit, Chain};
use crate::engine::explain::relaxation::Relaxation;
use crate::maze::check::relaxed::RelaxedProblem;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::{Claim, Fact};

/// The runs that are to be refuted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Runs {
    All,
    Lost,
}

/// None of the `runs` may be a timeline.
pub(super) fn refute(level: &Level, program: &Program, runs: Runs, meter: &Meter) -> Result<Refutation, Error> {
    let relaxed = RelaxedProblem::new(level, program, meter)?;
    let (encoding, switched) = (&relaxed.encoding, relaxed.encoding.switched(&relaxed.encoding.circuit));
    let goal = if runs == Runs::Lost { !encoding.won } else { Lit::TRUE };
    let as_logged: Vec<Lit> = relaxed.wires.outcomes.iter().map(|&(_, borne_out)| borne_out).collect();
    let watched = [&as_logged[..], &[relaxed.wires.crashed, encoding.won]].concat();
    let mut runs = Relaxation::new((encoding, &encoding.circuit, &switched), goal, &watched, meter)?;
    let Some(facts) = runs.minimal_paradox(&[])? else {
        // Some run is consistent, so it is a recording's log that rules it out, and a case would end in nothing.
        let facts = runs.minimal_paradox(&as_logged)?;
        let facts = facts.ok_or_else(|| Error::Internal("a run that was ruled out is a timeline".into()))?;
        return Ok(Refutation { facts, ..Refutation::default() });
    };
    let split = cases::split(&mut runs, &facts, &are_alike)?;
    Ok(Refutation { facts, ..tell(&mut WouldBeRuns { relaxed: &relaxed, runs }, split)? })
}

/// Whether two suppositions differ only in their tick, or both put a box in a robot's way.
fn are_alike(one: Fact, other: Fact, value: bool) -> bool {
    let [one, other] = [one, other].map(|fact| Claim { fact, value });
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
    cases.order_by_key(|case| {
        if is_half(case) { (0, usize::from(case.refuted_at.is_none())) } else { (1, case.shared_suppositions().len()) }
    });
}

/// A chain that refutes nothing is of runs that are won, and need no refuting.
fn tell(
    would_be: &mut WouldBeRuns,
    CaseSplit { settled, chains, is_exhaustive }: CaseSplit,
) -> Result<Refutation, Error> {
    let refuted: Vec<Lit> = chains.iter().filter_map(|chain| Some(chain.refuting.as_ref()?.lit)).collect();
    let (goal, mut cases) = (would_be.runs.goal, Vec::new());
    for Chain { mut steps, refuting, mut alike } in chains {
        let Some(mut refuting) = refuting else { continue };
        // Of cases that are alike, the one to tell is about the fact that another case brings about.
        if let Some(&told) = alike.iter().find(|lit| refuted.contains(lit)).or(alike.first())
            && would_be.runs.solver.is_satisfiable(&[&settled[..], &[goal, told]].concat())?
        {
            steps = vec![Deduction { lit: told, because: None }];
            refuting = Deduction { lit: !told, because: Some(vec![told]) };
        }
        alike.retain(|&lit| lit != !refuting.lit);
        let alike = would_be.claims(alike);
        let told = would_be.tell(&settled, (&steps, &refuting))?;
        cases.extend(told.into_iter().map(|case| Case { alike: alike.clone(), ..case }));
    }
    if goal == Lit::TRUE {
        put_in_order(&mut cases);
        for case in cases.iter_mut().filter(|case| !case.is_half).take(MOST_TOLD_CASES) {
            case.attempt = attempt::of_case(would_be, case)?;
        }
    } else {
        cases.order_by_key(|case| case.shared_suppositions().len());
    }
    let truncated = !is_exhaustive || cases.iter().any(|case| !case.alike.is_empty());
    Ok(Refutation { facts: Vec::new(), settled: would_be.claims(settled), cases, truncated, is_exhaustive })
}
