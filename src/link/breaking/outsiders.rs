//! What a compiler lets code outside a library do, which is less than what the JVM would link.

use std::sync::Arc;

use crate::classfile::Class;
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::{ACC_ENUM, ACC_FINAL, ACC_PROTECTED, ACC_PUBLIC, ACC_SYNTHETIC};
use crate::classpath::{DeclaredClass, DeclaredMember, declarations_of};
use crate::link::rules::{Accessor, check_derivation};
use crate::listing::api::is_compiler_internal;

/// A class that cannot be read again counts as usable, so that no change is missed.
pub fn declarations(class: &DeclaredClass) -> Option<Arc<Class>> {
    declarations_of(&class.copy.file, None).ok()?.found()
}

/// A synthetic constructor does not count: Kotlin gives one to each sealed class.
pub fn can_be_extended(class: &Arc<DeclaredClass>) -> bool {
    let mut constructors = class.methods_named(b"<init>").filter(|one| !one.is(ACC_SYNTHETIC));
    check_derivation(Accessor::OutsideSubclass, class).is_ok()
        && !class.is(ACC_ENUM)
        && (class.is_interface() || constructors.any(|one| one.is(ACC_PUBLIC | ACC_PROTECTED)))
}

/// A compiler copies the value of a constant (JLS 13.1), and never calls the body of a lambda or the
/// like in another library.
pub fn can_be_linked_to(member: &DeclaredMember) -> bool {
    let Some(class) = declarations(&member.class) else { return true };
    let table = if member.is_field() { &class.fields } else { &class.methods };
    table.get(member.position()).is_none_or(|declared| {
        let is_constant = member.is(ACC_FINAL) && declared.attributes.constant_value().is_some();
        !is_constant && !is_compiler_internal(&class, declared)
    })
}
