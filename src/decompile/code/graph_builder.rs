//! Makes the graph of a method's code. A subroutine is copied for each `jsr` that calls it.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::exception_table::{covering_rows, position_at, without_monitor_aliases};
use super::graph::{Graph, Region, Role};
use super::{Table, Task, filled};
use crate::analysis::{self, Analysis};
use crate::classfile::code::{Code, Handler};
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::{Flow, Opcode};
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::Line;

impl<'a> Graph<'a> {
    pub fn of(task: &Task<'a, '_>, analysis: &Analysis<'a>) -> Result<Self> {
        let code = task.method.code;
        let instructions = without_monitor_aliases(code);
        let mut builder = Builder {
            task,
            code,
            graph: Self {
                nodes: Vec::with_capacity(code.bytecode.instructions.len() + 4),
                regions: Vec::new(),
            },
            covering: covering_rows(code, &instructions, task)?,
            instructions,
            lines: lines_of(code),
            addresses: return_addresses(code, analysis, task)?,
            calls: Vec::new(),
            outside_subroutines: vec![None; code.bytecode.instructions.len()],
            known: HashMap::default(),
            regions: HashMap::default(),
            pending: SmallVec::new(),
        };
        builder.graph.add(Role::Entry, None, (0, 0));
        let first = builder.node(None, 0, None);
        builder.graph.nodes[0].next.push(first);
        while let Some((node, call, position)) = builder.pending.pop() {
            builder.link(node, call, position)?;
        }
        Ok(builder.graph)
    }
}

/// A subroutine that is running.
#[derive(Clone, Copy, PartialEq)]
struct Call {
    subroutine: u16,
    /// The position of the `jsr`.
    site: usize,
    caller: Option<usize>,
    /// The offset of the outermost `jsr`.
    first_offset: u16,
}

/// A call, the position of an instruction, and the types that are caught there if it is a handler.
type Key = (Option<usize>, usize, Option<SmallVec<u16, 1>>);

struct Builder<'a, 't> {
    task: &'t Task<'a, 't>,
    code: &'a Code,
    graph: Graph<'a>,
    covering: Vec<SmallVec<&'a Handler, 2>>,
    instructions: Vec<&'a Instruction>,
    lines: Table<(Line, bool)>,
    addresses: Vec<ReturnAddresses>,
    calls: Vec<Call>,
    outside_subroutines: Vec<Option<usize>>,
    known: HashMap<Key, usize>,
    regions: HashMap<Region, usize>,
    pending: SmallVec<(usize, Option<usize>, usize), 4>,
}

