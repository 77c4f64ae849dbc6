//! Lists, flags and hex: the small things that go into a listing.

use super::text::{Put, Text};
use crate::classfile::flags;
use crate::escape::hex_digit;

/// Text that was rendered before.
pub struct Rendered<'a>(pub &'a [u8]);

impl Put for Rendered<'_> {
    fn put(self, text: &mut Text) {
        if !text.is_full() {
            text.out.extend_from_slice(self.0);
        }
    }
}

/// A byte as two hex digits.
pub struct Hex(pub u8);

impl Put for Hex {
    fn put(self, text: &mut Text) {
        text.out.extend_from_slice(&[hex_digit(self.0 >> 4), hex_digit(self.0)]);
    }
}

/// Items with a separator between them.
pub struct Joined<I>(pub &'static str, pub I);

impl<I: IntoIterator<Item: Put>> Put for Joined<I> {
    #[inline(always)]
    fn put(self, text: &mut Text) {
        for (position, item) in self.1.into_iter().enumerate() {
            put!(text, (position > 0).then_some(self.0), item);
        }
    }
}

/// A keyword and a list with commas; nothing if the list is empty.
pub struct Clause<I>(pub &'static str, pub I);

impl<I: IntoIterator<Item: Put>> Put for Clause<I> {
    fn put(self, text: &mut Text) {
        for (position, item) in self.1.into_iter().enumerate() {
            put!(text, if position == 0 { self.0 } else { ", " }, item);
        }
    }
}

/// `(0x0021) ACC_PUBLIC, ACC_SUPER`.
pub struct Flags(pub u16, pub &'static flags::Table);

impl Put for Flags {
    fn put(self, text: &mut Text) {
        put!(text, "(", Bits(self.0), ")");
        text.put((self.0 != 0).then_some((" ", Words(", ", self.0, self.1))));
    }
}

/// Sixteen bits in hex.
pub struct Bits(pub u16);

impl Put for Bits {
    fn put(self, text: &mut Text) {
        put!(text, "0x", Joined("", self.0.to_be_bytes().map(Hex)));
    }
}

/// The names of the bits that are set, with a separator; then any bits that have no name.
pub struct Words(pub &'static str, pub u16, pub &'static flags::Table);

impl Put for Words {
    #[inline(always)]
    fn put(self, text: &mut Text) {
        let Self(separator, bits, table) = self;
        let named = table.iter().filter(|(bit, _)| bits & bit != 0);
        text.put(Joined(separator, named.map(|(_, name)| *name)));
        let unnamed = table.iter().fold(bits, |rest, (bit, _)| rest & !bit);
        if unnamed != 0 {
            put!(text, (unnamed != bits).then_some(separator), Bits(unnamed));
        }
    }
}

pub fn hex_dump(text: &mut Text, indent: usize, bytes: &[u8]) {
    for row in bytes.chunks(16) {
        line!(text, indent, Joined(" ", row.iter().copied().map(Hex)));
    }
}
