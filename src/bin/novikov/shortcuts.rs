//! `novikov shortcuts`

use novikov::Verdict;
use novikov::solve::{self, Need, Outcome};

use crate::failure::{Answer, Failure};
use crate::inputs::LevelInput;
use crate::output::Output;
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "The mechanisms share the time-out, which is 60 seconds unless --timeout is given.")]
pub struct Shortcuts {
    #[command(flatten)]
    level: LevelInput,
}

impl Shortcuts {
    pub fn run(self, session: &Session) -> Answer {
        let level = self.level.read()?;
        session.warn(level.warnings());
        let mut found =
            solve::shortcuts(&level, &session.limits_of_search()).map_err(|error| session.cause_of(error))?;
        found
            .needs
            .iter_mut()
            .for_each(|need| need.stopped = need.stopped.take().map(|stop| session.limit_behind(stop)));
        session.clear_progress();
        let mut out = Output::new();
        match found.whole {
            Outcome::Undecided => return Err(crate::solve::undecided()),
            _ if session.json() => out.json(&found)?,
            Outcome::Impossible => {
                let word = out.paint("impossible", Verdict::Lose);
                out.line(format_args!("{word}: no program wins, even with every mechanism"))?;
            }
            _ if found.needs.is_empty() => out.line("The level has no mechanism to do without.")?,
            _ => found.needs.iter().try_for_each(|need| out.line(words(need)))?,
        }
        match found.needs.iter().filter(|need| need.is_needed.is_none()).count() {
            0 => Ok(found.whole.solution().is_some()),
            unknown => Err(Failure::Undecided(format!("{unknown} of {} left unknown", found.needs.len()))),
        }
    }
}

fn words(need: &Need) -> String {
    let (answer, why) = match (need.is_needed, &need.shortcut, &need.stopped) {
        (_, Some(shortcut), _) => ("not needed", format!("a program of cost {} does without", shortcut.cost)),
        (Some(true), ..) => ("needed", need.obstacle.clone().unwrap_or("every program without it fails".into())),
        (.., Some(stop)) => ("unknown", format!("no way round was found before {stop}")),
        _ => ("unknown", "no way round was found, but not all can be tried".into()),
    };
    format!("{answer:10}  {}: {why}", need.name)
}
