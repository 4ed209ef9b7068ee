//! Mutations of a program.

use super::editor::Editor;
use crate::maze::geometry::Sight;
use crate::maze::lang::{Action, Statement};
use crate::maze::level::Tile;
use crate::testing::draft::{body_of, flattened};
use Action::{Drop, Forward, Grab, Left, Look, Record, Rewind, Right, Sleep};

const FUNCTION: &str = "f";

fn acts(actions: impl IntoIterator<Item = Action>) -> Vec<Statement> {
    actions.into_iter().map(Statement::Act).collect()
}

/// Where in a program something is put.
#[derive(Clone, Copy)]
enum Place {
    Anywhere,
    Late,
    Last,
}

impl Editor<'_> {
    /// One of the chosen actions, most often one that the level gives something to do.
    pub fn action(&mut self) -> Option<Action> {
        let has_boxes = self.draft.tiles().any(|(_, tile)| tile == Tile::Box);
        let weight = |action| match action {
            Forward => 24,
            Look => 12,
            Sleep => 8,
            Left | Right => 4,
            Grab | Drop if has_boxes => 12,
            Record | Rewind if self.draft.rewinds > 0 => 6,
            _ => 1,
        };
        self.dice.weighted(self.ranges.actions.iter().map(|&action| (weight(action), action)))
    }

    fn actions(&mut self, least: usize, most: usize) -> Option<Vec<Statement>> {
        (0..self.dice.between(least, most)).map(|_| self.action().map(Statement::Act)).collect()
    }

    /// The path of a block, most often the whole program.
    fn any_block(&mut self) -> Option<Vec<usize>> {
        self.dice.weighted(self.draft.blocks().into_iter().map(|(path, block)| (1 + block.len(), path)))
    }

    /// Replaces up to `count` statements by what `rewrite` makes of them, if the choices allow the result.
    fn splice(
        &mut self,
        place: Place,
        count: usize,
        rewrite: impl FnOnce(&mut Self, Vec<Statement>) -> Option<Vec<Statement>>,
    ) -> Option<()> {
        let path = if let Place::Anywhere = place { self.any_block()? } else { Vec::new() };
        let length = self.draft.block(&path)?.len();
        let last = length.checked_sub(count.min(1))?;
        let from = match place {
            Place::Anywhere => self.dice.between(0, last),
            Place::Late => self.dice.between(last / 2, last),
            Place::Last => last,
        };
        let range = from..length.min(from + count);
        let old = self.draft.block(&path)?[range.clone()].to_vec();
        let (removed, new) = (flattened(&old).len(), rewrite(self, old)?);
        let is_allowed = |statement: &&Statement| match statement {
            Statement::Act(action) => self.ranges.actions.contains(action),
            _ => self.ranges.has_control_flow,
        };
        let (added, before) = (flattened(&new), self.draft.length());
        let after = before + added.len() - removed;
        if !added.iter().all(is_allowed)
            || after > *self.ranges.length.end()
            || after < before.min(*self.ranges.length.start())
        {
            return None;
        }
        self.draft.add_energy(after as i32 - before as i32, self.ranges);
        self.draft.block(&path)?.splice(range, new);
        (self.program, self.trace) = (None, None);
        Some(())
    }

    pub fn insert_action(&mut self) -> Option<()> {
        self.splice(Place::Anywhere, 0, |editor, _| editor.actions(1, 1))
    }

    pub fn append_actions(&mut self) -> Option<()> {
        self.splice(Place::Last, 0, |editor, _| editor.actions(1, 2))
    }

    pub fn replace_action(&mut self) -> Option<()> {
        self.splice(Place::Anywhere, 1, |editor, _| editor.actions(1, 1))
    }

    pub fn remove_statement(&mut self) -> Option<()> {
        self.splice(Place::Anywhere, 1, |_, old| Some(body_of(old.first()?).unwrap_or_default().to_vec()))
    }

    pub fn swap_statements(&mut self) -> Option<()> {
        self.splice(Place::Anywhere, 2, |_, old| Some(old.into_iter().rev().collect()))
    }

    /// Turns round, so that a corridor has room for a longer walk.
    pub fn turn_back(&mut self) -> Option<()> {
        self.splice(Place::Late, 0, |editor, _| {
            let turn = editor.dice.pick([Left, Right])?;
            Some([acts([turn, turn]), editor.actions(1, 1)?].concat())
        })
    }

    /// Replaces a statement by a compass move.
    pub fn steer(&mut self) -> Option<()> {
        let count = self.dice.below(2);
        self.splice(Place::Anywhere, count, |editor, _| Some(acts(editor.dice.pick(Action::COMPASS))))
    }

    /// Looks at one cell for some ticks, which shows just when it changes and does the robot no harm.
    pub fn watch(&mut self) -> Option<()> {
        let count = self.dice.between(2, 4);
        if self.ranges.has_control_flow && self.dice.one_in(2) {
            self.splice(Place::Late, 0, |_, _| Some(vec![Statement::Repeat(count as u32, acts([Look]))]))?;
            self.draft.add_energy(count as i32 - 2, self.ranges);
            return Some(());
        }
        self.splice(Place::Late, 0, |_, _| Some(acts(vec![Look; count - 1])))
    }

    /// Makes some statements depend on a look: the latest one, or a new one just before them.
    pub fn branch(&mut self) -> Option<()> {
        let count = self.dice.below(3);
        self.splice(Place::Anywhere, count, |editor, old| {
            let body = if old.is_empty() { editor.actions(1, 2)? } else { old };
            let look = acts((!editor.dice.one_in(3)).then_some(Look));
            Some([look, vec![Statement::If(editor.dice.pick([Sight::Open, Sight::Closed])?, body)]].concat())
        })
    }

    /// Ends the program with a conditional, which shows what the robot remembers of its latest look.
    pub fn recall(&mut self) -> Option<()> {
        self.splice(Place::Last, 0, |editor, _| {
            Some(vec![Statement::If(editor.dice.pick([Sight::Open, Sight::Closed])?, editor.actions(1, 1)?)])
        })
    }

    /// Puts some statements in a loop or a function.
    pub fn nest(&mut self) -> Option<()> {
        let count = self.dice.between(1, 3);
        self.splice(Place::Anywhere, count, |editor, mut body| {
            let (define, call) = (|body| Statement::Define(FUNCTION.into(), body), Statement::Call(FUNCTION.into()));
            if editor.dice.one_in(2) {
                let escape =
                    editor.dice.pick([Statement::Break, Statement::Continue, Statement::Stop, call.clone()])?;
                let is_call =
                    escape == call && editor.draft.statements.iter().all(|old| !matches!(old, Statement::Define(..)));
                body.insert(editor.dice.between(0, body.len()), if is_call { Statement::Break } else { escape });
            }
            Some(match editor.dice.below(8) {
                0..=2 => vec![Statement::Repeat(editor.dice.pick([0, 1, 2, 2, 2, 3])?, body)],
                3 => vec![Statement::Forever(body)],
                4 => vec![define(body), call],
                5 => vec![define(body), Statement::Repeat(2, [vec![call], editor.actions(1, 1)?].concat())],
                6 => vec![define(editor.actions(1, 1)?), call.clone(), define(body), call],
                _ => vec![call, define(body)],
            })
        })?;
        self.draft.add_energy(self.dice.below(3) as i32, self.ranges);
        Some(())
    }

    pub fn rewind(&mut self) -> Option<()> {
        let after = self.dice.below(3);
        self.splice(Place::Late, 0, |editor, _| Some([acts([Rewind]), editor.actions(after, after)?].concat()))?;
        if self.draft.rewinds == 0 || self.dice.one_in(2) {
            self.draft.rewinds = self.draft.rewinds.saturating_add(1).min(*self.ranges.rewinds.end());
        }
        Some(())
    }

    pub fn record(&mut self) -> Option<()> {
        self.splice(Place::Anywhere, 0, |_, _| Some(acts([Record])))
    }

    pub fn grab(&mut self) -> Option<()> {
        let at_once = self.dice.one_in(3);
        self.splice(Place::Anywhere, 0, |_, _| Some(acts([Grab].into_iter().chain(at_once.then_some(Forward)))))
    }

    pub fn drop(&mut self) -> Option<()> {
        self.splice(Place::Late, 0, |editor, _| Some([acts([Drop]), editor.actions(0, 1)?].concat()))
    }
}
