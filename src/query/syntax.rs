//! A query's tree, and the functions that build one.

use std::ops::{Add, BitAnd, BitOr, Not, Sub};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::bounds;
use crate::geometry::{Cell, Tick};

/// A statement about one timeline, parsed from text or built with these functions and `!`, `&` and `|`.
///
/// It displays and serializes as text.
///
/// ```
/// use novikov::{Cell, Query};
///
/// let parsed: Query = "win -> exists t in 0..9: signal(3, t) & at(1, 2, t + 1)".parse()?;
/// let built = Query::win().implies(Query::exists(0, 9, |t| Query::signal(3, t) & Query::at(Cell::new(1, 2), t + 1)));
/// assert_eq!(parsed.to_string(), built.to_string());
/// # Ok::<(), novikov::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Query {
    pub(super) form: Form,
    /// At most `bounds::NESTING`, so walks may recurse.
    depth: usize,
}

#[derive(Clone)]
pub(super) enum Form {
    Atom(Atom),
    Not(Box<Query>),
    /// An AND if `all`, else an OR.
    Junction {
        all: bool,
        operands: Vec<Query>,
    },
    Implies(Box<[Query; 2]>),
    Quantified {
        all: bool,
        variable: Variable,
        first: Moment,
        last: Moment,
        body: Box<Query>,
    },
    /// Stands for a query that passed the limit on nesting, which is an error wherever it is used.
    TooDeep,
}

#[derive(Clone, Copy)]
pub(crate) enum Atom {
    Win,
    Crash,
    Signal(u32, Moment),
    Open(Cell, Moment),
    At(Cell, Moment),
    Visits(Cell),
    Box(Cell, Moment),
    Selves(Moment, u32),
    Bit(u32, bool),
    Runs(u32),
}

/// No two quantifiers share one, so joining queries never captures a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Variable(u64);

