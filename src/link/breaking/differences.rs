//! Finds the members that are worth trying, since most of what a class inherits has not changed.

use std::sync::Arc;

use crate::classpath::{DeclaredClass, DeclaredMember, Hierarchy};

/// Whether both have the same classes in the same relations, so that only members can differ.
pub fn is_same_shape(old: &Hierarchy, new: &Hierarchy) -> bool {
    old.all.len() == new.all.len()
        && old.all.iter().zip(&new.all).all(|(old, new)| {
            (old.name(), old.access_flags, old.is_sealed(), old.superclass())
                == (new.name(), new.access_flags, new.is_sealed(), new.superclass())
                && old.interfaces().eq(new.interfaces())
        })
}

fn members(class: &Arc<DeclaredClass>) -> impl Iterator<Item = DeclaredMember> {
    class.fields().chain(class.methods())
}

pub fn all_members(hierarchy: &Hierarchy) -> Vec<DeclaredMember> {
    hierarchy.all.iter().flat_map(members).collect()
}

/// The members of two hierarchies of one shape that the other side lacks, or has with other flags.
pub fn changed_members(old: &Hierarchy, new: &Hierarchy) -> Vec<DeclaredMember> {
    let mut changed = Vec::new();
    for (old, new) in old.all.iter().zip(&new.all).filter(|(old, new)| !old.has_members_of(new)) {
        for (class, other) in [(old, new), (new, old)] {
            changed.extend(members(class).filter(|member| {
                let find =
                    if member.is_field() { DeclaredClass::field } else { DeclaredClass::method };
                let counterpart = find(other, member.name(), member.descriptor());
                counterpart
                    .is_none_or(|counterpart| counterpart.access_flags() != member.access_flags())
            }));
        }
    }
    changed
}
