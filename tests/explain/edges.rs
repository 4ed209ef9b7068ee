//! Every node and edge of a causal graph is borne out by the replayed timeline.

use std::cell::RefCell;
use std::collections::HashSet;

use novikov::explain::petgraph::Direction::Incoming;
use novikov::explain::petgraph::algo::has_path_connecting;
use novikov::explain::{self, CausalGraph, Event, Kind, Link};
use novikov::{Action, Cell, Ending, Fact, Hazard, Level, Limits, Program, Sight, Step, Tick, Tile, Timeline, Verdict};

use crate::common::generate::{cases, for_all};
use crate::common::oracle;
use crate::{bundled, explained};

fn step_of<'t>(timeline: &'t Timeline, event: &Event) -> &'t Step {
    let at = event.step.expect("the event has a step");
    &timeline.robots()[at.robot].steps[at.step]
}

fn check_node(timeline: &Timeline, event: &Event) -> bool {
    let (level, step) = (timeline.level(), || step_of(timeline, event));
    let stands = || (Some(step().cell), Some(step().tick), step().span) == (event.cell, event.tick, event.span);
    let robot = || &timeline.robots()[event.actor.expect("the event has a self").robot];
    let has_box = |cell, before: Tick| timeline.fact(Fact::Box { cell, tick: step().tick - before }) == Some(true);
    match event.kind {
        Kind::Start { copy, .. } => (robot().copied_from.is_some(), Some(robot().first.cell)) == (copy, event.cell),
        Kind::Look { ahead, tile, saw, .. } => step().saw == Some(saw) && level.tile(ahead) == tile,
        Kind::Branch { tests, .. } => {
            let span = event.span.expect("a branch has a span");
            let keyword = &timeline.program().source()[span.start as usize..span.end as usize];
            keyword == if tests == Sight::Open { "ifOpen" } else { "ifClosed" }
        }
        Kind::Passage { tile, .. } | Kind::Trigger { tile, .. } => stands() && level.tile(step().cell) == tile,
        Kind::Bump { ahead, tile, .. } => {
            stands()
                && step().bumped
                && ahead == oracle::ahead(step().cell, step().heading)
                && level.tile(ahead) == tile
        }
        Kind::Jump { by, to, arrives, .. } => {
            stands() && step().jump.as_ref().is_some_and(|jump| (jump.by, jump.cell, jump.tick) == (by, to, arrives))
        }
        Kind::Reach { .. } => stands() && matches!(step().action, Action::Grab | Action::Drop),
        Kind::Grab { ahead, .. } => stands() && step().holding && has_box(ahead, 1) && !has_box(ahead, 0),
        Kind::Drop { ahead, .. } => stands() && !step().holding && !has_box(ahead, 1) && has_box(ahead, 0),
        Kind::Target => stands() && level.tile(step().cell) == Tile::Target,
        Kind::Idle { why } => robot().idle == Some(why),
        Kind::End { ending } => robot().ending == ending,
        Kind::Latch { signal, set } => !set || is_on(timeline, signal, event),
        Kind::Fact { fact, value } | Kind::Absence { fact, value } => timeline.fact(fact) == Some(value),
        Kind::Missed => timeline.missed_targets().iter().any(|&cell| Some(cell) == event.cell),
        _ => false,
    }
}

fn is_on(timeline: &Timeline, signal: u32, at: &Event) -> bool {
    timeline.fact(Fact::Signal { signal, tick: at.tick.expect("the event has a tick") }) == Some(true)
}

/// Whether `fact` has its value at every tick since `event`, and had the other just before.
fn changed_at(timeline: &Timeline, event: &Event, fact: Fact, value: bool) -> bool {
    let (Fact::Box { cell, tick: now }, Some(then)) = (fact, event.tick) else { return false };
    (then - 1..=now).all(|tick| timeline.fact(Fact::Box { cell, tick }) == Some(value == (tick >= then))) && then <= now
}

/// The cell that the event meets, and whether it is found blocked.
fn meeting(event: &Event) -> Option<(Cell, bool)> {
    match event.kind {
        Kind::Look { ahead, saw, .. } => Some((ahead, saw == Sight::Closed)),
        Kind::Bump { ahead, .. } => Some((ahead, true)),
        Kind::Passage { .. } => Some((event.cell?, false)),
        Kind::End { ending: Ending::Crashed { hazard: Hazard::Door | Hazard::Box } } => Some((event.cell?, true)),
        _ => None,
    }
}

fn controls(timeline: &Timeline, fact: Fact, value: bool, effect: &Event) -> bool {
    let Some((place, blocked)) = meeting(effect) else { return false };
    let is_now = fact.tick() == effect.tick;
    match (fact, timeline.level().tile(place)) {
        (Fact::Signal { signal, .. }, Tile::OpeningDoor { signal: own }) => is_now && signal == own && value != blocked,
        (Fact::Signal { signal, .. }, Tile::ClosingDoor { signal: own }) => is_now && signal == own && value == blocked,
        (Fact::Bit { bit }, Tile::HiddenDoor { bit: own, when_0, when_1 }) => {
            let face = if value { when_1 } else { when_0 };
            let is_look = matches!(effect.kind, Kind::Look { .. });
            let fits_a_bump = !matches!(effect.kind, Kind::Bump { .. }) || face.looks == Sight::Closed;
            bit == own && fits_a_bump && blocked == if is_look { face.looks == Sight::Closed } else { face.deadly }
        }
        (Fact::Box { cell, .. }, _) => is_now && cell == place && value == blocked,
        _ => false,
    }
}

