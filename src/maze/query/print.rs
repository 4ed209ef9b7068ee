//! A query as text that parses back to the same query.

use std::fmt;

use serde::{Serialize, Serializer};

use super::syntax::{Atom, Comparison, Form, Moment, Query, Spot, StepAtom, Tense, Variable};

/// How tightly each form binds. An operand that binds more loosely than its place allows gets brackets.
fn tightness(form: &Form) -> u8 {
    match form {
        Form::Iff(_) => 0,
        Form::Quantified { .. } | Form::Robot { .. } | Form::Implies(_) => 1,
        Form::Junction { all: false, .. } => 2,
        Form::Junction { all: true, .. } => 3,
        Form::Until(_) => 4,
        Form::Not(_) | Form::Tensed(..) => 5,
        Form::Constant(_) | Form::Atom(_) | Form::Step(_) | Form::Count { .. } | Form::TooDeep => 6,
    }
}

fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "<",
        Comparison::AtMost => "<=",
        Comparison::Equal => "=",
        Comparison::Unequal => "!=",
        Comparison::AtLeast => ">=",
        Comparison::More => ">",
    }
}

/// The variables in scope, outermost first, which are named `t`, `t2`, `t3` and so on.
struct QueryPrinter<'p, 'f> {
    out: &'p mut fmt::Formatter<'f>,
    scope: Vec<Variable>,
}

impl QueryPrinter<'_, '_> {
    fn query(&mut self, query: &Query, least_tightness: u8) -> fmt::Result {
        let own = tightness(&query.form);
        if own < least_tightness {
            self.out.write_str("(")?;
            self.query(query, 0)?;
            return self.out.write_str(")");
        }
        match &query.form {
            Form::Constant(value) => write!(self.out, "{value}"),
            Form::Atom(atom) => self.atom(*atom),
            Form::Step(atom) => self.step(*atom),
            Form::Tensed(tense, operand) => {
                self.out.write_str(match tense {
                    Tense::Next => "next ",
                    Tense::Eventually => "eventually ",
                    Tense::Always => "always ",
                })?;
                self.query(operand, own)
            }
            Form::Count { operands, comparison, number } => {
                for (place, operand) in operands.iter().enumerate() {
                    self.out.write_str(if place == 0 { "count(" } else { ", " })?;
                    self.query(operand, 0)?;
                }
                write!(self.out, ") {} {number}", sign(*comparison))
            }
            Form::Robot { all, start, steps } => {
                let start = start.map(|spot| format!(" from({})", self.spot(spot))).unwrap_or_default();
                write!(self.out, "{} robot{start}: ", if *all { "every" } else { "some" })?;
                self.query(steps, 0)
            }
            Form::TooDeep => self.out.write_str("<too deep>"),
            Form::Not(operand) => {
                self.out.write_str("!")?;
                self.query(operand, own)
            }
            Form::Junction { all, operands } => operands.iter().enumerate().try_for_each(|(number, operand)| {
                self.out.write_str(if number == 0 {
                    ""
                } else if *all {
                    " & "
                } else {
                    " | "
                })?;
                self.query(operand, own + 1)
            }),
            Form::Implies(sides) => self.infix(sides, " -> ", [own + 1, own]),
            Form::Until(sides) => self.infix(sides, " until ", [own + 1, own]),
            // An implication may end in a quantifier, which would reach over the sign.
            Form::Iff(sides) => self.infix(sides, " <-> ", [own + 2, own]),
            Form::Quantified { all, variable, first, last, body } => {
                let range = format!("{}..{}", self.moment(*first), self.moment(*last));
                self.scope.push(*variable);
                let name = self.moment(Moment { variable: Some(*variable), offset: 0 });
                write!(self.out, "{} {name} in {range}: ", if *all { "forall" } else { "exists" })?;
                self.query(body, 0)?;
                self.scope.pop();
                Ok(())
            }
        }
    }

    fn infix(&mut self, sides: &[Query; 2], sign: &str, least_tightness: [u8; 2]) -> fmt::Result {
        self.query(&sides[0], least_tightness[0])?;
        self.out.write_str(sign)?;
        self.query(&sides[1], least_tightness[1])
    }

    fn step(&mut self, atom: StepAtom) -> fmt::Result {
        let text = match atom {
            StepAtom::On(spot) => format!("on({})", self.spot(spot)),
            StepAtom::Does(action) => format!("does({action})"),
            StepAtom::Line(line) => format!("line({line})"),
            StepAtom::Sees(sight) => format!("sees({sight})"),
            StepAtom::Holding => "holding".into(),
            StepAtom::Back => "back".into(),
            StepAtom::Crashes => "crashes".into(),
            StepAtom::Tick(comparison, tick) => format!("tick {} {}", sign(comparison), self.moment(tick)),
        };
        self.out.write_str(&text)
    }

    fn spot(&self, Spot { x, y }: Spot) -> String {
        format!("{}, {}", self.moment(x), self.moment(y))
    }

    fn moment(&self, Moment { variable, offset }: Moment) -> String {
        let name = match variable.map(|variable| self.scope.iter().position(|&bound| bound == variable)) {
            None => return offset.to_string(),
            Some(None) => "unbound".into(),
            Some(Some(0)) => "t".into(),
            Some(Some(depth)) => format!("t{}", depth + 1),
        };
        match offset {
            0 => name,
            1.. => format!("{name} + {offset}"),
            _ => format!("{name} - {}", offset.unsigned_abs()),
        }
    }

    fn atom(&mut self, atom: Atom) -> fmt::Result {
        let placed = |name, spot, tick| format!("{name}({}, {})", self.spot(spot), self.moment(tick));
        let text = match atom {
            Atom::Win => "win".into(),
            Atom::Crash => "crash".into(),
            Atom::Signal(signal, tick) => format!("signal({}, {})", self.moment(signal), self.moment(tick)),
            Atom::Open(cell, tick) => placed("open", cell, tick),
            Atom::At(cell, tick) => placed("at", cell, tick),
            Atom::Box(cell, tick) => placed("box", cell, tick),
            Atom::Visits(spot) => format!("visits({})", self.spot(spot)),
            Atom::Selves(tick, count) => format!("selves({}) >= {count}", self.moment(tick)),
            Atom::Bit(bit, is_one) => format!("bit({}) = {}", self.moment(bit), u8::from(is_one)),
            Atom::Runs(line) => format!("runs({line})"),
        };
        self.out.write_str(&text)
    }
}

impl fmt::Display for Query {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        QueryPrinter { out, scope: Vec::new() }.query(self, 0)
    }
}

impl fmt::Debug for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Query({self})")
    }
}

impl Serialize for Query {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "schemars")]
crate::base::schema::stored_as!(Query, String);
