//! The entries of one archive by path, from which any one directory is listed without a scan.

use std::ops::Range;
use std::time::SystemTime;

use super::file::Record;
use crate::cache::Weigh;

#[derive(Default)]
pub struct Index {
    /// All paths, one after the other. A directory's ends in a slash.
    pub paths: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub path: Range<usize>,
    pub modified: SystemTime,
    pub record: Record,
}

pub enum Child<'a> {
    File(&'a Row),
    /// With its time, if the archive has an entry for the directory itself.
    Directory(Option<SystemTime>),
}

impl Weigh for Index {
    fn weight(&self) -> usize {
        self.paths.capacity() + self.rows.capacity() * size_of::<Row>()
    }
}

impl Index {
    pub fn path(&self, row: &Row) -> &str {
        &self.paths[row.path.clone()]
    }

    /// Must follow the last change to the rows. Rows of one path keep their order.
    pub fn sort(&mut self) {
        let paths = self.paths.as_bytes();
        self.rows.sort_by(|a, b| paths[a.path.clone()].cmp(&paths[b.path.clone()]));
        self.rows.shrink_to_fit();
        self.paths.shrink_to_fit();
    }

    /// What lies directly in the directory `prefix`, which is empty or ends in a slash.
    pub fn children<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = (&'a str, Child<'a>)> {
        let mut rest = &self.rows[self.rows.partition_point(|row| self.path(row) <= prefix)..];
        std::iter::from_fn(move || {
            let (row, after) = rest.split_first()?;
            let path = self.path(row);
            let name = path.strip_prefix(prefix)?;
            let Some((name, below)) = name.split_once('/') else {
                rest = after;
                return Some((name, Child::File(row)));
            };
            let directory = &path[..path.len() - below.len()];
            rest = &rest[rest.partition_point(|row| self.path(row).starts_with(directory))..];
            Some((name, Child::Directory(below.is_empty().then_some(row.modified))))
        })
    }
}
