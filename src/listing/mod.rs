//! Model to text: one renderer for the full and diff views. `docs/listing.md` shows the format.

#[macro_use]
mod text;

mod annotation;
pub mod api;
mod attribute;
mod code;
mod columns;
mod constant;
mod declaration;
mod inner_class;
mod instruction;
mod items;
mod label_names;
mod labels;
mod literal;
mod locals;
mod module;
mod notes;
pub mod piece_names;
mod pool;
mod raw;
mod source_lines;
mod types;

use std::ops::Range;

use crate::classfile::attribute::{Body, Place};
use crate::classfile::{Class, Error, Member, flags};
pub use declaration::{CLASS_MODIFIERS, MODIFIERS};
use declaration::{ClassDeclaration, FieldDeclaration, MethodDeclaration};
use items::{Flags, hex_dump};
pub use literal::{spell_class, spell_member, spell_name};
pub use source_lines::SourceLines;
use text::Text;

#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    /// One listing with braces and indented members, in place of parts that stand alone.
    pub whole: bool,
    /// For comparing: leave out the noise that the model cannot do without, and show the constants
    /// behind raw bytes.
    pub diff: bool,
    pub offsets: bool,
    pub pool: bool,
    pub source: Option<&'a SourceLines>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Header,
    Fields,
    /// A position in `Class::methods`.
    Method(usize),
    /// A position in `Class::attributes`.
    Attribute(usize),
    Pool,
}

pub struct Listing {
    /// Where each part lies in the buffer.
    pub parts: Vec<(Part, Range<usize>)>,
    /// Where each field lies, within [`Part::Fields`].
    pub fields: Vec<Range<usize>>,
    /// The limit that cut a constant short.
    pub refusal: Option<Error>,
}

/// Appends valid UTF-8 to `buffer`. Fails, and adds nothing, if the text passes its limit.
pub fn render(class: &Class, style: Style, buffer: &mut Vec<u8>) -> Result<Listing, Error> {
    let start = buffer.len();
    let mut text = Text::new(class, style, std::mem::take(buffer));
    let mut parts = Vec::with_capacity(class.methods.len() + class.attributes.len() + 3);
    let mut part = |text: &mut Text, part, write: &mut dyn FnMut(&mut Text)| {
        let start = text.len();
        if !text.is_full() {
            write(text);
        }
        parts.push((part, start..text.len()));
    };
    let between = |text: &mut Text, glue| text.put(if style.whole { glue } else { "" });
    let margin = if style.whole { 2 } else { 0 };
    // Malformed code can name any constant in one byte, and through it any bootstrap method.
    let compares_pool = style.diff && class.has_malformed_part();
    let hides_bootstraps = style.diff && !compares_pool;

    part(&mut text, Part::Header, &mut header);
    between(&mut text, "{\n");
    let mut field_ranges = Vec::new();
    if !class.fields.is_empty() {
        part(&mut text, Part::Fields, &mut |text| field_ranges = fields(text, margin));
    }
    for (position, method) in class.methods.iter().enumerate() {
        if position > 0 || !class.fields.is_empty() {
            between(&mut text, "\n");
        }
        part(&mut text, Part::Method(position), &mut |text| write_method(text, margin, method));
    }
    between(&mut text, "}\n");
    for (position, attribute) in attribute::in_order(class, &class.attributes, Place::Class) {
        if !(hides_bootstraps && matches!(attribute.body, Body::BootstrapMethods(_))) {
            let mut write = |text: &mut Text| attribute::write(text, 0, attribute, None);
            part(&mut text, Part::Attribute(position), &mut write);
        }
    }
    if style.pool || compares_pool {
        part(&mut text, Part::Pool, &mut pool::write);
    }
    let is_full = text.is_full();
    *buffer = text.out;
    if is_full {
        buffer.truncate(start);
        buffer.shrink_to_fit();
        return Err(Error::text_too_long());
    }
    Ok(Listing { parts, fields: field_ranges, refusal: text.refusal })
}

/// The listing of the method at this position, which is cut short if it passes the limit.
pub fn method_listing(class: &Class, position: usize) -> String {
    let mut text = Text::new(class, Style::default(), Vec::new());
    write_method(&mut text, 0, &class.methods[position]);
    String::from_utf8_lossy_owned(text.out)
}

fn write_method(text: &mut Text, margin: usize, method: &Member) {
    line!(text, margin, MethodDeclaration(method, method.access_flags), ";");
    member_details(text, margin + 2, method, Place::Method);
}

fn header(text: &mut Text) {
    let class = text.class;
    line!(text, 0, ClassDeclaration);
    if !text.style.diff {
        line!(text, 2, "minor version: ", class.minor_version);
        line!(text, 2, "major version: ", class.major_version);
    }
    let names = if text.is_value_aware { flags::VALUE_AWARE_CLASS } else { flags::CLASS };
    line!(text, 2, "flags: ", Flags(class.access_flags, names));
    line!(text, 2, "this_class: ", class.this_class);
    if class.super_class.is_present() {
        line!(text, 2, "super_class: ", class.super_class);
    }
    if !class.trailing.is_empty() {
        line!(text, 2, "trailing bytes: ", class.trailing.len());
        hex_dump(text, 4, &class.trailing);
    }
}

fn fields(text: &mut Text, margin: usize) -> Vec<Range<usize>> {
    let mut ranges = Vec::with_capacity(text.class.fields.len());
    for field in &text.class.fields {
        if text.is_full() {
            break;
        }
        text.put(if ranges.is_empty() { "" } else { "\n" });
        let start = text.len();
        line!(text, margin, FieldDeclaration(field), ";");
        member_details(text, margin + 2, field, Place::Field);
        ranges.push(start..text.len());
    }
    ranges
}

fn member_details(text: &mut Text, indent: usize, member: &Member, place: Place) {
    let names = match place {
        Place::Field if text.is_value_aware => flags::VALUE_AWARE_FIELD,
        Place::Field => flags::FIELD,
        _ => flags::METHOD,
    };
    line!(text, indent, "descriptor: ", member.descriptor);
    line!(text, indent, "flags: ", Flags(member.access_flags, names));
    let arguments = (place == Place::Method).then(|| code::args_size(text, member)).flatten();
    for (_, attribute) in attribute::in_order(text.class, &member.attributes, place) {
        match &attribute.body {
            _ if text.is_full() => return,
            Body::Code(body) => code::write(text, indent, arguments, body),
            _ => attribute::write(text, indent, attribute, None),
        }
    }
}
