//! What the reductions may assume of a level and a program, each with its argument.
//!
//! Replay catches a timeline that a reduction invents. Nothing catches one that it loses, or a false "impossible". So
//! no reduction and no search reasons from tiles or actions by itself. It runs the rules, or it asks here,
//! and every answer here follows from the exhaustive tables in [`effects`] and from the level's wiring.

#![deny(clippy::wildcard_enum_match_arm)]

mod effects;
mod finality;
pub(crate) mod trial;

use rustc_hash::FxHashSet;

use crate::base::limits::{Meter, Stop};
use crate::maze::geometry::{Cell, Heading, Tick};
use crate::maze::lang::{Action, Program};
use crate::maze::level::index::Wiring;
use crate::maze::level::{Gate, Level, Tile};
use crate::maze::rules::action::{self, Move, State};
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};
pub(crate) use effects::Purpose;
use effects::TileEffects;
pub(crate) use finality::Finality;

/// Whether a run can contradict itself at all. That takes a way back in time, or a loop within one tick.
pub(crate) fn allows_paradox(level: &Level) -> bool {
    let goes_back = |&tile| TileEffects::of(tile).goes_back_to.is_some();
    level.rewinds() > 0 || loops_within_a_tick(level) || level.rows().flatten().any(goes_back)
}

/// Whether an event can depend on a fact of its own tick, and so be its own cause or prevent itself.
///
/// A `grab` can shut the door that the robot stands in. And a robot that a door stops stays on its cell, which may be
/// that door's button. Otherwise the cell on which a robot stands follows from earlier ticks and the hidden bits, and
/// one that causes something is never deadly. Gates add no loop, with or without `none`, since they have no cycle.
fn loops_within_a_tick(level: &Level) -> bool {
    level.has_boxes() || loops_by_itself(level)
}

/// The same for a robot that is the only one to act at its tick. It can't move the box of its own cell or clash, so
/// its boxes loop only through a plate that it reaches for from a door.
fn loops_by_itself(level: &Level) -> bool {
    let is_plate = |cell| level.has_boxes() && matches!(level.tile(cell), Tile::Plate { .. });
    let feeds_back = |&door: &Cell| {
        TileEffects::of(level.tile(door)).reacts
            && (trial::bump_may_cause(level, door) || Heading::ALL.into_iter().any(|way| is_plate(door.ahead(way))))
    };
    level.index().doors.iter().any(feeds_back)
}

/// The actions that `level` allows besides those that every level does.
pub(crate) fn compass_moves(level: &Level) -> &'static [Action] {
    if level.compass() { &Action::COMPASS } else { &[] }
}

/// The signals that something must turn on before `gate` can hold. Its `none` inputs need no cause: signals start off.
pub(crate) fn must_have_been_on(gate: &Gate) -> &[u32] {
    &gate.all
}

#[derive(Clone)]
pub(crate) struct Analysis {
    level: Level,
    /// What some tile of the level can do.
    tiles: TileEffects,
    rewinds: bool,
    has_copies: bool,
    takes_boxes: bool,
    puts_boxes: bool,
    loops_within_a_tick: bool,
    loops_by_itself: bool,
}

impl Analysis {
    /// For robots that run `program`, or with `None`, any program.
    pub fn new(level: &Level, program: Option<&Program>, meter: &Meter) -> Result<Analysis, Stop> {
        let mut tiles = TileEffects::default();
        for (row, y) in level.rows().zip(0..) {
            meter.work(row.len() / 8)?;
            for (&tile, x) in row.iter().zip(0..).filter(|&(tile, _)| !matches!(tile, Tile::Floor | Tile::Wall)) {
                debug_assert!(trial::bears_out_effects(level, Cell::new(x, y)), "{tile} does more than it says");
                tiles = tiles.or(TileEffects::of(tile));
            }
        }
        let uses =
            |purpose| program.is_none_or(|program| program.code().actions().any(|used| Purpose::of(used) == purpose));
        let handles = |purpose| level.has_boxes() && (tiles.moves_boxes || uses(purpose));
        Ok(Analysis {
            level: level.clone(),
            tiles,
            rewinds: level.rewinds() > 0 && uses(Purpose::GoesBack),
            has_copies: level.index().copying_portal().is_some(),
            takes_boxes: handles(Purpose::TakesBox),
            puts_boxes: handles(Purpose::PutsBox),
            loops_within_a_tick: loops_within_a_tick(level),
            loops_by_itself: loops_by_itself(level),
        })
    }

