//! A user's rules, unrolled and encoded, as a world of the engine's study.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::expression::Operator;
use super::interface::{ActOf, Atom, Formula, Rules, impure_act};
use super::terms::EventId;
use super::theory::Theory;
use super::timeline::{Answers, TimelineOf, perform};
use super::unrolling::{Strategy, Unrolling};
use super::warnings;
use super::wires::{self, Input, Wires};
use super::words::deed;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Advise, Limits, Meter, Phase, Stop};
use crate::base::text::grouped;
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::encoding::Encoding;
use crate::engine::inference::decide::Encoded;
use crate::engine::inference::export::WireNames;
use crate::engine::study::{Objection, Proof, Study, World, audit};

/// A world's rules, unrolled and encoded once for any number of questions. Clones share that work.
///
/// It is to [`Rules`] what a [`Study`](crate::Study) is to a level and a program: the same type, with a [`Formula`] for a
/// query and a free fact for a hidden bit. See the [module](crate::engine) for an example.
pub type StudyOf<R> = Study<Own<R>>;

/// Evidence for a verdict, or for a claim, under your own rules.
pub type ProofOf<R> = Proof<TimelineOf<R>, ()>;

/// Your own rules, unrolled and encoded: the world of a [`StudyOf`].
pub struct Own<R: Rules> {
    pub(super) theory: Arc<Theory<R>>,
    pub(super) unrolling: Unrolling<R>,
    encoding: Encoding<Input>,
    pub(super) wires: Wires,
}

impl<R: Rules> StudyOf<R> {
    /// Unrolls and encodes.
    pub fn new(rules: R, limits: &Limits) -> Result<StudyOf<R>, Error> {
        Own::new(Arc::new(rules), Strategy::TUNED, &Meter::start(limits)).map(Study::of)
    }

    /// The rules that it is a study of.
    pub fn rules(&self) -> &R {
        &self.world.theory.rules
    }
}

impl<R: Rules> ProofOf<R> {
    /// What is wrong with it as evidence about `study`, with its conditions, and about `claim` or else winning, if
    /// anything is.
    ///
    /// It replays the witness and tests the claim on it, writes the formula again and compares, and solves it again. It
    /// doesn't read the DRAT, which is for a checker that shares nothing with this library.
    pub fn objection(
        &self,
        study: &StudyOf<R>,
        claim: Option<&Formula<R>>,
        limits: &Limits,
    ) -> Result<Option<Objection>, Error> {
        let (meter, Some(thesis)) = (&Meter::start(limits), &self.thesis) else { return Ok(Some(Objection::NoThesis)) };
        let conditions = study.conditions.iter().map(Own::quote);
        if thesis.claim != claim.map(Own::quote) || !conditions.eq(thesis.conditions.iter().cloned()) {
            return Ok(Some(Objection::OtherQuestion));
        }
        let test = |witness: &TimelineOf<R>| {
            let reads = witness.acts().iter().flat_map(|act| &act.reads).map(|(fact, value)| (fact, *value));
            let facts: FxHashMap<_, _> = reads.chain(witness.free_facts()).collect();
            let choices: FxHashMap<_, _> = witness.acts().iter().map(|act| (&act.actor, act.choice.clone())).collect();
            let answers =
                Answers { fact: &|fact| facts.get(fact).copied(), choice: &|actor| choices.get(actor)?.clone() };
            let again = TimelineOf::of_answers(study.world.theory.rules.clone(), &answers, meter)?;
            if again != *witness {
                return Err(Error::NotATimeline("under these rules it goes otherwise".into()));
            }
            let holds = claim.map_or(Ok(again.is_won()), |claim| {
                Ok::<_, Error>(again.values_within(std::slice::from_ref(claim), meter)?[0])
            })?;
            Ok([!again.values_within(&study.conditions, meter)?.contains(&false), holds])
        };
        audit(self, claim, test, || Ok(study.clone()), meter)
    }
}

