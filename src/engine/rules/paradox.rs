//! Why a user's rules have no timeline: the engine's proof by cases, in the rules' own words.

use std::fmt;

use derive_where::derive_where;

use super::causes::Occurrence;
use super::interface::{Atom, Rules};
use super::terms::Term;
use super::timeline::TimelineOf;
use super::unrolling::Strategy;
use super::wires::Input;
use super::words::{clause, deed};
use super::world::{Own, StudyOf};
use crate::base::error::Error;
use crate::base::limits::{Advise, Limits, Meter};
use crate::base::text::and_list;
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::logic::Logic;
use crate::engine::explain::argument::Deduction;
use crate::engine::explain::cases::{self, Chain};
use crate::engine::explain::drawing::{Drawing, Part};
use crate::engine::explain::relaxation::Relaxation;
use crate::engine::inference::decide::Encoded;
use crate::engine::study::World;

/// The most events that one step of a case cites.
const MOST_EVENTS: usize = 3;

/// A proof by cases that there is no timeline. It displays as text.
#[derive_where(Clone, Debug)]
#[non_exhaustive]
pub struct ParadoxOf<R: Rules> {
    /// The [minimal paradox](StudyOf::minimal_paradox). The proof needs only these facts to have causes.
    pub facts: Vec<R::Fact>,
    /// Those of them that come out the same whatever is supposed.
    pub settled: Vec<ClaimOf<R>>,
    /// At most 16 cases.
    pub cases: Vec<CaseOf<R>>,
    /// Whether every run that meets the study's conditions, and avoids what never holds, falls under a case.
    pub is_exhaustive: bool,
    /// The causal graph of one run for each case.
    pub drawing: Drawing,
    text: String,
}

/// Something that is so, or is not, in a run.
#[derive_where(Clone, Debug, PartialEq, Eq)]
pub enum ClaimOf<R: Rules> {
    /// The fact has this value.
    Fact(R::Fact, bool),
    /// The actor takes this choice, or doesn't.
    Choice(R::Actor, String, bool),
}

/// Some suppositions, and how they fail.
#[derive_where(Clone, Debug)]
#[non_exhaustive]
pub struct CaseOf<R: Rules> {
    /// What is supposed.
    pub supposed: Vec<ClaimOf<R>>,
    /// What follows, in order. The last is the opposite of `contradicted`.
    pub consequences: Vec<InferenceOf<R>>,
    /// The supposition that fails. There is none if the run instead breaks a condition, or has what never holds.
    pub contradicted: Option<ClaimOf<R>>,
}

/// One step of the argument in a [`CaseOf`].
#[derive_where(Clone, Debug)]
#[non_exhaustive]
pub struct InferenceOf<R: Rules> {
    /// What follows.
    pub claim: ClaimOf<R>,
    /// The suppositions and earlier consequences from which it follows, given the settled facts.
    pub because: Vec<ClaimOf<R>>,
    /// A few events that bear on it, each with whether it happens. That is so in every run of the case.
    pub events: Vec<(R::Event, bool)>,
}

impl<R: Rules> fmt::Display for ParadoxOf<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl<R: Rules> StudyOf<R> {
    /// Why there is no timeline: facts that can't all be what the events make them, though they can if any one is
    /// let off. It is `None` if there is a timeline, and empty if no run at all meets the study's conditions and avoids
    /// what [`never`](Rules::never) holds.
    pub fn minimal_paradox(&self, limits: &Limits) -> Result<Option<Vec<R::Fact>>, Error> {
        self.with_paradox(limits, |teller, inputs| Ok(teller.facts(inputs)))
    }

    /// The same as a proof by cases, in the words that the rules [`describe`](Rules::describe).
    pub fn explain_paradox(&self, limits: &Limits) -> Result<Option<ParadoxOf<R>>, Error> {
        self.with_paradox(limits, |teller, inputs| teller.by_cases(inputs))
    }

