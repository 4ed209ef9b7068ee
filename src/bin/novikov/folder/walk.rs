//! Finds the levels under a folder.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;

use novikov::Stop;
use walkdir::WalkDir;

use super::row::{Outcome, Row};
use crate::failure::Failure;

/// A row for each level, and for each place that may hold one but can't be read.
pub fn levels_under(root: &Path) -> Result<Vec<Row>, Failure> {
    let mut rows = Vec::new();
    let walk = WalkDir::new(root).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.file_name())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_level(entry.path()) => {
                rows.push(Row::new(root, entry.path(), Outcome::Failed(Stop::TIMEOUT.into())));
            }
            Err(error) if may_hide_a_level(&error) => {
                let failure = Failure::Usage(error.to_string());
                rows.push(Row::new(root, error.path().unwrap_or(root), Outcome::Failed(failure)));
            }
            _ => {}
        }
    }
    if rows.is_empty() {
        return Err(Failure::Usage(format!("there is no .csv or .toml level under {}", root.display())));
    }
    rows.sort_by_cached_key(|row| natural_key(&row.name));
    Ok(rows)
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn is_level(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["csv", "toml"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// An editor's lock file is a hidden link to nowhere, and a link to a folder above leads to nothing new.
fn may_hide_a_level(error: &walkdir::Error) -> bool {
    let (Some(path), Some(cause)) = (error.path(), error.io_error()) else { return error.loop_ancestor().is_none() };
    let is_passed_over = error.depth() > 0 && path.file_name().is_some_and(is_hidden);
    !is_passed_over && (is_level(path) || cause.kind() != ErrorKind::NotFound)
}

/// Sorts `1-2` before `1-10`.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    pieces.map(|piece| (piece.len(), piece.to_vec())).collect()
}
