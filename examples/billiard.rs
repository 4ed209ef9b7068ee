//! A ball rolls into a wormhole, and comes out early enough to strike its younger self.
//!
//! The ball rolls one cell a tick, until friction stops it or it leaves the table. Balls that roll into one cell at
//! one tick swap headings, as equal balls do. Depending on the table, there is no timeline, one, or several.

use novikov::engine::{self, Definition, Formula, Rules, Scene, StudyOf};
use novikov::{Error, Limits};

type Vector = (i32, i32);

const EAST: Vector = (1, 0);
const SOUTH: Vector = (0, 1);
const HEADINGS: [Vector; 4] = [EAST, SOUTH, (-1, 0), (0, -1)];
const SIZE: i32 = 4;
/// The cells that a ball rolls in all. Without friction, one could go round the wormhole for ever.
const RANGE: u32 = 8;

/// The ball starts on (0, 1), heading east.
#[derive(Clone, Copy, Debug)]
struct Table {
    /// A ball that rolls into `mouth` is on `exit` `delay` ticks earlier, heading south.
    mouth: Vector,
    exit: Vector,
    delay: i32,
}

/// A ball that has just rolled into `cell`, or is about to roll on from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Ball {
    cell: Vector,
    heading: Vector,
    tick: i32,
}

const START: Ball = Ball { cell: (0, 1), heading: EAST, tick: 0 };

impl Ball {
    /// One tick later, unless it has left the table.
    fn rolled(self) -> Option<Ball> {
        let cell = (self.cell.0 + self.heading.0, self.cell.1 + self.heading.1);
        [cell.0, cell.1].iter().all(|at| (0..SIZE).contains(at)).then_some(Ball { cell, tick: self.tick + 1, ..self })
    }

    /// The balls that it could meet where it is.
    fn others(self) -> impl Iterator<Item = Ball> {
        HEADINGS
            .into_iter()
            .filter(move |&heading| heading != self.heading)
            .map(move |heading| Ball { heading, ..self })
    }
}

impl Table {
    /// The ball after the wormhole, if it is in the mouth.
    fn warped(&self, ball: Ball) -> Ball {
        if ball.cell == self.mouth {
            Ball { cell: self.exit, heading: SOUTH, tick: ball.tick - self.delay }
        } else {
            ball
        }
    }
}

impl Rules for Table {
    /// A ball, and how far it has rolled.
    type Actor = (Ball, u32);
    /// "Some ball rolls in like this." It is true if that event happens, whichever self causes it.
    type Fact = Ball;
    type Event = Ball;

    fn starts(&self) -> Vec<(Ball, u32)> {
        vec![(START, 0)]
    }

    fn act(&self, &(ball, rolled): &(Ball, u32), scene: &mut Scene<Self>) -> Vec<(Ball, u32)> {
        let Some(ball) = ball.rolled().filter(|_| rolled < RANGE) else { return vec![] };
        scene.cause(ball);
        let struck = ball.others().find(|&other| scene.read(other)).unwrap_or(ball);
        vec![(self.warped(struck), rolled + 1)]
    }

    fn define(&self, &ball: &Ball) -> Definition<Self> {
        Definition::Is(Formula::event(ball))
    }

    fn won(&self) -> Formula<Self> {
        Formula::constant(true)
    }
}

const TABLES: [(&str, Table); 3] = [
    // It is struck off its way to the mouth, by the self that came through: Polchinski's paradox.
    ("in its own way", Table { mouth: (3, 1), exit: (1, 0), delay: 3 }),
    ("too late to matter", Table { mouth: (3, 1), exit: (1, 0), delay: 1 }),
    // It misses the mouth, unless the self that came through strikes it in.
    ("off course", Table { mouth: (1, 3), exit: (1, 0), delay: 3 }),
];

fn main() -> Result<(), Error> {
    let limits = Limits::default();
    for (name, table) in TABLES {
        let study = StudyOf::new(table, &limits)?;
        println!("{name}: timelines: {}", study.count(&limits)?.timelines);
        for timeline in study.timelines(&limits)? {
            let timeline = timeline?;
            let path: Vec<_> = timeline.acts().iter().map(|act| act.actor.0.cell).collect();
            let loops = engine::loops(&timeline.causal_graph(&limits)?, &limits)?.len();
            println!("  {path:?}, causal loops: {loops}");
        }
        if let Some(facts) = study.minimal_paradox(&limits)? {
            println!("  these can be neither true nor false: {facts:?}");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solved(table: Table) -> Vec<Vec<Ball>> {
        let (limits, path) = (Limits::default(), |timeline: engine::TimelineOf<Table>| {
            timeline.acts().iter().map(|act| act.actor.0).collect()
        });
        StudyOf::new(table, &limits).unwrap().timelines(&limits).unwrap().map(Result::unwrap).map(path).collect()
    }

    /// Tries every path with any turn at any cell, and keeps those whose turns are just the blows that they deal.
    fn brute_force(table: Table, path: &mut Vec<Ball>, found: &mut Vec<Vec<Ball>>) {
        if let Some(ball) = path[path.len() - 1].rolled().filter(|_| path.len() <= RANGE as usize) {
            let turns = if ball.cell == table.mouth { &HEADINGS[..1] } else { &HEADINGS };
            for &heading in turns {
                path.push(table.warped(Ball { heading, ..ball }));
                brute_force(table, path, found);
                path.pop();
            }
            return;
        }
        let rolls = || path[..path.len() - 1].iter().filter_map(|ball| ball.rolled());
        let after =
            |ball: Ball| table.warped(ball.others().find(|&other| rolls().any(|roll| roll == other)).unwrap_or(ball));
        if rolls().map(after).eq(path[1..].iter().copied()) {
            found.push(path.clone());
        }
    }

    #[test]
    fn there_can_be_no_timeline_one_or_several() {
        assert_eq!(TABLES.map(|(_, table)| solved(table).len()), [0, 1, 2]);
    }

    #[test]
    fn the_timelines_are_those_that_brute_force_finds() {
        for (mouth, x, delay) in
            (0..SIZE * SIZE).flat_map(|at| (0..12).map(move |n| ((at % SIZE, at / SIZE), n % 3 + 1, n / 3 + 1)))
        {
            let (table, mut expected) = (Table { mouth, exit: (x, 0), delay }, Vec::new());
            brute_force(table, &mut vec![START], &mut expected);
            let found = solved(table);
            assert!(found.len() == expected.len() && expected.iter().all(|path| found.contains(path)), "{table:?}");
        }
    }
}
