//! For `++` or `+=` on a box, javac writes a plain assignment. It keeps the object, the index and the
//! old value in slots of its own.

use crate::decompile::code::{Task, fold};
use crate::decompile::failure::Result;
use crate::decompile::syntax::*;
use crate::decompile::types::Types;

pub fn restore<'a>(body: &mut Body<'a>, task: &Task<'a, '_>) -> Result<()> {
    for_each_body(body, &mut |body| {
        for statement in body.iter_mut() {
            // javac 8 also keeps the new value.
            let is_unused = |(copy, value): (&Variable, &Expression<'a>)| {
                copy.is_generated()
                    && copy.has_uses(1, 0)
                    && value.kind == Kind::Assign(None)
                    && task.types.unboxed(value.java_type).is_some()
            };
            if statement.definition().is_some_and(is_unused) {
                statement.expressions[0] = statement.value_mut().take();
            }
        }
        if !body.iter().any(|it| update_in(it, task.types).is_some()) {
            return;
        }
        for mut statement in std::mem::take(body) {
            make_compound(body, &mut statement, task.types);
            if matches!(statement.form, Form::Expression | Form::Return | Form::If) {
                _ = fold::append(body, statement, task.budget);
            } else {
                body.push(statement);
            }
        }
    });
    task.budget.charge(0)
}

/// The operator and the right operand of `target = box(unbox(target) + amount)`.
fn update_in<'s, 'a>(
    statement: &'s Statement<'a>,
    types: &'a Types<'a>,
) -> Option<(Operator, &'s Expression<'a>)> {
    let (target, boxed) = statement.assignment()?;
    let (Kind::Call(boxing, Dispatch::Static), [operation]) = (&boxed.kind, &boxed.operands[..])
    else {
        return None;
    };
    let (Kind::Binary(operator), [old, amount]) = (&operation.kind, &operation.operands[..]) else {
        return None;
    };
    let primitive = types
        .unboxed(boxing.class)
        .filter(|it| boxing.name == b"valueOf" && *it == it.promoted())?;
    let is_unboxed = matches!(old.kind, Kind::Call(method, _) if method.class == boxing.class && method.unboxes());
    (is_unboxed
        && operation.java_type == primitive
        && target.java_type == boxing.class
        && old.operands[0] == *target)
        .then_some((*operator, amount))
}

fn make_compound<'a>(
    before: &mut Body<'a>,
    statement: &mut Statement<'a>,
    types: &'a Types<'a>,
) -> Option<()> {
    let ((operator, amount), target) = (update_in(statement, types)?, statement.assignment()?.0);
    target.operands.iter().all(Expression::is_plain_value).then_some(())?;
    let is_step = fold::is_step(operator, amount, amount);
    let copy = before
        .last()
        .and_then(Statement::definition)
        .filter(|it| is_step && it.1 == target)
        .map(|it| it.0);
    let copy = copy.filter(|it| it.is_generated() && it.writes.get() == 1 && it.reads.get() <= 1);
    let (kind, operands) = match is_step {
        true => (Kind::Increment { operator, is_postfix: copy.is_some() }, vec![target.clone()]),
        false => (Kind::Assign(Some(operator)), vec![target.clone(), amount.clone()]),
    };
    let update = Expression::new(kind, target.java_type, operands);
    let slots: Vec<_> = target.operands.iter().filter_map(Expression::variable).collect();
    *statement = match copy {
        Some(copy) => {
            before.pop();
            copy.origin.set(Origin::Temporary);
            Statement::assign(copy, update)
        }
        None => Statement::of(update),
    };
    for (distance, slot) in slots.into_iter().rev().enumerate() {
        slot.forget(0, 1 + u32::from(copy.is_some()));
        fold::release_slot(&before[..before.len().saturating_sub(distance)], slot);
    }
    Some(())
}
