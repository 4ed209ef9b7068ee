//! A breadth-first search through edits, in which each program gets the same check as any other.
//!
//! Most edits fail in microseconds, and a few make a program that takes seconds to check. Those are put off, so that
//! they don't stand in the way of a plain win.
//!
//! Two bolder changes are tried where two edits are allowed. A wait comes before any pair of edits, which might only
//! pass the same time in a stranger way. A branch that `solve` writes comes after them, unless they take too long.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;

use super::focus::Focus;
use super::handover::{self, Acceptance, Aim};
use super::neighbours::{Boldness, Neighbours};
use super::splice::Revision;
use super::tuning::TUNING;
use crate::base::error::Error;
use crate::base::limits::{Advise, Meter, Stop};
use crate::maze::check::{self, Verdict};
use crate::maze::lang::Program;
use crate::maze::lang::parse;
use crate::maze::lang::syntax::{self, Construct, SyntaxNode};
use crate::maze::level::Level;
use crate::maze::rules::action;

pub(super) struct Found {
    pub revision: Revision,
    /// Whether `solve` wrote a part of it.
    pub is_rewritten: bool,
    /// For such a one, whether all programs within the edits that are allowed were ruled out first.
    pub is_thorough: bool,
}

enum Judged {
    Wins,
    Fails(Focus),
    TooCostly(Stop),
}

pub(super) struct EditSearch<'s> {
    level: &'s Level,
    given: &'s Program,
    meter: &'s Meter,
    /// The fingerprints of the programs so far.
    seen: FxHashSet<u64>,
    /// The revisions that have been too costly to check, with the fewest edits first.
    undecided: Vec<(Revision, Stop)>,
    /// Every revision with this many edits or fewer has been tried.
    finished: u32,
    /// Which winning programs will do, if not all.
    accepts: Option<Acceptance<'s>>,
    /// What came of handing a branch to `solve`, once that has been done.
    handed_over: Option<Option<Revision>>,
}

