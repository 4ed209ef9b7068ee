//! `novikov sample`

use std::num::NonZeroUsize;

use crate::chance::Coins;
use crate::failure::Answer;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
pub struct Sample {
    #[command(flatten)]
    topic: Topic,
    /// How many to draw. Each draw is independent, so a timeline may come twice.
    #[arg(long, short = 'n', value_name = "N", default_value = "1")]
    count: NonZeroUsize,
    /// The same seed gives the same draws.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Draw each timeline by its weight, as `chance` gives it, and not uniformly. --bit implies this.
    #[arg(long)]
    weighted: bool,
    #[command(flatten)]
    coins: Coins,
}

impl Sample {
    pub fn run(self, session: &Session) -> Answer {
        let (study, limits) = (self.coins.weigh(self.topic.open(session)?.study()?)?, session.limits());
        let is_weighted = self.weighted || !self.coins.given.is_empty();
        let mut samples =
            if is_weighted { study.weighted_samples(self.seed, &limits) } else { study.samples(self.seed, &limits) }?;
        let mut out = session.output();
        for number in 1..=self.count.get() {
            let Some(timeline) = samples.next().transpose()? else {
                session.note(Coins::nothing_found(&study, &self.topic, session)?);
                return Ok(false);
            };
            session.before_printing();
            if session.json() {
                out.stored(&timeline)?;
            } else {
                out.timeline(format!("{}sample {number}", if number > 1 { "\n" } else { "" }), &timeline)?;
            }
            if out.is_closed() {
                break;
            }
        }
        Ok(true)
    }
}
