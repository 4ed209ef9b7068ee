//! Builds the library's formulas and numbers from the operations that `js/engine/formula.js` records.

use novikov::engine::Definition;
use novikov::{BigUint, Error, Measure};
use novikov_wasm_common::json::Failure;
use novikov_wasm_common::questions::Queries;
use wasm_bindgen::prelude::*;

use crate::rules::{Defined, Formula, Number};
use crate::value::Value;

#[derive(Clone)]
enum Part {
    Formula(Formula),
    Number(Number),
}

impl Part {
    fn bits(&self) -> &[Formula] {
        match self {
            Part::Formula(formula) => std::slice::from_ref(formula),
            Part::Number(number) => number.bits(),
        }
    }
}

/// A stack machine. Operations come in postfix order, and what they leave are the queries of a call.
#[wasm_bindgen]
#[derive(Default)]
pub struct Stack(Vec<Part>);

#[wasm_bindgen]
impl Stack {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Stack {
        Stack::default()
    }

    /// Replaces the top `arity` parts by the result of `operator`. Its `parameter` is a value, or a number in decimal.
    pub fn apply(&mut self, operator: &str, parameter: &str, arity: usize) -> Result<(), Failure> {
        let (mut formulas, mut numbers) = (Vec::new(), Vec::new());
        for part in self.0.drain(self.0.len().saturating_sub(arity)..) {
            match part {
                Part::Formula(formula) => formulas.push(formula),
                Part::Number(number) => numbers.push(number),
            }
        }
        let count = || parameter.parse().unwrap_or(usize::MAX);
        self.0.push(match (operator, &formulas[..], &numbers[..]) {
            ("natural", ..) => Part::Number(Number::constant(parameter.parse::<BigUint>().map_err(|_| misuse())?)),
            ("fromBits", ..) => Part::Number(Number::from_bits(formulas)),
            ("count", ..) => Part::Number(Number::count(formulas)),
            ("plus", _, [a, b]) => Part::Number(a.clone() + b.clone()),
            ("times", _, [a, b]) => Part::Number(a.clone() * b.clone()),
            other => Part::Formula(match other {
                ("fact", ..) => Formula::fact(Value::new(parameter)),
                ("event", ..) => Formula::event(Value::new(parameter)),
                ("constant", ..) => Formula::constant(parameter == "true"),
                ("not", [a], _) => !a.clone(),
                ("xor", [a, b], _) => a.clone() ^ b.clone(),
                ("ifElse", [a, b, c], _) => a.clone().if_else(b.clone(), c.clone()),
                ("all", ..) => Formula::all(formulas),
                ("any", ..) => Formula::any(formulas),
                ("atLeast", ..) => Formula::at_least(count(), formulas),
                ("atMost", ..) => Formula::at_most(count(), formulas),
                ("exactly", ..) => Formula::exactly(count(), formulas),
                ("bit", _, [a]) => a.bit(count()),
                ("equals", _, [a, b]) => a.equals(b),
                ("lessThan", _, [a, b]) => a.less_than(b),
                _ => return Err(misuse()),
            }),
        });
        Ok(())
    }

    /// A stack with just the top part, for a formula that is used again.
    pub fn keep(&self) -> Stack {
        Stack(self.0.last().cloned().into_iter().collect())
    }

    pub fn push(&mut self, kept: &Stack) {
        self.0.extend_from_slice(&kept.0);
    }

    /// Its one formula, or with none, that a fact is free.
    pub fn define(self) -> Defined {
        Defined(self.bits().pop().map_or(Definition::Free, Definition::Is))
    }
}

/// What a formula or a number comes to. A number is in decimal.
#[derive(serde::Serialize)]
#[serde(untagged)]
pub enum Reading {
    Truth(bool),
    Number(String),
}

impl Stack {
    /// The formulas, and the bits of the numbers.
    pub fn bits(&self) -> Vec<Formula> {
        self.0.iter().flat_map(Part::bits).cloned().collect()
    }

    /// What each part comes to, given the `values` of its [`bits`](Stack::bits).
    pub fn readings(&self, values: Vec<bool>) -> Vec<Reading> {
        let mut values = values.into_iter();
        let read = |part: &Part| match part {
            Part::Formula(_) => Reading::Truth(values.next() == Some(true)),
            Part::Number(number) => {
                let digits: Vec<_> = values.by_ref().take(number.bits().len()).map(u8::from).collect();
                Reading::Number(BigUint::from_radix_le(&digits, 2).unwrap_or_default().to_string())
            }
        };
        self.0.iter().map(read).collect()
    }
}

impl Queries<Formula> for Stack {
    fn one(self) -> Result<Formula, Failure> {
        self.bits().pop().ok_or_else(misuse)
    }

    fn all(self) -> Result<Vec<Formula>, Failure> {
        Ok(self.bits())
    }

    fn measure(self) -> Result<Measure<Formula>, Failure> {
        Ok(if let [Part::Number(_)] = self.0[..] { Measure::Binary(self.bits()) } else { Measure::Count(self.bits()) })
    }
}

/// The scripts check every operand.
fn misuse() -> Failure {
    Error::Internal("a formula is malformed".into()).into()
}
