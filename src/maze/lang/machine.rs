//! An interpreter with a hash-consed stack, which runs control flow up to a robot's next action.

use serde::{Deserialize, Serialize};

use super::code::{Code, Op, Pc};
use super::control::Control;
use super::interner::{FunctionTables, Interner};
use super::silence::{Entry, Exit, Watch};
use super::syntax::Action;
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Sight;

/// Why a robot only sleeps from some point on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Idle {
    /// It reached the end of its program.
    Finished,
    /// It ran `stop`.
    Stopped,
    /// Its program would run for ever without an action.
    Stalled,
}

/// A mistake in a program that shows only when it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// It called a function that it had not defined yet.
    UndefinedFunction,
    /// It ran `break` or `continue` in no loop.
    NoLoop,
}

/// Where control flow leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Act(Action, Pc),
    Idle(Idle),
    Fault(Fault, Pc),
}

/// A running `repeat` or call, with what to restore when it ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frame {
    below: u32,
    laps: u32,
    /// The call instruction. A `repeat` leaves it 0.
    call: Pc,
}

/// Instructions run without an action before the [`Watch`] is asked to look for a stall.
const PATIENCE: u32 = 64;

pub(crate) struct Machine<'c> {
    code: &'c Code,
    frames: Interner<Frame>,
    definitions: FunctionTables,
    watch: Watch,
}

/// What gives a [`Control`] its meaning, apart from the code.
pub(crate) struct Tables(Interner<Frame>, FunctionTables);

