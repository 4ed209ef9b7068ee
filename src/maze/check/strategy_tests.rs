//! Every strategy of unrolling gives the timelines that the plain one does.

use std::cell::Cell as Counter;

use proptest::prelude::*;

use super::Timelines;
use super::counterexample::Counterexample;
use super::scheduler::{self, Settled};
use crate::base::limits::{Limits, Meter};
use crate::engine::inference::decide::Conditioned;
use crate::maze::reduce::{Strategy as Shortcuts, Tracing};
use crate::maze::timeline::Timeline;
use crate::test_cases::generate::{self, Case, Flavour, for_all};

/// Every read forks, and every robot takes one tick at a time.
pub(crate) const PLAIN: Shortcuts = Shortcuts {
    constants: false,
    reachability: false,
    path_facts: false,
    liveness: false,
    loop_acceleration: false,
    tick_order: false,
    narrow_from: None,
    one_read_per_stretch: false,
    over_approximation: false,
    ledger_per_move: 0,
    spare_energy: false,
    split_after: None,
    most_pasts: 6,
    searches_from: Some(0),
    debt_steps_per_move: 0,
    inevitable_targets: false,
};

/// Each shortcut's name, and how to turn it on at a threshold that any case reaches, or off.
type Switch = (&'static str, fn(&mut Shortcuts, bool));

const SWITCHES: [Switch; 14] = [
    ("constants", |strategy, on| strategy.constants = on),
    ("reachability", |strategy, on| strategy.reachability = on),
    ("path facts", |strategy, on| strategy.path_facts = on),
    ("liveness", |strategy, on| strategy.liveness = on),
    ("long sleeps", |strategy, on| strategy.loop_acceleration = on),
    ("tick order", |strategy, on| strategy.tick_order = on),
    ("narrowing", |strategy, on| strategy.narrow_from = on.then_some(0)),
    ("one read per stretch", |strategy, on| strategy.one_read_per_stretch = on),
    ("over-approximation", |strategy, on| strategy.over_approximation = on),
    ("a ledger for each self", |strategy, on| strategy.ledger_per_move = if on { usize::MAX } else { 0 }),
    ("spare energy", |strategy, on| strategy.spare_energy = on),
    ("one past at a time", |strategy, on| strategy.split_after = on.then_some(0)),
    ("the search by debts", |strategy, on| strategy.debt_steps_per_move = if on { 2_000 } else { 0 }),
    ("inevitable targets", |strategy, on| strategy.inevitable_targets = on),
];

pub(crate) fn with(is_on: impl Fn(usize) -> bool) -> Shortcuts {
    let mut strategy = PLAIN;
    SWITCHES.iter().enumerate().for_each(|(at, (_, set))| set(&mut strategy, is_on(at)));
    strategy
}

/// The over-approximation lets the second self arrive with a box. That it doesn't is news to the third, and rare by chance.
const THREE_SELVES: Flavour = Flavour {
    runway: ". %",
    openings: "rewind;drop;rewind;sleep;look;grab",
    energy: 6..=9,
    rewinds: 2..=2,
    ..generate::BOXES_AND_REWINDS
};

/// Runs that part over two hidden bits come to the target at different ticks.
const DETOURS: Flavour = Flavour {
    runway: "|:0:--:-+ |:1:--:-+ @",
    openings: "look;ifOpen{sleep};fd;look;ifOpen{sleep};fd;fd",
    width: 4..=5,
    energy: 7..=10,
    ..generate::TIME_TILES
};

/// Such runs rewind with different energy left, all of it more than the deadline lets them use.
const EARLY_DEADLINES: Flavour = Flavour {
    runway: "|:0:--:-+ ]:0 +:0",
    width: 4..=5,
    openings: "look;ifOpen{sleep};rewind;fd",
    energy: 15..=45,
    deadline_chance: 0.99,
    ..generate::GHOSTS
};

const MOST_TIMELINES: usize = 64;

/// The size of the formula, and the timelines if there are few.
fn solved(Case { level, program }: &Case, strategy: Shortcuts) -> (usize, Option<Vec<Timeline>>) {
    let meter = Meter::start(&Limits::default());
    let problem = scheduler::encode(level, program, (strategy, Tracing::Off), &meter).unwrap();
    let size = problem.encoding.circuit.size() + problem.runs.graph.nodes().len();
    let list = Timelines::of(Conditioned::new(problem), meter);
    let mut timelines: Vec<_> = list.take(MOST_TIMELINES + 1).map(Result::unwrap).collect();
    timelines.sort_by_cached_key(|timeline| format!("{:?}", timeline.history()));
    (size, (timelines.len() <= MOST_TIMELINES).then_some(timelines))
}

#[test]
fn no_shortcut_loses_or_invents_a_timeline() {
    let (compared, mattered) = (Counter::new(0), SWITCHES.map(|_| Counter::new(0)));
    let cases = prop_oneof![20 => generate::cases(), 1 => THREE_SELVES.cases(), 1 => DETOURS.cases(), 1 => EARLY_DEADLINES.cases()];
    for_all(2250, (cases, any::<u32>()), |(case, mix)| {
        let (_, Some(expected)) = solved(&case, PLAIN) else { return };
        compared.update(|count| count + 1);
        let size_with = |strategy| {
            let (size, timelines) = solved(&case, strategy);
            assert!(timelines.as_ref() == Some(&expected), "{strategy:?} gives other timelines");
            size
        };
        let [none, all, mixed, _] =
            [PLAIN, with(|_| true), with(|at| mix >> at & 1 == 1), Shortcuts::TUNED].map(size_with);
        for (switch, mattered) in mattered.iter().enumerate() {
            let (alone, without) = (size_with(with(|at| at == switch)), size_with(with(|at| at != switch)));
            let toggled = size_with(with(|at| (mix >> at & 1 == 1) != (at == switch)));
            mattered.update(|count| count + u32::from(alone != none || without != all || toggled != mixed));
        }
    });
    assert!(compared.get() >= 2100, "only {compared:?} cases had few enough timelines");
    for ((name, _), mattered) in SWITCHES.iter().zip(&mattered) {
        println!("{name} changed the formula in {} cases", mattered.get());
        assert!(mattered.get() > 0, "no case tries {name}");
    }
}

/// These shortcuts apply to few of the cases above, and a count shows a model too many where a list would not.
#[test]
fn split_graphs_have_one_model_for_each_timeline() {
    let split = [(); 3].map(|()| Counter::new(0));
    let flavours =
        [generate::GHOSTS, generate::BOXES_AND_REWINDS, generate::BOXES_AND_TIME_TILES, generate::EVERYTHING];
    let cases = prop_oneof![3 => proptest::strategy::Union::new(flavours.map(|flavour| flavour.cases())), 1 => generate::cases()];
    for_all(4000, cases, |case| {
        let (strategy, meter) = (with(|_| true), Meter::start(&Limits::default()));
        let problem = scheduler::encode(&case.level, &case.program, (strategy, Tracing::Off), &meter).unwrap();
        let Some(expected) = problem.is_split.then(|| solved(&case, PLAIN).1).flatten() else { return };
        split[expected.len().min(2)].update(|count| count + 1);
        assert!(solved(&case, strategy).1.as_ref() == Some(&expected));
        let (count, won) = (
            Conditioned::new(problem).count(&Default::default(), &meter).unwrap(),
            expected.iter().filter(|timeline| timeline.is_won()).count(),
        );
        assert_eq!((count.timelines, count.winning), (expected.len().into(), won.into()));
    });
    assert!(split.iter().all(|count| count.get() >= 40), "too few with no timeline, one or several: {split:?}");
}

#[test]
fn what_the_counterexample_search_finds_is_a_timeline() {
    let (losses, found) = (Counter::new(0), Counter::new(0));
    for_all(1500, generate::cases(), |case| {
        let (_, Some(expected)) = solved(&case, PLAIN) else { return };
        losses.update(|count| count + u32::from(expected.iter().any(|timeline| !timeline.is_won())));
        if let Settled::Lost(Counterexample { lost, won }) =
            scheduler::settle(&case.level, &case.program, PLAIN, &Meter::start(&Limits::default())).unwrap()
        {
            found.update(|count| count + 1);
            assert!(
                !lost.is_won()
                    && expected.contains(&lost)
                    && won.is_none_or(|won| won.is_won() && expected.contains(&won))
            );
        }
    });
    assert!(2 * found.get() > losses.get(), "it found {found:?} of {losses:?}");
}
