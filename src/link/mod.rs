//! Questions about a whole class path, all answered with one resolver.

mod meaning;
mod symbol;

pub use meaning::Meaning;
pub use symbol::{Position, Reading, Symbol};
