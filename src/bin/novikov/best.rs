//! `novikov best`

use novikov::{Aim, Measure, Timeline};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::output::Output;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("aim").required(true))]
pub struct Best {
    #[command(flatten)]
    topic: Topic,
    /// Make as many as possible of these queries true. Commas separate them.
    #[arg(long, group = "aim", value_name = "QUERIES")]
    most: Vec<String>,
    /// Make as few as possible of these queries true.
    #[arg(long, group = "aim", value_name = "QUERIES")]
    fewest: Vec<String>,
    /// Make t as early as possible, in a query of the form `exists t in A..B: ...`.
    #[arg(long, group = "aim", value_name = "QUERY")]
    earliest: Option<String>,
}

/// All but `proved` are null if no timeline qualifies.
#[derive(Serialize, JsonSchema)]
pub struct BestJson {
    /// How many of the queries hold, or the earliest tick.
    value: Option<i64>,
    /// It is proved that no timeline has a better value than this.
    bound: Option<i64>,
    /// It is false if a limit ended the search before the value met the bound.
    proved: bool,
    timeline: Option<Timeline>,
}

impl Best {
    pub fn run(self, session: &Session) -> Answer {
        let opened = self.topic.open(session)?;
        let (most, fewest) = (opened.queries("--most", &self.most)?, opened.queries("--fewest", &self.fewest)?);
        let out_of = if self.earliest.is_some() { String::new() } else { format!(" of {}", most.len() + fewest.len()) };
        let (aim, flag, label, better) = match &self.earliest {
            Some(text) => {
                (Aim::Earliest(opened.query("--earliest", text)?), "--earliest", "earliest tick", "a tick before")
            }
            None if fewest.is_empty() => (Aim::Most(Measure::Count(most)), "--most", "most", "more than"),
            None => (Aim::Least(Measure::Count(fewest)), "--fewest", "fewest", "fewer than"),
        };
        let study = opened.study()?;
        let report = |best: &novikov::Best| session.note(format_args!("{label} so far: {}{out_of}", best.value));
        let best = study.best(&aim, report, &session.limits_of_open_search());
        let best = best.map_err(|error| Failure::in_file(session.cause_of(error), flag))?;
        session.clear_progress();
        // The time-out must not cut off what was found within it.
        let (mut out, is_found) = (Output::new(), best.is_some());
        let stopped = best.as_ref().and_then(|best| best.stopped.clone());
        match best {
            _ if session.json() => {
                let proved = best.as_ref().is_none_or(novikov::Best::is_proved);
                let (value, bound) = best.as_ref().map(|best| (best.value, best.bound)).unzip();
                out.json(&BestJson { value, bound, proved, timeline: best.map(|best| best.timeline) })?;
            }
            Some(best) => {
                let doubt = match best.is_proved() {
                    true => String::new(),
                    false => format!(", unproved; no timeline has {better} {}", best.bound),
                };
                out.timeline(format!("{label}: {}{out_of}{doubt}\n\nwitness", best.value), &best.timeline)?;
            }
            None if self.earliest.is_some() => out.line("it is true in no timeline")?,
            None => out.line(self.topic.nothing_found())?,
        }
        stopped.map_or(Ok(is_found), |stop| Err(session.limit_behind(stop).into()))
    }
}
