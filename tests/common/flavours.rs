//! Families of random cases. Each leans on one of the solver's shortcuts, or on one rule.

use std::ops::RangeInclusive;

/// What a family of cases is made of.
#[derive(Clone)]
pub struct Flavour {
    pub name: &'static str,
    /// Whether its cases come from the crate's own generator, which heeds only `robots` and `energy`.
    pub is_aimed: bool,
    /// Cells, the likelier the more often they are named. `S` stands for a signal or bit, and `T` for a tick.
    pub tiles: &'static str,
    /// Cells that are placed once for sure, unless a later one lands on them.
    pub staples: &'static str,
    /// What most often lies ahead of a robot in the top left corner: a choice of cells for each column. Chance alone
    /// seldom puts a cause behind its effect.
    pub runway: &'static str,
    /// How a program may begin, so as to go down the runway.
    pub openings: &'static str,
    /// Pieces of program, the likelier the more often they are named.
    pub phrases: &'static str,
    /// Signals and bits are numbered from 0 up to this.
    pub signals: u32,
    pub width: RangeInclusive<usize>,
    pub height: RangeInclusive<usize>,
    pub robots: RangeInclusive<usize>,
    pub energy: RangeInclusive<u32>,
    pub rewinds: RangeInclusive<u32>,
    pub gates: usize,
    /// Whether gates have `none` inputs.
    pub has_none: bool,
    pub compass: bool,
    pub bumps: bool,
    pub deadline_chance: f64,
    /// The share of programs that repeat for ever. The others end, and leave their robots idle.
    pub looping_chance: f64,
    /// The most statements at the top of a program.
    pub length: usize,
}

const WALK: &str =
    "fd | fd | fd | fd;fd | look;ifOpen{fd} | look;ifOpen{fd} | look;ifClosed{rt};ifOpen{fd} | rt;rt | lt | sleep";
const ROAM: &str = "look;ifOpen{fd};ifClosed{rt} | look;ifOpen{fd};ifClosed{lt} | look;ifClosed{rt;rt};fd \
                    | look;ifOpen{fd} | fd | sleep";
const HAUL: &str = "grab | grab | drop | drop | grab;fd | grab;rt;rt;drop | look;ifClosed{grab};ifOpen{drop} \
                    | look;ifOpen{fd} | fd | rt;rt | lt | sleep";
const HAUL_AND_REWIND: &str = "grab | grab | drop | drop | grab;fd | grab;rewind;drop | sleep;grab;rewind | rewind \
                               | record | look;ifClosed{grab};ifOpen{drop} | look;ifOpen{fd} | look;ifOpen{rewind} \
                               | fd | rt;rt | lt | sleep";
const WALK_AND_REWIND: &str = "fd | fd | fd | look;ifOpen{fd} | look;ifClosed{rt};ifOpen{fd} | rewind | rewind \
                               | record | look;ifOpen{rewind} | rt;rt | sleep";
const STEER: &str = "east | east | east;east | west | north | south | fd | look;ifOpen{fd} | look;ifClosed{south} | lt \
                     | sleep | rewind";

pub const TIME_TILES: Flavour = Flavour {
    name: "time tiles",
    is_aimed: false,
    tiles: ". @ *:-3 *:-2 *:-1 *:+2 >:T >:-2 [:S [:S ]:S ]:S ^:S +:S +:S -:S /:S ~:S:3 (:T ):T",
    staples: "",
    runway: "]:0,]:0,[:0 *:-3,*:-4,>:-2,>:-1,*:-2 +:0,/:0,~:0:4,^:0",
    openings: "fd;fd;fd | fd;fd;fd | look;ifOpen{fd;fd;fd} | sleep;fd;fd;fd;sleep | fd | sleep",
    phrases: WALK,
    signals: 2,
    width: 4..=7,
    height: 1..=2,
    robots: 1..=2,
    energy: 4..=10,
    rewinds: 0..=0,
    gates: 1,
    has_none: false,
    compass: false,
    bumps: false,
    deadline_chance: 0.05,
    looping_chance: 0.6,
    length: 5,
};

