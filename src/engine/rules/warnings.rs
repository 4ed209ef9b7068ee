//! Warns of the parts of a question that can't vary, since they are more often slips than meant.

use rustc_hash::FxHashSet;

use super::expression::Operator;
use super::interface::{Formula, Rules};
use super::terms::{Term, value_of};
use super::theory::Theory;
use super::words::on_one_line;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::engine::encode::logic::{Kleene, Maybe};

const MOST_WARNINGS: usize = 20;

/// `can_happen` says whether some run has an event.
pub(super) fn of<R: Rules>(
    queries: &[Formula<R>],
    theory: &Theory<R>,
    can_happen: impl Fn(&R::Event) -> bool,
    meter: &Meter,
) -> Result<Vec<Diagnostic>, Error> {
    let (own, _) = theory.overlay(queries, meter)?;
    let leaf = |term: &Term| match *term {
        Term::Event(event) if !can_happen(own.event(event)) => Maybe::No,
        Term::Free(_) => Maybe::No,
        _ => Maybe::Unknown,
    };
    let values = own.evaluate(&mut Kleene, leaf, meter)?;
    let (mut waiting, mut seen) = (Vec::from_iter(queries.iter().rev().map(|query| &query.0)), FxHashSet::default());
    let mut warnings =
        Vec::from_iter(queries.is_empty().then(|| Diagnostic::warning("the question ranges over nothing")));
    while let Some(part) = waiting.pop().filter(|_| warnings.len() < MOST_WARNINGS) {
        meter.work(2)?;
        waiting.extend(part.node.operands.iter().rev().filter(|operand| seen.insert(operand.address())));
        let (value, reason) = match &part.node.operator {
            Operator::Event(event) if !can_happen(event) => (false, format!("no actor ever causes {event:?}")),
            Operator::Fact(fact) => {
                // The theory's own facts are the rules' business, and so is one that is defined as a constant.
                let Some(id) = own.fact_id(fact).filter(|&id| own.constant(own.term_of(id)).is_none()) else {
                    continue;
                };
                match value_of::<Kleene>(&values, own.term_of(id)).known() {
                    Some(_) if own.is_free(id) => (false, format!("nothing meets the free fact {fact:?}")),
                    Some(value) => {
                        (value, format!("no actor reads {fact:?}, and nothing that could change it ever happens"))
                    }
                    None => continue,
                }
            }
            Operator::Any | Operator::Between(..) if part.node.operands.is_empty() => {
                let holds = matches!(part.node.operator, Operator::Between(0, _));
                (holds != part.is_negated, "it ranges over nothing".into())
            }
            _ => continue,
        };
        let warning = Diagnostic::warning(on_one_line(&format!("part of the formula is always {value}: {reason}")));
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    Ok(warnings)
}

/// Warns if `formula` itself names some events, and none of them `can_happen` in the plays of a walkthrough.
pub(crate) fn of_untried<R: Rules>(formula: &Formula<R>, can_happen: impl Fn(&R::Event) -> bool) -> Option<Diagnostic> {
    let (mut waiting, mut seen, mut first) = (vec![&formula.0], FxHashSet::default(), None);
    while let Some(part) = waiting.pop() {
        waiting.extend(part.node.operands.iter().rev().filter(|operand| seen.insert(operand.address())));
        match &part.node.operator {
            Operator::Event(event) if can_happen(event) => return None,
            Operator::Event(event) => first = first.or(Some(event)),
            _ => {}
        }
    }
    Some(Diagnostic::warning(on_one_line(&format!("no play that was tried causes {:?}", first?))))
}
