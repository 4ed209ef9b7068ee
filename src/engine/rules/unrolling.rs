//! Explores a user's rules breadth first: each actor that some answers lead to, once, with the tree of each of its acts.
//!
//! Equal actors are one, however many acts led to them. Like the maze's unrolling, it never prunes for want of a cause.

use std::collections::VecDeque;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub(crate) use super::act_tree::ActorId;
use super::act_tree::{ActTree, Effect};
use super::interface::{ActOf, Rules, impure_act};
use super::terms::{EventId, FactId};
use super::theory::Theory;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Advise, Meter, Phase, Stop};
use crate::base::text::grouped;
use crate::engine::encode::circuit::Lit;
use crate::engine::unroll::Script;

/// Which reductions an unrolling makes. Every strategy gives the same timelines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strategy {
    /// A fact that its definition alone decides is not forked on.
    pub constants: bool,
    /// An actor remembers so many of the latest facts that were read on every way to it. A run has one answer to each.
    pub path_facts: usize,
    /// Each effect of an act gets a decision diagram. See `act_tree`.
    pub diagrams: bool,
    /// The actors that one life may have at one moment share their choices, and exclude each other. See `moments`.
    pub moments: bool,
    /// Whether a fact is read is worked out only if it leads to a free fact. Nothing else in a timeline depends on it.
    pub reads_of_free_facts_only: bool,
}

impl Strategy {
    pub const TUNED: Strategy =
        Strategy { constants: true, path_facts: 16, diagrams: true, moments: true, reads_of_free_facts_only: true };
    /// For explanations, which may suppose any value for any fact, and name each choice by its actor.
    pub const RELAXED: Strategy =
        Strategy { constants: false, moments: false, reads_of_free_facts_only: false, ..Strategy::TUNED };
}

/// An act with this many paths, when a limit is reached, is taken for its cause.
const WIDE_ACT: usize = 4096;

/// What is known of one actor.
pub(crate) struct Explored {
    /// Places in [`Unrolling::choices`].
    pub choices: Vec<u32>,
    pub moment: Option<Vec<i64>>,
    /// One for each choice, or just one with no choice. There is none until it has acted.
    pub trees: Vec<ActTree>,
    /// The actors that it may lead to, each with whether that goes on with its life.
    pub next: Vec<(ActorId, bool)>,
    /// The fewest choices after which it has acted, its own included.
    pub depth: usize,
    /// How many facts had come up when it had acted.
    pub facts_so_far: usize,
    /// Answers that hold in every run that has it.
    known: Vec<(FactId, bool)>,
}

/// Where an unrolling begins: at the start, or in a game in progress.
pub(crate) struct Outset<R: Rules> {
    pub starts: Vec<R::Actor>,
    /// The actors that have acted already.
    pub done: FxHashSet<R::Actor>,
    /// Answers that have been kept, and that every run must bear out.
    pub given: FxHashMap<FactId, bool>,
    /// A term that no run may make true.
    pub forbidden: Lit,
}

pub(crate) struct Unrolling<R: Rules> {
    pub outset: Outset<R>,
    pub strategy: Strategy,
    /// The first actors come first.
    pub actors: IndexMap<R::Actor, Explored, FxBuildHasher>,
    pub starts: usize,
    pub choices: IndexSet<String, FxBuildHasher>,
    /// The events of all acts so far.
    pub caused: FxHashSet<EventId>,
    /// How many choices deep it goes.
    pub depth: usize,
    /// The actors that act now, and those that wait for the next choice.
    ready: VecDeque<ActorId>,
    waiting: Vec<ActorId>,
    /// The actor with the most paths through an act so far, and how many.
    widest: (ActorId, usize),
}

impl<R: Rules> Unrolling<R> {
    /// Every run from the start.
    pub fn whole(theory: &mut Theory<R>, strategy: Strategy, meter: &Meter) -> Result<Unrolling<R>, Error> {
        let (starts, (done, given)) = (theory.starts.clone(), Default::default());
        let mut unrolling =
            Unrolling::new(theory, Outset { starts, done, given, forbidden: Lit::FALSE }, strategy, meter)?;
        while !unrolling.is_whole() {
            unrolling.deepen(theory, meter)?;
        }
        Ok(unrolling)
    }

