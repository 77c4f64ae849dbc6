//! Writes the value of a temporary where it is used, if that changes the order of nothing. What a
//! `dup` has left becomes a compound assignment, an increment or an array initializer.

use super::blocks::Blocks;
use crate::decompile::failure::{Budget, Result};
use crate::decompile::int_types::IntTypes;
use crate::decompile::syntax::*;
use crate::decompile::types::Type;

/// An array initializer spells out each element, so it may not be much longer than the code.
const ELEMENTS_PER_STORE: u32 = 16;

/// Folds the statements of each block.
pub fn all(blocks: &mut Blocks, budget: &Budget) -> Result<()> {
    count_uses(blocks);
    for block in &mut blocks.all {
        let folded = Vec::with_capacity(block.statements.len());
        for statement in std::mem::replace(&mut block.statements, folded) {
            append(&mut block.statements, statement, budget)?;
        }
    }
    Ok(())
}

/// Counts the reads of all variables, and the writes of the temporaries.
fn count_uses<'a>(blocks: &Blocks<'a>) {
    let visit = |each: &dyn Fn(&Expression<'a>)| {
        blocks.all.iter().for_each(|block| block.statements.visit_expressions(each))
    };
    visit(&|it| _ = it.variable().inspect(|it| it.reads.set(0)));
    visit(&|it| match (&it.kind, it.written_variable()) {
        (Kind::Variable(variable), _) => variable.reads.update(|count| count.wrapping_add(1)),
        (Kind::Assign(None), Some(variable)) => {
            // The target is visited next, and is no read.
            variable.reads.update(|count| count.wrapping_sub(1));
            variable.writes.update(|count| count + u32::from(variable.is_temporary()));
        }
        _ => {}
    });
}

/// Appends a statement to those before it, of which it may take in the last few.
pub fn append<'a>(
    body: &mut Body<'a>,
    mut statement: Statement<'a>,
    budget: &Budget,
) -> Result<()> {
    loop {
        if let Some(expression) = statement.expressions.first_mut() {
            make_compound(expression);
        }
        let Some((temporary, _)) = body.last().and_then(Statement::definition) else { break };
        let (last, Some(expression)) = (body.len() - 1, statement.expressions.first_mut()) else {
            break;
        };
        if !temporary.is_temporary() || temporary.writes.get() != 1 {
            break;
        }
        let value = body[last].value_mut();
        if temporary.reads.get() == 1
            && let Search::Found(place) = first_use(expression, temporary, value, budget)
        {
            *place = value.take();
            body.pop();
        } else if statement.form == Form::Expression
            && absorb(temporary, value, &mut statement.expressions[0], budget)
        {
            statement = body.remove(last);
        } else {
            break;
        }
    }
    if statement.definition().is_some_and(|(it, value)| {
        it.is_temporary() && it.reads.get() == 0 && (value.is_statement() || value.is_plain_value())
    }) {
        statement.expressions[0] = statement.value_mut().take();
        if let (true, read) =
            (statement.expressions[0].is_plain_value(), statement.expressions[0].variable())
        {
            read.inspect(|it| it.forget(0, 1));
            return Ok(());
        }
    }
    body.push(statement);
    budget.charge(1)
}

/// A compiler keeps a value in a slot where it needs it twice. If the last statement assigns such a
/// variable and one use is left, the next statement may take the value in.
pub fn release_slot<'a>(body: &[Statement<'a>], variable: &'a Variable<'a>) {
    let is_just_assigned =
        body.last().and_then(Statement::definition).is_some_and(|it| it.0 == variable);
    if is_just_assigned && variable.is_generated() && variable.has_uses(1, 1) {
        variable.origin.set(Origin::Temporary);
    }
}

pub enum Search<'e, 'a> {
    Found(&'e mut Expression<'a>),
    /// Evaluating the expression has no effect, and does not depend on the value.
    Passed,
    Blocked,
}

fn assigns<'a>(value: &Expression<'a>, variable: &'a Variable<'a>, budget: &Budget) -> bool {
    !variable.is_temporary()
        && value.contains(&mut |it| {
            it.written_variable() == Some(variable) || budget.charge(1).is_err()
        })
}

