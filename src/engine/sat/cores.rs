//! Minimal unsatisfiable subsets of assumptions, by deletion with clause-set refinement and model rotation (Marques-Silva
//! and Lynce, "On Improving MUS Extraction Algorithms", 2011).

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::solver::Solver;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::{Lit, Values};
use crate::engine::encode::encoding::Encoding;

/// A minimal part of `soft` that can't hold beside `hard`, just after the solver found that the whole can't.
///
/// It tries to drop the last literals first. When one has to stay, `learn` gets the literals that are left and the
/// model that shows it, and may add others that have to stay.
pub(crate) fn shrink(
    solver: &mut Solver,
    hard: &[Lit],
    soft: Vec<Lit>,
    mut learn: impl FnMut(&[Lit], Values, &mut FxHashSet<Lit>) -> Result<(), Stop>,
) -> Result<Vec<Lit>, Error> {
    let (mut core, mut needed) = (blamed(solver, hard, soft)?, FxHashSet::default());
    while let Some(at) = core.iter().rposition(|lit| !needed.contains(lit)) {
        let rest = [&core[..at], &core[at + 1..]].concat();
        match solver.solve(&[hard, &rest].concat())? {
            Some(model) => {
                needed.insert(core[at]);
                learn(&core, model, &mut needed)?;
            }
            None => core = blamed(solver, hard, rest)?,
        }
    }
    Ok(core)
}

/// The part of `soft` that the solver blames for its last answer. Its word is checked, since it can be wrong.
fn blamed(solver: &mut Solver, hard: &[Lit], soft: Vec<Lit>) -> Result<Vec<Lit>, Error> {
    let core: FxHashSet<Lit> = solver.failed_core().into_iter().collect();
    let part: Vec<Lit> = soft.iter().copied().filter(|lit| core.contains(lit)).collect();
    let is_enough = part.len() < soft.len() && !solver.is_satisfiable(&[hard, &part].concat())?;
    Ok(if is_enough { part } else { soft })
}

/// A minimal set of facts that can't all have causes while `hard` holds, or `None` if all of them can.
///
/// This is deletion with model rotation. A run in which only one fact lacks its cause shows that this fact is
/// needed; giving that fact its due value often leaves just one other in want, and so on, with no SAT call.
pub(crate) fn facts<F: Copy + Eq + Hash>(
    solver: &mut Solver,
    encoding: &Encoding<F>,
    switches: &[(F, Lit)],
    hard: &[Lit],
    meter: &Meter,
) -> Result<Option<Vec<F>>, Error> {
    let soft: Vec<Lit> = switches.iter().map(|&(_, switch)| switch).collect();
    if solver.is_satisfiable(&[hard, &soft].concat())? {
        return Ok(None);
    }
    debug_assert!(soft.is_sorted(), "switches are made in order");
    let fact_of = |switch: &Lit| switches[soft.partition_point(|other| other < switch)].0;
    let circuit = solver.circuit();
    let core = shrink(solver, hard, soft.clone(), |core, mut model, needed| {
        let unknowns: Vec<_> =
            core.iter().filter_map(|switch| Some((switch, encoding.unknown(fact_of(switch))?))).collect();
        let mut is_first = true;
        while hard.iter().all(|&lit| model.get(lit)) {
            meter.work(circuit.size() / 4 + core.len())?;
            let mut in_want = unknowns.iter().filter(|(_, unknown)| unknown.lacks_cause(&model));
            let (Some(&(&switch, unknown)), None) = (in_want.next(), in_want.next()) else { break };
            if !needed.insert(switch) && !is_first {
                break;
            }
            is_first = false;
            model.make_true(unknown.input.is(!model.get(unknown.input)));
            circuit.evaluate(&mut model);
        }
        Ok(())
    })?;
    Ok(Some(core.iter().map(fact_of).collect()))
}
