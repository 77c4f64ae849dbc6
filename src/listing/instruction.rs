//! One instruction, with its operands spelled out.

use super::constant::{Entry, InterfaceMark, Loadable, bootstrap_of};
use super::items::Bits;
use super::labels::Labels;
use super::text::Text;
use crate::classfile::instruction::{Bytecode, Instruction, Operand};
use crate::classfile::opcode::{Form, Opcode};
use crate::classfile::pool::{LOADABLE, Utf8Index};
use crate::classfile::stack::interface_call_extra;

/// Goes on with a line that is filled up to `column`, and ends it. `name_of` names a slot.
#[inline]
pub fn write(
    text: &mut Text,
    column: usize,
    bytecode: &Bytecode,
    instruction: &Instruction,
    labels: &Labels,
    name_of: impl FnOnce(u16) -> Option<Utf8Index>,
) {
    let (at, opcode) = (instruction.at, instruction.opcode);
    if text.style.offsets {
        put!(text, "@", at, " ");
    }
    let (mnemonic, length) = opcode.padded_mnemonic();
    text.put_padded(mnemonic, length);
    let local = |text: &mut Text, slot: u16| {
        put!(text, " ", slot);
        if let Some(name) = name_of(slot) {
            put!(text, " /* ", name, " */");
        }
    };
    match instruction.operand {
        Operand::None => {}
        Operand::Local(slot) => local(text, slot),
        Operand::Increment { slot, by } => {
            local(text, slot);
            put!(text, " ", by);
        }
        Operand::ArrayType(element) => put!(text, " ", element.name()),
        Operand::Value(value) => put!(text, " ", value),
        Operand::Target(target) => put!(text, " ", labels.position(target)),
        Operand::Pool { index, extra } => {
            pool_operand(text, opcode, index, extra);
            text.end_line();
            return bootstrap_of(text, column + 2, index);
        }
        Operand::Switch(position) => {
            let switch = &bytecode.switches[usize::from(position)];
            line!(text, 0, " {");
            for &(key, target) in &switch.cases {
                line!(text, column + 2, key, ": ", labels.position(target));
            }
            line!(text, column + 2, "default: ", labels.position(switch.default));
            text.indent(column);
            text.put("}");
        }
    }
    text.end_line();
}

#[inline]
fn pool_operand(text: &mut Text, opcode: Opcode, index: u16, extra: u16) {
    match opcode.form() {
        form if form.kinds() == LOADABLE => put!(text, " ", Loadable(index)),
        Form::Dimensions => put!(text, " ", Entry(index), " ", extra),
        _ => put!(text, " ", Entry(index)),
    }
    if matches!(opcode, Opcode::InvokeStatic | Opcode::InvokeSpecial) {
        text.put(InterfaceMark(index));
    }
    if text.style.diff && !text.is_full() {
        let is_wrong = match opcode {
            Opcode::InvokeInterface => interface_call_extra(text.pool, index) != Some(extra),
            Opcode::InvokeDynamic => extra != 0,
            _ => false,
        };
        text.put(
            is_wrong.then_some((" // the verifier refuses the last two bytes, ", Bits(extra))),
        );
    }
}
