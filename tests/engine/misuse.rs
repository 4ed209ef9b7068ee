//! Rules that are wrong or huge get an error or a limit, never a verdict, a hang or a crash.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use novikov::engine::study::Timelines;
use novikov::engine::{Definition, Formula, Rules, Scene, StudyOf, TimelineOf};
use novikov::{Aim, CancelFlag, Error, Limits, Measure, Stop, Verdict};

use crate::common::limit_of;
use crate::{Sketch, sketch};

fn verdict(rules: Sketch) -> Result<Verdict, Error> {
    let limits = Limits::default().with_budget(64 << 20);
    Ok(StudyOf::new(rules, &limits)?.check(&limits)?.verdict)
}

fn reads(fact: u32) -> impl Fn(u32, &mut Scene<Sketch>) -> Vec<u32> {
    move |_, scene| {
        if scene.read(fact) {
            scene.cause(0);
        }
        vec![]
    }
}

fn free(_: u32) -> Definition<Sketch> {
    Definition::Free
}

#[test]
fn a_cycle_among_definitions_is_named() {
    let error = verdict(sketch(reads(0), |fact| Definition::Is(Formula::fact(fact % 3 + 1)))).unwrap_err();
    assert_eq!(error.to_string(), "a fact is defined by itself: 1 -> 2 -> 3 -> 1");
}

#[test]
fn a_cycle_that_only_a_question_meets_is_named_too() {
    let limits = Limits::default();
    let study = StudyOf::new(sketch(|_, _| vec![], |fact| Definition::Is(!Formula::fact(fact))), &limits).unwrap();
    assert_eq!(study.always(&Formula::fact(7), &limits).unwrap_err(), Error::CyclicDefinition(vec!["7".into()]));
}

#[test]
fn an_act_that_is_not_pure_is_an_error() {
    type Impurity = fn(u32, &mut Scene<Sketch>) -> Vec<u32>;
    let by_calls: [Impurity; 5] = [
        |calls, scene| reads(calls)(0, scene),
        |calls, scene| reads(calls / 2)(0, scene),
        |calls, scene| (0..calls).filter(|&fact| scene.read(fact)).collect(),
        |calls, scene| if calls < 2 { reads(0)(0, scene) } else { vec![] },
        |calls, _| vec![calls + 1],
    ];
    for (number, impurity) in by_calls.into_iter().enumerate() {
        let calls = AtomicU32::new(0);
        let act = move |actor, scene: &mut Scene<Sketch>| {
            if actor == 0 { impurity(calls.fetch_add(1, Ordering::Relaxed), scene) } else { vec![] }
        };
        let answer = verdict(sketch(act, free));
        assert!(matches!(&answer, Err(Error::ImpureAct(why)) if why.contains("actor 0")), "{number}: {answer:?}");
    }
}

#[test]
fn an_act_that_changes_after_the_unrolling_fails_its_replay() {
    let (limits, event) = (Limits::default(), Arc::new(AtomicU32::new(0)));
    let shared = event.clone();
    let act = move |_, scene: &mut Scene<Sketch>| {
        scene.cause(shared.load(Ordering::Relaxed));
        vec![]
    };
    let study = StudyOf::new(sketch(act, free), &limits).unwrap();
    assert_eq!(study.check(&limits).unwrap().verdict, Verdict::Win);
    event.store(1, Ordering::Relaxed);
    assert!(matches!(study.check(&limits), Err(Error::ImpureAct(_))));
}

#[test]
fn what_never_ends_reaches_a_limit() {
    let runs_out = |rules| assert_eq!(limit_of(verdict(rules).err()), Some(Stop::budget(64 << 20)));
    assert_eq!(verdict(sketch(|actor, _| vec![(actor + 1) % 5], free)), Err(Stop::Endless.into()));
    runs_out(sketch(|actor, _| vec![actor + 1], free));
    runs_out(sketch(reads(0), |fact| Definition::Is(Formula::fact(fact + 1))));
    runs_out(sketch(|_, scene| (0..).find(|&fact| scene.read(fact)).into_iter().collect(), free));
}

