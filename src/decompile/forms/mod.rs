//! From plain statements to the forms of the source, within one method or lambda. Each pass replaces
//! one exact pattern of a compiler, or leaves it alone.

mod boxed_updates;
mod captures;
mod clauses;
mod concatenation;
mod contents;
mod declarations;
mod loops;
mod namesakes;
mod pattern_scopes;
mod resources;
mod switch_expressions;
mod variable_types;
mod variable_uses;

use super::code::{Lifted, Task};
use super::failure::Result;
use super::syntax::{Body, Form};
use contents::Contents;
pub use switch_expressions::restore as restore_switch_expressions;

pub fn restore<'a>(
    Lifted { mut body, has_dispatch }: Lifted<'a>,
    task: &Task<'a, '_>,
) -> Result<Body<'a>> {
    let contents = Contents::of(&body)?;
    body.pop_if(|last| last.form == Form::Return && last.expressions.is_empty());
    if contents.has_clauses {
        clauses::restore(&mut body, task.types)?;
        resources::restore(&mut body);
        clauses::join_finally(&mut body);
    }
    loops::restore(&mut body, task.budget)?;
    if contents.has_patterns {
        pattern_scopes::check(&mut body, task)?;
    }
    variable_types::infer(&mut body, task)?;
    if contents.has_boxes {
        boxed_updates::restore(&mut body, task)?;
    }
    if contents.has_strings {
        concatenation::restore(&mut body, task)?;
    }
    declarations::place(&mut body, has_dispatch, task.budget)?;
    namesakes::join(&mut body);
    if contents.has_captures {
        captures::make_final(&mut body, task)?;
    }
    Ok(body)
}
