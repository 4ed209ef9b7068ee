//! One attempt to win a game: searches of single actions and annealers take turns, each in a style.
//!
//! Keys are better if they make no new debt, then if they need no turn on the spot, and then if they are fewer.

use super::keys::{self, Keys, Style};
use super::tuning::{Patience, TUNING};
use crate::base::error::Error;
use crate::base::limits::Stop;
use crate::maze::game::{Game, GameStatus};
use crate::synth::bounds::obstacles::Obstacles;
use crate::synth::exact::context::SearchContext;
use crate::synth::exact::solitaire::{Progress, Solitaire};
use crate::synth::plan::{Piece, Stroke};
use crate::synth::planners::errands::{Annealer, InitialState};

pub(super) enum Attempt {
    Won(Keys),
    /// With why, as a sentence in lower case with no full stop.
    Refuted(&'static str),
    Unknown,
}

/// What all attempts at one level share.
pub(super) struct Adviser<'a> {
    pub context: &'a SearchContext<'a>,
    pub obstacles: &'a Obstacles<'a>,
    pub allows_debts: bool,
}

enum Seeker<'a> {
    Search(Solitaire<'a>),
    Annealer(Box<Annealer<'a>>),
}

/// The best keys so far, with their style and their number.
type Best = Option<((Style, usize), Keys)>;

impl<'a> Adviser<'a> {
    pub fn attempt(&self, game: &Game, patience: &Patience) -> Result<Attempt, Error> {
        if game.is_over() {
            return Ok(if game.is_won() {
                Attempt::Won(Keys::default())
            } else {
                Attempt::Refuted("the game is over")
            });
        } else if game.status() == GameStatus::Broken {
            return Ok(Attempt::Refuted("the game has a debt that can't be paid any more"));
        }
        let mut best = None;
        match (self.context.meter.scoped(|| self.seek(game, patience, &mut best)), best) {
            (Ok(_) | Err(Error::Stopped(_)), Some((_, keys))) => Ok(Attempt::Won(keys)),
            (Err(error), _) => Err(error),
            (Ok(true), None) if game.debts().is_empty() => {
                Ok(Attempt::Refuted("no actions reach every target with the energy and the time that are left"))
            }
            (Ok(true), None) => Ok(Attempt::Refuted("no actions both pay every debt and reach every target")),
            (Ok(false), None) => Ok(Attempt::Unknown),
        }
    }

    /// Each with the style that it keeps to. The first leaves nothing out, so it alone can refute.
    fn seekers(&self, game: &Game) -> Result<Vec<(Style, Seeker<'a>)>, Stop> {
        let SearchContext { problem, level, analysis, .. } = *self.context;
        let mut styles = vec![Style::PLAIN];
        let can_owe = self.allows_debts && analysis.is_reactive() && analysis.can_go_back();
        styles.extend(can_owe.then_some(Style { allows_debts: true, ..Style::PLAIN }));
        // Only a box gives a reason to face a cell without walking onto it.
        styles.extend(
            (level.compass() && level.has_boxes()).then_some(Style { allows_debts: can_owe, allows_turns: true }),
        );
        let any = Style { allows_debts: true, allows_turns: true };
        let mut seekers = vec![(any, Seeker::Search(Solitaire::new(self.context, game, false)?))];
        seekers.push((Style::PLAIN, Seeker::Search(Solitaire::new(self.context, game, true)?)));
        for style in styles {
            let initial = InitialState {
                bits: game.bits().collect(),
                allows_debts: style.allows_debts,
                turns_only_to_boxes: level.compass() && !style.allows_turns,
                ..InitialState::of_game(game)
            };
            let annealer = Annealer::new(problem, initial, &|cell| self.obstacles.can_be_reached(cell))?;
            seekers.extend(annealer.map(|annealer| (style, Seeker::Annealer(Box::new(annealer)))));
        }
        Ok(seekers)
    }

    /// Returns whether it is proved that no keys win.
    fn seek(&self, game: &Game, patience: &Patience, best: &mut Best) -> Result<bool, Error> {
        let (meter, mut seekers) = (self.context.meter, self.seekers(game)?);
        let (mut effort_of_each, mut in_vain) = (0, 0);
        while !seekers.is_empty() {
            effort_of_each += TUNING.turn;
            for (style, mut seeker) in std::mem::take(&mut seekers) {
                let fewer = match *best {
                    Some(_) if in_vain >= patience.for_better => return Ok(false),
                    Some(((to_beat, count), _)) if style > to_beat || count == 0 => continue,
                    Some(((to_beat, count), _)) if style == to_beat => (game.actions_taken() + count - 1) as u32,
                    _ => u32::MAX,
                };
                in_vain += TUNING.turn;
                let strokes = match &mut seeker {
                    Seeker::Search(_) if effort_of_each > patience.of_searches => continue,
                    Seeker::Search(search) => match search.run(TUNING.turn) {
                        Ok(Progress::Unfinished) => None,
                        Ok(Progress::Found(strokes)) => Some(strokes),
                        Ok(Progress::Refuted) => return Ok(true),
                        Ok(Progress::Exhausted) | Err(Stop::Budget { .. }) => continue,
                        Err(stop) => return Err(stop.into()),
                    },
                    Seeker::Annealer(it) if it.is_out_of_patience() || it.effort > patience.of_annealers => continue,
                    Seeker::Annealer(annealer) => {
                        let trees = annealer.run(TUNING.turn, fewer)?;
                        trees.map(|trees| trees.concat().iter().filter_map(Piece::action).map(Stroke::from).collect())
                    }
                };
                if let Some(strokes) = strokes {
                    let played = meter.scoped(|| keys::play(self.context, game.clone(), &strokes))?;
                    let played = played.filter(|(_, needed)| self.allows_debts || !needed.allows_debts);
                    let ranked = played.map(|(keys, needed)| ((needed, keys.keys.len() - keys.idle), keys));
                    let is_in_style = ranked.as_ref().is_some_and(|((needed, _), _)| *needed <= style);
                    if let Some(better) = ranked.filter(|(rank, _)| best.as_ref().is_none_or(|best| *rank < best.0)) {
                        (*best, in_vain) = (Some(better), 0);
                    }
                    match &mut seeker {
                        // A* finds the fewest first, so nothing in this style does better.
                        Seeker::Search(_)
                            if is_in_style && best.as_ref().is_some_and(|best| best.0.0 == Style::PLAIN) =>
                        {
                            return Ok(false);
                        }
                        Seeker::Search(_) if is_in_style => continue,
                        Seeker::Annealer(annealer) if !is_in_style => annealer.reject(),
                        _ => {}
                    }
                }
                seekers.push((style, seeker));
            }
        }
        Ok(false)
    }
}
