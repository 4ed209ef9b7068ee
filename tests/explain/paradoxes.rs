//! A paradox's facts are enough, none can be spared, and its cases are a valid proof.

use std::cell::Cell;

use novikov::explain::{self, Explanation, Kind, Refutation};
use novikov::{Fact, Level, Limits, Tile, Verdict};

use crate::common::generate::{cases, for_all};
use crate::common::oracle::cells;
use crate::free_runs::{FreeRun, free_runs};
use crate::{explained, families};

fn has_source(level: &Level, wanted: u32) -> bool {
    let is_source = |tile| {
        matches!(tile, Tile::Button { signal } | Tile::TimedButton { signal, .. } | Tile::Plate { signal }
            | Tile::OnToggle { signal } | Tile::Switch { signal } if signal == wanted)
    };
    cells(level).any(|(_, tile)| is_source(tile)) || level.gates().iter().any(|gate| gate.signal == wanted)
}

/// The runs in which facts are free, except that what nothing could change is part of the map. To which cells a
/// box can be brought is the solver's finding, so boxes are free either `anywhere` or only in the cited cells.
fn runs_of(explanation: &Explanation, anywhere: bool) -> Option<Vec<FreeRun>> {
    let Explanation { level, program, refutation, .. } = explanation;
    let is_cited = |place| refutation.facts.iter().any(|fact| matches!(*fact, Fact::Box { cell, .. } if cell == place));
    free_runs(level, program, |fact| match fact {
        Fact::Signal { signal, .. } if !has_source(level, signal) => Some(false),
        Fact::Box { cell, .. } if !anywhere && !is_cited(cell) => Some(level.tile(cell) == Tile::Box),
        _ => None,
    })
}

fn check_facts(explanation: &Explanation, runs: &[FreeRun]) {
    let facts = &explanation.refutation.facts;
    assert!(runs.iter().all(|run| !run.uncaused(facts).is_empty()), "{facts:?} can all have causes");
    for &fact in facts {
        let needs = |runs: &[FreeRun]| runs.iter().any(|run| run.uncaused(facts) == [fact]);
        let is_needed = needs(runs) || runs_of(explanation, true).is_none_or(|runs| needs(&runs));
        assert!(is_needed, "{fact} can be dropped from {facts:?}");
    }
}

fn check_argument(Refutation { settled, cases, truncated, is_exhaustive, .. }: &Refutation, runs: &[FreeRun]) {
    for (at, claim) in settled.iter().enumerate() {
        let mut agreeing = runs.iter().filter(|run| settled[..at].iter().all(|earlier| run.allows(earlier)));
        assert!(agreeing.all(|run| run.makes(claim.fact, claim.value)), "{claim:?} is not settled");
    }
    for run in runs.iter().filter(|run| settled.iter().all(|claim| run.allows(claim))) {
        let is_covered = cases.iter().any(|case| case.supposed.iter().all(|claim| run.allows(claim)));
        assert!(is_covered || *truncated, "a run falls under no case");
        let alike: Vec<_> = cases.iter().flat_map(|case| &case.alike).filter(|claim| run.allows(claim)).collect();
        assert!(is_covered || !alike.is_empty() || !is_exhaustive, "a run falls under no case, nor one alike");
        assert!(alike.iter().all(|claim| run.makes(claim.fact, !claim.value)), "one of {alike:?} can come true");
        for step in cases.iter().flat_map(|case| &case.consequences) {
            let applies = step.because.iter().all(|claim| run.allows(claim));
            assert!(!applies || run.makes(step.claim.fact, step.claim.value), "{step:?} doesn't follow");
        }
    }
}

/// Each event that is told as following from a case is in every run of that case. Gives how many were checked.
fn check_stories(Refutation { settled, cases, .. }: &Refutation, runs: &[FreeRun]) -> usize {
    let mut checked = 0;
    for case in cases {
        let (_, earlier) = case.consequences.split_last().expect("a case has a last step");
        let known = || settled.iter().chain(&case.supposed).chain(earlier.iter().map(|step| &step.claim));
        for run in runs.iter().filter(|run| known().all(|claim| run.allows(claim))) {
            for step in case.consequences.iter().filter(|step| !step.is_example) {
                for event in step.story.iter().map(|&node| &case.graph[node]) {
                    assert!(run.has(event, &case.robots), "`{event}` doesn't follow from {:?}", case.supposed);
                    checked += 1;
                }
            }
        }
    }
    checked
}

