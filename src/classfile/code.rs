//! The `Code` attribute (JVMS 4.7.3) and its tables.

use super::attribute::{Attribute, Body, Place};
use super::instruction::Bytecode;
use super::layout::write_sized;
use super::pool::{OptionalClass, Utf8Index};
use super::{Error, Layout, Reader, Result};

#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytecode: Bytecode,
    pub exception_table: Vec<Handler>,
    pub attributes: Vec<Attribute>,
    /// The form of Java before 1.0.2: `u1 max_stack`, `u1 max_locals`, `u2 code_length`.
    is_short: bool,
}

layout! {
    struct Handler { start_pc: u16, end_pc: u16, handler_pc: u16, catch_type: OptionalClass }

    struct LineNumber { start_pc: u16, line: u16 }

    /// A row of `LocalVariableTable`, or of `LocalVariableTypeTable` with a signature as its type.
    struct LocalVariable {
        start_pc: u16,
        length: u16,
        name: Utf8Index,
        descriptor: Utf8Index,
        slot: u16,
    }

    /// Written by `javac -Xjcov`. A position is `line << 10 | column`; `end_pc` is inclusive.
    struct CharacterRange { start_pc: u16, end_pc: u16, start: u32, end: u32, flags: u16 }
}

impl LocalVariable {
    pub fn end_pc(&self) -> u32 {
        u32::from(self.start_pc) + u32::from(self.length)
    }
}

impl Code {
    pub fn line_numbers(&self) -> impl Iterator<Item = &LineNumber> + Clone {
        let tables = self.attributes.iter().filter_map(|attribute| match &attribute.body {
            Body::LineNumberTable(rows) => Some(rows),
            _ => None,
        });
        tables.flatten()
    }

    /// The source lines that have code, in the order of the tables.
    pub fn lines(&self) -> impl Iterator<Item = u16> {
        self.line_numbers().map(|row| row.line)
    }

    /// The source line of the instruction at `offset`, as a stack trace gives it.
    pub fn line_at(&self, offset: u16) -> Option<u16> {
        let rows = self.line_numbers().filter(|row| row.start_pc <= offset);
        // Of rows with one start, HotSpot takes the first if it is at `offset`, else the last.
        let exact = rows.clone().find(|row| row.start_pc == offset);
        exact.or_else(|| rows.max_by_key(|row| row.start_pc)).map(|row| row.line)
    }

    fn read_form(reader: &mut Reader, is_short: bool) -> Result<Self> {
        let (max_stack, max_locals, length) = if is_short {
            (u8::read(reader)?.into(), u8::read(reader)?.into(), u16::read(reader)?.into())
        } else {
            (u16::read(reader)?, u16::read(reader)?, u32::read(reader)?)
        };
        if length > u16::MAX.into() {
            return Err(Error::new(reader.offset() - 4, "the code is longer than 65535 bytes"));
        }
        Ok(Self {
            max_stack,
            max_locals,
            bytecode: reader.within(length as usize, Bytecode::read)?,
            exception_table: Layout::read(reader)?,
            attributes: Place::Code.read(reader)?,
            is_short,
        })
    }
}

impl Layout for Code {
    fn read(reader: &mut Reader) -> Result<Self> {
        let length = reader.remaining().len();
        let usual = reader.within(length, |reader| Self::read_form(reader, false));
        match usual {
            Err(_) if reader.allows_short_code => Self::read_form(reader, true).or(usual),
            _ => usual,
        }
    }

    fn write(&self, out: &mut Vec<u8>) {
        for size in [self.max_stack, self.max_locals] {
            if self.is_short { out.push(size as u8) } else { size.write(out) }
        }
        write_sized(if self.is_short { 2 } else { 4 }, out, |out| self.bytecode.write(out));
        self.exception_table.write(out);
        self.attributes.write(out);
    }

    visit_fields!([bytecode, exception_table, attributes]);
}
