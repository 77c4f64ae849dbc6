//! A source: a path that the user named. jarfs detects its kind from its content, again after each
//! change.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::blob::Blob;
use super::container::{Container, ContainerKind, Entry, Item};
use super::file::File;
use super::fixed::{fixed, fixed_of_kind};
use super::home::Home;
use super::host::{Followed, Observer};
use super::host_directory::HostDirectory;
use super::names::{self, Taken};
use super::store::Store;
use super::text::read_whole;
use super::version::version_of;
use super::{archive, image};
use crate::error::{Context, Error, Result};
use crate::{classfile, limits};

pub struct Source {
    store: Arc<Store>,
    /// Absolute, but with its symlinks, since they may point elsewhere later.
    path: PathBuf,
    /// The bytes of a pipe, which can be read only once.
    piped: Option<Arc<Blob>>,
    wildcard: Option<PathBuf>,
    opened: Followed<Result<Opened, Arc<Error>>>,
}

#[derive(Clone)]
struct Opened {
    container: Arc<dyn Container>,
    /// Whether it holds a directory or a jmod for each module.
    has_modules: bool,
}

/// The top of a tree, with its time: the one source, or a directory for each.
pub fn top_of(sources: &[Arc<Source>], observer: &Observer) -> (Arc<dyn Container>, SystemTime) {
    let facts: Vec<_> =
        sources.iter().map(|source| source.is_file_and_modified(observer)).collect();
    let newest = facts.iter().flatten().map(|(_, modified)| *modified).max();
    let modified = newest.unwrap_or_else(SystemTime::now);
    if let [only] = sources {
        return (Arc::clone(only) as _, modified);
    }
    let mut taken = Taken::default();
    let entries = sources.iter().zip(facts).map(|(source, facts)| {
        let name = source.name();
        let (is_file, modified) = facts.unwrap_or((false, modified));
        Entry {
            name: taken.claim(if is_file { names::stem_for_directory(&name) } else { &name }, ""),
            modified,
            item: Item::Directory(Arc::clone(source) as _),
        }
    });
    let entries: Vec<_> = entries.collect();
    let names = entries.iter().map(|entry| entry.name.clone()).collect();
    (fixed_of_kind(ContainerKind::Sources(names), entries), modified)
}

impl Source {
    /// Fails, with the path and the cause, unless the path can be shown now.
    pub fn open(store: &Arc<Store>, path: &Path) -> Result<Arc<Self>> {
        Self::open_lazily(store, path, None)?.checked(&store.untracked()).context(path.display())
    }

    /// Reads nothing yet, unless the path is a pipe.
    pub(super) fn open_lazily(
        store: &Arc<Store>,
        path: &Path,
        wildcard: Option<&Path>,
    ) -> Result<Arc<Self>> {
        let is_pipe = fs::metadata(path).is_ok_and(|metadata| metadata.file_type().is_fifo());
        let read = || read_whole(path, "a source in a pipe", limits::PIPED_SOURCE_SIZE);
        let piped = is_pipe.then(read).transpose().context(path.display())?;
        Ok(Arc::new(Self {
            piped: piped.map(|bytes| Blob::in_memory(store, bytes)),
            wildcard: wildcard.map(Path::to_owned),
            ..Self::at(store, std::path::absolute(path).context(path.display())?)
        }))
    }

    /// The source at an absolute path that was only guessed, if anything is there. A pipe at such a
    /// path is refused, since reading it could wait for ever.
    pub fn find(store: &Arc<Store>, path: &Path, observer: &Observer) -> Option<Result<Arc<Self>>> {
        observer.find(Path::new("/"), path).ok()?;
        Some(Arc::new(Self::at(store, path.to_owned())).checked(observer).context(path.display()))
    }

    fn at(store: &Arc<Store>, path: PathBuf) -> Self {
        Self {
            store: Arc::clone(store),
            path,
            piped: None,
            wildcard: None,
            opened: Followed::default(),
        }
    }

    fn checked(self: Arc<Self>, observer: &Observer) -> Result<Arc<Self>> {
        self.opened(observer).map_err(|error| Error::invalid(error.to_string()))?;
        Ok(self)
    }

    /// The same source for another store, which may read multi-release jars otherwise.
    fn in_store(&self, store: &Arc<Store>) -> Arc<Self> {
        let bytes = self.piped.as_ref().and_then(|blob| blob.read_up_to(0, usize::MAX).ok());
        Arc::new(Self {
            piped: bytes.map(|bytes| Blob::in_memory(store, bytes)),
            wildcard: self.wildcard.clone(),
            ..Self::at(store, self.path.clone())
        })
    }

