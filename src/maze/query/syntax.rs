//! A query's tree, and the functions that build one.

use std::cmp;
use std::ops::{Add, BitAnd, BitOr, Not, Sub};
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::bounds;
use crate::maze::geometry::{Cell, Sight, Tick};
use crate::maze::lang::Action;

/// A statement about one timeline, parsed from text or built with these functions and `!`, `&` and `|`.
///
/// `<->`, `count`, `some robot` and `every robot` are written as text. It displays and serializes as text.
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
    Constant(bool),
    Atom(Atom),
    Not(Box<Query>),
    /// An AND if `all`, else an OR.
    Junction {
        all: bool,
        operands: Vec<Query>,
    },
    Implies(Box<[Query; 2]>),
    Iff(Box<[Query; 2]>),
    /// The number of `operands` that are true, compared with `number`.
    Count {
        operands: Vec<Query>,
        comparison: Comparison,
        number: u32,
    },
    Quantified {
        all: bool,
        variable: Variable,
        first: Moment,
        last: Moment,
        body: Box<Query>,
    },
    /// The parser lets only constants, connectives and the three forms below into `steps`, and those three nowhere else.
    Robot {
        all: bool,
        start: Option<Spot>,
        steps: Box<Query>,
    },
    Step(StepAtom),
    Tensed(Tense, Box<Query>),
    Until(Box<[Query; 2]>),
    /// Stands for a query that passed the limit on nesting, which is an error wherever it is used.
    TooDeep,
}

impl Form {
    pub fn operands(&self) -> &[Query] {
        match self {
            Form::Constant(_) | Form::Atom(_) | Form::Step(_) | Form::TooDeep => &[],
            Form::Not(body)
            | Form::Tensed(_, body)
            | Form::Quantified { body, .. }
            | Form::Robot { steps: body, .. } => std::slice::from_ref(body),
            Form::Junction { operands, .. } | Form::Count { operands, .. } => operands,
            Form::Implies(sides) | Form::Iff(sides) | Form::Until(sides) => &sides[..],
        }
    }

    fn operands_mut(&mut self) -> &mut [Query] {
        match self {
            Form::Constant(_) | Form::Atom(_) | Form::Step(_) | Form::TooDeep => &mut [],
            Form::Not(body)
            | Form::Tensed(_, body)
            | Form::Quantified { body, .. }
            | Form::Robot { steps: body, .. } => std::slice::from_mut(body),
            Form::Junction { operands, .. } | Form::Count { operands, .. } => operands,
            Form::Implies(sides) | Form::Iff(sides) | Form::Until(sides) => &mut sides[..],
        }
    }
}

/// A variable can stand for the number of a signal or a bit, as it does for a tick.
#[derive(Clone, Copy)]
pub(crate) enum Atom {
    Win,
    Crash,
    Signal(Moment, Moment),
    Open(Spot, Moment),
    At(Spot, Moment),
    Visits(Spot),
    Box(Spot, Moment),
    Selves(Moment, u32),
    Bit(Moment, bool),
    Runs(u32),
}

/// What is true or false of one action of one robot.
#[derive(Clone, Copy)]
pub(crate) enum StepAtom {
    On(Spot),
    Does(Action),
    Line(u32),
    Sees(Sight),
    Holding,
    Back,
    Crashes,
    Tick(Comparison, Moment),
}

#[derive(Clone, Copy)]
pub(crate) enum Tense {
    Next,
    Eventually,
    Always,
}

#[derive(Clone, Copy)]
pub(crate) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    More,
}