impl<R: Rules> Own<R> {
    pub(super) fn new(rules: Arc<R>, strategy: Strategy, meter: &Meter) -> Result<Own<R>, Error> {
        let mut theory = Theory::new(rules);
        let unrolling = Unrolling::whole(&mut theory, strategy, meter)?;
        let advice = || "the formulas of the rules are large; name fewer facts and events in each".into();
        theory.add_goals(meter).or_advised(advice)?;
        let (encoding, wires) =
            wires::encode(&theory, (&unrolling, unrolling.depth), &|_| false, meter).advised(advice)?;
        Ok(Own { theory: Arc::new(theory), unrolling, encoding, wires })
    }

    fn happens(&self, event: &R::Event) -> Lit {
        self.theory.terms.events.get_index_of(event).map_or(Lit::FALSE, |at| self.wires.events[at])
    }

    /// The run in which actors read and choose the inputs of `values`. It need not be a timeline.
    pub(super) fn run(&self, values: &Values, meter: &Meter) -> Result<TimelineOf<R>, Error> {
        let Own { theory, unrolling, encoding, wires } = self;
        let is_true = |input| encoding.unknown(input).map(|unknown| values.get(unknown.input));
        let fact = |fact: &R::Fact| {
            let id = theory.terms.fact_id(fact)?;
            is_true(Input::Fact(id)).or_else(|| theory.terms.constant(theory.terms.term_of(id)))
        };
        let choice = |actor: &_| {
            wires.choice(unrolling.actors.get_index_of(actor)?, unrolling, encoding, values).map(String::from)
        };
        let answers = Answers { fact: &fact, choice: &choice };
        let acts = perform(theory, &answers, meter)?;
        let leads_astray = |act: &&ActOf<R>| !act.next.iter().all(|next| unrolling.actors.contains_key(next));
        acts.iter().find(leads_astray).map_or(Ok(()), |act| Err(impure_act(&act.actor)))?;
        Ok(TimelineOf::supposed(theory.clone(), acts, &answers, meter)?)
    }

    fn checked_run(&self, values: &Values, meter: &Meter) -> Result<TimelineOf<R>, Error> {
        let timeline = self.run(values, meter)?.checked()?;
        let caused = timeline.acts().iter().flat_map(|act| &act.events);
        let mut events = self.theory.terms.events.iter().chain(caused);
        match events.find(|&event| timeline.happened(event) != values.get(self.happens(event))) {
            Some(event) => Err(Error::NotATimeline(format!("{event:?} is not as it was unrolled"))),
            None if timeline.is_won() != values.get(self.encoding.won) => {
                Err(Error::NotATimeline("it is won in one and lost in the other".into()))
            }
            None => Ok(timeline),
        }
    }
}

#[allow(private_interfaces, reason = "as in the trait")]
impl<R: Rules> Encoded for Own<R> {
    type Fact = Input;
    type Timeline = TimelineOf<R>;
    type Discrepancy = ();
    type Memo = ();

    fn encoding(&self) -> &Encoding<Input> {
        &self.encoding
    }

    fn replay(&self, values: &Values, meter: &Meter) -> Result<TimelineOf<R>, Error> {
        meter.poll()?;
        // The formula was made from these very acts, so one of them has changed since.
        meter.scoped(|| self.checked_run(values, meter)).map_err(|error| match error {
            Error::NotATimeline(why) => {
                Error::ImpureAct(format!("a timeline went otherwise when it was replayed: {why}"))
            }
            other => other,
        })
    }

    fn advice(&self, phase: Phase) -> String {
        let (actors, open) = (grouped(self.unrolling.actors.len()), grouped(self.encoding.unknowns.len()));
        let remedy = match phase {
            Phase::Counting => {
                "a count is fast only if few facts cut the world apart, or if the timelines are few; make the world \
                                smaller, add a condition, or ask `always` or `sometimes`, which need no count"
            }
            _ => "make the world smaller, or add a condition",
        };
        format!("there are {actors} actors, and {open} facts and choices are open; {remedy}")
    }
}

