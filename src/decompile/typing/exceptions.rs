//! Checked exceptions (JLS 11.2), of which the JVM knows nothing. Where Java would refuse what the
//! bytecode does, the exception goes through a generic method that hides its type from the compiler.

use super::Typer;
use super::overloads::Overloads;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

/// The exceptions of one method or lambda.
#[derive(Default)]
pub struct Exceptions<'a> {
    /// Those that are declared or caught at the current place.
    handled: Vec<Type<'a>>,
    /// Those that the code so far can throw. `None` stands for a call that may throw anything.
    thrown: Vec<Option<Type<'a>>>,
    /// What a `throw` of each `catch` parameter throws (JLS 11.2.2).
    rethrown: Vec<(&'a Variable<'a>, Vec<Option<Type<'a>>>)>,
    has_unhandled_call: bool,
}

impl<'a> Exceptions<'a> {
    pub fn declaring(throws: &[Type<'a>]) -> Self {
        Self { handled: throws.to_vec(), ..Self::default() }
    }
}

impl<'a> Typer<'a> {
    /// Types the whole body of a method or a lambda.
    pub fn code(&mut self, body: &mut Body<'a>) {
        self.body(body);
        self.simplify_body(body);
        if self.exceptions.has_unhandled_call {
            let caught = self.types.list([self.types.throwable()]);
            let parameter = Variable::new(self.types, Origin::Parameter, caught[0]);
            let rethrow =
                Statement::new(Form::Throw, [self.rethrow_call(Expression::of(parameter))]);
            let protected = body.split_off(
                body.iter().position(Statement::is_constructor_call).map_or(0, |it| it + 1),
            );
            body.push(
                Statement::new(Form::Try(vec![Catch { types: caught, parameter }]), [])
                    .with_bodies([protected, vec![rethrow]]),
            );
        }
    }

    fn rethrow_call(&mut self, exception: Expression<'a>) -> Expression<'a> {
        self.has_rethrow = true;
        let method = Reference::new(
            self.types,
            self.class.top_level().raw(),
            RETHROW.as_bytes(),
            b"(Ljava/lang/Throwable;)Ljava/lang/Error;",
        );
        Expression::new(Kind::Call(method, Dispatch::Static), method.erased.result, [exception])
    }

    /// A class that is missing counts as unchecked.
    fn is_checked(&self, thrown: Type<'a>) -> bool {
        let is =
            |name: &'static [u8]| self.types.as_super(thrown, self.types.symbol(name)).is_some();
        thrown.is_proper()
            && is(b"java/lang/Throwable")
            && !is(b"java/lang/RuntimeException")
            && !is(b"java/lang/Error")
    }

    fn is_handled(&self, thrown: Type<'a>) -> bool {
        !self.is_checked(thrown)
            || self
                .exceptions
                .handled
                .iter()
                .any(|&it| Solver::new(self.types).probe(|solver| solver.is_subtype(thrown, it)))
    }

    /// Notes the `throws` of a call.
    pub fn may_throw(&mut self, throws: &[Type<'a>], overloads: &Overloads) {
        self.exceptions.has_unhandled_call |= !throws.iter().all(|&it| self.is_handled(it));
        self.exceptions.thrown.extend(throws.iter().map(|&it| it.is_proper().then_some(it)));
        self.exceptions.thrown.extend(matches!(overloads, Overloads::Unknown).then_some(None));
    }

    pub fn throw(&mut self, exception: &mut Expression<'a>) {
        let (types, known) = (self.types, exception.java_type);
        self.open(exception, Some(known));
        let mut actual = self.close(exception);
        if actual.is_object() || !types.is_erased_subtype(actual, known) && known.symbol().is_some()
        {
            actual = if known.is_object() { types.throwable() } else { known };
            self.cast(exception, actual);
        }
        let precise =
            self.exceptions.rethrown.iter().rfind(|it| exception.variable() == Some(it.0));
        let thrown = precise.map_or(vec![Some(actual)], |it| it.1.clone());
        if thrown.iter().flatten().all(|&it| self.is_handled(it)) {
            return self.exceptions.thrown.extend(thrown);
        }
        // A cast to a type variable leaves no trace in the bytecode.
        let is_variable = |it: &Type<'a>| {
            matches!(it, Type::Variable(_))
                && types.is_erased_subtype(known, *it)
                && self.is_nameable(*it)
        };
        match self.exceptions.handled.iter().copied().find(is_variable) {
            Some(variable) => self.cast(exception, variable),
            None => *exception = self.rethrow_call(exception.take()),
        }
    }

    pub fn try_statement(&mut self, catches: &[Catch<'a>], bodies: &mut [Body<'a>]) {
        let (types, handled, first) =
            (self.types, self.exceptions.handled.len(), self.exceptions.thrown.len());
        self.exceptions.handled.extend(catches.iter().flat_map(|it| it.types));
        self.body(&mut bodies[0]);
        self.exceptions.handled.truncate(handled);
        let mut escaping = self.exceptions.thrown.split_off(first);
        escaping.dedup();
        let thrown = escaping.clone();
        for catch in catches {
            let mut rethrown = Vec::new();
            for &caught in catch.types {
                let overlap = |it: &Option<Type<'a>>| match *it {
                    Some(it) if !types.is_erased_subtype(it, caught) => {
                        types.is_erased_subtype(caught, it).then_some(Some(caught))
                    }
                    narrower => Some(narrower),
                };
                let is_general = caught.is_class(b"java/lang/Throwable")
                    || caught.is_class(b"java/lang/Exception");
                if self.is_checked(caught)
                    && !is_general
                    && !thrown.iter().any(|it| overlap(it).is_some())
                {
                    // Java refuses to catch a checked exception that it sees no way to throw.
                    let never = Statement::new(Form::Throw, [Expression::null().cast(caught)]);
                    bodies[0].insert(
                        0,
                        Statement::new(Form::If, [Expression::boolean(false)])
                            .with_bodies([vec![never], Vec::new()]),
                    );
                    rethrown.push(Some(caught));
                }
                rethrown.extend(escaping.iter().filter_map(overlap));
                escaping.retain(|it| it.is_none_or(|it| !types.is_erased_subtype(it, caught)));
            }
            let union = catch
                .types
                .iter()
                .copied()
                .reduce(|one, other| self.solver.least_upper_bound(one, other));
            catch.parameter.java_type.set(union.unwrap_or(Type::Null));
            self.exceptions.rethrown.push((catch.parameter, rethrown));
        }
        self.exceptions.thrown.extend(escaping);
        bodies[1..].iter_mut().for_each(|clause| self.body(clause));
    }
}
