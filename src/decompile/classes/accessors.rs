//! Before Java 11, a class reached the private members of its nest through methods and constructors
//! that the compiler added. A call of one becomes the access that it stands for.

use super::{Attempt, Nest};
use crate::classfile::flags::ACC_PUBLIC;
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;
use crate::decompile::code::Parameter;
use crate::decompile::syntax::*;
use crate::decompile::types::{Member, Reference};
use crate::limits;

/// An expression whose innermost operands are the parameters, in their order.
#[derive(Clone)]
pub struct Accessor<'a>(Expression<'a>);

/// Whether the name is `access$` and a number.
pub fn is_accessor(method: &Member) -> bool {
    let number = method.name.strip_prefix(b"access$").filter(|it| !it.is_empty());
    number.is_some_and(|it| it.iter().all(u8::is_ascii_digit))
        && method.is_static()
        && method.is_synthetic()
}

impl<'a> Nest<'a> {
    pub(super) fn inline_accessor(
        &self,
        call: &mut Expression<'a>,
        attempt: &Attempt<'a, '_>,
    ) -> Option<Expression<'a>> {
        let Kind::Call(reference, Dispatch::Static) = call.kind else { return None };
        let method = reference
            .name
            .starts_with(b"access$")
            .then(|| reference.resolve())?
            .filter(|it| is_accessor(it))?;
        if !self.accessors.borrow().contains_key(method) {
            // An accessor that calls itself finds this.
            self.accessors.borrow_mut().insert(method, None);
            let accessor = self.accessor(method, attempt);
            self.accessors.borrow_mut().insert(method, accessor);
        }
        let Accessor(mut access) = self.accessors.borrow()[method].clone()?;
        access.rewrite(&mut |part| part.line = Line::default());
        let mut arguments = std::mem::take(&mut call.operands).into_iter();
        access.rewrite(&mut |part| match part.kind {
            Kind::Variable(_) => *part = arguments.next().unwrap_or_else(Expression::null),
            Kind::Field(_) => *part = self.captured_value(part).unwrap_or_else(|| part.take()),
            _ => {}
        });
        attempt.implied.borrow_mut().push(method);
        Some(access)
    }

    fn accessor(&self, method: &'a Member<'a>, attempt: &Attempt<'a, '_>) -> Option<Accessor<'a>> {
        let variables = self.fresh_parameters(method.descriptor);
        let parameters: Vec<_> = variables.iter().map(|it| Parameter::Declared(it)).collect();
        let depth = Some(self.depth.get()).filter(|&depth| depth < limits::LAMBDA_DEPTH)?;
        self.depth.set(depth + 1);
        let body = self.lift(method, &parameters, attempt);
        self.depth.set(depth);
        let [Statement { form: Form::Return | Form::Expression, expressions, .. }] =
            &body.ok()?[..]
        else {
            return None;
        };
        let access = expressions.first()?;
        let operands: Vec<_> = match (&access.kind, &access.operands[..]) {
            (Kind::Field(_) | Kind::Call(..), operands) => operands.iter().collect(),
            (Kind::Assign(_) | Kind::Increment { .. }, [field, rest @ ..])
                if matches!(field.kind, Kind::Field(_)) =>
            {
                // `+=` on a string has its parameter inside a concatenation.
                let parts = rest.iter().flat_map(|it| {
                    if let Kind::Concatenation(_) = it.kind {
                        &it.operands
                    } else {
                        std::slice::from_ref(it)
                    }
                });
                field.operands.iter().chain(parts).collect()
            }
            _ => return None,
        };
        operands
            .iter()
            .map(|it| it.variable())
            .eq(variables.into_iter().map(Some))
            .then(|| Accessor(access.clone()))
    }

    /// The private constructor for which a synthetic one stands. That has more parameters, which
    /// only make its descriptor differ.
    fn constructor_behind(&self, constructor: &'a Member<'a>) -> Option<&'a Reference<'a>> {
        let code = self
            .code_of(constructor)
            .filter(|_| constructor.is_constructor() && constructor.is_synthetic())?;
        let [loads @ .., call, _] = &code.code.bytecode.instructions[..] else { return None };
        let (Opcode::InvokeSpecial, Operand::Pool { index, .. }) = (call.opcode, call.operand)
        else {
            return None;
        };
        let (target, own) =
            (Reference::in_pool(self.types, &code.class.pool, index)?, constructor.reference());
        let slots = loads.iter().map(|it| {
            if let (Operand::Local(slot), false) = (it.operand, it.opcode.stores_local()) {
                Some(slot)
            } else {
                None
            }
        });
        let passes_on = slots.clone().all(|it| it.is_some())
            && slots.is_sorted_by(|a, b| a < b)
            && loads.len() == target.erased.parameters.len() + 1;
        let is_longer = own
            .erased
            .parameters
            .strip_prefix(target.erased.parameters)
            .is_some_and(|rest| !rest.is_empty());
        (passes_on && is_longer && target.class == own.class && !constructor.has(ACC_PUBLIC))
            .then_some(target)
    }

    pub(super) fn skip_access_constructor(
        &self,
        expression: &mut Expression<'a>,
        attempt: &Attempt<'a, '_>,
    ) {
        let Kind::Construct(creation) = &expression.kind else { return };
        let is_own =
            creation.constructor.class.symbol().is_some_and(|it| self.models.contains_key(it));
        let Some(target) =
            is_own.then(|| self.constructor_behind(creation.constructor.resolve()?)).flatten()
        else {
            return;
        };
        let (mut arguments, count) =
            (std::mem::take(&mut expression.operands), target.erased.parameters.len());
        if arguments[count..].iter().all(Expression::is_plain_value) {
            arguments.truncate(count);
            attempt.implied.borrow_mut().extend(creation.constructor.resolve());
            *expression = Expression::construct(target, creation.is_new, arguments);
        } else {
            expression.operands = arguments;
        }
    }
}
