//! The instructions that can run, as a graph.

use smallvec::SmallVec;

use super::{Table, filled};
use crate::classfile::instruction::Instruction;
use crate::classfile::opcode::Opcode;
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
    pub next: SmallVec<usize, 2>,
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
    pub fn reachable(&self) -> Table<usize> {
        let mut is_seen = filled(false, self.nodes.len());
        let mut is_region_seen = filled(false, self.regions.len());
        let mut pending = Table::from([0]);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut is_seen[node], true) {
                self.nodes[node].next.iter().for_each(|&next| pending.push(next));
                let regions = self.outwards(self.nodes[node].region);
                let unseen =
                    regions.take_while(|&it| !std::mem::replace(&mut is_region_seen[it], true));
                pending.extend(unseen.map(|region| self.regions[region].handler));
            }
        }
        let mut found = Table::with_capacity(self.nodes.len());
        found.extend((0..self.nodes.len()).filter(|&node| is_seen[node]));
        found[1..].sort_by_key(|&node| self.nodes[node].place);
        found
    }
}
