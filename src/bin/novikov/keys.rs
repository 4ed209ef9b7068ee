//! `novikov solve --keys`

use std::path::Path;

use novikov::solve::{self, Key, Outlook};
use novikov::{Claim, Game, Level, Program, Verdict};

use crate::failure::{Answer, Failure};
use crate::inputs;
use crate::output::Output;
use crate::session::Session;

/// A longer run of one key is printed as a loop.
const LONGEST_SPELT_OUT: usize = 20;

pub fn run(level: &Level, hint: Option<&Path>, allows_debts: bool, session: &Session) -> Answer {
    let level = level.clone().without_solution();
    let game = hint.map_or_else(|| Ok(Game::new(&level, [])?), |path| game_so_far(&level, path, session))?;
    let found = solve::walkthrough(&game, allows_debts, &session.limits_of_search())
        .map_err(|error| session.cause_of(error))?;
    session.clear_progress();
    let mut out = Output::new();
    let undo = found
        .undo
        .map_or(String::new(), |count| format!("; undo the last {count} of the actions, and there are keys that win"));
    match (&found.keys, &found.obstacle) {
        (None, None) => {
            let more = if allows_debts { "" } else { "; --debts allows more" };
            return Err(Failure::Undecided(format!("no winning keys were found, but there may be some{undo}{more}")));
        }
        _ if session.json() => out.json(&found)?,
        (Some(keys), _) => out.text(listing(&keys[..keys.len() - found.idle], found.idle + found.wait as usize))?,
        (_, Some(obstacle)) => {
            let word =
                out.paint(if found.outlook == Outlook::TooLate { "too late" } else { "impossible" }, Verdict::Lose);
            out.line(format_args!("{word}: {obstacle}{undo}"))?;
        }
    }
    Ok(found.keys.is_some())
}

fn game_so_far(level: &Level, path: &Path, session: &Session) -> Result<Game, Failure> {
    let (bytes, name) = (inputs::read_bytes(path)?, inputs::name_of(path));
    // Of the two kinds of file, only a saved game carries its level.
    let text = String::from_utf8_lossy(&bytes);
    if novikov::read_json::<serde_json::Value>(&text).is_ok_and(|json| json.get("level").is_some()) {
        return Ok(Game::from_json(&text)
            .and_then(|saved| saved.in_level(level))
            .map_err(|error| error.in_file(&name))?);
    }
    let program = Program::read(&bytes[..]).map_err(|error| error.in_file(&name))?;
    let is_no_log = || Failure::Usage(format!("{name} is a program, but --keys goes on from a recording or a game"));
    let log = program.recording().ok_or_else(is_no_log)?.clone();
    Game::from_recording(level, log, &session.limits()).map_err(|error| Failure::in_file(error, &name))
}

fn listing(keys: &[Key], idle: usize) -> String {
    let line = |run: &[Key]| {
        let Key { act, assume, .. } = &run[0];
        let trusted = |Claim { fact, value }: &Claim| format!(" // on trust: \"{fact}\" is {value}");
        match run.len() {
            count if count > LONGEST_SPELT_OUT => format!("repeat({count}) {{ {act}; }}\n"),
            count => format!("{act};{}\n", assume.iter().map(trusted).collect::<String>()).repeat(count),
        }
    };
    let wait = (idle > 0).then(|| format!("repeat({idle}) {{ sleep; }} // until the game is over\n"));
    keys.chunk_by(Key::eq).map(line).chain(wait).collect()
}
