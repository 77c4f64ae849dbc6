//! From a key to the classes of the sources that have it, and from a class to its subtypes.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::keys::{Key, NameHash};
use super::scan::{Mentions, Scanned, Scanner};
use super::uses::ClassUses;
use crate::cache::Cache;
use crate::classpath::{Contents, Failure, OBJECT, Origin, PathRoot, Resolver};
use crate::error::{Context, Result};
use crate::limits;
use crate::parallel::map_on_own_threads;
use crate::source::version_of;

/// A thread scans this many classes at a time.
const BATCH_SIZE: usize = 1024;

/// The position of a batch, and of the class in that.
pub type ClassId = (u32, u32);

/// A class, with those of the wanted keys that it has, sorted.
pub type Candidate = (ClassId, SmallVec<Key, 4>);

pub type Name = Box<[u8]>;

/// It must be used with the resolver that it was built with.
pub struct Index {
    batches: Vec<Batch>,
    /// Each direct supertype with its subtype in the sources, sorted.
    subtypes: Vec<(NameHash, ClassId)>,
    /// The direct subtypes among the classes of the JDK and the libraries that the sources use.
    outside_subtypes: HashMap<Name, HashSet<Name>>,
    /// The supertypes that are not on the class path. `Object` is left out, since nothing is above it.
    pub(super) missing_supertypes: BTreeSet<Name>,
    pub(super) faults: BTreeSet<String>,
    uses: Cache,
    /// Whether every class will be asked about, so that every use in a class is wanted in the end.
    keeps_all_uses: bool,
}

struct Batch {
    root: Arc<PathRoot>,
    contents: Arc<Contents>,
    start: usize,
    scanned: Scanned,
}

impl Index {
    /// Reads every class of the sources once, on threads of its own.
    pub fn build(resolver: &Resolver, mentions: &Mentions) -> Result<Self> {
        let (class_path, scanner) = (&resolver.class_path, Scanner::new(mentions));
        let mut roots = class_path.roots()?;
        roots.retain(|root| root.origin == Origin::Source);
        // A root is listed while the threads still scan the one before it.
        let jobs = roots.iter().flat_map(|root| match class_path.contents(root) {
            Ok(contents) => {
                let starts = (0..contents.classes.len().max(1)).step_by(BATCH_SIZE);
                starts.map(|start| Ok((root, Arc::clone(&contents), start))).collect()
            }
            Err(error) => vec![Err(error)],
        });
        let batches = map_on_own_threads(jobs, |job| {
            let (root, contents, start) = job?;
            let rest = &contents.classes[start..];
            let scanned = scanner.scan(&rest[..rest.len().min(BATCH_SIZE)])?;
            Ok(Batch { root: Arc::clone(root), contents, start, scanned })
        })?;
        let mut index = Self {
            batches: batches.into_iter().collect::<Result<_>>()?,
            subtypes: Vec::new(),
            outside_subtypes: HashMap::default(),
            missing_supertypes: BTreeSet::new(),
            faults: class_path.damaged_roots().into_iter().collect(),
            uses: Cache::new(limits::USES_CACHE_SIZE, 1),
            keeps_all_uses: matches!(mentions, Mentions::OfAllClasses),
        };
        for (batch, number) in index.batches.iter_mut().zip(0..) {
            let supertypes = std::mem::take(&mut batch.scanned.supertypes).into_iter();
            index.subtypes.extend(supertypes.map(|(supertype, at)| (supertype, (number, at))));
            index.faults.extend(batch.scanned.faults.iter().chain(&batch.contents.faults).cloned());
        }
        index.subtypes.sort_unstable();
        index.add_outside_classes(resolver)?;
        Ok(index)
    }

