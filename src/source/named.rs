//! A path that the user named. Its content tells its kind, anew each time that it is listed.

use std::fs;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;

use super::blob::Blob;
use super::home::Home;
use super::host_directory::HostDirectory;
use super::merged::{fixed, merge, merge_modules};
use super::names::{self, Taken};
use super::{Container, Entry, File, Item, Store, archive, image, version_of};
use crate::error::{Context, Error, Result};
use crate::{classfile, limits};

pub struct Source {
    store: Arc<Store>,
    /// Absolute, with its symlinks: they may point elsewhere later.
    path: PathBuf,
    merges_modules: bool,
    is_pipe: bool,
    /// The last thing opened, with the version of what it was opened from.
    opened: Mutex<Option<(u64, Opened)>>,
}

#[derive(Clone)]
struct Opened {
    source: Arc<dyn Container>,
    has_modules: bool,
    is_file: bool,
    modified: SystemTime,
}

/// The root of a tree: the one source, all of them merged, or a directory for each.
pub fn open_all(
    store: &Arc<Store>,
    paths: &[PathBuf],
    merges: bool,
) -> Result<(Arc<dyn Container>, SystemTime)> {
    let locations = paths.iter().map(|path| Source::open(store, path, merges));
    let locations = locations.collect::<Result<Vec<_>>>()?;
    let opened = locations.iter().map(|it| it.current()).collect::<Result<Vec<_>>>()?;
    let modified = opened.iter().map(|it| it.modified).max().unwrap_or(SystemTime::UNIX_EPOCH);
    if merges || locations.len() == 1 {
        return Ok((merge(locations.into_iter().map(|it| it as _).collect()), modified));
    }
    let mut taken = Taken::default();
    let entries = locations.into_iter().zip(opened).map(|(location, opened)| {
        let name = location.name();
        let name =
            taken.claim(if opened.is_file { names::stem_for_directory(&name) } else { &name }, "");
        Entry { name, modified: opened.modified, item: Item::Directory(location) }
    });
    Ok((fixed(entries.collect()), modified))
}

impl Source {
    /// Fails, with the path and the cause, unless the path can be shown now.
    pub fn open(store: &Arc<Store>, path: &Path, merges_modules: bool) -> Result<Arc<Self>> {
        let is_pipe = fs::metadata(path).is_ok_and(|it| it.file_type().is_fifo());
        Self::open_as(store, path, merges_modules, is_pipe).map_err(|error| {
            let error = match error {
                Error::NotFound(_) => {
                    Error::invalid("there is no such file or directory; check the path")
                }
                Error::PermissionDenied(_) => {
                    Error::invalid("permission denied; make it readable for this user")
                }
                _ => error,
            };
            error.with_context(path.display())
        })
    }

    /// The source at a path that was only guessed, if anything is there.
    pub fn find(store: &Arc<Store>, path: &Path) -> Option<Result<Arc<Self>>> {
        store.host.find(Path::new("/"), path).ok()?;
        Some(Self::open_as(store, path, false, false).context(path.display()))
    }

    /// The paths in a directory; none if it cannot be read.
    pub fn paths_in(store: &Store, directory: &Path) -> Vec<PathBuf> {
        let names =
            store.host.find(Path::new("/"), directory).and_then(|it| store.host.names_in(&it.real));
        names.into_iter().flatten().map(|name| directory.join(name)).collect()
    }

    fn open_as(
        store: &Arc<Store>,
        path: &Path,
        merges_modules: bool,
        is_pipe: bool,
    ) -> Result<Arc<Self>> {
        let (store, path) = (Arc::clone(store), std::path::absolute(path)?);
        let location = Self { store, path, merges_modules, is_pipe, opened: Mutex::default() };
        if !location.current()?.is_file {
            // A directory that cannot be read would only show a `.error`.
            location
                .store
                .host
                .names_in(&location.store.host.find(Path::new("/"), &location.path)?.real)?;
        }
        Ok(Arc::new(location))
    }

    /// Whether the root holds one directory for each module.
    pub fn has_modules(&self) -> bool {
        self.opened.lock().as_ref().is_some_and(|(_, opened)| opened.has_modules)
    }

