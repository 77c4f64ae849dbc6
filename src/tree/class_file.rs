//! From an entry that is named as a class to its bytes and its model, within the limits.

use crate::classfile::{self, Class};
use crate::error::Result;
use crate::source::{Content, File};
use crate::{limits, listing};

/// Whether a file that is named as a class is one. One that is truncated or unreadable counts.
pub fn is_class(file: &File) -> Result<bool> {
    match (!file.is_linked()).then(|| file.magic()) {
        Some(Ok(head)) => Ok(classfile::MAGIC.starts_with(&head)),
        Some(Err(error)) if !error.is_permanent() => Err(error),
        _ => Ok(true),
    }
}

pub fn read_class(file: &File) -> Result<Content> {
    file.read("a class", limits::CLASS_SIZE)
}

/// For the views that sort and search a class before they list it.
pub fn decode_bounded(bytes: &[u8]) -> classfile::Result<Class> {
    let class = Class::decode(bytes)?;
    if class.referenced_size() > limits::TEXT_SIZE { Err(listing::too_long()) } else { Ok(class) }
}

/// The model of a class that another refers to; its faults show where it stands itself.
pub fn model_of(file: &File) -> Option<Class> {
    decode_bounded(&read_class(file).ok()?.bytes).ok()
}
