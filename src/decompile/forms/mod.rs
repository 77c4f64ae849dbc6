//! From plain statements to the forms of the source, within one method or lambda. Each pass replaces
//! one exact pattern of a compiler, or leaves it alone.

mod boxed_updates;
mod captures;
mod clauses;
mod concatenation;
mod declarations;
mod loops;
mod pattern_scopes;
mod resources;
mod switch_expressions;
mod variable_types;

use super::code::{Lifted, Task};
use super::failure::{Failure, Result};
use super::syntax::{Body, Expression, Form, Walk};
use crate::limits;
pub use switch_expressions::restore as restore_switch_expressions;

pub fn restore<'a>(
    Lifted { mut body, has_dispatch }: Lifted<'a>,
    task: &Task<'a, '_>,
) -> Result<Body<'a>> {
    if body.any_statement(&mut |it| {
        it.expressions.iter().any(|it| is_deeper_than(it, limits::JAVA_DEPTH))
    }) {
        return Err(Failure::TooDeep);
    }
    body.pop_if(|last| last.form == Form::Return && last.expressions.is_empty());
    clauses::restore(&mut body, task.types)?;
    resources::restore(&mut body);
    clauses::join_finally(&mut body);

    loops::restore(&mut body, task.budget)?;
    pattern_scopes::check(&mut body, task)?;
    variable_types::infer(&mut body, task)?;
    boxed_updates::restore(&mut body, task)?;
    concatenation::restore(&mut body, task)?;
    declarations::place(&mut body, has_dispatch, task.budget)?;
    declarations::join_namesakes(&mut body);
    captures::make_final(&mut body, task)?;

    Ok(body)
}

fn is_deeper_than(expression: &Expression, depth: usize) -> bool {
    expression.operands.iter().any(|operand| depth == 0 || is_deeper_than(operand, depth - 1))
}
