//! The data of the viewer, and the HTML file that holds it with its script and styles.

use std::collections::BTreeSet;

use serde::Serialize;

use super::board::Board;
use super::differences::Numbered;
use super::markup::{BOARD_STYLE, Escaped, SPRITES};
use super::runs::{Listing, RunBuilder, ShownRun};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::error::Error;
use crate::base::limits::{Limits, Meter};
use crate::base::sort::CompactSort;
use crate::maze::check::findings::{Findings, Selection};
use crate::maze::check::{Report, Verdict};
use crate::maze::explain::{self, Explanation, Narrator};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::present::render;
use crate::synth::mend::advise;

const USUAL_TIMELINES: usize = 8;
const MOST_TIMELINES: usize = 64;
const MOST_CASES: usize = 8;
const MOST_NEEDED: usize = 3;

const STYLES: [&str; 3] = [include_str!("assets/page.css"), include_str!("assets/panels.css"), BOARD_STYLE];

/// The page has these modules as one, without their imports. So each comes after those that it imports, an import
/// takes one line, and no two share a top-level name.
const MODULES: [&str; 14] = [
    include_str!("script/dom.js"),
    include_str!("script/motion.js"),
    include_str!("script/axis.js"),
    include_str!("script/camera.js"),
    include_str!("script/figure.js"),
    include_str!("script/selves.js"),
    include_str!("script/map.js"),
    include_str!("script/code.js"),
    include_str!("script/spacetime.js"),
    include_str!("script/graph.js"),
    include_str!("script/debts.js"),
    include_str!("script/player.js"),
    include_str!("script/mount.js"),
    include_str!("script/start.js"),
];

/// A verdict with its runs, ready to be played in a browser.
///
/// It holds the first few timelines, the witness, and the runs that the verdict's explanation tells of.
/// A recording that has no timeline is played as it was lived, with its debts.
/// It serializes as the data that the script's `mount(element, data)` takes, whose form may change between versions.
///
/// ```
/// use novikov::view::Page;
/// use novikov::{Level, Limits, Program, Verdict};
///
/// let level = Level::parse("$R:9,]:0,>:-5,+:0,@")?;
/// let page = Page::new(&level, &Program::parse("repeat(4) { fd; }")?, &Limits::default())?;
/// assert_eq!(page.verdict(), Verdict::Paradox);
/// assert!(page.to_html().starts_with("<!doctype html>"));
/// # Ok::<(), novikov::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Page {
    title: String,
    verdict: Verdict,
    reason: String,
    explanation: String,
    board: Board,
    markup: String,
    listing: Listing,
    needed: Vec<Span>,
    runs: Vec<ShownRun>,
    /// The run to show first.
    opening: usize,
    /// What is not shown.
    notes: Vec<String>,
}

impl Page {
    /// Explains the verdict and gathers its runs.
    pub fn new(level: &Level, program: &Program, limits: &Limits) -> Result<Page, Error> {
        Page::with_timelines(level, program, [], limits)
    }

