//! One thing that is searched for, and the rules by which a use reaches it.

use std::sync::Arc;

use super::uses::{How, Used};
use crate::classfile::ReferenceKind::{self, GetField, GetStatic, InvokeInterface, InvokeVirtual};
use crate::classfile::descriptor::MethodDescriptor;
use crate::classfile::flags::ACC_PRIVATE;
use crate::classpath::{DeclaredClass, DeclaredMember, Failure, Resolved, Resolver};
use crate::link::symbol::Reading;
use crate::listing::{spell_class, spell_member};

/// The first column. Of two lines for one place, the order is this one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Subtype,
    Override,
    Call,
    MayCall,
    Read,
    Write,
    Use,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Subtype => "subtype",
            Self::Override => "override",
            Self::Call => "call",
            Self::MayCall => "may-call",
            Self::Read => "read",
            Self::Write => "write",
            Self::Use => "use",
        }
    }

    /// Whether the method that has the use is a caller, for `--depth`.
    pub fn has_caller(self) -> bool {
        matches!(self, Self::Call | Self::MayCall | Self::Read | Self::Write)
    }

    fn of_direct(kind: ReferenceKind) -> Self {
        match kind {
            GetField | GetStatic => Self::Read,
            _ if kind.is_field_access() => Self::Write,
            _ => Self::Call,
        }
    }
}

pub enum Target {
    /// The mentions and subtypes of a class, which may be missing. Its members are other targets.
    Class(Box<[u8]>),
    Member(DeclaredMember),
    /// The references that fit this reading and do not resolve.
    Missing(Reading),
}

impl Target {
    pub fn class_name(&self) -> &[u8] {
        match self {
            Self::Class(name) => name,
            Self::Member(member) => member.class.name(),
            Self::Missing(reading) => &reading.class,
        }
    }

    pub fn member(&self) -> Option<&DeclaredMember> {
        match self {
            Self::Member(member) => Some(member),
            Self::Class(_) | Self::Missing(_) => None,
        }
    }

    pub fn member_name(&self) -> Option<&[u8]> {
        match self {
            Self::Class(_) => None,
            Self::Member(member) => Some(member.name()),
            Self::Missing(reading) => reading.member.as_deref(),
        }
    }

    /// The second column. A missing member takes what it lacks from the use.
    pub fn spelled(&self, used: Option<&Used<&[u8]>>) -> Arc<str> {
        match (self, used) {
            (Self::Member(member), _) => {
                spell_member(member.class.name(), member.name(), member.descriptor())
            }
            (Self::Missing(reading), Some(used)) => {
                spell_member(&reading.class, used.name, used.descriptor)
            }
            _ => spell_class(self.class_name()),
        }
        .into()
    }
}

/// A use of a member, with what it resolves to.
pub struct Link<'a> {
    resolver: &'a Resolver,
    used: &'a Used<&'a [u8]>,
    owner: Option<Arc<DeclaredClass>>,
    pub resolved: Resolved<DeclaredMember>,
}

impl<'a> Link<'a> {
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

    /// How it reaches a member. `receivers` are the member's class and its subtypes.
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
            How::Member(kind) => Kind::of_direct(kind),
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

/// Whether a class extends or implements the class of this name, which may be missing.
pub fn is_subtype(resolver: &Resolver, class: &Arc<DeclaredClass>, name: &[u8]) -> bool {
    let hierarchy = resolver.hierarchy(class);
    hierarchy.all.iter().any(|class| class.supertypes().any(|supertype| supertype == name))
}

/// Whether a reference through a subtype can reach it.
pub fn is_inheritable(target: &Target) -> bool {
    let is_private = matches!(target, Target::Member(member) if member.is(ACC_PRIVATE));
    !is_private && !target.member_name().is_some_and(|name| name.starts_with(b"<"))
}

/// Whether `owner` has a method that the target could override, if need be through a bridge.
pub fn may_override_in(resolver: &Resolver, target: &Target, owner: &Arc<DeclaredClass>) -> bool {
    let arity = |method: &DeclaredMember| {
        MethodDescriptor::parse(method.descriptor()).map(|parsed| parsed.parameter_count)
    };
    target.member().is_some_and(|member| {
        let hierarchy = resolver.hierarchy(owner);
        let mut named = hierarchy.all.iter().flat_map(|class| class.methods_named(member.name()));
        named.any(|method| arity(&method) == arity(member))
    })
}
