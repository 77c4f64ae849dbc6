//! Versions: numbers that differ whenever the thing that they stand for may differ.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::LazyLock;

/// The hash has a random key, so that no input can be built to collide with another.
pub fn version_of(parts: impl Hash) -> u64 {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    KEY.hash_one(parts)
}
