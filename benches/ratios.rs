//! The ratios in docs/performance.md, each between two measurements of one run.
//!
//! `cargo bench --bench ratios`, or with `-- WORD` for the rows whose names contain that word.

mod support;

use std::hint::black_box;
use std::time::{Duration, Instant};

use novikov::{Level, Limits, Program, Query, Study, Timeline, Verdict};
use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};
use support::families::{self, Case};

#[global_allocator]
static HEAP: PeakMemAlloc<std::alloc::System> = PeakMemAlloc::system();

/// The best time of several runs, and the most heap that one of them added.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    bytes: usize,
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.2} ms, {:.1} MB", self.seconds * 1e3, self.bytes as f64 / 1e6)
    }
}

fn measure<T>(mut job: impl FnMut() -> T) -> Cost {
    let began = Instant::now();
    HEAP.reset_peak_memory();
    let (mut best, mut runs) = (Duration::MAX, 0);
    while runs < 3 || began.elapsed() < Duration::from_millis(700) {
        let start = Instant::now();
        black_box(job());
        (best, runs) = (best.min(start.elapsed()), runs + 1);
    }
    Cost { seconds: best.as_secs_f64(), bytes: HEAP.get_peak_memory() }
}

fn verdict(level: &Level, program: &Program) -> Verdict {
    novikov::check(level, program, &Limits::default()).unwrap().verdict
}

fn text_to_verdict(case: &Case, right: Verdict) -> Cost {
    measure(|| {
        let (level, program) = case.parse();
        assert_eq!(verdict(&level, &program), right);
    })
}

/// The machine's speed drifts, so each run of the large case is set beside ten of the small one just before it.
fn compare(small: &Case, large: &Case) -> String {
    let seconds = |case: &Case, runs: u32| {
        let began = Instant::now();
        (0..runs)
            .map(|_| case.parse())
            .for_each(|(level, program)| assert_eq!(verdict(&level, &program), Verdict::Win));
        began.elapsed().as_secs_f64() / f64::from(runs)
    };
    let mut ratios: Vec<_> = (0..21).map(|_| 1.0 / seconds(small, 10) * seconds(large, 1)).collect();
    ratios.sort_by(f64::total_cmp);
    let (small, large) = (text_to_verdict(small, Verdict::Win), text_to_verdict(large, Verdict::Win));
    let (time, memory) = (ratios[ratios.len() / 2], large.bytes as f64 / small.bytes as f64);
    format!("{time:.1}x the time, {memory:.1}x the memory ({small}, then {large})")
}

fn game_beside_replay() -> String {
    let (cases, limits) = (support::game_levels(), Limits::default());
    if cases.is_empty() {
        return "skipped".into();
    }
    let parsed: Vec<_> = cases.iter().map(Case::parse).collect();
    let list = |(level, program): &(Level, Program)| {
        novikov::timelines(level, program, &limits).unwrap().map(Result::unwrap).collect()
    };
    let all: Vec<Vec<_>> = parsed.iter().map(list).collect();
    let replay = |most| {
        let each = || all.iter().flat_map(|list| list.iter().take(most));
        measure(|| {
            each()
                .for_each(|timeline| novikov::replay(timeline.level(), timeline.program(), timeline, &limits).unwrap())
        })
    };
    let checks =
        measure(|| parsed.iter().for_each(|(level, program)| assert_eq!(verdict(level, program), Verdict::Win)));
    let (of_all, of_one) = (replay(usize::MAX), replay(1));
    let (to_all, to_one) = (checks.seconds / of_all.seconds, checks.seconds / of_one.seconds);
    format!("{to_all:.1}x the replay of all timelines, {to_one:.1}x that of one each ({checks}; {of_all}; {of_one})")
}

/// The rate and the heap in each tenth of a listing of 2^20 timelines.
/// `read` is what the user does with each.
fn million_timelines(read: impl Fn(&Timeline) -> bool) -> String {
    let (level, program) = families::loops(20).parse();
    let mut list = novikov::timelines(&level, &program, &Limits::default()).unwrap();
    let tenth = |_| {
        HEAP.reset_peak_memory();
        let began = Instant::now();
        let listed = list.by_ref().take((1 << 20) / 10 + 1).map(Result::unwrap).filter(&read).count() as u32;
        (
            listed,
            format!("{:.0}/s {} kB", f64::from(listed) / began.elapsed().as_secs_f64(), HEAP.get_peak_memory() / 1000),
        )
    };
    let (counts, rates): (Vec<u32>, Vec<_>) = (0..10).map(tenth).unzip();
    assert_eq!(counts.iter().sum::<u32>(), 1 << 20);
    rates.join(", ")
}

