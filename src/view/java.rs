//! The java view: a source file for each top-level class.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Options, Pieces, Request, View, ViewOption};
use crate::classfile::{self, Class, mutf8};
use crate::classpath::{Lookup, Neighbours, declarations_of, decode_bounded, model_of};
use crate::decompile;
use crate::error::{Error, Result};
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
        let classes = Related {
            request,
            neighbours: request.neighbours(&declarations),
            failure: RefCell::default(),
        };
        if decompile::is_nested(declarations, &Beside(&classes)) {
            // The file of its outer class cannot have a class that does not decode.
            model_of(request.file, Some(request.bytes))?.unless_broken()?;
        } else {
            let class = decode_bounded(request.bytes)?;
            let text = match classes.real_source(&class)? {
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
        classes.failure.into_inner().map_or(Ok(()), Err)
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

    fn nests_classes(&self) -> bool {
        true
    }

    fn resolves_names(&self) -> bool {
        true
    }

    fn depends_on_other_classes(&self, _: &[u8]) -> bool {
        true
    }
}

/// Answers the decompiler's questions about other classes. If one could not be read just now, the
/// text may be another next time, so the failure is kept and the text is thrown away.
struct Related<'a> {
    request: &'a Request<'a>,
    neighbours: Neighbours<'a>,
    failure: RefCell<Option<Error>>,
}

enum RealSource {
    Own(Vec<u8>),
    /// The class is declared beside another top-level class, whose file shows both.
    OfAnother,
}

impl Related<'_> {
    fn real_source(&self, class: &Class) -> Result<Option<RealSource>> {
        let Some((name, text)) = self.request.java_source(class)? else { return Ok(None) };
        let Some(stem) = name.strip_suffix(".java") else { return Ok(None) };
        let package = &class.name()[..memchr::memrchr(b'/', class.name()).map_or(0, |it| it + 1)];
        let main = [package, &mutf8::encode(stem)].concat();
        Ok(match main == class.name() {
            true => Some(RealSource::Own(text)),
            false => self.neighbours.find_beside(&main)?.found().map(|_| RealSource::OfAnother),
        })
    }

    fn answer(&self, name: &[u8], result: Result<Lookup>) -> Option<Arc<Class>> {
        let found = result.map_err(|error| self.failure.replace(Some(error))).ok()?.found();
        found.filter(|class| class.name() == name)
    }
}

impl decompile::ClassPath for Related<'_> {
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

impl decompile::ClassPath for Beside<'_> {
    fn declarations(&self, name: &[u8]) -> Option<Arc<Class>> {
        self.0.answer(name, self.0.neighbours.find_beside(name))
    }

    fn with_code(&self, _: &[u8]) -> Option<Arc<Class>> {
        None
    }
}
