//! `novikov completions`

use clap_complete::Shell;

use crate::failure::Answer;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell.
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> Answer {
        // The generator panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "novikov", &mut script);
        Output::new().text(String::from_utf8_lossy(&script))?;
        Ok(true)
    }
}
