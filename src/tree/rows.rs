//! The rows of a directory: its source's entries, and a directory beside each archive.

use std::sync::{Arc, OnceLock};

use super::node::Kind;
use super::options::Options;
use crate::cache::Weigh;
use crate::limits::NAME_LENGTH;
use crate::source::names::{self, Taken};
use crate::source::{Entry, File, Item, Source, is_archive_name};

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
    Directory(Arc<dyn Source>),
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

/// The rows for a source's entries, by name, with no slots yet. No two show the same name.
pub fn lay_out(entries: Vec<Entry>, options: &Options) -> Vec<Row> {
    let mut namer = Namer { entries: &entries, taken: None, options };
    let row = |name, entry, role| Row { slot: 0, name, entry, role, shown: OnceLock::new() };
    let files = || entries.iter().enumerate().filter(|(_, it)| matches!(it.item, Item::File(_)));
    let mut class_names = vec![None; entries.len()];
    for (position, entry) in files() {
        class_names[position] =
            entry.name.strip_suffix(".class").map(|stem| namer.class(stem, &entry.name));
    }
    let archives = files().filter(|(_, entry)| is_archive_name(&entry.name));
    let mut rows: Vec<_> =
        archives.map(|(_, it)| row(namer.archive(&it.name), it.clone(), Role::Archive)).collect();
    rows.extend(entries.into_iter().zip(class_names).map(
        |(mut entry, class_name)| match class_name {
            None => row(entry.name.clone(), entry, Role::Plain),
            Some(name) => {
                if !entry.name.starts_with(&name) {
                    entry.name = [&name, ".class"].concat();
                }
                row(name, entry, Role::Class)
            }
        },
    ));
    rows.sort_by(|a, b| (&a.name, a.role).cmp(&(&b.name, b.role)));
    rows
}

struct Namer<'a> {
    entries: &'a [Entry],
    /// Every name that is or may be shown. Few directories need it.
    taken: Option<Taken>,
    options: &'a Options,
}

impl Namer<'_> {
    fn has_entry(&self, stem: &str, extension: &str) -> bool {
        let name = || stem.bytes().chain(extension.bytes());
        let first = self.entries.partition_point(|entry| entry.name.as_str() < stem);
        // Most stems start the name of no other entry but those of their nested classes.
        let rest = &self.entries[first..];
        let related = &rest[..rest.partition_point(|entry| entry.name.starts_with(stem))];
        related.binary_search_by(|entry| entry.name.bytes().cmp(name())).is_ok()
    }

    fn taken(&mut self) -> &mut Taken {
        let stems = self.entries.iter().filter_map(|it| it.name.strip_suffix(".class"));
        let names = self.entries.iter().map(|it| it.name.as_str()).chain(stems);
        let stems =
            self.entries.iter().map(|it| it.name.rsplit_once('.').map_or("", |(stem, _)| stem));
        let extensions = self.options.class_extensions();
        let clashing = stems
            .zip(self.entries)
            .filter(|(_, it)| extensions.iter().any(|e| it.name.ends_with(e)));
        self.taken.get_or_insert_with(|| {
            Taken::new(names.chain(clashing.map(|(stem, _)| stem)).map(str::to_owned))
        })
    }

    fn class(&mut self, stem: &str, entry_name: &str) -> String {
        let extensions = self.options.class_extensions();
        if self.options.has_class_directories() {
            let is_free = !matches!(stem, "" | "." | "..") && !self.has_entry(stem, "");
            return if is_free { stem } else { entry_name }.to_owned();
        }
        let fits = |stem: &str| {
            extensions
                .iter()
                .all(|it| stem.len() + it.len() <= NAME_LENGTH && !self.has_entry(stem, it))
        };
        if fits(stem) {
            return stem.to_owned();
        }
        if fits(entry_name) && !self.has_entry(entry_name, ".class") {
            return entry_name.to_owned();
        }
        // Leaves room for a number and the longest extension.
        let short = names::cut(stem, &(names::hash_suffix(stem.as_bytes()) + &" ".repeat(24)));
        self.taken().claim(short.trim_end(), "")
    }

    /// `guava` for `guava.jar`; `app~war` if the build also left a directory `app`.
    fn archive(&mut self, entry_name: &str) -> String {
        let stem = names::stem_for_directory(entry_name);
        let ending = match names::split_extension(entry_name).1 {
            extension if self.taken().contains(stem) => extension.replace('.', "~"),
            _ => String::new(),
        };
        self.taken().claim(&names::fit(stem, &ending), "")
    }
}
