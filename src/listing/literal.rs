//! Names and literals, from modified UTF-8 to text with Java's escapes.

use super::text::{Put, Text};
use crate::classfile::descriptor::{Element, FieldType};
use crate::classfile::mutf8::{self, Unit};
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

/// Whether all bytes are ASCII that needs no escape.
#[inline]
fn is_plain(bytes: &[u8]) -> bool {
    let (words, rest) = bytes.as_chunks();
    let last = match (bytes.last_chunk(), rest.first_chunk::<4>().zip(rest.last_chunk::<4>())) {
        (Some(word), _) => *word,
        (None, Some((&[a, b, c, d], &[e, f, g, h]))) => [a, b, c, d, e, f, g, h],
        (None, None) => return rest.iter().all(|&byte| is_plain_word([byte; 8])),
    };
    is_plain_word(last) && words.iter().copied().all(is_plain_word)
}

/// Tests eight bytes at once. Each term sets the high bit of a byte for one kind of special character.
#[inline]
fn is_plain_word(bytes: [u8; 8]) -> bool {
    let (word, each) = (u64::from_le_bytes(bytes), |byte: u8| u64::from_le_bytes([byte; 8]));
    let equal_to = |byte| (word ^ each(byte)).wrapping_sub(each(1));
    let (control, past_ascii) = (word.wrapping_sub(each(b' ')), word);
    (control | past_ascii | equal_to(0x7f) | equal_to(b'"') | equal_to(b'\\')) & each(0x80) == 0
}

#[inline]
fn push_escaped(out: &mut Vec<u8>, bytes: &[u8]) {
    if is_plain(bytes) {
        out.extend_from_slice(bytes);
    } else {
        push_units(out, bytes);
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

impl Name<'_> {
    /// How many characters the name takes.
    #[inline]
    pub fn width(self, text: &mut Text) -> usize {
        if text.is_full() || is_plain(self.0) && self.0.last().is_some_and(|&last| last != b' ') {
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
        if !text.is_full() {
            push_name(&mut text.out, self.0);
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
        let dot = |byte: &mut u8| *byte -= u8::from(*byte == b'/');
        let name = &mut text.out[start..];
        name.as_chunks_mut::<16>().0.iter_mut().for_each(|chunk| chunk.iter_mut().for_each(dot));
        match name.last_chunk_mut::<16>() {
            Some(last) => last.iter_mut().for_each(dot),
            None => name.iter_mut().for_each(dot),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_special_byte_is_found_at_any_position() {
        for (length, byte) in (1..20).flat_map(|length| (0..=255).map(move |byte| (length, byte))) {
            let expected = matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
            for (position, filler) in (0..length).zip(b" !#[]~".iter().cycle()) {
                let mut bytes = vec![*filler; length];
                bytes[position] = byte;
                assert_eq!(is_plain(&bytes), expected, "{bytes:?}");
            }
        }
    }
}
