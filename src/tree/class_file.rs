//! From an entry that is named as a class to its bytes and its model, within the limits.

use std::io;

use crate::classfile::{self, Class};
use crate::source::{Content, File};
use crate::{limits, listing};

/// Whether a file that is named as a class starts as one. A truncated class counts.
pub fn is_class(head: &[u8]) -> bool {
    head.iter().zip(classfile::MAGIC).all(|(byte, magic)| *byte == magic)
}

pub fn read_class(file: &File) -> io::Result<Content> {
    file.read("a class", limits::CLASS_SIZE)
}

/// For the views that sort and search a class before they list it.
pub fn decode_bounded(bytes: &[u8]) -> classfile::Result<Class> {
    let mut class = Class::decode(bytes)?;
    if class.referenced_size() > limits::TEXT_SIZE { Err(listing::too_long()) } else { Ok(class) }
}
