//! Sources in one view, as a tree.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::RwLock;
use rayon::prelude::*;

use super::directories::{Directories, Directory};
use super::node::{Bytes, Kind, NodeId, Stat, part_of};
use super::rows::{Row, Shown};
use super::{Each, Tree};
use crate::classfile::MAGIC;
use crate::error::{Error, Result};
use crate::source::host::Observer;
use crate::source::{Content, Location, Role, Store};
use crate::view::{Collisions, RenderedClass, Renderer};

/// This many rows are rendered at a time, in parallel. Their classes should fit even a small cache.
const ROWS_AT_ONCE: usize = 512;

pub struct ClassTree {
    pub store: Arc<Store>,
    pub renderer: Renderer,
    pub(super) directories: Directories,
    modified: SystemTime,
    /// By slot, the names that collide in the other version of a class, under `--changes`.
    other_collisions: RwLock<HashMap<u64, Collisions>>,
}

/// The stat of the piece at `position` of the class in `row`.
pub(super) fn piece_stat(row: &Row, class: &RenderedClass, position: usize) -> Stat {
    let (id, piece) = (NodeId::of_piece(row.slot, position), &class.pieces[position]);
    Stat::new(id, piece.kind.into(), piece.range.len() as u64, row.entry().modified)
}

impl ClassTree {
    /// A tree that does not follow its sources itself sees all of them through `observer`.
    pub(super) fn new(
        store: &Arc<Store>,
        top: Arc<Location>,
        modified: SystemTime,
        renderer: Renderer,
        observer: &Observer,
        follows: bool,
    ) -> Self {
        let directories = Directories::new(store, top, observer, follows);
        Self {
            store: Arc::clone(store),
            renderer,
            directories,
            modified,
            other_collisions: RwLock::default(),
        }
    }

    pub(super) fn rendered(&self, directory: &Directory, row: &Row) -> Result<Arc<RenderedClass>> {
        self.rendered_from(directory, row, None)
    }

    fn rendered_from(
        &self,
        directory: &Directory,
        row: &Row,
        content: Option<Content>,
    ) -> Result<Arc<RenderedClass>> {
        row.entry().file().ok_or(Error::Stale)?.cached(row.slot, || {
            let other_collisions =
                self.other_collisions.read().get(&row.slot).cloned().unwrap_or_default();
            self.renderer.render(
                &row.located,
                content,
                &other_collisions,
                directory.observer_of(row),
            )
        })
    }

    /// Saves reading a class again, for a caller that has its bytes and will soon ask for its row.
    pub(super) fn use_content(
        &self,
        directory: &Directory,
        row: &Row,
        content: Content,
        will_enter: bool,
    ) -> Result<()> {
        let has_directory = self.renderer.options.has_class_directories();
        if has_directory && content.bytes.starts_with(&MAGIC) {
            row.shown.get_or_init(|| Shown::ClassDirectory);
        }
        if will_enter || !has_directory {
            self.rendered_from(directory, row, Some(content))?;
        }
        Ok(())
    }

    /// Shrinks a class in the cache to the pieces at these positions. Nobody may ask for the others.
    pub(super) fn keep_only(
        &self,
        row: &Row,
        class: &RenderedClass,
        positions: impl Iterator<Item = usize> + Clone,
    ) -> Result<()> {
        self.release(NodeId::of_slot(row.slot));
        row.entry()
            .file()
            .ok_or(Error::Stale)?
            .cached(row.slot, || Ok(class.with_only(positions)))
            .map(drop)
    }

    /// From now on, these names get a suffix in the class of `row` too.
    pub(super) fn add_collisions(&self, row: &Row, other_collisions: Collisions) {
        self.other_collisions.write().insert(row.slot, other_collisions);
        self.release(NodeId::of_slot(row.slot));
    }

