//! Enumerates the models of a formula by conflict-driven clause learning, with chronological backtracking in place of
//! blocking clauses (Gebser, Kaufmann, Neumann and Schaub, "Conflict-Driven Answer Set Enumeration", 2007).
//!
//! varisat can't do this: it starts each call from nothing, and is not `Send`, so no iterator could hold it.
//!
//! After a model the last decision is *flipped*: its opposite is assigned one level lower, with no reason. That literal
//! is the only record of what has been enumerated, so no backjump or restart may undo it, and the levels up to it are
//! *frozen*. A conflict on a frozen level flips that level's decision in turn. Learning never resolves on a literal
//! without a reason, so each learnt clause follows from the formula alone and may be forgotten. Memory stays flat.
//!
//! With a projection, its variables are decided first, and a model flips the last decision among them.

use super::propagation::{Assignment, ClauseId, Propagation};
use super::vsids::Vsids;
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::Lit;
use crate::engine::encode::cnf::Cnf;

struct Config {
    /// The factor by which the activity of variables fades at each conflict.
    decay: f32,
    /// The conflicts between two restarts are this times a term of Luby's sequence.
    restart_unit: u64,
    /// The learnt clauses at which half are first forgotten, how that limit grows each time, and where it stops.
    first_limit: usize,
    limit_step: usize,
    last_limit: usize,
}

const CONFIG: Config =
    Config { decay: 0.95, restart_unit: 128, first_limit: 1000, limit_step: 100, last_limit: 20_000 };

const NO_VARIABLE: u32 = u32::MAX;

/// Where a search has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Found {
    Model,
    NoMore,
    /// Its work is used up, and it can go on.
    NothingYet,
}

/// Proposes decisions, by what it knows of the problem.
pub(crate) trait Guide {
    /// Some of the trail has been undone since the last decision, or there has been none.
    fn start_over(&mut self, search: &AllSat);
    /// A literal of a wire that has no [value](AllSat::value) yet. With none, the most active variable is decided.
    fn decision(&mut self, search: &AllSat) -> Option<Lit>;
}

pub(crate) struct AllSat {
    /// The wire of each variable. The literals below name variables.
    wires: Vec<u32>,
    /// The variable of each wire.
    variables: Vec<u32>,
    is_shown: Vec<bool>,
    core: Propagation,
    /// For the variables that are shown, and for the others.
    orders: [Vsids; 2],
    phases: Vec<bool>,
    /// Learnt clauses of one literal. Each is assigned again when a flip undoes it.
    units: Vec<Lit>,
    frozen: usize,
    /// How much of the trail is as it was at the previous model.
    unchanged: usize,
    has_backtracked: bool,
    state: Found,
    seen: Vec<bool>,
    learnt: usize,
    most_learnt: usize,
    conflicts: u64,
    restarts: u64,
    until_restart: u64,
}

impl AllSat {
    /// Models that agree on all wires that are `shown` count as one.
    pub fn new(cnf: &Cnf, shown: impl Fn(usize) -> bool, meter: &Meter) -> Result<AllSat, Stop> {
        let variables = cnf.wires.len();
        let mut search = AllSat {
            wires: cnf.wires.clone(),
            variables: vec![NO_VARIABLE; cnf.wires.last().map_or(0, |&last| last as usize + 1)],
            is_shown: cnf.wires.iter().map(|&wire| shown(wire as usize)).collect(),
            core: Propagation::new(variables),
            orders: [Vsids::new(variables), Vsids::new(variables)],
            phases: vec![false; variables],
            units: Vec::new(),
            frozen: 0,
            unchanged: 0,
            has_backtracked: true,
            state: Found::NothingYet,
            seen: vec![false; variables],
            learnt: 0,
            most_learnt: CONFIG.first_limit,
            conflicts: 0,
            restarts: 0,
            until_restart: CONFIG.restart_unit,
        };
        for (variable, &wire) in cnf.wires.iter().enumerate() {
            search.variables[wire as usize] = variable as u32;
            search.orders[usize::from(!search.is_shown[variable])].insert(variable);
        }
        let mut clause = Vec::new();
        for given in cnf.clauses.iter() {
            meter.work(1 + given.len())?;
            clause.clear();
            clause.extend(given.iter().filter_map(|&lit| search.of_variable(lit)));
            clause.sort_unstable();
            clause.dedup();
            match clause[..] {
                [] => search.state = Found::NoMore,
                [unit] if search.core.is_true(!unit) => search.state = Found::NoMore,
                [unit] if search.core.is_true(unit) => {}
                [unit] => search.core.assign(unit, None),
                _ => _ = search.core.add(&clause, 0),
            }
        }
        search.core.work = 4 * cnf.clauses.literals().len() as u64;
        Ok(search)
    }

