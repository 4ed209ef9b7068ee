//! A log of what a player did in an action game, and its reading as a straight-line program.

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use super::syntax::{Action, Statement};
use crate::base::bounds;
use crate::base::diagnostic::Diagnostic;
use crate::base::input;
use crate::base::sort::CompactSort;
use crate::maze::geometry::{Cell, Sight};

/// What a player did and saw. [`Program::from_recording`](crate::Program::from_recording) makes it a program.
///
/// ```
/// use novikov::{Action, Cell, Logged, Program, Recording};
///
/// let log = [Logged::new(0.0, Action::Grab).moved_box(true), Logged::new(0.3, Action::Forward).cell(Cell::new(1, 0))];
/// let program = Program::from_recording(Recording::new(0.1, log))?;
/// assert_eq!(program.source(), "grab;\nrepeat(2) { sleep; }\nfd;\n");
/// # Ok::<(), novikov::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recording {
    /// The version of this format.
    #[serde(default = "first_format")]
    #[cfg_attr(feature = "schemars", schemars(range(min = 1, max = bounds::FORMAT)))]
    format: u32,
    /// How long one tick lasts, in the unit of the timestamps.
    pub tick_length: f64,
    /// The actions, in any order.
    pub actions: Vec<Logged>,
}

fn first_format() -> u32 {
    1
}

impl PartialEq for Recording {
    fn eq(&self, other: &Recording) -> bool {
        (self.tick_length, &self.actions, self.written_format())
            == (other.tick_length, &other.actions, other.written_format())
    }
}

impl Serialize for Recording {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Recording", 3)?;
        fields.serialize_field("format", &self.written_format())?;
        fields.serialize_field("tick_length", &self.tick_length)?;
        fields.serialize_field("actions", &self.actions)?;
        fields.end()
    }
}

/// One action in a [`Recording`], with as much of its outcome as the player's game logged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Logged {
    /// When it began, on the player's own clock, which starts at 0 and runs on through rewinds.
    pub time: f64,
    /// What the player did.
    pub action: Action,
    /// The cell that the robot was in afterwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    /// Whether a `grab` got a box, or a `drop` put one down.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moved_box: Option<bool>,
    /// What a `look` saw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saw: Option<Sight>,
    /// Whether the robot crashed. An action with any other outcome logged is taken not to have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crashed: Option<bool>,
}

/// How an action turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ActionOutcome {
    /// The cell that the robot was in afterwards.
    pub cell: Cell,
    /// Whether it picked a box up or put one down.
    pub moved_box: bool,
    /// What it saw, if it looked.
    pub saw: Option<Sight>,
    /// Whether it crashed.
    pub crashed: bool,
}

impl Logged {
    /// An action with no outcome logged.
    pub fn new(time: f64, action: Action) -> Logged {
        Logged { time, action, cell: None, moved_box: None, saw: None, crashed: None }
    }

    /// Logs the cell reached.
    #[must_use]
    pub fn cell(self, cell: Cell) -> Logged {
        Logged { cell: Some(cell), ..self }
    }

    /// Logs whether a box was picked up or put down.
    #[must_use]
    pub fn moved_box(self, moved: bool) -> Logged {
        Logged { moved_box: Some(moved), ..self }
    }

    /// Logs what was seen.
    #[must_use]
    pub fn saw(self, sight: Sight) -> Logged {
        Logged { saw: Some(sight), ..self }
    }

    /// Logs whether the robot crashed.
    #[must_use]
    pub fn crashed(self, crashed: bool) -> Logged {
        Logged { crashed: Some(crashed), ..self }
    }

    pub(crate) fn has_outcome(&self) -> bool {
        *self != Logged::new(self.time, self.action)
    }

    pub(crate) fn is_borne_out_by(&self, outcome: &ActionOutcome) -> bool {
        self.cell.is_none_or(|cell| cell == outcome.cell)
            && self.moved_box.is_none_or(|moved| moved == outcome.moved_box)
            && self.saw.is_none_or(|saw| Some(saw) == outcome.saw)
            && self.crashed.unwrap_or(false) == outcome.crashed
    }
}

/// How far below a tick's start, in ticks, a timestamp may fall and still be that start, when it is `ticks` ticks in.
///
/// Engines keep time in single precision, where 39 ticks of 0.02 are 0.77999997. The time and the tick's length may
/// each be rounded to it, and again when printed, which is four errors of half an epsilon. The cap keeps a time that is
/// well inside a tick there, however long the log.
fn float_error(ticks: f64) -> f64 {
    (ticks * 2.0 * f64::from(f32::EPSILON)).clamp(1e-6, 0.1)
}

const LOG_FRAMES: &str = "log frame numbers instead, with a `tick_length` of 1";

impl Recording {
    /// A recording whose ticks last `tick_length`.
    pub fn new(tick_length: f64, actions: impl IntoIterator<Item = Logged>) -> Recording {
        Recording { format: first_format(), tick_length, actions: actions.into_iter().collect() }
    }

