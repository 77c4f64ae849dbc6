//! The resolution of fields and methods (JVMS 5.4.3.2 to 5.4.3.4). Access is not checked here.

use std::sync::Arc;

use super::{DeclaredClass, DeclaredMember, Failure, Hierarchy, OBJECT, Resolved, Resolver};
use crate::classfile::flags::{ACC_ABSTRACT, ACC_NATIVE, ACC_PUBLIC, ACC_STATIC, ACC_VARARGS};

impl Resolver {
    /// Field lookup. It finds what it can even if a supertype is missing.
    pub fn field(
        &self,
        class: &Arc<DeclaredClass>,
        name: &[u8],
        descriptor: &[u8],
    ) -> Resolved<DeclaredMember> {
        let hierarchy = self.hierarchy(class);
        let found = hierarchy.all.iter().find_map(|class| class.field(name, descriptor));
        found.ok_or_else(|| hierarchy.why_not_found())
    }

    /// Method lookup in a class or an interface. It finds what it can even if a supertype is missing.
    pub fn method(
        &self,
        class: &Arc<DeclaredClass>,
        name: &[u8],
        descriptor: &[u8],
    ) -> Resolved<DeclaredMember> {
        let declared = |class| {
            signature_polymorphic(class, name)
                .or_else(|| DeclaredClass::method(class, name, descriptor))
        };
        // The JVM finds a superclass's constructor too, but `invokespecial` then fails.
        match declared(class) {
            None if !name.starts_with(b"<") => {}
            own => return own.ok_or(Failure::NoSuchMember),
        }
        let hierarchy = self.hierarchy(class);
        let is_inherited = |method: &DeclaredMember| {
            !class.is_interface() || method.is(ACC_PUBLIC) && !method.is(ACC_STATIC)
        };
        let inherited = hierarchy.superclasses().skip(1).find_map(declared).filter(is_inherited);
        let found = inherited.or_else(|| {
            let candidates = self.maximally_specific(&hierarchy, name, descriptor);
            let mut concrete = candidates.iter().filter(|method| !method.is(ACC_ABSTRACT));
            // With no single default method, the JVM may take any.
            concrete.next().or(candidates.first()).cloned()
        });
        found.ok_or_else(|| hierarchy.why_not_found())
    }

    /// The maximally-specific superinterface methods: those that no subinterface declares again.
    pub fn maximally_specific(
        &self,
        hierarchy: &Hierarchy,
        name: &[u8],
        descriptor: &[u8],
    ) -> Vec<DeclaredMember> {
        let declared = hierarchy.interfaces().filter_map(|class| class.method(name, descriptor));
        let mut methods: Vec<_> = declared.filter(DeclaredMember::is_virtual).collect();
        if methods.len() > 1 {
            let mut hidden = foldhash::HashSet::default();
            for method in &methods {
                if !hidden.contains(&Arc::as_ptr(&method.class)) {
                    hidden.extend(self.hierarchy(&method.class).interfaces().map(Arc::as_ptr));
                }
            }
            methods.retain(|method| !hidden.contains(&Arc::as_ptr(&method.class)));
        }
        methods
    }
}

impl Hierarchy {
    fn why_not_found(&self) -> Failure {
        self.failure.clone().unwrap_or(Failure::NoSuchMember)
    }
}

/// The owner of a reference, unless that is an array type, which has the members of `Object`.
pub fn class_with_members_of(owner: &[u8]) -> &[u8] {
    if owner.starts_with(b"[") { OBJECT } else { owner }
}

/// The one method of this name, if it takes a call with any descriptor (JVMS 2.9.3).
fn signature_polymorphic(class: &Arc<DeclaredClass>, name: &[u8]) -> Option<DeclaredMember> {
    if !matches!(class.name(), b"java/lang/invoke/MethodHandle" | b"java/lang/invoke/VarHandle") {
        return None;
    }
    let mut methods = class.methods_named(name);
    methods.next().filter(|method| {
        methods.next().is_none()
            && method.is(ACC_NATIVE)
            && method.is(ACC_VARARGS)
            && method.descriptor().starts_with(b"([Ljava/lang/Object;)")
    })
}
