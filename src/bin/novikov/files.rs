//! Output files. They are drafted beside their places and put there together, so a failure leaves what was there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::destination::{Destination, Draft};
use crate::failure::Failure;
use crate::session::Session;
use crate::timed::Timed;

/// The files that one command writes. Nothing changes before [`commit`](Files::commit).
pub struct Files<'s> {
    session: &'s Session,
    inputs: Vec<PathBuf>,
    drafts: Vec<Draft>,
    outdated: Vec<PathBuf>,
}

impl<'s> Files<'s> {
    /// None of the `inputs` may be replaced. Among them, `-` is standard input.
    pub fn sparing(inputs: Vec<PathBuf>, session: &'s Session) -> Files<'s> {
        Files { session, inputs, drafts: Vec::new(), outdated: Vec::new() }
    }

    /// Refuses a `path` that is an input under any name, or is read-only. Calling it before the work saves doing that
    /// in vain.
    pub fn check(&self, path: &Path) -> Result<(), Failure> {
        self.destination(path).map(drop)
    }

    /// Whether writing to `path` would take the place of a file.
    pub fn would_replace(&self, path: &Path) -> Result<bool, Failure> {
        Ok(matches!(self.destination(path)?, Destination::File(file) if file.exists()))
    }

    fn destination(&self, path: &Path) -> Result<Destination, Failure> {
        self.spare_inputs(path)?;
        Destination::of(path).map_err(|error| Failure::of_writing(path.display(), error))
    }

    fn spare_inputs(&self, path: &Path) -> Result<(), Failure> {
        // Opening a named pipe would wait for its other end.
        let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let Some(output) = open(path) else { return Ok(()) };
        let mut inputs = self
            .inputs
            .iter()
            .filter_map(|input| if input == Path::new("-") { Handle::stdin().ok() } else { open(input) });
        if inputs.any(|input| input == output) {
            return Err(Failure::Usage(format!(
                "{} is an input, and would be lost; name another output",
                path.display()
            )));
        }
        Ok(())
    }

    pub fn text(&mut self, path: &Path, text: &str) -> Result<(), Failure> {
        self.write(path, |file| file.write_all(text.as_bytes()))
    }

    pub fn write(
        &mut self,
        path: &Path,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let fill = |file: &File| {
            let mut stream = Timed::buffered(file, self.session.deadline());
            content(&mut stream).and_then(|()| stream.flush())
        };
        let written = match self.destination(path)? {
            Destination::Standard(mut stream) => fill(stream.as_file_mut()),
            Destination::Stream(path) => File::options().append(true).open(path).and_then(|stream| fill(&stream)),
            Destination::File(path) => self.begin_draft(path).and_then(|draft| {
                fill(draft.file())?;
                draft.file().sync_all()?;
                self.drafts.push(draft);
                Ok(())
            }),
        };
        written.map_err(|error| Failure::of_writing(path.display(), error))
    }

    /// The watchdog knows of a draft from the moment that it exists.
    fn begin_draft(&self, path: PathBuf) -> io::Result<Draft> {
        let mut orders = self.session.watchdog.orders();
        orders.catch_signals()?;
        let draft = Draft::of(path)?;
        orders.drafts.push(draft.own_path().into());
        Ok(draft)
    }

    /// Deletes what an earlier run may have left at `path`.
    pub fn remove(&mut self, path: &Path) -> Result<(), Failure> {
        let is_there = self.would_replace(path)?;
        self.outdated.extend(is_there.then(|| path.into()));
        Ok(())
    }

    pub fn commit(self) -> Result<(), Failure> {
        let _uninterrupted = self.session.watchdog.orders();
        for path in self.outdated {
            fs::remove_file(&path).map_err(|error| Failure::of_writing(path.display(), error))?;
        }
        for draft in self.drafts {
            let path = draft.target.clone();
            draft.commit().map_err(|error| Failure::of_writing(path.display(), error))?;
        }
        Ok(())
    }
}
