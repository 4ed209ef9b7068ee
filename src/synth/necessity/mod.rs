//! Asks of each mechanism of a level whether it can be won without it, by one restricted search for each.
//!
//! What it means to do without is defined in `problem::restriction`.

mod mechanisms;

use serde::{Deserialize, Serialize};

use super::portfolio;
use super::problem::mechanism::Mechanism;
use super::problem::options::Options;
use super::problem::outcome::{Outcome, Solution};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter, Stop};
use crate::maze::level::Level;

/// What each round divides the time that is left by. The first settles the quick ones, so that the rest get more each.
const THRIFT_BY_ROUND: [usize; 2] = [4, 1];

/// What a level's mechanisms are good for. See [`shortcuts`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Shortcuts {
    /// The search for any program at all. Unless it has found one, there are no `needs`.
    pub whole: Outcome,
    /// One for going back in time, for the last rewind, and for each signal, each box, and each sort of portal, time
    /// tile and timed door, as far as the level has them.
    pub needs: Vec<Need>,
}

/// Whether one mechanism is needed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Need {
    /// The mechanism.
    pub mechanism: Mechanism,
    /// What it is called in the level, such as "more than 2 rewinds". The wording may change between versions.
    pub name: String,
    /// True by a proof, false by a `shortcut`, and otherwise unknown.
    #[serde(rename = "needed")]
    pub is_needed: Option<bool>,
    /// A program that wins without it.
    pub shortcut: Option<Solution>,
    /// Why it is needed, if a sentence can say so.
    pub obstacle: Option<String>,
    /// The limit that left it unknown, if one did.
    pub stopped: Option<Stop>,
}

/// Tells for each mechanism of `level` whether it is needed: by a program that does without, or by a proof.
///
/// The mechanisms share the time-out, so that a hard one doesn't use up the others' time. A limit is an error only if
/// it is reached before the level is won at all.
///
/// ```
/// use novikov::{Level, Limits, solve};
///
/// // There is a way round door 1, but not round door 0.
/// let level = Level::parse("$R:20,+:0,[:0,+:1,[:1,@\n#,#,#,.,.,.")?;
/// let needs = solve::shortcuts(&level, &Limits::default())?.needs;
/// assert_eq!((needs[0].name.as_str(), needs[0].is_needed), ("signal 0", Some(true)));
/// assert_eq!((needs[1].name.as_str(), needs[1].is_needed), ("signal 1", Some(false)));
/// # Ok::<(), novikov::Error>(())
/// ```
pub fn shortcuts(level: &Level, limits: &Limits) -> Result<Shortcuts, Error> {
    let meter = Meter::start(limits);
    let whole = portfolio::solve(level, &Options::default().hasty(), &meter, &mut |_| {})?;
    let mechanisms = whole.solution().map_or(Vec::new(), |_| Mechanism::all_of(level));
    let mut needs: Vec<_> = mechanisms.into_iter().map(|mechanism| Need::unknown(mechanism, level)).collect();
    for thrift in THRIFT_BY_ROUND {
        let open: Vec<_> = needs.iter_mut().filter(|need| matches!(need.stopped, Some(Stop::Timeout { .. }))).collect();
        for (shares, need) in (1..=open.len()).rev().zip(open) {
            need.settle(level, &meter.with_share_of_time(shares * thrift))?;
        }
    }
    Ok(Shortcuts { whole, needs })
}

impl Need {
    fn unknown(mechanism: Mechanism, level: &Level) -> Need {
        let name = mechanism.describe(level);
        Need { mechanism, name, is_needed: None, shortcut: None, obstacle: None, stopped: Some(Stop::TIMEOUT) }
    }

    fn settle(&mut self, level: &Level, meter: &Meter) -> Result<(), Error> {
        let options = Options::default().hasty().without(self.mechanism.clone());
        self.stopped = None;
        match meter.poll().map_err(Error::from).and_then(|()| portfolio::solve(level, &options, meter, &mut |_| {})) {
            Ok(Outcome::Solved(shortcut)) => (self.is_needed, self.shortcut) = (Some(false), Some(shortcut)),
            Ok(Outcome::Impossible) => {
                (self.is_needed, self.obstacle) =
                    (Some(true), portfolio::obstacle(level, &options, meter).ok().flatten());
            }
            Ok(Outcome::Undecided) => {}
            Err(Error::Stopped(stop)) => self.stopped = Some(stop),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
