//! Tries on the new version of one class all that an outsider could do with the old one.

use std::sync::Arc;

use foldhash::HashSet;

use super::breaks::{Attempt, Break};
use super::differences::{all_members, changed_members, is_same_shape};
use super::outsiders::{can_be_extended, can_be_linked_to};
use super::reach::is_hidden;
use super::version::Version;
use crate::classfile::ReferenceKind::{self, *};
use crate::classfile::flags::{ACC_ABSTRACT, ACC_FINAL, ACC_PROTECTED, ACC_PUBLIC};
use crate::classfile::references::MemberReference;
use crate::classpath::{DeclaredMember, OBJECT};
use crate::link::rules::{Accessor, Cause, Fault, LinkageError, Subject, check_derivation};

pub struct Comparison<'a> {
    old: &'a Version<'a>,
    new: &'a Version<'a>,
    can_be_extended: bool,
    pub breaks: Vec<Break>,
    pub troubles: Vec<Arc<str>>,
}

impl<'a> Comparison<'a> {
    fn new(old: &'a Version<'a>, new: &'a Version<'a>) -> Self {
        let can_be_extended = can_be_extended(&old.class);
        Self { old, new, can_be_extended, breaks: Vec::new(), troubles: Vec::new() }
    }

    /// For a class that an outsider cannot name, but can get from a method and use as a supertype.
    pub fn of_supertypes(old: &'a Version<'a>, new: &'a Version<'a>) -> Self {
        let mut comparison = Self::new(old, new);
        comparison.compare_supertypes();
        comparison
    }

    pub fn of(old: &'a Version<'a>, new: &'a Version<'a>) -> Self {
        let mut comparison = Self::new(old, new);
        let known = old.linker.loading_faults(&old.class);
        for fault in new.linker.loading_faults(&new.class) {
            if is_trouble(&fault) || !known.iter().any(|known| is_same_failure(known, &fault)) {
                comparison.add(Attempt::Loading, fault);
            }
        }
        known
            .into_iter()
            .filter(is_trouble)
            .for_each(|fault| comparison.add(Attempt::Loading, fault));
        // What the class seems to have lost may be in the supertype that is now missing.
        let is_incomplete = comparison.breaks.iter().any(|one| one.cause == Cause::Missing);
        if comparison.troubles.is_empty() && !is_incomplete {
            comparison.compare();
        }
        comparison
    }

    fn add(&mut self, attempt: Attempt, fault: Fault) {
        match fault {
            Fault::Throws { error, subject, cause } => {
                self.breaks.push(Break { error, cause, subject, attempt })
            }
            Fault::Trouble(message) => self.troubles.push(message),
        }
    }

    fn compare(&mut self) {
        let (old, new) = (self.old, self.new);
        let is_reshaped = !is_same_shape(&old.hierarchy, &new.hierarchy);
        let changed = if is_reshaped {
            all_members(&old.hierarchy)
        } else {
            changed_members(&old.hierarchy, &new.hierarchy)
        };
        if !is_reshaped && changed.is_empty() {
            return;
        }
        let (first, mut seen) = (self.breaks.len(), HashSet::default());
        let is_kind_changed = old.class.is_interface() != new.class.is_interface();
        let derivation = check_derivation(Accessor::OutsideSubclass, &new.class);
        let can_still_be_extended = self.can_be_extended && derivation.is_ok() && !is_kind_changed;
        for member in &changed {
            // A call of a method of `Object` names that class (JLS 13.1), which keeps its kind.
            let is_spared = is_kind_changed && member.class.name() == OBJECT;
            if !is_spared && seen.insert((member.name(), member.descriptor())) {
                self.compare_member(member, can_still_be_extended);
            }
        }
        if is_kind_changed && (self.can_be_extended || self.breaks.len() > first) {
            // All else that fails follows from this.
            self.breaks.truncate(first);
            let subject = Subject::class(old.class.name());
            return self.add(
                Attempt::Using,
                Fault::new(LinkageError::IncompatibleClassChange, subject, Cause::WrongKind),
            );
        }
        if let (true, Err(fault)) = (self.can_be_extended, derivation) {
            self.add(Attempt::Extending, fault);
        }
        if can_still_be_extended || !new.class.is(ACC_ABSTRACT) {
            self.compare_implementations(can_still_be_extended);
        }
        if is_reshaped {
            self.compare_supertypes();
        }
    }

