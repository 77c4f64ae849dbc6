//! A reference to a method that the compiler made of a lambda becomes that lambda.

use super::{Attempt, Nest};
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::ACC_PRIVATE;
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;
use crate::decompile::code::Parameter;
use crate::decompile::failure::Result;
use crate::decompile::syntax::*;
use crate::decompile::types::{Member, Reference, Type};

/// Whether no other class can call the method, and no source has it.
pub fn is_body(method: &Member) -> bool {
    method.has(ACC_PRIVATE) && method.is_synthetic() && !method.is_constructor()
}

impl<'a> Nest<'a> {
    pub(super) fn restore_lambda(
        &self,
        expression: &mut Expression<'a>,
        attempt: &Attempt<'a, '_>,
    ) -> Result<()> {
        let Some(&function) = expression.function() else { return Ok(()) };
        let receivers = usize::from(function.dispatch != Dispatch::Static);
        let method =
            function.method.resolve().filter(|it| it.owner == attempt.method.owner && is_body(it));
        if let Some(method) = method
            && let Some(constructor) =
                self.array_constructor(method).filter(|_| expression.operands.is_empty())
        {
            expression.kind =
                Kind::MethodReference(Box::new(Function { method: constructor, ..function }));
            attempt.implied.borrow_mut().push(method);
        } else if let Some(method) = method
            && let Some(lambda) = self.lambda(function, method, &expression.operands, attempt)?
        {
            expression.kind = Kind::Lambda(Box::new(lambda));
        } else if expression.operands.len() > receivers {
            *expression = Expression::forwarding(
                self.types,
                function,
                std::mem::take(&mut expression.operands),
            );
            if let Kind::Lambda(lambda) = &mut expression.kind {
                lambda.body[0].expressions[0].replace_with(|call| self.source_form(call, attempt));
                self.expand(&mut lambda.body, attempt)?;
            }
        } else if let Some(receiver) =
            expression.operands.first_mut().filter(|it| it.kind == Kind::NullCheck)
        {
            receiver.unwrap();
        }
        Ok(())
    }

    /// What stands for `T[]::new`, if the method does just that. A parameter with a name of its own
    /// shows that the source had a lambda.
    fn array_constructor(&self, method: &'a Member<'a>) -> Option<&'a Reference<'a>> {
        let code = self
            .code_of(method)
            .filter(|_| method.is_static() && method.descriptor.starts_with(b"(I)"))?;
        let ([load, creation, _], pool) = (&code.code.bytecode.instructions[..], &code.class.pool)
        else {
            return None;
        };
        let component = match (creation.opcode, creation.operand) {
            (Opcode::ANewArray, Operand::Pool { index, .. }) => {
                self.types.of_class_entry(pool.name(index))
            }
            (_, Operand::ArrayType(element)) => Type::Primitive(element),
            _ => return None,
        };
        let mut rows = code.code.attributes.local_variable_table().into_iter().flatten();
        (load.opcode == Opcode::Iload0 && rows.all(|it| pool.utf8(it.name).contains(&b'$')))
            .then(|| Reference::new(self.types, self.types.array(component), b"<init>", b"(I)V"))
    }

    /// `None` if the method cannot be written as a lambda here. It then stays a method.
    fn lambda(
        &self,
        function: Function<'a>,
        method: &'a Member<'a>,
        captured: &[Expression<'a>],
        attempt: &Attempt<'a, '_>,
    ) -> Result<Option<Lambda<'a>>> {
        let (own, erased) = (function.method.erased, function.erased);
        let Some(first) = own.parameters.len().checked_sub(erased.parameters.len()) else {
            return Ok(None);
        };
        let is_alike = |(one, other): (&_, &_)| {
            one == other || ![one, other].iter().any(|it: &&Type| it.is_primitive())
        };
        let needs_no_adapter = own.parameters[first..].iter().zip(erased.parameters).all(is_alike)
            && (own.result == Type::VOID) == (erased.result == Type::VOID)
            && is_alike((&own.result, &erased.result));
        let has_own_receiver =
            method.is_static() || captured.first() == Some(&Expression::this(method.owner));
        if !needs_no_adapter
            || !has_own_receiver
            || self.open.borrow().contains(&(method.owner, Some(method)))
        {
            return Ok(None);
        }
        let variables = self.fresh_parameters(method.descriptor).split_off(first);
        let implied = captured.iter().cloned().map(Parameter::Implied);
        let parameters: Vec<_> =
            implied.chain(variables.iter().map(|it| Parameter::Declared(it))).collect();
        let body = self.attempt(attempt.method, attempt.budget, |inner| {
            self.open.borrow_mut().push((method.owner, Some(method)));
            let mut body = self.lift(method, &parameters, inner)?;
            self.expand(&mut body, inner)?;
            attempt.implied.borrow_mut().extend(inner.implied.take().into_iter().chain([method]));
            attempt.classes.borrow_mut().extend(inner.classes.take());
            Ok(body)
        });
        attempt.budget.charge(0)?;
        Ok(body.ok().map(|body| Lambda {
            function,
            parameters: variables,
            are_types_written: false,
            body,
        }))
    }
}
