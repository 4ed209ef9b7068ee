//! Picks from a causal graph the few events that a reader needs, in the order in which to tell them.

use std::collections::BTreeSet;

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::data::Case;
use super::event::{Actor, CausalGraph, Kind, Link};
use crate::base::sort::CompactSort;
use crate::engine::explain::cycles::Loop;
use crate::maze::check;
use crate::maze::geometry::Tick;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::Timeline;

/// How many of the last decisions before a failure are told.
const LAST_DECISIONS: usize = 2;
const MOST_READERS: usize = 2;
/// The edges that lead into a fact, triggers apart.
const CAUSES: [Link; 5] = [Link::Latch, Link::Gate, Link::Plate, Link::Handling, Link::Absence];

pub(super) struct Stories<'g> {
    graph: &'g CausalGraph,
    claims: FxHashMap<Claim, NodeIndex>,
    /// By signal and tick.
    triggers: BTreeSet<(u32, Option<Tick>, NodeIndex)>,
    crashes: FxHashMap<usize, NodeIndex>,
    /// For each event of a later self, the jump that began that self.
    ways_back: FxHashMap<NodeIndex, NodeIndex>,
}

/// How `timeline` is lost, ending with the failure that its summary tells. A won one has no such story.
pub(crate) fn story_of_loss(graph: &CausalGraph, timeline: &Timeline) -> Vec<NodeIndex> {
    let stories = Stories::new(graph);
    stories.failure(check::leading_crash(timeline)).map_or(Vec::new(), |failure| stories.loss(failure, None))
}

/// How `case` is refuted, ending with the supposition that fails.
pub(crate) fn story_of_case(case: &Case) -> Vec<NodeIndex> {
    let told = case.consequences.iter().flat_map(|inference| &inference.story);
    told.chain(Stories::new(&case.graph).claims.get(&case.contradicted)).copied().collect()
}

fn without_repeats(mut story: Vec<NodeIndex>) -> Vec<NodeIndex> {
    let mut seen = FxHashSet::default();
    story.retain(|&node| seen.insert(node));
    story
}

/// Each root after all that `before` gives for it, and for those in turn. Each node comes once.
fn post_order(
    roots: impl IntoIterator<Item = NodeIndex>,
    before: impl Fn(NodeIndex) -> Vec<NodeIndex>,
) -> Vec<NodeIndex> {
    let (mut order, mut seen) = (Vec::new(), FxHashSet::default());
    let mut stack: Vec<_> = roots.into_iter().map(|root| (root, false)).collect();
    stack.reverse();
    while let Some((node, is_due)) = stack.pop() {
        if is_due {
            order.push(node);
        } else if seen.insert(node) {
            stack.push((node, true));
            stack.extend(before(node).into_iter().rev().map(|earlier| (earlier, false)));
        }
    }
    order
}

