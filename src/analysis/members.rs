//! What a field access or a call does to the types of a frame.

use super::error::Cause;
use super::execute::{Interpreter, MALFORMED_DESCRIPTOR};
use super::frame::Frame;
use super::types::{Type, WRONG_TYPE};
use crate::classfile::descriptor::{FieldType, MethodDescriptor};
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;

impl<'a> Interpreter<'a> {
    /// Returns the value that is read.
    pub fn access_field(
        &mut self,
        opcode: Opcode,
        index: u16,
        frame: &mut Frame<'a>,
    ) -> Result<Option<Type<'a>>, Cause> {
        let field = self.field_type(index)?;
        let is_write = matches!(opcode, Opcode::PutField | Opcode::PutStatic);
        if is_write {
            self.assign(&frame.pop()?, &field)?;
        }
        if matches!(opcode, Opcode::GetField | Opcode::PutField) {
            let (receiver, owner) = (frame.pop()?, self.owner(index));
            // A constructor may set the fields of its own class before it calls another.
            let is_early_write = is_write && receiver == Type::UninitializedThis;
            if !(is_early_write && owner == self.method.class.name()) {
                self.assign(&receiver, &Type::named(owner)?)?;
            }
        }
        Ok((!is_write).then_some(field))
    }

    /// Returns the result of the call.
    pub fn call(
        &mut self,
        opcode: Opcode,
        index: u16,
        has_receiver: bool,
        frame: &mut Frame<'a>,
    ) -> Result<Option<Type<'a>>, Cause> {
        let (name, descriptor) = self.name_and_descriptor(index);
        let descriptor = MethodDescriptor::parse(descriptor).ok_or(MALFORMED_DESCRIPTOR)?;
        let first = frame.stack().len().saturating_sub(descriptor.parameter_count);
        for (argument, parameter) in frame.stack()[first..].iter().zip(descriptor.parameters()) {
            self.assign(argument, &Type::of(parameter).ok_or(MALFORMED_DESCRIPTOR)?)?;
        }
        (0..descriptor.parameter_count).try_for_each(|_| frame.pop().map(drop))?;

        let owner = self.owner(index);
        match (opcode, name) {
            (Opcode::InvokeSpecial, b"<init>") => self.construct(owner, frame)?,
            (_, [b'<', ..]) => return Err("an initializer is called like a method"),
            (Opcode::InvokeSpecial, _) => {
                let this = Type::class(self.method.class.name());
                self.assign(&frame.pop()?, &this)?;
                self.assign(&this, &Type::named(owner)?)?;
            }
            _ if has_receiver => self.assign(&frame.pop()?, &Type::named(owner)?)?,
            _ => {}
        }
        Ok(Type::of(descriptor.result))
    }

    /// Calls a constructor of `owner` on the value on top of the stack.
    fn construct(&mut self, owner: &'a [u8], frame: &mut Frame<'a>) -> Result<(), Cause> {
        let (class, object) = (self.method.class, frame.pop()?);
        let constructed = match object {
            Type::UninitializedThis => {
                let is_allowed =
                    owner == class.name() || owner == class.pool.name(class.super_class);
                is_allowed.then(|| class.name())
            }
            Type::Uninitialized(offset) => {
                self.class_created_at(offset).filter(|new| *new == owner)
            }
            _ => None,
        };
        self.steps += frame.initialize(&object, &Type::class(constructed.ok_or(WRONG_TYPE)?));
        Ok(())
    }

    fn class_created_at(&self, offset: u16) -> Option<&'a [u8]> {
        let instruction = self.method.code.bytecode.instruction_at(offset)?;
        match (instruction.opcode, instruction.operand) {
            (Opcode::New, Operand::Pool { index, .. }) => Some(self.method.class.pool.name(index)),
            _ => None,
        }
    }

    /// The type of a field or of a dynamic constant.
    pub fn field_type(&self, index: u16) -> Result<Type<'a>, Cause> {
        let descriptor = self.name_and_descriptor(index).1;
        FieldType::parse(descriptor).and_then(Type::of).ok_or(MALFORMED_DESCRIPTOR)
    }

    fn name_and_descriptor(&self, index: u16) -> (&'a [u8], &'a [u8]) {
        let pool = &self.method.class.pool;
        pool.get(index).name_and_type().map_or((&[], &[]), |both| pool.name_and_type(both))
    }

    /// Empty for a call site, which has no owner.
    fn owner(&self, index: u16) -> &'a [u8] {
        let pool = &self.method.class.pool;
        pool.get(index).member().map_or(&[], |member| pool.name(member.class))
    }
}
