//! Undoes jlink's `compact-cp`, which moves a class's `Utf8` entries into the image's strings.

use super::strings::Strings;
use crate::classfile::pool::Constant;
use crate::classfile::{Layout, Reader};

const UTF8: u8 = 1;
/// An offset into the strings.
const SHARED_STRING: u8 = 23;
/// A descriptor without its class names, then a package and a simple name for each `L`.
const SHARED_DESCRIPTOR: u8 = 25;

/// `None` if the bytes are damaged, or grow beyond `limit`.
pub fn expand(mut rest: &[u8], strings: &Strings, limit: usize) -> Option<Vec<u8>> {
    let mut class = rest.split_off(..10)?.to_vec();
    let count = u16::from_be_bytes([class[8], class[9]]).into();
    let mut index = 1u32;
    while index < count {
        index += 1;
        let tag = *rest.first()?;
        if !matches!(tag, SHARED_STRING | SHARED_DESCRIPTOR) {
            let mut reader = Reader::new(rest);
            index += u32::from(Constant::read(&mut reader).ok()?.is_wide());
            class.extend_from_slice(rest.split_off(..reader.offset())?);
            continue;
        }
        rest = &rest[1..];
        let mut text = strings.get(number(&mut rest)?)?.to_vec();
        if tag == SHARED_DESCRIPTOR {
            let length = number(&mut rest)? as usize;
            text = descriptor(&text, rest.split_off(..length)?, strings)?;
        }
        class.push(UTF8);
        u16::try_from(text.len()).ok().filter(|_| class.len() <= limit)?.write(&mut class);
        class.extend(text);
    }
    class.extend_from_slice(rest);
    Some(class)
}

fn descriptor(skeleton: &[u8], mut offsets: &[u8], strings: &Strings) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for &byte in skeleton {
        text.push(byte);
        if byte == b'L' {
            let package =
                strings.get(number(&mut offsets)?).filter(|_| text.len() <= u16::MAX.into())?;
            text.extend_from_slice(package);
            text.extend((!package.is_empty()).then_some(b'/'));
            text.extend_from_slice(strings.get(number(&mut offsets)?)?);
        }
    }
    Some(text)
}

/// Four big-endian bytes; or, with the top bit set, as many as the next two bits say.
fn number(bytes: &mut &[u8]) -> Option<u64> {
    let (length, high) = match *bytes.split_off_first()? {
        head @ 0x80.. => (usize::from(head >> 5 & 3), head & 0x1f),
        head => (4, head),
    };
    let low = bytes.split_off(..length.checked_sub(1)?)?;
    Some(low.iter().fold(high.into(), |value, &byte| value << 8 | u64::from(byte)))
}
