//! What a key costs in a long game, for docs/games.md: `cargo bench --bench game`.

use std::hint::black_box;
use std::time::Instant;

use novikov::{Action, Game, Level, Limits, Program, Recording, Verdict};

const RUNS: usize = 21;
const STRETCH: usize = 1000;

fn seconds<T>(job: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    black_box(job());
    began.elapsed().as_secs_f64()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The mean seconds for a key plus the world, over the first and the last stretch of one game.
fn first_and_last(level: &Level, keys: &[Action]) -> (f64, f64) {
    let mut game = Game::new(level, []).unwrap();
    let mut press = |keys: &[Action]| {
        let key_and_world = |&key: &Action| _ = black_box((game.act(key).unwrap(), game.world()));
        seconds(|| keys.iter().for_each(key_and_world)) / keys.len() as f64
    };
    let (first, rest) = keys.split_at(STRETCH);
    let (middle, last) = rest.split_at(rest.len() - STRETCH);
    let [first, _, last] = [first, middle, last].map(&mut press);
    (first, last)
}

/// The machine's speed drifts, so each ratio is taken within one run.
fn report(name: &str, level: &Level, keys: &[Action], check: impl Fn()) {
    let runs: Vec<_> = (0..RUNS).map(|_| (first_and_last(level, keys), seconds(&check))).collect();
    let of = |figure: fn(f64, f64, f64) -> f64| {
        median(runs.iter().map(|&((first, last), check)| figure(first, last, check)))
    };
    println!("{name}, {} keys", keys.len());
    println!(
        "  a key plus the world: {:.1} µs at first, {:.1} µs at last",
        of(|first, _, _| first * 1e6),
        of(|_, last, _| last * 1e6)
    );
    println!("  the last {STRETCH} keys cost {:.1}x the first {STRETCH}", of(|first, last, _| last / first));
    println!(
        "  checking the log: {:.1} ms, {:.0}x a last key",
        of(|_, _, check| check * 1e3),
        of(|_, last, check| check / last)
    );
}

fn measure(name: &str, level: &Level, log: &Recording) {
    let keys: Vec<_> = log.actions.iter().map(|logged| logged.action).collect();
    let limits = Limits::default();
    let program = Program::from_recording(log.clone()).unwrap();
    report(name, level, &keys, || {
        assert_ne!(novikov::check(level, &program, &limits).unwrap().verdict, Verdict::Paradox)
    });
}

/// The log of a player who presses `keys` round and round until the game is over.
fn log_of(level: &Level, keys: &[Action]) -> Recording {
    let mut game = Game::new(level, []).unwrap();
    keys.iter().cycle().map_while(|&key| game.act(key).ok()).for_each(drop);
    game.recording()
}

fn main() {
    let depot = Level::parse(include_str!("../tests/data/play/depot.toml")).unwrap();
    measure("depot", &depot, &serde_json::from_str(include_str!("../tests/data/play/depot.json")).unwrap());

    let corridor =
        |tile| Level::parse(&format!("compass = true\nbumps = true\nmap = '$R:6000 {tile} # [:0 @'")).unwrap();
    let (button, switch) = (corridor("^:0"), corridor("/:0"));
    measure("standing on a button", &button, &log_of(&button, &[Action::East]));
    // Every other key adds an event to the same signal.
    measure("flipping one switch", &switch, &log_of(&switch, &[Action::East, Action::West]));
}
