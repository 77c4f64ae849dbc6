//! The diff view: a listing without what differs between two builds of the same code.

use super::lookups::Lookups;
use super::{Options, Pieces, Request, View, ViewOption, listing_files};
use crate::classfile::{self, Class, MAGIC};
use crate::classpath::bounded;
use crate::error::Result;
use crate::listing::Style;
use crate::source::{File, opens_as_directory};
use crate::transform;
use crate::transform::lambdas::{Renames, may_depend_on_enclosing_class};

pub struct Diff;

/// The magic number and the version.
const HEADER_SIZE: usize = 8;

fn decode(bytes: &[u8]) -> classfile::Result<Class> {
    bounded(Class::decode_bare_code, bytes)
}

/// Whether two sound classes differ only in their version and in the rows of their lines, locals
/// and frames. A new compiler or an edited comment gives many such pairs, which need no listing.
fn differ_only_in_noise(old: &[u8], new: &[u8]) -> bool {
    // Previews and the versions of Java 1.1 change what the other bytes mean.
    let has_usual_version =
        |bytes: &[u8]| matches!(bytes.strip_prefix(&MAGIC), Some([0, 0, 0, 46..=255, ..]));
    if old.len() != new.len() || ![old, new].into_iter().all(has_usual_version) {
        return false;
    }
    let ((header, old_rest), new_rest) = (old.split_at(HEADER_SIZE), &new[HEADER_SIZE..]);
    let sound = |class: classfile::Result<Class>| class.ok().filter(|it| it.refusal.is_none());
    if old_rest == new_rest {
        sound(Class::decode_declarations(old)).is_some()
    } else {
        sound(decode(old)).is_some_and(|old| decode(&[header, new_rest].concat()) == Ok(old))
    }
}

impl View for Diff {
    fn name(&self) -> &'static str {
        "diff"
    }

    fn description(&self) -> &'static str {
        "For comparing versions: no noise, and no change hidden"
    }

    fn render(&self, request: &Request, pieces: &mut Pieces) -> Result<()> {
        let mut class = decode(request.bytes)?;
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

    fn hides_difference(&self, old: &[u8], new: &[u8]) -> bool {
        differ_only_in_noise(old, new)
    }

    fn depends_on_other_classes(&self, class_bytes: &[u8]) -> bool {
        may_depend_on_enclosing_class(class_bytes)
    }
}
