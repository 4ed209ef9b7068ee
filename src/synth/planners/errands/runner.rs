//! Runs one robot's errands in one timeline. It acts only on what it has seen, so its runs in all timelines make a tree.
//!
//! The robot learns a bit when a route or a guard first needs it, as in the SDR planner: it goes to a lookout, and plans
//! again from there. Where there is none, it takes a lucky guess, which is a flaw for a message to mend.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::groping::{Pose, grope};
use super::itinerary::{Chore, Errand, Place, Role};
use super::knowledge::{self, Bit, BitSet, Knowledge};
use super::routes::{Aim, Finish, Request, Route, Routes, shown_by};
use super::tuning::TUNING;
use super::walker::Walker;
use crate::base::limits::Stop;
use crate::engine::unroll::Script;
use crate::maze::geometry::Sight;
use crate::maze::lang::Action;
use crate::maze::level::Tile;
use crate::maze::rules::action::State;
use crate::synth::problem::Problem;

/// The conformant moves that have been looked for.
pub(super) type Gropings = FxHashMap<(Pose, Bit, Request), Option<Rc<(Vec<Action>, Pose)>>>;

/// Decides what a timeline leaves open.
pub(super) struct Fate {
    /// The values of the bits. Without them, the script tries both of each.
    pub values: Option<BitSet>,
    pub script: Script<()>,
}

impl Fate {
    fn toss(&mut self) -> bool {
        self.script.retrace().unwrap_or_else(|| self.script.fork(()))
    }
}

enum Outcome {
    Done,
    Skipped,
    Failed,
}

pub(super) struct Runner<'r, 'l> {
    pub problem: &'l Problem<'l>,
    pub routes: &'r mut Routes<'l>,
    pub gropings: &'r mut Gropings,
    pub fate: &'r mut Fate,
    pub walker: Walker<'r>,
    pub knowledge: Knowledge,
}

fn sight(is_closed: bool) -> Sight {
    if is_closed { Sight::Closed } else { Sight::Open }
}

impl Runner<'_, '_> {
    /// Returns a flag for each errand that made a difference.
    pub fn run_all(&mut self, role: Role, errands: &[Errand]) -> Result<u128, Stop> {
        let (mut next, mut depth, mut were_run) = (0, 0, 0);
        while let Some(&errand) = errands.get(next).filter(|it| it.depth >= depth && self.walker.copies.is_empty()) {
            let (number, actions) = (next, self.walker.course.actions.len());
            (self.walker.place, next) = (Place { role, errand: number }, next + 1);
            let outcome = if errand.depth == depth { self.run(errand)? } else { Outcome::Skipped };
            were_run |=
                u128::from(matches!(outcome, Outcome::Done) || self.walker.course.actions.len() > actions) << number;
            if matches!(outcome, Outcome::Failed) {
                let deeper =
                    errands[next..].iter().take_while(|it| it.depth >= depth).position(|it| it.depth == depth + 1);
                self.walker.timeline.failure = Some((Place { role, errand: next + deeper.unwrap_or(0) }, depth + 1));
                match deeper {
                    Some(skipped) => (next, depth) = (next + skipped, depth + 1),
                    None if errand.chore == Chore::Visit => {}
                    None => break,
                }
            }
        }
        Ok(were_run)
    }

    fn run(&mut self, errand: Errand) -> Result<Outcome, Stop> {
        let Some(aim) = self.aim_of(errand) else { return Ok(Outcome::Skipped) };
        for (bit, value) in errand.guard.literals() {
            if !self.learn(bit, aim, 0)? || self.knowledge.of(bit) != Some(value) {
                return Ok(Outcome::Skipped);
            }
        }
        if !aim.map_or(Ok(true), |aim| self.go(aim))? {
            let is_target = errand.chore == Chore::Visit && self.problem.level.tile(errand.cell) == Tile::Target;
            return Ok(if is_target && self.knowledge.known != 0 { Outcome::Failed } else { Outcome::Skipped });
        }
        match errand.chore {
            Chore::Visit => {}
            Chore::Grab => self.walker.take(Action::Grab),
            Chore::Drop => self.walker.take(Action::Drop),
            Chore::Record => self.walker.take(Action::Record),
            Chore::Rewind => self.walker.take(Action::Rewind),
            Chore::Look => self.look_ahead(),
            Chore::Listen { bit, open_if } => {
                let value = self.find_out(bit);
                self.walker.look(sight(value != open_if), false);
            }
            Chore::Threat { wanted } => {
                let fails = self.fate.toss();
                self.walker.look(sight((wanted == Sight::Closed) != fails), true);
                if fails {
                    self.walker.timeline.has_failed_threat = true;
                    return Ok(Outcome::Failed);
                }
            }
        }
        Ok(Outcome::Done)
    }

    /// Where the robot has to go for `errand`, if anywhere, unless it can't be done or would teach nothing.
    fn aim_of(&self, Errand { chore, cell, heading, .. }: Errand) -> Option<Option<Aim>> {
        let (level, State { holding, rewinds, cell: here, .. }) = (self.problem.level, self.walker.at.state);
        let is_unknown = |bit| self.knowledge.of(bit).is_none();
        let takes_boxes = || level.has_boxes() && level.tile(cell).takes_boxes();
        let (finish, is_possible) = match chore {
            Chore::Visit => (Finish::Entering, true),
            Chore::Grab => (Finish::Facing, !holding && takes_boxes()),
            Chore::Drop => (Finish::Facing, holding && takes_boxes()),
            Chore::Record => (Finish::Standing, rewinds > 0),
            Chore::Rewind => return (rewinds > 0).then_some(heading.map(|_| (Finish::Standing, here, heading))),
            Chore::Look => (Finish::Facing, is_unknown(self.routes.bits.behind(shown_by(level, cell)?.0)?)),
            Chore::Listen { bit, .. } => (Finish::Facing, is_unknown(bit) && self.walker.lamp(cell).is_some()),
            Chore::Threat { .. } => (Finish::Facing, self.walker.lamp(cell).is_some()),
        };
        is_possible.then_some(Some((finish, cell, heading)))
    }

