//! Merges the blocks that one expression was compiled to: `&&`, `||`, `?:` and `assert`.

use super::blocks::{Block, Blocks};
use super::{Task, fold};
use crate::decompile::failure::{Budget, Result};
use crate::decompile::syntax::*;

struct Merger<'a, 'b> {
    blocks: &'b mut Blocks<'a>,
    budget: &'b Budget,
    /// For each block, the number of jumps to it, and the block that has one of them.
    entries: Vec<(usize, usize)>,
    /// For each block, the last one in the code that has been merged into it. `None` if it is gone.
    ends: Vec<Option<usize>>,
    /// Whether a block is nothing but the first test of a loop.
    starts_loop: Vec<bool>,
}

pub fn merge_blocks<'a>(blocks: &mut Blocks<'a>, task: &Task<'a, '_>) -> Result<()> {
    let budget = task.budget;
    let (mut entries, mut ends) = (vec![(0, 0); blocks.all.len()], vec![None; blocks.all.len()]);
    blocks.reverse_postorder().into_iter().for_each(|block| ends[block] = Some(block));
    for position in ends.iter().copied().flatten() {
        blocks.all[position]
            .successors
            .iter()
            .for_each(|&next| entries[next] = (entries[next].0 + 1, position));
    }
    let is_start = |(position, block): (usize, &Block)| {
        entries[position].1 > position && block.statements.len() == 1
    };
    let starts_loop = blocks.all.iter().enumerate().map(is_start).collect();
    let mut merger = Merger { starts_loop, ends, blocks, budget, entries };
    for position in 0..merger.ends.len() {
        let mut pending = Some(position).filter(|&it| merger.ends[it].is_some());
        while let Some(block) = pending.take() {
            // A block that has grown may complete the pattern of the one before it.
            while merger.grow(block)? {
                pending = Some(merger.entries[block]).filter(|it| it.0 == 1).map(|it| it.1);
            }
        }
    }
    Ok(())
}

/// Whether a condition starts with the test that a compiler puts before an assertion.
fn starts_assertion(condition: &Expression) -> bool {
    match condition.kind {
        Kind::Binary(Operator::And | Operator::Or | Operator::Equal | Operator::NotEqual) => {
            starts_assertion(&condition.operands[0])
        }
        _ => condition.is_assertion_flag(),
    }
}

