//! What one instruction does to the types of a frame (JVMS 4.10.1.9).

use super::Method;
use super::error::{Budget, Cause, Error, Result};
use super::frame::Frame;
use super::types::{Assumption, THROWABLE, Type, WRONG_TYPE};
use crate::classfile::Primitive;
use crate::classfile::descriptor::{Element, FieldType, MethodDescriptor};
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::{Flow, Opcode};
use crate::classfile::pool::Constant;
use crate::classfile::stack::{StackEffect, ValueKind};

pub const MALFORMED_DESCRIPTOR: Cause = "a descriptor is malformed";
pub const TOO_MANY_LOCALS: Cause = "a local is past max_locals";

pub struct Interpreter<'a> {
    pub method: Method<'a>,
    /// What the method returns; `None` for `void`.
    result: Option<Type<'a>>,
    /// The offset to which new assumptions belong.
    pub offset: u16,
    pub assumptions: Vec<Assumption<'a>>,
    pub budget: Budget,
    /// Steps that have not been charged yet.
    pub steps: usize,
}

impl<'a> Interpreter<'a> {
    pub fn new(method: Method<'a>, budget: Budget) -> Result<Self> {
        let descriptor = MethodDescriptor::parse(method.class.pool.utf8(method.member.descriptor));
        let result = Type::of(descriptor.ok_or(Error::at(0)(MALFORMED_DESCRIPTOR))?.result);
        Ok(Self { method, result, offset: 0, assumptions: Vec::new(), budget, steps: 0 })
    }

    /// Turns the frame before an instruction into the frame after it.
    pub fn execute(&mut self, instruction: &Instruction, frame: &mut Frame<'a>) -> Result<()> {
        self.offset = instruction.at;
        self.apply(instruction, frame).map_err(Error::at(instruction.at))?;
        if frame.depth() > self.method.code.max_stack.into() {
            return Err(Error::at(instruction.at)("the stack is past max_stack"));
        }
        self.budget.charge(1 + std::mem::take(&mut self.steps))
    }

    /// Checks that `value` can be used as a `target`, and records what that assumes.
    pub fn assign(&mut self, value: &Type<'a>, target: &Type<'a>) -> Result<(), Cause> {
        self.steps += value.size();
        value.assign_to(target, |class, used_as| {
            self.assumptions.push(Assumption { offset: self.offset, class, used_as });
        })
    }

    fn apply(&mut self, instruction: &Instruction, frame: &mut Frame<'a>) -> Result<(), Cause> {
        let (opcode, pool) = (instruction.opcode, &self.method.class.pool);
        let (index, extra) = match instruction.operand {
            Operand::Pool { index, extra } => (index, extra),
            Operand::Local(slot) | Operand::Increment { slot, .. } => {
                return self.use_local(opcode, slot.into(), frame);
            }
            _ => (0, 0),
        };
        let pushed = match opcode.stack_effect() {
            StackEffect::Shuffle(pops, pushes) => return frame.shuffle(pops, pushes),
            StackEffect::Fixed(pops, pushes) => {
                let mut deepest = Type::Top;
                for &kind in pops.iter().rev() {
                    deepest = frame.pop_kind(kind)?;
                }
                if opcode.flow() == Flow::Return {
                    return self.check_return(pops.first().map(|_| &deepest), frame);
                }
                let reference = self.use_operand(instruction, &deepest, pool.name(index))?;
                pushes.map(|kind| Type::primitive(kind).unwrap_or(reference))
            }
            StackEffect::PushesConstant => {
                let constant = self.constant(index)?;
                if (constant.slots() == 2) != (opcode == Opcode::Ldc2W) {
                    return Err(WRONG_TYPE);
                }
                Some(constant)
            }
            StackEffect::PopsDimensions => {
                (0..extra).try_for_each(|_| frame.pop_kind(ValueKind::Int).map(drop))?;
                Some(Type::named(pool.name(index))?)
            }
            StackEffect::ReadsField(_) | StackEffect::WritesField(_) => {
                self.access_field(opcode, index, frame)?
            }
            StackEffect::Calls(receiver) => {
                self.call(opcode, index, !receiver.is_empty(), frame)?
            }
        };
        pushed.into_iter().for_each(|value| frame.push(value));
        Ok(())
    }

    fn use_local(&self, opcode: Opcode, slot: usize, frame: &mut Frame<'a>) -> Result<(), Cause> {
        let needed = match opcode.stack_effect() {
            StackEffect::Fixed(&[kind], _) => {
                let value = frame.pop()?;
                let is_address = matches!(value, Type::ReturnAddress(_));
                if value.kind() != Some(kind) && !(is_address && kind == ValueKind::Reference) {
                    return Err(WRONG_TYPE);
                } else if slot + value.slots() > self.method.code.max_locals.into() {
                    return Err(TOO_MANY_LOCALS);
                }
                frame.locals.store(slot, value);
                return Ok(());
            }
            StackEffect::Fixed(_, Some(kind)) => {
                frame.push(frame.locals.get(slot).clone());
                kind
            }
            _ if opcode == Opcode::Ret => ValueKind::ReturnAddress,
            _ => ValueKind::Int,
        };
        let fits = frame.locals.get(slot).kind() == Some(needed);
        if fits { Ok(()) } else { Err("a local has the wrong type") }
    }

