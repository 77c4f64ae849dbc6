//! Declares each local class in the innermost body that has all its uses, just before the first.

use super::{Attempt, Nest};
use crate::classfile::Class;
use crate::classfile::attribute::Attributes;
use crate::decompile::failure::Result;
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Type};

/// A compiler copies a `finally` clause with the classes in it, and each copy captures other variables.
pub struct Local<'a> {
    pub declaration: ClassDeclaration<'a>,
    captured: Vec<Expression<'a>>,
}

impl<'a> Nest<'a> {
    pub(super) fn is_declared(
        &self,
        class: &'a ClassSymbol<'a>,
        captured: &[Expression<'a>],
    ) -> bool {
        self.open.borrow().contains(&(class, None))
            || self
                .unplaced
                .borrow()
                .iter()
                .any(|it| it.declaration.symbol == class && ends_with(&it.captured, captured))
    }

    pub(super) fn declare_local(
        &self,
        class: &'a ClassSymbol<'a>,
        captured: &[Expression<'a>],
        attempt: &Attempt<'a, '_>,
    ) {
        let declaration = self.declare(class, None, Some(attempt.budget));
        self.unplaced.borrow_mut().push(Local { declaration, captured: captured.to_vec() });
    }

    pub(super) fn place_local_classes(
        &self,
        body: &mut Body<'a>,
        attempt: &Attempt<'a, '_>,
    ) -> Result<()> {
        let method = attempt.method;
        let is_own = |class: &'a ClassSymbol<'a>| {
            class.is_local() && class.nesting().is_some_and(|it| it.outer == method.owner)
        };
        // One that is never instantiated can be declared only if it captures nothing.
        let locals = self.nested_in(method.owner).filter(|it| it.is_local());
        for class in locals.filter(|it| it.captured_fields().next().is_none()) {
            let (model, uses) =
                (self.models[class], Uses { nest: self, class, copy: None, attempt });
            let enclosing =
                model.attributes.enclosing_method().map(|it| model.pool.name_and_type(it.method));
            let is_here = enclosing == Some((method.name, method.descriptor)) || uses.in_body(body);
            if is_here && !self.is_declared(class, &[]) {
                self.declare_local(class, &[], attempt);
            }
        }
        let mut own: Vec<_> =
            self.unplaced.borrow_mut().extract_if(.., |it| is_own(it.declaration.symbol)).collect();
        let symbols: Vec<_> = own.iter().map(|it| it.declaration.symbol).collect();
        while !own.is_empty() {
            // A class that others use is placed after them, so that it ends up before them.
            let is_unused = |local: &Local<'a>| {
                let uses =
                    Uses { nest: self, class: local.declaration.symbol, copy: None, attempt };
                !own.iter().any(|other| {
                    other.declaration != local.declaration
                        && uses.in_class(other.declaration.symbol)
                })
            };
            let Local { declaration, captured } =
                own.remove(own.iter().rposition(is_unused).unwrap_or(0));
            let class = declaration.symbol;
            let copy =
                (symbols.iter().filter(|it| **it == class).count() > 1).then_some(&captured[..]);
            attempt.classes.borrow_mut().push(class);
            Uses { nest: self, class, copy, attempt }.place(declaration, body);
        }
        attempt.budget.charge(0)
    }
}

fn ends_with<'a>(operands: &[Expression<'a>], captured: &[Expression<'a>]) -> bool {
    operands.iter().rev().zip(captured.iter().rev()).all(|(one, other)| one.kind == other.kind)
}

/// Searches for the uses of one class.
struct Uses<'a, 'n> {
    nest: &'n Nest<'a>,
    class: &'a ClassSymbol<'a>,
    /// Where the class has several copies, what this one captures. Only a `new` can tell them apart.
    copy: Option<&'n [Expression<'a>]>,
    attempt: &'n Attempt<'a, 'n>,
}

