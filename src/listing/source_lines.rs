//! The lines of a source file, numbered as a compiler numbers them.

use std::ops::Range;

use super::text::{Put, Text};
use crate::escape::push_visible;

pub struct SourceLines {
    bytes: Vec<u8>,
    /// Each line without its indent and its end.
    lines: Vec<Range<usize>>,
}

impl SourceLines {
    /// A line ends in LF, CR or CR LF (JLS 3.4).
    pub fn new(bytes: Vec<u8>) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes);
        let ends = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).chain([bytes.len()]);
        let mut start = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let lines = ends.map(|end| {
            let line = bytes[std::mem::replace(&mut start, end + 1)..end].trim_ascii_start();
            end - line.len()..end - line.len() + line.trim_ascii_end().len()
        });
        // A class file counts lines in sixteen bits.
        Self { lines: lines.take(u16::MAX.into()).collect(), bytes }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The comment for a `.line`, if the file has that line.
    pub(super) fn comment(&self, number: u16) -> Option<Comment<'_>> {
        let line = self.lines.get(usize::from(number).checked_sub(1)?)?;
        (!line.is_empty()).then(|| Comment(&self.bytes[line.clone()]))
    }
}

pub(super) struct Comment<'a>(&'a [u8]);

impl Put for Comment<'_> {
    fn put(self, text: &mut Text) {
        if text.is_full() {
            return;
        }
        text.put(" // ");
        for character in String::from_utf8_lossy(self.0).chars() {
            push_visible(&mut text.out, if character == '\t' { ' ' } else { character });
        }
    }
}
