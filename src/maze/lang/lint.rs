//! Warnings: an empty program, conditionals that can run before any `look`, and loops that can spin without acting.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Action, Construct, SyntaxNode, walk};
use crate::base::bounds;
use crate::base::diagnostic::Diagnostic;
use crate::base::sort::CompactSort;
use crate::maze::geometry::Sight;

/// Calls are followed this deep. Beyond it a warning may be missed, but none is made up.
const CALL_DEPTH: usize = 16;

pub(crate) fn warnings(nodes: &[SyntaxNode], text: &Arc<str>) -> Vec<Diagnostic> {
    if nodes.is_empty() {
        return vec![
            Diagnostic::warning("the program is empty, so the robots only wait")
                .with_help("if that is meant, write `stop;`"),
        ];
    }
    let (mut functions, mut loops) = (Functions::default(), Vec::new());
    walk(nodes, &mut |node| match &node.kind {
        Construct::Define(name) => functions.entry(name).or_default().push(&node.body),
        Construct::Forever => loops.push(node),
        _ => {}
    });
    let silent = [Sight::Open, Sight::Closed].map(|sight| Flow::new(&functions, Barrier::AnyAction(sight)));
    loops.retain(|node| silent.iter().any(|flow| flow.block(&node.body, &mut |_| {}).comes_round()));

    let mut doubtful = blind_conditionals(nodes, &functions);
    doubtful.extend(loops);
    doubtful.order_by_key(|node| node.head.start);
    doubtful.dedup_by_key(|node| node.head.start);
    let warning = |node: &SyntaxNode| match node.kind {
        Construct::Forever => Diagnostic::warning("this loop can spin without acting")
            .with_help("a robot that does so stalls for good; put an action, such as `look`, on every way through it"),
        _ => Diagnostic::warning("this conditional can run before any `look`")
            .with_help("it then tests the level's initial look, which is open by default; put `look;` before it"),
    };
    doubtful.iter().take(bounds::WARNINGS).map(|node| warning(node).at(text.clone(), node.range())).collect()
}

/// Every body that each name is given.
type Functions<'n> = FxHashMap<&'n str, Vec<&'n [SyntaxNode]>>;

fn blind_conditionals<'n>(nodes: &'n [SyntaxNode], functions: &Functions<'n>) -> Vec<&'n SyntaxNode> {
    let flow = Flow::new(functions, Barrier::Look);
    let (mut found, mut called, mut blocks) = (Vec::new(), FxHashSet::default(), vec![nodes]);
    while let Some(block) = blocks.pop() {
        flow.block(block, &mut |node| match &node.kind {
            Construct::If(_) => found.push(node),
            Construct::Call(name) if called.insert(name) => blocks.extend(functions.get(&**name).into_iter().flatten()),
            _ => {}
        });
    }
    found
}

/// What ends a path.
#[derive(Clone, Copy)]
enum Barrier {
    Look,
    /// Any action, while the latest look is this.
    AnyAction(Sight),
}

/// The ways out of a block that some path takes without meeting the barrier.
#[derive(Clone, Copy, Default, PartialEq)]
struct Exits {
    ends: bool,
    breaks: bool,
    continues: bool,
}

impl Exits {
    const ENDS: Exits = Exits { ends: true, breaks: false, continues: false };

    fn or(self, other: Exits) -> Exits {
        Exits {
            ends: self.ends | other.ends,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
        }
    }

    fn comes_round(self) -> bool {
        self.ends || self.continues
    }
}

struct Flow<'n> {
    barrier: Barrier,
    calls: FxHashMap<&'n str, Exits>,
}

impl<'n> Flow<'n> {
    fn new(functions: &Functions<'n>, barrier: Barrier) -> Flow<'n> {
        let mut flow = Flow { barrier, calls: FxHashMap::default() };
        for _ in 0..CALL_DEPTH {
            let of_any = |bodies: &[&'n [SyntaxNode]]| {
                bodies.iter().map(|body| flow.block(body, &mut |_| {})).fold(Exits::default(), Exits::or)
            };
            let calls: FxHashMap<_, _> = functions.iter().map(|(&name, bodies)| (name, of_any(bodies))).collect();
            if calls == flow.calls {
                break;
            }
            flow.calls = calls;
        }
        flow
    }

    /// Calls `reached` with each statement that a path can come to.
    fn block(&self, nodes: &'n [SyntaxNode], reached: &mut impl FnMut(&'n SyntaxNode)) -> Exits {
        let mut exits = Exits::ENDS;
        for node in nodes {
            reached(node);
            exits = Exits { ends: false, ..exits }.or(self.statement(node, reached));
            if !exits.ends {
                break;
            }
        }
        exits
    }

    fn statement(&self, node: &'n SyntaxNode, reached: &mut impl FnMut(&'n SyntaxNode)) -> Exits {
        let none = Exits::default();
        match (&node.kind, self.barrier) {
            (Construct::Stop | Construct::Act(Action::Look), _) | (Construct::Act(_), Barrier::AnyAction(_)) => none,
            (Construct::Act(_) | Construct::Define(_) | Construct::Debug(_) | Construct::Repeat(0), _) => Exits::ENDS,
            (Construct::Break, _) => Exits { breaks: true, ..none },
            (Construct::Continue, _) => Exits { continues: true, ..none },
            (Construct::Call(name), _) => self.calls.get(&**name).copied().unwrap_or_default(),
            (Construct::If(wanted), Barrier::AnyAction(sight)) if *wanted == sight => self.block(&node.body, reached),
            (Construct::If(_), Barrier::AnyAction(_)) => Exits::ENDS,
            (Construct::If(_), Barrier::Look) => self.block(&node.body, reached).or(Exits::ENDS),
            (Construct::Repeat(_), _) => Exits { ends: self.block(&node.body, reached) != none, ..none },
            (Construct::Forever, _) => Exits { ends: self.block(&node.body, reached).breaks, ..none },
        }
    }
}
