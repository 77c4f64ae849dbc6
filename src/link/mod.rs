//! Questions about a whole class path, all answered with one resolver.

mod answer;
mod meaning;
mod symbol;
mod which;

pub use answer::Answer;
pub use meaning::Meaning;
pub use symbol::{Position, Reading, Symbol};
pub use which::which;
