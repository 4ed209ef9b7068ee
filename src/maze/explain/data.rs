//! An explanation, as data with no wording.

use petgraph::graph::NodeIndex;
use serde::{Deserialize, Serialize};

use super::event::{CausalGraph, Event};
use super::node_link;
use crate::base::diagnostic::Span;
use crate::engine::explain::cycles::Loop;
use crate::maze::check::{Discrepancy, Verdict};
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::{Robot, StepId, Timeline};

/// How many cases of a paradox are told in full.
pub(super) const MOST_TOLD_CASES: usize = 4;

/// Why a program has its verdict in a level.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Explanation {
    /// The verdict.
    pub verdict: Verdict,
    /// The level.
    pub level: Level,
    /// The program, into whose source every span points.
    pub program: Program,
    /// A won timeline for a win, and a lost one for a loss.
    pub timeline: Option<Timeline>,
    /// The causal graph of that timeline. For a paradox it is empty, and each case has its own.
    #[serde(with = "node_link")]
    #[cfg_attr(feature = "schemars", schemars(with = "node_link::NodeLinkGraph"))]
    pub graph: CausalGraph,
    /// The causal loops of that graph.
    pub loops: Vec<Loop>,
    /// For a loss, what goes wrong.
    pub loss: Option<Loss>,
    /// For a paradox, why no run is consistent. For a win, why no lost run is.
    pub refutation: Refutation,
    /// For a win, the code that runs in no timeline and yet can't be removed.
    pub needed: Vec<Needed>,
    /// The further pieces of such code, whose evidence is left out to keep within the memory budget.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_needed: Vec<Span>,
    /// For a recording that no timeline bears out, what turns out otherwise.
    pub discrepancy: Option<Discrepancy>,
    /// What to do about a paradox, or about a loss that hangs on one, if a program was found that wins by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
}

/// A way to win. Some program that follows it has passed the ordinary check.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's text says what its fields are")]
pub enum Advice {
    /// Don't let the `act` that refutes a case have its effect at `tick`.
    #[non_exhaustive]
    Avoid { act: Event, tick: Tick },
    /// Bring `claim` about. If no case supposes it, the `attempt` is what the program would do if it were so.
    #[non_exhaustive]
    MakeTrue { claim: Claim, attempt: Option<Attempt> },
    /// Win in the timeline where `claim` holds, too.
    #[non_exhaustive]
    WinToo { claim: Claim },
    /// Leave no timeline in which `claim` holds.
    #[non_exhaustive]
    RuleOut { claim: Claim },
}

/// A lost timeline, cut down to what loses it. The indices are into [`Explanation::graph`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Loss {
    /// The crash or fault that may have caused the others, or else the first, or else the first missed target.
    #[cfg_attr(feature = "schemars", schemars(with = "u32"))]
    pub failure: NodeIndex,
    /// The turning points on the way to it, in the order lived, ending with the failure.
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<u32>"))]
    pub story: Vec<NodeIndex>,
    /// Whether some other timeline was found that is won.
    pub can_be_won: bool,
    /// Whether one may be. It differs from `can_be_won` only where the runs were too many to go through.
    #[serde(default)]
    pub may_be_won: bool,
    /// The first fact that robots read here and that is otherwise in one such timeline, with its value here.
    pub parting: Option<Claim>,
}

/// A proof by cases that certain runs contradict themselves: all runs for a paradox, and the lost ones for a win.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Refutation {
    /// The proof holds when only these facts must have causes, and fails if any one of them need not.
    ///
    /// What nothing could change counts as part of the map, and is never cited: a signal with no source is off, and
    /// no box is on a cell to which no run brings one. A win cites nothing if no fact is ever in doubt.
    pub facts: Vec<Fact>,
    /// Those of the facts that come out the same whatever is supposed.
    pub settled: Vec<Claim>,
    /// The cases, the most telling first.
    pub cases: Vec<Case>,
    /// Whether the cases may leave some runs out. At most 16 are tried, and there are none if the would-be runs are too
    /// many. The facts of such a paradox are then found among the runs that the solver could not rule out beforehand.
    pub truncated: bool,
    /// Whether no run is left out once each case also stands for those that are [`alike`](Case::alike).
    #[serde(default)]
    pub is_exhaustive: bool,
}

