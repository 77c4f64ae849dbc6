//! A `switch` whose cases each leave a value on the stack is a switch expression.

use crate::decompile::code::fold::{Search, first_use};
use crate::decompile::failure::{Budget, Result};
use crate::decompile::syntax::*;

/// This runs on a whole method with its lambdas, after the variables and classes have their places.
pub fn restore(body: &mut Body, budget: &Budget) -> Result<()> {
    for_each_code(body, &mut |body| {
        body.for_each_statement(&mut |it| {
            it.bodies.iter_mut().for_each(|inner| restore_in(inner, budget))
        });
        restore_in(body, budget);
    });
    budget.charge(0)
}

fn restore_in(body: &mut Body, budget: &Budget) {
    if !body.iter().any(|it| matches!(it.form, Form::Switch(..))) {
        return;
    }
    for mut statement in std::mem::take(body) {
        let is_waiting = |value: &Expression| {
            value
                .contains(&mut |it| matches!(it.kind, Kind::Switch(_)) || budget.charge(1).is_err())
        };
        if body.last().and_then(Statement::declaration).is_some_and(|it| is_waiting(it.1)) {
            while take_in(body, &mut statement, budget).is_some() {}
        }
        if let Some((result, switch, yields)) = with_yields(&statement, budget) {
            let value = Expression::new(Kind::Switch(Box::new(switch)), result.java_type.get(), []);
            let declarations =
                body.iter().rev().take_while(|it| matches!(it.form, Form::Declare(_)));
            let distance = declarations
                .take_while(|it| it.expressions.is_empty())
                .position(|it| it.form == Form::Declare(result));
            result.forget(yields - 1, 0);
            statement = match distance {
                Some(distance) => {
                    Statement::new(body.remove(body.len() - 1 - distance).form, [value])
                }
                None => Statement::assign(result, value),
            };
        }
        body.push(statement);
    }
}

/// Writes the value of the temporary that the last statement declares where the `next` one uses it.
fn take_in<'a>(body: &mut Body<'a>, next: &mut Statement<'a>, budget: &Budget) -> Option<()> {
    let (temporary, value) =
        body.last()?.declaration().filter(|it| it.0.is_temporary() && it.0.has_uses(1, 1))?;
    let is_evaluated_once = !matches!(next.form, Form::Loop(..) | Form::Assert | Form::Try(_));
    let user = next.expressions.first_mut().filter(|_| is_evaluated_once)?;
    let Search::Found(place) = first_use(user, temporary, value, budget) else { return None };
    *place = body.pop()?.expressions.pop()?;
    Some(())
}

/// The temporary to which each case gives a value before it leaves, the `switch` with a `yield` in
/// place of each such assignment, and their number.
fn with_yields<'a>(
    switch: &Statement<'a>,
    budget: &Budget,
) -> Option<(&'a Variable<'a>, Statement<'a>, u32)> {
    let Form::Switch(label, _) = switch.form else { return None };
    let mut result = None;
    std::slice::from_ref(switch).any_statement(&mut |it| {
        result = result.or(it
            .definition()
            .map(|it| it.0)
            .filter(|it| it.is_temporary() && it.reads.get() > 0 && it.writes.get() > 1));
        budget.charge(8).is_err()
    });
    let (mut yields, mut switch) = (Yields { result: result?, label, count: 0 }, switch.clone());
    yields.replace_in(&mut switch, true);
    let is_assigned =
        std::slice::from_ref(&switch).any_expression(&mut |it| it.variable() == result);
    (!is_assigned && yields.count > 0 && can_be_expression(&switch)).then_some((
        yields.result,
        switch,
        yields.count,
    ))
}

struct Yields<'a> {
    result: &'a Variable<'a>,
    label: Label,
    count: u32,
}

impl<'a> Yields<'a> {
    /// `leaves` tells whether the `switch` is left as soon as the statement has completed.
    fn replace_in(&mut self, statement: &mut Statement<'a>, leaves: bool) {
        if leaves && statement.definition().is_some_and(|it| it.0 == self.result) {
            self.count += 1;
            return *statement = Statement::new(Form::Yield, [statement.value_mut().take()]);
        }
        let count = statement.bodies.len();
        for (position, body) in statement.bodies.iter_mut().enumerate() {
            let is_end = match &statement.form {
                Form::Loop(..) => false,
                Form::Switch(..) => position + 1 == count,
                Form::Try(catches) => position <= catches.len(),
                _ => true,
            };
            // Leaving an inner statement at whose end the `switch` is left is as good as leaving that.
            if let (Form::Switch(inner, _) | Form::Labelled(inner), true) =
                (&statement.form, leaves)
            {
                body.for_each_statement(&mut |it| {
                    if it.form == Form::Break(*inner) {
                        it.form = Form::Break(self.label)
                    }
                });
            }
            let has_break = body.pop_if(|last| last.form == Form::Break(self.label));
            let last = body.len().wrapping_sub(1);
            for (position, inner) in body.iter_mut().enumerate() {
                self.replace_in(
                    inner,
                    position == last && (has_break.is_some() || leaves && is_end),
                );
                if matches!(inner.form, Form::Switch(..)) && can_be_expression(inner) {
                    let nested = Kind::Switch(Box::new(std::mem::replace(
                        inner,
                        Statement::new(Form::Yield, []),
                    )));
                    inner.expressions.push(Expression::new(
                        nested,
                        self.result.java_type.get(),
                        [],
                    ));
                }
            }
            body.extend(has_break.filter(|_| completes_normally(body)));
        }
    }
}

/// Whether a `switch` yields a value, and cannot be left in any other way than that or an exception.
fn can_be_expression(switch: &Statement) -> bool {
    let (whole, mut inside, mut has_yield) = (std::slice::from_ref(switch), Vec::new(), false);
    let escapes = whole.any_statement(&mut |it| {
        has_yield |= it.form == Form::Yield;
        if let Form::Loop(label, _) | Form::Switch(label, _) | Form::Labelled(label) = it.form {
            inside.push(label);
        }
        match it.form {
            Form::Break(label) | Form::Continue(label) => !inside.contains(&label),
            _ => it.form == Form::Return,
        }
    });
    has_yield && !escapes && !completes_normally(whole)
}