/// Finds the use of a temporary, if nothing that matters to its `value` is evaluated before it.
pub fn first_use<'e, 'a>(
    expression: &'e mut Expression<'a>,
    temporary: &'a Variable<'a>,
    value: &Expression<'a>,
    budget: &Budget,
) -> Search<'e, 'a> {
    let (is_plain, count) = (expression.is_plain_value(), expression.operands.len());
    let evaluated = match expression.kind {
        Kind::Variable(variable) if variable == temporary => return Search::Found(expression),
        Kind::Variable(variable) if assigns(value, variable, budget) => return Search::Blocked,
        Kind::Conditional | Kind::Binary(Operator::And | Operator::Or) => 0..1,
        Kind::Assign(None) if expression.operands[0].variable().is_some() => 1..2,
        Kind::Assign(None) => {
            let (target, assigned) = expression.operands.split_at_mut(1);
            return first_among(
                target[0].operands.iter_mut().chain(assigned),
                temporary,
                value,
                budget,
            );
        }
        _ => 0..count,
    };
    if is_plain {
        Search::Passed
    } else {
        first_among(expression.operands[evaluated].iter_mut(), temporary, value, budget)
    }
}

fn first_among<'e, 'a>(
    operands: impl Iterator<Item = &'e mut Expression<'a>>,
    temporary: &'a Variable<'a>,
    value: &Expression<'a>,
    budget: &Budget,
) -> Search<'e, 'a> {
    let mut searches = operands
        .take_while(|_| budget.charge(1).is_ok())
        .map(|it| first_use(it, temporary, value, budget));
    searches.find(|it| !matches!(it, Search::Passed)).unwrap_or(Search::Blocked)
}

/// Makes the statement `next` a part of the `value` that was just assigned to `temporary`.
fn absorb<'a>(
    temporary: &'a Variable<'a>,
    value: &mut Expression<'a>,
    next: &mut Expression<'a>,
    budget: &Budget,
) -> bool {
    if let Kind::Increment { operator, is_postfix: false } = next.kind
        && value.variable().is_some()
        && next.operands[0] == *value
    {
        // t = i; ++i
        value.variable().inspect(|it| it.forget(0, 1));
        *value = Expression { kind: Kind::Increment { operator, is_postfix: true }, ..next.take() };
        return true;
    }
    let (Kind::Assign(None), [target, assigned]) = (&next.kind, &mut next.operands[..]) else {
        return false;
    };
    let is_temporary = |it: &Expression<'a>| it.variable() == Some(temporary);
    if target.kind == Kind::Element
        && is_temporary(&target.operands[0])
        && temporary.reads.get() > 1
    {
        // t = new T[n]; t[i] = x
        let is_free = !assigned.contains(&mut |it| is_temporary(it) || budget.charge(1).is_err());
        return is_free
            && add_element(temporary, value, target.operands[1].int_value(), assigned).is_some();
    }
    let is_steady = |it: &Expression<'a>| {
        it.is_plain_value()
            && !is_temporary(it)
            && !it.variable().is_some_and(|it| assigns(value, it, budget))
    };
    if target.variable().is_some_and(Variable::is_temporary)
        || !target.operands.iter().all(is_steady)
        || temporary.reads.get() < 2
    {
        return false;
    }
    if is_temporary(assigned) && IntTypes::of(value).can_be_held_by(target.java_type) {
        // t = x; target = t
        value.replace_with(|it| Expression::assign(target.take(), it));
        make_compound(value);
    } else if *target == *value
        && let Some((operator, amount)) = compound_parts(target, assigned, is_temporary)
        && is_step(operator, amount, target)
    {
        // t = target; target = t + 1
        forget_read(value);
        *value = Expression::new(
            Kind::Increment { operator, is_postfix: true },
            target.java_type,
            [target.take()],
        );
        value.written_variable().inspect(|it| it.reads.update(|count| count + 1));
    } else {
        return false;
    }
    temporary.forget(0, 1);
    true
}

