//! `novikov table`

use novikov::{BigUint, Bin, Chance, Measure, Tally};
use schemars::JsonSchema;
use serde::Serialize;

use crate::chance::Coins;
use crate::count::readable;
use crate::failure::{Answer, Failure};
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
    /// Count the timelines by how many of these queries are true.
    #[arg(long, group = "kind", value_name = "QUERIES")]
    histogram: Vec<String>,
    /// Count the combinations of values of these queries.
    #[arg(long, group = "kind", value_name = "QUERIES", conflicts_with_all = ["weighted", "given"])]
    distinct: Vec<String>,
    /// Give each row's chance too, as `chance` does. --bit implies this.
    #[arg(long)]
    weighted: bool,
    #[command(flatten)]
    coins: Coins,
    /// Print CSV with a header row, and chances as decimals.
    #[arg(long)]
    csv: bool,
}

/// The queries, and what was asked for. Counts are decimal strings. A chance is null if no timeline weighs anything.
#[derive(Default, Serialize, JsonSchema)]
pub struct TableJson {
    queries: Vec<String>,
    /// For each query, the number of timelines in which it is true.
    #[serde(skip_serializing_if = "Option::is_none")]
    marginals: Option<Vec<String>>,
    /// Beside weighted marginals, the chance of each query.
    #[serde(skip_serializing_if = "Option::is_none")]
    chances: Option<Vec<Option<Chance>>>,
    /// Each combination of values that some timeline has.
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Vec<Tally>>,
    /// Each number of true queries that some timeline has.
    #[serde(skip_serializing_if = "Option::is_none")]
    histogram: Option<Vec<Bin>>,
    /// The number of combinations of values.
    #[serde(skip_serializing_if = "Option::is_none")]
    distinct: Option<String>,
}

/// Some of the timelines, and what they have in common.
struct Row {
    keys: Vec<String>,
    timelines: String,
    chance: Option<Chance>,
}

impl TableJson {
    /// The headings of the keys, and the rows.
    fn into_rows(self) -> (Vec<String>, Vec<Row>) {
        let row = |keys, timelines: BigUint, chance| Row { keys, timelines: timelines.to_string(), chance };
        if let Some(by) = self.by {
            let of = |it: Tally| row(it.values.iter().map(bool::to_string).collect(), it.timelines, it.chance);
            return (self.queries, by.into_iter().map(of).collect());
        }
        if let Some(bins) = self.histogram {
            let of = |bin: Bin| row(vec![bin.value.to_string()], bin.timelines, bin.chance);
            return (vec!["value".into()], bins.into_iter().map(of).collect());
        }
        let mut chances = self.chances.into_iter().flatten();
        let of = |(query, timelines)| Row { keys: vec![query], timelines, chance: chances.next().flatten() };
        (vec!["query".into()], self.queries.into_iter().zip(self.marginals.into_iter().flatten()).map(of).collect())
    }
}

impl Table {
    fn is_weighted(&self) -> bool {
        self.weighted || !self.coins.given.is_empty()
    }

    pub fn run(self, session: &Session) -> Answer {
        if self.csv && session.json() {
            return Err(Failure::Usage("give either --csv or --json".into()));
        }
        let opened = self.topic.open(session)?;
        let mut queries = opened.queries("--marginals", &self.marginals)?;
        for (flag, texts) in [("--by", &self.by), ("--histogram", &self.histogram), ("--distinct", &self.distinct)] {
            queries.extend(opened.queries(flag, texts)?);
        }
        let study = self.coins.weigh(opened.study()?)?;
        let mut table =
            TableJson { queries: queries.iter().map(ToString::to_string).collect(), ..TableJson::default() };
        let limits = session.limits();
        if !self.marginals.is_empty() {
            table.marginals = Some(study.marginals(&queries, &limits)?.iter().map(BigUint::to_string).collect());
            if self.is_weighted() {
                let mut chances = study.chances(&queries, &session.limits())?.into_iter().flatten();
                table.chances = Some(queries.iter().map(|_| chances.next()).collect());
            }
        } else if !self.by.is_empty() {
            table.by = Some(study.count_by(&queries, &limits)?);
        } else if !self.histogram.is_empty() {
            table.histogram = Some(study.histogram(&Measure::Count(queries), &limits)?);
        } else {
            let distinct = study.count_distinct(&queries, &limits)?;
            table.distinct = Some(if session.json() || self.csv { distinct.to_string() } else { readable(&distinct) });
        }
        session.clear_progress();
        let mut out = session.output();
        match table.distinct.clone() {
            _ if session.json() => out.json(&table),
            Some(distinct) if self.csv => out.csv([vec!["combinations".into()], vec![distinct]]),
            Some(distinct) => out.line(format!("combinations: {distinct}")),
            None => {
                let (headings, rows) = table.into_rows();
                if rows.is_empty() && !self.csv {
                    return out.line(self.topic.nothing_found()).map(|()| true);
                }
                if rows.first().is_none_or(|row| self.is_weighted() && row.chance.is_none()) {
                    session.note(Coins::nothing_found(&study, &self.topic, session)?);
                }
                if self.csv {
                    out.csv(self.for_programs(headings, rows))
                } else {
                    out.table(self.for_people(headings, rows))
                }
            }
        }?;
        Ok(true)
    }

    /// A query is printed from its tree, so it begins with a letter, `!` or `(`, and is no formula to a spreadsheet.
    fn for_programs(&self, headings: Vec<String>, rows: Vec<Row>) -> Vec<Vec<String>> {
        let line = |keys: Vec<String>, timelines, chance| {
            keys.into_iter().chain([timelines]).chain(self.is_weighted().then_some(chance)).collect()
        };
        let of = |row: Row| line(row.keys, row.timelines, row.chance.as_ref().map(as_decimal).unwrap_or_default());
        [line(headings, "timelines".into(), "chance".into())].into_iter().chain(rows.into_iter().map(of)).collect()
    }

    fn for_people(&self, headings: Vec<String>, rows: Vec<Row>) -> Vec<Vec<String>> {
        let has_header = self.marginals.is_empty() || self.is_weighted();
        let header = has_header.then(|| ("timelines".to_owned(), "chance".to_owned(), headings));
        let of = |row: Row| (row.timelines, row.chance.map_or("-".into(), |chance| chance.to_string()), row.keys);
        let lines: Vec<_> = header.into_iter().chain(rows.into_iter().map(of)).collect();
        // Only the counts are set to the right.
        let width = lines.iter().map(|(count, ..)| count.len()).max().unwrap_or(0);
        let line = |(count, chance, keys): (String, String, Vec<String>)| {
            let count = " ".repeat(width - count.len()) + &count;
            [count].into_iter().chain(self.is_weighted().then_some(chance)).chain(keys).collect()
        };
        lines.into_iter().map(line).collect()
    }
}

/// As a double, though its numerator and denominator may each be too large for one.
fn as_decimal(chance: &Chance) -> String {
    // A decimal place is worth over three bits, so the quotient has 30 digits or more.
    let places = 31 + (chance.denominator().bits() - chance.numerator().bits()) as u32 / 3;
    let exact = format!("{}e-{places}", chance.numerator() * BigUint::from(10u8).pow(places) / chance.denominator());
    exact.parse::<f64>().map_or(exact, |double| format!("{double:?}"))
}
