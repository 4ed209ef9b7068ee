//! Where in a failing program an edit can matter, and where to look first.
//!
//! A lost timeline is still one after an edit of code that none of its robots comes to. So of any edits that win, one
//! is in code that they do come to, and that one may as well be made first.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::diagnostic::Span;
use crate::base::sort::CompactSort;
use crate::maze::check;
use crate::maze::lang::syntax::{Construct, SyntaxNode};
use crate::maze::rules::terrain;
use crate::maze::timeline::Timeline;
use crate::maze::timeline::history::Answers;

/// Statements are named by the offsets at which they start.
#[derive(Clone, Default)]
pub(super) struct Focus {
    /// The most suspect first. With a lost timeline, every action that runs in it is here.
    suspects: IndexSet<u32, FxBuildHasher>,
    has_lost_timeline: bool,
    /// For a crash, how many ticks later its cell next changes.
    pub due_wait: Option<u32>,
}

impl Focus {
    /// Suspects what the robots did last, and those that crashed before the others.
    pub fn of(lost: Option<&Timeline>) -> Focus {
        let Some(lost) = lost else { return Focus::default() };
        let mut robots: Vec<_> = lost.robots().iter().collect();
        robots.order_by_key(|robot| !robot.ending.loses());
        let ran = robots.into_iter().flat_map(|robot| robot.steps.iter().rev()).filter_map(|step| step.span);
        Focus { suspects: ran.map(|span| span.start).collect(), has_lost_timeline: true, due_wait: due_wait(lost) }
    }

    pub fn led_by(self, causes: &[Span]) -> Focus {
        Focus { suspects: causes.iter().map(|span| span.start).chain(self.suspects).collect(), ..self }
    }

    /// Whether no robot is known to get past `node`, so that it and the rest of its block don't matter.
    pub fn ends_before(&self, node: &SyntaxNode) -> bool {
        self.has_lost_timeline && matches!(node.kind, Construct::Act(_)) && !self.suspects.contains(&node.head.start)
    }

    /// The lower, the more suspect `node` itself is.
    pub fn rank(&self, node: &SyntaxNode) -> usize {
        self.suspects.get_index_of(&node.head.start).unwrap_or(usize::MAX)
    }

    pub fn bytes(&self) -> usize {
        self.suspects.capacity() * 4 * size_of::<usize>()
    }
}

fn due_wait(lost: &Timeline) -> Option<u32> {
    let (level, crash) = (lost.level(), lost.robots()[check::leading_crash(lost)?].steps.last()?);
    let change =
        terrain::next_change(level, crash.cell, crash.tick, |fact| lost.history().on(level).next_change(fact))?;
    u32::try_from(change.checked_sub(crash.tick)?).ok()
}
