//! The short start of a line of code: its indentation, numbers and keywords. These are most of a listing.

use core::fmt::NumBuffer;

use super::text::{Put, Text};

/// More than the longest such start, with room for the padding of its last part.
const ROOM: usize = 64;

/// A run of spaces at the end of the text. Writing into it needs no check of the text's capacity, and
/// indenting only moves the place.
pub struct Columns<'t> {
    room: &'t mut [u8; ROOM],
    length: usize,
}

impl Text<'_> {
    #[inline(always)]
    pub fn columns(&mut self, write: impl FnOnce(&mut Columns)) {
        let start = self.out.len();
        self.out.extend_from_slice(&[b' '; ROOM]);
        let room = self.out.last_chunk_mut().expect("it was just added");
        let mut columns = Columns { room, length: 0 };
        write(&mut columns);
        let end = start + columns.length;
        self.out.truncate(end);
    }
}

impl Columns<'_> {
    #[inline(always)]
    pub fn skip(&mut self, spaces: usize) {
        self.length += spaces;
    }

    /// Adds the first `length` bytes. The others must be spaces.
    #[inline(always)]
    pub fn padded<const N: usize>(&mut self, padded: &[u8; N], length: usize) {
        self.room[self.length..][..N].copy_from_slice(padded);
        self.length += length;
    }

    #[inline(always)]
    pub fn word<const N: usize>(&mut self, word: &[u8; N]) {
        self.padded(word, N);
    }

    #[inline(always)]
    pub fn number(&mut self, number: impl Into<u32>) {
        let digits = Digits::of(number.into());
        self.padded(&digits.ascii, digits.count);
    }

    /// A number at the right of a column of this width, with at least one space before it.
    #[inline(always)]
    pub fn right(&mut self, width: usize, number: impl Into<u32>) {
        let digits = Digits::of(number.into());
        self.skip(width.saturating_sub(digits.count).max(1));
        self.padded(&digits.ascii, digits.count);
    }

    /// Fills a line up to `column`, with a label if there is one.
    #[inline(always)]
    pub fn margin(&mut self, column: usize, label: Option<u32>) {
        match label {
            Some(label) => {
                self.right(column - 2, label);
                self.word(b": ");
            }
            None => self.skip(column),
        }
    }
}

/// A number of up to eight digits, followed by spaces.
pub struct Digits {
    ascii: [u8; 8],
    count: usize,
}

/// The digits of each number below 10,000, the first in the lowest byte. Slots, labels and line numbers
/// are most of the numbers, and a branch on their lengths could not be predicted.
static SMALL: [u32; 10_000] = {
    let (mut all, mut number) = ([0; 10_000], 0);
    while number < all.len() {
        let mut rest = number as u32;
        while rest > 0 || all[number] == 0 {
            all[number] = all[number] << 8 | (b'0' as u32 + rest % 10);
            rest /= 10;
        }
        number += 1;
    }
    all
};

impl Digits {
    #[inline(always)]
    pub fn of(number: u32) -> Self {
        let Some(&digits) = SMALL.get(number as usize) else { return Self::of_large(number) };
        // Every digit already has the one bit of a space.
        let ascii = u64::from(digits) | u64::from_le_bytes([b' '; 8]);
        // Counting the leading zeros of `digits` would be slow on some processors.
        let count =
            1 + usize::from(number > 9) + usize::from(number > 99) + usize::from(number > 999);
        Self { ascii: ascii.to_le_bytes(), count }
    }

    #[cold]
    fn of_large(number: u32) -> Self {
        let (mut buffer, mut ascii) = (NumBuffer::new(), [b' '; 8]);
        let digits = number.format_into(&mut buffer).as_bytes();
        ascii[..digits.len()].copy_from_slice(digits);
        Self { ascii, count: digits.len() }
    }
}

impl Put for Digits {
    #[inline(always)]
    fn put(self, text: &mut Text) {
        text.put_padded(&self.ascii, self.count);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_those_of_the_standard_library() {
        for number in (0..20_000).chain([131_070, 900_999, 99_999_999]) {
            let Digits { ascii, count } = Digits::of(number);
            assert_eq!(str::from_utf8(&ascii), Ok(&*format!("{number:<8}")));
            assert_eq!(count, number.to_string().len());
        }
    }
}
