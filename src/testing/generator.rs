//! The choices behind random cases.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use super::answer::Answer;
use super::case::Case;
use super::features::Feature;
use super::ranges::{Ranges, Share, Size};
use super::search::{Candidate, Search};
use super::trial::{Outcome, Trial};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::maze::geometry::Sight;
use crate::maze::lang::{Action, Program};
use crate::maze::level::{Face, Level, Tile};

/// Chooses the size and the parts of random cases. Shrinking keeps to the same choices.
///
/// A size is a range or one number. Choices that no case meets, such as an empty range, are an error when cases are drawn.
///
/// ```
/// use novikov::testing::Generator;
/// use novikov::{Tile, Verdict};
///
/// // With no way back in time, there is no paradox.
/// let tiles = ["#", "@", "^:0", "+:0", "[:0"].map(|text| text.parse::<Tile>().unwrap());
/// for case in Generator::default().tiles(tiles).robots(1..=3).rewinds(0).draw(7)?.take(50) {
///     assert_ne!(case?.verdict(), Verdict::Paradox);
/// }
/// # Ok::<(), novikov::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Generator {
    pub(super) ranges: Ranges,
    wanted: Vec<Feature>,
    /// What its strategies draw from. Clones share it until a choice is changed.
    #[cfg_attr(not(feature = "proptest"), allow(dead_code))]
    pub(super) deck: Arc<Deck>,
}

#[derive(Default)]
#[cfg_attr(not(feature = "proptest"), allow(dead_code))]
pub(super) struct Deck(pub OnceLock<Result<Vec<Arc<Candidate>>, Error>>);

impl fmt::Debug for Deck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deck").finish_non_exhaustive()
    }
}

/// Every kind of tile, with the numbers that suit a small case. The kinds are about equally likely.
fn every_kind() -> Vec<Tile> {
    let plain = [Tile::Wall, Tile::Lava, Tile::Hologram, Tile::Target, Tile::Box];
    let portals = ['A', 'A', 'B'].map(|letter| [Tile::Portal { letter }, Tile::Destination { letter }]);
    let timed = (0..=8).flat_map(|tick| [Tile::OpeningTimedDoor { tick }, Tile::ClosingTimedDoor { tick }]);
    let jumps = (-5..=3).flat_map(|ticks| [Tile::TimePortal { shift: ticks }, Tile::TimeGate { tick: ticks + 2 }]);
    let wired = [(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (2, 2)].map(|(signal, ticks)| {
        [
            Tile::Button { signal },
            Tile::TimedButton { signal, ticks },
            Tile::OnToggle { signal },
            Tile::OffToggle { signal },
            Tile::Switch { signal },
            Tile::Plate { signal },
            Tile::OpeningDoor { signal },
            Tile::ClosingDoor { signal },
        ]
    });
    let faces = [false, true].map(|deadly| [Sight::Open, Sight::Closed].map(|looks| Face { deadly, looks })).concat();
    let hidden = itertools::iproduct!(0..2, faces.clone(), faces).map(|(bit, when_0, when_1)| Tile::HiddenDoor {
        bit,
        when_0,
        when_1,
    });
    [plain.repeat(8), portals.concat(), wired.concat()]
        .into_iter()
        .flatten()
        .chain(timed)
        .chain(jumps)
        .chain(hidden)
        .collect()
}

/// Every tile and every action but the compass moves, in levels with no gates, no bumps and no deadline.
impl Default for Generator {
    fn default() -> Generator {
        use Action::{Drop, Forward, Grab, Left, Look, Record, Rewind, Right, Sleep};
        let ranges = Ranges {
            width: 1..=6,
            height: 1..=4,
            tiles: every_kind(),
            robots: 1..=2,
            energy: 1..=16,
            rewinds: 0..=1,
            gates: 0..=0,
            bumps: Share::None,
            compass: Share::None,
            has_deadlines: false,
            has_initial_looks: false,
            has_copies: true,
            actions: vec![Forward, Left, Right, Look, Sleep, Record, Rewind, Grab, Drop],
            length: 0..=16,
            has_control_flow: true,
        };
        Generator { ranges, wanted: Vec::new(), deck: Arc::default() }
    }
}

/// A part of the rules that an engine may not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// Boxes, plates, `grab` and `drop`.
    Boxes,
    /// Levels in which robots bump.
    Bumps,
    /// The four compass moves.
    Compass,
    /// Conditionals, loops and functions.
    ControlFlow,
    /// Portals with several destinations.
    Copies,
    /// Deadlines.
    Deadlines,
    /// Gates.
    Gates,
    /// Hidden doors.
    HiddenDoors,
    /// Levels whose initial look is closed.
    InitialLook,
    /// Rewinds, `record` and `rewind`.
    Rewinds,
}

