//! One form for the crate's timelines and the oracle's, so that they can be compared.

use std::collections::BTreeSet;

use novikov::{Cell, Idle, Level, Limits, Program, Robot, Timeline, Verdict};

use super::oracle::{self, Ending, Step};

/// All that happens in a timeline, whatever the order of its robots and whichever copy stands for those that merge.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Story {
    /// Each with the start that its robot descends from.
    pub steps: BTreeSet<(usize, Step)>,
    pub endings: BTreeSet<(usize, Ending)>,
    pub bits: Vec<(u32, bool)>,
    pub missed_targets: Vec<Cell>,
    pub stalled: bool,
    pub won: bool,
}

impl From<&oracle::Timeline> for Story {
    fn from(timeline: &oracle::Timeline) -> Story {
        let robots = || timeline.robots.iter();
        Story {
            steps: robots().flat_map(|robot| robot.steps.iter().map(|step| (robot.start, step.clone()))).collect(),
            endings: robots().map(|robot| (robot.start, robot.ending)).filter(|end| end.1 != Ending::Merged).collect(),
            bits: timeline.bits(),
            missed_targets: timeline.missed_targets.clone(),
            stalled: robots().any(|robot| robot.stalled),
            won: timeline.won(),
        }
    }
}

impl From<&Timeline> for Story {
    fn from(timeline: &Timeline) -> Story {
        let robots = || timeline.robots().iter();
        Story {
            steps: robots()
                .flat_map(|robot| steps(timeline, robot).into_iter().map(|step| (robot.start, step)))
                .collect(),
            endings: robots().filter_map(|robot| Some((robot.start, ending(robot.ending)?))).collect(),
            bits: timeline.bits().collect(),
            missed_targets: timeline.missed_targets().to_vec(),
            stalled: robots().any(|robot| robot.idle == Some(Idle::Stalled)),
            won: timeline.is_won(),
        }
    }
}

/// A copy's first step is only its landing, which the oracle counts as part of the step into the portal.
fn steps(timeline: &Timeline, robot: &Robot) -> Vec<Step> {
    let mut steps: Vec<Step> = robot.actions().map(|taken| step(&taken)).collect();
    if let (Some(from), Some(first)) = (robot.copied_from, steps.first_mut()) {
        let portal = timeline.robots()[from.robot].steps[from.step].cell;
        (first.cell, first.landing) = (portal, Some((first.cell, first.tick)));
    }
    steps
}

fn step(step: &novikov::Step) -> Step {
    let novikov::Step { energy, action, tick, cell, heading, bumped, holding, saw, .. } = *step;
    let landing = step.jump.as_ref().map(|jump| (jump.cell, jump.tick));
    Step { energy, action, tick, cell, heading, bumped, holding, saw, landing, idle: step.span.is_none() }
}

fn ending(ending: novikov::Ending) -> Option<Ending> {
    Some(match ending {
        novikov::Ending::Merged { .. } => return None,
        novikov::Ending::Spent => Ending::Spent,
        novikov::Ending::Deadline => Ending::Deadline,
        novikov::Ending::Left => Ending::Left,
        novikov::Ending::Crashed { .. } => Ending::Crashed,
        novikov::Ending::Faulted { .. } => Ending::Faulted,
        other => panic!("the oracle doesn't know {other:?}"),
    })
}

/// The stories of some timelines, in order, with any duplicates kept.
pub fn stories<'t, T: 't>(timelines: impl IntoIterator<Item = &'t T>) -> Vec<Story>
where
    Story: From<&'t T>,
{
    let mut stories: Vec<Story> = timelines.into_iter().map(Story::from).collect();
    stories.sort();
    stories
}

/// Asserts that the crate lists just the `expected` timelines, once each, and that its verdict and witness fit them.
pub fn assert_agrees(level: &Level, program: &Program, expected: &[oracle::Timeline]) {
    let case = || format!("in\n{level:?}\n{program}");
    let (listed, wanted) = (stories(&super::all_timelines(level, program)), stories(expected));
    assert!(listed.windows(2).all(|pair| pair[0] != pair[1]), "a timeline is listed twice {}", case());
    assert_eq!(listed.len(), wanted.len(), "the number of timelines {}", case());
    for (listed, wanted) in listed.iter().zip(&wanted) {
        let odd: Vec<_> = listed.steps.symmetric_difference(&wanted.steps).collect();
        assert!(odd.is_empty(), "only one side has the steps {odd:?} {}", case());
        assert_eq!(listed, wanted, "{}", case());
    }

    let report = novikov::check(level, program, &Limits::default()).expect("the case is within the limits");
    assert_eq!(report.verdict, oracle::verdict(expected), "{}", case());
    let witness = report.witness.as_ref().map(Story::from);
    assert_eq!(witness.is_none(), report.verdict == Verdict::Paradox, "{}", case());
    if let Some(witness) = witness {
        assert!(wanted.contains(&witness), "the witness is no timeline {}", case());
        assert_eq!(witness.won, report.verdict == Verdict::Win, "{}", case());
    }
}