    /// Adds the hierarchies of the JDK's and the libraries' classes that the sources use, so that a
    /// search for `List` also finds the subclasses and callers of `ArrayList`.
    fn add_outside_classes(&mut self, resolver: &Resolver) -> Result<()> {
        let own = self.batches.iter().flat_map(|batch| &batch.scanned.names);
        let own: HashSet<_> = own.map(|name| NameHash::of(name)).collect();
        let mut outside: HashMap<Name, bool> = HashMap::default();
        for batch in &mut self.batches {
            for (hash, (name, is_supertype)) in std::mem::take(&mut batch.scanned.referenced) {
                if !own.contains(&hash) {
                    *outside.entry(name).or_default() |= is_supertype;
                }
            }
        }
        let found = map_on_own_threads(outside.into_iter(), |(name, is_supertype)| {
            (resolver.class(&name).map(|class| resolver.hierarchy(&class)), is_supertype)
        })?;
        for (hierarchy, is_supertype) in found {
            for class in hierarchy.iter().flat_map(|hierarchy| &hierarchy.all) {
                for supertype in class.supertypes() {
                    self.outside_subtypes
                        .entry(supertype.into())
                        .or_default()
                        .insert(class.name().into());
                }
            }
            match hierarchy.map_or_else(Some, |hierarchy| hierarchy.failure.clone()) {
                Some(Failure::MissingClass(name)) if is_supertype && &*name != OBJECT => {
                    self.missing_supertypes.insert((*name).into());
                }
                // A class of the sources that could not be read has been reported with its path.
                Some(Failure::BrokenClass { name, .. }) if is_in_sources(resolver, &name) => {}
                Some(failure) if failure.is_trouble() => self.faults.extend([failure.to_string()]),
                _ => {}
            }
        }
        Ok(())
    }

    /// The classes that have any of the keys, in the order of the class path.
    pub(super) fn classes_with(&self, keys: impl IntoIterator<Item = Key>) -> Vec<Candidate> {
        let mut postings = Vec::new();
        self.for_each_posting(keys, |key, class| postings.push((class, key)));
        postings.sort_unstable();
        let by_class = postings.chunk_by(|a, b| a.0 == b.0);
        by_class.map(|same| (same[0].0, same.iter().map(|(_, key)| *key).collect())).collect()
    }

    pub(super) fn for_each_posting(
        &self,
        keys: impl IntoIterator<Item = Key>,
        mut each: impl FnMut(Key, ClassId),
    ) {
        let mut keys = Vec::from_iter(keys);
        keys.sort_unstable();
        for (batch, number) in self.batches.iter().zip(0..) {
            let (mut keys, mut postings) = (&keys[..], &batch.scanned.postings[..]);
            while let (Some(&wanted), Some(&(key, position))) = (keys.first(), postings.first()) {
                if key == wanted {
                    each(key, (number, position));
                    postings = &postings[1..];
                } else if key < wanted {
                    postings = skip_while(postings, |&(key, _)| key < wanted);
                } else {
                    keys = skip_while(keys, |&wanted| wanted < key);
                }
            }
        }
    }

    /// The classes of the sources that name this one as a supertype.
    pub(super) fn direct_subtypes(&self, name: &[u8]) -> impl Iterator<Item = ClassId> + use<'_> {
        let hash = NameHash::of(name);
        let rest = &self.subtypes[self.subtypes.partition_point(|(other, _)| *other < hash)..];
        rest.iter().take_while(move |(other, _)| *other == hash).map(|(_, class)| *class)
    }

    /// These names, and after them those of the subtypes of any of their copies, each once.
    pub(super) fn with_subtypes<'a>(&'a self, mut names: Vec<&'a [u8]>) -> Vec<&'a [u8]> {
        let (mut seen, mut done) = (HashSet::from_iter(names.iter().copied()), 0);
        while let Some(&name) = names.get(done) {
            let own = self
                .direct_subtypes(name)
                .map(|(batch, at)| &self.batches[batch as usize].scanned.names[at as usize]);
            let outside = self.outside_subtypes.get(name).into_iter().flatten();
            names.extend(own.chain(outside).map(|name| &**name).filter(|name| seen.insert(name)));
            done += 1;
        }
        names
    }

    /// Decodes the class, unless its uses with these keys are kept from an earlier question.
    pub(super) fn uses_in(
        &self,
        resolver: &Resolver,
        candidate: &Candidate,
    ) -> Result<Arc<ClassUses>> {
        let &((batch, at), ref keys) = candidate;
        let Batch { root, contents, start, .. } = &self.batches[batch as usize];
        let located = &contents.classes[start + at as usize];
        let wanted = (!self.keeps_all_uses).then_some(&keys[..]);
        self.uses.get_or_load(version_of((batch, at, wanted)), || {
            ClassUses::read(resolver, root, located, wanted).context(located.path())
        })
    }
}

pub fn is_in_sources(resolver: &Resolver, name: &[u8]) -> bool {
    matches!(resolver.class_path.find(name), Ok(Some(copy)) if copy.root.origin == Origin::Source)
}

/// The rest of a sorted list. It takes time in proportion to the logarithm of what it skips.
fn skip_while<T>(items: &[T], is_before: impl Fn(&T) -> bool) -> &[T] {
    let mut end = 1;
    while items.get(end).is_some_and(&is_before) {
        end *= 2;
    }
    &items[items[..end.min(items.len())].partition_point(is_before)..]
}