    fn of_variable(&self, lit: Lit) -> Option<Lit> {
        let variable = self.variables.get(lit.wire()).filter(|&&variable| variable != NO_VARIABLE)?;
        Some(Lit::of_wire(*variable as usize).is(!lit.is_negated()))
    }

    /// What the trail makes a literal of a wire. A wire that is no variable counts as false, as the constant is.
    pub fn value(&self, lit: Lit) -> Option<bool> {
        let Some(own) = self.of_variable(lit) else { return Some(lit.is_negated()) };
        self.core.is_assigned(own).then(|| self.core.is_true(own))
    }

    /// In visits to a watch or a literal.
    pub fn work(&self) -> u64 {
        self.core.work
    }

    pub fn conflicts(&self) -> u64 {
        self.conflicts
    }

    pub fn bytes(&self) -> usize {
        self.core.bytes()
    }

    /// The model that was just found, as literals of wires, in the order of assignment and from the `first` on.
    pub fn model(&self, first: usize) -> impl Iterator<Item = Lit> {
        let of_wire = |lit: &Lit| Lit::of_wire(self.wires[lit.wire()] as usize).is(!lit.is_negated());
        self.core.trail[first..].iter().map(of_wire)
    }

    /// How many literals that model has in common with the previous one, from the start. The next is shown, and opposite.
    pub fn unchanged(&self) -> usize {
        self.unchanged
    }

    /// Goes on to the next model, for about as much `work` at most.
    pub fn search(&mut self, work: u64, meter: &Meter) -> Result<Found, Stop> {
        self.search_by(None, work, meter)
    }

    /// The same, with no projection. The `guide` takes turns with VSIDS, a restart each, since it can't learn.
    pub fn search_by(&mut self, mut guide: Option<&mut dyn Guide>, work: u64, meter: &Meter) -> Result<Found, Stop> {
        if self.state == Found::Model {
            let is_shown = |&start: &usize| self.is_shown[self.core.trail[start].wire()];
            self.unchanged = usize::MAX;
            self.flip(self.core.levels.partition_point(is_shown));
        }
        let end = self.core.work.saturating_add(work);
        while self.state == Found::NothingYet && self.core.work < end {
            let before = self.core.work;
            match self.core.propagate() {
                Some(_) if self.core.levels.len() == self.frozen => self.flip(self.frozen),
                Some(conflict) => {
                    self.conflicts += 1;
                    self.learn(conflict);
                    meter.afford(self.bytes())?;
                }
                None => self.decide(&mut guide),
            }
            meter.work(1 + (self.core.work - before) as usize / 8)?;
        }
        Ok(self.state)
    }

    /// Goes to the other side of the decision of `level`, under which everything has been enumerated.
    fn flip(&mut self, mut level: usize) {
        while let Some(below) = level.checked_sub(1) {
            let decision = self.core.trail[self.core.levels[below]];
            self.backtrack(below);
            (self.frozen, self.unchanged) = (below, self.unchanged.min(self.core.trail.len()));
            self.core.assign(!decision, None);
            if !self.units.iter().any(|&unit| self.core.is_true(!unit)) {
                for &unit in &self.units {
                    if !self.core.is_assigned(unit) {
                        self.core.assign(unit, None);
                    }
                }
                return self.state = Found::NothingYet;
            }
            level = below;
        }
        self.state = Found::NoMore;
    }

    fn backtrack(&mut self, level: usize) {
        self.has_backtracked = true;
        let AllSat { core, orders, phases, is_shown, .. } = self;
        core.backtrack(level, |lit| {
            phases[lit.wire()] = !lit.is_negated();
            orders[usize::from(!is_shown[lit.wire()])].insert(lit.wire());
        });
    }

