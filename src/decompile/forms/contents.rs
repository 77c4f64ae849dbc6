//! One walk tells which passes have anything to do. In most methods, few have.

use super::captures::first_captured;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::limits;

#[derive(Default)]
pub struct Contents {
    pub has_clauses: bool,
    pub has_patterns: bool,
    pub has_boxes: bool,
    pub has_strings: bool,
    pub has_captures: bool,
}

impl Contents {
    /// Fails if an expression is too deep for the passes, which recurse.
    pub fn of(body: &[Statement]) -> Result<Self> {
        let mut contents = Self::default();
        let is_too_deep = body.any_statement(&mut |statement| {
            match &statement.form {
                Form::Try(_) | Form::MonitorEnter | Form::MonitorExit => {
                    contents.has_clauses = true
                }
                Form::Switch(..) => contents.has_patterns = true,
                _ => {}
            }
            statement.expressions.iter().any(|it| contents.add(it, limits::JAVA_DEPTH).is_none())
        });
        if is_too_deep { Err(Failure::TooDeep) } else { Ok(contents) }
    }

    fn add(&mut self, expression: &Expression, depth: usize) -> Option<()> {
        match expression.kind {
            Kind::Match(_) | Kind::Component(_) | Kind::CaseIndex(_) => self.has_patterns = true,
            Kind::Call(method, Dispatch::Static) => self.has_boxes |= method.name == b"valueOf",
            Kind::Call(method, _) => self.has_strings |= method.name == b"toString",
            Kind::Concatenation(_) => self.has_strings = true,
            _ => self.has_captures |= first_captured(expression) < expression.operands.len(),
        }
        expression.operands.iter().try_for_each(|it| self.add(it, depth.checked_sub(1)?))
    }
}
