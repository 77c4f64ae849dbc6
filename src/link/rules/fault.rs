//! Why something does not link: the JVM's error, what it is about, and the rule that is broken.

use std::fmt;
use std::sync::Arc;

use crate::classpath::{DeclaredMember, Failure};
use crate::listing::{spell_class, spell_member};

pub type Linked<T> = Result<T, Fault>;

/// The subclasses of `java.lang.LinkageError`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkageError {
    NoClassDefFound,
    NoSuchMethod,
    NoSuchField,
    IllegalAccess,
    IncompatibleClassChange,
    AbstractMethod,
    Instantiation,
    UnsupportedClassVersion,
    Verify,
    ClassCircularity,
    BootstrapMethod,
}

impl LinkageError {
    const NAMES: [(Self, &'static str); 11] = [
        (Self::NoClassDefFound, "NoClassDefFoundError"),
        (Self::NoSuchMethod, "NoSuchMethodError"),
        (Self::NoSuchField, "NoSuchFieldError"),
        (Self::IllegalAccess, "IllegalAccessError"),
        (Self::IncompatibleClassChange, "IncompatibleClassChangeError"),
        (Self::AbstractMethod, "AbstractMethodError"),
        (Self::Instantiation, "InstantiationError"),
        (Self::UnsupportedClassVersion, "UnsupportedClassVersionError"),
        (Self::Verify, "VerifyError"),
        (Self::ClassCircularity, "ClassCircularityError"),
        (Self::BootstrapMethod, "BootstrapMethodError"),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, known)| *known == name).map(|(error, _)| *error)
    }
}

/// What a fault is about. Class names are internal names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Class(Arc<[u8]>),
    Member { owner: Arc<[u8]>, name: Arc<[u8]>, descriptor: Arc<[u8]> },
}

impl Subject {
    pub fn class(name: &[u8]) -> Self {
        Self::Class(name.into())
    }

    pub fn member(owner: &[u8], name: &[u8], descriptor: &[u8]) -> Self {
        Self::Member { owner: owner.into(), name: name.into(), descriptor: descriptor.into() }
    }

    pub fn declared(member: &DeclaredMember) -> Self {
        Self::member(member.class.name(), member.name(), member.descriptor())
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::Class(name) => spell_class(name),
            Self::Member { owner, name, descriptor } => spell_member(owner, name, descriptor),
        })
    }
}

/// The rule that is broken. `--breaking` puts it into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Missing,
    /// It is a class where an interface is needed, or the reverse.
    WrongKind,
    Circular,
    /// It needs this version of Java.
    Version(u16),
    /// It has these flags, which deny the access.
    Access(u16),
    NotExported,
    Final,
    Sealed,
    Abstract,
    Static,
    NotStatic,
    ConflictingDefaults,
    /// It is used as a type that it is not.
    NoSubtype,
    Unverifiable,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// The JVM would throw this.
    Throws { error: LinkageError, subject: Subject, cause: Cause },
    /// There is no telling, because a class could not be read. This is the message.
    Trouble(Arc<str>),
}

impl Fault {
    pub fn new(error: LinkageError, subject: Subject, cause: Cause) -> Self {
        Self::Throws { error, subject, cause }
    }

    /// The fault of a class that does not resolve, or whose supertype does not.
    pub fn of_class(failure: Failure) -> Self {
        let (error, name, cause) = match failure {
            Failure::MissingClass(name) => (LinkageError::NoClassDefFound, name, Cause::Missing),
            Failure::Circular(name) => (LinkageError::ClassCircularity, name, Cause::Circular),
            Failure::WrongKind(name) => {
                (LinkageError::IncompatibleClassChange, name, Cause::WrongKind)
            }
            trouble => return Self::Trouble(trouble.to_string().into()),
        };
        Self::new(error, Subject::Class(name), cause)
    }
}
