//! All the models of a formula as a smooth, deterministic, decomposable negation normal form (d-DNNF).
//!
//! A *node* is a choice between at most two *branches* that have no model in common. A branch is a product of
//! *factors*, each a literal or an earlier node, that have no variable in common. Both branches of a node give values
//! to the same variables. So weights add over branches and multiply over factors, and each question is one pass.
//!
//! The literals here name variables, numbered from 1, and not the wires of any circuit. The last node is the root.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_integer::Integer;

use crate::base::limits::{Meter, Stop, room_of};
use crate::engine::encode::circuit::Lit;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Factor {
    Literal(Lit),
    Node(u32),
}

pub(crate) struct Dnnf {
    factors: Vec<Factor>,
    /// Branch `b` is `factors[branches[b]..branches[b + 1]]`, and node `n` has the branches `nodes[n]..nodes[n + 1]`.
    branches: Vec<u32>,
    nodes: Vec<u32>,
}

/// The weight of each literal, which is 1 unless it was scaled. A model weighs the product of its literals.
#[derive(Clone, Default)]
pub(crate) struct Weights(Vec<Option<BigUint>>);

impl Weights {
    pub fn scale(&mut self, lit: Lit, by: &BigUint) {
        if self.0.len() <= lit.index() {
            self.0.resize(lit.index() + 1, None);
        }
        *self.0[lit.index()].get_or_insert_with(|| 1u8.into()) *= by;
    }

    pub fn are_all_one(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, lit: Lit) -> Option<&BigUint> {
        self.0.get(lit.index())?.as_ref()
    }
}

/// The weight of each node: that of all its models.
pub(crate) struct Totals(Vec<BigUint>);

impl Totals {
    pub fn of_root(&self) -> &BigUint {
        self.0.last().unwrap_or(&BigUint::ZERO)
    }

    fn of<'t>(&'t self, factor: Factor, weights: &'t Weights) -> Option<&'t BigUint> {
        match factor {
            Factor::Literal(lit) => weights.of(lit),
            Factor::Node(node) => Some(&self.0[node as usize]),
        }
    }

    fn of_branch(&self, branch: &[Factor], weights: &Weights, meter: &Meter) -> Result<BigUint, Stop> {
        meter.work(1 + branch.len() / 8)?;
        let mut factors = branch.iter().filter_map(|&factor| self.of(factor, weights));
        let first = factors.next().map_or_else(|| 1u8.into(), BigUint::clone);
        factors.try_fold(first, |product, factor| meter.work(words(&product)).map(|()| product * factor))
    }
}

fn words(number: &BigUint) -> usize {
    1 + number.bits() as usize / 64
}

/// With what the allocator keeps beside its digits.
pub(crate) fn bytes_of(number: &BigUint) -> usize {
    size_of::<BigUint>() + 16 + 16 * words(number)
}

impl Dnnf {
    pub fn new() -> Dnnf {
        Dnnf { factors: Vec::new(), branches: vec![0], nodes: vec![0] }
    }

    /// Adds a node. With no branch it has no model, which only the root may.
    pub fn add<B: IntoIterator<Item = Factor>>(&mut self, branches: impl IntoIterator<Item = B>) -> Factor {
        for branch in branches {
            self.factors.extend(branch);
            self.branches.push(self.factors.len() as u32);
        }
        self.nodes.push(self.branches.len() as u32 - 1);
        Factor::Node(self.len() as u32 - 1)
    }

    /// Adds the node for a variable that may have either value.
    pub fn either_way(&mut self, variable: Lit) -> Factor {
        self.add([[Factor::Literal(!variable)], [Factor::Literal(variable)]])
    }

    fn len(&self) -> usize {
        self.nodes.len() - 1
    }

    fn branches_of(&self, node: usize) -> impl Iterator<Item = &[Factor]> {
        let bounds = &self.branches[self.nodes[node] as usize..=self.nodes[node + 1] as usize];
        bounds.windows(2).map(|ends| &self.factors[ends[0] as usize..ends[1] as usize])
    }

    pub fn has_model(&self) -> bool {
        self.len().checked_sub(1).is_some_and(|root| self.branches_of(root).next().is_some())
    }

