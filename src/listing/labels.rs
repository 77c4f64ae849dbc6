//! Labels: a number for each instruction that something points at.

use super::items::Right;
use super::label_names::stable_names;
use super::text::{Put, Text};
use crate::classfile::annotation::TypeAnnotation;
use crate::classfile::attribute::Body;
use crate::classfile::code::Code;
use crate::classfile::frame::{VerificationType, with_offsets};
use crate::classfile::instruction::Operand;
use crate::classfile::pool::Pool;

const UNLABELLED: u32 = u32::MAX;
const NO_START: u16 = u16::MAX;

pub struct Labels {
    /// By offset, the position of the instruction that starts there. It is empty where too few
    /// offsets are looked up to pay for it.
    starts: Vec<u16>,
    /// By position, the instruction's offset and label. The end counts as one more.
    instructions: Vec<(u16, u32)>,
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
    pub fn right(self, width: usize) -> impl Put {
        (Right(width, self.label.unwrap_or(0)), (self.past != 0).then_some(("+", self.past)))
    }
}

impl Labels {
    /// The labels count up from 0.
    pub fn new(code: &Code) -> Self {
        let mut labels = Self::unmarked(code);
        labels.starts = vec![NO_START; usize::from(code.bytecode.length) + 1];
        for (position, &(at, _)) in labels.instructions.iter().enumerate() {
            labels.starts[usize::from(at)] = position as u16;
        }
        labels.mark_jumps(code);

        code.attributes.iter().for_each(|attribute| labels.mark_table(&attribute.body));
        // Without a branch, which could not be predicted.
        labels.instructions.iter_mut().fold(0, |next, (_, label)| {
            let is_marked = *label != UNLABELLED;
            *label |= next;
            next + u32::from(is_marked)
        });
        labels
    }

    /// The labels of the diff view: only jumps and handlers make one, and it has a stable name.
    pub fn for_diff(code: &Code, pool: &Pool) -> Self {
        let mut labels = Self::unmarked(code);
        for (position, name) in stable_names(code, pool, |offset| labels.containing(offset.into()))
        {
            labels.instructions[position].1 = name;
        }
        labels
    }

    fn unmarked(code: &Code) -> Self {
        let bytecode = &code.bytecode;
        let offsets =
            bytecode.instructions.iter().map(|instruction| instruction.at).chain([bytecode.length]);
        Self { starts: Vec::new(), instructions: offsets.map(|at| (at, UNLABELLED)).collect() }
    }

    #[inline]
    fn mark(&mut self, offset: impl Into<u32>) {
        let position = self.containing(offset.into());
        self.instructions[position].1 = 0;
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

    /// The position of the instruction that holds `offset`; one past the last for the end.
    #[inline]
    pub fn containing(&self, offset: u32) -> usize {
        match self.starts.get(offset as usize) {
            Some(&position) if position != NO_START => position.into(),
            _ => self.instructions.partition_point(|&(at, _)| u32::from(at) <= offset) - 1,
        }
    }

    #[inline]
    pub fn label(&self, position: usize) -> Option<u32> {
        Some(self.instructions[position].1).filter(|&label| label != UNLABELLED)
    }

    #[inline]
    pub fn position(&self, offset: impl Into<u32>) -> Position {
        let offset = offset.into();
        let position = self.containing(offset);
        Position {
            label: self.label(position),
            past: offset - u32::from(self.instructions[position].0),
        }
    }

    /// Outside code there are no labels, and the offset shows as it is.
    pub fn position_in(labels: Option<&Self>, offset: u32) -> Position {
        labels.map_or(Position { label: None, past: offset }, |labels| labels.position(offset))
    }
}
