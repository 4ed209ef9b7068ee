//! Finds the cases that exercise most of what the earlier ones did not.
//!
//! It is coverage-guided fuzzing. Drafts are mutated, solved and [observed](super::features), and a parent is either a
//! candidate that would add much, or the holder of a rarely seen key, as in FairFuzz. Each round then deals the
//! candidate that adds most for its size, which is greedy set cover with diminishing returns.
//!
//! Nothing here depends on the clock, on the order of a hash table or on which timeline the solver finds first, so a
//! seed gives the same cases on every platform, and fewer cases are a prefix of more.

mod tuning;

mod editor;

mod level_edits;
mod program_edits;
mod recipes;

mod candidate;

use std::sync::Arc;

pub(super) use candidate::Candidate;
use editor::Editor;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use tuning::TUNING;

use super::dice::Dice;
use super::draft::Draft;
use super::features::{Feature, Key, hash_of};
use super::ranges::Ranges;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::base::text::and_list;

/// Paradoxes, cases with one timeline, and those with several.
const CLASSES: usize = 3;

fn class_of(candidate: &Candidate) -> usize {
    candidate.case.timelines.len().min(CLASSES - 1)
}

/// What is known of one key.
#[derive(Debug)]
struct Tally {
    worth: u64,
    /// In how many candidates it has been seen, and in how many that were dealt.
    seen: u32,
    dealt: u32,
    /// A recent and small candidate that has it, and its burden.
    holder: (Arc<Candidate>, u64),
}

#[derive(Debug)]
struct Waiting {
    candidate: Arc<Candidate>,
    /// Its keys, by their places among the tallies.
    keys: Vec<usize>,
    burden: u64,
}

#[derive(Debug)]
pub(super) struct Search {
    ranges: Ranges,
    /// Every case that is dealt has all of these.
    wanted: Vec<Feature>,
    dice: Dice,
    places: FxHashMap<Key, usize>,
    tallies: Vec<Tally>,
    /// The hashes of the drafts that have been tried.
    tried: FxHashSet<u64>,
    /// For each class, best first.
    waiting: [Vec<Waiting>; CLASSES],
    dealt: [usize; CLASSES],
}

impl Search {
    pub fn new(ranges: Ranges, wanted: Vec<Feature>, seed: u64) -> Result<Search, Diagnostic> {
        ranges.check()?;
        let (places, tallies, tried, waiting, dealt) = Default::default();
        Ok(Search { ranges, wanted, dice: Dice::new(seed), places, tallies, tried, waiting, dealt })
    }

    pub fn ranges(&self) -> &Ranges {
        &self.ranges
    }

    /// The next case.
    pub fn deal(&mut self, meter: &Meter) -> Result<Arc<Candidate>, Error> {
        for round in 1..=TUNING.most_rounds {
            for _ in 0..TUNING.tries {
                meter.poll()?;
                self.try_one(meter)?;
            }
            if let Some(best) = self.take_best() {
                return Ok(best);
            }
            // Narrow choices allow few cases, which then have to come again.
            if round % 8 == 0 {
                self.tried.clear();
            }
        }
        let wanted = self.wanted.iter().map(|feature| format!("`{feature}`")).collect_vec();
        let kind =
            if wanted.is_empty() { "that is small enough".into() } else { format!("with {}", and_list(&wanted)) };
        let error = Diagnostic::error(format!("no case {kind} was found within the choices"));
        Err(error.with_help("allow more tiles, actions or rules, or other sizes").into())
    }

    /// A class that is behind its quota.
    fn owed(&self) -> impl Iterator<Item = usize> {
        let total: usize = self.dealt.iter().sum();
        [0, CLASSES - 1].into_iter().filter(move |&class| self.dealt[class] * TUNING.quota_one_in < total + 3)
    }

    fn gain(tallies: &[Tally], waiting: &Waiting) -> u64 {
        let gain =
            |&place: &usize| (tallies[place].worth << 24) / u64::from(tallies[place].dealt + 1).saturating_pow(2);
        waiting.keys.iter().map(gain).sum::<u64>() / waiting.burden
    }

    fn take_best(&mut self) -> Option<Arc<Candidate>> {
        for waiting in &mut self.waiting {
            waiting.sort_by_cached_key(|waiting| std::cmp::Reverse(Search::gain(&self.tallies, waiting)));
            waiting.truncate(TUNING.waiting);
        }
        let best_gain = |&class: &usize| self.waiting[class].first().map(|best| Search::gain(&self.tallies, best));
        let class =
            self.owed().find(|class| best_gain(class).is_some()).or_else(|| (0..CLASSES).max_by_key(best_gain))?;
        let best = (!self.waiting[class].is_empty()).then(|| self.waiting[class].remove(0))?;
        best.keys.iter().for_each(|&place| self.tallies[place].dealt += 1);
        self.dealt[class] += 1;
        Some(best.candidate)
    }

