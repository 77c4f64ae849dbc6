//! Package-private abstract methods, which no subclass in another package can implement.

use std::collections::HashMap;

use super::ClassPath;
use super::erasure::Erasures;
use super::lines::Lines;
use super::member_line;
use super::overriding::{Key, declared_methods};
use super::visibility::is_accessible;
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::*;
use crate::classfile::{Class, Error};
use crate::limits;
use crate::listing::Style;
use crate::listing::text::Text;
use crate::listing::types::OBJECT;

/// Adds those that the class declares or inherits, if outsiders could otherwise extend it.
pub fn add(class: &Class, class_path: &dyn ClassPath, lines: &mut Lines) -> Result<(), Error> {
    if !invites_subclasses(class) {
        return Ok(());
    }
    let superclass = |class: &Class| {
        let name = class.pool.name(class.super_class);
        (class.super_class.is_present() && name != OBJECT).then(|| class_path.find(name))?
    };
    let superclasses = std::iter::successors(superclass(class), |class| superclass(class));
    let superclasses: Vec<_> = superclasses.take(limits::RELATED_CLASSES).collect();
    let from_top: Vec<_> = superclasses.iter().rev().map(|class| &**class).chain([class]).collect();

    let mut unimplemented = HashMap::new();
    for (position, owner) in from_top.iter().enumerate() {
        for method in declared_methods(owner) {
            if method.access_flags & (ACC_ABSTRACT | ACC_PUBLIC | ACC_PROTECTED) == ACC_ABSTRACT {
                unimplemented.insert(Key::of_method(owner, method), (position, method));
            } else if !unimplemented.is_empty() {
                unimplemented.remove(&Key::of_method(owner, method));
            }
        }
    }
    let mut texts = HashMap::new();
    for (position, method) in unimplemented.into_values() {
        let text = texts
            .entry(position)
            .or_insert_with(|| Text::new(from_top[position], Style::default(), Vec::new()));
        // Outsiders cannot call the method, so its generics do not matter.
        text.erases = true;
        lines.add(member_line::method(text, &Erasures::default(), method, false))?;
    }
    texts.into_values().try_for_each(|text| text.finish().map(drop))
}

/// Whether the class is abstract, not sealed, and has a constructor that outsiders can call.
fn invites_subclasses(class: &Class) -> bool {
    class.access_flags & (ACC_ABSTRACT | ACC_INTERFACE) == ACC_ABSTRACT
        && class.attributes.permitted_subclasses().is_none()
        && class.methods.iter().any(|method| {
            class.pool.utf8(method.name) == b"<init>" && is_accessible(method.access_flags, false)
        })
}
