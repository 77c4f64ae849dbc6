//! The lines of a class's members, those inherited from hidden supertypes included.

use std::collections::HashSet;

use super::lines::Lines;
use super::member_line;
use super::supertypes::{Hidden, Supertypes};
use super::visibility::is_accessible;
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::*;
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;
use crate::classfile::{Class, Error, Member};
use crate::listing::Style;
use crate::listing::text::Text;

/// A field's name, or a method's name and parameter descriptors.
type Key<'a> = (&'a [u8], &'a [u8]);

pub fn add(class: &Class, supertypes: &Supertypes, lines: &mut Lines) -> Result<(), Error> {
    let (hidden, mut taken) = (&supertypes.hidden, HashSet::new());
    let own = Text::new(class, Style::default(), Vec::new());
    for (depth, mut text) in [own].into_iter().chain(hidden.iter().map(Hidden::text)).enumerate() {
        let class = text.class;
        let mut declared: Vec<Key> = Vec::new();
        for field in &class.fields {
            let key = (class.pool.utf8(field.name), &[][..]);
            if is_api(field) && !taken.contains(&key) {
                lines.add(member_line::field(&mut text, field))?;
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
                lines.add(member_line::method(&mut text, method, method.access_flags))?;
            }
            declared.push(key);
        }
        taken.extend(declared);
        text.finish()?;
    }
    Ok(())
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
