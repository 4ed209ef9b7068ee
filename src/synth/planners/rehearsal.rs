//! One action through the rules, in a world where only some facts may be read.

use crate::maze::analysis::trial::unscripted;
use crate::maze::geometry::Cell;
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::{self, State};
use crate::maze::rules::facts::{Fact, Surroundings, WorldEvent};
use crate::synth::problem::Problem;
use crate::synth::problem::restriction::World;

/// What came of an action that the robot survived.
pub(super) struct Rehearsed {
    /// The robot and its copies.
    pub arrivals: Vec<State>,
    pub stood_on: Cell,
    pub caused: Option<WorldEvent>,
}

struct Stand<'a> {
    level: &'a Level,
    answer: &'a dyn Fn(Fact) -> Option<bool>,
    unanswered: Option<Fact>,
    caused: Option<WorldEvent>,
}

impl Surroundings for Stand<'_> {
    fn read(&mut self, fact: Fact) -> bool {
        if let Fact::Box { cell, .. } = fact {
            return self.level.tile(cell) == Tile::Box;
        }
        (self.answer)(fact).unwrap_or_else(|| {
            self.unanswered.get_or_insert(fact);
            false
        })
    }

    fn cause(&mut self, event: WorldEvent) {
        self.caused = Some(event);
    }

    fn hit_target(&mut self, _: Cell) {}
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
    let (mut world, mut moved) = (Stand { level, answer, unanswered: None, caused: None }, unscripted(state, action));
    let passage = action::stand(level, &mut moved, 1, &mut world).ok();
    let passage = passage.filter(|passage| !restriction.is_use(World::Deprived, &moved, &passage.state));
    let arrivals =
        passage.map(|passage| passage.arrivals().map(|at| action::land(level, at, action, &mut world)).collect());
    let rehearsed = arrivals.map(|arrivals| Rehearsed { arrivals, stood_on: moved.state.cell, caused: world.caused });
    world.unanswered.map_or(Ok(rehearsed), Err)
}

/// The actions that move or turn a robot in `level`.
pub(super) fn motions(level: &Level) -> impl Iterator<Item = Action> + Clone + use<> {
    [Action::Forward, Action::Left, Action::Right]
        .into_iter()
        .chain(crate::maze::analysis::compass_moves(level).iter().copied())
}