/// Tick order settles the past, but robots can still cause one another's facts within a tick.
pub const CROWD: Flavour = Flavour {
    name: "several robots and no way back",
    tiles: ". @ [:S [:S ]:S ]:S ]:S ^:S ^:S +:S +:S -:S /:S /:S ~:S:2 |:S:--:++ |:S:-+:-- *:+2",
    staples: "]:0",
    runway: "]:0,[:0,^:1,/:1 ]:1,[:1,^:0,+:0",
    openings: "fd | fd;fd | look;ifOpen{fd} | sleep",
    signals: 3,
    width: 3..=5,
    height: 2..=3,
    robots: 2..=4,
    gates: 3,
    ..TIME_TILES
};

/// A lone robot's own path tells it the latches, for each value of the bits.
pub const LONER: Flavour = Flavour {
    name: "one robot with latches and bits",
    tiles: ". @ [:S ]:S ]:S +:S -:S /:S /:S |:S:--:++ |:S:-+:-- |:S:--:-+ |:S:--:-+ |:S:+-:-- |:S:++:-- ~:S:3 *:+1 2",
    staples: "|:3:--:-+ |:4:-+:-- /:0 ]:0",
    runway: "",
    openings: "",
    phrases: ROAM,
    signals: 3,
    width: 3..=5,
    height: 2..=4,
    robots: 1..=1,
    energy: 10..=40,
    looping_chance: 0.9,
    ..TIME_TILES
};

pub const COPIES: Flavour = Flavour {
    name: "copying portals",
    tiles: ". @ A a a B b C [:S ]:S ]:S ^:S +:S -:S /:S *:-2 |:S:--:-+",
    staples: "a a",
    runway: "A,A,]:0 a,a,A ]:0,[:0,]:0 *:-3,*:-4,>:-1 +:0,/:0",
    openings: "fd;fd;fd;fd | fd;look;ifOpen{fd;fd;fd} | fd",
    width: 6..=7,
    height: 1..=3,
    energy: 4..=8,
    ..TIME_TILES
};

/// Copies act on one another's doors, at ticks that depend on a hidden bit.
pub const FORWARD_COPIES: Flavour = Flavour {
    name: "copies and no way back",
    tiles: ". a ]:S ]:S [:S +:S +:S /:S ^:S",
    staples: "a a",
    runway: "|:0:--:-+ A",
    openings: "look;ifOpen{sleep};fd;fd",
    width: 4..=5,
    height: 2..=3,
    robots: 1..=1,
    energy: 6..=10,
    ..TIME_TILES
};

/// Runs that saw different bits meet in one state, more of them than the solver keeps apart, and read the bits again.
pub const MANY_BITS: Flavour = Flavour {
    name: "many bits",
    tiles: "|:S:--:-+ |:S:--:-+ |:S:-+:-- |:S:--:++",
    runway: "|:0:--:-+ |:1:--:-+ |:2:--:-+ |:3:--:-+,|:3:-+:--",
    openings: "repeat(4){look;ifOpen{sleep};fd} | repeat(5){look;ifClosed{lt;rt};fd}",
    phrases: "look;ifOpen{sleep};fd | look;ifOpen{fd} | look;fd",
    signals: 5,
    width: 8..=11,
    height: 1..=1,
    robots: 1..=1,
    energy: 20..=30,
    ..TIME_TILES
};

pub const GHOSTS: Flavour = Flavour {
    name: "rewinds without boxes",
    tiles: ". @ [:S [:S ]:S ]:S ^:S +:S +:S -:S /:S ~:S:3 (:T |:S:--:-+",
    runway: "]:0,]:0,[:0 +:0,/:0,~:0:3",
    openings: "repeat(3){sleep};fd;rewind;fd;fd | sleep;sleep;look;ifOpen{rewind;fd;fd} | fd;fd | sleep;record;fd \
               | sleep;sleep;look;rewind;sleep;sleep;look;ifClosed{rewind;fd;fd}",
    phrases: WALK_AND_REWIND,
    width: 3..=5,
    energy: 6..=14,
    rewinds: 1..=3,
    gates: 2,
    length: 7,
    ..TIME_TILES
};

