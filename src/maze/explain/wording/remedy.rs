//! Advice in words, and how a robot falls short of it.

use super::asides::Onlooker;
use super::narrator::{Lines, Narrator};
use crate::maze::explain::attempt;
use crate::maze::explain::data::{Advice, Attempt};
use crate::maze::explain::event::{Event, Kind};
use crate::maze::geometry::Tick;
use crate::maze::level::Tile;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::StepId;

impl Narrator<'_> {
    pub(super) fn remedy(&self, advice: &Advice) -> Lines {
        let what = match *advice {
            Advice::Avoid { ref act, tick } => self.avoidance(act, tick),
            Advice::MakeTrue { claim: Claim { fact: Fact::Clash { cell, tick }, value: false }, .. } => {
                format!("have no two robots or selves reach for {cell} at tick {tick}")
            }
            Advice::MakeTrue { claim, .. } => format!("have a robot make it true that {}", self.names.claim(claim)),
            Advice::WinToo { claim } => format!("have the program win when {} too", self.names.claim(claim)),
            Advice::RuleOut { claim } => format!("make the run in which {} contradict itself", self.names.claim(claim)),
        };
        let mut lines = vec![format!("To fix it, {what}.")];
        if let Advice::MakeTrue { claim, attempt: Some(attempt) } = advice {
            let that = self.unless_it_is(attempt.wanted, *claim);
            lines.push(format!("As the program stands, even a robot that found it so would not make it true{that}:"));
            lines.extend(self.attempt(attempt, &[], None));
        }
        lines
    }

    /// " that" and `claim`, unless it is the one that has just been `named`.
    pub(super) fn unless_it_is(&self, claim: Claim, named: Claim) -> String {
        if claim == named { String::new() } else { format!(" that {}", self.names.claim(claim)) }
    }

    /// Its story without the jumps that have been `told`, and with the robot's route after the step `since`.
    pub(super) fn attempt(&self, attempt: &Attempt, told: &[Event], since: Option<StepId>) -> Lines {
        let Attempt { wanted, robots, graph, .. } = attempt;
        let mut story = attempt.story.clone();
        story.retain(|&node| graph.node_weight(node).is_some_and(|event| !(event.goes_back() && told.contains(event))));
        let onlooker = Onlooker { names: &self.names, level: self.level, robots, graph, story: &story };
        let mut lines = self.table(graph).rows_with(&story, &onlooker.of_attempt(attempt, since));
        let mut events = story.iter().filter_map(|&node| graph.node_weight(node));
        if let Some((act, tick)) =
            events.find(|event| attempt::serves(self.level, event, *wanted)).zip(wanted.fact.tick())
        {
            let deed = match act.kind {
                Kind::Drop { .. } => "drop",
                Kind::Grab { .. } => "grab",
                Kind::Trigger {
                    tile: Tile::OnToggle { .. } | Tile::OffToggle { .. } | Tile::Switch { .. }, ..
                } => "step",
                _ => "press",
            };
            let when = if act.tick > Some(tick) { "late" } else { "early" };
            lines.push(format!("That {deed}{} comes too {when} for tick {tick}.", self.place_of(act)));
        }
        lines
    }

    fn place_of(&self, event: &Event) -> String {
        event.span.map_or(String::new(), |span| format!(" ({})", self.program.cite(span)))
    }

    fn avoidance(&self, act: &Event, tick: Tick) -> String {
        let (place, cell) = (self.place_of(act), act.cell.unwrap_or_default());
        match act.kind {
            Kind::Drop { ahead } => {
                format!("have the `drop`{place} put the box elsewhere than {ahead}, or wait until after tick {tick}")
            }
            Kind::Grab { ahead } => {
                format!("have the `grab`{place} leave the box at {ahead} alone until after tick {tick}")
            }
            Kind::Trigger { tile: Tile::Button { .. } | Tile::Plate { .. }, .. } => {
                format!("have the robot be elsewhere than {cell} at tick {tick}{place}")
            }
            Kind::Trigger { tile: Tile::TimedButton { .. }, .. } => {
                format!("have no press of the button at {cell} last through tick {tick}{place}")
            }
            _ => format!("have the robot stay off {cell} until after tick {tick}{place}"),
        }
    }
}
