//! Finds a timeline that every program has and loses: the one in which nothing causes itself, with the hidden bits at
//! their worst.
//!
//! Begin with the premise that every signal is dark and that the boxes stay, and give up each part of it that robots can
//! get to disprove, until none is left to give up. That is a least fixed point, so it leaves out the loops that cause
//! themselves. Now take the world in which the premise is enforced, and a robot that steps off the flood vanishes.
//!
//! 1. If `threats` finds none, every program has a timeline in that world.
//! 2. By the invariant of `arrivals`, no robot vanishes in it.
//! 3. No robot gets to a cause of a dark signal, or to a box that stays. So to enforce the premise changed nothing, and
//!    it is a timeline by the true rules too.
//! 4. If a target is off the flood, that timeline is lost.
//!
//! For a lone robot the premise also begins with every hidden bit unseen, and its cells deadly, until the robot can get
//! beside a cell that shows the bit. The first such cell that it steps on ends its life, so that is the only time that it
//! meets an unseen bit, and one value of that bit makes the timeline a true one. Several robots might need both values.

use super::arrivals::Arrivals;
use super::flood::{NEVER, Premise};
use super::{secrets, threats, wording};
use crate::base::limits::Stop;
use crate::base::sort::CompactSort;
use crate::maze::rules::facts::Fact;
use crate::maze::rules::terrain::{self, Condition};
use crate::synth::bounds::tuning::TUNING;
use crate::synth::problem::Problem;

struct Inquiry<'l> {
    problem: &'l Problem<'l>,
    /// The cells that may still be flooded.
    effort_left: usize,
}

/// Why every program loses some timeline, if that can be shown.
pub(super) fn lost_timeline(problem: &Problem) -> Result<Option<String>, Stop> {
    let (level, mut inquiry) = (problem.level, Inquiry { problem, effort_left: TUNING.witness_effort });
    if level.index().doors.is_empty() {
        return Ok(None);
    }
    let Some(grounded) = inquiry.grounded(&[])? else { return Ok(None) };
    let rooms = grounded.supply()?.rooms;
    let is_safe = !threats::has_threat(&grounded, &rooms)?;
    if let Some(target) = grounded.missed_target().filter(|_| is_safe) {
        return wording::lost_timeline(&grounded, &[], target).map(Some);
    }

    let kills = |&cell| match terrain::deadly(level, cell, 0) {
        Condition::When(Fact::Bit { bit }, _) if grounded.flood.stood.contains_key(&cell) => Some(bit),
        _ => None,
    };
    let mut bits: Vec<_> = level.index().doors.iter().filter_map(kills).collect();
    bits.order();
    bits.dedup();
    for &bit in bits.iter().filter(|_| is_safe) {
        if inquiry.spend(2 * grounded.flood.landed.len())
            && let Some(target) = secrets::cut_off_by(&grounded, &rooms, bit)?
        {
            return Ok(Some(wording::untold(target, bit)));
        }
    }
    inquiry.worst_bits(&bits)
}

impl<'l> Inquiry<'l> {
    fn spend(&mut self, effort: usize) -> bool {
        self.effort_left = self.effort_left.saturating_sub(effort);
        self.effort_left > 0
    }

    /// Tries each value of each bit by itself, and then all their combinations.
    fn worst_bits(&mut self, bits: &[u32]) -> Result<Option<String>, Stop> {
        let mut choices: Vec<Vec<_>> = bits.iter().flat_map(|&bit| [vec![(bit, false)], vec![(bit, true)]]).collect();
        if (2..=TUNING.bits_in_combination).contains(&bits.len()) {
            let values =
                |number: u32| bits.iter().zip(0..).map(|(&bit, place)| (bit, number >> place & 1 == 1)).collect();
            choices.extend((0..1 << bits.len()).map(values));
        }
        for mut fixed in choices {
            let Some(mut sentence) = self.refutation(&fixed)? else { continue };
            // The sentence should name only the bits that matter.
            for at in (0..fixed.len()).rev() {
                let fewer = [&fixed[..at], &fixed[at + 1..]].concat();
                if let Some(shorter) = self.refutation(&fewer)? {
                    (fixed, sentence) = (fewer, shorter);
                }
            }
            return Ok(Some(sentence));
        }
        Ok(None)
    }

    fn refutation(&mut self, fixed: &[(u32, bool)]) -> Result<Option<String>, Stop> {
        let Some(grounded) = self.grounded(fixed)? else { return Ok(None) };
        match grounded.missed_target() {
            Some(target) if !threats::has_threat(&grounded, &grounded.supply()?.rooms)? => {
                wording::lost_timeline(&grounded, fixed, target).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The least fixed point, unless the effort runs out first. Short of it, nothing is proved.
    fn grounded(&mut self, fixed: &[(u32, bool)]) -> Result<Option<Arrivals<'l>>, Stop> {
        let (level, index) = (self.problem.level, self.problem.level.index());
        let mut premise =
            Premise { dark: index.signals.keys().copied().collect(), boxes_stay: true, ..Premise::default() };
        if index.starts.len() == 1 && !self.problem.analysis.has_copies() {
            premise.unseen.extend(index.bits.keys());
        }
        fixed.iter().for_each(|&(bit, value)| premise.fix(bit, value));
        let size = |it: &Premise| it.dark.len() + it.unseen.len() + usize::from(it.boxes_stay);
        while self.spend(level.width() * level.height() / 4) {
            let arrivals = Arrivals::new(self.problem, premise.clone())?;
            let supply = arrivals.supply()?;
            for &signal in &arrivals.premise.dark {
                if supply.may_come_on(signal)? {
                    premise.dark.remove(&signal);
                }
            }
            premise.boxes_stay &= index.boxes.iter().all(|&cell| supply.first_use(cell) == NEVER);
            for &door in index.doors.iter().filter(|&&door| arrivals.flood.comes_near(door)) {
                secrets::shown_by(level, door).inspect(|bit| _ = premise.unseen.remove(bit));
            }
            self.spend(arrivals.effort);
            if size(&premise) == size(&arrivals.premise) {
                return Ok(Some(arrivals));
            }
        }
        Ok(None)
    }
}
