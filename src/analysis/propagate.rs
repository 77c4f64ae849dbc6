//! Carries types along the edges between blocks. An edge to a frame of the stack map is checked
//! against that frame (JVMS 4.10.1). Any other is merged, until nothing changes (JVMS 4.10.2).

use std::collections::{BTreeMap, BTreeSet};

use super::error::{Budget, Error, Result};
use super::execute::Interpreter;
use super::flow::{Block, ControlFlow};
use super::frame::{Frame, STACK_MISMATCH};
use super::stack_map::StackMapReader;
use super::subroutines::{State, Subroutine};
use super::types::{THROWABLE, Type};
use super::{Analysis, Method};
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::{Flow, Opcode};

struct Propagation<'a, 'f> {
    blocks: &'f [Block],
    interpreter: Interpreter<'a>,
    /// The state at the start of each block.
    entries: Vec<Option<State<'a>>>,
    /// For each block, whether the stack map states its frame. `None` if the types are inferred.
    is_stated: Option<Vec<bool>>,
    /// Taken in the order of the code, so that most blocks run once.
    pending: BTreeSet<usize>,
    subroutines: BTreeMap<u16, Subroutine<'a>>,
}

pub fn check_stack_map(method: Method) -> Result<Analysis> {
    analyse(method, true)
}

pub fn infer(method: Method) -> Result<Analysis> {
    analyse(method, false)
}

fn analyse(method: Method, uses_stack_map: bool) -> Result<Analysis> {
    let mut budget = Budget::new();
    let reader = StackMapReader::new(method).map_err(Error::at(0))?;
    let first = State::outside_subroutines(reader.first_frame());
    let stated = if uses_stack_map { reader.read_table(&mut budget)? } else { Vec::new() };
    let flow = ControlFlow::of(method.code, stated.iter().map(|(offset, _)| *offset), &mut budget)?;

    let (mut entries, mut pending) = (vec![None; flow.blocks.len()], BTreeSet::new());
    for (offset, frame) in stated {
        entries[flow.block_at(offset)] = Some(State::outside_subroutines(frame));
        pending.insert(flow.block_at(offset));
    }
    let mut propagation = Propagation {
        blocks: &flow.blocks,
        interpreter: Interpreter::new(method, budget)?,
        is_stated: uses_stack_map.then(|| entries.iter().map(Option::is_some).collect()),
        entries,
        pending,
        subroutines: BTreeMap::new(),
    };
    propagation.continue_at(0, &first)?;
    while let Some(block) = propagation.pending.pop_first() {
        propagation.run(block)?;
    }
    let Propagation { entries, interpreter, .. } = propagation;
    let entry_frames = entries.into_iter().map(|entry| Some(entry?.frame)).collect();
    Ok(Analysis { method, flow, entry_frames, assumptions: interpreter.assumptions })
}

