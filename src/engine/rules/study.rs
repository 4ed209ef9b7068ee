//! Questions about all timelines under a user's rules.

use std::fmt;
use std::sync::Arc;

use derive_where::derive_where;

use super::encoded::EncodedRules;
use super::rules::{Formula, Rules};
use super::timeline::TimelineOf;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::engine::count::Count;
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::logic::Logic;
use crate::engine::study::compiled::Kept;
use crate::engine::study::conditioned::{Encoded, Inquiry, Verdict};
use crate::engine::study::export::Evidence;
use crate::engine::study::stream::Stream;

/// A world's rules, unrolled and encoded once for any number of questions. Clones share that work.
///
/// It is to [`Rules`] what a [`Study`](crate::Study) is to a level and a program. See the [module](crate::engine) for
/// an example.
#[derive_where(Clone)]
pub struct StudyOf<R: Rules> {
    world: Arc<EncodedRules<R>>,
    /// Only timelines that satisfy all of these count.
    conditions: Vec<Formula<R>>,
    kept: Arc<Kept>,
}

/// A verdict and its evidence.
#[derive_where(Clone, Debug)]
#[non_exhaustive]
pub struct ReportOf<R: Rules> {
    /// The verdict.
    pub verdict: Verdict,
    /// A won timeline for a win, and a lost one for a loss.
    pub witness: Option<TimelineOf<R>>,
}

/// The answer to "always?" or "sometimes?".
#[derive_where(Clone, Debug)]
#[non_exhaustive]
pub struct FindingOf<R: Rules> {
    /// Whether the claim holds. With no timeline at all, none does.
    pub holds: bool,
    /// A timeline that bears the claim out if it holds, and one that goes against it if not. There is none only if
    /// there is no timeline at all.
    pub timeline: Option<TimelineOf<R>>,
}

/// Evidence for a verdict that an outside checker can verify. It covers what a [`Proof`](crate::Proof) does.
#[derive_where(Clone, Debug)]
#[non_exhaustive]
pub struct ProofOf<R: Rules> {
    /// The verdict.
    pub verdict: Verdict,
    /// A won timeline for a win, and a lost one for a loss.
    pub witness: Option<TimelineOf<R>>,
    /// In DIMACS: for a paradox, the formula of all timelines; for a win, that of the lost ones. A loss needs none.
    pub cnf: Option<String>,
    /// In textual DRAT: the proof that `cnf` has no model.
    pub drat: Option<String>,
}

impl<R: Rules> StudyOf<R> {
    /// Unrolls and encodes.
    pub fn new(rules: R, limits: &Limits) -> Result<StudyOf<R>, Error> {
        let world = Arc::new(EncodedRules::new(rules, &Meter::start(limits))?);
        Ok(StudyOf { world, conditions: Vec::new(), kept: Arc::default() })
    }

    /// The rules that it is a study of.
    pub fn rules(&self) -> &R {
        &self.world.theory.rules
    }

    /// The same study, but of only those of its timelines that satisfy `condition`.
    #[must_use]
    pub fn given(&self, condition: &Formula<R>) -> StudyOf<R> {
        let mut study = StudyOf { kept: Arc::default(), ..self.clone() };
        study.conditions.push(condition.clone());
        study
    }

    /// The verdict, without listing the timelines.
    pub fn check(&self, limits: &Limits) -> Result<ReportOf<R>, Error> {
        let meter = Meter::start(limits);
        let (verdict, witness) = self.inquiry(&meter)?.verdict(&meter)?;
        Ok(ReportOf { verdict, witness })
    }

    /// Whether there is a timeline and `claim` is true in every one.
    pub fn always(&self, claim: &Formula<R>, limits: &Limits) -> Result<FindingOf<R>, Error> {
        self.look_for(claim, false, &Meter::start(limits))
    }

    /// Whether `claim` is true in some timeline.
    pub fn sometimes(&self, claim: &Formula<R>, limits: &Limits) -> Result<FindingOf<R>, Error> {
        self.look_for(claim, true, &Meter::start(limits))
    }

    /// Every timeline, each exactly once, lazily.
    pub fn timelines(&self, limits: &Limits) -> Result<TimelinesOf<R>, Error> {
        let meter = Meter::start(limits);
        Ok(TimelinesOf { stream: Stream::list(self.inquiry(&meter)?, None, meter) })
    }

