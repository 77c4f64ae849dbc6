//! The calls that the JVM allows and Java does not: a constructor's call in another place than
//! Java's, and an `invokespecial` that is no call of `super`.

use super::enclosing;
use crate::classfile::flags::{ACC_FINAL, ACC_PRIVATE};
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::decompile::types::Member;

/// If this fails, the body still shows what the method does.
pub fn check<'a>(method: &'a Member<'a>, body: &mut Body<'a>) -> Result<()> {
    if body.any_expression(&mut is_unspellable_call) {
        return Err(Failure::Inexpressible(
            "it calls a method without virtual dispatch, and not through `super`",
        ));
    } else if !method.is_constructor() || method.owner.superclass().is_none() {
        return Ok(());
    }
    let position = body.iter().position(Statement::is_constructor_call);
    let returns_early =
        |position: usize| body[..position].any_statement(&mut |it| it.form == Form::Return);
    let position = position
        .filter(|&it| !returns_early(it))
        .ok_or(Failure::Inexpressible("it does not call one constructor on every path"))?;
    let position =
        position - body.extract_if(..position, |it| it.checks_enclosing_instance()).count();
    let calls_object = matches!(&body[position].expressions[0].kind, Kind::Construct(it) if it.constructor.class.is_object());
    if calls_object {
        // The constructor of `Object` does nothing, so it may as well come first.
        body[..=position].rotate_right(1);
        return Ok(());
    }
    if method.class.major_version < versions::EARLY_ASSIGNMENTS {
        if body[..position].any_expression(&mut |it| it.kind == Kind::This(method.owner)) {
            return Err(Failure::Inexpressible("it stores a field before it calls `super`"));
        }
        enclosing::move_into_operands(method.class, body, 0..position);
    }
    Ok(())
}

fn is_unspellable_call(expression: &Expression) -> bool {
    match &expression.kind {
        Kind::Lambda(lambda) => lambda.body.any_expression(&mut is_unspellable_call),
        Kind::Call(method, Dispatch::Special) => {
            let cannot_be_overridden =
                method.resolve().is_some_and(|it| it.has(ACC_PRIVATE | ACC_FINAL));
            !cannot_be_overridden
                && !matches!(expression.operands[0].kind, Kind::This(class) if class.raw() != method.class)
        }
        _ => false,
    }
}
