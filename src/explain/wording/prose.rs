//! An explanation as text for a player, in which whatever is long is summarised.

use super::phrases::Names;
use super::table::{Table, printable};
use crate::analysis;
use crate::engine::cycles::Loop;
use crate::explain::data::{Case, Explanation, Loss, Needed, Refutation};
use crate::explain::event::{CausalGraph, Event, Kind};
use crate::explain::question::{Question, Why};
use crate::explain::story::Stories;
use crate::lang::Program;
use crate::level::{Level, Tile};
use crate::render;
use crate::rules::facts::{Claim, Fact};
use crate::text::{boundary_before, line_start};
use crate::timeline::Timeline;
use crate::verify::{Report, Verdict};

/// How many of each are told in full.
const MOST_LOOPS: usize = 2;
const MOST_CASES: usize = 4;
const MOST_WOULD_BE: usize = 2;
const MOST_CONSEQUENCES: usize = 3;
const MOST_PIECES: usize = 2;
const MOST_LISTED: usize = 3;
const MOST_CODE_LINES: usize = 3;
const LONGEST_CODE_LINE: usize = 100;

type Lines = Vec<String>;

/// An explanation in plain text, with the program's lines quoted. Its length is bounded, however large the level.
///
/// The wording is for people, and may change between versions.
pub fn text(explanation: &Explanation) -> String {
    let Explanation { verdict, level, program, timeline, graph, loops, loss, refutation, needed, .. } = explanation;
    let narrator = Narrator::new(level, program);
    let report = Report { verdict: *verdict, witness: timeline.clone(), discrepancy: explanation.discrepancy.clone() };
    let mut paragraphs = vec![vec![format!("{verdict}: {}", render::reason(&report))]];
    match (verdict, loss) {
        (Verdict::Paradox, _) => paragraphs.extend(narrator.paradox(refutation)),
        (_, Some(loss)) => paragraphs.extend(narrator.loss(graph, loss)),
        _ => {
            paragraphs.extend(narrator.loops(graph, loops));
            paragraphs.extend(narrator.would_be(refutation));
            paragraphs.extend(needed.iter().take(MOST_PIECES).map(|piece| narrator.needed(piece)));
            let pieces = needed.len() + explanation.more_needed.len();
            paragraphs.push(untold(pieces, needed.len().min(MOST_PIECES), "pieces of needed code"));
        }
    }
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
            format!("The {name}door at {cell} is {}", pick("open", "closed"))
        }
        Question::Box(cell) => format!("{} box is on {cell}", pick("A", "No")),
    };
    let answer = format!("{answer} at tick {}", why.tick);
    let mut lines = vec![match (why.question, why.fact, why.holds) {
        (Question::Door(cell), Some(Fact::Bit { bit }), None) => {
            format!("The door at {cell} may be open or closed: no robot meets hidden bit {bit}, which decides it.")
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

/// Says so if the first `told` cases are not all.
fn selection(refutation: &Refutation, told: usize) -> Option<String> {
    let count = refutation.cases.len();
    let (told, all) = (told.min(count), if refutation.truncated { "many".into() } else { count.to_string() });
    (refutation.truncated || told < count)
        .then(|| format!("Here {} {told} of {all}.", if told == 1 { "is" } else { "are" }))
}

/// The first few of `items`, as "a, b and c".
fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    let mut told: Vec<String> = items.take(MOST_LISTED).collect();
    told.extend((count > MOST_LISTED).then(|| format!("{} more", count - MOST_LISTED)));
    match told.pop() {
        Some(last) if !told.is_empty() => format!("{} and {last}", told.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Words for the parts of an explanation of one level and program.
pub(crate) struct Narrator<'n> {
    names: Names,
    source: &'n str,
    /// Whether a run can contradict itself at all.
    allows_paradox: bool,
}

impl<'n> Narrator<'n> {
    pub fn new(level: &Level, program: &'n Program) -> Narrator<'n> {
        let allows_paradox = analysis::allows_paradox(level);
        Narrator { names: Names::of(level), source: program.source(), allows_paradox }
    }

    /// What happens in `event`, without its tick or its self.
    pub fn phrase(&self, event: &Event) -> String {
        self.names.phrase(event)
    }

    pub fn claims(&self, claims: &[Claim]) -> String {
        list(claims.iter().map(|&claim| self.names.claim(claim)))
    }

    fn table<'t>(&'t self, graph: &'t CausalGraph) -> Table<'t> {
        Table::new(&self.names, self.source, graph)
    }

    pub fn case(&self, case: &Case) -> Lines {
        let (table, count) = (self.table(&case.graph), case.consequences.len());
        let mut lines = vec![format!("Suppose {}.", self.claims(&case.supposed))];
        for (at, consequence) in case.consequences.iter().enumerate() {
            let is_last = at + 1 == count;
            let claim = self.names.claim(consequence.claim);
            if count > MOST_CONSEQUENCES && at > 0 && !is_last {
                let gap = || format!("  In the same way {} more facts follow, the last that {claim}.", count - 2);
                lines.extend((at + 2 == count).then(gap));
                continue;
            }
            lines.extend(table.rows(consequence.story.split_last().map_or(&[], |(_, rest)| rest)));
            lines.push(format!("  So {claim}{}.", if is_last { ", which contradicts the supposition" } else { "" }));
        }
        lines
    }

    /// The first `count` cases.
    fn cases(&self, refutation: &Refutation, count: usize) -> Vec<Lines> {
        refutation.cases.iter().take(count).map(|case| self.case(case)).collect()
    }

    fn paradox(&self, refutation: &Refutation) -> Vec<Lines> {
        let untold = "There are too many would-be runs to tell the cases.".to_owned();
        if refutation.cases.is_empty() && (!refutation.truncated || refutation.facts.is_empty()) {
            return vec![refutation.truncated.then_some(untold).into_iter().collect()];
        }
        let settled: rustc_hash::FxHashSet<Fact> = refutation.settled.iter().map(|claim| claim.fact).collect();
        let open: Vec<Fact> = refutation.facts.iter().copied().filter(|fact| !settled.contains(fact)).collect();
        let questions = list(open.iter().map(|&fact| self.names.question(fact)));
        let mut opening = vec![match open.len() {
            1 => format!("It can't be settled {questions}."),
            count => format!("These {count} facts can't all be settled: {questions}."),
        }];
        if refutation.cases.is_empty() {
            return vec![opening, vec![untold]];
        }
        if !settled.is_empty() {
            opening.push(format!("In any case, {}.", self.claims(&refutation.settled)));
        }
        opening.extend(selection(refutation, MOST_CASES).map(|shown| format!("Every case fails. {shown}")));
        let advice = "To fix it, change what the robot does in one case, so that what is supposed there comes true.";
        [vec![opening], self.cases(refutation, MOST_CASES), vec![vec![advice.into()]]].concat()
    }

    fn would_be(&self, refutation: &Refutation) -> Vec<Lines> {
        if refutation.cases.is_empty() {
            return Vec::new();
        }
        // Cases with more suppositions are seldom what the program is built around.
        let simplest =
            refutation.cases.iter().take_while(|case| case.supposed.len() == refutation.cases[0].supposed.len());
        let told = simplest.count().min(MOST_WOULD_BE);
        let shown = selection(refutation, told).map_or(String::new(), |shown| format!(" {shown}"));
        let mut paragraphs = self.cases(refutation, told);
        paragraphs[0].insert(0, format!("Each run that would lose contradicts itself, so it doesn't count.{shown}"));
        paragraphs
    }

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
        let before = self.source.get(..piece.span.range().start).unwrap_or_default();
        let indent = Some(&before[line_start(before, before.len())..]).filter(|indent| indent.trim().is_empty());
        let code = [indent, self.source.get(piece.span.range())].map(Option::unwrap_or_default).concat();
        let code: Vec<_> = crate::text::lines(&code).collect();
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
        lines.push(format!("{}.", render::summary(&piece.lost)));
        lines
    }

    fn loss(&self, graph: &CausalGraph, loss: &Loss) -> Vec<Lines> {
        let story = [vec!["This is what leads to it:".into()], self.table(graph).rows(&loss.story)].concat();
        let outlook = match loss.parting {
            _ if !loss.can_be_won && loss.may_be_won => {
                vec!["Whether another timeline is won is not known: there are too many runs to go through.".into()]
            }
            _ if !loss.can_be_won => vec!["No timeline of this program is won.".into()],
            None => vec!["Another timeline is won, but a program wins only if all of them are.".into()],
            Some(claim) => {
                let (here, there) = (self.names.claim(claim), self.names.claim(Claim { value: !claim.value, ..claim }));
                let advice = match claim.fact {
                    Fact::Bit { .. } if !self.allows_paradox => {
                        format!("No robot can change a hidden bit, so it must also win when {here}.")
                    }
                    _ => format!("To fix it, either win when {here} too, or make that run contradict itself."),
                };
                vec![
                    format!("In another timeline {there}, and that one is won."),
                    "But this one is just as consistent, and a program wins only if every timeline is won.".into(),
                    advice,
                ]
            }
        };
        vec![story, outlook]
    }
}
