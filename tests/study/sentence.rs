//! Random queries of the forms that are only written as text, and their meaning on the oracle's timelines.

use std::fmt;

use novikov::{Cell, Level, Query, Tick, Tile};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::{collection, option};

use crate::claim::{Claim, claims};
use crate::common::oracle::{self, Robot};
use crate::steps::{Steps, compare, signs, steps};

/// One of the oracle's timelines, with all that a query can ask about.
pub struct Specimen<'s> {
    pub level: &'s Level,
    pub timeline: &'s oracle::Timeline,
    pub lives: Vec<Robot>,
}

/// Its text may use the variable `t`.
#[derive(Clone, Debug)]
pub enum Sentence {
    Plain(Claim),
    Constant(bool),
    /// At `t` plus an offset.
    At(Cell, Tick),
    /// About a cell, each of whose coordinates is a number, to which `t` may be added. Any tick is `t` plus an offset.
    Moving(&'static str, [(bool, i32); 2], Tick),
    /// With `t` as the number of the signal or bit.
    SignalAt(Tick),
    BitIs(bool),
    Robots {
        every: bool,
        start: Option<Cell>,
        steps: Steps,
    },
    Iff(Box<[Sentence; 2]>),
    Count(Vec<Sentence>, &'static str, i64),
    CountEach(Tick, Box<Sentence>, &'static str, i64),
    Quantified {
        forall: bool,
        first: Tick,
        last: Tick,
        body: Box<Sentence>,
    },
}

fn moving() -> impl Strategy<Value = Sentence> {
    let axis = || (any::<bool>(), -1..3);
    (select(&["at", "open", "box", "visits", "on", "from"][..]), [axis(), axis()], -2..4i64)
        .prop_map(|(word, axes, offset)| Sentence::Moving(word, axes, offset))
}

pub fn sentences() -> impl Strategy<Value = Sentence> {
    let cell = || (0..4, 0..2).prop_map(|(x, y)| Cell::new(x, y));
    let robots = (any::<bool>(), option::weighted(0.2, (0..2, 0..2).prop_map(|(x, y)| Cell::new(x, y))), steps());
    let atom = prop_oneof![
        4 => claims().prop_map(Sentence::Plain),
        1 => any::<bool>().prop_map(Sentence::Constant),
        2 => (cell(), -2..6i64).prop_map(|(cell, offset)| Sentence::At(cell, offset)),
        5 => moving(),
        3 => (-1..6i64).prop_map(Sentence::SignalAt),
        3 => any::<bool>().prop_map(Sentence::BitIs),
        12 => robots.prop_map(|(every, start, steps)| Sentence::Robots { every, start, steps }),
    ];
    let nested =
        atom.clone().prop_recursive(2, 5, 3, |inner| {
            let boxed = || inner.clone().prop_map(Box::new);
            prop_oneof![
                [inner.clone(), inner.clone()].prop_map(|sides| Sentence::Iff(Box::new(sides))),
                (collection::vec(inner.clone(), 1..5), signs(), 0..4i64)
                    .prop_map(|(operands, sign, number)| Sentence::Count(operands, sign, number)),
                (0..6i64, boxed(), signs(), 0..4i64)
                    .prop_map(|(last, body, sign, number)| Sentence::CountEach(last, body, sign, number)),
                (any::<bool>(), -6..3i64, 0..12i64, boxed())
                    .prop_map(|(forall, first, last, body)| Sentence::Quantified { forall, first, last, body }),
            ]
        });
    prop_oneof![atom, nested]
}

impl Sentence {
    /// The query in which `t` ranges from `first` to `last`, after a round trip through the printer.
    pub fn for_some(&self, first: Tick, last: Tick) -> Query {
        let query: Query = format!("exists t in {first}..{last}: {self}").parse().unwrap();
        query.to_string().parse().unwrap()
    }

    pub fn holds(&self, specimen: &Specimen, t: Tick) -> bool {
        let Specimen { level, timeline, lives } = specimen;
        match self {
            Sentence::Plain(claim) => claim.holds(level, timeline, 0),
            Sentence::Constant(value) => *value,
            Sentence::At(cell, offset) => Claim::At(*cell, *offset).holds(level, timeline, t),
            Sentence::Moving(word, axes, offset) => {
                let [x, y] = axes.map(|(moves, number)| number + if moves { t as i32 } else { 0 });
                let (cell, claimed) = (Cell::new(x, y), |claim: Claim| claim.holds(level, timeline, t));
                let of_robot = |start, steps| Sentence::Robots { every: false, start, steps }.holds(specimen, t);
                match *word {
                    "at" => claimed(Claim::At(cell, *offset)),
                    "open" => claimed(Claim::Open(cell, *offset)),
                    "box" => claimed(Claim::Box(cell, *offset)),
                    "visits" => claimed(Claim::Visits(cell)),
                    "on" => of_robot(None, Steps::Prefixed("eventually", Box::new(Steps::On(cell)))),
                    _ => of_robot(Some(cell), Steps::Constant(true)),
                }
            }
            Sentence::SignalAt(tick) => u32::try_from(t).is_ok_and(|signal| timeline.signal(signal, *tick)),
            Sentence::BitIs(value) => u32::try_from(t).is_ok_and(|bit| timeline.bits().contains(&(bit, *value))),
            Sentence::Robots { every, start, steps } => {
                let starts = || oracle::cells(level).filter(|(_, tile)| matches!(tile, Tile::Start { .. }));
                let is_picked = |robot: &&Robot| start.is_none_or(|cell| starts().nth(robot.start).unwrap().0 == cell);
                let (mut picked, satisfies) = (lives.iter().filter(is_picked), |robot| steps.holds(robot, 0, t));
                if *every { picked.all(satisfies) } else { picked.any(satisfies) }
            }
            Sentence::Iff(sides) => sides[0].holds(specimen, t) == sides[1].holds(specimen, t),
            Sentence::Count(operands, sign, number) => {
                compare(operands.iter().filter(|operand| operand.holds(specimen, t)).count() as i64, sign, *number)
            }
            Sentence::CountEach(last, body, sign, number) => {
                compare((-1..=*last).filter(|&t| body.holds(specimen, t)).count() as i64, sign, *number)
            }
            Sentence::Quantified { forall, first, last, body } => {
                let (mut range, holds) = (*first..=*last, |t| body.holds(specimen, t));
                if *forall { range.all(holds) } else { range.any(holds) }
            }
        }
    }
}

impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Sentence::Plain(claim) => write!(f, "{}", claim.query(0.into())),
            Sentence::Constant(value) => write!(f, "{value}"),
            Sentence::At(Cell { x, y }, offset) => write!(f, "at({x}, {y}, t + {offset})"),
            Sentence::Moving(word, axes, offset) => {
                let [x, y] = axes.map(|(moves, number)| format!("{}{number}", if moves { "t + " } else { "" }));
                match *word {
                    "visits" => write!(f, "visits({x}, {y})"),
                    "on" => write!(f, "some robot: eventually on({x}, {y})"),
                    "from" => write!(f, "some robot from ({x}, {y}): true"),
                    _ => write!(f, "{word}({x}, {y}, t + {offset})"),
                }
            }
            Sentence::SignalAt(tick) => write!(f, "signal(t, {tick})"),
            Sentence::BitIs(value) => write!(f, "bit(t) = {}", u8::from(*value)),
            Sentence::Robots { every, start, steps } => {
                let start = start.map(|cell| format!("from {cell}")).unwrap_or_default();
                write!(f, "{} robot {start}: {steps}", if *every { "every" } else { "some" })
            }
            Sentence::Iff(sides) => write!(f, "({}) <-> ({})", sides[0], sides[1]),
            Sentence::Count(operands, sign, number) => {
                let operands: Vec<_> = operands.iter().map(Sentence::to_string).collect();
                write!(f, "count({}) {sign} {number}", operands.join(", "))
            }
            Sentence::CountEach(last, body, sign, number) => {
                write!(f, "count(each t in -1..{last}: {body}) {sign} {number}")
            }
            Sentence::Quantified { forall, first, last, body } => {
                write!(f, "{} t in {first}..{last}: {body}", if *forall { "forall" } else { "exists" })
            }
        }
    }
}
