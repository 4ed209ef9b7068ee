//! A second opinion on your own rules: every guess is tried, one run at a time.
//!
//! It shares with the engine only the way to call an act and the data of a formula. It unrolls no graph, builds no
//! circuit, and has its own evaluator.

use derive_where::derive_where;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::engine::rules::expression::{Expression, Operator};
use crate::engine::{ActOf, Definition, Formula, Rules};

/// A timeline, as [`brute_force`] finds it.
#[derive_where(Clone, Debug)]
#[non_exhaustive]
pub struct RunOf<R: Rules> {
    /// What each actor did, the starts first, and each other one after an act that led to it.
    pub acts: Vec<ActOf<R>>,
    /// The free facts that were met, with their values.
    pub free_facts: Vec<(R::Fact, bool)>,
    /// Whether [`Rules::won`] holds.
    pub won: bool,
}

/// Every timeline of `rules`, found by trying both answers to each fact that is read and each of an actor's choices.
///
/// The time doubles with each such fact, so it is for small worlds. An actor that leads back to itself acts once.
pub fn brute_force<R: Rules>(rules: &R, limits: &Limits) -> Result<Vec<RunOf<R>>, Error> {
    satisfying(rules, &[], &Meter::start(limits))
}

/// The timelines in which all `conditions` hold.
pub(super) fn satisfying<R: Rules>(
    rules: &R,
    conditions: &[Formula<R>],
    meter: &Meter,
) -> Result<Vec<RunOf<R>>, Error> {
    let (mut odometer, mut definitions, mut found) = (Odometer::default(), FxHashMap::default(), Vec::new());
    let (starts, goals) = (rules.starts(), [rules.won(), rules.never()]);
    loop {
        let (guesses, events, values) = Default::default();
        let (odometer, definitions) = (&mut odometer, &mut definitions);
        let mut attempt = Attempt {
            rules,
            meter,
            odometer,
            definitions,
            guesses,
            events,
            values,
            free_facts: Vec::new(),
            is_over: false,
        };
        if let Some(run) = meter.scoped(|| attempt.timeline(&starts, &goals, conditions))? {
            meter.hold(size_of::<RunOf<R>>() + run.acts.iter().map(ActOf::bytes).sum::<usize>())?;
            found.push(run);
        }
        if !odometer.advance() {
            return Ok(found);
        }
    }
}

/// The decisions of one run, in the order in which they came up. Advancing it visits every run, depth first.
#[derive(Default)]
struct Odometer {
    /// Each with the number of its alternatives.
    digits: Vec<(usize, usize)>,
    used: usize,
}

impl Odometer {
    fn decide(&mut self, alternatives: usize) -> usize {
        if self.used == self.digits.len() {
            self.digits.push((0, alternatives));
        }
        self.used += 1;
        self.digits[self.used - 1].0
    }

    fn advance(&mut self) -> bool {
        self.used = 0;
        while self.digits.pop_if(|(taken, alternatives)| *taken + 1 == *alternatives).is_some() {}
        self.digits.last_mut().map(|(taken, _)| *taken += 1).is_some()
    }
}

type Part<R> = Expression<<R as Rules>::Fact, <R as Rules>::Event>;

/// One run, which may contradict itself.
struct Attempt<'a, R: Rules> {
    rules: &'a R,
    meter: &'a Meter,
    odometer: &'a mut Odometer,
    definitions: &'a mut FxHashMap<R::Fact, Definition<R>>,
    guesses: IndexMap<R::Fact, bool, FxBuildHasher>,
    events: FxHashSet<R::Event>,
    /// By their addresses. Each part is kept, so that no other can come to have its address.
    values: FxHashMap<usize, (Part<R>, bool)>,
    free_facts: Vec<(R::Fact, bool)>,
    /// From here on no free fact is met, so a new one is false.
    is_over: bool,
}

