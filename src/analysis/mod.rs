//! What one method's code does: its control flow, and the types of its stack and locals, as the
//! verifier has them (JVMS 4.10).
//!
//! No other class is looked at. Where the verifier would ask whether one class extends another, the
//! analysis assumes so, and records the question as an [`Assumption`].

mod error;
mod execute;
mod flow;
mod frame;
mod locals;
mod members;
mod propagate;
mod stack_map;
mod subroutines;
mod types;

pub use error::{Error, Result};
pub use flow::{Block, Catch, ControlFlow};
pub use frame::Frame;
pub use locals::Locals;
pub use types::{Assumption, THROWABLE, Type};

use crate::classfile::code::Code;
use crate::classfile::instruction::Instruction;
use crate::classfile::{Class, Member};
use error::Budget;
use execute::Interpreter;

/// Java 6, whose classes may have stack maps. If those do not verify, the JVM infers the types.
pub const STACK_MAP_MAJOR_VERSION: u16 = 50;

/// A method that has code.
#[derive(Clone, Copy)]
pub struct Method<'a> {
    pub class: &'a Class,
    pub member: &'a Member,
    pub code: &'a Code,
}

pub struct Analysis<'a> {
    method: Method<'a>,
    pub flow: ControlFlow,
    /// For each block, the types before its first instruction, unless nothing leads there.
    pub entry_frames: Vec<Option<Frame<'a>>>,
    /// The code verifies if these hold, and if it keeps the rules for protected members.
    pub assumptions: Vec<Assumption<'a>>,
}

impl<'a> Analysis<'a> {
    /// Finds the types in the way that the JVM does for a class of this version.
    pub fn of(method: Method<'a>) -> Result<Self> {
        let from_stack_map = || propagate::check_stack_map(method);
        match method.class.major_version {
            ..STACK_MAP_MAJOR_VERSION => Self::inferred(method),
            STACK_MAP_MAJOR_VERSION => from_stack_map().or_else(|_| Self::inferred(method)),
            _ => from_stack_map(),
        }
    }

    /// Finds the types from the instructions alone. They can be narrower than a stack map's.
    pub fn inferred(method: Method<'a>) -> Result<Self> {
        propagate::infer(method)
    }

    /// Hands over each instruction that has types, in the order of the code, with the types before it.
    pub fn for_each_instruction(
        &self,
        mut each: impl FnMut(&'a Instruction, &Frame<'a>),
    ) -> Result<()> {
        let mut interpreter = Interpreter::new(self.method, Budget::new())?;
        for (block, entry) in self.flow.blocks.iter().zip(&self.entry_frames) {
            let Some(mut frame) = entry.clone() else { continue };
            for instruction in &self.method.code.bytecode.instructions[block.instructions.clone()] {
                each(instruction, &frame);
                interpreter.execute(instruction, &mut frame)?;
            }
        }
        Ok(())
    }
}
