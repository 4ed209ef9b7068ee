//! Plan extraction: the tree of actions that a finished search stands for, retraced along its solved forks.

use super::belief::{Order, Orders, SubBelief};
use super::search::{OUTERMOST, Search};
use crate::base::error::Error;
use crate::maze::geometry::Sight;
use crate::synth::plan::Piece;

/// A run of the tree up to its end or its fork, whose sides are twigs by number.
#[derive(Default)]
struct Twig {
    pieces: Vec<Piece>,
    sides: Option<[usize; 2]>,
}

struct PlanTree(Vec<Twig>);

/// The plan of a search that has found one. `first` are the parts that it began with.
pub(super) fn extract(search: &Search, first: &[SubBelief]) -> Result<Vec<Piece>, Error> {
    let broken = || Error::Internal("the search can't retrace its own steps".into());
    let mut tree = PlanTree(vec![Twig::default()]);
    let fork = &search.forks[search.regions[OUTERMOST].solved_by.ok_or_else(broken)?];
    let mut pending: Vec<_> = fork.regions.iter().copied().zip(tree.spread(&[0], first)).collect();
    while let Some((region, mut twigs)) = pending.pop() {
        let fork = &search.forks[search.regions[region].solved_by.ok_or_else(broken)?];
        let mut edges: Vec<_> = std::iter::successors(fork.edge, |edge| search.nodes[edge.from].edge).collect();
        while let Some(edge) = edges.pop() {
            let node = &search.nodes[edge.from];
            let successors =
                node.belief.after(search.context, &edge.orders, node.depth, search.bound)?.ok_or_else(broken)?;
            tree.grow(&twigs, &edge.orders);
            let mut next = tree.spread(&twigs, &successors.parts);
            if edges.is_empty() {
                pending.extend(fork.regions.iter().copied().zip(next));
            } else {
                twigs = next.pop().ok_or_else(broken)?;
            }
        }
    }
    Ok(tree.take_pieces(0))
}

impl PlanTree {
    fn grow(&mut self, twigs: &[usize], orders: &Orders) {
        for (&twig, &order) in twigs.iter().zip(orders) {
            self.0[twig].pieces.extend(match order {
                Order::Act(action) => Some(Piece::Act(action)),
                Order::Fault => Some(Piece::Fault),
                Order::Stop => None,
            });
        }
    }

    /// The twig of each branch of each part. A twig forks if its robots have seen both sights.
    fn spread(&mut self, twigs: &[usize], parts: &[SubBelief]) -> Vec<Vec<usize>> {
        for (&twig, branch) in twigs.iter().zip(0..) {
            let saw = |sight| parts.iter().any(|part| part.origins.contains(&(branch, sight)));
            if saw(Sight::Open) && saw(Sight::Closed) {
                self.0[twig].sides = Some([self.0.len(), self.0.len() + 1]);
                self.0.extend([Twig::default(), Twig::default()]);
            }
        }
        let twig_of = |&(branch, sight): &(u32, Sight)| {
            let twig = twigs[branch as usize];
            self.0[twig].sides.map_or(twig, |sides| sides[usize::from(sight == Sight::Closed)])
        };
        parts.iter().map(|part| part.origins.iter().map(twig_of).collect()).collect()
    }

    fn take_pieces(&mut self, twig: usize) -> Vec<Piece> {
        let Twig { mut pieces, sides } = std::mem::take(&mut self.0[twig]);
        pieces.extend(
            sides.map(|[open, closed]| Piece::Fork { open: self.take_pieces(open), closed: self.take_pieces(closed) }),
        );
        pieces
    }
}
