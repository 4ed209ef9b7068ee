//! `novikov play`

mod history;
mod screen;

mod person;
pub mod protocol;

use std::io::{self, BufRead};

use novikov::{Game, Level};

use crate::failure::{Answer, Failure};
use crate::inputs::{self, LevelInput};
use crate::session::Session;
use person::Console;

#[derive(clap::Args)]
pub struct Play {
    #[command(flatten)]
    level: LevelInput,
    /// Give a hidden bit its value, 0 or 1. The others are 0, or drawn from the seed.
    #[arg(long, value_name = "ID=VALUE", value_parser = parse_bit)]
    bit: Vec<(u32, bool)>,
    /// Draw the hidden bits from this seed.
    #[arg(long)]
    seed: Option<u64>,
}

fn parse_bit(text: &str) -> Result<(u32, bool), &'static str> {
    match text.split_once('=').map(|(bit, value)| (bit.parse(), value)) {
        Some((Ok(bit), value @ ("0" | "1"))) => Ok((bit, value == "1")),
        _ => Err("expected a bit's number and 0 or 1, such as 3=1"),
    }
}

impl Play {
    pub fn run(self, session: &Session) -> Answer {
        let level = self.level.read()?;
        inputs::check_bits(&self.bit)?;
        let warnings = level.warnings();
        // A saved game carries its level, and should not give its solution away.
        let mut game = self.begin(&level.without_solution())?;
        let (mut out, console) = (session.output(), Console { session, level_file: &self.level.path });
        if session.json() {
            // An engine may never read standard error, and a full pipe would stop the game.
            out.json(&protocol::Reply::opening(&game, warnings))?;
        } else {
            session.warn(warnings);
            out.prose(screen::opening(&game))?;
        }
        for (line, number) in io::stdin().lock().split(b'\n').zip(1..) {
            let line = line.map_err(|error| Failure::Usage(format!("can't read standard input: {error}")))?;
            let line = String::from_utf8_lossy(&line);
            // Some engines' writers begin with a byte-order mark.
            let line = line.trim_start_matches('\u{feff}').trim();
            session.check_time()?;
            if session.json() {
                out.json(&protocol::answer(&mut game, line, number, session)?)?;
            } else {
                let Some(text) = console.answer(&mut game, line)? else { break };
                out.prose(text)?;
            }
            if out.is_closed() {
                break;
            }
        }
        Ok(true)
    }

    fn begin(&self, level: &Level) -> Result<Game, Failure> {
        let drawn = |seed| Game::seeded(level, seed).map(|game| game.bits().collect());
        let game = self
            .seed
            .map_or(Ok(Vec::new()), drawn)
            .and_then(|bits| Game::new(level, [bits, self.bit.clone()].concat()));
        Ok(game.map_err(|error| error.in_file(self.level.path.display().to_string()))?)
    }
}
