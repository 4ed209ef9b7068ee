//! Random temporal formulas, and their meaning on the life of one of the oracle's robots.

use std::fmt;

use novikov::{Action, Cell, Sight, Tick};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::oracle::{Ending, Robot};

#[derive(Clone, Debug)]
pub enum Steps {
    Constant(bool),
    On(Cell),
    Does(Action),
    Sees(Sight),
    Holding,
    Back,
    Crashes,
    /// The tick is an offset from the variable `t`.
    Tick(&'static str, Tick),
    Prefixed(&'static str, Box<Steps>),
    Joined(&'static str, Box<[Steps; 2]>),
}

pub fn signs() -> impl Strategy<Value = &'static str> {
    select(&["<", "<=", "=", "!=", ">=", ">"][..])
}

pub fn compare(left: i64, sign: &str, right: i64) -> bool {
    match sign {
        "<" => left < right,
        "<=" => left <= right,
        "=" => left == right,
        "!=" => left != right,
        ">=" => left >= right,
        _ => left > right,
    }
}

pub fn steps() -> impl Strategy<Value = Steps> {
    use Action::*;
    let atom = prop_oneof![
        1 => any::<bool>().prop_map(Steps::Constant),
        5 => (0..4, 0..2).prop_map(|(x, y)| Steps::On(Cell::new(x, y))),
        5 => select(&[Forward, Forward, Sleep, Sleep, Left, Right, Look, Rewind, Grab, East][..]).prop_map(Steps::Does),
        3 => select(&[Sight::Open, Sight::Closed][..]).prop_map(Steps::Sees),
        6 => select(&[Steps::Holding, Steps::Back, Steps::Crashes][..]),
        5 => (signs(), -3..9i64).prop_map(|(sign, tick)| Steps::Tick(sign, tick)),
    ];
    let nested = atom.prop_recursive(4, 10, 2, |inner| {
        let prefixed = (select(&["!", "next", "next", "eventually", "always"][..]), inner.clone());
        let joined = (select(&["&", "|", "->", "<->", "until", "until"][..]), [inner.clone(), inner]);
        prop_oneof![
            prefixed.prop_map(|(word, operand)| Steps::Prefixed(word, Box::new(operand))),
            joined.prop_map(|(word, sides)| Steps::Joined(word, Box::new(sides))),
        ]
    });
    // Timelines seldom differ in a first action.
    (select(&["!", "eventually", "eventually", "always"][..]), nested)
        .prop_map(|(word, operand)| Steps::Prefixed(word, Box::new(operand)))
}

impl Steps {
    /// Whether it holds from the action numbered `now`, where the variable is `t`.
    pub fn holds(&self, robot: &Robot, now: usize, t: Tick) -> bool {
        let (step, length) = (robot.steps.get(now), robot.steps.len());
        let crashes = robot.ending == Ending::Crashed && now + 1 == length;
        match self {
            Steps::Constant(value) => *value,
            Steps::On(cell) => step.is_some_and(|step| step.cell == *cell) && !crashes,
            Steps::Does(action) => step.is_some_and(|step| step.action == *action),
            Steps::Sees(sight) => step.is_some_and(|step| step.saw == Some(*sight)),
            Steps::Holding => step.is_some_and(|step| step.holding),
            Steps::Back => step.is_some_and(|step| step.landing.is_some_and(|(_, tick)| tick < step.tick)),
            Steps::Crashes => crashes,
            Steps::Tick(sign, offset) => step.is_some_and(|step| compare(step.tick, sign, t + offset)),
            Steps::Prefixed(word, operand) => {
                let at = |place| operand.holds(robot, place, t);
                match *word {
                    "!" => !at(now),
                    "next" => now + 1 < length && at(now + 1),
                    "eventually" => (now..length).any(at),
                    _ => (now..length).all(at),
                }
            }
            Steps::Joined(word, sides) => {
                let [left, right] = sides.each_ref().map(|side| move |place| side.holds(robot, place, t));
                match *word {
                    "&" => left(now) && right(now),
                    "|" => left(now) || right(now),
                    "->" => !left(now) || right(now),
                    "<->" => left(now) == right(now),
                    _ => (now..length).find(|&place| right(place)).is_some_and(|goal| (now..goal).all(left)),
                }
            }
        }
    }
}

impl fmt::Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Steps::Constant(value) => write!(f, "{value}"),
            Steps::On(cell) => write!(f, "on{cell}"),
            Steps::Does(action) => write!(f, "does({action})"),
            Steps::Sees(sight) => write!(f, "sees({sight})"),
            Steps::Holding => write!(f, "holding"),
            Steps::Back => write!(f, "back"),
            Steps::Crashes => write!(f, "crashes"),
            Steps::Tick(sign, offset) => write!(f, "tick {sign} t + {offset}"),
            Steps::Prefixed(word, operand) => write!(f, "{word} ({operand})"),
            Steps::Joined(word, sides) => write!(f, "({}) {word} ({})", sides[0], sides[1]),
        }
    }
}
