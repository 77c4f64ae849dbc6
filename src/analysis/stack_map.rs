//! The frames that a class file states: the first one by the descriptor, and the others in the
//! `StackMapTable` (JVMS 4.7.4).

use smallvec::SmallVec;

use super::Method;
use super::error::{Budget, Cause, Error, Result};
use super::execute::{MALFORMED_DESCRIPTOR, TOO_MANY_LOCALS};
use super::frame::Frame;
use super::types::{OBJECT, Type};
use crate::classfile::attribute::Attributes;
use crate::classfile::descriptor::MethodDescriptor;
use crate::classfile::flags::ACC_STATIC;
use crate::classfile::frame::{self, FrameKind, VerificationType, with_offsets};
use crate::classfile::pool::Pool;

/// The locals of the latest frame, to which the next one states its changes.
pub struct StackMapReader<'a> {
    method: Method<'a>,
    frame: Frame<'a>,
    /// For each local that was stated, the slot after it. A chop counts locals and not slots.
    ends: SmallVec<usize, 16>,
}

impl<'a> StackMapReader<'a> {
    pub fn new(method: Method<'a>) -> Result<Self, Cause> {
        let mut reader = Self { method, frame: Frame::default(), ends: SmallVec::new() };
        let (name, descriptor) = method.class.name_and_descriptor(method.member);
        if name == b"<init>" && method.class.name() != OBJECT {
            reader.append(Type::UninitializedThis)?;
        } else if method.member.access_flags & ACC_STATIC == 0 && name != b"<clinit>" {
            reader.append(Type::class(method.class.name()))?;
        }
        let descriptor = MethodDescriptor::parse(descriptor).ok_or(MALFORMED_DESCRIPTOR)?;
        for parameter in descriptor.parameters() {
            reader.append(Type::of(parameter).ok_or(MALFORMED_DESCRIPTOR)?)?;
        }
        Ok(reader)
    }

    /// The frame with which the method starts.
    pub fn first_frame(&self) -> Frame<'a> {
        self.frame.clone()
    }

    /// The frames of the table, each with its offset.
    pub fn read_table(mut self, budget: &mut Budget) -> Result<Vec<(u16, Frame<'a>)>> {
        let table = self.method.code.attributes.stack_map_table().map_or_default(Vec::as_slice);
        let frames = with_offsets(table).map(|(offset, stated)| {
            let offset = u16::try_from(offset).unwrap_or(u16::MAX);
            let frame = self.read_frame(stated).map_err(Error::at(offset))?;
            budget.charge(frame.size())?;
            Ok((offset, frame))
        });
        frames.collect()
    }

    fn read_frame(&mut self, stated: &frame::Frame) -> Result<Frame<'a>, Cause> {
        let (pool, old_end) = (&self.method.class.pool, self.end());
        let kept = match stated.kind() {
            FrameKind::Same | FrameKind::Append => Some(self.ends.len()),
            FrameKind::Chop(count) => self.ends.len().checked_sub(count.into()),
            FrameKind::Full => Some(0),
        };
        self.ends.truncate(kept.ok_or("a frame chops more locals than there are")?);
        for &local in &stated.locals {
            self.append(type_of(local, pool)?)?;
        }
        (self.end()..old_end).for_each(|slot| self.frame.locals.set(slot, Type::Top));
        self.frame.is_this_uninitialized = (self.frame.locals.slots_to_initialize())
            .any(|slot| *self.frame.locals.get(slot) == Type::UninitializedThis);
        let mut frame = self.frame.clone();
        for &value in &stated.stack {
            frame.push(type_of(value, pool)?);
        }
        Ok(frame)
    }

    fn end(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    fn append(&mut self, local: Type<'a>) -> Result<(), Cause> {
        let (slot, end) = (self.end(), self.end() + local.slots());
        if end > self.method.code.max_locals.into() {
            return Err(TOO_MANY_LOCALS);
        }
        self.frame.is_this_uninitialized |= local == Type::UninitializedThis;
        self.frame.locals.store(slot, local);
        self.ends.push(end);
        Ok(())
    }
}

fn type_of(stated: VerificationType, pool: &Pool) -> Result<Type<'_>, Cause> {
    Ok(match stated {
        VerificationType::Top => Type::Top,
        VerificationType::Integer => Type::Int,
        VerificationType::Float => Type::Float,
        VerificationType::Double => Type::Double,
        VerificationType::Long => Type::Long,
        VerificationType::Null => Type::Null,
        VerificationType::UninitializedThis => Type::UninitializedThis,
        VerificationType::Object { class } => Type::named(pool.name(class))?,
        VerificationType::Uninitialized { offset } => Type::Uninitialized(offset),
    })
}
