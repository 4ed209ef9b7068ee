//! Which robot to tell a loss by.

use crate::maze::analysis;
use crate::maze::level::Tile;
use crate::maze::rules::action::Hazard;
use crate::maze::timeline::{Ending, Robot, StepId, Timeline};

/// The robot whose crash or fault comes first, unless that may be the result of another's.
///
/// Without time travel, the first has no other for its cause. With it, a robot may crash early because one that crashes
/// later never comes back to help. So a crash that no other robot can have had a part in goes before the rest.
pub(crate) fn leading_crash(timeline: &Timeline) -> Option<usize> {
    let (level, robots) = (timeline.level(), timeline.robots());
    let losers: Vec<usize> = (0..robots.len()).filter(|&robot| robots[robot].ending.loses()).collect();
    let may_be_a_result = |robot: usize| {
        let mut life = StepId { robot, step: usize::MAX }.earlier_steps(robots);
        matches!(robots[robot].ending, Ending::Crashed { hazard: Hazard::Door | Hazard::Box | Hazard::Clash })
            || life.any(|step| {
                let ahead = level.tile(step.landing().0.ahead(step.heading));
                let can_vary =
                    level.has_boxes() || matches!(ahead, Tile::OpeningDoor { .. } | Tile::ClosingDoor { .. });
                (step.saw.is_some() || step.bumped) && can_vary
            })
    };
    let goes_back = losers.len() > 1 && analysis::allows_paradox(level);
    let last_tick = |robot: usize| robots[robot].steps.last().map_or(robots[robot].first.tick, |step| step.tick);
    losers.into_iter().min_by_key(|&robot| (goes_back && may_be_a_result(robot), last_tick(robot)))
}

/// The robot of the [leading crash](leading_crash), or else the one that ends nearest to the first missed target.
pub(crate) fn failing_robot(timeline: &Timeline) -> Option<usize> {
    leading_crash(timeline).or_else(|| {
        let target = *timeline.missed_targets().first()?;
        let lives = timeline.robots().iter().enumerate();
        let ends = lives.filter(|(_, robot)| !matches!(robot.ending, Ending::Merged { .. }));
        let last_cell = |robot: &Robot| robot.steps.last().map_or(robot.first.cell, |step| step.landing().0);
        ends.min_by_key(|(_, robot)| last_cell(robot).distance(target)).map(|(number, _)| number)
    })
}