impl Generator {
    /// The default, and beside it all the other rules, each in some of the cases: gates, bumps, compass moves,
    /// deadlines, a closed initial look and a second rewind. The command and the bindings begin with this.
    pub fn every_rule() -> Generator {
        Generator::default().rewinds(0..=2).gates(0..=3).with_compass().choosing(|ranges| {
            (ranges.bumps, ranges.compass) = (Share::Some, Share::Some);
            (ranges.has_deadlines, ranges.has_initial_looks) = (true, true);
        })
    }

    fn choosing(mut self, choose: impl FnOnce(&mut Ranges)) -> Generator {
        choose(&mut self.ranges);
        Generator { deck: Arc::default(), ..self }
    }

    /// Sets the number of columns. The default is `1..=6`.
    pub fn width(self, width: impl Into<Size>) -> Generator {
        self.choosing(|ranges| ranges.width = width.into().within(usize::MAX))
    }

    /// Sets the number of rows. The default is `1..=4`.
    pub fn height(self, height: impl Into<Size>) -> Generator {
        self.choosing(|ranges| ranges.height = height.into().within(usize::MAX))
    }

    /// Sets the tiles that appear besides floor and starts. One that is listed twice is tried twice as often. The
    /// default has every kind.
    pub fn tiles(self, tiles: impl IntoIterator<Item = Tile>) -> Generator {
        self.choosing(|ranges| ranges.tiles = tiles.into_iter().collect())
    }

    /// Sets the number of starts. The default is `1..=2`.
    pub fn robots(self, robots: impl Into<Size>) -> Generator {
        self.choosing(|ranges| ranges.robots = robots.into().within(usize::MAX))
    }

    /// Sets each robot's energy. The default is `1..=16`.
    pub fn energy(self, energy: impl Into<Size>) -> Generator {
        self.choosing(|ranges| ranges.energy = energy.into().within(u32::MAX))
    }

    /// Sets a level's rewinds. The default is `0..=1`.
    pub fn rewinds(self, rewinds: impl Into<Size>) -> Generator {
        self.choosing(|ranges| ranges.rewinds = rewinds.into().within(u32::MAX))
    }

    /// Sets the number of gates, which may latch and may have `none` inputs. The default is 0.
    pub fn gates(self, gates: impl Into<Size>) -> Generator {
        self.choosing(|ranges| ranges.gates = gates.into().within(usize::MAX))
    }

    /// Makes levels in which robots bump.
    pub fn with_bumps(self) -> Generator {
        self.choosing(|ranges| ranges.bumps = Share::All)
    }

    /// Adds the four compass moves to the [`actions`](Generator::actions) chosen so far.
    pub fn with_compass(self) -> Generator {
        let actions = [&self.ranges.actions[..], &Action::COMPASS].concat();
        self.actions(actions)
    }

    /// Sets the actions that programs use. The default is all but the compass moves. If one of those is among them,
    /// levels allow it.
    pub fn actions(self, actions: impl IntoIterator<Item = Action>) -> Generator {
        self.choosing(|ranges| {
            ranges.actions = actions.into_iter().collect();
            let steers = ranges.actions.iter().any(|action| action.bearing().is_some());
            ranges.compass = if steers { Share::All } else { Share::None };
        })
    }

