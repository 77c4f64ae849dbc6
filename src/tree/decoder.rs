//! From the bytes of one class to the files that a view shows for it.

use std::sync::Arc;

use super::class_file::{decode_bounded, is_class, read_class};
use super::class_path::Surroundings;
use super::decoded::{Decoded, Piece};
use super::directories::{Directories, Directory};
use super::node::Kind;
use super::options::View;
use super::piece_names::{self, Collisions, Plain};
use super::rows::Row;
use super::sources::Sources;
use crate::classfile::Class;
use crate::classfile::attribute::{Body, Undecoded};
use crate::error::{Error, Result};
use crate::listing::{self, Part, SourceLines, Style, api};
use crate::source::{Content, File, names};
use crate::transform::{self, lambdas::Renames};

/// One class in its place.
pub struct Decoder<'a> {
    pub directories: &'a Directories,
    pub sources: Option<&'a Sources>,
    pub directory: &'a Arc<Directory>,
    pub row: &'a Row,
}

/// What was made of a class, besides the bytes in the buffer.
#[derive(Default)]
struct Made {
    pieces: Vec<Piece>,
    collisions: Collisions,
    /// Why the pieces may not be all of the truth.
    caveat: Option<String>,
}

impl Made {
    fn add(
        &mut self,
        name: String,
        kind: Kind,
        out: &mut Vec<u8>,
        write: impl FnOnce(&mut Vec<u8>),
    ) {
        let start = out.len();
        write(out);
        self.pieces.push(Piece { name, range: start..out.len(), kind });
    }
}