impl<'g> Stories<'g> {
    pub fn new(graph: &'g CausalGraph) -> Stories<'g> {
        let (claims, triggers, crashes, ways_back) = Default::default();
        let mut stories = Stories { graph, claims, triggers, crashes, ways_back };
        for node in graph.node_indices() {
            match (graph[node].kind, graph[node].actor) {
                (Kind::Fact { fact, value } | Kind::Supposed { fact, value }, _) => {
                    stories.claims.insert(Claim { fact, value }, node);
                }
                (Kind::Trigger { signal, .. }, _) => _ = stories.triggers.insert((signal, graph[node].tick, node)),
                (Kind::End { ending }, Some(actor)) if ending.loses() => _ = stories.crashes.insert(actor.robot, node),
                _ => {}
            }
            let way_back = stories.linked(node, Incoming, &[Link::Order]).pop().and_then(|before| {
                let [was, is] = [before, node].map(|node| graph[node].actor.map(Actor::self_number));
                if graph[before].goes_back() && was != is {
                    Some(before)
                } else {
                    stories.ways_back.get(&before).copied()
                }
            });
            stories.ways_back.extend(way_back.map(|jump| (node, jump)));
        }
        stories
    }

    /// The other ends of the edges of `node` that have one of `links`, in order.
    fn linked(&self, node: NodeIndex, direction: petgraph::Direction, links: &[Link]) -> Vec<NodeIndex> {
        let edges = self.graph.edges_directed(node, direction).filter(|edge| links.contains(edge.weight()));
        let mut ends: Vec<_> =
            edges.map(|edge| if direction == Incoming { edge.source() } else { edge.target() }).collect();
        ends.order();
        ends
    }

    /// `node` and the events that its robot lived before it, latest first.
    fn past(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(Some(node), |&node| self.linked(node, Incoming, &[Link::Order]).pop())
    }

    /// The conditionals that `look` lets run, or if there is none, the first that it makes the robot skip.
    fn branches(&self, look: NodeIndex) -> Vec<NodeIndex> {
        let mut branches = self.linked(look, Outgoing, &[Link::Sight]);
        let first = branches.first().copied();
        branches.retain(|&branch| matches!(self.graph[branch].kind, Kind::Branch { taken: true, .. }));
        if branches.is_empty() { first.into_iter().collect() } else { branches }
    }

    /// The first event that meets `claim`, and the later ones that do more than pass a door.
    fn readers(&self, claim: Claim) -> Vec<NodeIndex> {
        let all =
            self.claims.get(&claim).map_or(Vec::new(), |&node| self.linked(node, Outgoing, &[Link::Door, Link::Box]));
        let is_news = |node: &NodeIndex| *node == all[0] || !matches!(self.graph[*node].kind, Kind::Passage { .. });
        all.iter().copied().filter(is_news).collect()
    }

    /// What makes `claim` so, back to the robots' own acts, and ending with the claim.
    pub fn origin(&self, claim: Claim) -> Vec<NodeIndex> {
        self.claims.get(&claim).map_or(Vec::new(), |&node| self.origin_of(node))
    }

    fn origin_of(&self, node: NodeIndex) -> Vec<NodeIndex> {
        let mut story = post_order([node], |node| self.causes(node));
        story.pop();
        [self.causes_first(story), vec![node]].concat()
    }

    /// What is told to account for `node`: for a fact its causes, and for a robot's act how it came back in time.
    fn causes(&self, node: NodeIndex) -> Vec<NodeIndex> {
        let mut causes = self.linked(node, Incoming, &CAUSES);
        // One trigger is cause enough.
        causes.extend(self.linked(node, Incoming, &[Link::Trigger]).first());
        causes.extend(self.ways_back.get(&node).filter(|_| !self.graph[node].goes_back()));
        causes.extend(self.near_miss(node));
        causes
    }

    /// Reorders `story` so that, loops apart, each event follows its causes and its robot's earlier events.
    fn causes_first(&self, story: Vec<NodeIndex>) -> Vec<NodeIndex> {
        let mut told = BTreeSet::new();
        told.extend(story.iter().copied());
        let robot = |node: NodeIndex| self.graph[node].actor.map(|actor| actor.robot);
        post_order(story, |node| {
            let mut causes: Vec<_> =
                self.graph.neighbors_directed(node, Incoming).filter(|cause| told.contains(cause)).collect();
            causes.extend(
                told.range(..node).next_back().filter(|&&before| robot(node).is_some() && robot(before) == robot(node)),
            );
            causes.order_by_key(|&cause| (self.graph[cause].tick, cause));
            causes
        })
    }

    /// The robot's act that makes `claim` so, unless it is so for want of one.
    pub fn doer(&self, claim: Claim) -> Option<NodeIndex> {
        self.doers(claim).pop()
    }

    /// All such acts, in the order in which they are told.
    pub fn doers(&self, claim: Claim) -> Vec<NodeIndex> {
        let origin = self.origin(claim);
        let is_for_want = origin.iter().any(|&node| matches!(self.graph[node].kind, Kind::Absence { .. }));
        origin.into_iter().filter(|node| !is_for_want && self.is_cause(*node)).collect()
    }

    /// Whether `node` is an act that some fact in the graph comes from.
    pub fn is_cause(&self, node: NodeIndex) -> bool {
        !self.linked(node, Outgoing, &[Link::Trigger, Link::Handling]).is_empty()
    }

    /// For a signal that nothing turns on at a tick, the trigger that comes closest in time.
    pub fn near_miss(&self, node: NodeIndex) -> Option<NodeIndex> {
        let Kind::Absence { fact: Fact::Signal { signal, tick }, .. } = self.graph[node].kind else { return None };
        let now = (signal, Some(tick), node);
        let around = [self.triggers.range(..now).next_back(), self.triggers.range(now..).next()];
        let own = around.into_iter().flatten().filter(|trigger| trigger.0 == signal);
        own.min_by_key(|trigger| trigger.1.map(|at| at.abs_diff(tick))).map(|trigger| trigger.2)
    }

    /// How robots meet the `premises`, what they do about them, and how that makes `claim` so.
    pub fn consequence(&self, premises: &[Claim], claim: Claim) -> Vec<NodeIndex> {
        let mut readers: Vec<_> = premises.iter().flat_map(|&premise| self.readers(premise)).collect();
        readers.order();
        // Of many facts that only let a robot go on its way, the one to tell is that which the claim is about.
        if readers.len() > MOST_READERS {
            let own = self.readers(claim.negated()).first().copied();
            let steers = |reader: NodeIndex| {
                !self.branches(reader).is_empty() || self.crashes.values().any(|&crash| crash == reader)
            };
            let first = own.filter(|own| readers.contains(own)).unwrap_or(readers[0]);
            readers.retain(|&reader| reader == first || steers(reader));
        }
        let origin = self.origin(claim);
        let is_for_want = origin.iter().any(|&node| matches!(self.graph[node].kind, Kind::Absence { .. }));
        let mut story = Vec::new();
        for &reader in &readers {
            story.push(reader);
            for branch in self.branches(reader) {
                story.extend(self.ways_back.get(&branch).filter(|&&jump| jump > reader));
                story.push(branch);
            }
            story.extend(self.graph[reader].actor.and_then(|actor| self.crashes.get(&actor.robot)));
            story.extend(is_for_want.then(|| self.end_of_program(reader)).flatten());
        }
        story.extend(origin.iter().filter(|&&node| self.graph[node].actor.is_some()));
        story.order();
        story.extend(origin);
        without_repeats(story)
    }

    /// Where the program of the robot of `node` ends, if it takes no other look first.
    fn end_of_program(&self, node: NodeIndex) -> Option<NodeIndex> {
        let later = (node.index() + 1..self.graph.node_count()).map(NodeIndex::new);
        let goes_on = |&node: &NodeIndex| !matches!(self.graph[node].kind, Kind::Look { .. } | Kind::Start { .. });
        later.take_while(goes_on).find(|&node| matches!(self.graph[node].kind, Kind::Idle { .. }))
    }

    /// The fact by which a robot crashes, if `node` is such a crash.
    pub fn cause_of_crash(&self, node: NodeIndex) -> Option<Claim> {
        let cause = self.linked(node, Incoming, &[Link::Door, Link::Box]).pop()?;
        match (self.graph[node].kind, self.graph[cause].kind) {
            (Kind::End { .. }, Kind::Fact { fact, value } | Kind::Supposed { fact, value }) => {
                Some(Claim { fact, value })
            }
            _ => None,
        }
    }

    /// What `robot` does in place of making a fact so: its `near_miss`, or else how its life ends. Boxes are told by
    /// the last that it moves, and by those that nobody gets hold of.
    pub fn attempt(&self, robot: usize, near_miss: Option<NodeIndex>) -> Vec<NodeIndex> {
        let is_own = |&node: &NodeIndex| self.graph[node].actor.is_some_and(|actor| actor.robot == robot);
        let Some(end) = self.graph.node_indices().rfind(is_own) else { return Vec::new() };
        let latest = |is_it: fn(Kind) -> bool| self.past(end).find(|&node| is_it(self.graph[node].kind));
        let harm = self.crashes.get(&robot).copied();
        let last = near_miss.or(harm).or_else(|| latest(|kind| matches!(kind, Kind::Idle { .. }))).unwrap_or(end);
        let mut story = vec![last];
        story.extend(self.ways_back.get(&last));
        story.extend(harm);
        if near_miss.is_none() {
            story.extend(latest(|kind| matches!(kind, Kind::Grab { .. } | Kind::Drop { .. })));
            story.extend(latest(|kind| matches!(kind, Kind::Bump { .. })));
            story.extend(self.futile_reaches());
        }
        story.order();
        without_repeats(story)
    }

    /// The crash or fault of the robot that has `crashed`, or else the first missed target.
    pub fn failure(&self, crashed: Option<usize>) -> Option<NodeIndex> {
        let missed = || self.graph.node_indices().find(|&node| self.graph[node].kind == Kind::Missed);
        crashed.and_then(|robot| self.crashes.get(&robot).copied()).or_else(missed)
    }

    /// The last decisions before `failure`, and the meeting with the fact at which a won timeline parts from this.
    pub fn loss(&self, failure: NodeIndex, parting: Option<Claim>) -> Vec<NodeIndex> {
        // A missed target is told by the robot that ends nearest to it.
        let miss = |&end: &NodeIndex| Some(self.graph[end].cell?.distance(self.graph[failure].cell?));
        let end = self.linked(failure, Incoming, &[Link::Absence]).into_iter().min_by_key(miss).unwrap_or(failure);
        let mut turns: Vec<_> = parting.and_then(|claim| self.readers(claim).first().copied()).into_iter().collect();
        let mut lived: FxHashSet<_> = turns.iter().flat_map(|&reader| self.branches(reader)).collect();
        let decides = |&node: &NodeIndex| {
            matches!(self.graph[node].kind, Kind::Bump { .. })
                || !self.linked(node, Outgoing, &[Link::Sight]).is_empty()
        };
        turns.extend(self.past(end).filter(decides).take(LAST_DECISIONS));
        turns.extend(self.past(end).filter(|&node| self.is_blind(node)).last());
        turns.extend(self.ways_back.get(&end).copied());
        let idle = self.past(end).find(|&node| matches!(self.graph[node].kind, Kind::Idle { .. }));
        turns.extend(idle.into_iter().chain((end == failure || idle.is_none()).then_some(end)));
        lived.extend(self.past(end));
        turns.extend(self.futile_reaches());
        // A look also steers the robot's copies, which have no part in its failure.
        let branches: Vec<_> = turns.iter().flat_map(|&turn| self.branches(turn)).collect();
        turns.extend(branches.into_iter().filter(|branch| lived.contains(branch)));
        turns.order();
        let mut story = Vec::new();
        for &turn in &turns {
            for fact in self.linked(turn, Incoming, &[Link::Door, Link::Box]) {
                // That no box ever was where a robot reaches for one goes without saying.
                let is_plain = !self.linked(fact, Incoming, &[Link::Absence]).is_empty();
                if !(is_plain && matches!(self.graph[turn].kind, Kind::Reach { .. })) {
                    story.extend(self.origin_of(fact));
                }
            }
            story.push(turn);
        }
        story.retain(|&node| node != failure);
        let mut story = self.causes_first(story);
        story.push(failure);
        story
    }

    /// Whether `node` is a conditional that comes before any look.
    fn is_blind(&self, node: NodeIndex) -> bool {
        matches!(self.graph[node].kind, Kind::Branch { .. }) && self.linked(node, Incoming, &[Link::Sight]).is_empty()
    }

    /// The first `grab` and the first `drop` that move no box. A player seldom means them to.
    fn futile_reaches(&self) -> impl Iterator<Item = NodeIndex> {
        [false, true].into_iter().filter_map(|wanted| {
            let is_it =
                |&node: &NodeIndex| matches!(self.graph[node].kind, Kind::Reach { drops, .. } if drops == wanted);
            self.graph.node_indices().find(is_it)
        })
    }

    /// The doors that robots meet, with their causes, and the targets that they reach.
    pub fn success(&self) -> Vec<NodeIndex> {
        let mut turns = Vec::new();
        for node in self.graph.node_indices() {
            let facts = self.linked(node, Incoming, &[Link::Door]);
            if !facts.is_empty() || self.graph[node].kind == Kind::Target || self.graph[node].goes_back() {
                turns.extend(facts.into_iter().chain([node]).chain(self.branches(node)));
            }
        }
        self.causes_first(post_order(turns, |node| self.causes(node)))
    }

    /// A loop's cycle without the events that merely lie on a robot's way, beginning after its first fact.
    pub fn cycle(&self, told: &Loop) -> Vec<NodeIndex> {
        let (mut story, mut way_back) = (Vec::new(), None);
        let in_world = |at: usize| self.graph[told.cycle[at % told.cycle.len()]].actor.is_none();
        for at in 1..=told.cycle.len() {
            let node = told.cycle[at % told.cycle.len()];
            if in_world(at - 1) || in_world(at) || in_world(at + 1) {
                story.extend(way_back.take());
                story.push(node);
                story.extend(self.branches(node).into_iter().filter(|node| told.members.binary_search(node).is_ok()));
            } else if self.graph[node].goes_back() {
                way_back = Some(node);
            }
        }
        without_repeats(story)
    }
}
