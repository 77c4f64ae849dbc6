//! Merges the blocks that one expression was compiled to: `&&`, `||`, `?:` and `assert`.

use super::blocks::Blocks;
use super::{Task, fold, type_patterns};
use crate::decompile::failure::{Budget, Result};
use crate::decompile::syntax::*;

struct Merger<'a, 'b> {
    blocks: &'b mut Blocks<'a>,
    budget: &'b Budget,
    /// For each block, the number of jumps to it, and the block that has one of them.
    entries: Vec<(usize, usize)>,
    /// For each block, the last one in the code that has been merged into it. `None` if it is gone.
    ends: Vec<Option<usize>>,
}

pub fn merge_blocks<'a>(blocks: &mut Blocks<'a>, task: &Task<'a, '_>) -> Result<()> {
    let budget = task.budget;
    count_uses(blocks.all.iter().map(|block| &block.statements[..]));
    let mut entries = vec![(0, 0); blocks.all.len()];
    for (position, block) in blocks.all.iter_mut().enumerate() {
        block.successors.iter().for_each(|&next| entries[next] = (entries[next].0 + 1, position));
        for statement in std::mem::take(&mut block.statements) {
            fold::append(&mut block.statements, statement, budget)?;
        }
    }
    type_patterns::restore(blocks, &entries, task)?;
    let mut merger =
        Merger { ends: (0..entries.len()).map(Some).collect(), blocks, budget, entries };
    for position in 0..merger.ends.len() {
        let mut pending = Some(position).filter(|&it| merger.ends[it].is_some());
        while let Some(block) = pending.take() {
            // A block that has grown may complete the pattern of the one before it.
            while merger.grow(block)? {
                pending = Some(merger.entries[block]).filter(|it| it.0 == 1).map(|it| it.1);
            }
        }
    }
    let kept: Vec<_> = (0..merger.ends.len()).filter(|&it| merger.ends[it].is_some()).collect();
    blocks.renumber(&kept);
    Ok(())
}

/// Counts the reads of all variables, and the writes of the temporaries.
fn count_uses<'a: 'b, 'b>(bodies: impl Iterator<Item = &'b [Statement<'a>]> + Clone) {
    let visit = |each: &dyn Fn(&Expression<'a>)| {
        bodies.clone().for_each(|body| body.visit_expressions(each))
    };
    visit(&|it| _ = it.variable().inspect(|it| it.reads.set(0)));
    visit(&|it| _ = it.variable().inspect(|it| it.reads.update(|count| count + 1)));
    visit(&|it| {
        if let (Kind::Assign(None), Some(variable)) = (&it.kind, it.written_variable()) {
            variable.forget(0, 1);
            variable.writes.update(|count| count + u32::from(variable.is_temporary()));
        }
    });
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

    fn short_circuit(&mut self, block: usize) -> Option<()> {
        let sides = self.sides(block);
        let side = (0..2).find(|&it| {
            self.is_sole_test(block, sides[it]) && self.sides(sides[it]).contains(&sides[1 - it])
        })?;
        let (next, successors) = (sides[side], self.sides(sides[side]));
        let operator = if successors[1] == sides[1 - side] { Operator::And } else { Operator::Or };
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