    /// What is inside the directory of a node.
    pub(super) fn inside(&self, node: NodeId) -> Result<Inside> {
        if node == self.root() {
            return Ok(Inside::Rows(Arc::clone(&self.directories.root)));
        }
        let (parent, row) = self.directories.row(node.slot())?;
        match self.shown(&parent, &row)? {
            Shown::Directory(container) => {
                Ok(Inside::Rows(self.directories.enter(&parent, &row, container)))
            }
            Shown::ClassDirectory if node.piece().is_none() => {
                Ok(Inside::Class(self.rendered(&parent, &row)?, row))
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
        let mut each = |name: &str, stat: &Stat| Some(stat.position) <= after || each(name, stat);
        for chunk in rows.starting_at(after.map_or(0, NodeId::slot)).chunks(ROWS_AT_ONCE) {
            // Rendering a class and measuring a resource are worth other threads. Sniffing is not.
            let is_slow = |row: &&Arc<Row>| match row.role() {
                Role::Class => !self.renderer.options.has_class_directories(),
                _ => {
                    row.entry().file().is_some_and(|file| file.position_in_zip().is_some())
                        || self.renderer.options.view.reason_to_hide().is_some()
                }
            };
            let undecided: Vec<_> =
                chunk.iter().filter(|row| row.shown.get().is_none()).filter(is_slow).collect();
            // Any error comes again in the loop below, which reports it.
            undecided.par_iter().for_each(|row| drop(self.shown(directory, row)));
            for row in chunk {
                match self.expand(directory, row, &mut each) {
                    Ok(true) => {}
                    Ok(false) => return Ok(()),
                    // The file was replaced just now. The next listing has its successor.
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
    Class(Arc<RenderedClass>, Arc<Row>),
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
                let class = self.rendered(&directory, &row)?;
                (position < class.pieces.len()).then(|| piece_stat(&row, &class, position))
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
        self.directories.row(node.slot()).map(|(_, row)| row.located.path())
    }

    fn lookup(&self, directory: NodeId, name: &str) -> Result<Option<Stat>> {
        // Tools look for `.git` and `.ignore` in every directory, which is no reason to render a class.
        if name.starts_with('.') && directory != self.root() {
            let (_, row) = self.directories.row(directory.slot())?;
            if row.role() == Role::Class && !row.entry().name.starts_with('.') {
                return Ok(None);
            }
        }
        match self.inside(directory)? {
            Inside::Class(class, row) => {
                Ok(class.position(name).map(|position| piece_stat(&row, &class, position)))
            }
            Inside::Rows(directory) => {
                let rows = self.directories.rows(&directory)?;
                // A class need not be rendered to learn that it has no file `Main.kt`.
                let extensions = &directory.location.class_extensions;
                let mut candidates = rows.candidates(name).filter(|row| {
                    let extension = &name[row.name().len()..];
                    extension.is_empty()
                        || extensions.contains(&extension)
                        || row.entry().name == name
                });
                candidates
                    .find_map(|row| {
                        self.find(&directory, row, |shown, _| shown == name).transpose()
                    })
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
                pieces.all(|(position, piece)| {
                    each(&piece.name, &piece_stat(&row, &class, position))
                });
                Ok(())
            }
        }
    }

    fn read(&self, file: NodeId, offset: u64, length: usize) -> Result<Bytes> {
        let (directory, row) = self.directories.row(file.slot())?;
        if let Some(position) = file.piece() {
            let class = self.rendered(&directory, &row)?;
            let whole = class.pieces.get(position).ok_or(Error::Stale)?.range.clone();
            return Ok(Bytes::shared(&class.bytes, part_of(whole, offset, length)));
        }
        match self.shown(&directory, &row)? {
            Shown::Resource(file) => file.read_at(offset, length).map(Bytes::from),
            Shown::Error(line) => Ok(Bytes::of_text(line, offset, length)),
            _ => Err(Error::invalid("it is not a file")),
        }
    }

    fn release(&self, node: NodeId) {
        self.store.cache.remove::<RenderedClass>(node.slot());
    }

    fn estimate(&self) -> u64 {
        let walk = self
            .directories
            .root
            .location
            .walk(&self.store.untracked(), |named| named.entry.is_directory());
        walk.flatten().filter(|located| !located.named.entry.is_directory()).count() as u64
    }

    fn refresh(&self) -> Vec<Range<u64>> {
        self.directories.refresh()
    }

    fn observers(&self) -> Vec<Observer> {
        self.directories.observers()
    }
}
