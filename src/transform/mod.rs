//! Model to model: `--strip`, and the normal form of the diff view.

mod calls;
pub mod lambdas;
mod normalize;
mod parameters;
mod strip;

pub use normalize::normalize;
pub use strip::{Strip, strip};