    fn check_return(&mut self, value: Option<&Type<'a>>, frame: &Frame) -> Result<(), Cause> {
        match (value, self.result.clone()) {
            _ if frame.is_this_uninitialized => {
                Err("a constructor returns without calling another")
            }
            (Some(value), Some(result)) => self.assign(value, &result),
            (None, None) => Ok(()),
            _ => Err(WRONG_TYPE),
        }
    }

    /// What the opcode table cannot say: checks the deepest operand more closely than by its kind,
    /// and gives the type of a result that is no primitive. `class` is what the instruction names.
    fn use_operand(
        &mut self,
        instruction: &Instruction,
        operand: &Type<'a>,
        class: &'a [u8],
    ) -> Result<Type<'a>, Cause> {
        use Opcode::*;
        let primitive = |element| FieldType { dimensions: 0, element: Element::Primitive(element) };
        let array_of = |component: FieldType<'a>| {
            Type::Reference(FieldType { dimensions: component.dimensions + 1, ..component })
        };
        Ok(match (instruction.opcode, instruction.operand) {
            (AconstNull, _) => Type::Null,
            (New, _) => Type::Uninitialized(instruction.at),
            (Jsr | JsrW, Operand::Target(subroutine)) => Type::ReturnAddress(subroutine),
            (NewArray, Operand::ArrayType(element)) => array_of(primitive(element)),
            (ANewArray, _) => {
                array_of(FieldType::of_class_entry(class).ok_or(MALFORMED_DESCRIPTOR)?)
            }
            (CheckCast | InstanceOf, _) if operand.is_uninitialized() => return Err(WRONG_TYPE),
            (CheckCast, _) => Type::named(class)?,
            (Athrow, _) => self.assign(operand, &Type::class(THROWABLE)).map(|()| Type::Top)?,
            (Aaload | Aastore, _) => self.component(operand, |component| {
                ValueKind::of(component) == Some(ValueKind::Reference)
            })?,
            (ArrayLength, _) => self.component(operand, |_| true)?,
            (opcode, _) => match array_elements(opcode) {
                Some(elements) => self.component(operand, |component| {
                    elements.iter().any(|&element| component == primitive(element))
                })?,
                None => Type::Top,
            },
        })
    }

    /// The type of the components of an array, all of whose possible types must fit.
    fn component(
        &mut self,
        array: &Type<'a>,
        fits: impl Fn(FieldType) -> bool,
    ) -> Result<Type<'a>, Cause> {
        self.steps += array.size();
        let of = |&array: &FieldType<'a>| {
            let component = FieldType { dimensions: array.dimensions.checked_sub(1)?, ..array };
            fits(component).then_some(component)
        };
        let component = match array {
            Type::Null => Some(Type::Null),
            Type::Reference(array) => of(array).and_then(Type::of),
            Type::OneOf(arrays) => arrays.iter().map(of).collect::<Option<_>>().map(Type::OneOf),
            _ => None,
        };
        component.ok_or(WRONG_TYPE)
    }

    fn constant(&self, index: u16) -> Result<Type<'a>, Cause> {
        Ok(match self.method.class.pool.get(index) {
            Constant::Integer { .. } => Type::Int,
            Constant::Float { .. } => Type::Float,
            Constant::Long { .. } => Type::Long,
            Constant::Double { .. } => Type::Double,
            Constant::String { .. } => Type::class(b"java/lang/String"),
            Constant::Class { .. } => Type::class(b"java/lang/Class"),
            Constant::MethodType { .. } => Type::class(b"java/lang/invoke/MethodType"),
            Constant::MethodHandle { .. } => Type::class(b"java/lang/invoke/MethodHandle"),
            _ => self.field_type(index)?,
        })
    }
}

/// The element types of the primitive arrays that an instruction can load from or store to.
fn array_elements(opcode: Opcode) -> Option<&'static [Primitive]> {
    use Opcode::*;
    Some(match opcode {
        Baload | Bastore => &[Primitive::Byte, Primitive::Boolean],
        Caload | Castore => &[Primitive::Char],
        Saload | Sastore => &[Primitive::Short],
        Iaload | Iastore => &[Primitive::Int],
        Laload | Lastore => &[Primitive::Long],
        Faload | Fastore => &[Primitive::Float],
        Daload | Dastore => &[Primitive::Double],
        _ => return None,
    })
}
