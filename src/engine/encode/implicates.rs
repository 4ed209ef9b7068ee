//! Restates each local constraint as its prime implicates, which need no gate and propagate completely.
//!
//! A rule such as "this cell is alive just if its neighbours were so" comes as a cone of gates over a few inputs. As
//! Tseitin's clauses it has a variable for each gate, and unit propagation misses much of what follows backward. All the
//! prime implicates of a function miss nothing (del Val, "Tractable Databases", 1994).
//!
//! It assumes nothing: the clauses that come out have exactly the models of those that went in.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::circuit::{Circuit, Lit};
use super::cnf::Clauses;
use crate::base::limits::{Meter, Stop};

struct Config {
    /// The most inputs of a local constraint. Life has nine, and ten with the cell's next state.
    most_inputs: usize,
    /// The most gates in its cone.
    most_gates: usize,
    /// The most clauses that may take the place of each gate. A parity of n inputs has 2^(n-1).
    clauses_per_gate: usize,
    /// The rows of truth tables that may be split for each wire of the circuit, and for any circuit.
    rows_per_wire: usize,
    spare_rows: usize,
}

const CONFIG: Config =
    Config { most_inputs: 10, most_gates: 400, clauses_per_gate: 6, rows_per_wire: 256, spare_rows: 1 << 21 };

/// The inputs that some wires depend on, in order, unless they are too many.
type Support = Option<Vec<u32>>;

/// A conjunction, as the masks of the inputs that are false in it and of those that are true.
type Cube = [u16; 2];

/// Clauses on `circuit` with the same models as `demands`.
pub(crate) fn tightened(circuit: &Circuit, demands: &Clauses, meter: &Meter) -> Result<Clauses, Stop> {
    meter.afford(96 * circuit.wires() + 16 * demands.literals().len())?;
    let demands = flattened(circuit, demands, meter)?;
    let supports = supports(circuit, &demands, meter)?;
    let (mut tight, mut local) = (Clauses::default(), BTreeMap::<_, Vec<_>>::new());
    for clause in demands.iter() {
        meter.work(1 + clause.len())?;
        match union(clause, &supports).filter(|_| !clause.iter().all(|lit| circuit.is_input(lit.wire()))) {
            Some(inputs) => local.entry(inputs).or_default().push(clause),
            None => tight.add(clause.iter().copied()),
        }
    }
    // A world tends to have the same rule at each cell and tick.
    let mut known = FxHashMap::default();
    let mut rows_left = CONFIG.rows_per_wire * circuit.wires() + CONFIG.spare_rows;
    for (inputs, clauses) in local {
        let cubes = cone(circuit, &clauses).filter(|_| rows_left > 0).and_then(|gates| {
            let table = violations(circuit, &inputs, &gates, &clauses);
            let cubes = known.entry(table).or_insert_with_key(|table| primes(table, &mut rows_left));
            (cubes.len() <= CONFIG.clauses_per_gate * gates.len()).then_some(&*cubes)
        });
        meter.work(64 + (1 << inputs.len()))?;
        let Some(cubes) = cubes else {
            clauses.into_iter().for_each(|clause| tight.add(clause.iter().copied()));
            continue;
        };
        for cube in cubes {
            let literals = inputs.iter().enumerate().filter(|&(at, _)| (cube[0] | cube[1]) >> at & 1 == 1);
            tight.add(literals.map(|(at, &wire)| Lit::of_wire(wire as usize).is(cube[0] >> at & 1 == 1)));
        }
    }
    Ok(tight)
}

/// The same clauses, with each demanded AND as its operands, and each demanded OR as a clause.
fn flattened(circuit: &Circuit, demands: &Clauses, meter: &Meter) -> Result<Clauses, Stop> {
    let (mut flat, mut units, mut seen) = (Clauses::default(), Vec::new(), FxHashSet::default());
    for clause in demands.iter() {
        if let &[unit] = clause {
            units.push(unit)
        } else {
            flat.add(clause.iter().copied())
        }
        while let Some(unit) = units.pop() {
            meter.work(2)?;
            match circuit.operands(unit.wire()) {
                _ if !seen.insert(unit) => {}
                [] => flat.add([unit]),
                operands if unit.is_negated() => units.extend(operands.iter().map(|&operand| !operand)),
                operands => flat.add(operands.iter().copied()),
            }
        }
    }
    Ok(flat)
}

