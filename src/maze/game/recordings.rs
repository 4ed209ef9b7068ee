//! From a game to its recording, and back.

use std::collections::VecDeque;

use super::Game;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::geometry::Tick;
use crate::maze::lang::{Action, Logged, Program, Recording, Statement};
use crate::maze::level::Level;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::history::{Answers, Bit, BoxFlips, History, SignalFlips};
use crate::maze::timeline::run::Run;
use crate::maze::timeline::{Ending, Timeline};

impl Game {
    /// The actions so far, one for each unit of time, each with its outcome.
    ///
    /// If the game is over with no debt, it is a timeline of this recording. Until then [`check`](crate::check) may
    /// judge otherwise, since it lets the robot stand still for ever after the last action.
    pub fn recording(&self) -> Recording {
        let logged = self.actions.iter().zip(0u32..).map(|(lived, time)| {
            let (action, outcome) = (lived.step.action, lived.outcome);
            Logged {
                cell: Some(outcome.cell),
                moved_box: matches!(action, Action::Grab | Action::Drop).then_some(outcome.moved_box),
                saw: outcome.saw,
                crashed: outcome.crashed.then_some(true),
                ..Logged::new(time.into(), action)
            }
        });
        Recording::new(1.0, logged)
    }

    /// Plays a recording as it was lived, consistent or not, with a `sleep` for each tick of a gap.
    ///
    /// Where an action would not turn out as logged, the game assumes as little as will make it, and hidden bits are
    /// chosen in the same way. It is an error if no assumption will. An action that another follows is taken to
    /// have been survived, if it can have been.
    pub fn from_recording(level: &Level, recording: Recording, limits: &Limits) -> Result<Game, Error> {
        match Game::following(level, &Program::from_recording(recording)?, &Meter::start(limits))? {
            (game, None) => Ok(game),
            (game, Some(index)) => Err(Diagnostic::error(format!(
                "actions[{index}] of the recording can't turn out as logged, whatever it assumes: the game gets as far \
                 as {} at tick {}",
                game.now.robot.cell,
                game.tick()
            ))
            .into()),
        }
    }

    /// Plays the recording that `program` was made from, up to its end or the first logged action that can't turn out
    /// as logged, whose index then comes with the game.
    pub(crate) fn following(level: &Level, program: &Program, meter: &Meter) -> Result<(Game, Option<usize>), Error> {
        let (mut game, mut expectations) = (Game::new(level, [])?, program.expectations().peekable());
        let logged_actions = program.recording().map_or(0, |recording| recording.actions.len());
        for (statement, line) in program.statements().into_iter().zip(1..) {
            let (action, times) = match statement {
                Statement::Act(action) => (action, 1),
                Statement::Repeat(gap, _) => (Action::Sleep, gap),
                _ => continue,
            };
            let (index, logged) = program.logged_on_line(line).unzip();
            let logged = logged.copied().unwrap_or(Logged::new(0.0, action));
            for _ in 0..times {
                let expected = expectations.peek().copied();
                if game.is_over() {
                    return Ok((game, expected));
                }
                // Even an action with no outcome logged was survived, if another follows. So was the last, where the
                // log has already been taken on trust.
                let is_last = index.is_some_and(|index| index + 1 == logged_actions);
                let was_survived = expected.is_some() || !is_last || game.accounts.has_debts();
                let is_as_logged = was_survived && game.take_logged(&logged, meter)?;
                if !is_as_logged {
                    game.advance(action, &[], meter)?;
                }
                if expected.is_some() && !is_as_logged {
                    return Ok((game, index.or(expected)));
                }
            }
            expectations.next_if(|&expected| Some(expected) == index);
        }
        Ok((game, None))
    }

    /// Takes `logged` with the fewest assumptions that give its outcome, if any do. An action reads only a few facts.
    fn take_logged(&mut self, logged: &Logged, meter: &Meter) -> Result<bool, Error> {
        let ones = self.ones.clone();
        // Each try has its assumptions, and the number of reads that are thereby settled.
        let mut tries = VecDeque::from([(Vec::<Claim>::new(), 0)]);
        while let Some((assume, settled)) = tries.pop_front() {
            let trace = self.take(logged.action, &assume)?;
            meter.work(trace.work)?;
            if logged.is_borne_out_by(&trace.outcome) {
                meter.hold(trace.bytes)?;
                return Ok(true);
            }
            self.undo();
            self.ones = ones.clone();
            let open =
                trace.reads.iter().zip(1..).skip(settled).filter(|(read, _)| self.accounts.kept(read.fact).is_none());
            tries.extend(open.map(|(read, settled)| ([&assume[..], &[read.opposite()]].concat(), settled)));
        }
        Ok(false)
    }

    /// The game dressed as a timeline of the `program` that it followed, with each fact as it was read. It is only
    /// for drawing: it may contradict itself, and its ending is meaningless unless the game is over.
    pub(crate) fn as_lived(&self, program: &Program, meter: &Meter) -> Result<Timeline, Stop> {
        let mut run = Run::new(self.level(), program, self, false, meter)?;
        for robot in &mut run.robots {
            robot.steps.truncate(self.actions.len());
            robot.ending = self.now.ending.unwrap_or(Ending::Spent);
        }
        run.targets.retain(|(_, at)| at.step < self.actions.len());
        Ok(Timeline::supposed(self.level(), program, run, self.lived_history()))
    }

    /// What the events make true, but for one tick at each debt.
    fn lived_history(&self) -> History {
        let owed = self.accounts.owed().flat_map(|fact| [fact, fact.retimed(|tick| tick + 1)]);
        let mut flips: Vec<Fact> = self.ledger.flips().chain(owed).collect();
        flips.order();
        // Two flips at one tick undo each other.
        let flips: Vec<Fact> =
            flips.chunk_by(Fact::eq).filter(|same| same.len() % 2 == 1).map(|same| same[0]).collect();
        let met = |(bit, _)| Some(Bit { bit, value: self.fact(Fact::Bit { bit })? });
        let mut history = History { bits: self.bits().filter_map(met).collect(), ..History::default() };
        for subject in flips.chunk_by(|a, b| a.retimed(|_| 0) == b.retimed(|_| 0)) {
            let changes = subject.iter().filter_map(|fact| fact.tick()).collect();
            match subject[0] {
                Fact::Signal { signal, .. } => history.signals.push(SignalFlips { signal, changes }),
                Fact::Box { cell, .. } => history.boxes.push(BoxFlips { cell, changes }),
                Fact::Clash { .. } | Fact::Bit { .. } => {}
            }
        }
        history
    }
}

impl Answers for Game {
    fn holds(&self, fact: Fact) -> bool {
        self.fact(fact) == Some(true)
    }

    /// A game never idles, so what a run does from there on is cut off.
    fn next_change(&self, _: Fact) -> Option<Tick> {
        None
    }
}
