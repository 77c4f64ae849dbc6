//! Gives each expression the type that a Java compiler will give it, and adds a cast wherever that
//! compiler would refuse the text, or would take it to mean something else than the bytecode does.
//!
//! An expression is first *opened*, which leaves its type arguments and its lambdas undecided, since
//! they depend on where it stands. It is then *fitted* to the type that is wanted there, and
//! *finished*. One that stands alone is *closed* instead.

mod casts;
mod exceptions;
mod expressions;
mod functions;
mod implicit;
mod invocations;
mod members;
mod overloads;
mod phases;
mod primitives;
mod switches;
mod variable_arity;

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::failure::Failure;
use super::sugar;
use super::syntax::*;
use super::types::*;
use exceptions::Exceptions;

struct Typer<'a> {
    types: &'a Types<'a>,
    solver: Solver<'a>,
    class: &'a ClassSymbol<'a>,
    /// The type variables that are in scope, the innermost last.
    variables: Vec<Type<'a>>,
    /// What the method or lambda returns.
    result: Type<'a>,
    /// What the innermost switch expression gives.
    yielded: switches::Yielded<'a>,
    exceptions: Exceptions<'a>,
    /// Whether the file needs the method that throws a checked exception undeclared.
    has_rethrow: bool,
}

pub fn add_types(class: &mut ClassDeclaration) {
    let (types, (variables, exceptions)) = (class.symbol.types, Default::default());
    let mut typer = Typer {
        types,
        solver: Solver::new(types),
        class: class.symbol,
        variables,
        result: Type::VOID,
        yielded: switches::Yielded::Assigned(Type::VOID),
        exceptions,
        has_rethrow: false,
    };
    typer.class(class);
    class.has_rethrow = typer.has_rethrow;
}

impl<'a> Typer<'a> {
    /// The major version of the class file.
    fn version(&self) -> u16 {
        self.class.model().map_or(0, |it| it.major_version)
    }

    /// Runs `work` inside a declaration that has this signature. Returns `false` if it has panicked.
    fn inside(
        &mut self,
        class: &'a ClassSymbol<'a>,
        signature: Signature<'a>,
        work: impl FnOnce(&mut Self),
    ) -> bool {
        let (outer, result, count) =
            (std::mem::replace(&mut self.class, class), self.result, self.variables.len());
        let exceptions =
            std::mem::replace(&mut self.exceptions, Exceptions::declaring(signature.throws));
        self.variables.extend(signature.type_parameters);
        self.result = signature.result;
        let has_succeeded = catch_unwind(AssertUnwindSafe(|| work(self))).is_ok();
        self.variables.truncate(count);
        (self.class, self.result, self.exceptions) = (outer, result, exceptions);
        has_succeeded
    }

    fn class(&mut self, class: &mut ClassDeclaration<'a>) {
        let symbol = class.symbol;
        // The initializer of a field has no place for a `try`, so its exceptions are left to the compiler.
        let plain = Signature {
            type_parameters: &[],
            parameters: &[],
            result: Type::VOID,
            throws: self.types.list([self.types.throwable()]),
        };
        self.inside(symbol, Signature { type_parameters: symbol.parameters(), ..plain }, |typer| {
            let mut restore_sugar = |body: &mut Body<'a>| sugar::restore(body, class.model);
            for creation in class.constants.iter_mut().flat_map(|it| &mut it.creation) {
                typer.alone(creation);
                typer.simplify(creation);
                creation.for_each_code(&mut restore_sugar);
            }
            for field in &mut class.fields {
                typer.body(&mut field.block);
                typer.simplify_body(&mut field.block);
                for_each_code(&mut field.block, &mut restore_sugar);
                if let Some(value) = &mut field.initializer {
                    typer.assign(value, field.field.signature().result);
                    typer.simplify_assigned(value, field.field.signature().result);
                    value.for_each_code(&mut restore_sugar);
                }
            }
            for method in &mut class.methods {
                let Some(body) = &mut method.body else { continue };
                let signature = Signature {
                    throws: method.method.allowed_throws(),
                    ..method.method.signature()
                };
                let is_initializer = method.method.is_constructor() && symbol.is_anonymous();
                if !typer.inside(symbol, if is_initializer { plain } else { signature }, |typer| {
                    typer.code(body);
                    for_each_code(body, &mut restore_sugar);
                }) {
                    (method.body, method.failure) = (None, Some(Failure::Panicked));
                }
            }
            class.classes.iter_mut().for_each(|inner| typer.class(inner));
        });
    }

    fn body(&mut self, body: &mut Body<'a>) {
        body.iter_mut().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &mut Statement<'a>) {
        let bodies = &mut statement.bodies[..];
        match (&mut statement.form, &mut statement.expressions[..]) {
            (Form::Declare(variable), [value]) => self.declaration(variable, value),
            (Form::LocalClass(class), _) => self.class(class),
            (Form::Return, [value]) => self.assign(value, self.result),
            (Form::Throw, [exception]) => self.throw(exception),
            (Form::If | Form::Loop(..) | Form::Assert, [condition, others @ ..]) => {
                self.assign(condition, Type::BOOLEAN);
                others.iter_mut().for_each(|it| _ = self.alone(it));
            }
            (Form::Switch(_, labels), [selector, guards @ ..]) => {
                self.selector(selector, labels);
                guards.iter_mut().for_each(|it| self.assign(it, Type::BOOLEAN));
            }
            (Form::Yield, [value]) => self.yield_value(value),
            (Form::Synchronized, [monitor]) => {
                let is_null = self.alone(monitor) == Type::Null;
                if is_null {
                    self.cast(monitor, self.types.object());
                }
            }
            (Form::Try(catches), resources) => {
                resources.iter_mut().for_each(|close| self.effect(close));
                return self.try_statement(catches, bodies);
            }
            (Form::Expression, [effect]) => self.effect(effect),
            _ => {}
        }
        bodies.iter_mut().for_each(|body| self.body(body));
    }

    /// A variable that is assigned once and has no stated type takes the type arguments of its value.
    fn declaration(&mut self, variable: &'a Variable<'a>, value: &mut Expression<'a>) {
        let erased = variable.java_type.get();
        let is_anonymous =
            erased.mentions(&mut |it| it.symbol().is_some_and(ClassSymbol::is_anonymous));
        if is_anonymous {
            return variable.java_type.set(self.alone(value));
        } else if variable.is_type_stated.get()
            || variable.writes.get() != 1
            || erased.is_primitive()
            || matches!(value.kind, Kind::Switch(_))
        {
            return self.assign(value, erased);
        }
        let known = value.java_type;
        self.open(value, Some(erased));
        let (is_inferred, actual) = (!value.java_type.is_proper(), self.close(value));
        let found = match erased.symbol() {
            _ if self.types.erasure(actual) == erased => Some(actual),
            class => class.and_then(|it| self.types.as_super(actual, it)),
        };
        // Inference that had nothing to go on says `Object`, where a raw type serves better.
        let is_telling =
            |it: &Type<'a>| !is_inferred || !it.arguments().iter().any(|it| it.is_object());
        variable
            .java_type
            .set(found.map(|it| self.nameable_supertype(it)).filter(is_telling).unwrap_or(erased));
        self.fit_or_cast(value, variable.java_type.get(), known);
        if value.java_type == variable.java_type.get()
            && value.kind == Kind::Cast
            && value.operands[0].function().is_some()
        {
            value.unwrap();
        }
    }
}
