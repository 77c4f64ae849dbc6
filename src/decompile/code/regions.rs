//! From the ranges of the exception table to the `try` statements that they came from.

use super::blocks::{Block, Blocks, Handler};
use crate::decompile::syntax::{Form, Statement};
use crate::decompile::types::{Type, Types};

/// A compiler leaves the `return` or the jump that ends a `try` out of its range. A block that
/// cannot throw may as well be inside, and belongs there if it comes before the handler.
pub fn adopt_exits(blocks: &mut Blocks) {
    if blocks.tries.is_empty() {
        return;
    }
    let mut predecessors = vec![Vec::new(); blocks.all.len()];
    for (position, block) in blocks.all.iter().enumerate() {
        block.successors.iter().for_each(|&next| predecessors[next].push(position));
    }
    for (position, earlier) in predecessors.iter().enumerate() {
        let block = &blocks.all[position];
        let Some(&first) =
            earlier.first().filter(|_| !block.can_throw && !block.is_entry && !block.ends_finally)
        else {
            continue;
        };
        let mut within = block.within;
        while let Some(inner) = blocks.try_at(first, blocks.depth(within) + 1) {
            let candidate = &blocks.tries[inner];
            let is_adopted = candidate.outer == within
                && position < candidate.handlers[0].block
                && earlier
                    .iter()
                    .all(|&it| it < position && blocks.try_at(it, candidate.depth) == Some(inner))
                && (!candidate.is_finally
                    || returns_known_value(
                        block,
                        earlier,
                        &blocks.all[candidate.handlers[0].block],
                        blocks,
                    ));
            if !is_adopted {
                break;
            }
            within = Some(inner);
        }
        blocks.all[position].within = within;
    }
}

/// Whether a block only returns a value that no `finally` before it could have changed.
fn returns_known_value<'a>(
    block: &Block<'a>,
    earlier: &[usize],
    clause: &Block<'a>,
    blocks: &Blocks<'a>,
) -> bool {
    let [Statement { form: Form::Return, expressions, .. }] = &block.statements[..] else {
        return false;
    };
    let before = &blocks.all[earlier[0]];
    let is_harmless = matches!(&clause.statements[..], [only] if matches!(only.form, Form::MonitorExit | Form::Close));
    let just_assigned = before
        .statements
        .last()
        .filter(|_| earlier.len() == 1)
        .and_then(Statement::definition)
        .map(|it| it.0);
    expressions.iter().all(|value| {
        value.is_plain_value()
            && value.variable().is_none_or(|it| {
                is_harmless
                    || it.is_temporary()
                    || it.writes.get() == 1 && just_assigned == Some(it)
            })
    })
}

/// Handlers that cover the same blocks are the `catch` clauses of one `try`.
pub fn join_handlers<'a>(blocks: &mut Blocks<'a>, types: &'a Types<'a>) {
    let mut sizes = vec![0; blocks.tries.len()];
    blocks.all.iter().filter_map(|block| block.within).for_each(|it| sizes[it] += 1);
    for inner in (0..sizes.len()).rev() {
        if let Some(outer) = blocks.tries[inner].outer {
            sizes[outer] += sizes[inner];
        }
    }
    for inner in 0..sizes.len() {
        let Some(outer) = blocks.tries[inner].outer else { continue };
        let [own, around] =
            blocks.tries.get_disjoint_mut([inner, outer]).expect("a try is not around itself");
        // Java refuses a clause for an exception that an earlier clause has caught.
        let everything = types.list([types.throwable()]);
        let caught_by = |handler: &Handler<'a>| {
            if handler.types.is_empty() { everything } else { handler.types }
        };
        let is_caught = |later: &Type<'a>| {
            caught_by(&own.handlers[0]).iter().any(|&it| types.is_erased_subtype(*later, it))
        };
        let hides = around.handlers.iter().flat_map(caught_by).any(is_caught);
        own.depth = around.depth + 1;
        if sizes[inner] == sizes[outer] && !own.is_finally && !around.is_finally && !hides {
            own.handlers.extend_from_slice(&around.handlers);
            (own.outer, own.depth) = (around.outer, around.depth);
        }
    }
}
