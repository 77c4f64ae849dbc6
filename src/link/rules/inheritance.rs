//! The inherited methods that a call cannot run, because selection fails (JVMS 5.4.6).

use std::sync::Arc;

use foldhash::HashSet;

use super::LinkageError::{self, *};
use super::{Cause, Fault, Linker, Subject};
use crate::classfile::flags::{ACC_ABSTRACT, ACC_PUBLIC};
use crate::classpath::{DeclaredClass, DeclaredMember, OBJECT, Selection};

/// A method for which a class has no code that a call could run.
pub struct Unimplemented {
    pub method: DeclaredMember,
    error: LinkageError,
    cause: Cause,
}

impl Unimplemented {
    pub fn fault(&self) -> Fault {
        Fault::new(self.error, Subject::declared(&self.method), self.cause)
    }
}

impl Linker<'_> {
    /// What an instance of `class` lacks, or one of an empty class that extends or implements it.
    /// Of the methods with one name and descriptor, this gives the nearest.
    pub fn unimplemented(&self, class: &Arc<DeclaredClass>) -> Vec<Unimplemented> {
        let (hierarchy, mut lacking) = (self.resolver.hierarchy(class), Vec::new());
        let supertypes =
            hierarchy.all.iter().filter(|above| above.is(ACC_ABSTRACT) || above.is_interface());
        for method in supertypes.flat_map(DeclaredClass::methods) {
            if method.is_virtual() && (method.is(ACC_ABSTRACT) || method.class.is_interface()) {
                let fault = self.fault_of_virtual_call(class, &method);
                lacking.extend(fault.map(|(error, cause)| Unimplemented { method, error, cause }));
            }
        }
        let mut seen = HashSet::default();
        lacking.retain(|one| seen.insert([one.method.name(), one.method.descriptor()].concat()));
        lacking
    }

    /// Why a virtual call of `method` fails on an instance of `class`, or of an empty subclass.
    fn fault_of_virtual_call(
        &self,
        class: &Arc<DeclaredClass>,
        method: &DeclaredMember,
    ) -> Option<(LinkageError, Cause)> {
        // A class that implements an interface gets the methods of `Object` before any default.
        let object = class.is_interface().then(|| self.resolver.class(OBJECT).ok()).flatten();
        let object =
            object.filter(|object| object.method(method.name(), method.descriptor()).is_some());
        match self.resolver.select(object.as_ref().unwrap_or(class), method) {
            Selection::Method(selected)
                if method.class.is_interface() && !selected.is(ACC_PUBLIC) =>
            {
                Some((IllegalAccess, Cause::Access(selected.access_flags())))
            }
            selection => fault_of(&selection),
        }
    }

    /// Why `invokespecial` finds no code for `method` when it starts to look in `class`.
    pub(super) fn fault_of_super_call(
        &self,
        class: &Arc<DeclaredClass>,
        method: &DeclaredMember,
    ) -> Option<(LinkageError, Cause)> {
        fault_of(&self.resolver.select(class, method))
    }
}

fn fault_of(selection: &Selection) -> Option<(LinkageError, Cause)> {
    match selection {
        Selection::Method(selected) if !selected.is(ACC_ABSTRACT) => None,
        Selection::Method(_) | Selection::None => Some((AbstractMethod, Cause::Abstract)),
        Selection::Conflict(_) => Some((IncompatibleClassChange, Cause::ConflictingDefaults)),
    }
}
