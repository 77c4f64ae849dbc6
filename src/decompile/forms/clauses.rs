//! `synchronized`, the parameter of a `catch`, and a `try` that has both `catch` and `finally`.

use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::decompile::types::Types;

pub fn restore<'a>(body: &mut Body<'a>, types: &'a Types<'a>) -> Result<()> {
    for_each_body(body, &mut restore_synchronized);
    if body.any_statement(&mut |it| matches!(it.form, Form::MonitorEnter | Form::MonitorExit)) {
        return Err(Failure::ScatteredFinally);
    }
    body.for_each_statement(&mut |statement| {
        let Form::Try(catches) = &mut statement.form else { return };
        for (catch, clause) in catches.iter_mut().zip(&mut statement.bodies[1..]) {
            name_parameter(catch, clause, types);
        }
    });
    Ok(())
}

/// A `try` with a `finally` around nothing but one with `catch` clauses was one statement.
pub fn join_finally(body: &mut Body) {
    let has_only_catches = |it: &Statement| {
        matches!(&it.form, Form::Try(catches) if catches.len() + 1 == it.bodies.len())
            && it.expressions.is_empty()
    };
    body.for_each_statement(&mut |statement| {
        if statement.finally_clause().is_some()
            && matches!(&statement.bodies[0][..], [inner] if has_only_catches(inner))
        {
            let mut inner = statement.bodies[0].remove(0);
            inner.bodies.extend(statement.bodies.pop());
            *statement = inner;
        }
    });
}

fn restore_synchronized(body: &mut Body) {
    if !body.iter().any(|it| it.form == Form::MonitorEnter) {
        return;
    }
    for mut statement in std::mem::take(body) {
        match body
            .last_mut()
            .filter(|last| last.form == Form::MonitorEnter && last.bodies.is_empty())
        {
            // A label for a jump out of the `synchronized` starts after the monitor is entered.
            Some(_) if matches!(statement.form, Form::Labelled(_)) => {
                statement.bodies[0].splice(0..0, body.pop());
                body.push(statement);
            }
            Some(enter) => {
                if !releases(&statement, &enter.expressions[0]) {
                    body.push(statement);
                    continue;
                }
                let exit =
                    statement.bodies.get(1).map_or(&statement, |clause| &clause[0]).expressions[0]
                        .variable();
                if enter.expressions[0]
                    .written_variable()
                    .is_some_and(|it| it.has_uses(1, (exit == Some(it)).into()))
                {
                    enter.expressions[0] = enter.value_mut().take();
                }
                enter.form = Form::Synchronized;
                enter.bodies = vec![statement.bodies.into_iter().next().unwrap_or_default()];
            }
            None => body.push(statement),
        }
    }
}

/// Whether `statement` is sure to release the `entered` object.
fn releases<'a>(statement: &Statement<'a>, entered: &Expression<'a>) -> bool {
    let (exit, protected) = match (&statement.form, &statement.bodies[..]) {
        (Form::Try(catches), [protected, clause]) if catches.is_empty() && clause.len() == 1 => {
            (&clause[0], &protected[..])
        }
        _ => (statement, &[][..]),
    };
    let held = if entered.kind == Kind::Assign(None) {
        &entered.operands[..]
    } else {
        std::slice::from_ref(entered)
    };
    let is_steady = |variable: &'a Variable<'a>| {
        variable.writes.get() == 1
            || !protected.any_expression(&mut |it| it.written_variable() == Some(variable))
    };
    let is_held = |it: &Expression<'a>| {
        it.kind == exit.expressions[0].kind
            && it.is_plain_value()
            && it.variable().is_none_or(is_steady)
    };
    exit.form == Form::MonitorExit && held.iter().any(is_held)
}

/// Whether a clause has all the reads of a variable, and this many writes.
fn has_all_uses<'a>(clause: &[Statement<'a>], variable: &'a Variable<'a>, count: u32) -> bool {
    let (mut writes, mut mentions) = (0, 0);
    clause.visit_expressions(|it| {
        writes += u32::from(it.written_variable() == Some(variable));
        mentions += u32::from(it.variable() == Some(variable));
    });
    writes == count && mentions == variable.reads.get() + count
}

/// The variable in which a clause first stores its exception is its parameter. One that code after
/// the clause uses cannot be.
fn name_parameter<'a>(catch: &mut Catch<'a>, clause: &mut Body<'a>, types: &'a Types<'a>) {
    let exception = catch.parameter;
    if exception.reads.get() > 0 && !has_all_uses(clause, exception, 0) {
        exception.origin.set(Origin::Local);
        catch.parameter = Variable::new(types, Origin::Parameter, exception.java_type.get());
        return clause.insert(0, Statement::assign(exception, Expression::of(catch.parameter)));
    }
    let Some((variable, value)) = clause.first().and_then(Statement::definition) else { return };
    let is_copy = value.variable() == Some(exception) && exception.reads.get() == 1;
    if is_copy && variable.origin.get() == Origin::Local && has_all_uses(clause, variable, 1) {
        variable.writes.set(1);
        variable.origin.set(Origin::Parameter);
        variable.is_type_stated.set(true);
        variable.java_type.set(exception.java_type.get());
        catch.parameter = variable;
        clause.remove(0);
    }
}
