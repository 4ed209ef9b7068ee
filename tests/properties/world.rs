//! The indexed look-ups for a front-end agree with a plain scan of the steps.

use novikov::{Cell, Ending, Fact, Heading, Presence, Sight, Tick, Tile, Timeline};

use crate::common::generate::cases;
use crate::common::oracle::{cells, turned};
use crate::for_timelines;

/// A robot at one tick. One that jumps in time has a moment at each end of the jump.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Moment {
    tick: Tick,
    step: Option<usize>,
    generation: u32,
    cell: Cell,
    via: Option<Cell>,
    heading: Heading,
    energy: u32,
    holding: bool,
    ending: Option<Ending>,
}

/// Moments in the order lived, each with whether the robot got there by a jump in time.
type Life = [(Moment, bool)];

fn lives(timeline: &Timeline) -> Vec<Vec<(Moment, bool)>> {
    let mut lives: Vec<Vec<(Moment, bool)>> = Vec::new();
    for robot in timeline.robots() {
        let novikov::Pose { tick, cell, heading, energy, .. } = robot.first;
        let mut now =
            Moment { tick, step: None, generation: 0, cell, via: None, heading, energy, holding: false, ending: None };
        let mut life = Vec::new();
        match robot.copied_from {
            None => life.push((now, false)),
            Some(from) => {
                let (original, _) = lives[from.robot].iter().find(|(at, _)| at.step == Some(from.step)).unwrap();
                now.generation = original.generation;
            }
        }
        let numbers = robot.steps.iter().enumerate().flat_map(|(at, step)| (0..=step.repeats).map(move |_| at));
        for (number, step) in numbers.zip(robot.actions()) {
            let novikov::Step { tick, cell, heading, energy, holding, .. } = step;
            now = Moment { tick, step: Some(number), cell, via: None, heading, energy, holding, ..now };
            match step.jump {
                Some(jump) if jump.tick != tick => {
                    life.push((now, false));
                    now.generation += u32::from(jump.tick < tick);
                    life.push((Moment { tick: jump.tick, cell: jump.cell, ..now }, true));
                }
                Some(jump) if jump.cell != cell => {
                    life.push((Moment { cell: jump.cell, via: Some(cell), ..now }, false))
                }
                _ => life.push((now, false)),
            }
        }
        life.last_mut().unwrap().0.ending = Some(robot.ending);
        lives.push(life);
    }
    lives
}

/// Each self at `tick`: its robot, its moment, and the rest of its life.
fn scan(lives: &[Vec<(Moment, bool)>], tick: Tick) -> Vec<(usize, Moment, &Life)> {
    let moments = lives.iter().enumerate().flat_map(|(robot, life)| {
        life.iter().enumerate().map(move |(at, &(moment, _))| (robot, moment, &life[at + 1..]))
    });
    moments.filter(|(_, moment, _)| moment.tick == tick).collect()
}

fn moment(presence: Presence, tick: Tick) -> Moment {
    let Presence { step, generation, cell, via, heading, energy, holding, ending, .. } = presence;
    Moment { tick, step, generation, cell, via, heading, energy, holding, ending }
}

#[test]
fn the_selves_at_a_tick_are_those_that_a_scan_finds() {
    for_timelines(600, cases(), |timeline| {
        let lives = lives(timeline);
        let ticks = || lives.iter().flatten().map(|(moment, _)| moment.tick);
        let (first, last) = (ticks().min().unwrap(), ticks().max().unwrap());
        assert_eq!(timeline.ticks(), first..=last);
        for tick in first - 2..=last + 2 {
            let comes_back = |rest: &Life| rest.iter().any(|(later, _)| later.tick <= tick);
            let scanned: Vec<_> =
                scan(&lives, tick).into_iter().map(|(robot, now, rest)| (robot, now, comes_back(rest))).collect();
            let selves = timeline.world_at(tick).selves;
            let found: Vec<_> = selves.iter().map(|&own| (own.robot, moment(own, tick), own.ghost)).collect();
            assert_eq!(found, scanned, "at tick {tick}");
        }
    });
}

