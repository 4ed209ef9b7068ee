//! `novikov check` on a folder: every level under it, in parallel.

use std::path::{Path, PathBuf};

use novikov::{Diagnostic, Error, Program, Verdict, render};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use walkdir::WalkDir;

use crate::failure::{Answer, Failure};
use crate::inputs::{Inputs, read_program};
use crate::output::Output;
use crate::session::Session;

struct Row {
    name: String,
    warnings: Vec<Diagnostic>,
    result: Result<(Verdict, String), Failure>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Json<'r> {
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
}

pub fn check(inputs: &Inputs, session: &Session) -> Answer {
    let root = &inputs.level.path;
    let shared = inputs.program.as_deref().map(read_program).transpose()?.map(|(program, _)| program);
    let rows: Vec<Row> =
        levels_under(root)?.into_par_iter().map(|path| check_one(inputs, path, shared.as_ref(), session)).collect();
    session.clear_progress();
    let mut out = Output::new();
    if session.json() {
        rows.iter().try_for_each(|Row { name, result, .. }| match result {
            Ok((verdict, reason)) => out.json(&Json::Checked { level: name, verdict: *verdict, reason }),
            Err(failure) => {
                let cause = if let Failure::Library(error) = failure { Some(error) } else { None };
                out.json(&Json::Failed { level: name, error: failure.message(), cause })
            }
        })?;
    } else {
        print_table(&rows, &mut out)?;
    }
    session.warn(rows.iter().flat_map(|row| row.warnings.clone()));

    let all_won = rows.iter().all(|row| matches!(row.result, Ok((Verdict::Win, _))));
    let mut failures: Vec<_> = rows.into_iter().filter_map(|row| row.result.err()).collect();
    failures.sort_by_key(Failure::exit_code);
    let Some(gravest) = failures.pop() else { return Ok(all_won) };
    failures.iter().filter(|failure| failure.exit_code() != 3).for_each(|failure| _ = failure.report(session));
    Err(gravest)
}

fn levels_under(root: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut levels = Vec::new();
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_visible) {
        let path = entry.map_err(|error| Failure::Usage(error.to_string()))?.into_path();
        if path.is_file()
            && path
                .extension()
                .is_some_and(|ending| ["csv", "toml"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
        {
            levels.push(path);
        }
    }
    if levels.is_empty() {
        return Err(Failure::Usage(format!("there is no .csv or .toml level under {}", root.display())));
    }
    levels.sort_by_cached_key(|path| natural_key(&path.to_string_lossy()));
    Ok(levels)
}

/// Sorts `1-2` before `1-10`.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    pieces.map(|piece| (piece.len(), piece.to_vec())).collect()
}

fn check_one(inputs: &Inputs, path: PathBuf, shared: Option<&Program>, session: &Session) -> Row {
    let name = path.strip_prefix(&inputs.level.path).unwrap_or(&path).display().to_string();
    let mut inputs = inputs.clone();
    inputs.level.path = path;
    let mut warnings = Vec::new();
    let result = inputs.level.read().and_then(|level| {
        warnings = level.warnings();
        let program = shared.cloned().map_or_else(|| inputs.program_for(&level).map(|(program, _)| program), Ok)?;
        let report = novikov::check(&level, &program, &session.limits())?;
        Ok((report.verdict, render::reason(&report)))
    });
    Row { name, warnings, result }
}

fn print_table(rows: &[Row], out: &mut Output) -> Result<(), Failure> {
    let width = rows.iter().map(|row| row.name.chars().count()).fold("level".len(), usize::max);
    out.line(format!("{:width$}  verdict  why", "level"))?;
    for Row { name, result, .. } in rows {
        let rest = match result {
            Ok((Verdict::Win, _)) => out.paint("win", Verdict::Win),
            Ok((verdict, reason)) => format!("{}  {reason}", out.paint(format!("{verdict:7}"), *verdict)),
            Err(failure) => format!("none     {}", failure.message()),
        };
        out.line(format!("{name:width$}  {rest}"))?;
    }
    let count =
        |wanted| rows.iter().filter(|row| row.result.as_ref().ok().map(|&(verdict, _)| verdict) == wanted).count();
    let [wins, losses, paradoxes] = [Verdict::Win, Verdict::Lose, Verdict::Paradox].map(|verdict| count(Some(verdict)));
    out.line(format!("\n{wins} win, {losses} lose, {paradoxes} paradox, {} without a verdict", count(None)))
}
