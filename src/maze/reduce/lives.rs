//! Every robot's actions in the order lived, as a graph beside the graph of runs, for queries in a robot's own time.
//!
//! Its vertices are the moves that were unrolled, and its edges the ways in which they can turn out. Robots that are
//! in the same move act alike, so in a timeline a robot's life is a path from a start along edges whose nodes are
//! reached. Such paths part where a portal makes copies.
//!
//! Invariant: the edges out of a move are side by side, and come after all the edges into it.

use rustc_hash::FxHashMap;

use crate::base::limits::room_of;
use crate::engine::unroll::NodeId;
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::{Action, Program};
use crate::maze::level::Level;
use crate::maze::rules::action::{self, End, Move, Source, State};

/// A place in [`Lives::moves`].
pub(crate) type MoveId = u32;

/// `count` like actions, `stride` ticks apart. A robot's start is an edge from no move, with no action in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lived {
    pub from: Option<MoveId>,
    /// The robot's next move, unless its life ends here.
    pub to: Option<MoveId>,
    pub node: NodeId,
    pub cell: Cell,
    pub tick: Tick,
    pub count: u32,
    pub stride: i32,
    pub action: Action,
    /// Lines count from 1. An idle robot is on line 0.
    pub line: u32,
    pub saw: Option<Sight>,
    pub holding: bool,
    pub goes_back: bool,
    pub crashes: bool,
}

const _: () = assert!(crate::base::bounds::TICK < i32::MAX as Tick, "a stride is a time portal's shift plus one");

impl Lived {
    /// The tick of one of its actions, counted from 0.
    pub fn tick_of(&self, repeat: u32) -> Tick {
        self.tick + Tick::from(repeat) * Tick::from(self.stride)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Lives {
    /// For each move, the node that says whether some robot makes it.
    pub moves: Vec<NodeId>,
    pub edges: Vec<Lived>,
    /// The moves that are scheduled and have not been taken.
    waiting: FxHashMap<Move, MoveId>,
    taken: Option<MoveId>,
}

impl Lives {
    pub(super) fn start(&mut self, state: &State) {
        self.edges.push(Lived {
            from: None,
            to: None,
            node: NodeId::ROOT,
            cell: state.cell,
            tick: state.tick,
            count: 0,
            stride: 0,
            action: Action::Sleep,
            line: 0,
            saw: None,
            holding: false,
            goes_back: false,
            crashes: false,
        });
    }

    /// Notes that the latest edge leads to `moved`.
    pub(super) fn lead_to(&mut self, moved: Move) {
        let id = *self.waiting.entry(moved).or_insert_with(|| {
            self.moves.push(NodeId::ROOT);
            self.moves.len() as MoveId - 1
        });
        self.edges.last_mut().into_iter().for_each(|edge| edge.to = Some(id));
    }

    /// Notes that the next edges come out of `moved`, which is made where `node` is reached.
    pub(super) fn take(&mut self, moved: &Move, node: NodeId) {
        self.taken = self.waiting.remove(moved);
        debug_assert!(self.taken.is_some(), "equal moves merge, so each is taken once");
        self.taken.into_iter().for_each(|id| self.moves[id as usize] = node);
    }

    /// Notes that the move turns out, `count` times over, with the robot as `after`.
    pub(super) fn turn_out(
        &mut self,
        (level, program): (&Level, &Program),
        (moved, count): (&Move, u32),
        (after, end): (&State, Option<End>),
        node: NodeId,
    ) {
        let (State { cell, tick, .. }, outcome) = (moved.state, moved.outcome(after, end));
        let mut edge = Lived {
            from: self.taken,
            to: None,
            node,
            cell,
            tick,
            count: if outcome.crashed { 1 } else { count },
            stride: action::idle_stride(level.tile(cell), tick).filter(|_| count > 1).unwrap_or(0) as i32,
            action: moved.action,
            line: if let Source::Statement(pc) = moved.source { program.code().at(pc).span.line } else { 0 },
            saw: outcome.saw,
            holding: after.holding,
            goes_back: false,
            crashes: outcome.crashed,
        };
        edge.goes_back = after.tick < edge.tick_of(edge.count - 1);
        self.edges.push(edge);
    }

    /// Adds the lives of another graph, whose nodes have been `moved`.
    pub(super) fn graft(&mut self, other: Lives, moved: impl Fn(NodeId) -> NodeId) {
        let offset = self.moves.len() as MoveId;
        let shifted = |id: Option<MoveId>| id.map(|id| id + offset);
        let grafted =
            |edge: Lived| Lived { from: shifted(edge.from), to: shifted(edge.to), node: moved(edge.node), ..edge };
        self.edges.extend(other.edges.into_iter().map(grafted));
        self.moves.extend(other.moves.into_iter().map(&moved));
    }

    pub fn bytes(&self) -> usize {
        room_of(&self.moves) + room_of(&self.edges) + 2 * self.waiting.capacity() * size_of::<(Move, MoveId)>()
    }
}
