//! The rules by which a use of a member reaches a target.

use std::sync::Arc;

use super::target::{Kind, Target, is_subtype};
use super::uses::{How, Used};
use crate::classfile::ReferenceKind::{GetField, GetStatic, InvokeInterface, InvokeVirtual};
use crate::classpath::{DeclaredClass, DeclaredMember, Failure, Resolved, Resolver};
use crate::link::symbol::Reading;

/// A use of a member, with what it resolves to.
pub struct ResolvedUse<'a> {
    resolver: &'a Resolver,
    used: &'a Used<&'a [u8]>,
    owner: Option<Arc<DeclaredClass>>,
    pub resolved: Resolved<DeclaredMember>,
}

impl<'a> ResolvedUse<'a> {
    pub fn new(resolver: &'a Resolver, used: &'a Used<&'a [u8]>) -> Self {
        let owner = resolver.class(used.class);
        let resolved = owner.clone().and_then(|owner| match used.how {
            How::Member(kind) if kind.is_field_access() => {
                resolver.field(&owner, used.name, used.descriptor)
            }
            _ => resolver.method(&owner, used.name, used.descriptor),
        });
        Self { resolver, used, owner: owner.ok(), resolved }
    }

    /// The kind of line that the use gives for the target, if any. `receivers` are the target's
    /// class and its subtypes.
    pub fn reaches(&self, target: &Target, receivers: &[Arc<DeclaredClass>]) -> Option<Kind> {
        let (member, resolved) = match (target, &self.resolved) {
            (Target::Member(member), Ok(resolved)) => (member, resolved),
            (Target::Missing(reading), Err(failure)) if self.fits(reading, failure) => {
                return Some(self.kind_of_direct_use());
            }
            _ => return None,
        };
        if self.used.how == How::Lambda && !member.class.is_interface() {
            return None;
        }
        if resolved == member {
            return Some(self.kind_of_direct_use());
        }
        let owner = self.owner.as_ref()?;
        if !member.is_virtual() || !resolved.is_virtual() || member.name() != resolved.name() {
            return None;
        }
        let resolver = self.resolver;
        let runs = |receiver, called, method| resolver.dispatch(receiver, called).contains(method);
        let is_below =
            |class, above: &DeclaredClass| resolver.hierarchy(class).includes(above.name());
        if is_below(owner, &member.class) {
            let overrides =
                resolver.can_override(resolved, member) && is_below(&resolved.class, &member.class);
            if overrides || runs(owner, member, resolved) || runs(owner, resolved, member) {
                return Some(self.kind_of_direct_use());
            }
        }
        let is_virtual = matches!(self.used.how, How::Member(InvokeVirtual | InvokeInterface));
        let may_run = |receiver| is_below(receiver, owner) && runs(receiver, resolved, member);
        (is_virtual && receivers.iter().any(may_run)).then_some(Kind::MayCall)
    }

    fn kind_of_direct_use(&self) -> Kind {
        match self.used.how {
            How::Member(kind) => match kind {
                GetField | GetStatic => Kind::Read,
                _ if kind.is_field_access() => Kind::Write,
                _ => Kind::Call,
            },
            How::Lambda => Kind::Override,
            How::Mention => Kind::Use,
        }
    }

    fn fits(&self, reading: &Reading, failure: &Failure) -> bool {
        let allows =
            |wanted: &Option<Vec<u8>>, text| wanted.as_deref().is_none_or(|wanted| wanted == text);
        // A subtype may have the member from another supertype that is missing.
        let is_inherited = |owner| match failure {
            Failure::MissingClass(name) => **name == reading.class,
            _ => reading.member.is_some() && is_subtype(self.resolver, owner, &reading.class),
        };
        allows(&reading.member, self.used.name)
            && allows(&reading.descriptor, self.used.descriptor)
            && (self.used.class == reading.class
                || !self.used.name.starts_with(b"<")
                    && self.owner.as_ref().is_some_and(is_inherited))
    }
}
