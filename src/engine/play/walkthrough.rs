//! The rest of a game by planning as satisfiability (Kautz and Selman, 1992), with a horizon that grows.
//!
//! The rules are unrolled from the actors that wait, so many choices deep. The events so far have happened, the kept
//! answers must come true, and a run that would go on beyond the horizon is ruled out. A model is then a won timeline that
//! extends the game, with whatever it assumes.
//!
//! To refute a horizon that is just too short takes far longer than to find a plan in one with room to spare. So several
//! horizons are solved in turns, each with a fraction of the work of the one before (Rintanen, "Evaluation Strategies for
//! Planning as Satisfiability", 2004). Decisions come from [`Regression`].
//!
//! **No way** is said only once the unrolling is whole, so that the formula has every run, and it has no model.
//! **Shortest** is said only once the horizon takes in every play with fewer keys, and a count of keys rules those out.

use derive_where::derive_where;
use rustc_hash::FxHashMap;

use super::game::{GameOf, KeyOf};
use super::regression::Regression;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Advise, Limits, Meter, Phase, Stop};
use crate::engine::encode::circuit::{Circuit, Lit, Values};
use crate::engine::encode::encoding::Encoding;
use crate::engine::encode::logic::{Kleene, Logic, Maybe};
use crate::engine::rules::interface::{Formula, Rules};
use crate::engine::rules::terms::{EventId, Term, value_of};
use crate::engine::rules::theory::Theory;
use crate::engine::rules::unrolling::{Outset, Strategy, Unrolling};
use crate::engine::rules::warnings;
use crate::engine::rules::wires::{self, Input, Wires};
use crate::engine::sat::allsat::{AllSat, Found};

struct Config {
    /// Each horizon is longer than the last by this many percent, and by at least one key.
    growth: usize,
    /// A horizon pays this many percent more for its work than the one before.
    surcharge: u64,
    /// What a horizon is charged to begin, for each wire of the one before. It is a little more than a descent takes
    /// that meets no conflict.
    price_per_wire: u64,
    work_per_turn: u64,
}

const CONFIG: Config = Config { growth: 30, surcharge: 30, price_per_wire: 50, work_per_turn: 200_000 };

/// What a [`walkthrough`](GameOf::walkthrough) must be like, beside winning.
#[derive_where(Clone, Debug, Default)]
pub struct Route<R: Rules> {
    is_shortest: bool,
    forbidden: Vec<Formula<R>>,
}

impl<R: Rules> Route<R> {
    /// Any that wins.
    pub fn any() -> Route<R> {
        Route::default()
    }

    /// One with the fewest keys.
    pub fn shortest() -> Route<R> {
        Route { is_shortest: true, ..Route::default() }
    }

    /// The same, but `forbidden` is false in its timeline. If there is then none, a `Formula::event` is needed.
    #[must_use]
    pub fn without(mut self, forbidden: Formula<R>) -> Route<R> {
        self.forbidden.push(forbidden);
        self
    }
}

/// What a search for a [`walkthrough`](GameOf::walkthrough) came to.
#[derive_where(Clone, Debug)]
#[non_exhaustive]
pub struct WalkthroughOf<R: Rules> {
    /// Keys that win from here, or `None` if it is proved that there are none.
    pub keys: Option<Vec<KeyOf<R>>>,
    /// The limit that ended a search for the shortest. The keys are then the fewest so far.
    pub stopped: Option<Stop>,
    /// For a game at its start, a goal or a forbidden formula whose events no play has. They may be misspelt.
    pub warnings: Vec<Diagnostic>,
}

/// The search within one horizon.
struct Attempt {
    encoding: Encoding<Input>,
    wires: Wires,
    search: AllSat,
    guide: Regression,
    charged: u64,
}

impl Attempt {
    fn go_on(&mut self, work: u64, meter: &Meter) -> Result<Found, Stop> {
        self.search.search_by(Some(&mut self.guide), work, meter)
    }

