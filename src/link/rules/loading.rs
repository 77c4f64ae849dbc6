//! What the JVM checks when it loads a class (JVMS 5.3.5), and resolves a reference to one (5.4.3.1).

use std::sync::Arc;

use super::LinkageError::{IncompatibleClassChange, UnsupportedClassVersion};
use super::{Accessor, Cause, Fault, Linked, Linker, Subject};
use crate::classfile::PREVIEW_MINOR_VERSION;
use crate::classfile::flags::{ACC_FINAL, ACC_PUBLIC};
use crate::classpath::{DeclaredClass, DeclaredMember, MAJOR_VERSION_OFFSET};

/// From Java 12 on, a minor version is 0 or marks the use of preview features.
const FIRST_RELEASE_WITH_PREVIEWS: u16 = 12;

impl Linker<'_> {
    /// Loads the class of an internal name, and checks that `from` may use it.
    pub fn link_class(&self, from: Accessor, name: &[u8]) -> Linked<Arc<DeclaredClass>> {
        let class = self.load(name)?;
        from.check_class_access(&class)?;
        Ok(class)
    }

    /// Fails with the first fault that the JVM finds in the class or in a supertype.
    pub fn load(&self, name: &[u8]) -> Linked<Arc<DeclaredClass>> {
        if let Some(known) = self.loaded.read().get(name) {
            return known.clone();
        }
        let class = self.resolver.class(name).map_err(Fault::of_class);
        let loaded = class.and_then(|class| self.load_supertypes(&class).map(|()| class));
        self.loaded.write().insert(name.into(), loaded.clone());
        loaded
    }

    fn load_supertypes(&self, class: &Arc<DeclaredClass>) -> Linked<()> {
        let hierarchy = self.resolver.hierarchy(class);
        self.check_version(class)?;
        hierarchy.failure.clone().map_or(Ok(()), |failure| Err(Fault::of_class(failure)))?;
        hierarchy.all.iter().rev().try_for_each(|class| {
            let key = Arc::as_ptr(class).addr();
            if let Some(known) = self.derived.read().get(&key) {
                return known.clone();
            }
            let derived = self.own_faults(class).into_iter().next().map_or(Ok(()), Err);
            self.derived.write().insert(key, derived.clone());
            derived
        })
    }

    /// All that keeps a class from loading. The JVM would tell of one fault at a time.
    pub fn loading_faults(&self, class: &Arc<DeclaredClass>) -> Vec<Fault> {
        let Err(first) = self.load(class.name()) else { return Vec::new() };
        let supertypes = class.supertypes();
        let of_supertypes = supertypes.filter_map(|name| self.load(name).err());
        let mut faults = vec![first];
        for fault in of_supertypes.chain(self.own_faults(class)) {
            if !faults.contains(&fault) {
                faults.push(fault);
            }
        }
        faults
    }

    /// The faults of the class itself, beside those of its supertypes that are there.
    fn own_faults(&self, class: &Arc<DeclaredClass>) -> Vec<Fault> {
        let supertypes = class.supertypes();
        let supertypes = supertypes.filter_map(|name| self.resolver.class(name).ok());
        let derivations =
            supertypes.map(|above| check_derivation(Accessor::Class(class, &[]), &above));
        let checks = std::iter::once(self.check_version(class)).chain(derivations);
        let overridden = self.overridden_final_methods(class).into_iter().map(|method| {
            Fault::new(IncompatibleClassChange, Subject::declared(&method), Cause::Final)
        });
        checks.filter_map(Result::err).chain(overridden).collect()
    }

    /// A class that uses the previews of this very release passes, since an option enables them.
    fn check_version(&self, class: &DeclaredClass) -> Linked<()> {
        let release = class.major_version.saturating_sub(MAJOR_VERSION_OFFSET);
        let is_supported = match class.minor_version {
            _ if release > self.release => false,
            0 => true,
            PREVIEW_MINOR_VERSION if release == self.release => true,
            _ => release < FIRST_RELEASE_WITH_PREVIEWS,
        };
        if is_supported {
            return Ok(());
        }
        Err(Fault::new(
            UnsupportedClassVersion,
            Subject::class(class.name()),
            Cause::Version(release),
        ))
    }

    fn overridden_final_methods(&self, class: &Arc<DeclaredClass>) -> Vec<DeclaredMember> {
        let hierarchy = self.resolver.hierarchy(class);
        let inherited = hierarchy.superclasses().skip(1).flat_map(DeclaredClass::methods);
        let is_overridden = |other: &DeclaredMember| {
            let own = class.method(other.name(), other.descriptor());
            own.is_some_and(|own| self.resolver.can_override(&own, other))
        };
        inherited.filter(|method| method.is(ACC_FINAL) && is_overridden(method)).collect()
    }
}

/// Checks that `subtype` may extend or implement a class.
pub fn check_derivation(subtype: Accessor, supertype: &DeclaredClass) -> Linked<()> {
    let module_of = |class: &DeclaredClass| class.copy.root.module().map(std::ptr::from_ref);
    let is_permitted = |class: &Arc<DeclaredClass>| {
        supertype.permits(class.name())
            && module_of(class) == module_of(supertype)
            && (class.is(ACC_PUBLIC) || class.shares_package_with(supertype))
    };
    let cause = if supertype.is(ACC_FINAL) {
        Cause::Final
    } else if supertype.is_sealed() && !subtype.class().is_some_and(is_permitted) {
        Cause::Sealed
    } else {
        return subtype.check_class_access(supertype);
    };
    Err(Fault::new(IncompatibleClassChange, Subject::class(supertype.name()), cause))
}
