//! One class for a view to render, with all that the view may consult.

use std::sync::Arc;

use super::{Collisions, Options, Renderer};
use crate::cache::Weigh;
use crate::classfile::{Class, mutf8};
use crate::classpath::{Lookup, Neighbours, declarations_of};
use crate::error::Result;
use crate::source::host::{Followed, Observer};
use crate::source::{File, Located, names, version_of};

#[derive(Clone, Copy)]
pub enum Shape<'a> {
    /// The class as one text.
    Whole,
    /// A file for each part. Names that collide in the other version of the class, which
    /// `--changes` passes in, get their suffix here too.
    Parts(&'a Collisions),
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub options: &'a Options,
    pub shape: Shape<'a>,
    pub file: &'a File,
    pub bytes: &'a [u8],
    pub(super) class: &'a Located,
    pub(super) renderer: &'a Renderer,
    /// It learns of every other file that is consulted, so that the text goes stale with them.
    pub(super) observer: &'a Observer,
}

impl<'a> Request<'a> {
    /// The name of the class's file with this extension.
    pub fn file_name(&self, extension: &str) -> String {
        file_name(self.class, self.shape, extension)
    }

    pub fn neighbours(&self, class: &Class) -> Neighbours<'a> {
        Neighbours::new(&self.renderer.class_path, self.class, class.name(), self.observer)
    }

    /// The declarations of a class anywhere on the class path, or in the JDK.
    pub fn linked_class(&self, name: &[u8]) -> Result<Lookup> {
        let copy = self.renderer.linked.current(self.observer)?.resolver.class_path.find(name)?;
        copy.map_or(Ok(Lookup::Missing), |copy| declarations_of(&copy.file, None))
    }

    /// Notes how many methods in the source file of `top` could not be decompiled.
    pub fn count_fallbacks(&self, top: &Class, count: usize) {
        if count > 0 {
            let file = self.class.location.path.clone() + &mutf8::to_string_lossy(top.name());
            self.renderer.fallbacks.note(file, count);
        }
    }

    /// Who uses the class, as `jarfs refs` prints it.
    pub fn refs_of(&self, class: &Class) -> Result<String> {
        self.renderer.linked.refs_of(class.name(), self.observer)
    }

    /// The name and the bytes of the class's source file, with `--sources`.
    pub fn java_source(&self, class: &Class) -> Result<Option<(String, Vec<u8>)>> {
        let Some(sources) = &self.renderer.java_sources else { return Ok(None) };
        sources.source_of(self.file, class, &self.class.location, self.observer)
    }

    /// A value about the class file `subject` of this directory, which other classes need too. It is
    /// cached until a file changes that `load` has consulted through the request that it gets.
    pub fn shared<T: Weigh>(
        &self,
        subject: &File,
        load: impl Fn(&Request) -> Result<T>,
    ) -> Result<Arc<T>> {
        let current = |value: &Followed<Arc<T>>| {
            value.get(self.observer, |observer, _| {
                load(&Request { observer, ..*self }).map(Arc::new)
            })
        };
        // The cache weighs a value only when it is added, so it must be loaded by then.
        let first = || {
            let value = Followed::default();
            current(&value).map(|_| value)
        };
        let key = version_of((self.renderer.number, &self.class.location.path, subject.version()));
        current(&*subject.cached(key, first)?)
    }
}

pub(super) fn file_name(class: &Located, shape: Shape, extension: &str) -> String {
    match (extension, shape) {
        (".class", _) => class.named.entry.name.clone(),
        (_, Shape::Parts(_)) => names::fit(class.named.class_stem(), extension),
        (_, Shape::Whole) => [&class.named.name, extension].concat(),
    }
}
