//! Lists the timelines of one robot that carries boxes through time, by backtracking search over its life, with a trail
//! for undoing and an admissible bound for pruning.
//!
//! The graph of all runs must suppose a box on any floor cell at any tick, since the robot might later bring one
//! there. But boxes are conserved: each that is found where the events so far put none is a *debt*, which only a later
//! `drop` on that cell can pay. So this search tries every read both ways, and gives a branch up once it has more debts
//! than the program can drop boxes with the energy that is left, or a wrong read whose value is [final](Finality). That
//! is the only pruning, and it never prunes for want of a cause that could still come.
//!
//! What it may assume is in [`debts_need_drops`](crate::maze::analysis::Analysis::debts_need_drops).

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::limits::{Meter, Stop};
use crate::engine::unroll::Script;
use crate::maze::analysis::{Finality, Purpose};
use crate::maze::geometry::{Sight, Tick};
use crate::maze::lang::Program;
use crate::maze::lang::control::Control;
use crate::maze::lang::machine::{Machine, Next};
use crate::maze::level::Level;
use crate::maze::rules::action::{self, Move, State};
use crate::maze::rules::facts::{Claim, Fact, Surroundings, WorldEvent};
use crate::maze::rules::groups::{Group, Groups};
use crate::maze::timeline::history::{Answers, Bit, History};

/// How hard the search tries. None of this can change an answer: where it gives up, the unrolling goes on.
struct Tuning {
    /// The program states that are explored to bound the drops from one. A bound from fewer is only weaker.
    bounding_states: usize,
    /// The search grows exponentially with the drops in a life. With more than this it is seldom through.
    few_drops: u32,
    /// It then gets one in this many of its steps. From 1.
    slowdown: usize,
    /// A life with more reads and events than this is too long to search.
    longest_trail: usize,
}

const TUNING: Tuning = Tuning { bounding_states: 10_000, few_drops: 9, slowdown: 16, longest_trail: 2_000 };

/// The least that later actions must do to make the reads so far right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Owed {
    wrong_reads: u32,
    /// The wrong reads that nothing can make right.
    refuted: u32,
    puts: u32,
    takes: u32,
}

impl Owed {
    /// `reads` are sorted, so those of one cell come by rising tick. A stretch of them that find the same, and of
    /// which any is wrong, needs an event of its own: one that served two would spoil the read between them.
    fn by(reads: &[(Fact, bool)], past: &impl Answers, is_final: impl Fn(Claim) -> bool) -> Owed {
        let is_wrong = |&&(fact, value): &&(Fact, bool)| fact.tick().is_some() && past.holds(fact) != value;
        let boxes =
            |&(fact, value): &(Fact, bool)| if let Fact::Box { cell, .. } = fact { Some((cell, value)) } else { None };
        let mut owed = Owed::default();
        for stretch in reads.chunk_by(|a, b| boxes(a) == boxes(b)) {
            let wrong = stretch.iter().filter(is_wrong).count() as u32;
            let found_box = boxes(&stretch[0]).filter(|_| wrong > 0).map(|(_, value)| value);
            owed.wrong_reads += wrong;
            if wrong > 0 {
                let so_far = stretch.iter().filter(is_wrong).map(|&(fact, value)| Claim { fact, value: !value });
                owed.refuted += so_far.filter(|&claim| is_final(claim)).count() as u32;
            }
            owed.puts += u32::from(found_box == Some(true));
            owed.takes += u32::from(found_box == Some(false));
        }
        owed
    }

    fn replace(&mut self, old: Owed, new: Owed) {
        self.wrong_reads = self.wrong_reads + new.wrong_reads - old.wrong_reads;
        self.refuted = self.refuted + new.refuted - old.refuted;
        self.puts = self.puts + new.puts - old.puts;
        self.takes = self.takes + new.takes - old.takes;
    }
}

/// What has been read and caused in one group of facts, or with no group, the hidden bits that have been met.
#[derive(Clone, Default)]
struct Dealings {
    reads: Vec<(Fact, bool)>,
    caused: Rc<(Vec<WorldEvent>, History)>,
    owed: Owed,
}

/// The life so far, which can be taken back to any earlier length of `trail`.
struct Journal<'j> {
    groups: Groups,
    finality: Finality,
    meter: &'j Meter,
    dealings: FxHashMap<Option<Group>, Dealings>,
    /// What each change replaced.
    trail: Vec<(Option<Group>, Dealings)>,
    owed: Owed,
    failure: Option<Stop>,
}

