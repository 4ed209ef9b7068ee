//! A game under a user's rules: who acts next, and one key's acts.

use std::fmt;
use std::sync::Arc;

use derive_where::derive_where;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::accounts::{Entry, Kept};
use super::lived::Lived;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::base::text::and_list;
use crate::engine::encode::circuit::Lit;
use crate::engine::rules::interface::{ActOf, Formula, Rules};
use crate::engine::rules::terms::{EventId, FactId, Terms};
use crate::engine::rules::theory::Theory;
use crate::engine::rules::timeline::{Answers, TimelineOf};
use crate::engine::rules::unrolling::choices_of;

/// A player's one life among the timelines of some [`Rules`], steered one [choice](Rules::choices) at a time.
///
/// The first read of a fact gets what the events so far make it, or what the player assumes, and the game keeps that
/// answer. So the past stays as it was lived. A kept answer that the events don't bear out is a *debt*. A game that is
/// over with no debt is a timeline.
///
/// Actors act in the order of their [moments](Rules::moment), or else in turn. Those with no choice act by themselves,
/// as part of the key that follows them.
#[derive_where(Clone)]
pub struct GameOf<R: Rules> {
    pub(super) lived: Lived<R>,
    /// Everyone so far. Equal actors count as one.
    pub(super) actors: IndexMap<R::Actor, Arrival, FxBuildHasher>,
    /// Places in `actors`, in the order in which they are to act.
    pub(super) waiting: Vec<usize>,
    pub(super) acts: Vec<ActOf<R>>,
    /// The opening, in which actors acted until one had a choice, and then one for each key.
    pub(super) rounds: Vec<Round<R>>,
}

/// A choice, and the values that were assumed for some facts with it.
pub type KeyOf<R> = (String, Vec<(<R as Rules>::Fact, bool)>);

#[derive(Clone)]
pub(super) struct Arrival {
    choices: Vec<String>,
    moment: Option<Vec<i64>>,
    /// The place of the actor that led to it.
    parent: Option<usize>,
}

/// One key as it was lived, with all that is needed to take it back.
#[derive_where(Clone)]
pub(super) struct Round<R: Rules> {
    /// With only the assumptions that were taken up.
    pub key: KeyOf<R>,
    pub entry: Entry<FactId>,
    events: Vec<EventId>,
    /// How things stood before it.
    pub first_act: usize,
    actors: usize,
    waiting: Vec<usize>,
    /// After it, the act since which what never holds has held, if it does.
    pub forbidden_since: Option<usize>,
}

/// The assumptions of one key, as far as their facts have come up.
pub(super) type Assumptions<'a, R> = &'a mut dyn FnMut(&Terms<R>) -> Vec<(FactId, bool)>;

impl<R: Rules> GameOf<R> {
    /// Begins a game. Actors act until one has a choice.
    pub fn new(rules: R, limits: &Limits) -> Result<GameOf<R>, Error> {
        let (meter, (actors, waiting, acts, rounds)) = (&Meter::start(limits), Default::default());
        let mut game =
            GameOf { lived: Lived::new(Theory::new(Arc::new(rules)), meter)?, actors, waiting, acts, rounds };
        game.lived.theory.starts.clone().iter().try_for_each(|start| game.arrive(start, None, meter))?;
        game.play(None, &mut |_| Vec::new(), meter).map(|()| game)
    }

    /// The rules that it is played under.
    pub fn rules(&self) -> &R {
        &self.lived.theory.rules
    }

    /// The actor whose choice is next, unless the game is over.
    pub fn player(&self) -> Option<&R::Actor> {
        self.chooser().map(|place| self.actor(place))
    }

    /// What the [`player`](GameOf::player) may do.
    pub fn choices(&self) -> &[String] {
        self.chooser().map_or(&[], |place| &self.actors[place].choices)
    }

    /// Whether nobody is left to act.
    pub fn is_over(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether it is over with no debt, and [`Rules::won`] holds.
    pub fn is_won(&self) -> bool {
        self.is_over() && self.is_consistent() && self.lived.holds(self.lived.theory.won)
    }

    /// Whether there is no debt.
    pub fn is_consistent(&self) -> bool {
        !self.lived.accounts.has_debts() && !self.lived.holds(self.lived.theory.never)
    }

    /// Every act so far, in the order lived.
    pub fn acts(&self) -> &[ActOf<R>] {
        &self.acts
    }

    /// The keys so far, each with the assumptions that it took up. To take them again gives the same game.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &KeyOf<R>> {
        self.rounds[1..].iter().map(|round| &round.key)
    }

