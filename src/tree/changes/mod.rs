//! `--changes`: a tree over two trees, which shows of each only what differs.

mod class_versions;
mod compare;
mod excerpt;
mod pairing;
mod patch;
mod selection;
mod statistics;
mod unified;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;

use super::node::{Bytes, Kind, NodeId, Stat};
use super::{ClassTree, Each, Progress, Tree};
use crate::error::{Context, Result};
use crate::escape::one_line;
use compare::{Differences, compare};
use excerpt::Excerpt;
pub use selection::Selection;
use statistics::Unit;
pub use unified::Appearance;

/// Something of the old side, and then of the new.
type Both<T> = [T; 2];
type Entries = Vec<(String, Stat)>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Added,
    Deleted,
    Modified,
}

impl Mark {
    /// The mark of something that differs, by the sides that have it.
    fn of(is_present: Both<bool>) -> Self {
        match is_present {
            [false, _] => Self::Added,
            [_, false] => Self::Deleted,
            _ => Self::Modified,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["A", "D", "M"][*self as usize])
    }
}

/// What is wanted of a comparison, which decides what it keeps in the cache.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// The files that differ will be read.
    Files,
    Patch(Appearance),
    /// Only the names of the files that differ.
    Names,
}

pub struct Changes {
    root: Stat,
    summary: (Stat, String),
    sides: Both<ClassTree>,
    /// What is left of each directory. A class that only one side has is not here: all of it shows.
    listings: HashMap<NodeId, Listing>,
    /// Sorted by path.
    units: Vec<Arc<Unit>>,
    excerpts: HashMap<String, Both<Excerpt>>,
    /// A message for each thing that could not be compared.
    pub faults: Vec<String>,
}

/// The entries in the order of listing, and their indices in the order of their names.
struct Listing {
    entries: Vec<(String, Stat)>,
    by_name: Vec<usize>,
}

impl Listing {
    fn new(mut entries: Vec<(String, Stat)>) -> Self {
        entries.sort_unstable_by_key(|(_, stat)| stat.position);
        let mut by_name: Vec<_> = (0..entries.len()).collect();
        by_name.sort_unstable_by_key(|&index| &entries[index].0);
        Self { entries, by_name }
    }
}

impl Changes {
    pub fn new(
        sides: Both<ClassTree>,
        selection: &Selection,
        purpose: Purpose,
        progress: Progress,
    ) -> Result<Self> {
        let now = SystemTime::now();
        let Differences { listings, lines, mut units, excerpts, faults } =
            compare(&sides, selection, purpose, progress).context("comparing the sources")?;

        units.sort_by(|a, b| a.path.cmp(&b.path));
        let text = summary(lines);
        let root = Stat::new(NodeId::fresh(), Kind::Directory, 0, now);
        let summary = Stat::new(NodeId::fresh(), Kind::File, text.len() as u64, now);
        let top = [
            ("old", sides[0].stat(sides[0].root())?),
            ("new", sides[1].stat(sides[1].root())?),
            ("summary", summary),
        ];
        let top = (root.id, top.map(|(name, stat)| (name.to_owned(), stat)).into());
        let empty = sides.iter().map(|side| (side.root(), Vec::new()));
        let listings = empty
            .chain(listings)
            .chain([top])
            .map(|(id, entries)| (id, Listing::new(entries)))
            .collect();
        Ok(Self { root, summary: (summary, text), sides, listings, units, excerpts, faults })
    }

    pub fn summary(&self) -> &str {
        &self.summary.1
    }

    /// A line for each archive or module that differs. `names` are those of the two sources.
    pub fn statistics(&self, names: &Both<String>) -> Result<String> {
        let observer = self.sides[0].store.untracked();
        self.units.iter().filter_map(|unit| unit.line(names, &observer).transpose()).collect()
    }

    fn side(&self, node: NodeId) -> &ClassTree {
        &self.sides[usize::from(!self.sides[0].directories.has(node.slot()))]
    }
}

fn summary(mut lines: Vec<(String, Mark)>) -> String {
    lines.par_sort_unstable();
    // A resource on one side can have the name of a class's file on the other.
    lines.dedup_by(|later, kept| {
        let is_same = later.0 == kept.0;
        kept.1 = if is_same { Mark::Modified } else { kept.1 };
        is_same
    });
    lines.par_iter().map(|(path, mark)| format!("{mark} {}\n", one_line(path))).collect()
}

impl Tree for Changes {
    fn root(&self) -> NodeId {
        self.root.id
    }

    fn stat(&self, node: NodeId) -> Result<Stat> {
        let own = [self.root, self.summary.0].into_iter().find(|stat| stat.id == node);
        own.map_or_else(|| self.side(node).stat(node), Ok)
    }

    fn parent(&self, directory: NodeId) -> Result<NodeId> {
        let side = self.side(directory);
        if [self.root.id, side.root()].contains(&directory) {
            Ok(self.root.id)
        } else {
            side.parent(directory)
        }
    }

    fn origin(&self, node: NodeId) -> Result<String> {
        self.side(node).origin(node)
    }

    fn lookup(&self, directory: NodeId, name: &str) -> Result<Option<Stat>> {
        let Some(Listing { entries, by_name }) = self.listings.get(&directory) else {
            return self.side(directory).lookup(directory, name);
        };
        let found = by_name.binary_search_by_key(&name, |&index| &entries[index].0);
        Ok(found.ok().map(|found| entries[by_name[found]].1))
    }

    fn list(&self, directory: NodeId, after: Option<NodeId>, each: Each) -> Result<()> {
        let Some(Listing { entries, .. }) = self.listings.get(&directory) else {
            return self.side(directory).list(directory, after, each);
        };
        let first = entries.partition_point(|(_, stat)| Some(stat.position) <= after);
        entries[first..].iter().all(|(name, stat)| each(name, stat));
        Ok(())
    }

    fn read(&self, file: NodeId, offset: u64, length: usize) -> Result<Bytes> {
        if file == self.summary.0.id {
            return Ok(Bytes::of_text(&self.summary.1, offset, length));
        }
        self.side(file).read(file, offset, length)
    }

    fn release(&self, node: NodeId) {
        self.side(node).release(node);
    }

    fn estimate(&self) -> u64 {
        let entries = self.listings.values().flat_map(|listing| &listing.entries);
        let is_counted = |stat: &Stat| match stat.id.piece() {
            Some(_) => !self.sides[0].renderer.options.has_class_directories(),
            None => stat.kind != Kind::Directory,
        };
        entries.filter(|(_, stat)| is_counted(stat)).count() as u64
    }
}
