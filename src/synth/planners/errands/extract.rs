//! Plan extraction: the courses of all timelines, with their sleeps, merged into one tree for each robot.

use itertools::Itertools;

use super::sketch::{Course, Sketch, Timeline};
use super::timetable::Timetable;
use crate::maze::geometry::Sight;
use crate::maze::lang::Action;
use crate::synth::plan::Piece;

/// A course, by its number in its timeline.
type Run<'s> = (&'s Timeline, usize);

/// What each of the first `robots` does.
pub(super) fn extract(sketch: &Sketch, timetable: &Timetable, robots: usize) -> Vec<Vec<Piece>> {
    let of_robot = |number| sketch.timelines.iter().filter_map(|timeline| child(timeline, None, number)).collect_vec();
    (0..robots).map(|number| tree(&of_robot(number), 0, timetable)).collect()
}

fn child(timeline: &Timeline, parent: Option<usize>, number: usize) -> Option<Run<'_>> {
    Some((timeline, timeline.courses.iter().positions(|course| course.parent == parent).nth(number)?))
}

fn course<'s>(&(timeline, number): &Run<'s>) -> &'s Course {
    &timeline.courses[number]
}

/// What `runs` do after their first `looks`, in which they have all seen the same.
fn tree(runs: &[Run], looks: usize, timetable: &Timetable) -> Vec<Piece> {
    let Some(first) = runs.first().map(course) else { return Vec::new() };
    let sight = |run: &Run, look: usize| course(run).looks.get(look).map(|&(_, sight)| sight);
    let fork = (looks..first.looks.len()).find(|&look| !runs.iter().map(|run| sight(run, look)).all_equal());
    let begin = looks.checked_sub(1).map_or(0, |last| first.looks[last].0);
    let end = fork.map_or(first.actions.len(), |look| first.looks[look].0);

    let mut sleeps = vec![0; first.actions.len()];
    for (before, count) in first.pauses.iter().flat_map(|pause| pause.sleeps(timetable)) {
        sleeps.get_mut(before).into_iter().for_each(|sleeps| *sleeps += count as usize);
    }
    let with_sleeps = |at: usize| std::iter::repeat_n(Action::Sleep, sleeps[at]).chain([first.actions[at]]);
    let mut pieces = (begin..end).flat_map(with_sleeps).map(Piece::Act).collect_vec();

    if let Some(look) = fork {
        let (open, closed): (Vec<_>, Vec<_>) = runs.iter().partition(|run| sight(run, look) == Some(Sight::Open));
        pieces.push(Piece::Fork { open: tree(&open, look + 1, timetable), closed: tree(&closed, look + 1, timetable) });
    } else if let Some(separation) = &first.copies {
        let copy = |number| runs.iter().filter_map(|&(timeline, at)| child(timeline, Some(at), number)).collect_vec();
        pieces.extend(separation.followed_by(&mut (0..).map(|number| tree(&copy(number), 0, timetable))));
    }
    pieces
}
