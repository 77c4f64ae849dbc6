//! The linking exceptions of the instructions that use a field or method (JVMS 6.5), and of the
//! method handles that behave like them (JVMS 5.4.3.5).

use std::sync::Arc;

use super::LinkageError::{self, *};
use super::{Accessor, Cause, Fault, Linked, Linker, Subject};
use crate::classfile::ReferenceKind::*;
use crate::classfile::flags::{ACC_ABSTRACT, ACC_FINAL, ACC_INTERFACE, ACC_PROTECTED, ACC_STATIC};
use crate::classfile::references::MemberReference;
use crate::classpath::{DeclaredClass, DeclaredMember, class_with_members_of};

/// From Java 9 on, only an initializer may write a final field.
const STRICT_FINAL_MAJOR_VERSION: u16 = 53;

impl Linker<'_> {
    /// Links a reference, and the class that it names.
    pub fn link(&self, from: Accessor, reference: &MemberReference) -> Linked<DeclaredMember> {
        let owner = self.link_class(from, class_with_members_of(reference.owner))?;
        self.link_member(from, &owner, reference)
    }

    /// Links a reference whose class is `owner`. A supertype that is missing counts as empty.
    pub fn link_member(
        &self,
        from: Accessor,
        owner: &Arc<DeclaredClass>,
        reference: &MemberReference,
    ) -> Linked<DeclaredMember> {
        let MemberReference { kind, name, descriptor, .. } = *reference;
        let fault = |error: LinkageError, cause| {
            Fault::new(error, Subject::member(reference.owner, name, descriptor), cause)
        };
        let (found, if_missing) = if kind.is_field_access() {
            (self.resolver.field(owner, name, descriptor), NoSuchField)
        } else if reference.is_interface == owner.is_interface() {
            (self.resolver.method(owner, name, descriptor), NoSuchMethod)
        } else {
            return Err(fault(IncompatibleClassChange, Cause::WrongKind));
        };
        let member = found.map_err(|failure| match failure.is_trouble() {
            true => Fault::of_class(failure),
            false => fault(if_missing, Cause::Missing),
        })?;
        // A subclass may call a protected constructor, but not to create another object.
        let is_foreign_new = kind == NewInvokeSpecial
            && member.is(ACC_PROTECTED)
            && !from.shares_package_with(owner);
        let is_array_clone = reference.owner.starts_with(b"[") && name == b"clone";
        if is_foreign_new || !is_array_clone && !self.may_access(from, owner, &member)? {
            return Err(fault(IllegalAccess, Cause::Access(member.access_flags())));
        }
        if member.is(ACC_STATIC) != matches!(kind, GetStatic | PutStatic | InvokeStatic) {
            let cause = if member.is(ACC_STATIC) { Cause::Static } else { Cause::NotStatic };
            return Err(fault(IncompatibleClassChange, cause));
        }
        match kind {
            PutField | PutStatic
                if member.is(ACC_FINAL) && !may_write(from, reference, &member) =>
            {
                Err(fault(IllegalAccess, Cause::Final))
            }
            NewInvokeSpecial => check_instantiation(owner).map(|()| member),
            InvokeSpecial if member.is_virtual() => {
                let start = self.start_of_super_call(from, owner);
                match self.fault_of_super_call(&start, &member) {
                    Some((error, cause)) => Err(fault(error, cause)),
                    None => Ok(member),
                }
            }
            _ => Ok(member),
        }
    }

    /// `super.f()` looks in the direct superclass first, whichever superclass it names.
    fn start_of_super_call(
        &self,
        from: Accessor,
        owner: &Arc<DeclaredClass>,
    ) -> Arc<DeclaredClass> {
        let caller =
            from.class().filter(|class| !owner.is_interface() && !Arc::ptr_eq(class, owner));
        let superclass = caller.and_then(|class| self.load(class.superclass()?).ok());
        let is_below_owner = |class: &_| self.resolver.hierarchy(class).includes(owner.name());
        superclass.filter(is_below_owner).unwrap_or_else(|| Arc::clone(owner))
    }
}

/// Whether an instruction or handle may write a field that is final.
fn may_write(from: Accessor, reference: &MemberReference, field: &DeclaredMember) -> bool {
    let Accessor::Class(class, method) = from else { return false };
    let initializer: &[u8] = if field.is(ACC_STATIC) { b"<clinit>" } else { b"<init>" };
    !reference.is_handle
        && Arc::ptr_eq(class, &field.class)
        && (method == initializer || class.major_version < STRICT_FINAL_MAJOR_VERSION)
}

/// Checks that `new` can create an instance of a class.
pub fn check_instantiation(class: &DeclaredClass) -> Linked<()> {
    if class.is(ACC_ABSTRACT | ACC_INTERFACE) {
        return Err(Fault::new(Instantiation, Subject::class(class.name()), Cause::Abstract));
    }
    Ok(())
}