/// Without time tiles, the solver surveys where boxes can be before it unrolls.
pub const BOXES_AND_REWINDS: Flavour = Flavour {
    name: "boxes and rewinds",
    tiles: ". . . % % _:S _:S @ [:S ]:S |:S:--:-+",
    staples: "%",
    runway: "%,%,. .,_:0,%",
    openings: "sleep;grab;rewind | sleep;look;ifClosed{rewind} | grab;fd | sleep;sleep;grab;rewind;sleep \
               | sleep | lt;rt;record;sleep;grab;rewind;drop",
    phrases: HAUL_AND_REWIND,
    width: 3..=4,
    energy: 4..=10,
    rewinds: 1..=2,
    deadline_chance: 0.15,
    length: 6,
    ..TIME_TILES
};

pub const BOXES_AND_TIME_TILES: Flavour = Flavour {
    name: "boxes and time tiles",
    tiles: ". . % % _:S @ ]:S *:-2 *:-3 *:+1 >:T A",
    staples: "a %",
    runway: "%,.,_:0 *:-2,*:-3,*:-4,>:-1 .,%,_:0",
    openings: "grab;fd;fd | grab;fd;fd;drop | grab;fd;fd;rt;rt | look;ifOpen{fd;fd;grab} | sleep",
    width: 4..=5,
    rewinds: 0..=1,
    ..BOXES_AND_REWINDS
};

pub const BOXES_AND_CROWDS: Flavour = Flavour {
    name: "boxes and several robots",
    openings: "grab | sleep",
    phrases: HAUL,
    height: 2..=2,
    robots: 2..=3,
    rewinds: 0..=0,
    ..BOXES_AND_REWINDS
};

pub const DEADLINES: Flavour = Flavour {
    name: "deadlines",
    tiles: ". @ *:-2 *:+2 *:+5 >:T >:9 [:S ]:S ]:S ^:S +:S ~:S:4 ):T",
    phrases: WALK_AND_REWIND,
    rewinds: 0..=2,
    deadline_chance: 0.99,
    ..TIME_TILES
};

/// Short programs and much energy: the solver takes an idle robot's sleeps in stretches.
pub const IDLERS: Flavour = Flavour {
    name: "idle robots",
    tiles: "[:S ]:S ]:S ]:S ^:S ^:S +:S -:S /:S ~:S:3 ):T (:T *:-1 *:-2 *:-3 *:+2 >:T |:S:--:++",
    staples: "]:0",
    runway: "]:0,[:0,^:0,*:-2 *:-2,*:-3,]:0,[:0 ^:0,+:0,]:0,~:0:2",
    openings: "fd | fd;fd | fd;fd;fd | ",
    phrases: "fd | fd | fd | fd | fd;fd | sleep;fd | repeat(3){sleep};fd | look;ifOpen{fd} | rewind",
    width: 4..=4,
    height: 2..=3,
    robots: 2..=4,
    energy: 3..=18,
    rewinds: 0..=1,
    gates: 2,
    deadline_chance: 0.2,
    looping_chance: 0.01,
    length: 3,
    ..TIME_TILES
};

pub const IDLERS_WITH_BOXES: Flavour = Flavour {
    name: "idle robots with boxes",
    tiles: ". % % _:S _:S _:S ]:S ]:S [:S *:-1 *:-2 |:S:--:++",
    staples: "%",
    runway: "% _:0,*:-2,]:0 _:0,.",
    openings: "grab;fd | grab | ",
    phrases: "grab;fd | grab;fd;fd | grab | fd | drop | grab;rt;drop | sleep | rewind",
    robots: 2..=3,
    energy: 3..=10,
    ..IDLERS
};

