//! The functions that state a world, and what they work with.

use std::fmt::{self, Debug};
use std::hash::Hash;

use derive_where::derive_where;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::expression::{Expression, Operator};
use crate::base::error::Error;

/// A world with time travel. See the [module](crate::engine) for an example.
///
/// The engine has no clock. Put the time into your actors, facts and events, and an actor travels in time simply by
/// going on with another.
pub trait Rules: Sized {
    /// All that decides what someone or something does next. Equal actors act alike and count as one, so the less an
    /// actor remembers, the fewer there are to unroll.
    type Actor: Clone + Eq + Hash + Debug;
    /// Something that an actor can ask, such as "is door 3 open at tick 7?".
    type Fact: Clone + Eq + Hash + Debug;
    /// Something that an actor can do, such as "press button 3 at tick 7". It happens or it doesn't: to count how
    /// often, say in the event who does it.
    type Event: Clone + Eq + Hash + Debug;

    /// The first actors.
    fn starts(&self) -> Vec<Self::Actor>;

    /// One step of one actor. It returns the actors that go on: none if it ends, and several if it splits.
    ///
    /// It is run under every answer to its reads, also answers that prove wrong, and more than once. So it must be
    /// pure, or the error is [`ImpureAct`](crate::Error::ImpureAct). And every run must end whatever the answers, or
    /// a limit is reached.
    fn act(&self, actor: &Self::Actor, scene: &mut Scene<Self>) -> Vec<Self::Actor>;

    /// What makes `fact` true. It may name other facts, but not in a cycle, or the error is
    /// [`CyclicDefinition`](crate::Error::CyclicDefinition). A loop in time goes through an actor.
    fn define(&self, fact: &Self::Fact) -> Definition<Self>;

    /// What holds in a timeline that is won.
    fn won(&self) -> Formula<Self>;

    /// What holds in no timeline. A run in which it holds is ruled out, just as one that contradicts itself is.
    fn never(&self) -> Formula<Self> {
        Formula(Expression::new(Operator::False, Vec::new()))
    }

    /// A fact or an event as a clause, such as "the door is open at tick 3", for explanations, pictures and the comments
    /// of a formula. Without one, they have its `Debug` text.
    fn describe(&self, _atom: Atom<&Self::Fact, &Self::Event>) -> Option<String> {
        None
    }

    /// What a player may have `actor` do, each by a name of its own, which [`Scene::choice`] gives in the act. An actor
    /// with none acts by itself. In a study, each way of choosing makes timelines of its own.
    fn choices(&self, _actor: &Self::Actor) -> Vec<String> {
        Vec::new()
    }

    /// A key that rises along a life, in lexicographic order, such as the self and the tick.
    ///
    /// It tells the solver that a life is at only one of the actors of a moment, which makes a walkthrough much faster.
    /// In a game, the actor with the least moment is the next to act.
    fn moment(&self, _actor: &Self::Actor) -> Option<Vec<i64>> {
        None
    }
}

/// A fact or an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom<F, E> {
    /// Something that an actor can ask.
    Fact(F),
    /// Something that an actor can do.
    Event(E),
}

/// What makes a fact true.
#[derive_where(Clone, Debug)]
#[non_exhaustive]
pub enum Definition<R: Rules> {
    /// It is true exactly when the formula is.
    Is(Formula<R>),
    /// It needs no cause and can be either, as a coin can.
    ///
    /// Its two values make two timelines only where it is *met*: where an actor reads it or a fact whose definition
    /// leads to it, or where [`won`](Rules::won) or [`never`](Rules::never) leads to it. Elsewhere it is false.
    Free,
}

/// A statement about one timeline, made of its facts and events with `!`, `&`, `|`, `^` and the functions here.
///
/// A clone shares all its parts, so a formula costs only the operations that made it, however often each is used.
#[derive_where(Clone)]
pub struct Formula<R: Rules>(pub(crate) Expression<R::Fact, R::Event>);

impl<R: Rules> Debug for Formula<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The world as one actor meets it in one [`act`](Rules::act).
pub struct Scene<'s, R: Rules> {
    /// It gets the act's events so far too. It gives `None` once the call has failed, and the act only has to end.
    #[allow(clippy::type_complexity, reason = "it is one closure")]
    answer: &'s mut dyn FnMut(&R::Fact, &[R::Event]) -> Option<bool>,
    choice: &'s str,
    reads: IndexMap<R::Fact, bool, FxBuildHasher>,
    events: Vec<R::Event>,
    unanswered: u32,
}

impl<'s, R: Rules> Scene<'s, R> {
    /// Which of the actor's [`choices`](Rules::choices) it takes. It is empty if the actor has none.
    pub fn choice(&self) -> &'s str {
        self.choice
    }

    /// Whether `fact` is true in this timeline, even if its cause has yet to happen.
    pub fn read(&mut self, fact: R::Fact) -> bool {
        if let Some(&value) = self.reads.get(&fact) {
            return value;
        }
        let Some(value) = (self.answer)(&fact, &self.events) else {
            // Answers in no regular pattern end a loop that reads until it gets a certain one.
            self.unanswered = self.unanswered.wrapping_add(1);
            return self.unanswered.count_ones() % 2 == 1;
        };
        self.reads.insert(fact, value);
        value
    }

    /// Makes `event` happen in this timeline.
    pub fn cause(&mut self, event: R::Event) {
        self.events.push(event);
    }
}

impl<R: Rules> Debug for Scene<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("reads", &self.reads).field("events", &self.events).finish_non_exhaustive()
    }
}

/// What one actor did in one [`act`](Rules::act).
#[derive_where(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActOf<R: Rules> {
    /// Who acted.
    pub actor: R::Actor,
    /// Which of its [`choices`](Rules::choices) it took, if it had any.
    pub choice: Option<String>,
    /// Each fact that it read, once, with the answer, in order.
    pub reads: Vec<(R::Fact, bool)>,
    /// What it caused, in order.
    pub events: Vec<R::Event>,
    /// The actors that went on.
    pub next: Vec<R::Actor>,
}

impl<R: Rules> ActOf<R> {
    /// Runs the rules once. Once `answer` has given `None`, the result means nothing.
    pub(crate) fn perform(
        rules: &R,
        (actor, choice): (&R::Actor, Option<&str>),
        mut answer: impl FnMut(&R::Fact, &[R::Event]) -> Option<bool>,
    ) -> ActOf<R> {
        let (reads, events) = Default::default();
        let mut scene = Scene { answer: &mut answer, choice: choice.unwrap_or_default(), reads, events, unanswered: 0 };
        let next = rules.act(actor, &mut scene);
        let (reads, events) = (scene.reads.into_iter().collect(), scene.events);
        ActOf { actor: actor.clone(), choice: choice.map(String::from), reads, events, next }
    }

    /// Its memory, without what the user's values keep elsewhere.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<ActOf<R>>()
            + size_of_val(&self.reads[..])
            + size_of_val(&self.events[..])
            + size_of_val(&self.next[..])
    }
}

pub(super) fn impure_act(actor: &impl Debug) -> Error {
    Error::ImpureAct(format!(
        "given the same answers again, the actor {actor:?} read, caused or returned something else"
    ))
}
