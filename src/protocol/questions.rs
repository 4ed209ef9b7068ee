//! What a request asks about a game, which it leaves as it is.

use super::reply::{Checked, Explained, Extras};
use super::request::{HintWanted, Request, Subject, When};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::Limits;
use crate::explain;
use crate::maze::check::{self, Verdict};
use crate::maze::game::Game;
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::present::render;
use crate::synth::solve;

/// The answers to all that `request` asks. A search that fails says so in its own place.
pub(super) fn answer(request: &Request, game: &Game, limits: &Limits) -> Extras {
    let tick = match request.world {
        Some(When::Now(true)) => Some(game.tick()),
        Some(When::At(tick)) => Some(tick),
        Some(When::Now(false)) | None => None,
    };
    let allows_debts = match request.hint {
        Some(HintWanted::Plain(true)) => Some(true),
        Some(HintWanted::With { debts }) => Some(debts),
        Some(HintWanted::Plain(false)) | None => None,
    };
    let (level, program_of) = (game.level(), |subject: &Option<Subject>| program(subject.as_ref()?, game));
    Extras {
        tiles: request.tiles.then(|| level.rows().map(<[_]>::to_vec).collect()),
        world: tick.map(|tick| game.world_at(tick)),
        ticks: tick.map(|_| game.ticks().into_inner().into()),
        positions: request.positions.map(|time| game.positions_at(time)),
        recording: request.recording.then(|| game.recording()),
        save: request.save.then(|| game.clone()),
        hint: allows_debts.map(|allows_debts| solve::walkthrough(game, allows_debts, limits).into()),
        check: program_of(&request.check).map(|program| program.and_then(|it| checked(level, &it, limits)).into()),
        explain: program_of(&request.explain)
            .map(|program| program.and_then(|it| explained(level, &it, limits)).into()),
        ..Extras::default()
    }
}

fn program(subject: &Subject, game: &Game) -> Option<Result<Program, Error>> {
    let program = match subject {
        Subject::Game(false) => return None,
        Subject::Game(true) => Program::from_recording(game.recording()),
        Subject::Program(text) => Program::parse(text)
            .and_then(|program| game.level().check_program(&program).map(|()| program))
            .map_err(placed),
    };
    Some(program.map_err(Error::from))
}

/// A reply has only the message of an error, so its place goes in there.
fn placed(error: Diagnostic) -> Diagnostic {
    match error.span().zip(error.column()) {
        Some((span, column)) => {
            Diagnostic::error(format!("{} at line {}, column {column}", error.message(), span.line))
        }
        None => error,
    }
}

fn checked(level: &Level, program: &Program, limits: &Limits) -> Result<Checked, Error> {
    let mut report = check::check(level, program, limits)?;
    let reason = render::reason(&report);
    // A long timeline takes longer to write than to find, and a win is not about any one of them.
    report.witness.take_if(|_| report.verdict == Verdict::Win);
    Ok(Checked { report, reason })
}

fn explained(level: &Level, program: &Program, limits: &Limits) -> Result<Explained, Error> {
    let explanation = explain::explain(level, program, limits)?;
    Ok(Explained { text: explain::text(&explanation), explanation })
}
