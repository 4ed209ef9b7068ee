//! Writes a plan as a person would: common suffixes are pulled out of forks, and repetitions folded greedily.

use super::tidy::tidy;
use super::{Piece, Plan};
use crate::base::diagnostic::Diagnostic;
use crate::base::sort::CompactSort;
use crate::maze::geometry::Sight;
use crate::maze::lang::{Action, Program, Statement};

/// The longest body that is looked for when folding.
const LONGEST_PERIOD: usize = 48;
/// A way that turns is folded only if it has so many laps, since fewer are mostly chance.
const FEWEST_LAPS_WITH_TURNS: usize = 5;
/// How the name of the function begins whose call is a fault.
pub(super) const FAULT: &str = "fail";

/// The program that is `start` and then `plan`.
pub(crate) fn write(start: &Program, plan: Plan) -> Result<Program, Diagnostic> {
    let mut writer = Writer { unset_name: FAULT.into(), faults: false };
    while start.source().contains(&writer.unset_name) {
        writer.unset_name.push('_');
    }
    let plan = tidy(plan);
    // Shared endings nest both sides of a fork, which can be too deep. Without them only the smaller side nests.
    let shared = Plan {
        main: share_endings(plan.main.clone()),
        routines: plan.routines.iter().cloned().map(share_endings).collect(),
    };
    let rest = writer.program(&shared).or_else(|_| writer.program(&plan))?;
    let laid_out = if start.source().trim().is_empty() { String::new() } else { start.formatted() };
    // Indenting can take a start past the limit on a text's size. As typed, it may end in a comment or lack its `;`.
    Program::parse(&(laid_out + rest.source())).or_else(|_| Program::parse(&format!("{start}\n;\n{rest}")))
}

fn share_endings(plan: Vec<Piece>) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for piece in plan {
        let Piece::Fork { open, closed } = piece else {
            pieces.push(piece);
            continue;
        };
        let (mut open, mut closed) = (share_endings(open), share_endings(closed));
        let mut shared = open.iter().rev().zip(closed.iter().rev()).take_while(|(a, b)| a == b).count();
        // A robot that turns about does so in one place.
        let turns_about = |side: &[Piece], shared: usize| {
            matches!(side[..=side.len() - shared], [.., Piece::Act(Action::Right), Piece::Act(Action::Right)])
        };
        shared -= usize::from(shared > 0 && (turns_about(&open, shared) || turns_about(&closed, shared)));
        // Where both sides look again, one has to jump out, which is worth it only to save writing more forks.
        if looks(&open) && looks(&closed) && !looks(&open[open.len() - shared..]) {
            shared = 0;
        }
        closed.truncate(closed.len() - shared);
        let ending = open.split_off(open.len() - shared);
        if !open.is_empty() || !closed.is_empty() {
            pieces.push(Piece::Fork { open, closed });
        }
        pieces.extend(ending);
    }
    pieces
}

fn size(pieces: &[Piece]) -> usize {
    let of = |piece: &Piece| if let Piece::Fork { open, closed } = piece { 1 + size(open) + size(closed) } else { 1 };
    pieces.iter().map(of).sum()
}

/// A fork comes only after a look, so nothing deeper need be searched.
fn looks(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| matches!(piece, Piece::Act(Action::Look) | Piece::Fork { .. } | Piece::Call(_)))
}

/// The period and count of the repetition at the front of `pieces` that saves the most, if one is worth a `repeat`.
/// Its laps never cut a straight run or a turn in two.
fn repetition(pieces: &[Piece]) -> Option<(usize, usize)> {
    let is_cut_at = |at: usize| matches!(pieces[at - 1], Piece::Act(_)) && pieces.get(at) == pieces.get(at - 1);
    let laps = |period: usize| {
        let body = &pieces[..period];
        let count = pieces.chunks(period).take_while(|&lap| lap == body).count();
        let count = if period > 1 { (1..=count).take_while(|lap| !is_cut_at(lap * period)).count() } else { count };
        let is_way = period > 1 && !body.iter().any(|piece| matches!(piece, Piece::Fork { .. }));
        (count >= if is_way { FEWEST_LAPS_WITH_TURNS } else { 2 }).then_some((period, count))
    };
    let saving = |&(period, count): &(usize, usize)| size(&pieces[..period]) * (count - 1);
    let periods = (1..=LONGEST_PERIOD.min(pieces.len() / 2)).rev();
    let is_whole = |&period: &usize| period == 1 || !is_cut_at(period);
    periods.filter(is_whole).filter_map(laps).max_by_key(saving).filter(|run| saving(run) > 1 + usize::from(run.0 > 1))
}

fn routine_name(number: usize) -> String {
    format!("fork{}", number + 1)
}

struct Writer {
    /// A fault is a call to this function, which is defined only at the very end.
    unset_name: String,
    faults: bool,
}

impl Writer {
    fn program(&mut self, plan: &Plan) -> Result<Program, Diagnostic> {
        let define = |(number, routine): (usize, &Vec<Piece>)| {
            Statement::Define(routine_name(number), self.block(routine, true))
        };
        let mut statements: Vec<_> = plan.routines.iter().enumerate().map(define).collect();
        statements.extend(self.block(&plan.main, true));
        statements.extend(self.faults.then(|| Statement::Define(self.unset_name.clone(), Vec::new())));
        Program::from_statements(&statements)
    }

    /// `is_last` says that a robot does nothing more after these pieces, so it may `stop` in them.
    fn block(&mut self, mut pieces: &[Piece], is_last: bool) -> Vec<Statement> {
        let mut statements = Vec::new();
        while let Some((piece, rest)) = pieces.split_first() {
            if let Some((period, count)) = repetition(pieces) {
                statements.push(Statement::Repeat(count as u32, self.block(&pieces[..period], false)));
                pieces = &pieces[period * count..];
                continue;
            }
            match piece {
                &Piece::Act(action) if rest.first() == Some(piece) => {
                    statements.extend([action.into(), action.into()]);
                    pieces = &rest[1..];
                    continue;
                }
                &Piece::Act(action) => statements.push(action.into()),
                &Piece::Call(number) => statements.push(Statement::Call(routine_name(number))),
                Piece::Fault => {
                    self.faults = true;
                    statements.push(Statement::Call(self.unset_name.clone()));
                }
                Piece::Fork { open, closed } => statements.extend(self.fork(open, closed, is_last && rest.is_empty())),
            }
            pieces = rest;
        }
        statements
    }

    /// A look within the first side would change what the second tests, so such a side must leave when it is done.
    fn fork(&mut self, open: &[Piece], closed: &[Piece], is_last: bool) -> Vec<Statement> {
        let mut sides = [(Sight::Open, open), (Sight::Closed, closed)];
        sides.order_by_key(|&(_, side)| (looks(side), if looks(side) { size(side) } else { 0 }));
        let [(first_sight, first), (second_sight, second)] = sides;
        let leaves_early = looks(first) || (is_last && looks(second));
        if !leaves_early {
            let written = [(first_sight, first), (second_sight, second)].into_iter().filter(|side| !side.1.is_empty());
            return written.map(|(sight, side)| Statement::If(sight, self.block(side, false))).collect();
        }
        let mut early = self.block(first, is_last);
        early.push(if is_last { Statement::Stop } else { Statement::Break });
        let mut both = vec![Statement::If(first_sight, early)];
        both.extend(self.block(second, is_last));
        if is_last { both } else { vec![Statement::Repeat(1, both)] }
    }
}
