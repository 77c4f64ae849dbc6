//! A nest is a top-level class with all that are nested in it: the classes of one Java source file.

use std::collections::HashSet;
use std::sync::Arc;

use super::Request;
use super::known_classes::KnownClasses;
use super::lookups::Lookups;
use crate::classfile::attribute::Attributes;
use crate::classfile::{self, Class};
use crate::classpath::{Lookup, Neighbours, unshared_model_of};
use crate::decompile::{self, ClassPath, SourceFile, Wanted};
use crate::error::Result;
use crate::limits;
use crate::source::File;

/// The other classes, as one class sees them. It answers the decompiler's questions.
pub struct Related<'a> {
    pub request: &'a Request<'a>,
    pub neighbours: Neighbours<'a>,
    pub lookups: Lookups,
}

impl<'a> Related<'a> {
    pub fn new(request: &'a Request<'a>, class: &Class) -> Self {
        Self { request, neighbours: request.neighbours(class), lookups: Lookups::default() }
    }

    /// Whether the class is written in the source file of another.
    pub fn is_nested(&self, class: &Arc<Class>) -> bool {
        decompile::is_nested(Arc::clone(class), &Beside(self))
    }

    /// The class file of the top-level class around this one, if it is nested.
    pub fn file_around(&self, class: &Arc<Class>) -> Result<Option<File>> {
        let mut top = Arc::clone(class);
        while self.is_nested(&top)
            && let Some(outer) = outer_name(&top).and_then(|it| Beside(self).declarations(it))
        {
            top = outer;
        }
        self.lookups.check()?;
        if Arc::ptr_eq(&top, class) { Ok(None) } else { self.neighbours.find_file(top.name()) }
    }

    /// The declarations of a top-level class, and then of all that are nested in it.
    pub fn nest(&self, top: Arc<Class>) -> Vec<Arc<Class>> {
        let (mut nest, mut seen, mut position) = (vec![top], HashSet::new(), 0);
        while let Some(outer) = nest.get(position).cloned() {
            let found = inner_names(&outer)
                .filter(|name| seen.insert(name.to_vec()))
                .filter_map(|name| self.answer(name, self.neighbours.find(name)));
            nest.extend(found.filter(|inner| decompile::is_nested(Arc::clone(inner), self)));
            position += 1;
        }
        nest
    }

    /// The source file of a top-level class.
    pub fn decompile(&self, top: Arc<Class>, wants_members: bool) -> Result<SourceFile> {
        let known = self.request.renderer.recent_directories.known_to(self.request, &top)?;
        let request = Request { observer: &known.observer, ..*self.request };
        let classes = Remembering { related: Related::new(&request, &top), known: &known };
        let wanted = Wanted { lines: request.options.lines, members: wants_members };
        let file = decompile::source_file(Arc::clone(&top), &classes, wanted);
        classes.related.lookups.check()?;
        self.request.count_fallbacks(&top, file.fallbacks);
        if file.text.len() > limits::TEXT_SIZE {
            return Err(classfile::Error::text_too_long().into());
        }
        Ok(file)
    }

    /// The declarations of a class that is built together with this one, or else on the class path.
    fn find(&self, name: &[u8]) -> Result<Option<Arc<Class>>> {
        match named(name, self.neighbours.find(name)?) {
            // The decompiler also asks for names only to learn that they are free.
            None if !self.neighbours.is_in_jdk()? => {
                Ok(named(name, self.request.linked_class(name)?))
            }
            found => Ok(found),
        }
    }

    fn answer(&self, name: &[u8], result: Result<Lookup>) -> Option<Arc<Class>> {
        named(name, self.lookups.answer(result)?)
    }
}

/// The class that was found, unless its file holds one of another name.
fn named(name: &[u8], lookup: Lookup) -> Option<Arc<Class>> {
    lookup.found().filter(|class| class.name() == name)
}

/// The classes that may be nested in this one.
fn inner_names(outer: &Class) -> impl Iterator<Item = &[u8]> {
    let rows = outer.attributes.inner_classes().into_iter().flatten();
    rows.map(|row| outer.pool.name(row.inner_class))
        .filter(|name| name.strip_prefix(outer.name()).is_some_and(|rest| rest.starts_with(b"$")))
}

/// The name of the class around a nested one. A `$` may be part of either name, so the class is
/// asked for its simple name.
fn outer_name(class: &Class) -> Option<&[u8]> {
    let own = class.own_row()?;
    let before = class.name().strip_suffix(class.pool.utf8(own.inner_name))?;
    Some(&before[..memchr::memrchr(b'$', before)?])
}

impl ClassPath for Related<'_> {
    fn declarations(&self, name: &[u8]) -> Option<Arc<Class>> {
        self.lookups.answer(self.find(name))?
    }

    fn with_code(&self, name: &[u8]) -> Option<Arc<Class>> {
        let file = self.lookups.answer(self.neighbours.find_file(name))??;
        self.answer(name, unshared_model_of(&file))
    }
}

/// The related classes, with the answers that other classes of the directory have got.
struct Remembering<'a> {
    related: Related<'a>,
    known: &'a KnownClasses,
}

impl ClassPath for Remembering<'_> {
    fn declarations(&self, name: &[u8]) -> Option<Arc<Class>> {
        self.related.lookups.answer(self.known.get_or_find(name, || self.related.find(name)))?
    }

    fn with_code(&self, name: &[u8]) -> Option<Arc<Class>> {
        self.related.with_code(name)
    }
}

/// Only the classes of the same directory. An outer class anywhere else has no file that would show
/// this very class.
struct Beside<'a>(&'a Related<'a>);

impl ClassPath for Beside<'_> {
    fn declarations(&self, name: &[u8]) -> Option<Arc<Class>> {
        self.0.answer(name, self.0.neighbours.find_beside(name))
    }

    fn with_code(&self, _: &[u8]) -> Option<Arc<Class>> {
        None
    }
}
