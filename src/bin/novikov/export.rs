//! `novikov export` and `novikov import`: the exchange with outside tools.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::chance::Coins;
use crate::failure::{Answer, Failure};
use crate::files::Files;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    topic: Topic,
    /// The file to write. The default is standard output.
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Give literals weights, so that the weighted count is the weight of the timelines. --bit implies this.
    #[arg(long)]
    weighted: bool,
    #[command(flatten)]
    coins: Coins,
}

#[derive(Serialize, JsonSchema)]
pub struct Formula {
    /// The formula whose models are the timelines.
    dimacs: String,
}

impl Export {
    pub fn run(self, session: &Session) -> Answer {
        let mut files = Files::sparing(self.topic.files(), session);
        self.output.iter().try_for_each(|path| files.check(path))?;
        let (study, limits) = (self.coins.weigh(self.topic.open(session)?.study()?)?, session.limits());
        let is_weighted = self.weighted || !self.coins.given.is_empty();
        let dimacs = if is_weighted { study.weighted_dimacs(&limits) } else { study.dimacs(&limits) }?;
        session.clear_progress();
        match self.output {
            Some(path) => files.text(&path, &dimacs).and_then(|()| files.commit())?,
            None if session.json() => session.output().json(&Formula { dimacs })?,
            None => session.output().text(dimacs)?,
        }
        Ok(true)
    }
}

#[derive(clap::Args)]
pub struct Import {
    #[command(flatten)]
    topic: Topic,
    /// What the solver printed, with one model or several; `-` reads standard input.
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
}

impl Import {
    pub fn run(self, session: &Session) -> Answer {
        let study = self.topic.open(session)?.study()?;
        let (name, limits) = (self.model.display().to_string(), session.limits());
        let read = if self.model == Path::new("-") {
            study.read_models(std::io::stdin().lock(), &limits)
        } else {
            let file = std::fs::File::open(&self.model)
                .map_err(|error| Failure::Usage(format!("can't read {name}: {error}")))?;
            study.read_models(file, &limits)
        };
        let named = |error| Failure::in_file(error, &name);
        let mut out = session.output();
        for (timeline, number) in read.map_err(named)?.zip(1usize..) {
            let timeline = timeline.map_err(named)?;
            session.before_printing();
            match number {
                _ if session.json() => out.stored(&timeline),
                1 => out.timeline("the model's timeline", &timeline),
                _ => out.timeline(format!("\nthe timeline of model {number}"), &timeline),
            }?;
            if out.is_closed() {
                break;
            }
        }
        Ok(true)
    }
}
