//! Modified UTF-8 (JVMS 4.4.7), which can hold what a Rust string cannot.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Char(char),
    LoneSurrogate(u16),
    /// A byte that starts no valid sequence.
    Invalid(u8),
}

/// Each unit with the bytes that spell it. Overlong forms count as their character.
pub fn units(mut bytes: &[u8]) -> impl Iterator<Item = (Unit, &[u8])> {
    std::iter::from_fn(move || {
        let (unit, length) = match code_unit(bytes) {
            None => (Unit::Invalid(*bytes.first()?), 1),
            Some((first, length)) => match char::from_u32(first.into()) {
                Some(single) => (Unit::Char(single), length),
                None => {
                    let (second, more) = code_unit(&bytes[length..]).unwrap_or_default();
                    match char::decode_utf16([first, second]).next()? {
                        Ok(pair) => (Unit::Char(pair), length + more),
                        Err(_) => (Unit::LoneSurrogate(first), length),
                    }
                }
            },
        };
        Some((unit, bytes.split_off(..length)?))
    })
}

/// The text, with a replacement character for each unit that is no character.
pub fn to_string_lossy(bytes: &[u8]) -> String {
    if bytes.is_ascii() {
        return String::from_utf8_lossy(bytes).into_owned();
    }
    let character = |(unit, _)| match unit {
        Unit::Char(character) => character,
        _ => char::REPLACEMENT_CHARACTER,
    };
    units(bytes).map(character).collect()
}

pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    text.encode_utf16().for_each(|unit| push_code_unit(&mut bytes, unit));
    bytes
}

/// Appends one UTF-16 code unit, in the form that a compiler writes.
pub fn push_code_unit(bytes: &mut Vec<u8>, unit: u16) {
    let next = |shift: u32| 0x80 | (unit >> shift) as u8 & 0x3f;
    match unit {
        1..0x80 => bytes.push(unit as u8),
        0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, next(0)]),
        _ => bytes.extend([0xe0 | (unit >> 12) as u8, next(6), next(0)]),
    }
}

/// The first UTF-16 code unit, and the number of its bytes.
fn code_unit(bytes: &[u8]) -> Option<(u16, usize)> {
    let low = |byte: u8| u16::from(byte & 0x3f);
    match *bytes {
        [a @ ..0x80, ..] => Some((a.into(), 1)),
        [a @ 0xc0..0xe0, b @ 0x80..0xc0, ..] => Some((low(a) << 6 | low(b), 2)),
        [a @ 0xe0..0xf0, b @ 0x80..0xc0, c @ 0x80..0xc0, ..] => {
            Some((u16::from(a) << 12 | low(b) << 6 | low(c), 3))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::Unit::*;
    use super::*;

    /// Also checks that the units together spell exactly the input.
    fn decoded(bytes: &[u8]) -> Vec<Unit> {
        let (found, spellings): (Vec<_>, Vec<_>) = units(bytes).unzip();
        assert_eq!(spellings.concat(), bytes);
        found
    }

    #[test]
    fn characters_of_up_to_three_bytes_are_as_in_utf_8() {
        let text: String = ('\u{1}'..='\u{ffff}').collect();
        assert!(to_string_lossy(text.as_bytes()) == text);
    }

    #[test]
    fn overlong_forms_count_as_their_character() {
        assert_eq!(decoded(b"\xc0\x80\xc1\x81\xe0\x81\x81"), [Char('\0'), Char('A'), Char('A')]);
    }

    #[test]
    fn only_a_high_surrogate_before_a_low_one_is_a_character() {
        let (high, low) = (&b"\xed\xa0\xbd"[..], &b"\xed\xb8\x80"[..]);
        assert_eq!(
            decoded(&[low, high, high, low, high, b"a", high].concat()),
            [
                LoneSurrogate(0xde00),
                LoneSurrogate(0xd83d),
                Char('😀'),
                LoneSurrogate(0xd83d),
                Char('a'),
                LoneSurrogate(0xd83d)
            ]
        );
    }

    #[test]
    fn a_byte_that_starts_no_sequence_stands_alone() {
        assert_eq!(decoded("😀".as_bytes()), [0xf0, 0x9f, 0x98, 0x80].map(Invalid));
        assert_eq!(
            decoded(b"\xc3a\xe2\x82"),
            [Invalid(0xc3), Char('a'), Invalid(0xe2), Invalid(0x82)]
        );
        assert_eq!(to_string_lossy(b"a\xff\xed\xa0\x80"), "a\u{fffd}\u{fffd}");
    }
}
