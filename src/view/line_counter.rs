//! From offsets in a text to line numbers.

use memchr::memchr_iter;

/// Counts from the offset that was asked for last, so offsets in order take one pass over the text.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, offset: 0, line: 0 }
    }

    /// The line that has the byte at `offset`, counted from 0.
    pub fn line_at(&mut self, offset: usize) -> usize {
        if offset < self.offset {
            self.line -= memchr_iter(b'\n', &self.text[offset..self.offset]).count();
        } else {
            self.line += memchr_iter(b'\n', &self.text[self.offset..offset]).count();
        }
        self.offset = offset;
        self.line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_may_come_in_any_order() {
        let mut counter = LineCounter::new(b"a\nb\n\nc");
        assert_eq!([1, 2, 6, 4, 4, 0].map(|offset| counter.line_at(offset)), [0, 1, 3, 2, 2, 0]);
    }
}
