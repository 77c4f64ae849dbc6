//! Annotations, each on one line in Java syntax.

use super::items::{Clause, Joined};
use super::labels::Labels;
use super::literal::{Character, Quoted};
use super::text::{Put, Text};
use super::types::Descriptor;
use crate::classfile::annotation::{
    Annotation, Element, ElementValue, PathStep, Target, TypeAnnotation,
};
use crate::classfile::pool::Constant;

impl Put for &Annotation {
    fn put(self, text: &mut Text) {
        put!(text, "@", Descriptor(self.descriptor));
        if !self.elements.is_empty() {
            put!(text, Clause("(", &self.elements), ")");
        }
    }
}

impl Put for &Element {
    fn put(self, text: &mut Text) {
        put!(text, self.name, "=", &self.value);
    }
}

impl Put for &ElementValue {
    fn put(self, text: &mut Text) {
        let pool = text.pool;
        let code_unit = |index| match pool.get(index) {
            Constant::Integer { value } => u16::try_from(value).ok(),
            _ => None,
        };
        match self {
            ElementValue::Byte { value } => put!(text, "(byte)", value),
            ElementValue::Short { value } => put!(text, "(short)", value),
            ElementValue::Int { value } => text.put(value),
            ElementValue::Long { value } => text.put(value),
            ElementValue::Float { value } => text.put(value),
            ElementValue::Double { value } => text.put(value),
            ElementValue::Char { value } => match code_unit(*value) {
                Some(unit) => text.put(Character(unit)),
                None => put!(text, "(char)", value),
            },
            ElementValue::Boolean { value } => match code_unit(*value) {
                Some(0) => text.put("false"),
                Some(1) => text.put("true"),
                _ => put!(text, "(boolean)", value),
            },
            ElementValue::String { value } => text.put(Quoted(pool.utf8(*value))),
            ElementValue::Enum { descriptor, name } => {
                put!(text, Descriptor(*descriptor), ".", name);
            }
            ElementValue::Class { descriptor } => {
                put!(text, Descriptor(*descriptor), ".class");
            }
            ElementValue::Annotation { annotation } => text.put(&annotation.0),
            ElementValue::Array { values } => put!(text, "{", Joined(", ", &values.0), "}"),
        }
    }
}

/// The annotation, then where it stands, in javap's words.
pub fn type_annotation(
    text: &mut Text,
    indent: usize,
    typed: &TypeAnnotation,
    labels: Option<&Labels>,
) {
    text.indent(indent);
    put!(text, &typed.annotation, ": ");
    target_name(text, typed.target.kind_name());
    // In the diff view, only a jump or a handler makes a label.
    if !text.style.diff {
        let at = |offset: u32| Labels::position_in(labels, offset);
        text.put(typed.target.offset().map(|offset| (", at=", at(offset.into()))));
        for range in typed.target.ranges() {
            let start = u32::from(range.start_pc);
            put!(text, ", {start=", at(start), ", end=", at(start + u32::from(range.length)));
            put!(text, ", slot=", range.slot, "}");
        }
    }
    target_indices(text, &typed.target);
    if !typed.path.is_empty() {
        put!(text, ", location=[", Joined(", ", typed.path.iter()), "]");
    }
    text.end_line();
}

/// `METHOD_RETURN` for `MethodReturn`.
fn target_name(text: &mut Text, camel_case: &str) {
    for (position, letter) in camel_case.bytes().enumerate() {
        text.put((position > 0 && letter.is_ascii_uppercase()).then_some("_"));
        text.out.push(letter.to_ascii_uppercase());
    }
}

fn target_indices(text: &mut Text, target: &Target) {
    match *target {
        Target::ClassTypeParameter { parameter }
        | Target::MethodTypeParameter { parameter }
        | Target::MethodFormalParameter { parameter } => put!(text, ", param_index=", parameter),
        Target::ClassTypeParameterBound { parameter, bound }
        | Target::MethodTypeParameterBound { parameter, bound } => {
            put!(text, ", param_index=", parameter, ", bound_index=", bound);
        }
        Target::ClassExtends { supertype: index } | Target::Throws { exception: index } => {
            put!(text, ", type_index=", index);
        }
        Target::ExceptionParameter { handler } => put!(text, ", exception_index=", handler),
        Target::Cast { argument, .. }
        | Target::ConstructorInvocationTypeArgument { argument, .. }
        | Target::MethodInvocationTypeArgument { argument, .. }
        | Target::ConstructorReferenceTypeArgument { argument, .. }
        | Target::MethodReferenceTypeArgument { argument, .. } => {
            put!(text, ", type_index=", argument);
        }
        _ => {}
    }
}

impl Put for &PathStep {
    fn put(self, text: &mut Text) {
        match (self.kind, self.type_argument) {
            (0, 0) => text.put("ARRAY"),
            (1, 0) => text.put("INNER_TYPE"),
            (2, 0) => text.put("WILDCARD"),
            (3, argument) => put!(text, "TYPE_ARGUMENT(", argument, ")"),
            (kind, argument) => put!(text, "KIND_", kind, "(", argument, ")"),
        }
    }
}
