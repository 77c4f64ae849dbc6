//! Remembers what the names of classes mean in one directory of an archive. All its classes get the
//! same answers, and each asks the class path about dozens of names when it is decompiled.

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use parking_lot::RwLock;

use super::Request;
use crate::cache::{Cache, Weigh};
use crate::classfile::Class;
use crate::classfile::descriptor::split_name;
use crate::error::{Error, Result};
use crate::source::host::{Followed, Observer};
use crate::source::version_of;

/// A walk is in a few directories at a time, however many threads it has.
const DIRECTORIES_KEPT: usize = 16;

/// With this many names in each directory, all of them together take about 20 MiB.
const NAMES_KEPT: usize = 4096;

pub struct KnownClasses {
    /// It must see every lookup, since any class of the directory may use the answer.
    pub observer: Observer,
    by_name: RwLock<HashMap<Box<[u8]>, Known>>,
}

enum Known {
    Missing,
    /// The cache decides how long the model stays.
    Found(Weak<Class>),
}

/// They are limited by their number.
impl Weigh for KnownClasses {
    fn weight(&self) -> usize {
        0
    }
}

impl KnownClasses {
    /// The answer from before, or else that of `find`. A failure is not remembered.
    pub fn get_or_find(
        &self,
        name: &[u8],
        find: impl FnOnce() -> Result<Option<Arc<Class>>>,
    ) -> Result<Option<Arc<Class>>> {
        match self.by_name.read().get(name) {
            Some(Known::Missing) => return Ok(None),
            Some(Known::Found(class)) if let Some(class) = class.upgrade() => {
                return Ok(Some(class));
            }
            _ => {}
        }
        let found = find()?;
        let mut by_name = self.by_name.write();
        if by_name.len() == NAMES_KEPT {
            by_name.clear();
        }
        let known = found.as_ref().map(Arc::downgrade).map_or(Known::Missing, Known::Found);
        by_name.insert(name.into(), known);
        Ok(found)
    }
}

/// The known classes of the directories that were used last.
pub struct RecentDirectories(Cache);

impl Default for RecentDirectories {
    fn default() -> Self {
        Self(Cache::new(0, DIRECTORIES_KEPT))
    }
}

impl RecentDirectories {
    /// What is known to the class of a request, which from now on depends on all of it.
    pub fn known_to(&self, request: &Request, class: &Class) -> Result<Arc<KnownClasses>> {
        let empty = |observer: &Observer| {
            Arc::new(KnownClasses { observer: observer.clone(), by_name: RwLock::default() })
        };
        let (location, named) = (&request.class.location, &request.class.named);
        // On the host, one class that is rebuilt would make the text of all beside it stale.
        if location.container.is_live() {
            return Ok(empty(request.observer));
        }
        let place = (&location.path, location.container.version());
        let key = version_of((place, split_name(class.name()).0, named.class_extension()));
        let followed = self.0.get_or_load(key, || Ok::<_, Error>(Followed::default()))?;
        followed.get(request.observer, |observer, _| Ok(empty(observer)))
    }
}
