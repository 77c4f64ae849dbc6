//! Puts the blocks in an order that Java can nest: every jump goes forward or to the start of a loop,
//! and a loop is entered only at its start. As far as that allows, it keeps each `try` together and
//! before its handlers, and otherwise keeps the order of the code.

use std::collections::BTreeSet;

use super::blocks::{Block, Blocks};
use super::{Task, filled};
use crate::decompile::failure::{Budget, Failure, Result};
use crate::decompile::syntax::{CaseLabel, Expression, Form, Label, Origin, Statement, Variable};
use crate::decompile::types::Type;

/// Tells whether it had to add a dispatch loop.
pub fn arrange<'a>(blocks: &mut Blocks<'a>, task: &Task<'a, '_>) -> Result<bool> {
    let natural = order_of(blocks, task.budget)?;
    let has_dispatch = natural.is_none();
    if has_dispatch {
        add_dispatch(blocks, task)?;
    }
    let order = if has_dispatch { order_of(blocks, task.budget)? } else { natural };
    blocks.renumber(&order.ok_or(Failure::Inexpressible("its loops cannot be nested"))?);
    Ok(has_dispatch)
}

/// What the next block should be part of.
#[derive(Clone, Copy)]
enum Scope {
    /// A `try`, and the position at which it starts.
    Try(usize, usize),
    /// The clause that starts with this block.
    Handler(usize),
}

/// A jump closes a loop if it does not lead to a higher rank.
fn ranks(blocks: &Blocks) -> Vec<Option<usize>> {
    let mut ranks = vec![None; blocks.all.len()];
    blocks
        .reverse_postorder()
        .into_iter()
        .enumerate()
        .for_each(|(rank, block)| ranks[block] = Some(rank));
    ranks
}

/// `None` if a loop can be entered at more than one block.
fn order_of(blocks: &Blocks, budget: &Budget) -> Result<Option<Vec<usize>>> {
    let (ranks, count) = (ranks(blocks), blocks.all.len());
    // For each block, the jumps to it from blocks that have no position yet.
    let (mut forward, mut backward) = (filled(0, count), filled(0, count));
    for block in (0..count).filter(|&it| ranks[it].is_some()) {
        for target in blocks.targets(block) {
            budget.charge(4)?;
            *if ranks[target] > ranks[block] {
                &mut forward[target]
            } else {
                &mut backward[target]
            } += 1;
        }
    }
    let (mut positions, mut first_entries) = (vec![None; count], vec![usize::MAX; count]);
    let (mut order, mut ready) = (Vec::with_capacity(count), BTreeSet::from([0]));
    let (mut loops, mut scopes) = (Vec::<usize>::new(), Vec::new());
    while !ready.is_empty() {
        while loops.pop_if(|start| backward[*start] == 0).is_some() {}
        let is_entered_from =
            |block: usize, start: Option<usize>| Some(first_entries[block]) >= start;
        let is_in = |block: usize, scope: &Scope| match *scope {
            Scope::Try(wanted, start) => {
                blocks.try_at(block, blocks.tries[wanted].depth) == Some(wanted)
                    && first_entries[block] >= start
            }
            Scope::Handler(first) if positions[first].is_none() => block == first,
            Scope::Handler(first) => block > first && is_entered_from(block, positions[first]),
        };
        // The innermost `try` implies the others.
        let innermost_try = scopes.iter().rfind(|it| matches!(it, Scope::Try(..)));
        let fits = |&block: &usize| {
            is_entered_from(block, loops.last().and_then(|&it| positions[it]))
                && scopes.last().into_iter().chain(innermost_try).all(|it| is_in(block, it))
        };
        let found = ready.iter().copied().enumerate().find(|it| fits(&it.1));
        budget.charge(1 + found.map_or(ready.len(), |it| it.0))?;
        let Some((_, block)) = found else {
            match scopes.pop() {
                Some(Scope::Try(ended, _)) => scopes.extend(
                    blocks.tries[ended].handlers.iter().rev().map(|it| Scope::Handler(it.block)),
                ),
                Some(Scope::Handler(_)) => {}
                None => return Ok(None),
            }
            continue;
        };
        let (position, open) = (
            order.len(),
            innermost_try.map_or(0, |it| {
                if let Scope::Try(it, _) = it { blocks.tries[*it].depth } else { 0 }
            }),
        );
        let depths = open + 1..=blocks.depth(blocks.all[block].within);
        scopes.extend(
            depths.filter_map(|depth| Some(Scope::Try(blocks.try_at(block, depth)?, position))),
        );
        loops.extend((backward[block] > 0).then_some(block));
        ready.remove(&block);
        order.push(block);
        positions[block] = Some(position);
        for target in blocks.targets(block) {
            if ranks[target] <= ranks[block] {
                backward[target] -= 1;
                continue;
            }
            first_entries[target] = first_entries[target].min(position);
            forward[target] -= 1;
            ready.extend((forward[target] == 0).then_some(target));
        }
    }
    Ok(Some(order))
}

/// Leaves one loop, around everything. Each jump that closed a loop now sets a variable and goes to
/// a `switch` at the start of the method, which takes it from there.
fn add_dispatch<'a>(blocks: &mut Blocks<'a>, task: &Task<'a, '_>) -> Result<()> {
    if blocks.all.iter().any(|block| block.ends_finally) {
        return Err(Failure::ScatteredFinally);
    }
    let (ranks, count) = (ranks(blocks), blocks.all.len());
    let state = Variable::new(task.types, Origin::Local, Type::INT);
    state.is_type_stated.set(true);
    state.writes.set(2);
    let (start, dispatcher) = (count, count + 1);
    let mut targets = vec![0];
    let mut setter_of = |target: usize| {
        let number = targets.iter().position(|it| *it == target).unwrap_or(targets.len());
        targets.extend((number == targets.len()).then_some(target));
        dispatcher + number
    };
    for block in (0..count).filter(|&it| ranks[it].is_some()) {
        task.budget.charge(count / 8)?;
        let closes_loop = |target: usize| target < count && ranks[target] <= ranks[block];
        for within in blocks.outwards(blocks.all[block].within).collect::<Vec<_>>() {
            let handlers = blocks.tries[within].handlers.iter_mut().map(|it| &mut it.block);
            handlers.filter(|it| closes_loop(**it)).for_each(|it| *it = setter_of(*it));
        }
        blocks.all[block]
            .successors
            .iter_mut()
            .filter(|it| closes_loop(**it))
            .for_each(|it| *it = setter_of(*it));
    }
    let setter = |number: usize| Block {
        statements: vec![Statement::assign(state, Expression::int(number as i32))],
        successors: [dispatcher].into_iter().collect(),
        ..Block::default()
    };
    let labels = (0..targets.len() as i32)
        .map(|it| vec![if it == 0 { CaseLabel::Default } else { CaseLabel::Int(it) }]);
    let switch = Statement::new(Form::Switch(Label(0), labels.collect()), [Expression::of(state)]);
    blocks.all.extend([
        setter(0),
        Block { statements: vec![switch], successors: targets[..].into(), ..Block::default() },
    ]);
    blocks.all.extend((1..targets.len()).map(setter));
    let order: Vec<_> = [start, dispatcher]
        .into_iter()
        .chain(0..count)
        .chain(dispatcher + 1..blocks.all.len())
        .collect();
    blocks.renumber(&order);
    Ok(())
}
