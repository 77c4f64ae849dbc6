//! The empty directory that a mount or an export needs.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::source::about;

/// Dropping it removes what it created, unless something has been put there or it is kept.
pub struct NewDirectory {
    pub real: PathBuf,
    /// The innermost first.
    created: Vec<PathBuf>,
}

impl NewDirectory {
    pub fn at(path: &Path) -> io::Result<Self> {
        Self::make(path).map_err(|error| about(path.display(), error))
    }

    fn make(path: &Path) -> io::Result<Self> {
        let real = std::path::absolute(path)?;
        let missing = real.ancestors().take_while(|it| it.symlink_metadata().is_err());
        let mut directory = Self { created: missing.map(Path::to_owned).collect(), real };
        if directory.created.is_empty() && !directory.real.is_dir() {
            return Err(io::Error::other("it is not a directory; give a new or empty directory"));
        }
        fs::create_dir_all(path).map_err(|error| about("it cannot be created", error))?;
        if fs::read_dir(path)?.next().is_some() {
            return Err(io::Error::other("the directory is not empty; give a new or empty one"));
        }
        directory.real = path.canonicalize()?;
        Ok(directory)
    }

    pub fn keep(&mut self) {
        self.created.clear();
    }
}

impl Drop for NewDirectory {
    fn drop(&mut self) {
        self.created.iter().for_each(|directory| drop(fs::remove_dir(directory)));
    }
}
