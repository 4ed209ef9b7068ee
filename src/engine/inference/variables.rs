//! What the variables of a compiled form mean.
//!
//! The first are the encoding's unknowns. A compiled form knows no gate, so each gate that is to be asked about gets a
//! *stand-in*: one more input, which must equal it. That changes no count.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::engine::count::chance::Chance;
use crate::engine::count::dnnf::Weights;
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::cnf::Clauses;
use crate::engine::encode::encoding::Encoding;
use crate::engine::encode::logic::Logic;

pub(crate) struct Variables {
    /// The input of each unknown.
    inputs: Vec<Lit>,
    /// What equals each of some wires in every timeline. They are the encoding's, so every question has them.
    by_wire: FxHashMap<usize, Lit>,
    /// The same for gates that a question may build anew, by their operands.
    by_operands: FxHashMap<Vec<Lit>, Lit>,
    /// For each free fact, its place among the unknowns, and whether it is met and false.
    free: Vec<(usize, Lit)>,
}

/// A question with its stand-ins, ready to compile.
pub(super) struct Instance {
    pub circuit: Circuit,
    pub demands: Clauses,
    /// For each variable, its input, and what that input equals in a timeline.
    pub sources: Vec<(Lit, Lit)>,
    /// With a projection, whether each variable is in it. Timelines that agree on those are one model.
    projection: Option<Vec<bool>>,
}

fn variable(place: usize) -> Lit {
    Lit::of_wire(place + 1)
}

impl Instance {
    fn stand_in(&mut self, gate: Lit) -> Lit {
        let input = self.circuit.input();
        self.demands.add_equality(Lit::TRUE, input, gate);
        self.sources.push((input, gate));
        variable(self.sources.len() - 1)
    }

    pub fn is_shown(&self, variable: Lit) -> bool {
        self.projection.as_ref().is_none_or(|is_shown| is_shown[variable.wire() - 1])
    }

    pub fn is_projected(&self) -> bool {
        self.projection.is_some()
    }

    /// Each input with its variable, in the order of reading. A stand-in follows the last input that it depends on.
    pub fn in_order(&self, unknowns: usize) -> Vec<(Lit, Lit)> {
        let mut latest: Vec<u32> = Vec::with_capacity(self.circuit.wires());
        for wire in 0..self.circuit.wires() {
            let operands = self.circuit.operands(wire).iter().map(|operand| latest[operand.wire()]);
            latest.push(operands.max().unwrap_or(wire as u32));
        }
        let mut places: Vec<_> = (0..self.sources.len()).collect();
        places.order_by_key(|&place| {
            let (input, equal) = self.sources[place];
            latest[if place < unknowns { input } else { equal }.wire()]
        });
        places.into_iter().map(|place| (self.sources[place].0, variable(place))).collect()
    }
}

impl Variables {
    /// For the timelines in which `admitted` holds. Also gives the literal of a variable, or the constant, that equals
    /// each of the `watched`. If `is_projected`, only those are shown.
    pub(super) fn new<F: Copy + Eq + Hash>(
        (encoding, circuit, admitted): (&Encoding<F>, &Circuit, Lit),
        watched: &[Lit],
        is_projected: bool,
        meter: &Meter,
    ) -> Result<(Variables, Instance, Vec<Lit>), Stop> {
        meter.work(circuit.size() / 8 + 8 * (encoding.unknowns.len() + watched.len()))?;
        meter.hold(12 * circuit.size() + 400 * (encoding.unknowns.len() + watched.len()))?;
        let inputs: Vec<_> = encoding.unknowns.iter().map(|unknown| unknown.input).collect();
        let by_wire = inputs.iter().enumerate().map(|(place, input)| (input.wire(), variable(place))).collect();
        let mut variables = Variables { inputs, by_wire, by_operands: FxHashMap::default(), free: Vec::new() };
        let mut instance = Instance {
            circuit: circuit.clone(),
            demands: encoding.one_to_one(),
            sources: Vec::new(),
            projection: None,
        };
        instance.demands.add([admitted]);
        for (place, unknown) in encoding.unknowns.iter().enumerate() {
            let equal = unknown.definition.unwrap_or_else(|| instance.circuit.and(unknown.is_read, unknown.input));
            instance.sources.push((unknown.input, equal));
            variables.note(&instance.circuit, equal, variable(place), encoding);
        }
        for (place, unknown) in encoding.unknowns.iter().enumerate() {
            if unknown.definition.is_none() && !is_projected {
                let is_met_false = instance.circuit.and(unknown.is_read, !unknown.input);
                let equal =
                    variables.find(&instance.circuit, is_met_false).unwrap_or_else(|| instance.stand_in(is_met_false));
                variables.note(&instance.circuit, is_met_false, equal, encoding);
                variables.free.push((place, equal));
            }
        }
        let equal = |&lit: &Lit| variables.find(circuit, lit).unwrap_or_else(|| instance.stand_in(lit));
        let equals: Vec<_> = watched.iter().map(equal).collect();
        if is_projected {
            let mut is_shown = vec![false; instance.sources.len()];
            equals.iter().filter(|lit| lit.wire() > 0).for_each(|lit| is_shown[lit.wire() - 1] = true);
            instance.projection = Some(is_shown);
        }
        Ok((variables, instance, equals))
    }

    /// Notes that `lit` equals the literal `equal` of a variable.
    fn note<F>(&mut self, circuit: &Circuit, lit: Lit, equal: Lit, encoding: &Encoding<F>) {
        let equal = equal.is(!lit.is_negated());
        if lit.wire() < encoding.circuit.wires() {
            self.by_wire.entry(lit.wire()).or_insert(equal);
        } else {
            self.by_operands.entry(circuit.operands(lit.wire()).to_vec()).or_insert(equal);
        }
    }

    /// The literal of a variable, or the constant, that is known to equal `lit` in every timeline.
    pub fn find(&self, circuit: &Circuit, lit: Lit) -> Option<Lit> {
        if lit.wire() == 0 {
            return Some(lit);
        }
        let equal = self.by_wire.get(&lit.wire()).or_else(|| self.by_operands.get(circuit.operands(lit.wire())))?;
        Some(equal.is(!lit.is_negated()))
    }

    /// The value of every wire of `circuit` in a model.
    pub fn values(&self, model: &[Lit], circuit: &Circuit) -> Values {
        let mut values = Values::all_false(circuit);
        for lit in model {
            self.inputs.get(lit.wire() - 1).into_iter().for_each(|input| values.make_true(input.is(!lit.is_negated())));
        }
        circuit.evaluate(&mut values);
        values
    }

    /// Weights under which a timeline weighs the product of the chances of the free facts that it meets, times a
    /// number that depends only on the encoding and the chances.
    pub fn weights<F: Copy>(&self, encoding: &Encoding<F>, chance_of: &dyn Fn(F) -> Chance) -> Weights {
        let mut weights = Weights::default();
        for &(place, is_met_false) in &self.free {
            let chance = chance_of(encoding.unknowns[place].fact);
            let (is_true, part, whole) = (variable(place), chance.numerator(), chance.denominator());
            weights.scale(is_true, part);
            weights.scale(is_met_false, &(whole - part));
            if is_met_false != !is_true {
                weights.scale(!is_true, whole);
                weights.scale(!is_met_false, whole);
            }
        }
        weights
    }
}
