//! Follows sources for a tree whose files depend on each other: any change builds all of it anew.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use parking_lot::Mutex;

use super::directories::RESCAN_AFTER;
use super::node::{Bytes, Kind, NodeId, Stat, take_slots};
use super::{ClassTree, Each, Options, Tree};
use crate::error::Result;
use crate::source::{Entry, Store, fixed};

type Build = Box<dyn Fn(&Arc<Store>) -> Result<Arc<dyn Tree>> + Send + Sync>;

pub struct Following {
    root: NodeId,
    build: Build,
    state: Mutex<State>,
}

struct State {
    tree: Arc<dyn Tree>,
    store: Arc<Store>,
    /// The tree's slots are this one and all later ones.
    first_slot: u64,
    checked: Instant,
    modified: SystemTime,
    retired: Vec<Range<u64>>,
}

impl Following {
    /// `tree` was built from `store`, which must remember what it has seen.
    pub fn new(tree: Arc<dyn Tree>, store: Arc<Store>, build: Build) -> Result<Self> {
        let modified = tree.stat(tree.root())?.modified;
        let state = State {
            tree,
            store,
            first_slot: 1,
            checked: Instant::now(),
            modified,
            retired: Vec::new(),
        };
        Ok(Self { root: NodeId::fresh(), build, state: state.into() })
    }

    /// Builds the tree again if its sources have changed.
    fn check(&self, state: &mut State) {
        state.checked = Instant::now();
        if !state.store.has_changed() {
            return;
        }
        let first_slot = take_slots(0).start;
        let store = state.store.renewed();
        let now = SystemTime::now();
        let tree = (self.build)(&store).or_else(|cause| {
            let root = fixed(vec![Entry::error("source", &cause, now)]);
            ClassTree::new(&store, root, now, &Options::default(), false)
                .map(|it| Arc::new(it) as _)
        });
        if let Ok(tree) = tree {
            let start = state.retired.pop().map_or(state.first_slot, |earlier| earlier.start);
            state.retired.push(start..first_slot);
            (state.tree, state.store, state.first_slot, state.modified) =
                (tree, store, first_slot, now);
        }
    }

    /// The current tree, and its number for `node`. All ways in lead through the root.
    fn at(&self, node: NodeId) -> (Arc<dyn Tree>, NodeId) {
        let mut state = self.state.lock();
        if node != self.root {
            return (Arc::clone(&state.tree), node);
        }
        if state.checked.elapsed() >= RESCAN_AFTER {
            self.check(&mut state);
        }
        (Arc::clone(&state.tree), state.tree.root())
    }

    fn as_entry_of(&self, directory: NodeId, stat: Stat) -> Stat {
        Stat { may_change: directory == self.root, ..stat }
    }
}

impl Tree for Following {
    fn root(&self) -> NodeId {
        self.root
    }

    fn stat(&self, node: NodeId) -> Result<Stat> {
        let (tree, inner) = self.at(node);
        if node != self.root {
            return tree.stat(inner);
        }
        Ok(self.as_entry_of(node, Stat::new(node, Kind::Directory, 0, self.state.lock().modified)))
    }

    fn parent(&self, directory: NodeId) -> Result<NodeId> {
        let (tree, inner) = self.at(directory);
        tree.parent(inner).map(|parent| if parent == tree.root() { self.root } else { parent })
    }

    fn origin(&self, node: NodeId) -> Result<String> {
        let (tree, inner) = self.at(node);
        tree.origin(inner)
    }

    fn lookup(&self, directory: NodeId, name: &str) -> Result<Option<Stat>> {
        let (tree, inner) = self.at(directory);
        Ok(tree.lookup(inner, name)?.map(|stat| self.as_entry_of(directory, stat)))
    }

    fn list(&self, directory: NodeId, after: Option<NodeId>, each: Each) -> Result<()> {
        let (tree, inner) = self.at(directory);
        tree.list(inner, after, &mut |name, stat| each(name, &self.as_entry_of(directory, *stat)))
    }

    fn read(&self, file: NodeId, offset: u64, length: usize) -> Result<Bytes> {
        self.at(file).0.read(file, offset, length)
    }

    fn release(&self, node: NodeId) {
        self.at(node).0.release(node);
    }

    fn estimate(&self) -> u64 {
        self.at(self.root).0.estimate()
    }

    fn refresh(&self) -> Vec<Range<u64>> {
        let mut state = self.state.lock();
        self.check(&mut state);
        std::mem::take(&mut state.retired)
    }
}
