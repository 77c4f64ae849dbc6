//! What is listed between instructions, in order: ends and starts of locals, lines, and frames.

use super::labels::Labels;
use crate::classfile::attribute::Body;
use crate::classfile::code::{Code, LocalVariable};
use crate::classfile::frame::{FrameKind, UnsetFields, VerificationType, with_offsets};

pub enum Note<'a> {
    /// A position among the local variables.
    End(usize),
    Start(usize),
    Line {
        at: u16,
        number: u16,
    },
    Frame(Frame<'a>),
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub at: u32,
    pub kind: FrameKind,
    pub unset: Option<&'a UnsetFields>,
    pub locals: &'a [VerificationType],
    pub stack: &'a [VerificationType],
}

/// An instruction's position, a rank among its notes, and a position in a table, packed to sort fast.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u64);

/// Locals end in the reverse of their order, and one that has only just started ends last.
const END: u32 = 0;
const START: u32 = 1;
const EMPTY_END: u32 = 2;

impl Key {
    fn new(position: usize, rank: u32, row: u32) -> Self {
        Self((position as u64) << 34 | u64::from(rank) << 32 | u64::from(row))
    }

    fn position(self) -> usize {
        (self.0 >> 34) as usize
    }

    fn note(self) -> Note<'static> {
        match (self.0 >> 32) as u32 & 3 {
            START => Note::Start(self.0 as u32 as usize),
            _ => Note::End(!(self.0 as u32) as usize),
        }
    }
}

/// Each list has the next note last, with the position of its instruction.
pub struct Notes<'a> {
    locals: Vec<Key>,
    lines: Vec<(usize, u16, u16)>,
    frames: Vec<(usize, Frame<'a>)>,
    /// The position of the next note of any kind.
    next: usize,
}

impl<'a> Notes<'a> {
    pub fn new(code: &'a Code, labels: &Labels, variables: &[LocalVariable]) -> Self {
        let mut locals = Vec::with_capacity(2 * variables.len());
        for (local, row) in variables.iter().zip(0..) {
            let (start, end) =
                (labels.containing(local.start_pc.into()), labels.containing(local.end_pc()));
            locals.push(Key::new(start, START, row));
            locals.push(Key::new(end, if start == end { EMPTY_END } else { END }, !row));
        }
        let (mut lines, mut frames) = (Vec::new(), Vec::new());
        let frame = |at, kind, unset, locals, stack| {
            (labels.containing(at), Frame { at, kind, unset, locals, stack })
        };
        for attribute in &code.attributes {
            match &attribute.body {
                Body::LineNumberTable(rows) => {
                    lines.extend(rows.iter().map(|row| {
                        (labels.containing(row.start_pc.into()), row.start_pc, row.line)
                    }));
                }
                Body::StackMapTable(rows) => {
                    frames.reserve(rows.len());
                    frames.extend(with_offsets(rows).map(|(at, row)| {
                        frame(at, row.kind(), row.unset.as_deref(), &row.locals, &row.stack)
                    }));
                }
                Body::StackMap(rows) => {
                    frames.extend(rows.iter().map(|row| {
                        frame(row.offset.into(), FrameKind::Full, None, &row.locals, &row.stack)
                    }));
                }
                _ => {}
            }
        }
        locals.sort_unstable_by(|a, b| b.cmp(a));
        lines.sort_by_key(|line| line.0);
        lines.reverse();
        frames.sort_by_key(|frame| frame.0);
        frames.reverse();
        Self { locals, lines, frames, next: 0 }
    }

    /// The next note of the instruction at `position`, which must never go back.
    #[inline]
    pub fn take(&mut self, position: usize) -> Option<Note<'a>> {
        if position < self.next {
            return None;
        }
        if let Some(key) = self.locals.pop_if(|key| key.position() == position) {
            return Some(key.note());
        }
        if let Some((_, at, number)) = self.lines.pop_if(|line| line.0 == position) {
            return Some(Note::Line { at, number });
        }
        if let Some((_, frame)) = self.frames.pop_if(|frame| frame.0 == position) {
            return Some(Note::Frame(frame));
        }
        let locals = self.locals.last().map_or(usize::MAX, |key| key.position());
        let lines = self.lines.last().map_or(usize::MAX, |line| line.0);
        self.next = locals.min(lines).min(self.frames.last().map_or(usize::MAX, |frame| frame.0));
        None
    }

    /// The locals that start at the instruction whose notes come next.
    pub fn starts_at(&self, position: usize) -> impl Iterator<Item = usize> {
        let keys = self.locals.iter().rev().take_while(move |key| key.position() == position);
        keys.filter_map(|key| if let Note::Start(row) = key.note() { Some(row) } else { None })
    }
}
