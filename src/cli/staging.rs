//! The directory in which an export is written, so that an interrupted one cannot pass for whole.
//!
//! Even a small file is empty between its creation and its one write, and a signal may come then.
//! Renaming each file would cost a good part of writing it, whereas this renames only the top level.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::tree::Tree;

const NAME: &str = "jarfs-unfinished";

pub struct Staging<'a> {
    target: &'a Path,
    path: PathBuf,
}

impl<'a> Staging<'a> {
    pub fn inside(target: &'a Path, tree: &dyn Tree) -> Result<Self> {
        let mut name = NAME.to_owned();
        while matches!(tree.lookup(tree.root(), &name), Ok(Some(_))) {
            name.push('_');
        }
        let path = target.join(name);
        fs::create_dir(&path)?;
        Ok(Self { target, path })
    }

    pub fn open(&self) -> io::Result<File> {
        File::open(&self.path)
    }

    /// Moves everything to its real place.
    pub fn finish(self) -> io::Result<()> {
        for entry in fs::read_dir(&self.path)?.collect::<io::Result<Vec<_>>>()? {
            let place = self.target.join(entry.file_name());
            // A rename would replace a file that someone has put there in the meantime.
            if place.symlink_metadata().is_ok() {
                return Err(nix::Error::EEXIST.into());
            }
            fs::rename(entry.path(), place)?;
        }
        fs::remove_dir(&self.path)
    }
}
