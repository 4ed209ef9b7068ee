//! One run, made ready to play.
//!
//! Ticks can be 10^18 apart, and JavaScript's numbers can't hold them. So a playback lists the ticks that are worth
//! showing, as text, and everything else names a *moment*: an index into that list.

use serde::Serialize;

use super::board::Board;
use super::route::{self, Route, RouteEnd};
use super::tiles::{self, Unfounded};
use super::trail;
use crate::base::limits::{Meter, Stop};
use crate::base::sort::CompactSort;
use crate::maze::check;
use crate::maze::explain::Actor;
use crate::maze::geometry::{Cell, Tick};
use crate::maze::rules::facts::Fact;
use crate::maze::timeline::Timeline;

/// A stretch with nothing to show is played through if it has at most this many ticks, and skipped otherwise.
const LONGEST_LULL: Tick = 6;
/// The most moments that are there only because a door, signal or box changes.
const MOST_CHANGES: usize = 20_000;

/// The ticks that are shown, in order. There is at least one.
#[derive(Clone, Debug)]
pub(super) struct Clock(Vec<Tick>);

impl Clock {
    fn new(mut ticks: Vec<Tick>) -> Clock {
        ticks.order();
        ticks.dedup();
        let until = |at: usize| match ticks.get(at + 1) {
            Some(&next) if next - ticks[at] <= LONGEST_LULL => next - 1,
            _ => ticks[at],
        };
        Clock((0..ticks.len()).flat_map(|at| ticks[at]..=until(at)).collect())
    }

    /// The first moment that is not before `tick`, or the last.
    pub fn moment(&self, tick: Tick) -> usize {
        self.0.partition_point(|&shown| shown < tick).min(self.0.len() - 1)
    }

    /// The sprites of something that can change only at `changes`.
    fn track(
        &self,
        changes: impl Iterator<Item = Tick>,
        sprite_at: impl Fn(Tick) -> String,
        meter: &Meter,
    ) -> Result<SpriteTrack, Stop> {
        let mut track = vec![(0, sprite_at(self.0[0]))];
        for moment in changes.map(|tick| self.moment(tick)) {
            meter.work(8)?;
            let sprite = sprite_at(self.0[moment]);
            if track.last().is_none_or(|(_, last)| *last != sprite) {
                meter.hold(256)?;
                track.push((moment, sprite));
            }
        }
        Ok(track)
    }
}

impl Serialize for Clock {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(Tick::to_string))
    }
}

/// Each sprite with the moment from which it shows. The first is from moment 0.
type SpriteTrack = Vec<(usize, String)>;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Playback {
    #[serde(rename = "ticks")]
    pub clock: Clock,
    pub legs: Vec<DrawnLeg>,
    /// One for each of the board's tracks.
    tracks: Vec<SpriteTrack>,
    boxes: Vec<(Cell, SpriteTrack)>,
    robots_left_out: usize,
    /// For a run that is lost.
    pub failure: Option<Mishap>,
}

/// The crash or fault that the run's summary tells, or else the first target that is missed. That is at the end of
/// the life of the robot that ends nearest to it.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Mishap {
    at: usize,
    leg: usize,
    cell: Cell,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct DrawnLeg {
    #[serde(flatten)]
    pub leg: Route,
    ghost_from: Option<usize>,
    trail: String,
    end: (f64, f64),
}

impl Playback {
    /// `wanted` are further ticks that must have a moment.
    pub fn new(
        timeline: &Timeline,
        unfounded: &Unfounded,
        board: &Board,
        wanted: Vec<Tick>,
        meter: &Meter,
    ) -> Result<Playback, Stop> {
        let legs = route::legs(timeline, meter)?;
        let mut ticks = wanted;
        ticks.extend(legs.iter().flat_map(|leg| &leg.frames).map(|frame| frame.tick));
        let moves = &timeline.history().boxes;
        let changes = board.tracked.iter().flat_map(|&cell| tiles::changes(timeline, cell));
        let changes = changes.chain(moves.iter().flat_map(|flips| flips.changes.iter().copied()));
        let span = timeline.ticks();
        ticks.extend(changes.take(MOST_CHANGES).filter(|tick| span.contains(tick)));
        meter.hold(ticks.len() * 256)?;
        let clock = Clock::new(ticks);

        let tile_track = |&cell| {
            let doubted = unfounded.iter().filter_map(|fact| fact.tick()).flat_map(|tick| [tick, tick + 1]);
            let mut changes: Vec<_> = tiles::changes(timeline, cell).chain(doubted).collect();
            changes.order();
            clock.track(changes.into_iter(), |tick| tiles::sprite_at(timeline, unfounded, cell, tick), meter)
        };
        let box_track = |cell: Cell| {
            let changes =
                moves.binary_search_by_key(&cell, |flips| flips.cell).map_or(&[][..], |at| &moves[at].changes);
            let sprite = |tick| if timeline.fact(Fact::Box { cell, tick }) == Some(true) { "box" } else { "nothing" };
            meter.hold(256)?;
            Ok((cell, clock.track(changes.iter().copied(), |tick| sprite(tick).into(), meter)?))
        };
        let draw = |mut leg: Route| {
            meter.work(32 * leg.frames.len())?;
            leg.frames.iter_mut().for_each(|frame| frame.at = clock.moment(frame.tick));
            let ghost_from = leg.relived_from.map(|tick| clock.moment(tick));
            Ok(DrawnLeg { ghost_from, trail: trail::path(&leg), end: board.spot(leg.last().cell), leg })
        };
        let legs: Vec<_> = legs.into_iter().map(draw).collect::<Result<_, Stop>>()?;
        let failing = check::failing_robot(timeline);
        let failure = legs.iter().enumerate().rfind(|(_, drawn)| Some(drawn.leg.robot) == failing);
        let failure = failure.map(|(leg, DrawnLeg { leg: route, .. })| {
            let missed = timeline.missed_targets().first().filter(|_| route.exit != RouteEnd::Harm);
            Mishap { at: route.last().at, leg, cell: missed.copied().unwrap_or(route.last().cell) }
        });
        Ok(Playback {
            legs,
            failure,
            tracks: board.tracked.iter().map(tile_track).collect::<Result<_, _>>()?,
            boxes: timeline.box_places().into_iter().map(box_track).collect::<Result<_, Stop>>()?,
            robots_left_out: timeline.robots().len().saturating_sub(route::MOST_ROBOTS),
            clock,
        })
    }

    /// The legs of one self, with their indices.
    pub fn legs_of(&self, actor: Actor) -> impl Iterator<Item = (usize, &Route)> {
        let legs = self.legs.iter().map(|drawn| &drawn.leg).enumerate();
        legs.filter(move |(_, leg)| (leg.robot, leg.generation) == (actor.robot, actor.generation))
    }
}