    /// Forgets the tiles that lead back in time, if no robot can stand on one even with every door open.
    ///
    /// A robot comes to a cell only by a step or a tile, which are tried here in every direction, or by a rewind to a
    /// cell where it has been. A compass move is such a step, and a bump leads where a `sleep` does.
    pub fn ignore_unreachable_ways_back(&mut self, meter: &Meter) -> Result<(), Stop> {
        let level = &self.level;
        let mut open: Vec<_> = action::starts(level).filter(|_| self.tiles.goes_back_to.is_some()).collect();
        let mut seen: FxHashSet<_> = open.iter().map(|state| state.cell).collect();
        while let Some(state) = open.pop() {
            meter.work(8)?;
            meter.afford(2 * (seen.len() * size_of::<Cell>() + size_of_val(&open[..])))?;
            for (heading, action) in
                Heading::ALL.into_iter().flat_map(|way| [(way, Action::Forward), (way, Action::Sleep)])
            {
                let Some((stood, passage)) = trial::at_best(level, State { heading, ..state }, action) else {
                    continue;
                };
                if TileEffects::of(level.tile(stood)).goes_back_to.is_some() {
                    return Ok(());
                }
                open.extend(passage.arrivals().filter(|arrival| seen.insert(arrival.cell)));
            }
        }
        self.tiles.goes_back_to = None;
        Ok(())
    }

    /// Narrows this to robots that end rather than stand where they may not, or go back if they may not. They can still
    /// look at any tile and bump into it.
    pub fn confine(
        &mut self,
        may_stand_on: impl Fn(Cell) -> bool,
        may_go_back: bool,
        meter: &Meter,
    ) -> Result<(), Stop> {
        let TileEffects { reacts, changes_at, .. } = self.tiles;
        (self.tiles, self.has_copies) = (TileEffects { reacts, changes_at, ..TileEffects::default() }, false);
        for (_, tile) in self.level.cells().filter(|&(cell, _)| may_stand_on(cell)) {
            meter.work(1)?;
            self.tiles = self.tiles.or(TileEffects::of(tile));
            self.has_copies |=
                matches!(tile, Tile::Portal { letter } if self.level.index().destinations(letter).len() > 1);
        }
        self.tiles.goes_back_to.take_if(|_| !may_go_back);
        self.rewinds &= may_go_back;
        Ok(())
    }

    /// Whether a signal that comes on can make a cell deadly.
    pub fn signals_can_obstruct(&self) -> bool {
        let shuts =
            |&door: &Cell| matches!(terrain::deadly(&self.level, door, 0), Condition::When(Fact::Signal { .. }, true));
        self.level.index().doors.iter().any(shuts) || self.level.gates().iter().any(|gate| !gate.none.is_empty())
    }

    /// Whether a robot's fate can depend on an event. If not, every run is a timeline.
    pub fn is_reactive(&self) -> bool {
        self.tiles.reacts
    }

    // Time.

    /// Whether a robot can come to an earlier tick. If not, a fact depends only on events of its own tick and before,
    /// and those only on facts no later than themselves, so all can be worked out in tick order.
    pub fn can_go_back(&self) -> bool {
        self.rewinds || self.tile_goes_back()
    }

    /// See [`loops_within_a_tick`]. If not, robots that never go back have exactly one future for each choice of bits.
    pub fn loops_within_a_tick(&self) -> bool {
        self.loops_within_a_tick
    }

    /// See [`loops_by_itself`].
    pub fn loops_by_itself(&self) -> bool {
        self.loops_by_itself
    }

    pub fn tile_goes_back(&self) -> bool {
        self.tiles.goes_back_to.is_some()
    }

    /// The earliest tick to which the tile in `cell` can send a robot, if it can send one back.
    pub fn earliest_landing(&self, cell: Cell) -> Option<Tick> {
        TileEffects::of(self.level.tile(cell)).goes_back_to.filter(|_| self.tile_goes_back())
    }

