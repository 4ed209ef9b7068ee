//! Going back to an earlier game, for a person and a program alike. A refusal changes nothing.

use novikov::Game;

use crate::failure::Failure;

pub fn take_back(game: &mut Game, count: usize) -> Result<(), Failure> {
    let mut earlier = game.clone();
    if let Some(taken) = (0..count).find(|_| !earlier.undo()) {
        return Err(Failure::Usage(format!("can't undo {count}: the number of actions so far is {taken}")));
    }
    *game = earlier;
    Ok(())
}

pub fn resume(game: &mut Game, saved: Game) -> Result<(), Failure> {
    *game = saved.in_level(game.level())?;
    Ok(())
}
