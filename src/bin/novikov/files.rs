//! Output files. They are drafted beside their places and put there together, so a failure leaves what was there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use crate::failure::Failure;
use crate::session::Session;
use crate::timed::Timed;

/// The files that one command writes. Nothing changes before [`commit`](Files::commit).
pub struct Files<'s> {
    session: &'s Session,
    inputs: Vec<PathBuf>,
    drafts: Vec<(TempPath, PathBuf)>,
    outdated: Vec<PathBuf>,
}

impl<'s> Files<'s> {
    /// None of the `inputs` may be replaced. Among them, `-` is standard input.
    pub fn sparing(inputs: Vec<PathBuf>, session: &'s Session) -> Files<'s> {
        Files { session, inputs, drafts: Vec::new(), outdated: Vec::new() }
    }

    /// Refuses a `path` that is an input under any name. Calling it before the work saves doing that in vain.
    pub fn check(&self, path: &Path) -> Result<(), Failure> {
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
        self.check(path)?;
        self.draft(path, content).map_err(|error| Failure::of_writing(path.display(), error))
    }

    fn draft(&mut self, path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let fill = |file: &File| {
            let mut stream = Timed::buffered(file, self.session.deadline());
            content(&mut stream).and_then(|()| stream.flush())
        };
        // Following a link first replaces its file and keeps the link.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fill(&File::create(&path)?);
        }
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut orders = self.session.watchdog.orders();
        let (file, draft) = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?.into_parts();
        orders.drafts.push(draft.to_path_buf());
        drop(orders);
        fill(&file)?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        file.sync_all()?;
        self.drafts.push((draft, path));
        Ok(())
    }

    /// Deletes what an earlier run may have left at `path`.
    pub fn remove(&mut self, path: &Path) -> Result<(), Failure> {
        self.check(path)?;
        self.outdated.extend(path.is_file().then(|| path.into()));
        Ok(())
    }

    pub fn commit(self) -> Result<(), Failure> {
        let _uninterrupted = self.session.watchdog.orders();
        for path in self.outdated {
            fs::remove_file(&path).map_err(|error| Failure::of_writing(path.display(), error))?;
        }
        for (draft, path) in self.drafts {
            draft.persist(&path).map_err(|failure| Failure::of_writing(path.display(), failure.error))?;
        }
        Ok(())
    }
}
