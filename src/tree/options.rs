//! What a tree shows.

use std::path::PathBuf;

use crate::transform::Strip;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum View {
    #[default]
    Full,
    Diff,
    Api,
    Classes,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum SourcesOption {
    #[default]
    None,
    /// Look beside each archive.
    Find,
    At(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Options {
    pub view: View,
    pub flat: bool,
    pub changes: bool,
    pub merge: bool,
    pub release: Option<u16>,
    pub strip: Strip,
    pub offsets: bool,
    pub pool: bool,
    pub sources: SourcesOption,
    pub cache_size: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            view: View::Full,
            flat: false,
            changes: false,
            merge: false,
            release: None,
            strip: Strip::default(),
            offsets: false,
            pool: false,
            sources: SourcesOption::None,
            cache_size: 256 << 20,
        }
    }
}

impl Options {
    /// Whether a class is a directory. If not, its files stand in its package's.
    pub(super) fn has_class_directories(&self) -> bool {
        !self.flat && matches!(self.view, View::Full | View::Diff)
    }

    /// The extensions of the files that a class can put in its package's directory.
    pub(super) fn class_extensions(&self) -> &'static [&'static str] {
        match self.view {
            _ if self.has_class_directories() => &[],
            View::Full | View::Diff => &[".listing", ".pool", ".error"],
            View::Api => &[".api", ".error"],
            View::Classes => &[".error"],
        }
    }
}