    /// Tries each reference to a member of this name and descriptor, until one breaks.
    fn compare_member(&mut self, like: &DeclaredMember, can_still_be_extended: bool) {
        let class = &self.old.class;
        let kinds: &[ReferenceKind] = match like.name() {
            _ if like.is_field() => &[GetField, GetStatic, PutField, PutStatic],
            b"<init>" => &[NewInvokeSpecial, InvokeSpecial],
            b"<clinit>" => &[],
            _ if class.is_interface() => &[InvokeInterface, InvokeStatic],
            _ => &[InvokeVirtual, InvokeStatic],
        };
        let (owner, name, descriptor) = (class.name(), like.name(), like.descriptor());
        let is_interface = class.is_interface() && !like.is_field();
        let fault = kinds.iter().find_map(|&kind| {
            let reference =
                MemberReference { kind, is_interface, is_handle: false, owner, name, descriptor };
            // Only a subclass calls a constructor without `new`.
            let outsider = (kind != InvokeSpecial).then_some(Accessor::Outsider);
            let subclass = self.can_be_extended.then_some(Accessor::OutsideSubclass);
            outsider
                .into_iter()
                .chain(subclass)
                .find_map(|from| self.try_reference(from, &reference, can_still_be_extended))
        });
        fault.into_iter().for_each(|fault| self.add(Attempt::Using, fault));
    }

    /// The fault of a reference that linked before, or of a method that overrode what it names.
    fn try_reference(
        &self,
        from: Accessor,
        reference: &MemberReference,
        can_still_be_extended: bool,
    ) -> Option<Fault> {
        let member = self.old.linker.link_member(from, &self.old.class, reference).ok()?;
        let could_be_overridden =
            can_still_be_extended && member.is_virtual() && !member.is(ACC_FINAL);
        let (error, cause) = match self.new.linker.link_member(from, &self.new.class, reference) {
            Ok(now) if could_be_overridden && now.is(ACC_FINAL) => {
                (LinkageError::IncompatibleClassChange, Cause::Final)
            }
            Ok(_) => return None,
            Err(Fault::Throws { error, subject: Subject::Member { .. }, cause }) => (error, cause),
            Err(fault) => return Some(fault),
        };
        can_be_linked_to(&member).then(|| Fault::new(error, Subject::declared(&member), cause))
    }

    /// Finds the methods that an instance now lacks, be it of the class or of an outsider's subclass.
    fn compare_implementations(&mut self, has_subclasses: bool) {
        let (old, new) = (self.old, self.new);
        let lacking = new.linker.unimplemented(&new.class);
        if lacking.is_empty() {
            return;
        }
        let lacked = old.linker.unimplemented(&old.class);
        // Outsiders cannot implement a package-private method, so they had no concrete subclass.
        let was_closed = lacked.iter().any(|one| !one.method.is(ACC_PUBLIC | ACC_PROTECTED));
        if was_closed && new.class.is(ACC_ABSTRACT) {
            return;
        }
        let written: HashSet<_> =
            lacked.iter().map(|one| (one.method.name(), one.method.descriptor())).collect();
        for one in lacking {
            let method = &one.method;
            let was_written = written.contains(&(method.name(), method.descriptor()))
                && method.is(ACC_PUBLIC | ACC_PROTECTED);
            let could_be_called = || old.method(method).is_some_and(|known| known.is(ACC_PUBLIC));
            if !was_written && (has_subclasses || could_be_called()) {
                self.add(Attempt::Implementing, one.fault());
            }
        }
    }

    fn compare_supertypes(&mut self) {
        // Every class extends `Object`, even if the superclass that leads there is missing.
        let mut kept: HashSet<_> =
            self.new.supertypes().map(|(name, _)| name).chain([OBJECT]).collect();
        for (name, is_interface) in self.old.supertypes() {
            if kept.insert(name)
                && !self.old.linker.resolver.class(name).is_ok_and(|class| is_hidden(&class))
            {
                let error = if is_interface {
                    LinkageError::IncompatibleClassChange
                } else {
                    LinkageError::Verify
                };
                self.add(Attempt::Using, Fault::new(error, Subject::class(name), Cause::NoSubtype));
            }
        }
    }
}

fn is_trouble(fault: &Fault) -> bool {
    matches!(fault, Fault::Trouble(_))
}

/// A class that was too new for the JDK before says nothing new if it is too new again.
fn is_same_failure(old: &Fault, new: &Fault) -> bool {
    let version = |fault: &Fault| match fault {
        Fault::Throws { cause: Cause::Version(release), .. } => Some(*release),
        _ => None,
    };
    old == new || version(new).is_some() && version(new) <= version(old)
}
