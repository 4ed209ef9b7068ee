//! Counts each problem of `cases.json`, or of the file given, and prints a JSON line with its name, sizes, count and
//! seconds. `race.py` runs this beside clingo.

mod problems;

use std::time::{Duration, Instant};

fn main() {
    let given = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let cases = given.map_or(include_str!("cases.json").into(), |path| std::fs::read_to_string(path).unwrap());
    let limits = novikov::Limits::default().with_timeout(Duration::from_secs(20));
    for (name, sizes, _) in serde_json::from_str::<Vec<(String, Vec<i32>, String)>>(&cases).unwrap() {
        let began = Instant::now();
        let count = problems::count(&name, &sizes, &limits).ok().map(|count| count.to_string());
        println!("{}", serde_json::json!([name, sizes, count, began.elapsed().as_secs_f64()]));
    }
}
