//! A debt in words for the player: what a self did, and what must be done about it.

use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Action;
use crate::maze::level::Level;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::rules::terrain::{self, Condition};
use crate::maze::timeline::Step;

/// What an action needed a fact for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occasion {
    Entering,
    Staying,
    Bumping,
    Looking,
    Reaching,
}

/// One read, as the player saw it.
pub(super) struct Reliance<'r> {
    level: &'r Level,
    step: &'r Step,
    claim: Claim,
    occasion: Occasion,
    /// The door, or the place of the box.
    pub cell: Cell,
}

impl<'r> Reliance<'r> {
    /// `step` was the first to read `claim`.
    pub fn new(level: &'r Level, step: &'r Step, claim: Claim) -> Reliance<'r> {
        let is_underfoot =
            matches!(terrain::deadly(level, step.cell, step.tick), Condition::When(fact, _) if fact == claim.fact);
        let ahead = step.cell.ahead(step.heading);
        let (occasion, cell) = match step.action {
            _ if is_underfoot => (if step.enters() { Occasion::Entering } else { Occasion::Staying }, step.cell),
            Action::Look => (Occasion::Looking, step.landing().0.ahead(step.heading)),
            Action::Grab | Action::Drop => (Occasion::Reaching, ahead),
            _ => (Occasion::Bumping, ahead),
        };
        Reliance { level, step, claim, occasion, cell }
    }

    pub fn sentence(&self, earlier_selves: u32, is_hopeless: bool) -> String {
        let tick = if self.occasion == Occasion::Looking { self.step.landing().1 } else { self.step.tick };
        let (deed, remedy) = match self.claim.fact {
            Fact::Signal { signal, tick } => self.of_door(signal, tick),
            Fact::Box { .. } => self.of_box(),
            Fact::Clash { .. } | Fact::Bit { .. } => self.of_clash(),
        };
        let remedy = if is_hopeless { "Nothing can make that true any more" } else { remedy };
        format!("Your {} self {deed} at tick {tick}. {remedy}.", ordinal(u64::from(earlier_selves) + 1))
    }

    fn of_door(&self, signal: u32, tick: Tick) -> (String, &'static str) {
        let is_shut =
            terrain::deadly(self.level, self.cell, tick) == Condition::When(self.claim.fact, self.claim.value);
        let door = format!("{} at {}", self.level.called("door", signal), self.cell);
        let deed = match (self.occasion, is_shut) {
            (Occasion::Entering, false) => format!("walks through {door}"),
            (Occasion::Entering, true) => format!("crashes into {door}"),
            (Occasion::Staying, false) => format!("stands in {door}"),
            (Occasion::Staying, true) => format!("is crushed by {door}"),
            (Occasion::Bumping, true) => format!("bumps into {door}"),
            (_, false) => format!("sees {door} open"),
            (_, true) => format!("sees {door} closed"),
        };
        (deed, if is_shut { "See that it is closed then" } else { "See that it is open then" })
    }

    fn of_box(&self) -> (String, &'static str) {
        let (cell, is_there, grabs) = (self.cell, self.claim.value, self.step.action == Action::Grab);
        let deed = match (self.occasion, is_there) {
            (Occasion::Entering, false) => format!("walks through {cell}"),
            (Occasion::Entering, true) => format!("crashes into a box on {cell}"),
            (Occasion::Staying, false) => format!("stands on {cell}"),
            (Occasion::Staying, true) => format!("is crushed by a box on {cell}"),
            (Occasion::Bumping, true) => format!("bumps into a box on {cell}"),
            (Occasion::Reaching, true) if grabs => format!("picks up a box from {cell}"),
            (Occasion::Reaching, false) if !grabs => format!("puts a box down on {cell}"),
            (_, true) => format!("finds a box on {cell}"),
            (_, false) => format!("finds no box on {cell}"),
        };
        (deed, if is_there { "Put a box there before then" } else { "Move the box before then" })
    }

    fn of_clash(&self) -> (String, &'static str) {
        let company = if self.claim.value { "together with another" } else { "alone" };
        (format!("reaches for {} {company}", self.cell), "See that it does")
    }
}

fn ordinal(number: u64) -> String {
    const WORDS: [&str; 10] =
        ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
    match number {
        1..=10 => WORDS[number as usize - 1].into(),
        _ => crate::base::text::ordinal(number),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ordinals_are_english() {
        let words = [1, 10, 11, 13, 21, 22, 23, 24, 100, 112].map(super::ordinal);
        assert_eq!(words, ["first", "tenth", "11th", "13th", "21st", "22nd", "23rd", "24th", "100th", "112th"]);
    }
}
