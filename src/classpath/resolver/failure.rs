//! Why a name does not resolve.

use std::fmt;
use std::sync::Arc;

use crate::classfile::mutf8;
use crate::limits;

pub type Resolved<T> = Result<T, Failure>;

/// Each name is the internal name of the class at fault, which may be a supertype.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    MissingClass(Arc<[u8]>),
    /// There is a file, but it does not decode, or holds another class.
    BrokenClass {
        name: Arc<[u8]>,
        cause: Arc<str>,
    },
    /// It could not be read just now. This is the one answer that the resolver does not keep.
    UnreadableClass {
        name: Arc<[u8]>,
        cause: Arc<str>,
    },
    /// It is its own supertype.
    Circular(Arc<[u8]>),
    TooManySupertypes(Arc<[u8]>),
    /// It is a class and was named as an interface, or the reverse.
    WrongKind(Arc<[u8]>),
    NoSuchMember,
}

impl Failure {
    /// Whether jarfs could not find the answer. Any other failure is one that the JVM would have too.
    pub fn is_trouble(&self) -> bool {
        matches!(
            self,
            Self::BrokenClass { .. } | Self::UnreadableClass { .. } | Self::TooManySupertypes(_)
        )
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let too_many = limits::exceeded("the number of its supertypes", limits::SUPERTYPES);
        let (name, cause) = match self {
            Self::MissingClass(name) => (name, "it is not on the class path"),
            Self::BrokenClass { name, cause } | Self::UnreadableClass { name, cause } => {
                (name, &**cause)
            }
            Self::Circular(name) => (name, "it is its own supertype"),
            Self::TooManySupertypes(name) => (name, too_many.as_str()),
            Self::WrongKind(name) => {
                (name, "it is a class that is used as an interface, or the reverse")
            }
            Self::NoSuchMember => return out.write_str("there is no such member"),
        };
        write!(out, "{}: {cause}", mutf8::to_string_lossy(name).replace('/', "."))
    }
}
