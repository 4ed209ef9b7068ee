//! What the robots of a failed run did instead. A causal graph leaves out plain walking, where most mistakes are.

use petgraph::graph::NodeIndex;

use super::phrases::Names;
use crate::base::diagnostic::Span;
use crate::base::sort::CompactSort;
use crate::maze::explain::attempt;
use crate::maze::explain::data::Attempt;
use crate::maze::explain::event::{Actor, CausalGraph, Event, Kind};
use crate::maze::explain::story::Stories;
use crate::maze::geometry::{Cell, Heading, Tick};
use crate::maze::lang::Action;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action::Hazard;
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::{Ending, Robot, Step, StepId};

/// Of so many signals that stay off, the last in a story, it is told where the robots were.
const MOST_SIGNALS: usize = 2;
/// Of so many ways to turn one on, the first in reading order, the nearest is looked for.
const MOST_SOURCES: usize = 16;

/// So many of a robot's last turns are told in a short story, and one in any other.
const MOST_TURNS: usize = 3;
const SHORT_STORY: usize = 9;

const AT_A_DOOR: Ending = Ending::Crashed { hazard: Hazard::Door };

/// A row that is no event of the graph.
pub(super) struct Aside {
    /// The place in the story of the event that it goes before.
    pub before: usize,
    pub step: Option<StepId>,
    pub tick: Tick,
    pub actor: Actor,
    pub phrase: String,
    pub span: Option<Span>,
}

pub(super) struct Onlooker<'o> {
    pub names: &'o Names,
    pub level: &'o Level,
    pub robots: &'o [Robot],
    pub graph: &'o CausalGraph,
    pub story: &'o [NodeIndex],
}

