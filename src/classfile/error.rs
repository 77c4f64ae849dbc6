//! Why bytes did not decode, and where.

use crate::limits;

pub type Result<T> = std::result::Result<T, Error>;

/// Boxed, so that the `Result` of every small read stays small.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("at byte {}: {}", .0.offset, .0.cause)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq)]
struct Details {
    offset: usize,
    cause: String,
    is_limit: bool,
}

impl Error {
    #[cold]
    pub fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { offset, cause: cause.into(), is_limit: false }))
    }

    /// The bytes may be valid, but jarfs refuses to go on.
    #[cold]
    pub fn limit(offset: usize, cause: String) -> Self {
        Self(Box::new(Details { offset, cause, is_limit: true }))
    }

    /// The text of the class would be longer than jarfs renders.
    pub fn text_too_long() -> Self {
        Self::limit(0, limits::exceeded_size("the listing", limits::TEXT_SIZE as u64))
    }

    /// Counted from the start of the class file.
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    pub fn is_limit(&self) -> bool {
        self.0.is_limit
    }
}