impl Journal<'_> {
    fn change(&mut self, group: Option<Group>, change: impl FnOnce(&mut Dealings)) {
        let dealings = self.dealings.entry(group).or_default();
        let before = dealings.clone();
        change(dealings);
        let (events, history) = &*dealings.caused;
        // A group is judged only when it changes, so the horizon is one that holds wherever the robot goes.
        let is_final = |so_far| self.finality.is_final(so_far, Tick::MIN, events.iter().copied());
        dealings.owed = Owed::by(&dealings.reads, &history.on(&self.groups.level), is_final);
        self.owed.replace(before.owed, dealings.owed);
        self.trail.push((group, before));
    }

    fn take_back_to(&mut self, length: usize) {
        for (group, before) in self.trail.drain(length..).rev() {
            let now = self.dealings.entry(group).or_default();
            self.owed.replace(now.owed, before.owed);
            *now = before;
        }
    }

    fn history(&self) -> Result<History, Stop> {
        let events = self.dealings.values().flat_map(|dealings| dealings.caused.0.iter().copied());
        let met = self.dealings.get(&None).into_iter().flat_map(|dealings| &dealings.reads);
        let bits = met.filter_map(|&(fact, value)| Bit::read(fact, value));
        self.meter.scoped(|| History::of(&self.groups.level, events, bits, self.meter))
    }
}

/// The world of one try at one action.
struct Trying<'t, 'j> {
    journal: &'t mut Journal<'j>,
    script: &'t mut Script<()>,
}

impl Surroundings for Trying<'_, '_> {
    fn read(&mut self, fact: Fact) -> bool {
        let group = self.journal.groups.of_fact(fact);
        let reads = self.journal.dealings.get(&group).map_or(&[][..], |dealings| &dealings.reads);
        match reads.binary_search_by_key(&fact, |&(fact, _)| fact) {
            Ok(at) => reads[at].1,
            Err(at) => {
                let value = self.script.retrace().unwrap_or_else(|| self.script.fork(()));
                self.journal.change(group, |dealings| dealings.reads.insert(at, (fact, value)));
                value
            }
        }
    }

    fn cause(&mut self, event: WorldEvent) {
        let Journal { groups, meter, dealings, failure, .. } = &mut *self.journal;
        let group = Some(groups.of_effect(event.effect));
        let events: Vec<_> =
            dealings.get(&group).into_iter().flat_map(|dealings| &dealings.caused.0).copied().chain([event]).collect();
        match meter.scoped(|| History::of(&groups.level, events.iter().copied(), std::iter::empty(), meter)) {
            Ok(history) => self.journal.change(group, |dealings| dealings.caused = Rc::new((events, history))),
            Err(stop) => *failure = Some(stop),
        }
    }
}

/// An action with answers that are still to be tried.
struct OpenMove {
    moved: Move,
    script: Script<()>,
    /// The length of the trail before it.
    trail: usize,
}

pub(super) struct DebtSearch<'s> {
    machine: Machine<'s>,
    journal: Journal<'s>,
    open: Vec<OpenMove>,
    /// From a place in the program, the fewest actions that include so many drops.
    actions_for_drops: FxHashMap<(Control, Sight, u32), u32>,
    found: Vec<History>,
    most_found: usize,
    has_many_drops: bool,
    steps_left: isize,
    has_given_up: bool,
}