    fn bytes(&self) -> usize {
        self.search.bytes() + 64 * self.encoding.circuit.size()
    }
}

/// A won timeline that extends the game.
struct Plan<R: Rules> {
    choices: FxHashMap<R::Actor, String>,
    facts: FxHashMap<R::Fact, bool>,
    true_free_facts: Vec<R::Fact>,
}

struct Planner<'p, R: Rules> {
    game: &'p GameOf<R>,
    theory: Theory<R>,
    unrolling: Unrolling<R>,
    meter: &'p Meter,
}

impl<R: Rules> GameOf<R> {
    /// Searches for keys that win from here. A limit is an error only if it is reached before any are found.
    pub fn walkthrough(&self, route: &Route<R>, limits: &Limits) -> Result<WalkthroughOf<R>, Error> {
        let meter = &Meter::start(limits);
        let mut planner = Planner::new(self, route, meter)?;
        let plan = planner.find().or_advised(|| planner.advice())?;
        let (mut keys, mut stopped) = (plan.map(|plan| self.clone().follow(&plan, meter)).transpose()?, None);
        if let Some(keys) = keys.as_mut().filter(|_| route.is_shortest) {
            let advice = |keys: usize| format!("{keys} keys win, but it isn't proved that fewer don't");
            match planner.shorten(keys).advised(|| advice(keys.len())) {
                Err(Error::Stopped(stop)) => stopped = Some(stop),
                ended => ended?,
            }
        }
        Ok(WalkthroughOf { keys, stopped, warnings: planner.warnings(route) })
    }

    /// Takes the keys of `plan`. Each assumes just the facts that it would otherwise read wrongly, one after another.
    fn follow(mut self, plan: &Plan<R>, meter: &Meter) -> Result<Vec<KeyOf<R>>, Error> {
        let astray = || Error::ImpureAct("a walkthrough went otherwise when it was played".into());
        let (first, mut assumed) = (self.keys().len(), Vec::new());
        while let Some(player) = self.player() {
            let turn = self.act_within(plan.choices.get(player).ok_or_else(astray)?, &assumed, meter)?;
            let mut reads = turn.acts.iter().flat_map(|act| &act.reads);
            let misread = reads
                .find(|(fact, value)| plan.facts.get(fact) == Some(&!value))
                .map(|(fact, value)| (fact.clone(), !value));
            // The last key also sets the free facts that no read has called for.
            let unset =
                || plan.true_free_facts.iter().map(|fact| (fact.clone(), true)).find(|claim| !assumed.contains(claim));
            match misread.or_else(|| unset().filter(|_| turn.is_over)) {
                Some(claim) if assumed.contains(&claim) => return Err(astray()),
                Some(claim) => {
                    assumed.push(claim);
                    self.take_back();
                }
                None => assumed.clear(),
            }
        }
        if self.is_won() { Ok(self.keys().skip(first).cloned().collect()) } else { Err(astray()) }
    }
}

