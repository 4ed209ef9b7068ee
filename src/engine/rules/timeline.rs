//! One timeline under a user's rules, and the replay that is the only way to make one.

use std::fmt;
use std::sync::Arc;

use derive_where::derive_where;
use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::interface::{ActOf, Formula, Rules};
use super::number::Number;
use super::terms::{FactId, Term, value_of};
use super::theory::Theory;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Phase, Stop};
use crate::engine::encode::logic::Plain;

/// A complete run in which every fact that was read is what the run's own events make it. It has been replayed through
/// the rules, with no SAT.
///
/// It serializes with its actors, facts and events as their `Debug` text, and [`from_json`](TimelineOf::from_json) reads
/// that back.
#[derive_where(Clone)]
pub struct TimelineOf<R: Rules> {
    pub(super) theory: Arc<Theory<R>>,
    acts: Vec<ActOf<R>>,
    events: IndexSet<R::Event, FxBuildHasher>,
    /// The value of each of the theory's terms.
    pub(super) values: Vec<bool>,
    free_facts: Vec<FactId>,
}

/// What a run is told: the value of each fact, and the choice of each actor that has some. `None` is no answer.
pub(crate) struct Answers<'a, R: Rules> {
    pub fact: &'a dyn Fn(&R::Fact) -> Option<bool>,
    pub choice: &'a dyn Fn(&R::Actor) -> Option<String>,
}

impl<R: Rules> TimelineOf<R> {
    /// The timeline in which each `fact` that is read or is free has the value given, and each actor that has choices
    /// takes the `choice` given. If the run with those answers is not consistent, the error is
    /// [`NotATimeline`](Error::NotATimeline).
    pub fn replay(
        rules: R,
        fact: impl Fn(&R::Fact) -> Option<bool>,
        choice: impl Fn(&R::Actor) -> Option<String>,
        limits: &Limits,
    ) -> Result<TimelineOf<R>, Error> {
        TimelineOf::of_answers(Arc::new(rules), &Answers { fact: &fact, choice: &choice }, &Meter::start(limits))
    }

    /// Whether [`Rules::won`] holds.
    pub fn is_won(&self) -> bool {
        value_of::<Plain>(&self.values, self.theory.won)
    }

    /// What each actor did, the starts first, and each other one after an act that led to it.
    pub fn acts(&self) -> &[ActOf<R>] {
        &self.acts
    }

    /// Whether some actor caused `event`.
    pub fn happened(&self, event: &R::Event) -> bool {
        self.events.contains(event)
    }

    /// The [free](super::interface::Definition::Free) facts that were met, with their values.
    pub fn free_facts(&self) -> impl Iterator<Item = (&R::Fact, bool)> {
        self.free_facts.iter().map(|&id| (self.theory.terms.fact(id), self.value_of(id)))
    }

    /// Whether `claim` is true here. It may name facts that no actor read.
    pub fn holds(&self, claim: &Formula<R>, limits: &Limits) -> Result<bool, Error> {
        Ok(self.values(std::slice::from_ref(claim), limits)?[0])
    }

    /// Whether each of `claims` is true here. They share the work, so a whole frame is one call.
    pub fn values(&self, claims: &[Formula<R>], limits: &Limits) -> Result<Vec<bool>, Error> {
        self.values_within(claims, &Meter::start(limits))
    }

    /// The value of `number` here.
    pub fn number(&self, number: &Number<R>, limits: &Limits) -> Result<BigUint, Error> {
        let bits = self.values(number.bits(), limits)?.into_iter().rev();
        Ok(bits.fold(BigUint::ZERO, |high, bit| (high << 1u8) + u8::from(bit)))
    }

    pub(super) fn values_within(&self, claims: &[Formula<R>], meter: &Meter) -> Result<Vec<bool>, Error> {
        self.theory.evaluate(claims, &mut Plain, (&self.values, |event: &_| self.happened(event)), meter)
    }

    pub(super) fn value_of(&self, fact: FactId) -> bool {
        self.values[self.theory.terms.term_of(fact).wire()]
    }

    /// With a theory of its own, which has just the facts of this run.
    pub(crate) fn of_answers(rules: Arc<R>, answers: &Answers<R>, meter: &Meter) -> Result<TimelineOf<R>, Error> {
        let mut theory = Theory::new(rules);
        let acts = perform(&theory, answers, meter)?;
        for (fact, _) in acts.iter().flat_map(|act| &act.reads) {
            theory.terms.add_fact(&theory.rules, fact, meter)?;
        }
        theory.add_goals(meter)?;
        TimelineOf::supposed(Arc::new(theory), acts, answers, meter)?.checked()
    }