    fn decide(&mut self, guide: &mut Option<&mut dyn Guide>) {
        if self.until_restart == 0 {
            self.restarts += 1;
            self.until_restart = CONFIG.restart_unit * luby(self.restarts + 1);
            self.backtrack(self.frozen);
        }
        if self.learnt >= self.most_learnt {
            self.learnt = self.core.reduce();
            self.most_learnt = (self.most_learnt + CONFIG.limit_step).min(CONFIG.last_limit).max(self.learnt * 5 / 4);
        }
        if self.core.trail.len() == self.wires.len() {
            return self.state = Found::Model;
        }
        let proposed = guide.as_mut().filter(|_| self.restarts.is_multiple_of(2)).and_then(|guide| {
            std::mem::take(&mut self.has_backtracked).then(|| guide.start_over(self));
            self.of_variable(guide.decision(self)?)
        });
        let AllSat { core, orders, phases, .. } = self;
        let most_active = || {
            let mut candidates = orders.iter_mut().flat_map(|order| std::iter::from_fn(|| order.pop()));
            let variable = candidates.find(|&variable| !core.is_assigned(Lit::of_wire(variable)))?;
            Some(Lit::of_wire(variable).is(phases[variable]))
        };
        if let Some(decision) = proposed.or_else(most_active) {
            core.work += 16;
            core.levels.push(core.trail.len());
            core.assign(decision, None);
        }
    }

    /// Learns from `conflict`, and jumps back to where that asserts a literal, or as near as the frozen levels allow.
    fn learn(&mut self, conflict: ClauseId) {
        let mut clause = self.analyze(conflict);
        let level_of = |lit: &Lit| self.core.assignments[lit.wire()].level;
        clause[1..].sort_unstable_by_key(|lit| std::cmp::Reverse(level_of(lit)));
        let glue = clause.chunk_by(|a, b| level_of(a) == level_of(b)).count() as u32;
        self.backtrack(self.frozen.max(clause.get(1).map_or(0, level_of) as usize));
        let reason = (clause.len() > 1).then(|| self.core.add(&clause, glue));
        self.units.extend((reason.is_none() && self.frozen > 0).then_some(clause[0]));
        self.core.assign(clause[0], reason);
        self.learnt += 1;
        self.until_restart = self.until_restart.saturating_sub(1);
        self.orders.iter_mut().for_each(|order| order.decay(CONFIG.decay));
    }

    /// The clause at the first unique implication point, which comes first in it, without the literals that the others
    /// imply by one reason.
    fn analyze(&mut self, conflict: ClauseId) -> Vec<Lit> {
        let AllSat { core, orders, seen, is_shown, .. } = self;
        let (mut clause, mut open, mut at, mut work) = (vec![Lit::FALSE], 0, core.trail.len(), 0);
        let (mut reason, mut pivot) = (Some(conflict), usize::MAX);
        while let Some(resolved) = reason {
            for &lit in core.clause(resolved) {
                let Assignment { level, .. } = core.assignments[lit.wire()];
                work += 4;
                if lit.wire() != pivot && level > 0 && !std::mem::replace(&mut seen[lit.wire()], true) {
                    orders[usize::from(!is_shown[lit.wire()])].bump(lit.wire());
                    if level as usize == core.levels.len() { open += 1 } else { clause.push(lit) }
                }
            }
            at = core.trail[..at].iter().rposition(|lit| seen[lit.wire()]).unwrap_or(0);
            (pivot, clause[0], open) = (core.trail[at].wire(), !core.trail[at], open - 1);
            seen[pivot] = false;
            reason = core.assignments[pivot].reason.filter(|_| open > 0);
        }
        let is_there = |lit: &Lit| seen[lit.wire()] || core.assignments[lit.wire()].level == 0;
        let is_implied =
            |lit: &Lit| core.assignments[lit.wire()].reason.is_some_and(|id| core.clause(id).iter().all(is_there));
        let minimized = clause[..1].iter().chain(clause[1..].iter().filter(|lit| !is_implied(lit))).copied().collect();
        clause.iter().for_each(|lit| seen[lit.wire()] = false);
        core.work += work + 8 * clause.len() as u64;
        minimized
    }
}

/// Term `n` of 1, 1, 2, 1, 1, 2, 4, …, counted from 1.
fn luby(mut n: u64) -> u64 {
    while !(n + 1).is_power_of_two() {
        n -= (1 << n.ilog2()) - 1;
    }
    n.div_ceil(2)
}
