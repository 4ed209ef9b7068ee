//! `novikov play`

mod screen;

mod person;

use std::io::{self, BufRead};

use novikov::{Stop, protocol};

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
        let mut play = protocol::Session::open(&level, self.bit.iter().copied(), self.seed)
            .map_err(|error| error.in_file(self.level.path.display().to_string()))?;
        let (mut out, console) = (session.output(), Console { session, level_file: &self.level.path });
        if session.json() {
            // An engine may never read standard error, and a full pipe would stop the game.
            out.stored(&play.opening(warnings))?;
        } else {
            session.warn(warnings);
            out.prose(screen::opening(play.game()))?;
        }
        for line in io::stdin().lock().split(b'\n') {
            let line = line.map_err(|error| Failure::Usage(format!("can't read standard input: {error}")))?;
            let line = String::from_utf8_lossy(&line);
            session.check_time()?;
            if session.json() {
                let reply = play.answer(&line, &session.limits());
                if let Some(stop) = reply.stop().filter(|stop| is_the_commands(stop, session)) {
                    return Err(stop.clone().into());
                }
                out.stored(&reply)?;
            } else {
                let Some(text) = console.answer(&mut play, line.trim_start_matches('\u{feff}').trim())? else { break };
                out.prose(text)?;
            }
            if out.is_closed() {
                break;
            }
        }
        Ok(true)
    }
}

/// Whether `stop` is the limit of the whole command, which ends it, and not that of one request.
fn is_the_commands(stop: &Stop, session: &Session) -> bool {
    stop.limit() == Stop::budget(session.budget()) || session.check_time().is_err()
}
