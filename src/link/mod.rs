//! Questions about a whole class path, all answered with one resolver.

mod answer;
mod breaking;
mod check;
mod followed;
mod lambda;
mod meaning;
mod places;
mod refs;
mod rules;
mod source_classes;
mod symbol;
mod which;

pub use answer::Answer;
pub use breaking::{Candidate, breaking_changes};
pub use check::{Baseline, check};
pub use followed::FollowedClassPath;
pub use meaning::Meaning;
pub use places::{Place, PlaceNames};
pub use refs::{ClassRefs, refs};
pub use symbol::{Position, Reading, Symbol};
pub use which::which;
