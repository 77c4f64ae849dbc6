//! A directory of the host as a source, listed anew each time.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::blob::Blob;
use super::home::Home;
use super::host::Found;
use super::{Container, Entry, File, Item, Store, archive, names, version_of};
use crate::error::{Error, Result};
use crate::limits;

#[derive(Clone)]
pub struct HostDirectory {
    store: Arc<Store>,
    real: PathBuf,
    /// The directory that lists this one, which a symlink makes differ from its real parent.
    listed_by: Option<Arc<HostDirectory>>,
}

impl HostDirectory {
    pub fn new(store: &Arc<Store>, real: PathBuf) -> Self {
        Self { store: Arc::clone(store), real, listed_by: None }
    }

    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |it| it.listed_by.as_deref())
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        if self.lineage().count() > limits::PATH_DEPTH {
            return Err(Error::invalid(limits::exceeded("path depth", limits::PATH_DEPTH)));
        }
        if let Some(home) = Home::at(&self.store, &self.real) {
            return home
                .open(|blob, name| Ok(archive::open_lazily(File::whole(blob), name)))?
                .list();
        }
        let this = Arc::new(self.clone());
        let mut entries = Vec::new();
        for name in self.store.host.names_in(&self.real)? {
            let given = self.real.join(&name);
            let name = names::component(name.as_bytes()).into_owned();
            match self.store.host.find(&self.real, given.file_name().unwrap_or_default()) {
                Ok(found) => entries.extend(this.entry(name, given, found)),
                Err(error) if error.is_permanent() => {
                    entries.push(Entry::error(&name, &error, SystemTime::UNIX_EPOCH))
                }
                Err(error) => log::debug!("{} is left out: {error}", given.display()),
            }
        }
        Ok(names::settle(entries))
    }

    /// None for a pipe, socket or device, and for a symlink that leads back up.
    fn entry(self: &Arc<Self>, name: String, given: PathBuf, found: Found) -> Option<Entry> {
        let modified = found.metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        let item = if found.metadata.is_file() {
            Item::File(File::whole(Blob::on_host(&self.store, given, found)))
        } else if found.metadata.is_dir()
            && !self.lineage().any(|it| it.real.starts_with(&found.real))
        {
            let listed_by = Some(Arc::clone(self));
            Item::Directory(Arc::new(Self { listed_by, ..Self::new(&self.store, found.real) }))
        } else {
            log::debug!("{} is left out: it is a loop, or no file", given.display());
            return None;
        };
        Some(Entry { name, modified, item })
    }
}

impl Container for HostDirectory {
    fn list(&self) -> Result<Vec<Entry>> {
        match self.entries() {
            // Deleted since its parent was listed; it may be back in a moment.
            Err(Error::NotFound(_)) => Ok(Vec::new()),
            Err(cause) if cause.is_permanent() => {
                let name = names::component(self.real.file_name().unwrap_or_default().as_bytes());
                Ok(vec![Entry::error(&name, &cause, SystemTime::UNIX_EPOCH)])
            }
            listed => listed,
        }
    }

    fn version(&self) -> u64 {
        version_of(&self.real)
    }

    fn is_live(&self) -> bool {
        true
    }
}
