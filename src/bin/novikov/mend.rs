//! `novikov mend`, and what `explain --mend` adds.

use std::time::Duration;

use novikov::{Error, Level, Program, Verdict};

use crate::failure::Answer;
use crate::inputs::Inputs;
use crate::session::Session;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
pub const DEFAULT_EDITS: u32 = 2;

#[derive(clap::Args)]
#[command(after_help = "The time-out is 60 seconds unless --timeout is given.")]
pub struct Mend {
    #[command(flatten)]
    inputs: Inputs,
    /// Try no more edits than this. Each one more takes some hundred times as long. With 2 or more, a wait or a new
    /// branch is tried too.
    #[arg(long, value_name = "N", default_value_t = DEFAULT_EDITS, value_parser = clap::value_parser!(u32).range(1..))]
    edits: u32,
}

/// How much of a mend is given away.
#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
pub enum Spoiler {
    /// Only the line to change
    Line,
    /// The whole edit
    Diff,
}

impl Mend {
    pub fn run(self, session: &Session) -> Answer {
        let (level, program) = self.inputs.load(session)?;
        let mend = search(&level, &program, self.edits, session)?;
        session.before_printing();
        let mut out = session.output();
        if session.json() { out.json(&mend) } else { out.text(words(&mend, Spoiler::Diff)) }?;
        Ok(mend.program.is_some())
    }
}

pub fn search(level: &Level, program: &Program, edits: u32, session: &Session) -> Result<novikov::Mend, Error> {
    novikov::mend(level, program, edits, &session.limits_within(DEFAULT_TIME))
}

pub fn lines(mend: &novikov::Mend) -> Vec<u32> {
    let mut lines: Vec<_> = mend.edits.iter().map(|edit| edit.line).collect();
    lines.dedup();
    lines
}

pub fn words(mend: &novikov::Mend, spoiler: Spoiler) -> String {
    let edits = |count: usize| if count == 1 { "1 edit".into() } else { format!("{count} edits") };
    if mend.verdict == Verdict::Win {
        return "The program wins, so there is nothing to mend.\n".into();
    }
    if mend.program.is_none() {
        let within = edits(mend.most_edits as usize);
        return format!("No program within {within} of this one wins. `novikov solve` writes one afresh.\n");
    }
    let (change, doubt) = match mend.is_rewritten {
        true => (
            "a new piece of code, which `solve` wrote".into(),
            " (a few edits might do, but there are too many to try)",
        ),
        false => (edits(mend.edits.len()), " (some programs with fewer were too costly to check)"),
    };
    let how = if mend.is_rewritten { "with" } else { "after" };
    let headline = format!("The program wins {how} {change}{}", if mend.is_smallest { "" } else { doubt });
    match spoiler {
        Spoiler::Line => {
            let lines: Vec<_> = lines(mend).iter().map(|line| format!("line {line}")).collect();
            format!("{headline}, at {}.\n", lines.join(" and "))
        }
        Spoiler::Diff => {
            let edits: String = mend.edits.iter().map(|edit| format!("  {edit}\n")).collect();
            format!("{headline}:\n{edits}\n{}", mend.diff)
        }
    }
}
