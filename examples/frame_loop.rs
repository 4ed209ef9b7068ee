//! A front-end's frame loop, which prints where a game would draw: `cargo run --example frame_loop`.

use novikov::{Error, Level, Limits, Program};

const FRAMES_PER_TICK: u32 = 2;

fn main() -> Result<(), Error> {
    let level = Level::parse(include_str!("../levels/porter.toml"))?;
    let program = Program::parse(level.solution().expect("this level has a solution"))?;

    // Solve once. After that, every frame is a look-up.
    let report = novikov::check(&level, &program, &Limits::default())?;
    let timeline = report.witness.expect("only a paradox has no witness");

    for tick in timeline.ticks() {
        let world = timeline.world_at(tick);
        let open = world.doors.iter().filter(|door| door.open == Some(true)).count();
        let left = world.time_left.expect("this level has a deadline");
        println!("tick {tick}: ticks left {left}, open doors {open}, resting boxes {}", world.boxes.len());

        for frame in 0..FRAMES_PER_TICK {
            let time = tick as f64 + f64::from(frame) / f64::from(FRAMES_PER_TICK);
            for glide in timeline.positions_at(time) {
                let who = if glide.from.ghost { "ghost" } else { "robot" };
                let load = if glide.from.holding { ", with a box" } else { "" };
                println!("  {time:4.1}  {who} at ({:.1}, {:.1}) facing {}°{load}", glide.x, glide.y, glide.degrees);
            }
        }
    }
    Ok(())
}
