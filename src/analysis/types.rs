//! The verifier's types (JVMS 4.10.1.2): how they merge, and which can stand for which.

use std::rc::Rc;

use super::error::Cause;
use crate::classfile::descriptor::{Element, FieldType};
use crate::classfile::stack::ValueKind;

pub const OBJECT: &[u8] = b"java/lang/Object";
pub const THROWABLE: &[u8] = b"java/lang/Throwable";
const ARRAY_SUPERTYPES: [&[u8]; 3] = [OBJECT, b"java/lang/Cloneable", b"java/io/Serializable"];

pub const WRONG_TYPE: Cause = "a value has the wrong type";

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type<'a> {
    /// Nothing usable: a local that is unset, differs between paths, or ends a `long` or `double`.
    #[default]
    Top,
    /// Also `boolean`, `byte`, `char` and `short`.
    Int,
    Float,
    Long,
    Double,
    Null,
    /// `this` in a constructor, before it calls another.
    UninitializedThis,
    /// The result of the `new` at this offset, before its constructor is called.
    Uninitialized(u16),
    /// A class, an interface or an array.
    Reference(FieldType<'a>),
    /// Inference found these references on different paths. The JVM would load them and take their
    /// common superclass, which fits wherever all of them do.
    OneOf(Rc<[FieldType<'a>]>),
    /// Pushed by a `jsr` to the subroutine at this offset.
    ReturnAddress(u16),
}

/// The instruction at `offset` uses an instance of one class as one of another. Both are internal
/// names, and they differ. For arrays, they are those of the elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Assumption<'a> {
    pub offset: u16,
    pub class: &'a [u8],
    pub used_as: &'a [u8],
}

impl<'a> Type<'a> {
    /// `None` for `void`.
    pub fn of(field_type: FieldType<'a>) -> Option<Self> {
        let kind = ValueKind::of(field_type)?;
        Some(Self::primitive(kind).unwrap_or(Self::Reference(field_type)))
    }

    pub(super) fn primitive(kind: ValueKind) -> Option<Self> {
        match kind {
            ValueKind::Int => Some(Self::Int),
            ValueKind::Long => Some(Self::Long),
            ValueKind::Float => Some(Self::Float),
            ValueKind::Double => Some(Self::Double),
            ValueKind::Reference | ValueKind::ReturnAddress => None,
        }
    }

    pub fn class(name: &'a [u8]) -> Self {
        Self::Reference(FieldType { dimensions: 0, element: Element::Class(name) })
    }

    /// The type that a `Class` entry names.
    pub(super) fn named(name: &'a [u8]) -> Result<Self, Cause> {
        let named = FieldType::of_class_entry(name);
        named.map(Self::Reference).ok_or("the name of an array type is malformed")
    }

    /// `None` for [`Self::Top`].
    pub fn kind(&self) -> Option<ValueKind> {
        Some(match self {
            Self::Top => return None,
            Self::Int => ValueKind::Int,
            Self::Float => ValueKind::Float,
            Self::Long => ValueKind::Long,
            Self::Double => ValueKind::Double,
            Self::ReturnAddress(_) => ValueKind::ReturnAddress,
            _ => ValueKind::Reference,
        })
    }

    pub fn slots(&self) -> usize {
        self.kind().map_or(1, ValueKind::slots)
    }

    pub fn is_uninitialized(&self) -> bool {
        matches!(self, Self::UninitializedThis | Self::Uninitialized(_))
    }

    /// The types that an initialized reference may have, so none for `null`. Any other value has
    /// no such list.
    pub fn references(&self) -> Option<&[FieldType<'a>]> {
        match self {
            Self::Null => Some(&[]),
            Self::Reference(only) => Some(std::slice::from_ref(only)),
            Self::OneOf(all) => Some(all),
            _ => None,
        }
    }

    /// The steps that it takes to look at this type.
    pub(super) fn size(&self) -> usize {
        if let Self::OneOf(all) = self { all.len() } else { 1 }
    }

    /// The type of a value that may have either type.
    pub(super) fn merge(&self, other: &Self) -> Self {
        let (Some(known), Some(others)) = (self.references(), other.references()) else {
            return if self == other { self.clone() } else { Self::Top };
        };
        let added = others.iter().filter(|other| !known.contains(other));
        if added.clone().next().is_none() {
            self.clone()
        } else if known.is_empty() {
            other.clone()
        } else {
            Self::OneOf(known.iter().chain(added).copied().collect())
        }
    }

    /// Checks that a value of this type can be used as a `target`, and hands `assume` each pair of
    /// classes that this depends on.
    pub(super) fn assign_to(
        &self,
        target: &Self,
        mut assume: impl FnMut(&'a [u8], &'a [u8]),
    ) -> Result<(), Cause> {
        let (Some(references), Self::Reference(target)) = (self.references(), target) else {
            return if self == target || *target == Self::Top { Ok(()) } else { Err(WRONG_TYPE) };
        };
        for value in references.iter().filter(|value| *value != target) {
            let Element::Class(used_as) = target.element else { return Err(WRONG_TYPE) };
            match (value.dimensions.checked_sub(target.dimensions), value.element) {
                (Some(0), Element::Class(_)) if used_as == OBJECT => {}
                (Some(0), Element::Class(class)) => assume(class, used_as),
                (Some(1..), _) if ARRAY_SUPERTYPES.contains(&used_as) => {}
                _ => return Err(WRONG_TYPE),
            }
        }
        Ok(())
    }
}
