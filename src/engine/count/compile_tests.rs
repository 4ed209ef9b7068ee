//! The sweep, the search and the trace, each by itself, against trying every setting of the inputs.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::dnnf::{Dnnf, Factor, Weights};
use super::parts::{self, Part};
use super::search::ComponentSearch;
use super::sweep::Sweep;
use super::trace::SearchTrace;
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::logic::Logic;
use crate::test_cases::generate::for_all;

const INPUTS: usize = 10;

type Picks = Vec<Vec<(Index, bool)>>;

/// Gates and then clauses, each over any of the wires so far.
fn formula(gates: &Picks, clauses: &Picks) -> (Circuit, Vec<Lit>) {
    let mut circuit = Circuit::new();
    let mut wires: Vec<_> = (0..INPUTS).map(|_| circuit.input()).collect();
    let mut any = |picks: &[(Index, bool)], wires: &[Lit]| {
        circuit.any(&picks.iter().map(|(at, value)| at.get(wires).is(*value)).collect::<Vec<_>>())
    };
    gates.iter().for_each(|picks| wires.push(any(picks, &wires)));
    let required = clauses.iter().map(|picks| any(picks, &wires)).collect();
    (circuit, required)
}

fn models(circuit: &Circuit, required: &[Lit], inputs: usize) -> Vec<Vec<Lit>> {
    let setting = |bits: usize| (0..inputs).map(|at| Lit::of_wire(at + 1).is(bits >> at & 1 == 1)).collect::<Vec<_>>();
    let is_model = |setting: &Vec<Lit>| {
        let mut values = Values::all_false(circuit);
        setting.iter().for_each(|&lit| values.make_true(lit));
        circuit.evaluate(&mut values);
        required.iter().all(|&lit| values.get(lit))
    };
    (0..1 << inputs).map(setting).filter(is_model).collect()
}

fn compile((circuit, required): &(Circuit, Vec<Lit>), shown: usize, each: impl Fn(&Part) -> Dnnf) -> Dnnf {
    let (meter, mut dnnf) = (Meter::start(&Limits::default()), Dnnf::new());
    let inputs: Vec<_> = (1..=INPUTS).map(|wire| (Lit::of_wire(wire), Lit::of_wire(wire))).collect();
    let factors = parts::factor(circuit, (required, &[]), &inputs, &meter).unwrap().and_then(|factored| {
        let is_shown = |lit: &Lit| lit.wire() <= shown;
        let mut factors: Vec<_> = factored.forced.into_iter().filter(is_shown).map(Factor::Literal).collect();
        factors.extend(factored.free.into_iter().filter(is_shown).map(|variable| dnnf.either_way(variable)));
        for part in &factored.parts {
            let own = Some(each(part)).filter(Dnnf::has_model)?;
            factors.push(dnnf.graft(&own, |input| part.variable(input), &meter).unwrap());
        }
        Some(factors)
    });
    dnnf.add(factors);
    dnnf
}

fn check(dnnf: &Dnnf, expected: &BTreeSet<Vec<Lit>>, shown: usize, scales: &[u32]) {
    let (meter, plain, mut weights) = (Meter::start(&Limits::default()), Weights::default(), Weights::default());
    let sorted = |mut model: Vec<Lit>| {
        model.sort();
        model
    };
    let counts = dnnf.totals(&plain, &meter).unwrap();
    assert_eq!(*counts.of_root(), expected.len().into());
    let at = |rank: usize| sorted(dnnf.model(rank.into(), (&plain, &counts), &meter).unwrap());
    assert_eq!(&(0..expected.len()).map(at).collect::<BTreeSet<_>>(), expected);

    let lits: Vec<_> = (1..=shown).flat_map(|wire| [Lit::of_wire(wire), !Lit::of_wire(wire)]).collect();
    lits.iter().for_each(|&lit| weights.scale(lit, &scales[lit.index()].into()));
    let weight = |model: &Vec<Lit>| model.iter().map(|lit| BigUint::from(scales[lit.index()])).product::<BigUint>();
    let with = |lit: &Lit| expected.iter().filter(|model| model.contains(lit)).map(weight).sum::<BigUint>();
    let totals = dnnf.totals(&weights, &meter).unwrap();
    assert_eq!(dnnf.marginals(&lits, (&weights, &totals), &meter).unwrap(), lits.iter().map(with).collect::<Vec<_>>());

    let gain = |lit: Lit| i64::from(scales[lit.index()]);
    let sum = |model: &Vec<Lit>| model.iter().copied().map(gain).sum::<i64>();
    if let Some(greatest) = expected.iter().map(sum).max() {
        let best = sorted(dnnf.best_model(gain, &meter).unwrap());
        assert!(expected.contains(&best) && sum(&best) == greatest);
    }
}

#[test]
fn each_way_of_compiling_gives_the_models_and_their_weights() {
    let picks = |most| {
        vec(prop_oneof![9 => vec(any::<(Index, bool)>(), 2..4), 1 => vec(any::<(Index, bool)>(), 7..10)], 0..most)
    };
    let (meter, pruned) = (Meter::start(&Limits::default()), std::cell::Cell::new(0));
    for_all(500, (picks(24), picks(20), vec(0..4u32, 2 * INPUTS + 2), 0..INPUTS), |(gates, clauses, scales, some)| {
        let formula = formula(&gates, &clauses);
        let all = models(&formula.0, &formula.1, INPUTS);
        let sweep = |part: &Part| {
            let (own, mut sweep) =
                (models(&part.circuit, &part.required, part.inputs()), Sweep::new(part, &meter).unwrap());
            let mut oracle = |way: &[Lit]| {
                let is_possible = own.iter().any(|model| model.starts_with(way));
                pruned.update(|count| count + usize::from(!is_possible));
                Ok(is_possible)
            };
            std::iter::repeat_with(|| sweep.step(&mut oracle, &meter).unwrap()).flatten().next().unwrap()
        };
        check(&compile(&formula, INPUTS, sweep), &all.iter().cloned().collect(), INPUTS, &scales);
        for shown in [INPUTS, some] {
            let search = |part: &Part| {
                let mut search = ComponentSearch::new(part, |variable| variable.wire() <= shown, &meter).unwrap();
                std::iter::repeat_with(|| search.step(&meter).unwrap()).flatten().next().unwrap()
            };
            let projected = all.iter().map(|model| model[..shown].to_vec()).collect();
            let trace = |part: &Part| {
                let mut trace = SearchTrace::new(part, |variable| variable.wire() <= shown, &meter).unwrap();
                std::iter::repeat_with(|| trace.step(&meter).unwrap()).flatten().next().unwrap()
            };
            check(&compile(&formula, shown, search), &projected, shown, &scales);
            check(&compile(&formula, shown, trace), &projected, shown, &scales);
        }
    });
    assert!(pruned.get() > 100, "the oracle ruled out only {pruned:?} states");
}