    pub fn all_in_store(sources: &[Arc<Self>], store: &Arc<Store>) -> Vec<Arc<Self>> {
        sources.iter().map(|source| source.in_store(store)).collect()
    }

    /// The `lib/*` of a class path that this source came from. Java leaves the order of its jars open.
    pub fn wildcard(&self) -> Option<&Path> {
        self.wildcard.as_deref()
    }

    /// Whether it is a file, and when it was modified. The source is not opened for this.
    fn is_file_and_modified(&self, observer: &Observer) -> Option<(bool, SystemTime)> {
        if let Some(blob) = &self.piped {
            return Some((true, blob.modified));
        }
        let metadata = observer.find(Path::new("/"), &self.path).ok()?.metadata;
        Some((metadata.is_file(), metadata.modified().ok()?))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn has_modules(&self, observer: &Observer) -> bool {
        self.opened(observer).is_ok_and(|opened| opened.has_modules)
    }

    fn name(&self) -> String {
        let real_name = || {
            let found = self.store.untracked().find(Path::new("/"), &self.path).ok()?;
            found.real.file_name().map(Into::into)
        };
        let name = self.path.file_name().map(ToOwned::to_owned).or_else(real_name);
        names::component(name.unwrap_or("root".into()).as_bytes()).into_owned()
    }

    /// A failure is kept like a success, so that the file that was there before is let go.
    fn opened(&self, user: &Observer) -> Result<Opened, Arc<Error>> {
        let opened = self.opened.get(user, |observer, _| {
            Ok(self.open_now(observer).map_err(|error| {
                if matches!(error.cause(), Error::Io(_) | Error::Stale) {
                    observer.distrust();
                }
                Arc::new(with_remedy(error))
            }))
        });
        opened?
    }

    fn open_now(&self, observer: &Observer) -> Result<Opened> {
        if let Some(blob) = &self.piped {
            return self.open_file(Arc::clone(blob));
        }
        let found = observer.find(Path::new("/"), &self.path)?;
        if found.metadata.is_file() {
            return self.open_file(Blob::on_host(&self.store, self.path.clone(), found));
        }
        if !found.metadata.is_dir() {
            return Err(Error::invalid("it is a device or a socket; give a file or a directory"));
        }
        let directory = HostDirectory::new(&self.store, found.real.clone());
        let (has_modules, container) = match Home::at(&self.store, &found.real, observer) {
            Some(home) => (home.has_modules, directory.as_home(home, archive::open, observer)?),
            None => {
                // A directory that cannot be read should fail the command, not show as a `.error`.
                fs::read_dir(&found.real)?;
                let has_jmods = observer.find(&found.real, "java.base.jmod").is_ok();
                (has_jmods, Arc::new(directory) as _)
            }
        };
        Ok(Opened { container, has_modules })
    }

    fn open_file(&self, blob: Arc<Blob>) -> Result<Opened> {
        let (magic, modified) = (blob.read_up_to(0, 4)?, blob.modified);
        let container = if magic == classfile::MAGIC {
            let name = names::fit(names::split_extension(&self.name()).0, ".class");
            fixed(vec![Entry { name, modified, item: Item::File(File::whole(blob)) }])
        } else {
            archive::open(blob, &self.name())?
        };
        Ok(Opened { container, has_modules: image::has_magic(&magic) })
    }

    /// What the source holds now. While it is missing or half written, that is only the reason.
    fn current(&self, observer: &Observer) -> Arc<dyn Container> {
        match self.opened(observer) {
            Ok(opened) => opened.container,
            Err(cause) => fixed(vec![Entry::error(&self.name(), &cause, SystemTime::now())]),
        }
    }
}

fn with_remedy(error: Error) -> Error {
    match error {
        Error::NotFound(_) => Error::invalid("there is no such file or directory; check the path"),
        Error::PermissionDenied(_) => {
            Error::invalid("permission denied; make it readable for this user")
        }
        _ => error,
    }
}

impl Container for Source {
    fn list(&self, observer: &Observer) -> Result<Vec<Entry>> {
        self.current(observer).list(observer)
    }

    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        self.current(observer).find_file(path, observer)
    }

    fn version(&self) -> u64 {
        version_of((&self.path, "source"))
    }

    fn is_live(&self) -> bool {
        true
    }

    fn kind(&self, observer: &Observer) -> ContainerKind {
        self.current(observer).kind(observer)
    }

    fn layers(&self, observer: &Observer) -> Vec<Arc<dyn Container>> {
        vec![self.current(observer)]
    }
}
