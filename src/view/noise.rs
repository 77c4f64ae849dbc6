//! Recognizes two class files that differ only in what a comparison leaves out. A new compiler or an
//! edited comment gives many such pairs, which then need no rendering.

use crate::classfile::attribute::Body;
use crate::classfile::{self, Class, MAGIC};
use crate::classpath::{bounded, decode_bounded};

/// The magic number and the version.
const HEADER_SIZE: usize = 8;

/// What may differ between the two class files.
#[derive(Clone, Copy)]
pub enum Noise {
    Version,
    VersionAndLines,
    /// The rows of the tables of lines, locals and frames.
    VersionAndCodeTables,
}

impl Noise {
    /// Whether the two are equal, or are sound classes that differ in nothing else.
    pub fn is_all_that_differs(self, old: &[u8], new: &[u8]) -> bool {
        if old == new {
            return true;
        }
        // Previews and the versions of Java 1.1 change what the other bytes mean.
        let has_usual_version =
            |bytes: &[u8]| matches!(bytes.strip_prefix(&MAGIC), Some([0, 0, 0, 46..=255, ..]));
        if old.len() != new.len() || ![old, new].into_iter().all(has_usual_version) {
            return false;
        }
        let ((header, old_rest), new_rest) = (old.split_at(HEADER_SIZE), &new[HEADER_SIZE..]);
        let sound = |class: classfile::Result<Class>| class.ok().filter(|it| it.refusal.is_none());
        if old_rest == new_rest {
            return sound(Class::decode_declarations(old)).is_some();
        }
        let decode = match self {
            Self::Version => return false,
            Self::VersionAndLines => decode_without_lines,
            Self::VersionAndCodeTables => |bytes: &[u8]| bounded(Class::decode_bare_code, bytes),
        };
        sound(decode(old)).is_some_and(|old| decode(&[header, new_rest].concat()) == Ok(old))
    }
}

fn decode_without_lines(bytes: &[u8]) -> classfile::Result<Class> {
    let mut class = decode_bounded(bytes)?;
    class.for_each_attribute_table(|_, table| {
        table.retain(|attribute| !matches!(attribute.body, Body::LineNumberTable(_)))
    });
    Ok(class)
}
