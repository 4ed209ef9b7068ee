//! `novikov timelines`

use std::num::NonZeroU64;

use novikov::Timeline;
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::Answer;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
pub struct Timelines {
    #[command(flatten)]
    topic: Topic,
    /// List at most this many.
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroU64>,
    /// List one timeline for each combination of values of these queries, which commas separate.
    #[arg(long, value_name = "QUERIES")]
    distinct: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Line<'t> {
    #[serde(flatten)]
    timeline: &'t Timeline,
    /// True only on the last line of a list that leaves nothing out.
    complete: bool,
    /// With `--distinct`, the value of each of its queries.
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<bool>>,
}

impl Timelines {
    pub fn run(self, session: &Session) -> Answer {
        let opened = self.topic.open(session)?;
        let distinct = opened.queries("--distinct", &self.distinct)?;
        let mut list = opened.timelines(&distinct)?.peekable();

        let (mut out, mut listed) = (session.output(), 0);
        while let Some(timeline) =
            list.next_if(|_| !out.is_closed() && self.limit.is_none_or(|limit| listed < limit.get()))
        {
            let with_values = |timeline: Timeline| {
                let values = (!distinct.is_empty()).then(|| timeline.values(&distinct, &session.limits()));
                Ok((values.transpose()?, timeline))
            };
            let (values, timeline) = timeline
                .and_then(with_values)
                .inspect_err(|_| session.note(format!("the list is NOT complete: {listed} listed")))?;
            listed += 1;
            let complete = list.peek().is_none();
            session.before_printing();
            if session.json() {
                out.stored(&Line { timeline: &timeline, complete, values })?;
            } else {
                out.timeline(format!("timeline {listed}"), &timeline)?;
                for (query, value) in distinct.iter().zip(values.unwrap_or_default()) {
                    out.line(format_args!("{value:5}  {query}"))?;
                }
                out.line("")?;
            }
        }
        let status = match list.peek() {
            None if listed == 0 => format!("the list is complete: {}", self.topic.nothing_found()),
            None => format!("the list is complete: {listed} listed"),
            Some(Ok(_)) => format!("the list is NOT complete: {listed} listed, and there are more"),
            Some(Err(_)) => format!("the list is NOT known to be complete: {listed} listed"),
        };
        if !session.json() {
            out.line(status)?;
        } else if !out.is_closed() && (listed == 0 || list.peek().is_some()) {
            session.note(status);
        }
        Ok(true)
    }
}