    /// Takes back the latest key, with its assumptions. Returns whether there was one.
    pub fn undo(&mut self) -> bool {
        let has_key = self.rounds.len() > 1;
        has_key.then(|| self.take_back());
        has_key
    }

    /// Whether each of `claims` is true as the game stands: a fact has its kept answer, or else is what the events so far
    /// and the other answers make it. It keeps no answer, so a whole frame can be drawn from one call.
    ///
    /// The game is mutable only because it remembers the definitions that it asks for.
    pub fn values(&mut self, claims: &[Formula<R>], limits: &Limits) -> Result<Vec<bool>, Error> {
        let meter = &Meter::start(limits);
        let add = |Theory { rules, terms, .. }: &mut Theory<R>| {
            claims.iter().map(|claim| terms.add(rules, claim, None, meter)).collect()
        };
        let terms: Vec<_> = self.lived.extend(add)?;
        Ok(terms.into_iter().map(|term| self.lived.holds(term)).collect())
    }

    /// The timeline that it is, if it is over with no debt. It is replayed like any other.
    pub fn timeline(&self, limits: &Limits) -> Result<Option<TimelineOf<R>>, Error> {
        let Lived { theory, accounts, .. } = &self.lived;
        let choices: IndexMap<_, _, FxBuildHasher> = self.acts.iter().map(|act| (&act.actor, &act.choice)).collect();
        let fact = |fact: &R::Fact| accounts.kept(theory.terms.fact_id(fact)?).map(|kept| kept.value);
        let answers = Answers { fact: &fact, choice: &|actor| (*choices.get(actor)?).clone() };
        let replay = || TimelineOf::of_answers(theory.rules.clone(), &answers, &Meter::start(limits));
        (self.is_over() && self.is_consistent()).then(replay).transpose()
    }

    pub(super) fn actor(&self, place: usize) -> &R::Actor {
        self.actors.get_index(place).expect("places come from this table").0
    }

    fn chooser(&self) -> Option<usize> {
        self.waiting.iter().copied().find(|&place| !self.actors[place].choices.is_empty())
    }

    pub(super) fn take_back(&mut self) {
        let Some(Round { entry, events, first_act, actors, waiting, .. }) = self.rounds.pop() else { return };
        self.lived.undo(&entry, &events);
        self.acts.truncate(first_act);
        self.actors.truncate(actors);
        self.waiting = waiting;
    }

    /// One key, or with no `choice` the opening. If it fails, it changes nothing.
    pub(super) fn play(&mut self, choice: Option<&str>, assumed: Assumptions<R>, meter: &Meter) -> Result<(), Error> {
        match (choice, self.player()) {
            (Some(choice), None) => {
                return Err(Diagnostic::error(format!("the game is over, so {choice} can't be chosen")).into());
            }
            (Some(choice), Some(player)) if !self.choices().iter().any(|own| own == choice) => {
                let message = format!("{choice} is no choice of {player:?}, which has {}", and_list(self.choices()));
                return Err(Diagnostic::error(message).into());
            }
            _ => {}
        }
        let mut round = Round {
            key: (choice.unwrap_or_default().into(), Vec::new()),
            entry: self.lived.accounts.open(),
            events: Vec::new(),
            first_act: self.acts.len(),
            actors: self.actors.len(),
            waiting: self.waiting.clone(),
            forbidden_since: self.rounds.last().and_then(|round| round.forbidden_since),
        };
        let played = self.run(choice, assumed, &mut round, meter);
        self.rounds.push(round);
        played.inspect_err(|_| self.take_back())
    }

    fn run(
        &mut self,
        choice: Option<&str>,
        assumed: Assumptions<R>,
        round: &mut Round<R>,
        meter: &Meter,
    ) -> Result<(), Error> {
        if let Some(player) = self.chooser().filter(|_| choice.is_some()) {
            let comes_first = |game: &GameOf<R>| {
                game.waiting.iter().copied().find(|&place| place == player || game.actors[place].choices.is_empty())
            };
            while let Some(other) = comes_first(self).filter(|&first| first != player) {
                self.act_once((other, None), assumed, round, meter)?;
            }
            self.act_once((player, choice), assumed, round, meter)?;
        }
        while let Some(&next) = self.waiting.first().filter(|_| self.chooser().is_none()) {
            self.act_once((next, None), assumed, round, meter)?;
        }
        // A free fact can be assumed once it is met, though this key read nothing that leads to it.
        let theory = &self.lived.theory;
        let free: Vec<_> = assumed(&theory.terms).into_iter().filter(|&(fact, _)| theory.terms.is_free(fact)).collect();
        if !free.is_empty() {
            let read = self.lived.accounts.all_kept().map(|(fact, _)| theory.terms.term_of(fact));
            let roots: Vec<_> = read.chain([theory.won, theory.never]).collect();
            take_up(&mut self.lived, (free, &roots), self.acts.len() - 1, round);
            self.note_forbidden(round);
        }
        Ok(())
    }