impl<'p, R: Rules> Planner<'p, R> {
    fn new(game: &'p GameOf<R>, route: &Route<R>, meter: &'p Meter) -> Result<Planner<'p, R>, Error> {
        let mut theory = game.lived.theory.clone();
        let forbidden = Formula::any(route.forbidden.iter().cloned());
        let forbidden = theory.terms.add(&theory.rules, &forbidden, None, meter)?;
        let kept = game.lived.accounts.all_kept();
        let mut given: FxHashMap<_, _> = kept.map(|(fact, kept)| (fact, kept.value)).collect();
        if game.is_over() {
            // No key is left to assume anything with.
            theory
                .terms
                .fact_ids()
                .filter(|&fact| theory.terms.is_free(fact))
                .for_each(|fact| _ = given.entry(fact).or_insert(false));
        }
        let outset = Outset {
            starts: game.waiting.iter().map(|&place| game.actor(place).clone()).collect(),
            done: game.acts.iter().map(|act| act.actor.clone()).collect(),
            given,
            forbidden,
        };
        Ok(Planner { unrolling: Unrolling::new(&mut theory, outset, Strategy::TUNED, meter)?, game, theory, meter })
    }

    fn advice(&self) -> String {
        let has_moments = self.unrolling.actors.values().any(|actor| actor.moment.is_some());
        let remedy = if has_moments {
            "ask nearer to the end, or give the level fewer ticks"
        } else {
            "give the rules a `moment` method"
        };
        format!(
            "no win was found in plays of up to {} keys, though not all are ruled out; {remedy}",
            self.unrolling.depth
        )
    }

    fn deepen_to(&mut self, horizon: usize) -> Result<(), Error> {
        while self.unrolling.depth < horizon && !self.unrolling.is_whole() {
            self.unrolling.deepen(&mut self.theory, self.meter)?;
        }
        Ok(())
    }

    /// Whether the events of the runs so far could win at all, if each could happen whatever the others do.
    fn may_win(&self) -> Result<bool, Stop> {
        let leaf = |term: &Term| match *term {
            Term::Event(event) if self.game.lived.has_happened(event) => Maybe::Yes,
            Term::Event(event) if !self.unrolling.caused.contains(&event) => Maybe::No,
            _ => Maybe::Unknown,
        };
        let values = self.meter.scoped(|| self.theory.terms.evaluate(&mut Kleene, leaf, self.meter))?;
        Ok(value_of::<Kleene>(&values, self.theory.won) != Maybe::No)
    }

    fn find(&mut self) -> Result<Option<Plan<R>>, Error> {
        while !self.unrolling.is_whole() && !self.may_win()? {
            self.deepen_to(self.unrolling.depth + 1 + self.unrolling.depth / 16)?;
        }
        let mut attempts = vec![self.attempt(None)?];
        loop {
            let price = |rank: usize, work: u64| {
                (0..rank).fold(work, |price, _| price.saturating_mul(100 + CONFIG.surcharge) / 100)
            };
            let next = attempts.iter().enumerate().map(|(rank, own)| (price(rank, own.charged), rank)).min();
            let to_begin = attempts
                .last()
                .map_or(0, |last| price(attempts.len(), CONFIG.price_per_wire * last.encoding.circuit.wires() as u64));
            let Some((_, rank)) = next.filter(|&(least, _)| least < to_begin || self.unrolling.is_whole()) else {
                if self.unrolling.is_whole() {
                    return Ok(None);
                }
                self.deepen_to(self.unrolling.depth + (self.unrolling.depth * CONFIG.growth / 100).max(1))?;
                attempts.push(self.attempt(None)?);
                continue;
            };
            self.meter.report(Phase::Solving, None);
            let held = attempts.iter().map(Attempt::bytes).sum();
            attempts[rank].charged += CONFIG.work_per_turn;
            match self.meter.beside(held, || attempts[rank].go_on(CONFIG.work_per_turn, self.meter))? {
                Found::Model => return Ok(Some(self.plan(&attempts[rank]))),
                // Then no shorter horizon has a plan either.
                Found::NoMore => _ = attempts.drain(..=rank),
                Found::NothingYet => {}
            }
        }
    }

    /// Replaces `keys` with fewer that win, until there are none. It is a binary search that leans upward, since a bound
    /// that is too low costs more than one that is too high.
    fn shorten(&mut self, keys: &mut Vec<KeyOf<R>>) -> Result<(), Error> {
        let (mut least, meter) = (0, self.meter);
        while least < keys.len() {
            let most = keys.len() - 1 - (keys.len() - least) / 4;
            match meter.scoped(|| self.find_within(most))? {
                Some(plan) => *keys = meter.scoped(|| self.game.clone().follow(&plan, meter))?,
                None => least = most + 1,
            }
        }
        Ok(())
    }

    /// Later in a game it is usual for an event to be out of reach.
    fn warnings(&self, route: &Route<R>) -> Vec<Diagnostic> {
        let can_happen = |event: &R::Event| {
            let id = self.theory.terms.events.get_index_of(event).map(|at| EventId(at as u32));
            id.is_some_and(|id| self.game.lived.has_happened(id) || self.unrolling.caused.contains(&id))
        };
        let formulas = [self.theory.rules.won()].into_iter().chain(route.forbidden.iter().cloned());
        let doubt = |formula| warnings::of_untried(&formula, can_happen);
        formulas.filter(|_| self.game.keys().len() == 0).filter_map(doubt).collect()
    }

    /// A plan with at most so many `keys`.
    fn find_within(&mut self, keys: usize) -> Result<Option<Plan<R>>, Error> {
        self.deepen_to(keys)?;
        let mut attempt = self.attempt(Some(keys))?;
        self.meter.hold(attempt.bytes())?;
        Ok((attempt.go_on(u64::MAX, self.meter)? == Found::Model).then(|| self.plan(&attempt)))
    }

    fn attempt(&self, most_keys: Option<usize>) -> Result<Attempt, Stop> {
        self.meter.scoped(|| {
            let (happened, horizon) = (
                |event| self.game.lived.has_happened(event),
                most_keys.unwrap_or(usize::MAX).min(self.unrolling.depth),
            );
            let (mut encoding, wires) = wires::encode(&self.theory, (&self.unrolling, horizon), &happened, self.meter)?;
            let mut demands = encoding.consistency();
            demands.add([encoding.won]);
            if let Some(most) = most_keys {
                self.meter.hold(64 * most * wires.chosen.len())?;
                demands.add([encoding.circuit.between(&wires.chosen, 0, most)]);
            }
            let inputs: Vec<Lit> = encoding.unknowns.iter().map(|unknown| unknown.input).collect();
            let cnf = encoding.cnf(&encoding.circuit, demands, &inputs, self.meter)?;
            let owed = self.game.lived.accounts.debts();
            let owed = owed.map(|(fact, kept, _)| self.theory.terms.term_of(fact).is(kept.value));
            let terms = owed.chain([!self.theory.never, !self.unrolling.outset.forbidden]);
            let depths = self.unrolling.actors.values().map(|actor| actor.depth);
            let guide =
                Regression::new(&encoding, &wires, terms.map(|term| value_of::<Circuit>(&wires.terms, term)), depths);
            Ok(Attempt { search: AllSat::new(&cnf, |_| true, self.meter)?, guide, encoding, wires, charged: 0 })
        })
    }

    fn plan(&self, Attempt { encoding, wires, search, .. }: &Attempt) -> Plan<R> {
        let (mut values, terms) = (Values::all_false(&encoding.circuit), &self.theory.terms);
        search.model(0).for_each(|lit| values.make_true(lit));
        encoding.circuit.evaluate(&mut values);
        let reached = self
            .unrolling
            .actors
            .keys()
            .zip(&wires.reached)
            .enumerate()
            .filter(|(_, (_, reached))| values.get(**reached));
        let choice = |(at, (actor, _)): (usize, (&R::Actor, _))| {
            Some((actor.clone(), wires.choice(at, &self.unrolling, encoding, &values)?.into()))
        };
        let known =
            terms.fact_ids().filter_map(|id| Some((id, values.get(*wires.terms.get(terms.term_of(id).wire())?))));
        let known: Vec<_> = known.collect();
        Plan {
            choices: reached.filter_map(choice).collect(),
            facts: known.iter().map(|&(id, value)| (terms.fact(id).clone(), value)).collect(),
            true_free_facts: known
                .iter()
                .filter(|&&(id, value)| value && terms.is_free(id))
                .map(|&(id, _)| terms.fact(id).clone())
                .collect(),
        }
    }
}
