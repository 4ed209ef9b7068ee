//! `novikov query`

use crate::failure::Answer;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("claim").required(true))]
pub struct Query {
    #[command(flatten)]
    topic: Topic,
    /// Exit 0 if there is a timeline and this is true in every one.
    #[arg(long, group = "claim", value_name = "QUERY")]
    always: Option<String>,
    /// Exit 0 if this is true in some timeline.
    #[arg(long, group = "claim", value_name = "QUERY")]
    sometimes: Option<String>,
}

impl Query {
    pub fn run(self, session: &Session) -> Answer {
        let opened = self.topic.open(session)?;
        let always = self.always.is_some();
        let text = self.always.or(self.sometimes).unwrap_or_default();
        let claim = opened.query(if always { "--always" } else { "--sometimes" }, &text)?;
        let (study, limits) = (opened.study()?, session.limits());
        let finding = if always { study.always(&claim, &limits) } else { study.sometimes(&claim, &limits) }?;
        session.clear_progress();
        let mut out = session.output();
        let (answer, heading) = match (always, finding.holds) {
            (true, true) => ("yes, it is true in every timeline", "for example"),
            (true, false) => ("no, it is false in some timeline", "counterexample"),
            (false, true) => ("yes, it is true in some timeline", "witness"),
            (false, false) => ("no, it is false in every timeline", "for example"),
        };
        match &finding.timeline {
            _ if session.json() => out.json(&finding)?,
            None => out.line(format!("no, {}", self.topic.nothing_found()))?,
            Some(timeline) => out.timeline(format!("{answer}\n\n{heading}"), timeline)?,
        }
        if session.json() && finding.timeline.is_none() {
            session.note(self.topic.nothing_found());
        }
        Ok(finding.holds)
    }
}
