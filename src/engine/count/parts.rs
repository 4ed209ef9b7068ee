//! Settles what is forced, and splits the rest of a formula into parts that share no input.
//!
//! A time loop often hides a formula's structure behind one fact. "If any rule is broken, arm a paradox" is one wide
//! gate over everything, until a probe shows that the paradox can't be armed. Then it falls into its rules.

use petgraph::unionfind::UnionFind;

use super::propagate::Propagator;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::logic::Logic;

/// Probing may cost as much as this many passes over the circuit.
const PASSES_OF_PROBING: u64 = 256;

/// A connected formula on a circuit of its own, whose first wires are its inputs. Every wire is needed.
pub(crate) struct Part {
    pub circuit: Circuit,
    pub required: Vec<Lit>,
    /// Clauses that its gates imply.
    pub hints: Vec<[Lit; 3]>,
    /// The variable of each input, in order.
    variables: Vec<Lit>,
}

impl Part {
    fn new() -> Part {
        Part { circuit: Circuit::new(), required: Vec::new(), hints: Vec::new(), variables: Vec::new() }
    }

    pub fn inputs(&self) -> usize {
        self.variables.len()
    }

    /// The literal of a variable that a literal of an input stands for.
    pub fn variable(&self, input: Lit) -> Lit {
        self.variables[input.wire() - 1].is(!input.is_negated())
    }
}

/// A formula as a product.
#[derive(Default)]
pub(crate) struct Factored {
    /// Literals of variables that hold in every model.
    pub forced: Vec<Lit>,
    /// Variables that nothing depends on.
    pub free: Vec<Lit>,
    pub parts: Vec<Part>,
}

/// Factors the formula in which all of `required` hold, or shows that it has no model. `inputs` has every input of
/// the circuit with its variable, and the parts keep their order.
pub(crate) fn factor(
    circuit: &Circuit,
    (required, hints): (&[Lit], &[[Lit; 3]]),
    inputs: &[(Lit, Lit)],
    meter: &Meter,
) -> Result<Option<Factored>, Stop> {
    meter.hold(12 * circuit.size())?;
    meter.afford((Propagator::BYTES_PER_SIZE + 24) * circuit.size())?;
    let needed = circuit.cone(required.iter().copied());
    let mut known = Propagator::new(circuit, |gate| needed[gate], meter)?;
    if !required.iter().all(|&lit| known.assume(lit)) || !probe(&mut known, circuit, inputs, meter)? {
        return Ok(None);
    }
    let mut factored = Factored::default();
    let mut rest = Part::new();
    let mut images: Vec<_> = (0..circuit.wires()).map(|wire| Lit::TRUE.is(known.value(wire) == Some(true))).collect();
    for &(input, variable) in inputs {
        if let Some(value) = known.value(input.wire()) {
            factored.forced.push(variable.is(value));
        } else {
            images[input.wire()] = rest.circuit.input();
            rest.variables.push(variable);
        }
    }
    for gate in (1..circuit.wires()).filter(|&wire| needed[wire] && !circuit.is_input(wire)) {
        meter.work(circuit.operands(gate).len())?;
        if known.is_owed(gate) {
            rest.required.push(copy(circuit.operands(gate), &images, &mut rest.circuit));
        } else if known.value(gate).is_none() {
            images[gate] = copy(circuit.operands(gate), &images, &mut rest.circuit);
        }
    }
    let kept = hints.iter().filter(|hint| hint.iter().all(|lit| needed[lit.wire()]));
    rest.hints = kept.map(|hint| hint.map(|lit| image(lit, &images))).collect();
    rest.required.retain(|&lit| lit != Lit::TRUE);
    if rest.required.contains(&Lit::FALSE) {
        return Ok(None);
    }
    split(&rest, &mut factored, meter)?;
    Ok(Some(factored))
}

fn image(lit: Lit, images: &[Lit]) -> Lit {
    images[lit.wire()].is(!lit.is_negated())
}

fn copy(operands: &[Lit], images: &[Lit], circuit: &mut Circuit) -> Lit {
    circuit.any(&operands.iter().map(|&operand| image(operand, images)).collect::<Vec<_>>())
}

/// Tries each input both ways, and rules out a way that ends in a conflict. Returns false if both do.
fn probe(known: &mut Propagator, circuit: &Circuit, inputs: &[(Lit, Lit)], meter: &Meter) -> Result<bool, Stop> {
    let allowance = PASSES_OF_PROBING * circuit.size() as u64;
    let mut has_learnt = true;
    while std::mem::take(&mut has_learnt) {
        meter.work(circuit.wires() / 8)?;
        known.work += circuit.wires() as u64;
        // What follows from a literal that had no conflict has none either.
        let mut is_harmless = vec![false; 2 * circuit.wires()];
        for lit in inputs.iter().flat_map(|&(input, _)| [input, !input]) {
            if known.value(lit.wire()).is_some() || is_harmless[lit.index()] || known.work > allowance {
                continue;
            }
            let (length, work) = (known.trail().len(), known.work);
            let is_possible = known.assume(lit);
            known.trail()[length..].iter().for_each(|implied| is_harmless[implied.index()] |= is_possible);
            known.undo(length);
            has_learnt |= !is_possible;
            if !is_possible && !known.assume(!lit) {
                return Ok(false);
            }
            meter.work(1 + (known.work - work) as usize / 2)?;
        }
    }
    Ok(true)
}

fn split(whole: &Part, Factored { free, parts, .. }: &mut Factored, meter: &Meter) -> Result<(), Stop> {
    let circuit = &whole.circuit;
    let needed = circuit.cone(whole.required.iter().copied());
    let mut linked = UnionFind::<u32>::new(circuit.wires());
    for wire in (0..circuit.wires()).filter(|&wire| needed[wire]) {
        meter.work(1)?;
        circuit.operands(wire).iter().for_each(|operand| _ = linked.union(wire as u32, operand.wire() as u32));
    }
    let (mut places, mut images) = (vec![usize::MAX; circuit.wires()], vec![Lit::FALSE; circuit.wires()]);
    for wire in 1..circuit.wires() {
        meter.work(1 + circuit.operands(wire).len())?;
        let variable = whole.variables.get(wire - 1).copied();
        if !needed[wire] {
            free.extend(variable);
            continue;
        }
        let place = &mut places[linked.find_mut(wire as u32) as usize];
        if *place == usize::MAX {
            *place = parts.len();
            meter.hold_items::<[Part; 2]>(1)?;
            parts.push(Part::new());
        }
        let part = &mut parts[*place];
        part.variables.extend(variable);
        images[wire] = match variable {
            Some(_) => part.circuit.input(),
            None => copy(circuit.operands(wire), &images, &mut part.circuit),
        };
    }
    for &lit in &whole.required {
        parts[places[linked.find_mut(lit.wire() as u32) as usize]].required.push(image(lit, &images));
    }
    for hint in &whole.hints {
        let mut homes =
            hint.iter().filter(|lit| lit.wire() > 0).map(|lit| places[linked.find_mut(lit.wire() as u32) as usize]);
        if let Some(home) = homes.next().filter(|&home| home != usize::MAX && homes.all(|other| other == home)) {
            parts[home].hints.push(hint.map(|lit| image(lit, &images)));
        }
    }
    Ok(())
}
