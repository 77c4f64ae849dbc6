//! What an instruction does to the operand stack.

use smallvec::SmallVec;

use super::Primitive;
use super::descriptor::{Element, FieldType, MethodDescriptor};
use super::instruction::{Instruction, Operand};
use super::pool::{Constant, Pool};

/// A computational type (JVMS 2.11.1). `boolean`, `byte`, `char` and `short` are all `Int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Int,
    Long,
    Float,
    Double,
    Reference,
    /// Pushed by `jsr`. An `astore` accepts one in place of a reference.
    ReturnAddress,
}

impl ValueKind {
    /// `None` for `void`.
    pub fn of(field_type: FieldType) -> Option<Self> {
        let (0, Element::Primitive(primitive)) = (field_type.dimensions, field_type.element) else {
            return Some(Self::Reference);
        };
        match primitive {
            Primitive::Void => None,
            Primitive::Long => Some(Self::Long),
            Primitive::Float => Some(Self::Float),
            Primitive::Double => Some(Self::Double),
            _ => Some(Self::Int),
        }
    }

    /// How many slots a value takes on the stack or among the locals.
    pub fn slots(self) -> usize {
        if matches!(self, Self::Long | Self::Double) { 2 } else { 1 }
    }
}

/// What the opcode alone says about the stack. Every list has the deepest value first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackEffect {
    /// Pops the listed values, then pushes at most one.
    Fixed(&'static [ValueKind], Option<ValueKind>),
    /// A `pop`, `dup` or `swap`, which moves slots of any kind. It pops this many slots, numbered
    /// from the deepest, then pushes the listed ones.
    Shuffle(u8, &'static [u8]),
    /// Pushes the constant that the operand names.
    PushesConstant,
    /// Pops the listed receiver, and pushes the value of the field.
    ReadsField(&'static [ValueKind]),
    /// Pops the listed receiver and the value of the field.
    WritesField(&'static [ValueKind]),
    /// Pops the listed receiver and the arguments, and pushes any result.
    Calls(&'static [ValueKind]),
    /// Pops an `int` for each dimension that the operand gives, and pushes the array.
    PopsDimensions,
}

/// A [`StackEffect`] with the operand taken into account.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StackChange {
    Values {
        pops: SmallVec<ValueKind, 16>,
        pushes: Option<ValueKind>,
    },
    /// As in [`StackEffect::Shuffle`].
    Shuffle {
        pops: u8,
        pushes: &'static [u8],
    },
}

/// The two bytes that must follow the index of an `invokeinterface`: the slots of the receiver and
/// the arguments, and a zero. `None` if the method has no descriptor that allows them.
pub fn interface_call_extra(pool: &Pool, method: u16) -> Option<u16> {
    let descriptor = pool.name_and_type(pool.get(method).name_and_type()?).1;
    let arguments = MethodDescriptor::parse(descriptor)?.parameters().filter_map(ValueKind::of);
    let slots = u8::try_from(1 + arguments.map(ValueKind::slots).sum::<usize>()).ok()?;
    Some(u16::from_be_bytes([slots, 0]))
}

impl Instruction {
    /// `None` if the descriptor that the operand names is malformed.
    pub fn stack_change(&self, pool: &Pool) -> Option<StackChange> {
        let (constant, dimensions) = match self.operand {
            Operand::Pool { index, extra } => (pool.get(index), extra),
            _ => (Constant::Unusable, 0),
        };
        let descriptor = || Some(pool.name_and_type(constant.name_and_type()?).1);
        let field_kind = || ValueKind::of(FieldType::parse(descriptor()?)?);
        let (pops, pushes) = match self.opcode.stack_effect() {
            StackEffect::Shuffle(pops, pushes) => {
                return Some(StackChange::Shuffle { pops, pushes });
            }
            StackEffect::Fixed(pops, pushes) => (pops.into(), pushes),
            StackEffect::PushesConstant => {
                let kind = match constant {
                    Constant::Integer { .. } => ValueKind::Int,
                    Constant::Long { .. } => ValueKind::Long,
                    Constant::Float { .. } => ValueKind::Float,
                    Constant::Double { .. } => ValueKind::Double,
                    Constant::Dynamic { .. } => field_kind()?,
                    _ => ValueKind::Reference,
                };
                (SmallVec::new(), Some(kind))
            }
            StackEffect::ReadsField(receiver) => (receiver.into(), Some(field_kind()?)),
            StackEffect::WritesField(receiver) => {
                (receiver.iter().copied().chain([field_kind()?]).collect(), None)
            }
            StackEffect::Calls(receiver) => {
                let method = MethodDescriptor::parse(descriptor()?)?;
                let arguments = method.parameters().map(ValueKind::of);
                let pops = receiver.iter().copied().map(Some).chain(arguments);
                (pops.collect::<Option<_>>()?, ValueKind::of(method.result))
            }
            StackEffect::PopsDimensions => {
                ((0..dimensions).map(|_| ValueKind::Int).collect(), Some(ValueKind::Reference))
            }
        };
        Some(StackChange::Values { pops, pushes })
    }
}
