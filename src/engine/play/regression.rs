//! Decisions for the solver that chain backward from the goals (Rintanen, "Planning as Satisfiability: Heuristics", 2012).
//!
//! A *need* is a literal that is true on the trail and has yet to be accounted for. An OR that holds needs one of its
//! operands, and if none holds yet, one is decided. An OR that doesn't hold needs the opposite of each, and a fact that is
//! read needs its definition. That an event *doesn't* happen needs nothing.
//!
//! What an act reads is seen to before the way to its actor. By then unit propagation has ruled out the actors that can't
//! follow the acts that are fixed, so the way back between two of those seldom meets a conflict. The goal takes its latest
//! support, which leaves the whole horizon to the rest. Any other need takes its cheapest, by the additive heuristic
//! (Bonet and Geffner, 2001).
//!
//! It only orders decisions, so it can't change an answer.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::encoding::Encoding;
use crate::engine::rules::wires::{Input, Wires};
use crate::engine::sat::allsat::{AllSat, Guide};

/// The costs see through so many facts, each caused by an act that reads the next.
const PASSES: usize = 3;

/// What is known of one literal.
#[derive(Clone, Copy, Default)]
struct Mark {
    role: Role,
    /// About how many choices make it true.
    cost: f32,
    /// The fewest choices that lead to its actor, or to the latest actor that it asks about.
    depth: u32,
    /// The latest walk that came to it.
    walk: u32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Gate,
    /// An event doesn't happen, or a choice isn't taken.
    Given,
    Choice,
    Actor,
    /// A fact is read so, and this is its definition.
    Read(Lit),
}

pub(super) struct Regression {
    circuit: Circuit,
    marks: Vec<Mark>,
    /// Each with whether it is the goal or stands for it.
    roots: Vec<(Lit, bool)>,
    needs: Vec<(Lit, bool)>,
    /// The actors that are needed, the latest first.
    actors: BinaryHeap<(u32, Lit)>,
    /// How often it has started over.
    walk: u32,
}

impl Regression {
    /// The `others` must hold beside the goal. `depths` has that of each actor.
    pub fn new(
        encoding: &Encoding<Input>,
        wires: &Wires,
        others: impl Iterator<Item = Lit>,
        depths: impl Iterator<Item = usize>,
    ) -> Regression {
        let mut marks = vec![Mark::default(); 2 * encoding.circuit.wires()];
        for (reached, depth) in wires.reached.iter().zip(depths) {
            marks[reached.index()] = Mark { role: Role::Actor, depth: depth as u32, ..Mark::default() };
        }
        wires.events.iter().for_each(|&happens| marks[(!happens).index()].role = Role::Given);
        for unknown in &encoding.unknowns {
            let roles = match (unknown.fact, unknown.definition) {
                (Input::Choice(..), _) => [Role::Choice, Role::Given],
                (Input::Fact(_), Some(definition)) => [Role::Read(definition), Role::Read(!definition)],
                (Input::Fact(_), None) => [Role::Given; 2],
            };
            [marks[unknown.input.index()].role, marks[(!unknown.input).index()].role] = roles;
        }
        let roots = others.map(|other| (other, false)).chain([(encoding.won, true)]).collect();
        Regression {
            circuit: encoding.circuit.clone(),
            marks,
            roots,
            needs: Vec::new(),
            actors: BinaryHeap::new(),
            walk: 0,
        }
    }

    /// Works out the costs and depths, given what holds before any decision.
    fn estimate(&mut self, search: &AllSat) {
        let Regression { circuit, marks, .. } = self;
        for wire in (0..PASSES).flat_map(|_| 0..circuit.wires()) {
            let (gate, operands) = (Lit::of_wire(wire), circuit.operands(wire));
            let one = operands.iter().map(|operand| marks[operand.index()].cost).fold(f32::INFINITY, f32::min);
            let all = operands.iter().map(|&operand| marks[(!operand).index()].cost).sum();
            for (lit, of_gate) in [(gate, one), (!gate, all)] {
                let own = marks[lit.index()];
                let cost = match own.role {
                    _ if search.value(lit) == Some(false) => f32::INFINITY,
                    Role::Given => 0.0,
                    Role::Choice => 1.0,
                    Role::Read(definition) => marks[definition.index()].cost,
                    Role::Gate | Role::Actor => of_gate,
                };
                let depths = operands.iter().map(|operand| marks[operand.is(lit == gate).index()].depth);
                let depth = depths.max().filter(|_| own.role == Role::Gate).unwrap_or(own.depth);
                marks[lit.index()] = Mark { cost, depth, ..own };
            }
        }
    }

    fn add(&mut self, need: Lit, is_goal: bool) {
        let mark = &mut self.marks[need.index()];
        if std::mem::replace(&mut mark.walk, self.walk) == self.walk {
            return;
        }
        match mark.role {
            Role::Given | Role::Choice => {}
            Role::Actor => self.actors.push((mark.depth, need)),
            Role::Gate | Role::Read(_) => self.needs.push((need, is_goal)),
        }
    }
}

impl Guide for Regression {
    fn start_over(&mut self, search: &AllSat) {
        if self.walk == 0 {
            self.estimate(search);
        }
        self.walk += 1;
        self.needs.clear();
        self.actors.clear();
        (0..self.roots.len()).for_each(|at| self.add(self.roots[at].0, self.roots[at].1));
    }

    fn decision(&mut self, search: &AllSat) -> Option<Lit> {
        loop {
            let (need, is_goal) = self.needs.pop().or_else(|| Some((self.actors.pop()?.1, false)))?;
            if let Role::Read(definition) = self.marks[need.index()].role {
                self.add(definition, false);
            } else if need.is_negated() {
                for at in 0..self.circuit.operands(need.wire()).len() {
                    self.add(!self.circuit.operands(need.wire())[at], is_goal);
                }
            } else {
                let rank = |operand: &Lit| {
                    let Mark { cost, depth, .. } = self.marks[operand.index()];
                    // The bits of floats that aren't negative are in their order.
                    (search.value(*operand).is_none(), Reverse(is_goal.then_some(depth)), cost.abs().to_bits())
                };
                let possible =
                    self.circuit.operands(need.wire()).iter().filter(|&&lit| search.value(lit) != Some(false));
                let Some(support) = possible.copied().min_by_key(rank) else { continue };
                self.add(support, is_goal);
                if search.value(support).is_none() {
                    return Some(support);
                }
            }
        }
    }
}
