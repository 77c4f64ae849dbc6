//! Which classes outsiders can name.

use super::{ClassPath, Exposure};
use crate::classfile::Class;
use crate::classfile::attribute::is_synthetic;
use crate::classfile::attribute::{Attributes, InnerClass};
use crate::classfile::flags::*;
use crate::limits;
use crate::listing::declaration::is_module;

/// Whether the api view has a file for the class.
pub fn is_shown(class: &Class, class_path: &dyn ClassPath) -> bool {
    match class.attributes.module().filter(|_| is_module(class)) {
        Some(module) => module.exported().next().is_some() || module.passed_on().next().is_some(),
        None => is_nameable(class, class_path, limits::RELATED_CLASSES),
    }
}

/// A class from elsewhere cannot be checked, and counts as nameable.
pub fn can_name(name: &[u8], class_path: &dyn ClassPath) -> bool {
    class_path.find(name).is_none_or(|class| is_shown(&class, class_path))
}

/// The flags of the class as outsiders see it.
pub fn declared_flags(class: &Class) -> u16 {
    flags_with_row(class, class.own_row())
}

fn flags_with_row(class: &Class, row: Option<&InnerClass>) -> u16 {
    // Only `InnerClasses` says that a nested class is static, protected or private.
    let mut flags = row.map_or(class.access_flags, |row| row.access_flags);
    // The JVM checks the header and javac checks the row, so the stricter of the two counts.
    flags |= class.access_flags & (ACC_FINAL | ACC_ABSTRACT);
    if class.access_flags & ACC_PUBLIC == 0 {
        flags &= !(ACC_PUBLIC | ACC_PROTECTED);
    }
    // Only its own constants can extend an enum, whatever flags their bodies give it.
    if is_enum(class) { flags & !ACC_ABSTRACT | ACC_FINAL } else { flags }
}

pub fn is_enum(class: &Class) -> bool {
    class.access_flags & ACC_ENUM != 0 && class.pool.name(class.super_class) == b"java/lang/Enum"
}

pub fn is_final(class: &Class) -> bool {
    class.access_flags & ACC_FINAL != 0 || is_enum(class)
}

/// Whether outsiders can use a member with these flags. A protected one takes a subclass.
pub fn is_accessible(flags: u16, in_final_class: bool) -> bool {
    flags & ACC_PUBLIC != 0 || flags & ACC_PROTECTED != 0 && !in_final_class
}

/// How outsiders could name a class, as far as the class itself tells.
pub enum Naming<'a> {
    Never,
    TopLevel,
    Member { outer: &'a [u8], flags: u16 },
}

impl<'a> Naming<'a> {
    pub fn of(class: &'a Class) -> Self {
        let row = class.own_row();
        let flags = flags_with_row(class, row);
        if is_synthetic(flags | class.access_flags, &class.attributes)
            || !is_accessible(flags, false)
        {
            return Self::Never;
        }
        match row {
            None => Self::TopLevel,
            Some(row) if !row.outer_class.is_present() || !row.inner_name.is_present() => {
                Self::Never
            }
            Some(row) => Self::Member { outer: class.pool.name(row.outer_class), flags },
        }
    }
}

fn is_nameable(class: &Class, class_path: &dyn ClassPath, depth_left: usize) -> bool {
    let is_internal = || class_path.exposure(class.name()) == Exposure::Internal;
    match Naming::of(class) {
        Naming::Never => false,
        _ if is_internal() => false,
        Naming::TopLevel => true,
        Naming::Member { outer, flags } => class_path.find(outer).is_none_or(|outer| {
            let is_outer_final = is_final(&outer);
            let through_outer =
                || depth_left > 0 && is_nameable(&outer, class_path, depth_left - 1);
            let through_subclass = || {
                !is_outer_final && class_path.nameable_classes(class.name()).contains(class.name())
            };
            is_accessible(flags, is_outer_final) && (through_outer() || through_subclass())
        }),
    }
}