    pub fn bytes(&self) -> usize {
        room_of(&self.factors) + room_of(&self.branches) + room_of(&self.nodes)
    }

    /// Adds what the root of `other` leads to, with its literals renamed. It must have a model.
    pub fn graft(&mut self, other: &Dnnf, rename: impl Fn(Lit) -> Lit, meter: &Meter) -> Result<Factor, Stop> {
        meter.afford(self.bytes() + 3 * other.bytes())?;
        let mut images = vec![None; other.len()];
        let mut root = Factor::Node(0);
        images[other.len() - 1] = Some(root);
        for node in (0..other.len()).rev() {
            meter.work(1)?;
            if images[node].is_some() {
                children(other.branches_of(node).flatten()).for_each(|child| images[child] = Some(root));
            }
        }
        for node in 0..other.len() {
            meter.work(1)?;
            if images[node].is_some() {
                let image = |&factor: &Factor| match factor {
                    Factor::Literal(lit) => Some(Factor::Literal(rename(lit))),
                    Factor::Node(child) => images[child as usize],
                };
                root = self.add(other.branches_of(node).map(|branch| branch.iter().filter_map(image)));
                images[node] = Some(root);
            }
        }
        Ok(root)
    }

    /// One pass upward. Its memory stays held.
    pub fn totals(&self, weights: &Weights, meter: &Meter) -> Result<Totals, Stop> {
        let mut totals = Totals(Vec::with_capacity(self.len()));
        for node in 0..self.len() {
            let add = |sum, branch| Ok::<_, Stop>(totals.of_branch(branch, weights, meter)? + sum);
            let total = self.branches_of(node).try_fold(BigUint::ZERO, add)?;
            meter.hold(bytes_of(&total))?;
            totals.0.push(total);
        }
        Ok(totals)
    }

    /// One pass downward: for each of the `wanted` literals, which may be constants, the weight of its models.
    pub fn marginals(
        &self,
        wanted: &[Lit],
        (weights, totals): (&Weights, &Totals),
        meter: &Meter,
    ) -> Result<Vec<BigUint>, Stop> {
        let all = totals.of_root();
        let variables = wanted.iter().map(|lit| lit.wire() + 1).max().unwrap_or(0);
        meter.afford(self.len() * size_of::<BigUint>() + (variables + wanted.len()) * bytes_of(all))?;
        let mut if_true = vec![None; variables];
        wanted.iter().for_each(|lit| if_true[lit.wire()] = Some(BigUint::ZERO));
        // For each node, the weight of all the ways to complete one of its models.
        let mut outside = vec![BigUint::ZERO; if variables > 1 { self.len() } else { 0 }];
        outside.last_mut().into_iter().for_each(|root| *root = 1u8.into());
        let mut later = Vec::<BigUint>::new();
        while let Some(around) = outside.pop() {
            for branch in self.branches_of(outside.len()) {
                let mut weight = around.clone();
                literals(branch).filter_map(|lit| weights.of(lit)).for_each(|factor| weight *= factor);
                // Each child gets the product of those before it and those after it.
                for child in children(branch).skip(1).collect::<Vec<_>>().into_iter().rev() {
                    let product = later.last().map_or_else(|| totals.0[child].clone(), |rest| rest * &totals.0[child]);
                    meter.work(words(&product)).and_then(|()| meter.afford(later.len() * bytes_of(&product)))?;
                    later.push(product);
                }
                for child in children(branch) {
                    meter.work(4 * words(&weight))?;
                    match later.pop() {
                        Some(after) => outside[child] += after * &weight,
                        None => outside[child] += &weight,
                    }
                    weight *= &totals.0[child];
                }
                meter.work(branch.len())?;
                for lit in literals(branch).filter(|lit| !lit.is_negated()) {
                    if let Some(Some(sum)) = if_true.get_mut(lit.wire()) {
                        *sum += &weight;
                    }
                }
            }
        }
        let of = |lit: &Lit| {
            let sum = if_true[lit.wire()].as_ref().unwrap_or(&BigUint::ZERO);
            if lit.is_negated() { all - sum } else { sum.clone() }
        };
        Ok(wanted.iter().map(of).collect())
    }

