//! What a tree tells about its files and directories.

use std::ops::{Deref, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use crate::view::PieceKind;

/// A slot, which names one row of one directory, and a piece of the class in that row.
///
/// A directory takes a run of slots when it is first listed, so no table grows with the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u64);

/// A class has fewer than 2^16 methods, as many attributes, and a few files more. With a power of
/// two here, the numbers would crowd into few buckets of the kernel's inode table.
const NODES_PER_SLOT: u64 = 0x2_9e37;

static NEXT_SLOT: AtomicU64 = AtomicU64::new(1);

/// Slots that were never used before.
pub(super) fn take_slots(count: usize) -> Range<u64> {
    let start = NEXT_SLOT.fetch_add(count as u64, Ordering::Relaxed);
    start..start + count as u64
}

impl NodeId {
    pub fn of_slot(slot: u64) -> Self {
        Self(slot * NODES_PER_SLOT)
    }

    /// A node that is in no directory's run.
    pub(super) fn fresh() -> Self {
        Self::of_slot(take_slots(1).start)
    }

    pub(super) fn of_piece(slot: u64, position: usize) -> Self {
        Self(slot * NODES_PER_SLOT + position as u64 + 1)
    }

    /// The same piece of another slot.
    pub(super) fn in_slot(self, slot: u64) -> Self {
        Self(slot * NODES_PER_SLOT + self.0 % NODES_PER_SLOT)
    }

    pub fn slot(self) -> u64 {
        self.0 / NODES_PER_SLOT
    }

    /// The position among the files of its class.
    pub fn piece(self) -> Option<usize> {
        ((self.0 % NODES_PER_SLOT) as usize).checked_sub(1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Directory,
    /// The directory of a class.
    Class,
    File,
    Executable,
    /// A `.error` file.
    Error,
}

impl From<PieceKind> for Kind {
    fn from(kind: PieceKind) -> Self {
        if kind == PieceKind::Error { Self::Error } else { Self::File }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stat {
    pub id: NodeId,
    /// Entries are listed in the order of this number. It is the `id`, except that a file which
    /// replaces another keeps the other's place, so that a listing under way shows the name once.
    pub position: NodeId,
    pub kind: Kind,
    pub size: u64,
    pub modified: SystemTime,
    /// Whether the name may come to mean another node, or the directory to hold other entries.
    pub may_change: bool,
}

impl Stat {
    pub(super) fn new(id: NodeId, kind: Kind, size: u64, modified: SystemTime) -> Self {
        Self { id, position: id, kind, size, modified, may_change: false }
    }

    pub fn is_directory(&self) -> bool {
        matches!(self.kind, Kind::Directory | Kind::Class)
    }
}

/// Part of a file. That of a class is not copied.
pub struct Bytes(Arc<Vec<u8>>, Range<usize>);

/// Up to `length` bytes of `whole`, from `offset` on.
pub(super) fn part_of(whole: Range<usize>, offset: u64, length: usize) -> Range<usize> {
    let start = whole.start + offset.min(whole.len() as u64) as usize;
    start..start + length.min(whole.end - start)
}

impl Bytes {
    pub(super) fn shared(bytes: &Arc<Vec<u8>>, range: Range<usize>) -> Self {
        Self(Arc::clone(bytes), range)
    }

    pub(super) fn of_text(text: &str, offset: u64, length: usize) -> Self {
        text.as_bytes()[part_of(0..text.len(), offset, length)].to_vec().into()
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        let range = 0..bytes.len();
        Self(bytes.into(), range)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}
