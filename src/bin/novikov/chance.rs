//! `novikov chance`

use novikov::{BigUint, Diagnostic, Study};
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::{Answer, Failure};
use crate::inputs;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
pub struct Chance {
    #[command(flatten)]
    topic: Topic,
    /// What to give the chance of.
    #[arg(long, value_name = "QUERY")]
    of: String,
    #[command(flatten)]
    coins: Coins,
}

#[derive(clap::Args)]
pub struct Coins {
    /// The chance that a hidden bit is 1, as in 0=1/3, 0=0.25 or 0=1e-5. It is a half for each bit that is not given.
    #[arg(long = "bit", value_name = "ID=CHANCE", value_parser = parse_coin)]
    pub given: Vec<(u32, novikov::Chance)>,
}

fn parse_coin(text: &str) -> Result<(u32, novikov::Chance), String> {
    let parts = text.split_once('=').and_then(|(bit, chance)| Some((bit.trim().parse().ok()?, chance)));
    let (bit, chance) = parts.ok_or("expected a bit's number and its chance, such as 0=1/3")?;
    Ok((bit, chance.parse().map_err(|error: Diagnostic| error.message().to_owned())?))
}

impl Coins {
    pub fn weigh(&self, study: Study) -> Result<Study, Failure> {
        inputs::check_bits(&self.given)?;
        let weighed = self.given.iter().try_fold(study, |study, (bit, chance)| study.with_chance(*bit, chance.clone()));
        Ok(weighed.map_err(|error| error.in_file("--bit"))?)
    }

    /// What to say when the timelines of `study` weigh nothing.
    pub fn nothing_found(study: &Study, topic: &Topic, session: &Session) -> Result<&'static str, Failure> {
        let has_timeline = study.check(&session.limits())?.witness.is_some();
        Ok(if has_timeline { "every timeline has a bit whose chance is 0" } else { topic.nothing_found() })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ChanceJson {
    /// A fraction in lowest terms, such as "1/4", "0" or "1". It is null if no timeline weighs anything.
    chance: Option<novikov::Chance>,
}

impl Chance {
    pub fn run(self, session: &Session) -> Answer {
        let opened = self.topic.open(session)?;
        let query = opened.query("--of", &self.of)?;
        let study = self.coins.weigh(opened.study()?)?;
        let chance = study.chance(&query, &session.limits())?;
        let told = match &chance {
            Some(chance) => format!("chance: {chance}{}", as_percentage(chance)),
            None => Coins::nothing_found(&study, &self.topic, session)?.into(),
        };
        session.clear_progress();
        let (mut out, has_chance) = (session.output(), chance.is_some());
        if !session.json() {
            out.line(told)?;
        } else {
            out.json(&ChanceJson { chance })?;
            if !has_chance {
                session.note(told);
            }
        }
        Ok(has_chance)
    }
}

/// To two places, unless that would make it look like 0 or 1.
fn as_percentage(chance: &novikov::Chance) -> String {
    let scaled: BigUint = (chance.numerator() * 20_000u32 / chance.denominator() + 1u8) / 2u8;
    match u32::try_from(scaled) {
        Ok(points @ 1..10_000) => format!(" ({}.{:02}%)", points / 100, points % 100),
        _ => String::new(),
    }
}
