//! Why one signal, door or box is as it is.

use novikov::explain::{self, Question};
use novikov::{Cell, Error, Limits, Tick, Timeline};

use crate::common::generate::{cases, for_all};
use crate::{bundled, parsed};

fn witness((level, program): (novikov::Level, novikov::Program)) -> Timeline {
    novikov::check(&level, &program, &Limits::default()).unwrap().witness.expect("there is a timeline")
}

fn answer(timeline: &Timeline, subject: Question, tick: Tick) -> String {
    explain::why_text(timeline, &explain::why(timeline, subject, tick, &Limits::default()).unwrap())
}

#[test]
fn answers_agree_with_the_world() {
    for_all(300, (cases(), -2..8_i64), |(case, tick)| {
        let Some(timeline) = novikov::check(&case.level, &case.program, &Limits::default()).unwrap().witness else {
            return;
        };
        let world = timeline.world_at(tick);
        let doors = world.doors.iter().map(|door| (Question::Door(door.cell), door.open));
        let boxes = world.boxes.iter().map(|&cell| (Question::Box(cell), Some(true)));
        let signals = world.signals.iter().map(|&signal| (Question::Signal(signal), Some(true)));
        for (subject, holds) in doors.take(3).chain(boxes).chain(signals) {
            let why = explain::why(&timeline, subject, tick, &Limits::default()).unwrap();
            assert_eq!(why.holds, holds);
            assert!(why.fact.is_none_or(|fact| fact.tick().is_none() || why.story.len() > 1), "it has a cause");
        }
    });
}

#[test]
fn answers_name_triggers_absences_and_loops() {
    let newcomb = witness(bundled("newcomb.toml", None));
    let timed = witness(parsed("$R:3,^:0,(:2,@\n[:0,|:0:--:++,%,", "fd; fd; fd;"));
    let answers = [
        answer(&newcomb, Question::Door(Cell::new(2, 2)), 2),
        answer(&witness(bundled("two-hands.toml", None)), Question::Signal(2), 9),
        answer(&timed, Question::Signal(0), 2),
        answer(&timed, Question::Door(Cell::new(2, 0)), 1),
        answer(&timed, Question::Door(Cell::new(1, 1)), 1),
        answer(&timed, Question::Box(Cell::new(2, 1)), Tick::MAX),
        answer(&timed, Question::Signal(0), Tick::MIN),
    ];
    insta::assert_snapshot!(answers.join("\n"));
}

#[test]
fn a_subject_that_the_level_lacks_is_bad_input() {
    let timeline = witness(parsed("$R:1,@", "fd;"));
    for subject in [Question::Signal(3), Question::Door(Cell::new(0, 0)), Question::Box(Cell::new(-1, 7))] {
        assert!(matches!(explain::why(&timeline, subject, 0, &Limits::default()), Err(Error::Input(_))));
    }
}