    fn act_once(
        &mut self,
        (place, choice): (usize, Option<&str>),
        assumed: Assumptions<R>,
        round: &mut Round<R>,
        meter: &Meter,
    ) -> Result<(), Error> {
        let (actor, rules, index) = (self.actor(place).clone(), self.lived.theory.rules.clone(), self.acts.len());
        let (lived, mut entered, mut failure) = (&mut self.lived, 0, None);
        // Events count from the moment that they are caused, also within one act.
        let mut enter = |lived: &mut Lived<R>, events: &[R::Event], round: &mut Round<R>| {
            for event in &events[std::mem::replace(&mut entered, events.len())..] {
                let event = lived.extend(|theory| Ok(theory.terms.add_event(event, meter)?))?;
                round.events.push(event);
                lived.cause(event, index, &mut round.entry);
            }
            meter.poll().map_err(Error::from)
        };
        let mut read = |fact: &R::Fact, events: &[R::Event]| {
            enter(lived, events, round)?;
            meter.hold(256)?;
            let fact = lived.extend(|theory| theory.terms.add_fact(&rules, fact, meter))?;
            if lived.accounts.kept(fact).is_none() {
                let (assumed, root) = (assumed(&lived.theory.terms), lived.theory.terms.term_of(fact));
                take_up(lived, (assumed, &[root]), index, round);
            }
            Ok::<_, Error>(lived.read(fact, index, &mut round.entry))
        };
        let act = ActOf::perform(&*rules, (&actor, choice), |fact, events| match failure {
            None => read(fact, events).map_err(|error| failure = Some(error)).ok(),
            Some(_) => None,
        });
        failure.map_or_else(|| enter(lived, &act.events, round), Err)?;
        meter.hold(3 * act.bytes())?;
        self.waiting.retain(|&other| other != place);
        act.next.iter().try_for_each(|next| self.arrive(next, Some(place), meter))?;
        self.acts.push(act);
        self.note_forbidden(round);
        Ok(())
    }

    fn note_forbidden(&self, round: &mut Round<R>) {
        let since = round.forbidden_since.unwrap_or(self.acts.len() - 1);
        round.forbidden_since = self.lived.holds(self.lived.theory.never).then_some(since);
    }

    fn arrive(&mut self, actor: &R::Actor, parent: Option<usize>, meter: &Meter) -> Result<(), Error> {
        if let Some(known) = self.actors.get_index_of(actor) {
            let mut ancestors = std::iter::successors(parent, |&place| self.actors[place].parent);
            return if ancestors.any(|place| place == known) { Err(Stop::Endless.into()) } else { Ok(()) };
        }
        let arrival = Arrival { choices: choices_of(self.rules(), actor)?, moment: self.rules().moment(actor), parent };
        meter.poll()?;
        let turn = self.waiting.partition_point(|&other| self.actors[other].moment <= arrival.moment);
        self.waiting.insert(turn, self.actors.insert_full(actor.clone(), arrival).0);
        Ok(())
    }
}

/// Assumes those of `assumed` that have no answer yet, and that one of `roots` leads to.
fn take_up<R: Rules>(
    lived: &mut Lived<R>,
    (assumed, roots): (Vec<(FactId, bool)>, &[Lit]),
    reader: usize,
    round: &mut Round<R>,
) {
    for (fact, value) in assumed {
        if lived.accounts.kept(fact).is_none() && lived.leads_to(roots.iter().copied(), fact) {
            round.key.1.push((lived.theory.terms.fact(fact).clone(), value));
            lived.assume(fact, Kept { value, reader }, &mut round.entry);
        }
    }
}

impl<R: Rules> fmt::Debug for GameOf<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameOf")
            .field("keys", &self.keys().len())
            .field("player", &self.player())
            .finish_non_exhaustive()
    }
}
