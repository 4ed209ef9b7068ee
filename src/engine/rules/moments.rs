//! Which actors exclude each other, by their [moments](Rules::moment).
//!
//! A *life* begins at a start, and goes on through the one actor that each act hands it to. An actor that only one life
//! can come to belongs to it. Moments rise along a life, so a run has at most one of its actors at each moment, and none
//! at a moment that an act skips. The formula says both outright, since a solver would have to find them out for each
//! pair. An actor that belongs to no life stands alone, so this assumes nothing that the unrolling hasn't checked.

use itertools::Itertools;

use super::interface::Rules;
use super::unrolling::{ActorId, Unrolling};
use crate::base::limits::{Meter, Stop};
use crate::engine::encode::circuit::{Circuit, Lit};
use crate::engine::encode::encoding::any_by_key;
use crate::engine::encode::logic::Logic;

pub(super) struct Moments {
    /// For each actor that belongs to a life, the place of its moment among those of all lives, each life's in order.
    places: Vec<Option<u32>>,
    /// For each moment, its first actor in topological order.
    firsts: Vec<ActorId>,
    /// The moments between which a life may skip others, each with a condition under which it does.
    skips: Vec<([u32; 2], Lit)>,
}

impl Moments {
    /// `order` is topological.
    pub fn new<R: Rules>(unrolling: &Unrolling<R>, order: &[ActorId]) -> Moments {
        // For each actor that a way has come to, its life if it has one.
        let mut lives: Vec<_> = (0..order.len()).map(|at| (at < unrolling.starts).then_some(Some(at))).collect();
        let mut members = Vec::new();
        for &id in order.iter().filter(|_| unrolling.strategy.moments) {
            let (own, life) = (&unrolling.actors[id.0 as usize], lives[id.0 as usize].flatten());
            members.extend(life.zip(own.moment.as_deref()).map(|key| (key, id)));
            for &(next, is_heir) in &own.next {
                let (handed_on, theirs) = (life.filter(|_| is_heir), &mut lives[next.0 as usize]);
                *theirs = Some(handed_on.filter(|_| theirs.is_none_or(|other| other == handed_on)));
            }
        }
        members.sort_by_key(|&(key, _)| key);
        let mut moments = Moments { places: vec![None; order.len()], firsts: Vec::new(), skips: Vec::new() };
        for same in members.chunk_by(|a, b| a.0 == b.0) {
            same.iter().for_each(|(_, id)| moments.places[id.0 as usize] = Some(moments.firsts.len() as u32));
            moments.firsts.push(same[0].1);
        }
        moments
    }

    /// The actor that stands for all those of the same life and moment as `id`.
    pub fn first(&self, id: ActorId) -> ActorId {
        self.places[id.0 as usize].map_or(id, |place| self.firsts[place as usize])
    }

    /// An act leads `from` one actor `to` another `when` that holds. Every way into an actor of a life hands that life on,
    /// or the actor would have none.
    pub fn note_way(&mut self, from: ActorId, to: ActorId, when: Lit) {
        if let [Some(from), Some(to)] = [from, to].map(|id| self.places[id.0 as usize])
            && from + 1 < to
        {
            self.skips.push(([from, to], when));
        }
    }

    /// Literals that say that no actor of a skipped moment is `reached`. A range of moments is a few nodes of a segment
    /// tree.
    pub fn skipped_are_empty(
        &mut self,
        reached: &[Lit],
        circuit: &mut Circuit,
        meter: &Meter,
    ) -> Result<Vec<Lit>, Stop> {
        if self.skips.is_empty() {
            return Ok(Vec::new());
        }
        let members = self.places.iter().zip(reached).filter_map(|(&place, &reached)| Some((place?, reached)));
        let mut layers = vec![any_by_key(circuit, members).into_iter().map(|(_, is_taken)| is_taken).collect_vec()];
        while let Some(below) = layers.last().filter(|below| below.len() > 1) {
            layers.push(below.chunks(2).map(|pair| circuit.any(pair)).collect());
        }
        let mut required = Vec::new();
        for ([from, to], skips) in any_by_key(circuit, std::mem::take(&mut self.skips).into_iter()) {
            meter.work(layers.len())?;
            meter.hold(64 * layers.len())?;
            let (mut start, mut end, mut nodes) = (from as usize + 1, to as usize, Vec::new());
            for layer in &layers {
                nodes.extend((start < end && start % 2 == 1).then(|| layer[start]));
                nodes.extend((start < end && end % 2 == 1).then(|| layer[end - 1]));
                (start, end) = (start.div_ceil(2), end / 2);
            }
            let is_taken = circuit.any(&nodes);
            required.push(circuit.or(!skips, !is_taken));
        }
        Ok(required)
    }
}