    fn name(&self) -> String {
        let real = || {
            self.store.host.find(Path::new("/"), &self.path).ok()?.real.file_name().map(Into::into)
        };
        let name =
            self.path.file_name().map(ToOwned::to_owned).or_else(real).unwrap_or("root".into());
        names::component(name.as_bytes()).into_owned()
    }

    fn current(&self) -> Result<Opened> {
        let mut last = self.opened.lock();
        let mut reuse_or = |version: u64, open: Box<dyn FnOnce() -> Result<Opened> + '_>| {
            let same = last.take().filter(|(known, _)| *known == version);
            Ok(last.insert(same.map_or_else(|| open().map(|it| (version, it)), Ok)?).1.clone())
        };
        if self.is_pipe {
            return reuse_or(
                0,
                Box::new(|| self.open_file(Blob::in_memory(&self.store, drain(&self.path)?))),
            );
        }
        let found = self.store.host.find(Path::new("/"), &self.path)?;
        let modified = found.metadata.modified()?;
        if found.metadata.is_file() {
            let blob = Blob::on_host(&self.store, self.path.clone(), found);
            reuse_or(blob.version, Box::new(|| self.open_file(blob)))
        } else if !found.metadata.is_dir() {
            Err(Error::invalid("it is a device or a socket; give a file or a directory"))
        } else if let Some(home) = Home::at(&self.store, &found.real) {
            let has_modules = home.has_modules;
            reuse_or(
                home.version(),
                Box::new(|| self.finish(home.open(archive::open)?, has_modules, false, modified)),
            )
        } else {
            let (source, has_modules) = self.open_directory(found.real)?;
            reuse_or(
                source.version(),
                Box::new(|| Ok(Opened { source, has_modules, is_file: false, modified })),
            )
        }
    }

    fn open_file(&self, blob: Arc<Blob>) -> Result<Opened> {
        let (magic, modified) = (blob.read_up_to(0, 4)?, blob.modified);
        let source = if magic == classfile::MAGIC {
            let name = names::fit(names::split_extension(&self.name()).0, ".class");
            fixed(vec![Entry { name, modified, item: Item::File(File::whole(blob)) }])
        } else {
            archive::open(blob, &self.name())?
        };
        self.finish(source, image::has_magic(&magic), true, modified)
    }

    fn finish(
        &self,
        source: Arc<dyn Container>,
        has_modules: bool,
        is_file: bool,
        modified: SystemTime,
    ) -> Result<Opened> {
        let source =
            if has_modules && self.merges_modules { merge_modules(&*source)? } else { source };
        Ok(Opened { source, has_modules, is_file, modified })
    }

    /// A JDK's `jmods` folder has modules as its home has.
    fn open_directory(&self, real: PathBuf) -> Result<(Arc<dyn Container>, bool)> {
        let has_modules = self.store.host.find(&real, "java.base.jmod").is_ok();
        let directory = HostDirectory::new(&self.store, real);
        if !(has_modules && self.merges_modules) {
            return Ok((Arc::new(directory), has_modules));
        }
        let jmods = directory.list()?.into_iter().filter_map(|entry| match entry.item {
            Item::File(file) if entry.name.ends_with(".jmod") => {
                Some(archive::open_lazily(file, &entry.name))
            }
            _ => None,
        });
        Ok((merge(jmods.collect()), true))
    }
}

fn drain(pipe: &Path) -> Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), limits::PIPED_SOURCE_SIZE as u64);
    if fs::File::open(pipe)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(Error::invalid(limits::exceeded_size("a source in a pipe", limit)));
    }
    Ok(bytes)
}

impl Container for Source {
    /// A source that is gone or half written shows only the reason, until it is whole again.
    fn list(&self) -> Result<Vec<Entry>> {
        match self.current() {
            Ok(opened) => opened.source.list(),
            Err(cause) => Ok(vec![Entry::error(&self.name(), &cause, SystemTime::now())]),
        }
    }

    fn version(&self) -> u64 {
        version_of((&self.path, "location"))
    }

    fn is_live(&self) -> bool {
        true
    }

    fn layers(&self) -> Vec<Arc<dyn Container>> {
        self.current().map(|opened| opened.source).into_iter().collect()
    }
}
