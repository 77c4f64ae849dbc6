//! Attributes, except `Code` and the tables that are listed between its instructions.

use smallvec::SmallVec;

use super::annotation::type_annotation;
use super::constant::bootstrap_method;
use super::items::{Clause, Words};
use super::labels::Labels;
use super::literal::{Name, Quoted};
use super::text::{Put, Text};
use super::{module, raw};
use crate::classfile::Class;
use crate::classfile::attribute::{Attribute, Body, MethodParameter, Place, RecordComponent};
use crate::classfile::code::CharacterRange;
use crate::classfile::flags::*;

/// A table in the order in which it is listed, whatever order the compiler chose.
pub fn in_order<'a>(
    class: &Class,
    attributes: &'a [Attribute],
    place: Place,
) -> SmallVec<(usize, &'a Attribute), 8> {
    let first: &[&str] = match place {
        Place::Class => &["Signature", "SourceFile", "NestHost", "NestMembers", "InnerClasses"],
        Place::Method => &["Code", "Exceptions", "Signature"],
        Place::Field | Place::Component | Place::Code => &["ConstantValue", "Signature"],
    };
    let mut ordered: SmallVec<(usize, &Attribute), 8> = attributes.iter().enumerate().collect();
    ordered.sort_by_key(|(_, attribute)| {
        let name = class.pool.utf8(attribute.name);
        let rank = first.iter().position(|early| early.as_bytes() == name);
        // The rest of an absurdly long name is not worth comparing.
        (rank.unwrap_or(first.len()), &name[..name.len().min(256)])
    });
    ordered
}

/// `labels` are those of the code that the attribute belongs to.
pub fn write(text: &mut Text, indent: usize, attribute: &Attribute, labels: Option<&Labels>) {
    text.indent(indent);
    put!(text, attribute.name, ":");
    if let Body::Raw { bytes, why } = &attribute.body {
        return raw::write(text, indent + 2, attribute.name, bytes, why);
    }
    value(text, &attribute.body);
    text.end_line();
    rows(text, indent + 2, &attribute.body, labels);
}

/// What follows the name on its line.
fn value(text: &mut Text, body: &Body) {
    let pool = text.pool;
    match body {
        Body::ConstantValue(constant) => put!(text, " ", constant),
        Body::Signature(signature) => put!(text, " ", signature),
        Body::SourceFile(string) | Body::CompilationID(string) | Body::SourceID(string) => {
            put!(text, " ", Quoted(pool.utf8(*string)));
        }
        Body::NestHost(class) | Body::ModuleMainClass(class) => put!(text, " ", class),
        Body::EnclosingMethod(enclosing) => {
            put!(
                text,
                " ",
                enclosing.class,
                enclosing.method.is_present().then_some((".", enclosing.method))
            );
        }
        Body::Synthetic(()) | Body::Deprecated(()) => text.put(" true"),
        Body::AnnotationDefault(value) => put!(text, " ", value),
        Body::ModuleTarget(platform) => text.put(platform.is_present().then_some((" ", platform))),
        Body::ModuleResolution(flags) => put!(text, " ", module::resolution(*flags)),
        _ => {}
    }
}

