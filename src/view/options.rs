//! The options that decide what a class looks like.

use std::mem::take;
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
    pub refs: bool,
    pub tags: bool,
    /// Decompiled Java beside the listings.
    pub java: bool,
    /// The original line after each decompiled statement.
    pub lines: bool,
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
            refs: false,
            tags: false,
            java: false,
            lines: false,
            sources: SourcesOption::None,
        }
    }
}

/// An option that a view may have no use for.
#[derive(Clone, Copy)]
pub enum ViewOption {
    Flat,
    Strip,
    Offsets,
    Pool,
    Refs,
    Tags,
    Java,
    Sources,
}

impl Options {
    /// Turns off each option that has no effect in the view, with a warning that says why.
    pub fn drop_ignored(&mut self) {
        let (ignored, reason) = self.view.ignored_options();
        for option in ignored {
            let (name, was_given) = match option {
                ViewOption::Flat => ("--flat", take(&mut self.flat)),
                ViewOption::Strip => ("--strip", take(&mut self.strip) != Strip::default()),
                ViewOption::Offsets => ("--show offsets", take(&mut self.offsets)),
                ViewOption::Pool => ("--show pool", take(&mut self.pool)),
                ViewOption::Refs => ("--show refs", take(&mut self.refs)),
                ViewOption::Tags => ("--show tags", take(&mut self.tags)),
                ViewOption::Java => ("--show java", take(&mut self.java)),
                ViewOption::Sources => {
                    ("--sources", take(&mut self.sources) != SourcesOption::None)
                }
            };
            if was_given {
                log::warn!("{name} has no effect in the {} view: {reason}", self.view.name());
            }
        }
        if !self.decompiles() && take(&mut self.lines) {
            log::warn!(
                "--show lines has no effect in the {} view: it numbers decompiled statements, which \
                 need --view java or --show java",
                self.view.name()
            );
        }
    }

    pub fn decompiles(&self) -> bool {
        self.java || self.view.shows_source_files()
    }

    /// Whether a class's files also show its users or its real source.
    pub(super) fn adds_other_files(&self) -> bool {
        self.refs || self.sources != SourcesOption::None
    }

    /// [`View::class_extensions`], followed by those of the files that `--show` adds.
    pub fn class_extensions(&self) -> Vec<&'static str> {
        let mut extensions = self.view.class_extensions(self).to_vec();
        if !self.has_class_directories() {
            extensions.extend(self.java.then_some(".java"));
            extensions.extend(self.refs.then_some(".refs"));
        }
        extensions
    }

    /// Whether each class is a directory. If not, its files stand in its package's directory.
    pub fn has_class_directories(&self) -> bool {
        self.view.class_extensions(self).is_empty()
    }
}
