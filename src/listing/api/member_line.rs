//! The line of one field, method or inherited member class.

use super::annotations::{Deprecation, preview_note};
use super::erasure::Erasures;
use super::lines::{Line, rendered};
use super::synthetic;
use super::visibility::is_enum;
use crate::classfile::attribute::{Attributes, InnerClass};
use crate::classfile::descriptor::{Element, FieldType, MethodDescriptor};
use crate::classfile::flags::*;
use crate::classfile::pool::Constant;
use crate::classfile::signature::{MethodSignature, Type};
use crate::classfile::{Class, Member};
use crate::listing::declaration::{FieldDeclaration, MethodDeclaration, signature_in};
use crate::listing::items::Joined;
use crate::listing::literal::Character;
use crate::listing::text::Text;

/// Starts the note on a type whose erasure is not what the descriptor says.
const LINKS_AS: &str = "links as ";

pub fn field(text: &mut Text, erasures: &Erasures, field: &Member) -> Line {
    let start = text.len();
    put!(text, field.name, ": ", Deprecation(&field.attributes), FieldDeclaration(field));
    if let Some(&value) = field.attributes.constant_value() {
        text.put(" = ");
        match (text.pool.utf8(field.descriptor), text.pool.get(value)) {
            (b"Z", Constant::Integer { value }) => {
                text.put(if value == 0 { "false" } else { "true" })
            }
            (b"C", Constant::Integer { value }) => text.put(Character(value as u16)),
            _ => text.put(value),
        }
    }
    let mut line = Line::new(text.out[start..].to_vec());
    if let Some(shown) = signature_in(text, &field.attributes).and_then(Type::parse)
        && let Some(linked) = FieldType::parse(text.pool.utf8(field.descriptor))
        && !erasures.agree(&shown, &[], linked)
    {
        line.note(rendered(text, (LINKS_AS, linked)));
    }
    if looks_like_enum_constant(text.class, field) && field.access_flags & ACC_ENUM == 0 {
        line.note("not an enum constant");
    }
    line.with_note(preview_note(text.pool, &field.attributes)).with_note(synthetic::note(field))
}

fn looks_like_enum_constant(class: &Class, field: &Member) -> bool {
    let own_type = FieldType { dimensions: 0, element: Element::Class(class.name()) };
    is_enum(class)
        && field.access_flags & (ACC_STATIC | ACC_FINAL) == ACC_STATIC | ACC_FINAL
        && FieldType::parse(class.pool.utf8(field.descriptor)) == Some(own_type)
}

/// With `hides_abstract`, the line leaves that modifier out.
pub fn method(text: &mut Text, erasures: &Erasures, method: &Member, hides_abstract: bool) -> Line {
    let descriptor = MethodDescriptor::parse(text.pool.utf8(method.descriptor));
    let parameters = descriptor.iter().flat_map(MethodDescriptor::parameters);
    let flags = method.access_flags & !(ACC_NATIVE | ACC_SYNCHRONIZED | ACC_STRICT);
    let start = text.len();
    put!(text, method.name, "(", Joined(", ", parameters), "): ");
    text.put(Deprecation(&method.attributes));
    let mut bytes = text.out[start..].to_vec();
    let mut declaration = with_sorted_throws(rendered(text, MethodDeclaration(method, flags)));
    // Clearing the flag instead would turn a method of an interface into a `default` one.
    if hides_abstract
        && flags & ACC_ABSTRACT != 0
        && let Some(at) = memchr::memmem::find(&declaration, b"abstract ")
    {
        declaration.drain(at..at + "abstract ".len());
    }
    bytes.extend(declaration);
    bytes.extend(rendered(
        text,
        method.attributes.annotation_default().map(|value| (" default ", value)),
    ));
    let mut line = Line::new(bytes);
    // The start of the line already shows the parameters that callers link to.
    if let Some(shown) = signature_in(text, &method.attributes).and_then(MethodSignature::parse)
        && let Some(linked) = descriptor
        && !erasures.agree(&shown.result, &shown.type_parameters, linked.result)
    {
        line.note(rendered(text, (LINKS_AS, linked.result)));
    }
    line.with_note(preview_note(text.pool, &method.attributes)).with_note(synthetic::note(method))
}

/// Compilers differ in what else they copy to a bridge, so only what links shows.
pub fn bridge(text: &mut Text, bridge: &Member) -> Line {
    let access_flags = bridge.access_flags & (ACC_PUBLIC | ACC_PROTECTED) | ACC_ABSTRACT;
    let bare = Member {
        access_flags,
        name: bridge.name,
        descriptor: bridge.descriptor,
        attributes: Vec::new(),
    };
    method(text, &Erasures::default(), &bare, true).with_note(Some("bridge"))
}

/// The line of a member class of a supertype, which is `parameterized` if it has type arguments.
pub fn class(text: &mut Text, row: &InnerClass, parameterized: Option<&[u8]>) -> Line {
    let mut line = Line::new(rendered(text, (row.inner_name, (": class ", row.inner_class))));
    if let Some(outer) = parameterized.filter(|_| row.access_flags & ACC_STATIC == 0) {
        line.note([b"of ", outer].concat());
    }
    line
}

/// The order of a `throws` clause means nothing to a caller, and neither does a repeated class.
fn with_sorted_throws(declaration: Vec<u8>) -> Vec<u8> {
    const KEYWORD: &[u8] = b") throws";
    // A declaration with no clause ends in its parameters, whatever words its name holds.
    let clause =
        (!declaration.ends_with(b")")).then(|| memchr::memmem::rfind(&declaration, KEYWORD));
    let Some(start) = clause.flatten() else { return declaration };
    let (head, list) = declaration.split_at(start + KEYWORD.len());
    let mut thrown: Vec<_> = list.split(|&byte| byte == b',').collect();
    thrown.sort_unstable();
    thrown.dedup();
    [head, &thrown.join(&b',')].concat()
}
