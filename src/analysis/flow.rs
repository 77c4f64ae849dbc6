//! The basic blocks of a method, and the edges between them.

use std::ops::Range;

use smallvec::SmallVec;

use super::error::{Budget, Error, Result};
use crate::classfile::code::Code;
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::Flow;

pub struct ControlFlow {
    /// In the order of the code. Everything else names a block by its position here.
    pub blocks: Vec<Block>,
}

/// Instructions that run one after the other, and that all have the same handlers.
pub struct Block {
    /// The offset of the first instruction.
    pub offset: u16,
    /// Positions among the method's instructions.
    pub instructions: Range<usize>,
    /// The blocks that the last instruction names, each once. Those of a `ret` depend on types.
    pub targets: SmallVec<usize, 2>,
    /// Whether the last instruction can go on to the next block. After a `jsr`, its `ret` does that.
    pub falls_through: bool,
    /// In the order in which the JVM tries them.
    pub catches: Vec<Catch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Catch {
    /// A position in the exception table.
    pub row: usize,
    /// The block at which the handler starts.
    pub handler: usize,
}

impl ControlFlow {
    /// A block also starts at each of `other_starts`.
    pub(super) fn of(
        code: &Code,
        other_starts: impl Iterator<Item = u16>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let mut flow = Self { blocks: split(code, other_starts)? };
        for position in 0..flow.blocks.len() {
            let last = &code.bytecode.instructions[flow.blocks[position].instructions.end - 1];
            let targets = targets_of(last, code).map(|offset| flow.block_at(offset));
            let mut targets: SmallVec<_, 2> = targets.collect();
            targets.sort_unstable();
            targets.dedup();
            flow.blocks[position].targets = targets;
            flow.blocks[position].falls_through =
                matches!(last.opcode.flow(), Flow::Next | Flow::Branch);
        }
        for (row, entry) in code.exception_table.iter().enumerate() {
            let covered = flow.block_at(entry.start_pc)..flow.block_at(entry.end_pc);
            if covered.is_empty() {
                return Err(Error::at(entry.start_pc)("a handler covers no instruction"));
            }
            budget.charge(covered.len())?;
            let catch = Catch { row, handler: flow.block_at(entry.handler_pc) };
            flow.blocks[covered].iter_mut().for_each(|block| block.catches.push(catch));
        }
        Ok(flow)
    }

    /// The position of the first block that starts at `offset` or later.
    pub fn block_at(&self, offset: u16) -> usize {
        self.blocks.partition_point(|block| block.offset < offset)
    }
}

/// The blocks, as yet without edges.
fn split(code: &Code, other_starts: impl Iterator<Item = u16>) -> Result<Vec<Block>> {
    let instructions = &code.bytecode.instructions;
    let mut offsets: SmallVec<u16, 32> = other_starts.chain([0]).collect();
    for (position, instruction) in instructions.iter().enumerate() {
        if instruction.opcode.flow() != Flow::Next {
            offsets.extend(targets_of(instruction, code));
            offsets.extend(instructions.get(position + 1).map(|next| next.at));
        }
    }
    for entry in &code.exception_table {
        offsets.extend([entry.start_pc, entry.handler_pc]);
        offsets.extend((entry.end_pc != code.bytecode.length).then_some(entry.end_pc));
    }
    offsets.sort_unstable();
    offsets.dedup();

    let mut blocks: Vec<Block> = Vec::with_capacity(offsets.len());
    for offset in offsets {
        let start = instructions.binary_search_by_key(&offset, |instruction| instruction.at);
        let start = start.map_err(|_| Error::at(offset)("no instruction starts here"))?;
        if let Some(previous) = blocks.last_mut() {
            previous.instructions.end = start;
        }
        blocks.push(Block {
            offset,
            instructions: start..instructions.len(),
            targets: SmallVec::new(),
            falls_through: false,
            catches: Vec::new(),
        });
    }
    Ok(blocks)
}

/// The offsets to which an instruction can jump.
fn targets_of<'a>(instruction: &Instruction, code: &'a Code) -> impl Iterator<Item = u16> + 'a {
    let (first, cases) = match instruction.operand {
        Operand::Target(target) => (Some(target), &[][..]),
        Operand::Switch(position) => {
            let switch = &code.bytecode.switches[usize::from(position)];
            (Some(switch.default), &switch.cases[..])
        }
        _ => (None, &[][..]),
    };
    first.into_iter().chain(cases.iter().map(|&(_, target)| target))
}
