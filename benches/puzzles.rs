//! What `solve` makes of levels of a finished game's size, with 20 seconds for each.
//!
//! `cargo bench --bench puzzles`, or with `-- FILE...` for other levels than those in `data/puzzles`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use novikov::solve::{self, Options, Outcome};
use novikov::{Error, Level, Limits};

fn main() {
    let given = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let mut paths: Vec<_> = given.map(PathBuf::from).collect();
    if paths.is_empty() {
        let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/data/puzzles")).unwrap();
        paths = files.map(|file| file.unwrap().path()).collect();
        paths.sort();
    }
    let limits = Limits::default().with_timeout(Duration::from_secs(20));
    for path in paths {
        let (level, began, mut first) = (Level::load(&path).unwrap(), Instant::now(), None);
        let note_first = |_: &_| _ = first.get_or_insert(began.elapsed());
        let answer = match solve::solve_reporting(&level, &Options::default(), &limits, note_first) {
            Ok(Outcome::Solved(found)) => {
                format!("cost {}, at least {}, first program in {:.2?}", found.cost, found.lower_bound, first.unwrap())
            }
            Ok(Outcome::Impossible) => "impossible".into(),
            Ok(_) | Err(Error::Stopped(_)) => "no answer".into(),
            Err(error) => panic!("{}: {error}", path.display()),
        };
        println!("{:40} {:8.2?}  {answer}", path.file_name().unwrap().to_string_lossy(), began.elapsed());
    }
}
