//! Which handlers each instruction has, without what compilers add only for the sake of monitors.

use smallvec::SmallVec;

use super::Task;
use crate::classfile::code::{Code, Handler};
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::Opcode;
use crate::decompile::failure::Result;

pub fn position_at(code: &Code, offset: u16) -> usize {
    code.bytecode.instructions.partition_point(|instruction| instruction.at < offset)
}

/// The instructions, but a monitor that is a copy of slot 0 is exited through that slot.
/// Scala uses the one in the handler and the other elsewhere.
pub fn without_monitor_aliases(code: &Code) -> Vec<&Instruction> {
    let all = &code.bytecode.instructions;
    let mut instructions: Vec<_> = all.iter().collect();
    let mut enters = all.windows(4).filter(|it| {
        it[0].opcode == Opcode::Aload0
            && it[1].opcode == Opcode::Dup
            && it[3].opcode == Opcode::MonitorEnter
    });
    let stores = |operand: Operand| {
        all.iter().filter(|it| it.opcode.stores_local() && it.operand == operand).count()
    };
    if let Some(enter) =
        enters.next().filter(|it| stores(it[0].operand) == 0 && stores(it[2].operand) == 1)
    {
        let is_exit = |position: &usize| {
            all[*position].opcode == Opcode::MonitorExit
                && all[position - 1].operand == enter[2].operand
        };
        (1..all.len()).filter(is_exit).for_each(|position| instructions[position - 1] = &enter[0]);
    }
    instructions
}

/// For each instruction, the rows of the exception table that cover it. Compilers also cover the
/// start of a handler by itself, and a `monitorexit` by the handler that would repeat it. Both are
/// only there for asynchronous exceptions, so they are left out. Without a table, the list is empty.
pub fn covering_rows<'a>(
    code: &'a Code,
    instructions: &[&Instruction],
    task: &Task,
) -> Result<Vec<SmallVec<&'a Handler, 2>>> {
    let count = if code.exception_table.is_empty() { 0 } else { instructions.len() };
    let mut covering = vec![SmallVec::new(); count];
    let monitor_exited_at = |position: usize| match instructions.get(position..)? {
        [load, exit, ..] if exit.opcode == Opcode::MonitorExit => Some(load.operand),
        _ => None,
    };
    for row in &code.exception_table {
        let [start, end, handler] =
            [row.start_pc, row.end_pc, row.handler_pc].map(|it| position_at(code, it));
        task.budget.charge(end - start)?;
        let monitor = monitor_exited_at(handler)
            .or(monitor_exited_at(handler + 1))
            .filter(|_| !row.catch_type.is_present());
        let releases =
            |position: usize| monitor.is_some() && monitor_exited_at(position) == monitor;
        let stores = usize::from(instructions[handler].opcode.stores_local());
        for (position, rows) in (start..end).zip(&mut covering[start..]) {
            let is_release = releases(position) || position > 0 && releases(position - 1);
            if !is_release && !(handler..handler + stores).contains(&position) {
                rows.push(row);
            }
        }
    }
    Ok(covering)
}
