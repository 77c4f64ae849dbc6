//! Casts between reference types: which of the bytecode's stay, which are added, and which types can
//! be written at all.

use super::Typer;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

/// A captured type may name itself, so its bounds are followed only this far.
const PROJECTION_DEPTH: usize = 4;

impl<'a> Typer<'a> {
    /// A `checkcast`. After a generic method or field, the compiler adds one by itself.
    pub fn checked_cast(&mut self, cast: &mut Expression<'a>, wanted: Option<Type<'a>>) {
        let (types, target, value) = (self.types, cast.java_type, &mut cast.operands[0]);
        let is_generic = matches!(
            value.kind,
            Kind::Call(..) | Kind::Field(_) | Kind::Element | Kind::Assign(None)
        ) && !types.is_erased_subtype(value.java_type, target);
        self.open(value, None);
        let is_implied =
            !value.java_type.is_proper() || types.is_erased_subtype(value.java_type, target);
        if is_generic && is_implied && wanted.is_some_and(|it| types.erasure(it) == target) {
            return cast.unwrap();
        }
        let actual = self.close(value);
        if is_generic
            && matches!(wanted, Some(Type::Variable(_) | Type::Inferred(_)))
            && types.erasure(actual) == target
        {
            return cast.unwrap();
        }
        let is_further_bound = value.kind == Kind::Cast
            && actual.symbol().is_some_and(ClassSymbol::is_interface)
            && !types.is_erased_subtype(target, actual)
            && !types.is_erased_subtype(actual, target);
        if is_further_bound
            && target.symbol().is_some()
            && matches!(wanted, Some(Type::Variable(_)))
        {
            // A cast to an intersection is compiled to one for each of its parts.
            cast.unwrap();
            cast.java_type = Type::Intersection(types.list([target, actual]));
            return;
        }
        // The type arguments that the value already has are worth keeping.
        let kept = match target.symbol() {
            _ if types.erasure(actual) == target && actual != Type::Null => Some(actual),
            class => class.and_then(|it| types.as_super(actual, it)),
        };
        let kept =
            kept.map(|it| self.nameable_supertype(it)).filter(|&it| types.erasure(it) == target);
        let implied = target
            .symbol()
            .map(|it| types.as_subclass(actual, it))
            .filter(|it| !it.arguments().contains(&Type::Any));
        let kept = kept.or_else(|| {
            let choices = [
                wanted.filter(|&it| {
                    it.symbol().is_some() && types.erasure(it) == target && !it.is_raw()
                }),
                implied,
            ];
            choices
                .into_iter()
                .flatten()
                .find(|&it| self.is_nameable(it) && self.solver.is_castable(actual, it))
        });
        cast.unwrap();
        if self.is_nameable(target) || !types.is_erased_subtype(actual, target) {
            self.cast(cast, kept.unwrap_or(target));
        }
    }

    /// Fits an open expression to `target`, with a cast if need be, and finishes it. `known` is the
    /// type that the bytecode gives it.
    pub fn fit_or_cast(
        &mut self,
        expression: &mut Expression<'a>,
        target: Type<'a>,
        known: Type<'a>,
    ) {
        if expression.kind == Kind::Conditional {
            return expression.operands[1..]
                .iter_mut()
                .for_each(|it| self.fit_or_cast(it, target, known));
        } else if self.fits(expression, target) {
            return self.finish(expression);
        }
        let actual = self.close(expression);
        if self.solver.is_assignable(actual, target) {
            // The compiler must not try what has just failed, so the expression has to stand alone.
            return if matches!(expression.kind, Kind::Call(..) | Kind::Construct(_)) {
                self.cast(expression, self.nameable_supertype(actual))
            };
        }
        let (solved, is_known) = (
            self.solver.probe(|solver| solver.solve(target)),
            self.types.is_erased_subtype(known, target),
        );

        let choices = [
            Some(solved),
            solved.lower_bound(),
            Some(self.types.erasure(solved)).filter(|it| !it.is_object()),
            is_known.then_some(known),
        ];
        if let Some(choice) = choices.into_iter().flatten().find(|&it| self.is_nameable(it)) {
            self.cast(expression, choice);
            self.fits(expression, target);
        }
    }

    /// Closes an expression and casts it, through a raw type or `Object` if the compiler would refuse
    /// the direct way.
    pub fn cast(&mut self, expression: &mut Expression<'a>, target: Type<'a>) {
        let (types, target, erased) =
            (self.types, self.types.solved(target), self.types.erasure(target));
        if expression.function().is_some_and(|&it| self.is_target_of(it, target)) {
            return self.cast_function(expression, target);
        }
        self.close(expression);
        let is_replaceable =
            expression.kind == Kind::Cast && expression.operands[0].function().is_none();
        if is_replaceable && types.erasure(expression.java_type) == erased {
            expression.unwrap();
        }
        let actual = expression.java_type;
        if !target.is_object() && !self.solver.is_castable(actual, target) {
            let detour = if erased != target
                && self.is_nameable(erased)
                && self.solver.is_castable(actual, erased)
            {
                erased
            } else {
                types.object()
            };
            expression.replace_with(|it| it.cast(detour));
        }
        expression.replace_with(|it| it.cast(target));
    }

    pub fn is_nameable(&self, whole: Type<'a>) -> bool {
        !whole.mentions(&mut |part| match part {
            Type::Class(class, _) => class.is_anonymous() || !class.is_accessible_from(self.class),
            Type::Variable(variable) => {
                let is_named_so =
                    |it: &&Type<'a>| matches!(it, Type::Variable(it) if it.name == variable.name);
                self.variables.iter().rfind(is_named_so) != Some(&part)
            }
            Type::Inferred(variable) => variable.solution().is_none(),
            Type::Null | Type::Intersection(_) => true,
            _ => false,
        })
    }

    /// The upward projection of a type (JLS 4.10.5), or else its erasure.
    pub fn nameable_supertype(&self, whole: Type<'a>) -> Type<'a> {
        self.project(self.types.solved(whole), PROJECTION_DEPTH)
            .unwrap_or(self.types.erasure(whole))
    }

    fn project(&self, whole: Type<'a>, depth: usize) -> Option<Type<'a>> {
        let (types, deeper) = (self.types, depth.checked_sub(1)?);
        let argument = |&it: &Type<'a>| match it {
            _ if self.is_nameable(it) => it,
            Type::Variable(TypeVariable { lower_bound: Some(lower), .. })
                if self.is_nameable(*lower) =>
            {
                Type::Super(lower)
            }
            _ => self
                .project(types.upper_bound(it), deeper)
                .filter(|it| !it.is_object())
                .map_or(Type::Any, |it| Type::Extends(types.keep(it))),
        };
        match whole {
            _ if self.is_nameable(whole) => Some(whole),
            Type::Class(class, arguments) if self.is_nameable(class.raw()) => {
                Some(Type::Class(class, types.list(arguments.iter().map(argument))))
            }
            Type::Class(class, _) => class
                .supertypes()
                .iter()
                .rev()
                .find_map(|it| self.project(types.as_super(whole, it.symbol()?)?, deeper)),
            Type::Array(component) => self.project(*component, depth).map(|it| types.array(it)),
            Type::Variable(variable) => self.project(variable.bounds.get()[0], deeper),
            Type::Intersection(parts) => self.project(parts[0], deeper),
            _ => None,
        }
    }
}
