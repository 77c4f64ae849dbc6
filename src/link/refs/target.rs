//! One thing that is searched for, and the kinds of line that it can get.

use std::sync::Arc;

use super::uses::Used;
use crate::classfile::descriptor::MethodDescriptor;
use crate::classfile::flags::ACC_PRIVATE;
use crate::classpath::{DeclaredClass, DeclaredMember, Resolver};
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
