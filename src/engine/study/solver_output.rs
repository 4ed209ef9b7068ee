//! Finds the models in what a SAT solver printed.
//!
//! It reads the competition format (`s` and `v` lines), MiniSat's result file and standard output, and bare numbers,
//! also as Python or JSON lists.

use std::ops::Range;

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::base::text;

pub(super) const SAME_FORMULA: &str =
    "solve the formula exported for this very level and program, or these rules, with the same conditions";

pub(super) struct Model {
    /// As in DIMACS: from 1 to the number of variables, and negative for false.
    pub literals: Vec<i32>,
    /// Where its first literal stands in the text.
    pub place: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

impl Status {
    fn named(word: &str) -> Option<Status> {
        let is_among = |names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
        [
            (Status::Satisfiable, &["SAT", "SATISFIABLE"][..]),
            (Status::Unsatisfiable, &["UNSAT", "UNSATISFIABLE"]),
            (Status::Unknown, &["UNKNOWN", "INDET", "INDETERMINATE"]),
        ]
        .into_iter()
        .find_map(|(answer, names)| is_among(names).then_some(answer))
    }

    /// The error for a text that has this answer and no model.
    fn without_a_model(self) -> Diagnostic {
        match self {
            Status::Satisfiable => Diagnostic::error("the solver says that there is a model, but did not print it")
                .with_help("have it print the model; MiniSat does so only to a file, as in `minisat in.cnf model.txt`"),
            Status::Unsatisfiable => Diagnostic::error("the solver found no model: the formula is unsatisfiable"),
            Status::Unknown => Diagnostic::error("the solver gave up, so it is unknown whether there is a model")
                .with_help("give it more time or memory"),
        }
    }
}

/// The models in `output`, in order, for a formula of so many `variables`. There is at least one.
pub(super) fn models(output: &str, variables: usize, meter: &Meter) -> Result<Vec<Model>, Error> {
    let mut found = Collector { models: Vec::new(), last_given_in: vec![0; variables], boundary: Boundary::Sure };
    let (mut answer, mut stray) = (None, None);
    // CaDiCaL says in a comment that it gave up.
    let is_remark = |line: &str| line.starts_with('c') && line.trim_end() != "c UNKNOWN";
    for (start, line) in text::lines(output).filter(|(_, line)| !is_remark(line)) {
        meter.work(1 + line.len())?;
        let mut words = words(line, start).peekable();
        let mark = words.next_if(|&(word, _)| matches!(word, "c" | "s" | "v")).map(|(word, _)| word);
        let Some((first, place)) = words.peek().cloned() else { continue };
        if let Some(said) = Status::named(first) {
            // A search for all models ends with "unsatisfiable", so the first answer is the formula's.
            answer.get_or_insert((said, place));
            found.boundary = if said == Status::Satisfiable { Boundary::Sure } else { found.boundary };
            words.next();
        } else if mark != Some("v") && !first.starts_with(|c: char| c.is_ascii_digit() || "+-[](){}".contains(c)) {
            stray.get_or_insert((first, place));
            continue;
        }
        for (word, place) in words {
            match word.parse::<i32>() {
                Ok(0) => found.may_end(),
                Ok(literal) if literal.unsigned_abs() as usize <= variables => found.add(literal, place, meter)?,
                Ok(_) => {
                    let error = Diagnostic::error(format!("the formula has only {variables} variables"));
                    return Err(error.with_help(SAME_FORMULA).at(output, place).into());
                }
                Err(_) if word.chars().all(is_bracket) => found.may_end(),
                Err(_) => return Err(not_a_literal(word).at(output, place).into()),
            }
        }
        if mark != Some("v") {
            found.may_end();
        }
    }
    match (answer, stray) {
        // Beside an answer, other lines are the solver's banner and statistics.
        (None, Some((word, place))) => Err(not_a_literal(word).at(output, place).into()),
        _ if !found.models.is_empty() => Ok(found.models),
        (Some((answer, place)), _) => Err(answer.without_a_model().at(output, place).into()),
        (None, None) => Err(Diagnostic::error("this has neither a model nor a solver's answer")
            .with_help("a model is a list of literals, such as `v 1 -2 0` or `[1, -2]`")
            .into()),
    }
}

fn not_a_literal(word: &str) -> Diagnostic {
    Diagnostic::error(format!("expected a literal such as `-3`, found {}", quoted(word)))
}

fn is_bracket(c: char) -> bool {
    "[](){}".contains(c)
}

/// The words of a line that begins at `start`, with their places. A bracket is a word by itself.
fn words(line: &str, start: usize) -> impl Iterator<Item = (&str, Range<usize>)> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = Some(rest.trim_start_matches(is_gap)).filter(|rest| !rest.is_empty())?;
        let from = start + line.len() - rest.len();
        let word;
        (word, rest) = rest.split_at(rest.find(|c| is_gap(c) || is_bracket(c)).unwrap_or(rest.len()).max(1));
        Some((word, from..from + word.len()))
    })
}

/// Whether the next literal begins another model.
#[derive(Clone, Copy, PartialEq)]
enum Boundary {
    No,
    /// Only if its variable already has a value, since one model may come as many lines or unit clauses.
    Possible,
    Sure,
}

struct Collector {
    models: Vec<Model>,
    /// For each variable, the last model that gave it a value, counted from 1.
    last_given_in: Vec<usize>,
    boundary: Boundary,
}

impl Collector {
    fn may_end(&mut self) {
        if self.boundary == Boundary::No {
            self.boundary = Boundary::Possible;
        }
    }

    fn add(&mut self, literal: i32, place: Range<usize>, meter: &Meter) -> Result<(), Error> {
        let given_in = &mut self.last_given_in[literal.unsigned_abs() as usize - 1];
        let boundary = std::mem::replace(&mut self.boundary, Boundary::No);
        let goes_on = boundary == Boundary::No || (boundary == Boundary::Possible && *given_in != self.models.len());
        match self.models.last_mut().filter(|_| goes_on) {
            Some(model) => model.literals.push(literal),
            None => {
                meter.hold_items::<Model>(1)?;
                self.models.push(Model { literals: vec![literal], place });
            }
        }
        *given_in = self.models.len();
        Ok(meter.hold_items::<i32>(1)?)
    }
}
