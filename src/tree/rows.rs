//! The rows of a directory: its source's entries, and a directory beside each archive.

use std::sync::{Arc, OnceLock};

use super::node::Kind;
use crate::cache::Weigh;
use crate::source::{Container, Entry, File, Item};

pub struct Row {
    pub slot: u64,
    /// For a class, the name of its directory, or the stem of its files if it has none.
    pub name: String,
    pub entry: Entry,
    pub role: Role,
    /// Settled by content, the first time that somebody asks.
    pub shown: OnceLock<Shown>,
}

/// What the name of an entry makes it a candidate for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Class,
    Plain,
    /// The directory beside an archive, which has a plain row too.
    Archive,
}

#[derive(Clone)]
pub enum Shown {
    Hidden,
    /// Under the entry's own name.
    File,
    Directory(Arc<dyn Container>),
    ClassDirectory,
    /// The name, size and kind of each file of a class that has no directory.
    ClassFiles(Box<[(String, u64, Kind)]>),
}

impl Row {
    pub fn file(&self) -> Option<&File> {
        match &self.entry.item {
            Item::File(file) => Some(file),
            _ => None,
        }
    }

    /// The class's simple name, as far as its entry tells.
    pub fn stem(&self) -> &str {
        self.entry.name.strip_suffix(".class").unwrap_or(&self.entry.name)
    }
}

pub struct Rows {
    /// By slot, which is by name until a live directory changes.
    pub all: Vec<Arc<Row>>,
    by_name: Vec<u32>,
}

impl Weigh for Rows {
    fn weight(&self) -> usize {
        self.all.iter().map(|row| size_of::<Row>() + 96 + 3 * row.name.len()).sum()
    }
}

impl Rows {
    pub fn new(mut all: Vec<Arc<Row>>) -> Self {
        all.sort_by_key(|row| row.slot);
        let mut by_name: Vec<_> = (0..all.len() as u32).collect();
        by_name.sort_by_key(|&position| &all[position as usize].name);
        Self { all, by_name }
    }

    /// The rows of this slot and later ones.
    pub fn starting_at(&self, slot: u64) -> &[Arc<Row>] {
        &self.all[self.all.partition_point(|row| row.slot < slot)..]
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Arc<Row>> {
        let row = |position: &u32| &self.all[*position as usize];
        let first = self.by_name.partition_point(|position| row(position).name.as_str() < name);
        self.by_name[first..].iter().map(row).take_while(move |row| row.name == name)
    }

    /// The rows that could show something under `name`.
    pub fn candidates<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Arc<Row>> {
        let stem = name.rsplit_once('.').map(|(stem, _)| stem);
        self.named(name).chain(stem.into_iter().flat_map(|stem| self.named(stem)))
    }

    /// The row of the entry `STEM.class`.
    pub fn class(&self, stem: &str) -> Option<Arc<Row>> {
        let name = [stem, ".class"].concat();
        self.candidates(&name)
            .find(|row| row.role == Role::Class && row.entry.name == name)
            .cloned()
    }
}