    /// The runs from `outset`, up to their first choices.
    pub fn new(
        theory: &mut Theory<R>,
        outset: Outset<R>,
        strategy: Strategy,
        meter: &Meter,
    ) -> Result<Unrolling<R>, Error> {
        let (starts, (actors, choices, caused, ready, waiting)) = (outset.starts.clone(), Default::default());
        let mut unrolling = Unrolling {
            outset,
            strategy,
            actors,
            starts: 0,
            choices,
            caused,
            depth: 0,
            ready,
            waiting,
            widest: (ActorId(0), 0),
        };
        starts.iter().try_for_each(|start| unrolling.reach(&*theory.rules, start, &[], meter).map(drop))?;
        unrolling.starts = unrolling.actors.len();
        unrolling.drain(theory, meter)?;
        Ok(unrolling)
    }

    /// Goes one choice further. After n calls it has every run in which no life makes more than n choices.
    pub fn deepen(&mut self, theory: &mut Theory<R>, meter: &Meter) -> Result<(), Error> {
        self.ready.extend(self.waiting.drain(..));
        self.depth += 1;
        self.drain(theory, meter)
    }

    pub fn is_whole(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn actor(&self, id: ActorId) -> &R::Actor {
        self.actors.get_index(id.0 as usize).expect("ids come from this table").0
    }

    fn drain(&mut self, theory: &mut Theory<R>, meter: &Meter) -> Result<(), Error> {
        meter.report(Phase::Unrolling, None);
        while let Some(id) = self.ready.pop_front() {
            self.expand(id, theory, meter).or_advised(|| self.advice())?;
        }
        Ok(())
    }

    fn advice(&self) -> String {
        match (self.widest, self.actors.last()) {
            ((widest, paths), _) if paths >= WIDE_ACT.max(self.actors.len() / 8) => format!(
                "the act of {:?} goes {} ways or more; read fewer facts in one act, or one whose definition combines them",
                self.actor(widest),
                grouped(paths)
            ),
            (_, latest) => format!(
                "there are {} actors or more{}; have actors remember less, and see that every run ends",
                grouped(self.actors.len()),
                latest.map_or(String::new(), |(actor, _)| format!(", such as {actor:?}")),
            ),
        }
    }

    fn expand(&mut self, id: ActorId, theory: &mut Theory<R>, meter: &Meter) -> Result<(), Error> {
        let (actor, own) = (self.actor(id).clone(), &self.actors[id.0 as usize]);
        let (known, mut trees, mut next) = (own.known.clone(), Vec::new(), Vec::new());
        let mut choices: Vec<_> =
            own.choices.iter().map(|&choice| Some(self.choices[choice as usize].clone())).collect();
        choices.resize(choices.len().max(1), None);
        let mut latest = None;
        for choice in &choices {
            let (mut tree, mut script, mut node) = (ActTree::default(), Script::default(), Some(0));
            let mut earlier = Vec::new();
            while let Some(first) = node {
                let mut path =
                    Path { tree: &mut tree, script: &mut script, node: first, earlier: &earlier, reads: Vec::new() };
                let act = self.run((&actor, choice.as_deref()), &known, &mut path, theory, meter)?;
                let (leaf, reads) = (path.node, path.reads);
                // After a choice, the ways into an actor are too many to agree on anything.
                let remembered =
                    if choice.is_none() && !act.next.is_empty() { self.remembered(&known, &reads) } else { Vec::new() };
                let mut effects = self.go_on(id, &act, &remembered, &mut next, theory, meter)?;
                effects.sort_unstable();
                effects.dedup();
                tree.effects.extend(effects.into_iter().map(|effect| (leaf, effect)));
                self.widest = std::cmp::max_by_key(self.widest, (id, tree.forks.len() + 1), |&(_, paths)| paths);
                meter.afford(tree.bytes())?;
                (node, earlier, latest) = (script.next_run(), reads, Some(act));
            }
            meter.hold(tree.bytes())?;
            trees.push(tree);
        }
        latest.map_or(Ok(()), |act| check_purity(&*theory.rules, &act))?;
        next.sort_unstable();
        next.dedup();
        meter.hold_items::<[usize; 4]>(next.len())?;
        let own = &mut self.actors[id.0 as usize];
        (own.trees, own.next, own.facts_so_far) = (trees, next, theory.terms.facts.len());
        own.depth = own.depth.min(self.depth);
        Ok(())
    }

    /// The script's next run of an act.
    fn run(
        &self,
        (actor, choice): (&R::Actor, Option<&str>),
        known: &[(FactId, bool)],
        path: &mut Path,
        Theory { rules, terms, .. }: &mut Theory<R>,
        meter: &Meter,
    ) -> Result<ActOf<R>, Error> {
        // There is no telling how long a user's code takes.
        meter.poll()?;
        let mut read = |fact: &R::Fact| {
            meter.work(4)?;
            let (id, value) = match (path.script.retrace(), path.earlier.get(path.reads.len())) {
                (Some(value), Some(&(id, _))) if terms.fact(id) == fact => (id, value),
                (Some(_), _) => return Err(impure_act(actor)),
                (None, _) => {
                    meter.afford(path.tree.bytes() + 128 * path.reads.len())?;
                    let id = terms.add_fact(rules, fact, meter)?;
                    if !self.strategy.reads_of_free_facts_only || terms.meets_free(terms.term_of(id)) {
                        path.tree.effects.push((path.node, Effect::Reads(id)));
                    }
                    let constant = terms.constant(terms.term_of(id)).filter(|_| self.strategy.constants);
                    let remembered = || known.iter().find(|&&(other, _)| other == id).map(|&(_, value)| value);
                    (id, path.answer(id, self.outset.given.get(&id).copied().or(constant).or_else(remembered)))
                }
            };
            path.reads.push((id, value));
            Ok(value)
        };
        let mut failure = None;
        let act = ActOf::perform(&**rules, (actor, choice), |fact, _| match failure {
            None => read(fact).map_err(|error| failure = Some(error)).ok(),
            Some(_) => None,
        });
        failure.or_else(|| path.script.is_retracing().then(|| impure_act(actor))).map_or(Ok(act), Err)
    }

    fn remembered(&self, known: &[(FactId, bool)], reads: &[(FactId, bool)]) -> Vec<(FactId, bool)> {
        let latest_first = reads.iter().rev().chain(known.iter().filter(|answer| !reads.contains(answer)));
        latest_first.copied().take(self.strategy.path_facts).collect()
    }

    /// The effects at the end of `act`, which is that of the actor `id`. The actors that go on are added to `next`.
    fn go_on(
        &mut self,
        id: ActorId,
        act: &ActOf<R>,
        known: &[(FactId, bool)],
        next: &mut Vec<(ActorId, bool)>,
        theory: &mut Theory<R>,
        meter: &Meter,
    ) -> Result<Vec<Effect>, Error> {
        let (mut effects, mut has_heir) = (Vec::new(), false);
        for event in &act.events {
            let event = theory.terms.add_event(event, meter)?;
            self.caused.insert(event);
            effects.push(Effect::Causes(event));
        }
        for actor in &act.next {
            if self.outset.done.contains(actor) {
                continue;
            }
            let other = self.reach(&theory.rules, actor, known, meter)?;
            let moments = [id, other].map(|id| self.actors[id.0 as usize].moment.as_ref());
            let rises = moments[0].zip(moments[1]).map(|(before, after)| before < after);
            if rises == Some(false) && act.next.len() == 1 {
                let message = format!("a moment must rise along a life, but not from {:?} to {actor:?}", act.actor);
                return Err(Diagnostic::error(message).into());
            }
            // Where a life splits, the first actor with a later moment goes on with it.
            next.push((other, rises == Some(true) && !std::mem::replace(&mut has_heir, true)));
            effects.push(Effect::LeadsTo(other));
        }
        Ok(effects)
    }

    /// Notes one more way to `actor`, on which some answers are `known`.
    fn reach(
        &mut self,
        rules: &R,
        actor: &R::Actor,
        known: &[(FactId, bool)],
        meter: &Meter,
    ) -> Result<ActorId, Error> {
        meter.work(4)?;
        if let Some((index, _, own)) = self.actors.get_full_mut(actor) {
            let before = own.known.len();
            own.known.retain(|answer| known.contains(answer));
            // It acted on more than is known now. It forgets everything, so that it never has to act a third time.
            if own.known.len() < before && !own.trees.is_empty() {
                own.known.clear();
                self.ready.push_back(ActorId(index as u32));
            }
            return Ok(ActorId(index as u32));
        }
        let choices: Vec<_> =
            choices_of(rules, actor)?.into_iter().map(|name| self.choices.insert_full(name).0 as u32).collect();
        let id = ActorId(self.actors.len() as u32);
        if choices.is_empty() {
            self.ready.push_back(id)
        } else {
            self.waiting.push(id)
        }
        meter.hold_items::<(R::Actor, Explored, [usize; 8])>(1).and_then(|()| meter.hold(size_of_val(known)))?;
        let (moment, known) = (rules.moment(actor), known.to_vec());
        self.actors.insert(
            actor.clone(),
            Explored {
                choices,
                moment,
                trees: Vec::new(),
                next: Vec::new(),
                depth: usize::MAX,
                facts_so_far: 0,
                known,
            },
        );
        Ok(id)
    }

    /// Every actor after all that lead to it, by Kahn's algorithm.
    pub fn topological_order(&self) -> Result<Vec<ActorId>, Stop> {
        let mut ways_in = vec![0; self.actors.len()];
        self.actors.values().flat_map(|own| &own.next).for_each(|(next, _)| ways_in[next.0 as usize] += 1);
        let mut order: Vec<_> =
            (0..ways_in.len()).filter(|&at| ways_in[at] == 0).map(|at| ActorId(at as u32)).collect();
        for at in 0..ways_in.len() {
            for &(next, _) in &self.actors[order.get(at).ok_or(Stop::Endless)?.0 as usize].next {
                ways_in[next.0 as usize] -= 1;
                order.extend((ways_in[next.0 as usize] == 0).then_some(next));
            }
        }
        Ok(order)
    }
}

/// The way that one run of an act takes through its tree.
struct Path<'p> {
    tree: &'p mut ActTree,
    script: &'p mut Script<u32>,
    /// While it retraces, this is already the node after its last retraced read.
    node: u32,
    /// The reads of the run before, and of this one.
    earlier: &'p [(FactId, bool)],
    reads: Vec<(FactId, bool)>,
}

