//! The four functions that state a world, and what they work with.

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use derive_where::derive_where;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::terms::{self, Term, joined};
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
    /// leads to it, or where [`won`](Rules::won) leads to it. Elsewhere it is false.
    Free,
}

/// A statement about one timeline, made of its facts and events with `!`, `&`, `|` and `^`.
#[derive_where(Clone)]
pub struct Formula<R: Rules>(pub(super) Vec<Term<R::Fact, R::Event>>);

impl<R: Rules> Formula<R> {
    /// Always true, or always false.
    pub fn constant(value: bool) -> Formula<R> {
        if value { Formula::all([]) } else { Formula::any([]) }
    }

    /// `fact` is true, whether or not an actor reads it.
    pub fn fact(fact: R::Fact) -> Formula<R> {
        Formula(vec![Term::Fact(fact)])
    }

    /// Some actor causes `event`.
    pub fn event(event: R::Event) -> Formula<R> {
        Formula(vec![Term::Event(event)])
    }

    /// At least one of `operands` holds.
    pub fn any(operands: impl IntoIterator<Item = Formula<R>>) -> Formula<R> {
        let (mut terms, mut count) = (Vec::new(), 0);
        for Formula(operand) in operands {
            (terms, count) = (joined(terms, operand), count + 1);
        }
        terms.push(Term::Any(count));
        Formula(terms)
    }

    /// Every one of `operands` holds.
    pub fn all(operands: impl IntoIterator<Item = Formula<R>>) -> Formula<R> {
        !Formula::any(operands.into_iter().map(Not::not))
    }

    pub(super) fn facts(&self) -> impl Iterator<Item = &R::Fact> {
        self.0.iter().filter_map(|term| if let Term::Fact(fact) = term { Some(fact) } else { None })
    }
}

impl<R: Rules> Not for Formula<R> {
    type Output = Formula<R>;

    fn not(mut self) -> Formula<R> {
        if self.0.pop_if(|last| matches!(last, Term::Not)).is_none() {
            self.0.push(Term::Not);
        }
        self
    }
}

impl<R: Rules> BitAnd for Formula<R> {
    type Output = Formula<R>;

    fn bitand(self, other: Formula<R>) -> Formula<R> {
        Formula::all([self, other])
    }
}

impl<R: Rules> BitOr for Formula<R> {
    type Output = Formula<R>;

    fn bitor(self, other: Formula<R>) -> Formula<R> {
        Formula::any([self, other])
    }
}

impl<R: Rules> BitXor for Formula<R> {
    type Output = Formula<R>;

    fn bitxor(self, other: Formula<R>) -> Formula<R> {
        let mut terms = joined(self.0, other.0);
        terms.push(Term::Xor);
        Formula(terms)
    }
}

impl<R: Rules> Debug for Formula<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&terms::in_infix(&self.0))
    }
}

/// The world as one actor meets it in one [`act`](Rules::act).
pub struct Scene<'s, R: Rules> {
    /// `None` once the call has failed, and the act only has to end.
    answer: &'s mut dyn FnMut(&R::Fact) -> Option<bool>,
    reads: IndexMap<R::Fact, bool, FxBuildHasher>,
    events: Vec<R::Event>,
    unanswered: u32,
}

impl<R: Rules> Scene<'_, R> {
    /// Whether `fact` is true in this timeline, even if its cause has yet to happen.
    pub fn read(&mut self, fact: R::Fact) -> bool {
        if let Some(&value) = self.reads.get(&fact) {
            return value;
        }
        let Some(value) = (self.answer)(&fact) else {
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
    /// Each fact that it read, once, with the answer, in order.
    pub reads: Vec<(R::Fact, bool)>,
    /// What it caused, in order.
    pub events: Vec<R::Event>,
    /// The actors that went on.
    pub next: Vec<R::Actor>,
}

impl<R: Rules> ActOf<R> {
    /// Runs the rules once. Once `answer` has given `None`, the result means nothing.
    pub(super) fn perform(rules: &R, actor: &R::Actor, mut answer: impl FnMut(&R::Fact) -> Option<bool>) -> ActOf<R> {
        let mut scene = Scene { answer: &mut answer, reads: IndexMap::default(), events: Vec::new(), unanswered: 0 };
        let next = rules.act(actor, &mut scene);
        ActOf { actor: actor.clone(), reads: scene.reads.into_iter().collect(), events: scene.events, next }
    }

    /// Its memory, without what the user's values keep elsewhere.
    pub(super) fn bytes(&self) -> usize {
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
