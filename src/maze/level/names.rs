//! The names of signals, and how messages use them.

use std::collections::BTreeMap;

use super::source::Site;
use crate::base::bounds;
use crate::base::diagnostic::{Diagnostic, quoted};

pub(crate) type SignalNames = BTreeMap<u32, String>;

/// What to call a `thing` of `signal`: "the vault door" if the signal has that `name`, and otherwise "door 24".
pub(crate) fn called(thing: &str, signal: u32, name: Option<&str>) -> String {
    name.map_or_else(|| format!("{thing} {signal}"), |name| format!("the {name} {thing}"))
}

/// The signal that a key of the `names` table stands for. Each has one spelling, so that none is named twice.
pub(super) fn signal_of(key: &str) -> Result<u32, Diagnostic> {
    key.parse().ok().filter(|signal: &u32| signal.to_string() == key).ok_or_else(|| {
        Diagnostic::error(format!("{} in `names` is not the number of a signal", quoted(key)))
            .with_help("write the number first, as in `24 = \"vault\"`")
    })
}

/// A name must fit into a sentence.
pub(super) fn check(names: &SignalNames) -> Result<(), (Diagnostic, Site)> {
    for (&signal, name) in names {
        let flaw = if name.trim().is_empty() {
            "is empty".into()
        } else if name.chars().count() > bounds::NAME_CHARS {
            format!("is over the limit of {} characters", bounds::NAME_CHARS)
        } else if name.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
            "has a line break or another control character".into()
        } else {
            continue;
        };
        return Err((Diagnostic::error(format!("the name of signal {signal} {flaw}")), Site::Name(signal)));
    }
    Ok(())
}
