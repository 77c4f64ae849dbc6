//! Questions about a whole class path, all answered with one resolver.

mod answer;
mod followed;
mod check;
mod lambda;
mod meaning;
mod places;
mod refs;
mod rules;
mod source_classes;
mod symbol;
mod which;

pub use answer::Answer;
pub use followed::FollowedClassPath;
pub use check::{Baseline, check};
pub use meaning::Meaning;
pub use places::{Place, PlaceNames};
pub use refs::{ClassRefs, refs};
pub use symbol::{Position, Reading, Symbol};
pub use which::which;
