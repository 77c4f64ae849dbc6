//! The constant pool by index, for `--show pool`.

use super::constant::Entry;
use super::literal::Quoted;
use super::text::{Put, Text};
use crate::classfile::Layout;
use crate::classfile::pool::Constant;

pub fn write(text: &mut Text) {
    let pool = text.pool;
    line!(text, 0, "Constant pool:");
    for (index, &constant) in pool.constants.iter().enumerate() {
        if constant == Constant::Unusable {
            continue;
        }
        put!(text, "  #", index, " = ", constant.kind_name(), " ");
        match constant {
            Constant::MethodHandle { kind, .. } => put!(text, kind.number(), " "),
            Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } => {
                put!(text, bootstrap, " ");
            }
            _ => {}
        }
        let mut refers = false;
        constant.visit(&mut |target, _| {
            put!(text, "#", target, " ");
            refers = true;
        });
        line!(text, 0, refers.then_some("// "), Value(index as u16));
    }
}

/// An entry as a line of the pool spells it: with text in quotes.
pub struct Value(pub u16);

impl Put for Value {
    fn put(self, text: &mut Text) {
        match text.pool.get(self.0) {
            Constant::Utf8 { span } => text.put(Quoted(text.pool.bytes(span))),
            _ => text.put(Entry(self.0)),
        }
    }
}
