//! Drops the `MethodParameters` that javac writes unasked since version 21.
//!
//! Such an attribute has no names, and flags that follow from the kind of method. Reflection shows
//! the flags, so an attribute with any others stays.

use crate::classfile::attribute::{Body, MethodParameter};
use crate::classfile::descriptor::MethodDescriptor;
use crate::classfile::flags::*;
use crate::classfile::{Class, Member};

pub fn drop_implied(class: &mut Class) {
    let implied = Implied::of(class);
    for position in 0..class.methods.len() {
        let method = &class.methods[position];
        let found = method.attributes.iter().position(|attribute| {
            matches!(&attribute.body, Body::MethodParameters(rows) if implied.covers(class, method, rows))
        });
        if let Some(attribute) = found {
            class.methods[position].attributes.remove(attribute);
        }
    }
}

/// The flags of the parameters that javac adds to each constructor of a class.
struct Implied {
    leading: &'static [u16],
    /// How many captured variables follow the declared parameters.
    captured: usize,
}

impl Implied {
    fn of(class: &Class) -> Self {
        let leading: &[u16] = match class.own_row() {
            _ if class.access_flags & ACC_ENUM != 0 => &[ACC_SYNTHETIC, ACC_SYNTHETIC],
            Some(row) if row.access_flags & ACC_STATIC != 0 => &[],
            Some(row) if row.access_flags & ACC_PRIVATE != 0 => &[ACC_FINAL | ACC_SYNTHETIC],
            Some(_) => &[ACC_FINAL | ACC_MANDATED],
            None => &[],
        };
        let is_captured = |field: &&Member| class.pool.utf8(field.name).starts_with(b"val$");
        Self { leading, captured: class.fields.iter().filter(is_captured).count() }
    }

    /// Whether `rows` say only what the class and the method imply.
    fn covers(&self, class: &Class, method: &Member, rows: &[MethodParameter]) -> bool {
        let (name, descriptor) = class.name_and_descriptor(method);
        let implied_flags = |position: usize| match name {
            _ if method.access_flags & ACC_SYNTHETIC != 0 => ACC_SYNTHETIC,
            b"valueOf" if class.access_flags & ACC_ENUM != 0 => ACC_MANDATED,
            b"<init>" if position < self.leading.len() => self.leading[position],
            b"<init>" if position + self.captured >= rows.len() => ACC_FINAL | ACC_SYNTHETIC,
            _ => 0,
        };
        let is_implied = |(position, row): (usize, &MethodParameter)| {
            !row.name.is_present() && row.access_flags == implied_flags(position)
        };
        rows.iter().enumerate().all(is_implied)
            && MethodDescriptor::parse(descriptor)
                .is_some_and(|parsed| parsed.parameter_count == rows.len())
    }
}
