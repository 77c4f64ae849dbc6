//! The forms that are exact only for certain types, so that they are restored after `typing`. Only the
//! printer sees what they leave.

mod exhaustive_switches;
mod for_loops;
mod resources;

use foldhash::HashSet;

use super::syntax::*;
use crate::classfile::Class;
pub use exhaustive_switches::remove_default;

/// The variables that the code after some place uses.
type Later<'a> = HashSet<&'a Variable<'a>>;

/// Takes the body of one method, lambda or case of a switch expression.
pub fn restore<'a>(body: &mut Body<'a>, class: &Class) {
    if body.any_statement(&mut |it| {
        matches!(it.form, Form::Loop(..) | Form::Try(_) | Form::Switch(..))
    }) {
        restore_in(body, class.major_version, &mut Later::default());
    }
}

/// Goes backwards, because a declaration can move into a statement only if no later one needs it.
fn restore_in<'a>(body: &mut Body<'a>, version: u16, later: &mut Later<'a>) {
    let mut restored = Vec::with_capacity(body.len());
    while let Some(mut statement) = body.pop() {
        match statement.form {
            Form::Loop(..) => for_loops::restore(body, &mut statement, version, later),
            Form::Try(_) => resources::declare(body, &mut statement, version, later),
            Form::Switch(..) => exhaustive_switches::remove_default(&mut statement, false, version),
            _ => {}
        }
        statement.bodies.iter_mut().rev().for_each(|inner| restore_in(inner, version, later));
        resources::join(&mut statement);
        for expression in &mut statement.expressions {
            expression.rewrite(&mut |it| _ = it.variable().map(|it| later.insert(it)));
        }
        restored.push(statement);
    }
    body.extend(restored.into_iter().rev());
}
