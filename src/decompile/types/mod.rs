//! Java's types (JLS 4), and the classes and members that they are made of.

mod class;
mod conversions;
mod inference;
mod lookup;
mod member;
mod nesting;
mod reference;
mod signatures;
mod substitution;
mod subtyping;
mod table;

use std::cell::Cell;

use crate::classfile::Primitive;
pub use class::ClassSymbol;
pub use inference::InferenceVariable;
pub use member::{ASSERTION_FLAG, Member, Signature};
pub use reference::Reference;
pub use signatures::TypeScope;
pub use subtyping::Solver;
pub use table::{Arenas, Types};

/// A name or a descriptor, in modified UTF-8.
pub type Name<'a> = &'a [u8];

#[derive(Clone, Copy, PartialEq)]
pub enum Type<'a> {
    Primitive(Primitive),
    Null,
    /// The arguments are for [`ClassSymbol::all_parameters`]. A raw type has none.
    Class(&'a ClassSymbol<'a>, &'a [Type<'a>]),
    Array(&'a Type<'a>),
    Variable(&'a TypeVariable<'a>),
    /// The three wildcards, which stand only among type arguments.
    Any,
    Extends(&'a Type<'a>),
    Super(&'a Type<'a>),
    Intersection(&'a [Type<'a>]),
    /// A type argument that is being inferred.
    Inferred(&'a InferenceVariable<'a>),
}

pub struct TypeVariable<'a> {
    /// The capture of a wildcard has no name.
    pub name: Option<Name<'a>>,
    /// Never empty. It is set after the variable is made, because it may name the variable.
    pub bounds: Cell<&'a [Type<'a>]>,
    pub lower_bound: Option<Type<'a>>,
}

/// Makes equality mean "the same object", for things of which there is only ever one copy.
macro_rules! compared_by_identity {
    ($($name:ident),*) => {$(
        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl Eq for $name<'_> {}

        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self, state);
            }
        }
    )*};
}
pub(super) use compared_by_identity;

compared_by_identity!(TypeVariable, ClassSymbol, InferenceVariable, Member);

impl<'a> Type<'a> {
    pub const BOOLEAN: Self = Self::Primitive(Primitive::Boolean);
    pub const BYTE: Self = Self::Primitive(Primitive::Byte);
    pub const CHAR: Self = Self::Primitive(Primitive::Char);
    pub const SHORT: Self = Self::Primitive(Primitive::Short);
    pub const INT: Self = Self::Primitive(Primitive::Int);
    pub const LONG: Self = Self::Primitive(Primitive::Long);
    pub const FLOAT: Self = Self::Primitive(Primitive::Float);
    pub const DOUBLE: Self = Self::Primitive(Primitive::Double);
    pub const VOID: Self = Self::Primitive(Primitive::Void);

    pub fn is_primitive(self) -> bool {
        matches!(self, Self::Primitive(_))
    }

    /// Whether the JVM holds a value of this type as an `int`.
    pub fn is_int_like(self) -> bool {
        use Primitive::*;
        matches!(self, Self::Primitive(Boolean | Byte | Char | Short | Int))
    }

    /// Unary numeric promotion (JLS 5.6), which here takes in `boolean` too.
    pub fn promoted(self) -> Self {
        if self.is_int_like() { Self::INT } else { self }
    }

    pub fn is_floating(self) -> bool {
        self == Self::FLOAT || self == Self::DOUBLE
    }

    /// Whether a value takes two slots.
    pub fn is_wide(self) -> bool {
        self == Self::LONG || self == Self::DOUBLE
    }

    pub fn is_wildcard(self) -> bool {
        matches!(self, Self::Any | Self::Extends(_) | Self::Super(_))
    }

    /// That of a captured `? super` wildcard.
    pub fn lower_bound(self) -> Option<Self> {
        if let Self::Variable(variable) = self { variable.lower_bound } else { None }
    }

    pub fn symbol(self) -> Option<&'a ClassSymbol<'a>> {
        if let Self::Class(symbol, _) = self { Some(symbol) } else { None }
    }

    pub fn is_class(self, name: &[u8]) -> bool {
        self.symbol().is_some_and(|symbol| symbol.name == name)
    }

    pub fn is_object(self) -> bool {
        self.is_class(b"java/lang/Object")
    }

    pub fn is_string(self) -> bool {
        self.is_class(b"java/lang/String")
    }

    pub fn arguments(self) -> &'a [Type<'a>] {
        if let Self::Class(_, arguments) = self { arguments } else { &[] }
    }

    /// Whether the JVM can test for this very type (JLS 4.7).
    pub fn is_reifiable(self) -> bool {
        match self.element() {
            Self::Class(_, arguments) => arguments.iter().all(|it| *it == Self::Any),
            other => other.is_primitive(),
        }
    }

    pub fn is_raw(self) -> bool {
        matches!(self, Self::Class(symbol, []) if !symbol.all_parameters().is_empty())
    }

    pub fn component(self) -> Option<Self> {
        if let Self::Array(component) = self { Some(*component) } else { None }
    }

    /// The type inside all dimensions of an array.
    pub fn element(self) -> Self {
        self.component().map_or(self, Self::element)
    }

    /// Whether `test` holds for this type or one that it is written with.
    pub fn mentions(self, test: &mut impl FnMut(Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Class(_, parts) | Self::Intersection(parts) => {
                    parts.iter().any(|part| part.mentions(test))
                }
                Self::Array(part) | Self::Extends(part) | Self::Super(part) => part.mentions(test),
                Self::Inferred(variable) => variable.solution().is_some_and(|it| it.mentions(test)),
                _ => false,
            }
    }

    /// Whether nothing in this type is left to infer.
    pub fn is_proper(self) -> bool {
        !self.mentions(&mut |part| matches!(part, Self::Inferred(it) if it.solution().is_none()))
    }

    /// What an inference variable has turned out to be. Any other type stays as it is.
    pub fn shallow(self) -> Self {
        if let Self::Inferred(variable) = self { variable.solution().unwrap_or(self) } else { self }
    }
}
