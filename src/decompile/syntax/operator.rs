//! The binary operators (JLS 15.17 to 15.24).

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
    And,
    Or,
}

impl Operator {
    /// Each comparison beside its opposite, in the order of the opcodes from `ifeq` on.
    pub const COMPARISONS: [Self; 6] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::GreaterOrEqual,
        Self::Greater,
        Self::LessOrEqual,
    ];

    pub fn opposite(self) -> Option<Self> {
        Self::COMPARISONS
            .iter()
            .position(|it| *it == self)
            .map(|position| Self::COMPARISONS[position ^ 1])
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight | Self::UnsignedShiftRight)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitOr | Self::BitXor)
    }
}