impl Decoder<'_> {
    pub fn file(&self) -> Result<&File> {
        self.row.file().ok_or_else(|| Error::invalid("it is no file"))
    }

    /// Never fails for a fault in the class: that gives a `.error` file.
    pub fn decode(&self, elsewhere: &Collisions) -> Result<Decoded> {
        // Listings take about five times the bytes. What is not touched costs nothing.
        let mut out = Vec::with_capacity((8 * self.file()?.size()).min(1 << 20) as usize);
        let mut made = match read_class(self.file()?) {
            Ok(content) => self.make_or_keep(content, elsewhere, &mut out)?,
            Err(cause) if cause.is_permanent() => {
                Made { caveat: Some(cause.to_string()), ..Made::default() }
            }
            Err(error) => return Err(error),
        };
        if let Some(cause) = made.caveat.take() {
            made.add(self.name(".error"), Kind::Error, &mut out, |out| {
                out.extend(self.error_line(cause).bytes())
            });
        }
        made.pieces.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        out.shrink_to_fit();
        Ok(Decoded { bytes: out.into(), pieces: made.pieces, collisions: made.collisions })
    }

    /// Appends the whole listing, if the view has one for this class. Returns what `.error` says.
    pub fn list_whole(&self, out: &mut Vec<u8>) -> Result<Option<String>> {
        let listed = read_class(self.file()?).and_then(|Content { bytes, crc_mismatch }| {
            let made = self.model(&bytes).and_then(|class| self.list(&class, None, out))?;
            Ok(crc_mismatch.or(made.caveat))
        });
        let cause = match listed {
            Err(cause) if !cause.is_permanent() => return Err(cause),
            Err(cause) => is_class(self.file()?)?.then(|| cause.to_string()),
            Ok(caveat) => caveat,
        };
        Ok(cause.map(|cause| self.error_line(cause)))
    }

    fn error_line(&self, cause: String) -> String {
        names::error_line(&self.directory.path_of(self.row), cause)
    }

    fn name(&self, extension: &str) -> String {
        match extension {
            ".class" => self.row.entry.name.clone(),
            _ if self.directories.options.has_class_directories() => {
                names::fit(self.row.stem(), extension)
            }
            _ => [&self.row.name, extension].concat(),
        }
    }

    /// A class that cannot be shown keeps its original bytes, so that a change in it still shows.
    fn make_or_keep(
        &self,
        content: Content,
        elsewhere: &Collisions,
        out: &mut Vec<u8>,
    ) -> Result<Made> {
        let mut made =
            match self.model(&content.bytes).and_then(|class| self.make(&class, elsewhere, out)) {
                Ok(made) => made,
                Err(cause) if cause.is_permanent() => {
                    let mut made = Made { caveat: Some(cause.to_string()), ..Made::default() };
                    made.add(self.name(".class"), Kind::File, out, |out| out.extend(content.bytes));
                    made
                }
                Err(error) => return Err(error),
            };
        made.caveat = match (made.caveat, content.crc_mismatch) {
            (Some(caveat), Some(crc_mismatch)) => Some(format!("{caveat}; {crc_mismatch}")),
            (caveat, crc_mismatch) => caveat.or(crc_mismatch),
        };
        Ok(made)
    }

    fn model(&self, bytes: &[u8]) -> Result<Class> {
        let options = &self.directories.options;
        let is_sorted = matches!(options.view, View::Diff | View::Api);
        let mut class = if is_sorted { decode_bounded(bytes) } else { Class::decode(bytes) }?;
        match options.view {
            View::Full | View::Classes => transform::strip(&mut class, options.strip),
            View::Diff => {
                let around = self.surroundings(&class);
                transform::normalize(&mut class, |name| {
                    around.read(name).map(|it| Renames::of(&it))
                });
            }
            View::Api => {}
        }
        Ok(class)
    }

    fn surroundings(&self, class: &Class) -> Surroundings<'_> {
        Surroundings::new(self.directories, self.directory, class.name())
    }

    fn make(&self, class: &Class, elsewhere: &Collisions, out: &mut Vec<u8>) -> Result<Made> {
        let options = &self.directories.options;
        let apart = options.has_class_directories().then_some(elsewhere);
        let mut made = match options.view {
            View::Classes => {
                Made { caveat: class.refusal.as_ref().map(ToString::to_string), ..Made::default() }
            }
            _ => self.list(class, apart, out)?,
        };
        if options.view == View::Classes || options.view == View::Full && apart.is_some() {
            made.add(self.name(".class"), Kind::File, out, |out| class.encode(out));
        }
        Ok(made)
    }

    /// The text in one piece, or with `apart` in a piece for each part.
    fn list(&self, class: &Class, apart: Option<&Collisions>, out: &mut Vec<u8>) -> Result<Made> {
        let options = &self.directories.options;
        let mut made =
            Made { caveat: class.refusal.as_ref().map(ToString::to_string), ..Made::default() };
        if options.view == View::Api {
            let around = self.surroundings(class);
            if api::is_shown(class, &around) {
                let text = api::render(class, &around)?;
                made.add(self.name(".api"), Kind::File, out, |out| out.extend(text));
            }
            return Ok(made);
        }
        let source = self
            .sources
            .map(|it| it.of(self.file()?, class, &self.directory.path))
            .transpose()?
            .flatten();
        let source = source.map(|(name, bytes)| (name, SourceLines::new(bytes)));
        let diff = options.view == View::Diff;
        let style = Style {
            whole: apart.is_none(),
            diff,
            offsets: options.offsets,
            // Only the pool can show a change in the constants that a hex dump refers to.
            pool: options.pool || diff && has_malformed_part(class),
            source: source.as_ref().map(|(_, lines)| lines),
        };
        let start = out.len();
        let listing = listing::render(class, style, out)?;
        made.caveat = made.caveat.or(listing.refusal.map(|it| it.to_string()));
        let mut add = |name, range| made.pieces.push(Piece { name, range, kind: Kind::File });
        let Some(elsewhere) = apart else {
            let pool = listing
                .parts
                .last()
                .filter(|(part, _)| *part == Part::Pool)
                .map(|(_, it)| it.clone());
            add(self.name(".listing"), start..pool.as_ref().map_or(out.len(), |it| it.start));
            pool.into_iter().for_each(|range| add(self.name(".pool"), range));
            return Ok(made);
        };
        let (mut plain, mut ranges) = (Vec::new(), Vec::new());
        for (part, range) in listing.parts {
            match part {
                Part::Header => add(self.name(".header"), range.clone()),
                Part::Fields => add(self.name(".fields"), range.clone()),
                Part::Pool => add(self.name(".pool"), range.clone()),
                Part::Method(at) => plain.push(Plain::method(class, &class.methods[at])),
                Part::Attribute(at) => {
                    plain.push(Plain::attribute(class.pool.utf8(class.attributes[at].name)))
                }
            }
            ranges.resize(plain.len(), range);
        }
        let (names, collisions) = piece_names::resolve(plain, elsewhere);
        names.into_iter().zip(ranges).for_each(|(name, range)| add(name, range));
        made.collisions = collisions;
        if let Some((name, lines)) = source {
            made.add(name, Kind::File, out, |out| out.extend_from_slice(lines.bytes()));
        }
        Ok(made)
    }
}

fn has_malformed_part(class: &Class) -> bool {
    let members = class.fields.iter().chain(&class.methods).flat_map(|member| &member.attributes);
    members
        .chain(&class.attributes)
        .any(|it| matches!(it.body, Body::Raw { why: Undecoded::Malformed(_), .. }))
}