    /// The value of `bit` in this timeline, which the robot knows from now on.
    fn find_out(&mut self, bit: Bit) -> bool {
        let bits = &mut self.walker.timeline.bits;
        let sampled = self.fate.values.map(|values| knowledge::contains(values, bit));
        let value = bits.of(bit).or(sampled).unwrap_or_else(|| self.fate.toss());
        (*bits, self.knowledge) = (bits.with(bit, value), self.knowledge.with(bit, value));
        value
    }

    /// Looks at the hidden door ahead, unless its bit is known.
    fn look_ahead(&mut self) {
        let (cell, heading) = self.walker.pose();
        if let Some((fact, closes)) = shown_by(self.problem.level, cell.ahead(heading))
            && let Some(bit) = self.routes.bits.behind(fact).filter(|&bit| self.knowledge.of(bit).is_none())
        {
            let value = self.find_out(bit);
            self.walker.look(sight(value == closes), false);
        }
    }

    fn request(&self, aim: Option<Aim>, lookout: Option<Bit>, shunned: BitSet) -> Request {
        Request { aim, lookout, knowledge: self.knowledge, shunned }
    }

    fn route(&mut self, request: Request) -> Result<Option<Route>, Stop> {
        self.routes.find(request, self.walker.pose(), self.problem.meter)
    }

    fn first_gamble(&self, route: &Route) -> Option<Bit> {
        (self.routes.bits.count() > 0).then(|| route.clone().find_map(|stride| stride.gamble))?
    }

    fn walk(&mut self, route: Route, most: usize) -> Result<(), Stop> {
        route.take(most).try_for_each(|stride| {
            self.walker.take(stride.action);
            self.problem.meter.work(2)
        })
    }

    /// Returns whether the robot has come to `aim`.
    fn go(&mut self, aim: Aim) -> Result<bool, Stop> {
        let mut shunned = 0;
        loop {
            let Some(route) = self.route(self.request(Some(aim), None, shunned))? else {
                // Each way that is left hangs on a bit that can't be seen.
                let hoped = if shunned == 0 { None } else { self.route(self.request(Some(aim), None, 0))? };
                let Some(bit) = hoped.as_ref().and_then(|route| self.first_gamble(route)) else { return Ok(false) };
                shunned = 0;
                if !hoped.map_or(Ok(false), |route| self.feel_way(route, bit, aim))? {
                    let value = self.find_out(bit);
                    self.walker.fork(sight(value));
                    self.walker.timeline.guesses.push((bit, self.walker.place));
                }
                continue;
            };
            match self.first_gamble(&route) {
                None => return self.walk(route, usize::MAX).map(|()| true),
                Some(bit) if !self.learn(bit, Some(aim), shunned)? => shunned |= 1 << bit,
                Some(_) => {}
            }
        }
    }

    /// Sees to it that the robot knows `bit`, by a lookout on its way to `onward`. Returns whether it could.
    fn learn(&mut self, bit: Bit, onward: Option<Aim>, shunned: BitSet) -> Result<bool, Stop> {
        let mut shunned = shunned | 1 << bit;
        while self.knowledge.of(bit).is_none() {
            let Some(route) = self.route(self.request(onward, Some(bit), shunned))? else { return Ok(false) };
            match self.first_gamble(&route) {
                None => {
                    self.walk(route, usize::MAX)?;
                    self.look_ahead();
                }
                Some(other) if !self.learn(other, onward, shunned)? => shunned |= 1 << other,
                Some(_) => {}
            }
        }
        Ok(true)
    }

    /// Takes the robot past the doors of `bit`, which are the first gamble of `route`, by moves that come out the same
    /// either way. Returns whether there are any.
    fn feel_way(&mut self, route: Route, bit: Bit, aim: Aim) -> Result<bool, Stop> {
        let Problem { level, meter, .. } = *self.problem;
        // The limit ends a round of two bits, each of which leads back to the other's doors.
        if !level.bumps() || self.walker.course.actions.len() > self.walker.course.energy as usize {
            return Ok(false);
        }
        let before = route.clone().take_while(|stride| stride.gamble.is_none());
        let tolled = before.zip(1..).filter(|(stride, _)| stride.is_tolled).last();
        self.walk(route, tolled.map_or(0, |(_, count)| count))?;
        let key @ (_, _, request) = (self.walker.pose(), bit, self.request(Some(aim), None, 1 << bit));
        if !self.gropings.contains_key(&key) {
            let robot = State { tick: 0, energy: 1, ..self.walker.at.state };
            let found = grope(self.problem, self.routes, (robot, bit), request, meter)?;
            self.gropings.insert(key, found.filter(|(actions, _)| !actions.is_empty()).map(Rc::new));
        }
        let Some(found) = self.gropings[&key].as_deref() else { return Ok(false) };
        self.walker.glide(&found.0, found.1);
        meter.work(found.0.len())?;
        meter.afford(self.walker.course.actions.len() * TUNING.bytes_per_action)?;
        Ok(true)
    }
}
