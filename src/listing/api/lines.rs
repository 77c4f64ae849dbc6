//! The lines of an api listing, which are built apart so that they can be sorted.

use crate::classfile::Error;
use crate::limits;
use crate::listing::text::{Put, Text};

/// A declaration, and the notes that follow it as a comment.
pub struct Line {
    bytes: Vec<u8>,
    has_notes: bool,
}

impl Line {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, has_notes: false }
    }

    pub fn note(&mut self, note: impl AsRef<[u8]>) {
        self.bytes.extend_from_slice(if self.has_notes { b", " } else { b" // " });
        self.bytes.extend_from_slice(note.as_ref());
        self.has_notes = true;
    }

    pub fn with_note(mut self, note: Option<&str>) -> Self {
        note.into_iter().for_each(|note| self.note(note));
        self
    }
}

/// The lines below a class's declaration.
#[derive(Default)]
pub struct Lines {
    all: Vec<Vec<u8>>,
    size: usize,
}

impl Lines {
    /// Fails if the lines together pass the limit of one listing.
    pub fn add(&mut self, line: Line) -> Result<(), Error> {
        self.size += line.bytes.len() + 1;
        self.all.push(line.bytes);
        if self.size > limits::TEXT_SIZE { Err(Error::text_too_long()) } else { Ok(()) }
    }

    /// The whole listing: the declaration, then each distinct line in order.
    pub fn below(mut self, declaration: Line) -> Result<Vec<u8>, Error> {
        self.all.sort_unstable();
        self.all.dedup();
        self.add(declaration)?;
        self.all.rotate_right(1);
        self.all.push(Vec::new());
        Ok(self.all.join(&b'\n'))
    }
}

/// A copy of what `item` adds to `text`.
pub fn rendered(text: &mut Text, item: impl Put) -> Vec<u8> {
    let start = text.len();
    text.put(item);
    text.out[start..].to_vec()
}
