//! Cuts a class's listing into files, for the views that show bytecode.

use std::ops::Range;

use super::{Definition, Options, Pieces, Request, Shape, java_files, nest_changes};
use crate::classfile::{Class, Member};
use crate::error::Result;
use crate::listing::piece_names::{self, Collisions, PlainName};
use crate::listing::{self, Listing, Part, SourceLines, Style, spell_class, spell_member};

pub fn extensions(options: &Options) -> &'static [&'static str] {
    if options.flat { &[".listing", ".pool", ".error"] } else { &[] }
}

/// Whether the files that `--show` and `--sources` add are sure to be equal, for two versions of a
/// class that have equal listings.
pub fn adds_the_same(requests: [&Request; 2]) -> Result<bool> {
    let options = requests[0].options;
    Ok(!options.adds_other_files() && (!options.java || nest_changes::is_in_same_file(requests)?))
}

/// Lists `class` in the view's `style`, with whatever the options add to it.
pub fn add(request: &Request, class: &Class, style: Style, pieces: &mut Pieces) -> Result<()> {
    let source = request.java_source(class)?.map(|(name, bytes)| (name, SourceLines::new(bytes)));
    let style = Style {
        whole: matches!(request.shape, Shape::Whole),
        offsets: request.options.offsets,
        pool: request.options.pool,
        source: source.as_ref().map(|(_, lines)| lines),
        ..style
    };
    let start = pieces.buffer.len();
    let listing = listing::render(class, style, pieces.buffer)?;
    pieces.report_first(&class.refusal);
    pieces.report_first(&listing.refusal);
    if let Some(definitions) = &mut pieces.definitions {
        definitions.extend(definitions_in(class, &listing));
        definitions.sort_by_key(|definition| definition.range.start);
    }
    let mut methods = Vec::new();
    match request.shape {
        Shape::Whole => add_whole(request, start, &listing.parts, pieces),
        Shape::Parts(other_collisions) => {
            methods = add_parts(request, class, listing.parts, other_collisions, pieces);
            if let Some((name, lines)) = source {
                pieces.add(name, |buffer| buffer.extend_from_slice(lines.bytes()));
            }
        }
    }
    // Whoever asks for definitions has no use for the other files, which take the longest.
    if pieces.definitions.is_some() {
        return Ok(());
    }
    if request.options.java {
        let added = match request.shape {
            Shape::Whole => java_files::add_for_class(request, class, pieces),
            Shape::Parts(_) => java_files::add_for_methods(request, class, &methods, pieces),
        };
        report_fault(added, pieces)?;
    }
    if request.options.refs {
        let added = request.refs_of(class).map(|text| {
            pieces.add(request.file_name(".refs"), |buffer| buffer.extend(text.as_bytes()))
        });
        report_fault(added, pieces)?;
    }
    Ok(())
}

/// The listings stay if a file beside them cannot be made.
fn report_fault(result: Result<()>, pieces: &mut Pieces) -> Result<()> {
    match result {
        Err(error) if error.is_permanent() => pieces.report_first(&Some(error)),
        other => other?,
    }
    Ok(())
}

fn definitions_in(class: &Class, listing: &Listing) -> impl Iterator<Item = Definition> {
    let of_member = |member: &Member| {
        let (name, descriptor) = class.name_and_descriptor(member);
        spell_member(class.name(), name, descriptor)
    };
    let fields = class.fields.iter().map(of_member).zip(&listing.fields);
    let others = listing.parts.iter().filter_map(move |(part, range)| match *part {
        Part::Header => Some((spell_class(class.name()), range)),
        Part::Method(position) => Some((of_member(&class.methods[position]), range)),
        _ => None,
    });
    fields.chain(others).map(|(symbol, range)| Definition { symbol, range: range.clone() })
}

/// One file for the text from `start` on, and another for the pool if that ends it.
fn add_whole(request: &Request, start: usize, parts: &[(Part, Range<usize>)], pieces: &mut Pieces) {
    let pool = parts.last().filter(|(part, _)| *part == Part::Pool).map(|(_, range)| range.clone());
    let end = pool.as_ref().map_or(pieces.buffer.len(), |pool| pool.start);
    pieces.add_range(request.file_name(".listing"), start..end);
    if let Some(pool) = pool {
        pieces.add_range(request.file_name(".pool"), pool);
    }
}

/// Returns for each method its position in the class, and that of its file among the pieces.
fn add_parts(
    request: &Request,
    class: &Class,
    parts: Vec<(Part, Range<usize>)>,
    other_collisions: &Collisions,
    pieces: &mut Pieces,
) -> Vec<(usize, usize)> {
    // The names of methods and attributes may collide, so they are settled together at the end.
    let (mut names, mut ranges, mut methods) = (Vec::new(), Vec::new(), Vec::new());
    for (part, range) in parts {
        let extension = match part {
            Part::Header => ".header",
            Part::Fields => ".fields",
            Part::Pool => ".pool",
            Part::Method(position) => {
                methods.push((position, names.len()));
                names.push(PlainName::of_method(class, &class.methods[position]));
                ranges.push(range);
                continue;
            }
            Part::Attribute(position) => {
                names.push(PlainName::of_attribute(
                    class.pool.utf8(class.attributes[position].name),
                ));
                ranges.push(range);
                continue;
            }
        };
        pieces.add_range(request.file_name(extension), range);
    }
    let (names, collisions) = piece_names::resolve(names, other_collisions);
    methods.iter_mut().for_each(|(_, piece)| *piece += pieces.list.len());
    names.into_iter().zip(ranges).for_each(|(name, range)| pieces.add_range(name, range));
    pieces.collisions = collisions;
    methods
}
