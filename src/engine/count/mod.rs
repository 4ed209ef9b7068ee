//! Counts and samples the models of a circuit without listing them.
//!
//! The demands are split into parts that share no input, whose counts multiply. Each part becomes a [`Plan`] that
//! evaluates it one input at a time, in the order in which actors read them, and the plan's states, merged where
//! they are equal, form a [`DecisionDiagram`]. Few wires are alive at any point of a run, so the diagram is usually narrow.

mod diagram;
mod plan;

use std::hash::Hash;

use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use serde::{Deserialize, Serialize};

use crate::engine::circuit::{Circuit, Lit, Values};
use crate::engine::cnf::Clauses;
use crate::engine::encoding::Encoding;
use crate::engine::sat::Solver;
use crate::error::Error;
use crate::limits::{Meter, Phase, Stop};
use diagram::DecisionDiagram;
use plan::{Component, Plan};

/// How many timelines there are. The numbers serialize as decimal strings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Count {
    /// All of them.
    #[serde(with = "decimal")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9]+$")))]
    pub timelines: BigUint,
    /// Those that are won.
    #[serde(with = "decimal")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9]+$")))]
    pub winning: BigUint,
}

mod decimal {
    use num_bigint::BigUint;
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(number: &BigUint, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BigUint, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

/// All the models of a formula, in compiled form.
pub(super) struct Census {
    parts: Vec<DecisionDiagram>,
    /// The inputs that no demand depends on.
    free: Vec<Lit>,
}

impl Census {
    /// The timelines in which `wanted` holds, or `None` if there are none. With `for_sampling`, it keeps the count
    /// below every state. `on_effort` hears how many SAT calls have been made, and may end the work with an error.
    pub fn new<F: Copy + Eq + Hash>(
        encoding: &Encoding<F>,
        circuit: &Circuit,
        wanted: Lit,
        for_sampling: bool,
        mut on_effort: impl FnMut(usize) -> Result<(), Error>,
        meter: &Meter,
    ) -> Result<Option<Census>, Error> {
        let mut demands = encoding.one_to_one();
        demands.add([wanted]);
        let cnf = encoding.cnf(circuit, demands.clone(), &[], meter)?;
        let mut solver = Solver::new(circuit, &cnf, meter)?;
        if !solver.is_satisfiable(&[])? {
            return Ok(None);
        }
        let (parts, free) = split(circuit, &demands, meter)?;
        let (all_inputs, mut done) = (encoding.unknowns.len() - free.len(), 0);
        let mut census = Census { parts: Vec::new(), free };
        let mut planner = plan::Planner::new(circuit);
        for part in &parts {
            let plan: Plan = planner.plan(part, meter)?;
            let mut on_input = |solver: &Solver| {
                on_effort(solver.calls)?;
                done += 1;
                meter.report(Phase::Counting, Some(done as f64 / all_inputs as f64));
                Ok(())
            };
            census.parts.push(DecisionDiagram::new(&plan, &mut solver, for_sampling, &mut on_input, meter)?);
        }
        Ok(Some(census))
    }

    pub fn count(&self) -> BigUint {
        self.parts.iter().map(DecisionDiagram::count).product::<BigUint>() << self.free.len()
    }

    /// A model drawn uniformly. The census must have been made for sampling.
    pub fn sample(&self, circuit: &Circuit, random: &mut ChaCha8Rng) -> Values {
        let mut values = Values::all_false(circuit);
        self.free.iter().for_each(|input| values.make_true(input.is(random.next_u32() & 1 == 1)));
        for part in &self.parts {
            part.set_model(below(part.count(), random), &mut values);
        }
        circuit.evaluate(&mut values);
        values
    }
}

/// A uniform number under `bound`, by drawing as many bits as it has until they fall short of it.
fn below(bound: &BigUint, random: &mut ChaCha8Rng) -> BigUint {
    let mut bytes = vec![0; bound.bits().div_ceil(8) as usize];
    loop {
        random.fill_bytes(&mut bytes);
        let drawn = BigUint::from_bytes_le(&bytes) >> (8 * bytes.len() as u64 - bound.bits());
        if drawn < *bound {
            return drawn;
        }
    }
}

/// The independent parts of `demands`, and the inputs that are in none.
fn split(circuit: &Circuit, demands: &Clauses, meter: &Meter) -> Result<(Vec<Component>, Vec<Lit>), Stop> {
    meter.hold(16 * circuit.size())?;
    let mut clauses: Vec<Vec<Lit>> = Vec::new();
    let mut pending: Vec<Vec<Lit>> = demands.iter().map(<[Lit]>::to_vec).collect();
    let mut opened = vec![false; circuit.wires()];
    while let Some(clause) = pending.pop() {
        meter.work(1)?;
        match clause[..] {
            // An AND that must hold is its operands, each of which may lie in another part.
            [only] if only.is_negated() && !circuit.is_input(only.wire()) => {
                if !std::mem::replace(&mut opened[only.wire()], true) {
                    pending.extend(circuit.operands(only.wire()).iter().map(|&operand| vec![!operand]));
                }
            }
            _ => clauses.push(clause),
        }
    }
    let needed = circuit.cone(clauses.iter().flatten().copied());
    let mut linked = UnionFind::<u32>::new(circuit.wires());
    for wire in (0..circuit.wires()).filter(|&wire| needed[wire]) {
        meter.work(1)?;
        circuit.operands(wire).iter().for_each(|operand| _ = linked.union(wire as u32, operand.wire() as u32));
    }
    clauses
        .iter()
        .flat_map(|clause| clause.windows(2))
        .for_each(|pair| _ = linked.union(pair[0].wire() as u32, pair[1].wire() as u32));

    let (mut parts, mut free) = (Vec::<Component>::new(), Vec::new());
    let mut part_of = vec![usize::MAX; circuit.wires()];
    for wire in 1..circuit.wires() {
        if needed[wire] {
            let part = &mut part_of[linked.find_mut(wire as u32) as usize];
            if *part == usize::MAX {
                *part = parts.len();
                parts.push(Component::default());
            }
            parts[*part].wires.push(wire);
        } else if circuit.is_input(wire) {
            free.push(Lit::of_wire(wire));
        }
    }
    for clause in clauses.into_iter().filter(|clause| !clause.is_empty()) {
        parts[part_of[linked.find_mut(clause[0].wire() as u32) as usize]].clauses.push(clause);
    }
    Ok((parts, free))
}
