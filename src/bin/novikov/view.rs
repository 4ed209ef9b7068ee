//! `novikov view`

use crate::failure::{Answer, Failure};
use crate::session::Session;

#[derive(clap::Args)]
pub struct View {}

impl View {
    pub fn run(self, _: &Session) -> Answer {
        Err(Failure::Usage("not built yet".into()))
    }
}
