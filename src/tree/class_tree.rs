//! One root source, shown in one view.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::RwLock;
use rayon::prelude::*;

use super::class_path::{Surroundings, outline};
use super::decode::{Decoded, Decoder, is_class};
use super::directories::{Directories, Directory};
use super::node::{Bytes, Kind, NodeId, Stat, part_of};
use super::options::{Options, SourcesOption, View};
use super::piece_names::Collisions;
use super::rows::{Role, Row, Shown};
use super::sources::Sources;
use super::{Each, Tree};
use crate::listing::api;
use crate::source::{
    File, Item, Source, Store, is_archive_name, is_lasting, nested_archive, stale,
};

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
        root: Arc<dyn Source>,
        modified: SystemTime,
        options: &Options,
        follows: bool,
    ) -> io::Result<Self> {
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

    pub(super) fn decoded(
        &self,
        directory: &Arc<Directory>,
        row: &Row,
    ) -> io::Result<Arc<Decoded>> {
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

    /// What a row shows, which its content decides.
    pub(super) fn shown<'a>(
        &self,
        directory: &Arc<Directory>,
        row: &'a Row,
    ) -> io::Result<&'a Shown> {
        if let Some(shown) = row.shown.get() {
            return Ok(shown);
        }
        let view = self.directories.options.view;
        let shown = match (&row.entry.item, row.role) {
            (Item::Error(_), _) => Shown::File,
            (Item::Directory(source), _) => {
                self.shown_as_directory(directory, row, Arc::clone(source))?
            }
            (Item::File(file), Role::Archive) => match nested_archive(file, &row.entry.name)? {
                Some(source) => self.shown_as_directory(directory, row, source)?,
                None => Shown::Hidden,
            },
            (Item::File(file), Role::Class) => match self.shown_as_class(directory, row, file)? {
                Shown::File if view == View::Api => Shown::Hidden,
                shown => shown,
            },
            (Item::File(_), Role::Plain) if view == View::Api => Shown::Hidden,
            (Item::File(file), Role::Plain)
                if view == View::Diff && opens_beside(file, &row.name)? =>
            {
                Shown::Hidden
            }
            (Item::File(_), Role::Plain) => Shown::File,
        };
        Ok(row.shown.get_or_init(|| shown))
    }

    fn shown_as_directory(
        &self,
        parent: &Arc<Directory>,
        row: &Row,
        source: Arc<dyn Source>,
    ) -> io::Result<Shown> {
        if self.directories.options.view == View::Api
            && !self.has_api(&self.directories.enter(parent, row, &source))?
        {
            return Ok(Shown::Hidden);
        }
        Ok(Shown::Directory(source))
    }

    fn has_api(&self, directory: &Arc<Directory>) -> io::Result<bool> {
        let shows = |row: &Arc<Row>| match row.role {
            Role::Class if self.is_hidden_from_api(directory, row) => Ok(false),
            _ => self.shown(directory, row).map(|shown| !matches!(shown, Shown::Hidden)),
        };
        let rows = self.directories.rows(directory)?;
        rows.all
            .par_iter()
            .map(shows)
            .find_any(|shows| !matches!(shows, Ok(false)))
            .unwrap_or(Ok(false))
    }

    /// A class that does not decode is never hidden.
    fn is_hidden_from_api(&self, directory: &Arc<Directory>, row: &Row) -> bool {
        let outline = outline(&self.directories, row);
        let around = |name| Surroundings::new(&self.directories, directory, name);
        outline.class.as_ref().is_some_and(|class| !api::is_shown(class, &around(class.name())))
    }

    fn shown_as_class(
        &self,
        directory: &Arc<Directory>,
        row: &Row,
        file: &File,
    ) -> io::Result<Shown> {
        let if_class = |shown| match file.magic() {
            Ok(head) if !is_class(&head) => Ok(Shown::File),
            Err(error) if !is_lasting(&error) => Err(error),
            _ => Ok(shown),
        };
        if self.directories.options.has_class_directories() {
            return if_class(Shown::ClassDirectory);
        }
        let class = self.decoded(directory, row)?;
        let files = class.pieces.iter().map(|it| (it.name.clone(), it.range.len() as u64, it.kind));
        let shown = if class.pieces.is_empty() {
            Shown::Hidden
        } else {
            Shown::ClassFiles(files.collect())
        };
        if class.pieces.iter().any(|it| it.kind == Kind::Error) {
            if_class(shown)
        } else {
            Ok(shown)
        }
    }

    /// Hands over what `row` puts in its directory. Returns whether `each` wants more.
    pub(super) fn expand(
        &self,
        directory: &Arc<Directory>,
        row: &Row,
        each: Each,
    ) -> io::Result<bool> {
        let id = NodeId::of_slot(row.slot);
        let stat = |id, kind, size| Stat {
            may_change: directory.is_live,
            ..Stat::new(id, kind, size, row.entry.modified)
        };
        Ok(match (self.shown(directory, row)?, &row.entry.item) {
            (Shown::Hidden, _) | (Shown::File, Item::Directory(_)) => true,
            (Shown::File, Item::Error(line)) => {
                each(&row.name, &stat(id, Kind::Error, line.len() as u64))
            }
            (Shown::File, Item::File(file)) => {
                let kind = if file.is_executable() { Kind::Executable } else { Kind::File };
                each(&row.entry.name, &stat(id, kind, file.size()))
            }
            (Shown::ClassDirectory, _) => each(&row.name, &stat(id, Kind::Class, 0)),
            (Shown::Directory(source), _) => {
                let changed =
                    self.directories.entered(row.slot).and_then(|it| self.directories.changed(&it));
                let may_change = directory.is_live || self.directories.follows && source.is_live();
                let modified = changed.unwrap_or(row.entry.modified);
                each(&row.name, &Stat { may_change, modified, ..stat(id, Kind::Directory, 0) })
            }
            (Shown::ClassFiles(files), _) => {
                files.iter().enumerate().all(|(position, (name, size, kind))| {
                    each(name, &stat(NodeId::of_piece(row.slot, position), *kind, *size))
                })
            }
        })
    }

    /// What is inside the directory of a node.
    pub(super) fn inside(&self, node: NodeId) -> io::Result<Inside> {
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
            _ => Err(io::ErrorKind::NotADirectory.into()),
        }
    }

    fn list_rows(
        &self,
        directory: &Arc<Directory>,
        after: Option<NodeId>,
        each: Each,
    ) -> io::Result<()> {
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
                    Err(error)
                        if directory.is_live
                            && error.kind() == io::ErrorKind::StaleNetworkFileHandle => {}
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
    ) -> io::Result<Option<Stat>> {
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

/// Whether a file is an archive whose directory shows all that is in it.
fn opens_beside(file: &File, name: &str) -> io::Result<bool> {
    let source = if is_archive_name(name) { nested_archive(file, name)? } else { None };
    let entries = source.map(|source| source.list()).transpose()?;
    Ok(entries.is_some_and(|it| !it.iter().any(|entry| matches!(entry.item, Item::Error(_)))))
}

pub(super) fn piece_stat(class: &Decoded, row: &Row, position: usize) -> Stat {
    let piece = &class.pieces[position];
    Stat::new(
        NodeId::of_piece(row.slot, position),
        piece.kind,
        piece.range.len() as u64,
        row.entry.modified,
    )
}

impl Tree for ClassTree {
    fn root(&self) -> NodeId {
        self.directories.root.id()
    }

    fn stat(&self, node: NodeId) -> io::Result<Stat> {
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
                (position < class.pieces.len()).then(|| piece_stat(&class, &row, position))
            }
            _ => self.find(&directory, &row, |_, stat| stat.id == node)?,
        };
        stat.ok_or_else(stale)
    }

    fn parent(&self, directory: NodeId) -> io::Result<NodeId> {
        if directory == self.root() {
            Ok(directory)
        } else {
            Ok(self.directories.row(directory.slot())?.0.id())
        }
    }

    fn origin(&self, node: NodeId) -> io::Result<String> {
        if node == self.root() {
            return Ok(".".to_owned());
        }
        self.directories.row(node.slot()).map(|(directory, row)| directory.path_of(&row))
    }

    fn lookup(&self, directory: NodeId, name: &str) -> io::Result<Option<Stat>> {
        // Tools look for `.git` and `.ignore` in every directory, which is no reason to decode.
        if name.starts_with('.') && directory != self.root() {
            let (_, row) = self.directories.row(directory.slot())?;
            if row.role == Role::Class && !row.entry.name.starts_with('.') {
                return Ok(None);
            }
        }
        match self.inside(directory)? {
            Inside::Class(class, row) => {
                Ok(class.position(name).map(|it| piece_stat(&class, &row, it)))
            }
            Inside::Rows(directory) => {
                let rows = self.directories.rows(&directory)?;
                let mut candidates = rows.candidates(name);
                candidates
                    .find_map(|row| self.find(&directory, row, |it, _| it == name).transpose())
                    .transpose()
            }
        }
    }

    fn list(&self, directory: NodeId, after: Option<NodeId>, each: Each) -> io::Result<()> {
        match self.inside(directory)? {
            Inside::Rows(directory) => self.list_rows(&directory, after, each),
            Inside::Class(class, row) => {
                let first = after.and_then(NodeId::piece).map_or(0, |position| position + 1);
                let mut pieces = class.pieces.iter().enumerate().skip(first);
                pieces.all(|(position, piece)| {
                    each(&piece.name, &piece_stat(&class, &row, position))
                });
                Ok(())
            }
        }
    }

    fn read(&self, file: NodeId, offset: u64, length: usize) -> io::Result<Bytes> {
        let (directory, row) = self.directories.row(file.slot())?;
        match (file.piece(), &row.entry.item) {
            (Some(position), _) => {
                let class = self.decoded(&directory, &row)?;
                let whole = class.pieces.get(position).ok_or_else(stale)?.range.clone();
                Ok(Bytes::of_class(class, part_of(whole, offset, length)))
            }
            (None, Item::File(file)) => file.read_at(offset, length).map(Bytes::from),
            (None, Item::Error(line)) => Ok(Bytes::of_text(line, offset, length)),
            (None, Item::Directory(_)) => Err(io::ErrorKind::IsADirectory.into()),
        }
    }

    fn release(&self, node: NodeId) {
        self.directories.store.cache.remove::<Decoded>(node.slot());
    }

    fn estimate(&self) -> u64 {
        fn count(source: &dyn Source) -> u64 {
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