#[test]
fn a_raised_flag_stops_every_call() {
    let flag = CancelFlag::new();
    let (limits, claim) = (Limits::default().with_cancel(&flag), Formula::event(0));
    let study = StudyOf::new(sketch(reads(0), free), &limits).unwrap();
    let timeline = study.check(&limits).unwrap().witness.unwrap();
    flag.cancel();
    let first = |list: Result<Timelines<novikov::engine::Own<Sketch>>, Error>| list?.next().transpose();
    let errors = [
        StudyOf::new(sketch(reads(0), free), &limits).err(),
        study.check(&limits).err(),
        study.always(&claim, &limits).err(),
        study.count(&limits).err(),
        first(study.timelines(&limits)).err(),
        first(study.samples(0, &limits)).err(),
        study.minimal_paradox(&limits).err(),
        study.dimacs(&limits).err(),
        study.proof(&limits).err(),
        timeline.holds(&claim, &limits).err(),
        timeline.causal_graph(&limits).err(),
    ];
    assert!(errors.iter().all(|error| *error == Some(Stop::Cancelled.into())), "{errors:?}");
}

#[test]
fn depth_does_not_overflow_the_stack() {
    let define = |fact| match fact {
        0 => Definition::Is((0..50_000).fold(Formula::constant(true), |inner, _| !(Formula::event(9) | !inner))),
        _ => Definition::Is(Formula::fact(fact - 1)),
    };
    assert_eq!(verdict(sketch(reads(50_000), define)), Ok(Verdict::Win));
}

#[test]
fn a_fact_s_name_stays_inside_its_comment() {
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Sly;
    impl std::fmt::Debug for Sly {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("\n-2 0\r")
        }
    }
    impl Rules for Sly {
        type Actor = Sly;
        type Fact = Sly;
        type Event = Sly;
        fn starts(&self) -> Vec<Sly> {
            vec![]
        }
        fn act(&self, _: &Sly, _: &mut Scene<Sly>) -> Vec<Sly> {
            vec![]
        }
        fn define(&self, _: &Sly) -> Definition<Sly> {
            Definition::Free
        }
        fn won(&self) -> Formula<Sly> {
            Formula::fact(Sly)
        }
    }
    let study = StudyOf::new(Sly, &Limits::default()).unwrap().given(&Formula::fact(Sly));
    let dimacs = study.dimacs(&Limits::default()).unwrap();
    let clauses: Vec<_> =
        dimacs.split(['\n', '\r']).filter(|line| !line.is_empty() && !line.starts_with(['c', 'p'])).collect();
    assert_eq!(clauses, ["-1 0", "2 0"], "{dimacs}");
}

#[test]
fn studies_and_timelines_can_cross_threads() {
    fn is_shareable<T: Send + Sync>() {}
    fn can_move<T: Send>() {}
    is_shareable::<(StudyOf<Sketch>, TimelineOf<Sketch>)>();
    can_move::<Timelines<novikov::engine::Own<Sketch>>>();
    let study = StudyOf::new(sketch(reads(0), free), &Limits::default()).unwrap();
    let counted = std::thread::spawn(move || study.count(&Limits::default()).unwrap()).join().unwrap();
    assert_eq!((counted.timelines, counted.winning), (2_u8.into(), 1_u8.into()));
}

/// Thirty pigeons have 29 holes, which no solver shows soon.
#[test]
fn a_limit_leaves_the_best_so_far_and_a_true_bound() {
    let sits = |pigeon: u32, hole: u32| Formula::fact(29 * pigeon + hole);
    let reads_all = |_, scene: &mut Scene<Sketch>| {
        scene.read(30 * 29);
        vec![]
    };
    let define = move |fact| match fact {
        0..870 => Definition::Free,
        _ => Definition::Is(Formula::all(
            (0..29).map(|hole| Formula::at_most(1, (0..30).map(|pigeon| sits(pigeon, hole)))),
        )),
    };
    let study = StudyOf::new(sketch(reads_all, define), &Limits::default()).unwrap().given(&Formula::fact(870));
    let seated: Vec<_> = (0..30).map(|pigeon| Formula::any((0..29).map(|hole| sits(pigeon, hole)))).collect();
    let (flag, aim) = (CancelFlag::new(), Aim::Most(Measure::Count(seated.clone())));
    let best = study.best(&aim, |_| flag.cancel(), &Limits::default().with_cancel(&flag)).unwrap().unwrap();
    assert_eq!((best.is_proved(), best.stopped), (false, Some(Stop::Cancelled)));
    assert!(best.value <= 29 && 29 <= best.bound);
    let values = best.timeline.values(&seated, &Limits::default()).unwrap();
    assert_eq!(values.into_iter().map(i64::from).sum::<i64>(), best.value);
}
