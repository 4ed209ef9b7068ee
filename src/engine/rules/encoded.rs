//! A user's rules, unrolled and encoded.

use std::sync::Arc;

use super::definitions::{Definitions, FactId, Theory};
use super::rules::{Formula, Rules};
use super::timeline::{TimelineOf, unsound};
use super::unrolling::{self, EventId, UnrolledRules};
use crate::base::error::Error;
use crate::base::limits::{Meter, Phase, Stop};
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::encoding::Encoding;
use crate::engine::encode::logic::Logic;
use crate::engine::study::conditioned::Encoded;
use crate::engine::study::export::{Named, WireNames};

pub(super) struct EncodedRules<R: Rules> {
    pub theory: Arc<Theory<R>>,
    unrolled: UnrolledRules<R>,
    encoding: Encoding<FactId>,
    /// Whether each of the unrolling's events happens, and the value of each of the theory's facts.
    events: Vec<Lit>,
    facts: Vec<Lit>,
}

impl<R: Rules> EncodedRules<R> {
    pub fn new(rules: R, meter: &Meter) -> Result<EncodedRules<R>, Error> {
        let mut theory =
            Theory { starts: rules.starts(), won: rules.won(), definitions: Definitions::default(), rules };
        let unrolled = unrolling::unroll(&mut theory, meter)?;
        let Theory { rules, won, definitions, .. } = &mut theory;
        won.facts().try_for_each(|fact| definitions.add(rules, fact, &Definitions::default(), meter))?;

        let (definitions, mut encoding) = (&theory.definitions, Encoding::new(&unrolled.graph, meter)?);
        let by_event = encoding.reaches_by_key(unrolled.graph.events.iter().copied());
        debug_assert!(by_event.iter().zip(0..).all(|(&(id, _), number)| id == EventId(number)), "each has a node");
        let events: Vec<_> = by_event.into_iter().map(|(_, happens)| happens).collect();
        let happens = |event: &R::Event| unrolled.events.get_index_of(event).map_or(Lit::FALSE, |at| events[at]);
        let input = |id| if definitions.is_free(id) { encoding.input(id, meter) } else { Ok(Lit::FALSE) };
        let inputs = definitions.ids().map(input).collect::<Result<Vec<_>, _>>()?;
        let facts =
            definitions.evaluate(&mut encoding.circuit, |id| inputs[id.index()], |_| Lit::FALSE, happens, meter)?;
        encoding.define(|id| (!definitions.is_free(id)).then(|| facts[id.index()]));
        encoding.won = theory.evaluate(&theory.won, &mut encoding.circuit, &facts, happens, meter)?;
        meet_free_facts(&theory, &mut encoding);
        Ok(EncodedRules { theory: Arc::new(theory), unrolled, encoding, events, facts })
    }

    /// Adds `formula` to `circuit`, which extends the encoding's.
    pub fn compile(&self, formula: &Formula<R>, circuit: &mut Circuit, meter: &Meter) -> Result<Lit, Error> {
        let happens =
            |event: &R::Event| self.unrolled.events.get_index_of(event).map_or(Lit::FALSE, |at| self.events[at]);
        self.theory.evaluate(formula, circuit, &self.facts, happens, meter)
    }
}

/// Holds each free fact false where it isn't met, so that a question about it has one answer in each timeline.
fn meet_free_facts<R: Rules>(theory: &Theory<R>, encoding: &mut Encoding<FactId>) {
    let definitions = &theory.definitions;
    let free: Vec<_> = definitions.ids().filter(|&id| definitions.is_free(id)).collect();
    if free.is_empty() {
        return;
    }
    let is_read: Vec<_> =
        definitions.ids().map(|id| encoding.unknown(id).map_or(Lit::FALSE, |unknown| unknown.is_read)).collect();
    let met = theory.met(&mut encoding.circuit, |id| is_read[id.index()]);
    for id in free {
        let input = encoding.meet(id, met[id.index()]);
        let only_if_met = encoding.circuit.or(!input, met[id.index()]);
        encoding.required.push(only_if_met);
    }
}

impl<R: Rules> Encoded for EncodedRules<R> {
    type Fact = FactId;
    type Timeline = TimelineOf<R>;

    fn encoding(&self) -> &Encoding<FactId> {
        &self.encoding
    }

    fn advice(&self, _: Phase) -> String {
        format!("the rules have {} actors; give them fewer", self.unrolled.actors.len())
    }

    fn replay(&self, values: &Values, meter: &Meter) -> Result<TimelineOf<R>, Error> {
        meter.poll()?;
        let claimed = |id| self.encoding.unknown(id).map(|unknown| values.get(unknown.input));
        let is_known = |actor: &R::Actor| self.unrolled.actors.contains(actor);
        let timeline = meter.scoped(|| TimelineOf::replayed(&self.theory, claimed, is_known, meter))?;
        let mut events = self.unrolled.events.iter().zip(&self.events);
        match events.find(|&(event, &happens)| timeline.happened(event) != values.get(happens)) {
            Some((event, _)) => Err(unsound(&format!("{event:?} is not as it was unrolled"))),
            None if timeline.is_won() != values.get(self.encoding.won) => {
                Err(unsound("it is won in one and lost in the other"))
            }
            None => Ok(timeline),
        }
    }
}

impl<R: Rules> Named for EncodedRules<R> {
    fn wire_names(&self, admitted: Lit, meter: &Meter) -> Result<WireNames, Stop> {
        let fact_name = |id| format!("fact({:?})", self.theory.definitions.get(id).0);
        let events =
            self.events.iter().zip(&self.unrolled.events).map(|(&lit, event)| (lit, format!("event({event:?})")));
        let outputs = [(admitted, "the conditions hold".into())].into_iter().chain(events);
        WireNames::new((&self.unrolled.graph, &self.encoding), ("an actor", fact_name), outputs, meter)
    }
}
