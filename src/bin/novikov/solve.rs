//! `novikov solve`

use std::path::PathBuf;

use novikov::solve::{self, Mechanism, Options, Outcome, Solution};
use novikov::{Diagnostic, Error, Level, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::inputs::{self, LevelInput};
use crate::keys;
use crate::output::Output;
use crate::session::Session;

/// The text names no more unused tiles than this. The JSON has them all.
const MOST_NAMED: usize = 12;

#[derive(clap::Args)]
#[command(after_help = "The time-out is 60 seconds unless --timeout is given. A program found by then is an answer.")]
pub struct Solve {
    #[command(flatten)]
    level: LevelInput,
    /// Complete this start of a program, or say that it can't be completed; `-` reads standard input. With --keys,
    /// go on from this recording or saved game.
    #[arg(long, value_name = "PROGRAM")]
    hint: Option<PathBuf>,
    /// Use all the time to look for a cheaper program or a proof, even when neither seems near.
    #[arg(long)]
    thorough: bool,
    /// Give the first program that is found, whatever it costs.
    #[arg(long, conflicts_with = "thorough")]
    hasty: bool,
    /// Do without a cell `X,Y`, without `signal:N`, with only `rewinds:N`, or without `going-back`. It can be repeated.
    #[arg(long, value_name = "MECHANISM", value_parser = parse_mechanism)]
    without: Vec<Mechanism>,
    /// Give a player's actions that win the level as a game, not a program.
    #[arg(long, conflicts_with_all = ["thorough", "hasty", "without"])]
    keys: bool,
    /// Let those actions take on trust what a later self will do.
    #[arg(long, requires = "keys")]
    debts: bool,
}

fn parse_mechanism(text: &str) -> Result<Mechanism, String> {
    text.parse().map_err(|error: Diagnostic| error.help().unwrap_or(error.message()).into())
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum SolveJson<'s> {
    Solved(&'s Solution),
    Impossible {
        program: (),
        /// What stands in the way, if that can be shown with no search.
        #[serde(skip_serializing_if = "Option::is_none")]
        obstacle: Option<String>,
    },
}

impl Solve {
    pub fn run(self, session: &Session) -> Answer {
        let level = self.level.read()?;
        session.warn(level.warnings());
        if self.keys {
            return keys::run(&level, self.hint.as_deref(), self.debts, session);
        }
        let options = self.options(&level, session)?;
        let outcome = search(&level, &options, session)?;
        session.clear_progress();
        let mut out = Output::new();
        match &outcome {
            Outcome::Solved(solution) if session.json() => out.json(&SolveJson::Solved(solution))?,
            Outcome::Solved(solution) => {
                out.text(format_args!("{}{}", report(&level, solution, self.scope()), solution.program))?
            }
            Outcome::Impossible => impossible(&level, &options, self.scope(), session)?,
            _ => return Err(undecided()),
        }
        Ok(outcome.solution().is_some())
    }

    fn options(&self, level: &Level, session: &Session) -> Result<Options, Failure> {
        let options = match (self.thorough, self.hasty) {
            (true, _) => Options::default().thorough(),
            (_, true) => Options::default().hasty(),
            _ => Options::default(),
        };
        let options = self.without.iter().cloned().fold(options, Options::without);
        let Some(path) = &self.hint else { return Ok(options) };
        let start = inputs::read_intact_program(path)?;
        level.check_program(&start).map_err(|error| error.in_file(inputs::name_of(path)))?;
        if start.recording().is_some() {
            session.note("note: a program starts with the recording's actions alone; --keys keeps their outcomes too");
        }
        Ok(options.starting_with(start))
    }

    /// The programs that the answer speaks of.
    fn scope(&self) -> &'static str {
        match (self.hint.is_some(), !self.without.is_empty()) {
            (false, false) => "",
            (true, false) => " that starts this way",
            (false, true) => " that does without this",
            (true, true) => " that starts this way and does without this",
        }
    }
}

fn search(level: &Level, options: &Options, session: &Session) -> Result<Outcome, Error> {
    let mut outcome =
        solve::solve(level, options, &session.limits_of_search()).map_err(|error| session.cause_of(error))?;
    if let Outcome::Solved(solution) = &mut outcome {
        solution.stopped = solution.stopped.take().map(|stop| session.limit_behind(stop));
    }
    Ok(outcome)
}

fn impossible(level: &Level, options: &Options, scope: &str, session: &Session) -> Result<(), Failure> {
    let (mut out, obstacle) = (Output::new(), solve::obstacle(level, options, &session.limits()).ok().flatten());
    if session.json() {
        return out.json(&SolveJson::Impossible { program: (), obstacle });
    }
    let word = out.paint("impossible", Verdict::Lose);
    out.line(format_args!("{word}: no program{scope} wins with the energy that the level gives"))?;
    obstacle.map_or(Ok(()), |obstacle| out.line(obstacle))
}

pub fn undecided() -> Failure {
    Failure::Undecided("no program that the search can try wins, but it can't try all".into())
}

/// The designer's report, as comments, so that the whole output is a program.
fn report(level: &Level, solution: &Solution, scope: &str) -> String {
    let Solution { cost, energy, unused, lower_bound, .. } = solution;
    let doubt = format!("not proved minimal (none{scope} costs less than {lower_bound})");
    let proof = match &solution.stopped {
        _ if solution.is_minimal => format!("minimal: no program{scope} costs less"),
        Some(stop) => format!("{doubt}: {stop}"),
        None => format!("{doubt}: --thorough searches on"),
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
