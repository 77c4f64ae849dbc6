//! Names and literals, from modified UTF-8 to text with Java's escapes.

use super::text::{Put, Text};
use crate::classfile::descriptor::{Element, FieldType};
use crate::classfile::mutf8::{self, Unit};
use crate::classfile::pool::Pool;
use crate::escape::{hex_digit, push_code_unit, push_visible};

#[inline(always)]
fn push_unit(out: &mut Vec<u8>, unit: Unit, quote: char) {
    match unit {
        Unit::Char(special) if special == quote || special == '\\' => {
            out.extend_from_slice(&[b'\\', special as u8]);
        }
        Unit::Char(character) => push_visible(out, character),
        Unit::LoneSurrogate(unit) => push_code_unit(out, unit),
        Unit::Invalid(byte) => out.extend([b'\\', b'x', hex_digit(byte >> 4), hex_digit(byte)]),
    }
}

/// Whether a byte is anything but ASCII that stands for itself. It has no branch, so that the compiler
/// can test many bytes at once.
#[inline(always)]
fn is_special(byte: u8) -> bool {
    !(b' '..=b'~').contains(&byte) | (byte == b'"') | (byte == b'\\')
}

#[inline]
fn push_escaped(out: &mut Vec<u8>, bytes: &[u8]) {
    if bytes.iter().fold(false, |found, &byte| found | is_special(byte)) {
        push_units(out, bytes);
    } else {
        out.extend_from_slice(bytes);
    }
}

#[inline(never)]
fn push_units(out: &mut Vec<u8>, bytes: &[u8]) {
    for (unit, _) in mutf8::units(bytes) {
        push_unit(out, unit, '"');
    }
}

#[inline]
fn push_name(out: &mut Vec<u8>, name: &[u8]) {
    push_escaped(out, name);
    if name.is_empty() {
        out.extend_from_slice(b"\"\"");
    } else if out.pop_if(|last| *last == b' ').is_some() {
        push_code_unit(out, b' '.into());
    }
}

/// A name or descriptor as a listing spells it.
pub fn spell_name(name: &[u8]) -> String {
    let mut out = Vec::with_capacity(name.len());
    push_name(&mut out, name);
    String::from_utf8(out).expect("whatever is not a character was escaped")
}

/// An internal name or an array type as a listing spells it: `java.util.Map$Entry`, `int[]`.
pub fn spell_class(name: &[u8]) -> String {
    let Some(array) = FieldType::parse(name).filter(|parsed| parsed.dimensions > 0) else {
        return spell_name(name).replace('/', ".");
    };
    let element = match array.element {
        Element::Class(name) => spell_name(name).replace('/', "."),
        Element::Primitive(primitive) => primitive.name().to_owned(),
    };
    element + &"[]".repeat(array.dimensions)
}

/// A member as a listing spells it: `java.util.Map.size:()I`.
pub fn spell_member(class: &[u8], name: &[u8], descriptor: &[u8]) -> String {
    format!("{}.{}:{}", spell_class(class), spell_name(name), spell_name(descriptor))
}

/// A name or descriptor in modified UTF-8. It may end a line, so it never ends in a space.
#[derive(Clone, Copy)]
pub(super) struct Name<'a>(pub &'a [u8]);

/// Nearly all names are this short.
const SHORT: usize = 64;

impl Name<'_> {
    /// The name with whatever follows it in the pool, if it is short and needs no escape. Work of a fixed
    /// size has no branch on the length, which could not be predicted.
    #[inline(always)]
    fn short_and_plain(self, pool: &Pool) -> Option<&[u8; SHORT]> {
        let (padded, length) = (pool.padded::<SHORT>(self.0)?, self.0.len() as u8);
        let mut needs_escape = *self.0.last()? == b' ';
        for (position, &byte) in padded.iter().enumerate() {
            needs_escape |= ((position as u8) < length) & is_special(byte);
        }
        (!needs_escape).then_some(padded)
    }

    /// Appends the spelling, with `change` applied to each of its bytes.
    #[inline(always)]
    fn put_changed(self, text: &mut Text, change: impl Fn(u8) -> u8) {
        if text.is_full() {
            return;
        }
        if let Some(padded) = self.short_and_plain(text.pool) {
            return text.put_padded(&padded.map(change), self.0.len());
        }
        let start = text.len();
        push_name(&mut text.out, self.0);
        text.out[start..].iter_mut().for_each(|byte| *byte = change(*byte));
    }

    /// How many characters the name takes.
    #[inline]
    pub fn width(self, text: &mut Text) -> usize {
        if text.is_full() || self.short_and_plain(text.pool).is_some() {
            return self.0.len();
        }
        let start = text.len();
        text.put(self);
        let width = text.out[start..].iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        if !text.is_full() {
            text.out.truncate(start);
        }
        width
    }
}

impl Put for Name<'_> {
    #[inline]
    fn put(self, text: &mut Text) {
        self.put_changed(text, |byte| byte);
    }
}

/// An internal name, with dots for its slashes.
pub(super) struct Dotted<'a>(pub &'a [u8]);

impl Put for Dotted<'_> {
    #[inline]
    fn put(self, text: &mut Text) {
        Name(self.0).put_changed(text, |byte| byte - u8::from(byte == b'/'));
    }
}

/// A string literal.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl Put for Quoted<'_> {
    fn put(self, text: &mut Text) {
        text.put("\"");
        if !text.is_full() {
            push_escaped(&mut text.out, self.0);
        }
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
