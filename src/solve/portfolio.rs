//! Runs searches of several styles in turn, and lowers their bound each time that one finds a program.

use super::context::SearchContext;
use super::opening::{Opening, Then};
use super::outcome::{Outcome, Solution};
use super::search::{Search, SearchStatus};
use super::style::{PLAIN, Style};
use super::{plan, script};
use crate::engine::inquiry::Inquiry;
use crate::error::Error;
use crate::geometry::Cell;
use crate::lang::Program;
use crate::level::Tile;
use crate::limits::{Phase, Stop};
use crate::verify::Verdict;
use crate::verify::problem::Problem;

const NARROW: Style = Style { width: Some(1), ..Style::EXACT };
const CURIOUS: Style = Style { is_curious: true, minds_ticks: true, time_forks: 0, ..NARROW };

/// Each style with the effort that it gets in a round. The first can prove; the others find sooner.
fn styles(context: &SearchContext) -> Vec<(Style, u64)> {
    let mut styles = vec![(Style::EXACT, 4000), (Style { heuristic_weight: PLAIN * 3, commits: true, ..NARROW }, 500)];
    if context.analysis.is_reactive() {
        styles.extend([
            (NARROW, 1000),
            (CURIOUS, 1500),
            (Style { time_forks: 1, ..CURIOUS }, 700),
            (Style { minds_ticks: false, time_forks: 1, ..CURIOUS }, 700),
        ]);
    } else {
        styles.push((Style { heuristic_weight: PLAIN + 2, ..NARROW }, 1500));
    }
    styles
}

/// A narrow search that fails at this width leaves the rest to the exact one.
const WIDEST: u32 = 1 << 16;
/// The effort without a better program or a proof after which the best so far is returned.
const PATIENCE: u64 = 1_000_000;

struct Lane<'s> {
    style: Style,
    share: u64,
    /// `None` until it is started at the present bound and width.
    search: Option<Search<'s>>,
    is_retired: bool,
}

pub(super) struct Portfolio<'s> {
    context: &'s SearchContext<'s>,
    start: &'s Program,
    opening: Opening,
    best: Option<Solution>,
}

impl<'s> Portfolio<'s> {
    pub fn solve(context: &'s SearchContext<'s>, start: &'s Program, is_thorough: bool) -> Result<Outcome, Error> {
        context.meter.report(Phase::Searching, None);
        let mut portfolio =
            Portfolio { context, start, opening: Opening::run(context, start, Then::Wait)?, best: None };
        let is_proved = portfolio.search(is_thorough).map(|is_refuted| is_refuted && !portfolio.opening.hides_memory);
        match (portfolio.best, is_proved) {
            (Some(best), Ok(is_minimal)) => Ok(Outcome::Solved(Solution { is_minimal, ..best })),
            (Some(best), Err(Error::Stopped(stop))) => Ok(Outcome::Solved(Solution { stopped: Some(stop), ..best })),
            (None, Ok(true)) => Ok(Outcome::Impossible),
            (None, Ok(false)) => Ok(Outcome::Undecided),
            (_, Err(error)) => Err(error),
        }
    }

    /// Returns whether it was shown that no program beats the best.
    fn search(&mut self, is_thorough: bool) -> Result<bool, Error> {
        let lane = |(style, share)| Lane { style, share, search: None, is_retired: false };
        let mut lanes: Vec<_> = styles(self.context).into_iter().map(lane).collect();
        let (mut bound, mut effort_in_vain, mut out_of_memory) = (u32::MAX, 0, None);
        for turn in (0..lanes.len()).cycle() {
            if lanes.iter().all(|lane| lane.is_retired) {
                break;
            }
            if self.best.is_some() && !is_thorough && effort_in_vain > PATIENCE {
                return Ok(false);
            }
            let others = lanes.iter().enumerate().filter(|&(at, _)| at != turn);
            let held_by_others = others.filter_map(|(_, lane)| lane.search.as_ref()).map(|search| search.bytes).sum();
            let lane = &mut lanes[turn];
            if lane.is_retired {
                continue;
            }
            effort_in_vain += lane.share;
            let progress = self.context.meter.scoped(|| {
                self.context.meter.hold(held_by_others)?;
                let search = match &mut lane.search {
                    Some(search) => search,
                    none => none.insert(Search::new(
                        self.context,
                        self.opening.successors(self.context, bound)?,
                        bound,
                        lane.style,
                    )),
                };
                search.run(lane.share)
            });
            match progress {
                Ok(SearchStatus::Unfinished) => {}
                Ok(SearchStatus::Refuted) => return Ok(true),
                Ok(SearchStatus::TooNarrow) if lane.style.width < Some(WIDEST) => {
                    (lane.search, lane.style.width) = (None, lane.style.width.map(|width| 2 * width));
                }
                Ok(SearchStatus::TooNarrow | SearchStatus::Inconclusive) => {
                    (lane.search, lane.is_retired) = (None, true)
                }
                Ok(SearchStatus::Found) => {
                    let Some(search) = lane.search.take() else { continue };
                    let found = self.context.meter.scoped(|| self.certify(&search))?;
                    let Some(lower) = self.best.insert(found).cost.checked_sub(1) else { return Ok(true) };
                    (bound, effort_in_vain, out_of_memory) = (lower, 0, None);
                    lanes.iter_mut().for_each(|lane| (lane.search, lane.is_retired) = (None, false));
                }
                Err(stop @ Stop::Budget { .. }) => {
                    (lane.search, lane.is_retired, out_of_memory) = (None, true, Some(stop));
                }
                Err(stop) => return Err(stop.into()),
            }
        }
        out_of_memory.map_or(Ok(false), |stop| Err(stop.into()))
    }

    /// Writes down what `search` found, and has the ordinary check confirm that it wins.
    fn certify(&self, search: &Search) -> Result<Solution, Error> {
        let SearchContext { level, meter, .. } = *self.context;
        let first =
            self.opening.successors(self.context, search.bound)?.map_or_else(Vec::new, |successors| successors.parts);
        let program = script::write(self.start, plan::extract(search, &first)?)
            .map_err(|error| Error::Internal(format!("a found program can't be written: {}", error.message())))?;
        let (verdict, _) = Inquiry::new(Problem::new(level, &program, false, meter)?).verdict(meter)?;
        meter.report(Phase::Searching, None);
        let run = Opening::run(self.context, &program, Then::Idle)?;
        let Some(cost) = run.won.filter(|&cost| verdict == Verdict::Win && !run.is_lost && cost <= search.bound) else {
            return Err(Error::Internal(format!("the search and the check ({verdict}) disagree on:\n{program}")));
        };
        let (mut unused, mut energy) = (Vec::new(), 0);
        for (row, y) in level.rows().zip(0..) {
            meter.work(row.len() / 8)?;
            for (&tile, x) in row.iter().zip(0..) {
                match tile {
                    Tile::Start { energy: given, .. } => energy = given.max(energy),
                    Tile::Floor | Tile::Wall | Tile::Lava | Tile::Target => {}
                    _ => unused.extend(Some(Cell::new(x, y)).filter(|cell| !run.touched.contains(cell))),
                }
            }
        }
        Ok(Solution { program, cost, is_minimal: false, energy, unused, stopped: None })
    }
}