    /// Counts the timelines exactly, without listing them.
    pub fn count(&self, limits: &Limits) -> Result<Count, Error> {
        let meter = Meter::start(limits);
        self.inquiry(&meter)?.count(&self.kept, &meter)
    }

    /// Timelines drawn uniformly and independently, without end unless there are none. The same seed gives the same
    /// draws.
    pub fn samples(&self, seed: u64, limits: &Limits) -> Result<TimelinesOf<R>, Error> {
        let meter = Meter::start(limits);
        Stream::draw(self.inquiry(&meter)?, &self.kept, (seed, None), meter).map(|stream| TimelinesOf { stream })
    }

    /// Why there is no timeline: facts that can't all be what the events make them, though they can if any one is
    /// let off. It is `None` if there is a timeline, and empty if no run at all meets the study's conditions.
    pub fn minimal_paradox(&self, limits: &Limits) -> Result<Option<Vec<R::Fact>>, Error> {
        let meter = Meter::start(limits);
        let ids = self.inquiry(&meter)?.minimal_paradox(&meter)?;
        Ok(ids.map(|ids| ids.into_iter().map(|id| self.world.theory.definitions.get(id).0.clone()).collect()))
    }

    /// The formula whose models are the study's timelines, one to one, as DIMACS text. It has the form of
    /// [`Study::dimacs`](crate::Study::dimacs), and names facts and events by their `Debug` text.
    pub fn dimacs(&self, limits: &Limits) -> Result<String, Error> {
        let meter = Meter::start(limits);
        Ok(self.inquiry(&meter)?.dimacs(&self.conditions_as_text(), &meter)?)
    }

    /// The verdict, with its evidence.
    pub fn proof(&self, limits: &Limits) -> Result<ProofOf<R>, Error> {
        let meter = Meter::start(limits);
        let Evidence { verdict, witness, cnf, drat } =
            self.inquiry(&meter)?.prove(self.world.encoding().won, &self.conditions_as_text(), &meter)?;
        Ok(ProofOf { verdict, witness, cnf, drat })
    }

    fn look_for(&self, claim: &Formula<R>, preferred: bool, meter: &Meter) -> Result<FindingOf<R>, Error> {
        let (inquiry, claim) = self.ask(claim, meter)?;
        let (holds, timeline) = inquiry.look_for(claim, preferred, meter)?.unzip();
        Ok(FindingOf { holds: holds == Some(true), timeline })
    }

    fn inquiry(&self, meter: &Meter) -> Result<Inquiry<EncodedRules<R>>, Error> {
        Ok(self.ask(&Formula::constant(true), meter)?.0)
    }

    /// The timelines that meet the study's conditions, and the value of `claim` in them.
    fn ask(&self, claim: &Formula<R>, meter: &Meter) -> Result<(Inquiry<EncodedRules<R>>, Lit), Error> {
        let mut circuit = self.world.encoding().circuit.clone();
        let mut compile = |formula| self.world.compile(formula, &mut circuit, meter);
        let (conditions, claim) =
            (self.conditions.iter().map(&mut compile).collect::<Result<Vec<_>, _>>()?, compile(claim)?);
        let admitted = circuit.all(conditions);
        Ok((Inquiry::given(self.world.clone(), circuit, admitted), claim))
    }

    fn conditions_as_text(&self) -> Vec<String> {
        self.conditions.iter().map(|condition| format!("where {condition:?}")).collect()
    }
}

impl<R: Rules> fmt::Debug for StudyOf<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StudyOf").field("conditions", &self.conditions).finish_non_exhaustive()
    }
}

/// A lazy list of timelines, or of samples. After an error it yields nothing more.
pub struct TimelinesOf<R: Rules> {
    stream: Stream<EncodedRules<R>>,
}

impl<R: Rules> Iterator for TimelinesOf<R> {
    type Item = Result<TimelineOf<R>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.stream.next()
    }
}

impl<R: Rules> std::iter::FusedIterator for TimelinesOf<R> {}

impl<R: Rules> fmt::Debug for TimelinesOf<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TimelinesOf").finish_non_exhaustive()
    }
}
