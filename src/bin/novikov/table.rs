//! `novikov table`

use novikov::{BigUint, Tally};
use schemars::JsonSchema;
use serde::Serialize;

use crate::count::readable;
use crate::failure::Answer;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("kind").required(true))]
pub struct Table {
    #[command(flatten)]
    topic: Topic,
    /// For each of these queries, which commas separate, count the timelines in which it is true.
    #[arg(long, group = "kind", value_name = "QUERIES")]
    marginals: Vec<String>,
    /// Count the timelines for each combination of values of these queries.
    #[arg(long, group = "kind", value_name = "QUERIES")]
    by: Vec<String>,
    /// Count the combinations of values of these queries.
    #[arg(long, group = "kind", value_name = "QUERIES")]
    distinct: Vec<String>,
}

/// The queries, and the one other key that was asked for. Counts are decimal strings.
#[derive(Default, Serialize, JsonSchema)]
pub struct TableJson {
    queries: Vec<String>,
    /// For each query, the number of timelines in which it is true.
    #[serde(skip_serializing_if = "Option::is_none")]
    marginals: Option<Vec<String>>,
    /// Each combination of values that some timeline has.
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Vec<Tally>>,
    /// The number of those combinations.
    #[serde(skip_serializing_if = "Option::is_none")]
    distinct: Option<String>,
}

impl Table {
    pub fn run(self, session: &Session) -> Answer {
        let opened = self.topic.open(session)?;
        let mut queries = Vec::new();
        for (flag, texts) in [("--marginals", &self.marginals), ("--by", &self.by), ("--distinct", &self.distinct)] {
            queries.extend(opened.queries(flag, texts)?);
        }
        let (study, limits) = (opened.study()?, session.limits());
        let mut table =
            TableJson { queries: queries.iter().map(ToString::to_string).collect(), ..TableJson::default() };
        if !self.marginals.is_empty() {
            table.marginals = Some(study.marginals(&queries, &limits)?.iter().map(BigUint::to_string).collect());
        } else if !self.by.is_empty() {
            table.by = Some(study.count_by(&queries, &limits)?);
        } else {
            let distinct = study.count_distinct(&queries, &limits)?;
            table.distinct = Some(if session.json() { distinct.to_string() } else { readable(&distinct) });
        }
        session.clear_progress();
        let mut out = session.output();
        if session.json() {
            return out.json(&table).map(|()| true);
        }
        let TableJson { queries, marginals, by, distinct } = table;
        distinct.into_iter().try_for_each(|distinct| out.line(format!("combinations: {distinct}")))?;
        let rows: Vec<_> = match (marginals, by) {
            (Some(counts), _) => counts.into_iter().zip(queries.into_iter().map(|query| vec![query])).collect(),
            (_, Some(by)) if by.is_empty() => return out.line(self.topic.nothing_found()).map(|()| true),
            (_, Some(by)) => {
                let row =
                    |tally: Tally| (tally.timelines.to_string(), tally.values.iter().map(bool::to_string).collect());
                [("timelines".into(), queries)].into_iter().chain(by.into_iter().map(row)).collect()
            }
            (None, None) => Vec::new(),
        };
        // Only the counts are set to the right.
        let width = rows.iter().map(|(count, _)| count.len()).max().unwrap_or(0);
        out.table(
            rows.into_iter().map(|(count, rest)| [vec![" ".repeat(width - count.len()) + &count], rest].concat()),
        )?;
        Ok(true)
    }
}
