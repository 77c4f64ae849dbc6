//! Stack map frames (JVMS 4.7.4).

use super::layout::write_all;
use super::pool::{ClassIndex, Kinds, NameAndTypeIndex};
use super::{Error, Layout, Reader, Result};

tagged! {
    #[derive(Copy)]
    enum VerificationType as "verification type" {
        0 => Top,
        1 => Integer,
        2 => Float,
        3 => Double,
        4 => Long,
        5 => Null,
        6 => UninitializedThis,
        7 => Object { class: ClassIndex },
        8 => Uninitialized { offset: u16 },
    }
}

layout! {
    /// A frame of the `StackMap` attribute, which Java ME used before `StackMapTable`.
    struct OldFrame { offset: u16, locals: Vec<VerificationType>, stack: Vec<VerificationType> }

    /// The strict fields that a constructor has yet to set (JEP 401).
    struct UnsetFields { fields: Vec<NameAndTypeIndex> }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// Present if an `early_larval_frame` wraps the frame that the other fields describe.
    pub unset: Option<Box<UnsetFields>>,
    pub frame_type: u8,
    pub offset_delta: u16,
    pub locals: Vec<VerificationType>,
    pub stack: Vec<VerificationType>,
}

/// What a frame does to the locals of the one before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FrameKind {
    Same,
    Chop(u8),
    Append,
    Full,
}

const EARLY_LARVAL: u8 = 246;
const SAME_LOCALS_1_STACK_ITEM_EXTENDED: u8 = 247;
const SAME_EXTENDED: u8 = 251;
const FULL: u8 = 255;

impl Frame {
    pub fn kind(&self) -> FrameKind {
        match self.frame_type {
            248..=250 => FrameKind::Chop(SAME_EXTENDED - self.frame_type),
            252..FULL => FrameKind::Append,
            FULL => FrameKind::Full,
            _ => FrameKind::Same,
        }
    }
}

/// Each frame with its offset, which the file stores as a distance from the frame before.
pub fn with_offsets(frames: &[Frame]) -> impl Iterator<Item = (u32, &Frame)> {
    frames.iter().scan(0u32, |next, frame| {
        let offset = next.saturating_add(frame.offset_delta.into());
        *next = offset.saturating_add(1);
        Some((offset, frame))
    })
}

impl Layout for Frame {
    fn read(reader: &mut Reader) -> Result<Self> {
        let (unset, frame_type) = match u8::read(reader)? {
            EARLY_LARVAL => (Some(Layout::read(reader)?), u8::read(reader)?),
            frame_type => (None, frame_type),
        };
        let offset_delta = match frame_type {
            0..128 => u16::from(frame_type % 64),
            SAME_LOCALS_1_STACK_ITEM_EXTENDED.. => u16::read(reader)?,
            _ => {
                let cause = format!("unknown frame type {frame_type}");
                return Err(Error::new(reader.offset() - 1, cause));
            }
        };
        let mut types = |count: u8| reader.list(count.into(), VerificationType::read);
        let (locals, stack) = match frame_type {
            64..128 | SAME_LOCALS_1_STACK_ITEM_EXTENDED => (Vec::new(), types(1)?),
            252..FULL => (types(frame_type - SAME_EXTENDED)?, Vec::new()),
            FULL => (Vec::read(reader)?, Vec::read(reader)?),
            _ => (Vec::new(), Vec::new()),
        };
        Ok(Self { unset, frame_type, offset_delta, locals, stack })
    }

    fn write(&self, out: &mut Vec<u8>) {
        if let Some(unset) = &self.unset {
            out.push(EARLY_LARVAL);
            unset.write(out);
        }
        out.push(self.frame_type);
        if self.frame_type >= SAME_LOCALS_1_STACK_ITEM_EXTENDED {
            self.offset_delta.write(out);
        }
        for types in [&self.locals, &self.stack] {
            if self.frame_type == FULL { types.write(out) } else { write_all(types, out) }
        }
    }

    fn visit(&self, visitor: &mut impl FnMut(u16, Kinds)) {
        self.unset.iter().for_each(|unset| unset.visit(visitor));
        self.locals.visit(visitor);
        self.stack.visit(visitor);
    }

    fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut u16, Kinds)) {
        self.unset.iter_mut().for_each(|unset| unset.visit_mut(visitor));
        self.locals.visit_mut(visitor);
        self.stack.visit_mut(visitor);
    }
}
