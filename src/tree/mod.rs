//! Paths, names and sizes: sources and classes as one read-only tree.
//!
//! `mount`, `cat` and `export` all read this tree, and it knows nothing of FUSE.

mod changes;
mod class_file;
mod class_path;
mod class_tree;
mod compare;
mod decoded;
mod decoder;
mod directories;
mod exports;
mod following;
mod layout;
mod node;
mod options;
mod piece_names;
mod rows;
mod shown;
mod sources;
mod walk;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::cache::Cache;
use crate::error::Result;
use crate::source::{self, Settings, Store, Watch};
pub use class_tree::ClassTree;
use following::Following;
pub use node::{Bytes, Kind, NodeId, Stat};
pub use options::{Options, SourcesOption, View};
pub use walk::{Class, Target};

/// A node whose source changed fails as `Error::Stale`; its number is never used again.
pub trait Tree: Send + Sync {
    fn root(&self) -> NodeId;

    fn stat(&self, node: NodeId) -> Result<Stat>;

    /// The root is its own parent.
    fn parent(&self, directory: NodeId) -> Result<NodeId>;

    /// The path of the entry that a node comes from, for the log.
    fn origin(&self, node: NodeId) -> Result<String>;

    fn lookup(&self, directory: NodeId, name: &str) -> Result<Option<Stat>>;

    /// Hands over the entries that follow `after`, for as long as `each` returns `true`.
    fn list(&self, directory: NodeId, after: Option<NodeId>, each: Each) -> Result<()>;

    /// Up to `length` bytes; fewer only at the end of the file.
    fn read(&self, file: NodeId, offset: u64, length: usize) -> Result<Bytes>;

    /// Says that the class of this node will not be read again soon.
    fn release(&self, node: NodeId);

    /// Roughly how many classes and other files there are, for a progress bar.
    fn estimate(&self) -> u64;

    /// Looks for changed sources now. Returns the slots that have gone since the last call.
    fn refresh(&self) -> Vec<Range<u64>> {
        Vec::new()
    }
}

pub type Each<'a> = &'a mut dyn FnMut(&str, &Stat) -> bool;

/// Is told of each class that `--changes` has compared.
pub type Progress<'a> = &'a (dyn Fn() + Sync);

/// How a tree relates to the host.
#[derive(Clone, Default)]
pub struct Setting {
    /// The real path of the mountpoint or export, which no source may lead into.
    pub excluded: Option<PathBuf>,
    /// Follow sources that change, and tell this of the paths whose change is worth an alarm.
    pub follow: Option<Watch>,
}

/// Fails, with the path and the cause, unless every source can be shown.
pub fn open(
    paths: &[PathBuf],
    options: &Options,
    setting: Setting,
    progress: Progress,
) -> Result<Arc<dyn Tree>> {
    let cache = Arc::new(Cache::new(options.cache_size, 1));
    let follows = setting.follow.is_some();
    // Where a file's text depends on other files, any change starts the whole tree anew.
    let is_derived =
        options.changes || options.view == View::Api || options.sources != SourcesOption::None;
    let settings = Settings {
        release: options.release,
        excluded: setting.excluded,
        remembers: follows && is_derived,
        watch: setting.follow,
    };
    let options = options.clone();
    let build =
        move |store: &Arc<Store>, paths: &[PathBuf], progress: Progress| -> Result<Arc<dyn Tree>> {
            if options.changes {
                return Ok(Arc::new(changes::Changes::open(store, paths, &options, progress)?));
            }
            let (root, modified) = source::open_all(store, paths, options.merge)?;
            Ok(Arc::new(ClassTree::new(store, root, modified, &options, follows && !is_derived)?))
        };
    let store = Store::new(settings, cache);
    let tree = build(&store, paths, progress)?;
    if !(follows && is_derived) {
        return Ok(tree);
    }
    // The working directory may be another by the time of the next build.
    let paths = paths.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
    Ok(Arc::new(Following::new(tree, store, Box::new(move |store| build(store, &paths, &|| ())))?))
}

/// A whole file, part by part.
pub fn parts(tree: &dyn Tree, file: &Stat) -> impl Iterator<Item = Result<Bytes>> {
    // An empty file is read too: it may be unreadable.
    (0..file.size.max(1)).step_by(CHUNK).map(move |offset| tree.read(file.id, offset, CHUNK))
}

const CHUNK: usize = 1 << 20;