impl Path<'_> {
    fn answer(&mut self, fact: FactId, known: Option<bool>) -> bool {
        if let Some(value) = known {
            return self.script.give(value);
        }
        let [if_false, if_true] = self.tree.fork(self.node, fact);
        self.node = if_false;
        self.script.fork(if_true)
    }
}

pub(crate) fn choices_of<R: Rules>(rules: &R, actor: &R::Actor) -> Result<Vec<String>, Diagnostic> {
    let choices = rules.choices(actor);
    match itertools::Itertools::duplicates(choices.iter()).next() {
        Some(twice) => Err(Diagnostic::error(format!("the actor {actor:?} has the choice {twice} twice"))),
        None => Ok(choices),
    }
}

/// Runs an act once more. Retracing checks the reads of its other paths, and a replay checks each that is in a timeline.
fn check_purity<R: Rules>(rules: &R, act: &ActOf<R>) -> Result<(), Error> {
    let (mut answers, mut asked_more) = (act.reads.iter().map(|&(_, value)| value), false);
    let again = ActOf::perform(rules, (&act.actor, act.choice.as_deref()), |_, _| {
        asked_more |= answers.len() == 0;
        answers.next()
    });
    if asked_more || again != *act { Err(impure_act(&act.actor)) } else { Ok(()) }
}
