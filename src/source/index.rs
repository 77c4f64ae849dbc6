//! The entries of one archive by path, from which any one directory is listed without a scan.

use std::ops::Range;
use std::time::SystemTime;

use super::file::Record;
use crate::cache::Weigh;

#[derive(Default)]
pub struct ArchiveIndex {
    /// All paths, one after the other. A directory's ends in a slash.
    pub paths: String,
    pub files: Vec<IndexedFile>,
}

pub struct IndexedFile {
    pub path: Range<usize>,
    pub modified: SystemTime,
    pub record: Record,
}

pub enum Child<'a> {
    File(&'a IndexedFile),
    /// With its time, if the archive has an entry for the directory itself.
    Directory(Option<SystemTime>),
}

impl Weigh for ArchiveIndex {
    fn weight(&self) -> usize {
        self.paths.capacity() + self.files.capacity() * size_of::<IndexedFile>()
    }
}

impl ArchiveIndex {
    pub fn path(&self, file: &IndexedFile) -> &str {
        &self.paths[file.path.clone()]
    }

    /// Must follow the last change to the files. Files of one path keep their order.
    pub fn sort(&mut self) {
        let paths = self.paths.as_bytes();
        self.files.sort_by(|a, b| paths[a.path.clone()].cmp(&paths[b.path.clone()]));
        self.files.shrink_to_fit();
        self.paths.shrink_to_fit();
    }

    pub fn find(&self, path: &str) -> Option<&IndexedFile> {
        let first = self.files.get(self.files.partition_point(|file| self.path(file) < path));
        first.filter(|file| self.path(file) == path)
    }

    /// What lies directly in the directory `prefix`, which is empty or ends in a slash.
    pub fn children<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, Child<'a>)> {
        let mut rest = &self.files[self.files.partition_point(|file| self.path(file) <= prefix)..];
        std::iter::from_fn(move || {
            let (file, after) = rest.split_first()?;
            let path = self.path(file);
            let name = path.strip_prefix(prefix)?;
            let Some((name, below)) = name.split_once('/') else {
                rest = after;
                return Some((name, Child::File(file)));
            };
            let directory = &path[..path.len() - below.len()];
            rest = &rest[rest.partition_point(|file| self.path(file).starts_with(directory))..];
            Some((name, Child::Directory(below.is_empty().then_some(file.modified))))
        })
    }
}
