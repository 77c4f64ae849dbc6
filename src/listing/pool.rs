//! The constant pool by index, for `--show pool`.

use super::constant::Entry;
use super::literal::Quoted;
use super::text::Text;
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
        match constant {
            Constant::Utf8 { span } => text.put(Quoted(pool.bytes(span))),
            _ => put!(text, refers.then_some("// "), Entry(index as u16)),
        }
        text.end_line();
    }
}
