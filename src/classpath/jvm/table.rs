//! Finds the file of a class in the roots that are open, and opens more as it must.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::opener::{Opened, Opener};
use super::root::{ClassCopy, Contents, PathRoot};
use crate::error::Result;
use crate::source::host::Observer;

/// The first lookups ask each root in turn. Listing a root costs as much as hundreds of these, but
/// then one table answers for all roots, and their archives' indexes are not needed again.
const LOOKUPS_BEFORE_LISTING: usize = 16;

/// With few roots, asking each stays cheaper until lookups times roots passes this number.
const QUESTIONS_BEFORE_LISTING: usize = 256;

pub struct Table {
    opener: Opener,
    roots: Vec<(Opened, Option<Arc<Contents>>)>,
    /// By the address of a root, its position.
    positions: HashMap<usize, usize>,
    /// For each class of the first `listed` roots, the positions of its root and in that root.
    classes: HashMap<Box<str>, SmallVec<(u32, u32), 2>>,
    listed: usize,
    lookups: usize,
}

impl Table {
    pub fn new(opener: Opener) -> Self {
        let (roots, positions, classes) = Default::default();
        Self { opener, roots, positions, classes, listed: 0, lookups: 0 }
    }

    /// Opens the root at `position` if it is the next one. Returns whether there is such a root.
    fn open_root(&mut self, position: usize, observer: &Observer) -> Result<bool> {
        if position == self.roots.len()
            && let Some(opened) = self.opener.next(observer)?
        {
            self.positions.insert(Arc::as_ptr(&opened.root).addr(), position);
            self.roots.push((opened, None));
        }
        Ok(position < self.roots.len())
    }

    pub fn roots(&mut self, observer: &Observer) -> Result<Vec<Arc<PathRoot>>> {
        while self.open_root(self.roots.len(), observer)? {}
        Ok(self.roots.iter().map(|(opened, _)| Arc::clone(&opened.root)).collect())
    }

    pub fn faults(&self) -> Vec<String> {
        self.roots.iter().filter_map(|(opened, _)| opened.fault.clone()).collect()
    }

    pub fn contents_of(
        &mut self,
        root: &Arc<PathRoot>,
        observer: &Observer,
    ) -> Result<Arc<Contents>> {
        let position = self.positions.get(&Arc::as_ptr(root).addr()).copied();
        position.map_or_else(|| Ok(Arc::default()), |position| self.contents(position, observer))
    }

    fn contents(&mut self, position: usize, observer: &Observer) -> Result<Arc<Contents>> {
        Ok(Arc::clone(match &mut self.roots[position] {
            (_, Some(contents)) => contents,
            (Opened { fault: Some(_), .. }, slot) => slot.insert(Arc::default()),
            (opened, slot) => {
                slot.insert(Arc::new(opened.root.list(&opened.inner_roots, observer)?))
            }
        }))
    }

    pub fn first(&mut self, path: &str, observer: &Observer) -> Result<Option<ClassCopy>> {
        Ok(self.search(path, 1, observer)?.into_iter().next())
    }

    pub fn all(&mut self, path: &str, observer: &Observer) -> Result<Vec<ClassCopy>> {
        self.search(path, usize::MAX, observer)
    }

    /// Opens no root after the one in which it has found `enough` copies.
    fn search(&mut self, path: &str, enough: usize, observer: &Observer) -> Result<Vec<ClassCopy>> {
        self.lookups += 1;
        let is_cheap =
            self.listed == 0 && self.lookups * self.roots.len() <= QUESTIONS_BEFORE_LISTING;
        if self.lookups <= LOOKUPS_BEFORE_LISTING || is_cheap {
            let (mut copies, mut position) = (Vec::new(), 0);
            while copies.len() < enough && self.open_root(position, observer)? {
                copies.extend(self.roots[position].0.root.find(path, observer)?);
                position += 1;
            }
            return Ok(copies);
        }
        let name = path.trim_suffix(".class");
        while self.classes.get(name).map_or(0, SmallVec::len) < enough
            && self.open_root(self.listed, observer)?
        {
            self.add_next_root(observer)?;
        }
        let copy = |&(root, class): &(u32, u32)| {
            let (opened, contents) = &self.roots[root as usize];
            ClassCopy::new(&opened.root, &contents.as_ref()?.classes[class as usize])
        };
        Ok(self.classes.get(name).into_iter().flatten().filter_map(copy).take(enough).collect())
    }

    fn add_next_root(&mut self, observer: &Observer) -> Result<()> {
        let contents = self.contents(self.listed, observer)?;
        let root = &self.roots[self.listed].0.root;
        for (class, position) in contents.classes.iter().zip(0..) {
            if let Some(name) = root.class_name(class) {
                self.classes.entry(name.into()).or_default().push((self.listed as u32, position));
            }
        }
        self.listed += 1;
        Ok(())
    }
}