impl<'a> Builder<'a, '_> {
    fn running(&self, call: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(call, |&call| self.calls[call].caller)
    }

    fn node(
        &mut self,
        call: Option<usize>,
        position: usize,
        caught: Option<SmallVec<u16, 1>>,
    ) -> usize {
        // A subroutine whose return address is lost has been left by a jump or an exception.
        let is_kept = |&call: &usize| {
            self.addresses[position].iter().any(|it| it.1 == self.calls[call].subroutine)
        };
        let key = (self.running(call).find(is_kept), position, caught);
        let (call, is_plain) = (key.0, key.0.is_none() && key.2.is_none());
        if let Some(known) = if is_plain {
            self.outside_subroutines[position]
        } else {
            self.known.get(&key).copied()
        } {
            return known;
        }
        let (types, pool) = (self.task.types, &self.task.method.class.pool);
        let (instruction, offset) =
            (self.instructions[position], self.code.bytecode.instructions[position].at);
        let role = key.2.as_ref().map_or(Role::Instruction(instruction), |caught| {
            let classes = caught.iter().map(|&index| types.of_class_entry(pool.name(index)));
            Role::Catch(if caught.contains(&0) { &[] } else { types.list(classes) })
        });
        // The gaps leave room for what goes before an instruction.
        let within =
            (call.map_or(0, |_| u32::from(offset) + 1) + 1) * 4 - 2 * u32::from(key.2.is_some());
        let node = self.graph.add(
            role,
            None,
            (call.map_or(offset, |it| self.calls[it].first_offset), within),
        );
        let added = &mut self.graph.nodes[node];
        (added.line, added.starts_line) = self.lines[position];
        if is_plain {
            self.outside_subroutines[position] = Some(node)
        } else {
            _ = self.known.insert(key, node)
        }
        self.pending.push((node, call, position));
        node
    }

    fn link(&mut self, node: usize, call: Option<usize>, position: usize) -> Result<()> {
        let handlers = self.covering.get(position).map_or(0, SmallVec::len);
        self.task.budget.charge(if call.is_some() { 200 } else { 1 } + 4 * handlers)?;
        let code = self.code;
        // A `jsr` is the first instruction of its copy of the subroutine.
        let covered = match code.bytecode.instructions[position] {
            Instruction {
                opcode: Opcode::Jsr | Opcode::JsrW,
                operand: Operand::Target(target),
                ..
            } => position_at(code, target),
            _ => position,
        };
        self.graph.nodes[node].region = self.region(call, covered);
        let Some(instruction) = self.graph.nodes[node].instruction() else {
            let next = self.node(call, position, None);
            self.graph.nodes[node].next.push(next);
            return Ok(());
        };
        let (mut call, mut next) = (call, SmallVec::<usize, 2>::new());
        match (instruction.opcode.flow(), instruction.operand) {
            (Flow::Next, _) => next.push(position + 1),
            (Flow::Branch, Operand::Target(target)) => {
                next.extend([position + 1, position_at(code, target)])
            }
            (Flow::Goto, Operand::Target(target)) => next.push(position_at(code, target)),
            (Flow::Switch, Operand::Switch(switch)) => {
                let switch = &code.bytecode.switches[usize::from(switch)];
                let targets =
                    [switch.default].into_iter().chain(switch.cases.iter().map(|it| it.1));
                next.extend(targets.map(|target| position_at(code, target)));
            }
            (Flow::Jsr, Operand::Target(subroutine)) => {
                let first_offset = call.map_or(instruction.at, |it| self.calls[it].first_offset);
                self.calls.push(Call { subroutine, site: position, caller: call, first_offset });
                call = Some(self.calls.len() - 1);
                next.push(position_at(code, subroutine));
            }
            (Flow::Ret, Operand::Local(slot)) => {
                let mut running = self.running(call).map(|it| self.calls[it]);
                let ended = running
                    .find(|it| self.addresses[position].contains(&(Some(slot), it.subroutine)));
                let ended = ended.ok_or(Failure::Inexpressible("a subroutine returns twice"))?;
                call = ended.caller;
                next.push(ended.site + 1);
            }
            _ => {}
        }
        next.iter_mut().for_each(|it| *it = self.node(call, *it, None));
        self.graph.nodes[node].next = next;
        Ok(())
    }

    fn region(&mut self, call: Option<usize>, position: usize) -> Option<usize> {
        self.covering.get(position)?.first()?;
        let mut handlers = SmallVec::<usize, 4>::new();
        for rows in self.covering[position].clone().chunk_by(|a, b| a.handler_pc == b.handler_pc) {
            let caught = rows.iter().map(|row| row.catch_type.0).collect();
            let handler = self.node(call, position_at(self.code, rows[0].handler_pc), Some(caught));
            handlers.extend((!handlers.contains(&handler)).then_some(handler));
        }
        handlers.into_iter().rev().fold(None, |outer, handler| {
            let region = Region { handler, outer };
            Some(*self.regions.entry(region).or_insert_with(|| {
                self.graph.regions.push(region);
                self.graph.regions.len() - 1
            }))
        })
    }
}

/// For each instruction, its line and whether that starts there.
fn lines_of(code: &Code) -> Table<(Line, bool)> {
    let mut lines = filled((Line::default(), false), code.bytecode.instructions.len());
    for row in code.line_numbers() {
        if let Some(line) = lines.get_mut(position_at(code, row.start_pc)) {
            *line = (Line::new(row.line), true);
        }
    }
    for position in 1..lines.len() {
        if !lines[position].1 {
            lines[position].0 = lines[position - 1].0;
        }
    }
    lines
}

/// The subroutines to which a `ret` could still refer at one instruction, each after the slot of its
/// return address unless that is on the stack.
type ReturnAddresses = Vec<(Option<u16>, u16)>;

fn return_addresses(code: &Code, analysis: &Analysis, task: &Task) -> Result<Vec<ReturnAddresses>> {
    let instructions = &code.bytecode.instructions;
    if !instructions.iter().any(|it| it.opcode.flow() == Flow::Jsr) {
        return Ok(Vec::new());
    }
    task.budget.charge(
        instructions.len() * (usize::from(code.max_locals) + usize::from(code.max_stack)),
    )?;
    let mut addresses = vec![Vec::new(); instructions.len()];
    analysis.for_each_instruction(|instruction, frame| {
        let locals = (0..code.max_locals).map(|slot| (Some(slot), frame.locals.get(slot.into())));
        for (slot, value) in locals.chain(frame.stack().iter().map(|value| (None, value))) {
            if let analysis::Type::ReturnAddress(subroutine) = *value {
                addresses[position_at(code, instruction.at)].push((slot, subroutine));
            }
        }
    })?;
    Ok(addresses)
}