impl<'c> Machine<'c> {
    pub fn new(code: &'c Code) -> Machine<'c> {
        Machine {
            code,
            frames: Interner::new(),
            definitions: FunctionTables::new(code.name_count),
            watch: Watch::default(),
        }
    }

    /// One that goes on from the controls of an earlier machine for the same code.
    pub fn with(code: &'c Code, Tables(frames, definitions): Tables) -> Machine<'c> {
        Machine { code, frames, definitions, watch: Watch::default() }
    }

    pub fn into_tables(self) -> Tables {
        Tables(self.frames, self.definitions)
    }

    /// Whether the latest look can still decide anything for a robot at `control`.
    pub fn needs_sight(&self, control: Control) -> bool {
        self.code.at(control.pc).needs_sight
    }

    /// Whether a robot at `control` can still come to a `rewind`.
    pub fn may_rewind(&self, control: Control) -> bool {
        self.code.at(control.pc).may_rewind
    }

    /// Moves `control` past the next action. Once the result is `Idle`, it stays so.
    #[inline]
    pub fn advance(&mut self, control: &mut Control, sight: Sight, meter: &Meter) -> Result<Next, Stop> {
        if let Op::Act(action) = self.code.at(control.pc).op {
            control.pc += 1;
            return Ok(Next::Act(action, control.pc - 1));
        }
        self.run(control, sight, meter, |_| {})
    }

    /// Calls `visit` with every statement that `advance` would run from `control`, at least once and in the
    /// order of their first runs. A conditional counts as run when it is tested.
    pub fn trace(
        &mut self,
        mut control: Control,
        sight: Sight,
        meter: &Meter,
        mut visit: impl FnMut(Pc),
    ) -> Result<(), Stop> {
        // Shortcuts learnt earlier would skip statements unseen.
        self.watch = Watch::default();
        let code = self.code;
        self.run(&mut control, sight, meter, |pc| {
            if code.at(pc).op.is_statement() {
                visit(pc)
            }
        })
        .map(drop)
    }

    fn run(
        &mut self,
        control: &mut Control,
        sight: Sight,
        meter: &Meter,
        mut visit: impl FnMut(Pc),
    ) -> Result<Next, Stop> {
        let mut patience = PATIENCE;
        let next = loop {
            visit(control.pc);
            meter.work(1)?;
            if let Some(next) = self.step(control, sight, meter)? {
                break next;
            }
            patience = patience.saturating_sub(1);
            self.watch.is_on = patience == 0;
        };
        self.watch.turn_off();
        if let Next::Idle(_) = next {
            *control = Control { pc: self.code.instructions.len() as Pc - 1, ..Control::default() };
        }
        Ok(next)
    }

    #[inline]
    fn step(&mut self, control: &mut Control, sight: Sight, meter: &Meter) -> Result<Option<Next>, Stop> {
        const STALLED: Option<Next> = Some(Next::Idle(Idle::Stalled));
        let pc = control.pc;
        control.pc += 1;
        match self.code.at(pc).op {
            Op::Act(action) => return Ok(Some(Next::Act(action, pc))),
            Op::End => return Ok(Some(Next::Idle(Idle::Finished))),
            Op::Stop => return Ok(Some(Next::Idle(Idle::Stopped))),
            Op::Nothing | Op::Loop { count: None, .. } => {}
            Op::If { sight: wanted, .. } if wanted == sight => {}
            Op::If { end, .. } | Op::Loop { count: Some(0), end } => control.pc = end,
            Op::Loop { count: Some(laps), end } => match self.watch.enter(pc, sight, control, laps, meter)? {
                Entry::Endless => return Ok(STALLED),
                Entry::Known(_) => control.pc = end,
                Entry::New => self.push(control, laps, 0, meter)?,
            },
            Op::RepeatTail { body } => {
                control.laps -= 1;
                self.watch.skip_repeating_laps(control);
                if control.laps == 0 {
                    self.pop(control, Exit::Normal);
                } else {
                    control.pc = body;
                }
            }
            Op::ForeverTail { body } => {
                control.pc = body;
                if self.watch.has_come_round(*control) {
                    return Ok(STALLED);
                }
            }
            Op::Break | Op::Continue => return self.escape(control, pc, pc, meter),
            Op::Define { name, end } => {
                control.definitions = self.definitions.with(control.definitions, name, pc + 1, meter)?;
                control.pc = end;
            }
            Op::Call { name } => {
                let Some(body) = self.definitions.body(control.definitions, name) else {
                    return Ok(Some(Next::Fault(Fault::UndefinedFunction, pc)));
                };
                match self.watch.enter(body - 1, sight, control, 0, meter)? {
                    Entry::Endless => return Ok(STALLED),
                    Entry::Known(Exit::Normal) => {}
                    Entry::Known(Exit::Escape(statement)) => return self.escape(control, statement, pc, meter),
                    Entry::New => {
                        // A tail call needs no frame, so robots that loop by recursion can merge.
                        if self.watch.is_on || self.code.at(pc + 1).op != Op::Return {
                            self.push(control, 0, pc, meter)?;
                        }
                        control.pc = body;
                    }
                }
            }
            Op::Return => control.pc = self.pop(control, Exit::Normal).map_or(control.pc, |call| call + 1),
        }
        Ok(None)
    }

    fn push(&mut self, control: &mut Control, laps: u32, call: Pc, meter: &Meter) -> Result<(), Stop> {
        control.stack = self.frames.number(Frame { below: control.stack, laps: control.laps, call }, meter)?;
        control.laps = laps;
        Ok(())
    }

    /// Ends the innermost `repeat` or call, if there is one, and returns its call instruction.
    fn pop(&mut self, control: &mut Control, exit: Exit) -> Option<Pc> {
        let frame = *self.frames.get(control.stack)?;
        (control.stack, control.laps) = (frame.below, frame.laps);
        self.watch.leave(exit, control.definitions);
        Some(frame.call)
    }

    /// Carries out the `break` or `continue` at `statement`, looking for its loop outward from `site`.
    fn escape(
        &mut self,
        control: &mut Control,
        statement: Pc,
        mut site: Pc,
        meter: &Meter,
    ) -> Result<Option<Next>, Stop> {
        loop {
            if let Some(Op::Loop { count, end }) = self.code.at(site).enclosing_loop.map(|head| self.code.at(head).op) {
                let breaks = self.code.at(statement).op == Op::Break;
                if breaks && count.is_some() {
                    self.pop(control, Exit::Normal);
                }
                control.pc = if breaks { end } else { end - 1 };
                return Ok(None);
            }
            meter.work(1)?;
            match self.pop(control, Exit::Escape(statement)) {
                Some(call) => site = call,
                None => return Ok(Some(Next::Fault(Fault::NoLoop, statement))),
            }
        }
    }
}