impl<'a> Merger<'a, '_> {
    fn grow(&mut self, block: usize) -> Result<bool> {
        self.budget.charge(1)?;
        if !self.blocks.all[block].is_branch() {
            return self.append_successor(block);
        }
        let merged = self
            .short_circuit(block)
            .or_else(|| self.conditional_test(block))
            .or_else(|| self.assertion(block));
        Ok(merged.is_some() || self.conditional_value(block)?)
    }

    /// Whether only `block` leads to `next`, under the same handlers.
    fn owns(&self, block: usize, next: usize) -> bool {
        next != block
            && self.entries[next].0 == 1
            && self.blocks.all[next].within == self.blocks.all[block].within
    }

    /// The one statement of a block that only `block` leads to.
    fn sole_statement(&self, block: usize, next: usize) -> Option<&Statement<'a>> {
        let statements = &self.blocks.all[next].statements;
        statements.first().filter(|_| {
            statements.len() == 1 && self.owns(block, next) && !self.blocks.all[next].is_entry
        })
    }

    fn is_sole_test(&self, block: usize, next: usize) -> bool {
        self.sole_statement(block, next)
            .is_some_and(|it| it.form == Form::If && !starts_assertion(&it.expressions[0]))
    }

    fn redirect(&mut self, block: usize, successors: &[usize]) {
        let old = std::mem::replace(&mut self.blocks.all[block].successors, successors.into());
        old.iter().for_each(|&next| self.entries[next].0 -= 1);
        successors.iter().for_each(|&next| self.entries[next] = (self.entries[next].0 + 1, block));
    }

    fn remove(&mut self, block: usize) -> Body<'a> {
        self.redirect(block, &[]);
        self.ends[block] = None;
        std::mem::take(&mut self.blocks.all[block].statements)
    }

    fn remove_test(&mut self, block: usize) -> Expression<'a> {
        self.remove(block)[0].expressions[0].take()
    }

    fn condition(&mut self, block: usize) -> &mut Expression<'a> {
        let statements = &mut self.blocks.all[block].statements;
        let last = statements.len() - 1;
        &mut statements[last].expressions[0]
    }

    fn sides(&self, block: usize) -> [usize; 2] {
        [0, 1].map(|side| self.blocks.all[block].successors[side])
    }

    fn append_successor(&mut self, block: usize) -> Result<bool> {
        let (own, end) = (&self.blocks.all[block], self.ends[block].unwrap_or(block));
        let [next] = own.successors[..] else { return Ok(false) };
        let is_switch = own.statements.last().is_some_and(|it| matches!(it.form, Form::Switch(..)));
        if is_switch
            || !self.owns(block, next)
            || next <= end
            || (end + 1..next).any(|it| self.ends[it].is_some())
        {
            return Ok(false);
        }
        let [own, other] =
            self.blocks.all.get_disjoint_mut([block, next]).expect("a block does not own itself");
        (own.is_entry, own.ends_finally) = (own.is_entry || other.is_entry, other.ends_finally);
        own.line = other.line;
        let successors = other.successors.clone();
        // To return a value through a `finally`, the compiler keeps it in a slot of its own.
        if let ([Statement { form: Form::Return, expressions, .. }], Some((kept, _))) =
            (&other.statements[..], own.statements.last().and_then(Statement::definition))
            && own.within.is_some()
            && kept.name.get().is_none()
            && kept.has_uses(1, 1)
            && expressions.iter().any(|it| it.variable() == Some(kept))
        {
            kept.origin.set(Origin::Temporary);
        }
        self.ends[block] = self.ends[next];
        for statement in self.remove(next) {
            fold::append(&mut self.blocks.all[block].statements, statement, self.budget)?;
        }
        self.redirect(block, &successors);
        Ok(true)
    }

    /// The side of the test in `next` that leads to `target`, as the other side of `block` does. In
    /// `if (a || b) break;`, javac lets the first test skip the `break` and go straight to its target.
    fn shared_side(&self, block: usize, next: usize, target: usize) -> Option<usize> {
        let sides = self.is_sole_test(block, next).then(|| self.sides(next))?;
        // The first statement of a loop is no part of its condition, even if it is `if (…) break;`.
        let is_loop = self.starts_loop[block];
        (!is_loop || !self.blocks.all[next].starts_line).then_some(())?;
        let is_one_statement = match self.blocks.all[next].line.number() {
            Some(_) => !self.blocks.all[next].starts_line,
            None => !is_loop,
        };
        let detour = &self.blocks.all[sides[0]];
        let is_skipped = is_one_statement && detour.is_jump() && detour.successors[0] == target;
        sides.iter().rposition(|it| *it == target).or(is_skipped.then_some(0))
    }

    fn short_circuit(&mut self, block: usize) -> Option<()> {
        let sides = self.sides(block);
        let (side, shared) =
            (0..2).find_map(|it| Some((it, self.shared_side(block, sides[it], sides[1 - it])?)))?;
        let (next, successors) = (sides[side], self.sides(sides[side]));
        let operator = if shared == 1 { Operator::And } else { Operator::Or };
        let second = self.remove_test(next);
        self.condition(block).replace_with(|first| {
            let first =
                if (operator == Operator::And) == (side == 0) { first } else { first.negated() };
            Expression::test(operator, first, second)
        });
        self.redirect(block, &successors);
        Some(())
    }

    /// `a ? b : c` as a condition, in which both sides jump straight to the outcomes.
    fn conditional_test(&mut self, block: usize) -> Option<()> {
        let [then, otherwise] = self.sides(block);
        (self.is_sole_test(block, then) && self.is_sole_test(block, otherwise)).then_some(())?;
        let is_detour = |next: usize| self.blocks.all[next].is_jump() && self.owns(then, next);
        let mut outcomes = self
            .sides(then)
            .map(|it| if is_detour(it) { self.blocks.all[it].successors[0] } else { it });
        let (wanted, detours) =
            (self.sides(otherwise), self.sides(then).map(|it| is_detour(it).then_some(it)));
        let is_reversed = outcomes != wanted;
        outcomes.rotate_left(is_reversed.into());
        (outcomes == wanted).then_some(())?;
        let [first, second] = [then, otherwise].map(|it| self.remove_test(it));
        detours.into_iter().flatten().for_each(|it| drop(self.remove(it)));
        self.condition(block).replace_with(|it| {
            Expression::conditional(it, if is_reversed { first.negated() } else { first }, second)
        });
        self.redirect(block, &wanted);
        Some(())
    }

    /// Both sides only give a value to the same temporary, and then meet.
    fn conditional_value(&mut self, block: usize) -> Result<bool> {
        let sides = self.sides(block);
        let [Some((temporary, _)), Some((other, _))] =
            sides.map(|it| self.sole_statement(block, it)?.definition())
        else {
            return Ok(false);
        };
        let successors = self.blocks.all[sides[0]].successors.clone();
        if temporary != other
            || !temporary.is_temporary()
            || successors != self.blocks.all[sides[1]].successors
        {
            return Ok(false);
        }
        let [then, otherwise] = sides.map(|it| self.remove(it)[0].value_mut().take());
        let value = Expression::conditional(self.condition(block).take(), then, otherwise);
        temporary.forget(1, 0);
        let statements = &mut self.blocks.all[block].statements;
        statements.pop();
        statements.push(Statement::assign(temporary, value));
        self.redirect(block, &successors);
        Ok(true)
    }

    fn assertion(&mut self, block: usize) -> Option<()> {
        let [failing, passing] = self.sides(block);
        let thrown =
            &self.sole_statement(block, failing).filter(|it| it.form == Form::Throw)?.expressions
                [0];
        let Kind::Construct(creation) = &thrown.kind else { return None };
        (creation.constructor.class.is_class(b"java/lang/AssertionError")
            && thrown.operands.len() <= 1)
            .then_some(())?;
        let message_type = creation.constructor.erased.parameters.first().copied();
        let condition = self.condition(block);
        let asserted =
            starts_assertion(condition).then(|| without_flag(condition.clone().negated()))??;
        let message = self.remove(failing)[0].expressions[0].operands.pop();
        let message = message
            .zip(message_type)
            .map(|(it, wanted)| if wanted.is_int_like() { it.cast(wanted) } else { it });
        let statements = &mut self.blocks.all[block].statements;
        statements.pop();
        statements.push(Statement::new(
            Form::Assert,
            [asserted].into_iter().chain(message).collect::<Vec<_>>(),
        ));
        self.redirect(block, &[passing]);
        Some(())
    }
}

/// From `disabled != 0 || asserted` to `asserted`.
fn without_flag(mut condition: Expression) -> Option<Expression> {
    match condition.kind {
        Kind::Binary(Operator::NotEqual) if condition.operands[0].is_assertion_flag() => {
            Some(Expression::boolean(false))
        }
        Kind::Binary(Operator::Or) => {
            let (rest, first) =
                (condition.operands.pop()?, without_flag(condition.operands.pop()?)?);
            Some(if first == Expression::boolean(false) {
                rest
            } else {
                Expression::test(Operator::Or, first, rest)
            })
        }
        _ => None,
    }
}
