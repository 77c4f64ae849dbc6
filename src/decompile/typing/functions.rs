//! Lambdas and method references, which take their types from their targets (JLS 15.13 and 15.27).

use super::Typer;
use crate::classfile::flags::ACC_VARARGS;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

impl<'a> Typer<'a> {
    /// Whether a target is the function's own interface, and gives it the parameters that it needs.
    pub fn is_target_of(&self, function: Function<'a>, target: Type<'a>) -> bool {
        let is_enough = |given: Signature<'a>| {
            let mut pairs = given.parameters.iter().zip(function.erased.parameters);
            pairs.all(|(&given, &needed)| !given.is_proper() || self.is_enough(given, needed))
        };
        function.interface.symbol().is_some_and(|it| target.shallow().symbol() == Some(it))
            && self.types.function_type(target).is_none_or(is_enough)
    }

    fn is_enough(&self, given: Type<'a>, needed: Type<'a>) -> bool {
        let is_known = given.symbol().is_none_or(ClassSymbol::is_complete);
        !is_known || Solver::new(self.types).is_subtype(given, needed)
    }

    /// The target that the types in the bytecode spell.
    pub fn own_target(&self, function: Function<'a>) -> Type<'a> {
        let (types, erased) = (self.types, function.erased);
        let (interface, others) = match function.interface {
            Type::Intersection(parts) => (parts[0], &parts[1..]),
            only => (only, &[][..]),
        };
        let parameterized = interface.symbol().and_then(|class| {
            let declared = types.function_type(class.own_type())?;
            let pairs = || {
                declared
                    .parameters
                    .iter()
                    .zip(erased.parameters)
                    .chain([(&declared.result, &erased.result)])
            };
            let argument = |&parameter: &Type<'a>| {
                let found = pairs().filter(|pair| *pair.0 == parameter).map(|pair| *pair.1).next();
                found.map_or(Type::Any, |it| {
                    if self.is_nameable(it) { it } else { self.nameable_supertype(it) }
                })
            };
            Some(Type::Class(class, types.list(class.all_parameters().iter().map(argument))))
        });
        let own = parameterized.unwrap_or(interface);
        if others.is_empty() {
            own
        } else {
            Type::Intersection(types.list([own].iter().chain(others).copied()))
        }
    }

    pub fn cast_function(&mut self, expression: &mut Expression<'a>, target: Type<'a>) {
        expression.java_type =
            if let Type::Intersection(parts) = target { parts[0] } else { target };
        self.finish_function(expression, true);
        expression.replace_with(|it| it.cast(target));
    }

    /// Types a function whose target is known. Unless this is the last chance, it waits if it would
    /// have to guess its parameters.
    pub fn finish_function(&mut self, expression: &mut Expression<'a>, is_last_chance: bool) {
        let Some(&function) = expression.function().filter(|it| !it.is_typed) else { return };
        let types = self.types;
        let vague =
            function.erased.map(types, |it| if it.is_primitive() { it } else { types.object() });
        let given = types
            .function_type(expression.java_type)
            .filter(|it| it.parameters.len() == function.erased.parameters.len());
        let given = given.unwrap_or(Signature { throws: types.list([types.throwable()]), ..vague });
        let exact = if let Kind::MethodReference(_) = expression.kind {
            self.exact_parameters(function, expression.operands.len())
        } else {
            None
        };
        if !is_last_chance && exact.is_none() && !given.parameters.iter().all(|it| it.is_proper()) {
            return;
        }
        if let Kind::MethodReference(reference) = &mut expression.kind {
            reference.is_typed = true;
            let (mark, receiver) = (self.solver.mark(), expression.operands.first());
            given.parameters.iter().zip(exact.unwrap_or_default()).for_each(|(&given, needed)| {
                _ = self.solver.is_subtype(given, types.boxed(needed))
            });
            // A lambda would evaluate the receiver later, and would not check it for `null`.
            let is_plain = receiver.is_none_or(|it| it.is_plain_value() && it.variable().is_none());
            if self.resolves(function, receiver.map(|it| it.java_type), given)
                || !given.type_parameters.is_empty()
            {
                return;
            }
            if !is_plain {
                let raw = self
                    .raw_site(function.method)
                    .filter(|_| function.dispatch == Dispatch::Virtual);
                return raw.into_iter().for_each(|raw| self.cast(&mut expression.operands[0], raw));
            }
            self.solver.undo(mark);
            *expression = Expression {
                java_type: expression.java_type,
                ..Expression::forwarding(types, function, std::mem::take(&mut expression.operands))
            };
        }
        let Kind::Lambda(lambda) = &mut expression.kind else { return };
        lambda.function.is_typed = true;
        // What is still to be inferred takes in any exception.
        let throws = if given.throws.iter().all(|it| it.is_proper()) {
            given.throws
        } else {
            types.list([types.throwable()])
        };
        lambda.are_types_written = self.needs_written_types(lambda, given);
        for (parameter, &given) in lambda.parameters.iter().zip(given.parameters) {
            parameter.java_type.set(self.solver.solve(given));
        }
        if !self.inside(self.class, Signature { type_parameters: &[], throws, ..given }, |typer| {
            typer.code(&mut lambda.body)
        }) {
            // A panic in a lambda makes the whole method fall back.
            std::panic::resume_unwind(Box::new(()));
        }
    }

    /// Where inference would give the parameters too little, their types are written, and tell it more.
    fn needs_written_types(&mut self, lambda: &Lambda<'a>, given: Signature<'a>) -> bool {
        let pairs = || {
            given.parameters.iter().copied().zip(lambda.function.erased.parameters.iter().copied())
        };
        let solved: Vec<_> = self
            .solver
            .probe(|solver| pairs().map(|(given, needed)| (solver.solve(given), needed)).collect());
        let written: Vec<_> = solved
            .iter()
            .map(|&(solved, needed)| if self.is_enough(solved, needed) { solved } else { needed })
            .collect();
        solved.iter().zip(&written).any(|(solved, written)| solved.0 != *written)
            && written.iter().all(|&it| self.is_nameable(it))
            && self.solver.attempt(|solver| {
                given
                    .parameters
                    .iter()
                    .zip(written)
                    .all(|(&given, written)| solver.is_same(given, written))
            })
    }

    /// The parameters of a method reference that can mean only one method (JLS 15.13.1).
    fn exact_parameters(&self, function: Function<'a>, bound: usize) -> Option<Vec<Type<'a>>> {
        let (class, member) = (function.method.class, function.method.resolve()?);
        let named = class.symbol()?.methods_named(member.name).iter();
        let is_sole = named
            .filter(|it| !it.is_synthetic() && it.is_accessible_from(self.class))
            .all(|it| it.signature().parameters == member.signature().parameters);
        let is_generic =
            !member.type_parameters().is_empty() || class.is_raw() && !member.is_static();
        let receiver = (function.dispatch != Dispatch::Static && bound == 0).then_some(class);
        (is_sole && !is_generic && !member.has(ACC_VARARGS)).then(|| {
            receiver.into_iter().chain(member.signature().parameters.iter().copied()).collect()
        })
    }

    /// Whether a method reference takes the `given` parameters and has a fitting result.
    fn resolves(
        &mut self,
        function: Function<'a>,
        receiver: Option<Type<'a>>,
        given: Signature<'a>,
    ) -> bool {
        let (types, reference) = (self.types, function.method);
        if reference.is_constructor() && reference.class.component().is_some() {
            return given.parameters.iter().all(|&it| self.converts_loosely(it, Type::INT))
                && self.converts_loosely(reference.class, given.result);
        }
        let (Some(member), Some(class)) = (reference.resolve(), reference.class.symbol()) else {
            return given.parameters == function.erased.parameters;
        };
        let parameters: Vec<_> = given.parameters.iter().map(|&it| self.solver.solve(it)).collect();
        let mut arguments = &parameters[..];
        let site = match function.dispatch {
            Dispatch::Static => Some(class.own_type()),
            _ => receiver
                .or_else(|| types.as_super(types.capture(*arguments.split_off_first()?), class)),
        };
        let Some(site) = site else { return false };
        let mut signature = types.signature_in(site, member);
        if member.is_constructor() {
            signature = Signature { result: site, ..signature.with_diamond(class) };
        }
        let (instance, was_unchecked) =
            (self.solver.instantiate(signature), std::mem::take(&mut self.solver.is_unchecked));
        let is_exact = |(given, needed): (&Type<'a>, &Type<'a>)| types.erasure(*given) == *needed;
        let is_sole = matches!(self.overloads(site, Some(member)), super::overloads::Overloads::Known(others) if others.is_empty());
        let applies = (is_sole || parameters.iter().zip(function.erased.parameters).all(is_exact))
            && arguments
                .iter()
                .zip(instance.parameters)
                .all(|(&argument, &parameter)| self.converts_loosely(argument, parameter));
        let is_unchecked = std::mem::replace(&mut self.solver.is_unchecked, was_unchecked);
        let result = match instance.result {
            _ if is_unchecked => types.erasure(signature.result),
            _ if member.name == b"getClass" => types.class_of_instance(site),
            result => result,
        };
        applies
            && (given.result == Type::VOID
                || self.converts_loosely(types.capture(result), given.result))
    }

    /// With boxing or unboxing if need be (JLS 5.3).
    fn converts_loosely(&mut self, value: Type<'a>, target: Type<'a>) -> bool {
        match (value.is_primitive(), target.is_primitive()) {
            (true, false) => self.solver.is_assignable(self.types.boxed(value), target),
            (false, true) => match self.types.unboxed(value) {
                Some(unboxed) => self.solver.is_subtype(unboxed, target),
                None => self.solver.is_subtype(value, self.types.boxed(target)),
            },
            _ => self.solver.is_assignable(value, target),
        }
    }
}
