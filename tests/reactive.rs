//! Programs that react to boxes and doors, whose graph of all runs is far too large to make.
//!
//! A small memory budget stands in for time: it gives the same result on every machine.

#[path = "common/families.rs"]
mod families;

use novikov::view::Page;
use novikov::{Error, Level, Limits, Program, Stop, Study, Verdict, explain};
use peakmem_alloc::{PeakMemAlloc, PeakMemAllocTrait};

#[global_allocator]
static HEAP: PeakMemAlloc<std::alloc::System> = PeakMemAlloc::system();
/// The heap is shared, so the tests take turns.
static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());

const TIDIER: &str = "forever { repeat(6) { look; ifOpen { fd; } ifClosed { grab; lt; } } drop; rt; }";
const MIB: usize = 1 << 20;

fn turn() -> impl Sized {
    TURN.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn within(mebibytes: usize) -> Limits {
    Limits::default().with_budget(mebibytes * MIB)
}

fn parsed(level: &str, program: &str) -> (Level, Program) {
    (level.parse().unwrap(), program.parse().unwrap())
}

/// A case of the benchmark's corpus.
fn natural(name: &str) -> (Level, Program) {
    let line = include_str!("../benches/data/natural.jsonl").lines().find(|line| line.contains(&format!("\"{name}\"")));
    let case: serde_json::Value = serde_json::from_str(line.unwrap()).unwrap();
    parsed(case["level"].as_str().unwrap(), case["program"].as_str().unwrap())
}

/// Every command gives the verdict, and their counts and lists agree.
fn assert_answered_in_full((level, program): &(Level, Program), limits: &Limits) -> Verdict {
    let verdict = novikov::check(level, program, limits).unwrap().verdict;
    let count = Study::new(level, program, limits).unwrap().count(limits).unwrap();
    let listed: Vec<_> = novikov::timelines(level, program, limits).unwrap().map(Result::unwrap).collect();
    let won = listed.iter().filter(|timeline| timeline.is_won()).count();
    assert_eq!((count.timelines, count.winning), (listed.len().into(), won.into()));
    assert_eq!((verdict == Verdict::Paradox, verdict == Verdict::Lose), (listed.is_empty(), won < listed.len()));
    assert_eq!(explain::explain(level, program, limits).unwrap().verdict, verdict);
    assert_eq!(Page::new(level, program, limits).unwrap().verdict(), verdict);
    verdict
}

#[test]
fn a_room_with_a_box_and_a_time_portal_is_answered() {
    let _turn = turn();
    let room = "$R:80,,,%,\n,,,,\n,,,,\n,,*:-5,,\n,,,,@";
    assert_eq!(assert_answered_in_full(&parsed(room, TIDIER), &within(16)), Verdict::Win);
}

#[test]
fn a_portal_that_is_walled_off_costs_nothing() {
    let _turn = turn();
    let [with, without] =
        ["*:-5", "#"].map(|tile| parsed(&format!("$R:5000,,,%,\n,,,,\n,,,,\n,,,,@\n#,#,#,#,#\n{tile}"), TIDIER));
    assert_eq!(assert_answered_in_full(&with, &within(16)), assert_answered_in_full(&without, &within(16)));
}

#[test]
fn a_long_future_after_the_last_rewind_is_answered() {
    let _turn = turn();
    for name in ["boxes-rewind1 0 2000", "boxes-rewind3 1 2000", "boxes-rewind10 0 2000", "boxes-rewind10 4 500"] {
        assert_answered_in_full(&natural(name), &within(16));
    }
}

#[test]
fn one_lost_timeline_is_shown_where_the_others_are_out_of_reach() {
    let _turn = turn();
    let ((level, program), limits) = (natural("boxes-portal 0 2000"), within(16));
    let lost = novikov::check(&level, &program, &limits).unwrap().witness.unwrap();
    assert!(!lost.is_won() && novikov::replay(&level, &program, &lost, &limits).is_ok());

    let listed: Vec<_> = novikov::timelines(&level, &program, &limits).unwrap().collect();
    let [Ok(first), Err(Error::Stopped(stop))] = &listed[..] else { panic!("{listed:?}") };
    assert_eq!((first, stop.limit()), (&lost, Stop::budget(16 * MIB)));
    let explanation = explain::explain(&level, &program, &limits).unwrap();
    assert!(explain::text(&explanation).contains("Whether another timeline is won is not known"));
    assert!(explanation.loss.is_some_and(|loss| loss.may_be_won && !loss.can_be_won));
    assert!(Page::new(&level, &program, &limits).unwrap().to_html().contains("may not be complete"));
}

#[test]
fn a_thousand_forks_fit_the_default_budget() {
    let (_turn, (level, program)) = (turn(), families::forks(1000).parse());
    assert_eq!(novikov::check(&level, &program, &Limits::default()).unwrap().verdict, Verdict::Win);
}

#[test]
fn a_call_that_stops_has_used_the_budget_and_says_on_what() {
    let _turn = turn();
    let doubling = "def(f) { fd; lt; look; rt; ifOpen { fun(f); lt; } ifClosed { fun(f); rt; } } fun(f);";
    for ((level, program), said) in [
        (natural("boxes-portal 2 500"), "most often over whether a box is on "),
        (natural("small-room 5 2000"), "the robot can pass the time portal at "),
        (parsed("a,A\na,A\n$R:10000,A", doubling), "copies the robot "),
        (
            parsed("$R:300000000", "def(f) { look; fun(f); lt; } fun(f);"),
            " actions or more; lower its energy or set a deadline",
        ),
        (parsed("$R:90000000,^:0,[:0", "fd; forever { look; }"), " actions or more"),
        (parsed("$R:1000000", "forever { lt; }"), "one timeline has too many steps"),
        (families::forks(700).parse(), "runs part at "),
    ] {
        HEAP.reset_peak_memory();
        let answer = novikov::check(&level, &program, &within(24));
        let Err(Error::Stopped(stop)) = answer else { panic!("{answer:?}") };
        let (used, advice) = (HEAP.get_peak_memory() as f64 / MIB as f64, stop.advice().unwrap_or_default());
        println!("{used:.1} MiB: {advice}");
        assert_eq!(stop.limit(), Stop::budget(24 * MIB));
        assert!((11.0..=24.0).contains(&used) && advice.contains(said), "{used} MiB: {advice}");
    }
}
