//! Hands the rest of a branch to `solve`, or a branch that the program lacks.
//!
//! `solve` goes on from the end of a text. So that it goes on from a hole in the middle of one, it is given
//! `repeat(1) { PROGRAM stop; }` with a `break` in the hole: just the robots that come to the hole get to the end.
//! What it writes there then goes into the hole. A `break` leaves only one loop, so no hole is in a loop or a function.

use super::focus::Focus;
use super::splice::{Revision, Splice, Splicer};
use super::tuning::TUNING;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::check::{self, Verdict};
use crate::maze::geometry::Sight;
use crate::maze::lang::syntax::{self, Construct, SyntaxNode};
use crate::maze::lang::{Action, Program, Statement, parse};
use crate::maze::level::Level;
use crate::synth::portfolio;
use crate::synth::problem::options::Options;

/// Says whether a winning program will do.
pub(super) type Acceptance<'a> = &'a mut dyn FnMut(&Program) -> Result<bool, Error>;

pub(super) enum Aim<'a> {
    /// The program that differs from the given one by the fewest statements, of those that are found.
    Nearest,
    Any(Acceptance<'a>),
}

#[derive(Clone, Copy)]
enum Hole<'p> {
    /// In place of the statements of `block` from number `from` on. Only the whole program has no closing brace.
    Rest { block: &'p [SyntaxNode], close: Option<u32>, from: usize },
    /// A new conditional after this `look`.
    Branch { look: &'p SyntaxNode, sight: Sight },
}

struct Handover<'h> {
    level: &'h Level,
    source: &'h str,
    splicer: Splicer<'h>,
    meter: &'h Meter,
    aim: Aim<'h>,
    /// With the number of statements that go and come.
    best: Option<(usize, Revision)>,
}

/// A revision that wins, if one is found with a fixed effort.
pub(super) fn search(
    level: &Level,
    program: &Program,
    focus: &Focus,
    aim: Aim,
    meter: &Meter,
) -> Result<Option<Revision>, Error> {
    let (source, tree, mut holes) = (program.source(), parse::parse(program.source())?, Vec::new());
    add_holes(&tree.nodes, None, focus, &mut holes);
    holes.order_by_key(|&(rank, _)| rank);
    let (aim, effort) = match aim {
        Aim::Nearest => (Aim::Nearest, TUNING.handover_effort),
        Aim::Any(accepts) => (Aim::Any(accepts), TUNING.advice_handover_effort),
    };
    let mut handover = Handover { level, source, splicer: Splicer::new(source, &tree), meter, aim, best: None };
    // Iterative deepening on the effort, so that a hole where `solve` is at a loss doesn't hold up the others.
    let searched = meter.with_effort(effort, &mut || {
        let mut each = TUNING.first_solve_effort;
        while handover.best.is_none() && !holes.is_empty() {
            for (rank, hole) in std::mem::take(&mut holes) {
                holes.extend((!handover.try_from(hole, each)?).then_some((rank, hole)));
            }
            each = each.saturating_mul(TUNING.effort_growth);
        }
        Ok(())
    });
    match (searched, handover.best) {
        (Ok(_) | Err(Error::Stopped(Stop::Timeout { .. })), Some((_, revision))) => Ok(Some(revision)),
        (searched, _) => searched.map(|_| None),
    }
}

/// Adds the holes that keep all that robots are known to get past, each with the rank of its most suspect statement.
fn add_holes<'p>(block: &'p [SyntaxNode], close: Option<u32>, focus: &Focus, holes: &mut Vec<(usize, Hole<'p>)>) {
    let from = block.iter().position(|node| focus.ends_before(node)).unwrap_or(block.len());
    let is_look = |node: &SyntaxNode| node.kind == Construct::Act(Action::Look);
    for (at, node) in block[..from].iter().enumerate() {
        if matches!(node.kind, Construct::If(_)) {
            add_holes(&node.body, node.close, focus, holes);
        }
        for sight in [Sight::Closed, Sight::Open].into_iter().filter(|_| is_look(node)) {
            let mut until_next_look = block[at + 1..].iter().take_while(|next| !is_look(next));
            if !until_next_look.any(|next| next.kind == Construct::If(sight)) {
                holes.push((focus.rank(node), Hole::Branch { look: node, sight }));
            }
        }
    }
    let rank = block.iter().map(|node| focus.rank(node)).min().unwrap_or(usize::MAX);
    holes.push((rank, Hole::Rest { block, close, from }));
}

fn size(nodes: &[SyntaxNode]) -> usize {
    let mut count = 0;
    syntax::walk(nodes, &mut |_| count += 1);
    count
}

