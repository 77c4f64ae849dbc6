//! The options that decide what a class looks like.

use std::path::PathBuf;

use super::View;
use crate::transform::Strip;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum SourcesOption {
    #[default]
    None,
    /// Look beside each archive.
    Find,
    At(PathBuf),
}

#[derive(Clone)]
pub struct Options {
    pub view: &'static dyn View,
    pub flat: bool,
    pub strip: Strip,
    pub offsets: bool,
    pub pool: bool,
    pub sources: SourcesOption,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            view: super::DEFAULT,
            flat: false,
            strip: Strip::default(),
            offsets: false,
            pool: false,
            sources: SourcesOption::None,
        }
    }
}

impl Options {
    pub fn class_extensions(&self) -> &'static [&'static str] {
        self.view.class_extensions(self)
    }

    /// Whether each class is a directory. If not, its files stand in its package's directory.
    pub fn has_class_directories(&self) -> bool {
        self.class_extensions().is_empty()
    }
}