#[test]
fn a_self_glides_to_its_next_cell_and_never_across_a_jump() {
    for_timelines(400, cases(), |timeline| {
        let lives = lives(timeline);
        for tick in timeline.ticks() {
            let (glides, scanned) = (timeline.positions_at(tick as f64 + 0.25), scan(&lives, tick));
            assert_eq!(glides.len(), scanned.len());
            for (glide, (_, now, rest)) in glides.iter().zip(scanned) {
                let next = rest.first().filter(|(_, jumped)| !jumped).map_or(now, |&(next, _)| next);
                let walks_to = if next == now { now.cell } else { next.via.unwrap_or(next.cell) };
                let (dx, dy) = (f64::from(walks_to.x - now.cell.x), f64::from(walks_to.y - now.cell.y));
                assert!(dx.abs() + dy.abs() <= 1.0);
                assert_eq!(moment(glide.from, tick), now);
                assert_eq!((glide.x, glide.y), (f64::from(now.cell.x) + dx / 4.0, f64::from(now.cell.y) + dy / 4.0));

                let quarters = |from, to| (0..4).find(|&quarters| turned(from, quarters) == to).unwrap();
                let swing = [0.0, 22.5, 45.0, -22.5][quarters(now.heading, next.heading)];
                let degrees = 90.0 * quarters(Heading::Right, now.heading) as f64 + swing;
                assert_eq!(glide.degrees, degrees.rem_euclid(360.0));
            }
        }
    });
}

#[test]
fn doors_signals_targets_and_the_clock_follow_the_facts() {
    for_timelines(300, cases(), |timeline| {
        let level = timeline.level();
        for tick in timeline.ticks() {
            let world = timeline.world_at(tick);
            let on = |signal| timeline.fact(Fact::Signal { signal, tick }).unwrap();
            assert_eq!(world.signals, (0..4).filter(|&signal| on(signal)).collect::<Vec<_>>());
            assert_eq!(world.time_left, level.deadline().map(|deadline| deadline - tick));

            let plain = |open| (Some(open), Some(if open { Sight::Open } else { Sight::Closed }));
            let door = |(cell, tile)| {
                let state = match tile {
                    Tile::OpeningDoor { signal } => plain(on(signal)),
                    Tile::ClosingDoor { signal } => plain(!on(signal)),
                    Tile::OpeningTimedDoor { tick: from } => plain(tick >= from),
                    Tile::ClosingTimedDoor { tick: from } => plain(tick < from),
                    Tile::HiddenDoor { bit, when_0, when_1 } => {
                        let value = timeline.fact(Fact::Bit { bit });
                        let [a, b] = [false, true].map(|guess| if value.unwrap_or(guess) { when_1 } else { when_0 });
                        ((a.deadly == b.deadly).then_some(!a.deadly), (a.looks == b.looks).then_some(a.looks))
                    }
                    _ => return None,
                };
                Some((cell, state))
            };
            let doors: Vec<_> = world.doors.iter().map(|door| (door.cell, (door.open, door.looks))).collect();
            assert_eq!(doors, cells(level).filter_map(door).collect::<Vec<_>>());

            let stood_on = |cell| {
                timeline.robots().iter().any(|robot| {
                    let crashed = matches!(robot.ending, Ending::Crashed { .. });
                    let mut stands = robot.actions().take(robot.actions().count() - usize::from(crashed));
                    stands.any(|step| step.cell == cell && step.tick <= tick)
                })
            };
            let mut hit: Vec<_> =
                cells(level).filter(|&(cell, tile)| tile == Tile::Target && stood_on(cell)).map(|at| at.0).collect();
            hit.sort();
            assert_eq!(world.targets_hit, hit);
        }
    });
}
