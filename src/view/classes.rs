//! The classes view: regenerated class files beside the resources, which makes a class path.

use super::{Options, Pieces, Request, View, ViewOption};
use crate::classfile::Class;
use crate::error::Result;
use crate::transform;

pub struct Classes;

impl View for Classes {
    fn name(&self) -> &'static str {
        "classes"
    }

    fn description(&self) -> &'static str {
        "Regenerated class files: a class path"
    }

    fn render(&self, request: &Request, pieces: &mut Pieces) -> Result<()> {
        let mut class = Class::decode(request.bytes)?;
        transform::strip(&mut class, request.options.strip);
        pieces.report_first(&class.refusal);
        pieces.add(request.file_name(".class"), |buffer| class.encode(buffer));
        Ok(())
    }

    fn ignored_options(&self) -> (&'static [ViewOption], &'static str) {
        (
            &[
                ViewOption::Flat,
                ViewOption::Offsets,
                ViewOption::Pool,
                ViewOption::Refs,
                ViewOption::Tags,
                ViewOption::Java,
                ViewOption::Sources,
            ],
            "it has only class files, and no listings",
        )
    }

    fn class_extensions(&self, _: &Options) -> &'static [&'static str] {
        &[".error"]
    }
}
