//! `--stat`: how much differs in each archive or module.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::{Both, Mark};
use crate::classfile::attribute::Attributes;
use crate::classfile::mutf8;
use crate::classpath::declarations_of;
use crate::error::Result;
use crate::escape::one_line;
use crate::source::host::Observer;
use crate::source::{ArtifactName, Location, Manifest, names};

/// An archive, a module, a source among several, or the top of the tree.
pub struct Unit {
    /// Empty or ending in a slash.
    pub path: String,
    locations: Both<Option<Arc<Location>>>,
    has_differences: AtomicBool,
    /// The classes that were added, deleted and modified.
    classes: [AtomicUsize; 3],
}

impl Unit {
    pub fn new(path: &str, locations: Both<Option<Arc<Location>>>) -> Self {
        let (has_differences, classes) = Default::default();
        Self { path: path.to_owned(), locations, has_differences, classes }
    }

    pub fn note_difference(&self) {
        self.has_differences.store(true, Ordering::Relaxed);
    }

    pub fn count_class(&self, mark: Mark) {
        self.classes[mark as usize].fetch_add(1, Ordering::Relaxed);
    }

    /// Its line, if anything in it differs. `top_names` are the file names of the two sources.
    pub fn line(&self, top_names: &Both<String>, observer: &Observer) -> Result<Option<String>> {
        if !self.has_differences.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let mark = Mark::of(self.locations.each_ref().map(Option::is_some));
        let name = one_line(self.path.strip_suffix('/').unwrap_or("."));
        let version = |side: usize| -> Result<String> {
            let version = self.locations[side]
                .as_ref()
                .map(|location| version_of(location, &top_names[side], observer));
            Ok(version.transpose()?.flatten().map_or("-".to_owned(), |version| one_line(&version)))
        };
        let [added, deleted, modified] =
            self.classes.each_ref().map(|count| count.load(Ordering::Relaxed));
        Ok(Some(format!(
            "{mark}\t{name}\t{}\t{}\t{added}\t{deleted}\t{modified}\n",
            version(0)?,
            version(1)?
        )))
    }
}

/// The version in the archive's name, or else in its manifest or its `module-info`.
fn version_of(location: &Location, top_name: &str, observer: &Observer) -> Result<Option<String>> {
    let stem = match &location.entry {
        None => top_name,
        Some(entry) if entry.is_directory() => &entry.name,
        Some(entry) => names::split_extension(&entry.name).0,
    };
    let manifest = Manifest::of(&*location.container, observer)?;
    let in_manifest = ["Implementation-Version", "Bundle-Version"].map(|name| manifest.value(name));
    let in_name = Some(ArtifactName::parse(stem).version).filter(|version| !version.is_empty());
    if let Some(version) = in_name.or(in_manifest[0]).or(in_manifest[1]) {
        return Ok(Some(version.to_owned()));
    }
    let Some(file) = location.container.find_file("module-info.class", observer)? else {
        return Ok(None);
    };
    Ok(declarations_of(&file, None)?.found().and_then(|class| {
        let version = class.attributes.module()?.version;
        version.is_present().then(|| mutf8::to_string_lossy(class.pool.utf8(version)))
    }))
}
