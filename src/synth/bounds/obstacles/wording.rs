//! Each proof as a sentence, in lower case and with no full stop.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::arrivals::Arrivals;
use super::flood::{Hindrance, NEVER, around};
use crate::base::limits::Stop;
use crate::base::text::and_list;
use crate::maze::geometry::Cell;
use crate::maze::level::Level;
use crate::maze::rules::terrain::{self, Condition};

/// Names what stopped the robots nearest to `target`.
pub(super) fn out_of_reach(Arrivals { problem, flood, .. }: &Arrivals, target: Cell) -> Result<String, Stop> {
    let level = problem.level;
    let (mut seen, mut queue) = (FxHashSet::from_iter([target]), VecDeque::from([target]));
    while let Some(cell) = queue.pop_front() {
        problem.meter.work(4)?;
        problem.meter.afford(seen.len() * 4 * size_of::<Cell>())?;
        if let Some(&(why, held_up_by)) = flood.barred.get(&cell) {
            let delay = held_up_by.filter(|_| matches!(why, Hindrance::Shut { .. } | Hindrance::Deadline { .. }));
            let delay = delay.map_or(String::new(), |delay| format!(", as {}", words(level, delay, cell)));
            return Ok(format!("the target at {target} is out of reach: {}{delay}", words(level, why, cell)));
        }
        let is_floor = |&next: &Cell| {
            let can_be_safe =
                level.tile(next).changes_at().is_some() || terrain::deadly(level, next, 0) != Condition::Fixed(true);
            can_be_safe && !problem.restriction.is_off_limits(next)
        };
        queue.extend(around(cell).into_iter().filter(is_floor).filter(|&next| seen.insert(next)));
    }
    Ok(format!("the target at {target} is out of reach: no open way leads there"))
}

/// The same, for the timeline in which nothing causes itself and the bits are `fixed`.
pub(super) fn lost_timeline(grounded: &Arrivals, fixed: &[(u32, bool)], target: Cell) -> Result<String, Stop> {
    let values: Vec<_> = fixed.iter().map(|&(bit, value)| format!("hidden bit {bit} is {}", u8::from(value))).collect();
    let when = if fixed.is_empty() { String::new() } else { format!("when {}, ", and_list(&values)) };
    let threat = match grounded.problem.analysis.can_go_back() {
        true => "; no robot can threaten a paradox to rule that timeline out",
        false => "",
    };
    Ok(format!("{when}{}{threat}", out_of_reach(grounded, target)?))
}

pub(super) fn untold(target: Cell, bit: u32) -> String {
    format!(
        "the target at {target} is out of reach: hidden bit {bit} can make the way deadly, and no robot that could get there can learn that bit in time"
    )
}

fn words(level: &Level, why: Hindrance, cell: Cell) -> String {
    let name = |signal| level.called("door", signal);
    match why {
        Hindrance::NoSource { door } => format!("no robot can get to what opens {} at {cell}", name(door)),
        Hindrance::Dark { door } => {
            format!("while {} at {cell} stays shut, no robot can get to what opens it", name(door))
        }
        Hindrance::Selves { door, needed, most, passes } => format!(
            "{} {} at {cell} takes {needed} selves at one tick, and there can be only {most}",
            if passes { "passing" } else { "opening" },
            name(door),
        ),
        Hindrance::Boxes { door, needed, from } => {
            let until =
                if from == NEVER { "there are never".into() } else { format!("before tick {from} there are not") };
            let boxes = if needed == 1 { "a box".into() } else { format!("{needed} boxes at once") };
            format!("{} takes {boxes}, and {until} enough in play", name(door))
        }
        Hindrance::Timer { signal } => {
            format!("{} runs out before the only robot can get to {cell}", level.called("signal", signal))
        }
        Hindrance::Unseen { bit } => {
            format!("hidden bit {bit} can make {cell} deadly, and no robot can see that bit first")
        }
        Hindrance::Fixed { bit } => format!("hidden bit {bit} makes {cell} deadly"),
        Hindrance::Shut { at, reached } => {
            format!("the door at {cell} shuts at tick {at}, and no robot gets there before tick {reached}")
        }
        Hindrance::Leaves => format!("a robot that steps on {cell} leaves the world"),
        Hindrance::Deadline { reached } => {
            format!("no robot gets to {cell} before tick {reached}, which is after the deadline")
        }
    }
}