fn check_edge(timeline: &Timeline, cause: &Event, link: Link, effect: &Event) -> bool {
    let (level, same_tick) = (timeline.level(), cause.tick == effect.tick);
    let driven = match effect.kind {
        Kind::Fact { fact: Fact::Signal { signal, .. }, value } | Kind::Latch { signal, set: value } => {
            Some((signal, value))
        }
        _ => None,
    };
    match (cause.kind, link, effect.kind) {
        (_, Link::Order, Kind::Start { copy: true, .. }) => {
            effect.actor.is_some_and(|actor| timeline.robots()[actor.robot].copied_from == cause.step)
        }
        (_, Link::Order, _) => {
            let (first, second) = (cause.actor.expect("a self"), effect.actor.expect("a self"));
            first.robot == second.robot && cause.step <= effect.step && cause.goes_back() == (first != second)
        }
        (Kind::Trigger { signal, tile, until, .. }, Link::Trigger, kind) => {
            let does = match (tile, kind) {
                (Tile::OnToggle { .. }, Kind::Latch { set, .. }) => set,
                (Tile::OffToggle { .. }, Kind::Latch { set, .. }) => !set,
                (Tile::Switch { .. }, Kind::Latch { .. }) => true,
                (Tile::Button { .. } | Tile::TimedButton { .. } | Tile::Plate { .. }, Kind::Fact { value, .. }) => {
                    value
                }
                _ => false,
            };
            let is_its_own = driven.is_some_and(|(driven, _)| driven == signal);
            does && is_its_own && cause.tick <= effect.tick && effect.tick <= Some(until)
        }
        (Kind::Latch { signal, set }, Link::Latch, Kind::Latch { .. }) => {
            driven == Some((signal, !set)) && cause.tick < effect.tick
        }
        (Kind::Latch { signal, set }, Link::Latch, _) => driven == Some((signal, set)) && cause.tick <= effect.tick,
        (Kind::Fact { fact: Fact::Signal { signal, .. }, value }, Link::Gate, _) => {
            let is_on = |&input: &u32| is_on(timeline, input, cause);
            let accounts_for = |gate: &novikov::Gate| {
                let holds = gate.all.iter().all(is_on) && !gate.none.iter().any(is_on);
                let inputs = if holds == value { &gate.all } else { &gate.none };
                driven == Some((gate.signal, holds)) && inputs.contains(&signal)
            };
            same_tick && level.gates().iter().any(accounts_for)
        }
        (Kind::Fact { fact: Fact::Box { cell, .. }, value }, Link::Plate, _) => {
            same_tick && matches!(level.tile(cell), Tile::Plate { signal } if driven == Some((signal, value)))
        }
        (Kind::Reach { ahead, .. }, Link::Handling, Kind::Fact { fact: Fact::Clash { cell, .. }, value }) => {
            same_tick && ahead == cell && value
        }
        (Kind::Grab { ahead, .. } | Kind::Drop { ahead, .. }, Link::Handling, Kind::Fact { fact, value }) => {
            effect.cell == Some(ahead) && changed_at(timeline, cause, fact, value)
        }
        (Kind::Fact { fact: Fact::Clash { .. }, value }, Link::Box, Kind::End { ending }) => {
            same_tick && value && ending == Ending::Crashed { hazard: Hazard::Clash }
        }
        (
            Kind::Fact { fact, .. },
            Link::Box,
            Kind::Grab { ahead, .. } | Kind::Drop { ahead, .. } | Kind::Reach { ahead, .. },
        ) => effect.tick.is_some_and(|tick| fact == Fact::Box { cell: ahead, tick: tick - 1 }),
        (Kind::Fact { fact, value }, Link::Door | Link::Box, _) => controls(timeline, fact, value, effect),
        (Kind::Look { saw, .. }, Link::Sight, Kind::Branch { tests, taken, .. }) => {
            let (look, branch) = (cause.step.expect("a step"), effect.step.expect("a step"));
            let is_latest = || {
                timeline.robots()[look.robot].steps[look.step + 1..=branch.step].iter().all(|step| step.saw.is_none())
            };
            taken == (saw == tests) && (look.robot != branch.robot || is_latest())
        }
        (Kind::Absence { fact, value }, Link::Absence, kind) => {
            let is_as_at_first = value == matches!(fact, Fact::Box { cell, .. } if level.tile(cell) == Tile::Box);
            is_as_at_first && kind == Kind::Fact { fact, value }
        }
        (Kind::End { .. }, Link::Absence, Kind::Missed) => true,
        _ => false,
    }
}

