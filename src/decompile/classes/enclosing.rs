//! Java allows no statement before the arguments of `this(…)` or of an enum constant, or before the
//! value of a field of an interface. What a switch expression has left there goes back into one.

use std::ops::Range;

use foldhash::HashMap;

use crate::classfile::Class;
use crate::decompile::syntax::*;
use crate::decompile::types::Member;

/// Leaves a static initializer with only its assignments to the fields that are `wanted`, as far as
/// the other statements can move into those.
pub fn move_into_fields<'a>(
    class: &Class,
    body: &mut Body<'a>,
    is_wanted: impl Fn(&Member) -> bool,
) {
    let (mut start, mut position) = (0, 0);
    while let Some(statement) = body.get(position) {
        let is_assignment = matches!(statement.assignment(), Some((Expression { kind: Kind::Field(field), .. }, _)) if field.resolve().is_some_and(&is_wanted));
        if is_assignment {
            let count = body.len();
            move_into_operands(class, body, start..position);
            position -= count - body.len();
            start = position + 1;
        }
        position += 1;
    }
}

/// Moves these statements into the operands of the next, if each can take those that compute it.
pub fn move_into_operands<'a>(
    class: &Class,
    body: &mut Body<'a>,
    Range { start, end }: Range<usize>,
) {
    if start == end || class.major_version < versions::SWITCH_EXPRESSIONS {
        return;
    }
    let Some(ends) = segment_ends(body, start, end) else { return };
    let mut statements: Vec<_> = body.drain(start..end).collect();
    let firsts: Vec<_> = [start].into_iter().chain(ends).collect();
    for (operand, first) in operands_of(&mut body[start]).iter_mut().zip(firsts).rev() {
        let segment = statements.split_off(first - start);
        if !segment.is_empty() {
            operand.replace_with(|it| Expression::new(Kind::Yield(segment), it.java_type, [it]));
        }
    }
}

/// The arguments of a constructor, or else the value of an assignment.
fn operands_of<'s, 'a>(statement: &'s mut Statement<'a>) -> &'s mut [Expression<'a>] {
    let value = if statement.assignment().is_some() {
        statement.value_mut()
    } else {
        &mut statement.expressions[0]
    };
    let is_enum = value.java_type.symbol().is_some_and(|it| it.is_enum());
    match &value.kind {
        Kind::Construct(creation) if !creation.is_new || is_enum => {
            let end = creation.written.end;
            &mut value.operands[..end]
        }
        _ => std::slice::from_mut(value),
    }
}

/// For each operand, the position after the statements that it needs.
fn segment_ends<'a>(body: &mut Body<'a>, start: usize, end: usize) -> Option<Vec<usize>> {
    // By variable, the first and the last statement that has it.
    let mut spans = HashMap::default();
    for (position, statement) in body.iter().enumerate().skip(start).filter(|it| it.0 != end) {
        if let (Form::Declare(variable), true) = (&statement.form, position < end) {
            spans.insert(*variable, (position, position));
        }
        body[position..=position].visit_expressions(|it| {
            _ = it.variable().and_then(|it| spans.get_mut(it)).map(|span| span.1 = position)
        });
    }
    let operands = operands_of(&mut body[end]);
    let mut ends = Vec::new();
    for operand in operands.iter() {
        let first = ends.last().copied().unwrap_or(start);
        let mut last = first;
        let needs_earlier = operand.contains(&mut |it| {
            it.variable().and_then(|it| spans.get(it)).is_some_and(|span| {
                last = last.max(span.1 + 1);
                span.0 < first
            })
        });
        // An operand that does something must not move before any statement.
        (!needs_earlier && (operand.is_plain_value() || last == end)).then_some(())?;
        ends.push(last);
    }
    let is_cut = |&(first, last): &(usize, usize)| ends.iter().any(|&it| first < it && it <= last);
    (ends.last() == Some(&end) && !spans.values().any(is_cut)).then_some(ends)
}
