//! Each phase of the pipeline by itself, and whole runs from text to verdict.
//!
//! `cargo bench --features unstable-phases --bench phases`

mod support;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use novikov::phases::Phases;
use novikov::{Level, Limits, Program, Study, Verdict};
use support::families;

fn phases(criterion: &mut Criterion) {
    for (name, case) in [("ring 1000", families::ring(1000)), ("forks 50", families::forks(50))] {
        let (level, program) = case.parse();
        let phases = Phases::new(&level, &program).unwrap();
        let study = Study::new(&level, &program, &Limits::default()).unwrap();
        let mut group = criterion.benchmark_group(name);
        group.bench_function("parse", |timer| timer.iter(|| case.parse()));
        group.bench_function("unroll", |timer| timer.iter(|| phases.unroll().unwrap()));
        group.bench_function("encode", |timer| timer.iter(|| phases.encode().unwrap()));
        group.bench_function("solve", |timer| timer.iter(|| phases.solve().unwrap()));
        group.bench_function("count", |timer| timer.iter(|| study.count(&Limits::default()).unwrap()));
    }
}

fn enumerate(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("enumerate");
    for (name, case, count) in [
        ("loops 10", families::loops(10), 1024),
        ("forks 10", families::forks(10), 1024),
        ("ring 100", families::ring(100), 2),
    ] {
        let (level, program) = case.parse();
        let list =
            || novikov::timelines(&level, &program, &Limits::default()).unwrap().map(|found| black_box(found.unwrap()));
        group.throughput(Throughput::Elements(count));
        group.bench_function(name, |timer| timer.iter(|| assert_eq!(list().fold(0, |seen, _| seen + 1), count)));
    }
}

fn assert_wins((level, program): (Level, Program)) {
    assert_eq!(novikov::check(&level, &program, &Limits::default()).unwrap().verdict, Verdict::Win);
}

fn text_to_verdict(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("text to verdict");
    group.bench_function("warehouse", |timer| {
        timer.iter(|| {
            let level = Level::from_toml(support::WAREHOUSE).unwrap();
            let program = Program::parse(level.solution().unwrap()).unwrap();
            assert_wins((level, program));
        })
    });
    let game = support::game_levels();
    if !game.is_empty() {
        let all = || game.iter().for_each(|case| assert_wins(case.parse()));
        group.bench_function(format!("{} game levels", game.len()), |timer| timer.iter(all));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = phases, enumerate, text_to_verdict
}
criterion_main!(benches);
