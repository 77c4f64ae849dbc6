//! A container with some of its entries left out.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::container::{Container, Entry, Item};
use super::file::File;
use super::host::Observer;
use super::version::version_of;
use crate::error::Result;

struct Without {
    whole: Arc<dyn Container>,
    paths: BTreeSet<String>,
}

/// `whole` without the entries at these paths, and without any directory that held only those.
pub fn without(whole: Arc<dyn Container>, paths: BTreeSet<String>) -> Arc<dyn Container> {
    if paths.is_empty() { whole } else { Arc::new(Without { whole, paths }) }
}

impl Container for Without {
    fn list(&self, observer: &Observer) -> Result<Vec<Entry>> {
        let mut kept = Vec::new();
        for mut entry in self.whole.list(observer)? {
            if self.paths.contains(&entry.name) {
                continue;
            }
            let prefix = format!("{}/", entry.name);
            let below =
                self.paths.range(prefix.clone()..).map_while(|path| path.strip_prefix(&prefix));
            let below: BTreeSet<_> = below.map(str::to_owned).collect();
            if let Item::Directory(container) = &mut entry.item
                && !below.is_empty()
            {
                *container = without(Arc::clone(container), below);
                if container.list(observer)?.is_empty() {
                    continue;
                }
            }
            kept.push(entry);
        }
        Ok(kept)
    }

    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        if ends.any(|end| self.paths.contains(&path[..end])) {
            return Ok(None);
        }
        self.whole.find_file(path, observer)
    }

    fn version(&self) -> u64 {
        version_of((self.whole.version(), &self.paths))
    }

    fn is_live(&self) -> bool {
        self.whole.is_live()
    }
}
