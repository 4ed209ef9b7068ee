//! Playing by typed words.

use std::path::Path;

use novikov::{Action, Claim, Game, protocol};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::screen;
use crate::failure::Failure;
use crate::files::Files;
use crate::inputs::SOLUTION_FILE;
use crate::session::Session;

const HELP: &str = "\
Type actions, any number on a line:
  fd lt rt look sleep record rewind grab drop
  north south east west, or n s e w, where the level has compass moves
  fd!          act, assuming the opposite of the last fact that it reads: a closed door is open
  fd?  fd!?    say what would happen
or one of these:
  undo [COUNT]   take actions back; `redo [COUNT]` takes them again
  at TICK        show the world at another tick
  save FILE      write the game; `load FILE` goes on from it
  log FILE       write the recording, for `check` and `view`
  hint, help, quit
On the map you are ▶ and your other selves are ▷. A door is open ○ or closed ●, and ! marks a debt.
";

pub struct Console<'c> {
    pub session: &'c Session,
    pub level_file: &'c Path,
}

impl Console<'_> {
    /// What to show for `line`, or `None` if it ends the game. A bad line changes nothing.
    pub fn answer(&self, play: &mut protocol::Session, line: &str) -> Result<Option<String>, Failure> {
        if line == "quit" {
            return Ok(None);
        }
        match self.obey(play, line) {
            Err(failure) if failure.is_bad_input() => Ok(Some(format!("error: {}\n", failure.message()))),
            text => text.map(Some),
        }
    }

    fn obey(&self, play: &mut protocol::Session, line: &str) -> Result<String, Failure> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let needs = |what: &str| Failure::Usage(format!("`{word}` needs {what} after it"));
        let count =
            |text: &str| if text.is_empty() { Ok(1) } else { text.parse().map_err(|_| needs("a count, or nothing,")) };
        let (game, mut said) = (play.game(), String::new());
        match (word, rest.trim()) {
            ("help", _) => return Ok(HELP.into()),
            ("hint", _) => return self.hint(game),
            ("at", tick) => return Ok(screen::at(game, tick.parse().map_err(|_| needs("a tick"))?)),
            ("save" | "load" | "log", "") => return Err(needs("a file's name")),
            ("save", path) => return self.write(path, "saved game", game),
            ("log", path) => return self.write(path, "recording", &game.recording()),
            ("load", path) => play.load(&load(path)?)?,
            ("undo", text) => play.undo(count(text)?)?,
            ("redo", text) => play.redo(count(text)?)?,
            _ => (*play, said) = take_actions(play.clone(), line)?,
        }
        Ok(said + &screen::now(play.game()))
    }

    /// The level's own hint, if it has one, and then one for the game as it stands.
    fn hint(&self, game: &Game) -> Result<String, Failure> {
        let found = novikov::solve::walkthrough(game, true, &self.session.limits_of_search())
            .map_err(|error| self.session.cause_of(error))?;
        self.session.clear_progress();
        Ok(game.level().hint().into_iter().chain([&*found.text]).map(|line| format!("{line}\n")).collect())
    }

    /// A slip in the file's name must not cost the player a level or a program, so only a file of the same `kind` is
    /// replaced.
    fn write<T: Serialize + DeserializeOwned>(&self, path: &str, kind: &str, value: &T) -> Result<String, Failure> {
        let inputs = vec![self.level_file.into(), self.level_file.with_file_name(SOLUTION_FILE), "-".into()];
        let mut files = Files::sparing(inputs, self.session);
        let is_expendable = |text: String| text.is_empty() || novikov::read_json::<T>(&text).is_ok();
        if files.would_replace(Path::new(path))? && !std::fs::read_to_string(path).is_ok_and(is_expendable) {
            return Err(Failure::Usage(format!("{path} is not a {kind}, and would be lost; name another file")));
        }
        files.write(Path::new(path), |file| {
            serde_json::to_writer(&mut *file, value)?;
            writeln!(file)
        })?;
        files.commit()?;
        Ok(format!("wrote {path}\n"))
    }
}

fn load(path: &str) -> Result<Game, Failure> {
    let text = std::fs::read_to_string(path).map_err(|error| Failure::Usage(format!("can't read {path}: {error}")))?;
    Game::from_json(&text).map_err(|error| {
        let place = error.span().zip(error.column()).map(|(span, column)| format!(":{}:{column}", span.line));
        Failure::Usage(format!("{path}{}: {}", place.unwrap_or_default(), error.message()))
    })
}

/// The game after the actions on `line`, and what there is to say of them. It stops where the game ends.
fn take_actions(mut play: protocol::Session, line: &str) -> Result<(protocol::Session, String), Failure> {
    let mut said = String::new();
    let words = line.split(|c: char| c.is_whitespace() || c == ';').filter(|word| !word.is_empty());
    let keys = words.map(|word| {
        let (name, marks) = word.split_at(word.trim_end_matches(['!', '?']).len());
        Ok((action_named(name)?, marks))
    });
    for (action, marks) in keys.collect::<Result<Vec<_>, Failure>>()? {
        let assume = if marks.contains('!') { vec![contrary(play.game(), action)?] } else { Vec::new() };
        if marks.contains('?') {
            said += &screen::forecast(action, &play.game().preview(action, &assume)?);
            continue;
        }
        said += &screen::news(action, &play.act(action, &assume)?);
        if play.game().is_over() {
            break;
        }
    }
    Ok((play, said))
}

fn action_named(name: &str) -> Result<Action, Failure> {
    match &*name.to_ascii_lowercase() {
        "n" => Ok(Action::North),
        "s" => Ok(Action::South),
        "e" => Ok(Action::East),
        "w" => Ok(Action::West),
        _ => name
            .parse()
            .map_err(|_| Failure::Usage(format!("`{}` is no action; `help` lists them", name.escape_debug()))),
    }
}

/// The opposite of the last fact that `action` reads of the cell that it aims at.
fn contrary(game: &Game, action: Action) -> Result<Claim, Failure> {
    let report = game.preview(action, &[])?;
    // After a bump, the robot goes on to read the cell where it stays.
    let read = if report.bumped { report.reads.first() } else { report.reads.last() };
    let read = read.filter(|read| read.assumable);
    read.map(|read| read.opposite()).ok_or_else(|| Failure::Usage(format!("`{action}` has nothing to assume here")))
}
