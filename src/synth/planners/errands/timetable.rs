//! The earliest ticks that meet a set of difference constraints: a simple temporal network.

use super::tuning::TUNING;
use crate::maze::geometry::Tick;

/// Before all that a plan could use, and far enough from overflow.
const UNBOUND: Tick = Tick::MIN / 4;

/// A tick that is still open: that of a point of the timetable, and so many more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OpenTick {
    point: u32,
    offset: Tick,
}

impl OpenTick {
    /// Point 0 is tick 0.
    pub fn fixed(tick: Tick) -> OpenTick {
        OpenTick { point: 0, offset: tick }
    }

    pub fn plus(self, ticks: Tick) -> OpenTick {
        OpenTick { offset: self.offset + ticks, ..self }
    }
}

/// The point `to` is at least `gap` after `from`.
#[derive(Clone, Copy)]
struct Lag {
    from: u32,
    to: u32,
    gap: Tick,
    /// Whether the gap can be made less, by riding a time portal for longer.
    is_ride: bool,
}

#[derive(Clone)]
pub(super) struct Timetable {
    /// For each point, its earliest tick, and the lag that keeps it from being earlier.
    earliest: Vec<(Tick, Option<u32>)>,
    lags: Vec<Lag>,
}

impl Default for Timetable {
    fn default() -> Timetable {
        Timetable { earliest: vec![(0, None)], lags: Vec::new() }
    }
}

impl Timetable {
    pub fn points(&self) -> usize {
        self.earliest.len()
    }

    pub fn tick(&self, at: OpenTick) -> Tick {
        self.earliest[at.point as usize].0 + at.offset
    }

    pub fn any_tick(&mut self) -> OpenTick {
        self.earliest.push((UNBOUND, None));
        OpenTick { point: self.earliest.len() as u32 - 1, offset: 0 }
    }

    /// The end of a wait that begins at `since`.
    pub fn after_waiting(&mut self, since: OpenTick) -> OpenTick {
        let end = self.any_tick();
        self.earliest[end.point as usize] = (self.tick(since), Some(self.lags.len() as u32));
        self.lags.push(Lag { from: since.point, to: end.point, gap: since.offset, is_ride: false });
        end
    }

    /// The end of a ride into the past that begins at `since`. It is no longer than later constraints need.
    pub fn after_riding(&mut self, since: OpenTick) -> OpenTick {
        let end = self.after_waiting(since);
        self.lags.last_mut().into_iter().for_each(|lag| lag.is_ride = true);
        self.lags.push(Lag { from: end.point, to: since.point, gap: -since.offset, is_ride: false });
        end
    }

    /// Requires `earlier` to be no later than `later`. If that can't be, it returns false, and is of no further use.
    pub fn order(&mut self, earlier: OpenTick, later: OpenTick) -> bool {
        let lag = Lag { from: earlier.point, to: later.point, gap: earlier.offset - later.offset, is_ride: false };
        if lag.from == lag.to {
            return lag.gap <= 0;
        }
        for _ in 0..TUNING.rides {
            self.lags.push(lag);
            let Err((closing, excess)) = self.push_later(Some(lag.from)) else { return true };
            // The lags that hold each other up form a cycle. Only a ride on it can take up the excess.
            let before = |&at: &u32| self.earliest[self.lags[at as usize].from as usize].1;
            let mut cycle = std::iter::successors(Some(closing), before).take(self.earliest.len());
            let Some(ride) = cycle.find(|&at| self.lags[at as usize].is_ride) else { return false };
            self.lags[ride as usize].gap -= excess;
            self.lags.pop();
            self.earliest[1..].fill((UNBOUND, None));
            if self.push_later(None).is_err() {
                return false;
            }
        }
        false
    }

    /// Bellman and Ford's relaxation. It fails with the lag that would move tick 0 or `anchor`, and by how much.
    fn push_later(&mut self, anchor: Option<u32>) -> Result<(), (u32, Tick)> {
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for (at, lag) in self.lags.iter().enumerate() {
                let due = self.earliest[lag.from as usize].0 + lag.gap;
                let (tick, held_by) = &mut self.earliest[lag.to as usize];
                if due > *tick && (lag.to == 0 || Some(lag.to) == anchor) {
                    return Err((at as u32, due - *tick));
                }
                if due > *tick {
                    (*tick, *held_by, is_settled) = (due, Some(at as u32), false);
                }
            }
        }
        Ok(())
    }
}
