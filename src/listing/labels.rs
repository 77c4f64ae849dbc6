//! Labels: a number for each instruction that something points at.

use super::columns::Columns;
use super::label_names::stable_names;
use super::text::{Put, Text};
use crate::classfile::annotation::TypeAnnotation;
use crate::classfile::attribute::Body;
use crate::classfile::code::Code;
use crate::classfile::frame::{VerificationType, with_offsets};
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::pool::Pool;

/// In place of a label, for an instruction that has none and for an offset inside an instruction.
const UNLABELLED: u32 = u32::MAX;
const NO_START: u32 = u32::MAX - 1;

pub struct Labels<'a> {
    instructions: &'a [Instruction],
    /// The label at each offset. The end of the code counts as one more instruction.
    by_offset: Vec<u32>,
}

/// A label, and the bytes past it where an offset is not that of an instruction: `3` or `3+1`.
#[derive(Clone, Copy)]
pub struct Position {
    label: Option<u32>,
    pub past: u32,
}

impl Put for Position {
    #[inline]
    fn put(self, text: &mut Text) {
        text.put(self.label);
        if self.past != 0 || self.label.is_none() {
            put!(text, "+", self.past);
        }
    }
}

impl Position {
    /// With the label right-aligned in a column.
    #[inline(always)]
    pub fn put_right(self, columns: &mut Columns, width: usize) {
        columns.right(width, self.label.unwrap_or(0));
        if self.past != 0 {
            columns.word(b"+");
            columns.number(self.past);
        }
    }
}

impl<'a> Labels<'a> {
    /// The labels count up from 0.
    pub fn new(code: &'a Code) -> Self {
        let mut labels = Self::unmarked(code);
        labels.mark_jumps(code);
        code.attributes.iter().for_each(|attribute| labels.mark_table(&attribute.body));
        // Without a branch, which could not be predicted.
        starts(code).fold(0, |next, start| {
            let label = &mut labels.by_offset[start];
            let is_marked = *label != UNLABELLED;
            *label |= next;
            next + u32::from(is_marked)
        });
        labels
    }

    /// The labels of the diff view: only jumps and handlers make one, and it has a stable name.
    pub fn for_diff(code: &'a Code, pool: &Pool) -> Self {
        let mut labels = Self::unmarked(code);
        for (start, name) in stable_names(code, pool, |offset| labels.start_of(offset.into())) {
            labels.by_offset[start as usize] = name;
        }
        labels
    }

    fn unmarked(code: &'a Code) -> Self {
        let mut by_offset = vec![NO_START; usize::from(code.bytecode.length) + 1];
        starts(code).for_each(|start| by_offset[start] = UNLABELLED);
        Self { instructions: &code.bytecode.instructions, by_offset }
    }

    #[inline]
    fn mark(&mut self, offset: impl Into<u32>) {
        let start = self.start_of(offset.into());
        self.by_offset[start as usize] = 0;
    }

    fn mark_range(&mut self, start: u16, length: u16) {
        self.mark(start);
        self.mark(u32::from(start) + u32::from(length));
    }

    fn mark_jumps(&mut self, code: &Code) {
        for instruction in &code.bytecode.instructions {
            if let Operand::Target(target) = instruction.operand {
                self.mark(target);
            }
        }
        for switch in &code.bytecode.switches {
            self.mark(switch.default);
            switch.cases.iter().for_each(|&(_, target)| self.mark(target));
        }
        for row in &code.exception_table {
            [row.start_pc, row.end_pc, row.handler_pc].into_iter().for_each(|pc| self.mark(pc));
        }
    }

    fn mark_table(&mut self, body: &Body) {
        match body {
            Body::LineNumberTable(lines) => lines.iter().for_each(|row| self.mark(row.start_pc)),
            Body::LocalVariableTable(locals) | Body::LocalVariableTypeTable(locals) => {
                locals.iter().for_each(|row| self.mark_range(row.start_pc, row.length));
            }
            Body::StackMapTable(frames) => {
                with_offsets(frames)
                    .for_each(|(at, frame)| self.mark_frame(at, &frame.locals, &frame.stack));
            }
            Body::StackMap(frames) => {
                frames.iter().for_each(|frame| {
                    self.mark_frame(frame.offset.into(), &frame.locals, &frame.stack)
                });
            }
            Body::RuntimeVisibleTypeAnnotations(all)
            | Body::RuntimeInvisibleTypeAnnotations(all) => {
                for TypeAnnotation { target, .. } in all {
                    target.offset().into_iter().for_each(|offset| self.mark(offset));
                    target
                        .ranges()
                        .iter()
                        .for_each(|range| self.mark_range(range.start_pc, range.length));
                }
            }
            Body::CharacterRangeTable(ranges) => {
                for range in ranges {
                    self.mark(range.start_pc);
                    self.mark(u32::from(range.end_pc) + 1);
                }
            }
            _ => {}
        }
    }

    fn mark_frame(&mut self, at: u32, locals: &[VerificationType], stack: &[VerificationType]) {
        self.mark(at);
        for entry in locals.iter().chain(stack) {
            if let VerificationType::Uninitialized { offset } = *entry {
                self.mark(offset);
            }
        }
    }

    /// Where the instruction that holds `offset` starts. Past the last one, that is the end of the code.
    #[inline]
    pub fn start_of(&self, offset: u32) -> u32 {
        match self.by_offset.get(offset as usize) {
            Some(&label) if label != NO_START => offset,
            _ => self.start_before(offset),
        }
    }

    #[cold]
    fn start_before(&self, offset: u32) -> u32 {
        let end = self.by_offset.len() as u32 - 1;
        let count = self.instructions.partition_point(|it| u32::from(it.at) <= offset);
        if offset > end { end } else { self.instructions[count - 1].at.into() }
    }

    /// The label of the instruction that starts at this offset.
    #[inline]
    pub fn label(&self, start: u32) -> Option<u32> {
        Some(self.by_offset[start as usize]).filter(|&label| label != UNLABELLED)
    }

    #[inline]
    pub fn position(&self, offset: impl Into<u32>) -> Position {
        let offset = offset.into();
        let start = self.start_of(offset);
        Position { label: self.label(start), past: offset - start }
    }

    /// Outside code there are no labels, and the offset shows as it is.
    pub fn position_in(labels: Option<&Self>, offset: u32) -> Position {
        labels.map_or(Position { label: None, past: offset }, |labels| labels.position(offset))
    }
}

/// The offset of each instruction, and then that of the end.
fn starts(code: &Code) -> impl Iterator<Item = usize> {
    let bytecode = &code.bytecode;
    bytecode.instructions.iter().map(|it| it.at).chain([bytecode.length]).map(usize::from)
}
