//! The primitive types, and `void`.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    // The numbers are the `atype` operands of `newarray`.
    Boolean = 4,
    Char = 5,
    Float = 6,
    Double = 7,
    Byte = 8,
    Short = 9,
    Int = 10,
    Long = 11,
    Void,
}

impl Primitive {
    /// The type that a letter stands for in a descriptor or signature.
    #[inline]
    pub fn from_letter(letter: u8) -> Option<Self> {
        Some(match letter {
            b'Z' => Self::Boolean,
            b'C' => Self::Char,
            b'F' => Self::Float,
            b'D' => Self::Double,
            b'B' => Self::Byte,
            b'S' => Self::Short,
            b'I' => Self::Int,
            b'J' => Self::Long,
            b'V' => Self::Void,
            _ => return None,
        })
    }

    /// The element type that `newarray` names by `atype`.
    pub(super) fn from_atype(atype: u8) -> Option<Self> {
        use Primitive::*;
        [Boolean, Char, Float, Double, Byte, Short, Int, Long]
            .into_iter()
            .find(|element| element.atype() == atype)
    }

    pub(super) fn atype(self) -> u8 {
        self as u8
    }

    /// The name of the type in Java.
    #[inline]
    pub fn name(self) -> &'static str {
        match self {
            Self::Boolean => "boolean",
            Self::Char => "char",
            Self::Float => "float",
            Self::Double => "double",
            Self::Byte => "byte",
            Self::Short => "short",
            Self::Int => "int",
            Self::Long => "long",
            Self::Void => "void",
        }
    }
}
