//! The class files of the sources, which `check` and `--breaking` go through.

use std::sync::Arc;

use super::Answer;
use crate::classpath::{ClassCopy, Contents, Origin, PathRoot, Resolver};
use crate::error::Result;
use crate::source::Located;

pub struct SourceClasses(Vec<(Arc<PathRoot>, Arc<Contents>)>);

/// A file that is named like a class. It may be a hidden copy, or hold something else.
pub struct SourceClass<'a> {
    pub located: &'a Located,
    pub copy: ClassCopy,
    /// The internal name that its path stands for.
    pub name: String,
}

impl SourceClasses {
    /// Adds to the answer whatever could not be listed, since its classes will seem to be missing.
    pub fn list(resolver: &Resolver, answer: &mut Answer) -> Result<Self> {
        let mut roots = Vec::new();
        for root in resolver.class_path.roots()? {
            if root.origin == Origin::Source {
                let contents = resolver.class_path.contents(&root)?;
                answer.faults.extend(contents.faults.iter().cloned());
                roots.push((root, contents));
            }
        }
        answer.faults.extend(resolver.class_path.damaged_roots());
        Ok(Self(roots))
    }

    /// In the order of the class path.
    pub fn iter(&self) -> impl Iterator<Item = SourceClass<'_>> + Send {
        self.0.iter().flat_map(|(root, contents)| {
            contents.classes.iter().filter_map(|located| {
                let name = root.class_name(located)?;
                Some(SourceClass { located, copy: ClassCopy::new(root, located)?, name })
            })
        })
    }
}
