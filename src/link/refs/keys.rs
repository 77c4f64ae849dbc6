//! The short hashes by which the index finds the classes that may have a use. Equal keys prove
//! nothing, so each use is checked by its names afterwards.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::quality::RandomState;

pub type Key = u32;

/// The hash of one name. That of a pair is made of two of these, so a name is hashed only once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NameHash(u64);

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

impl NameHash {
    pub fn of(name: &[u8]) -> Self {
        Self(HASHER.hash_one(name))
    }

    /// A class that refers to a member of this name through this owner.
    pub fn member(self, name: Self) -> Key {
        self.with(name.0)
    }

    /// A class that refers to any member through this owner.
    pub fn owner(self) -> Key {
        self.with(1)
    }

    /// A class that names this one in any other way.
    pub fn mention(self) -> Key {
        self.with(2)
    }

    /// A copy of this class itself.
    pub fn copy(self) -> Key {
        self.with(3)
    }

    fn with(self, other: u64) -> Key {
        HASHER.hash_one((self.0, other)) as Key
    }
}
