//! The annotations that change what callers can compile.

use std::collections::BTreeSet;

use super::lines::{Line, Lines, rendered};
use crate::classfile::annotation::{Annotation, ElementValue};
use crate::classfile::attribute::{Attribute, Attributes, Body};
use crate::classfile::flags::ACC_ANNOTATION;
use crate::classfile::pool::{Constant, Pool};
use crate::classfile::{Class, Error};
use crate::listing::Style;
use crate::listing::items::Joined;
use crate::listing::literal::Name;
use crate::listing::text::{Put, Text};

/// `@Deprecated`, whether it was declared by annotation or by comment.
pub struct Deprecation<'a>(pub &'a [Attribute]);

impl Put for Deprecation<'_> {
    fn put(self, text: &mut Text) {
        let pool = text.pool;
        let annotation = find(pool, self.0, b"Ljava/lang/Deprecated;");
        if annotation.is_some_and(|annotation| is_true(pool, annotation, b"forRemoval")) {
            text.put("@Deprecated(forRemoval=true) ");
        } else if annotation.is_some() || self.0.deprecated().is_some() {
            text.put("@Deprecated ");
        }
    }
}

/// How the JDK marks a preview API: since Java 16, before that, and in `ct.sym`.
const PREVIEW_MARKS: [&[u8]; 3] = [
    b"Ljdk/internal/javac/PreviewFeature;",
    b"Ljdk/internal/PreviewFeature;",
    b"Ljdk/internal/PreviewFeature+Annotation;",
];

/// The note for a preview API of the JDK. javac only warns about the use of a reflective one.
pub fn preview_note(pool: &Pool, attributes: &[Attribute]) -> Option<&'static str> {
    let mark = PREVIEW_MARKS.iter().find_map(|descriptor| find(pool, attributes, descriptor))?;
    Some(if is_true(pool, mark, b"reflective") { "reflective preview" } else { "preview" })
}

/// Adds a line for each annotation that says where and how an annotation type can be used.
pub fn add_usage_rules(class: &Class, lines: &mut Lines) -> Result<(), Error> {
    if class.access_flags & ACC_ANNOTATION == 0 {
        return Ok(());
    }
    let pool = &class.pool;
    let find = |descriptor: &[u8]| find(pool, &class.attributes, descriptor);
    let value = |descriptor: &[u8]| element(pool, find(descriptor)?, b"value");
    let mut text = Text::new(class, Style::default(), Vec::new());
    if let Some(targets) = value(b"Ljava/lang/annotation/Target;") {
        let targets = Joined(", ", enum_constants(pool, targets));
        lines.add(Line::new(rendered(&mut text, ("@Target: {", (targets, "}")))))?;
    }
    let policies =
        value(b"Ljava/lang/annotation/Retention;").map(|policy| enum_constants(pool, policy));
    // `CLASS` is what an annotation type gets if it says nothing.
    for policy in policies.into_iter().flatten().filter(|policy| policy.0 != b"CLASS") {
        lines.add(Line::new(rendered(&mut text, ("@Retention: ", policy))))?;
    }
    if let Some(container) = value(b"Ljava/lang/annotation/Repeatable;") {
        lines.add(Line::new(rendered(&mut text, ("@Repeatable: ", container))))?;
    }
    if find(b"Ljava/lang/annotation/Inherited;").is_some() {
        lines.add(Line::new(b"@Inherited".to_vec()))?;
    }
    text.finish().map(drop)
}

/// The sorted names of one enum constant, or of an array of them.
fn enum_constants<'a>(pool: &'a Pool, value: &ElementValue) -> Vec<Name<'a>> {
    let values = match value {
        ElementValue::Array { values } => values.0.as_slice(),
        single => std::slice::from_ref(single),
    };
    let names = values.iter().filter_map(|value| match value {
        ElementValue::Enum { name, .. } => Some(pool.utf8(*name)),
        _ => None,
    });
    names.collect::<BTreeSet<_>>().into_iter().map(Name).collect()
}

fn find<'a>(pool: &Pool, attributes: &'a [Attribute], descriptor: &[u8]) -> Option<&'a Annotation> {
    let mut annotations = attributes.iter().flat_map(|attribute| match &attribute.body {
        Body::RuntimeVisibleAnnotations(all) | Body::RuntimeInvisibleAnnotations(all) => {
            all.as_slice()
        }
        _ => &[],
    });
    annotations.find(|annotation| pool.utf8(annotation.descriptor) == descriptor)
}

fn element<'a>(pool: &Pool, annotation: &'a Annotation, name: &[u8]) -> Option<&'a ElementValue> {
    let element = annotation.elements.iter().find(|element| pool.utf8(element.name) == name);
    element.map(|element| &element.value)
}

fn is_true(pool: &Pool, annotation: &Annotation, name: &[u8]) -> bool {
    matches!(element(pool, annotation, name), Some(&ElementValue::Boolean { value })
        if pool.get(value) != Constant::Integer { value: 0 })
}
