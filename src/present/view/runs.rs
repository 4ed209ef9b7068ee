//! The runs that a page offers: timelines, cases that contradict themselves, losses without needed code, and a
//! recording as it was lived.

use petgraph::graph::NodeIndex;
use serde::Serialize;

use super::board::Board;
use super::debts::{self, DrawnDebt};
use super::differences::{self, Difference, Numbered};
use super::graph::{DrawnGraph, DrawnPart};
use super::playback::Playback;
use crate::base::error::Error;
use crate::base::limits::{Meter, Stop};
use crate::base::text;
use crate::maze::explain::{self, Case, CausalGraph, Kind, Narrator, Needed};
use crate::maze::game::Game;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::lang::Program;
use crate::maze::level::Level;
use crate::maze::rules::facts::{Claim, Fact};
use crate::maze::rules::terrain::{self, Condition};
use crate::maze::timeline::{StepId, Timeline};
use crate::present::render;

const MOST_LINES: usize = 5000;
const MOST_BITS: usize = 6;
const MOST_DEBTS: usize = 200;

#[derive(Clone, Debug, Serialize)]
pub(super) struct ShownRun {
    label: String,
    outcome: RunKind,
    story: String,
    #[serde(flatten)]
    playback: Playback,
    graph: DrawnGraph,
    contradiction: Option<Contradiction>,
    /// For a timeline, what tells it from the others that are shown.
    differences: Vec<Difference>,
    /// Its program, if that is not the page's.
    listing: Option<Listing>,
    /// For a recording as it was lived. They are shown in place of the graph.
    debts: Option<Vec<DrawnDebt>>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum RunKind {
    Won,
    Lost,
    Impossible,
}

#[derive(Clone, Debug, Serialize)]
struct Contradiction {
    text: String,
    /// The moment and the cell of the supposition that fails.
    at: usize,
    cell: Option<Cell>,
    /// The leg and the moment at which it has been both relied on and refuted.
    leg: usize,
    plain_at: usize,
}

/// A program's first lines, each with its offset.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Listing {
    lines: Vec<(usize, String)>,
    left_out: usize,
}

impl Listing {
    pub fn of(program: &Program) -> Listing {
        let mut lines = text::lines(program.source());
        let first = lines.by_ref().take(MOST_LINES).map(|(offset, line)| (offset, line.into())).collect();
        Listing { lines: first, left_out: lines.count() }
    }
}

/// Makes the runs of one level.
pub(super) struct RunBuilder<'s> {
    pub board: &'s Board,
    pub narrator: Narrator<'s>,
    pub meter: &'s Meter,
}

