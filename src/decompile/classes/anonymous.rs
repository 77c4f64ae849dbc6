//! The constructor of an anonymous class passes its arguments on to that of the superclass, and then
//! runs the initializers. So each `new` of such a class becomes that call, with the class as its body.

use super::{Attempt, Nest};
use crate::decompile::code::Parameter;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::decompile::types::Member;

const ODD: Failure =
    Failure::Inexpressible("the constructor of an anonymous class does more than Java's would");

impl<'a> Nest<'a> {
    pub(super) fn restore_anonymous(
        &self,
        constructor: Option<&'a Member<'a>>,
        expression: &mut Expression<'a>,
        attempt: &Attempt<'a, '_>,
    ) -> Result<()> {
        let constructor =
            constructor.filter(|it| !self.open.borrow().contains(&(it.owner, None))).ok_or(ODD)?;
        let (class, stored) = (constructor.owner, self.captured_by(constructor));
        let mut parameters = vec![Parameter::Implied(Expression::this(class))];
        let (mut passed, mut captured) = (Vec::new(), Vec::new());
        let arguments = std::mem::take(&mut expression.operands)
            .into_iter()
            .zip(self.fresh_parameters(constructor.descriptor));
        for (position, (argument, variable)) in arguments.enumerate() {
            let field = stored.iter().find(|it| it.0 == position).map(|it| it.1);
            field.map_or(Ok(()), |field| self.bind(class, field, &argument))?;
            if field.is_some() || matches!(argument.kind, Kind::This(_)) {
                captured.extend(argument.variable().map(Expression::of));
                parameters.push(Parameter::Implied(argument));
            } else {
                parameters.push(Parameter::Declared(variable));
                passed.push((variable, argument));
            }
        }
        let body = self.attempt(constructor, attempt.budget, |inner| {
            let mut body = self.lift(constructor, &parameters, inner)?;
            *expression = take_call(&mut body).ok_or(ODD)?;
            captured.extend(pass_arguments(passed, expression, &mut body).ok_or(ODD)?);
            self.open.borrow_mut().push((class, None));
            self.restore_creation(expression, inner)?;
            self.complete(&mut body, inner)?;
            Ok(body)
        })?;
        let initializer = MethodDeclaration {
            method: constructor,
            first_parameter: 0,
            parameters: Vec::new(),
            body: Some(body),
            is_compact: false,
            failure: None,
        };
        let declaration = self.declare(class, Some(initializer), Some(attempt.budget));
        attempt.classes.borrow_mut().push(class);
        expression.operands.extend(captured);
        expression.java_type = class.raw();
        if let Kind::Construct(creation) = &mut expression.kind {
            (creation.is_new, creation.anonymous) = (true, Some(declaration));
        }
        attempt.budget.charge(0)
    }
}

/// Takes the call of `super` off a body. Only a check of the enclosing instance may come before it.
fn take_call<'a>(body: &mut Body<'a>) -> Option<Expression<'a>> {
    let position = body.iter().position(Statement::is_constructor_call)?;
    body[..position].iter().all(Statement::checks_enclosing_instance).then_some(())?;
    body.drain(..=position).next_back()?.expressions.pop()
}

/// Puts each argument in the place of its parameter. Those that only the `initializers` use are
/// captured variables that needed no field, and are returned.
fn pass_arguments<'a>(
    arguments: Vec<(&'a Variable<'a>, Expression<'a>)>,
    call: &mut Expression<'a>,
    initializers: &mut Body<'a>,
) -> Option<Vec<Expression<'a>>> {
    let (mut is_exact, mut captured) = (true, Vec::new());
    initializers.rewrite_expressions(|part| {
        if let Some((_, argument)) = arguments.iter().find(|it| part.variable() == Some(it.0)) {
            is_exact &= argument.is_plain_value();
            *part = argument.clone();
            captured.push(argument.clone());
        }
    });
    let parameters: Vec<_> = arguments.iter().map(|it| it.0).collect();
    let mut rest = arguments.into_iter();
    call.rewrite(&mut |part| {
        let Some(variable) = part.variable().filter(|it| parameters.contains(it)) else { return };
        match rest.find(|it| it.0 == variable || !it.1.is_plain_value()) {
            Some((parameter, argument)) if parameter == variable => *part = argument,
            _ => is_exact = false,
        }
    });
    (is_exact && rest.all(|it| it.1.is_plain_value())).then_some(captured)
}
