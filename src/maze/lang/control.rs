//! A robot's place in its program.

use super::code::Pc;

/// Where a robot is in its program. The numbers belong to one machine. The default is the program's start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Control {
    pub(super) pc: Pc,
    /// The laps left in the innermost `repeat`. It is kept out of the stack so that a lap interns nothing.
    pub(super) laps: u32,
    pub(super) stack: u32,
    pub(super) definitions: u32,
}
