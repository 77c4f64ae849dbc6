//! One root source, shown in one view.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::RwLock;
use rayon::prelude::*;

use super::decoded::Decoded;
use super::decoder::Decoder;
use super::directories::{Directories, Directory};
use super::node::{Bytes, Kind, NodeId, Stat, part_of};
use super::options::{Options, SourcesOption};
use super::piece_names::Collisions;
use super::rows::{Role, Row, Shown};
use super::sources::Sources;
use super::{Each, Tree};
use crate::error::{Error, Result};
use crate::source::{Container, Item, Store};

/// So many rows are settled at a time, in parallel. Their classes should fit any sane cache.
const ROWS_AT_ONCE: usize = 128;

pub struct ClassTree {
    pub(super) directories: Directories,
    sources: Option<Sources>,
    modified: SystemTime,
    /// By slot, the collisions in the class's other version, under `--changes`.
    collisions: RwLock<HashMap<u64, Collisions>>,
}

impl ClassTree {
    pub fn new(
        store: &Arc<Store>,
        root: Arc<dyn Container>,
        modified: SystemTime,
        options: &Options,
        follows: bool,
    ) -> Result<Self> {
        let sources = match &options.sources {
            SourcesOption::None => None,
            SourcesOption::Find => Some(Sources::new(store, None)?),
            SourcesOption::At(path) => Some(Sources::new(store, Some(path))?),
        };
        sources.iter().try_for_each(|sources| sources.probe(&root))?;
        let directories = Directories::new(store, root, options, follows);
        Ok(Self { directories, sources, modified, collisions: RwLock::default() })
    }

