//! `novikov timelines`

use crate::failure::Answer;
use crate::inputs::Inputs;
use crate::output::Output;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Timelines {
    #[command(flatten)]
    inputs: Inputs,
}

impl Timelines {
    pub fn run(self, session: &Session) -> Answer {
        let (level, program) = self.inputs.load(session)?;
        let mut out = Output::new();
        for (timeline, number) in novikov::timelines(&level, &program, &session.limits())?.zip(1u64..) {
            if session.json() {
                out.json(&timeline?)?;
            } else {
                out.timeline(format!("timeline {number}"), &timeline?)?;
            }
            if out.is_closed() {
                break;
            }
        }
        Ok(true)
    }
}
