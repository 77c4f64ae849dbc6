//! The annotations that change what callers can compile.

use crate::classfile::annotation::{Annotation, ElementValue};
use crate::classfile::attribute::{Attribute, Attributes};
use crate::classfile::pool::{Constant, Pool};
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

fn find<'a>(pool: &Pool, attributes: &'a [Attribute], descriptor: &[u8]) -> Option<&'a Annotation> {
    let mut annotations = attributes.annotations().into_iter().flatten();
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
