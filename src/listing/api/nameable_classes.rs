//! The member classes of one package that outsiders can name, perhaps only through a subclass.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::overriding::supertype_names;
use super::visibility::{Naming, is_final};
use crate::classfile::Class;
use crate::classfile::flags::ACC_PUBLIC;

/// The classes of one package that outsiders can name.
///
/// If the public `Open` extends the package-private `Base`, then `Open.Inner` names `Base$Inner`.
/// Nothing in `Base` or `Base$Inner` tells that, so it takes a look at the whole package.
pub struct NameableClasses(HashSet<Vec<u8>>);

/// What the search needs to know about one class.
#[derive(Default)]
struct Node {
    is_final: bool,
    supertypes: Vec<Vec<u8>>,
    /// The names of the member classes that are public, and of those that are protected.
    public_members: Vec<Vec<u8>>,
    protected_members: Vec<Vec<u8>>,
}

/// What outsiders can do with a class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    Name,
    /// They can name it or a subtype.
    PublicMembers,
    /// They can extend it or a subtype.
    ProtectedMembers,
}

impl NameableClasses {
    /// Takes time in proportion to the classes, and keeps only names.
    pub fn among(package: impl IntoIterator<Item = Arc<Class>>) -> Self {
        let (mut nodes, mut pending) = (HashMap::<Vec<u8>, Node>::new(), Vec::new());
        let mut present = HashSet::new();
        for class in package {
            let name = class.name().to_vec();
            match Naming::of(&class) {
                Naming::Never => {}
                Naming::TopLevel => pending.push(name.clone()),
                Naming::Member { outer, flags } => {
                    let outer = nodes.entry(outer.to_vec()).or_default();
                    let members = if flags & ACC_PUBLIC != 0 {
                        &mut outer.public_members
                    } else {
                        &mut outer.protected_members
                    };
                    members.push(name.clone());
                }
            }
            let node = nodes.entry(name.clone()).or_default();
            node.is_final = is_final(&class);
            node.supertypes.extend(supertype_names(&class).map(<[u8]>::to_vec));
            present.insert(name);
        }
        // An outer class that the source lacks cannot be checked, and counts as nameable.
        pending.extend(nodes.keys().filter(|name| !present.contains(*name)).cloned());
        Self(search(&nodes, &pending))
    }

    pub fn contains(&self, class_name: &[u8]) -> bool {
        self.0.contains(class_name)
    }
}

/// Follows supertypes and member classes from `start`, and returns every class that it can name.
fn search(nodes: &HashMap<Vec<u8>, Node>, start: &[Vec<u8>]) -> HashSet<Vec<u8>> {
    let mut pending: Vec<_> = start.iter().map(|name| (name, Reach::Name)).collect();
    let mut reached = HashSet::new();
    while let Some((name, reach)) = pending.pop() {
        let Some(node) = nodes.get(name) else { continue };
        if !reached.insert((name, reach)) {
            continue;
        }
        let members = match reach {
            Reach::Name => {
                pending.push((name, Reach::PublicMembers));
                pending.extend((!node.is_final).then_some((name, Reach::ProtectedMembers)));
                continue;
            }
            Reach::PublicMembers => &node.public_members,
            Reach::ProtectedMembers => &node.protected_members,
        };
        pending.extend(members.iter().map(|member| (member, Reach::Name)));
        pending.extend(node.supertypes.iter().map(|supertype| (supertype, reach)));
    }
    let named = reached.into_iter().filter(|&(_, reach)| reach == Reach::Name);
    named.map(|(name, _)| name.clone()).collect()
}
