//! The features that have a name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::diagnostic::{Diagnostic, nearest, quoted};

macro_rules! features {
    ($($variant:ident $name:literal $meaning:literal,)*) => {
        /// Something that can happen in a case. It parses from, and displays as, a name such as `blocked-ghost`.
        ///
        /// A trigger, a box or a gate counts only where it *decides* something: without it, some robot would have
        /// read a door or a cell otherwise.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Feature {
            $(#[doc = $meaning] $variant,)*
        }

        impl Feature {
            /// Every feature.
            pub const ALL: &[Feature] = &[$(Feature::$variant),*];

            /// Its name.
            pub fn name(self) -> &'static str {
                match self {
                    $(Feature::$variant => $name,)*
                }
            }

            /// What it means, in a sentence.
            pub fn meaning(self) -> &'static str {
                match self {
                    $(Feature::$variant => $meaning,)*
                }
            }
        }
    };
}

features! {
    Win "win" "There is a timeline, and all are won.",
    Lose "lose" "Some timeline is lost.",
    Paradox "paradox" "There is no timeline.",
    SeveralTimelines "several-timelines" "There is more than one timeline.",
    Loop "loop" "Two timelines differ though no hidden bit does, so something causes itself.",
    LaterCause "later-cause" "What a robot reads is decided by what it does later in its life.",
    BlockedGhost "blocked-ghost" "A later self stops an earlier one, or takes its box.",
    DeadBranch "dead-branch" "A conditional is tested, but its body runs in no timeline.",
    MissedTarget "missed-target" "A timeline is lost only because a target is missed.",
    Crash "crash" "A robot walks into something deadly.",
    Crush "crush" "A door closes, or a box is dropped, on a robot that stays where it is.",
    Survivor "survivor" "A robot goes on after another has crashed or faulted.",
    Meeting "meeting" "A robot meets another, or itself, on a cell or straight ahead.",
    Idling "idling" "A robot idles after its program is over.",
    Look "look" "A robot looks.",
    LookAfterJump "look-after-jump" "A robot looks in the action in which it jumps, and sees what it would not have before.",
    Branch "branch" "The latest look decides a robot's next action.",
    StaleLook "stale-look" "A look decides an action after the robot has moved or jumped, or the view has changed.",
    InitialLook "initial-look" "A conditional decides an action before any look.",
    ControlFlow "control-flow" "A robot runs a loop, a function or `stop`.",
    Fault "fault" "A robot faults.",
    Stall "stall" "A program would run for ever without an action.",
    TimedDoor "timed-door" "A robot meets a timed door just before or just after it changes.",
    DoorChange "door-change" "A robot meets a signal door just before or just after it changes.",
    HiddenBit "hidden-bit" "A robot meets a hidden bit.",
    SharedBit "shared-bit" "One hidden bit is met twice.",
    UnmetBit "unmet-bit" "A robot meets a hidden door in a way that its bit has no say in.",
    Button "button" "A button decides something.",
    TimedButton "timed-button" "A timed button decides something.",
    OnToggle "on-toggle" "An on toggle decides something.",
    OffToggle "off-toggle" "An off toggle decides something.",
    Switch "switch" "A switch decides something.",
    Plate "plate" "A held box on a plate decides something.",
    InertTrigger "inert-trigger" "A trigger would decide something, but doesn't act: a switch under a robot that stays, say.",
    Tie "tie" "Two triggers act on one signal in one tick, and which of them wins decides something.",
    TickOrder "tick-order" "A robot acts on a latch twice, in another order than the clock's, and that decides something.",
    Gate "gate" "A plain gate decides something.",
    LatchingGate "latching-gate" "A latching gate decides something.",
    GateInput "gate-input" "One of a gate's `all` inputs keeps it from holding, and that decides something.",
    NoneInput "none-input" "A gate's `none` input decides something.",
    TimePortal "time-portal" "A time portal moves a robot.",
    TimeGate "time-gate" "A time gate moves a robot.",
    Portal "portal" "A portal moves a robot.",
    NoDestination "no-destination" "A robot enters a portal that has no destination.",
    Copy "copy" "A portal copies a robot.",
    Merge "merge" "Two copies come to be in the same state.",
    Rewind "rewind" "A robot rewinds.",
    Record "record" "A robot rewinds to where it ran `record`.",
    SpareRewind "spare-rewind" "A robot runs `rewind` with none left.",
    Grab "grab" "A robot picks up a box.",
    Drop "drop" "A robot puts down a box.",
    FailedReach "failed-reach" "A `grab` or a `drop` moves nothing.",
    MovedBox "moved-box" "Taking a box or putting it down decides something.",
    BoxThroughTime "box-through-time" "A held box goes through time.",
    BoxLoop "box-loop" "A box has no origin: the robot that takes it puts it there.",
    LostBox "lost-box" "A robot takes its box out of the world.",
    Clash "clash" "Two robots, or two selves, reach for one cell in one tick.",
    NearClash "near-clash" "Two robots reach for one cell, but a tick apart, or where no box can be.",
    Bump "bump" "A robot bumps.",
    Compass "compass" "A compass move turns a robot.",
    Deadline "deadline" "The deadline ends a robot that has energy left, or a jump back saves it.",
    LateLanding "late-landing" "A robot jumps to the deadline, or past it.",
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Feature {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Feature, Diagnostic> {
        Feature::ALL.iter().copied().find(|feature| feature.name() == text).ok_or_else(|| {
            let names: Vec<_> = Feature::ALL.iter().map(|feature| feature.name()).collect();
            let help = match nearest(text, names.iter().copied()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("the features are {}", names.join(", ")),
            };
            Diagnostic::error(format!("{} is no feature", quoted(text))).with_help(help)
        })
    }
}

impl Serialize for Feature {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Feature {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Feature, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(feature = "schemars")]
impl schemars::JsonSchema for Feature {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Feature".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "Something that can happen in a case.",
            "type": "string",
            "enum": Feature::ALL,
        })
    }
}