    /// Whether the program alone tells who may arrive from the future. They all land on a record, and with no tile
    /// that turns a robot, the map decides nothing of their state but what they have seen and what they hold. A
    /// compass move turns a robot whether or not it bumps.
    pub fn arrivals_follow_from_program(&self) -> bool {
        self.rewinds && !self.tile_goes_back() && !self.tiles.turns
    }

    /// The most actions that a robot in `state` can still take before the deadline, if that bounds them.
    ///
    /// Every action takes a tick, and no tile gives one back. A rewind leads no further back than to the present
    /// record, since a later one is made at a later tick.
    #[inline]
    pub fn actions_until_deadline(&self, state: &State) -> Option<u32> {
        let deadline = self.level.deadline().filter(|_| !self.tile_goes_back())?;
        let relived = (deadline - state.record.1).max(0).checked_mul(state.rewinds.into())?;
        u32::try_from((deadline - state.tick).max(0) + relived).ok()
    }

    /// Whether there is only ever one robot, living its ticks in order. Then its own path is the whole past.
    pub fn has_lone_robot(&self) -> bool {
        !self.can_go_back() && self.level.index().starts.len() == 1 && !self.has_copies()
    }

    pub fn has_copies(&self) -> bool {
        self.has_copies
    }

    /// The tick from which all ticks are alike, so that a run can be moved to another and go the same way. There is
    /// none if a tile or the deadline ties robots to particular ticks, however late it is.
    pub fn uniform_from(&self) -> Option<Tick> {
        let has_clock = self.tiles.sets_clock || self.level.deadline().is_some();
        (!has_clock).then_some(self.tiles.changes_at.unwrap_or(Tick::MIN))
    }

    /// Whether a robot may come to face any way on a cell, sooner than `lt` and `rt` would have it. A compass move that
    /// bumps does that. So does a rewind to a record that was made where a robot is carried on, and can't stay to turn.
    pub fn turns_freely(&self) -> bool {
        self.carries_idlers() || (self.level.compass() && self.level.bumps())
    }

    // Idle robots.

    /// Whether a tile can carry an idle robot on. If not, it stays on its cell, or on a portal's inert destination,
    /// and so reaches no target or trigger that it isn't on.
    pub fn carries_idlers(&self) -> bool {
        self.tiles.carries_on
    }

    /// Whether a robot that sleeps on `cell` may be carried on.
    pub fn carries_on_from(&self, cell: Cell) -> bool {
        TileEffects::of(self.level.tile(cell)).carries_on
    }

    /// Whether a robot can idle where it is until it is spent, unharmed and causing nothing.
    pub fn is_at_rest(&self, state: &State) -> bool {
        let sleep = trial::unscripted(*state, Action::Sleep);
        let State { cell, tick, .. } = sleep.state;
        terrain::deadly(&self.level, cell, tick) == Condition::Fixed(false)
            && TileEffects::of(self.level.tile(cell)).changes_at.is_none_or(|change| change <= tick)
            && !self.carries_on_from(cell)
            && !self.may_cause(&sleep)
    }

    /// Whether nothing changes once all robots idle: they stay put and in step, no press outlasts its robot, and
    /// nothing goes by the clock.
    pub fn is_still_once_idle(&self) -> bool {
        self.uniform_from() == Some(Tick::MIN) && !self.tiles.spans_ticks && !self.tiles.carries_on && !self.rewinds
    }

    // Facts.

    /// Whether a move can cause an event. It errs toward yes.
    ///
    /// Until its reads are made, a robot may stand on either of two cells: the one it heads for, or after a bump its
    /// own.
    #[inline]
    pub fn may_cause(&self, moved: &Move) -> bool {
        let triggers =
            |moved: &Move| action::trigger(self.level.tile(moved.state.cell), moved.goes_on_as(), true).is_some();
        self.tiles.moves_boxes
            || matches!(Purpose::of(moved.action), Purpose::TakesBox | Purpose::PutsBox)
            || triggers(moved)
            || moved.after_bump(&self.level).is_some_and(|stopped| triggers(&stopped))
    }

    /// Whether a box can come to rest where the map has none. Without a way to take one, a robot never holds a box,
    /// not even one with no origin: it starts with empty hands.
    pub fn can_relocate_boxes(&self) -> bool {
        self.takes_boxes && self.puts_boxes
    }