    /// For each value that the sum of the literals' `gain` takes, the weight of its models. It is the pass of
    /// [`totals`](Dnnf::totals) over polynomials, in which a literal is x to the power of its gain.
    pub fn distribution(
        &self,
        gain: impl Fn(Lit) -> i64,
        weights: &Weights,
        meter: &Meter,
    ) -> Result<BTreeMap<i64, BigUint>, Stop> {
        let mut polynomials: Vec<BTreeMap<i64, BigUint>> = Vec::with_capacity(self.len());
        for node in 0..self.len() {
            let mut sum = BTreeMap::<_, BigUint>::new();
            for branch in self.branches_of(node) {
                let weight = literals(branch).filter_map(|lit| weights.of(lit)).product();
                let mut product = BTreeMap::<_, BigUint>::new();
                product.insert(literals(branch).map(&gain).sum::<i64>(), weight);
                for child in children(branch) {
                    for (power, weight) in std::mem::take(&mut product) {
                        meter.work(4 * polynomials[child].len() * words(&weight))?;
                        meter.afford(2 * product.len() * bytes_of(&weight))?;
                        polynomials[child]
                            .iter()
                            .for_each(|(more, by)| *product.entry(power + more).or_default() += &weight * by);
                    }
                }
                meter.work(4 * product.len() + branch.len())?;
                product.into_iter().for_each(|(power, weight)| *sum.entry(power).or_default() += weight);
            }
            meter.hold(400 + sum.values().map(|weight| 2 * bytes_of(weight)).sum::<usize>())?;
            polynomials.push(sum);
        }
        Ok(polynomials.pop().unwrap_or_default())
    }

    /// The literals of the model at `rank`, which is under the root's total. A model has as many ranks as it weighs.
    pub fn model(
        &self,
        rank: BigUint,
        (weights, totals): (&Weights, &Totals),
        meter: &Meter,
    ) -> Result<Vec<Lit>, Stop> {
        let (mut model, mut waiting) = (Vec::new(), vec![(self.len() - 1, rank)]);
        while let Some((node, mut rank)) = waiting.pop() {
            for branch in self.branches_of(node) {
                let weight = totals.of_branch(branch, weights, meter)?;
                if rank >= weight {
                    rank -= weight;
                    continue;
                }
                model.extend(literals(branch));
                for child in children(branch) {
                    meter.work(words(&rank))?;
                    let (rest, own) = rank.div_rem(&totals.0[child]);
                    waiting.push((child, own));
                    rank = rest;
                }
                break;
            }
        }
        Ok(model)
    }

    /// The literals of a model for which the sum of their `gain` is greatest. There must be a model.
    pub fn best_model(&self, gain: impl Fn(Lit) -> i64, meter: &Meter) -> Result<Vec<Lit>, Stop> {
        meter.afford(self.len() * size_of::<(i64, &[Factor])>())?;
        let mut best: Vec<(i64, &[Factor])> = Vec::with_capacity(self.len());
        for node in 0..self.len() {
            meter.work(self.branches_of(node).map(<[Factor]>::len).sum())?;
            let sum = |branch| literals(branch).map(&gain).chain(children(branch).map(|child| best[child].0)).sum();
            let chosen = self.branches_of(node).map(|branch| (sum(branch), branch)).max_by_key(|&(sum, _)| sum);
            best.push(chosen.unwrap_or_default());
        }
        let (mut model, mut waiting) = (Vec::new(), vec![self.len() - 1]);
        while let Some(node) = waiting.pop() {
            model.extend(literals(best[node].1));
            waiting.extend(children(best[node].1));
        }
        Ok(model)
    }
}

fn literals(branch: &[Factor]) -> impl Iterator<Item = Lit> {
    branch.iter().filter_map(|&factor| if let Factor::Literal(lit) = factor { Some(lit) } else { None })
}

fn children<'f>(factors: impl IntoIterator<Item = &'f Factor>) -> impl Iterator<Item = usize> {
    factors.into_iter().filter_map(|&factor| if let Factor::Node(node) = factor { Some(node as usize) } else { None })
}
