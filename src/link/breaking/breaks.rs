//! A breaking change, and the words for it.

use crate::classfile::flags::{ACC_PRIVATE, ACC_PROTECTED};
use crate::classpath::DeclaredClass;
use crate::link::rules::{Cause, LinkageError, Subject};

/// One way in which a class breaks its users. A subclass that inherits it has an equal one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Break {
    pub error: LinkageError,
    pub cause: Cause,
    /// The class at fault, or a member under the class that declares it.
    pub subject: Subject,
    pub attempt: Attempt,
}

/// What a user of the class tried.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Attempt {
    Loading,
    Using,
    Extending,
    /// Calling a method that an implementation had no need to write.
    Implementing,
}

/// The symbol as a user of the class `old` names it, and the cause.
pub fn columns(old: &DeclaredClass, one: &Break) -> (Subject, String) {
    let class = old.name();
    let itself = Subject::class(class);
    match (&one.subject, one.attempt) {
        (other, Attempt::Loading) if *other != itself => {
            (itself, format!("does not load: {other} is {}", state(one.cause)))
        }
        (other, _) if one.cause == Cause::NoSubtype => {
            (itself, format!("no longer a subtype of {other}"))
        }
        (Subject::Class(_), _) => (itself, change(one, old.is_interface())),
        (Subject::Member { name, descriptor, .. }, _) => {
            (Subject::member(class, name, descriptor), change(one, old.is_interface()))
        }
    }
}

fn change(one: &Break, was_interface: bool) -> String {
    match (one.cause, one.attempt) {
        (Cause::Missing, _) => "removed".to_owned(),
        (Cause::Abstract, Attempt::Implementing) => "must now be implemented".to_owned(),
        (Cause::WrongKind, _) if was_interface => "now a class".to_owned(),
        (Cause::WrongKind, _) => "now an interface".to_owned(),
        (cause, _) => format!("now {}", state(cause)),
    }
}

/// Words that can follow "is".
fn state(cause: Cause) -> String {
    match cause {
        Cause::Version(release) => return format!("compiled for Java {release}"),
        Cause::Missing => "missing",
        Cause::WrongKind => "a class instead of an interface, or the reverse",
        Cause::Circular => "its own supertype",
        Cause::Access(flags) if flags & ACC_PRIVATE != 0 => "private",
        Cause::Access(flags) if flags & ACC_PROTECTED != 0 => "protected",
        Cause::Access(_) => "package-private",
        Cause::NotExported => "in a package that is not exported",
        Cause::Final => "final",
        Cause::Sealed => "sealed",
        Cause::Abstract => "abstract",
        Cause::Static => "static",
        Cause::NotStatic => "not static",
        Cause::ConflictingDefaults => "inherited from conflicting defaults",
        Cause::NoSubtype => "of another type",
        Cause::Unverifiable => "not verifiable",
    }
    .to_owned()
}
