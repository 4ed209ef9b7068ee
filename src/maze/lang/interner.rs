//! Hash-consing: gives equal values equal numbers, so that a robot's whole stack and definitions compare in one step.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::code::Pc;
use crate::base::limits::{Meter, Stop};

/// Number 0 is never given out; users let it stand for "empty".
pub(super) struct Interner<T>(IndexSet<T, FxBuildHasher>);

impl<T: Eq + Hash> Interner<T> {
    pub fn new() -> Interner<T> {
        Interner(IndexSet::default())
    }

    pub fn number(&mut self, value: T, meter: &Meter) -> Result<u32, Stop> {
        let (index, is_new) = self.0.insert_full(value);
        if is_new {
            meter.hold_items::<(T, T, [usize; 3])>(1)?;
        }
        Ok(index as u32 + 1)
    }

    pub fn get(&self, number: u32) -> Option<&T> {
        self.0.get_index((number as usize).checked_sub(1)?)
    }
}

const BITS_PER_LEVEL: u32 = 3;
const FANOUT: usize = 1 << BITS_PER_LEVEL;

/// Maps from function names to bodies, as interned tries: a `def` costs a path, however many names there are.
pub(super) struct FunctionTables {
    nodes: Interner<[u32; FANOUT]>,
    levels: u32,
}

impl FunctionTables {
    pub fn new(name_count: u32) -> FunctionTables {
        FunctionTables { nodes: Interner::new(), levels: name_count.max(1).ilog2() / BITS_PER_LEVEL + 1 }
    }

    fn branch(name: u32, level: u32) -> usize {
        (name >> (level * BITS_PER_LEVEL)) as usize % FANOUT
    }

    pub fn body(&self, map: u32, name: u32) -> Option<Pc> {
        let leaf = (0..self.levels).try_fold(map, |node, level| Some(self.nodes.get(node)?[Self::branch(name, level)]));
        // A body follows its `def`, so none starts at 0.
        leaf.filter(|&body| body != 0)
    }

    pub fn with(&mut self, map: u32, name: u32, body: Pc, meter: &Meter) -> Result<u32, Stop> {
        self.replace(map, 0, name, body, meter)
    }

    fn replace(&mut self, node: u32, level: u32, name: u32, body: Pc, meter: &Meter) -> Result<u32, Stop> {
        if level == self.levels {
            return Ok(body);
        }
        let mut children = self.nodes.get(node).copied().unwrap_or_default();
        let child = &mut children[Self::branch(name, level)];
        *child = self.replace(*child, level + 1, name, body, meter)?;
        self.nodes.number(children, meter)
    }
}