/// What came of one hole.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Filled {
    Yes,
    No,
    OutOfEffort,
}

impl<'h> Handover<'h> {
    /// Tries `hole`, and for the rest of a block the longer rests too. Gives whether more effort would change nothing.
    ///
    /// If a rest can be written then so can a longer one, so the shortest is found by galloping and then bisecting.
    fn try_from(&mut self, hole: Hole<'h>, effort: u64) -> Result<bool, Error> {
        let Hole::Rest { block, close, from: latest } = hole else {
            return Ok(self.fill(hole, effort)? != Filled::OutOfEffort);
        };
        // To keep nothing of a program is not to mend it.
        let keeps_some = close.is_none() && matches!(self.aim, Aim::Nearest);
        let (mut earliest, mut too_late) = (usize::from(keeps_some), latest + 1);
        let (mut stride, mut is_filled, mut is_settled) = (1, false, true);
        while earliest < too_late {
            let from =
                if is_filled { earliest.midpoint(too_late) } else { too_late.saturating_sub(stride).max(earliest) };
            match self.fill(Hole::Rest { block, close, from }, effort)? {
                Filled::Yes => (earliest, is_filled) = (from + 1, true),
                filled => (too_late, stride, is_settled) = (from, 2 * stride, is_settled && filled == Filled::No),
            }
        }
        Ok(is_settled)
    }

    fn fill(&mut self, hole: Hole, effort: u64) -> Result<Filled, Error> {
        let dropped = if let Hole::Rest { block, from, .. } = hole { size(&block[from..]) } else { 0 };
        let is_hasty = matches!(self.aim, Aim::Any(_));
        if self.best.as_ref().is_some_and(|&(change, _)| is_hasty || change <= dropped) {
            return Ok(Filled::No);
        }
        // A hole can take away the only `def` of a name.
        let Some(start) = self.start_for(hole) else { return Ok(Filled::No) };
        let kept = start.statements().len();
        let options = Options::default().starting_with(start);
        let options = if is_hasty { options.hasty() } else { options };
        let (level, meter) = (self.level, self.meter);
        let outcome = match meter.with_effort(effort, &mut || portfolio::solve(level, &options, meter, &mut |_| {})) {
            Ok(None) => return Ok(Filled::OutOfEffort),
            Err(Error::Stopped(Stop::Budget { .. })) => return Ok(Filled::No),
            outcome => outcome?,
        };
        let Some(solution) = outcome.as_ref().and_then(|outcome| outcome.solution()) else { return Ok(Filled::No) };
        let mut rest = solution.program.statements().split_off(kept);
        // The robots must not go on to what follows the hole.
        rest.extend((!matches!(hole, Hole::Rest { close: None, .. })).then_some(Statement::Stop));
        Ok(if self.offer(hole, &rest, dropped)? { Filled::Yes } else { Filled::No })
    }

    fn start_for(&self, hole: Hole) -> Option<Program> {
        match hole {
            Hole::Rest { block, close: None, from } => Program::from_statements(&syntax::to_statements(&block[..from])),
            _ => {
                let leaving = self.splice(hole, "break;").apply(self.source);
                Program::parse(&format!("repeat(1) {{\n{leaving}\n; stop; }}"))
            }
        }
        .ok()
    }

    fn splice(&self, hole: Hole, code: &str) -> Splice {
        match hole {
            Hole::Rest { block, close, from } => self.splicer.replace_rest(block, close, from, code),
            Hole::Branch { look, sight } => {
                let keyword = if sight == Sight::Open { "ifOpen" } else { "ifClosed" };
                let body: String = code.lines().map(|line| format!("    {line}\n")).collect();
                self.splicer.insert_code_after(look, &format!("{keyword} {{\n{body}}}"))
            }
        }
    }

    /// Puts `rest` into `hole`, and gives whether that wins and will do.
    fn offer(&mut self, hole: Hole, rest: &[Statement], dropped: usize) -> Result<bool, Error> {
        let Ok(code) = Program::from_statements(rest) else { return Ok(false) };
        let splice = self.splice(hole, code.source());
        let (text, meter) = (splice.apply(self.source), self.meter);
        let Ok(program) = Program::parse(&text) else { return Ok(false) };
        if meter.scoped(|| check::check_by(self.level, &program, meter))?.verdict != Verdict::Win {
            return Ok(false);
        }
        if let Aim::Any(accepts) = &mut self.aim
            && !accepts(&program)?
        {
            return Ok(false);
        }
        let change = dropped + size(code.nodes());
        if self.best.as_ref().is_none_or(|&(least, _)| change < least) {
            self.best = Some((change, Revision { text, splices: vec![splice] }));
        }
        Ok(true)
    }
}