    /// The same, but with the timelines of these `numbers` in place of the first 8, unless there is no number. They
    /// count from 1, in the order of [`timelines`](crate::timelines). A page holds at most 64, and the witness.
    pub fn with_timelines(
        level: &Level,
        program: &Program,
        numbers: impl IntoIterator<Item = usize>,
        limits: &Limits,
    ) -> Result<Page, Error> {
        let chosen = choice(numbers)?;
        let wanted = if chosen.is_empty() { (1..=USUAL_TIMELINES).collect() } else { chosen.clone() };
        let meter = Meter::start(limits);
        let mut findings = Findings::new(level, program, &wanted, &meter)?;
        let (selection, is_exhaustive) = (std::mem::take(&mut findings.selection), findings.is_exhaustive);
        let explanation = advise(explain::explain_findings(level, program, findings, &meter)?, &meter)?;
        let Explanation { verdict, timeline: witness, refutation, needed, more_needed, discrepancy, .. } = &explanation;
        let board = Board::new(level, &meter)?;
        let builder = RunBuilder { board: &board, narrator: Narrator::new(level, program), meter: &meter };
        let (mut runs, mut notes, mut opening) = (Vec::new(), Vec::new(), 0);
        if let Some(witness) = witness {
            let listed = selection.timelines.iter().map(|(number, timeline)| (Some(*number), timeline));
            let mut all: Vec<Numbered> = listed.chain([(selection.witness, witness)]).collect();
            all.order_by_key(|(number, _)| number.unwrap_or(usize::MAX));
            for &one in &all {
                runs.push(builder.numbered(one, &all, (one.0 == selection.witness).then_some(&explanation.graph))?);
            }
            let place_of = |number| all.iter().position(|one| one.0 == number);
            opening =
                chosen.first().and_then(|&first| place_of(Some(first))).or(place_of(selection.witness)).unwrap_or(0);
            notes.extend(left_out(&selection, all.len(), &chosen, is_exhaustive));
        }
        if witness.is_none() && program.recording().is_some() {
            match builder.as_lived(level, program)? {
                Ok(run) => runs.push(run),
                Err(reason) => notes.push(format!("The recording can't be played as it was lived: {reason}.")),
            }
        }
        for (case, number) in refutation.cases.iter().zip(1..=MOST_CASES) {
            runs.extend(case.playback.as_ref().map(|playback| builder.case(number, case, playback)).transpose()?);
        }
        if refutation.truncated || refutation.cases.len() > MOST_CASES {
            notes.push("There are more cases than these.".into());
        }
        for piece in needed.iter().take(MOST_NEEDED) {
            runs.push(builder.without(piece)?);
        }
        let shown = needed.len().min(MOST_NEEDED);
        if needed.len() + more_needed.len() > shown {
            notes.push(format!("Only the first {shown} pieces of needed code have a run without them."));
        }
        let report = Report { verdict: *verdict, witness: witness.clone(), discrepancy: discrepancy.clone() };
        Ok(Page {
            title: level.title().unwrap_or("Untitled level").into(),
            verdict: *verdict,
            reason: render::reason(&report),
            explanation: explain::text(&explanation),
            markup: SPRITES.to_owned() + &board.draw(level, |_| None, &meter)?,
            listing: Listing::of(program),
            needed: needed.iter().map(|piece| piece.span).chain(more_needed.iter().copied()).collect(),
            board,
            runs,
            opening,
            notes,
        })
    }

    /// The same page under another title than the level's.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Page {
        Page { title: title.into(), ..self }
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The page as one HTML file, which loads nothing.
    pub fn to_html(&self) -> String {
        // With no `<`, nothing in the data can end its element or open a comment.
        let data = serde_json::to_string(self).expect("a page has no map, so nothing can fail").replace('<', "\\u003c");
        let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
        let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
        format!(
            include_str!("assets/page.html"),
            title = Escaped(&self.title),
            verdict = self.verdict,
            styles = STYLES.concat(),
            reason = Escaped(&self.reason),
            data = data,
            script = script,
        )
    }
}

fn choice(numbers: impl IntoIterator<Item = usize>) -> Result<BTreeSet<usize>, Diagnostic> {
    let mut chosen = BTreeSet::new();
    for number in numbers {
        chosen.insert(number);
        if number == 0 {
            return Err(Diagnostic::error("there is no timeline 0: they are numbered from 1"));
        } else if chosen.len() > MOST_TIMELINES {
            return Err(Diagnostic::error(format!("a page shows at most {MOST_TIMELINES} timelines")));
        }
    }
    Ok(chosen)
}

/// What to say of the timelines that are not among those `shown`.
fn left_out(selection: &Selection, shown: usize, chosen: &BTreeSet<usize>, is_exhaustive: bool) -> Vec<String> {
    let Selection { seen, has_ended, .. } = *selection;
    if !is_exhaustive {
        return vec!["The list may not be complete: there are too many runs to go through.".into()];
    }
    let how_many = format!("{}{}", if has_ended { "" } else { "at least " }, seen.max(shown));
    let more =
        (!has_ended || shown < seen).then(|| format!("The list is not complete: there are {how_many} timelines."));
    let missing = chosen.iter().find(|&&number| number > seen);
    more.into_iter()
        .chain(missing.map(|number| format!("There is no timeline {number}: the last is {seen}.")))
        .collect()
}