fn add_element<'a>(
    temporary: &Variable,
    array: &mut Expression<'a>,
    index: Option<i32>,
    element: &mut Expression<'a>,
) -> Option<()> {
    let (index, component) = (usize::try_from(index?).ok()?, array.java_type.component()?);
    if let (Kind::NewArray, [length]) = (&array.kind, &array.operands[..]) {
        let length = u32::try_from(length.int_value()?).ok()?;
        (index < length as usize && length <= ELEMENTS_PER_STORE * temporary.reads.get())
            .then_some(())?;
        *array = Expression::new(Kind::ArrayInitializer(length as usize), array.java_type, []);
    }
    matches!(array.kind, Kind::ArrayInitializer(length) if (array.operands.len()..length).contains(&index)).then_some(())?;
    array.operands.resize(index, Expression::default_value(component));
    array.operands.push(element.take());
    temporary.forget(0, 1);
    Some(())
}

fn forget_read(place: &Expression) {
    place
        .operands
        .iter()
        .chain([place])
        .filter_map(Expression::variable)
        .for_each(|it| it.forget(0, 1));
}

pub fn is_step<'a>(operator: Operator, amount: &Expression<'a>, target: &Expression<'a>) -> bool {
    let ones = [
        Literal::Int(1),
        Literal::Long(1),
        Literal::Float(1f32.to_bits()),
        Literal::Double(1f64.to_bits()),
    ];
    matches!(operator, Operator::Add | Operator::Subtract)
        && amount.java_type == target.java_type.promoted()
        && matches!(amount.kind, Kind::Literal(it) if ones.contains(&it))
}

/// `t.f = t.f + x` is `t.f += x`, if the compiler made `t` in order to evaluate it only once.
fn make_compound(assignment: &mut Expression) {
    let (Kind::Assign(None), [target, assigned]) = (&assignment.kind, &mut assignment.operands[..])
    else {
        return;
    };
    let is_temporary = |it: &Expression| it.variable().is_some_and(Variable::is_temporary);
    if !target.operands.iter().all(is_temporary) || is_temporary(target) {
        return;
    }
    let Some((operator, amount)) = compound_parts(target, assigned, |it| it == target) else {
        return;
    };
    // `i += 1` would be an `iinc`, which this was not.
    if target.variable().is_some()
        && target.java_type == Type::INT
        && amount.int_value().is_some()
        && matches!(operator, Operator::Add | Operator::Subtract)
    {
        return;
    }
    target.operands.iter().for_each(forget_read);
    if is_step(operator, amount, target) {
        assignment.kind = Kind::Increment { operator, is_postfix: false };
        assignment.operands.truncate(1);
    } else {
        (assignment.kind, assignment.operands[1]) = (Kind::Assign(Some(operator)), amount.take());
    }
}

/// The operator and the right operand, if `assigned` has just the conversions that a compound
/// assignment to `target` implies (JLS 15.26.2).
fn compound_parts<'e, 'a>(
    target: &Expression<'a>,
    assigned: &'e mut Expression<'a>,
    is_old_value: impl Fn(&Expression<'a>) -> bool,
) -> Option<(Operator, &'e mut Expression<'a>)> {
    let declared = target.java_type;
    let promoted = declared.promoted();
    let is_cast_to =
        |it: &Expression<'a>, wanted: Type<'a>| it.kind == Kind::Cast && it.java_type == wanted;
    let mut operation = assigned;
    if declared != promoted && is_cast_to(operation, declared) {
        operation = &mut operation.operands[0];
    }
    let is_widened = is_cast_to(operation, promoted);
    if is_widened {
        operation = &mut operation.operands[0];
    }
    let rank = |it: Type<'a>| {
        [Type::INT, Type::LONG, Type::FLOAT, Type::DOUBLE].iter().position(|known| *known == it)
    };
    let (Kind::Binary(operator), [left, right]) = (&operation.kind, &mut operation.operands[..])
    else {
        return None;
    };
    let fits = match is_widened {
        true => {
            !operator.is_shift()
                && rank(operation.java_type)? > rank(promoted)?
                && is_cast_to(left, operation.java_type)
                && is_old_value(&left.operands[0])
        }
        false => operation.java_type == promoted && is_old_value(left),
    };
    fits.then_some((*operator, right))
}