    /// The rules are unrolled again, since the study's own unrolling has taken some facts as settled.
    fn with_paradox<T>(
        &self,
        limits: &Limits,
        tell: impl FnOnce(&mut Teller<R>, &[Input]) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let meter = &Meter::start(limits);
        let find = || {
            if meter.scoped(|| self.ask(&[], meter)?.0.model(Lit::TRUE, meter))?.is_some() {
                return Ok(None);
            }
            let world = &Own::new(self.world.theory.rules.clone(), Strategy::RELAXED, meter)?;
            let (encoding, mut circuit) = (world.encoding(), world.encoding().circuit.clone());
            let conditions = world.compile(&self.conditions, &mut circuit, meter)?;
            let goal = circuit.all(conditions.into_iter().chain(encoding.required.iter().copied()));
            let switched = encoding.switched(&circuit);
            let mut runs = Relaxation::new((encoding, &circuit, &switched), goal, &world.wires.events, meter)?;
            let inputs = runs
                .minimal_paradox(&[])?
                .ok_or_else(|| Error::ImpureAct("a second unrolling has a timeline".into()))?;
            tell(&mut Teller { world, runs }, &inputs).map(Some)
        };
        find().or_advised(|| self.world.advice(meter.phase()))
    }
}

struct Teller<'t, R: Rules> {
    world: &'t Own<R>,
    runs: Relaxation<'t, Input>,
}

