//! `novikov count`

use serde_json::json;

use crate::failure::Answer;
use crate::inputs::Inputs;
use crate::output::Output;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Count {
    #[command(flatten)]
    inputs: Inputs,
}

impl Count {
    pub fn run(self, session: &Session) -> Answer {
        let (level, program) = self.inputs.load(session)?;
        let (mut all, mut won) = (0u64, 0u64);
        for timeline in novikov::timelines(&level, &program, &session.limits())? {
            all += 1;
            won += u64::from(timeline?.is_won());
        }
        let mut out = Output::new();
        if session.json() {
            out.json(&json!({ "timelines": all.to_string(), "winning": won.to_string() }))?;
        } else {
            out.line(format!("timelines: {all}\nwinning:   {won}"))?;
        }
        Ok(true)
    }
}
