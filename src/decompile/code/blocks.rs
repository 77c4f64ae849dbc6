//! Basic blocks, which hold first nodes and later statements.

use smallvec::SmallVec;

use super::graph::{Graph, Role};
use super::{Table, filled};
use crate::classfile::opcode::Opcode;
use crate::decompile::syntax::*;
use crate::decompile::types::Type;

/// The first block is the start of the method.
pub struct Blocks<'a> {
    pub all: Vec<Block<'a>>,
    pub tries: Vec<Try<'a>>,
}

#[derive(Default)]
pub struct Block<'a> {
    pub nodes: SmallVec<usize, 12>,
    /// With several successors, the last statement is an `if` or a `switch` that has no bodies yet.
    pub statements: Body<'a>,
    /// An `if` lists its `true` side first. A `switch` has one for each list of labels.
    pub successors: SmallVec<usize, 2>,
    /// The innermost `try` around it.
    pub within: Option<usize>,
    /// That of the jump with which it ends.
    pub line: Line,
    /// Whether its first instruction starts a line of the source.
    pub starts_line: bool,
    pub can_throw: bool,
    /// Whether it is the way into a `try` with a `finally`, which no jump may go around.
    pub is_entry: bool,
    pub ends_finally: bool,
}

#[derive(Clone)]
pub struct Try<'a> {
    pub handlers: Vec<Handler<'a>>,
    pub is_finally: bool,
    pub outer: Option<usize>,
    /// 1 for a `try` that is in no other.
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub struct Handler<'a> {
    /// With none, it catches everything.
    pub types: &'a [Type<'a>],
    pub exception: Option<&'a Variable<'a>>,
    pub block: usize,
}

impl<'a> Block<'a> {
    pub fn is_branch(&self) -> bool {
        self.statements.last().is_some_and(|last| last.form == Form::If)
    }

    /// For a block that ends in an `if` on a `boolean`: that value, and where control goes when it is
    /// true and when it is false.
    pub fn tested(&self) -> Option<(&Expression<'a>, [usize; 2])> {
        let condition = &self.statements.last().filter(|_| self.is_branch())?.expressions[0];
        let (Kind::Binary(operator), [value, zero]) = (&condition.kind, &condition.operands[..])
        else {
            return None;
        };
        let when_true = usize::from(*operator == Operator::Equal);
        (operator.is_equality() && zero.int_value() == Some(0))
            .then(|| (value, [self.successors[when_true], self.successors[1 - when_true]]))
    }

    /// For a block that ends in a `switch`: its selector, and the labels for each successor.
    pub fn switch(&self) -> Option<(&Expression<'a>, &[Vec<CaseLabel<'a>>])> {
        let Statement { form: Form::Switch(_, labels), expressions, .. } =
            self.statements.last()?
        else {
            return None;
        };
        Some((&expressions[0], labels))
    }

    /// Where its `switch` goes for a number.
    pub fn case_for(&self, key: i32) -> Option<usize> {
        let labels = self.switch()?.1;
        let find = |label| labels.iter().position(|group| group.contains(&label));
        find(CaseLabel::Int(key)).or_else(|| find(CaseLabel::Default)).map(|it| self.successors[it])
    }

    /// The variable and the number, if all that it does is to assign one to the other.
    pub fn assigned_number(&self) -> Option<(&'a Variable<'a>, i32)> {
        let ([only], [_]) = (&self.statements[..], &self.successors[..]) else { return None };
        only.definition().and_then(|(variable, value)| Some((variable, value.int_value()?)))
    }

    /// Whether it only passes control on.
    pub fn is_jump(&self) -> bool {
        self.statements.is_empty() && self.successors.len() == 1 && !self.is_entry
    }
}

impl<'a> Blocks<'a> {
    /// A `try`, and those around it.
    pub fn outwards(&self, within: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(within, |&it| self.tries[it].outer)
    }

    pub fn depth(&self, within: Option<usize>) -> usize {
        within.map_or(0, |it| self.tries[it].depth)
    }

    /// The `try` of this depth that is around a block.
    pub fn try_at(&self, block: usize, depth: usize) -> Option<usize> {
        let within = self.all[block].within;
        self.outwards(within).nth(self.depth(within).checked_sub(depth)?)
    }

