//! What a class gets from the supertypes that outsiders can name, and from all above them.

use std::collections::HashSet;
use std::sync::Arc;

use super::ClassPath;
use super::overriding::{Link, is_interface, supertype_names};
use super::supertypes::Supertypes;
use crate::classfile::Class;
use crate::classfile::flags::*;
use crate::limits;
use crate::listing::types::OBJECT;

/// The language fixes what these declare, so they need not be in the source.
const KNOWN_TYPES: [&[u8]; 3] = [OBJECT, b"java/io/Serializable", b"java/lang/Cloneable"];

/// The methods of `Object` that can be overridden, with their access.
const OBJECT_METHODS: [(Link, u16); 4] = [
    ((b"clone", b"()Ljava/lang/Object;"), ACC_PROTECTED),
    ((b"equals", b"(Ljava/lang/Object;)Z"), ACC_PUBLIC),
    ((b"hashCode", b"()I"), ACC_PUBLIC),
    ((b"toString", b"()Ljava/lang/String;"), ACC_PUBLIC),
];

/// The nameable supertypes of a class, with all of their own supertypes.
pub struct Ancestors {
    classes: Vec<Arc<Class>>,
    names: HashSet<Vec<u8>>,
    /// Whether a superclass is not in the source, or is too far away to be read.
    pub lacks_superclass: bool,
    /// The same for any supertype.
    pub lacks_any: bool,
}

impl Ancestors {
    pub fn of(supertypes: &Supertypes, class_path: &dyn ClassPath) -> Self {
        let (classes, names) = Default::default();
        let mut found = Self { classes, names, lacks_superclass: false, lacks_any: false };
        let mut pending = supertypes.nameable.clone();
        while let Some((name, is_class)) = pending.pop() {
            if KNOWN_TYPES.contains(&&name[..]) || !found.names.insert(name.clone()) {
                continue;
            }
            let has_room = found.classes.len() < limits::RELATED_CLASSES;
            let Some(class) = has_room.then(|| class_path.find(&name)).flatten() else {
                found.lacks_superclass |= is_class;
                found.lacks_any = true;
                continue;
            };
            let above = supertype_names(&class).enumerate();
            pending
                .extend(above.map(|(position, name)| (name.to_vec(), is_class && position == 0)));
            found.classes.push(class);
        }
        found
    }

    pub fn contains(&self, class: &Class) -> bool {
        self.names.contains(class.name())
    }

    /// Those of `wanted` that a superclass declares as public methods.
    pub fn in_superclasses<'a>(&self, wanted: &[Link<'a>]) -> HashSet<Link<'a>> {
        declared(self.classes.iter().filter(|class| !is_interface(class)), ACC_PUBLIC, wanted)
    }

    /// Those of `wanted` that any of the supertypes declares as public or protected methods.
    pub fn in_any<'a>(&self, wanted: &[Link<'a>]) -> HashSet<Link<'a>> {
        declared(self.classes.iter(), ACC_PUBLIC | ACC_PROTECTED, wanted)
    }
}

/// Those of `wanted` that `Object` or one of `classes` declares as instance methods with `access`.
fn declared<'a, 'c>(
    classes: impl Iterator<Item = &'c Arc<Class>>,
    access: u16,
    wanted: &[Link<'a>],
) -> HashSet<Link<'a>> {
    let mut wanted = wanted.to_vec();
    wanted.sort_unstable();
    let methods = classes.flat_map(|class| {
        class.methods.iter().map(|method| (class.name_and_descriptor(method), method.access_flags))
    });
    let methods = methods.chain(OBJECT_METHODS);
    let inherited = methods.filter(|(_, flags)| flags & access != 0 && flags & ACC_STATIC == 0);
    let positions =
        inherited.filter_map(|(link, _)| wanted.binary_search_by(|other| other.cmp(&link)).ok());
    positions.map(|position| wanted[position]).collect()
}