    fn parent(&mut self) -> Option<Arc<Candidate>> {
        if self.dice.one_in(TUNING.fresh_one_in) {
            return None;
        }
        let class = self.dice.weighted([(1, 0), (3, 1), (2, 2)])?;
        let rank = self.dice.below(TUNING.waiting).min(self.dice.below(TUNING.waiting)) / 2;
        if let Some(promising) = self.waiting[class].get(rank).filter(|_| self.dice.one_in(2)) {
            return Some(promising.candidate.clone());
        }
        let drawn = (0..TUNING.tournament).filter_map(|_| self.tallies.get(self.dice.below(self.tallies.len())));
        let lacks = |tally: &Tally| self.wanted.iter().filter(|&&feature| !tally.holder.0.notes.has(feature)).count();
        Some(drawn.min_by_key(|tally| (lacks(tally), u64::from(tally.seen) * 16 / tally.worth))?.holder.0.clone())
    }

    fn try_one(&mut self, meter: &Meter) -> Result<(), Error> {
        let parent = self.parent();
        let editor = edit(parent.as_deref(), &self.ranges, &mut self.dice, meter);
        if !self.tried.insert(hash_of(&editor.draft)) {
            return Ok(());
        }
        let Some(candidate) = Candidate::of(editor)?.map(Arc::new) else { return Ok(()) };
        let burden = candidate.burden();
        let place_of = |&(key, worth): &(Key, _)| {
            *self.places.entry(key).or_insert_with(|| {
                self.tallies.push(Tally {
                    worth: worth as u64,
                    seen: 0,
                    dealt: 0,
                    holder: (candidate.clone(), burden),
                });
                self.tallies.len() - 1
            })
        };
        let keys = candidate.notes.keys.iter().map(place_of).sorted_unstable().dedup().collect_vec();
        for &place in &keys {
            let tally = &mut self.tallies[place];
            tally.seen = tally.seen.saturating_add(1);
            if burden <= tally.holder.1 + TUNING.drift {
                tally.holder = (candidate.clone(), burden);
            }
        }
        if self.wanted.iter().all(|&feature| candidate.notes.has(feature)) {
            self.waiting[class_of(&candidate)].push(Waiting { keys, burden, candidate });
        }
        Ok(())
    }
}

/// A mutation of `parent`, or with none, a new draft.
fn edit<'e>(parent: Option<&Candidate>, ranges: &'e Ranges, dice: &'e mut Dice, meter: &'e Meter) -> Editor<'e> {
    let Some(Candidate { draft, case, traces, .. }) = parent else {
        let mut editor = Editor { draft: Draft::blank(ranges), dice, ranges, meter, program: None, trace: None };
        editor.begin();
        return editor;
    };
    let trace = dice.weighted(traces.iter().map(|trace| (trace.acts.len().pow(2), trace.clone())));
    let mut editor = Editor { draft: draft.clone(), dice, ranges, meter, program: Some(case.program.clone()), trace };
    editor.mutate();
    editor
}

/// A new draft, which is not solved, with tiles scattered over its map. It may be no case.
#[cfg(feature = "proptest")]
pub(super) fn sketch(ranges: &Ranges, dice: &mut Dice, meter: &Meter) -> Draft {
    let mut editor = edit(None, ranges, dice, meter);
    for _ in 0..(editor.draft.area() / 2).min(256) {
        editor.scatter();
    }
    editor.draft
}

/// A mutation of `parent` that has all of its features and about as many timelines, if one is soon found.
#[cfg(feature = "proptest")]
pub(super) fn vary(
    parent: &Candidate,
    ranges: &Ranges,
    dice: &mut Dice,
    meter: &Meter,
) -> Result<Option<Candidate>, Error> {
    let keeps_all = |child: &Candidate| parent.case.features.iter().all(|&feature| child.notes.has(feature));
    for _ in 0..TUNING.tries / 6 {
        let child = Candidate::of(edit(Some(parent), ranges, dice, meter))?;
        if let Some(child) = child.filter(|child| keeps_all(child) && child.burden() <= 2 * parent.burden()) {
            return Ok(Some(child));
        }
    }
    Ok(None)
}