/// Long walks among doors, with a way back. Past 32 forks the solver narrows the facts and unrolls again.
pub const LONG_RUNS: Flavour = Flavour {
    name: "many forks",
    tiles: "]:S ]:S ]:S ]:S ]:S ]:S ]:S ]:S ]:S ]:S ]:S ]:S [:S ^:S ~:S:2 /:S -:S *:-1 *:+1 |:S:--:++",
    staples: "",
    runway: "]:0,]:1,^:0,/:0 ^:0,^:1,/:1,+:0",
    openings: "repeat(9){sleep} | repeat(36){fd;rt};rewind | fd;repeat(34){lt};rewind | fd;look;ifOpen{fd;rt;rt} | ",
    phrases: "fd;rt | fd;rt | fd;rt | repeat(4){fd;rt} | repeat(12){sleep} | repeat(8){fd;rt} | repeat(6){lt;rt} \
              | rewind | record",
    signals: 3,
    width: 3..=3,
    height: 2..=3,
    energy: 45..=100,
    rewinds: 1..=2,
    looping_chance: 0.9,
    ..TIME_TILES
};

/// A way back that no robot can reach leaves tick order in force. A portal may lead round the wall.
pub const WALLED_OFF: Flavour = Flavour {
    name: "walled-off ways back",
    tiles: "# *:-3 >:T a +:S ]:S",
    runway: "]:0,[:0,]:0,^:0 +:0,A,/:0,]:0 #,#,1,*:-3 *:-2,>:0,a +:0",
    width: 6..=8,
    height: 1..=1,
    robots: 1..=2,
    ..TIME_TILES
};

/// Rules that the other flavours keep apart.
pub const EVERYTHING: Flavour = Flavour {
    name: "everything",
    tiles: ". . % _:S @ 1 2 A B [:S ]:S ]:S ^:S +:S -:S /:S ~:S:2 (:T ):T *:-2 *:0 *:+2 >:T |:S:--:-+ |:S:++:--",
    staples: "a",
    runway: "%,]:0,.,*:+2 _:0,+:0,/:0,*:-2,]:0",
    phrases: "fd | look;ifOpen{fd} | look;ifOpen{fd};ifClosed{grab;rt} | drop | grab | record | rewind | lt | ifOpen{rt}",
    signals: 3,
    height: 2..=3,
    energy: 0..=12,
    rewinds: 0..=2,
    gates: 3,
    ..BOXES_AND_REWINDS
};

/// A compass move sets the heading with which a later self arrives, and enters a switch as `fd` does.
pub const COMPASS: Flavour = Flavour {
    name: "compass moves",
    tiles: ". @ [:S ]:S ]:S ^:S +:S /:S /:S *:-2 |:S:--:-+",
    openings: "repeat(3){sleep};east;rewind;east;fd | sleep;sleep;look;ifOpen{rewind;east;east} | east;east | south;record",
    phrases: "east | east;west | south;north | east;south | south;lt;fd | look;ifOpen{fd} | rewind | record | sleep",
    height: 2..=3,
    compass: true,
    ..GHOSTS
};

/// A robot that a door stops may stay on that door's own trigger, so one tick can contradict itself.
pub const BUMPS: Flavour = Flavour {
    name: "bumps and no way back",
    tiles: ". @ # 1 2 [:S [:S ]:S ]:S ^:S ^:S ~:S:2 +:S -:S /:S (:T ):T *:+1 |:S:--:++ |:S:++:+- |:S:-+:+-",
    runway: "^:0,^:0,~:0:1,+:0,/:0 [:0,]:0,]:0",
    openings: "fd;fd | fd;fd;fd | fd;look;ifOpen{fd} | sleep",
    phrases: "fd | fd | fd;fd | look;ifOpen{fd} | look;ifClosed{fd;rt} | rt;fd | lt;fd | sleep",
    robots: 1..=3,
    bumps: true,
    ..CROWD
};