    /// Whether one robot's own later drops are all that can explain a box that it finds out of place.
    ///
    /// That takes a robot with no copy and no other beside it, and no tile that moves boxes. It is worth asking only
    /// where a tile leads back in time, since an over-approximation bounds the boxes of a level with rewinds alone.
    pub fn debts_need_drops(&self) -> bool {
        let is_alone = self.level.index().starts.len() == 1 && !self.has_copies();
        is_alone && !self.tiles.moves_boxes && self.can_relocate_boxes() && self.tile_goes_back()
    }

    /// The value of a fact that nothing in the level and the program can change.
    #[inline]
    pub fn constant(&self, fact: Fact) -> Option<bool> {
        match fact {
            Fact::Signal { signal, .. } => (!self.wiring(signal).is_some_and(Wiring::can_be_on)).then_some(false),
            Fact::Box { cell, .. } => match self.level.tile(cell) == Tile::Box {
                true => (!self.takes_boxes).then_some(true),
                false => (!self.can_relocate_boxes()).then_some(false),
            },
            Fact::Bit { .. } | Fact::Clash { .. } => None,
        }
    }

    /// Whether a robot that has read `signal`, or acted on it, can count on that until it goes back in time.
    ///
    /// The signal must be on exactly when its latch is set. Then either the latch is permanent, and "on" lasts, or the
    /// robot is alone and no gate drives the latch, so that its own triggers are all that change it. A bump
    /// reads a door before the trigger of that tick acts, but a lone robot stood on the same trigger a tick before, and
    /// neither a toggle nor a switch does anything new to a robot that stays.
    pub fn robot_can_track(&self, signal: u32) -> bool {
        self.wiring(signal).is_some_and(|wiring| {
            let is_predictable =
                if self.has_lone_robot() { wiring.gates.is_empty() } else { wiring.latch_is_permanent() };
            wiring.can_be_latched && !wiring.can_be_pressed && is_predictable
        })
    }

    fn wiring(&self, signal: u32) -> Option<&Wiring> {
        self.level.index().signals.get(&signal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::limits::Limits;

    fn analyse(level: &str, program: &str) -> Analysis {
        let (level, program, meter) =
            (level.parse().unwrap(), program.parse().unwrap(), Meter::start(&Limits::default()));
        let mut analysis = Analysis::new(&level, Some(&program), &meter).unwrap();
        analysis.ignore_unreachable_ways_back(&meter).unwrap();
        analysis
    }

    #[test]
    fn a_way_back_counts_only_if_a_robot_may_get_there() {
        for (level, can_go_back) in [
            ("$R:9,,*:-2", true),
            ("$R:9,,*:+2", false),
            ("$R:9,#,*:-2", false),
            ("$R:9,1,>:0", false),
            ("$R:9,[:0,(:70,):0,%,>:0", true),
            ("bumps = true\nmap = '$R:9 (:70 *:-2'", true),
            ("$R:9,A,#,a,*:-1", true),
            ("$R:9,A,*:-1,#,a", false),
        ] {
            assert_eq!(analyse(level, "fd;").can_go_back(), can_go_back, "{level}");
        }
    }

    #[test]
    fn boxes_are_constant_unless_the_program_handles_them() {
        let boxes = |program| {
            [1, 2].map(|x| analyse("$R:9,%,", program).constant(Fact::Box { cell: Cell::new(x, 0), tick: 3 }))
        };
        assert_eq!(boxes("drop;"), [Some(true), Some(false)]);
        assert_eq!(boxes("grab;"), [None, Some(false)]);
        assert_eq!(boxes("grab; drop;"), [None, None]);
    }

    #[test]
    fn a_bump_loops_within_a_tick_only_from_a_trigger_into_a_signal_door() {
        for (map, loops) in
            [("^:0 [:0", true), ("]:0 +:1", true), ("^:0 . [:0", false), ("/:0 [:0", false), ("^:0 (:3", false)]
        {
            assert_eq!(analyse(&format!("bumps = true\nmap = '$R:9 {map}'"), "").loops_within_a_tick(), loops, "{map}");
            assert!(!analyse(&format!("map = '$R:9 {map}'"), "").loops_within_a_tick());
        }
    }
}