#[allow(private_interfaces, reason = "as in the trait")]
impl<R: Rules> World for Own<R> {
    type Query = Formula<R>;
    type Coin = R::Fact;
    type Subject = R::Event;
    type Setting = ();

    fn compile(&self, queries: &[Formula<R>], circuit: &mut Circuit, meter: &Meter) -> Result<Vec<Lit>, Error> {
        self.theory.evaluate(queries, circuit, (&self.wires.terms, |event: &_| self.happens(event)), meter)
    }

    fn compile_cases(
        &self,
        Formula(query): &Formula<R>,
        circuit: &mut Circuit,
        meter: &Meter,
    ) -> Result<Vec<(i64, Lit)>, Error> {
        if query.is_negated || !matches!(query.node.operator, Operator::Any) {
            return Err(Diagnostic::error("the formula must be an `any`, whose operands are in order of time").into());
        }
        let cases: Vec<_> = query.node.operands.iter().cloned().map(Formula).collect();
        Ok((0..).zip(self.compile(&cases, circuit, meter)?).collect())
    }

    fn warnings(&self, queries: &[Formula<R>], meter: &Meter) -> Result<Vec<Diagnostic>, Error> {
        warnings::of(queries, &self.theory, |event| self.happens(event) != Lit::FALSE, meter)
    }

    fn quote(query: &Formula<R>) -> String {
        format!("{query:?}")
    }

    fn free_fact(&self, fact: R::Fact) -> Result<Input, Diagnostic> {
        match self.theory.terms.fact_id(&fact) {
            Some(id) if self.theory.terms.is_free(id) => Ok(Input::Fact(id)),
            Some(_) => {
                Err(Diagnostic::error(format!("the fact {fact:?} has a definition, and only a free fact has a chance")))
            }
            None => Err(Diagnostic::error(format!("nothing meets a free fact {fact:?}"))),
        }
    }

    fn subjects(&self) -> Vec<(R::Event, Formula<R>)> {
        let caused = self.theory.terms.events.iter().filter(|event| self.happens(event) != Lit::FALSE);
        caused.map(|event| (event.clone(), Formula::event(event.clone()))).collect()
    }

    fn name_wires(&self, admitted: Lit, names: &mut WireNames) -> Result<(), Stop> {
        let Theory { rules, terms, .. } = &*self.theory;
        let name = |atom| match (atom, rules.describe(atom).map_or(String::new(), |words| format!(": {words}"))) {
            (Atom::Fact(fact), words) => format!("fact({fact:?}){words}"),
            (Atom::Event(event), words) => format!("event({event:?}){words}"),
        };
        for unknown in &self.encoding.unknowns {
            let name = match unknown.fact {
                Input::Fact(id) => name(Atom::Fact(terms.fact(id))),
                Input::Choice(first, choice) => {
                    let choice = &self.unrolling.choices[choice as usize];
                    format!("{}, or another at its moment", deed::<R>(self.unrolling.actor(first), Some(choice)))
                }
            };
            names.add(unknown.input, name)?;
        }
        names.add(self.encoding.won, "win".into())?;
        names.add(admitted, "the conditions hold".into())?;
        for (id, &happens) in (0..).map(EventId).zip(&self.wires.events).filter(|(_, lit)| lit.wire() > 0) {
            names.add(happens, name(Atom::Event(terms.event(id))))?;
        }
        let defined = terms.fact_ids().map(|id| (id, self.wires.terms[terms.term_of(id).wire()]));
        defined
            .filter(|(_, due)| due.wire() > 0)
            .try_for_each(|(id, due)| names.add(due, format!("the events cause {}", name(Atom::Fact(terms.fact(id))))))
    }

    fn setting(&self) {}
}
