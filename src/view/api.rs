//! The api view: what other code can compile against.

use std::sync::Arc;

use super::lookups::Lookups;
use super::{Options, Pieces, Request, View, ViewOption};
use crate::classfile::Class;
use crate::classpath::{Exposure, Neighbours, declarations_of};
use crate::error::Result;
use crate::listing::api::{self, NameableClasses};
use crate::source::File;

pub struct Api;

impl View for Api {
    fn name(&self) -> &'static str {
        "api"
    }

    fn description(&self) -> &'static str {
        "What other code can compile against"
    }

    fn render(&self, request: &Request, pieces: &mut Pieces) -> Result<()> {
        // Subclasses and nested classes need this model too, so it goes through the shared cache.
        let Some(class) = declarations_of(request.file, Some(request.bytes))?.unless_broken()?
        else {
            return Ok(());
        };
        let classes =
            Related { neighbours: request.neighbours(&class), lookups: Lookups::default() };
        let text = api::is_shown(&class, &classes).then(|| api::render(&class, &classes));
        classes.lookups.check()?;
        if let Some(text) = text.transpose()? {
            pieces.add(request.file_name(".api"), |buffer| buffer.extend(text));
        }
        pieces.report_first(&class.refusal);
        Ok(())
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
                ViewOption::Sources,
            ],
            "it has one file for each class, with only its declarations",
        )
    }

    fn class_extensions(&self, _: &Options) -> &'static [&'static str] {
        &[".api", ".error"]
    }

    fn shows_resource(&self, _: &File, _: &str) -> Result<bool> {
        Ok(false)
    }

    fn reason_to_hide(&self) -> Option<&'static str> {
        Some("outsiders cannot name this class, so the api view leaves it out")
    }

    /// The text depends on the supertypes, and on which classes outsiders can name.
    fn is_unchanged(&self, _: [&Request; 2]) -> Result<bool> {
        Ok(false)
    }
}

/// Answers the listing's questions about other classes.
struct Related<'a> {
    neighbours: Neighbours<'a>,
    lookups: Lookups,
}

impl api::ClassPath for Related<'_> {
    fn find(&self, name: &[u8]) -> Option<Arc<Class>> {
        self.lookups.answer(self.neighbours.find(name))?.found()
    }

    fn nameable_classes(&self, class_name: &[u8]) -> Arc<NameableClasses> {
        let known = self
            .neighbours
            .summary_of_package(class_name, |classes| NameableClasses::among(classes));
        self.lookups.answer(known).unwrap_or_else(|| Arc::new(NameableClasses::among([])))
    }

    fn exposure(&self, class_name: &[u8]) -> Exposure {
        self.lookups.answer(self.neighbours.exposure(class_name)).unwrap_or(Exposure::Exported)
    }
}
