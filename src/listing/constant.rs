//! Spells out constant-pool entries, so that no index appears.

use std::fmt::LowerExp;

use super::literal::{Dotted, Name, Quoted};
use super::text::{Put, Text};
use super::types::ClassName;
use crate::classfile::attribute::BootstrapMethod;
use crate::classfile::pool::{Constant, Index, Kinds};
use crate::classfile::{Error, ReferenceKind};
use crate::limits;

impl<const KINDS: Kinds> Put for Index<KINDS> {
    #[inline]
    fn put(self, text: &mut Text) {
        text.put(Entry(self.0));
    }
}

impl<const KINDS: Kinds> Put for &Index<KINDS> {
    fn put(self, text: &mut Text) {
        text.put(*self);
    }
}

/// The entry at an index. Each is spelled once per class, and copied after that.
pub struct Entry(pub u16);

impl Put for Entry {
    #[inline]
    fn put(self, text: &mut Text) {
        text.once(2 * usize::from(self.0), |text| spell(text, self.0));
    }
}

#[inline]
fn spell(text: &mut Text, index: u16) {
    let pool = text.pool;
    match pool.get(index) {
        Constant::Unusable => {}
        Constant::Utf8 { span } => text.put(Name(pool.bytes(span))),
        Constant::Integer { value } => text.put(value),
        Constant::Long { value } => put!(text, value, "L"),
        Constant::Float { bits } => match f32::from_bits(bits) {
            nan if nan.is_nan() && bits != 0x7fc0_0000 => text.put(format_args!("NaN({bits:#x})f")),
            value => put!(text, Decimal(value), "f"),
        },
        Constant::Double { bits } => match f64::from_bits(bits) {
            nan if nan.is_nan() && bits != 0x7ff8 << 48 => {
                text.put(format_args!("NaN({bits:#x})d"))
            }
            value => put!(text, Decimal(value), "d"),
        },
        Constant::Class { name } => text.put(ClassName(name)),
        Constant::String { string } => text.put(Quoted(pool.utf8(string))),
        Constant::Fieldref { member }
        | Constant::Methodref { member }
        | Constant::InterfaceMethodref { member } => {
            put!(text, member.class, ".", member.name_and_type);
        }
        Constant::NameAndType { name, descriptor } => put!(text, name, ":", descriptor),
        Constant::MethodHandle { kind, reference } => {
            match kind.name() {
                Some(name) => text.put(name),
                None => put!(text, "reference_kind_", kind.number()),
            }
            put!(text, " ", reference);
            if matches!(kind, ReferenceKind::InvokeStatic | ReferenceKind::InvokeSpecial) {
                text.put(InterfaceMark(reference.0));
            }
        }
        Constant::MethodType { descriptor } => text.put(descriptor),
        Constant::Dynamic { name_and_type, .. } => put!(text, "dynamic ", name_and_type),
        Constant::InvokeDynamic { name_and_type, .. } => text.put(name_and_type),
        Constant::Module { name } => text.put(name),
        Constant::Package { name } => text.put(Dotted(pool.utf8(name))),
    }
}

/// Tells a call on an interface from one on a class, where the opcode does not.
pub struct InterfaceMark(pub u16);

impl Put for InterfaceMark {
    #[inline]
    fn put(self, text: &mut Text) {
        if matches!(text.pool.get(self.0), Constant::InterfaceMethodref { .. }) {
            text.put(" // interface");
        }
    }
}

/// An entry as a value: a class shows as a descriptor, as in `ldc Ljava/lang/String;`.
pub struct Loadable(pub u16);

impl Put for Loadable {
    fn put(self, text: &mut Text) {
        match text.pool.get(self.0) {
            Constant::Class { name } if text.pool.utf8(name).starts_with(b"[") => text.put(name),
            Constant::Class { name } => put!(text, "L", name, ";"),
            _ => text.put(Entry(self.0)),
        }
    }
}

/// The shortest digits that read back exactly, laid out as Java prints them.
struct Decimal<F>(F);

impl<F: LowerExp + std::fmt::Debug> Put for Decimal<F> {
    fn put(self, text: &mut Text) {
        let scientific = format!("{:e}", self.0);
        let Some((digits, exponent)) = scientific.split_once('e') else {
            return text.put(scientific.replace("inf", "Infinity").as_str());
        };
        if matches!(exponent.parse(), Ok(-3..7)) {
            text.put(format_args!("{:?}", self.0));
        } else {
            put!(text, digits, (!digits.contains('.')).then_some(".0"), "E", exponent);
        }
    }
}

/// The lines below a dynamic call site or constant; none for any other entry.
#[inline]
pub fn bootstrap_of(text: &mut Text, indent: usize, index: u16) {
    bootstrap_within(text, indent, index, &mut Vec::new());
}

/// A bootstrap method and its arguments, after what the caller put on the line.
pub fn bootstrap_method(text: &mut Text, indent: usize, method: &BootstrapMethod) {
    method_within(text, indent, method, &mut Vec::new());
}

#[inline]
fn bootstrap_within(text: &mut Text, indent: usize, index: u16, enclosing: &mut Vec<u16>) {
    let (Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. }) =
        text.pool.get(index)
    else {
        return;
    };
    text.indent(indent);
    text.put("bootstrap ");
    let refused = if enclosing.contains(&index) {
        "a dynamic constant is its own argument, so its nesting"
    } else if enclosing.len() == limits::DYNAMIC_CONSTANT_DEPTH {
        "dynamic-constant nesting"
    } else if let Some(method) = text.bootstrap_methods.get(usize::from(bootstrap)) {
        enclosing.push(index);
        method_within(text, indent, method, enclosing);
        enclosing.pop();
        return;
    } else {
        return line!(text, 0, "// there is no bootstrap method ", bootstrap);
    };
    let cause = limits::exceeded(refused, limits::DYNAMIC_CONSTANT_DEPTH);
    line!(text, 0, "// ", cause.as_str());
    if text.refusal.is_none() {
        text.refusal = Some(Error::limit(text.pool.offset_of(index.into()), cause));
    }
}

fn method_within(
    text: &mut Text,
    indent: usize,
    method: &BootstrapMethod,
    enclosing: &mut Vec<u16>,
) {
    line!(text, 0, method.method);
    for argument in &method.arguments {
        if text.is_full() {
            return;
        }
        line!(text, indent + 2, Loadable(argument.0));
        bootstrap_within(text, indent + 4, argument.0, enclosing);
    }
}
