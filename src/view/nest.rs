//! A nest is a top-level class with all that are nested in it: the classes of one Java source file.

use std::collections::HashSet;
use std::sync::Arc;

use super::Request;
use super::lookups::Lookups;
use super::noise::Noise;
use crate::classfile::Class;
use crate::classfile::attribute::Attributes;
use crate::classpath::{Lookup, Neighbours, declarations_of, read_class};
use crate::decompile::{self, ClassPath};
use crate::error::Result;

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

    /// The class whose source file has this one.
    pub fn top_level(&self, mut class: Arc<Class>) -> Arc<Class> {
        while self.is_nested(&class)
            && let Some(outer) = outer_name(&class).and_then(|it| Beside(self).declarations(it))
        {
            class = outer;
        }
        class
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

    /// The content of a class of the nest, unless it is damaged.
    fn bytes_of(&self, name: &[u8]) -> Option<Vec<u8>> {
        let file = self.lookups.answer(self.neighbours.find_file(name))??;
        read_class(&file).and_then(|content| content.verified()).ok()
    }

    fn answer(&self, name: &[u8], result: Result<Lookup>) -> Option<Arc<Class>> {
        self.lookups.answer(result)?.found().filter(|class| class.name() == name)
    }
}

/// Whether two versions of a class, and of all that are nested in it, differ in nothing that Java
/// would show. A class that they use may have changed and cost the text a cast, and a newer version of
/// the format may allow a shorter form, but neither is a change in this code.
pub fn has_same_java([old, new]: [&Request; 2]) -> Result<bool> {
    let noise = Noise::VersionAndLines;
    if !noise.is_all_that_differs(old.bytes, new.bytes) {
        return Ok(false);
    }
    let declarations = |it: &Request| declarations_of(it.file, Some(it.bytes)).map(Lookup::found);
    // The two have the same declarations, so one model serves both.
    let Some(class) = declarations(old)? else { return Ok(true) };
    let sides = [old, new].map(|request| Related::new(request, &class));
    let has_same_nest = || {
        let [old, new] = sides.each_ref().map(|side| side.nest(Arc::clone(&class)));
        let is_same = |(old, new): (&Arc<Class>, &Arc<Class>)| {
            let bytes = sides[0].bytes_of(old.name()).zip(sides[1].bytes_of(new.name()));
            bytes.is_some_and(|(old, new)| noise.is_all_that_differs(&old, &new))
        };
        old.len() == new.len() && old.iter().zip(&new).skip(1).all(is_same)
    };
    let is_same = match sides.each_ref().map(|side| side.is_nested(&class)) {
        [false, false] => has_same_nest(),
        // It has no text of its own on either side, or on only one.
        [old, new] => old == new,
    };
    sides.iter().try_for_each(|side| side.lookups.check()).map(|()| is_same)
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
    let own = class.attributes.inner_classes()?.iter().find(|row| class.is_own_row(row))?;
    let before = class.name().strip_suffix(class.pool.utf8(own.inner_name))?;
    Some(&before[..memchr::memrchr(b'$', before)?])
}

impl ClassPath for Related<'_> {
    fn declarations(&self, name: &[u8]) -> Option<Arc<Class>> {
        self.answer(name, self.neighbours.find(name))
            .or_else(|| self.answer(name, self.request.linked_class(name)))
    }

    fn with_code(&self, name: &[u8]) -> Option<Arc<Class>> {
        self.answer(name, self.neighbours.find_with_code(name))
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
