//! Follows the sources of a tree that can only be built as a whole, as a comparison is.

use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::{Mutex, RwLock};

use super::class_tree::ClassTree;
use super::node::{Bytes, Kind, NodeId, Stat, take_slots};
use super::{Each, Progress, Tree};
use crate::classpath::JdkChoice;
use crate::error::{Error, Result};
use crate::link::FollowedClassPath;
use crate::source::host::{Followed, Observer};
use crate::source::{Entry, Location, Store, fixed};
use crate::view::{self, Renderer};

type Build = Box<dyn Fn(&Observer, Progress) -> Result<Arc<dyn Tree>> + Send + Sync>;

/// Its root stays, and every other node goes stale when a source changes.
pub struct ReloadingTree {
    root: NodeId,
    store: Arc<Store>,
    build: Build,
    current: Followed<Generation>,
    /// The same, for requests below the root. They may run on rayon's threads, which a build needs, so
    /// they must never wait for one.
    built: RwLock<Option<Generation>>,
    /// The slots of outdated trees that [`Tree::refresh`] has not returned yet.
    retired: Mutex<Vec<Range<u64>>>,
}

#[derive(Clone)]
struct Generation {
    tree: Arc<dyn Tree>,
    /// The tree's slots are this one and all later ones.
    first_slot: u64,
    time: SystemTime,
}

impl ReloadingTree {
    /// Fails if the first build does. A later failure shows as a `.error` file.
    pub fn new(store: Arc<Store>, build: Build, progress: Progress) -> Result<Self> {
        let (current, built, retired) = Default::default();
        let this = Self { root: NodeId::fresh(), store, build, current, built, retired };
        this.generation(|observer| (this.build)(observer, progress))?;
        Ok(this)
    }

    fn generation(
        &self,
        build: impl FnOnce(&Observer) -> Result<Arc<dyn Tree>>,
    ) -> Result<Generation> {
        self.current.get(&self.store.untracked(), |observer, outdated| {
            outdated.inspect(|outdated| self.retire(outdated));
            let first_slot = take_slots(0).start;
            let generation =
                Generation { tree: build(observer)?, first_slot, time: SystemTime::now() };
            Ok(self.built.write().insert(generation).clone())
        })
    }

    fn built_tree(&self) -> Option<Arc<dyn Tree>> {
        self.built.read().as_ref().map(|generation| Arc::clone(&generation.tree))
    }

    fn retire(&self, outdated: &Generation) {
        self.built.write().take_if(|built| built.first_slot == outdated.first_slot);
        self.retired.lock().push(outdated.first_slot..take_slots(0).start);
    }

    fn up_to_date(&self) -> Result<Generation> {
        self.generation(|observer| {
            Ok((self.build)(observer, &|| ()).unwrap_or_else(|cause| {
                if !cause.is_permanent() {
                    observer.distrust();
                }
                error_tree(&self.store, &cause)
            }))
        })
    }

    /// The tree that has `node`, and its own number for it. Every path starts at the root, so only
    /// the root looks for changes.
    fn tree_of(&self, node: NodeId) -> Result<(Arc<dyn Tree>, NodeId)> {
        if node != self.root {
            return Ok((self.built_tree().ok_or(Error::Stale)?, node));
        }
        let tree = self.up_to_date()?.tree;
        let root = tree.root();
        Ok((tree, root))
    }

    fn as_entry_of(&self, directory: NodeId, stat: Stat) -> Stat {
        Stat { may_change: directory == self.root, ..stat }
    }
}

fn error_tree(store: &Arc<Store>, cause: &Error) -> Arc<dyn Tree> {
    let now = SystemTime::now();
    let top = Location::top(fixed(vec![Entry::error("source", cause, now)]), &[]);
    let linked = FollowedClassPath::new(store, Default::default(), JdkChoice::None);
    let renderer = Renderer::new(&top, view::Options::default(), linked, None, Arc::default());
    Arc::new(ClassTree::new(store, top, now, renderer, &store.untracked(), false))
}

impl Tree for ReloadingTree {
    fn root(&self) -> NodeId {
        self.root
    }

    fn stat(&self, node: NodeId) -> Result<Stat> {
        if node != self.root {
            return self.tree_of(node)?.0.stat(node);
        }
        Ok(self.as_entry_of(node, Stat::new(node, Kind::Directory, 0, self.up_to_date()?.time)))
    }

    fn parent(&self, directory: NodeId) -> Result<NodeId> {
        let (tree, inner) = self.tree_of(directory)?;
        tree.parent(inner).map(|parent| if parent == tree.root() { self.root } else { parent })
    }

    fn origin(&self, node: NodeId) -> Result<String> {
        let (tree, inner) = self.tree_of(node)?;
        tree.origin(inner)
    }

    fn lookup(&self, directory: NodeId, name: &str) -> Result<Option<Stat>> {
        let (tree, inner) = self.tree_of(directory)?;
        Ok(tree.lookup(inner, name)?.map(|stat| self.as_entry_of(directory, stat)))
    }

    fn list(&self, directory: NodeId, after: Option<NodeId>, each: Each) -> Result<()> {
        let (tree, inner) = self.tree_of(directory)?;
        tree.list(inner, after, &mut |name, stat| each(name, &self.as_entry_of(directory, *stat)))
    }

    fn read(&self, file: NodeId, offset: u64, length: usize) -> Result<Bytes> {
        self.tree_of(file)?.0.read(file, offset, length)
    }

    fn release(&self, node: NodeId) {
        if let Some(tree) = self.built_tree() {
            tree.release(node);
        }
    }

    fn estimate(&self) -> u64 {
        self.built_tree().map_or(0, |tree| tree.estimate())
    }

    /// The next build waits until somebody asks, since the source may change many more times.
    fn refresh(&self) -> Vec<Range<u64>> {
        if let Some(outdated) = self.current.take_if_changed() {
            self.retire(&outdated);
        }
        let retired = std::mem::take(&mut *self.retired.lock());
        self.store.tidy(!retired.is_empty());
        retired
    }

    fn observers(&self) -> Vec<Observer> {
        self.current.observer().into_iter().collect()
    }
}