impl Variable {
    pub fn fresh() -> Variable {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Variable(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A tick in a [`Query`]: a number, or a quantifier's variable plus or minus one.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub(super) variable: Option<Variable>,
    pub(super) offset: Tick,
}

impl From<Tick> for Moment {
    fn from(offset: Tick) -> Moment {
        Moment { variable: None, offset }
    }
}

impl Add<Tick> for Moment {
    type Output = Moment;

    fn add(self, ticks: Tick) -> Moment {
        Moment { offset: self.offset.saturating_add(ticks), ..self }
    }
}

impl Sub<Tick> for Moment {
    type Output = Moment;

    fn sub(self, ticks: Tick) -> Moment {
        Moment { offset: self.offset.saturating_sub(ticks), ..self }
    }
}

impl Query {
    /// `win`: the timeline is won.
    pub fn win() -> Query {
        Query::atom(Atom::Win)
    }

    /// `crash`: some robot crashes. A fault is no crash.
    pub fn crash() -> Query {
        Query::atom(Atom::Crash)
    }

    /// `signal(ID, TICK)`: the signal is on.
    pub fn signal(signal: u32, tick: impl Into<Moment>) -> Query {
        Query::atom(Atom::Signal(signal, tick.into()))
    }

    /// `open(X, Y, TICK)`: the cell is safe to stand on. It is false for a hidden door that an unmet bit decides.
    pub fn open(cell: Cell, tick: impl Into<Moment>) -> Query {
        Query::atom(Atom::Open(cell, tick.into()))
    }

    /// `at(X, Y, TICK)`: a robot starts, stands or lands in the cell. One that crashes there does not count.
    pub fn at(cell: Cell, tick: impl Into<Moment>) -> Query {
        Query::atom(Atom::At(cell, tick.into()))
    }

    /// `visits(X, Y)`: a robot is [`at`](Query::at) the cell at some tick.
    pub fn visits(cell: Cell) -> Query {
        Query::atom(Atom::Visits(cell))
    }

    /// `box(X, Y, TICK)`: a box rests on the cell.
    pub fn box_at(cell: Cell, tick: impl Into<Moment>) -> Query {
        Query::atom(Atom::Box(cell, tick.into()))
    }

    /// `selves(TICK) >= K`: that many robots that differ in cell, heading or energy are in the world.
    pub fn selves_at_least(tick: impl Into<Moment>, count: u32) -> Query {
        Query::atom(Atom::Selves(tick.into(), count))
    }

    /// `bit(ID) = 0` or `= 1`: a robot meets the hidden bit, and it has that value.
    pub fn bit(bit: u32, is_one: bool) -> Query {
        Query::atom(Atom::Bit(bit, is_one))
    }

    /// `runs(LINE)`: a robot runs a statement that starts on the line. A conditional runs when it is tested.
    pub fn runs(line: u32) -> Query {
        Query::atom(Atom::Runs(line))
    }

    /// `self -> conclusion`
    #[must_use]
    pub fn implies(self, conclusion: Query) -> Query {
        Query::over(self.depth.max(conclusion.depth), Form::Implies(Box::new([self, conclusion])))
    }

    /// `exists t in first..last: body`. The range includes both ends.
    pub fn exists(first: impl Into<Moment>, last: impl Into<Moment>, body: impl FnOnce(Moment) -> Query) -> Query {
        Query::quantify(false, first.into(), last.into(), body)
    }

    /// `forall t in first..last: body`. The range includes both ends.
    pub fn forall(first: impl Into<Moment>, last: impl Into<Moment>, body: impl FnOnce(Moment) -> Query) -> Query {
        Query::quantify(true, first.into(), last.into(), body)
    }

    fn quantify(all: bool, first: Moment, last: Moment, body: impl FnOnce(Moment) -> Query) -> Query {
        let variable = Variable::fresh();
        Query::quantified(all, variable, first, last, body(Moment { variable: Some(variable), offset: 0 }))
    }

    pub(super) fn quantified(all: bool, variable: Variable, first: Moment, last: Moment, body: Query) -> Query {
        Query::over(body.depth, Form::Quantified { all, variable, first, last, body: Box::new(body) })
    }

    pub(crate) fn atom(atom: Atom) -> Query {
        Query { form: Form::Atom(atom), depth: 0 }
    }

    /// `form`, whose deepest part has the depth `below`.
    fn over(below: usize, form: Form) -> Query {
        if below < bounds::NESTING {
            Query { form, depth: below + 1 }
        } else {
            Query { form: Form::TooDeep, depth: below }
        }
    }

    /// A chain of one operator stays flat, however long it is.
    fn join(self, all: bool, other: Query) -> Query {
        let (below, mut operands) = match self.form {
            Form::Junction { all: same, operands } if same == all => (self.depth - 1, operands),
            _ => (self.depth, vec![self]),
        };
        let below = below.max(other.depth);
        operands.push(other);
        Query::over(below, Form::Junction { all, operands })
    }

    pub(super) fn visit_atoms(&self, visit: &mut impl FnMut(Atom)) {
        match &self.form {
            Form::Atom(atom) => visit(*atom),
            Form::Not(body) | Form::Quantified { body, .. } => body.visit_atoms(visit),
            Form::Junction { operands, .. } => operands.iter().for_each(|operand| operand.visit_atoms(visit)),
            Form::Implies(sides) => sides.iter().for_each(|side| side.visit_atoms(visit)),
            Form::TooDeep => {}
        }
    }
}

impl Not for Query {
    type Output = Query;

    fn not(self) -> Query {
        Query::over(self.depth, Form::Not(Box::new(self)))
    }
}

impl BitAnd for Query {
    type Output = Query;

    fn bitand(self, other: Query) -> Query {
        self.join(true, other)
    }
}

impl BitOr for Query {
    type Output = Query;

    fn bitor(self, other: Query) -> Query {
        self.join(false, other)
    }
}
