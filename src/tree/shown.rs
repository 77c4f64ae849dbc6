//! What each row shows: nothing, a file, a directory, or a class's files.

use std::sync::Arc;

use rayon::prelude::*;

use super::directories::Directory;
use super::node::{Kind, NodeId, Stat};
use super::rows::{Row, Shown};
use super::{ClassTree, Each};
use crate::classpath::is_class;
use crate::error::Result;
use crate::source::{Container, File, Item, Role, nested_archive};
use crate::view::PieceKind;

impl ClassTree {
    pub(super) fn shown<'a>(&self, directory: &Arc<Directory>, row: &'a Row) -> Result<&'a Shown> {
        if let Some(shown) = row.shown.get() {
            return Ok(shown);
        }
        let shown = match (&row.entry().item, row.role()) {
            (Item::Error(line), _) => Shown::Error(Arc::clone(line)),
            (Item::Directory(container), _) => {
                self.as_directory(directory, row, Arc::clone(container))?
            }
            (Item::File(file), Role::Archive) => match nested_archive(file, &row.entry().name)? {
                Some(container) => self.as_directory(directory, row, container)?,
                None => Shown::Hidden,
            },
            (Item::File(file), Role::Class) => self.as_class(directory, row, file)?,
            (Item::File(file), Role::Plain) => self.as_resource(row, file)?,
        };
        Ok(row.shown.get_or_init(|| shown))
    }

    fn as_resource(&self, row: &Row, file: &File) -> Result<Shown> {
        let is_shown = self.renderer.options.view.shows_resource(file, &row.entry().name)?;
        Ok(if is_shown { Shown::Resource(file.as_resource()?) } else { Shown::Hidden })
    }

    fn as_directory(
        &self,
        parent: &Arc<Directory>,
        row: &Row,
        container: Arc<dyn Container>,
    ) -> Result<Shown> {
        let may_be_empty = self.renderer.options.view.reason_to_hide().is_some();
        if may_be_empty && !self.shows_anything(&self.directories.enter(parent, row, &container))? {
            return Ok(Shown::Hidden);
        }
        Ok(Shown::Directory(container))
    }

    fn shows_anything(&self, directory: &Arc<Directory>) -> Result<bool> {
        let rows = self.directories.rows_for_parent(directory)?;
        let shows = |row: &Arc<Row>| Ok(!matches!(self.shown(directory, row)?, Shown::Hidden));
        let decisive = rows.all.par_iter().map(shows).find_any(|shows| !matches!(shows, Ok(false)));
        decisive.unwrap_or(Ok(false))
    }

    fn as_class(&self, directory: &Arc<Directory>, row: &Row, file: &File) -> Result<Shown> {
        let if_class =
            |shown| if is_class(file)? { Ok(shown) } else { self.as_resource(row, file) };
        if self.renderer.options.has_class_directories() {
            return if_class(Shown::ClassDirectory);
        }
        let pieces = &self.rendered(directory, row)?.pieces;
        if pieces.is_empty() {
            return Ok(Shown::Hidden);
        }
        let files = pieces
            .iter()
            .map(|piece| (piece.name.clone(), piece.range.len() as u64, piece.kind.into()));
        let shown = Shown::ClassFiles(files.collect());
        // Whatever renders without a fault is a class, which saves reading its first bytes again.
        if pieces.iter().any(|piece| piece.kind == PieceKind::Error) {
            if_class(shown)
        } else {
            Ok(shown)
        }
    }

    /// Calls `each` for what `row` puts in its directory. Returns whether `each` wants more.
    pub(super) fn expand(&self, directory: &Arc<Directory>, row: &Row, each: Each) -> Result<bool> {
        let id = NodeId::of_slot(row.slot);
        let stat = |id: NodeId, kind, size| Stat {
            position: id.in_slot(row.position),
            may_change: directory.is_live,
            ..Stat::new(id, kind, size, row.entry().modified)
        };
        Ok(match self.shown(directory, row)? {
            Shown::Hidden => true,
            Shown::Error(line) => each(row.name(), &stat(id, Kind::Error, line.len() as u64)),
            Shown::Resource(file) => {
                let kind = if file.is_executable() { Kind::Executable } else { Kind::File };
                each(&row.entry().name, &stat(id, kind, file.size()))
            }
            Shown::ClassDirectory => each(row.name(), &stat(id, Kind::Class, 0)),
            Shown::Directory(_) => {
                let entered = self.directories.entered(row.slot);
                let changed = entered.and_then(|entered| self.directories.changed(&entered));
                let modified = changed.unwrap_or(row.entry().modified);
                each(row.name(), &Stat { modified, ..stat(id, Kind::Directory, 0) })
            }
            Shown::ClassFiles(files) => {
                files.iter().enumerate().all(|(position, (name, size, kind))| {
                    each(name, &stat(NodeId::of_piece(row.slot, position), *kind, *size))
                })
            }
        })
    }
}
