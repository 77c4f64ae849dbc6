//! The part of verification that depends on other classes (JVMS 4.10.1.2 and 4.10.1.8).
//!
//! The verifier runs before any code of the class, so no `try` in the class can catch its errors.

use super::class::ClassCheck;
use crate::analysis::{self, Analysis, Assumption, STACK_MAP_MAJOR_VERSION, Type};
use crate::classfile::ReferenceKind::{GetField, InvokeSpecial, InvokeVirtual, PutField};
use crate::classfile::descriptor::{Element, FieldType, MethodDescriptor};
use crate::classfile::flags::ACC_PROTECTED;
use crate::classfile::references::MemberReference;
use crate::classpath::DeclaredMember;
use crate::link::rules::{Cause, Fault, LinkageError, Linked, Subject};

/// A use of an inherited protected member of another package. Its receiver must be of this class.
pub struct ProtectedUse {
    position: usize,
    offset: u16,
    /// How many values are above the receiver on the stack.
    above: usize,
    fault: Fault,
}

impl ClassCheck<'_> {
    /// `member` is protected.
    pub fn note_protected_use(
        &mut self,
        position: usize,
        offset: u16,
        reference: &MemberReference,
        member: &DeclaredMember,
    ) {
        let MemberReference { kind, owner, name, descriptor, .. } = *reference;
        if reference.is_handle || member.class.shares_package_with(self.declared) {
            return;
        }
        let above = match (kind, name) {
            (GetField, _) => 0,
            (PutField, _) => 1,
            (InvokeVirtual, _) | (InvokeSpecial, b"<init>") => parameter_count(descriptor),
            _ => return,
        };
        let hierarchy = self.linker.resolver.hierarchy(self.declared);
        if hierarchy.superclasses().skip(1).any(|superclass| superclass.name() == owner) {
            let subject = Subject::member(owner, name, descriptor);
            let fault = Fault::new(LinkageError::Verify, subject, Cause::Access(ACC_PROTECTED));
            self.protected_uses.push(ProtectedUse { position, offset, above, fault });
        }
    }

    pub fn verify(&mut self, position: usize) {
        let Some(method) = self.method(position) else { return };
        let mut faults = self.verify_with(position, Analysis::of(method));
        // The JVM gives a class of Java 6 a second chance, without its stack map.
        if self.class.major_version == STACK_MAP_MAJOR_VERSION && faults.iter().any(is_verify_error)
        {
            faults = self.verify_with(position, Analysis::inferred(method));
        }
        faults.into_iter().for_each(|(offset, fault)| self.report(position, offset, fault));
    }

    fn verify_with(
        &mut self,
        position: usize,
        analysis: analysis::Result<Analysis>,
    ) -> Vec<(u16, Fault)> {
        let checked = analysis.and_then(|analysis| self.check_types(position, &analysis));
        checked.unwrap_or_else(|error| {
            let (name, descriptor) = self.class.name_and_descriptor(&self.class.methods[position]);
            let subject = Subject::member(self.class.name(), name, descriptor);
            vec![match error {
                analysis::Error::Unverifiable { offset, .. } => {
                    (offset, Fault::new(LinkageError::Verify, subject, Cause::Unverifiable))
                }
                analysis::Error::TooComplex => {
                    (0, Fault::Trouble(format!("{subject}: {error}").into()))
                }
            }]
        })
    }

    fn check_types(
        &mut self,
        position: usize,
        analysis: &Analysis,
    ) -> analysis::Result<Vec<(u16, Fault)>> {
        let mut faults = Vec::new();
        for assumption in &analysis.assumptions {
            faults.extend(
                self.check_assumption(assumption).err().map(|fault| (assumption.offset, fault)),
            );
        }
        // The uses are in the order of the methods and of their code.
        let first = self.protected_uses.partition_point(|one| one.position < position);
        let uses = self.protected_uses[first..].iter().take_while(|one| one.position == position);
        let mut uses = uses.peekable();
        if uses.peek().is_some() {
            analysis.for_each_instruction(|instruction, frame| {
                while let Some(one) = uses.next_if(|one| one.offset <= instruction.at) {
                    let receiver = frame.peek(one.above).filter(|_| one.offset == instruction.at);
                    if receiver.is_some_and(|receiver| !self.is_own_instance(receiver)) {
                        faults.push((one.offset, one.fault.clone()));
                    }
                }
            })?;
        }
        self.check_interface_calls(position, analysis);
        Ok(faults)
    }

    /// The verifier loads both classes, unless the wanted one is an interface, which admits anything.
    fn check_assumption(&self, assumption: &Assumption) -> Linked<()> {
        let Assumption { class, used_as, .. } = *assumption;
        if self.is_unloadable_self(used_as)
            || self.linker.load(used_as)?.is_interface()
            || self.is_unloadable_self(class)
        {
            return Ok(());
        }
        if self.linker.resolver.hierarchy(&self.linker.load(class)?).includes(used_as) {
            return Ok(());
        }
        Err(Fault::new(LinkageError::Verify, Subject::class(class), Cause::NoSubtype))
    }

    /// A class that does not load passes, since that is a fault of its own.
    fn is_own_instance(&self, receiver: &Type) -> bool {
        let is_own = |one: &FieldType| match (one.dimensions, one.element) {
            (0, Element::Class(name)) => self.linker.load(name).ok().is_none_or(|class| {
                self.linker.resolver.hierarchy(&class).includes(self.class.name())
            }),
            // Old compilers name `Object` as the owner of an array's public `clone`.
            _ => true,
        };
        let is_this = *receiver == Type::UninitializedThis;
        receiver.references().map_or(is_this, |all| all.iter().all(is_own))
    }
}

pub fn parameter_count(descriptor: &[u8]) -> usize {
    MethodDescriptor::parse(descriptor).map_or(0, |method| method.parameter_count)
}

fn is_verify_error((_, fault): &(u16, Fault)) -> bool {
    matches!(fault, Fault::Throws { error: LinkageError::Verify, .. })
}
