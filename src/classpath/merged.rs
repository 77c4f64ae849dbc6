//! `--merge`: a whole class path as one package tree.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::ClassPath;
use crate::error::Result;
use crate::source::host::{Followed, Observer};
use crate::source::{
    Container, Entry, File, Item, Location, merge_class_path, nested_archive, version_of, without,
};

pub struct MergedClassPath {
    class_path: ClassPath,
    version: u64,
    merged: Followed<Arc<dyn Container>>,
}

impl MergedClassPath {
    pub fn of(top: Arc<dyn Container>) -> Arc<dyn Container> {
        let version = version_of((top.version(), "merged"));
        let class_path = ClassPath::of(&Location::top(top, &[]));
        Arc::new(Self { class_path, version, merged: Followed::default() })
    }

    fn current(&self, user: &Observer) -> Result<Arc<dyn Container>> {
        self.merged.get(user, |observer, _| self.roots(observer).map(merge_class_path))
    }

    /// A layer for each root. A root inside another shows once, merged, and no longer at its path.
    fn roots(&self, observer: &Observer) -> Result<Vec<Arc<dyn Container>>> {
        let mut roots: Vec<(Arc<Location>, BTreeSet<String>)> = Vec::new();
        let mut positions: HashMap<String, usize> = HashMap::new();
        self.class_path.search(observer, |root| {
            if let Some(Entry { name, item: Item::File(file), .. }) = &root.entry
                && nested_archive(file, name)?.is_none()
            {
                return Ok(None::<()>);
            }
            let mut names = Vec::new();
            for location in root.ancestors() {
                if let Some(&outer) = positions.get(&location.path) {
                    names.reverse();
                    roots[outer].1.insert(names.join("/"));
                    break;
                }
                names.extend(location.entry.as_ref().map(|entry| entry.name.as_str()));
            }
            positions.insert(root.path.clone(), roots.len());
            roots.push((Arc::clone(root), BTreeSet::new()));
            Ok(None)
        })?;
        Ok(roots
            .into_iter()
            .map(|(root, inner)| without(Arc::clone(&root.container), inner))
            .collect())
    }
}

impl Container for MergedClassPath {
    fn list(&self, observer: &Observer) -> Result<Vec<Entry>> {
        self.current(observer)?.list(observer)
    }

    fn find_file(&self, path: &str, observer: &Observer) -> Result<Option<File>> {
        self.current(observer)?.find_file(path, observer)
    }

    fn version(&self) -> u64 {
        self.version
    }

    fn is_live(&self) -> bool {
        true
    }

    fn layers(&self, observer: &Observer) -> Vec<Arc<dyn Container>> {
        self.current(observer).into_iter().collect()
    }
}
