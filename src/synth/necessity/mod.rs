//! The designer's audit of a level: which mechanisms a win needs, how much slack its solution has, and what beats that.
//!
//! Each mechanism gets one restricted search, unless some program that is already known does without it. What that means
//! is defined in `problem::restriction`.

// A module imports only those above it.
mod mechanisms;
mod report;

mod wins;

use super::portfolio;
use super::problem::mechanism::Mechanism;
use super::problem::options::Options;
use super::problem::outcome::{Outcome, Solution};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::maze::geometry::Cell;
use crate::maze::lang::Program;
use crate::maze::level::{Level, Tile};
pub use report::{CheaperWin, Need, OwnSolution, Shortcuts};
use rustc_hash::FxHashSet;

/// What the time that is left is divided by, for each step.
const SHARES_FOR_OWN: usize = 3;
const SHARES_FOR_CHEAPER: usize = 3;
/// The first round settles the quick mechanisms, so that the rest get more each in the second.
const SHARES_PER_MECHANISM: [usize; 2] = [4, 1];

/// Audits `level`, starting from its stored solution if it has one. It tells for each mechanism whether it is needed: by
/// a program that does without, or by a proof. It also looks for a cheaper win, and for floor that no win uses.
///
/// The searches share the time-out, so that a hard one doesn't use up the others' time. A limit is an error only if
/// it is reached before any win is known.
///
/// ```
/// use novikov::{Level, Limits, solve};
///
/// // There is a way round door 1, but not round door 0.
/// let level = Level::parse("$R:20,+:0,[:0,+:1,[:1,@\n#,#,#,.,.,.")?;
/// let needs = solve::shortcuts(&level, &Limits::default())?.needs;
/// assert_eq!((needs[0].name.as_str(), needs[0].is_needed), ("signal 0", Some(true)));
/// assert_eq!((needs[1].name.as_str(), needs[1].is_needed), ("signal 1", Some(false)));
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn shortcuts(level: &Level, limits: &Limits) -> Result<Shortcuts, Error> {
    let parse = |text| Program::parse(text).and_then(|program| level.check_program(&program).map(|()| program));
    match level.solution().map(parse).transpose() {
        Ok(own) => audit(level, own.as_ref(), &Meter::start(limits)),
        Err(error) => {
            let own = Some(OwnSolution::flawed(format!("it can't be read: {}", error.message())));
            Ok(Shortcuts { own, ..audit(level, None, &Meter::start(limits))? })
        }
    }
}

/// Does as [`shortcuts`], with `solution` in place of the stored one.
pub fn shortcuts_from(level: &Level, solution: &Program, limits: &Limits) -> Result<Shortcuts, Error> {
    level.check_program(solution)?;
    audit(level, Some(solution), &Meter::start(limits))
}

struct Audit<'a> {
    level: &'a Level,
    meter: &'a Meter,
    needs: Vec<Need>,
    /// The cheapest win so far.
    best: Option<Solution>,
    /// What the wins so far touch, unless one had too many runs to tell.
    touched: Option<FxHashSet<Cell>>,
}

fn audit(level: &Level, own: Option<&Program>, meter: &Meter) -> Result<Shortcuts, Error> {
    let needs = Mechanism::all_of(level).into_iter().map(|mechanism| Need::unknown(mechanism, level)).collect();
    let mut audit = Audit { level, meter, needs, best: None, touched: Some(FxHashSet::default()) };
    // A recording counts as its actions.
    let program = own.map(|own| Program::parse(own.source())).transpose()?;
    let mut own =
        program.as_ref().map(|it| wins::judge(level, it, &meter.with_share_of_time(SHARES_FOR_OWN))).transpose()?;
    match program.filter(|_| own.as_ref().is_some_and(|own| own.flaw.is_none())) {
        Some(program) => {
            let cost = audit.learn_from(&program)?;
            own.iter_mut().for_each(|own| own.set_cost(cost, level));
        }
        None => match portfolio::solve(level, &Options::default().hasty(), meter, &mut |_| {})? {
            Outcome::Solved(found) => audit.take(found)?,
            whole => return Ok(Shortcuts { whole, needs: Vec::new(), own, cheaper: None, unused_floor: None }),
        },
    }
    audit.settle_needs(SHARES_PER_MECHANISM[0])?;
    audit.seek_cheaper()?;
    let cheaper = audit.cheaper_than(own.as_ref().and_then(|own| own.cost))?;
    audit.settle_needs(SHARES_PER_MECHANISM[1])?;
    let cheaper = match cheaper {
        Some(known) if audit.best.as_ref().is_some_and(|best| best.cost == known.cost) => Some(known),
        _ => audit.cheaper_than(own.as_ref().and_then(|own| own.cost))?,
    };
    let floor = level.cells().filter(|&(_, tile)| tile == Tile::Floor).map(|(cell, _)| cell);
    let unused_floor = audit.touched.map(|touched| floor.filter(|cell| !touched.contains(cell)).collect());
    let whole = audit.best.map_or(Outcome::Undecided, Outcome::Solved);
    Ok(Shortcuts { whole, needs: audit.needs, own, cheaper, unused_floor })
}

/// The answer, unless the time or the memory for this one step has run out.
fn unless_limited<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::Stopped(_)) => Ok(None),
        result => result.map(Some),
    }
}

