//! Gives a `while (true)` its condition and its updates.

use foldhash::HashSet;

use crate::decompile::failure::{Budget, Result};
use crate::decompile::syntax::*;

pub fn restore(body: &mut Body, budget: &Budget) -> Result<()> {
    body.for_each_statement(&mut |statement| {
        let Form::Loop(label, _) = statement.form else { return };
        let body = &mut statement.bodies[0];
        let is_continued = body
            .any_statement(&mut |it| it.form == Form::Continue(label) || budget.charge(1).is_err());
        // Java calls the code after a constant condition unreachable.
        let is_exit = |it: &Statement| {
            it.form == Form::If
                && it.bodies[1].is_empty()
                && !it.expressions[0].is_constant()
                && matches!(&it.bodies[0][..], [only] if only.form == Form::Break(label))
        };
        if body.first().is_some_and(is_exit) {
            statement.expressions[0] = body.remove(0).expressions[0].take().negated();
        } else if !is_continued && let Some(mut exit) = body.pop_if(|last| is_exit(last)) {
            statement.expressions[0] = exit.expressions[0].take().negated();
            statement.form = Form::Loop(label, LoopForm::TestsLast);
            return continue_in_place_of_break(body, label);
        }
        if !is_continued {
            let updates =
                body.split_off(body.len() - update_count(body, &statement.expressions[0]));
            statement.expressions.extend(updates.into_iter().flat_map(|it| it.expressions));
            continue_in_place_of_break(body, label);
        }
    });
    budget.charge(0)
}

/// The statements after a block that is left as by a `continue` are the updates of a `for`. So is
/// a last one that steps a variable of the condition.
fn update_count<'a>(body: &[Statement<'a>], condition: &Expression<'a>) -> usize {
    let is_update = |it: &Expression| {
        matches!(it.kind, Kind::Assign(_) | Kind::Increment { .. })
            && !it.contains(&mut |it| {
                matches!(it.kind, Kind::MethodReference(_) | Kind::Construct(_))
            })
    };
    let trailing =
        body.iter().rev().take_while(|it| it.expression().is_some_and(is_update)).count();
    if trailing <= 3
        && body[..body.len() - trailing]
            .last()
            .is_some_and(|it| matches!(it.form, Form::Labelled(_)))
    {
        return trailing;
    }
    let steps = |update: &Expression<'a>| {
        let Some(variable) = update.written_variable() else { return false };
        let reads = |it: &Expression<'a>| it.contains(&mut |it| it.variable() == Some(variable));
        reads(condition) && (update.kind != Kind::Assign(None) || reads(&update.operands[1]))
    };
    usize::from(
        body.len() > 1
            && trailing > 0
            && body.last().and_then(Statement::expression).is_some_and(steps),
    )
}

/// Leaving a block that ends the body of a loop is a `continue`.
fn continue_in_place_of_break(body: &mut Body, own: Label) {
    let Some(Statement { form: Form::Labelled(block), bodies, .. }) =
        body.pop_if(|last| matches!(last.form, Form::Labelled(_)))
    else {
        return;
    };
    let start = body.len();
    body.extend(bodies.into_iter().flatten());
    body[start..].for_each_statement(&mut |it| {
        if it.form == Form::Break(block) {
            it.form = Form::Continue(own);
        }
    });
}

/// Marks the loops whose counters are declared just before them, and are not used after them.
pub fn find_counters(body: &mut Body) {
    mark_counting_loops(body, &mut HashSet::default());
}

/// Goes backwards, and collects in `later` the variables that it has passed.
fn mark_counting_loops<'a>(body: &mut [Statement<'a>], later: &mut HashSet<&'a Variable<'a>>) {
    for position in (0..body.len()).rev() {
        let (before, [statement, ..]) = body.split_at_mut(position) else { continue };
        if let (
            Form::Loop(_, form @ LoopForm::TestsFirst),
            Some(Statement { form: Form::Declare(counter), .. }),
        ) = (&mut statement.form, before.last())
            && !later.contains(counter)
            && statement.expressions[1..].iter().any(|it| it.written_variable() == Some(counter))
        {
            *form = LoopForm::Counts;
        }
        statement.bodies.iter_mut().rev().for_each(|inner| mark_counting_loops(inner, later));
        statement
            .expressions
            .iter_mut()
            .for_each(|it| it.rewrite(&mut |it| later.extend(it.variable())));
    }
}
