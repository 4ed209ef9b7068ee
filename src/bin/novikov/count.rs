//! `novikov count`

use novikov::{BigUint, Tile};

use crate::failure::Answer;
use crate::session::Session;
use crate::topic::Topic;

#[derive(clap::Args)]
pub struct Count {
    #[command(flatten)]
    topic: Topic,
}

impl Count {
    pub fn run(self, session: &Session) -> Answer {
        let opened = self.topic.open(session)?;
        let count = opened.study()?.count(&session.limits())?;
        session.clear_progress();
        let mut out = session.output();
        if session.json() {
            out.json(&count)?;
        } else {
            out.line(format!("timelines: {}\nwinning:   {}", readable(&count.timelines), readable(&count.winning)))?;
            let has_bits = opened.level().rows().flatten().any(|tile| matches!(tile, Tile::HiddenDoor { .. }));
            if has_bits && count.winning > BigUint::ZERO && count.winning < count.timelines {
                session.note("note: timelines need not be equally likely; `novikov chance --of win` weighs them");
            }
        }
        Ok(true)
    }
}

/// The digits, and for a long number its size.
pub fn readable(number: &BigUint) -> String {
    let digits = number.to_string();
    match digits.len() {
        ..7 => digits,
        _ if number.count_ones() == 1 => format!("{digits} (2^{})", number.bits() - 1),
        length => format!("{digits} (about {}.{}e{})", &digits[..1], &digits[1..3], length - 1),
    }
}
