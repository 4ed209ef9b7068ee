//! The engine under rules that are not the maze's.

#[path = "../common/mod.rs"]
mod common;

mod brute_force;
mod games;
mod misuse;

use novikov::engine::{Definition, Formula, Rules, Scene};

type Act = dyn Fn(u32, &mut Scene<Sketch>) -> Vec<u32> + Send + Sync;

/// A world of numbers, from closures. Its one start is 0, and it is won by event 0.
struct Sketch {
    act: Box<Act>,
    define: Box<dyn Fn(u32) -> Definition<Sketch> + Send + Sync>,
}

fn sketch(
    act: impl Fn(u32, &mut Scene<Sketch>) -> Vec<u32> + Send + Sync + 'static,
    define: impl Fn(u32) -> Definition<Sketch> + Send + Sync + 'static,
) -> Sketch {
    Sketch { act: Box::new(act), define: Box::new(define) }
}

impl Rules for Sketch {
    type Actor = u32;
    type Fact = u32;
    type Event = u32;

    fn starts(&self) -> Vec<u32> {
        vec![0]
    }

    fn act(&self, &actor: &u32, scene: &mut Scene<Self>) -> Vec<u32> {
        (self.act)(actor, scene)
    }

    fn define(&self, &fact: &u32) -> Definition<Self> {
        (self.define)(fact)
    }

    fn won(&self) -> Formula<Self> {
        Formula::event(0)
    }
}
