//! Gives a `while (true)` its condition and its updates.

use crate::decompile::failure::{Budget, Result};
use crate::decompile::syntax::*;

pub fn restore(body: &mut Body, budget: &Budget) -> Result<()> {
    body.for_each_statement(&mut |statement| {
        let Form::Loop(label, _) = statement.form else { return };
        let body = &mut statement.bodies[0];
        let is_continued = body
            .any_statement(&mut |it| it.form == Form::Continue(label) || budget.charge(1).is_err());
        // Java calls the code after a constant condition unreachable, and a `break` that has a line
// was in the source.
        let is_exit = |it: &Statement| {
            it.form == Form::If
                && it.bodies[1].is_empty()
                && !it.expressions[0].is_constant()
                && matches!(&it.bodies[0][..], [only] if only.form == Form::Break(label) && only.line.number().is_none())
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
        continue_in_place_of_nothing(body, label);
    });
    budget.charge(0)
}

/// The updates of a `for` are the last statements that come from an earlier line than the first. Where
/// lines do not tell, they are those after a block that is left as by a `continue`, or else a last one
/// that steps a variable of the condition.
fn update_count<'a>(body: &[Statement<'a>], condition: &Expression<'a>) -> usize {
    let is_update = |it: &Expression| {
        it.is_statement() && !it.contains(&mut |it| matches!(it.kind, Kind::MethodReference(_)) || matches!(&it.kind, Kind::Construct(it) if it.constructor.class.symbol().is_some_and(|it| it.is_anonymous() || it.is_local())))
    };
    let trailing =
        body.iter().rev().take_while(|it| it.expression().is_some_and(is_update)).count();
    let (others, candidates) = body.split_at(body.len() - trailing);
    let first = body
        .first()
        .and_then(Statement::first_line)
        .filter(|&it| Some(it) != condition.first_line());
    let is_earlier = |it: &&Statement| it.first_line().is_some_and(|it| Some(it) < first);
    let earlier = candidates.iter().rev().take_while(is_earlier).count();
    if first.is_some() {
        return earlier;
    } else if trailing <= 3 && others.last().is_some_and(|it| matches!(it.form, Form::Labelled(_)))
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

/// At the end of a loop, `if (…) {} else { … }` was `if (…) continue; …`.
fn continue_in_place_of_nothing(body: &mut Body, own: Label) {
    while let Some(Statement { form: Form::If, bodies, .. }) = body.last_mut()
        && bodies[0].is_empty()
        && !bodies[1].is_empty()
    {
        bodies[0].push(Statement::new(Form::Continue(own), []));
        let rest = std::mem::take(&mut bodies[1]);
        body.extend(rest);
    }
}
