//! The empty directory that a mount or an export needs.

use crate::error::{Context, Error, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// Dropping it removes what it created, unless something has been put there or it is kept.
pub struct NewDirectory {
    pub real: PathBuf,
    /// The innermost first.
    created: Vec<PathBuf>,
}

impl NewDirectory {
    pub fn at(path: &Path) -> Result<Self> {
        Self::make(path).context(path.display())
    }

    fn make(path: &Path) -> Result<Self> {
        let real = std::path::absolute(path)?;
        let missing = real.ancestors().take_while(|ancestor| ancestor.symlink_metadata().is_err());
        let mut directory = Self { created: missing.map(Path::to_owned).collect(), real };
        if directory.created.is_empty() && !directory.real.is_dir() {
            return Err(Error::Refused(
                "it is not a directory; give a new or empty directory".into(),
            ));
        }
        fs::create_dir_all(path).context("it cannot be created")?;
        if fs::read_dir(path)?.next().is_some() {
            return Err(Error::Refused(
                "the directory is not empty; give a new or empty one".into(),
            ));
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
