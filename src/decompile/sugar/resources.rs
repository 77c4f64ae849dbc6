//! The head of a try-with-resources (JLS 14.20.3). Each resource there is a variable, or an assignment
//! that stands for its declaration.

use super::Later;
use crate::decompile::syntax::*;

/// Puts the declaration of a resource in place of the call of `close`.
pub fn declare<'a>(
    before: &mut Body<'a>,
    statement: &mut Statement<'a>,
    version: u16,
    later: &Later<'a>,
) {
    let [close] = &mut statement.expressions[..] else { return };
    close.unwrap();
    let resource = close.variable().filter(|it| it.writes.get() == 1);
    let is_own = |it: &mut Statement<'a>| {
        it.declaration().is_some_and(|it| Some(it.0) == resource && !later.contains(it.0))
    };
    if let Some(mut declaration) = before.pop_if(is_own) {
        let value = declaration.expressions[0].take();
        // For `try (resource)`, the compiler makes a copy.
        let is_copy = resource.is_some_and(|it| it.is_generated() && it.reads.get() == 1)
            && value.variable().is_some_and(|it| it.writes.get() == 1);
        *close = if is_copy && version >= versions::RESOURCE_VARIABLES {
            value
        } else {
            Expression::assign(close.take(), value)
        };
    } else if let Some(class) = close
        .java_type
        .symbol()
        .filter(|_| resource.is_none() || version < versions::RESOURCE_VARIABLES)
    {
        let copy = Variable::new(class.types, Origin::Local, close.java_type);
        close.replace_with(|it| Expression::assign(Expression::of(copy), it));
    }
}

/// A `try` around nothing but a try-with-resources was one statement.
pub fn join(statement: &mut Statement) {
    let is_plain = |it: &Statement| matches!(it.form, Form::Try(_)) && it.bodies.len() == 1;
    if let (Form::Try(_), Some(protected)) = (&statement.form, statement.bodies.first_mut())
        && protected.len() == 1
        && let Some(mut inner) = protected.pop_if(|it| is_plain(it))
    {
        *protected = inner.bodies.remove(0);
        statement.expressions.append(&mut inner.expressions);
    }
}
