//! Which method a virtual call runs: overriding (JVMS 5.4.5), selection (5.4.6) and bridges.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{DeclaredClass, DeclaredMember, Resolver};
use crate::classfile::flags::{ACC_ABSTRACT, ACC_PROTECTED, ACC_PUBLIC};

pub enum Selection {
    /// It may be abstract, and a call then throws `AbstractMethodError`.
    Method(DeclaredMember),
    /// No class declares the method, and no interface has a default for it.
    None,
    /// Several interfaces have a default, and none is more specific than the others.
    Conflict(Vec<DeclaredMember>),
}

/// Compilers chain two or three bridges at most. More can only be a cycle.
const LONGEST_CHAIN: usize = 8;

impl Resolver {
    /// Whether `method` can override `other`. As in the specification, that does not say that its
    /// class is a subtype of the other's.
    pub fn can_override(&self, method: &DeclaredMember, other: &DeclaredMember) -> bool {
        let (name, descriptor) = (other.name(), other.descriptor());
        let is_open = |method: &DeclaredMember| method.is(ACC_PUBLIC | ACC_PROTECTED);
        let is_in_package =
            |method: &DeclaredMember| method.class.shares_package_with(&other.class);
        if !method.is_virtual()
            || !other.is_virtual()
            || (method.name(), method.descriptor()) != (name, descriptor)
        {
            return false;
        }
        if is_open(other) || is_in_package(method) {
            return true;
        }
        // Another package can override a package-private method only if a class in between, and in
        // the method's package, has made it public or protected.
        let hierarchy = self.hierarchy(&method.class);
        let is_other = |class: &&Arc<DeclaredClass>| Arc::ptr_eq(class, &other.class);
        let between = hierarchy.superclasses().skip(1).take_while(|class| !is_other(class));
        let mut openers = between.filter_map(|class| class.method(name, descriptor));
        hierarchy.superclasses().any(|class| is_other(&class))
            && openers
                .any(|opener| opener.is_virtual() && is_open(&opener) && is_in_package(&opener))
    }

    /// The method that a virtual call of `resolved` selects for an object of the class `receiver`.
    pub fn select(&self, receiver: &Arc<DeclaredClass>, resolved: &DeclaredMember) -> Selection {
        if !resolved.is_virtual() {
            return Selection::Method(resolved.clone());
        }
        let (hierarchy, name, descriptor) =
            (self.hierarchy(receiver), resolved.name(), resolved.descriptor());
        let mut declared =
            hierarchy.superclasses().filter_map(|class| class.method(name, descriptor));
        if let Some(method) = declared.find(|method| self.can_override(method, resolved)) {
            return Selection::Method(method);
        }
        let mut defaults = self.maximally_specific(&hierarchy, name, descriptor);
        defaults.retain(|method| !method.is(ACC_ABSTRACT));
        match defaults.len() {
            0 => Selection::None,
            1 => Selection::Method(defaults.remove(0)),
            _ => Selection::Conflict(defaults),
        }
    }

    /// The methods that such a call passes through: any bridges, and last the one with the code.
    pub fn dispatch(
        &self,
        receiver: &Arc<DeclaredClass>,
        resolved: &DeclaredMember,
    ) -> SmallVec<DeclaredMember, 2> {
        let select = |method: &DeclaredMember| match self.select(receiver, method) {
            Selection::Method(selected) => Some(selected),
            Selection::None | Selection::Conflict(_) => None,
        };
        let bridged = |bridge: &DeclaredMember| {
            let call = bridge.bridge_call()?;
            let called =
                self.method(&self.class(call.owner).ok()?, bridge.name(), call.descriptor).ok()?;
            if call.is_virtual { select(&called).or(Some(called)) } else { Some(called) }
        };
        std::iter::successors(select(resolved), bridged).take(LONGEST_CHAIN).collect()
    }
}