    pub(super) fn decoder<'a>(
        &'a self,
        directory: &'a Arc<Directory>,
        row: &'a Row,
    ) -> Decoder<'a> {
        Decoder { directories: &self.directories, sources: self.sources.as_ref(), directory, row }
    }

    pub(super) fn decoded(&self, directory: &Arc<Directory>, row: &Row) -> Result<Arc<Decoded>> {
        self.directories.store.cache.get_or_load(row.slot, || {
            let elsewhere = self.collisions.read().get(&row.slot).cloned().unwrap_or_default();
            self.decoder(directory, row).decode(&elsewhere)
        })
    }

    /// From now on, the class of `row` also tells apart the names that collide `elsewhere`.
    pub(super) fn add_collisions(&self, row: &Row, elsewhere: Collisions) {
        self.collisions.write().insert(row.slot, elsewhere);
        self.release(NodeId::of_slot(row.slot));
    }

    /// What is inside the directory of a node.
    pub(super) fn inside(&self, node: NodeId) -> Result<Inside> {
        if node == self.root() {
            return Ok(Inside::Rows(Arc::clone(&self.directories.root)));
        }
        let (parent, row) = self.directories.row(node.slot())?;
        match self.shown(&parent, &row)? {
            Shown::Directory(source) => {
                Ok(Inside::Rows(self.directories.enter(&parent, &row, source)))
            }
            Shown::ClassDirectory if node.piece().is_none() => {
                Ok(Inside::Class(self.decoded(&parent, &row)?, row))
            }
            _ => Err(Error::NotADirectory),
        }
    }

    fn list_rows(
        &self,
        directory: &Arc<Directory>,
        after: Option<NodeId>,
        each: Each,
    ) -> Result<()> {
        let rows = self.directories.rows(directory)?;
        let mut each = |name: &str, stat: &Stat| Some(stat.id) <= after || each(name, stat);
        for chunk in rows.starting_at(after.map_or(0, NodeId::slot)).chunks(ROWS_AT_ONCE) {
            if !self.directories.options.has_class_directories() {
                let unsettled: Vec<_> =
                    chunk.iter().filter(|row| row.shown.get().is_none()).collect();
                // An error comes again below, where it counts.
                unsettled.par_iter().for_each(|row| drop(self.shown(directory, row)));
            }
            for row in chunk {
                match self.expand(directory, row, &mut each) {
                    Ok(true) => {}
                    Ok(false) => return Ok(()),
                    // What has taken its place has a later slot, and is listed then.
                    Err(error) if directory.is_live && matches!(error.cause(), Error::Stale) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(())
    }

    /// The first of the things that `row` shows for which `wanted` holds.
    fn find(
        &self,
        directory: &Arc<Directory>,
        row: &Row,
        wanted: impl Fn(&str, &Stat) -> bool,
    ) -> Result<Option<Stat>> {
        let mut found = None;
        self.expand(directory, row, &mut |name, stat| {
            found = wanted(name, stat).then_some(*stat);
            found.is_none()
        })?;
        Ok(found)
    }
}

pub(super) enum Inside {
    Rows(Arc<Directory>),
    Class(Arc<Decoded>, Arc<Row>),
}

impl Tree for ClassTree {
    fn root(&self) -> NodeId {
        self.directories.root.id()
    }

    fn stat(&self, node: NodeId) -> Result<Stat> {
        if node == self.root() {
            let root = &self.directories.root;
            let modified = self.directories.changed(root).unwrap_or(self.modified);
            return Ok(Stat {
                may_change: root.is_live,
                ..Stat::new(node, Kind::Directory, 0, modified)
            });
        }
        let (directory, row) = self.directories.row(node.slot())?;
        let stat = match (self.shown(&directory, &row)?, node.piece()) {
            (Shown::ClassDirectory, Some(position)) => {
                let class = self.decoded(&directory, &row)?;
                (position < class.pieces.len()).then(|| class.stat(&row, position))
            }
            _ => self.find(&directory, &row, |_, stat| stat.id == node)?,
        };
        stat.ok_or(Error::Stale)
    }

    fn parent(&self, directory: NodeId) -> Result<NodeId> {
        if directory == self.root() {
            Ok(directory)
        } else {
            Ok(self.directories.row(directory.slot())?.0.id())
        }
    }

    fn origin(&self, node: NodeId) -> Result<String> {
        if node == self.root() {
            return Ok(".".to_owned());
        }
        self.directories.row(node.slot()).map(|(directory, row)| directory.path_of(&row))
    }

    fn lookup(&self, directory: NodeId, name: &str) -> Result<Option<Stat>> {
        // Tools look for `.git` and `.ignore` in every directory, which is no reason to decode.
        if name.starts_with('.') && directory != self.root() {
            let (_, row) = self.directories.row(directory.slot())?;
            if row.role == Role::Class && !row.entry.name.starts_with('.') {
                return Ok(None);
            }
        }
        match self.inside(directory)? {
            Inside::Class(class, row) => Ok(class.position(name).map(|it| class.stat(&row, it))),
            Inside::Rows(directory) => {
                let rows = self.directories.rows(&directory)?;
                let mut candidates = rows.candidates(name);
                candidates
                    .find_map(|row| self.find(&directory, row, |it, _| it == name).transpose())
                    .transpose()
            }
        }
    }

    fn list(&self, directory: NodeId, after: Option<NodeId>, each: Each) -> Result<()> {
        match self.inside(directory)? {
            Inside::Rows(directory) => self.list_rows(&directory, after, each),
            Inside::Class(class, row) => {
                let first = after.and_then(NodeId::piece).map_or(0, |position| position + 1);
                let mut pieces = class.pieces.iter().enumerate().skip(first);
                pieces.all(|(position, piece)| each(&piece.name, &class.stat(&row, position)));
                Ok(())
            }
        }
    }

    fn read(&self, file: NodeId, offset: u64, length: usize) -> Result<Bytes> {
        let (directory, row) = self.directories.row(file.slot())?;
        match (file.piece(), &row.entry.item) {
            (Some(position), _) => {
                let class = self.decoded(&directory, &row)?;
                let whole = class.pieces.get(position).ok_or(Error::Stale)?.range.clone();
                Ok(Bytes::shared(&class.bytes, part_of(whole, offset, length)))
            }
            (None, Item::File(file)) => file.read_at(offset, length).map(Bytes::from),
            (None, Item::Error(line)) => Ok(Bytes::of_text(line, offset, length)),
            (None, Item::Directory(_)) => Err(Error::invalid("it is a directory")),
        }
    }

    fn release(&self, node: NodeId) {
        self.directories.store.cache.remove::<Decoded>(node.slot());
    }

    fn estimate(&self) -> u64 {
        fn count(source: &dyn Container) -> u64 {
            let sizes = source.list().into_iter().flatten().map(|entry| match entry.item {
                Item::Directory(below) => count(&*below),
                _ => 1,
            });
            sizes.sum()
        }
        count(&*self.directories.root.source)
    }

    fn refresh(&self) -> Vec<Range<u64>> {
        self.directories.refresh()
    }
}
