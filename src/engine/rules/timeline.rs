//! One timeline under a user's rules, and the replay that is the only way to make one.

use std::fmt;
use std::sync::Arc;

use derive_where::derive_where;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::definitions::{FactId, Theory};
use super::rules::{ActOf, Formula, Rules, impure_act};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Phase};
use crate::engine::encode::logic::Plain;

/// A complete run in which every fact that was read is what the run's own events make it. It has been replayed through
/// the rules, with no SAT.
#[derive_where(Clone)]
pub struct TimelineOf<R: Rules> {
    pub(super) theory: Arc<Theory<R>>,
    acts: Vec<ActOf<R>>,
    events: IndexSet<R::Event, FxBuildHasher>,
    /// The value of each of the theory's facts.
    pub(super) values: Vec<bool>,
    free_facts: Vec<FactId>,
    is_won: bool,
}

impl<R: Rules> TimelineOf<R> {
    /// Whether [`Rules::won`] holds.
    pub fn is_won(&self) -> bool {
        self.is_won
    }

    /// What each actor did, the starts first, and each other one after an act that led to it.
    pub fn acts(&self) -> &[ActOf<R>] {
        &self.acts
    }

    /// Whether some actor caused `event`.
    pub fn happened(&self, event: &R::Event) -> bool {
        self.events.contains(event)
    }

    /// The [free](super::rules::Definition::Free) facts that were met, with their values.
    pub fn free_facts(&self) -> impl Iterator<Item = (&R::Fact, bool)> {
        self.free_facts.iter().map(|&id| (self.theory.definitions.get(id).0, self.values[id.index()]))
    }

    /// Whether `claim` is true here. It may name facts that no actor read.
    pub fn holds(&self, claim: &Formula<R>, limits: &Limits) -> Result<bool, Error> {
        self.theory.evaluate(claim, &mut Plain, &self.values, |event| self.happened(event), &Meter::start(limits))
    }

    /// Runs the rules with the facts as `claimed`, and requires that the events make them so. `claimed` gives `None`
    /// for a fact that no run of the unrolling read.
    pub(super) fn replayed(
        theory: &Arc<Theory<R>>,
        claimed: impl Fn(FactId) -> Option<bool>,
        is_known_actor: impl Fn(&R::Actor) -> bool,
        meter: &Meter,
    ) -> Result<TimelineOf<R>, Error> {
        meter.report(Phase::Replaying, None);
        let Theory { rules, starts, won, definitions } = &**theory;
        let mut actors: IndexSet<_, FxBuildHasher> = starts.iter().cloned().collect();
        let (mut acts, mut events) = (Vec::new(), IndexSet::default());
        let mut is_read = vec![false; definitions.ids().len()];
        while let Some(actor) = actors.get_index(acts.len()) {
            let mut is_as_unrolled = true;
            let act = ActOf::perform(rules, actor, |fact| {
                let answer = definitions.id(fact).and_then(|id| claimed(id).inspect(|_| is_read[id.index()] = true));
                is_as_unrolled &= answer.is_some();
                answer
            });
            if !is_as_unrolled || !act.next.iter().all(&is_known_actor) {
                return Err(impure_act(actor));
            }
            meter.poll()?;
            meter.hold(3 * act.bytes())?;
            actors.extend(act.next.iter().cloned());
            events.extend(act.events.iter().cloned());
            acts.push(act);
        }

        let (met, happened) = (theory.met(&mut Plain, |id| is_read[id.index()]), |event: &_| events.contains(event));
        let free = |id: FactId| met[id.index()] && claimed(id) == Some(true);
        let values = definitions.evaluate(&mut Plain, free, |_| false, happened, meter)?;
        let is_misread =
            |(fact, value): &&(R::Fact, bool)| definitions.id(fact).is_none_or(|id| values[id.index()] != *value);
        if let Some((fact, _)) = acts.iter().flat_map(|act| &act.reads).find(is_misread) {
            return Err(unsound(&format!("{fact:?} is not what the events make it")));
        }
        let is_won = theory.evaluate(won, &mut Plain, &values, happened, meter)?;
        let free_facts = definitions.ids().filter(|&id| met[id.index()] && definitions.is_free(id)).collect();
        Ok(TimelineOf { theory: theory.clone(), acts, events, values, free_facts, is_won })
    }
}

/// For an act that has changed since the unrolling, where the replay can't tell which it is.
pub(super) fn unsound(symptom: &str) -> Error {
    Error::ImpureAct(format!("a timeline went otherwise when it was replayed: {symptom}"))
}

/// Two timelines of one study are equal if their actors do the same and meet the same free facts.
impl<R: Rules> PartialEq for TimelineOf<R> {
    fn eq(&self, other: &TimelineOf<R>) -> bool {
        self.acts == other.acts && self.free_facts().eq(other.free_facts())
    }
}

impl<R: Rules> Eq for TimelineOf<R> {}

impl<R: Rules> fmt::Debug for TimelineOf<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let free_facts: Vec<_> = self.free_facts().collect();
        f.debug_struct("TimelineOf")
            .field("is_won", &self.is_won)
            .field("acts", &self.acts)
            .field("free_facts", &free_facts)
            .finish()
    }
}
