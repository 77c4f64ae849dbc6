//! The full view: everything in the class file.

use super::{Options, Pieces, Request, Shape, View, listing_files};
use crate::classfile::Class;
use crate::error::Result;
use crate::listing::Style;
use crate::transform;

pub struct Full;

impl View for Full {
    fn name(&self) -> &'static str {
        "full"
    }

    fn description(&self) -> &'static str {
        "Everything in the class file"
    }

    fn render(&self, request: &Request, pieces: &mut Pieces) -> Result<()> {
        // A search reads each class once, so the shared cache of models would only cost it time.
        let mut class = Class::decode(request.bytes)?;
        transform::strip(&mut class, request.options.strip);
        listing_files::add(request, &class, Style::default(), pieces)?;
        if let Shape::Parts(_) = request.shape {
            pieces.add(request.file_name(".class"), |buffer| class.encode(buffer));
        }
        Ok(())
    }

    fn class_extensions(&self, options: &Options) -> &'static [&'static str] {
        listing_files::extensions(options)
    }

    fn is_unchanged(&self, requests @ [old, new]: [&Request; 2]) -> Result<bool> {
        Ok(old.bytes == new.bytes && listing_files::adds_the_same(requests)?)
    }
}
