//! Comments for a program that has been found: what each stretch of it is for, and which branches never run.
//!
//! They are read off its timelines. A few are listed, and the solver is asked for one through each action that those
//! leave out, so "never runs" is proved.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::script::FAULT;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::base::text::{self, LineCounter};
use crate::maze::check::timelines_by;
use crate::maze::geometry::Cell;
use crate::maze::lang::syntax::{Construct, SyntaxNode, walk};
use crate::maze::lang::{Action, Program};
use crate::maze::level::{Level, Tile};
use crate::maze::query::Query;
use crate::maze::rules::terrain::{self, Condition};
use crate::maze::study::Study;
use crate::maze::timeline::{Step, Timeline};

const LISTED_TIMELINES: usize = 32;
/// A comment names no more cells than this.
const MOST_CELLS: usize = 3;
const NEVER_RUNS: &str = "never runs: a timeline that came here would contradict itself";

/// Something that a robot does. In words it is the phrase, the preposition and the cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Deed {
    phrase: &'static str,
    preposition: &'static str,
    cell: Cell,
}

/// What one statement does, in all the timelines that were looked at.
#[derive(Default)]
struct Doings {
    /// For each time that it is run, or repeated in a row, its deeds. They may be none.
    deeds: IndexSet<Vec<Deed>, FxBuildHasher>,
    ends: IndexSet<Cell, FxBuildHasher>,
}

struct Commentator<'c> {
    level: &'c Level,
    /// By the offset of each action.
    doings: FxHashMap<u32, Doings>,
    /// Each with an offset on the line that it goes above.
    comments: Vec<(usize, String)>,
}

/// `program` with comments on all but its first `given` statements. It is laid out, and wins `level`.
pub(crate) fn annotate(level: &Level, program: &Program, given: usize, meter: &Meter) -> Result<Program, Error> {
    let mut commentator = Commentator { level, doings: FxHashMap::default(), comments: Vec::new() };
    let nodes = &program.nodes()[given..];
    commentator.watch(program, nodes, meter)?;
    commentator.block(nodes);
    // A single stretch is there to win, which needs no saying.
    if commentator.comments.len() < 2 {
        return Ok(program.clone());
    }
    let (source, mut annotated, mut copied) = (program.source(), String::new(), 0);
    for (offset, comment) in commentator.comments {
        let line = text::line_start(source, offset);
        let indent = source[line..].len() - source[line..].trim_start().len();
        annotated.extend([&source[copied..line + indent], "// ", &comment, "\n"]);
        copied = line;
    }
    Ok(Program::parse(&(annotated + &source[copied..]))?)
}

impl Commentator<'_> {
    /// Sees every action of `nodes` run that can.
    fn watch(&mut self, program: &Program, nodes: &[SyntaxNode], meter: &Meter) -> Result<(), Error> {
        let mut listed = 0;
        for timeline in timelines_by(self.level, program, meter.with_share_of_time(1))?.take(LISTED_TIMELINES) {
            self.note(&timeline?);
            listed += 1;
        }
        let (mut unseen, mut lines) = (Vec::new(), LineCounter::new(program.source()));
        walk(nodes, &mut |node| unseen.extend(matches!(node.kind, Construct::Act(_)).then_some(node.head.start)));
        unseen.retain(|offset| !self.doings.contains_key(offset));
        if listed < LISTED_TIMELINES || unseen.is_empty() {
            return Ok(());
        }
        let queries = unseen.iter().map(|&offset| Query::runs(lines.line_at(offset as usize))).collect_vec();
        let (formula, runs) = Study::within(self.level, program, meter)?.ask(&queries, meter)?;
        for (offset, runs) in unseen.into_iter().zip(runs) {
            if !self.doings.contains_key(&offset)
                && let Some(timeline) = meter.scoped(|| formula.example(runs, meter))?
            {
                self.note(&timeline);
            }
        }
        Ok(())
    }

    fn note(&mut self, timeline: &Timeline) {
        for steps in timeline.robots().iter().flat_map(|robot| robot.steps.chunk_by(|a, b| a.span == b.span)) {
            if let Some((Some(span), last)) = steps.last().map(|last| (last.span, last)) {
                let doings = self.doings.entry(span.start).or_default();
                doings.deeds.insert(steps.iter().filter_map(|step| deed(self.level, step)).collect());
                doings.ends.insert(last.jump.as_ref().map_or(last.cell, |jump| jump.cell));
            }
        }
    }

    /// Whether `nodes` would act or fault, and no timeline has them do so.
    fn is_dead(&self, nodes: &[SyntaxNode]) -> bool {
        let (mut would_act, mut acts) = (false, false);
        walk(nodes, &mut |node| {
            let faults = matches!(&node.kind, Construct::Call(name) if name.starts_with(FAULT));
            would_act |= faults || matches!(node.kind, Construct::Act(_));
            acts |= self.doings.contains_key(&node.head.start);
        });
        would_act && !acts
    }

    /// Cuts `nodes` into stretches, each of which ends with a deed or before a fork.
    fn block(&mut self, nodes: &[SyntaxNode]) {
        let mut begin = 0;
        for (at, node) in nodes.iter().enumerate() {
            let Some(action) = plain_action(node) else {
                if self.is_dead(std::slice::from_ref(node)) {
                    self.comments.push((node.body.first().unwrap_or(node).range().start, NEVER_RUNS.into()));
                } else {
                    self.block(&node.body);
                }
                begin = at + 1;
                continue;
            };
            let Some(doings) = self.doings.get(&action.head.start) else {
                return self.comments.push((node.range().start, NEVER_RUNS.into()));
            };
            if doings.deeds.iter().any(|deeds| !deeds.is_empty()) || nodes.get(at + 1).and_then(plain_action).is_none()
            {
                let actions = nodes[begin..=at].iter().filter_map(plain_action);
                let actions =
                    actions.filter_map(|it| if let Construct::Act(action) = it.kind { Some(action) } else { None });
                self.comments.push((nodes[begin].range().start, describe(&actions.collect_vec(), doings)));
                begin = at + 1;
            }
        }
    }
}

