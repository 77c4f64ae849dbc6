//! The rows of a directory: its entries, each with a slot.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::node::Kind;
use crate::cache::Weigh;
use crate::source::host::Observer;
use crate::source::{Container, Entry, File, Located, Role};

pub struct Row {
    pub slot: u64,
    /// The slot of the first row that had this name, which gives it its place in a listing.
    pub position: u64,
    pub located: Located,
    /// In a live directory, this sees the other files that the row's text is derived from, and the
    /// text of all below it. When one of those changes, the row is replaced.
    pub observer: Option<Observer>,
    /// Decided by the entry's content, the first time that somebody asks.
    pub shown: OnceLock<Shown>,
    is_replaced: AtomicBool,
}

pub enum Shown {
    Hidden,
    /// A file under the entry's own name, with its real size.
    Resource(File),
    /// The `.error` file that the entry is.
    Error(Arc<str>),
    Directory(Arc<dyn Container>),
    ClassDirectory,
    /// The name, size and kind of each file of a class that has no directory.
    ClassFiles(Box<[(String, u64, Kind)]>),
}

impl Row {
    pub fn new(
        slot: u64,
        position: u64,
        located: Located,
        observer: Option<Observer>,
    ) -> Arc<Self> {
        Arc::new(Self {
            slot,
            position,
            located,
            observer,
            shown: OnceLock::new(),
            is_replaced: false.into(),
        })
    }

    pub fn mark_replaced(&self) {
        self.is_replaced.store(true, Ordering::Relaxed);
    }

    pub fn is_replaced(&self) -> bool {
        self.is_replaced.load(Ordering::Relaxed)
    }

    pub fn name(&self) -> &str {
        &self.located.named.name
    }

    pub fn entry(&self) -> &Entry {
        &self.located.named.entry
    }

    pub fn role(&self) -> Role {
        self.located.named.role
    }
}

pub struct Rows {
    /// Sorted by position, which is the order of the names until a live directory changes.
    pub all: Vec<Arc<Row>>,
    by_slot: Vec<u32>,
    by_name: Vec<u32>,
}

impl Weigh for Rows {
    fn weight(&self) -> usize {
        self.all.iter().map(|row| size_of::<Row>() + 96 + 3 * row.name().len()).sum()
    }
}

impl Rows {
    pub fn new(mut all: Vec<Arc<Row>>) -> Self {
        all.sort_by_key(|row| row.position);
        let mut by_name: Vec<_> = (0..all.len() as u32).collect();
        let mut by_slot = by_name.clone();
        by_slot.sort_by_key(|&index| all[index as usize].slot);
        by_name.sort_by_key(|&index| all[index as usize].name());
        Self { all, by_slot, by_name }
    }

    /// The rows at this position and after it.
    pub fn starting_at(&self, position: u64) -> &[Arc<Row>] {
        &self.all[self.all.partition_point(|row| row.position < position)..]
    }

    /// The first row whose slot is in the range.
    pub fn in_slots(&self, slots: Range<u64>) -> Option<&Arc<Row>> {
        let row = |index: &u32| &self.all[*index as usize];
        let first = self.by_slot.partition_point(|index| row(index).slot < slots.start);
        self.by_slot.get(first).map(row).filter(|row| row.slot < slots.end)
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Arc<Row>> {
        let row = |index: &u32| &self.all[*index as usize];
        let first = self.by_name.partition_point(|index| row(index).name() < name);
        self.by_name[first..].iter().map(row).take_while(move |row| row.name() == name)
    }

    /// The rows that could show something under `name`.
    pub fn candidates<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Arc<Row>> {
        let stem = name.rsplit_once('.').map(|(stem, _)| stem);
        self.named(name).chain(stem.into_iter().flat_map(|stem| self.named(stem)))
    }

    /// The row of the entry `STEM.class`, or of a class with that stem and another extension.
    pub fn class(&self, stem: &str) -> Option<Arc<Row>> {
        let name = [stem, ".class"].concat();
        let mut classes = self.candidates(&name).filter(|row| row.role() == Role::Class);
        classes.find(|row| row.located.named.class_stem() == stem).cloned()
    }
}
