//! `jarfs diff --breaking`: the changes that can make compiled code fail.

use std::path::PathBuf;

use super::class_path_options::ClassPathOptions;
use crate::classfile::mutf8;
use crate::error::Result;
use crate::link::{self, Answer, Candidate};
use crate::tree::Selection;

pub fn answer(
    sides: [&PathBuf; 2],
    class_path: &ClassPathOptions,
    release: Option<u16>,
    selection: &Selection,
) -> Result<Answer> {
    let open = |side| class_path.open(std::slice::from_ref(side), release);
    let (old, new) = (open(sides[0])?, open(sides[1])?);
    link::breaking_changes(&old, &new, |Candidate { path, root, member }| {
        let selected = selection.of(path, root, true);
        match member {
            None => !selected.is_nothing(),
            Some(b"<init>") => selected.has("new.method"),
            Some(name) => selected.has(&(mutf8::to_string_lossy(name) + ".method")),
        }
    })
}