impl RunBuilder<'_> {
    fn run(
        &self,
        label: String,
        timeline: &Timeline,
        graph: &CausalGraph,
        told: &[NodeIndex],
    ) -> Result<ShownRun, Stop> {
        let excerpt = DrawnPart::new(graph, told, self.meter)?;
        let unfounded = graph.node_weights().filter_map(|event| match event.kind {
            Kind::Supposed { fact, .. } => Some(fact),
            _ => None,
        });
        let playback =
            Playback::new(timeline, &unfounded.collect(), self.board, excerpt.ticks().collect(), self.meter)?;
        let (outcome, word) = if timeline.is_won() { (RunKind::Won, "Won") } else { (RunKind::Lost, "Lost") };
        let story = format!("{word}: {}.{}", render::summary(timeline), hidden_bits(timeline));
        let graph = excerpt.tie_to(&playback, &self.narrator);
        Ok(ShownRun {
            label,
            outcome,
            story,
            playback,
            graph,
            contradiction: None,
            differences: Vec::new(),
            listing: None,
            debts: None,
        })
    }

    /// One of `all` the timelines that are shown.
    pub fn numbered(
        &self,
        (number, timeline): Numbered,
        all: &[Numbered],
        graph: Option<&CausalGraph>,
    ) -> Result<ShownRun, Stop> {
        let label = number.map_or("The witness".into(), |number| format!("Timeline {number}"));
        let run = self.timeline(label, timeline, graph)?;
        Ok(ShownRun { differences: differences::of(timeline, all, &run.playback, &self.narrator, self.meter)?, ..run })
    }

    /// `graph` is the timeline's, if that is at hand.
    fn timeline(&self, label: String, timeline: &Timeline, graph: Option<&CausalGraph>) -> Result<ShownRun, Stop> {
        let run = |graph: &CausalGraph| self.run(label, timeline, graph, &explain::story_of_loss(graph, timeline));
        match graph {
            Some(graph) => run(graph),
            None => run(&self.meter.scoped(|| explain::graph_of(timeline, self.meter))?),
        }
    }

    pub fn without(&self, needed: &Needed) -> Result<ShownRun, Stop> {
        let run = self.timeline(format!("Without line {}", needed.span.line), &needed.lost, None)?;
        let story = format!(
            "Without the code on line {} that never runs, this would be a timeline: {}.",
            needed.span.line,
            render::summary(&needed.lost)
        );
        Ok(ShownRun { story, listing: Some(Listing::of(&needed.without)), ..run })
    }

    pub fn case(&self, number: usize, case: &Case, timeline: &Timeline) -> Result<ShownRun, Stop> {
        let mut run = self.run(format!("Case {number}"), timeline, &case.graph, &explain::story_of_case(case))?;
        run.playback.failure = None;
        let Claim { fact, value } = case.contradicted;
        let (supposed, caused) = (self.narrator.claims(&[case.contradicted]), Claim { fact, value: !value });
        let (leg, tick) = plain_point(case, &run.playback);
        let contradiction = Contradiction {
            text: format!(
                "Contradiction: it was supposed that {supposed}, but it follows that {}.",
                self.narrator.claims(&[caused])
            ),
            at: run.playback.clock.moment(fact.tick().unwrap_or(tick)),
            cell: place_of(fact, case.relied_on_at, timeline),
            leg,
            plain_at: run.playback.clock.moment(tick),
        };
        let story = format!("A run that can't happen. Suppose {}.", self.narrator.claims(&case.supposed));
        Ok(ShownRun { outcome: RunKind::Impossible, story, contradiction: Some(contradiction), ..run })
    }

    /// The recording that `program` was made from, played as a game, or the reason why it can't be.
    pub fn as_lived(&self, level: &Level, program: &Program) -> Result<Result<ShownRun, String>, Error> {
        let lived = self.meter.scoped(|| {
            let (game, unmet) = Game::following(level, program, self.meter)?;
            Ok((game.as_lived(program, self.meter)?, game.state(), unmet))
        });
        let (timeline, state, unmet) = match lived {
            Ok(lived) => lived,
            Err(Error::Input(error)) => return Ok(Err(error.message().into())),
            // A long wait costs a game far more than it costs the verdict, which stands without this run.
            Err(Error::Stopped(Stop::Budget { .. })) => return Ok(Err("it is too long for the memory budget".into())),
            Err(error) => return Err(error),
        };
        let shown = &state.debts[..state.debts.len().min(MOST_DEBTS)];
        let unfounded = shown.iter().map(|debt| debt.fact).collect();
        let mut playback = Playback::new(&timeline, &unfounded, self.board, debts::ticks(shown), self.meter)?;
        playback.failure = None;
        if let Some(last) = playback.legs.last_mut().filter(|_| !state.over) {
            last.leg.exit_text = "is played no further".into();
        }
        Ok(Ok(ShownRun {
            label: "As lived".into(),
            outcome: RunKind::Impossible,
            story: lived_story(state.debts.len(), unmet, untaken(&timeline)),
            debts: Some(shown.iter().map(|debt| DrawnDebt::new(debt, &playback)).collect()),
            playback,
            graph: DrawnGraph::default(),
            contradiction: None,
            differences: Vec::new(),
            listing: None,
        }))
    }
}

