//! The class that `LambdaMetafactory` generates for a lambda or method reference, which must link
//! like any other. A class that does not load is passed over here: the reference to it is a fault.

use super::class::ClassCheck;
use crate::classfile::ReferenceKind::{InvokeStatic, NewInvokeSpecial};
use crate::classfile::descriptor::{Element, FieldType, MethodDescriptor};
use crate::classfile::flags::ACC_PROTECTED;
use crate::link::lambda::Lambda;
use crate::link::rules::{
    Accessor, Cause, Fault, LinkageError, Subject, Unimplemented, check_derivation,
};

impl<'a> ClassCheck<'a> {
    pub fn link_lambdas(&mut self, position: usize) {
        let has_call_sites = !self.class.bootstrap_methods().is_empty();
        let Some(method) = self.method(position).filter(|_| has_call_sites) else { return };
        for instruction in &method.code.bytecode.instructions {
            let Some(lambda) = Lambda::of(self.class, instruction) else { continue };
            let interfaces = [&lambda.interface].into_iter().chain(&lambda.markers);
            let mut faults: Vec<_> =
                interfaces.flat_map(|name| self.implement(&lambda, name)).collect();
            faults.extend(self.mismatched_argument(&lambda));
            faults
                .into_iter()
                .for_each(|fault| self.report_unless_caught(position, instruction.at, fault));
        }
    }

    fn implement(&self, lambda: &Lambda, name: &[u8]) -> Vec<Fault> {
        let Ok(interface) = self.linker.load(name) else { return Vec::new() };
        if !interface.is_interface() {
            return vec![refusal(name, Cause::WrongKind)];
        } else if interface.is_sealed() {
            return Vec::from_iter(check_derivation(Accessor::Outsider, &interface).err());
        }
        let mut lacking = self.linker.unimplemented(&interface);
        lacking.retain(|one| {
            let descriptor = one.method.descriptor();
            one.method.name() != lambda.name
                || descriptor != lambda.descriptor && !lambda.bridges.contains(&descriptor)
        });
        lacking.iter().map(Unimplemented::fault).collect()
    }

    /// The factory requires each argument to be a subtype of its parameter. Unlike the verifier, it
    /// also checks that for interfaces.
    fn mismatched_argument(&self, lambda: &Lambda<'a>) -> Option<Fault> {
        let target = &lambda.implementation;
        let method = self.linker.link(Accessor::Class(self.declared, &[]), target).ok()?;
        // The handle of a protected method takes only instances of this class (JVMS 5.4.3.5).
        let is_narrowed =
            method.is(ACC_PROTECTED) && !method.class.shares_package_with(self.declared);
        let receiver =
            FieldType::of_class_entry(if is_narrowed { self.class.name() } else { target.owner });
        let receiver = receiver.filter(|_| !matches!(target.kind, InvokeStatic | NewInvokeSpecial));
        let needed =
            receiver.into_iter().chain(MethodDescriptor::parse(target.descriptor)?.parameters());
        let passed = lambda.captured.parameters().chain(lambda.instantiated.parameters());
        passed.zip(needed).filter(|(passed, needed)| passed != needed).find_map(
            |(passed, needed)| {
                let (Element::Class(name), Element::Class(needed_name)) =
                    (passed.element, needed.element)
                else {
                    return None;
                };
                self.linker
                    .load(needed_name)
                    .ok()
                    .filter(|_| passed.dimensions == needed.dimensions)?;
                let fits = self
                    .linker
                    .resolver
                    .hierarchy(&self.linker.load(name).ok()?)
                    .includes(needed_name);
                (!fits).then(|| refusal(name, Cause::NoSubtype))
            },
        )
    }
}

fn refusal(class: &[u8], cause: Cause) -> Fault {
    Fault::new(LinkageError::BootstrapMethod, Subject::class(class), cause)
}
