//! Takes a level, a program and perhaps a query, with `====` between them, through every kind of question.
//! The answers must agree with each other, and no error but a limit may come up.

#![no_main]

use std::time::Duration;

use novikov::{Error, Level, Limits, Program, Query, Study, Timeline, Verdict, render};

const MOST_LISTED: usize = 16;

fn ask(level: &Level, program: &Program, query: Option<Query>) -> Result<(), Error> {
    let limits = Limits::default().with_budget(4 << 20).with_timeout(Duration::from_millis(50));
    let report = novikov::check(level, program, &limits)?;
    assert!(!render::reason(&report).is_empty());
    let study = Study::new(level, program, &limits)?;
    let count = study.count(&limits)?;
    assert_eq!(report.verdict == Verdict::Paradox, count.timelines.bits() == 0);
    assert_eq!(report.verdict == Verdict::Lose, count.timelines != count.winning);

    let study = query.map_or(study.clone(), |query| study.given(&query));
    let listed: Vec<Timeline> = study.timelines(&limits)?.take(MOST_LISTED).collect::<Result<_, _>>()?;
    assert_eq!(study.count(&limits)?.timelines.min(MOST_LISTED.into()), listed.len().into());
    if let Some(timeline) = listed.last() {
        let (first, last) = timeline.ticks().into_inner();
        for tick in [i64::MIN, first, first + 1, 0, last - 1, last, i64::MAX] {
            assert_eq!(timeline.world_at(tick).tick, tick);
            assert!(timeline.positions_at(tick as f64 + 0.5).iter().all(|glide| glide.x.is_finite()));
        }
        assert!(!render::path_map(level, Some(timeline)).to_string().is_empty());
        assert_eq!(&serde_json::from_str::<Timeline>(&serde_json::to_string(timeline).unwrap()).unwrap(), timeline);
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split("====");
    let (Some(Ok(level)), Some(Ok(program))) = (parts.next().map(Level::parse), parts.next().map(Program::parse))
    else {
        return;
    };
    match ask(&level, &program, parts.next().and_then(|query| query.parse().ok())) {
        Ok(()) | Err(Error::Stopped(_)) => {}
        Err(error) => panic!("{error}"),
    }
});
