//! Writes a plan down, and has the ordinary check confirm that it wins.

use super::context::SearchContext;
use super::lanes::Proposal;
use super::mechanism::Reduced;
use super::opening::{Opening, Then};
use super::outcome::Solution;
use super::script;
use crate::base::error::Error;
use crate::base::limits::Phase;
use crate::maze::check::{self, Verdict};
use crate::maze::lang::Program;
use crate::maze::level::{Level, Tile};
use crate::maze::rules::action;

pub(super) struct Referee<'r> {
    pub context: &'r SearchContext<'r>,
    pub start: &'r Program,
    /// How the level that is searched was made from the user's, if it is not that one.
    pub reduced: Option<&'r Reduced<'r>>,
}

pub(super) enum Ruling {
    Wins(Solution),
    /// It doesn't win the level that is searched, at a cost within the bound.
    Fails(Program),
    /// It wins that level, but is no way round what was taken out of the user's.
    IsNoShortcut,
}

impl Referee<'_> {
    pub fn rule_on(&self, Proposal { plan, measured }: Proposal, bound: u32) -> Result<Ruling, Error> {
        let SearchContext { level, meter, .. } = *self.context;
        let program = script::write(self.start, plan)
            .map_err(|error| Error::Internal(format!("a found program can't be written: {}", error.message())))?;
        let wins = |level: &Level| {
            let report = meter.scoped(|| check::check_by(level, &program, meter));
            meter.report(Phase::Searching, None);
            report.map(|report| report.verdict == Verdict::Win)
        };
        if !wins(level)? {
            return Ok(Ruling::Fails(program));
        }
        let is_measured = measured.is_some();
        let run = match measured {
            Some((cost, touched)) => Opening::measured(cost, touched),
            None => Opening::run(self.context, &program, Then::Idle)?,
        };
        let Some(cost) = run.won.filter(|&cost| !run.is_lost && cost <= bound) else {
            return Ok(Ruling::Fails(program));
        };
        if let Some(reduced) = self.reduced {
            // In the user's level a tile may look otherwise, and lead the robot onto it. A policy looks only at hidden
            // doors that are still there, so it runs alike in both.
            let keeps_off = || Ok::<_, Error>(is_measured || reduced.allows_in_original(&program, meter)?);
            if !(reduced.allows(&run) && wins(reduced.original)? && keeps_off()?) {
                return Ok(Ruling::IsNoShortcut);
            }
        }
        let given = self.reduced.map_or(level, |reduced| reduced.original);
        meter.work(given.width() * given.height() / 8)?;
        let is_plain = |tile| matches!(tile, Tile::Start { .. } | Tile::Floor | Tile::Wall | Tile::Lava | Tile::Target);
        let unused = given.cells().filter(|&(cell, tile)| !is_plain(tile) && !run.touched.contains(&cell));
        Ok(Ruling::Wins(Solution {
            program,
            cost,
            is_minimal: false,
            lower_bound: 0,
            energy: action::starts(level).map(|start| start.energy).max().unwrap_or(0),
            unused: unused.map(|(cell, _)| cell).collect(),
            stopped: None,
        }))
    }
}
