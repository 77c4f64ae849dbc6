//! Names and literals, from modified UTF-8 to text with Java's escapes.

use std::io::Write;

use super::text::{Put, Text};
use crate::classfile::mutf8::{self, Unit};
use crate::escape::{push_code_unit, push_visible};

fn push_unit(out: &mut Vec<u8>, unit: Unit, quote: char) {
    match unit {
        Unit::Char(special) if special == quote || special == '\\' => {
            out.extend_from_slice(&[b'\\', special as u8]);
        }
        Unit::Char(character) => push_visible(out, character),
        Unit::LoneSurrogate(unit) => push_code_unit(out, unit),
        Unit::Invalid(byte) => write!(out, "\\x{byte:02x}").expect("a Vec takes any write"),
    }
}

#[inline]
fn push_escaped(text: &mut Text, bytes: &[u8]) {
    if text.is_full() {
        return;
    }
    // With no early exit, this compiles to vector instructions.
    let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\');
    if bytes.iter().fold(true, |plain, &byte| plain & is_plain(byte)) {
        text.out.extend_from_slice(bytes);
    } else {
        mutf8::units(bytes).for_each(|(unit, _)| push_unit(&mut text.out, unit, '"'));
    }
}

/// A name or descriptor in modified UTF-8. It may end a line, so it never ends in a blank.
#[derive(Clone, Copy)]
pub(super) struct Name<'a>(pub &'a [u8]);

impl Put for Name<'_> {
    #[inline]
    fn put(self, text: &mut Text) {
        push_escaped(text, self.0);
        if self.0.is_empty() {
            text.put("\"\"");
        } else if text.out.pop_if(|last| *last == b' ').is_some() {
            push_code_unit(&mut text.out, b' '.into());
        }
    }
}

/// An internal name, with dots for its slashes.
pub(super) struct Dotted<'a>(pub &'a [u8]);

impl Put for Dotted<'_> {
    #[inline]
    fn put(self, text: &mut Text) {
        let start = text.len();
        text.put(Name(self.0));
        for byte in text.out.iter_mut().skip(start) {
            *byte = if *byte == b'/' { b'.' } else { *byte };
        }
    }
}

/// A string literal.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl Put for Quoted<'_> {
    fn put(self, text: &mut Text) {
        text.put("\"");
        push_escaped(text, self.0);
        text.put("\"");
    }
}

/// A character literal.
pub(super) struct Character(pub u16);

impl Put for Character {
    fn put(self, text: &mut Text) {
        let unit = char::from_u32(self.0.into()).map_or(Unit::LoneSurrogate(self.0), Unit::Char);
        text.put("'");
        push_unit(&mut text.out, unit, '\'');
        text.put("'");
    }
}
