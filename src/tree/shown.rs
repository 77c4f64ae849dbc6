//! What each row shows in a view: nothing, a file, a directory, or a class's files.

use std::sync::Arc;

use rayon::prelude::*;

use super::class_file::is_class;
use super::class_path::{Surroundings, outline};
use super::directories::Directory;
use super::node::{Kind, NodeId, Stat};
use super::options::View;
use super::rows::{Role, Row, Shown};
use super::{ClassTree, Each};
use crate::error::Result;
use crate::listing::api;
use crate::source::{Container, File, Item, is_archive_name, nested_archive};

impl ClassTree {
    /// What a row shows, which its content decides.
    pub(super) fn shown<'a>(&self, directory: &Arc<Directory>, row: &'a Row) -> Result<&'a Shown> {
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
        source: Arc<dyn Container>,
    ) -> Result<Shown> {
        if self.directories.options.view == View::Api
            && !self.has_api(&self.directories.enter(parent, row, &source))?
        {
            return Ok(Shown::Hidden);
        }
        Ok(Shown::Directory(source))
    }

    fn has_api(&self, directory: &Arc<Directory>) -> Result<bool> {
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

    fn shown_as_class(&self, directory: &Arc<Directory>, row: &Row, file: &File) -> Result<Shown> {
        let if_class = |shown| Ok(if is_class(file)? { shown } else { Shown::File });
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
    pub(super) fn expand(&self, directory: &Arc<Directory>, row: &Row, each: Each) -> Result<bool> {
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
}

/// Whether a file is an archive whose directory shows all that is in it.
fn opens_beside(file: &File, name: &str) -> Result<bool> {
    let source = if is_archive_name(name) { nested_archive(file, name)? } else { None };
    let entries = source.map(|source| source.list()).transpose()?;
    Ok(entries.is_some_and(|it| !it.iter().any(|entry| matches!(entry.item, Item::Error(_)))))
}
