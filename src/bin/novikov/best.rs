//! `novikov best`

use novikov::Timeline;
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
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

/// Both keys are null if no timeline qualifies.
#[derive(Serialize, JsonSchema)]
pub struct BestJson {
    /// How many of the queries hold, or the earliest tick.
    value: Option<i64>,
    timeline: Option<Timeline>,
}

impl Best {
    pub fn run(self, session: &Session) -> Answer {
        let opened = self.topic.open(session)?;
        let (most, fewest) = (opened.queries("--most", &self.most)?, opened.queries("--fewest", &self.fewest)?);
        let earliest = self.earliest.map(|text| opened.query("--earliest", &text)).transpose()?;
        let (study, limits) = (opened.study()?, session.limits());
        let (best, label, out_of) = match &earliest {
            Some(query) => {
                let best = study.earliest(query, &limits).map_err(|error| Failure::in_file(error, "--earliest"))?;
                (best, "earliest tick", String::new())
            }
            None if fewest.is_empty() => (study.most(&most, &limits)?, "most", format!(" of {}", most.len())),
            None => (study.fewest(&fewest, &limits)?, "fewest", format!(" of {}", fewest.len())),
        };
        session.clear_progress();
        let (mut out, is_found) = (session.output(), best.is_some());
        match best {
            _ if session.json() => {
                let (value, timeline) = best.map(|best| (best.value, best.timeline)).unzip();
                out.json(&BestJson { value, timeline })?;
            }
            Some(best) => out.timeline(format!("{label}: {}{out_of}\n\nwitness", best.value), &best.timeline)?,
            None if earliest.is_some() => out.line("it is true in no timeline")?,
            None => out.line(self.topic.nothing_found())?,
        }
        Ok(is_found)
    }
}
