//! The instructions that can run, as a graph. A subroutine is copied for each `jsr` that calls it.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Task;
use super::exception_table::{covering_rows, position_at, without_monitor_aliases};
use crate::analysis::{self, Analysis};

use crate::classfile::code::{Code, Handler};
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::{Flow, Opcode};
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::Line;
use crate::decompile::types::Type;

/// The first node is the start of the method.
pub struct Graph<'a> {
    pub nodes: Vec<Node<'a>>,
    pub regions: Vec<Region>,
}

#[derive(Clone)]
pub struct Node<'a> {
    pub role: Role<'a>,
    /// A branch lists the next instruction first, and a switch its default.
    pub next: SmallVec<[usize; 2]>,
    pub region: Option<usize>,
    /// Sorts the nodes as the code has them, with each copy of a subroutine at its call.
    pub place: (u16, u32),
    pub line: Line,
    /// Whether the table of lines has a row for it, as for the start of each statement on a new line.
    pub starts_line: bool,
    /// Whether it calls an accessor for a record pattern.
    pub is_accessor: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role<'a> {
    Instruction(&'a Instruction),
    /// Pushes an exception of one of these types. With none, it catches everything.
    Catch(&'a [Type<'a>]),
    /// Does nothing. It stands before the method, and before a `try` that has a `finally`.
    Entry,
    FinallyStart,
    /// The call that closes a resource, in place of a whole `finally` clause.
    Close(&'a Instruction),
    FinallyEnd,
}

/// The nodes that have one list of handlers: this one first, and then those of `outer`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Region {
    pub handler: usize,
    pub outer: Option<usize>,
}

impl<'a> Node<'a> {
    pub fn instruction(&self) -> Option<&'a Instruction> {
        if let Role::Instruction(instruction) | Role::Close(instruction) = self.role {
            Some(instruction)
        } else {
            None
        }
    }

    pub fn is(&self, mnemonic: &str) -> bool {
        self.instruction().is_some_and(|it| it.opcode.mnemonic() == mnemonic)
    }

    pub fn can_throw(&self) -> bool {
        self.instruction().is_some_and(|it| can_throw(it.opcode))
    }
}

fn can_throw(opcode: Opcode) -> bool {
    use Opcode::*;
    let is_in = |first: Opcode, last: Opcode| (first.byte()..=last.byte()).contains(&opcode.byte());
    is_in(Iaload, Saload)
        || is_in(Iastore, Sastore)
        || is_in(GetStatic, MultiANewArray)
        || matches!(opcode, Idiv | Ldiv | Irem | Lrem)
}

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
            pending: Vec::new(),
        };
        builder.graph.add(Role::Entry, None, (0, 0));
        let first = builder.node(None, 0, None);
        builder.graph.nodes[0].next.push(first);
        while let Some((node, call, position)) = builder.pending.pop() {
            builder.link(node, call, position)?;
        }
        Ok(builder.graph)
    }

    pub fn add(&mut self, role: Role<'a>, region: Option<usize>, place: (u16, u32)) -> usize {
        self.nodes.push(Node {
            role,
            next: SmallVec::new(),
            region,
            place,
            line: Line::default(),
            starts_line: false,
            is_accessor: false,
        });
        self.nodes.len() - 1
    }

    /// A region, and those around it.
    pub fn outwards(&self, region: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(region, |&region| self.regions[region].outer)
    }

    pub fn handlers(&self, node: usize) -> impl Iterator<Item = usize> {
        self.outwards(self.nodes[node].region).map(|region| self.regions[region].handler)
    }

    /// The first node from here on that does something.
    pub fn skip_jumps(&self, node: usize) -> usize {
        let is_idle = |node: &Node| node.is("goto") || node.is("nop");
        let path = std::iter::successors(Some(node), |&it| {
            is_idle(&self.nodes[it]).then(|| self.nodes[it].next[0])
        });
        // The jumps may lead in a circle.
        path.take(64).last().unwrap_or(node)
    }

    /// The nodes from `first` on, if they have these mnemonics. A branch is not taken.
    pub fn run<const N: usize>(&self, first: usize, mnemonics: [&str; N]) -> Option<[usize; N]> {
        let (mut nodes, mut next) = ([0; N], Some(first));
        for (node, mnemonic) in nodes.iter_mut().zip(mnemonics) {
            *node = Some(self.skip_jumps(next?)).filter(|&it| self.nodes[it].is(mnemonic))?;
            next = self.nodes[*node].next.first().copied();
        }
        Some(nodes)
    }

    /// The nodes that can run, in the order of the code.
    pub fn reachable(&self) -> Vec<usize> {
        let (mut is_seen, mut is_region_seen) =
            (vec![false; self.nodes.len()], vec![false; self.regions.len()]);
        let mut pending = vec![0];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_seen[node], true) {
                pending.extend(&self.nodes[node].next);
                let regions = self.outwards(self.nodes[node].region);
                let unseen =
                    regions.take_while(|&it| !std::mem::replace(&mut is_region_seen[it], true));
                pending.extend(unseen.map(|region| self.regions[region].handler));
            }
        }
        let mut found = Vec::with_capacity(self.nodes.len());
        found.extend((0..self.nodes.len()).filter(|&node| is_seen[node]));
        found[1..].sort_by_key(|&node| self.nodes[node].place);
        found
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
type Key = (Option<usize>, usize, Option<SmallVec<[u16; 1]>>);

struct Builder<'a, 't> {
    task: &'t Task<'a, 't>,
    code: &'a Code,
    graph: Graph<'a>,
    covering: Vec<SmallVec<[&'a Handler; 2]>>,
    instructions: Vec<&'a Instruction>,
    lines: Vec<(Line, bool)>,
    addresses: Vec<ReturnAddresses>,
    calls: Vec<Call>,
    outside_subroutines: Vec<Option<usize>>,
    known: HashMap<Key, usize>,
    regions: HashMap<Region, usize>,
    pending: Vec<(usize, Option<usize>, usize)>,
}

impl<'a> Builder<'a, '_> {
    fn running(&self, call: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(call, |&call| self.calls[call].caller)
    }

    fn node(
        &mut self,
        call: Option<usize>,
        position: usize,
        caught: Option<SmallVec<[u16; 1]>>,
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
        self.task
            .budget
            .charge(if call.is_some() { 200 } else { 1 } + 4 * self.covering[position].len())?;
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
        let (mut call, mut next) = (call, SmallVec::<[usize; 2]>::new());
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
        self.covering[position].first()?;
        let mut handlers = SmallVec::<[usize; 4]>::new();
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
fn lines_of(code: &Code) -> Vec<(Line, bool)> {
    let mut lines = vec![(Line::default(), false); code.bytecode.instructions.len()];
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
