//! Decides exactly whether control flow that takes no action will ever end, and skips its repeats.
//!
//! Between two actions the latest look can't change, so what a call or a `repeat` does depends only on the
//! definitions with which it is entered. If it ended once it will end the same way again; if it is entered again
//! while still running, it never ends.

use rustc_hash::FxHashMap;

use super::code::Pc;
use super::control::Control;
use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::Sight;

/// How a call or a `repeat` ended.
#[derive(Clone, Copy)]
pub(super) enum Exit {
    Normal,
    /// By this `break` or `continue`, which acts on a caller's loop.
    Escape(Pc),
}

pub(super) enum Entry {
    New,
    /// It has been run before, and its effect on the definitions is now applied.
    Known(Exit),
    Endless,
}

/// The head of a `def` or `repeat`, the look, and the definitions on entry.
type SilenceKey = (Pc, Sight, u32);

/// Brent's cycle finder: compares each value with a checkpoint that moves at doubling intervals.
#[derive(Default)]
struct Checkpoint<T> {
    saved: Option<T>,
    offers: u64,
}

impl<T> Checkpoint<T> {
    fn offer(&mut self, value: T) {
        self.offers += 1;
        if self.offers.is_power_of_two() {
            self.saved = Some(value);
        }
    }
}

#[derive(Default)]
struct Activation {
    /// `None` if it began before the watch did.
    key: Option<SilenceKey>,
    /// The definitions, and the laps left, at the start of an earlier lap.
    lap: Checkpoint<(u32, u32)>,
}

/// Does nothing while it is off. While it is on, `running` mirrors the top of the robot's stack.
#[derive(Default)]
pub(super) struct Watch {
    pub is_on: bool,
    /// The exit and the definitions after it, or `None` while it is still running.
    outcomes: FxHashMap<SilenceKey, Option<(Exit, u32)>>,
    running: Vec<Activation>,
    spin: Checkpoint<Control>,
}

impl Watch {
    #[inline]
    pub fn turn_off(&mut self) {
        if std::mem::take(&mut self.is_on) {
            for key in self.running.drain(..).filter_map(|activation| activation.key) {
                self.outcomes.remove(&key);
            }
            self.spin = Checkpoint::default();
        }
    }

    #[inline]
    pub fn enter(
        &mut self,
        head: Pc,
        sight: Sight,
        control: &mut Control,
        laps: u32,
        meter: &Meter,
    ) -> Result<Entry, Stop> {
        if !self.is_on {
            return Ok(Entry::New);
        }
        let key = (head, sight, control.definitions);
        match self.outcomes.get(&key) {
            Some(None) => Ok(Entry::Endless),
            Some(&Some((exit, definitions))) => {
                control.definitions = definitions;
                Ok(Entry::Known(exit))
            }
            None => {
                if self.outcomes.len() == self.outcomes.capacity() {
                    meter.hold_items::<(SilenceKey, Exit, Activation)>(self.outcomes.len())?;
                }
                self.outcomes.insert(key, None);
                let lap = Checkpoint { saved: Some((control.definitions, laps)), offers: 1 };
                self.running.push(Activation { key: Some(key), lap });
                Ok(Entry::New)
            }
        }
    }

    #[inline]
    pub fn leave(&mut self, exit: Exit, definitions: u32) {
        if let Some(Activation { key: Some(key), .. }) = self.running.pop() {
            self.outcomes.insert(key, Some((exit, definitions)));
        }
    }

    /// At the tail of a `repeat`, drops every whole cycle of laps that leaves the definitions as they are.
    #[inline]
    pub fn skip_repeating_laps(&mut self, control: &mut Control) {
        if !self.is_on {
            return;
        }
        let mut activation = self.running.pop().unwrap_or_default();
        match activation.lap.saved {
            Some((definitions, laps)) if definitions == control.definitions => control.laps %= laps - control.laps,
            _ => activation.lap.offer((control.definitions, control.laps)),
        }
        self.running.push(activation);
    }

    /// At the tail of a `forever`, whether the robot has been in this very state since its last action.
    #[inline]
    pub fn has_come_round(&mut self, control: Control) -> bool {
        if !self.is_on {
            return false;
        }
        let again = self.spin.saved == Some(control);
        self.spin.offer(control);
        again
    }
}
