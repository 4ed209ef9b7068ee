//! Finds where and when boxes can be in a level with rewinds, without first supposing a box on every floor cell.
//!
//! Given who arrives from the future, all other causes run forward in time. So an *over-approximation* goes by tick
//! order, drops each robot that rewinds, and starts at each record every self that [`RewindGuesses`] says might land
//! there. Those cover the real arrivals, so the over-approximation finds all that can happen in any timeline.
//!
//! The real pass then goes self by self. Each self reads what the earlier ones cause in that pass, beside what the
//! over-approximation allowed itself and the later ones.

use super::knowledge::{MoveUnroller, SoFar};
use super::prospects::{self, join_presses};
use super::rewind_guesses::RewindGuesses;
use super::task::Task;
use crate::base::limits::Stop;
use crate::engine::encode::logic::Kleene;
use crate::engine::unroll::NodeId;
use crate::maze::geometry::Tick;
use crate::maze::rules::action::Move;
use crate::maze::rules::facts::WorldEvent;
use crate::maze::rules::ledger::Ledger;

/// An event that an over-approximation found possible.
#[derive(Clone, Copy)]
pub(super) struct MayHappen {
    event: WorldEvent,
    /// The rewinds that the self who causes it has left.
    rewinds: u32,
    /// A guessed self idles for as long as its energy lasts, and the real one may have less.
    may_end_early: bool,
}

#[derive(Default)]
pub(super) struct OverApproximation {
    pub guesses: RewindGuesses,
    pub found: Vec<MayHappen>,
    /// The latest tick of a move by a robot that may still rewind.
    horizon: Tick,
    moves_past_horizon: usize,
    /// Whether it stopped because of those.
    is_cut_short: bool,
}

impl OverApproximation {
    /// Notes a move that has been scheduled.
    #[inline]
    pub fn foresee(&mut self, moved: &Move) {
        if moved.state.rewinds > 0 && !moved.is_idle() {
            self.horizon = self.horizon.max(moved.state.tick);
        }
    }

    /// Whether to stop before a round of so many `moves`. Past the horizon every robot that could raise it is gone.
    pub fn stops_at(&mut self, task: &Task, tick: Tick, moves: usize) -> bool {
        self.moves_past_horizon += if tick > self.horizon { moves } else { 0 };
        self.is_cut_short = task.strategy.split_after.is_some_and(|most| self.moves_past_horizon > most);
        self.is_cut_short
    }

    /// The last tick from which anyone can rewind, if the over-approximation was cut short after it.
    pub fn cut_at(&self) -> Option<Tick> {
        self.is_cut_short.then_some(self.horizon)
    }

    /// Notes that `cause` may bring `events` about.
    pub fn note(
        &mut self,
        task: &Task,
        cause: &Move,
        events: impl Iterator<Item = WorldEvent>,
        so_far: &mut Option<SoFar>,
    ) {
        let rewinds = cause.state.rewinds;
        let may_end_early = cause.is_idle() && rewinds < task.level.rewinds();
        for event in events {
            if let Some(so_far) = so_far.as_mut().filter(|_| may_end_early) {
                so_far.ledger.allow_early_end(event);
            }
            self.found.push(MayHappen { event, rewinds, may_end_early });
        }
    }

    /// What may and must happen, by the finished over-approximation's graph and parked robots.
    pub fn possibilities(
        &self,
        task: &Task,
        events: &[(WorldEvent, NodeId)],
        parked: &[WorldEvent],
    ) -> Result<Ledger<Kleene>, Stop> {
        ledger_with(task, events, parked, self.found.iter().filter(|may_happen| may_happen.may_end_early))
    }
}

/// The state of the pass that follows an over-approximation.
pub(super) struct Generations<'s> {
    may_happen: &'s [MayHappen],
    /// The rewinds left, and the moves made, when the latest ledger was made.
    rewinds: u32,
    moves: usize,
}

impl<'s> Generations<'s> {
    pub fn new(task: &Task, may_happen: &'s [MayHappen]) -> Generations<'s> {
        Generations { may_happen, rewinds: task.level.rewinds(), moves: 0 }
    }

    /// Before the selves with `rewinds` left act, replaces what the over-approximation allowed earlier ones by what
    /// they cause.
    pub fn enter(
        &mut self,
        task: &Task,
        (rewinds, moves): (u32, usize),
        parked: &[WorldEvent],
        unroller: &mut MoveUnroller,
    ) -> Result<(), Stop> {
        let work_of_ledger = self.may_happen.len() + unroller.graph.events.len();
        if rewinds >= self.rewinds || task.strategy.ledger_per_move.saturating_mul(moves - self.moves) <= work_of_ledger
        {
            return Ok(());
        }
        (self.rewinds, self.moves) = (rewinds, moves);
        let still_to_come = self.may_happen.iter().filter(|may_happen| may_happen.rewinds <= rewinds);
        let ledger = ledger_with(task, &join_presses(&unroller.graph.events), parked, still_to_come)?;
        unroller.knowledge.so_far = Some(SoFar { ledger, through: Tick::MAX });
        Ok(())
    }
}

fn ledger_with<'s>(
    task: &Task,
    events: &[(WorldEvent, NodeId)],
    parked: &[WorldEvent],
    may_happen: impl Iterator<Item = &'s MayHappen> + Clone,
) -> Result<Ledger<Kleene>, Stop> {
    let possible = parked.iter().copied().chain(may_happen.clone().map(|may_happen| may_happen.event));
    let mut ledger = prospects::ledger(task, events, possible)?;
    may_happen
        .filter(|may_happen| may_happen.may_end_early)
        .for_each(|may_happen| ledger.allow_early_end(may_happen.event));
    Ok(ledger)
}
