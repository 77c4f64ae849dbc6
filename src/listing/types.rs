//! Types as Java reads them.

use super::items::{Clause, Joined, Rendered};
use super::literal::{Dotted, Name};
use super::text::{Put, Text};
use crate::classfile::descriptor::{Element, FieldType};
use crate::classfile::pool::Utf8Index;
use crate::classfile::signature::{Argument, ClassType, Type, TypeParameter};

pub const OBJECT: &[u8] = b"java/lang/Object";

impl Put for FieldType<'_> {
    #[inline]
    fn put(self, text: &mut Text) {
        match self.element {
            Element::Primitive(primitive) => text.put(primitive.name()),
            Element::Class(name) => text.put(Dotted(name)),
        }
        brackets(text, self.dimensions);
    }
}

fn brackets(text: &mut Text, dimensions: usize) {
    if !text.is_full() {
        (0..dimensions).for_each(|_| text.put("[]"));
    }
}

/// A field descriptor as a type.
pub struct Descriptor(pub Utf8Index);

impl Put for Descriptor {
    #[inline]
    fn put(self, text: &mut Text) {
        text.once(2 * usize::from(self.0.0) + 1, |text| {
            match FieldType::parse(text.pool.utf8(self.0)) {
                Some(parsed) => text.put(parsed),
                None => text.put(self.0),
            }
        });
    }
}

/// What a `Class` entry names: a class, or an array type.
pub struct ClassName(pub Utf8Index);

impl Put for ClassName {
    fn put(self, text: &mut Text) {
        match text.pool.utf8(self.0) {
            [b'[', ..] => text.put(Descriptor(self.0)),
            name => text.put(Dotted(name)),
        }
    }
}

impl Put for &Type<'_> {
    fn put(self, text: &mut Text) {
        match self {
            Type::Primitive(primitive) => text.put(primitive.name()),
            Type::Variable(name) => match text.bindings.get(*name).cloned() {
                Some(bound) => text.put(Rendered(&bound)),
                None => text.put(Name(name)),
            },
            Type::Array(dimensions, element) => {
                text.put(&**element);
                brackets(text, *dimensions);
            }
            Type::Class(class) => text.put(class),
        }
    }
}

impl Put for &ClassType<'_> {
    fn put(self, text: &mut Text) {
        put!(text, self.outer.as_deref().map(|outer| (outer, ".")), Dotted(self.name));
        if !self.arguments.is_empty() {
            put!(text, Clause("<", &self.arguments), ">");
        }
    }
}

impl Put for &Argument<'_> {
    fn put(self, text: &mut Text) {
        match self {
            Argument::Any => text.put("?"),
            Argument::Exact(exact) => text.put(exact),
            Argument::Extends(bound) => put!(text, "? extends ", bound),
            Argument::Super(bound) => put!(text, "? super ", bound),
        }
    }
}

impl Put for &TypeParameter<'_> {
    fn put(self, text: &mut Text) {
        text.put(Name(self.name));
        match self.bounds.as_slice() {
            [] => {}
            [Type::Class(only)] if *only == ClassType::raw(OBJECT) => {}
            bounds => put!(text, " extends ", Joined(" & ", bounds)),
        }
    }
}

/// `<K, V>`, or `None` if there are none.
pub fn type_parameters<'a>(parameters: &'a [TypeParameter]) -> Option<impl Put + 'a> {
    (!parameters.is_empty()).then_some((Clause("<", parameters), ">"))
}
