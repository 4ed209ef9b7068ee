//! `novikov explain`

use std::num::NonZeroUsize;

use novikov::explain::{self, Diagram, Question};
use novikov::{Cell, Level, Program, Tick, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::inputs::Inputs;
use crate::mend::{self, Spoiler};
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
    /// Also give away the smallest edit that wins, or with `--mend=line`, only its line.
    #[arg(long, value_enum, value_name = "HOW_MUCH", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "diff", conflicts_with = "why")]
    mend: Option<Spoiler>,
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
    /// With `--mend`, the smallest edit that wins.
    #[serde(skip_serializing_if = "Option::is_none")]
    mend: Option<&'d novikov::Mend>,
    /// With `--mend=line`, only the lines of that edit.
    #[serde(skip_serializing_if = "Option::is_none")]
    mend_lines: Option<Vec<u32>>,
}

impl<'d, D> ExplainJson<'d, D> {
    fn new(data: &'d D, text: &'d str) -> Self {
        ExplainJson { data, text, mend: None, mend_lines: None }
    }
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
        if self.mend.is_some() && matches!(self.format, Some(Format::Dot | Format::Mermaid)) {
            return Err(Failure::Usage("a diagram has no room for --mend; use text or json".into()));
        }
        let (level, program) = self.inputs.load(session)?;
        if let Some(asked) = self.why {
            return self.answer(&level, &program, asked, session);
        }
        let explanation = explain::explain(&level, &program, &session.limits())?;
        let mut text = explain::text(&explanation);
        let found = self.mend.map(|_| mend::search(&level, &program, mend::DEFAULT_EDITS, session)).transpose();
        let spoiled = |wanted| found.as_ref().ok()?.as_ref().filter(|_| self.mend == Some(wanted));
        if let Some((spoiler, mend)) = self.mend.and_then(|spoiler| Some((spoiler, spoiled(spoiler)?))) {
            text = format!("{text}\n{}", mend::words(mend, spoiler));
        }
        let (mend, mend_lines) = (spoiled(Spoiler::Diff), spoiled(Spoiler::Line).map(mend::lines));
        let answer = ExplainJson { mend, mend_lines, ..ExplainJson::new(&explanation, &text) };
        self.print(&answer, &Diagram::of_explanation(&explanation), session)?;
        // The explanation stands even if the search for an edit gave up.
        found?;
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
        let text = explain::why_text(&timeline, &why);
        self.print(&ExplainJson::new(&why, &text), &Diagram::of_why(&why).named_by(level), session)?;
        Ok(report.verdict == Verdict::Win)
    }

    fn print(&self, answer: &ExplainJson<impl Serialize>, diagram: &Diagram, session: &Session) -> Result<(), Failure> {
        session.before_printing();
        let mut out = session.output();
        match self.format.unwrap_or(if session.json() { Format::Json } else { Format::Text }) {
            Format::Text => out.prose(answer.text),
            Format::Json => out.json(answer),
            Format::Dot => out.text(diagram.to_dot()),
            Format::Mermaid => out.text(diagram.to_mermaid()),
        }
    }
}