/// Nothing is left out: every look, bump, jump and ending has its event, and every fact but a hidden bit has a cause.
fn check_completeness(timeline: &Timeline, graph: &CausalGraph) {
    let count = |is: fn(Kind) -> bool| graph.node_weights().filter(|event| is(event.kind)).count();
    let steps = || timeline.robots().iter().flat_map(|robot| &robot.steps);
    assert_eq!(count(|kind| matches!(kind, Kind::Look { .. })), steps().filter(|step| step.saw.is_some()).count());
    assert_eq!(count(|kind| matches!(kind, Kind::Jump { .. })), steps().filter(|step| step.jump.is_some()).count());
    assert_eq!(count(|kind| matches!(kind, Kind::Bump { .. })), steps().filter(|step| step.bumped).count());
    assert_eq!(count(|kind| matches!(kind, Kind::End { .. })), timeline.robots().len());
    for node in graph.node_indices() {
        let event = &graph[node];
        let links: Vec<Link> = graph.edges_directed(node, Incoming).map(|edge| *edge.weight()).collect();
        let is_uncaused = matches!(
            event.kind,
            Kind::Start { copy: false, .. } | Kind::Absence { .. } | Kind::Fact { fact: Fact::Bit { .. }, .. }
        );
        assert_eq!(links.is_empty(), is_uncaused, "{event}");
        let tile = meeting(event).map(|(cell, _)| timeline.level().tile(cell));
        if matches!(tile, Some(Tile::OpeningDoor { .. } | Tile::ClosingDoor { .. })) {
            assert!(links.contains(&Link::Door), "{event}");
        }
    }
}

fn check_loops(graph: &CausalGraph) {
    let loops = explain::loops(graph, &Limits::default()).expect("the graph is small");
    for found in &loops {
        let next = found.cycle.iter().cycle().skip(1);
        assert!(found.cycle.iter().zip(next).all(|(&cause, &effect)| graph.contains_edge(cause, effect)));
        assert!(found.cycle.len() > 1 && found.cycle.iter().all(|node| found.members.contains(node)));
    }
    for node in graph.node_indices().take(40) {
        let is_circular = graph.neighbors(node).any(|next| has_path_connecting(graph, next, node, None));
        assert_eq!(loops.iter().any(|found| found.members.contains(&node)), is_circular);
    }
}

#[test]
fn every_node_and_edge_is_borne_out_by_the_timeline() {
    let seen = RefCell::new(HashSet::new());
    let check = |level: &Level, program: &Program| {
        for timeline in novikov::timelines(level, program, &Limits::default()).unwrap().take(3) {
            let timeline = timeline.unwrap();
            let graph = explain::causal_graph(&timeline, &Limits::default()).unwrap();
            graph.node_weights().for_each(|event| assert!(check_node(&timeline, event), "{event:?}"));
            for edge in graph.raw_edges() {
                let (cause, effect) = (&graph[edge.source()], &graph[edge.target()]);
                assert!(check_edge(&timeline, cause, edge.weight, effect), "{cause:?}\n{:?}\n{effect:?}", edge.weight);
                seen.borrow_mut().insert(edge.weight);
            }
            check_completeness(&timeline, &graph);
            check_loops(&graph);
        }
    };
    for_all(3000, cases(), |case| check(&case.level, &case.program));
    // Chance seldom opens a door with a box on a plate.
    for name in ["airlock.toml", "bootstrap-box.toml", "double-take.toml", "first-box.toml", "porter.toml"] {
        let (level, program) = bundled(name, None);
        check(&level, &program);
    }
    assert_eq!(seen.borrow().len(), 10, "every link but a contradiction comes up: {:?}", seen.borrow());
}

#[test]
fn a_loss_is_told_by_events_that_lead_to_its_failure() {
    for_all(1000, cases(), |case| {
        let explanation = explained(&case.level, &case.program);
        assert_eq!(explanation.loss.is_some(), explanation.verdict == Verdict::Lose);
        let (Some(loss), graph) = (&explanation.loss, &explanation.graph) else { return };
        let failure = graph[loss.failure].kind;
        assert!(matches!(failure, Kind::End { ending } if ending.loses()) || failure == Kind::Missed);
        assert_eq!(loss.story.last(), Some(&loss.failure));
        // A trigger that comes at the wrong tick is told too, with the jump before it, and so is the parting fact.
        // A grab or drop that moves no box is told for what it fails to lead to.
        for &node in loss.story.iter().filter(|_| loss.parting.is_none()) {
            let may_be_near_miss = matches!(graph[node].kind, Kind::Trigger { .. }) || graph[node].goes_back();
            let mut ends =
                loss.story.iter().filter(|&&end| end == loss.failure || matches!(graph[end].kind, Kind::Reach { .. }));
            assert!(
                may_be_near_miss || ends.any(|&end| has_path_connecting(graph, node, end, None)),
                "{}",
                graph[node]
            );
        }
        let listing = novikov::timelines(&case.level, &case.program, &Limits::default()).unwrap();
        let wins: Vec<bool> = listing.take(64).map(|timeline| timeline.unwrap().is_won()).collect();
        assert!(wins.len() == 64 || wins.contains(&true) == loss.can_be_won);
        assert!(explain::text(&explanation).lines().count() <= 25);
    });
}
