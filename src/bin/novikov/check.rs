//! `novikov check`

use novikov::{Report, Verdict, render};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::Answer;
use crate::folder;
use crate::inputs::Inputs;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    inputs: Inputs,
    /// With --json, include a timeline for a win too. A loss always comes with its lost timeline.
    #[arg(long)]
    witness: bool,
    /// In a folder, list a level that has no program as skipped, and not as an error.
    #[arg(long)]
    skip_without_program: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct CheckJson<'r> {
    #[serde(flatten)]
    report: &'r Report,
    /// Why, in one line for people.
    reason: String,
}

impl Check {
    pub fn run(self, session: &Session) -> Answer {
        if self.inputs.level.path.is_dir() {
            return folder::check(&self.inputs, self.skip_without_program, session);
        }
        let (level, program) = self.inputs.load(session)?;
        let mut report = novikov::check(&level, &program, &session.limits())?;
        session.clear_progress();
        let (mut out, reason) = (session.output(), render::reason(&report));
        if session.json() {
            // Writing a long timeline out takes longer than finding it, and a win is not about any one of them.
            report.witness.take_if(|_| report.verdict == Verdict::Win && !self.witness);
            out.json(&CheckJson { report: &report, reason })?;
        } else {
            out.line(format!("{}: {reason}", out.paint(report.verdict, report.verdict)))?;
            out.map(&level, report.witness.as_ref())?;
        }
        Ok(report.verdict == Verdict::Win)
    }
}
