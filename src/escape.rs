//! Keeps text from a class or an archive on its line, and out of a terminal's controls.

/// Whether a character could end a line, drive a terminal or reorder what stands around it.
pub fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with a Java escape for each control character.
pub fn one_line(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.to_owned();
    }
    let mut out = Vec::with_capacity(text.len());
    text.chars().for_each(|character| push_visible(&mut out, character));
    String::from_utf8_lossy_owned(out)
}

#[inline]
pub fn push_visible(out: &mut Vec<u8>, character: char) {
    match character {
        '\n' => out.extend_from_slice(b"\\n"),
        '\r' => out.extend_from_slice(b"\\r"),
        '\t' => out.extend_from_slice(b"\\t"),
        '\x08' => out.extend_from_slice(b"\\b"),
        '\x0c' => out.extend_from_slice(b"\\f"),
        _ if is_control(character) => push_code_unit(out, character as u16),
        // A copy of a fixed size needs no call.
        _ => {
            let (mut bytes, end) = ([0; 4], out.len() + character.len_utf8());
            character.encode_utf8(&mut bytes);
            out.extend_from_slice(&bytes);
            out.truncate(end);
        }
    }
}

pub fn push_code_unit(out: &mut Vec<u8>, unit: u16) {
    let [a, b, c, d] = [12, 8, 4, 0].map(|shift| hex_digit((unit >> shift) as u8));
    out.extend_from_slice(&[b'\\', b'u', a, b, c, d]);
}

/// For the low four bits.
pub fn hex_digit(bits: u8) -> u8 {
    b"0123456789abcdef"[usize::from(bits & 15)]
}
