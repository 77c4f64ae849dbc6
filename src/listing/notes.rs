//! What is listed between instructions, in order: ends and starts of locals, lines, and frames.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::labels::Labels;
use crate::classfile::attribute::Body;
use crate::classfile::code::{Code, LineNumber, LocalVariable};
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

/// An instruction's offset, a rank among its notes, and a position in a table, packed to sort fast.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u64);

/// Locals end in the reverse of their order, and one that has only just started ends last.
const END: u32 = 0;
const START: u32 = 1;
const EMPTY_END: u32 = 2;

impl Key {
    fn new(start: u32, rank: u32, row: u32) -> Self {
        Self(u64::from(start) << 34 | u64::from(rank) << 32 | u64::from(row))
    }

    fn start(self) -> u32 {
        (self.0 >> 34) as u32
    }

    fn note(self) -> Note<'static> {
        match (self.0 >> 32) as u32 & 3 {
            START => Note::Start(self.0 as u32 as usize),
            _ => Note::End(!(self.0 as u32) as usize),
        }
    }
}

pub struct Notes<'a> {
    labels: &'a Labels<'a>,
    /// The next one comes last, as it does among the frames.
    locals: SmallVec<Key, 16>,
    frames: Vec<(u32, Frame<'a>)>,
    /// In the order of their instructions, which is nearly always that of the class file.
    lines: Cow<'a, [LineNumber]>,
    lines_taken: usize,
    /// Where the instruction with the next note of each kind starts, or `u32::MAX` if none is left.
    next_local: u32,
    next_line: u32,
    next_frame: u32,
}

impl<'a> Notes<'a> {
    pub fn new(code: &'a Code, labels: &'a Labels, variables: &[LocalVariable]) -> Self {
        let mut locals = SmallVec::with_capacity(2 * variables.len());
        for (local, row) in variables.iter().zip(0..) {
            let (start, end) =
                (labels.start_of(local.start_pc.into()), labels.start_of(local.end_pc()));
            locals.push(Key::new(start, START, row));
            locals.push(Key::new(end, if start == end { EMPTY_END } else { END }, !row));
        }
        let (mut lines, mut frames) = (Cow::Borrowed(&[][..]), Vec::new());
        let frame = |at, kind, unset, locals, stack| {
            (labels.start_of(at), Frame { at, kind, unset, locals, stack })
        };
        for attribute in &code.attributes {
            match &attribute.body {
                Body::LineNumberTable(first) if lines.is_empty() => lines = first.into(),
                Body::LineNumberTable(more) => lines.to_mut().extend_from_slice(more),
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
        locals.sort_unstable_by(|a: &Key, b| b.cmp(a));
        if !lines.is_sorted_by_key(|row| row.start_pc) {
            lines.to_mut().sort_by_key(|row| labels.start_of(row.start_pc.into()));
        }
        frames.sort_by_key(|frame| frame.0);
        frames.reverse();
        let (lines_taken, next_local, next_line, next_frame) = Default::default();
        let mut notes =
            Self { labels, locals, frames, lines, lines_taken, next_local, next_line, next_frame };
        notes.find_next_local();
        notes.find_next_line();
        notes.find_next_frame();
        notes
    }

    fn find_next_local(&mut self) {
        self.next_local = self.locals.last().map_or(u32::MAX, |key| key.start());
    }

    fn find_next_line(&mut self) {
        let row = self.lines.get(self.lines_taken);
        self.next_line = row.map_or(u32::MAX, |row| self.labels.start_of(row.start_pc.into()));
    }

    fn find_next_frame(&mut self) {
        self.next_frame = self.frames.last().map_or(u32::MAX, |frame| frame.0);
    }

    /// The next note of the instruction at the offset `start`, which must never go back.
    #[inline]
    pub fn take(&mut self, start: u32) -> Option<Note<'a>> {
        if start == self.next_local {
            let key = self.locals.pop()?;
            self.find_next_local();
            Some(key.note())
        } else if start == self.next_line {
            let LineNumber { start_pc, line } = self.lines[self.lines_taken];
            self.lines_taken += 1;
            self.find_next_line();
            Some(Note::Line { at: start_pc, number: line })
        } else if start == self.next_frame {
            let (_, frame) = self.frames.pop()?;
            self.find_next_frame();
            Some(Note::Frame(frame))
        } else {
            None
        }
    }

    /// The locals that start at the instruction whose notes come next.
    pub fn starts_at(&self, start: u32) -> impl Iterator<Item = usize> {
        let keys = self.locals.iter().rev().take_while(move |key| key.start() == start);
        keys.filter_map(|key| if let Note::Start(row) = key.note() { Some(row) } else { None })
    }
}
