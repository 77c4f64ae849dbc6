//! The java view: a source file for each top-level class.

use std::sync::Arc;

use super::nest::{self, Related};
use super::{Options, Pieces, Request, View, ViewOption};
use crate::classfile::{self, Class, mutf8};
use crate::classpath::{declarations_of, decode_bounded, model_of};
use crate::decompile;
use crate::error::Result;
use crate::limits;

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
            model_of(request.file, Some(request.bytes))?.unless_broken()?;
        } else {
            let class = decode_bounded(request.bytes)?;
            let text = match real_source(&classes, &class)? {
                Some(RealSource::Own(text)) => Some(text),
                Some(RealSource::OfAnother) => None,
                None => {
                    pieces.report_first(&class.refusal);
                    let file = decompile::source_file(Arc::new(class), &classes, false);
                    request.count_fallbacks(file.fallbacks);
                    if file.text.len() > limits::TEXT_SIZE {
                        return Err(classfile::Error::text_too_long().into());
                    }
                    Some(file.text.into_bytes())
                }
            };
            text.inspect(|text| {
                pieces.add(request.file_name(".java"), |buffer| buffer.extend(text))
            });
        }
        classes.lookups.check()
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
        nest::has_same_java(requests)
    }

    fn shows_source_files(&self) -> bool {
        true
    }
}

enum RealSource {
    Own(Vec<u8>),
    /// The class is declared beside another top-level class, whose file shows both.
    OfAnother,
}

fn real_source(classes: &Related, class: &Class) -> Result<Option<RealSource>> {
    let Some((name, text)) = classes.request.java_source(class)? else { return Ok(None) };
    let Some(stem) = name.strip_suffix(".java") else { return Ok(None) };
    let package = &class.name()[..memchr::memrchr(b'/', class.name()).map_or(0, |it| it + 1)];
    let main = [package, &mutf8::encode(stem)].concat();
    Ok(match main == class.name() {
        true => Some(RealSource::Own(text)),
        false => classes.neighbours.find_beside(&main)?.found().map(|_| RealSource::OfAnother),
    })
}
