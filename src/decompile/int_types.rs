//! The JVM computes with `boolean`, `byte`, `char` and `short` as `int`. This tells which of them
//! can hold a value.

use super::syntax::{Expression, Kind, Literal};
use super::types::Type;

/// A set of types that are narrower than `int`, one bit each.
#[derive(Clone, Copy, PartialEq)]
pub struct IntTypes(u8);

impl IntTypes {
    pub const ALL: Self = Self(0b1111);

    fn narrow<'a>() -> [Type<'a>; 4] {
        [Type::BOOLEAN, Type::BYTE, Type::CHAR, Type::SHORT]
    }

    pub fn of_type(java_type: Type) -> Self {
        let position = Self::narrow().iter().position(|it| *it == java_type);
        Self(position.map_or(0, |it| [0b0001, 0b1010, 0b0100, 0b1000][it]))
    }

    pub fn of(value: &Expression) -> Self {
        Self::given(value, &|_| None)
    }

    /// `known` may answer for any part of the value.
    pub fn given<'a>(
        value: &Expression<'a>,
        known: &impl Fn(&Expression<'a>) -> Option<Self>,
    ) -> Self {
        let both = |operands: &[Expression<'a>]| {
            Self::given(&operands[0], known).and(Self::given(&operands[1], known))
        };
        known(value).unwrap_or_else(|| match value.kind {
            Kind::Literal(Literal::Int(number)) => {
                let fits = [
                    matches!(number, 0 | 1),
                    i8::try_from(number).is_ok(),
                    u16::try_from(number).is_ok(),
                    i16::try_from(number).is_ok(),
                ];
                Self(fits.iter().rev().fold(0, |bits, &fits| bits << 1 | u8::from(fits)))
            }
            Kind::Variable(variable) => Self::of_type(variable.java_type.get()),
            Kind::Conditional => both(&value.operands[1..]),
            Kind::Binary(operator) if operator.is_bitwise() => {
                both(&value.operands).and(Self::of_type(Type::BOOLEAN))
            }
            Kind::Assign(_) | Kind::Increment { .. } => Self::given(&value.operands[0], known),
            _ => Self::of_type(value.java_type),
        })
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Any type that is not narrower than `int` can.
    pub fn can_be_held_by(self, java_type: Type) -> bool {
        Self::narrow()
            .iter()
            .position(|it| *it == java_type)
            .is_none_or(|bit| self.0 & 1 << bit != 0)
    }
}