fn count(case: &Case) -> String {
    let (level, program) = case.parse();
    let count = || Study::new(&level, &program, &Limits::default()).unwrap().count(&Limits::default()).unwrap();
    format!("{} bits in {}", count().timelines.bits(), measure(count))
}

/// Each on a study of its own, and then a second count on one that has been counted.
fn marginals_beside_count() -> String {
    let ((level, program), limits) = (families::grid(10).parse(), Limits::default());
    let study = || Study::new(&level, &program, &limits).unwrap();
    let (queries, kept) = (Query::parse_list("each v in 0..99: signal(v, 1)").unwrap(), study());
    let (count, all) =
        (measure(|| study().count(&limits).unwrap()), measure(|| study().marginals(&queries, &limits).unwrap()));
    let again = measure(|| kept.marginals(&queries, &limits).unwrap());
    format!("{:.2}x one count ({count}; {all}; on a study that has been counted, {again})", all.seconds / count.seconds)
}

fn warehouse() -> String {
    let level = Level::from_toml(support::WAREHOUSE).unwrap();
    let program = Program::parse(level.solution().unwrap()).unwrap();
    measure(|| assert_eq!(verdict(&level, &program), Verdict::Win)).to_string()
}

/// The longest that a call runs on past its time-out, over time-outs that fall in each phase of large cases.
fn delay_of_stopping() -> String {
    let diverging = "def(f){fd;lt;look;rt;ifOpen{fun(f);lt;}ifClosed{fun(f);rt;}}fun(f);";
    let cases = [
        ("doubling robots", Case { level: "a,A\na,A\n$R:10000,A".into(), program: diverging.into() }),
        ("deep recursion", Case { level: "$R:3000000".into(), program: "def(f){look;fun(f);lt;}fun(f);".into() }),
        ("forks 400", families::forks(400)),
        ("ring 50000", families::ring(50_000)),
        ("clauses 500", families::clauses(500)),
    ];
    let longest = |(name, case): &(&str, Case)| {
        let (level, program) = case.parse();
        let delay = |timeout| {
            let began = Instant::now();
            black_box(novikov::check(&level, &program, &Limits::default().with_timeout(timeout)).is_ok());
            began.elapsed().saturating_sub(timeout)
        };
        format!("{name} {:.0?}", (1..=10).map(|step| delay(Duration::from_millis(10 * step * step))).max().unwrap())
    };
    cases.iter().map(longest).collect::<Vec<_>>().join(", ")
}

fn main() {
    let idler = |energy: u32| Case { level: format!("$R:{energy},@,^:0\n$R:{energy},,[:0"), program: "fd;fd;".into() };
    let rows: [(&str, &dyn Fn() -> String); 20] = [
        ("game levels beside replay", &game_beside_replay),
        ("loops 1000 to 10000", &|| compare(&families::loops(1000), &families::loops(10_000))),
        ("ring 1000 to 10000", &|| compare(&families::ring(1000), &families::ring(10_000))),
        ("corridor 10000 to 100000", &|| compare(&families::plain(10_000), &families::plain(100_000))),
        ("one-bit maze 100 to 1000", &|| compare(&families::one_bit_maze(100), &families::one_bit_maze(1000))),
        ("crowd of 5 to 50", &|| compare(&families::crowd(5, 20), &families::crowd(50, 20))),
        ("idle with energy 10 to 1000000", &|| compare(&idler(10), &idler(1_000_000))),
        ("forks 30 to 300", &|| compare(&families::forks(30), &families::forks(300))),
        ("liar 1000", &|| text_to_verdict(&families::liar(1000), Verdict::Paradox).to_string()),
        ("clauses 150", &|| text_to_verdict(&families::clauses(150), Verdict::Win).to_string()),
        ("warehouse", &warehouse),
        ("count loops 1000", &|| count(&families::loops(1000))),
        ("count forks 100", &|| count(&families::forks(100))),
        ("count ring 1000", &|| count(&families::ring(1000))),
        ("count path 1000", &|| count(&families::path(1000))),
        ("count grid 14", &|| count(&families::grid(14))),
        ("count the 100 marginals of grid 10", &marginals_beside_count),
        ("delay of stopping", &delay_of_stopping),
        ("list loops 20", &|| million_timelines(Timeline::is_won)),
        ("list loops 20, with the steps", &|| million_timelines(|timeline| !timeline.robots()[0].steps.is_empty())),
    ];
    let word = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for (name, row) in rows.iter().filter(|(name, _)| name.contains(&word)) {
        println!("{name}: {}", row());
    }
}
