//! The files of one class, in one buffer.

use std::ops::Range;
use std::sync::Arc;

use super::node::{Kind, NodeId, Stat};
use super::piece_names::Collisions;
use super::rows::Row;
use crate::cache::Weigh;

/// The cache's value: built once, weighed once. The model is not kept, since nothing reads it again.
pub struct Decoded {
    pub bytes: Arc<Vec<u8>>,
    /// By name.
    pub pieces: Vec<Piece>,
    pub collisions: Collisions,
}

pub struct Piece {
    pub name: String,
    pub range: Range<usize>,
    pub kind: Kind,
}

impl Weigh for Decoded {
    fn weight(&self) -> usize {
        let names = self.pieces.iter().map(|piece| size_of::<Piece>() + piece.name.capacity() + 16);
        self.bytes.capacity() + names.chain(self.collisions.iter().map(String::len)).sum::<usize>()
    }
}

impl Decoded {
    pub fn position(&self, name: &str) -> Option<usize> {
        self.pieces.binary_search_by(|piece| piece.name.as_str().cmp(name)).ok()
    }

    /// Of the piece at `position`, if this is the class in `row`.
    pub fn stat(&self, row: &Row, position: usize) -> Stat {
        let Piece { range, kind, .. } = &self.pieces[position];
        Stat::new(
            NodeId::of_piece(row.slot, position),
            *kind,
            range.len() as u64,
            row.entry.modified,
        )
    }

    pub fn content(&self, piece: &Piece) -> &[u8] {
        &self.bytes[piece.range.clone()]
    }
}
