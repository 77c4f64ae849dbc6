//! The lines of a source file, numbered as a compiler numbers them.

use super::text::{Put, Text};
use crate::escape::push_visible;

pub struct SourceLines {
    bytes: Vec<u8>,
    /// Where each line starts.
    starts: Vec<u32>,
}

impl SourceLines {
    /// A line ends in LF, CR or CR LF (JLS 3.4).
    pub fn new(bytes: Vec<u8>) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes);
        let ends = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        // A class file counts lines in sixteen bits.
        let starts = [0].into_iter().chain(ends.map(|at| at as u32 + 1)).take(1 << 16).collect();
        Self { bytes, starts }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The comment for a `.line`, if the file has that line.
    pub(super) fn comment(&self, number: u16) -> Option<Comment<'_>> {
        let index = usize::from(number).checked_sub(1)?;
        let end = self.starts.get(index + 1).map_or(self.bytes.len(), |&next| next as usize);
        Some(Comment(&self.bytes[*self.starts.get(index)? as usize..end]))
    }
}

pub(super) struct Comment<'a>(&'a [u8]);

impl Put for Comment<'_> {
    fn put(self, text: &mut Text) {
        if text.is_full() {
            return;
        }
        let line = String::from_utf8_lossy(self.0);
        let line = line.trim_start_matches('\u{feff}').trim();
        text.put((!line.is_empty()).then_some(" // "));
        for character in line.chars() {
            push_visible(&mut text.out, if character == '\t' { ' ' } else { character });
        }
    }
}
