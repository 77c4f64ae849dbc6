//! A `StringBuilder` that is made, filled and read in one expression is a string concatenation. One
//! that starts with the variable to which it is assigned is a `+=`.

use crate::decompile::code::{Task, fold};
use crate::decompile::failure::Result;
use crate::decompile::syntax::*;
use crate::decompile::types::{Reference, Type};

pub fn restore<'a>(body: &mut Body<'a>, task: &Task<'a, '_>) -> Result<()> {
    for_each_body(body, &mut |body| {
        let room = Vec::with_capacity(body.len());
        for mut statement in std::mem::replace(body, room) {
            take_builder(body, &mut statement);
            for (position, expression) in statement.expressions.iter_mut().enumerate() {
                expression
                    .operands
                    .iter_mut()
                    .for_each(|it| it.rewrite(&mut |it| restore_one(it, task)));
                // A concatenation cannot stand as a statement, or as the update of a loop.
                if statement.form != Form::Expression && position == 0 {
                    restore_one(expression, task);
                }
            }
            match make_compound(&mut statement) {
                Some(()) => _ = fold::append(body, statement, task.budget),
                None => body.push(statement),
            }
        }
    });
    task.budget.charge(0)
}

/// For `a.b += c`, javac makes the builder before it evaluates `a`, which no program can notice.
fn take_builder<'a>(before: &mut Body<'a>, statement: &mut Statement<'a>) -> Option<()> {
    let position = before.len().checked_sub(1 + assignment_in(statement)?[0].operands.len())?;
    let (builder, creation) =
        before[position].definition().filter(|it| it.0.is_temporary() && it.0.has_uses(1, 1))?;
    let is_empty = matches!(&creation.kind, Kind::Construct(it) if is_of_builder(it.constructor, b"<init>") && it.written.is_empty());
    let mut link = is_empty.then_some(&mut assignment_in(statement)?[1])?;
    while link.variable() != Some(builder) {
        link = Some(link).filter(|it| matches!(it.kind, Kind::Call(..)))?.operands.first_mut()?;
    }
    *link = before.remove(position).value_mut().take();
    Some(())
}

/// The target and the value of an assignment that is a statement, or that an accessor returns.
fn assignment_in<'s, 'a>(statement: &'s mut Statement<'a>) -> Option<&'s mut [Expression<'a>; 2]> {
    let whole = statement.expressions.first_mut().filter(|it| {
        it.kind == Kind::Assign(None) && matches!(statement.form, Form::Expression | Form::Return)
    })?;
    whole.operands.first_chunk_mut()
}

fn make_compound(statement: &mut Statement) -> Option<()> {
    let [target, value] = assignment_in(statement)?;
    let Kind::Concatenation([_, rest @ ..]) = value.kind else { return None };
    let is_evaluated_once =
        target.operands.iter().all(|it| it.variable().is_some_and(Variable::is_temporary));
    (is_evaluated_once
        && !rest.is_empty()
        && target.java_type.is_string()
        && value.operands[0] == *target)
        .then_some(())?;
    target.operands.iter().filter_map(Expression::variable).for_each(|it| it.forget(0, 1));
    value.operands.remove(0);
    value.kind = Kind::Concatenation(rest);
    statement.expressions[0].kind = Kind::Assign(Some(Operator::Add));
    Some(())
}

fn restore_one<'a>(expression: &mut Expression<'a>, task: &Task<'a, '_>) {
    if !matches!(expression.kind, Kind::Call(method, _) if is_of_builder(method, b"toString")) {
        return;
    }
    let Some(parts) = parts_of(&expression.operands[0]) else { return };
    let is_late = (versions::LAZY_CONCATENATION..versions::EAGER_CONCATENATION)
        .contains(&task.method.class.major_version);
    let calls_to_string = |part: &(&Expression<'a>, Type<'a>)| {
        part.1.is_object()
            && task.types.unboxed(part.0.java_type).is_none()
            && !part.0.java_type.is_string()
    };
    let mut after_conversion = parts.iter().skip_while(|part| !calls_to_string(part)).skip(1);
    let keeps_order = !is_late || after_conversion.all(|part| part.0.is_plain_value());
    // A constant would be interned, which the builder's string is not.
    if parts.len() > 1 && keeps_order && !parts.iter().all(|part| part.0.is_constant()) {
        let types: Vec<_> = parts.into_iter().map(|part| part.1).collect();
        let (mut values, mut link) = (Vec::new(), expression.operands[0].take());
        while values.len() < types.len() {
            values.extend(link.operands.pop());
            link = link.operands.pop().unwrap_or_else(Expression::null);
        }
        *expression =
            Expression::concatenation(task.types, values.into_iter().rev().zip(types).collect());
    }
}

fn is_of_builder(method: &Reference, name: &[u8]) -> bool {
    method.is(b"java/lang/StringBuilder", name) || method.is(b"java/lang/StringBuffer", name)
}

/// What is appended, in order, each with the type of the parameter.
fn parts_of<'e, 'a>(
    mut builder: &'e Expression<'a>,
) -> Option<Vec<(&'e Expression<'a>, Type<'a>)>> {
    let mut parts = Vec::new();
    while let Kind::Call(method, _) = builder.kind {
        let (&[parameter], [earlier, part]) = (method.erased.parameters, &builder.operands[..])
        else {
            return None;
        };
        (is_of_builder(method, b"append")
            && (parameter.is_primitive() || parameter.is_string() || parameter.is_object()))
        .then_some(())?;
        parts.push((part, parameter));
        builder = earlier;
    }
    let Kind::Construct(creation) = &builder.kind else { return None };
    is_of_builder(creation.constructor, b"<init>").then_some(())?;
    // The constructor that takes a string refuses `null`, so that must be ruled out.
    let is_never_null = |it: &Expression| {
        it.is_constant()
            || matches!(it.kind, Kind::Call(method, _) if method.is(b"java/lang/String", b"valueOf"))
    };
    match (creation.constructor.erased.parameters, &builder.operands[..]) {
        ([], []) => {}
        (&[parameter], [first]) if parameter.is_string() && is_never_null(first) => {
            parts.push((first, parameter))
        }
        _ => return None,
    }
    parts.reverse();
    Some(parts)
}
