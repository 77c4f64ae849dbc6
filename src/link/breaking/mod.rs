//! `--breaking`: the changes that can make code compiled against one class path fail on another.

mod breaks;
mod class;
mod differences;
mod outsiders;
mod reach;
mod version;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Answer;
use super::rules::{Accessor, Fault, Linker, Subject};
use super::source_classes::SourceClasses;
use crate::classfile::mutf8;
use crate::classpath::{DeclaredClass, Origin, Resolver};
use crate::error::Result;
use crate::parallel::map_on_own_threads;
use breaks::{Attempt, Break};
use class::Comparison;
use reach::{Reach, is_hidden};
use version::Version;

/// The breaks of one class, and the supertypes that it has on both sides.
struct Broken {
    class: Arc<DeclaredClass>,
    breaks: HashSet<Break>,
    supertypes: Vec<Arc<DeclaredClass>>,
}

/// It fails with the messages about the classes that could not be read.
type Compared = Result<Option<Broken>, Vec<Arc<str>>>;

struct Sides<'a> {
    old: Linker<'a>,
    new: Linker<'a>,
    reach: Reach<'a>,
}

/// A class, or one of its members, as a filter sees it.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// The path of the class in the tree, of which its root takes the first `root` bytes.
    pub path: &'a str,
    pub root: usize,
    pub member: Option<&'a [u8]>,
}

/// Each line has the JVM's error, the symbol and the cause, and they are sorted by symbol.
///
/// `is_wanted` is asked about every class of either side, and about the members of those that it
/// accepts, so it can tell which of its names match nothing.
pub fn breaking_changes(
    old: &Resolver,
    new: &Resolver,
    is_wanted: impl Fn(Candidate) -> bool + Sync,
) -> Result<Answer> {
    let (old_linker, new_linker, mut answer) =
        (Linker::new(old)?, Linker::new(new)?, Answer::default());
    let old_classes = SourceClasses::list(old, &mut answer)?;
    let names: BTreeSet<_> = old_classes.iter().map(|class| mutf8::encode(&class.name)).collect();
    let mut wanted = HashMap::default();
    for class in old_classes.iter().chain(SourceClasses::list(new, &mut answer)?.iter()) {
        let path = [&class.located.location.path, &*class.located.named.name].concat();
        let root = class.copy.root.location.path.len();
        if is_wanted(Candidate { path: &path, root, member: None }) {
            wanted.entry(mutf8::encode(&class.name)).or_insert((path, root));
        }
    }
    if names.is_empty() && answer.faults.is_empty() {
        answer.faults.insert("the old side has no classes".to_owned());
    }
    let sides = Sides { old: old_linker, new: new_linker, reach: Reach::new(old, &names) };
    let jobs = names.iter().filter_map(|name| Some((name, wanted.get(name)?)));
    let compared = map_on_own_threads(jobs, |(name, (path, root))| {
        sides.compare(name, |member| {
            is_wanted(Candidate { path, root: *root, member: Some(member) })
        })
    })?;
    Ok(summarize(&compared, answer))
}

fn summarize(compared: &[Compared], mut answer: Answer) -> Answer {
    let mut by_name = HashMap::default();
    for result in compared {
        match result {
            Ok(broken) => by_name.extend(broken.iter().map(|broken| (broken.class.name(), broken))),
            Err(messages) => answer.faults.extend(messages.iter().map(ToString::to_string)),
        }
    }
    let mut rows = BTreeSet::new();
    for broken in by_name.values() {
        // A change is reported once, at the supertype that has it.
        let above: Vec<_> =
            broken.supertypes.iter().filter_map(|class| by_name.get(class.name())).collect();
        for one in
            broken.breaks.iter().filter(|one| !above.iter().any(|above| above.breaks.contains(one)))
        {
            let (symbol, cause) = breaks::columns(&broken.class, one);
            rows.insert((symbol.to_string(), one.error.name(), cause));
        }
    }
    rows.iter().for_each(|(symbol, error, cause)| answer.add_line(&[error, symbol, cause]));
    answer
}

impl Sides<'_> {
    fn compare(&self, name: &[u8], is_wanted: impl Fn(&[u8]) -> bool) -> Compared {
        let find = |linker: &Linker| linker.resolver.class(name).map_err(Fault::of_class);
        let accessible = |class: Arc<DeclaredClass>| {
            Accessor::Outsider.check_class_access(&class).map(|()| class)
        };
        let class = match find(&self.old) {
            Ok(class) if class.copy.root.origin != Origin::Jdk => class,
            Err(Fault::Trouble(message)) => return Err(vec![message]),
            _ => return Ok(None),
        };
        // The filter reports the names that match nothing, so it must see unchanged members too.
        for side in find(&self.new).iter().chain([&class]) {
            side.fields().chain(side.methods()).for_each(|member| _ = is_wanted(member.name()));
        }
        let is_hidden = is_hidden(&class);
        let now = if is_hidden { find(&self.new) } else { find(&self.new).and_then(accessible) };
        let (mut breaks, supertypes) = match now {
            Err(Fault::Trouble(message)) => return Err(vec![message]),
            Err(_) if is_hidden => return Ok(None),
            Err(Fault::Throws { error, subject, cause }) => {
                (vec![Break { error, cause, subject, attempt: Attempt::Using }], Vec::new())
            }
            Ok(now) => {
                let (old, new) =
                    (Version::new(&self.old, Arc::clone(&class)), Version::new(&self.new, now));
                let compare = if is_hidden { Comparison::of_supertypes } else { Comparison::of };
                let Comparison { breaks, troubles, .. } = compare(&old, &new);
                if !troubles.is_empty() {
                    return Err(troubles);
                }
                let kept = old.hierarchy.all[1..]
                    .iter()
                    .filter(|above| !breaks.is_empty() && new.hierarchy.includes(above.name()));
                let supertypes = kept.cloned().collect();
                (breaks, supertypes)
            }
        };
        breaks.retain(|one| match &one.subject {
            Subject::Member { name, .. } if one.attempt != Attempt::Loading => is_wanted(name),
            _ => true,
        });
        let is_noticed = !breaks.is_empty() && self.reach.includes(&class);
        Ok(is_noticed.then(|| Broken { class, breaks: HashSet::from_iter(breaks), supertypes }))
    }
}
