//! `novikov solve`

use std::path::PathBuf;
use std::time::Duration;

use novikov::solve::{self, Options, Outcome, Solution};
use novikov::{Error, Level, Stop, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::inputs::{self, LevelInput};
use crate::output::Output;
use crate::session::Session;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// The text names no more unused tiles than this. The JSON has them all.
const MOST_NAMED: usize = 12;

#[derive(clap::Args)]
#[command(after_help = "The time-out is 60 seconds unless --timeout is given. A program found by then is an answer.")]
pub struct Solve {
    #[command(flatten)]
    level: LevelInput,
    /// Complete this start of a program, or say that it can't be completed; `-` reads standard input.
    #[arg(long, value_name = "PROGRAM")]
    hint: Option<PathBuf>,
    /// Use all the time to look for a cheaper program or a proof, even when neither seems near.
    #[arg(long)]
    thorough: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum SolveJson<'s> {
    Solved(&'s Solution),
    Impossible { program: () },
}

impl Solve {
    pub fn run(self, session: &Session) -> Answer {
        let level = self.level.read()?;
        session.warn(level.warnings());
        let mut options = if self.thorough { Options::default().thorough() } else { Options::default() };
        if let Some(path) = &self.hint {
            let start = inputs::read_intact_program(path)?;
            level.check_program(&start).map_err(|error| error.in_file(inputs::name_of(path)))?;
            options = options.starting_with(start);
        }
        let outcome = search(&level, &options, session)?;
        session.clear_progress();
        let (mut out, scope) = (Output::new(), if self.hint.is_some() { " that starts this way" } else { "" });
        match &outcome {
            Outcome::Solved(solution) if session.json() => out.json(&SolveJson::Solved(solution))?,
            Outcome::Solved(solution) => {
                out.text(format_args!("{}{}", report(&level, solution, scope), solution.program))?
            }
            Outcome::Impossible if session.json() => out.json(&SolveJson::Impossible { program: () })?,
            Outcome::Impossible => {
                let word = out.paint("impossible", Verdict::Lose);
                out.line(format_args!("{word}: no program{scope} wins with the energy that the level gives"))?;
            }
            _ => {
                return Err(Failure::Undecided("no program that the search can try wins, but it can't try all".into()));
            }
        }
        Ok(outcome.solution().is_some())
    }
}

/// The best program so far is an answer, which would be lost if the watchdog ended the process.
fn search(level: &Level, options: &Options, session: &Session) -> Result<Outcome, Error> {
    session.stop_clock();
    let limits = session.limits_within(DEFAULT_TIME).with_cancel(&session.watchdog.orders().low_memory);
    let cause = |stop| if stop == Stop::Cancelled { Stop::Budget { bytes: session.budget() } } else { stop };
    let mut outcome = solve::solve(level, options, &limits);
    match &mut outcome {
        Ok(Outcome::Solved(solution)) => solution.stopped = solution.stopped.map(cause),
        Err(Error::Stopped(stop)) => *stop = cause(*stop),
        _ => {}
    }
    outcome
}

/// The designer's report, as comments, so that the whole output is a program.
fn report(level: &Level, solution: &Solution, scope: &str) -> String {
    let Solution { cost, energy, unused, .. } = solution;
    let proof = match solution.stopped {
        _ if solution.is_minimal => format!("minimal: no program{scope} costs less"),
        Some(stop) => format!("not proved minimal: {stop}"),
        None => "not proved minimal: --thorough searches on".into(),
    };
    let mut text = format!("// cost {cost} of {energy} energy, {proof}\n");
    if !unused.is_empty() {
        let mut named: Vec<_> =
            unused.iter().take(MOST_NAMED).map(|&cell| format!("{} at {cell}", level.tile(cell))).collect();
        named.extend((unused.len() > MOST_NAMED).then(|| format!("and {} more", unused.len() - MOST_NAMED)));
        text += &format!("// never needs {}\n", named.join(", "));
    }
    text
}
