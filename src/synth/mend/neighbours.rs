//! The edits of one program, in the order in which to try them.

use itertools::Itertools;

use super::focus::Focus;
use super::splice::{Splice, Splicer};
use super::tuning::TUNING;
use crate::base::sort::CompactSort;
use crate::maze::analysis;
use crate::maze::geometry::Sight;
use crate::maze::lang::Action;
use crate::maze::lang::parse::Tree;
use crate::maze::lang::syntax::{self, Construct, SyntaxNode};
use crate::maze::level::Level;
use crate::maze::rules::action;

/// How far an edit departs from what the player wrote.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Boldness {
    /// One action, a near count, or the sense of a conditional.
    Slip,
    /// A jump, a call, a whole block, or `forever`.
    Flow,
    FarCount,
    /// Sleeping for so many ticks, which is bolder than any one edit.
    Wait(u32),
}

impl Boldness {
    pub const ALL: [Boldness; 3] = [Boldness::Slip, Boldness::Flow, Boldness::FarCount];
}

#[derive(Clone, Copy)]
enum EditSite<'p> {
    At(&'p SyntaxNode),
    Before(&'p SyntaxNode),
    /// The end of a block, after its last statement.
    After(&'p SyntaxNode),
    /// An empty block, by its closing brace. The program has none.
    Within(Option<u32>),
}

pub(super) struct Neighbours<'p> {
    splicer: Splicer<'p>,
    boldness: Boldness,
    /// The statements that may be put in.
    words: Vec<String>,
    most_count: u32,
    /// Each with its rank.
    sites: Vec<(usize, EditSite<'p>)>,
}

impl<'p> Neighbours<'p> {
    pub fn new(level: &Level, source: &'p str, tree: &'p Tree, focus: &Focus, boldness: Boldness) -> Neighbours<'p> {
        let words = match boldness {
            Boldness::Slip => actions(level, source, &tree.nodes),
            Boldness::Flow => jumps(&tree.nodes),
            Boldness::FarCount => Vec::new(),
            Boldness::Wait(ticks) => vec![format!("repeat({ticks}) {{ {}; }}", sleep(source, &tree.nodes))],
        };
        let (splicer, most_count) = (Splicer::new(source, tree), most_count(level, &tree.nodes));
        let mut neighbours = Neighbours { splicer, boldness, words, most_count, sites: Vec::new() };
        neighbours.add_block(&tree.nodes, None, true, focus);
        // Among equals, changing a statement comes before adding one, and adding one before a loop comes before adding
        // one in it.
        neighbours.sites.order_by_key(|&(rank, site)| match site {
            EditSite::At(_) => (rank, 0),
            EditSite::Before(SyntaxNode { kind: Construct::Repeat(_) | Construct::Forever, .. }) => (rank, 1),
            _ => (rank, 2),
        });
        neighbours
    }

    /// Adds the sites of a block, and gives its rank, which is that of its most suspect statement.
    fn add_block(&mut self, nodes: &'p [SyntaxNode], close: Option<u32>, mut is_reached: bool, focus: &Focus) -> usize {
        let (mut best, mut previous) = (usize::MAX, usize::MAX);
        for node in nodes {
            let is_definition = matches!(node.kind, Construct::Define(_));
            let mut rank = focus.rank(node);
            if node.close.is_some() {
                rank = rank.min(self.add_block(&node.body, node.close, is_reached || is_definition, focus));
            }
            // An action does the same before a definition as after it. A call or a jump may not.
            if !(is_definition && self.boldness == Boldness::Slip) {
                self.sites.extend(is_reached.then_some((rank.min(previous), EditSite::Before(node))));
            }
            is_reached &= !focus.ends_before(node);
            self.sites.extend(is_reached.then_some((rank, EditSite::At(node))));
            if !is_definition {
                (best, previous) = (best.min(rank), rank);
            }
        }
        self.sites
            .extend(is_reached.then_some((previous, nodes.last().map_or(EditSite::Within(close), EditSite::After))));
        best
    }

    /// Some may give no program, such as a `break` outside a loop, or the same one again.
    pub fn splices(&self) -> impl Iterator<Item = Splice> {
        self.sites.iter().flat_map(|&(_, site)| self.splices_at(site))
    }

    fn splices_at(&self, site: EditSite<'p>) -> Box<dyn Iterator<Item = Splice> + '_> {
        let (splicer, words) = (self.splicer, self.words.iter());
        match site {
            EditSite::Before(node) => Box::new(words.map(move |word| splicer.insert_before(node, word))),
            EditSite::After(node) => Box::new(words.map(move |word| splicer.insert_after(node, word))),
            EditSite::Within(close) => Box::new(words.map(move |word| splicer.insert_into(close, word))),
            EditSite::At(_) if matches!(self.boldness, Boldness::Wait(_)) => Box::new(std::iter::empty()),
            EditSite::At(SyntaxNode { kind: Construct::Debug(_), .. }) => Box::new(std::iter::empty()),
            EditSite::At(node) => {
                let of_deleting = if node.close.is_some() { Boldness::Flow } else { Boldness::Slip };
                let deleted = (self.boldness == of_deleting).then(|| splicer.delete(node));
                Box::new(self.heads_for(node).map(move |head| splicer.replace(node, &head)).chain(deleted))
            }
        }
    }

    /// What may stand in place of `node`, up to its block.
    fn heads_for(&self, node: &SyntaxNode) -> Box<dyn Iterator<Item = String> + '_> {
        let repeat = |count: u32| format!("repeat({count})");
        let only = |head: &str| Box::new(std::iter::once(head.to_owned()));
        match (&node.kind, self.boldness) {
            (Construct::If(Sight::Open), Boldness::Slip) => only("ifClosed"),
            (Construct::If(Sight::Closed), Boldness::Slip) => only("ifOpen"),
            (Construct::Repeat(_), Boldness::Flow) => only("forever"),
            (&Construct::Repeat(count), Boldness::Slip) => {
                let near = (1..=TUNING.near_count).flat_map(move |by| [count.checked_add(by), count.checked_sub(by)]);
                Box::new(near.flatten().filter(|&count| count > 0).map(repeat))
            }
            (Construct::Repeat(_) | Construct::Forever, Boldness::FarCount) => {
                // `repeat(0)` is no deletion, since the functions in it can still be named.
                Box::new((0..=self.most_count).map(repeat))
            }
            _ if node.close.is_some() => Box::new(std::iter::empty()),
            _ => Box::new(self.words.iter().cloned()),
        }
    }
}

/// The actions that can do more in `level` than `sleep` does, after that one: where a turn or a look would only
/// pass the time, it is found first.
fn actions(level: &Level, source: &str, nodes: &[SyntaxNode]) -> Vec<String> {
    let mut actions = vec![Action::Forward, Action::Left, Action::Right, Action::Look];
    actions.extend(analysis::compass_moves(level));
    actions.extend([Action::Grab, Action::Drop].iter().filter(|_| level.has_boxes()));
    actions.extend([Action::Record, Action::Rewind].iter().filter(|_| level.rewinds() > 0));
    [sleep(source, nodes)]
        .into_iter()
        .chain(actions.into_iter().map(|action| action.keyword()))
        .map(String::from)
        .collect()
}

/// `sleep`, as `source` spells it.
fn sleep<'s>(source: &'s str, nodes: &[SyntaxNode]) -> &'s str {
    let mut sleep = Action::Sleep.keyword();
    syntax::walk(nodes, &mut |node| {
        if node.kind == Construct::Act(Action::Sleep) {
            sleep = &source[node.range()];
        }
    });
    sleep
}

