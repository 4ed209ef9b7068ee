//! An explanation as text for a player, in which whatever is long is summarised.

use super::asides::Onlooker;
use super::narrator::{Lines, Narrator};
use super::table::printable;
use crate::base::text::{boundary_before, line_start};
use crate::engine::explain::cycles::Loop;
use crate::maze::check::wording::{reason, summary};
use crate::maze::check::{Report, Verdict};
use crate::maze::explain::data::{Explanation, Loss, Needed};
use crate::maze::explain::event::{CausalGraph, Kind};
use crate::maze::explain::question::{Question, Why};
use crate::maze::explain::story::Stories;
use crate::maze::geometry::Sight;
use crate::maze::level::Tile;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::Timeline;

/// How many of each are told in full.
const MOST_LOOPS: usize = 2;
const MOST_PIECES: usize = 2;
const MOST_CODE_LINES: usize = 3;
const LONGEST_CODE_LINE: usize = 100;

/// An explanation in plain text, with the program's lines quoted. Its length is bounded, however large the level.
///
/// The wording is for people, and may change between versions.
pub fn text(explanation: &Explanation) -> String {
    let Explanation { verdict, level, program, timeline, graph, loops, loss, refutation, needed, .. } = explanation;
    let narrator = Narrator::new(level, program);
    let report = Report { verdict: *verdict, witness: timeline.clone(), discrepancy: explanation.discrepancy.clone() };
    let mut paragraphs = vec![vec![format!("{verdict}: {}", reason(&report))]];
    match (verdict, loss) {
        (Verdict::Paradox, _) => paragraphs.extend(narrator.paradox(refutation)),
        (_, Some(loss)) => paragraphs.extend(narrator.loss(timeline.as_ref(), graph, loss)),
        _ => {
            paragraphs.extend(narrator.loops(graph, loops));
            paragraphs.extend(narrator.would_be(refutation));
            paragraphs.extend(needed.iter().take(MOST_PIECES).map(|piece| narrator.needed(piece)));
            let pieces = needed.len() + explanation.more_needed.len();
            paragraphs.push(untold(pieces, needed.len().min(MOST_PIECES), "pieces of needed code"));
        }
    }
    paragraphs.extend(explanation.advice.as_ref().map(|advice| narrator.remedy(advice)));
    paragraphs.retain(|lines| !lines.is_empty());
    paragraphs.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

/// The answer of [`why`](crate::explain::why) about `timeline`, in plain text.
pub fn why_text(timeline: &Timeline, why: &Why) -> String {
    let level = timeline.level();
    let narrator = Narrator::new(level, timeline.program());
    let pick = |yes, no| if why.holds == Some(true) { yes } else { no };
    let answer = match why.question {
        Question::Signal(signal) => match level.signal_name(signal) {
            Some(name) => format!("The {name} signal is {}", pick("on", "off")),
            None => format!("Signal {signal} is {}", pick("on", "off")),
        },
        Question::Door(cell) => {
            let name =
                why.fact.and_then(|fact| fact.signal_name(level)).map_or(String::new(), |name| format!("{name} "));
            let (safe, deadly) = match level.tile(cell).looks_when_deadly() {
                Some(Sight::Closed) => ("open", "closed"),
                Some(Sight::Open) => ("safe", "lava"),
                None => ("safe", "deadly"),
            };
            format!("The {name}door at {cell} is {}", pick(safe, deadly))
        }
        Question::Box(cell) => format!("{} box is on {cell}", pick("A", "No")),
    };
    let answer = format!("{answer} at tick {}", why.tick);
    let mut lines = vec![match (why.question, why.fact, why.holds) {
        (Question::Door(cell), Some(Fact::Bit { bit }), None) => {
            format!("The door at {cell} may be safe or deadly: no robot meets hidden bit {bit}, which decides it.")
        }
        (Question::Door(cell), None, _) => match level.tile(cell) {
            Tile::OpeningTimedDoor { tick } => format!("{answer}: it is a timed door that opens at tick {tick}."),
            Tile::ClosingTimedDoor { tick } => format!("{answer}: it is a timed door that closes at tick {tick}."),
            _ => format!("{answer}: it is so for both values of its hidden bit."),
        },
        _ => format!("{answer}:"),
    }];
    lines.extend(narrator.table(&why.graph).rows(&why.story));
    lines.extend(why.circular.then(|| "This is a causal loop: it is among its own causes.".into()));
    lines.join("\n") + "\n"
}

fn untold(count: usize, told: usize, what: &str) -> Lines {
    (count > told).then(|| format!("Those are {told} of {count} {what}.")).into_iter().collect()
}

impl Narrator<'_> {
    pub fn cycle(&self, graph: &CausalGraph, told: &Loop) -> Lines {
        let about = match told.cycle.first().and_then(|&node| graph.node_weight(node)).map(|event| event.kind) {
            Some(Kind::Fact { fact, value }) => self.names.claim(Claim { fact, value }),
            _ => return Vec::new(),
        };
        let mut lines = vec![format!("A causal loop: {about}, which leads to the very thing that makes it so.")];
        lines.extend(self.table(graph).rows(&Stories::new(graph).cycle(told)));
        lines
    }

    fn loops(&self, graph: &CausalGraph, loops: &[Loop]) -> Vec<Lines> {
        if loops.is_empty() {
            let rows = self.table(graph).rows(&Stories::new(graph).success());
            let opening = (!rows.is_empty()).then(|| "Here is one timeline, which needs no causal loop:".into());
            return vec![opening.into_iter().chain(rows).collect()];
        }
        let told = loops.iter().take(MOST_LOOPS).map(|told| self.cycle(graph, told));
        told.chain([untold(loops.len(), MOST_LOOPS, "causal loops in this timeline")]).collect()
    }

    pub fn needed(&self, piece: &Needed) -> Lines {
        let mut lines = vec!["This code never runs, and yet it is needed:".to_string()];
        let before = self.program.source().get(..piece.span.range().start).unwrap_or_default();
        let indent = Some(&before[line_start(before, before.len())..]).filter(|indent| indent.trim().is_empty());
        let code = [indent, self.program.source().get(piece.span.range())].map(Option::unwrap_or_default).concat();
        let code: Vec<_> = crate::base::text::lines(&code).collect();
        let width = (piece.span.line as usize + code.len().min(MOST_CODE_LINES)).saturating_sub(1).to_string().len();
        for (at, &(_, line)) in code.iter().enumerate().take(MOST_CODE_LINES) {
            let is_cut = at + 1 == MOST_CODE_LINES && code.len() > MOST_CODE_LINES;
            let shown = printable(&line[..boundary_before(line, LONGEST_CODE_LINE)]);
            let more = if line.len() > LONGEST_CODE_LINE { " ..." } else { "" };
            let number = piece.span.line as usize + at;
            lines.push(if is_cut {
                format!("  ... down to line {}", number + code.len() - MOST_CODE_LINES)
            } else {
                format!("  line {number:width$} | {shown}{more}")
            });
        }
        let parting = piece.parting.map_or(String::new(), |claim| format!(" in which {}", self.names.claim(claim)));
        lines.push(format!("Without it, a run{parting} would be consistent, and lost:"));
        lines.push(format!("{}.", summary(&piece.lost)));
        lines
    }

    fn loss(&self, timeline: Option<&Timeline>, graph: &CausalGraph, loss: &Loss) -> Vec<Lines> {
        let asides = timeline.map_or(Vec::new(), |timeline| {
            let (names, level, robots) = (&self.names, self.level, timeline.robots());
            Onlooker { names, level, robots, graph, story: &loss.story }.of_loss(loss.can_be_won)
        });
        let rows = self.table(graph).rows_with(&loss.story, &asides);
        let story = [vec!["This is what leads to it:".into()], rows].concat();
        let outlook = match loss.parting {
            _ if !loss.can_be_won && loss.may_be_won => {
                vec!["Whether another timeline is won is not known: there are too many runs to go through.".into()]
            }
            _ if !loss.can_be_won && self.program.recording().is_some() => Vec::new(),
            _ if !loss.can_be_won => vec!["No timeline of this program is won.".into()],
            None => vec!["Another timeline is won, but a program wins only if all of them are.".into()],
            Some(claim) => {
                let (here, there) = (self.names.claim(claim), self.names.claim(Claim { value: !claim.value, ..claim }));
                let mut lines = vec![
                    format!("In another timeline {there}, and that one is won."),
                    "But this one is just as consistent, and a program wins only if every timeline is won.".into(),
                ];
                if matches!(claim.fact, Fact::Bit { .. }) && !self.allows_paradox {
                    lines.push(format!("No robot can change a hidden bit, so it must also win when {here}."));
                }
                lines
            }
        };
        vec![story, outlook]
    }
}
