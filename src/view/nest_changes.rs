//! Tells from their class files whether two versions of a nest have the same Java.
//!
//! A class that they use may have changed and cost the text a cast, and a newer version of the format
//! may allow a shorter form. Neither is a change in this code, so neither counts.

use std::sync::Arc;

use super::Request;
use super::nest::Related;
use super::noise::Noise;
use crate::cache::Weigh;
use crate::classfile::Class;
use crate::classpath::{declarations_of, read_class};
use crate::error::Result;
use crate::source::File;

/// Whether a class has the same source file of its own on both sides, or has none on either.
pub fn has_same_own_file(requests: [&Request; 2]) -> Result<bool> {
    let Some(class) = shared_declarations(requests)? else { return Ok(false) };
    let sides = requests.map(|request| Related::new(request, &class));
    match sides.each_ref().map(|side| side.is_nested(&class)) {
        [false, false] => has_same_nested_classes(&sides, &class),
        [old, new] => sides.iter().try_for_each(|it| it.lookups.check()).map(|()| old == new),
    }
}

/// Whether the source file that has a class is the same on both sides, whoever's it is.
pub fn is_in_same_file(requests @ [old, new]: [&Request; 2]) -> Result<bool> {
    let Some(class) = shared_declarations(requests)? else { return Ok(false) };
    let around = |request| Related::new(request, &class).file_around(&class);
    let tops = match (around(old)?, around(new)?) {
        (None, None) => [old.file.clone(), new.file.clone()],
        (Some(old), Some(new)) => [old, new],
        _ => return Ok(false),
    };
    // Each class of the nest asks this, so it is worked out once.
    let verdict = old.shared(&tops[0], |old| {
        let Some(top) = declarations_of(&tops[0], None)?.found() else { return Ok(IsSame(false)) };
        let sides = [old, new].map(|request| Related::new(request, &top));
        Ok(IsSame(are_alike(old, &tops) && has_same_nested_classes(&sides, &top)?))
    })?;
    Ok(verdict.0)
}

struct IsSame(bool);

impl Weigh for IsSame {
    fn weight(&self) -> usize {
        0
    }
}

fn noise(request: &Request) -> Noise {
    if request.options.lines { Noise::Version } else { Noise::VersionAndLines }
}

/// The declarations of both versions of a class, if it is sound and they differ only in noise.
fn shared_declarations([old, new]: [&Request; 2]) -> Result<Option<Arc<Class>>> {
    if !noise(old).is_all_that_differs(old.bytes, new.bytes) {
        return Ok(None);
    }
    Ok(declarations_of(old.file, Some(old.bytes))?.found())
}

/// A file that cannot be read counts as changed. Rendering it will report why.
fn are_alike(request: &Request, files: &[File; 2]) -> bool {
    let [old, new] = files.each_ref().map(|file| read_class(file).ok()?.verified().ok());
    old.zip(new).is_some_and(|(old, new)| noise(request).is_all_that_differs(&old, &new))
}

fn has_same_nested_classes(sides: &[Related; 2], top: &Arc<Class>) -> Result<bool> {
    let [old, new] = sides.each_ref().map(|side| side.nest(Arc::clone(top)));
    sides.iter().try_for_each(|side| side.lookups.check())?;
    if old.len() != new.len() {
        return Ok(false);
    }
    for (old, new) in old.iter().zip(&new).skip(1) {
        let old = sides[0].neighbours.find_file(old.name())?;
        let files = old.zip(sides[1].neighbours.find_file(new.name())?);
        if !files.is_some_and(|files| are_alike(sides[0].request, &files.into())) {
            return Ok(false);
        }
    }
    Ok(true)
}