/// How many logged actions come after the last that the robot takes.
fn untaken(lived: &Timeline) -> usize {
    let (program, steps) = (lived.program(), lived.robots().iter().flat_map(|robot| &robot.steps));
    let last = steps.rev().find_map(|step| program.logged_on_line(step.span?.line));
    program.recording().map_or(0, |log| log.actions.len() - last.map_or(0, |(index, _)| index + 1))
}

/// `unmet` is the logged action that can't turn out as logged, if there is one.
fn lived_story(debts: usize, unmet: Option<usize>, untaken: usize) -> String {
    let extent = match (unmet, untaken) {
        (Some(index), _) => format!(", until actions[{index}] can't turn out as logged"),
        (None, 0) => String::new(),
        (None, 1) => ", but for its last action, which the robot can't live to take".into(),
        (None, _) => format!(", but for its last {untaken} actions, which the robot can't live to take"),
    };
    let balance = match debts {
        0 if unmet.is_none() => "It has no debt, but it is no timeline once the robot stands still at its end".into(),
        0 => "It has no debt".into(),
        1 => "It has one debt".into(),
        2..=MOST_DEBTS => format!("It has {debts} debts"),
        _ => format!("It has {debts} debts, of which the first {MOST_DEBTS} are marked"),
    };
    format!("The recording as it was lived{extent}. {balance}.")
}

/// A sentence on the hidden bits that robots meet, which may be all that tells two timelines apart.
fn hidden_bits(timeline: &Timeline) -> String {
    let first = timeline.bits().take(MOST_BITS).map(|(bit, value)| format!("{bit} is {}", u8::from(value)));
    let list = first.collect::<Vec<_>>().join(", bit ");
    match timeline.bits().count() {
        0 => String::new(),
        1..=MOST_BITS => format!(" Hidden bit {list}."),
        count => format!(" Hidden bit {list}, and robots meet {} more.", count - MOST_BITS),
    }
}

/// The leg and tick at which a case has been both relied on and refuted. If it fails because something doesn't
/// happen, that is plain only once the program has nothing more to do.
fn plain_point(case: &Case, playback: &Playback) -> (usize, Tick) {
    let robot = case.refuted_at.or(case.relied_on_at).map_or(0, |at| at.robot);
    let last_deed = || case.robots.get(robot)?.steps.iter().rposition(|step| step.span.is_some());
    let relied_on = case.relied_on_at.filter(|at| at.robot == robot).map(|at| at.step);
    let step = case.refuted_at.map(|at| at.step).or_else(last_deed).max(relied_on);
    let legs = playback.legs.iter().map(|drawn| &drawn.leg).enumerate().filter(|(_, leg)| leg.robot == robot);
    let mut frames = legs.flat_map(|(number, leg)| leg.frames.iter().map(move |frame| (number, frame))).peekable();
    let Some((leg, frame)) = frames.find(|(_, frame)| frame.step >= step) else {
        return (0, playback.legs[0].leg.last().tick);
    };
    // One step may be a long wait, or end in a look after a jump.
    match (frames.next_if(|(_, next)| next.step == frame.step), case.contradicted.fact.tick()) {
        (Some((same, end)), Some(tick)) if same == leg => (leg, tick.clamp(frame.tick, end.tick)),
        (Some((next, landing)), Some(tick)) if landing.tick == tick => (next, tick),
        _ => (leg, frame.tick),
    }
}

/// The cell that `fact` is about. For a signal, that is the door which the step `relied_on_at` is in or looks at.
fn place_of(fact: Fact, relied_on_at: Option<StepId>, timeline: &Timeline) -> Option<Cell> {
    if let Fact::Box { cell, .. } | Fact::Clash { cell, .. } = fact {
        return Some(cell);
    }
    let (at, tick) = (relied_on_at?, fact.tick()?);
    let step = timeline.robots().get(at.robot)?.steps.get(at.step)?;
    let ahead = step.landing().0.ahead(step.heading);
    let decides = |&cell: &Cell| matches!(terrain::deadly(timeline.level(), cell, tick), Condition::When(read, _) if read == fact);
    [step.cell, ahead].into_iter().find(decides)
}
