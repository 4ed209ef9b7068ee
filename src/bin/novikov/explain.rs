//! `novikov explain`

use crate::failure::{Answer, Failure};
use crate::session::Session;

#[derive(clap::Args)]
pub struct Explain {}

impl Explain {
    pub fn run(self, _: &Session) -> Answer {
        Err(Failure::Usage("not built yet".into()))
    }
}
