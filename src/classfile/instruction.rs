//! The instructions of a method, each in the form in which it was read.

use super::opcode::{Form, Opcode};
use super::pool::Kinds;
use super::{Error, Layout, Primitive, Reader, Result};

/// An edit must keep each instruction's size, since everything else points at offsets.
#[derive(Clone, Debug, PartialEq)]
pub struct Bytecode {
    pub instructions: Vec<Instruction>,
    /// Kept apart, so that an instruction stays small.
    pub switches: Vec<Switch>,
    pub length: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instruction {
    pub at: u16,
    pub opcode: Opcode,
    /// Whether a `wide` prefix stands before the opcode.
    pub is_wide: bool,
    pub operand: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    None,
    Local(u16),
    Increment {
        slot: u16,
        by: i16,
    },
    Value(i16),
    /// The element type of a `newarray`.
    ArrayType(Primitive),
    /// `extra` is what follows the index: dimensions, or the padding of an `invoke`.
    Pool {
        index: u16,
        extra: u16,
    },
    Target(u16),
    /// A position in [`Bytecode::switches`].
    Switch(u16),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Switch {
    padding: [u8; 3],
    pub default: u16,
    /// Each key with its target.
    pub cases: Vec<(i32, u16)>,
}

impl Layout for Bytecode {
    fn read(reader: &mut Reader) -> Result<Self> {
        let (start, length) = (reader.offset(), reader.remaining().len());
        let instructions = Vec::with_capacity(length - length / 3);
        let mut code = Self { instructions, switches: Vec::new(), length: length as u16 };
        while !reader.remaining().is_empty() {
            let instruction = code.read_instruction(reader, (reader.offset() - start) as u16)?;
            code.instructions.push(instruction);
        }
        reader.charge(code.instructions.capacity() * size_of::<Instruction>())?;
        if !code.switches.is_empty() {
            reader.count_allocation(code.switches.capacity() * size_of::<Switch>());
        }
        Ok(code)
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.instructions.iter().for_each(|instruction| self.write_instruction(instruction, out));
    }

    fn visit(&self, visitor: &mut impl FnMut(u16, Kinds)) {
        for instruction in &self.instructions {
            if let Operand::Pool { index, .. } = instruction.operand {
                visitor(index, instruction.opcode.form().kinds());
            }
        }
    }

    fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut u16, Kinds)) {
        for instruction in &mut self.instructions {
            if let Operand::Pool { index, .. } = &mut instruction.operand {
                visitor(index, instruction.opcode.form().kinds());
            }
        }
    }
}

impl Bytecode {
    /// The instruction that starts at `offset`.
    pub fn instruction_at(&self, offset: u16) -> Option<&Instruction> {
        let position = self.instructions.binary_search_by_key(&offset, |other| other.at);
        position.ok().map(|position| &self.instructions[position])
    }

    #[inline]
    fn read_instruction(&mut self, reader: &mut Reader, at: u16) -> Result<Instruction> {
        let offset = reader.offset();
        let mut opcode = read_opcode(reader)?;
        let is_wide = opcode == Opcode::Wide;
        if is_wide {
            opcode = read_opcode(reader)?;
        }
        let pool = |index, extra| Operand::Pool { index, extra };
        let form = opcode.form();
        let operand = match (form, is_wide) {
            (Form::Local, true) => Operand::Local(u16::read(reader)?),
            (Form::Increment, true) => {
                Operand::Increment { slot: u16::read(reader)?, by: i16::read(reader)? }
            }
            (_, true) | (Form::Wide, _) => {
                return Err(Error::new(offset, format!("{} cannot be wide", opcode.mnemonic())));
            }
            (Form::Plain, _) => Operand::None,
            (Form::Implicit(slot), _) => Operand::Local(slot.into()),
            (Form::Local, _) => Operand::Local(u8::read(reader)?.into()),
            (Form::Increment, _) => {
                Operand::Increment { slot: u8::read(reader)?.into(), by: i8::read(reader)?.into() }
            }
            (Form::Byte, _) => Operand::Value(i8::read(reader)?.into()),
            (Form::Short, _) => Operand::Value(i16::read(reader)?),
            (Form::ArrayType, _) => {
                let atype = u8::read(reader)?;
                let unknown = || Error::new(offset, format!("unknown array type {atype}"));
                Operand::ArrayType(Primitive::from_atype(atype).ok_or_else(unknown)?)
            }
            (Form::NarrowConstant, _) => pool(u8::read(reader)?.into(), 0),
            (Form::Pool(_), _) => pool(u16::read(reader)?, 0),
            (Form::PoolAndShort(_), _) => pool(u16::read(reader)?, u16::read(reader)?),
            (Form::Dimensions, _) => pool(u16::read(reader)?, u8::read(reader)?.into()),
            (Form::Branch, _) => Operand::Target(self.read_target::<i16>(reader, at)?),
            (Form::WideBranch, _) => Operand::Target(self.read_target::<i32>(reader, at)?),
            (Form::TableSwitch | Form::LookupSwitch, _) => {
                let switch = self.read_switch(reader, form, at)?;
                self.switches.push(switch);
                Operand::Switch(self.switches.len() as u16 - 1)
            }
        };
        if let (Operand::Pool { index, .. }, Some(pool)) = (operand, reader.pool) {
            pool.check(index, form.kinds(), offset + 1)?;
        }
        Ok(Instruction { at, opcode, is_wide, operand })
    }

