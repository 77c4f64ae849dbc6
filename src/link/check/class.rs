//! Finds all that fails to link in one class.

use std::sync::Arc;

use foldhash::{HashSet, HashSetExt};

use crate::analysis::Method;
use crate::classfile::ReferenceKind::{self, PutField, PutStatic};
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::{ACC_ABSTRACT, ACC_FINAL, ACC_PROTECTED};
use crate::classfile::references::{MemberReference, Reference, Site, Usage};
use crate::classfile::{self, Class};
use crate::classpath::DeclaredClass;
use crate::link::rules::{Accessor, Fault, LinkageError, Linked, Linker, check_instantiation};

use super::subtypes::Subtypes;
use super::verification::ProtectedUse;

const LINKAGE_ERROR: &[u8] = b"java/lang/LinkageError";

pub struct ClassCheck<'a> {
    pub linker: &'a Linker<'a>,
    pub subtypes: &'a Subtypes,
    pub class: &'a Class,
    pub declared: &'a Arc<DeclaredClass>,
    pub protected_uses: Vec<ProtectedUse>,
    faults: Vec<(Site, Fault)>,
    /// Whether the class itself loads.
    is_loadable: bool,
    /// The references that link in any method, by where their texts lie in the pool. Most are used
    /// several times.
    known_to_link: HashSet<([*const u8; 3], ReferenceKind, bool, bool)>,
}

impl<'a> ClassCheck<'a> {
    /// Gives each fault with the place at which the JVM would meet it.
    pub fn run(
        linker: &'a Linker<'a>,
        subtypes: &'a Subtypes,
        class: &'a Class,
        declared: &'a Arc<DeclaredClass>,
    ) -> classfile::Result<Vec<(Site, Fault)>> {
        let loading_faults = linker.loading_faults(declared);
        let is_loadable = loading_faults.is_empty();
        let (protected_uses, faults) = Default::default();
        let known_to_link = HashSet::with_capacity(class.pool.constants.len() / 4);
        let mut check = Self {
            linker,
            subtypes,
            class,
            declared,
            protected_uses,
            faults,
            is_loadable,
            known_to_link,
        };
        if is_loadable && !declared.is(ACC_ABSTRACT) && !declared.is_interface() {
            let lacking = linker.unimplemented(declared);
            check.faults.extend(lacking.iter().map(|one| (Site::Header, one.fault())));
        }
        class.for_each_reference(|site, reference| {
            let Site::Method { position, offset: Some(offset) } = site else { return };
            if let Err(fault) = check.link(position, offset, &reference) {
                check.report_unless_caught(position, offset, fault);
            }
        })?;
        for position in 0..class.methods.len() {
            check.verify(position);
            check.link_lambdas(position);
        }
        check.faults.extend(loading_faults.into_iter().map(|fault| (Site::Header, fault)));
        Ok(check.faults)
    }

    pub fn method(&self, position: usize) -> Option<Method<'a>> {
        let member = &self.class.methods[position];
        Some(Method { class: self.class, member, code: member.attributes.code()? })
    }

    fn link(&mut self, position: usize, offset: u16, reference: &Reference) -> Linked<()> {
        let method = self.class.pool.utf8(self.class.methods[position].name);
        let from = Accessor::Class(self.declared, method);
        match reference {
            Reference::Member(member) => self.link_member(from, position, offset, member),
            Reference::Class { name, usage } => {
                use Usage::*;
                let is_resolved = matches!(
                    usage,
                    New | NewArray
                        | CheckCast
                        | InstanceOf
                        | Constant
                        | MethodType
                        | ArrayOwner
                        | Catch
                );
                if !is_resolved || self.is_unloadable_self(name) {
                    return Ok(());
                }
                let class = self.linker.link_class(from, name)?;
                if *usage == New { check_instantiation(&class) } else { Ok(()) }
            }
        }
    }

    fn link_member(
        &mut self,
        from: Accessor,
        position: usize,
        offset: u16,
        reference: &MemberReference,
    ) -> Linked<()> {
        let MemberReference { kind, is_interface, is_handle, owner, name, descriptor } = *reference;
        let key = ([owner, name, descriptor].map(<[u8]>::as_ptr), kind, is_interface, is_handle);
        if self.known_to_link.contains(&key) || self.is_unloadable_self(owner) {
            return Ok(());
        }
        let member = self.linker.link(from, reference)?;
        if member.is(ACC_PROTECTED) {
            self.note_protected_use(position, offset, reference, &member);
        }
        let is_final_write = matches!(kind, PutField | PutStatic) && member.is(ACC_FINAL);
        if !member.is(ACC_PROTECTED) && !is_final_write {
            self.known_to_link.insert(key);
        }
        Ok(())
    }

    /// A class that does not load gets one line at its header, and none for each use of itself.
    pub fn is_unloadable_self(&self, name: &[u8]) -> bool {
        !self.is_loadable && name == self.class.name()
    }

    pub fn report(&mut self, position: usize, offset: u16, fault: Fault) {
        self.faults.push((Site::Method { position, offset: Some(offset) }, fault));
    }

    pub fn report_unless_caught(&mut self, position: usize, offset: u16, fault: Fault) {
        if !matches!(fault, Fault::Throws { error, .. } if self.is_caught(position, offset, error))
        {
            self.report(position, offset, fault);
        }
    }

    /// Whether a handler expects this error. One for `Error` or `Throwable` does not count.
    fn is_caught(&self, position: usize, offset: u16, error: LinkageError) -> bool {
        let Some(method) = self.method(position) else { return false };
        let resolver = self.linker.resolver;
        let Ok(thrown) = resolver.class(format!("java/lang/{}", error.name()).as_bytes()) else {
            return false;
        };
        let hierarchy = resolver.hierarchy(&thrown);
        let handlers = method.code.exception_table.iter();
        handlers.filter(|handler| (handler.start_pc..handler.end_pc).contains(&offset)).any(
            |handler| {
                let caught = self.class.pool.name(handler.catch_type);
                let mut expecting =
                    hierarchy.superclasses().take_while(|class| class.name() != LINKAGE_ERROR);
                caught == LINKAGE_ERROR || expecting.any(|class| class.name() == caught)
            },
        )
    }
}
