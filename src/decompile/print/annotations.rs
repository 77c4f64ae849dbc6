//! Annotations on declarations and on their types (JLS 9.7).

use super::{Printer, spelling};
use crate::classfile::Class;
use crate::classfile::annotation::{Annotation, ElementValue, PathStep, Target};
use crate::classfile::attribute::{Attribute, Body};
use crate::decompile::syntax::{Expression, Kind, Literal};
use crate::decompile::types::Type;

/// The annotations inside one type, each with the rest of its path (JVMS 4.7.20.2).
#[derive(Clone, Default)]
pub struct TypeAnnotations<'a>(Vec<(&'a Class, &'a [PathStep], &'a Annotation)>);

impl<'a> TypeAnnotations<'a> {
    /// One that is also on the declaration is written there, and the compiler puts it in both places.
    pub fn of(
        class: &'a Class,
        attributes: &'a [Attribute],
        target: &Target,
        declared: &[&Annotation],
    ) -> Self {
        let all = attributes.iter().flat_map(|attribute| match &attribute.body {
            Body::RuntimeVisibleTypeAnnotations(all)
            | Body::RuntimeInvisibleTypeAnnotations(all) => &all[..],
            _ => &[],
        });
        let is_declared = |path: &[PathStep], annotation| {
            path.iter().all(|step| step.kind <= 1) && declared.contains(&annotation)
        };
        Self(
            all.filter(|it| it.target == *target && !is_declared(&it.path, &it.annotation))
                .map(|it| (class, &it.path[..], &it.annotation))
                .collect(),
        )
    }

    fn step(&self, kind: u8, type_argument: usize) -> Self {
        let follows =
            |step: &PathStep| (step.kind, usize::from(step.type_argument)) == (kind, type_argument);
        Self(
            self.0
                .iter()
                .filter(|it| it.1.first().is_some_and(follows))
                .map(|&(class, path, it)| (class, &path[1..], it))
                .collect(),
        )
    }

    pub fn of_component(&self) -> Self {
        self.step(0, 0)
    }

    pub fn of_inner(&self, depth: usize) -> Self {
        (0..depth).fold(self.clone(), |outer, _| outer.step(1, 0))
    }

    pub fn of_bound(&self) -> Self {
        self.step(2, 0)
    }

    pub fn of_argument(&self, position: usize) -> Self {
        self.step(3, position)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_any_here(&self) -> bool {
        self.0.iter().any(|it| it.1.is_empty())
    }
}

pub fn declared_in(attributes: &[Attribute]) -> Vec<&Annotation> {
    let all = attributes.iter().flat_map(|attribute| match &attribute.body {
        Body::RuntimeVisibleAnnotations(all) | Body::RuntimeInvisibleAnnotations(all) => &all[..],
        _ => &[],
    });
    all.collect()
}

/// A compiler may leave the parameters that it added out of the table, so its rows are matched by
/// their number: either to the `written` ones, or to all of which those start at `first`.
pub fn of_parameter(
    attributes: &[Attribute],
    position: usize,
    first: usize,
    written: usize,
) -> Vec<&Annotation> {
    let all = attributes.iter().filter_map(|attribute| match &attribute.body {
        Body::RuntimeVisibleParameterAnnotations(rows)
        | Body::RuntimeInvisibleParameterAnnotations(rows) => {
            rows.get(if rows.len() == written { position } else { first + position })
        }
        _ => None,
    });
    all.flatten().collect()
}

impl<'a> Printer<'a> {
    pub fn annotations(
        &mut self,
        class: &'a Class,
        annotations: &[&'a Annotation],
        separator: &str,
    ) {
        for annotation in annotations {
            self.annotation(class, annotation);
            self.put(separator);
        }
    }

    /// Those that stand at this very place of a type.
    pub fn type_annotations(&mut self, annotations: &TypeAnnotations<'a>) {
        for &(class, _, annotation) in annotations.0.iter().filter(|it| it.1.is_empty()) {
            self.annotations(class, &[annotation], " ");
        }
    }

    fn annotation(&mut self, class: &'a Class, annotation: &'a Annotation) {
        self.put("@");
        self.java_type(self.types.of_descriptor(class.pool.utf8(annotation.descriptor)));
        if annotation.elements.is_empty() {
            return;
        }
        self.put("(");
        self.list(&annotation.elements, |printer, element| {
            let name = class.pool.utf8(element.name);
            if name != b"value" || annotation.elements.len() > 1 {
                printer.put(&format!("{} = ", spelling::identifier(name)));
            }
            printer.element_value(class, &element.value);
        });
        self.put(")");
    }

    pub fn element_value(&mut self, class: &'a Class, value: &'a ElementValue) {
        use ElementValue::*;
        let (types, pool) = (self.types, &class.pool);
        let (index, java_type) = match value {
            Boolean { value } => (value.0, Some(Type::BOOLEAN)),
            Char { value } => (value.0, Some(Type::CHAR)),
            Byte { value } | Short { value } | Int { value } => (value.0, None),
            Long { value } => (value.0, None),
            Float { value } => (value.0, None),
            Double { value } => (value.0, None),
            String { value } => {
                return self.literal(Literal::String(pool.utf8(*value)), types.string());
            }
            Class { descriptor } => {
                return self.literal(
                    Literal::Class(types.keep(types.of_descriptor(pool.utf8(*descriptor)))),
                    types.object(),
                );
            }
            Annotation { annotation } => return self.annotation(class, &annotation.0),
            Enum { descriptor, name } => {
                self.java_type(types.of_descriptor(pool.utf8(*descriptor)));
                return self.put(&format!(".{}", spelling::identifier(pool.utf8(*name))));
            }
            Array { values } => {
                self.put("{");
                self.list(&values.0, |printer, value| printer.element_value(class, value));
                return self.put("}");
            }
        };
        if let Some(Expression { kind: Kind::Literal(literal), java_type: own, .. }) =
            Expression::of_constant(types, pool, index)
        {
            self.literal(literal, java_type.unwrap_or(own));
        }
    }
}
