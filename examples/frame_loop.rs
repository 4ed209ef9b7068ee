//! A game's frame loop, with a list for a keyboard and text for a screen: `cargo run --example frame_loop`.

use novikov::Action::{East, Grab, Left, North, Rewind, Sleep, South};
use novikov::{Action, Error, Game, GameStatus, Level};

const FRAMES_PER_TICK: u32 = 2;

/// After the rewind, this player drops the box where the ghost stands.
fn keys() -> impl Iterator<Item = Action> {
    let first_self = [North, Grab, East, East, East, East, East, East, Rewind];
    let second_self = [Left, Action::Drop, South].into_iter().chain([East; 7]);
    first_self.into_iter().chain(second_self).chain(std::iter::repeat(Sleep))
}

fn play() -> Result<Game, Error> {
    let mut game = Game::new(&Level::parse(include_str!("../levels/porter-keys.toml"))?, [])?;
    for key in keys() {
        let report = game.act(key)?;
        println!("{key}{}", if report.bumped { ": bump" } else { "" });
        report.new_debts.iter().for_each(|debt| println!("  {}", debt.text));
        // A debt that can still be paid is the player's to think about. A hopeless one is taken back.
        if report.status == GameStatus::Broken {
            game.undo();
            println!("  undone");
        }
        draw(&game);
        if game.is_over() {
            break;
        }
    }
    Ok(game)
}

/// Glides every self from the tick before to the player's own.
fn draw(game: &Game) {
    let world = game.world();
    let open = world.doors.iter().filter(|door| door.open == Some(true)).count();
    println!("  tick {}: open doors {open}, resting boxes {}", world.tick, world.boxes.len());
    for frame in 1..=FRAMES_PER_TICK {
        let time = (world.tick - 1) as f64 + f64::from(frame) / f64::from(FRAMES_PER_TICK);
        for glide in game.positions_at(time) {
            let who = if glide.from.ghost { "ghost" } else { "robot" };
            let load = if glide.from.holding { ", with a box" } else { "" };
            println!("  {time:4.1}  {who} at ({:.1}, {:.1}) facing {}°{load}", glide.x, glide.y, glide.degrees);
        }
    }
}

fn main() -> Result<(), Error> {
    println!("{}", if play()?.is_won() { "won" } else { "lost" });
    Ok(())
}

#[test]
fn the_player_wins_without_the_drop() {
    let game = play().unwrap();
    assert!(game.is_won());
    assert!(game.recording().actions.iter().all(|logged| logged.action != Action::Drop));
}
