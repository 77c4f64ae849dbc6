//! The lines of a class's members, those inherited from hidden supertypes included.

use std::collections::HashSet;

use super::supertypes::Hidden;
use super::visibility::is_accessible;
use super::{Deprecation, split_lines};
use crate::classfile::attribute::Attributes;
use crate::classfile::descriptor::MethodDescriptor;
use crate::classfile::flags::*;
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;
use crate::classfile::pool::Constant;
use crate::classfile::{Class, Error, Member};
use crate::listing::Style;
use crate::listing::declaration::{FieldDeclaration, MethodDeclaration};
use crate::listing::items::Joined;
use crate::listing::literal::Character;
use crate::listing::text::Text;

/// A field's name, or a method's name and parameter descriptors.
type Key<'a> = (&'a [u8], &'a [u8]);

pub fn lines(class: &Class, hidden: &[Hidden]) -> Result<Vec<Vec<u8>>, Error> {
    let (mut lines, mut taken) = (Vec::new(), HashSet::new());
    let own = Text::new(class, Style::default(), Vec::new());
    for (depth, mut text) in [own].into_iter().chain(hidden.iter().map(Hidden::text)).enumerate() {
        let class = text.class;
        let mut declared: Vec<Key> = Vec::new();
        for field in &class.fields {
            let key = (class.pool.utf8(field.name), &[][..]);
            if is_api(field) && !taken.contains(&key) {
                field_line(&mut text, field);
            }
            declared.push(key);
        }
        for method in class.methods.iter().filter(|it| !only_opens_inherited(class, it)) {
            let (name, descriptor) = class.name_and_descriptor(method);
            let key = (name, &descriptor[..memchr::memrchr(b')', descriptor).unwrap_or(0)]);
            if is_api(method)
                && !taken.contains(&key)
                && (depth == 0 || is_inherited(class, method))
            {
                method_line(&mut text, method);
            }
            declared.push(key);
        }
        taken.extend(declared);
        split_lines(text, &mut lines)?;
    }
    Ok(lines)
}

fn is_api(member: &Member) -> bool {
    is_accessible(member.access_flags) && member.attributes.synthetic().is_none()
}

fn is_inherited(class: &Class, method: &Member) -> bool {
    let is_interface_static =
        class.access_flags & ACC_INTERFACE != 0 && method.access_flags & ACC_STATIC != 0;
    !is_interface_static && !class.pool.utf8(method.name).starts_with(b"<")
}

/// javac bridges each public method of a hidden superclass. Any other bridge marks an override.
fn only_opens_inherited(class: &Class, method: &Member) -> bool {
    let code = method.attributes.code().filter(|_| method.access_flags & ACC_BRIDGE != 0);
    code.iter().flat_map(|code| &code.bytecode.instructions).any(|it| match it.operand {
        Operand::Pool { index, .. } if it.opcode == Opcode::InvokeSpecial => {
            let called =
                class.pool.get(index).member().map(|it| class.pool.name_and_type(it.name_and_type));
            called == Some(class.name_and_descriptor(method))
        }
        _ => false,
    })
}

fn field_line(text: &mut Text, field: &Member) {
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
    text.end_line();
}

fn method_line(text: &mut Text, method: &Member) {
    let descriptor = MethodDescriptor::parse(text.pool.utf8(method.descriptor));
    let parameters = descriptor.iter().flat_map(MethodDescriptor::parameters);
    let flags = method.access_flags & !(ACC_NATIVE | ACC_SYNCHRONIZED | ACC_STRICT);
    put!(text, method.name, "(", Joined(", ", parameters), "): ");
    put!(text, Deprecation(&method.attributes), MethodDeclaration(method, flags));
    line!(text, 0, method.attributes.annotation_default().map(|value| (" default ", value)));
}