/// The action that `node` is, or that it only repeats.
fn plain_action(node: &SyntaxNode) -> Option<&SyntaxNode> {
    match (&node.kind, &node.body[..]) {
        (Construct::Act(_), _) => Some(node),
        (Construct::Repeat(_), [only]) if matches!(only.kind, Construct::Act(_)) => Some(only),
        _ => None,
    }
}

fn deed(level: &Level, step: &Step) -> Option<Deed> {
    let ahead = step.cell.ahead(step.heading);
    let (phrase, preposition, cell) = match step.action {
        Action::Look if level.tile(ahead).is_door() => ("look at the door", "at", ahead),
        Action::Look if matches!(terrain::looks_closed(level, ahead, step.tick), Condition::Fixed(_)) => {
            ("tell the robots apart", "by a look at", ahead)
        }
        Action::Look => ("look", "at", ahead),
        Action::Grab if step.holding => ("fetch the box", "from", ahead),
        Action::Drop if !step.holding => ("put the box down", "on", ahead),
        Action::Record => ("record", "at", step.cell),
        Action::Rewind => ("rewind", "to", step.jump.as_ref()?.cell),
        action if action.walks() && !step.bumped => (visit(level.tile(step.cell), step.holding)?, "at", step.cell),
        _ => return None,
    };
    Some(Deed { phrase, preposition, cell })
}

/// What a robot does by stepping on `tile`, if that is worth saying.
fn visit(tile: Tile, is_holding: bool) -> Option<&'static str> {
    Some(match tile {
        Tile::Target => "reach the target",
        Tile::Portal { .. } => "take the portal",
        Tile::TimePortal { .. } => "take the time portal",
        Tile::TimeGate { .. } => "take the time gate",
        Tile::Button { .. } | Tile::TimedButton { .. } => "press the button",
        Tile::OnToggle { .. } => "step on the on toggle",
        Tile::OffToggle { .. } => "step on the off toggle",
        Tile::Switch { .. } => "flip the switch",
        Tile::Plate { .. } if is_holding => "carry the box onto the plate",
        _ => return None,
    })
}

/// The comment for a stretch of `actions`, the last of which has these `doings`.
fn describe(actions: &[Action], doings: &Doings) -> String {
    let (walks, waits) = (actions.iter().any(|action| action.walks()), actions.contains(&Action::Sleep));
    let last_deeds = doings.deeds.iter().filter_map(|deeds| deeds.last().copied()).unique().collect_vec();
    let purpose = match (doings.deeds.len(), &last_deeds[..]) {
        (_, []) if !walks => return if waits { "wait" } else { "turn" }.into(),
        (_, []) if doings.ends.len() > MOST_CELLS => "go on".into(),
        (_, []) => format!("go to {}", doings.ends.iter().join(" or ")),
        (1, _) => in_words(&doings.deeds[0], " and "),
        _ => in_words(&last_deeds, " or "),
    };
    if waits { format!("wait, and {purpose}") } else { purpose }
}

fn in_words(deeds: &[Deed], conjunction: &str) -> String {
    if deeds.len() > MOST_CELLS {
        return deeds.iter().map(|deed| deed.phrase).unique().join(conjunction);
    }
    let of_kind = |alike: &[Deed]| {
        let cells = alike.iter().map(|deed| deed.cell).join(conjunction);
        format!("{} {} {cells}", alike[0].phrase, alike[0].preposition)
    };
    deeds.chunk_by(|a, b| a.phrase == b.phrase).map(of_kind).join(conjunction)
}
