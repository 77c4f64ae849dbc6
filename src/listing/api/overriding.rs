//! Which members of hidden supertypes a class does not inherit, as a nearer one replaces them.

use std::collections::{HashMap, HashSet};

use crate::classfile::attribute::{Attributes, InnerClass, is_synthetic};
use crate::classfile::flags::*;
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;
use crate::classfile::{Class, Member};

/// A method's name and descriptor, by which the JVM links to it.
pub type Link<'a> = (&'a [u8], &'a [u8]);

/// What two members have in common if one overrides or hides the other.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key<'a> {
    Field(&'a [u8]),
    /// The simple name.
    Class(&'a [u8]),
    /// The name and the descriptors of the parameters.
    Method(&'a [u8], &'a [u8]),
}

impl<'a> Key<'a> {
    pub fn of_method(class: &'a Class, method: &Member) -> Self {
        let (name, descriptor) = class.name_and_descriptor(method);
        Self::Method(name, &descriptor[..memchr::memrchr(b')', descriptor).unwrap_or(0)])
    }
}

/// The members of a class and its hidden supertypes. A class is known by its position among them.
pub struct Overriding<'a> {
    classes: &'a [&'a Class],
    /// Whether the class of the first index is a subtype of that of the second.
    extends: Vec<Vec<bool>>,
    declarers: HashMap<Key<'a>, Vec<usize>>,
    /// The methods of the hidden supertypes that are not synthetic.
    written: HashSet<Link<'a>>,
}

impl<'a> Overriding<'a> {
    pub fn new(classes: &'a [&'a Class]) -> Self {
        let mut overriding = Self {
            classes,
            extends: Vec::new(),
            declarers: HashMap::new(),
            written: HashSet::new(),
        };
        // Most classes have no hidden supertype, and need no index.
        if classes.len() > 1 {
            overriding.extends = subtype_relation(classes);
            (0..classes.len()).for_each(|position| overriding.index(position));
        }
        overriding
    }

    fn index(&mut self, position: usize) {
        let class = self.classes[position];
        let mut declare = |key| {
            let declarers = self.declarers.entry(key).or_default();
            if declarers.last() != Some(&position) {
                declarers.push(position);
            }
        };
        class.fields.iter().for_each(|field| declare(Key::Field(class.pool.utf8(field.name))));
        member_classes(class).for_each(|row| declare(Key::Class(class.pool.utf8(row.inner_name))));
        for method in declared_methods(class).filter(|method| is_inheritable(class, method)) {
            declare(Key::of_method(class, method));
            if position > 0 && !is_synthetic(method.access_flags, &method.attributes) {
                self.written.insert(class.name_and_descriptor(method));
            }
        }
    }

    /// Whether the source of a hidden supertype declares this method.
    pub fn is_written(&self, link: Link<'a>) -> bool {
        self.written.contains(&link)
    }

    /// Whether a nearer member replaces this one of the class at `owner`.
    pub fn is_replaced(&self, owner: usize, key: Key<'a>) -> bool {
        // A method of a class wins over that of any interface.
        let loses_to_classes = matches!(key, Key::Method(..)) && is_interface(self.classes[owner]);
        let wins = |&other: &usize| {
            other != owner && self.extends[other][owner]
                || loses_to_classes && !is_interface(self.classes[other])
        };
        owner > 0 && self.declarers.get(&key).is_some_and(|declarers| declarers.iter().any(wins))
    }
}

/// The transitive closure of `extends` and `implements`, by Warshall's algorithm.
fn subtype_relation(classes: &[&Class]) -> Vec<Vec<bool>> {
    let positions: HashMap<_, _> = classes.iter().map(|class| class.name()).zip(0..).collect();
    let mut extends = vec![vec![false; classes.len()]; classes.len()];
    for (row, class) in extends.iter_mut().zip(classes) {
        let direct = supertype_names(class).filter_map(|name| positions.get(name));
        direct.for_each(|&position: &usize| row[position] = true);
    }
    for middle in 0..classes.len() {
        let above = extends[middle].clone();
        for row in extends.iter_mut().filter(|row| row[middle]) {
            row.iter_mut().zip(&above).for_each(|(cell, is_above)| *cell |= is_above);
        }
    }
    extends
}

/// The internal names of the direct supertypes, the superclass first.
pub fn supertype_names(class: &Class) -> impl Iterator<Item = &[u8]> {
    let superclass = class.super_class.is_present().then(|| class.pool.name(class.super_class));
    superclass.into_iter().chain(class.interfaces.iter().map(|&index| class.pool.name(index)))
}

pub fn is_interface(class: &Class) -> bool {
    class.access_flags & ACC_INTERFACE != 0
}

pub fn is_inheritable(class: &Class, method: &Member) -> bool {
    let stays_in_interface =
        is_interface(class) && method.access_flags & (ACC_STATIC | ACC_PRIVATE) != 0;
    !stays_in_interface && !class.pool.utf8(method.name).starts_with(b"<")
}

/// The `InnerClasses` rows of the classes that are members of this one.
pub fn member_classes(class: &Class) -> impl Iterator<Item = &InnerClass> {
    let rows = class.attributes.inner_classes().into_iter().flatten();
    rows.filter(|row| {
        row.inner_name.is_present() && class.pool.name(row.outer_class) == class.name()
    })
}

/// The methods of a class, without those that only stand in for an inherited one.
pub fn declared_methods(class: &Class) -> impl Iterator<Item = &Member> {
    class.methods.iter().filter(|method| !only_opens_inherited(class, method))
}

/// javac bridges each public method of a hidden superclass. Any other bridge marks an override.
fn only_opens_inherited(class: &Class, method: &Member) -> bool {
    let code = (method.access_flags & ACC_BRIDGE != 0).then(|| method.attributes.code()).flatten();
    code.iter().flat_map(|code| &code.bytecode.instructions).any(|instruction| {
        match instruction.operand {
            Operand::Pool { index, .. } if instruction.opcode == Opcode::InvokeSpecial => {
                let called = class.pool.get(index).member();
                called.map(|called| class.pool.name_and_type(called.name_and_type))
                    == Some(class.name_and_descriptor(method))
            }
            _ => false,
        }
    })
}
