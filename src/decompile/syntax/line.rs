//! The line of the original source that a node came from.

use std::num::NonZeroU16;

/// All lines are equal, so that they do not tell two nodes apart.
#[derive(Clone, Copy, Default)]
pub struct Line(Option<NonZeroU16>);

impl PartialEq for Line {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Line {
    pub fn new(number: u16) -> Self {
        Self(NonZeroU16::new(number))
    }

    /// `None` if the class file does not tell.
    pub fn number(self) -> Option<u16> {
        self.0.map(NonZeroU16::get)
    }

    /// The earlier of two lines.
    pub fn first(self, other: Self) -> Self {
        Self(self.0.into_iter().chain(other.0).min())
    }
}