impl<R: Rules> Teller<'_, R> {
    fn facts(&self, inputs: &[Input]) -> Vec<R::Fact> {
        let fact = |input: &Input| {
            if let Input::Fact(id) = *input { Some(self.world.theory.terms.fact(id).clone()) } else { None }
        };
        inputs.iter().filter_map(fact).collect()
    }

    fn claim(&self, lit: Lit) -> ClaimOf<R> {
        let (Own { theory, unrolling, .. }, value) = (self.world, !lit.is_negated());
        match self.runs.unknown(lit).fact {
            Input::Fact(id) => ClaimOf::Fact(theory.terms.fact(id).clone(), value),
            Input::Choice(actor, choice) => {
                ClaimOf::Choice(unrolling.actor(actor).clone(), unrolling.choices[choice as usize].clone(), value)
            }
        }
    }

    fn claims(&self, literals: impl IntoIterator<Item = Lit>) -> Vec<ClaimOf<R>> {
        literals.into_iter().map(|lit| self.claim(lit)).collect()
    }

    fn by_cases(&mut self, inputs: &[Input]) -> Result<ParadoxOf<R>, Error> {
        let split = cases::split(&mut self.runs, inputs, &|_, _, _| false)?;
        let told = split.chains.iter().map(|chain| self.case(&split.settled, chain)).collect::<Result<Vec<_>, _>>()?;
        let (cases, parts) = told.into_iter().unzip();
        let (facts, settled, drawing) = (self.facts(inputs), self.claims(split.settled), Drawing { parts });
        let paradox =
            ParadoxOf { facts, settled, cases, is_exhaustive: split.is_exhaustive, drawing, text: String::new() };
        Ok(ParadoxOf { text: self.text(&paradox), ..paradox })
    }

    fn case(&mut self, settled: &[Lit], Chain { steps, refuting, .. }: &Chain) -> Result<(CaseOf<R>, Part), Error> {
        let known: Vec<Lit> = settled.iter().copied().chain(steps.iter().map(|step| step.lit)).collect();
        let values = self.runs.fairest_run(known.clone(), refuting.as_ref().map(|step| step.lit), &[])?;
        // Where the case breaks a rule of choosing, its run may be none that the rules can take.
        let run = match self.world.run(&values, self.runs.meter) {
            Err(Error::NotATimeline(_)) => None,
            run => Some(run?),
        };
        let mut consequences = Vec::new();
        for Deduction { lit, because } in steps.iter().chain(refuting) {
            let Some(because) = because else { continue };
            let events = run.as_ref().map_or(Ok(Vec::new()), |run| self.forced_events(*lit, run, &known))?;
            consequences.push(InferenceOf {
                claim: self.claim(*lit),
                because: self.claims(because.iter().copied()),
                events,
            });
        }
        let supposed = self.claims(steps.iter().filter(|step| step.because.is_none()).map(|step| step.lit));
        let told = supposed.iter().chain(consequences.iter().map(|step| &step.claim)).filter_map(|claim| match claim {
            ClaimOf::Fact(fact, value) => Some(Occurrence::Fact(fact.clone(), *value)),
            ClaimOf::Choice(..) => None,
        });
        let part = run.map_or(Ok(Part::default()), |run| run.part(told.collect(), self.runs.meter))?;
        let part = Part { title: format!("Suppose {}", self.words(&supposed)), ..part };
        Ok((CaseOf { supposed, consequences, contradicted: refuting.as_ref().map(|step| self.claim(!step.lit)) }, part))
    }

    /// The events that account for the fact of `lit` in `run`, and go the same way wherever `known` holds. Those that
    /// don't happen are cited only for want of any that do.
    fn forced_events(&mut self, lit: Lit, run: &TimelineOf<R>, known: &[Lit]) -> Result<Vec<(R::Event, bool)>, Error> {
        let (Input::Fact(fact), terms) = (self.runs.unknown(lit).fact, &self.world.theory.terms) else {
            return Ok(Vec::new());
        };
        let reasons = terms.reasons(terms.term_of(fact), &run.values, true);
        for happens in [true, false] {
            let mut forced = Vec::new();
            for &reason in reasons.iter().filter(|&&reason| run.values[reason] == happens) {
                let Term::Event(event) = *terms.term(reason) else { continue };
                let wire = self.world.wires.events[event.0 as usize];
                if forced.len() < MOST_EVENTS
                    && wire != Lit::FALSE
                    && !self.runs.solver.is_satisfiable(&[known, &[wire.is(!happens)]].concat())?
                {
                    forced.push((terms.event(event).clone(), happens));
                }
            }
            if !forced.is_empty() {
                return Ok(forced);
            }
        }
        Ok(Vec::new())
    }

    fn words(&self, claims: &[ClaimOf<R>]) -> String {
        let words = |claim: &ClaimOf<R>| match claim {
            ClaimOf::Fact(fact, value) => clause(&*self.world.theory.rules, Atom::Fact(fact), *value),
            ClaimOf::Choice(actor, choice, true) => deed::<R>(actor, Some(choice)),
            ClaimOf::Choice(actor, choice, false) => format!("it is false that {}", deed::<R>(actor, Some(choice))),
        };
        and_list(&claims.iter().map(words).collect::<Vec<_>>())
    }

    fn text(&self, ParadoxOf { settled, cases, is_exhaustive, .. }: &ParadoxOf<R>) -> String {
        const RULED_OUT: &str = "breaks a condition, or has what the rules say never holds";
        let mut text = String::from("There is no timeline.\n");
        if !settled.is_empty() {
            text += &format!("Whatever is supposed, {}.\n", self.words(settled));
        }
        for CaseOf { supposed, consequences, contradicted } in cases {
            text += &if supposed.is_empty() { "\n".into() } else { format!("\nSuppose {}.\n", self.words(supposed)) };
            for InferenceOf { claim, events, .. } in consequences {
                let events: Vec<_> = events
                    .iter()
                    .map(|(event, happens)| clause(&*self.world.theory.rules, Atom::Event(event), *happens))
                    .collect();
                let how = if events.is_empty() { String::new() } else { format!("{}, so ", and_list(&events)) };
                text += &format!("  Then {how}{}.\n", self.words(std::slice::from_ref(claim)));
            }
            text += &if contradicted.is_some() {
                "  That contradicts what was supposed.\n".into()
            } else {
                format!("  So the run {RULED_OUT}.\n")
            };
        }
        match (is_exhaustive, self.runs.goal) {
            (false, _) => text + "\nThere are more cases, which are left out.\n",
            (true, Lit::TRUE) => text,
            (true, _) => text + &format!("\nEvery {}run {RULED_OUT}.\n", if cases.is_empty() { "" } else { "other " }),
        }
    }
}