impl<'a> Propagation<'a, '_> {
    fn fault(&self, cause: &'static str) -> Error {
        Error::at(self.interpreter.offset)(cause)
    }

    fn run(&mut self, position: usize) -> Result<()> {
        let Some(mut state) = self.entries[position].clone() else { return Ok(()) };
        let (block, code) = (&self.blocks[position], self.interpreter.method.code);
        let instructions = &code.bytecode.instructions[block.instructions.clone()];
        let mut are_locals_new = true;
        for instruction in instructions {
            self.interpreter.offset = instruction.at;
            if are_locals_new {
                self.enter_handlers(block, &state)?;
            }
            self.interpreter.execute(instruction, &mut state.frame)?;
            are_locals_new = instruction.opcode == Opcode::InvokeSpecial;
            if let (true, Operand::Local(slot)) =
                (instruction.opcode.stores_local(), instruction.operand)
            {
                let slot = usize::from(slot);
                self.interpreter.budget.charge(state.running.size())?;
                state.running.note_writes(slot..slot + state.frame.locals.get(slot).slots());
                are_locals_new = true;
            }
        }
        let last = &instructions[instructions.len() - 1];
        if matches!(last.opcode.flow(), Flow::Jsr | Flow::Ret) {
            return self.call_or_return(position, last, state);
        }
        block.targets.iter().try_for_each(|&target| self.jump_to(target, &state))?;
        if block.falls_through { self.continue_at(position + 1, &state) } else { Ok(()) }
    }

    fn enter_handlers(&mut self, block: &Block, state: &State<'a>) -> Result<()> {
        let Method { class, code, .. } = self.interpreter.method;
        for catch in &block.catches {
            let throwable = Type::class(THROWABLE);
            let caught = match class.pool.name(code.exception_table[catch.row].catch_type) {
                [] => throwable.clone(),
                name => Type::named(name).map_err(|cause| self.fault(cause))?,
            };
            let offset = self.interpreter.offset;
            // A fault of the catch type belongs to the handler, which is outside the `try`.
            self.interpreter.offset = self.blocks[catch.handler].offset;
            self.interpreter.assign(&caught, &throwable).map_err(|cause| self.fault(cause))?;
            let mut frame = state.frame.without_stack();
            frame.push(caught);
            self.jump_to(catch.handler, &State { frame, running: state.running.clone() })?;
            self.interpreter.offset = offset;
        }
        Ok(())
    }

    /// Follows a `jsr` or `ret`, and resumes after each call whose two ends are now known.
    fn call_or_return(&mut self, block: usize, last: &Instruction, state: State<'a>) -> Result<()> {
        if self.is_stated.is_some() {
            return Err(self.fault("a method with a stack map has a subroutine"));
        }
        let address = match last.operand {
            Operand::Local(slot) => Some(state.frame.locals.get(slot.into())),
            _ => state.frame.peek(0),
        };
        let Some(&Type::ReturnAddress(offset)) = address else { return Ok(()) };
        let mut subroutine = self.subroutines.remove(&offset).unwrap_or_default();
        let mut resume = |call: usize, at_jsr: &State<'a>, at_ret: &State<'a>| {
            self.interpreter.budget.charge(at_ret.size())?;
            let after = at_jsr.after_call(offset, at_ret).map_err(|cause| self.fault(cause))?;
            self.continue_at(call + 1, &after)
        };
        if last.opcode.flow() == Flow::Ret {
            subroutine.calls.iter().try_for_each(|(&call, at_jsr)| resume(call, at_jsr, &state))?;
            subroutine.returns.insert(block, state);
        } else {
            subroutine.returns.values().try_for_each(|at_ret| resume(block, &state, at_ret))?;
            let mut inside = state.clone();
            inside.running.enter(offset).map_err(|cause| self.fault(cause))?;
            self.jump_to(self.blocks[block].targets[0], &inside)?;
            subroutine.calls.insert(block, state);
        }
        self.subroutines.insert(offset, subroutine);
        Ok(())
    }

    fn jump_to(&mut self, block: usize, state: &State<'a>) -> Result<()> {
        if self.is_stated.as_ref().is_some_and(|is_stated| !is_stated[block]) {
            return Err(self.fault("the stack map has no frame for the target of a jump"));
        }
        self.continue_at(block, state)
    }

    fn continue_at(&mut self, block: usize, state: &State<'a>) -> Result<()> {
        let Some(entry) = self.entries.get_mut(block) else {
            return Err(self.fault("execution runs past the end of the code"));
        };
        let budget = &mut self.interpreter.budget;
        budget.charge(state.size() + entry.as_ref().map_or(0, State::size))?;
        match entry {
            Some(stated) if self.is_stated.is_some() => {
                return check_against(&stated.frame, &state.frame, &mut self.interpreter);
            }
            Some(known) => {
                let has_changed =
                    known.frame.merge(&state.frame, self.blocks[block].offset, budget)?;
                if !(known.running.merge(&state.running) | has_changed) {
                    return Ok(());
                }
            }
            None => *entry = Some(state.clone()),
        }
        self.pending.insert(block);
        Ok(())
    }
}

/// Checks that a frame can be used as the one that the stack map states.
fn check_against<'a>(
    stated: &Frame<'a>,
    frame: &Frame<'a>,
    interpreter: &mut Interpreter<'a>,
) -> Result<()> {
    let fault = Error::at(interpreter.offset);
    if (stated.stack().len(), stated.depth()) != (frame.stack().len(), frame.depth()) {
        return Err(fault(STACK_MISMATCH));
    } else if frame.is_this_uninitialized && !stated.is_this_uninitialized {
        return Err(fault("a frame forgets that no constructor has been called"));
    }
    let locals = stated.locals.not_shared_with(&frame.locals);
    let locals = locals.map(|(slot, target)| (frame.locals.get(slot), target));
    for (value, target) in locals.chain(frame.stack().iter().zip(stated.stack())) {
        interpreter.budget.charge(1)?;
        interpreter.assign(value, target).map_err(&fault)?;
    }
    Ok(())
}
