//! The library's acts, debts and keys, in the shapes of `js/engine/types.js`. A choice is still its name.

use novikov::engine::{ActOf, DebtOf, DeedOf, KeyOf, TurnOf};
use serde::{Deserialize, Serialize};

use crate::rules::Host;
use crate::value::Value;

#[derive(Serialize, Deserialize)]
pub struct Claim<F> {
    pub fact: F,
    pub value: bool,
}

pub fn claims(pairs: &[(Value, bool)]) -> Vec<Claim<&Value>> {
    pairs.iter().map(|(fact, value)| Claim { fact, value: *value }).collect()
}

#[derive(Serialize)]
pub struct Act<'a> {
    actor: &'a Value,
    choice: Option<&'a str>,
    reads: Vec<Claim<&'a Value>>,
    events: &'a [Value],
    next: &'a [Value],
}

pub fn acts(acts: &[ActOf<Host>]) -> Vec<Act<'_>> {
    fn act(ActOf { actor, choice, reads, events, next, .. }: &ActOf<Host>) -> Act<'_> {
        Act { actor, choice: choice.as_deref(), reads: claims(reads), events, next }
    }
    acts.iter().map(act).collect()
}

#[derive(Serialize)]
struct Deed<'a> {
    key: Option<usize>,
    actor: &'a Value,
    choice: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Debt<'a> {
    fact: Option<&'a Value>,
    value: bool,
    read_by: Option<Deed<'a>>,
    spoiled_by: Option<Deed<'a>>,
    text: &'a str,
}

pub fn debts(debts: &[DebtOf<Host>]) -> Vec<Debt<'_>> {
    fn deed(DeedOf { key, actor, choice, .. }: &DeedOf<Host>) -> Deed<'_> {
        Deed { key: *key, actor, choice: choice.as_deref() }
    }
    fn debt(DebtOf { fact, value, read_by, spoiled_by, text, .. }: &DebtOf<Host>) -> Debt<'_> {
        let (read_by, spoiled_by) = (read_by.as_ref().map(deed), spoiled_by.as_ref().map(deed));
        Debt { fact: fact.as_ref(), value: *value, read_by, spoiled_by, text }
    }
    debts.iter().map(debt).collect()
}

#[derive(Serialize)]
pub struct Turn<'a> {
    acts: Vec<Act<'a>>,
    first_reads: Vec<Claim<&'a Value>>,
    new_debts: Vec<Debt<'a>>,
    paid: &'a [Value],
    over: bool,
    won: bool,
}

pub fn turn(turn: &TurnOf<Host>) -> Turn<'_> {
    Turn {
        acts: acts(&turn.acts),
        first_reads: claims(&turn.first_reads),
        new_debts: debts(&turn.new_debts),
        paid: &turn.paid,
        over: turn.is_over,
        won: turn.is_won,
    }
}

#[derive(Serialize)]
pub struct Key<'a> {
    choice: &'a str,
    assumed: Vec<Claim<&'a Value>>,
}

pub fn key((choice, assumed): &KeyOf<Host>) -> Key<'_> {
    Key { choice, assumed: claims(assumed) }
}
