//! Prints a folder's rows.

use novikov::{Error, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use super::row::{Outcome, Row};
use crate::failure::Failure;
use crate::output::Output;

const NO_PROGRAM: &str = "it has no program";

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum FolderJson<'r> {
    Checked {
        level: &'r str,
        verdict: Verdict,
        reason: &'r str,
    },
    Failed {
        level: &'r str,
        error: String,
        /// The place of bad input, or the limit that was reached.
        cause: Option<&'r Error>,
    },
    Skipped {
        level: &'r str,
        /// Why it was not checked.
        skipped: &'r str,
    },
}

pub fn print(rows: &[Row], json: bool) -> Result<(), Failure> {
    let mut out = Output::new();
    if json { rows.iter().map(to_json).try_for_each(|line| out.json(&line)) } else { print_text(rows, &mut out) }
}

fn to_json(Row { name: level, outcome, .. }: &Row) -> FolderJson<'_> {
    match outcome {
        Outcome::Checked(verdict, reason) => FolderJson::Checked { level, verdict: *verdict, reason },
        Outcome::Skipped => FolderJson::Skipped { level, skipped: NO_PROGRAM },
        Outcome::Failed(failure) => {
            let cause = if let Failure::Library(error) = failure { Some(error) } else { None };
            FolderJson::Failed { level, error: failure.message(), cause }
        }
    }
}

fn print_text(rows: &[Row], out: &mut Output) -> Result<(), Failure> {
    let cells = |Row { name, outcome, .. }: &Row| {
        let (verdict, why) = match outcome {
            Outcome::Checked(Verdict::Win, _) => (out.paint("win", Verdict::Win), String::new()),
            Outcome::Checked(verdict, reason) => (out.paint(verdict, *verdict), reason.clone()),
            Outcome::Skipped => ("skipped".into(), NO_PROGRAM.into()),
            Outcome::Failed(failure) => ("none".into(), failure.message()),
        };
        vec![name.clone(), verdict, why]
    };
    let heading = ["level", "verdict", "why"].map(String::from).to_vec();
    let table: Vec<_> = [heading].into_iter().chain(rows.iter().map(cells)).collect();
    out.table(table)?;
    let count = |wanted: &dyn Fn(&Outcome) -> bool| rows.iter().filter(|row| wanted(&row.outcome)).count();
    let [wins, losses, paradoxes] = [Verdict::Win, Verdict::Lose, Verdict::Paradox]
        .map(|wanted| count(&|outcome| matches!(outcome, Outcome::Checked(verdict, _) if *verdict == wanted)));
    let failed = count(&|outcome| matches!(outcome, Outcome::Failed(_)));
    let skipped = match count(&|outcome| matches!(outcome, Outcome::Skipped)) {
        0 => String::new(),
        skipped => format!(", {skipped} skipped"),
    };
    out.line(format!("\n{wins} win, {losses} lose, {paradoxes} paradox, {failed} without a verdict{skipped}"))
}
