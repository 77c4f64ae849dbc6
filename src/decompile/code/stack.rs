//! Runs each block on a stack of expressions. Whatever waits on the stack while a statement runs, or
//! while control moves to another block, goes into a temporary first. So nothing changes its order.

use smallvec::SmallVec;

use super::blocks::{Block, Blocks};
use super::graph::{Graph, Role};
use super::variables::Locals;
use super::{Task, filled};
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::{Body, Expression, Kind, Line, Origin, Statement, Variable};

#[derive(Clone, Default)]
pub(super) struct State<'a> {
    pub stack: Vec<Expression<'a>>,
    /// The variables that hold an object whose constructor has yet to run, each with its `new`.
    pub uninitialized: Vec<(&'a Variable<'a>, usize)>,
}

pub(super) struct Machine<'a, 't> {
    pub task: &'t Task<'a, 't>,
    pub graph: &'t Graph<'a>,
    pub locals: Locals<'a>,
    pub state: State<'a>,
    pub statements: Body<'a>,
    /// The nodes of the block that have not run yet.
    pub rest: &'t [usize],
    /// That of the instruction that runs.
    pub line: Line,
    /// The stack has only settled values up to here.
    settled: usize,
}

pub fn translate<'a>(
    graph: &Graph<'a>,
    mut locals: Locals<'a>,
    task: &Task<'a, '_>,
    blocks: &mut Blocks<'a>,
) -> Result<()> {
    let order = blocks.reverse_postorder();
    let nodes: Vec<_> =
        blocks.all.iter_mut().map(|block| std::mem::take(&mut block.nodes)).collect();
    let (mut ranks, mut predecessors) =
        (filled(0, nodes.len()), vec![SmallVec::<_, 2>::new(); nodes.len()]);
    for (rank, &block) in order.iter().enumerate() {
        ranks[block] = rank;
        for &next in &blocks.all[block].successors {
            if predecessors[next].last() != Some(&block) {
                predecessors[next].push(block);
            }
        }
    }
    let (statements, state) = (std::mem::take(&mut locals.prologue), State::default());
    let mut machine = Machine {
        task,
        graph,
        locals,
        state,
        statements,
        rest: &[],
        line: Line::default(),
        settled: 0,
    };
    let mut ends = vec![State::default(); nodes.len()];
    let mut loop_starts = Vec::new();
    for &block in &order {
        let (earlier, later) = predecessors[block]
            .split_at(predecessors[block].partition_point(|&it| ranks[it] < ranks[block]));
        machine.state = machine.merge(earlier, !later.is_empty(), &ends, blocks)?;
        if !later.is_empty() && !machine.state.stack.is_empty() {
            loop_starts.push((block, later, machine.state.stack.clone()));
        }
        if let Role::Catch(types) = graph.nodes[nodes[block][0]].role {
            let caught = if let [only] = types { *only } else { task.types.throwable() };
            let exception = Variable::new(task.types, Origin::Temporary, caught);
            exception.is_type_stated.set(true);
            task.budget.charge(blocks.tries.len())?;
            let handlers = blocks.tries.iter_mut().flat_map(|it| &mut it.handlers);
            handlers.filter(|it| it.block == block).for_each(|it| it.exception = Some(exception));
            machine.state.stack.push(Expression::of(exception));
        }
        (machine.rest, machine.settled) = (&nodes[block], 0);
        while let Some(&node) = machine.rest.split_off_first() {
            machine.line = graph.nodes[node].line;
            machine.execute(node, &mut blocks.all[block].successors)?;
        }
        machine.settle();
        blocks.all[block].line = machine.line;
        blocks.all[block].statements = std::mem::take(&mut machine.statements);
        ends[block] = std::mem::take(&mut machine.state);
    }
    for (start, latches, wanted) in loop_starts {
        for &latch in latches {
            task.budget.charge(8 * wanted.len())?;
            let is_fixed =
                |value: &Expression| task.expects_javac || matches!(value.kind, Kind::This(_));
            if wanted
                .iter()
                .zip(&ends[latch].stack)
                .any(|(wanted, brought)| is_fixed(wanted) && wanted != brought)
            {
                return Err(Failure::Inexpressible("a loop replaces `this` on the stack"));
            }
            machine.close_loop(latch, start, &ends[latch].stack, &wanted, blocks);
        }
    }
    Ok(())
}

