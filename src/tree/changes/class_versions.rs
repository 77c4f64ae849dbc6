//! Notices when the two sides of a comparison need different versions of Java.

use std::fmt;

use crate::classfile::{MAGIC, PREVIEW_MINOR_VERSION};
use crate::classpath::MAJOR_VERSION_OFFSET;
use crate::source::Located;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    major: u16,
    minor: u16,
}

impl Version {
    fn of(class_bytes: &[u8]) -> Option<Self> {
        let [minor, major] = *class_bytes.strip_prefix(&MAGIC)?.as_chunks().0.first_chunk()?;
        Some(Self { major: u16::from_be_bytes(major), minor: u16::from_be_bytes(minor) })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { major, minor } = *self;
        write!(out, "{major}")?;
        if minor != 0 {
            write!(out, ".{minor}")?;
        }
        let prefix = if major < 49 { "1." } else { "" };
        let preview = if minor == PREVIEW_MINOR_VERSION { " preview" } else { "" };
        write!(out, " (Java {prefix}{}{preview})", major.saturating_sub(MAJOR_VERSION_OFFSET))
    }
}

/// Each pair is that of the old side and that of the new.
#[derive(Default)]
pub struct ClassVersions {
    highest: [Option<Version>; 2],
    /// The highest versions of a class whose version changed.
    changed: Option<[Version; 2]>,
    /// Like `changed`, but among `module-info` and the overlays of a multi-release jar, which an older
    /// Java ignores. It has the path of the class too.
    changed_optional: Option<([Version; 2], String)>,
}

impl ClassVersions {
    /// Takes note of one class, with its bytes on each side that has it.
    pub fn add(&mut self, class: &Located, bytes: [Option<&[u8]>; 2]) {
        let versions = bytes.map(|bytes| Version::of(bytes?));
        let change = versions[0].zip(versions[1]).filter(|(old, new)| old != new).map(Into::into);
        if class.named.class_stem() == "module-info" || class.location.is_in_overlay() {
            let change = change.map(|change| (change, class.path()));
            self.changed_optional = self.changed_optional.take().max(change);
        } else {
            self.highest = [0, 1].map(|side| self.highest[side].max(versions[side]));
            self.changed = self.changed.max(change);
        }
    }

    pub fn warn_if_different(&self) {
        let highest = self.highest[0].zip(self.highest[1]).filter(|(old, new)| old != new);
        if let Some([old, new]) = highest.map(Into::into).or(self.changed) {
            log::warn!("class-file versions differ: {old} in old, {new} in new");
        } else if let Some(([old, new], path)) = &self.changed_optional {
            log::warn!("{path}: its class-file version is {old} in old, and {new} in new");
        }
    }
}
