//! Finds what a PATH of `cat` stands for.

use std::sync::Arc;

use super::Tree;
use super::class_tree::{ClassTree, Inside};
use super::directories::Directory;
use super::node::{Kind, NodeId, Stat};
use super::rows::{Row, Shown};
use crate::classpath::is_class;
use crate::error::{Error, Result};
use crate::source::{Located, Location};
use crate::view::RenderedClass;

pub enum Target {
    File(Stat),
    Class(Located),
    /// A class with no directory of its own, which the lookup had to render to learn its files.
    Rendered(Arc<RenderedClass>),
    Directory(Arc<Location>),
}

impl ClassTree {
    /// A path in the tree, or else a path or dotted name below the roots of the class path. The first
    /// root with a file or class of that name wins, and a package may be in any number of them.
    pub fn resolve(&self, path: &str) -> Result<Vec<Target>> {
        let steps: Vec<_> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
        let dotted: Vec<_> = path.split(['.', '/']).collect();
        if let Some(target) = self.by_path(self.root(), &steps)? {
            return Ok(vec![target]);
        }
        let mut packages = Vec::new();
        let winner = self.renderer.class_path.search(&self.store.untracked(), |root| {
            let Some(root) = self.directory_at(&root.path)? else { return Ok(None) };
            match self
                .by_path(root.id(), &steps)?
                .map_or_else(|| self.by_name(&root, &dotted), |found| Ok(Some(found)))?
            {
                Some(package @ Target::Directory(_)) => packages.push(package),
                found => return Ok(found),
            }
            Ok(None)
        })?;
        Ok(winner.map_or(packages, |winner| vec![winner]))
    }

    /// Whether [`Self::resolve`] needs rayon's threads. A view that hides empty directories has them
    /// search each directory on the path for a class that shows.
    pub fn resolves_in_parallel(&self) -> bool {
        self.renderer.options.view.reason_to_hide().is_some()
    }

    fn directory_at(&self, path: &str) -> Result<Option<Arc<Directory>>> {
        let mut directory = Arc::clone(&self.directories.root);
        for name in path.split_terminator('/') {
            let Some(child) = self.directories.child(&directory, name)? else { return Ok(None) };
            directory = child;
        }
        Ok(Some(directory))
    }

    fn by_path(&self, directory: NodeId, steps: &[&str]) -> Result<Option<Target>> {
        let Some((step, rest)) = steps.split_first() else {
            return Ok(Some(match self.inside(directory)? {
                Inside::Rows(directory) => Target::Directory(Arc::clone(&directory.location)),
                Inside::Class(_, row) => Target::Class(row.located.clone()),
            }));
        };
        Ok(match self.lookup(directory, step)? {
            // Entering the class would render it in parts, which `cat` has no use for.
            Some(stat) if stat.kind == Kind::Class && rest.is_empty() => {
                Some(Target::Class(self.directories.row(stat.id.slot())?.1.located.clone()))
            }
            Some(stat) if stat.is_directory() => self.by_path(stat.id, rest)?,
            Some(stat) if rest.is_empty() => Some(Target::File(stat)),
            _ => None,
        })
    }

    /// `java.util.Map.Entry` is `java/util/Map$Entry`, and a final `.class` changes nothing.
    fn by_name(&self, directory: &Arc<Directory>, parts: &[&str]) -> Result<Option<Target>> {
        let Some((first, rest)) = parts.split_first() else {
            return Ok(Some(Target::Directory(Arc::clone(&directory.location))));
        };
        let stem = parts.trim_suffix(&["class"]).join("$");
        let rows = self.directories.rows(directory)?;
        if let Some(row) = rows.class(&stem) {
            let class =
                self.renderer.shown_with(row.located.clone(), directory.observer_of(&row))?;
            let row = rows.class(class.named.class_stem()).unwrap_or(row);
            return self.class_in(directory, &row).map(Some);
        }
        self.directories
            .child(directory, first)?
            .map_or(Ok(None), |child| self.by_name(&child, rest))
    }

    /// Fails, with the reason, if the row shows no class.
    fn class_in(&self, directory: &Arc<Directory>, row: &Row) -> Result<Target> {
        let is_class_file = || row.entry().file().map_or(Ok(false), is_class);
        match (self.shown(directory, row)?, self.renderer.options.view.reason_to_hide()) {
            (Shown::ClassDirectory, _) => Ok(Target::Class(row.located.clone())),
            (Shown::ClassFiles(_), _) => self.rendered(directory, row).map(Target::Rendered),
            (_, Some(reason)) if is_class_file()? => Err(Error::Refused(reason.into())),
            (Shown::Hidden, _) if is_class_file()? => {
                Err(Error::Refused("it is part of the file of another class".into()))
            }
            _ => Err(Error::invalid(format!(
                "{} does not start as a class file does",
                row.located.path()
            ))),
        }
    }
}
