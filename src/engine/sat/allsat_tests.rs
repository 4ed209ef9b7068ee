//! The enumerator against trying every assignment.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;

use super::allsat::{AllSat, Found};
use crate::base::limits::{Limits, Meter};
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::cnf::{Clauses, Cnf};
use crate::test_cases::generate::for_all;

fn enumerated(variables: usize, clauses: &[Vec<(usize, bool)>], shown: u64) -> Vec<u64> {
    let (mut cnf, meter) = (
        Cnf { clauses: Clauses::default(), wires: (1..=variables as u32).collect() },
        Meter::start(&Limits::default()),
    );
    for clause in clauses {
        cnf.clauses.add(clause.iter().map(|&(variable, value)| Lit::of_wire(variable + 1).is(value)));
    }
    let mut search = AllSat::new(&cnf, |wire| shown >> (wire - 1) & 1 == 1, &meter).unwrap();
    let (mut models, mut previous) = (Vec::new(), Vec::<Lit>::new());
    loop {
        match search.search(50, &meter).unwrap() {
            Found::NothingYet => continue,
            Found::NoMore => return models,
            Found::Model => {}
        }
        let (model, same): (Vec<_>, _) = (search.model(0).collect(), search.unchanged());
        assert!(previous.is_empty() || (previous[..same] == model[..same] && previous[same] == !model[same]));
        models.push(model.iter().map(|lit| u64::from(!lit.is_negated()) << (lit.wire() - 1)).sum::<u64>() & shown);
        previous = model;
    }
}

#[test]
fn each_model_comes_once() {
    const VARIABLES: usize = 13;
    let clause =
        prop_oneof![30 => vec((0..VARIABLES, any::<bool>()), 3..5), 1 => vec((0..VARIABLES, any::<bool>()), 1..3)];
    for_all(600, (vec(clause, 20..70), prop_oneof![Just(u64::MAX), any::<u64>()]), |(clauses, shown)| {
        let holds = |model: &u64| {
            clauses.iter().all(|clause| clause.iter().any(|&(variable, value)| (model >> variable & 1 == 1) == value))
        };
        let expected: BTreeSet<_> = (0..1 << VARIABLES).filter(holds).map(|model| model & shown).collect();
        let mut found = enumerated(VARIABLES, &clauses, shown);
        found.sort_unstable();
        assert!(found.iter().eq(&expected));
    });
}

/// This takes thousands of conflicts, so clauses are forgotten and the search restarts between models.
#[test]
fn pigeons_go_into_as_many_holes_in_every_order() {
    for (pigeons, holes, orders) in [(7, 7, 5040), (8, 7, 0)] {
        let mut clauses: Vec<Vec<_>> =
            (0..pigeons).map(|pigeon| (0..holes).map(|hole| (pigeon * holes + hole, true)).collect()).collect();
        for a in 0..pigeons * holes {
            clauses.extend((a % holes..a).step_by(holes).map(|b| vec![(a, false), (b, false)]));
        }
        let models = enumerated(pigeons * holes, &clauses, u64::MAX);
        assert_eq!((models.len(), BTreeSet::from_iter(&models).len()), (orders, orders));
    }
}
