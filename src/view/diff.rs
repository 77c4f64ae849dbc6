//! The diff view: a listing without what differs between two builds of the same code.

use super::lookups::Lookups;
use super::noise::Noise;
use super::{Options, Pieces, Request, View, ViewOption, listing_files};
use crate::classfile::Class;
use crate::classpath::bounded;
use crate::error::Result;
use crate::listing::Style;
use crate::source::{File, opens_as_directory};
use crate::transform;
use crate::transform::lambdas::{Renames, may_depend_on_enclosing_class};

pub struct Diff;

impl View for Diff {
    fn name(&self) -> &'static str {
        "diff"
    }

    fn description(&self) -> &'static str {
        "For comparing versions: no noise, and no change hidden"
    }

    fn render(&self, request: &Request, pieces: &mut Pieces) -> Result<()> {
        let mut class = bounded(Class::decode_bare_code, request.bytes)?;
        let (neighbours, lookups) = (request.neighbours(&class), Lookups::default());
        // `cat` shows no paths, so a class could otherwise move to another root unseen.
        pieces.heading = Some(neighbours.root_path().to_owned());
        transform::normalize(&mut class, |enclosing_class| {
            let lookup = lookups.answer(neighbours.find_with_code(enclosing_class))?;
            lookup.found().map(|class| Renames::of(&class))
        });
        lookups.check()?;
        listing_files::add(request, &class, Style { diff: true, ..Style::default() }, pieces)
    }

    fn ignored_options(&self) -> (&'static [ViewOption], &'static str) {
        (
            &[ViewOption::Strip, ViewOption::Sources],
            "it leaves out line numbers, local variables and source file names",
        )
    }

    fn class_extensions(&self, options: &Options) -> &'static [&'static str] {
        listing_files::extensions(options)
    }

    /// The bytes of an archive differ with every build, and its directory shows all that is in it,
    /// down to its launch script.
    fn shows_resource(&self, file: &File, name: &str) -> Result<bool> {
        Ok(!opens_as_directory(file, name)?)
    }

    fn is_unchanged(&self, requests @ [old, new]: [&Request; 2]) -> Result<bool> {
        Ok(Noise::VersionAndCodeTables.is_all_that_differs(old.bytes, new.bytes)
            && !may_depend_on_enclosing_class(old.bytes)
            && listing_files::adds_the_same(requests)?)
    }
}
