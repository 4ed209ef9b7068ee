//! What a front-end draws.

use novikov::{Cell, Timeline};

use crate::only;

/// Each self at `tick`: its column, its generation, and whether it is a ghost.
fn selves(timeline: &Timeline, tick: i64) -> Vec<(i32, u32, bool)> {
    timeline.world_at(tick).selves.iter().map(|own| (own.cell.x, own.generation, own.ghost)).collect()
}

fn columns(timeline: &Timeline, time: f64) -> Vec<f64> {
    timeline.positions_at(time).iter().map(|glide| glide.x).collect()
}

#[test]
fn ghosts_are_told_from_the_present_self() {
    let level = "rewinds = 2\ndeadline = 5\nmap = '. . $R:20 . .'";
    let timeline = only(level, "fd; fd; rewind; lt; lt; fd; rewind;");
    assert_eq!(selves(&timeline, 3), [(4, 0, true), (1, 1, true), (2, 2, false)]);
    assert_eq!(selves(&timeline, 5), [(2, 2, false)]);
    assert_eq!(selves(&timeline, -1), []);
    assert_eq!([0, 3, 5, 9].map(|tick| timeline.world_at(tick).time_left), [5, 2, 0, 0].map(Some));
}

#[test]
fn a_self_from_before_the_record_is_no_ghost() {
    let timeline = only("rewinds = 1\nmap = '$R:5 . . .'", "fd; record; fd; rewind;");
    assert_eq!(selves(&timeline, 1), [(1, 0, false)]);
    assert_eq!(selves(&timeline, 3), [(2, 0, true), (1, 1, false)]);
}

#[test]
fn a_box_carried_back_is_held_beside_itself() {
    let timeline = only("rewinds = 1\nmap = '$R:4 %'", "sleep; grab; rewind;");
    let world = timeline.world_at(1);
    assert_eq!(world.boxes, [Cell::new(1, 0)]);
    assert_eq!(world.selves.iter().map(|own| own.holding).collect::<Vec<_>>(), [false, true]);
    assert_eq!(timeline.world_at(2).boxes, []);
}

#[test]
fn a_timed_door_counts_down() {
    let timeline = only("$R:1,(:5", "");
    let door = |tick| timeline.world_at(tick).doors[0];
    assert_eq!((door(2).open, door(2).changes_in), (Some(false), Some(3)));
    assert_eq!((door(5).open, door(5).changes_in), (Some(true), None));
}

#[test]
fn a_robot_glides_into_a_portal_and_on_from_its_destination() {
    let timeline = only("$R:2,A,0,0,a,@", "fd; fd;");
    assert_eq!([0.0, 0.75, 1.0, 1.5, 2.5].map(|time| columns(&timeline, time)), [[0.0], [0.75], [4.0], [4.5], [5.0]]);
    assert_eq!(timeline.world_at(1).selves[0].via, Some(Cell::new(1, 0)));
    assert_eq!(columns(&timeline, 3.0), [0.0; 0]);
}

#[test]
fn nobody_is_in_the_ticks_that_a_jump_skips() {
    let timeline = only("$R:2,>:1000000000,@", "fd; fd;");
    assert_eq!(timeline.ticks(), 0..=1_000_000_001);
    assert_eq!(columns(&timeline, 1.5), [1.0]);
    assert_eq!(selves(&timeline, 500), []);
    assert_eq!(columns(&timeline, 1_000_000_000.5), [1.5]);
}
