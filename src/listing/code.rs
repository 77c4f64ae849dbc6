//! The `Code` attribute: instructions with their lines, locals and frames between them.

use super::items::Joined;
use super::labels::Labels;
use super::locals::Locals;
use super::notes::{Frame, Note, Notes};
use super::text::{Put, Text};
use super::types::Descriptor;
use super::{attribute, instruction};
use crate::classfile::Member;
use crate::classfile::attribute::{Attribute, Body, Place};
use crate::classfile::code::{Code, LocalVariable};
use crate::classfile::descriptor::MethodDescriptor;
use crate::classfile::flags::ACC_STATIC;
use crate::classfile::frame::{FrameKind, VerificationType};

pub fn write(text: &mut Text, indent: usize, args_size: Option<usize>, code: &Code) {
    line!(text, indent, "Code:");
    let indent = indent + 2;
    if !text.style.diff {
        let arguments = args_size.map(|size| (", args_size=", size));
        line!(text, indent, "stack=", code.max_stack, ", locals=", code.max_locals, arguments);
    }
    let labels =
        if text.style.diff { Labels::for_diff(code, text.pool) } else { Labels::new(code) };
    let mut locals = Locals::new(code);
    instructions(text, indent, code, &labels, &mut locals);
    if text.is_full() {
        return;
    }
    locals.tables(text, indent, code, &labels);
    exception_table(text, indent, code, &labels);
    if !code.attributes.iter().all(is_interleaved) {
        let ordered = attribute::in_order(text.class, &code.attributes, Place::Code);
        for (_, attribute) in
            ordered.into_iter().filter(|(_, attribute)| !is_interleaved(attribute))
        {
            attribute::write(text, indent, attribute, Some(&labels));
        }
    }
}

fn is_interleaved(attribute: &Attribute) -> bool {
    matches!(
        attribute.body,
        Body::LineNumberTable(_)
            | Body::LocalVariableTable(_)
            | Body::LocalVariableTypeTable(_)
            | Body::StackMapTable(_)
            | Body::StackMap(_)
    )
}

/// The parameters and the receiver, each counted once, as javap has it.
pub fn args_size(text: &Text, method: &Member) -> Option<usize> {
    let receiver = usize::from(method.access_flags & ACC_STATIC == 0);
    MethodDescriptor::parse(text.pool.utf8(method.descriptor))
        .map(|descriptor| descriptor.parameter_count + receiver)
}

fn instructions(text: &mut Text, indent: usize, code: &Code, labels: &Labels, locals: &mut Locals) {
    let mut notes = Notes::new(code, labels, &locals.rows);
    let instructions = &code.bytecode.instructions;
    let column = indent + 6;
    let start_of = |position: usize| {
        u32::from(instructions.get(position).map_or(code.bytecode.length, |it| it.at))
    };
    for position in 0..=instructions.len() {
        let start = start_of(position);
        // The label stands on the first line that has room for it.
        let mut label = labels.label(start);
        // Says where a line or frame really starts, if that is not at an instruction.
        let misalignment = |at: u32| (at != start).then(|| (" at ", labels.position(at)));
        while let Some(note) = notes.take(start) {
            match note {
                Note::Start(row) => {
                    locals.start(row);
                    local_line(text, indent + 2, b"start local ", &locals.rows[row]);
                }
                Note::End(row) => local_line(text, indent + 2, b"end local ", &locals.rows[row]),
                Note::Line { at, number } => {
                    text.columns(|columns| {
                        columns.margin(column, label.take());
                        columns.word(b".line ");
                        columns.number(number);
                    });
                    let source = text.style.source.and_then(|source| source.comment(number));
                    line!(text, 0, misalignment(at.into()), source);
                }
                Note::Frame(Frame { at, kind, unset, locals, stack }) => {
                    if let Some(unset) = unset {
                        let fields = unset.fields.iter().map(|field| (" ", field));
                        line!(text, indent, "StackMap unset:", Joined("", fields));
                    }
                    frame_line(text, indent, "StackMap locals:", locals, labels);
                    line!(text, 0, kind);
                    frame_line(text, indent, "StackMap stack:", stack, labels);
                    line!(text, 0, misalignment(at).map(|at| (" //", at)));
                }
            }
        }
        let Some(current) = instructions.get(position) else { break };
        instruction::write(text, column, label, &code.bytecode, current, labels, |slot| {
            // A variable's range starts after the store that gives it its first value.
            let starting = || {
                notes.starts_at(start_of(position + 1)).find(|&row| locals.rows[row].slot == slot)
            };
            match current.opcode.stores_local().then(starting).flatten() {
                Some(row) => Some(locals.rows[row].name),
                None => locals.name_at(slot, current.at),
            }
        });
    }
}

#[inline(always)]
fn local_line<const N: usize>(
    text: &mut Text,
    indent: usize,
    title: &[u8; N],
    row: &LocalVariable,
) {
    text.columns(|columns| {
        columns.skip(indent);
        columns.word(title);
        columns.number(row.slot);
        columns.word(b" // ");
    });
    line!(text, 0, Descriptor(row.descriptor), " ", row.name);
}

impl Put for FrameKind {
    fn put(self, text: &mut Text) {
        match self {
            Self::Same => {}
            Self::Chop(count) => put!(text, " // chop ", count),
            Self::Append => text.put(" // append"),
            Self::Full => text.put(" // full"),
        }
    }
}

#[inline(always)]
fn frame_line(
    text: &mut Text,
    indent: usize,
    title: &str,
    types: &[VerificationType],
    labels: &Labels,
) {
    text.indent(indent);
    text.put(title);
    if !types.is_empty() {
        frame_types(text, types, labels);
    }
}

fn frame_types(text: &mut Text, types: &[VerificationType], labels: &Labels) {
    for entry in types {
        match *entry {
            VerificationType::Top => text.put(" top"),
            VerificationType::Integer => text.put(" int"),
            VerificationType::Float => text.put(" float"),
            VerificationType::Double => text.put(" double"),
            VerificationType::Long => text.put(" long"),
            VerificationType::Null => text.put(" null"),
            VerificationType::UninitializedThis => text.put(" this"),
            VerificationType::Object { class } => put!(text, " ", class),
            VerificationType::Uninitialized { offset } => {
                put!(text, " uninitialized ", labels.position(offset));
            }
        }
    }
}

fn exception_table(text: &mut Text, indent: usize, code: &Code, labels: &Labels) {
    if code.exception_table.is_empty() {
        return;
    }
    line!(text, indent, "Exception table:");
    line!(text, indent + 2, "from    to  target  type");
    for row in &code.exception_table {
        text.columns(|columns| {
            labels.position(row.start_pc).put_right(columns, indent + 6);
            labels.position(row.end_pc).put_right(columns, 6);
            labels.position(row.handler_pc).put_right(columns, 8);
        });
        if row.catch_type.is_present() {
            line!(text, 2, "Class ", row.catch_type);
        } else {
            line!(text, 2, "any");
        }
    }
}
