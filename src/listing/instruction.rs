//! One instruction, with its operands spelled out.

use super::constant::{Entry, InterfaceMark, Loadable, bootstrap_of};
use super::items::Bits;
use super::labels::Labels;
use super::text::Text;
use crate::classfile::instruction::{Bytecode, Instruction, Operand};
use crate::classfile::opcode::{Form, Opcode};
use crate::classfile::pool::{LOADABLE, Utf8Index};
use crate::classfile::stack::interface_call_extra;

/// The mnemonic starts at `column`, and `name_of` names a slot.
#[inline(always)]
pub fn write(
    text: &mut Text,
    column: usize,
    label: Option<u32>,
    bytecode: &Bytecode,
    instruction: &Instruction,
    labels: &Labels,
    name_of: impl FnOnce(u16) -> Option<Utf8Index>,
) {
    let (at, opcode) = (instruction.at, instruction.opcode);
    let shows_offset = text.style.offsets;
    text.columns(|columns| {
        columns.margin(column, label);
        if shows_offset {
            columns.word(b"@");
            columns.number(at);
            columns.skip(1);
        }
        let (mnemonic, length) = opcode.padded_mnemonic();
        columns.padded(mnemonic, length);
        columns.skip(usize::from(instruction.operand != Operand::None));
    });
    match instruction.operand {
        Operand::None => {}
        Operand::Local(slot) | Operand::Increment { slot, .. } => {
            text.put(slot);
            if let Some(name) = name_of(slot) {
                put!(text, " /* ", name, " */");
            }
            if let Operand::Increment { by, .. } = instruction.operand {
                put!(text, " ", by);
            }
        }
        Operand::ArrayType(element) => text.put(element.name()),
        Operand::Value(value) => text.put(value),
        Operand::Target(target) => text.put(labels.position(target)),
        Operand::Pool { index, extra } => {
            pool_operand(text, opcode, index, extra);
            text.end_line();
            return bootstrap_of(text, column + 2, index);
        }
        Operand::Switch(position) => {
            let switch = &bytecode.switches[usize::from(position)];
            line!(text, 0, "{");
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
        form if form.kinds() == LOADABLE => text.put(Loadable(index)),
        Form::Dimensions => put!(text, Entry(index), " ", extra),
        _ => text.put(Entry(index)),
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
