//! A proof by cases, in words.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::asides::Aside;
use super::narrator::{Lines, Narrator, at_ticks, list};
use crate::base::sort::CompactSort;
use crate::base::text;
use crate::maze::explain::data::{Attempt, Case, Inference, MOST_TOLD_CASES, Refutation};
use crate::maze::explain::event::{Event, Kind};
use crate::maze::rules::action::Hazard;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::timeline::Ending;

/// How many of each are told in full.
const MOST_WOULD_BE: usize = 2;
const MOST_CONSEQUENCES: usize = 3;

/// The cases, with the two halves of a split one together.
fn wholes(refutation: &Refutation) -> impl Iterator<Item = &[Case]> {
    refutation
        .cases
        .chunk_by(|one, next| one.is_half && next.is_half && one.shared_suppositions() == next.shared_suppositions())
}

/// Says so if the first `told` cases are not all.
fn selection(refutation: &Refutation, told: usize) -> Option<String> {
    let (count, is_cut) = (wholes(refutation).count(), refutation.truncated && !refutation.is_exhaustive);
    let (told, all) = (told.min(count), if is_cut { "many".into() } else { count.to_string() });
    (is_cut || told < count).then(|| format!("Here {} {told} of {all}.", if told == 1 { "is" } else { "are" }))
}

/// The events of a story that lead up to its claim.
fn leading_up(inference: &Inference) -> &[NodeIndex] {
    inference.story.split_last().map_or(&[], |(_, rest)| rest)
}

/// Says so if a robot crashes at a step which it gets past in the opposite case, to go back and refute that one.
fn missing_self(case: &Case, story: &[NodeIndex], others: &[Case]) -> Option<Aside> {
    let mut opposites = others.iter().filter(|other| other.contradicted == case.contradicted.negated());
    let (other, act) = opposites.find_map(|other| Some((other, other.refuting_act()?)))?;
    let doer = act.actor?;
    let (at, crash) = story.iter().enumerate().find_map(|(at, &node)| {
        let event = case.graph.node_weight(node)?;
        (matches!(event.kind, Kind::End { .. }) && event.actor?.robot == doer.robot).then_some((at, event))
    })?;
    let same_step = other.robots.get(doer.robot)?.steps.get(crash.step?.step)?;
    if (same_step.span, Some(same_step.cell)) != (crash.span, crash.cell) {
        return None;
    }
    let deed = match act.kind {
        Kind::Drop { .. } => "put the box down".into(),
        Kind::Grab { .. } => "take the box".into(),
        _ => format!("step on {}", act.cell?),
    };
    let phrase = format!("never goes back, so there is no {} self to {deed}", text::ordinal(doer.self_number()));
    let aside = Aside { before: at + 1, step: None, tick: crash.tick?, actor: crash.actor?, phrase, span: act.span };
    (aside.actor.self_number() < doer.self_number()).then_some(aside)
}

