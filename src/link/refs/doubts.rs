//! What may keep a line out of an answer, such as a supertype that is missing.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::index::{Index, Name, is_in_sources};
use super::keys::NameHash;
use super::level::Level;
use super::resolved_use::ResolvedUse;
use super::target::{Target, is_inheritable};
use crate::classfile::flags::ACC_FINAL;
use crate::classpath::{Failure, OBJECT, Resolver};
use crate::limits;
use crate::link::Answer;
use crate::listing::spell_class;

/// A warning has this many names, and counts the rest.
const NAMES_SHOWN: usize = 3;

#[derive(Default)]
pub struct Doubts {
    missing: BTreeSet<Name>,
    /// The supertypes that are there, but that the JVM would refuse.
    wrong: BTreeSet<String>,
    too_deep: BTreeSet<String>,
    faults: BTreeSet<String>,
    /// The callers whose own callers were not all searched for.
    cut_short: Vec<Arc<str>>,
}

impl Doubts {
    pub fn add_level(&mut self, level: &Level) {
        let by_family = level.families.chunk_by(Arc::ptr_eq).map(|same| &same[0]);
        by_family
            .flat_map(|family| &family.failures)
            .for_each(|failure| self.add(level.resolver, failure));
        self.cut_short.extend(level.cut_short.iter().map(|target| target.spelled(None)));
    }

    fn add(&mut self, resolver: &Resolver, failure: &Failure) {
        match failure {
            Failure::MissingClass(name) => {
                self.missing.extend((&**name != OBJECT).then(|| (**name).into()))
            }
            Failure::BrokenClass { name, .. } if is_in_sources(resolver, name) => {}
            Failure::TooManySupertypes(_) => self.too_deep.extend([failure.to_string()]),
            _ if failure.is_trouble() => self.faults.extend([failure.to_string()]),
            Failure::NoSuchMember => {}
            _ => self.wrong.extend([failure.to_string()]),
        }
    }

    /// A class with a missing supertype may be a subtype of a target's class. For a member, that
    /// matters only if the class declares one of its name, or is the owner in a reference to one.
    pub fn add_possible_subtypes(
        &mut self,
        resolver: &Resolver,
        index: &Index,
        targets: &[Target],
    ) {
        let is_open = |target: &&Target| {
            let class = resolver.class(target.class_name());
            is_inheritable(target) && class.is_ok_and(|class| class.access_flags & ACC_FINAL == 0)
        };
        let open: Vec<_> = targets.iter().filter(is_open).collect();
        if open.iter().any(|target| matches!(target, Target::Class(_))) {
            return self.missing.extend(index.missing_supertypes.iter().cloned());
        }
        let names: BTreeSet<_> = open.iter().filter_map(|target| target.member_name()).collect();
        if names.is_empty() {
            return;
        }
        let below =
            index.with_subtypes(index.missing_supertypes.iter().map(|name| &**name).collect());
        for class in below.iter().flat_map(|name| resolver.class(name)) {
            if names
                .iter()
                .flat_map(|name| class.methods_named(name))
                .any(|method| method.is_virtual())
            {
                resolver
                    .hierarchy(&class)
                    .failure
                    .iter()
                    .for_each(|failure| self.add(resolver, failure));
            }
        }
        let keys: BTreeSet<_> = below
            .iter()
            .flat_map(|owner| {
                names.iter().map(|name| NameHash::of(owner).member(NameHash::of(name)))
            })
            .collect();
        for class in index.classes_with(keys.iter().copied()) {
            let Ok(uses) = index.uses_in(resolver, &class) else { continue };
            for (_, _, used) in uses.used(&class.1) {
                ResolvedUse::new(resolver, &used)
                    .resolved
                    .err()
                    .iter()
                    .for_each(|failure| self.add(resolver, failure));
            }
        }
    }

    /// Adds at most one warning about supertypes, and one about callers.
    pub fn report(self, resolver: &Resolver, answer: &mut Answer) {
        answer.faults.extend(self.faults.into_iter().chain(self.too_deep.into_iter().take(1)));
        let mut causes = Vec::from_iter(self.wrong.into_iter().take(1));
        if !self.missing.is_empty() {
            let names = first_few(self.missing.iter().map(|name| spell_class(name)));
            let option = if resolver.class_path.jdk.is_some() {
                "--class-path"
            } else {
                "--jdk or --class-path"
            };
            causes.push(format!("supertypes are missing, which {option} can add: {names}"));
        }
        if !causes.is_empty() {
            answer.warnings.push(format!("the answer may be incomplete: {}", causes.join("; ")));
        }
        if !self.cut_short.is_empty() {
            answer.warnings.push(format!(
                "--depth leaves out a may-call that more than {} classes make; ask for such a caller itself to see them: {}",
                limits::COMMON_CALL,
                first_few(self.cut_short.iter().map(|symbol| symbol.to_string())),
            ));
        }
    }
}

fn first_few(mut names: impl ExactSizeIterator<Item = String>) -> String {
    let shown = names.by_ref().take(NAMES_SHOWN).collect::<Vec<_>>().join(", ");
    if names.len() == 0 { shown } else { format!("{shown} and {} more", names.len()) }
}
