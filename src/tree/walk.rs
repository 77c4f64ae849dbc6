//! What `cat` asks of a tree: a path or class name resolved, and the classes below it in order.

use std::path::PathBuf;
use std::sync::Arc;

use super::Tree;
use super::class_file::is_class;
use super::class_tree::{ClassTree, Inside};
use super::directories::Directory;
use super::node::{Kind, NodeId, Stat};
use super::options::{Options, View};
use super::rows::{Role, Row, Shown};
use crate::cache::Cache;
use crate::error::{Context, Error, Result, catch_panic};
use crate::source::{self, Item, Settings, Store};

/// Where a web application or a Spring Boot jar keeps its own classes.
const CLASS_FOLDERS: [&str; 2] = ["BOOT-INF/classes", "WEB-INF/classes"];

pub enum Target {
    File(Stat),
    Class(Class),
    Directory(NodeId),
}

/// An entry that is named as a class.
pub struct Class {
    directory: Arc<Directory>,
    row: Arc<Row>,
}

impl Class {
    /// The size of its class file.
    pub fn size(&self) -> u64 {
        self.row.file().map_or(0, |file| file.size())
    }
}

impl ClassTree {
    /// A tree that does not follow its source.
    pub fn open(path: PathBuf, options: &Options) -> Result<Self> {
        let settings = Settings { release: options.release, ..Settings::default() };
        let store = Store::new(settings, Arc::new(Cache::new(options.cache_size, 1)));
        let (root, modified) = source::open_all(&store, &[path], options.merge)?;
        Self::new(&store, root, modified, options, false)
    }

    /// Appends a class's whole listing. Returns the line of its `.error` file, if it has one.
    pub fn list_whole(&self, class: &Class, out: &mut Vec<u8>) -> Result<Option<String>> {
        let decoder = self.decoder(&class.directory, &class.row);
        catch_panic(|| decoder.list_whole(out)).context(class.directory.path_of(&class.row))
    }

    /// A path in the tree; or a class or package, dotted or not, in any module or class folder.
    pub fn resolve(&self, path: &str) -> Result<Option<Target>> {
        let steps: Vec<_> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
        let dotted: Vec<_> = path.split(['.', '/']).collect();
        let root = &self.directories.root;
        let below = |root: &Arc<Directory>| match self.by_path(root.id(), &steps)? {
            None => Ok(self.by_name(root, &dotted)),
            found => Ok::<_, Error>(found),
        };
        let mut found = below(root)?;
        if found.is_none() {
            found =
                self.class_roots()?.iter().find_map(|root| below(root).transpose()).transpose()?;
        }
        if let Some(Target::Class(Class { directory, row })) = &found {
            if !row.file().map_or(Ok(false), is_class)? {
                return Err(Error::invalid(format!(
                    "{} does not start as a class file does",
                    directory.path_of(row)
                )));
            }
            if self.directories.options.view == View::Api
                && matches!(self.shown(directory, row)?, Shown::Hidden)
            {
                return Err(Error::invalid(
                    "outsiders cannot name this class, so the api view leaves it out",
                ));
            }
        }
        Ok(found)
    }

    fn class_roots(&self) -> Result<Vec<Arc<Directory>>> {
        let (directories, root) = (&self.directories, &self.directories.root);
        let folder = |path: &str| {
            path.split('/').try_fold(Arc::clone(root), |it, step| directories.child(&it, step))
        };
        let rows = directories.rows(root)?;
        // Other archives stay closed: there may be thousands.
        let candidates = rows
            .all
            .iter()
            .filter(|it| it.entry.is_directory() || it.entry.name.ends_with(".jmod"));
        let is_module = |it: &Arc<Directory>| {
            directories.rows(it).is_ok_and(|it| it.class("module-info").is_some())
        };
        let modules =
            candidates.filter_map(|row| directories.open(root, row).ok()?).filter(is_module);
        Ok(CLASS_FOLDERS.into_iter().filter_map(folder).chain(modules).collect())
    }

    fn by_path(&self, directory: NodeId, steps: &[&str]) -> Result<Option<Target>> {
        let Some((step, rest)) = steps.split_first() else {
            return Ok(Some(Target::Directory(directory)));
        };
        Ok(match self.lookup(directory, step)? {
            Some(stat) if stat.kind == Kind::Class && rest.is_empty() => {
                let (directory, row) = self.directories.row(stat.id.slot())?;
                Some(Target::Class(Class { directory, row }))
            }
            Some(stat) if stat.is_directory() => self.by_path(stat.id, rest)?,
            Some(stat) if rest.is_empty() => Some(Target::File(stat)),
            _ => None,
        })
    }

    /// `java.util.Map.Entry` is `java/util/Map$Entry`, and a final `.class` changes nothing.
    fn by_name(&self, directory: &Arc<Directory>, parts: &[&str]) -> Option<Target> {
        let Some((first, rest)) = parts.split_first() else {
            return Some(Target::Directory(directory.id()));
        };
        let stem = parts.strip_suffix(&["class"]).unwrap_or(parts).join("$");
        match self.directories.rows(directory).ok()?.class(&stem) {
            Some(row) => Some(Target::Class(Class { directory: Arc::clone(directory), row })),
            None => self.by_name(&self.directories.child(directory, first)?, rest),
        }
    }

    /// Every class below a directory, in path order, with an error for what cannot be opened.
    pub fn classes_below(&self, top: NodeId) -> impl Iterator<Item = Result<Class>> + Send {
        let mut pending: Vec<Class> = Vec::new();
        let enter = move |directory: Arc<Directory>, pending: &mut Vec<Class>| {
            let rows = self.directories.rows(&directory).context(&directory.path)?;
            let rows = rows
                .all
                .iter()
                .rev()
                .map(|row| Class { directory: Arc::clone(&directory), row: Arc::clone(row) });
            pending.extend(rows);
            Ok(())
        };
        let first = self.inside(top).and_then(|inside| match inside {
            Inside::Rows(directory) => enter(directory, &mut pending),
            Inside::Class(..) => Ok(()),
        });
        first.err().map(Err).into_iter().chain(std::iter::from_fn(move || {
            loop {
                let next = pending.pop()?;
                let entered = match (&next.row.entry.item, next.row.role) {
                    (_, Role::Class) => return Some(Ok(next)),
                    (Item::Error(line), _) => {
                        Err(Error::invalid([&next.directory.path, line.trim_end()].concat()))
                    }
                    _ => match self.directories.open(&next.directory, &next.row) {
                        Ok(below) => below.map_or(Ok(()), |below| enter(below, &mut pending)),
                        Err(error) => Err(error.with_context(next.directory.path_of(&next.row))),
                    },
                };
                if let Err(error) = entered {
                    return Some(Err(error));
                }
            }
        }))
    }
}
