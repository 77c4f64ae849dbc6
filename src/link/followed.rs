//! The class path of a tree, which is opened when it is first asked and again after each change.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::ClassRefs;
use crate::classpath::{JdkChoice, JvmClassPath, Resolver, SourcesAndLibraries};
use crate::error::Result;
use crate::source::host::{Followed, Observer};
use crate::source::{Source, Store};

pub struct FollowedClassPath {
    store: Arc<Store>,
    entries: SourcesAndLibraries,
    jdk: JdkChoice,
    current: Followed<Arc<ClassRefs>>,
    /// These keep the log short: each `.refs` file has the same faults, and many have a like warning.
    reported_faults: Mutex<HashSet<String>>,
    has_warned: AtomicBool,
}

impl FollowedClassPath {
    pub fn new(store: &Arc<Store>, entries: SourcesAndLibraries, jdk: JdkChoice) -> Self {
        let (current, reported_faults, has_warned) = Default::default();
        Self { store: Arc::clone(store), entries, jdk, current, reported_faults, has_warned }
    }

    /// The sources alone. A jar is opened only when a lookup gets that far.
    pub fn resolver_of_sources(&self, observer: &Observer) -> Result<Resolver> {
        JvmClassPath::new(&self.store, &self.entries[0], &[], observer).map(Resolver::new)
    }

    /// From now on `user` depends on the whole class path.
    pub fn current(&self, user: &Observer) -> Result<Arc<ClassRefs>> {
        self.current.get(user, |observer, _| {
            let open = |store: &Arc<Store>| {
                Ok(self.entries.each_ref().map(|all| Source::all_in_store(all, store)))
            };
            let class_path = JvmClassPath::with_jdk(&self.store, &self.jdk, observer, open)?;
            Ok(Arc::new(ClassRefs::new(Resolver::new(class_path))))
        })
    }

    /// What `jarfs refs` prints for the class of this internal name.
    pub fn refs_of(&self, class_name: &[u8], user: &Observer) -> Result<String> {
        let answer = self.current(user)?.of(class_name)?;
        for fault in answer.faults {
            if self.reported_faults.lock().insert(fault.clone()) {
                log::warn!("the .refs files may be incomplete: {fault}");
            }
        }
        if !answer.warnings.is_empty() && !self.has_warned.swap(true, Ordering::Relaxed) {
            answer.warnings.iter().for_each(|warning| log::warn!("{warning}"));
        }
        Ok(answer.text)
    }
}
