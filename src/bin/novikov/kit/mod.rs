//! `novikov cases` and `novikov test`

mod choices;
mod engine;

use std::ffi::OsString;
use std::time::Duration;

use novikov::Error;
use novikov::testing::Coverage;

use crate::failure::Answer;
use crate::output::Output;
use crate::session::{Session, parse_seconds};
use choices::Choices;
use engine::Engine;
pub use engine::Question;

#[derive(clap::Args)]
pub struct Cases {
    #[command(flatten)]
    choices: Choices,
}

impl Cases {
    pub fn run(self, session: &Session) -> Answer {
        let (mut cases, mut coverage) = (self.choices.generator()?.draw(self.choices.seed)?, Coverage::default());
        let mut out = session.output();
        while coverage.cases < self.choices.count.get() && !out.is_closed() {
            let cut_short = |_: &Error| session.note(format!("the list is NOT complete: {} listed", coverage.cases));
            let case = cases.next_within(&session.limits()).inspect_err(cut_short)?;
            session.before_printing();
            out.json(&case)?;
            coverage.add(&case);
        }
        if !session.json() && !out.is_closed() {
            session.note(coverage.to_string().trim_end());
        }
        Ok(true)
    }
}

#[derive(clap::Args)]
pub struct Test {
    #[command(flatten)]
    choices: Choices,
    /// An engine that has not answered a case after this long has failed it.
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "5")]
    patience: Duration,
    /// The engine and its arguments. It reads a case from each line, and prints a line with its answer.
    #[arg(required = true, trailing_var_arg = true)]
    engine: Vec<OsString>,
}

impl Test {
    pub fn run(self, session: &Session) -> Answer {
        let mut trial = self.choices.generator()?.trial(self.choices.count.get(), self.choices.seed)?;
        // The watchdog would leave the engine running, and lose a failure that is being shrunk.
        session.stop_clock();
        let mut engine = Engine::new(self.engine);
        let mut ask_all = || {
            while let Some(case) = trial.next_case(&session.limits())? {
                let patience = session.time_left().map_or(self.patience, |left| left.min(self.patience));
                let answer = engine.ask(case, patience)?;
                // Our own time-out is not the engine's fault.
                session.check_time()?;
                trial.answer(answer);
            }
            Ok(true)
        };
        let end: Answer = ask_all();
        let outcome = trial.outcome();
        if outcome.failure.is_none() {
            end?;
        }
        session.clear_progress();
        if session.json() {
            Output::new().json(&outcome)?;
        } else {
            Output::new().text(novikov::render::printable(&outcome.to_string()))?;
        }
        Ok(outcome.failure.is_none())
    }
}
