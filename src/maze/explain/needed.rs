//! Finds the code that runs in no timeline, and tries the program without each piece of it.

use rustc_hash::FxHashSet;

use super::causes;
use super::data::Needed;
use crate::base::diagnostic::Span;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::base::text::LineCounter;
use crate::maze::check::scheduler::{self, Settled};
use crate::maze::lang::Program;
use crate::maze::lang::syntax::{Construct, SyntaxNode, walk};
use crate::maze::level::Level;
use crate::maze::query::Query;
use crate::maze::reduce::Strategy;
use crate::maze::study::Study;
use crate::maze::timeline::Timeline;

/// Evidence is kept while the budget has this many times its size left, for the rest of the explanation.
const SPARE_ROOM: usize = 3;

/// For a program that wins, with `won` as one of its timelines.
///
/// Code that never runs can't be missed by a timeline that there is. Without it there can only be more.
///
/// Each piece's evidence is as large as the program and a timeline together, so all of it would be quadratic in size.
/// The pieces for which there is no room come second, as spans alone.
pub(super) fn find(won: &Timeline, meter: &Meter) -> Result<(Vec<Needed>, Vec<Span>), Error> {
    let (level, program) = (won.level(), won.program());
    if program.recording().is_some() {
        return Ok(Default::default());
    }
    let running = meter.scoped(|| running_statements(level, program, meter))?;
    let mut pieces = Vec::new();
    unused_pieces(program.nodes(), &running, &mut pieces);
    let (mut needed, mut lines) = (Vec::new(), LineCounter::new(program.source()));
    let (mut more_needed, mut evidence_bytes) = (Vec::new(), 0usize);
    for piece in pieces {
        meter.work(program.source().len())?;
        let (first, last) = (&piece[0], &piece[piece.len() - 1]);
        let end = last.close.map_or(last.head.end, |brace| brace + 1);
        let span = Span { start: first.head.start, end, line: lines.line_at(first.range().start) };
        // A piece that holds the only `def` of a name can't go on its own.
        let Ok(without) = Program::parse(&cut(program.source(), span, first.marked)) else { continue };
        let lost = meter.scoped(|| {
            meter.hold(without.bytes())?;
            match scheduler::settle(level, &without, Strategy::TUNED, meter)? {
                Settled::Formula(all) => all.example(!all.encoding().won, meter),
                Settled::Lost(found) => Ok(Some(found.lost)),
            }
        })?;
        let Some(lost) = lost else { continue };
        let bytes = without.bytes() + lost.bytes();
        evidence_bytes = evidence_bytes.saturating_add(bytes);
        if needed.is_empty()
            || (more_needed.is_empty() && meter.afford(evidence_bytes.saturating_mul(SPARE_ROOM)).is_ok())
        {
            meter.hold(bytes)?;
            needed.push(Needed { span, without, parting: causes::parting(&lost, won, meter)?, lost });
        } else {
            more_needed.push(span);
        }
    }
    Ok((needed, more_needed))
}

/// `source` without `span` but with its line breaks. A `marked` statement leaves one behind for its `@`.
fn cut(source: &str, span: Span, marked: bool) -> String {
    let breaks: String = source[span.range()].chars().filter(|c| matches!(c, '\n' | '\r')).collect();
    let stand_in = if marked { "debug();" } else { "" };
    [&source[..span.range().start], stand_in, &breaks, &source[span.range().end..]].concat()
}

fn statement_starts(program: &Program) -> Vec<usize> {
    let mut starts = Vec::new();
    walk(program.nodes(), &mut |node| starts.push(node.range().start));
    starts
}

/// The offsets of the statements that run in some timeline.
fn running_statements(level: &Level, program: &Program, meter: &Meter) -> Result<FxHashSet<usize>, Error> {
    // An unrolling traces lines, so each statement is put on a line of its own.
    let (source, starts) = (program.source(), statement_starts(program));
    let bounds: Vec<usize> = [0].into_iter().chain(starts.iter().copied()).chain([source.len()]).collect();
    let spread =
        Program::parse(&bounds.windows(2).map(|ends| &source[ends[0]..ends[1]]).collect::<Vec<_>>().join(" \n"))?;
    let (mut counter, study) = (LineCounter::new(spread.source()), Study::within(level, &spread, meter)?);
    let runs: Vec<_> = statement_starts(&spread).into_iter().map(|start| Query::runs(counter.line_at(start))).collect();
    let (formula, runs) = study.ask(&runs, meter)?;
    let values = formula.backbone(&runs, meter)?.unwrap_or_default();
    Ok(starts.into_iter().zip(values).filter(|&(_, [_, can_run])| can_run).map(|(start, _)| start).collect())
}

/// The longest rows of statements that never run, in the order of the text. A conditional whose block never runs
/// is a piece as a whole.
fn unused_pieces<'n>(nodes: &'n [SyntaxNode], running: &FxHashSet<usize>, pieces: &mut Vec<&'n [SyntaxNode]>) {
    let runs = |node: &SyntaxNode| running.contains(&node.range().start);
    for row in nodes.chunk_by(|a, b| !runs(a) && !runs(b)) {
        let first = &row[0];
        let is_never_taken =
            matches!(first.kind, Construct::If(_)) && first.body.first().is_some_and(|inner| !runs(inner));
        if !runs(first) || is_never_taken {
            pieces.push(row);
        } else {
            unused_pieces(&first.body, running, pieces);
        }
    }
}