impl<'a> Uses<'a, '_> {
    fn place(&self, declaration: ClassDeclaration<'a>, body: &mut Body<'a>) {
        let users: Vec<_> =
            (0..body.len()).filter(|&it| self.in_body(&body[it..=it])).take(2).collect();
        if let [only] = users[..]
            && !self.in_head(&body[only])
        {
            let mut inner = Vec::new();
            let Statement { expressions, bodies, .. } = &mut body[only];
            inner.extend(bodies.iter_mut());
            expressions.iter_mut().for_each(|it| lambda_bodies(it, &mut inner));
            inner.retain(|it| self.in_body(it));
            if let [only] = &mut inner[..] {
                return self.place(declaration, only);
            }
        }
        body.insert(
            users.first().copied().unwrap_or(0),
            Statement::new(Form::LocalClass(Box::new(declaration)), []),
        );
    }

    fn in_type(&self, whole: Type<'a>) -> bool {
        whole.mentions(&mut |part| {
            part.symbol().is_some_and(|it| it.enclosing_classes().any(|it| it == self.class))
        })
    }

    fn in_pattern(&self, pattern: Pattern<'a>) -> bool {
        pattern.parts().iter().any(|it| self.in_type(it.variable.java_type.get()))
    }

    /// Any use of a class leaves its name in the constant pool.
    fn in_class(&self, user: &'a ClassSymbol<'a>) -> bool {
        let simple_name =
            &self.class.name[self.class.nesting().map_or(0, |it| it.outer.name.len() + 1)..];
        let is_in_pool = |model: &&Class| {
            let pool = &model.pool;
            self.attempt.budget.charge(pool.constants.len()).is_err()
                || (0..pool.constants.len()).any(|index| {
                    memchr::memmem::find(pool.utf8(index as u16), simple_name).is_some()
                })
        };
        self.nest.models.get(user).is_some_and(is_in_pool)
            || self.nest.nested_in(user).any(|inner| self.in_class(inner))
    }

    /// Whether a statement uses the class outside its bodies and its lambdas.
    fn in_head(&self, statement: &Statement<'a>) -> bool {
        if let Some(captured) = self.copy {
            let mut is_creation = |it: &Expression<'a>| {
                matches!(&it.kind, Kind::Construct(creation) if creation.constructor.class == self.class.raw())
                    && ends_with(&it.operands, captured)
            };
            return statement.expressions.iter().any(|it| it.contains(&mut is_creation));
        }
        let in_form = match &statement.form {
            Form::Declare(variable) => self.in_type(variable.java_type.get()),
            Form::LocalClass(class) => self.in_class(class.symbol),
            Form::Switch(_, labels) => labels.iter().flatten().any(|label| match label {
                CaseLabel::Pattern { pattern, .. } => self.in_pattern(*pattern),
                CaseLabel::Qualified(constant) => self.in_type(constant.class),
                _ => false,
            }),
            Form::Try(catches) => {
                catches.iter().flat_map(|it| it.types).any(|&it| self.in_type(it))
            }
            _ => false,
        };
        let mut in_node = |it: &Expression<'a>| match &it.kind {
            _ if self.in_type(it.java_type) || self.attempt.budget.charge(1).is_err() => true,
            Kind::Literal(Literal::Class(class)) => self.in_type(**class),
            Kind::InstanceOf(class) => self.in_type(*class),
            Kind::Match(pattern) => self.in_pattern(*pattern),
            Kind::Field(member) | Kind::Call(member, _) => self.in_type(member.class),
            Kind::MethodReference(function) => self.in_type(function.method.class),
            Kind::Construct(creation) => {
                creation.anonymous.as_ref().is_some_and(|it| self.in_class(it.symbol))
            }
            _ => false,
        };
        in_form || statement.expressions.iter().any(|it| it.contains(&mut in_node))
    }

    fn in_body(&self, body: &[Statement<'a>]) -> bool {
        body.any_statement(&mut |it| self.in_head(it))
            || body.any_expression(
                &mut |it| matches!(&it.kind, Kind::Lambda(lambda) if self.in_body(&lambda.body)),
            )
    }
}

fn lambda_bodies<'e, 'a>(expression: &'e mut Expression<'a>, found: &mut Vec<&'e mut Body<'a>>) {
    if let Kind::Lambda(lambda) = &mut expression.kind {
        found.push(&mut lambda.body);
    }
    expression.operands.iter_mut().for_each(|it| lambda_bodies(it, found));
}
