//! What an output path leads to, and how a file is replaced so that only its content changes.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub enum Destination {
    /// Standard output or error under another name, such as `/dev/stdout`. Only a write through the same descriptor
    /// keeps its place among what others write there.
    Standard(Handle),
    /// A pipe, a device or another open descriptor. It is added to.
    Stream(PathBuf),
    /// A plain file that may be replaced, or a place for a new one. It is no link.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Destination> {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Destination::Stream(path.into()));
        }
        if let Ok(file) = Handle::from_path(path)
            && let Some(stream) = [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|it| *it == file)
        {
            return Ok(Destination::Standard(stream));
        }
        // `canonicalize` can't follow a link to a file that is yet to be written.
        let mut path = path.to_path_buf();
        for _ in 0..MOST_LINKS {
            if names_descriptor(&path) {
                return Ok(Destination::Stream(path));
            }
            let Ok(target) = path.read_link() else {
                existing.map_or(Ok(()), |existing| check_writable(&path, &existing))?;
                return Ok(Destination::File(path));
            };
            path = folder_of(&path).join(target);
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn names_descriptor(path: &Path) -> bool {
    let descriptors = Path::new("/dev/fd").canonicalize();
    descriptors.is_ok_and(|descriptors| folder_of(path).canonicalize().is_ok_and(|folder| folder == descriptors))
}

/// A rename asks only whether the folder may be written. The first test holds back the superuser too.
fn check_writable(path: &Path, existing: &Metadata) -> io::Result<()> {
    if existing.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(path).map(drop)
}

/// The next content of `target`, in a file beside it that is deleted unless it is committed.
pub struct Draft {
    pub target: PathBuf,
    content: NamedTempFile,
    /// Whether a rename, which is atomic, would change nothing but the content.
    can_stand_in: bool,
}

impl Draft {
    pub fn of(target: PathBuf) -> io::Result<Draft> {
        let create = |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
        let content = tempfile::Builder::new().make_in(folder_of(&target), create)?;
        let mut can_stand_in = true;
        if let Ok(existing) = target.metadata() {
            can_stand_in = take_identity(content.as_file(), &existing);
            content.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Draft { target, content, can_stand_in })
    }

    pub fn file(&self) -> &File {
        self.content.as_file()
    }

    pub fn own_path(&self) -> &Path {
        self.content.path()
    }

    pub fn commit(mut self) -> io::Result<()> {
        if self.can_stand_in {
            return self.content.persist(&self.target).map(drop).map_err(|failure| failure.error);
        }
        self.content.rewind()?;
        let copied = File::create(&self.target).and_then(|mut file| io::copy(&mut self.content, &mut file));
        copied.map(drop).map_err(|error| {
            // The old content may be gone, so the new must stay.
            self.content.disable_cleanup(true);
            io::Error::other(format!("{error}; what it was to hold is in {}", self.own_path().display()))
        })
    }
}

/// Gives `draft` the owner and group of an existing file. Returns whether that worked, and the file has no other name.
#[cfg(unix)]
fn take_identity(draft: &File, existing: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(draft, Some(existing.uid()), Some(existing.gid())).is_ok() && existing.nlink() == 1
}

#[cfg(not(unix))]
fn take_identity(_: &File, _: &Metadata) -> bool {
    true
}
