//! The flags that choose cases.

use std::num::NonZeroUsize;

use novikov::Diagnostic;
use novikov::testing::Generator;
use serde::Serialize;

#[derive(clap::Args, Serialize)]
pub struct Choices {
    /// How many cases. Fewer are the first of more.
    #[arg(long, short = 'n', value_name = "N", default_value = "256")]
    #[serde(skip)]
    pub count: NonZeroUsize,
    /// The same seed gives the same cases.
    #[arg(long, default_value_t = 0)]
    #[serde(skip)]
    pub seed: u64,
    /// Keep to cases that have all of these features, such as paradox, loop or blocked-ghost.
    #[arg(long, value_name = "FEATURES", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave these out: boxes, bumps, compass, control-flow, copies, deadlines, gates, hidden-doors, initial-look, rewinds.
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    without: Vec<String>,
    /// The tiles beside floor and starts, with spaces between them, such as '# @ +:0 [:0 *:-3'.
    #[arg(long, allow_hyphen_values = true)]
    tiles: Option<String>,
    /// The actions that programs use.
    #[arg(long, value_delimiter = ',')]
    actions: Option<Vec<String>>,
    /// The number of columns: one number, or a range with both of its ends, such as 2-6.
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    width: Option<Range>,
    /// The number of rows.
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    height: Option<Range>,
    /// The number of starts.
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    robots: Option<Range>,
    /// Each robot's energy.
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    energy: Option<Range>,
    /// A level's rewinds.
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    rewinds: Option<Range>,
    /// The number of gates.
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    gates: Option<Range>,
    /// The number of statements.
    #[arg(long, value_name = "RANGE", value_parser = parse_range)]
    length: Option<Range>,
}

type Range = (usize, usize);

fn parse_range(text: &str) -> Result<Range, &'static str> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    least.parse().ok().zip(most.parse().ok()).ok_or("expected a number, or a range such as 2-6")
}

impl Choices {
    pub fn generator(&self) -> Result<Generator, Diagnostic> {
        Generator::from_json(&serde_json::json!(self).to_string())
    }
}
