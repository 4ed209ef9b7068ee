//! The kinds of truth value in which facts can be worked out.

/// Plain truth serves one timeline, [`Maybe`] bounds all of them, and the encoder's literals describe each.
pub(crate) trait Logic {
    type Value: Copy + Ord;
    /// The memory that is kept for each value that an operation is given.
    const BYTES_PER_OPERAND: usize = 0;

    fn constant(value: bool) -> Self::Value;
    fn not(value: Self::Value) -> Self::Value;
    fn any(&mut self, values: &[Self::Value]) -> Self::Value;

    /// Whether a subject that goes from `before` to `after` is sure not to change, in every timeline.
    fn is_unchanged(before: Self::Value, after: Self::Value) -> bool {
        before == after
    }

    fn or(&mut self, a: Self::Value, b: Self::Value) -> Self::Value {
        self.any(&[a, b])
    }

    fn and(&mut self, a: Self::Value, b: Self::Value) -> Self::Value {
        Self::not(self.or(Self::not(a), Self::not(b)))
    }

    fn all(&mut self, values: impl IntoIterator<Item = Self::Value>) -> Self::Value {
        Self::not(self.any(&values.into_iter().map(Self::not).collect::<Vec<_>>()))
    }

    fn xor(&mut self, a: Self::Value, b: Self::Value) -> Self::Value {
        let (only_a, only_b) = (self.and(a, Self::not(b)), self.and(Self::not(a), b));
        self.or(only_a, only_b)
    }

    /// Whether from `least` to `most` of `values` are true, by a sequential counter (Sinz, 2005).
    fn between(&mut self, values: &[Self::Value], least: usize, most: usize) -> Self::Value {
        // Counting stops at the number that decides: one too many, or else just enough.
        let top = if most < values.len() { most + 1 } else { least.min(values.len()) };
        let mut at_least = vec![Self::constant(false); top + 1];
        at_least[0] = Self::constant(true);
        for (seen, &value) in values.iter().enumerate() {
            for count in (1..=top.min(seen + 1)).rev() {
                let reached_now = self.and(at_least[count - 1], value);
                at_least[count] = self.or(at_least[count], reached_now);
            }
        }
        let reaches = |count: usize| at_least.get(count).copied().unwrap_or(Self::constant(false));
        self.and(reaches(least), Self::not(reaches(most.saturating_add(1))))
    }

    fn at_least_two(&mut self, values: &[Self::Value]) -> Self::Value {
        let (mut one, mut two) = (Self::constant(false), Self::constant(false));
        for &value in values {
            let second = self.and(one, value);
            (one, two) = (self.or(one, value), self.or(two, second));
        }
        two
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Plain;

impl Logic for Plain {
    type Value = bool;

    fn constant(value: bool) -> bool {
        value
    }

    fn not(value: bool) -> bool {
        !value
    }

    fn any(&mut self, values: &[bool]) -> bool {
        values.contains(&true)
    }

    fn between(&mut self, values: &[bool], least: usize, most: usize) -> bool {
        (least..=most).contains(&values.iter().filter(|&&value| value).count())
    }
}

/// Kleene's three values, in the order that makes "or" the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Maybe {
    No,
    Unknown,
    Yes,
}

impl Maybe {
    pub fn known(self) -> Option<bool> {
        (self != Maybe::Unknown).then_some(self == Maybe::Yes)
    }
}

pub(crate) struct Kleene;

impl Logic for Kleene {
    type Value = Maybe;

    fn constant(value: bool) -> Maybe {
        if value { Maybe::Yes } else { Maybe::No }
    }

    fn not(value: Maybe) -> Maybe {
        value.known().map_or(Maybe::Unknown, |value| Kleene::constant(!value))
    }

    fn any(&mut self, values: &[Maybe]) -> Maybe {
        values.iter().copied().max().unwrap_or(Maybe::No)
    }

    fn is_unchanged(before: Maybe, after: Maybe) -> bool {
        before == after && before != Maybe::Unknown
    }
}