fn supports(circuit: &Circuit, demands: &Clauses, meter: &Meter) -> Result<Vec<Support>, Stop> {
    let mut supports = Vec::with_capacity(circuit.wires());
    for (wire, is_needed) in circuit.cone(demands.literals().iter().copied()).into_iter().enumerate() {
        meter.work(2)?;
        let own =
            || if circuit.is_input(wire) { Some(vec![wire as u32]) } else { union(circuit.operands(wire), &supports) };
        let support = is_needed.then(own).flatten();
        supports.push(support);
    }
    Ok(supports)
}

fn union(literals: &[Lit], supports: &[Support]) -> Support {
    let mut inputs = Vec::new();
    for lit in literals {
        inputs.extend(supports[lit.wire()].as_ref()?);
        inputs.sort_unstable();
        inputs.dedup();
        if inputs.len() > CONFIG.most_inputs {
            return None;
        }
    }
    Some(inputs)
}

/// The gates under `clauses`, in order, unless they are too many.
fn cone(circuit: &Circuit, clauses: &[&[Lit]]) -> Option<Vec<usize>> {
    let (mut gates, mut waiting) = (FxHashSet::default(), clauses.concat());
    while let Some(lit) = waiting.pop().filter(|_| gates.len() <= CONFIG.most_gates) {
        if !circuit.is_input(lit.wire()) && gates.insert(lit.wire()) {
            waiting.extend(circuit.operands(lit.wire()));
        }
    }
    let mut gates = Vec::from_iter(gates);
    gates.sort_unstable();
    (gates.len() <= CONFIG.most_gates).then_some(gates)
}

/// For each setting of the `inputs`, with the first as the lowest bit, whether it violates any of `clauses`.
fn violations(circuit: &Circuit, inputs: &[u32], gates: &[usize], clauses: &[&[Lit]]) -> Vec<bool> {
    let (rows, mut words) = (1_usize << inputs.len(), FxHashMap::<usize, u64>::default());
    let mut table = Vec::with_capacity(rows);
    for first in (0..rows).step_by(64) {
        for (at, &input) in inputs.iter().enumerate() {
            words.insert(input as usize, (0..64).map(|row| ((first + row) as u64 >> at & 1) << row).sum());
        }
        let any = |words: &FxHashMap<usize, u64>, literals: &[Lit]| {
            literals
                .iter()
                .fold(0, |any, lit| any | if lit.is_negated() { !words[&lit.wire()] } else { words[&lit.wire()] })
        };
        gates.iter().for_each(|&gate| _ = words.insert(gate, any(&words, circuit.operands(gate))));
        let holds = clauses.iter().fold(u64::MAX, |all, clause| all & any(&words, clause));
        table.extend((0..rows.min(64)).map(|row| holds >> row & 1 == 0));
    }
    table
}

/// The prime implicants of a truth table, in order. A prime either leaves out the last input, and then is one of the
/// AND of the two cofactors, or it is a prime of one cofactor that is none of that AND (Coudert and Madre, 1992).
fn primes(table: &[bool], rows_left: &mut usize) -> Vec<Cube> {
    *rows_left = rows_left.saturating_sub(8 + table.len());
    if table.iter().all(|&row| row == table[0]) {
        return Vec::from_iter(table[0].then_some([0, 0]));
    }
    let (low, high) = table.split_at(table.len() / 2);
    let both = primes(&low.iter().zip(high).map(|(a, b)| a & b).collect::<Vec<_>>(), rows_left);
    let mut all = both.clone();
    for (side, cofactor) in [low, high].into_iter().enumerate().filter(|_| low != high) {
        for mut cube in primes(cofactor, rows_left).into_iter().filter(|cube| both.binary_search(cube).is_err()) {
            cube[side] |= low.len() as u16;
            all.push(cube);
        }
    }
    all.sort();
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::limits::Limits;
    use crate::engine::encode::logic::Logic;

    #[test]
    fn a_choice_gets_its_consensus_clause_and_loses_its_gates() {
        let mut circuit = Circuit::new();
        let [x, a, b] = [(); 3].map(|()| circuit.input());
        let sides = [circuit.and(x, a), circuit.and(!x, b)];
        let mut demands = Clauses::default();
        demands.add([circuit.any(&sides)]);
        let tight = tightened(&circuit, &demands, &Meter::start(&Limits::default())).unwrap();
        let mut clauses: Vec<_> = tight.iter().collect();
        clauses.sort();
        assert_eq!(clauses, [[x, b], [!x, a], [a, b]]);
    }
}
