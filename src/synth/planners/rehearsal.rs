//! One action through the rules, in a world where only some facts may be read.

use crate::maze::analysis::trial::unscripted;
use crate::maze::geometry::Cell;
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{self, State};
use crate::maze::rules::facts::{Fact, Sandbox, WorldEvent};
use crate::synth::problem::Problem;
use crate::synth::problem::restriction::World;

/// What came of an action that the robot survived.
pub(super) struct Rehearsed {
    /// The robot and its copies.
    pub arrivals: Vec<State>,
    pub stood_on: Cell,
    pub caused: Option<WorldEvent>,
}

/// Takes an action that handles no box, in a world where none is ever moved. It gives `None` if the robot ends or
/// the action is a use, and fails with the first fact that has no `answer`.
pub(super) fn rehearse(
    &Problem { level, restriction, .. }: &Problem,
    state: State,
    action: Action,
    answer: &dyn Fn(Fact) -> Option<bool>,
) -> Result<Option<Rehearsed>, Fact> {
    if action::departure(level, &state).is_some() {
        return Ok(None);
    }
    let (mut moved, mut unanswered, mut caused) = (unscripted(state, action), None, None);
    let read = |fact| match fact {
        Fact::Box { cell, .. } => level.tile(cell) == Tile::Box,
        _ => answer(fact).unwrap_or_else(|| {
            unanswered.get_or_insert(fact);
            false
        }),
    };
    let mut world = Sandbox { read, cause: |event| caused = Some(event) };
    let landing = action::step(level, &mut moved, 1, &mut world).ok();
    let arrivals =
        landing.filter(|landing| !restriction.is_use(World::Deprived, &moved, &landing.robot)).map(|landing| {
            let copies = landing.copies.iter().map(|&cell| landing.copy_on(level, cell, &mut world));
            std::iter::once(landing.robot).chain(copies).collect()
        });
    unanswered.map_or(Ok(arrivals.map(|arrivals| Rehearsed { arrivals, stood_on: moved.state.cell, caused })), Err)
}

/// The actions that move or turn a robot in `level`.
pub(super) fn motions(level: &Level) -> impl Iterator<Item = Action> + Clone + use<> {
    [Action::Forward, Action::Left, Action::Right]
        .into_iter()
        .chain(crate::maze::analysis::compass_moves(level).iter().copied())
}
