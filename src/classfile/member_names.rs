//! Finds the fields and methods of a class by name, without comparing the name with each of theirs.

use std::sync::OnceLock;

use super::{Class, Member};

/// A one-byte hash for the name of each field, and then of each method. It is made at the first search.
#[derive(Debug, Default)]
pub(super) struct NameHashes(OnceLock<Box<[u8]>>);

/// A class is cloned in order to be edited, so the clone starts without hashes.
impl Clone for NameHashes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Two classes are equal whether or not they have been searched.
impl PartialEq for NameHashes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fn hash(name: &[u8]) -> u8 {
    let byte_at = |position: usize| name.get(position).copied().unwrap_or(0);
    let (length, last) = (name.len(), name.len().wrapping_sub(1));
    let sample = u32::from_le_bytes([length as u8, byte_at(0), byte_at(length / 2), byte_at(last)]);
    (sample.wrapping_mul(0x9e37_79b1) >> 24) as u8
}

impl Class {
    /// The positions of the methods, or else of the fields, that have this name. The members must not
    /// be edited after the first call.
    pub fn members_named(&self, is_method: bool, name: &[u8]) -> impl Iterator<Item = usize> {
        let name_of = |member: &Member| self.pool.utf8(member.name);
        let all = self.name_hashes.0.get_or_init(|| {
            self.fields.iter().chain(&self.methods).map(|member| hash(name_of(member))).collect()
        });
        let (of_fields, of_methods) = all.split_at(self.fields.len());
        let (members, hashes) =
            if is_method { (&self.methods, of_methods) } else { (&self.fields, of_fields) };
        memchr::memchr_iter(hash(name), hashes).filter(move |&at| name_of(&members[at]) == name)
    }
}