/// Hidden bits and latches decide where a lone robot is, and not only whether it lives.
pub const BUMPING_LONER: Flavour = Flavour {
    name: "one robot that bumps",
    tiles: ". @ # [:S [:S ]:S +:S -:S /:S /:S ^:S |:S:--:++ |:S:++:-- |:S:++:+- |:S:-+:++ (:T *:+1",
    phrases: STEER,
    energy: 6..=24,
    compass: true,
    bumps: true,
    ..LONER
};

/// A time tile fires again under a robot that bumps.
pub const BUMPS_AND_TIME_TILES: Flavour = Flavour {
    name: "bumps and time tiles",
    tiles: ". @ # A a a *:-3 *:-2 *:+2 >:T [:S [:S ]:S ]:S ^:S +:S -:S /:S ~:S:3 (:T ):T",
    phrases: STEER,
    rewinds: 0..=1,
    compass: true,
    bumps: true,
    ..TIME_TILES
};

/// Where a later self's box lies decides where the earlier one goes.
pub const BUMPS_AND_BOXES: Flavour = Flavour {
    name: "bumps and boxes",
    phrases: "grab | drop | fd;grab | east;grab | west;drop | south;drop | grab;fd | grab;rewind;drop | east | west \
              | north | rewind | record | look;ifOpen{rewind}",
    openings: "sleep;east;grab;rewind | sleep;fd;rewind;grab | grab;fd | sleep;grab;rewind | sleep",
    energy: 4..=9,
    rewinds: 0..=2,
    compass: true,
    bumps: true,
    ..BOXES_AND_REWINDS
};

/// A press can turn a signal off, and its end turn one on or set a latch.
pub const NONE_GATES: Flavour = Flavour {
    name: "gates with none",
    tiles: ". @ [:0 [:0 ]:0 ]:0 [:1 ^:1 ^:2 +:1 +:2 ~:1:2 ~:2:3 -:0 /:2 *:-2",
    runway: "+:1,+:1,~:1:4,+:2 [:0,]:0,[:0 *:-3,*:-4,*:-3,^:2 +:2,~:2:3,+:2,+:1",
    openings: "fd;fd;fd;fd | fd;look;ifOpen{fd;fd;fd} | fd;fd | fd",
    signals: 3,
    width: 5..=6,
    height: 1..=2,
    robots: 1..=3,
    gates: 4,
    has_none: true,
    looping_chance: 0.3,
    ..TIME_TILES
};

/// A door opens when an idle robot, or a later self, is spent on its trigger.
pub const NONE_GATES_AND_IDLERS: Flavour = Flavour {
    name: "gates with none, bumps and idle robots",
    tiles: "[:0 [:0 ]:0 ]:0 ^:1 ^:1 ^:2 ^:2 +:1 +:2 ~:2:3 _:1 _:2 % . -:0 1",
    staples: "]:0 @",
    runway: "^:1,^:2,+:1,+:2 [:0,]:0,]:0 ^:1,^:2,+:2",
    signals: 3,
    height: 2..=2,
    robots: 1..=3,
    energy: 3..=12,
    gates: 4,
    has_none: true,
    bumps: true,
    ..IDLERS
};

/// What users test their engines with: every rule, each where it decides something.
pub const AIMED: Flavour =
    Flavour { name: "aimed", is_aimed: true, energy: 1..=16, compass: true, bumps: true, has_none: true, ..TIME_TILES };

pub const FLAVOURS: [Flavour; 24] = [
    AIMED,
    TIME_TILES,
    CROWD,
    LONER,
    COPIES,
    FORWARD_COPIES,
    MANY_BITS,
    GHOSTS,
    BOXES_AND_REWINDS,
    BOXES_AND_TIME_TILES,
    BOXES_AND_CROWDS,
    DEADLINES,
    IDLERS,
    IDLERS_WITH_BOXES,
    LONG_RUNS,
    WALLED_OFF,
    EVERYTHING,
    COMPASS,
    BUMPS,
    BUMPING_LONER,
    BUMPS_AND_TIME_TILES,
    BUMPS_AND_BOXES,
    NONE_GATES,
    NONE_GATES_AND_IDLERS,
];