fn check_form(refutation: &Refutation) {
    for case in &refutation.cases {
        let mut known = case.supposed.clone();
        for step in &case.consequences {
            assert!(step.because.iter().all(|claim| known.contains(claim)), "{step:?} comes too early");
            assert!(refutation.facts.contains(&step.claim.fact));
            let conclusion = case.graph[*step.story.last().expect("a story ends with its fact")].kind;
            assert_eq!(conclusion, Kind::Fact { fact: step.claim.fact, value: step.claim.value });
            known.push(step.claim);
        }
        let refuting = known.pop().expect("a case has a last step");
        assert_eq!((refuting.fact, !refuting.value), (case.contradicted.fact, case.contradicted.value));
        assert!(case.supposed.contains(&case.contradicted));
        let is_as_known = |read: &novikov::Claim| known.iter().all(|claim| claim.fact != read.fact || claim == read);
        assert!(case.reads.iter().all(|read| is_as_known(&read.claim)), "the run is not as supposed");
        assert!(
            case.relied_on_at
                .is_none_or(|at| case.reads.iter().any(|read| (read.claim, read.step) == (case.contradicted, at)))
        );
        assert!(case.refuted_at.is_none_or(|at| at.step < case.robots[at.robot].steps.len()));
    }
}

#[test]
fn random_paradoxes_are_proved_from_a_minimal_set_of_facts() {
    let (checked, with_several, with_boxes) = (Cell::new(0), Cell::new(0), Cell::new(0));
    let (events, steps, examples) = (Cell::new(0), Cell::new(0), Cell::new(0));
    for_all(6000, cases(), |case| {
        let limits = Limits::default().with_budget(32 << 20);
        if !novikov::check(&case.level, &case.program, &limits).is_ok_and(|report| report.verdict == Verdict::Paradox) {
            return;
        }
        let explanation = explained(&case.level, &case.program);
        check_form(&explanation.refutation);
        assert!(explain::text(&explanation).contains("which contradicts the supposition"));
        let Some(runs) = runs_of(&explanation, false) else { return };
        check_facts(&explanation, &runs);
        check_argument(&explanation.refutation, &runs);
        events.set(events.get() + check_stories(&explanation.refutation, &runs));
        for step in explanation.refutation.cases.iter().flat_map(|case| &case.consequences) {
            steps.set(steps.get() + 1);
            examples.set(examples.get() + usize::from(step.is_example));
        }
        let facts = &explanation.refutation.facts;
        checked.set(checked.get() + 1);
        with_several.set(with_several.get() + usize::from(facts.len() > 1));
        with_boxes.set(with_boxes.get() + usize::from(facts.iter().any(|fact| matches!(fact, Fact::Box { .. }))));
    });
    let counts = [checked.get(), with_several.get(), with_boxes.get()];
    println!("paradoxes checked, with several facts, with boxes: {counts:?}");
    assert!(counts[0] >= 100 && counts[1] >= 20 && counts[2] >= 10, "the cases are too tame: {counts:?}");
    let [events, steps, examples] = [events, steps, examples].map(Cell::into_inner);
    println!("events checked: {events}; steps: {steps}, of which told by example: {examples}");
    assert!(events >= 1000 && 2 * examples < steps, "too little is told as following: {events}, {examples} of {steps}");
}

#[test]
fn the_would_be_timelines_of_random_wins_are_lost_and_contradict_themselves() {
    let checked = Cell::new(0);
    for_all(1500, cases(), |case| {
        let explanation = explained(&case.level, &case.program);
        if explanation.verdict == Verdict::Win {
            check_form(&explanation.refutation);
            for would_be in &explanation.refutation.cases {
                let misses = would_be.graph.node_weights().any(|event| event.kind == Kind::Missed);
                assert!(misses || would_be.robots.iter().any(|robot| robot.ending.loses()));
                checked.set(checked.get() + 1);
            }
        }
    });
    println!("would-be timelines checked: {}", checked.get());
    assert!(checked.get() >= 10, "the cases are too tame");
}

#[test]
fn a_ring_of_a_thousand_doors_is_cited_in_full_and_told_in_short() {
    let (level, program) = families::liar(1000).parse();
    let explanation = explained(&level, &program);
    assert_eq!(explanation.refutation.facts.len(), 1000);
    let lengths: Vec<_> = explanation.refutation.cases.iter().map(|case| case.consequences.len()).collect();
    assert_eq!(lengths, [1000, 1000]);
    let text = explain::text(&explanation);
    assert!(text.contains("998 more facts follow") && text.lines().count() <= 40, "{text}");
}

#[test]
fn three_doors_among_a_thousand_harmless_loops_are_cited_alone() {
    let mut feeds: Vec<usize> = (0..1003).collect();
    (feeds[17], feeds[500], feeds[981]) = (500, 981, 17);
    let (level, program) = families::wired(&feeds, Some(500)).parse();
    let refutation = explained(&level, &program).refutation;
    assert_eq!(refutation.facts, [17, 500, 981].map(|signal| Fact::Signal { signal, tick: 103 }));
    assert_eq!(refutation.cases.len(), 2);
    assert!(refutation.cases.iter().all(|case| case.supposed.len() == 1 && case.consequences.len() == 3));
    check_form(&refutation);
}
