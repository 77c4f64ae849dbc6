//! Sources and classes as one read-only tree of names, inodes and sizes.
//!
//! `mount`, `cat` and `export` all read this tree. It knows nothing of FUSE, and no view by name.

mod changes;
mod class_tree;
mod directories;
mod members;
mod node;
mod open;
mod reloading;
mod resolve;
mod rows;
mod shown;
mod slots;
mod tags;

use std::ops::Range;

use crate::error::Result;
use crate::source::host::Observer;
pub use changes::{Appearance, Changes, Purpose, Selection};
pub use class_tree::ClassTree;
pub use members::Meant;
pub use node::{Bytes, Kind, NodeId, Stat};
pub use open::{Inputs, Options};
pub use reloading::ReloadingTree;
pub use resolve::Target;
pub use tags::TreeWithTags;

/// A node whose source has changed fails with `Error::Stale`, and its number is never used again.
pub trait Tree: Send + Sync {
    fn root(&self) -> NodeId;

    fn stat(&self, node: NodeId) -> Result<Stat>;

    /// The root is its own parent.
    fn parent(&self, directory: NodeId) -> Result<NodeId>;

    /// The path of the entry that a node comes from, for the log.
    fn origin(&self, node: NodeId) -> Result<String>;

    fn lookup(&self, directory: NodeId, name: &str) -> Result<Option<Stat>>;

    /// Calls `each` for the entries whose position is past `after`, for as long as it returns `true`.
    fn list(&self, directory: NodeId, after: Option<NodeId>, each: Each) -> Result<()>;

    /// Reads `length` bytes, or fewer at the end of the file.
    fn read(&self, file: NodeId, offset: u64, length: usize) -> Result<Bytes>;

    /// Says that the class of this node will not be read again soon.
    fn release(&self, node: NodeId);

    /// Roughly how many classes and other files there are, for a progress bar.
    fn estimate(&self) -> u64;

    /// Looks for changed sources without being asked for a path, and frees what they leave behind.
    /// Returns the slots that have gone stale since the last call.
    fn refresh(&self) -> Vec<Range<u64>> {
        Vec::new()
    }

    /// The observers that [`Self::refresh`] consults.
    fn observers(&self) -> Vec<Observer> {
        Vec::new()
    }
}

pub type Each<'a> = &'a mut dyn FnMut(&str, &Stat) -> bool;

/// Is called for each class that `--changes` has compared.
pub type Progress<'a> = &'a (dyn Fn() + Sync);

/// A whole file, chunk by chunk.
pub fn chunks(tree: &dyn Tree, file: &Stat) -> impl Iterator<Item = Result<Bytes>> {
    // An empty file is read too, because it may be unreadable.
    (0..file.size.max(1)).step_by(CHUNK).map(move |offset| tree.read(file.id, offset, CHUNK))
}

const CHUNK: usize = 1 << 20;
