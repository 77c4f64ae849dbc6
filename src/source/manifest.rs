//! The main section of a jar's `META-INF/MANIFEST.MF`.

use super::container::Container;
use super::file::File;
use super::host::Observer;
use super::text::decode_text;
use crate::error::{Context, Result};
use crate::limits;

pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// The text, with continuation lines joined and every line ending in LF.
#[derive(Default)]
pub struct Manifest(String);

impl Manifest {
    /// The manifest at the top of a jar or directory. One that is missing or damaged says nothing.
    pub fn of(top: &dyn Container, observer: &Observer) -> Result<Self> {
        let read = || top.find_file(MANIFEST, observer)?.as_ref().map(Self::read).transpose();
        match read() {
            Err(cause) if cause.is_permanent() => Ok(Self::default()),
            manifest => Ok(manifest?.unwrap_or_default()),
        }
    }

    pub fn read(file: &File) -> Result<Self> {
        let content =
            file.as_resource()?.read("a manifest", limits::WHOLE_FILE_SIZE).context(MANIFEST)?;
        Ok(Self(decode_text(&content.bytes).replace("\n ", "")))
    }

    /// As in Java, the last line of a name wins, and a line with no end is ignored.
    pub fn value(&self, name: &str) -> Option<&str> {
        let lines = self.0.split_inclusive('\n').map_while(|line| line.strip_suffix('\n'));
        let main_section = lines.take_while(|line| !line.is_empty());
        let attributes = main_section.filter_map(|line| line.split_once(": "));
        attributes.filter(|(key, _)| key.eq_ignore_ascii_case(name)).last().map(|(_, value)| value)
    }

    /// Whether the value would be another if the last line had an end.
    pub fn is_cut_off(&self, name: &str) -> bool {
        !self.0.ends_with('\n') && Self(format!("{}\n", self.0)).value(name) != self.value(name)
    }

    pub fn is_multi_release(&self) -> bool {
        self.value("Multi-Release").is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }
}