    #[inline]
    fn read_target<T: Layout + Into<i64>>(&self, reader: &mut Reader, at: u16) -> Result<u16> {
        let offset = reader.offset();
        let target = u16::try_from(i64::from(at) + T::read(reader)?.into()).ok();
        target
            .filter(|&target| target <= self.length)
            .ok_or_else(|| Error::new(offset, "a jump leaves the code"))
    }

    fn read_switch(&self, reader: &mut Reader, form: Form, at: u16) -> Result<Switch> {
        let mut padding = [0; 3];
        padding[..padding_length(at)].copy_from_slice(reader.take(padding_length(at))?);
        let default = self.read_target::<i32>(reader, at)?;
        let cases = if form == Form::TableSwitch {
            let (low, high) = (i32::read(reader)?, i32::read(reader)?);
            if high < low {
                return Err(Error::new(reader.offset() - 8, "a tableswitch has high below low"));
            }
            let mut keys = low..=high;
            reader.list((high.abs_diff(low) as usize).saturating_add(1), |reader| {
                Ok((keys.next().unwrap_or(high), self.read_target::<i32>(reader, at)?))
            })?
        } else {
            let count = u32::read(reader)? as usize;
            reader.list(count, |reader| {
                Ok((i32::read(reader)?, self.read_target::<i32>(reader, at)?))
            })?
        };
        Ok(Switch { padding, default, cases })
    }

    #[inline]
    fn write_instruction(&self, instruction: &Instruction, out: &mut Vec<u8>) {
        let Instruction { at, opcode, is_wide, operand } = *instruction;
        if is_wide {
            out.push(Opcode::Wide.byte());
        }
        out.push(opcode.byte());
        let form = opcode.form();
        let mut write_sized = |value: u16, takes_two: bool| {
            if takes_two { value.write(out) } else { out.push(value as u8) }
        };
        match operand {
            Operand::None => {}
            Operand::Local(_) if matches!(form, Form::Implicit(_)) => {}
            Operand::Local(slot) => write_sized(slot, is_wide),
            Operand::Increment { slot, by } => {
                write_sized(slot, is_wide);
                write_sized(by as u16, is_wide);
            }
            Operand::Value(value) => write_sized(value as u16, form == Form::Short),
            Operand::ArrayType(element) => out.push(element.atype()),
            Operand::Pool { index, extra } => {
                write_sized(index, form != Form::NarrowConstant);
                if matches!(form, Form::PoolAndShort(_) | Form::Dimensions) {
                    write_sized(extra, form != Form::Dimensions);
                }
            }
            Operand::Target(target) if form == Form::Branch => target.wrapping_sub(at).write(out),
            Operand::Target(target) => distance(at, target).write(out),
            Operand::Switch(position) => self.switches[usize::from(position)].write(form, at, out),
        }
    }
}

impl Switch {
    fn write(&self, form: Form, at: u16, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.padding[..padding_length(at)]);
        distance(at, self.default).write(out);
        if form == Form::TableSwitch {
            let bounds = self.cases.first().into_iter().chain(self.cases.last());
            bounds.for_each(|(key, _)| key.write(out));
        } else {
            (self.cases.len() as u32).write(out);
        }
        for &(key, target) in &self.cases {
            if form == Form::LookupSwitch {
                key.write(out);
            }
            distance(at, target).write(out);
        }
    }
}

#[inline]
fn read_opcode(reader: &mut Reader) -> Result<Opcode> {
    let byte = u8::read(reader)?;
    Opcode::new(byte)
        .ok_or_else(|| Error::new(reader.offset() - 1, format!("unknown opcode {byte}")))
}

/// A switch's operands start at a multiple of four from the start of the code.
fn padding_length(at: u16) -> usize {
    3 - usize::from(at) % 4
}

fn distance(from: u16, to: u16) -> i32 {
    i32::from(to) - i32::from(from)
}