/// A would-be timeline: some facts are supposed, and the run that follows refutes one of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Case {
    /// What is supposed.
    pub supposed: Vec<Claim>,
    /// Whether the last supposition only decides how the refuting comes about. Another case then has its opposite.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_half: bool,
    /// Like suppositions, about other ticks or other boxes in the way, each of which leads straight to its opposite.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alike: Vec<Claim>,
    /// What follows, in order. The last is the opposite of [`contradicted`](Case::contradicted).
    pub consequences: Vec<Inference>,
    /// The supposition that fails.
    pub contradicted: Claim,
    /// The first step that relies on that supposition.
    pub relied_on_at: Option<StepId>,
    /// The step that refutes it. There is none if it fails because something doesn't happen.
    pub refuted_at: Option<StepId>,
    /// One run under these suppositions.
    pub robots: Vec<Robot>,
    /// Every fact that the run reads, as it reads it, in the order of play.
    pub reads: Vec<Reading>,
    /// The causal graph of the run.
    #[serde(with = "node_link")]
    #[cfg_attr(feature = "schemars", schemars(with = "node_link::NodeLinkGraph"))]
    pub graph: CausalGraph,
    /// For the first cases of a paradox, what becomes of the robot that could have made the supposition true.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Attempt>,
    /// The run in a world that is as its robots suppose, for drawing. It is no timeline, so no user may get it.
    #[serde(skip)]
    pub(crate) playback: Option<Timeline>,
}

impl Case {
    /// The events by which its supposition is refuted.
    pub(super) fn last_story(&self) -> impl DoubleEndedIterator<Item = &Event> {
        let story = self.consequences.last().into_iter().flat_map(|inference| &inference.story);
        story.filter_map(|&node| self.graph.node_weight(node))
    }

    /// The event at the step that refutes it.
    pub(super) fn refuting_act(&self) -> Option<&Event> {
        self.last_story().find(|event| event.acts() && event.step == self.refuted_at)
    }

    /// What it supposes, without what sets it apart from its other half.
    pub(crate) fn shared_suppositions(&self) -> &[Claim] {
        &self.supposed[..self.supposed.len().saturating_sub(usize::from(self.is_half))]
    }
}

/// A run in which a supposition is taken on trust, and no door or box stops a robot unless it is supposed to.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Attempt {
    /// What no robot makes true even so: the supposition, or something that it needs.
    pub wanted: Claim,
    /// Of the cells where that can be done, the one that a robot comes nearest to.
    pub place: Cell,
    /// The step at which it does, if it doesn't get there.
    pub nearest_step: Option<StepId>,
    /// The run.
    pub robots: Vec<Robot>,
    /// Its causal graph.
    #[serde(with = "node_link")]
    #[cfg_attr(feature = "schemars", schemars(with = "node_link::NodeLinkGraph"))]
    pub graph: CausalGraph,
    /// What the robot that comes nearest does instead, as indices into that graph.
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<u32>"))]
    pub story: Vec<NodeIndex>,
}

/// A fact as one step of a [`Case`] reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reading {
    /// The fact, with the value that the robot acts on.
    pub claim: Claim,
    /// The step that reads it.
    pub step: StepId,
}

/// One step of the argument in a [`Case`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Inference {
    /// What follows.
    pub claim: Claim,
    /// The suppositions and earlier consequences from which it follows, given the settled facts.
    pub because: Vec<Claim>,
    /// How it comes about in the case's run, as indices into [`Case::graph`].
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<u32>"))]
    pub story: Vec<NodeIndex>,
    /// Whether the claim may come about otherwise in other runs of the case. If not, they all have the story's events.
    #[serde(default)]
    pub is_example: bool,
}

/// Code that runs in no timeline, but without which the program loses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Needed {
    /// Some statements in a row, or a whole conditional whose block never runs.
    pub span: Span,
    /// The program without that code. Its lines keep their numbers.
    pub without: Program,
    /// A lost timeline of that program.
    pub lost: Timeline,
    /// The first fact that robots read there and that is otherwise in the won timeline, with its value there.
    pub parting: Option<Claim>,
}
