//! The classes through which a reference can reach the members of one class.

use std::sync::Arc;

use foldhash::HashSet;

use super::index::Index;
use super::keys::{Key, NameHash};
use super::target::Target;
use crate::classpath::{DeclaredClass, Failure, Resolver};

/// A class and its subtypes.
#[derive(Default)]
pub struct Family<'a> {
    /// The class comes first, even if it is missing.
    pub names: Vec<&'a [u8]>,
    pub classes: Vec<Arc<DeclaredClass>>,
    /// The other supertypes of all of them.
    above: Vec<(NameHash, Arc<DeclaredClass>)>,
    pub failures: Vec<Failure>,
}

impl<'a> Family<'a> {
    pub fn of(name: &'a [u8], resolver: &Resolver, index: &'a Index) -> Self {
        let names = index.with_subtypes(vec![name]);
        let classes: Vec<_> = names.iter().flat_map(|name| resolver.class(name)).collect();
        let mut seen: HashSet<_> = classes.iter().map(Arc::as_ptr).collect();
        let (mut above, mut failures) = (Vec::new(), Vec::new());
        for class in &classes {
            let hierarchy = resolver.hierarchy(class);
            let new = hierarchy.all.iter().filter(|class| seen.insert(Arc::as_ptr(class)));
            above.extend(new.map(|class| (NameHash::of(class.name()), Arc::clone(class))));
            // A subtype stays a subtype even if another of its supertypes is missing.
            let matters = |failure: &Failure| {
                class.name() == name || !matches!(failure, Failure::MissingClass(_))
            };
            failures.extend(hierarchy.failure.clone().filter(matters));
        }
        Self { names, classes, above, failures }
    }

    /// The keys of the uses that may reach a target through its class or a subtype.
    pub fn keys_within(&self, target: &Target) -> Vec<Key> {
        let class = NameHash::of(target.class_name());
        let subtypes = self.names.iter().skip(1).map(|name| NameHash::of(name));
        let owners = std::iter::once(class).chain(subtypes);
        match (target, target.member_name().map(NameHash::of)) {
            (Target::Class(_), _) => vec![class.mention(), class.owner()],
            (_, Some(name)) => owners.map(|owner| owner.member(name)).collect(),
            (_, None) => owners.map(NameHash::owner).collect(),
        }
    }

    /// The keys of the virtual calls that may reach a target through a supertype, each with that type.
    pub fn keys_above(&self, target: &Target) -> impl Iterator<Item = (Key, &Arc<DeclaredClass>)> {
        let name = match target {
            Target::Member(member) if member.is_virtual() => Some(NameHash::of(member.name())),
            _ => None,
        };
        self.above.iter().map_while(move |(hash, owner)| Some((hash.member(name?), owner)))
    }
}