impl Narrator<'_> {
    /// `others` are the cases beside it.
    fn case(&self, case: &Case, others: &[Case]) -> Lines {
        let (table, count) = (self.table(&case.graph), case.consequences.len());
        let mut lines = vec![self.supposition(case, &case.supposed)];
        let attempt = case.attempt.as_ref().filter(|attempt| self.adds_to(case, attempt));
        // No event is told twice. Those of the attempt are left to it, unless they lead to an act that refutes the case.
        let is_left = |event: &Event| {
            let has_it =
                |attempt: &Attempt| attempt.story.iter().any(|&node| attempt.graph.node_weight(node) == Some(event));
            attempt.is_some_and(has_it) && (case.refuted_at.is_none() || matches!(event.kind, Kind::End { .. }))
        };
        let mut told: Vec<Event> = Vec::new();
        for (at, consequence) in case.consequences.iter().enumerate() {
            let is_last = at + 1 == count;
            if count > MOST_CONSEQUENCES && at > 0 && !is_last {
                let claim = self.names.claim(consequence.claim);
                let gap = || format!("  In the same way {} more facts follow, the last that {claim}.", count - 2);
                lines.extend((at + 2 == count).then(gap));
                continue;
            }
            let mut story = Vec::new();
            for &node in leading_up(consequence) {
                let Some(&event) = case.graph.node_weight(node) else { continue };
                if !told.contains(&event) && !is_left(&event) {
                    told.push(event);
                    story.push(node);
                }
            }
            let is_example = consequence.is_example && !story.is_empty();
            lines.extend(is_example.then(|| "  Here is one example of what happens then:".into()));
            let missing = is_last.then(|| missing_self(case, &story, others)).flatten();
            lines.extend(table.rows_with(&story, missing.as_slice()));
            lines.push(self.conclusion(consequence, is_last));
        }
        lines.extend(self.likewise(case));
        lines.extend(attempt.into_iter().flat_map(|attempt| self.attempt_in(case, attempt, &told)));
        lines
    }

    /// Whether `attempt` has more to tell than one event that `case` tells anyway.
    fn adds_to(&self, case: &Case, attempt: &Attempt) -> bool {
        let end = attempt.story.last().and_then(|&node| attempt.graph.node_weight(node));
        !case.last_story().any(|event| Some(event) == end) || self.attempt(attempt, &[], case.relied_on_at).len() > 1
    }

    fn attempt_in(&self, case: &Case, attempt: &Attempt, told: &[Event]) -> Lines {
        let actor = attempt.story.last().and_then(|&node| attempt.graph.node_weight(node)?.actor);
        let ending = actor.and_then(|actor| case.robots.get(actor.robot)).map(|robot| robot.ending);
        let that = self.unless_it_is(attempt.wanted, case.contradicted);
        let opening = match ending {
            Some(Ending::Crashed { hazard: Hazard::Door | Hazard::Box }) => {
                format!("Even if it got through, it would not make it true{that}:")
            }
            _ => format!("This is what becomes of the robot that could have made it true{that}:"),
        };
        [vec![opening], self.attempt(attempt, told, case.relied_on_at)]
            .concat()
            .iter()
            .map(|line| format!("  {line}"))
            .collect()
    }

    fn supposition(&self, case: &Case, supposed: &[Claim]) -> String {
        let mut supposed = supposed.to_vec();
        supposed.order_by_key(|claim| claim.without_tick() != case.contradicted.without_tick());
        format!("Suppose {}.", self.claims(&supposed))
    }

    fn conclusion(&self, inference: &Inference, is_last: bool) -> String {
        let so = if inference.is_example { "However it goes," } else { "So" };
        let end = if is_last { ", which contradicts the supposition" } else { "" };
        format!("  {so} {}{end}.", self.names.claim(inference.claim))
    }

    fn likewise(&self, case: &Case) -> Option<String> {
        let (same, others): (Vec<Claim>, Vec<Claim>) =
            case.alike.iter().partition(|claim| claim.without_tick() == case.contradicted.without_tick());
        let ticks = (!same.is_empty()).then(|| at_ticks(same.iter().filter_map(|claim| claim.fact.tick()).collect()));
        let cells: FxHashSet<_> = others.iter().map(|claim| claim.without_tick()).collect();
        let elsewhere = match cells.len() {
            0 => None,
            1 => Some(format!(" if {}", self.claims(&others))),
            count => Some(format!(" for a box in the way on {count} other cells")),
        };
        let all: Vec<_> = ticks.into_iter().chain(elsewhere).collect();
        (!all.is_empty()).then(|| format!("  The same contradiction arises{}.", all.join(", and")))
    }

    /// Two halves as one case, in which what they share is told once.
    fn split_case(&self, one: &Case, other: &Case) -> Option<Lines> {
        let ([first], [second]) = (&one.consequences[..], &other.consequences[..]) else { return None };
        if first.is_example || second.is_example {
            return None;
        }
        // Two stories must fit in the place of one, so these go without saying, as do robots that only look.
        let is_plain =
            |event: &Event| matches!(event.kind, Kind::Branch { .. } | Kind::Latch { .. } | Kind::Jump { .. });
        let told = |case: &Case, inference: &Inference| -> Vec<(NodeIndex, Event)> {
            let events = leading_up(inference).iter().filter_map(|&node| Some((node, *case.graph.node_weight(node)?)));
            let events: Vec<_> = events.filter(|(_, event)| !is_plain(event)).collect();
            let robot = |event: &Event| event.actor.map(|actor| actor.robot);
            let is_look = |event: &Event| matches!(event.kind, Kind::Look { .. });
            let acts =
                |looker: &Event| events.iter().any(|(_, event)| robot(event) == robot(looker) && !is_look(event));
            events.iter().copied().filter(|(_, event)| acts(event)).collect()
        };
        let stories = [(one, told(one, first)), (other, told(other, second))];
        let is_shared = |event: &Event| stories.iter().all(|(_, story)| story.iter().any(|(_, own)| own == event));
        let rows = |half: usize, wanted: &dyn Fn(&Event) -> bool| {
            let (case, story) = &stories[half];
            let nodes: Vec<_> = story.iter().filter(|(_, event)| wanted(event)).map(|&(node, _)| node).collect();
            self.table(&case.graph).rows(&nodes)
        };
        let mut lines = vec![self.supposition(one, one.shared_suppositions())];
        lines.extend(rows(0, &|event| is_shared(event) && event.actor.is_some()));
        for (half, (case, _)) in stories.iter().enumerate() {
            lines.push(format!("  If {}:", self.names.claim(*case.supposed.last()?)));
            let own = rows(half, &|event| {
                !is_shared(event) && !matches!(event.kind, Kind::Fact { fact: Fact::Signal { .. }, .. })
            });
            lines.extend(own.into_iter().map(|row| format!("  {row}")));
        }
        let shared =
            stories[0].1.iter().filter(|(_, event)| is_shared(event)).filter_map(|(_, event)| match event.kind {
                Kind::Fact { fact, value } => Some(Claim { fact, value }),
                _ => None,
            });
        let shared: Vec<_> = shared.collect();
        lines.extend((!shared.is_empty()).then(|| format!("  Either way, {}.", self.claims(&shared))));
        lines.push(self.conclusion(first, true));
        lines.extend(self.likewise(one));
        Some(lines)
    }

    /// The first `count` cases.
    fn cases(&self, refutation: &Refutation, count: usize) -> Vec<Lines> {
        let told = |whole: &[Case]| {
            let as_one = if let [one, other] = whole { self.split_case(one, other) } else { None };
            as_one.map_or_else(
                || whole.iter().map(|case| self.case(case, &refutation.cases)).collect(),
                |lines| vec![lines],
            )
        };
        wholes(refutation).take(count).flat_map(told).collect()
    }

    pub(super) fn paradox(&self, refutation: &Refutation) -> Vec<Lines> {
        let untold = "There are too many would-be runs to tell the cases.".to_owned();
        if refutation.cases.is_empty() && (!refutation.truncated || refutation.facts.is_empty()) {
            return vec![refutation.truncated.then_some(untold).into_iter().collect()];
        }
        let alike = refutation.cases.iter().flat_map(|case| &case.alike);
        let aside: FxHashSet<Fact> = refutation.settled.iter().chain(alike).map(|claim| claim.fact).collect();
        let open: Vec<Fact> = refutation.facts.iter().copied().filter(|fact| !aside.contains(fact)).collect();
        let questions = list(open.iter().map(|&fact| self.names.question(fact)));
        let mut opening = vec![match open.len() {
            0 => "Nothing that can be supposed comes true.".into(),
            1 => format!("It can't be settled {questions}."),
            count => format!("These {count} facts can't all be settled: {questions}."),
        }];
        if refutation.cases.is_empty() {
            return vec![opening, vec![untold]];
        }
        // What is settled of boxes is only that each grab and drop goes as planned.
        let settled: Vec<_> =
            refutation.settled.iter().copied().filter(|claim| matches!(claim.fact, Fact::Signal { .. })).collect();
        opening.extend((!settled.is_empty()).then(|| format!("In any case, {}.", self.claims(&settled))));
        opening.extend(selection(refutation, MOST_TOLD_CASES).map(|shown| format!("Every case fails. {shown}")));
        [vec![opening], self.cases(refutation, MOST_TOLD_CASES)].concat()
    }

    pub(super) fn would_be(&self, refutation: &Refutation) -> Vec<Lines> {
        if refutation.cases.is_empty() {
            return Vec::new();
        }
        // Cases with more suppositions are seldom what the program is built around.
        let simplest =
            refutation.cases.iter().take_while(|case| case.supposed.len() == refutation.cases[0].supposed.len());
        let told = simplest.count().min(MOST_WOULD_BE);
        let shown = selection(refutation, told).map_or(String::new(), |shown| format!(" {shown}"));
        let mut paragraphs = self.cases(refutation, told);
        paragraphs[0].insert(0, format!("Each run that would lose contradicts itself, so it doesn't count.{shown}"));
        paragraphs
    }
}
