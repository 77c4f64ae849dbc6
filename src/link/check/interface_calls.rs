//! Calls through an interface that the receiver does not implement. The verifier lets them pass, and
//! they fail when they run.

use foldhash::HashSet;

use super::class::ClassCheck;
use super::verification::parameter_count;
use crate::analysis::{Analysis, Assumption, Method, THROWABLE, Type};
use crate::classfile::ReferenceKind::InvokeInterface;
use crate::classfile::descriptor::Element;
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;
use crate::classfile::references::MemberReference;
use crate::classfile::stack::StackChange;
use crate::link::rules::{Cause, Fault, LinkageError, Subject};

/// The interface calls of a method, and what is known of their receivers.
#[derive(Default)]
struct Calls<'a> {
    /// Each call with its offset, once for each class that its receiver may have.
    all: Vec<(u16, MemberReference<'a>, &'a [u8])>,
    /// The classes of the values that do not come from a `new`, and so may be of a subclass.
    inexact: HashSet<&'a [u8]>,
}

impl ClassCheck<'_> {
    pub fn check_interface_calls(&mut self, position: usize, verified: &Analysis) {
        let is_unmet = |one: &Assumption| self.lacks_interface(one.class, one.used_as);
        let method = self.method(position).filter(|_| verified.assumptions.iter().any(is_unmet));
        let Some(calls) = method.and_then(Calls::of) else { return };
        for &(offset, MemberReference { owner, name, descriptor, .. }, receiver) in &calls.all {
            if self.lacks_interface(receiver, owner)
                && !(calls.inexact.contains(receiver)
                    && self.subtypes.may_implement(self.linker.resolver, receiver, owner))
            {
                let subject = Subject::member(owner, name, descriptor);
                let fault =
                    Fault::new(LinkageError::IncompatibleClassChange, subject, Cause::NoSubtype);
                self.report_unless_caught(position, offset, fault);
            }
        }
    }

    /// A class that does not load passes, since that is a fault of its own.
    fn lacks_interface(&self, class: &[u8], interface: &[u8]) -> bool {
        self.linker.load(interface).is_ok_and(|interface| interface.is_interface())
            && self
                .linker
                .load(class)
                .is_ok_and(|class| !self.linker.resolver.hierarchy(&class).includes(interface))
    }
}

impl<'a> Calls<'a> {
    /// A stack map often states just the interface, so only inference tells where a receiver is from.
    fn of(method: Method<'a>) -> Option<Self> {
        let (pool, mut calls) = (&method.class.pool, Self::default());
        let caught =
            method.code.exception_table.iter().map(|handler| pool.name(handler.catch_type));
        calls.inexact.extend(caught.chain([method.class.name(), THROWABLE]));
        let mut has_pushed_result = false;
        let walked = Analysis::inferred(method).ok()?.for_each_instruction(|instruction, frame| {
            if instruction.at == 0 {
                let slots = 0..method.code.max_locals.into();
                calls.inexact.extend(slots.flat_map(|slot| classes(frame.locals.get(slot))));
            }
            calls
                .inexact
                .extend(frame.peek(0).filter(|_| has_pushed_result).into_iter().flat_map(classes));
            has_pushed_result = !matches!(instruction.operand, Operand::Local(_))
                && matches!(
                    instruction.stack_change(pool),
                    Some(StackChange::Values { pushes: Some(_), .. })
                );
            if let (Opcode::InvokeInterface, Operand::Pool { index, .. }) =
                (instruction.opcode, instruction.operand)
                && let Some(called) = MemberReference::at(pool, index, InvokeInterface, false)
                && let Some(receiver) = frame.peek(parameter_count(called.descriptor))
            {
                calls.all.extend(classes(receiver).map(|class| (instruction.at, called, class)));
            }
        });
        walked.ok().map(|()| calls)
    }
}

/// The classes and interfaces that a value may have as its type.
fn classes<'a>(value: &Type<'a>) -> impl Iterator<Item = &'a [u8]> {
    value.references().into_iter().flatten().filter_map(|one| match one.element {
        Element::Class(name) if one.dimensions == 0 => Some(name),
        _ => None,
    })
}
