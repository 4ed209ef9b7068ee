//! Encodes an unrolling of a user's rules: a wire for each actor, event and term, and an input for each fact that is
//! forked on and each choice.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::act_tree::{Decisions, Effect};
use super::interface::Rules;
use super::moments::Moments;
use super::terms::{EventId, FactId, Term, value_of};
use super::theory::Theory;
use super::unrolling::{ActorId, Unrolling};
use crate::base::limits::{Meter, Phase, Stop};
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::encoding::Encoding;
use crate::engine::encode::logic::Logic;

/// What an input of the circuit stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Fact(FactId),
    /// The first actor of a moment, and a place among the names of choices.
    Choice(ActorId, u32),
}

pub(crate) struct Wires {
    /// Whether each event happens, and the value of each term.
    pub events: Vec<Lit>,
    pub terms: Vec<Lit>,
    /// For each actor, whether it is reached.
    pub reached: Vec<Lit>,
    moments: Moments,
    /// For each moment that has choices, whether one is made.
    pub chosen: Vec<Lit>,
}

impl Wires {
    /// The choice that `values` give to the actor at `place`, if it has any.
    pub fn choice<'u, R: Rules>(
        &self,
        place: usize,
        unrolling: &'u Unrolling<R>,
        encoding: &Encoding<Input>,
        values: &Values,
    ) -> Option<&'u str> {
        let first = self.reached.get(place).map(|_| self.moments.first(ActorId(place as u32)))?;
        let is_taken = |&&choice: &&u32| {
            encoding.unknown(Input::Choice(first, choice)).is_some_and(|unknown| values.get(unknown.input))
        };
        unrolling.actors[place].choices.iter().find(is_taken).map(|&choice| &*unrolling.choices[choice as usize])
    }
}

/// The actors of one moment.
#[derive(Default)]
struct Moment {
    reached: Vec<Lit>,
    /// For each choice, its input, and whether each actor that has it is reached.
    choices: IndexMap<u32, (Lit, Vec<Lit>), FxBuildHasher>,
}

struct Encoder<'e, R: Rules> {
    theory: &'e Theory<R>,
    unrolling: &'e Unrolling<R>,
    horizon: usize,
    meter: &'e Meter,
    encoding: Encoding<Input>,
    /// The input of each fact so far, if it has one, and which facts need one.
    inputs: Vec<Lit>,
    is_forked_on: Vec<bool>,
    /// The conditions under which each fact is read, each event is caused and each actor is reached.
    reads: Vec<Vec<Lit>>,
    causes: Vec<Vec<Lit>>,
    ways: Vec<Vec<Lit>>,
    decisions: FxHashMap<[Lit; 3], Lit>,
    moments: Moments,
}

/// A run that comes to an actor beyond the `horizon` is no timeline of this encoding. The events that have `happened`
/// are so in every run.
pub(crate) fn encode<R: Rules>(
    theory: &Theory<R>,
    (unrolling, horizon): (&Unrolling<R>, usize),
    happened: &dyn Fn(EventId) -> bool,
    meter: &Meter,
) -> Result<(Encoding<Input>, Wires), Stop> {
    meter.report(Phase::Encoding, None);
    let (order, terms) = (unrolling.topological_order()?, &theory.terms);
    let mut encoder = Encoder {
        theory,
        unrolling,
        horizon,
        meter,
        encoding: Encoding::blank(),
        inputs: Vec::new(),
        is_forked_on: vec![false; terms.facts.len()],
        reads: vec![Vec::new(); terms.facts.len()],
        causes: (0..terms.events.len() as u32)
            .map(|id| Vec::from_iter(happened(EventId(id)).then_some(Lit::TRUE)))
            .collect(),
        ways: (0..order.len()).map(|at| Vec::from_iter((at < unrolling.starts).then_some(Lit::TRUE))).collect(),
        decisions: FxHashMap::default(),
        moments: Moments::new(unrolling, &order),
    };
    let forks = unrolling.actors.values().flat_map(|own| &own.trees).flat_map(|tree| &tree.forks);
    forks.for_each(|&(_, fact)| encoder.is_forked_on[fact.0 as usize] = true);
    let mut moments = IndexMap::<_, Moment, FxBuildHasher>::default();
    let mut reached = vec![Lit::FALSE; order.len()];
    for id in order {
        let first = encoder.moments.first(id);
        reached[id.0 as usize] = encoder.add_actor(id, first, moments.entry(first).or_default())?;
    }
    let chosen = moments.into_iter().filter_map(|(first, moment)| encoder.close_moment(first, &moment)).collect();
    let Encoding { circuit, required, .. } = &mut encoder.encoding;
    required.extend(encoder.moments.skipped_are_empty(&reached, circuit, meter)?);
    let (events, terms) = encoder.define_facts()?;
    meter.hold(16 * encoder.encoding.circuit.size())?;
    Ok((encoder.encoding, Wires { events, terms, reached, moments: encoder.moments, chosen }))
}