impl Audit<'_> {
    /// Lets a program that wins answer for every mechanism that it does without. Returns its cost, if that is found.
    fn learn_from(&mut self, program: &Program) -> Result<Option<u32>, Error> {
        let (level, meter) = (self.level, self.meter.with_share_of_time(SHARES_FOR_OWN));
        let Some((win, touched)) = unless_limited(wins::measure(level, program, &[], &meter))?.flatten() else {
            self.touched = None;
            return Ok(None);
        };
        self.touched.iter_mut().for_each(|all| all.extend(&touched));
        let may_gain = |need: &Need| need.shortcut.as_ref().map_or(need.is_needed.is_none(), |it| win.cost < it.cost);
        for need in self.needs.iter_mut().filter(|need| may_gain(need)) {
            let without = std::slice::from_ref(&need.mechanism);
            if let Some((shortcut, _)) = unless_limited(wins::measure(level, program, without, &meter))?.flatten()
                && need.shortcut.as_ref().is_none_or(|known| shortcut.cost < known.cost)
            {
                (need.is_needed, need.shortcut, need.stopped) = (Some(false), Some(shortcut), None);
            }
        }
        let cost = win.cost;
        if self.best.as_ref().is_none_or(|best| cost < best.cost) {
            let lower_bound = self.best.as_ref().map_or(0, |best| best.lower_bound);
            self.best = Some(Solution { lower_bound, is_minimal: lower_bound == cost, ..win });
        }
        Ok(Some(cost))
    }

    /// Takes in what a search with no restriction has found. Its lower bound holds for every win.
    fn take(&mut self, found: Solution) -> Result<(), Error> {
        self.learn_from(&found.program)?;
        let (mut lower_bound, stopped) = (found.lower_bound, found.stopped.clone());
        lower_bound = self.best.iter().fold(lower_bound, |bound, best| bound.max(best.lower_bound));
        let best = self.best.take().filter(|best| best.cost <= found.cost).unwrap_or(found);
        self.best = Some(Solution { lower_bound, is_minimal: lower_bound == best.cost, stopped, ..best });
        Ok(())
    }

    fn seek_cheaper(&mut self) -> Result<(), Error> {
        if self.best.as_ref().is_some_and(|best| best.is_minimal) {
            return Ok(());
        }
        let has_open_needs = self.needs.iter().any(Need::wants_time);
        let meter = self.meter.with_share_of_time(if has_open_needs { SHARES_FOR_CHEAPER } else { 2 });
        match portfolio::solve(self.level, &Options::default(), &meter, &mut |_| {}) {
            Ok(Outcome::Solved(found)) => self.take(found)?,
            Ok(Outcome::Impossible) => return Err(Error::Internal("a level that is won is called impossible".into())),
            Ok(Outcome::Undecided) => {}
            Err(Error::Stopped(stop)) => self.best.iter_mut().for_each(|best| best.stopped = Some(stop.limit())),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn settle_needs(&mut self, shares_each: usize) -> Result<(), Error> {
        for at in 0..self.needs.len() {
            let open = self.needs[at..].iter().filter(|need| need.wants_time()).count();
            if self.needs[at].wants_time() {
                self.needs[at].settle(self.level, &self.meter.with_share_of_time(open * shares_each))?;
                if let Some(shortcut) = self.needs[at].shortcut.clone() {
                    self.learn_from(&shortcut.program)?;
                }
            }
        }
        Ok(())
    }

    fn cheaper_than(&self, own_cost: Option<u32>) -> Result<Option<CheaperWin>, Error> {
        let Some(best) = self.best.as_ref().filter(|best| Some(best.cost) < own_cost) else { return Ok(None) };
        let mut skips = Vec::new();
        for need in self.needs.iter().filter(|need| need.is_needed == Some(false)) {
            let without = std::slice::from_ref(&need.mechanism);
            if need.shortcut.as_ref().is_some_and(|shortcut| shortcut.program == best.program)
                || unless_limited(wins::measure(self.level, &best.program, without, self.meter))?.flatten().is_some()
            {
                skips.push(need.name.clone());
            }
        }
        Ok(Some(CheaperWin { program: best.program.clone(), cost: best.cost, skips }))
    }
}

impl Need {
    fn unknown(mechanism: Mechanism, level: &Level) -> Need {
        let name = mechanism.describe(level);
        Need { mechanism, name, is_needed: None, shortcut: None, obstacle: None, stopped: Some(Stop::TIMEOUT) }
    }

    fn wants_time(&self) -> bool {
        matches!(self.stopped, Some(Stop::Timeout { .. }))
    }

    fn settle(&mut self, level: &Level, meter: &Meter) -> Result<(), Error> {
        let options = Options::default().hasty().without(self.mechanism.clone());
        self.stopped = None;
        match meter.poll().map_err(Error::from).and_then(|()| portfolio::solve(level, &options, meter, &mut |_| {})) {
            Ok(Outcome::Solved(shortcut)) => (self.is_needed, self.shortcut) = (Some(false), Some(shortcut)),
            Ok(Outcome::Impossible) => {
                (self.is_needed, self.obstacle) =
                    (Some(true), portfolio::obstacle(level, &options, meter).ok().flatten());
            }
            Ok(Outcome::Undecided) => {}
            Err(Error::Stopped(stop)) => self.stopped = Some(stop),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
