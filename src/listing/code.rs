//! The `Code` attribute: instructions with their lines, locals and frames woven in.

use super::labels::{Labels, with_offsets};
use super::locals::Locals;
use super::text::{Put, Right, Text};
use super::types::Descriptor;
use super::{attribute, instruction};
use crate::classfile::Member;
use crate::classfile::attribute::{Body, Place};
use crate::classfile::code::{Code, LocalVariable};
use crate::classfile::descriptor::MethodDescriptor;
use crate::classfile::flags::ACC_STATIC;
use crate::classfile::frame::{FrameKind, VerificationType};

/// What is listed before an instruction, in the order of these variants.
enum Note<'a> {
    End(&'a LocalVariable),
    Start(&'a LocalVariable),
    /// The end of a range that has only just started.
    EmptyEnd(&'a LocalVariable),
    Line {
        at: u16,
        number: u16,
    },
    Frame {
        at: u32,
        kind: FrameKind,
        locals: &'a [VerificationType],
        stack: &'a [VerificationType],
    },
}

pub fn write(text: &mut Text, indent: usize, method: &Member, code: &Code) {
    line!(text, indent, "Code:");
    let indent = indent + 2;
    if !text.style.diff {
        sizes(text, indent, method, code);
    }
    let labels = Labels::new(code, text.style.diff);
    let locals = Locals::new(code);
    instructions(text, indent, code, &labels, &locals);
    locals.tables(text, indent, code, &labels);
    exception_table(text, indent, code, &labels);
    for (_, attribute) in attribute::in_order(text.class, &code.attributes, Place::Code) {
        let is_woven_in = matches!(
            attribute.body,
            Body::LineNumberTable(_)
                | Body::LocalVariableTable(_)
                | Body::LocalVariableTypeTable(_)
                | Body::StackMapTable(_)
                | Body::StackMap(_)
        );
        if !is_woven_in {
            attribute::write(text, indent, attribute, Some(&labels));
        }
    }
}

fn sizes(text: &mut Text, indent: usize, method: &Member, code: &Code) {
    let receiver = usize::from(method.access_flags & ACC_STATIC == 0);
    let descriptor = MethodDescriptor::parse(text.pool.utf8(method.descriptor));
    let arguments = descriptor.map(|it| (", args_size=", it.parameter_count + receiver));
    line!(text, indent, "stack=", code.max_stack, ", locals=", code.max_locals, arguments);
}

/// Each note with the position of its instruction, in the order in which they are listed.
fn notes<'a>(code: &'a Code, labels: &Labels, locals: &Locals<'a>) -> Vec<(usize, Note<'a>)> {
    let mut notes = Vec::with_capacity(code.bytecode.instructions.len() / 2);
    let range =
        |it: &LocalVariable| (labels.holder(it.start_pc.into()), labels.holder(it.end_pc()));
    for &local in locals.rows.iter().rev() {
        let (start, end) = range(local);
        notes.push((end, if start == end { Note::EmptyEnd(local) } else { Note::End(local) }));
    }
    notes.extend(locals.rows.iter().map(|&local| (range(local).0, Note::Start(local))));
    let frame =
        |at, kind, locals, stack| (labels.holder(at), Note::Frame { at, kind, locals, stack });
    for attribute in &code.attributes {
        match &attribute.body {
            Body::LineNumberTable(lines) => notes.extend(lines.iter().map(|it| {
                (labels.holder(it.start_pc.into()), Note::Line { at: it.start_pc, number: it.line })
            })),
            Body::StackMapTable(frames) => notes.extend(
                with_offsets(frames).map(|(at, it)| frame(at, it.kind(), &it.locals, &it.stack)),
            ),
            Body::StackMap(frames) => notes.extend(
                frames
                    .iter()
                    .map(|it| frame(it.offset.into(), FrameKind::Full, &it.locals, &it.stack)),
            ),
            _ => {}
        }
    }
    notes.sort_by_key(|(holder, note)| {
        let rank = match note {
            Note::End(_) => 0,
            Note::Start(_) => 1,
            Note::EmptyEnd(_) => 2,
            Note::Line { .. } => 3,
            Note::Frame { .. } => 4,
        };
        holder << 3 | rank
    });
    notes
}

fn instructions(text: &mut Text, indent: usize, code: &Code, labels: &Labels, locals: &Locals) {
    let notes = notes(code, labels, locals);
    let mut notes = notes.iter().peekable();
    let count = code.bytecode.instructions.len();
    let column = indent + 6;
    // The label stands on the first line that has room for it.
    let start_line = |text: &mut Text, label: &mut Option<u32>| match label.take() {
        Some(label) => put!(text, Right(column - 2, label), ": "),
        None => text.indent(column),
    };
    for position in 0..=count {
        let mut label = labels.label(position);
        while let Some((_, note)) = notes.next_if(|(holder, _)| *holder == position) {
            match *note {
                Note::Start(local) => line!(text, indent + 2, "start ", local),
                Note::End(local) | Note::EmptyEnd(local) => line!(text, indent + 2, "end ", local),
                Note::Line { at, number } => {
                    start_line(text, &mut label);
                    let source = text.style.source.and_then(|source| source.comment(number));
                    line!(text, 0, ".line ", number, stray(labels, at.into()), source);
                }
                Note::Frame { at, kind, locals, stack } => {
                    frame_line(text, indent, "StackMap locals:", locals, labels);
                    line!(text, 0, kind);
                    frame_line(text, indent, "StackMap stack:", stack, labels);
                    line!(text, 0, stray(labels, at).map(|at| (" //", at)));
                }
            }
        }
        if position < count {
            start_line(text, &mut label);
            instruction::write(text, column, &code.bytecode, position, labels, locals);
        }
    }
}

/// Says where a line or frame really starts, if that is not at an instruction.
#[inline]
fn stray(labels: &Labels, offset: u32) -> Option<impl Put> {
    let position = labels.position(offset);
    (position.past != 0).then_some((" at ", position))
}

impl Put for &LocalVariable {
    fn put(self, text: &mut Text) {
        let descriptor = Descriptor(text.pool.utf8(self.descriptor));
        put!(text, "local ", self.slot, " // ", descriptor, " ", self.name);
    }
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

#[inline]
fn frame_line(
    text: &mut Text,
    indent: usize,
    title: &str,
    types: &[VerificationType],
    labels: &Labels,
) {
    text.indent(indent);
    text.put(title);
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
        for (width, offset) in [(indent + 6, row.start_pc), (6, row.end_pc), (8, row.handler_pc)] {
            text.put(Right(width, labels.position(offset)));
        }
        if row.catch_type.is_present() {
            line!(text, 2, "Class ", row.catch_type);
        } else {
            line!(text, 2, "any");
        }
    }
}