    /// The run of `acts`, and what its events make true. Until it is [`checked`](TimelineOf::checked), no user may get it.
    pub(super) fn supposed(
        theory: Arc<Theory<R>>,
        acts: Vec<ActOf<R>>,
        answers: &Answers<R>,
        meter: &Meter,
    ) -> Result<TimelineOf<R>, Stop> {
        let (terms, events) =
            (&theory.terms, acts.iter().flat_map(|act| &act.events).cloned().collect::<IndexSet<_, _>>());
        let read = acts.iter().flat_map(|act| &act.reads).filter_map(|(fact, _)| Some((*terms.facts.get(fact)?, true)));
        let met = theory.met(&mut Plain, read);
        let leaf = |term: &Term| match *term {
            Term::Event(event) => events.contains(terms.event(event)),
            Term::Free(id) => met[terms.term_of(id).wire()] && (answers.fact)(terms.fact(id)) == Some(true),
            _ => false,
        };
        let values = terms.evaluate(&mut Plain, leaf, meter)?;
        let free_facts = terms.fact_ids().filter(|&id| met[terms.term_of(id).wire()] && terms.is_free(id)).collect();
        Ok(TimelineOf { theory, acts, events, values, free_facts })
    }

    pub(super) fn checked(self) -> Result<TimelineOf<R>, Error> {
        let is_misread = |(fact, value): &&(R::Fact, bool)| {
            self.theory.terms.fact_id(fact).is_none_or(|id| self.value_of(id) != *value)
        };
        match self.acts.iter().flat_map(|act| &act.reads).find(is_misread) {
            Some((fact, _)) => Err(Error::NotATimeline(format!("{fact:?} is not what the events make it"))),
            None if value_of::<Plain>(&self.values, self.theory.never) => {
                Err(Error::NotATimeline("what the rules say never holds does".into()))
            }
            None => Ok(self),
        }
    }
}

/// Runs every actor from the start.
pub(super) fn perform<R: Rules>(
    theory: &Theory<R>,
    answers: &Answers<R>,
    meter: &Meter,
) -> Result<Vec<ActOf<R>>, Error> {
    meter.report(Phase::Replaying, None);
    let (mut actors, mut acts) = (theory.starts.iter().cloned().collect::<IndexSet<_, FxBuildHasher>>(), Vec::new());
    while let Some(actor) = actors.get_index(acts.len()) {
        let (choices, choice, mut unanswered) = (theory.rules.choices(actor), (answers.choice)(actor), None);
        if choice.as_ref().map_or(!choices.is_empty(), |choice| !choices.contains(choice)) {
            return Err(Error::NotATimeline(format!("the actor {actor:?} takes none of its choices")));
        }
        let act = ActOf::perform(&*theory.rules, (actor, choice.as_deref()), |fact, _| {
            let answer = (answers.fact)(fact).filter(|_| unanswered.is_none());
            answer.is_none().then(|| unanswered.get_or_insert_with(|| fact.clone()));
            answer
        });
        meter.poll()?;
        if let Some(fact) = unanswered {
            return Err(Error::NotATimeline(format!("the actor {actor:?} reads {fact:?}, which has no answer")));
        }
        meter.hold(3 * act.bytes())?;
        actors.extend(act.next.iter().cloned());
        acts.push(act);
    }
    Ok(acts)
}

/// Two timelines are equal if their actors do the same and meet the same free facts.
impl<R: Rules> PartialEq for TimelineOf<R> {
    fn eq(&self, other: &TimelineOf<R>) -> bool {
        let free_facts = |timeline| TimelineOf::free_facts(timeline).collect::<rustc_hash::FxHashMap<_, _>>();
        self.acts == other.acts && free_facts(self) == free_facts(other)
    }
}

impl<R: Rules> Eq for TimelineOf<R> {}

impl<R: Rules> fmt::Debug for TimelineOf<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let free_facts: Vec<_> = self.free_facts().collect();
        f.debug_struct("TimelineOf")
            .field("is_won", &self.is_won())
            .field("acts", &self.acts)
            .field("free_facts", &free_facts)
            .finish()
    }
}