    pub fn handlers(&self, block: usize) -> impl Iterator<Item = usize> {
        self.outwards(self.all[block].within)
            .flat_map(|it| &self.tries[it].handlers)
            .map(|it| it.block)
    }

    /// Where control can go from a block, by a jump or by an exception.
    pub fn targets(&self, block: usize) -> impl Iterator<Item = usize> {
        self.all[block].successors.iter().copied().chain(self.handlers(block))
    }

    /// The first block from here on that does something. Jumps may lead in a circle.
    pub fn skip_jumps(&self, block: usize) -> usize {
        let next = |&it: &usize| self.all[it].is_jump().then(|| self.all[it].successors[0]);
        std::iter::successors(Some(block), next).take(64).last().unwrap_or(block)
    }

    /// The blocks that can run. Each comes before its targets, except where a loop closes.
    pub fn reverse_postorder(&self) -> Table<usize> {
        let mut is_seen = filled(false, self.all.len());
        let mut order = Table::with_capacity(self.all.len());
        let mut path: SmallVec<_, 8> = [(0, self.targets(0))].into();
        while let Some((block, targets)) = path.last_mut() {
            match targets.find(|&target| !std::mem::replace(&mut is_seen[target], true)) {
                Some(target) => path.push((target, self.targets(target))),
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        order
    }

    pub fn remove_unreachable(&mut self) {
        let mut kept = self.reverse_postorder();
        kept.sort_unstable();
        self.renumber(&kept);
    }

    /// Keeps these blocks, in this order.
    pub fn renumber(&mut self, order: &[usize]) {
        if order.iter().copied().eq(0..self.all.len()) {
            return;
        }
        let mut positions = filled(0, self.all.len());
        order.iter().enumerate().for_each(|(position, &block)| positions[block] = position);
        self.all = order.iter().map(|&block| std::mem::take(&mut self.all[block])).collect();
        let successors = self.all.iter_mut().flat_map(|block| &mut block.successors);
        let handlers =
            self.tries.iter_mut().flat_map(|it| &mut it.handlers).map(|it| &mut it.block);
        successors.chain(handlers).for_each(|block| *block = positions[*block]);
    }
}

/// The blocks in the order of the code. Each handler has a `try` of its own as yet.
pub fn split<'a>(graph: &Graph<'a>) -> Blocks<'a> {
    let (nodes, mut entries) = (graph.reachable(), filled(0, graph.nodes.len()));
    nodes.iter().flat_map(|&node| &graph.nodes[node].next).for_each(|&next| entries[next] += 1);
    let (mut all, mut block_of) = (Vec::<Block>::new(), filled(0, graph.nodes.len()));
    let mut previous = None;
    for position in nodes {
        let node = &graph.nodes[position];
        let continues = previous.replace(node).is_some_and(|previous| {
            previous.next[..] == [position]
                && previous.instruction().is_none_or(|it| it.opcode != Opcode::LookupSwitch)
                && entries[position] == 1
                && previous.region == node.region
        });
        if !continues {
            all.push(Block {
                within: node.region,
                starts_line: node.starts_line,
                ..Block::default()
            });
        }
        block_of[position] = all.len() - 1;
        let block = &mut all[block_of[position]];
        block.nodes.push(position);

        block.can_throw |= node.can_throw();
        block.is_entry |= node.role == Role::Entry;
        block.ends_finally |= node.role == Role::FinallyEnd;
    }
    for block in &mut all {
        let last = &graph.nodes[block.nodes[block.nodes.len() - 1]];
        block.successors = last.next.iter().map(|&next| block_of[next]).collect();
    }
    let mut tries: Vec<Try> = Vec::with_capacity(graph.regions.len());
    for region in &graph.regions {
        let role = graph.nodes[region.handler].role;
        let types = if let Role::Catch(types) = role { types } else { &[] };
        tries.push(Try {
            handlers: vec![Handler { types, exception: None, block: block_of[region.handler] }],
            is_finally: role == Role::FinallyStart,
            outer: region.outer,
            depth: region.outer.map_or(1, |outer| tries[outer].depth + 1),
        });
    }
    Blocks { all, tries }
}
