//! Where a use is: its file in the tree, and its line in the Java source.

use core::fmt::NumBuffer;

use crate::classfile::Class;
use crate::classfile::attribute::Attributes;
use crate::classfile::references::Site;
use crate::escape::one_line;
use crate::listing::piece_names::{self, Collisions, PlainName};
use crate::listing::spell_name;
use crate::source::{Located, names};

/// A part of a class that has a file of its own, and a source line if the class tells one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The header, the fields, and then each method and each attribute.
    part: u32,
    pub line: Option<u16>,
}

/// The number of the first method among the parts.
const METHODS: usize = 2;

impl Place {
    pub const HEADER: Self = Self { part: 0, line: None };

    /// A method's declaration has the first line of its code.
    pub fn of(class: &Class, site: Site) -> Self {
        let (part, line) = match site {
            Site::Header => return Self::HEADER,
            Site::Field(_) => (1, None),
            Site::Method { position, offset } => {
                let code = class.methods[position].attributes.code();
                (METHODS + position, code.and_then(|code| code.line_at(offset.unwrap_or(0))))
            }
            Site::Attribute(position) => (METHODS + class.methods.len() + position, None),
        };
        Self { part: part as u32, line }
    }

    /// The position of its method, if it is in one of a class with so many methods.
    pub fn method(self, method_count: usize) -> Option<usize> {
        (self.part as usize).checked_sub(METHODS).filter(|&position| position < method_count)
    }
}

/// Spells the places of one class.
pub struct PlaceNames {
    directory: String,
    /// The names of the parts' files, one after the other.
    files: String,
    ends: Vec<u32>,
    source_file: Option<String>,
}

impl PlaceNames {
    pub fn new(located: &Located, class: &Class) -> Self {
        let methods = class.methods.iter().map(|method| PlainName::of_method(class, method));
        let attributes = class
            .attributes
            .iter()
            .map(|attribute| PlainName::of_attribute(class.pool.utf8(attribute.name)));
        let (pieces, _) =
            piece_names::resolve(methods.chain(attributes).collect(), &Collisions::new());
        let own = [".header", ".fields"]
            .map(|extension| one_line(&names::fit(located.named.class_stem(), extension)));
        let mut files = String::new();
        let ends = own.iter().chain(&pieces).map(|name| {
            files += name;
            files.len() as u32
        });
        Self {
            directory: one_line(
                &[&located.directory_in_mount(), &located.named.name, "/"].concat(),
            ),
            ends: ends.collect(),
            files,
            source_file: class
                .attributes
                .source_file()
                .map(|&name| spell_name(class.pool.utf8(name))),
        }
    }

    /// The path that a mount shows.
    pub fn path(&self, place: Place) -> String {
        let part = place.part as usize;
        let start = part.checked_sub(1).map_or(0, |before| self.ends[before]);
        [&self.directory, &self.files[start as usize..self.ends[part] as usize]].concat()
    }

    /// As in `Io.java:90`, or `-`.
    pub fn source_line(&self, place: Place) -> String {
        match (&self.source_file, place.line) {
            (Some(file), Some(line)) => {
                [file, ":", line.format_into(&mut NumBuffer::new())].concat()
            }
            _ => "-".to_owned(),
        }
    }

    pub fn heap_size(&self) -> usize {
        self.directory.len() + self.files.capacity() + size_of_val(&self.ends[..])
    }
}
