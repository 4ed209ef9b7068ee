//! `novikov consequences`

use novikov::{Consequence, Holds, Level, Subject};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::Answer;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
pub struct Consequences {
    #[command(flatten)]
    topic: Topic,
}

#[derive(Serialize, JsonSchema)]
pub struct ConsequencesJson<'c> {
    /// Null if there is no timeline.
    consequences: Option<&'c [Consequence]>,
}

impl Consequences {
    pub fn run(self, session: &Session) -> Answer {
        let opened = self.topic.open(session)?;
        let found = opened.study()?.consequences(&session.limits())?;
        session.clear_progress();
        let mut out = session.output();
        match &found {
            _ if session.json() => out.json(&ConsequencesJson { consequences: found.as_deref() })?,
            None => out.line(self.topic.nothing_found())?,
            Some(all) => {
                for (holds, heading) in
                    [(Holds::Always, "in every timeline"), (Holds::Sometimes, "in some"), (Holds::Never, "in none")]
                {
                    let mut items: Vec<_> = all
                        .iter()
                        .filter(|found| found.holds == holds)
                        .map(|found| words(opened.level(), found.subject))
                        .collect();
                    items.sort_by_key(|&(kind, _)| kind);
                    out.line(format!("{heading}:{}", if items.is_empty() { " nothing" } else { "" }))?;
                    for same in items.chunk_by(|a, b| a.0 == b.0) {
                        out.line(format!(
                            "  {}: {}",
                            same[0].0,
                            same.iter().map(|(_, name)| &**name).collect::<Vec<_>>().join(", ")
                        ))?;
                    }
                }
            }
        }
        Ok(found.is_some())
    }
}

fn words(level: &Level, subject: Subject) -> (&'static str, String) {
    match subject {
        Subject::SignalOn { signal } => (
            "signals that come on",
            level.signal_name(signal).map_or(signal.to_string(), |name| format!("{name} ({signal})")),
        ),
        Subject::DoorOpens { cell } => ("doors that open", cell.to_string()),
        Subject::DoorCloses { cell } => ("doors that close", cell.to_string()),
        Subject::DoorPassed { cell } => ("doors passed", cell.to_string()),
        Subject::TargetReached { cell } => ("targets reached", cell.to_string()),
        Subject::LineRuns { line } => ("lines run", line.to_string()),
        other => ("other", other.query().to_string()),
    }
}
