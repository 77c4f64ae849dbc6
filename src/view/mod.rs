//! The views: which entries show in the tree, and which files a class becomes.

mod api;
mod classes;
mod diff;
mod full;
mod java;
mod java_files;
mod known_classes;
mod line_counter;
mod listing_files;
mod lookups;
mod nest;
mod nest_changes;
mod noise;
mod options;
mod pieces;
mod renderer;
mod request;

use crate::error::Result;
pub use crate::listing::piece_names::Collisions;
use crate::source::File;
pub use line_counter::LineCounter;
pub use options::{Options, SourcesOption, ViewOption};
pub use pieces::{Definition, Piece, PieceKind, Pieces, RenderedClass};
pub use renderer::{Appended, Fallbacks, Renderer};
pub use request::{Request, Shape};

/// Every view. A new one is a file in this folder and a row here.
pub const VIEWS: [&dyn View; 5] =
    [&full::Full, &diff::Diff, &api::Api, &classes::Classes, &java::Java];

pub const DEFAULT: &dyn View = &full::Full;
pub const DEFAULT_FOR_CHANGES: &dyn View = &diff::Diff;

/// Whether a class can have a file with this extension in its package's directory, in any view.
pub fn is_class_extension(extension: &str) -> bool {
    let flat = Options { flat: true, ..Options::default() };
    extension == ".class"
        || VIEWS.iter().any(|view| view.class_extensions(&flat).contains(&extension))
}

pub trait View: Sync {
    /// The value of `--view`.
    fn name(&self) -> &'static str;

    /// One line for `--help`.
    fn description(&self) -> &'static str;

    /// Adds the files that the view shows for one class. A permanent error becomes a `.error` file.
    fn render(&self, request: &Request, pieces: &mut Pieces) -> Result<()>;

    /// Whether the view can tell, before the class is read, that [`Self::render`] would add no file.
    /// The request has no bytes.
    fn is_known_to_show_nothing(&self, _: &Request) -> Result<bool> {
        Ok(false)
    }

    /// The extensions of the files that the view may give a class in its package's directory, the main
    /// one first, and `.error` among them. With none, the class gets a directory of its own.
    fn class_extensions(&self, options: &Options) -> &'static [&'static str];

    /// The options that change nothing in this view, and why.
    fn ignored_options(&self) -> (&'static [ViewOption], &'static str) {
        (&[], "")
    }

    /// Whether a file that is not a class shows. A jar's launch script usually does not, since it is
    /// part of the jar's own bytes.
    fn shows_resource(&self, file: &File, _name: &str) -> Result<bool> {
        Ok(!file.is_launch_script())
    }

    /// Why a class may have no files, if the view leaves any out. A directory in which nothing is
    /// left is then hidden too.
    fn reason_to_hide(&self) -> Option<&'static str> {
        None
    }

    /// Whether a comparison can take two versions of a class as equal without rendering them.
    fn is_unchanged(&self, [old, new]: [&Request; 2]) -> Result<bool> {
        Ok(old.bytes == new.bytes)
    }

    /// Whether the view shows Java source files. A nested class then has no file of its own, and the
    /// text depends on what the names in a class resolve to, as in the JDK.
    fn shows_source_files(&self) -> bool {
        false
    }
}