fn jumps(nodes: &[SyntaxNode]) -> Vec<String> {
    let mut jumps = ["break", "continue", "stop"].map(String::from).to_vec();
    syntax::walk(nodes, &mut |node| {
        if let Construct::Define(name) = &node.kind {
            jumps.push(format!("fun({name})"));
        }
    });
    jumps
}

/// Any higher count makes a loop do what one up to this does.
///
/// A lap takes an action, or is silent and can only change the definitions. While no action is taken, a silent lap's
/// definitions decide the next one's, so they come round in a cycle. Only a `def` in a block can run in a loop. Each
/// name that has one gets such a definition for the first time at most once, and between those times and the actions
/// there are at most `tables` sets of definitions to go through. So after `(energy + names + 1) * tables` laps every
/// robot is gone or in a cycle, and the lengths of all cycles divide the least common multiple of 1 to `tables`.
fn most_count(level: &Level, nodes: &[SyntaxNode]) -> u32 {
    let mut inner = Vec::new();
    for node in nodes {
        syntax::walk(&node.body, &mut |node| {
            if let Construct::Define(name) = &node.kind {
                inner.push(name);
            }
        });
    }
    let definitions = inner.into_iter().counts();
    let tables = definitions.values().fold(1, |product: u32, &count| product.saturating_mul(count as u32));
    let least_multiple =
        |multiple: u32, length| (1..=length).filter_map(|by| multiple.checked_mul(by)).find(|it| it % length == 0);
    let period = (1..=tables).try_fold(1, least_multiple).unwrap_or(u32::MAX);
    let energy = action::starts(level).map(|start| start.energy).max().unwrap_or(0);
    energy.saturating_add(definitions.len() as u32 + 1).saturating_mul(tables).saturating_add(period - 1)
}