    /// Sets the number of statements, counting those in blocks. The default is `0..=16`.
    pub fn length(self, length: impl Into<Size>) -> Generator {
        self.choosing(|ranges| ranges.length = length.into().within(usize::MAX))
    }

    /// Makes programs plain lists of actions, with no conditionals, loops or functions.
    pub fn without_control_flow(self) -> Generator {
        self.without(Rule::ControlFlow)
    }

    /// Takes a part of the rules out of the choices so far, with its tiles and actions.
    pub fn without(self, rule: Rule) -> Generator {
        self.choosing(|ranges| match rule {
            Rule::Boxes => {
                ranges.tiles.retain(|tile| !matches!(tile, Tile::Box | Tile::Plate { .. }));
                ranges.actions.retain(|action| !matches!(action, Action::Grab | Action::Drop));
            }
            Rule::Bumps => ranges.bumps = Share::None,
            Rule::Compass => {
                ranges.compass = Share::None;
                ranges.actions.retain(|action| action.bearing().is_none());
            }
            Rule::ControlFlow => ranges.has_control_flow = false,
            Rule::Copies => ranges.has_copies = false,
            Rule::Deadlines => ranges.has_deadlines = false,
            Rule::Gates => ranges.gates = 0..=0,
            Rule::HiddenDoors => ranges.tiles.retain(|tile| !matches!(tile, Tile::HiddenDoor { .. })),
            Rule::InitialLook => ranges.has_initial_looks = false,
            Rule::Rewinds => {
                ranges.rewinds = 0..=0;
                ranges.actions.retain(|action| !matches!(action, Action::Record | Action::Rewind));
            }
        })
    }

    /// Keeps to cases that have `feature`, beside any that were asked for before. A shrunk case may lose it.
    pub fn only(mut self, feature: Feature) -> Generator {
        self.wanted.push(feature);
        Generator { deck: Arc::default(), ..self }
    }

    pub(super) fn search(&self, seed: u64) -> Result<Search, Diagnostic> {
        Search::new(self.ranges.clone(), self.wanted.clone(), seed)
    }

    /// An endless list of cases with their answers. Each is chosen to exercise what those before it did not.
    pub fn draw(&self, seed: u64) -> Result<Cases, Diagnostic> {
        self.search(seed).map(Cases)
    }

    /// Begins a test of an engine on the first `count` cases that `seed` draws.
    pub fn trial(&self, count: usize, seed: u64) -> Result<Trial, Diagnostic> {
        if count == 0 {
            return Err(Diagnostic::error("`count` must be at least 1, since no cases test nothing"));
        }
        Ok(Trial::new(self.search(seed)?, count, seed))
    }

    /// Runs a whole [`trial`](Generator::trial) of `engine`. A panic in it is a failure of that case.
    pub fn test<A: Into<Answer>>(
        &self,
        count: usize,
        seed: u64,
        mut engine: impl FnMut(&Level, &Program) -> A,
    ) -> Result<Outcome, Error> {
        let mut trial = self.trial(count, seed)?;
        while let Some(Case { level, program, .. }) = trial.next_case(&Limits::default())? {
            let answer = catch_unwind(AssertUnwindSafe(|| engine(level, program).into())).map_err(|panic| {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                format!("it panicked: {}", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("with no text"))
            });
            trial.answer(answer);
        }
        Ok(trial.outcome())
    }
}

/// An endless list of cases. See [`Generator::draw`].
#[derive(Debug)]
pub struct Cases(Search);

impl Cases {
    /// The next case. It fails if a limit is reached, or if the choices seem to allow none.
    pub fn next_within(&mut self, limits: &Limits) -> Result<Case, Error> {
        Ok(self.0.deal(&Meter::start(limits))?.case.clone())
    }
}

impl Iterator for Cases {
    type Item = Result<Case, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_within(&Limits::default()))
    }
}
