//! A game as text for a person.

use std::collections::BTreeMap;
use std::fmt::Write;

use novikov::{Action, ActionReport, Cell, Debt, Ending, Game, GameState, Heading, Level, Tick, Tile, World};

const MOST_DEBTS: usize = 10;

pub fn opening(game: &Game) -> String {
    let level = game.level();
    let lines = level.title().into_iter().chain(level.description()).chain(["Type actions such as `fd`, or `help`."]);
    lines.map(|line| format!("{}\n", line.trim_end())).collect::<String>() + &now(game)
}

pub fn now(game: &Game) -> String {
    let (state, world) = (game.state(), game.world());
    let mut text = map(game.level(), &world, &state.debts, true);
    let GameState { tick, energy, rewinds, status, .. } = state;
    let deadline = game.level().deadline().map_or(String::new(), |deadline| format!(" of {deadline}"));
    _ = writeln!(text, "tick {tick}{deadline}, energy {energy}, rewinds {rewinds}: {status}");
    text += &list(&state.debts);
    if let Some(ending) = state.ending {
        _ = writeln!(text, "{}", result(&state, ending));
    } else if state.solved {
        text += "Every target is reached. Last until the game is over, and you win.\n";
    }
    text
}

pub fn at(game: &Game, tick: Tick) -> String {
    format!("{}tick {tick}\n", map(game.level(), &game.world_at(tick), &game.debts(), tick == game.tick()))
}

fn list(debts: &[Debt]) -> String {
    let mut text: String = debts.iter().take(MOST_DEBTS).map(|debt| format!("! {}\n", debt.text)).collect();
    if debts.len() > MOST_DEBTS {
        _ = writeln!(text, "! and {} more", debts.len() - MOST_DEBTS);
    }
    text
}

fn result(state: &GameState, ending: Ending) -> &'static str {
    match ending {
        _ if state.won => "You have won.",
        Ending::Crashed { .. } => "You have crashed. `undo` takes it back.",
        _ if !state.debts.is_empty() => "The game is over with a debt unpaid. `undo` goes back.",
        _ => "The game is over with a target not reached. `undo` goes back.",
    }
}

/// What an action did that the map doesn't show.
pub fn news(action: Action, report: &ActionReport) -> String {
    let bump = report.bumped.then(|| format!("`{action}` bumps.\n"));
    let sight = report.outcome.saw.map(|sight| format!("The way looks {sight}.\n"));
    let paid = (!report.paid.is_empty()).then(|| format!("Debts paid: {}.\n", report.paid.len()));
    [bump, sight, paid].into_iter().flatten().collect()
}

pub fn forecast(action: Action, report: &ActionReport) -> String {
    let how = match (report.outcome.crashed, report.bumped) {
        (true, _) => "crash at",
        (_, true) => "bump, and stay at",
        _ => "end at",
    };
    let (cell, status) = (report.outcome.cell, report.status);
    format!("`{action}` would {how} {cell}, and leave the game {status}.\n{}", list(&report.new_debts))
}

/// The tiles in their own notation, with what is on them. If the player `is_present`, that is the last self.
fn map(level: &Level, world: &World, debts: &[Debt], is_present: bool) -> String {
    let mut marks = BTreeMap::<Cell, String>::new();
    let mut mark = |cell, sign| marks.entry(cell).or_default().push(sign);
    for door in &world.doors {
        mark(door.cell, door.open.map_or('?', |open| if open { '○' } else { '●' }));
    }
    world.boxes.iter().for_each(|&cell| mark(cell, '%'));
    for (presence, count) in world.selves.iter().zip(1..) {
        mark(presence.cell, arrow(presence.heading, is_present && count == world.selves.len()));
        if presence.holding {
            mark(presence.cell, '%');
        }
    }
    let mut owed: Vec<_> = debts.iter().map(|debt| debt.cell).collect();
    owed.sort_unstable();
    owed.dedup();
    owed.into_iter().for_each(|cell| mark(cell, '!'));

    let text_of = |x, y, tile| match (tile, marks.get(&Cell::new(x, y))) {
        (Tile::Floor | Tile::Start { .. } | Tile::Box, mark) => mark.map_or(".", String::as_str).to_owned(),
        (tile, mark) => format!("{tile}{}", mark.map_or("", String::as_str)),
    };
    let rows = || level.rows().zip(0..).map(|(row, y)| row.iter().zip(0..).map(move |(&tile, x)| text_of(x, y, tile)));
    let mut widths = vec![2; level.width()];
    for row in rows() {
        widths.iter_mut().zip(row).for_each(|(width, text)| *width = text.chars().count().max(*width));
    }
    let mut picture = String::from("\n");
    for row in rows() {
        let line: String = row.zip(&widths).map(|(text, &width)| format!("{text:width$} ")).collect();
        _ = writeln!(picture, "{}", line.trim_end());
    }
    picture
}

fn arrow(heading: Heading, is_player: bool) -> char {
    let [player, other] = match heading {
        Heading::Right => ['▶', '▷'],
        Heading::Up => ['▲', '△'],
        Heading::Left => ['◀', '◁'],
        Heading::Down => ['▼', '▽'],
    };
    if is_player { player } else { other }
}
