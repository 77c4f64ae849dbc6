//! `--show tags`: a tree with a ctags file at its top.

mod table;

use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use super::class_tree::ClassTree;
use super::node::{Bytes, Kind, NodeId, Stat, part_of};
use super::{Each, Tree};
use crate::error::Result;
use crate::source::host::{Followed, Observer};
use crate::source::names::Taken;

/// The file is made when somebody first asks for it or lists the top, and again after any change.
pub struct TreeWithTags {
    inner: Arc<ClassTree>,
    current: Followed<TagsFile>,
}

#[derive(Clone)]
struct TagsFile {
    stat: Stat,
    text: Arc<Vec<u8>>,
}

const NAME: &str = "tags";

impl TreeWithTags {
    pub fn new(inner: Arc<ClassTree>) -> Self {
        Self { inner, current: Followed::default() }
    }

    /// A source's own `tags` keeps its name.
    fn name(&self) -> Result<String> {
        let rows = self.inner.directories.rows(&self.inner.directories.root)?;
        let names = rows.all.iter().map(|row| row.name()).filter(|name| name.starts_with(NAME));
        Ok(Taken::new(names.map(str::to_owned)).claim(NAME, ""))
    }

    /// Whether `name` at the top is the tags file.
    pub fn is_named(&self, name: &str) -> Result<bool> {
        Ok(name.starts_with(NAME) && name == self.name()?)
    }

    fn up_to_date(&self) -> Result<TagsFile> {
        self.current.get(&self.inner.store.untracked(), |observer, _| {
            let text = table::of(&self.inner, observer)?;
            let stat = Stat::new(NodeId::fresh(), Kind::File, text.len() as u64, SystemTime::now());
            // The root's number is lower than that of any row, so the file is listed first.
            let stat =
                Stat { position: self.root(), may_change: self.inner.store.host.follows(), ..stat };
            Ok(TagsFile { stat, text: Arc::new(text) })
        })
    }

    /// The current tags file, if it is this node. A request for an outdated one goes on to the inner
    /// tree, which does not know the number and so fails as stale.
    fn file(&self, node: NodeId) -> Option<TagsFile> {
        if self.inner.directories.has(node.slot()) {
            return None;
        }
        self.current.last().filter(|file| file.stat.id == node)
    }
}

impl Tree for TreeWithTags {
    fn root(&self) -> NodeId {
        self.inner.root()
    }

    fn stat(&self, node: NodeId) -> Result<Stat> {
        self.file(node).map_or_else(|| self.inner.stat(node), |file| Ok(file.stat))
    }

    fn parent(&self, directory: NodeId) -> Result<NodeId> {
        self.file(directory).map_or_else(|| self.inner.parent(directory), |_| Ok(self.root()))
    }

    fn origin(&self, node: NodeId) -> Result<String> {
        self.file(node).map_or_else(|| self.inner.origin(node), |_| self.name())
    }

    fn lookup(&self, directory: NodeId, name: &str) -> Result<Option<Stat>> {
        if directory == self.root() && self.is_named(name)? {
            return Ok(Some(self.up_to_date()?.stat));
        }
        self.inner.lookup(directory, name)
    }

    fn list(&self, directory: NodeId, after: Option<NodeId>, each: Each) -> Result<()> {
        if directory == self.root()
            && after.is_none()
            && !each(&self.name()?, &self.up_to_date()?.stat)
        {
            return Ok(());
        }
        self.inner.list(directory, after, each)
    }

    fn read(&self, file: NodeId, offset: u64, length: usize) -> Result<Bytes> {
        match self.file(file) {
            Some(TagsFile { text, .. }) => {
                Ok(Bytes::shared(&text, part_of(0..text.len(), offset, length)))
            }
            None => self.inner.read(file, offset, length),
        }
    }

    fn release(&self, node: NodeId) {
        self.inner.release(node);
    }

    fn estimate(&self) -> u64 {
        self.inner.estimate()
    }

    fn refresh(&self) -> Vec<Range<u64>> {
        self.inner.refresh()
    }

    fn observers(&self) -> Vec<Observer> {
        self.inner.observers()
    }
}