impl<'s> EditSearch<'s> {
    pub fn new(level: &'s Level, given: &'s Program, meter: &'s Meter) -> EditSearch<'s> {
        let seen = FxHashSet::from_iter([fingerprint(given.nodes())]);
        EditSearch { level, given, meter, seen, undecided: Vec::new(), finished: 0, accepts: None, handed_over: None }
    }

    pub fn accepting(self, accepts: Acceptance<'s>) -> EditSearch<'s> {
        EditSearch { accepts: Some(accepts), ..self }
    }

    /// A revision that wins by one cheap edit, or by the wait that is due.
    pub fn one_edit(&mut self, focus: &Focus) -> Result<Option<Revision>, Error> {
        let given = self.unedited();
        for boldness in focus.due_wait.map(Boldness::Wait).into_iter().chain([Boldness::Slip, Boldness::Flow]) {
            if let Some(won) = self.try_neighbours(&given, focus, boldness, None)? {
                return Ok(Some(won));
            }
        }
        Ok(None)
    }

    /// A revision that wins, or `None` if none within `most_edits` does and `solve` writes no branch that does.
    pub fn run(&mut self, focus: &Focus, most_edits: u32) -> Result<Option<Found>, Error> {
        let rewritten = match self.search(focus, most_edits) {
            Ok(Some(revision)) => return Ok(Some(Found { revision, is_rewritten: false, is_thorough: true })),
            Ok(None) if most_edits < 2 => None,
            Ok(None) => self.hand_over(focus).advised(|| self.advice())?,
            Err(Error::Stopped(Stop::Timeout { .. } | Stop::Budget { .. })) if self.has_rewritten() => {
                self.hand_over(focus)?
            }
            Err(error) => return Err(error.advised(|| self.advice())),
        };
        let is_thorough = self.finished == most_edits && self.undecided.is_empty();
        Ok(rewritten.map(|revision| Found { revision, is_rewritten: true, is_thorough }))
    }

    fn hand_over(&mut self, focus: &Focus) -> Result<Option<Revision>, Error> {
        if self.handed_over.is_none() {
            self.handed_over = Some(handover::search(self.level, self.given, focus, Aim::Nearest, self.meter)?);
        }
        Ok(self.handed_over.clone().flatten())
    }

    fn has_rewritten(&self) -> bool {
        matches!(self.handed_over, Some(Some(_)))
    }

    fn unedited(&self) -> Revision {
        Revision { text: self.given.source().into(), splices: Vec::new() }
    }

    /// The wait that is due, and then ever longer ones.
    fn try_waits(&mut self, focus: &Focus) -> Result<Option<Revision>, Error> {
        let (given, meter, undecided) = (self.unedited(), self.meter, self.undecided.len());
        let energy = action::starts(self.level).map(|start| start.energy).max().unwrap_or(0);
        let won = meter.with_effort(TUNING.wait_effort, &mut || -> Result<_, Error> {
            for ticks in focus.due_wait.into_iter().chain(2..energy) {
                if let Some(won) = self.try_neighbours(&given, focus, Boldness::Wait(ticks), None)? {
                    return Ok(Some(won));
                }
            }
            Ok(None)
        });
        // Nothing is claimed of the waits that are not found.
        self.undecided.truncate(undecided);
        Ok(won?.flatten())
    }

    pub fn fewest_undecided(&self) -> Option<usize> {
        self.undecided.first().map(|(revision, _)| revision.splices.len())
    }

    fn advice(&self) -> String {
        let ruled_out = self.fewest_undecided().map_or(self.finished, |edits| self.finished.min(edits as u32 - 1));
        let tried = crate::base::text::grouped(self.seen.len() - 1);
        match ruled_out {
            0 => format!("{tried} edits were tried, which is not all of them"),
            1 => format!("no single edit wins; {tried} programs were tried, which is not all of those with two"),
            edits => format!("no {edits} edits win; {tried} programs were tried, which is not all of those with more"),
        }
    }

    fn search(&mut self, first: &Focus, most_edits: u32) -> Result<Option<Revision>, Error> {
        let (mut layer, mut patience) = (vec![(self.unedited(), first.clone())], u64::MAX);
        while self.finished < most_edits {
            if self.finished == 1 {
                if let Some(won) = self.try_waits(first)? {
                    return Ok(Some(won));
                }
                patience = self.meter.effort().saturating_add(TUNING.patience);
            }
            let (mut next, put_off_from) = ((self.finished + 1 < most_edits).then(Vec::new), self.undecided.len());
            for boldness in Boldness::ALL {
                for (revision, focus) in &layer {
                    // Whoever allows more than two edits is ready to wait for them.
                    if self.meter.effort() > patience && self.hand_over(first)?.is_some() && most_edits == 2 {
                        return Ok(None);
                    }
                    if let Some(won) = self.try_neighbours(revision, focus, boldness, next.as_mut())? {
                        return Ok(Some(won));
                    }
                }
            }
            for bytes in TUNING.later_bytes {
                if let Some(won) = self.try_again(put_off_from, bytes)? {
                    return Ok(Some(won));
                }
            }
            (layer, self.finished) = (next.unwrap_or_default(), self.finished + 1);
        }
        match (self.try_again(0, usize::MAX)?, self.undecided.first()) {
            (None, Some((_, stop))) => Err(stop.clone().into()),
            (won, _) => Ok(won),
        }
    }

    /// Tries each edit of `revision`, and adds those that don't win to the `next` layer, if there is to be one.
    fn try_neighbours(
        &mut self,
        revision: &Revision,
        focus: &Focus,
        boldness: Boldness,
        mut next: Option<&mut Vec<(Revision, Focus)>>,
    ) -> Result<Option<Revision>, Error> {
        // The program, its neighbour, and the sites between their statements.
        self.meter.afford(3 * self.given.bytes())?;
        let tree = parse::parse(&revision.text)?;
        for splice in Neighbours::new(self.level, &revision.text, &tree, focus, boldness).splices() {
            self.meter.work(revision.text.len())?;
            let text = splice.apply(&revision.text);
            let edited = Program::parse(&text).ok();
            let fingerprint = match &edited {
                Some(edited) => Some(fingerprint(edited.nodes())),
                None if next.is_some() => fingerprint_of_draft(&text),
                None => None,
            };
            if !fingerprint.is_some_and(|fingerprint| self.seen.insert(fingerprint)) {
                continue;
            }
            self.meter.hold_items::<[u64; 2]>(1)?;
            let neighbour = Revision { text, splices: [&revision.splices[..], &[splice]].concat() };
            let judged = edited.map(|edited| self.judge(&edited, TUNING.first_bytes)).transpose()?;
            let focus = match judged.unwrap_or(Judged::Fails(Focus::default())) {
                Judged::Wins => return Ok(Some(neighbour)),
                Judged::Fails(focus) => focus,
                Judged::TooCostly(stop) => {
                    self.meter.hold(neighbour.bytes())?;
                    self.undecided.push((neighbour.clone(), stop));
                    Focus::default()
                }
            };
            if let Some(next) = &mut next {
                self.meter.hold(neighbour.bytes() + focus.bytes())?;
                next.push((neighbour, focus));
            }
        }
        Ok(None)
    }

    /// Checks the undecided revisions from number `at` on again, with more memory.
    fn try_again(&mut self, mut at: usize, bytes: usize) -> Result<Option<Revision>, Error> {
        while let Some((revision, _)) = self.undecided.get(at) {
            let program = Program::parse(&revision.text)?;
            match self.judge(&program, bytes)? {
                Judged::Wins => return Ok(Some(self.undecided.remove(at).0)),
                Judged::Fails(_) => _ = self.undecided.remove(at),
                Judged::TooCostly(_) => at += 1,
            }
        }
        Ok(None)
    }

    fn judge(&mut self, program: &Program, bytes: usize) -> Result<Judged, Error> {
        match self.meter.within(bytes, || check::check_by(self.level, program, self.meter)) {
            Ok(report) if report.verdict == Verdict::Win => {
                let will_do = self.accepts.as_mut().map_or(Ok(true), |accepts| accepts(program))?;
                Ok(if will_do { Judged::Wins } else { Judged::Fails(Focus::default()) })
            }
            Ok(report) => Ok(Judged::Fails(Focus::of(report.witness.as_ref()))),
            Err(Error::Stopped(stop @ Stop::Budget { .. })) => Ok(Judged::TooCostly(stop)),
            Err(error) => Err(error),
        }
    }
}

/// The same for programs that differ only in layout. Two of a million others share one in about 10^7 searches.
fn fingerprint(nodes: &[SyntaxNode]) -> u64 {
    let mut hasher = DefaultHasher::new();
    syntax::to_statements(nodes).hash(&mut hasher);
    hasher.finish()
}

/// That of a text which is no program because it calls a function whose last `def` has been deleted. A further edit
/// can make it one. None can put a stray `break` into a loop.
fn fingerprint_of_draft(text: &str) -> Option<u64> {
    let (tree, mut defined, mut called) = (parse::parse(text).ok()?, FxHashSet::default(), FxHashSet::default());
    syntax::walk(&tree.nodes, &mut |node| match &node.kind {
        Construct::Define(name) => _ = defined.insert(name),
        Construct::Call(name) => _ = called.insert(name),
        _ => {}
    });
    (!called.is_subset(&defined)).then(|| fingerprint(&tree.nodes))
}