impl Comparison {
    pub(super) fn admits(self, order: cmp::Ordering) -> bool {
        match self {
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Equal => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
            Comparison::AtLeast => order.is_ge(),
            Comparison::More => order.is_gt(),
        }
    }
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

impl Moment {
    /// Its number, unless it has a variable.
    pub(super) fn fixed(self) -> Option<Tick> {
        self.variable.is_none().then_some(self.offset)
    }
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

/// A cell in a query. A variable can stand for either coordinate.
#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub x: Moment,
    pub y: Moment,
}

impl From<Cell> for Spot {
    fn from(Cell { x, y }: Cell) -> Spot {
        Spot { x: Tick::from(x).into(), y: Tick::from(y).into() }
    }
}

impl Spot {
    /// Its cell, unless it has a variable.
    pub(super) fn fixed(self) -> Option<Cell> {
        Some(Cell::new(coordinate(self.x.fixed()?), coordinate(self.y.fixed()?)))
    }
}

/// The nearest coordinate. What is too large for one is outside every map, where all cells are alike.
pub(super) fn coordinate(number: Tick) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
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
        Query::atom(Atom::Signal(Tick::from(signal).into(), tick.into()))
    }

    /// `open(X, Y, TICK)`: the cell is safe to stand on. It is false for a hidden door that an unmet bit decides.
    pub fn open(cell: Cell, tick: impl Into<Moment>) -> Query {
        Query::atom(Atom::Open(cell.into(), tick.into()))
    }

    /// `at(X, Y, TICK)`: a robot starts, stands or lands in the cell. One that crashes there does not count.
    pub fn at(cell: Cell, tick: impl Into<Moment>) -> Query {
        Query::atom(Atom::At(cell.into(), tick.into()))
    }

    /// `visits(X, Y)`: a robot is [`at`](Query::at) the cell at some tick.
    pub fn visits(cell: Cell) -> Query {
        Query::atom(Atom::Visits(cell.into()))
    }

    /// `box(X, Y, TICK)`: a box rests on the cell.
    pub fn box_at(cell: Cell, tick: impl Into<Moment>) -> Query {
        Query::atom(Atom::Box(cell.into(), tick.into()))
    }

    /// `selves(TICK) >= K`: that many robots that differ in cell, heading or energy are in the world.
    pub fn selves_at_least(tick: impl Into<Moment>, count: u32) -> Query {
        Query::atom(Atom::Selves(tick.into(), count))
    }

    /// `bit(ID) = 0` or `= 1`: a robot meets the hidden bit, and it has that value.
    pub fn bit(bit: u32, is_one: bool) -> Query {
        Query::atom(Atom::Bit(Tick::from(bit).into(), is_one))
    }

    /// `runs(LINE)`: a robot runs a statement that starts on the line. A conditional runs when it is tested.
    pub fn runs(line: u32) -> Query {
        Query::atom(Atom::Runs(line))
    }

    /// `self -> conclusion`
    #[must_use]
    pub fn implies(self, conclusion: Query) -> Query {
        Query::of(Form::Implies(Box::new([self, conclusion])))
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
        Query::of(Form::Quantified { all, variable, first, last, body: Box::new(body) })
    }

    pub(crate) fn atom(atom: Atom) -> Query {
        Query::of(Form::Atom(atom))
    }

    pub(super) fn of(form: Form) -> Query {
        match form.operands().iter().map(|operand| operand.depth).max() {
            Some(below) => Query::over(below, form),
            None => Query { form, depth: 0 },
        }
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

    /// Visits the whole and each part, in the order of the text.
    pub(super) fn visit(&self, visit: &mut impl FnMut(&Form)) {
        visit(&self.form);
        self.form.operands().iter().for_each(|operand| operand.visit(visit));
    }

    /// Puts `value` in the place of `variable`.
    pub(super) fn substitute(&mut self, variable: Variable, value: Tick) {
        let fix = |moment: &mut Moment| {
            if moment.variable == Some(variable) {
                *moment = value.saturating_add(moment.offset).max(-Tick::MAX).into();
            }
        };
        match &mut self.form {
            Form::Atom(Atom::Signal(first, last)) | Form::Quantified { first, last, .. } => {
                [first, last].into_iter().for_each(fix)
            }
            Form::Atom(Atom::Open(_, moment) | Atom::At(_, moment) | Atom::Box(_, moment))
            | Form::Atom(Atom::Selves(moment, _) | Atom::Bit(moment, _))
            | Form::Step(StepAtom::Tick(_, moment)) => fix(moment),
            _ => {}
        }
        if let Form::Atom(Atom::Open(spot, _) | Atom::At(spot, _) | Atom::Box(spot, _) | Atom::Visits(spot))
        | Form::Step(StepAtom::On(spot))
        | Form::Robot { start: Some(spot), .. } = &mut self.form
        {
            for axis in [&mut spot.x, &mut spot.y].into_iter().filter(|axis| axis.variable == Some(variable)) {
                *axis = Tick::from(coordinate(value.saturating_add(axis.offset))).into();
            }
        }
        // No text could name such a signal or bit.
        if let Form::Atom(Atom::Signal(id, _) | Atom::Bit(id, _)) = self.form
            && id.variable.is_none()
            && u32::try_from(id.offset).is_err()
        {
            self.form = Form::Constant(false);
        }
        self.form.operands_mut().iter_mut().for_each(|operand| operand.substitute(variable, value));
    }
}

impl Not for Query {
    type Output = Query;

    fn not(self) -> Query {
        Query::of(Form::Not(Box::new(self)))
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