impl<'a> Machine<'a, '_> {
    /// Where the paths to a block bring different values, each assigns its own to one temporary.
    fn merge(
        &self,
        earlier: &[usize],
        is_loop: bool,
        ends: &[State<'a>],
        blocks: &mut Blocks<'a>,
    ) -> Result<State<'a>> {
        let mut merged = earlier.first().map_or_default(|&first| ends[first].clone());
        self.task
            .budget
            .charge(4 * earlier.len() * (merged.stack.len() + merged.uninitialized.len()))?;
        for (depth, value) in merged.stack.iter_mut().enumerate() {
            // A switch expression may loop while values wait on the stack, but does not touch them.
            // No variable could have the type of an anonymous class.
            let is_unnameable = matches!(value.kind, Kind::This(class) if class.is_anonymous());
            let agree = (!is_loop || self.task.expects_javac || is_unnameable)
                && earlier.iter().all(|&it| ends[it].stack.get(depth) == Some(value));
            if agree || matches!(value.kind, Kind::Uninitialized(_)) {
                continue;
            }
            let temporary = self.temporary(value);
            for &predecessor in earlier {
                let block = &mut blocks.all[predecessor];
                let before_branch = block.statements.len()
                    - usize::from(block.statements.last().is_some_and(Statement::is_choice));
                let brought =
                    ends[predecessor].stack.get(depth).ok_or(Failure::ScatteredFinally)?;
                block
                    .statements
                    .insert(before_branch, Statement::assign(temporary, brought.clone()));
            }
            *value = Expression::of(temporary);
        }
        Ok(merged)
    }

    /// The values for the next round may be those of this round in another order, so all are read
    /// before any is assigned, in a block of their own.
    fn close_loop(
        &self,
        latch: usize,
        start: usize,
        brought: &[Expression<'a>],
        wanted: &[Expression<'a>],
        blocks: &mut Blocks<'a>,
    ) {
        if brought == wanted {
            return;
        }
        let changes = wanted.iter().zip(brought).filter(|(wanted, brought)| wanted != brought);
        let copies: Vec<_> = changes
            .filter_map(|(wanted, brought)| {
                Some((wanted.variable()?, self.temporary(brought), brought))
            })
            .collect();
        let reads =
            copies.iter().map(|(_, copy, brought)| Statement::assign(copy, (*brought).clone()));
        let writes = copies
            .iter()
            .rev()
            .map(|(wanted, copy, _)| Statement::assign(wanted, Expression::of(copy)));
        let (position, statements) = (blocks.all.len(), reads.chain(writes).collect());
        let is_in_both = |&it: &usize| blocks.try_at(start, blocks.tries[it].depth) == Some(it);
        let within = blocks.outwards(blocks.all[latch].within).find(is_in_both);
        blocks.all.push(Block {
            statements,
            successors: [start].into_iter().collect(),
            within,
            ..Block::default()
        });
        blocks.all[latch]
            .successors
            .iter_mut()
            .filter(|it| **it == start)
            .for_each(|it| *it = position);
    }

    fn temporary(&self, value: &Expression<'a>) -> &'a Variable<'a> {
        Variable::new(self.task.types, Origin::Temporary, value.java_type)
    }

    /// Assigns a value to a new variable, and gives that. The stack must be settled.
    pub fn store(&mut self, value: Expression<'a>, origin: Origin) -> Expression<'a> {
        let variable = Variable::new(self.task.types, origin, value.java_type);
        self.statements.push(Statement::assign(variable, value));
        Expression::of(variable)
    }

    /// Evaluates all that waits on the stack, so that no statement can change it.
    pub fn settle(&mut self) {
        for depth in self.settled..self.state.stack.len() {
            let value = &self.state.stack[depth];
            if !value.is_plain_value() || value.variable().is_some_and(|it| it.writes.get() > 1) {
                let value = self.state.stack[depth].take();
                self.state.stack[depth] = self.store(value, Origin::Temporary);
            }
        }
        self.settled = self.state.stack.len();
    }

    pub fn emit(&mut self, statement: Statement<'a>) {
        self.settle();
        self.statements.push(Statement { line: self.line, ..statement });
    }

    /// Evaluates a value that nothing uses.
    pub fn discard(&mut self, value: Expression<'a>) {
        if !value.is_plain_value() {
            self.settle();
            self.store(value, Origin::Temporary);
        }
    }

    pub fn push(&mut self, value: Expression<'a>) {
        self.state.stack.push(Expression { line: self.line, ..value });
    }

    /// The verifier has seen that the value is there.
    pub fn pop(&mut self) -> Expression<'a> {
        let value = self.state.stack.pop().unwrap_or_else(Expression::null);
        self.settled = self.settled.min(self.state.stack.len());
        value
    }

    /// The top values, the deepest first.
    pub fn pop_many(&mut self, count: usize) -> Vec<Expression<'a>> {
        let left = self.state.stack.len().saturating_sub(count);
        self.settled = self.settled.min(left);
        self.state.stack.split_off(left)
    }

    /// Does a `pop`, `dup` or `swap`, whose lists count slots.
    pub fn shuffle(&mut self, pops: u8, pushes: &[u8]) {
        if !pushes.is_empty() {
            self.settle();
        }
        let (mut slot, mut popped) = (pops, Vec::new());
        while slot > 0 {
            let value = self.pop();
            slot = slot.saturating_sub(1 + u8::from(value.java_type.is_wide()));
            popped.push((slot, value));
        }
        for (slot, value) in popped.iter_mut().rev() {
            let is_held = matches!(value.kind, Kind::Uninitialized(_))
                || value.variable().is_some_and(Variable::is_temporary);
            match pushes.iter().filter(|it| *it == slot).count() {
                0 => self.discard(value.take()),
                // A temporary that is read twice is how `fold` knows `this.count += 1`.
                2.. if !is_held => *value = self.store(value.take(), Origin::Temporary),
                _ => {}
            }
        }
        for slot in pushes {
            self.state.stack.extend(popped.iter().find(|it| it.0 == *slot).map(|it| it.1.clone()));
        }
    }

    /// Gives the object of a `new` to all that hold it.
    pub fn initialize(&mut self, new: usize, mut object: Expression<'a>) -> Result<()> {
        self.task.budget.charge(self.state.stack.len() / 16)?;
        let is_object = |value: &Expression| value.kind == Kind::Uninitialized(new);
        let holders: Vec<_> = self.state.uninitialized.extract_if(.., |it| it.1 == new).collect();
        let first = self.state.stack.iter().position(is_object);
        if holders.is_empty() && first.is_some_and(|it| it + 1 == self.state.stack.len()) {
            self.pop();
            self.push(object);
            return Ok(());
        }
        self.settle();
        object = self.store(object, Origin::Temporary);
        self.state.stack.iter_mut().filter(|it| is_object(it)).for_each(|it| *it = object.clone());
        self.statements
            .extend(holders.into_iter().map(|it| Statement::assign(it.0, object.clone())));
        Ok(())
    }
}
