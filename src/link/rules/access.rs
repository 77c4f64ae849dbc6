//! Access control (JVMS 5.4.4).

use std::sync::Arc;

use super::{Cause, Fault, LinkageError, Linked, Linker, Subject};
use crate::classfile::flags::{ACC_PRIVATE, ACC_PROTECTED, ACC_PUBLIC, ACC_STATIC};
use crate::classpath::{DeclaredClass, DeclaredMember};

/// The code that makes a reference.
#[derive(Clone, Copy)]
pub enum Accessor<'a> {
    /// A class on the class path, in the method of this name.
    Class(&'a Arc<DeclaredClass>, &'a [u8]),
    /// A class in a package of its own, and in no module.
    Outsider,
    /// An outsider that extends the class which the reference names.
    OutsideSubclass,
}

impl<'a> Accessor<'a> {
    pub(super) fn class(self) -> Option<&'a Arc<DeclaredClass>> {
        match self {
            Self::Class(class, _) => Some(class),
            Self::Outsider | Self::OutsideSubclass => None,
        }
    }

    pub(super) fn shares_package_with(self, other: &DeclaredClass) -> bool {
        self.class().is_some_and(|class| class.shares_package_with(other))
    }

    pub fn check_class_access(self, class: &DeclaredClass) -> Linked<()> {
        let own_module = || self.class().and_then(|own| own.copy.root.module());
        let cause = match class.copy.root.module() {
            _ if self.shares_package_with(class) => return Ok(()),
            _ if !class.is(ACC_PUBLIC) => Cause::Access(0),
            Some(module) if !module.exports(class.package(), own_module()) => Cause::NotExported,
            _ => return Ok(()),
        };
        Err(Fault::new(LinkageError::IllegalAccess, Subject::class(class.name()), cause))
    }
}

impl Linker<'_> {
    /// Whether `from` may use a member through a reference that names the class `owner`.
    pub(super) fn may_access(
        &self,
        from: Accessor,
        owner: &Arc<DeclaredClass>,
        member: &DeclaredMember,
    ) -> Linked<bool> {
        if member.is(ACC_PUBLIC) {
            return Ok(true);
        }
        let Some(class) = from.class() else {
            return Ok(member.is(ACC_PROTECTED) && matches!(from, Accessor::OutsideSubclass));
        };
        if member.is(ACC_PRIVATE) {
            return Ok(Arc::ptr_eq(class, &member.class)
                || Arc::ptr_eq(&self.nest_host(class)?, &self.nest_host(&member.class)?));
        }
        let hierarchy = self.resolver.hierarchy(class);
        let is_related = || {
            hierarchy.includes(owner.name())
                || self.resolver.hierarchy(owner).includes(class.name())
        };
        // A missing superclass may be the link, and is a fault of its own.
        let may_inherit = || {
            hierarchy.failure.is_some()
                || hierarchy.includes(member.class.name())
                    && (member.is(ACC_STATIC) || is_related())
        };
        Ok(from.shares_package_with(&member.class) || member.is(ACC_PROTECTED) && may_inherit())
    }

    /// A class whose claim to a nest does not hold is its own host.
    fn nest_host(&self, class: &Arc<DeclaredClass>) -> Linked<Arc<DeclaredClass>> {
        Ok(match class.nest_host().map(|host| self.resolver.class(host)) {
            Some(Ok(host))
                if host.shares_package_with(class) && host.has_nest_member(class.name()) =>
            {
                host
            }
            Some(Err(failure)) if failure.is_trouble() => return Err(Fault::of_class(failure)),
            _ => Arc::clone(class),
        })
    }
}
