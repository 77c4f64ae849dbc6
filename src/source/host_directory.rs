//! A directory of the host as a container.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::archive_names::is_archive_name;
use super::blob::Blob;
use super::container::{Container, ContainerKind, Entry, Item, sort_and_rename};
use super::file::File;
use super::fixed::fixed;
use super::home::Home;
use super::host::{Found, Observer};
use super::merged::merge;
use super::store::Store;
use super::version::version_of;
use super::{archive, names};
use crate::error::{Error, Result};
use crate::limits;

#[derive(Clone)]
pub struct HostDirectory {
    store: Arc<Store>,
    real: PathBuf,
    /// The directory that lists this one. Behind a symlink, that is not its real parent.
    listed_by: Option<Arc<HostDirectory>>,
}

impl HostDirectory {
    pub fn new(store: &Arc<Store>, real: PathBuf) -> Self {
        Self { store: Arc::clone(store), real, listed_by: None }
    }

    /// This directory, and those through which it was reached.
    fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |directory| directory.listed_by.as_deref())
    }

    fn entries(&self, observer: &Observer) -> Result<Vec<Entry>> {
        if self.ancestors().count() > limits::PATH_DEPTH {
            return Err(Error::invalid(limits::exceeded("path depth", limits::PATH_DEPTH)));
        }
        match Home::at(&self.store, &self.real, observer) {
            Some(home) => {
                let open = |blob, name: &str| Ok(archive::open_lazily(File::whole(blob), name));
                self.as_home(home, open, observer)?.list(observer)
            }
            None => self.entries_where(|_| true, observer),
        }
    }

    /// The classes of `home`, which is this directory, and the jars of any application in it.
    pub fn as_home(
        &self,
        home: Home,
        open_archive: impl Fn(Arc<Blob>, &str) -> Result<Arc<dyn Container>>,
        observer: &Observer,
    ) -> Result<Arc<dyn Container>> {
        let top = Self { real: home.real.clone(), ..self.clone() };
        let application = top.application_entries(&home, "", observer)?;
        let runtime = home.open(open_archive)?;
        Ok(if application.is_empty() { runtime } else { merge(vec![runtime, fixed(application)]) })
    }

    /// The archives and classes that were added to `home` in this directory, which has `path` there.
    fn application_entries(
        &self,
        home: &Home,
        path: &str,
        observer: &Observer,
    ) -> Result<Vec<Entry>> {
        let is_added = |name: &str| !home.is_part_of_jdk(&[path, name].concat());
        let entries = match self.entries_where(is_added, observer) {
            Err(cause) if cause.is_permanent() => return Ok(Vec::new()),
            entries => entries?,
        };
        let mut kept = Vec::new();
        for entry in entries {
            if entry.is_directory() && self.ancestors().count() < limits::PATH_DEPTH {
                let Ok(found) = observer.find(&self.real, &entry.name) else { continue };
                let below = self.child(found.real).application_entries(
                    home,
                    &format!("{path}{}/", entry.name),
                    observer,
                )?;
                kept.extend(
                    (!below.is_empty())
                        .then(|| Entry { item: Item::Directory(fixed(below)), ..entry }),
                );
            } else if entry.file().is_some()
                && (is_archive_name(&entry.name) || entry.name.ends_with(".class"))
            {
                kept.push(entry);
            }
        }
        Ok(kept)
    }

    fn child(&self, real: PathBuf) -> Self {
        Self { listed_by: Some(Arc::new(self.clone())), ..Self::new(&self.store, real) }
    }

    fn entries_where(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        observer: &Observer,
    ) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for host_name in observer.names_in(&self.real)? {
            let given = self.real.join(&host_name);
            let name = names::component(host_name.as_bytes()).into_owned();
            if !is_wanted(&name) {
                continue;
            }
            match self
                .store
                .host
                .check_may_scan(&given)
                .and_then(|()| observer.find(&self.real, &host_name))
            {
                Ok(found) => entries.extend(self.entry(name, given, found)),
                Err(error @ (Error::NotFound(_) | Error::Loop)) => {
                    log::debug!("{} is left out: {error}", given.display());
                }
                Err(error) => entries.push(Entry::error(&name, &error, SystemTime::UNIX_EPOCH)),
            }
        }
        Ok(sort_and_rename(entries))
    }

    /// `None` for a pipe, socket or device, and for a symlink that leads back up.
    fn entry(&self, name: String, given: PathBuf, found: Found) -> Option<Entry> {
        let modified = found.metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH);
        let leads_up = || self.ancestors().any(|ancestor| ancestor.real.starts_with(&found.real));
        let item = if found.metadata.is_file() {
            Item::File(File::whole(Blob::on_host(&self.store, given, found)))
        } else if found.metadata.is_dir() && !leads_up() {
            Item::Directory(Arc::new(self.child(found.real)))
        } else {
            log::debug!("{} is left out: it is a loop, or not a file", given.display());
            return None;
        };
        Some(Entry { name, modified, item })
    }
}

impl Container for HostDirectory {
    fn list(&self, observer: &Observer) -> Result<Vec<Entry>> {
        match self.entries(observer) {
            // It was deleted after its parent was listed, and may be back in a moment.
            Err(Error::NotFound(_) | Error::Loop) => Ok(Vec::new()),
            Err(cause) if cause.is_permanent() => {
                let name = names::component(self.real.file_name().unwrap_or_default().as_bytes());
                Ok(vec![Entry::error(&name, &cause, SystemTime::UNIX_EPOCH)])
            }
            listed => listed,
        }
    }

    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        // The path comes from a class, and must not lead out of the directory.
        if !path.split('/').all(names::is_plain_component) {
            return Ok(None);
        }
        Ok(Blob::find(&self.store, &self.real, path.as_ref(), observer)?.map(File::whole))
    }

    fn version(&self) -> u64 {
        version_of(&self.real)
    }

    fn is_live(&self) -> bool {
        true
    }

    fn kind(&self, _: &Observer) -> ContainerKind {
        ContainerKind::Directory
    }
}