impl<'s> DebtSearch<'s> {
    /// It gives up if there are more than `most_found` timelines.
    pub fn new(
        level: &Level,
        program: &'s Program,
        most_found: usize,
        meter: &'s Meter,
    ) -> Result<DebtSearch<'s>, Stop> {
        let (dealings, trail, owed) = Default::default();
        let mut search = DebtSearch {
            machine: Machine::new(program.code()),
            journal: Journal {
                groups: Groups::new(level),
                finality: Finality::new(level),
                meter,
                dealings,
                trail,
                owed,
                failure: None,
            },
            open: Vec::new(),
            actions_for_drops: FxHashMap::default(),
            found: Vec::new(),
            most_found,
            has_many_drops: false,
            steps_left: 0,
            has_given_up: false,
        };
        debug_assert_eq!(action::starts(level).count(), 1);
        for start in action::starts(level) {
            search.has_many_drops = search.can_pay(&start, Owed { puts: TUNING.few_drops + 1, ..Owed::default() })?;
            search.go_on(Some(start))?;
        }
        Ok(search)
    }

    /// Goes on for about so many `steps`. Once it is through, it returns the history of every timeline.
    pub fn search(&mut self, steps: usize) -> Result<Option<Vec<History>>, Stop> {
        let (level, meter) = (self.journal.groups.level.clone(), self.journal.meter);
        self.steps_left =
            self.steps_left.saturating_add_unsigned(if self.has_many_drops { steps / TUNING.slowdown } else { steps });
        while self.steps_left > 0 && !self.has_given_up {
            let Some(OpenMove { moved, script, trail }) = self.open.last_mut() else {
                return Ok(Some(std::mem::take(&mut self.found)));
            };
            meter.work(8)?;
            self.steps_left -= 1;
            self.journal.take_back_to(*trail);
            let mut world = Trying { journal: &mut self.journal, script };
            let next = action::step(&level, &mut { *moved }, 1, &mut world).ok().map(|landing| landing.robot);
            if script.next_run().is_none() {
                self.open.pop();
            }
            self.journal.failure.take().map_or(Ok(()), Err)?;
            self.go_on(next)?;
            self.has_given_up = self.found.len() > self.most_found || self.journal.trail.len() > TUNING.longest_trail;
        }
        Ok(None)
    }

    /// Opens the robot's next move, or if its life is over, sees whether that was a timeline.
    fn go_on(&mut self, robot: Option<State>) -> Result<(), Stop> {
        let Journal { groups, meter, trail, owed, .. } = &self.journal;
        let (trail, owed) = (trail.len(), *owed);
        let moved = robot.map(|state| action::begin(&groups.level, &mut self.machine, state, meter)).transpose()?;
        match robot.zip(moved.and_then(Result::ok)) {
            Some((state, moved)) if owed.refuted == 0 && self.can_pay(&state, owed)? => {
                self.open.push(OpenMove { moved, script: Script::default(), trail });
            }
            None if owed.wrong_reads == 0 => self.found.push(self.journal.history()?),
            _ => {}
        }
        Ok(())
    }

    /// Each put takes a drop. So does each take, to empty the robot's hands first, but for one if they are empty now.
    fn can_pay(&mut self, state: &State, owed: Owed) -> Result<bool, Stop> {
        let drops = owed.puts.max(owed.takes.saturating_sub(u32::from(!state.holding)));
        let key = (state.control, state.sight, drops);
        if drops > 0 && !self.actions_for_drops.contains_key(&key) {
            self.journal.meter.afford(64 * self.actions_for_drops.len())?;
            let actions = self.fewest_actions(key)?;
            self.actions_for_drops.insert(key, actions);
        }
        Ok(drops == 0 || self.actions_for_drops[&key] <= state.energy)
    }

    /// Breadth first through the program, with every look going both ways.
    fn fewest_actions(&mut self, start: (Control, Sight, u32)) -> Result<u32, Stop> {
        let (mut seen, mut queue) = (FxHashSet::from_iter([start]), VecDeque::from([(start, 0)]));
        while let Some(((mut control, sight, drops), actions)) = queue.pop_front() {
            if drops == 0 || seen.len() > TUNING.bounding_states {
                return Ok(actions);
            }
            self.steps_left -= 1;
            let Next::Act(action, _) = self.machine.advance(&mut control, sight, self.journal.meter)? else { continue };
            let drops = drops - u32::from(Purpose::of(action) == Purpose::PutsBox);
            let sights = if Purpose::of(action) == Purpose::Senses { [Sight::Open, Sight::Closed] } else { [sight; 2] };
            let next = sights.map(|sight| (control, sight, drops));
            queue.extend(next.into_iter().filter(|&next| seen.insert(next)).map(|next| (next, actions + 1)));
        }
        Ok(u32::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::maze::geometry::Cell;

    #[test]
    fn each_stretch_of_wrong_reads_needs_an_event_of_its_own() {
        let (level, nothing) = (Level::parse("$R:9,,%").unwrap(), History::default());
        let owed = |x, values: &[bool]| {
            let reads: Vec<_> = values
                .iter()
                .zip(0..)
                .map(|(&value, tick)| (Fact::Box { cell: Cell::new(x, 0), tick }, value))
                .collect();
            let Owed { wrong_reads, puts, takes, .. } = Owed::by(&reads, &nothing.on(&level), |_| false);
            (wrong_reads, puts, takes)
        };
        assert_eq!(owed(1, &[false, false]), (0, 0, 0));
        assert_eq!(owed(1, &[false, true, true]), (2, 1, 0));
        assert_eq!(owed(1, &[true, false, true]), (2, 2, 0));
        assert_eq!(owed(2, &[true, false, false]), (2, 0, 1));
    }
}