    /// The lowest format that holds it. One that was read in an unknown format keeps that, and so stays refused.
    fn written_format(&self) -> u32 {
        match self.format {
            1..=bounds::FORMAT if self.actions.iter().any(|logged| logged.action.bearing().is_some()) => 2,
            1..=bounds::FORMAT => 1,
            unknown => unknown,
        }
    }

    /// The statements, one a line, each with the index of the logged action that it stands for.
    pub(super) fn script(&self) -> Result<Vec<(Statement, Option<usize>)>, Diagnostic> {
        input::check_format(self.format)?;
        if !(self.tick_length.is_finite() && self.tick_length > 0.0) {
            return Err(Diagnostic::error(format!("`tick_length` must be more than 0, not {}", self.tick_length)));
        }
        let mut turns =
            (0..self.actions.len()).map(|index| Ok((self.turn(index)?, index))).collect::<Result<Vec<_>, _>>()?;
        turns.order();
        let mut script = Vec::new();
        let mut previous: Option<(u32, usize)> = None;
        for (turn, index) in turns {
            if let Some((_, other)) = previous.filter(|&(earlier, _)| earlier == turn) {
                let message = format!("{} and {} fall in the same tick", self.name(other), self.name(index));
                let rounded =
                    self.rounding_unit().filter(|&unit| [other, index].iter().any(|&it| self.falls_short(it, unit)));
                return Err(match rounded {
                    Some(unit) => {
                        Diagnostic::error(format!("{message}; the times look rounded to {unit}, so {LOG_FRAMES}"))
                    }
                    None => Diagnostic::error(message)
                        .with_help("a robot takes one action a tick; use a shorter `tick_length`"),
                });
            }
            match turn - previous.map_or(0, |(earlier, _)| earlier + 1) {
                0 => {}
                1 => script.push((Action::Sleep.into(), None)),
                gap => script.push((Statement::Repeat(gap, vec![Action::Sleep.into()]), None)),
            }
            script.push((self.actions[index].action.into(), Some(index)));
            previous = Some((turn, index));
        }
        Ok(script)
    }

    /// How many actions, sleeps included, come before the logged action `index`, which is checked on the way.
    fn turn(&self, index: usize) -> Result<u32, Diagnostic> {
        let logged = &self.actions[index];
        let turn = self.whole_ticks(logged.time);
        let flaw = if !(logged.time >= 0.0 && turn < f64::from(bounds::ENERGY)) {
            format!("must have a time from 0 up to the limit of {} ticks", bounds::ENERGY)
        } else if logged.moved_box.is_some() && !matches!(logged.action, Action::Grab | Action::Drop) {
            "can't have `moved_box`, which is for `grab` and `drop`".into()
        } else if logged.saw.is_some() && logged.action != Action::Look {
            "can't have `saw`, which is for `look`".into()
        } else {
            return Ok(turn as u32);
        };
        Err(Diagnostic::error(format!("{} {flaw}", self.name(index))))
    }

    fn whole_ticks(&self, time: f64) -> f64 {
        let ticks = time / self.tick_length;
        (ticks + float_error(ticks)).floor()
    }

    /// The last decimal place that the times use, such as 0.001, if that is fine enough to be meant for tick starts.
    fn rounding_unit(&self) -> Option<f64> {
        let has_places =
            |scale: f64| self.actions.iter().all(|logged| (logged.time * scale).round() / scale == logged.time);
        let scale = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6].into_iter().find(|&scale| has_places(scale))?;
        Some(1.0 / scale).filter(|&unit| unit <= self.tick_length / 4.0)
    }

    /// Whether the time of an action could be the start of the next tick, cut down to a multiple of `unit`.
    fn falls_short(&self, index: usize, unit: f64) -> bool {
        let time = self.actions[index].time;
        (self.whole_ticks(time) + 1.0) * self.tick_length - time < 0.999 * unit
    }

    /// Doubts a log in which every time could be a tick's start, rounded, so that some actions come a tick early.
    pub(super) fn warning(&self) -> Option<Diagnostic> {
        let unit = self.rounding_unit()?;
        let is_just_after = |time| time - self.whole_ticks(time) * self.tick_length <= unit / 2.0;
        let mut others = (0..self.actions.len()).filter(|&index| !is_just_after(self.actions[index].time));
        let early = others.clone().next().filter(|_| others.all(|index| self.falls_short(index, unit)))?;
        let message = format!("the times look rounded to {unit}, so {} may be read a tick early", self.name(early));
        Some(Diagnostic::warning(message).with_help(LOG_FRAMES))
    }

    pub(super) fn name(&self, index: usize) -> String {
        let Logged { time, action, .. } = self.actions[index];
        format!("actions[{index}] (`{action}` at time {time})")
    }
}
