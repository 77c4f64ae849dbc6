//! The enhanced `for` (JLS 14.14.2), and the start of a basic one.

use super::Later;
use crate::decompile::syntax::*;
use crate::decompile::types::Type;

/// `before` has the statements before the loop.
pub fn restore<'a>(
    before: &mut Body<'a>,
    statement: &mut Statement<'a>,
    version: u16,
    later: &Later<'a>,
) {
    let Form::Loop(label, LoopForm::TestsFirst) = statement.form else { return };
    let whole = (version >= versions::BOXING)
        .then(|| over_iterable(before, statement).or_else(|| over_array(before, statement)));
    if let Some((whole, count)) = whole.flatten() {
        statement.expressions = vec![whole.clone()];
        before.truncate(before.len() - count);
        if let Form::Declare(element) = statement.bodies[0].remove(0).form {
            statement.form = Form::ForEach(label, element);
        }
    } else if let count @ 1.. = initializer_count(before, statement, later) {
        statement.form = Form::Loop(label, LoopForm::Counts(count));
    }
}

/// The value of a statement that declares a variable of the compiler's, which is used this often.
fn generated_declaration<'s, 'a>(
    statement: &'s Statement<'a>,
    writes: u32,
    reads: u32,
) -> Option<(&'a Variable<'a>, &'s Expression<'a>)> {
    statement.declaration().filter(|it| it.0.is_generated() && it.0.has_uses(writes, reads))
}

/// What a loop goes over, and how many of the statements `before` it are part of it.
fn over_iterable<'s, 'a>(
    before: &'s [Statement<'a>],
    statement: &Statement<'a>,
) -> Option<(&'s Expression<'a>, usize)> {
    let (iterator, start) =
        generated_declaration(before.last()?, 1, 2).filter(|it| it.1.calls(b"iterator"))?;
    let (element, next) = statement.bodies[0].first()?.declaration()?;
    let is_call =
        |it: &Expression<'a>, name| it.calls(name) && it.operands[0].variable() == Some(iterator);
    let whole = &start.operands[0];
    let types = iterator.java_type.get().symbol()?.types;
    // The loop takes the type of its elements from `Iterable`, and not from `iterator()`.
    let iterable =
        types.as_super(types.capture(whole.java_type), types.symbol(b"java/lang/Iterable"))?;
    let given = iterable.arguments().first().map_or(types.object(), |&it| types.upper_bound(it));
    let declared = element.java_type.get();
    let given = if declared.is_primitive() { types.unboxed(given)? } else { given };
    let is_loop = matches!(&statement.expressions[..], [condition] if is_call(condition, b"hasNext"))
        && is_call(next, b"next");
    (is_loop
        && matches!(start.kind, Kind::Call(_, Dispatch::Virtual))
        && types.is_assignable(given, declared))
    .then_some((whole, 1))
}

fn over_array<'s, 'a>(
    before: &'s [Statement<'a>],
    statement: &Statement<'a>,
) -> Option<(&'s Expression<'a>, usize)> {
    let [.., first, second, third] = before else { return None };
    let ([condition, step], (index, zero)) =
        (&statement.expressions[..], generated_declaration(third, 2, 3)?)
    else {
        return None;
    };
    let (length, measure) =
        generated_declaration(second, 1, 1).filter(|it| it.1.kind == Kind::Length)?;
    let (array, whole) = match &measure.operands[0] {
        // ecj measures the array as it assigns it.
        Expression { kind: Kind::Assign(None), operands, .. } => {
            let array = operands[0].variable().filter(|it| it.is_generated() && it.has_uses(1, 1));
            (
                array
                    .filter(|it| first.form == Form::Declare(it) && first.expressions.is_empty())?,
                &operands[1],
            )
        }
        measured => {
            generated_declaration(first, 1, 2).filter(|it| measured.variable() == Some(it.0))?
        }
    };
    let (element, value) = statement.bodies[0].first()?.declaration()?;
    let has_variables = |it: &Expression<'a>, wanted: &[&'a Variable<'a>]| {
        it.operands.iter().map(Expression::variable).eq(wanted.iter().map(|it| Some(*it)))
    };
    let is_loop = zero.int_value() == Some(0)
        && condition.kind == Kind::Binary(Operator::Less)
        && has_variables(condition, &[index, length])
        && matches!(step.kind, Kind::Increment { operator: Operator::Add, .. })
        && has_variables(step, &[index])
        && value.kind == Kind::Element
        && has_variables(value, &[array, index]);
    // Without the variable, the array must have a type of its own that serves as well.
    let is_typed_alike =
        whole.java_type.component().is_some_and(|given| given == element.java_type.get())
            || whole.java_type.shallow() == array.java_type.get();
    (is_loop && is_typed_alike).then_some((whole, 3))
}

/// The statements before a loop that were on its own line are the start of a `for`. Where lines do not
/// tell, that is the declaration of a variable which it updates.
fn initializer_count<'a>(
    before: &[Statement<'a>],
    statement: &Statement<'a>,
    later: &Later<'a>,
) -> usize {
    let line = statement.expressions.iter().filter_map(Expression::first_line).min();
    let is_updated = |variable| {
        statement.expressions[1..].iter().any(|it| it.written_variable() == Some(variable))
    };
    let declared = before.last().and_then(Statement::declaration).map(|it| it.0.java_type.get());
    let belongs = |(distance, earlier): &(usize, &Statement<'a>)| {
        let is_on_line = line.is_some() && earlier.first_line() == line;
        match earlier.declaration() {
            Some((variable, _)) => {
                let is_named = !variable
                    .java_type
                    .get()
                    .mentions(&mut |it: Type| it.symbol().is_some_and(|it| it.is_anonymous()));
                !later.contains(variable)
                    && declared == Some(variable.java_type.get())
                    && is_named
                    && (is_on_line || *distance == 0 && is_updated(variable))
            }
            None => declared.is_none() && is_on_line && earlier.definition().is_some(),
        }
    };
    before.iter().rev().enumerate().take_while(belongs).count()
}
