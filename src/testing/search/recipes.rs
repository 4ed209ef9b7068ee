//! Which mutations are made, in which order and how often.

use super::editor::{Edit, Editor};
use crate::maze::level::Tile;

macro_rules! recipes {
    ($($weight:literal: $($edit:ident)+,)*) => {
        &[$(($weight, &[$(|editor| editor.$edit()),+])),*]
    };
}

/// Edits that are made one after another, with the weight of that choice.
type Recipes = &'static [(usize, &'static [Edit])];

/// What a new case begins with: some way for one moment to bear on another, or none.
const OPENINGS: Recipes = recipes! {
    3: append_actions,
    3: rewind,
    2: record rewind,
    1: rewind rewind,
    4: add_time_tile append_actions,
    4: add_robot,
    2: add_portal append_actions,
    1: watch add_portal recall,
    1: record add_portal rewind,
    1: add_hidden_door add_hidden_door,
    1: grab rewind drop furnish move_box,
    2: grab furnish,
    1: grab furnish rewind grab,
    2: grab furnish rewind drop,
    1: grab furnish add_time_tile drop furnish,
    2: grab furnish drop add_robot,
    1: toggle_bumps append_actions,
    1: toggle_bumps rewind,
};

const MUTATIONS: Recipes = recipes! {
    10: wire,
    4: watch wire,
    9: tie,
    3: watch tie,
    6: add_door,
    3: watch add_door,
    9: add_trigger,
    10: vary_tile,
    3: add_timed_door,
    3: add_hidden_door,
    3: add_scenery,
    3: add_any_tile,
    1: scatter,
    4: add_time_tile,
    3: add_portal,
    3: furnish,
    2: grab furnish,
    3: drop furnish,
    2: drop,
    3: move_box,
    1: add_gate,
    3: interpose_gate,
    2: interpose_gate alter_gate,
    2: alter_gate,
    2: alter_gate add_trigger,
    1: remove_gate,
    3: set_deadline,
    1: add_time_tile set_deadline,
    2: toggle_bumps,
    1: toggle_initial_look,
    1: change_rewinds,
    4: change_energy,
    3: add_robot,
    3: clear_cell,
    8: insert_action,
    4: append_actions,
    7: replace_action,
    5: remove_statement,
    3: swap_statements,
    2: turn_back,
    2: steer,
    2: watch,
    3: branch,
    3: recall,
    3: nest,
    3: rewind,
    2: record,
};

/// How often a recipe is drawn before one is given up on. Narrow choices leave room for few of them.
const ATTEMPTS: usize = 24;

impl Editor<'_> {
    /// Makes the edits of one of `recipes`, as far as they go.
    fn follow(&mut self, recipes: Recipes) {
        for _ in 0..ATTEMPTS {
            let recipe = self.dice.weighted(recipes.iter().copied()).unwrap_or_default();
            if recipe.iter().take_while(|edit| edit(self).inspect(|()| _ = self.pave_if_moved()).is_some()).count() > 0
            {
                return;
            }
        }
    }

    fn pave_if_moved(&mut self) -> Option<()> {
        self.trace.is_none().then(|| self.pave())?
    }

    pub fn mutate(&mut self) {
        for _ in 0..self.dice.weighted([(4, 1), (3, 2), (1, 3)]).unwrap_or(1) {
            self.follow(MUTATIONS);
        }
    }

    /// Makes a case of a blank draft.
    pub fn begin(&mut self) {
        let (least, most) = self.ranges.length.clone().into_inner();
        for _ in 0..self.dice.between(2, 4).clamp(least, most) {
            let action = self.action();
            self.draft.statements.extend(action.map(Into::into));
        }
        self.make_room();
        // An edit can fail by chance, so each gets some tries to spare.
        for _ in 0..ATTEMPTS + 2 * self.ranges.robots.start() {
            _ = (self.draft.starts().count() < *self.ranges.robots.start()).then(|| self.add_robot());
        }
        self.pave();
        (0..self.dice.between(1, 2)).for_each(|_| self.follow(OPENINGS));
        (0..self.dice.between(1, 3)).for_each(|_| self.follow(MUTATIONS));
        for _ in 0..ATTEMPTS + 2 * self.ranges.gates.start() {
            _ = (self.draft.gates.len() < *self.ranges.gates.start()).then(|| self.add_gate());
        }
    }

    /// Widens a blank map, and then lengthens it, until it has a cell for each of the fewest robots.
    fn make_room(&mut self) {
        let (robots, width) = (*self.ranges.robots.start(), self.draft.width());
        let width = robots.div_ceil(self.draft.rows.len()).min(*self.ranges.width.end()).max(width);
        self.draft.rows = vec![vec![Tile::Floor; width]; robots.div_ceil(width).max(self.draft.rows.len())];
    }
}