impl Onlooker<'_> {
    /// If the program `can_be_won` in another timeline, the way to a door that a robot walks into is not what is wrong.
    pub fn of_loss(&self, can_be_won: bool) -> Vec<Aside> {
        let ends_at_a_door = self.events().any(|(_, event)| event.kind == Kind::End { ending: AT_A_DOOR });
        let (stories, mut signals, mut asides) = (Stories::new(self.graph), Vec::new(), Vec::new());
        for (at, &node) in self.story.iter().enumerate().rev() {
            let Some(event) = self.graph.node_weight(node) else { continue };
            match event.kind {
                Kind::Absence { fact: Fact::Signal { signal, tick }, .. }
                    if signals.len() < MOST_SIGNALS && !signals.contains(&signal) =>
                {
                    signals.push(signal);
                    asides.extend(match stories.near_miss(node) {
                        Some(trigger) => self.holder(at, trigger, tick),
                        None => self.nobody_comes(at, signal, tick).filter(|_| !(can_be_won && ends_at_a_door)),
                    });
                }
                Kind::Missed => {
                    let last = self.events().filter_map(|(_, event)| event.step).last();
                    asides.extend(last.map_or(Vec::new(), |end| self.last_turns(end)));
                    asides.extend(event.cell.and_then(|cell| self.nearest(&[(cell, "the target".into())])));
                }
                Kind::End { ending: Ending::Crashed { hazard: Hazard::Wall | Hazard::Lava } } => {
                    asides.extend(event.step.map_or(Vec::new(), |end| self.last_turns(end)));
                }
                _ => {}
            }
        }
        asides.order_by_key(|aside| aside.step);
        asides
    }

    /// The route of the robot of `attempt`, after the step `since`, unless all that it gets wrong is the time.
    pub fn of_attempt(&self, attempt: &Attempt, since: Option<StepId>) -> Vec<Aside> {
        let last = self.events().last().filter(|(_, event)| !attempt::serves(self.level, event, attempt.wanted));
        let Some(end) = last.and_then(|(_, event)| event.step) else { return Vec::new() };
        let (mut asides, cell) = (self.last_turns(end), attempt.place);
        if let Some((at, step)) = self.steps().find(|&(at, _)| Some(at) == attempt.nearest_step) {
            let thing = match self.level.tile(cell) {
                Tile::OnToggle { .. } => "the on toggle at ",
                Tile::OffToggle { .. } => "the off toggle at ",
                Tile::Switch { .. } => "the switch at ",
                Tile::Plate { .. } => "the plate at ",
                Tile::Button { .. } | Tile::TimedButton { .. } => "the button at ",
                _ => "",
            };
            asides.push(self.about(at, step, format!("is at {}, and gets no nearer to {thing}{cell}", step.cell)));
        }
        asides.retain(|aside| since.is_none_or(|since| since.robot != end.robot || aside.step > Some(since)));
        asides.order_by_key(|aside| aside.step);
        asides
    }

    fn steps(&self) -> impl Iterator<Item = (StepId, &Step)> {
        let lives = self.robots.iter().enumerate();
        lives
            .flat_map(|(robot, life)| life.steps.iter().enumerate().map(move |(step, it)| (StepId { robot, step }, it)))
    }

    fn events(&self) -> impl Iterator<Item = (usize, &Event)> {
        self.story.iter().enumerate().filter_map(|(at, &node)| Some((at, self.graph.node_weight(node)?)))
    }

    /// An aside about `step`, before the later events of its robot and their causes.
    fn about(&self, at: StepId, step: &Step, phrase: String) -> Aside {
        let is_later = |event: &Event| event.step.is_some_and(|own| own.robot == at.robot && own >= at);
        let later = self.events().find(|(_, event)| is_later(event)).map_or(self.story.len() - 1, |(place, _)| place);
        let before = self.events().take(later).filter(|(_, event)| event.actor.is_some()).last();
        let actor = Actor::at(at, self.robots);
        Aside {
            before: before.map_or(0, |(place, _)| place + 1),
            step: Some(at),
            tick: step.tick,
            actor,
            phrase,
            span: step.span,
        }
    }

    /// Where the self that acts on a signal at another time is at `tick`.
    fn holder(&self, absence: usize, node: NodeIndex, tick: Tick) -> Option<Aside> {
        let trigger = &self.graph[node];
        let Kind::Trigger { tile, .. } = trigger.kind else { return None };
        let place = self.names.source(tile).map_or(trigger.cell?.to_string(), |(_, name)| name);
        let is_late = trigger.tick > Some(tick);
        let before = self.story.iter().position(|&told| is_late && told == node).unwrap_or(absence);
        let (actor, acts_at) = (trigger.actor?, trigger.step?);
        if self.events().any(|(_, event)| event.actor == Some(actor) && event.tick == Some(tick)) {
            // It can't hold a door for itself, so that is left to whoever else is nearest.
            let cell = trigger.cell?;
            let others = self.steps().filter(|(at, step)| at.robot != actor.robot && step.tick <= tick);
            let present = others.filter(|(_, step)| step.nth(step.repeats).tick >= tick);
            let (at, step) = present.min_by_key(|(_, step)| step.cell.distance(cell))?;
            let phrase = format!("is at {}, not on {place}", step.cell);
            return Some(Aside { before: absence, tick, ..self.about(at, step, phrase) });
        }
        let steps = &self.robots.get(acts_at.robot)?.steps;
        let start =
            steps.get(..acts_at.step)?.iter().rposition(|step| step.times_back() > 0).map_or(0, |back| back + 1);
        let mut own = steps[start..].split_inclusive(|step| step.times_back() > 0).next()?.iter();
        let (phrase, span) = match own.find(|step| step.nth(step.repeats).tick >= tick) {
            Some(step) if step.tick <= tick => (
                format!("is {} at {}, not on {place}", if is_late { "still" } else { "already" }, step.cell),
                step.span,
            ),
            Some(step) => (format!("is not there yet: it next acts at tick {}", step.tick), step.span),
            None => ("is gone by now".into(), None),
        };
        Some(Aside { before, step: None, tick, actor, phrase, span })
    }

    /// For a signal that no robot ever acts on, the box or the robot that comes nearest to doing so.
    fn nobody_comes(&self, before: usize, signal: u32, tick: Tick) -> Option<Aside> {
        if self.events().any(|(_, event)| matches!(event.kind, Kind::Reach { drops: true, .. })) {
            return None;
        }
        let level = self.level;
        let sources = level
            .cells()
            .filter_map(|(cell, tile)| Some((cell, self.names.source(tile).filter(|it| it.0 == signal)?.1)));
        let sources: Vec<_> = sources.take(MOST_SOURCES).collect();
        let drops = self.graph.raw_nodes().iter().map(|node| &node.weight).filter_map(|event| match event.kind {
            Kind::Drop { ahead } => Some((event, ahead)),
            _ => None,
        });
        let plates = sources.iter().filter(|(cell, _)| matches!(level.tile(*cell), Tile::Plate { .. }));
        let pairs = plates.flat_map(|plate| drops.clone().map(move |drop| (plate, drop)));
        let miss = |&(plate, (drop, ahead)): &(&(Cell, String), (&Event, Cell))| {
            (plate.0.distance(ahead), drop.tick.map(|at| at.abs_diff(tick)))
        };
        let Some(((cell, plate), (drop, ahead))) = pairs.min_by_key(miss) else { return self.nearest(&sources) };
        let phrase = match ahead == *cell {
            true => format!("puts a box on {plate} at {cell}, too late"),
            false => format!("puts a box down at {ahead}, not on {plate} at {cell}"),
        };
        Some(Aside { before, step: drop.step, tick: drop.tick?, actor: drop.actor?, phrase, span: drop.span })
    }

    /// The first step that comes nearest to one of the named `places`, if none gets there.
    fn nearest(&self, places: &[(Cell, String)]) -> Option<Aside> {
        let pairs = self.steps().flat_map(|step| places.iter().map(move |place| (step, place)));
        let ((at, step), (cell, name)) = pairs.min_by_key(|((_, step), place)| step.cell.distance(place.0))?;
        let phrase = format!("is at {}, the nearest that anyone comes to {name} at {cell}", step.cell);
        (step.cell != *cell).then(|| self.about(at, step, phrase))
    }

    /// The last turns that a robot takes up to the step `end`, by which a player can follow its route.
    fn last_turns(&self, end: StepId) -> Vec<Aside> {
        let life = self.robots.get(end.robot).map_or(&[][..], |robot| &robot.steps);
        let turns = life.iter().enumerate().take(end.step + 1).rev().filter_map(|(at, step)| match step.action {
            Action::Left => Some((at, step, "left")),
            Action::Right => Some((at, step, "right")),
            _ => None,
        });
        let tell = |(at, step, way): (usize, &Step, &str)| {
            let facing = match step.heading {
                Heading::Up => "north",
                Heading::Down => "south",
                Heading::Right => "east",
                Heading::Left => "west",
            };
            self.about(StepId { step: at, ..end }, step, format!("turns {way} at {}, to face {facing}", step.cell))
        };
        turns.take(if self.story.len() <= SHORT_STORY { MOST_TURNS } else { 1 }).map(tell).collect()
    }
}
