//! The files that a class becomes. Each is a piece of one buffer.

use std::ops::Range;
use std::sync::Arc;

use super::Collisions;
use crate::cache::Weigh;

pub struct Piece {
    pub name: String,
    pub range: Range<usize>,
    pub kind: PieceKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PieceKind {
    /// What the view made of the class.
    Rendered,
    /// The bytes of a class that could not be rendered, so that a change in them still shows.
    Original,
    /// The `.error` file.
    Error,
}

/// Where a view shows the class itself, or one of its members.
pub struct Definition {
    /// As a listing spells a reference to it.
    pub symbol: String,
    pub range: Range<usize>,
}

/// Appends lines without the indentation of the first.
pub(super) fn push_unindented(out: &mut Vec<u8>, text: &[u8]) {
    let indentation = &text[..text.iter().take_while(|it| matches!(it, b' ' | b'\t')).count()];
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        out.extend_from_slice(line.trim_prefix(indentation));
    }
}

/// The files of one class while a view adds them, in the order in which they lie in the buffer.
pub struct Pieces<'a> {
    /// It may already hold other classes, as it does for `cat`.
    pub buffer: &'a mut Vec<u8>,
    pub list: Vec<Piece>,
    pub collisions: Collisions,
    /// `cat` prints this before the class, unless the class before it had the same.
    pub heading: Option<String>,
    /// It is present if the caller wants the view to fill it. The class itself comes first, and a
    /// listing keeps the order of the buffer.
    pub definitions: Option<Vec<Definition>>,
    /// Why the files may not show all of the class.
    pub(super) fault: Option<String>,
}

impl<'a> Pieces<'a> {
    pub fn new(buffer: &'a mut Vec<u8>) -> Self {
        let (list, collisions, heading, definitions, fault) = Default::default();
        Self { buffer, list, collisions, heading, definitions, fault }
    }

    /// Adds a file with the bytes that `write` appends.
    pub fn add(&mut self, name: String, write: impl FnOnce(&mut Vec<u8>)) {
        self.add_of_kind(PieceKind::Rendered, name, write);
    }

    pub(super) fn add_of_kind(
        &mut self,
        kind: PieceKind,
        name: String,
        write: impl FnOnce(&mut Vec<u8>),
    ) {
        let start = self.buffer.len();
        write(self.buffer);
        self.list.push(Piece { name, range: start..self.buffer.len(), kind });
    }

    /// Adds a file whose bytes are already in the buffer.
    pub fn add_range(&mut self, name: String, range: Range<usize>) {
        self.list.push(Piece { name, range, kind: PieceKind::Rendered });
    }

    /// Gives the class a `.error` beside its files, if there is a reason why a part of it is missing.
    pub fn report_first(&mut self, reason: &Option<impl ToString>) {
        if self.fault.is_none() {
            self.fault = reason.as_ref().map(ToString::to_string);
        }
    }
}

/// The files of one class, as the cache holds them.
pub struct RenderedClass {
    pub bytes: Arc<Vec<u8>>,
    /// Sorted by name.
    pub pieces: Vec<Piece>,
    pub collisions: Collisions,
}

impl Weigh for RenderedClass {
    const IS_PREFERRED: bool = true;

    fn weight(&self) -> usize {
        let names = self.pieces.iter().map(|piece| size_of::<Piece>() + piece.name.capacity() + 16);
        self.bytes.capacity() + names.chain(self.collisions.iter().map(String::len)).sum::<usize>()
    }
}

impl RenderedClass {
    pub(super) fn new(pieces: Pieces) -> Self {
        let Pieces { buffer, list: mut pieces, collisions, .. } = pieces;
        pieces.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        buffer.shrink_to_fit();
        Self { bytes: Arc::new(std::mem::take(buffer)), pieces, collisions }
    }

    /// A copy that has only the pieces at these ascending positions, where they stay. The others
    /// are empty and have no names.
    pub fn with_only(&self, positions: impl Iterator<Item = usize> + Clone) -> Self {
        let size = positions.clone().map(|position| self.pieces[position].range.len()).sum();
        let count = positions.clone().last().map_or(0, |last| last + 1);
        let (mut bytes, mut pieces) = (Vec::with_capacity(size), Vec::with_capacity(count));
        for position in positions {
            pieces.resize_with(position, || Piece {
                name: String::new(),
                range: 0..0,
                kind: PieceKind::Rendered,
            });
            let (piece, start) = (&self.pieces[position], bytes.len());
            bytes.extend_from_slice(self.content(piece));
            pieces.push(Piece {
                name: piece.name.clone(),
                range: start..bytes.len(),
                kind: piece.kind,
            });
        }
        Self { bytes: bytes.into(), pieces, collisions: Collisions::new() }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.pieces.binary_search_by(|piece| piece.name.as_str().cmp(name)).ok()
    }

    pub fn content(&self, piece: &Piece) -> &[u8] {
        &self.bytes[piece.range.clone()]
    }
}