/// The lines below the name.
fn rows(text: &mut Text, indent: usize, body: &Body, labels: Option<&Labels>) {
    match body {
        Body::Exceptions(classes) if !classes.is_empty() => {
            line!(text, indent, Clause("throws ", classes));
        }
        Body::NestMembers(classes) | Body::PermittedSubclasses(classes) => {
            one_per_line(text, indent, classes);
        }
        Body::LoadableDescriptors(descriptors) => one_per_line(text, indent, descriptors),
        Body::ModulePackages(packages) => one_per_line(text, indent, packages),
        Body::InnerClasses(classes) => one_per_line(text, indent, classes),
        Body::SourceDebugExtension(smap) => {
            let lines = smap.0.trim_suffix(b"\n").split(|&byte| byte == b'\n');
            one_per_line(text, indent, lines.map(Name));
        }
        Body::RuntimeVisibleAnnotations(all) | Body::RuntimeInvisibleAnnotations(all) => {
            one_per_line(text, indent, all);
        }
        Body::RuntimeVisibleParameterAnnotations(parameters)
        | Body::RuntimeInvisibleParameterAnnotations(parameters) => {
            for (position, annotations) in parameters.iter().enumerate() {
                line!(text, indent, "parameter ", position, ":");
                one_per_line(text, indent + 2, annotations);
            }
        }
        Body::RuntimeVisibleTypeAnnotations(all) | Body::RuntimeInvisibleTypeAnnotations(all) => {
            all.iter().for_each(|annotation| type_annotation(text, indent, annotation, labels));
        }
        Body::BootstrapMethods(methods) => {
            for (position, method) in methods.iter().enumerate() {
                text.indent(indent);
                put!(text, position, ": ");
                bootstrap_method(text, indent, method);
            }
        }
        Body::MethodParameters(parameters) => method_parameters(text, indent, parameters),
        Body::Record(record) => record.0.iter().for_each(|row| component(text, indent, row)),
        Body::Module(body) => module::directives(text, indent, body),
        Body::ModuleHashes(hashes) => module::hashes(text, indent, hashes),
        Body::CharacterRangeTable(ranges) => {
            ranges.iter().for_each(|range| character_range(text, indent, range, labels));
        }
        _ => {}
    }
}

fn one_per_line(text: &mut Text, indent: usize, items: impl IntoIterator<Item: Put>) {
    items.into_iter().for_each(|item| line!(text, indent, item));
}

fn method_parameters(text: &mut Text, indent: usize, parameters: &[MethodParameter]) {
    const WORDS: &Table =
        &[(ACC_FINAL, "final"), (ACC_MANDATED, "mandated"), (ACC_SYNTHETIC, "synthetic")];
    let pool = text.pool;
    let name = |parameter: &MethodParameter| {
        Name(if parameter.name.is_present() { pool.utf8(parameter.name) } else { b"<no name>" })
    };
    let column = parameters.iter().map(|parameter| name(parameter).width(text)).fold(4, usize::max);
    line!(text, indent + column - 4, "Name  Flags");
    for parameter in parameters {
        text.indent(indent);
        text.put(name(parameter));
        if parameter.access_flags != 0 {
            let width = name(parameter).width(text);
            text.indent(column.saturating_sub(width) + 2);
            text.put(Words(" ", parameter.access_flags, WORDS));
        }
        text.end_line();
    }
}

fn component(text: &mut Text, indent: usize, component: &RecordComponent) {
    line!(text, indent, component, ";");
    line!(text, indent + 2, "descriptor: ", component.descriptor);
    for (_, attribute) in in_order(text.class, &component.attributes, Place::Component) {
        write(text, indent + 2, attribute, None);
    }
}

fn character_range(
    text: &mut Text,
    indent: usize,
    range: &CharacterRange,
    labels: Option<&Labels>,
) {
    const WORDS: &Table = &[
        (0x001, "statement"),
        (0x002, "block"),
        (0x004, "assignment"),
        (0x008, "flow-controller"),
        (0x010, "flow-target"),
        (0x020, "invoke"),
        (0x040, "create"),
        (0x080, "branch-true"),
        (0x100, "branch-false"),
    ];
    let from = Labels::position_in(labels, range.start_pc.into());
    let to = Labels::position_in(labels, u32::from(range.end_pc) + 1);
    let source = |position: u32| ((position >> 10, ":"), position & 0x3ff);
    let words = (range.flags != 0).then_some((", ", Words(", ", range.flags, WORDS)));
    line!(
        text,
        indent,
        from,
        " to ",
        to,
        ": ",
        source(range.start),
        " to ",
        source(range.end),
        words
    );
}
