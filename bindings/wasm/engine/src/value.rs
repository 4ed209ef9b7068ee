//! An actor, a fact or an event.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// The JSON that `js/engine/values.js` writes, which is the same just for equal values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value(Rc<str>);

/// What a text takes beside its letters: two counts, and the allocator's header and padding.
const OVERHEAD: usize = 24;

thread_local!(static LIVE_BYTES: Cell<usize> = const { Cell::new(0) });

impl Value {
    pub fn new(text: &str) -> Value {
        LIVE_BYTES.set(LIVE_BYTES.get() + text.len() + OVERHEAD);
        Value(text.into())
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// The memory of all values, which the library's budget can't see.
    pub fn live_bytes() -> usize {
        LIVE_BYTES.get()
    }
}

impl Drop for Value {
    fn drop(&mut self) {
        if Rc::strong_count(&self.0) == 1 {
            LIVE_BYTES.set(LIVE_BYTES.get() - self.0.len() - OVERHEAD);
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<&RawValue>(&self.0).map_err(S::Error::custom)?.serialize(serializer)
    }
}
