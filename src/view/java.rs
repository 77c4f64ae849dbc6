//! The java view: a source file for each top-level class.

use std::sync::Arc;

use super::nest::Related;
use super::{Definition, Options, Pieces, Request, View, ViewOption, nest_changes};
use crate::classfile::descriptor::split_name;
use crate::classfile::{Class, mutf8};
use crate::classpath::{declarations_of, decode_bounded, is_known_to_be_sound, model_of};
use crate::decompile::{ClassPath, MemberText};
use crate::error::Result;
use crate::java_sources::Outline;
use crate::listing::{spell_class, spell_member};
use crate::source::File;

pub struct Java;

impl View for Java {
    fn name(&self) -> &'static str {
        "java"
    }

    fn description(&self) -> &'static str {
        "Decompiled Java: a source root"
    }

    fn render(&self, request: &Request, pieces: &mut Pieces) -> Result<()> {
        let Some(declarations) =
            declarations_of(request.file, Some(request.bytes))?.unless_broken()?
        else {
            return Ok(());
        };
        let classes = Related::new(request, &declarations);
        if classes.is_nested(&declarations) {
            // The file of its outer class cannot have a class that does not decode.
            decode_bounded(request.bytes)?;
            return classes.lookups.check();
        }
        let class = Arc::new(decode_bounded(request.bytes)?);
        let (text, members) = match real_source(&classes, &class)? {
            Some(RealSource::OfAnother(..)) if pieces.definitions.is_none() => return Ok(()),
            Some(RealSource::Own(text) | RealSource::OfAnother(text, _)) => (text, None),
            None => {
                pieces.report_first(&class.refusal);
                let file = classes.decompile(Arc::clone(&class), pieces.definitions.is_some())?;
                (file.text.into_bytes(), Some(file.members))
            }
        };
        if let Some(definitions) = &mut pieces.definitions {
            definitions.extend(definitions_in(&text, members, &classes, class));
        }
        classes.lookups.check()?;
        pieces.add(request.file_name(".java"), |buffer| buffer.extend(text));
        Ok(())
    }

    /// The outer class mostly comes first, and has then decoded all that are nested in it.
    fn is_known_to_show_nothing(&self, request: &Request) -> Result<bool> {
        if !is_known_to_be_sound(request.file) {
            return Ok(false);
        }
        let Some(class) = declarations_of(request.file, None)?.found() else { return Ok(false) };
        let classes = Related::new(request, &class);
        let is_nested = classes.is_nested(&class);
        // A lookup that has failed will fail again when the class is rendered.
        Ok(is_nested && classes.lookups.check().is_ok())
    }

    fn class_extensions(&self, _: &Options) -> &'static [&'static str] {
        &[".java", ".error"]
    }

    fn ignored_options(&self) -> (&'static [ViewOption], &'static str) {
        (
            &[
                ViewOption::Flat,
                ViewOption::Strip,
                ViewOption::Offsets,
                ViewOption::Pool,
                ViewOption::Refs,
                ViewOption::Tags,
                ViewOption::Java,
            ],
            "it has one source file for each top-level class, and no listings",
        )
    }

    fn is_unchanged(&self, requests: [&Request; 2]) -> Result<bool> {
        for request in requests.into_iter().filter(|it| it.options.adds_other_files()) {
            // A real source has more than its class, such as comments, and it is quick to render.
            let Some(class) = model_of(request.file, Some(request.bytes))?.found() else { break };
            if request.java_source(&class)?.is_some_and(|(name, _)| name.ends_with(".java")) {
                return Ok(false);
            }
        }
        nest_changes::has_same_own_file(requests)
    }

    fn shows_source_files(&self) -> bool {
        true
    }
}

enum RealSource {
    Own(Vec<u8>),
    /// The class is declared beside the top-level class of this name, whose file shows both.
    OfAnother(Vec<u8>, Vec<u8>),
}

/// The class file of the main class in the real source of a top-level class, if that is another.
pub fn main_class_beside(classes: &Related, class: &Arc<Class>) -> Result<Option<File>> {
    match real_source(classes, class)? {
        Some(RealSource::OfAnother(_, main)) if !classes.is_nested(class) => {
            classes.neighbours.find_file(&main)
        }
        _ => classes.lookups.check().map(|()| None),
    }
}

fn real_source(classes: &Related, class: &Class) -> Result<Option<RealSource>> {
    let Some((name, text)) = classes.request.java_source(class)? else { return Ok(None) };
    let Some(stem) = name.strip_suffix(".java") else { return Ok(None) };
    let package = class.name().strip_suffix(split_name(class.name()).1).unwrap_or_default();
    let main = [package, &mutf8::encode(stem)].concat();
    Ok(match main == class.name() {
        true => Some(RealSource::Own(text)),
        false => classes
            .neighbours
            .find_beside(&main)?
            .found()
            .map(|_| RealSource::OfAnother(text, main)),
    })
}

/// Where the text has each class and member, with `top` first. The decompiler gives the `members` of
/// its own text. A class that has no lines of its own, such as an anonymous one, stands for all.
fn definitions_in(
    text: &[u8],
    members: Option<Vec<MemberText>>,
    classes: &Related,
    top: Arc<Class>,
) -> Vec<Definition> {
    let (outline, mut definitions) = (Outline::of(text), Vec::new());
    for (position, class) in classes.nest(top).into_iter().enumerate() {
        let range = outline.class(&class).unwrap_or(0..text.len());
        definitions.push(Definition { symbol: spell_class(class.name()), range });
        let with_code =
            || if position == 0 { Some(class) } else { classes.with_code(class.name()) };
        if let Some(class) = members.is_none().then(with_code).flatten() {
            definitions.extend(outline.members(&class).into_iter().map(|(member, range)| {
                let (name, descriptor) = class.name_and_descriptor(member);
                Definition { symbol: spell_member(class.name(), name, descriptor), range }
            }));
        }
    }
    definitions.extend(members.into_iter().flatten().map(|member| Definition {
        symbol: spell_member(&member.class, &member.name, &member.descriptor),
        range: member.range,
    }));
    definitions
}
