//! One-line accounts of verdicts and timelines.

use crate::maze::check::{self, Culprit, Discrepancy, Report, Verdict};
use crate::maze::geometry::Sight;
use crate::maze::lang::{Action, ActionOutcome, Fault, Idle};
use crate::maze::rules::action::Hazard;
use crate::maze::timeline::{Ending, Robot, Timeline};

/// Why the verdict is what it is, in one line.
pub fn reason(report: &Report) -> String {
    match (report.verdict, &report.witness, &report.discrepancy) {
        (Verdict::Win, ..) => "in every timeline, each target is reached and no robot is harmed".into(),
        (_, Some(lost), _) if lost.program().recording().is_some() => {
            format!("the recording is consistent, but {}", summary(lost))
        }
        (_, Some(lost), _) => format!("there is a timeline in which {}", summary(lost)),
        (_, _, Some(discrepancy)) => describe_discrepancy(discrepancy),
        _ => "no run is consistent with itself: each one changes a past that it depends on".into(),
    }
}

/// How a timeline is won or lost, in one line.
pub fn summary(timeline: &Timeline) -> String {
    let robots = timeline.robots();
    let name = |number| if robots.len() == 1 { "the robot".into() } else { format!("robot {number}") };
    if let Some(number) = check::leading_crash(timeline) {
        let others = match robots.iter().filter(|robot| robot.ending.loses()).count() - 1 {
            0 => String::new(),
            1 => ", and 1 more robot comes to harm".into(),
            count => format!(", and {count} more robots come to harm"),
        };
        return format!("{} {}{others}", name(number), mishap(&robots[number], timeline));
    }
    let missed = match timeline.missed_targets() {
        [] => return "each target is reached and no robot is harmed".into(),
        [only] => format!("the target at {only} is never reached"),
        [first, rest @ ..] => format!("the target at {first} and {} more are never reached", rest.len()),
    };
    let why = match robots {
        [Robot { idle: Some(Idle::Stalled), .. }] => ": the program stalls, looping without an action",
        [Robot { idle: Some(_), .. }] if timeline.program().recording().is_some() => ": the recording ends first",
        [Robot { idle: Some(_), .. }] => ": the program ends first",
        [Robot { ending: Ending::Spent, .. }] => ": the robot runs out of energy",
        [Robot { ending: Ending::Deadline, .. }] => ": the deadline comes first",
        [Robot { ending: Ending::Left, .. }] => ": the robot takes a portal that leads nowhere",
        _ => "",
    };
    missed + why
}

fn mishap(robot: &Robot, timeline: &Timeline) -> String {
    let (level, program) = (timeline.level(), timeline.program());
    match (robot.ending, robot.steps.last()) {
        (Ending::Crashed { hazard }, Some(step)) => {
            let what = match (hazard, step.enters()) {
                (Hazard::Wall, _) => "walks into a wall",
                (Hazard::Lava, _) => "walks into lava",
                (Hazard::Door, true) => match level.tile(step.cell).looks_when_deadly() {
                    Some(Sight::Closed) => "walks into a closed door",
                    Some(Sight::Open) => "walks into the lava of a hidden door",
                    None => "walks into a hidden door that is deadly either way",
                },
                (Hazard::Door, _) => "is crushed by a door",
                (Hazard::Box, true) => "walks into a box",
                (Hazard::Box, _) => "is crushed by a box",
                (Hazard::Clash, _) => "reaches for the same cell as another robot or self, and crashes",
            };
            let line = step.span.map_or(String::new(), |span| format!(" ({})", program.cite(span)));
            format!("{what} at {} at tick {}{line}", step.cell, step.tick)
        }
        (Ending::Faulted { fault: Fault::UndefinedFunction, span }, _) => {
            format!("calls a function before defining it (line {})", span.line)
        }
        (Ending::Faulted { span, .. }, _) => format!("runs `break` or `continue` in no loop (line {})", span.line),
        (Ending::Deadline, _) => "reaches the deadline".into(),
        (Ending::Left, _) => "takes a portal that leads nowhere".into(),
        _ => "runs out of energy".into(),
    }
}

fn name_action(culprit: &Culprit) -> String {
    let robot = if culprit.robot > 0 { format!(" of robot {}", culprit.robot) } else { String::new() };
    let who = format!("self {}{robot}", culprit.generation.saturating_sub(culprit.stays) + 1);
    match culprit.index.zip(culprit.logged) {
        Some((index, logged)) => format!("the `{}` of {who} (actions[{index}], time {})", logged.action, logged.time),
        None => format!("the wait of {who}"),
    }
}

fn describe_outcome(outcome: &ActionOutcome, action: Option<Action>) -> String {
    match (outcome, action) {
        (ActionOutcome { crashed: true, cell, .. }, _) => format!("ends in a crash at {cell}"),
        (ActionOutcome { saw: Some(Sight::Open), cell, .. }, _) => format!("sees open from {cell}"),
        (ActionOutcome { saw: Some(Sight::Closed), cell, .. }, _) => format!("sees closed from {cell}"),
        (ActionOutcome { moved_box: true, cell, .. }, Some(Action::Grab)) => format!("gets a box, standing at {cell}"),
        (ActionOutcome { cell, .. }, Some(Action::Grab)) => format!("gets no box, standing at {cell}"),
        (ActionOutcome { moved_box: true, cell, .. }, Some(Action::Drop)) => {
            format!("puts a box down, standing at {cell}")
        }
        (ActionOutcome { cell, .. }, Some(Action::Drop)) => format!("puts no box down, standing at {cell}"),
        (ActionOutcome { cell, .. }, _) => format!("ends safely at {cell}"),
    }
}

fn describe_discrepancy(discrepancy: &Discrepancy) -> String {
    let Discrepancy { action, outcome, fact, signal_name, changed_by, ended } = discrepancy;
    let (name, tick) = (name_action(action), action.tick);
    let Some(outcome) = outcome else {
        let how = match ended {
            Some(Ending::Spent) => "runs out of energy",
            Some(Ending::Deadline) => "reaches the deadline",
            Some(Ending::Crashed { .. }) => "crashes",
            _ => "leaves the world",
        };
        return format!("{name} never happens: the robot {how} at tick {tick}");
    };
    let logged_action = action.logged.map(|logged| logged.action);
    let result = describe_outcome(outcome, logged_action);
    let cause = match (fact, changed_by) {
        (Some(claim), Some(influence)) => {
            let (by, tick) = (name_action(&influence.by), influence.by.tick);
            format!("{}, because of {by} at {} at tick {tick}", claim.in_words(signal_name.as_deref()), influence.cell)
        }
        (Some(claim), None) => {
            format!("{}, and nothing in the recording changes that", claim.in_words(signal_name.as_deref()))
        }
        (None, _) if logged_action == Some(Action::Grab) && action.holding => "its hands are already full".into(),
        (None, _) if logged_action == Some(Action::Drop) && !action.holding => "its hands are empty".into(),
        (None, _) => "the level allows no other outcome".into(),
    };
    let conflict = match action.logged.is_some_and(|logged| logged.has_outcome()) {
        true => "which is not what the player saw",
        false => "so the rest can't turn out as the player saw it",
    };
    format!("at tick {tick}, {name} {result}, {conflict}: {cause}")
}
