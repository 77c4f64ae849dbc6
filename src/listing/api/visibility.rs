//! Which classes outsiders can name.

use super::{ClassPath, Exposure};
use crate::classfile::Class;
use crate::classfile::attribute::{Attributes, InnerClass};
use crate::classfile::flags::{ACC_PROTECTED, ACC_PUBLIC, ACC_SYNTHETIC};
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

/// Only `InnerClasses` says that a nested class is static, protected or private.
pub fn declared_flags(class: &Class) -> u16 {
    own_row(class).map_or(class.access_flags, |row| row.access_flags)
}

pub fn is_accessible(flags: u16) -> bool {
    flags & (ACC_PUBLIC | ACC_PROTECTED) != 0 && flags & ACC_SYNTHETIC == 0
}

fn own_row(class: &Class) -> Option<&InnerClass> {
    let rows = class.attributes.inner_classes()?;
    rows.iter().find(|row| class.pool.name(row.inner_class) == class.name())
}

fn is_nameable(class: &Class, class_path: &dyn ClassPath, depth_left: usize) -> bool {
    let is_synthetic =
        class.access_flags & ACC_SYNTHETIC != 0 || class.attributes.synthetic().is_some();
    if is_synthetic
        || !is_accessible(declared_flags(class))
        || class_path.exposure(class.name()) == Exposure::Internal
    {
        return false;
    }
    match own_row(class) {
        None => true,
        Some(row) if !row.outer_class.is_present() || !row.inner_name.is_present() => false,
        Some(row) => class_path
            .find(class.pool.name(row.outer_class))
            .is_none_or(|outer| depth_left > 0 && is_nameable(&outer, class_path, depth_left - 1)),
    }
}
