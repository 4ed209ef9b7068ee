//! Assertions whose failure says why.

use std::fmt::Display;

use super::answer::Answer;
use super::coverage::Coverage;
use super::generator::Generator;
use super::trial::why;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::maze::check::{Verdict, check};
use crate::maze::explain;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::query::Query;
use crate::maze::study::{Finding, Study};
use crate::present::render;

/// A failure lists no more events of a timeline than this.
const MOST_EVENTS: usize = 30;

/// The number of cases that [`assert_engine`] asks.
const CASES: usize = 256;

/// Asserts that `engine` gives the right answer to 256 cases, and returns what they exercise.
///
/// An answer is a [`Verdict`], a list of [`Run`](super::Run)s or an [`Answer`]. The seed is 0; for another, or for more
/// cases, use [`Generator::test`].
///
/// # Panics
///
/// With the smallest case found that the engine gets wrong or panics on, the step at which it goes wrong, and the
/// explanation.
#[track_caller]
pub fn assert_engine<A: Into<Answer>>(cases: &Generator, engine: impl FnMut(&Level, &Program) -> A) -> Coverage {
    match cases.test(CASES, 0, engine) {
        Ok(outcome) if outcome.failure.is_none() => outcome.coverage,
        Ok(outcome) => panic!("{outcome}"),
        Err(error) => panic!("there are no cases: {error}"),
    }
}

/// Asserts that there is a timeline, and that every one is won.
///
/// ```should_panic
/// // It fails, and tells how the robot comes to walk into the lava.
/// novikov::testing::assert_wins(&"$R:2,1,@".parse().unwrap(), &"fd; fd;".parse().unwrap());
/// ```
///
/// # Panics
///
/// With the level, the program and the explanation, if the verdict is another. Like all the assertions here, it also
/// fails if there is no answer within the default [`Limits`].
#[track_caller]
pub fn assert_wins(level: &Level, program: &Program) {
    assert_verdict(level, program, Verdict::Win);
}

/// Asserts the verdict.
///
/// # Panics
///
/// With the level, the program and the explanation, if the verdict is another.
#[track_caller]
pub fn assert_verdict(level: &Level, program: &Program, expected: Verdict) {
    let failure = check(level, program, &Limits::default()).map(|report| {
        (report.verdict != expected).then(|| {
            format!("expected the verdict {expected}, but it is {}\n\n{}", report.verdict, why(level, program))
        })
    });
    conclude(level, program, failure);
}

/// Asserts that there is a timeline, and that `claim`, a [`Query`] or its text, is true in every one.
///
/// ```
/// let (level, program) = ("$R:9,[:0,>:-5,+:0,@".parse()?, "repeat(4) { fd; }".parse()?);
/// novikov::testing::assert_always(&level, &program, "win -> signal(0, 1)");
/// novikov::testing::assert_sometimes(&level, &program, novikov::Query::crash());
/// # Ok::<(), novikov::Error>(())
/// ```
///
/// # Panics
///
/// With the events of a timeline in which it is false, or with the explanation of the paradox.
#[track_caller]
pub fn assert_always(level: &Level, program: &Program, claim: impl Display) {
    conclude(level, program, refute(level, program, &claim.to_string(), "every", Study::always));
}

/// Asserts that `claim`, a [`Query`] or its text, is true in some timeline.
///
/// # Panics
///
/// With the events of one of the timelines, or with the explanation of the paradox.
#[track_caller]
pub fn assert_sometimes(level: &Level, program: &Program, claim: impl Display) {
    conclude(level, program, refute(level, program, &claim.to_string(), "some", Study::sometimes));
}

/// What speaks against `claim`, if anything does.
fn refute(
    level: &Level,
    program: &Program,
    claim: &str,
    quantifier: &str,
    ask: fn(&Study, &Query, &Limits) -> Result<Finding, Error>,
) -> Result<Option<String>, Error> {
    let (query, limits) = (Query::parse(claim)?, Limits::default());
    let finding = ask(&Study::new(level, program, &limits)?, &query, &limits)?;
    if finding.holds {
        return Ok(None);
    }
    let mut text = format!("expected `{claim}` to be true in {quantifier} timeline, but ");
    let Some(timeline) = finding.timeline else {
        return Ok(Some(format!("{text}there is none\n\n{}", why(level, program))));
    };
    let (summary, map) = (render::summary(&timeline), render::path_map(level, Some(&timeline)));
    text += &format!("here is one in which it is false\n\n{summary}\n{map}");
    let graph = explain::causal_graph(&timeline, &limits)?;
    text.extend(graph.node_weights().take(MOST_EVENTS).map(|event| format!("  {event}\n")));
    if graph.node_count() > MOST_EVENTS {
        text += &format!("  and {} more events\n", graph.node_count() - MOST_EVENTS);
    }
    text.extend(query.warnings(level, program).iter().map(|warning| format!("{warning}\n")));
    Ok(Some(text))
}

#[track_caller]
fn conclude(level: &Level, program: &Program, failure: Result<Option<String>, Error>) {
    if let Some(failure) = failure.unwrap_or_else(|error| Some(format!("there is no answer: {error}\n"))) {
        panic!("{failure}\nlevel:\n{}\nprogram:\n{program}", level.to_toml());
    }
}
