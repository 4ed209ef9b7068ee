//! `novikov explain`

use std::num::NonZeroUsize;

use novikov::explain::{self, Diagram, Question};
use novikov::{Cell, Level, Program, Tick, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::inputs::Inputs;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Explain {
    #[command(flatten)]
    inputs: Inputs,
    /// What to print. `dot` and `mermaid` draw the causal graph. The default is text, or json with --json.
    #[arg(long, value_enum, conflicts_with = "json")]
    format: Option<Format>,
    /// Say only why one thing is as it is at a tick: `signal:N@TICK`, `door:X,Y@TICK` or `box:X,Y@TICK`.
    #[arg(long, value_name = "QUESTION", value_parser = parse_question)]
    why: Option<(Question, Tick)>,
    /// Ask --why of this timeline, as `timelines` numbers them, and not of the one that `check` shows.
    #[arg(long, value_name = "N", requires = "why")]
    timeline: Option<NonZeroUsize>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Format {
    Text,
    Json,
    Dot,
    Mermaid,
}

#[derive(Serialize, JsonSchema)]
pub struct ExplainJson<'d, D> {
    #[serde(flatten)]
    data: &'d D,
    /// The same in words, for people.
    text: &'d str,
}

fn parse_question(text: &str) -> Result<(Question, Tick), &'static str> {
    let cell = |place: &str| {
        let (x, y) = place.split_once(',')?;
        Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
    };
    let parse = || {
        let (question, tick) = text.split_once('@')?;
        let question = match question.split_once(':')? {
            ("signal", number) => Question::Signal(number.parse().ok()?),
            ("door", place) => Question::Door(cell(place)?),
            ("box", place) => Question::Box(cell(place)?),
            _ => return None,
        };
        Some((question, tick.parse().ok()?))
    };
    parse().ok_or("expected signal:N@TICK, door:X,Y@TICK or box:X,Y@TICK, such as door:3,1@2")
}

impl Explain {
    pub fn run(self, session: &Session) -> Answer {
        let (level, program) = self.inputs.load(session)?;
        if let Some(asked) = self.why {
            return self.answer(&level, &program, asked, session);
        }
        let explanation = explain::explain(&level, &program, &session.limits())?;
        self.print(&explanation, &explain::text(&explanation), &Diagram::of_explanation(&explanation), session)?;
        Ok(explanation.verdict == Verdict::Win)
    }

    fn answer(
        &self,
        level: &Level,
        program: &Program,
        (question, tick): (Question, Tick),
        session: &Session,
    ) -> Answer {
        let report = novikov::check(level, program, &session.limits())?;
        let Some(mut timeline) = report.witness else {
            session.note("this is a paradox, so there is no timeline to ask about; leave out --why to see why");
            return Ok(false);
        };
        if let Some(number) = self.timeline {
            let mut listing = novikov::timelines(level, program, &session.limits())?;
            for listed in 0..number.get() {
                let missing = || Failure::Usage(format!("there is no timeline {number}: the last is {listed}"));
                timeline = listing.next().ok_or_else(missing)??;
            }
        }
        let why = explain::why(&timeline, question, tick, &session.limits())?;
        self.print(&why, &explain::why_text(&timeline, &why), &Diagram::of_why(&why).named_by(level), session)?;
        Ok(report.verdict == Verdict::Win)
    }

    fn print(&self, data: &impl Serialize, text: &str, diagram: &Diagram, session: &Session) -> Result<(), Failure> {
        session.before_printing();
        let mut out = session.output();
        match self.format.unwrap_or(if session.json() { Format::Json } else { Format::Text }) {
            Format::Text => out.text(text),
            Format::Json => out.json(&ExplainJson { data, text }),
            Format::Dot => out.text(diagram.to_dot()),
            Format::Mermaid => out.text(diagram.to_mermaid()),
        }
    }
}