impl<R: Rules> Encoder<'_, R> {
    /// Makes the inputs of the first so many facts. They come in the order of reading, which suits the counter.
    fn add_inputs(&mut self, facts: usize) -> Result<(), Stop> {
        for id in (self.inputs.len() as u32..facts as u32).map(FactId) {
            let input = match self.unrolling.outset.given.get(&id) {
                Some(&value) => Lit::TRUE.is(value),
                None if self.is_forked_on[id.0 as usize] || self.theory.terms.is_free(id) => {
                    self.encoding.input(Input::Fact(id), self.meter)?
                }
                None => Lit::FALSE,
            };
            self.inputs.push(input);
        }
        Ok(())
    }

    /// Returns whether it is reached.
    fn add_actor(&mut self, id: ActorId, first: ActorId, moment: &mut Moment) -> Result<Lit, Stop> {
        let own = &self.unrolling.actors[id.0 as usize];
        let reached = self.encoding.circuit.any(&std::mem::take(&mut self.ways[id.0 as usize]));
        if own.depth > self.horizon || reached == Lit::FALSE {
            self.encoding.required.push(!reached);
            return Ok(reached);
        }
        moment.reached.push(reached);
        let mut taken = Vec::new();
        for &choice in &own.choices {
            let input = self.encoding.input(Input::Choice(first, choice), self.meter)?;
            moment.choices.entry(choice).or_insert((input, Vec::new())).1.push(reached);
            taken.push(self.encoding.circuit.and(reached, input));
        }
        if taken.is_empty() {
            taken.push(reached);
        } else {
            let chooses = self.encoding.circuit.any(&[&taken[..], &[!reached]].concat());
            self.encoding.required.push(chooses);
        }
        self.add_inputs(own.facts_so_far)?;
        let Encoding { circuit, hints, .. } = &mut self.encoding;
        let mut decisions = Decisions { circuit, hints, known: &mut self.decisions };
        for (tree, taken) in own.trees.iter().zip(taken) {
            for (effect, when) in
                tree.encode((taken, &self.inputs), self.unrolling.strategy.diagrams, &mut decisions, self.meter)?
            {
                match effect {
                    Effect::Reads(fact) => &mut self.reads[fact.0 as usize],
                    Effect::Causes(event) => &mut self.causes[event.0 as usize],
                    Effect::LeadsTo(next) => {
                        self.moments.note_way(id, next, when);
                        &mut self.ways[next.0 as usize]
                    }
                }
                .push(when);
            }
        }
        Ok(reached)
    }

    /// Requires at most one of the moment's actors and one of its choices, and no choice that isn't on offer. Returns
    /// whether one is made, if it has any.
    fn close_moment(&mut self, first: ActorId, moment: &Moment) -> Option<Lit> {
        let encoding = &mut self.encoding;
        let inputs: Vec<_> = moment.choices.values().map(|&(input, _)| input).collect();
        let mut required =
            vec![!encoding.circuit.at_least_two(&moment.reached), !encoding.circuit.at_least_two(&inputs)];
        for (&choice, (input, offering)) in &moment.choices {
            let is_offered = encoding.circuit.any(offering);
            // A choice is its own cause, and so has no chance.
            encoding.settle(Input::Choice(first, choice), is_offered, Some(*input));
            required.push(encoding.circuit.or(!*input, is_offered));
        }
        encoding.required.extend(required.into_iter().filter(|&lit| lit != Lit::TRUE));
        (!inputs.is_empty()).then(|| encoding.circuit.any(&inputs))
    }

    /// Returns the wires of the events and of the terms.
    fn define_facts(&mut self) -> Result<(Vec<Lit>, Vec<Lit>), Stop> {
        let (theory, terms) = (self.theory, &self.theory.terms);
        self.add_inputs(terms.facts.len())?;
        let Encoder { encoding, inputs, .. } = self;
        let [events, reads] =
            [&self.causes, &self.reads].map(|each| Vec::from_iter(each.iter().map(|ways| encoding.circuit.any(ways))));
        let leaf = |term: &Term| match *term {
            Term::Event(event) => events[event.0 as usize],
            Term::Free(fact) => inputs[fact.0 as usize],
            _ => Lit::FALSE,
        };
        let wires = terms.evaluate(&mut encoding.circuit, leaf, self.meter)?;
        let given = self.unrolling.outset.given.keys().map(|&fact| (terms.term_of(fact), Lit::TRUE));
        let met =
            theory.met(&mut encoding.circuit, terms.facts.values().copied().zip(reads.iter().copied()).chain(given));
        for id in terms.fact_ids() {
            let (term, input) = (terms.term_of(id), inputs[id.0 as usize]);
            if let Some(&value) = self.unrolling.outset.given.get(&id) {
                encoding.required.push(wires[term.wire()].is(value));
            } else if terms.is_free(id) {
                // It is held false where it isn't met, so that a question about it has one answer in each timeline.
                encoding.settle(Input::Fact(id), met[term.wire()], None);
                let only_if_met = encoding.circuit.or(!input, met[term.wire()]);
                encoding.required.push(only_if_met);
            } else if input != Lit::FALSE {
                let is_read =
                    if self.unrolling.strategy.reads_of_free_facts_only { Lit::TRUE } else { reads[id.0 as usize] };
                encoding.settle(Input::Fact(id), is_read, Some(wires[term.wire()]));
            }
        }
        encoding.won = value_of::<Circuit>(&wires, theory.won);
        encoding
            .required
            .extend([theory.never, self.unrolling.outset.forbidden].map(|term| value_of::<Circuit>(&wires, !term)));
        Ok((events, wires))
    }
}