impl<R: Rules> Attempt<'_, R> {
    fn timeline(
        &mut self,
        starts: &[R::Actor],
        [won, never]: &[Formula<R>; 2],
        conditions: &[Formula<R>],
    ) -> Result<Option<RunOf<R>>, Error> {
        let acts = self.act(starts)?;
        for (fact, guess) in self.guesses.clone() {
            if self.holds(&Formula::fact(fact))? != guess {
                return Ok(None);
            }
        }
        let (won, mut is_admitted) = (self.holds(won)?, !self.holds(never)?);
        self.is_over = true;
        for condition in conditions {
            is_admitted &= self.holds(condition)?;
        }
        Ok(is_admitted.then(|| RunOf { acts, free_facts: std::mem::take(&mut self.free_facts), won }))
    }

    fn guess(&mut self, fact: &R::Fact) -> Result<bool, Stop> {
        self.meter.work(1)?;
        self.meter.hold_items::<R::Fact>(1)?;
        Ok(*self.guesses.entry(fact.clone()).or_insert_with(|| self.odometer.decide(2) == 1))
    }

    fn act(&mut self, starts: &[R::Actor]) -> Result<Vec<ActOf<R>>, Stop> {
        let (mut actors, mut acts) = (starts.iter().cloned().collect::<IndexSet<_, FxBuildHasher>>(), Vec::new());
        while let Some(actor) = actors.get_index(acts.len()) {
            let (choices, mut stop) = (self.rules.choices(actor), None);
            let choice = (!choices.is_empty()).then(|| choices[self.odometer.decide(choices.len())].as_str());
            let act = ActOf::perform(self.rules, (actor, choice), |fact, _| {
                self.guess(fact).map_err(|limit| stop = Some(limit)).ok()
            });
            stop.map_or_else(|| self.meter.poll(), Err)?;
            self.meter.hold(3 * act.bytes())?;
            self.events.extend(act.events.iter().cloned());
            actors.extend(act.next.iter().cloned());
            acts.push(act);
        }
        Ok(acts)
    }

    /// The parts that `part` is made of. For a fact, that is its definition.
    fn operands(&mut self, part: &Part<R>) -> Vec<Part<R>> {
        let Operator::Fact(fact) = &part.node.operator else { return part.node.operands.clone() };
        match self.definitions.entry(fact.clone()).or_insert_with(|| self.rules.define(fact)) {
            Definition::Is(formula) => vec![formula.0.clone()],
            Definition::Free => Vec::new(),
        }
    }

    fn value(&self, part: &Part<R>) -> bool {
        self.values[&part.address()].1 != part.is_negated
    }

    fn meet(&mut self, fact: &R::Fact) -> Result<bool, Stop> {
        if let Some(&(_, value)) = self.free_facts.iter().find(|(other, _)| other == fact) {
            return Ok(value);
        }
        let value = !self.is_over && self.guess(fact)?;
        self.free_facts.extend((!self.is_over).then(|| (fact.clone(), value)));
        Ok(value)
    }

    /// Evaluates every operand, even one that can't matter, since a free fact is met wherever a formula leads to it.
    fn holds(&mut self, formula: &Formula<R>) -> Result<bool, Error> {
        let (mut stack, mut defining) = (vec![(formula.0.clone(), false)], IndexSet::<_, FxBuildHasher>::default());
        while let Some((part, has_operands)) = stack.pop() {
            if self.values.contains_key(&part.address()) {
                continue;
            }
            self.meter.work(1)?;
            let operands = self.operands(&part);
            if !has_operands {
                if let Operator::Fact(fact) = &part.node.operator
                    && let (from, false) = defining.insert_full(fact.clone())
                {
                    return Err(Error::CyclicDefinition(
                        defining[from..].iter().map(|fact| format!("{fact:?}")).collect(),
                    ));
                }
                self.meter.hold_items::<(Part<R>, usize)>(1 + operands.len())?;
                stack.push((part, true));
                stack.extend(operands.into_iter().rev().map(|operand| (operand, false)));
                continue;
            }
            let count = operands.iter().filter(|operand| self.value(operand)).count();
            let value = match &part.node.operator {
                Operator::False => false,
                Operator::Event(event) => self.events.contains(event),
                Operator::Fact(fact) => {
                    defining.pop();
                    if operands.is_empty() { self.meet(fact)? } else { count == 1 }
                }
                Operator::Any => count > 0,
                Operator::Xor => count % 2 == 1,
                Operator::Between(least, most) => (*least..=*most).contains(&count),
            };
            self.values.insert(part.address(), (part, value));
        }
        Ok(self.value(&formula.0))
    }
}
