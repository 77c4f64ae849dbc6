//! The steps that every expression goes through, and the kinds that need no file of their own.

use super::Typer;
use super::switches::Yielded;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

impl<'a> Typer<'a> {
    /// Types an expression whose surroundings do not bear on it.
    pub fn alone(&mut self, expression: &mut Expression<'a>) -> Type<'a> {
        self.open(expression, None);
        self.close(expression)
    }

    /// Types an expression that is assigned to a variable of the type `target`, or returned as one.
    pub fn assign(&mut self, expression: &mut Expression<'a>, target: Type<'a>) {
        if matches!(expression.kind, Kind::Switch(_)) {
            return self.switch_expression(expression, Yielded::Assigned(target));
        } else if target.is_primitive() {
            return self.convert(expression, target, true);
        }
        let known = expression.java_type;
        self.open(expression, Some(target));
        self.fit_or_cast(expression, target, known);
    }

    pub fn effect(&mut self, expression: &mut Expression<'a>) {
        self.alone(expression);
        // The cast that gives a signature-polymorphic call its result cannot be a statement.
        if !expression.is_statement() && !expression.operands.is_empty() {
            expression.unwrap();
        }
    }

    /// `wanted` is the type as which the value is used, if the compiler would cast to that itself.
    pub fn open(&mut self, expression: &mut Expression<'a>, wanted: Option<Type<'a>>) {
        let (types, erased) = (self.types, expression.java_type);
        if let Kind::Yield(statements) = &mut expression.kind {
            self.body(statements);
        }
        let operands = &mut expression.operands[..];
        expression.java_type = match &expression.kind {
            Kind::Literal(Literal::Class(class)) => {
                Type::Class(types.symbol(b"java/lang/Class"), types.list([types.boxed(**class)]))
            }
            Kind::Literal(_) | Kind::Lambda(_) | Kind::Uninitialized(_) => erased,
            Kind::Variable(variable) => types.capture(variable.java_type.get()),
            Kind::This(class) => class.own_type(),
            Kind::Field(_) | Kind::Element => types.capture(self.place(expression)),
            Kind::Length => {
                self.array(&mut operands[0], types.object());
                Type::INT
            }
            Kind::Assign(None) => self.assignment(operands),
            Kind::Call(..) => return self.call(expression),
            Kind::Construct(_) => return self.construct(expression),
            Kind::MethodReference(function) => {
                operands
                    .iter_mut()
                    .for_each(|it| _ = self.receiver(it, function.method, function.dispatch));
                erased
            }
            Kind::Conditional if !erased.is_primitive() => {
                self.assign(&mut operands[0], Type::BOOLEAN);
                return self.open_branches(expression, wanted);
            }
            Kind::Cast if !erased.is_primitive() => return self.checked_cast(expression, wanted),
            Kind::InstanceOf(class) => {
                let value = self.alone(&mut operands[0]);
                if !self.solver.is_castable(value, *class) {
                    self.cast(&mut operands[0], types.object());
                }
                Type::BOOLEAN
            }
            Kind::Match(pattern) => {
                self.matches(*pattern, &mut operands[0]);
                Type::BOOLEAN
            }
            Kind::Switch(_) => {
                return self.switch_expression(
                    expression,
                    Yielded::Exact(self.nameable_supertype(erased)),
                );
            }
            Kind::NullCheck | Kind::Yield(_) => self.alone(&mut operands[0]),
            Kind::NewArray | Kind::ArrayInitializer(_) => {
                let wanted = erased
                    .component()
                    .filter(|_| expression.kind != Kind::NewArray)
                    .unwrap_or(Type::INT);
                operands.iter_mut().for_each(|it| self.assign(it, wanted));
                erased
            }
            Kind::Concatenation(parts) => {
                let parts = *parts;
                self.concatenation(&mut expression.operands, parts);
                erased
            }
            _ => return self.operation(expression),
        };
    }

    /// Two branches that can be unboxed make a numeric conditional, which would convert them.
    fn open_branches(&mut self, conditional: &mut Expression<'a>, wanted: Option<Type<'a>>) {
        let [_, then, otherwise] = &mut conditional.operands[..] else { return };
        self.open(then, wanted);
        self.open(otherwise, wanted);
        let unboxed = [&*then, otherwise].map(|it| self.types.unboxed(it.java_type));
        if unboxed.iter().all(Option::is_some) && then.java_type != otherwise.java_type {
            let own = self.close(then);
            let shared = if unboxed[0] == unboxed[1] {
                self.types.erasure(own)
            } else {
                self.types.object()
            };
            [then, otherwise]
                .into_iter()
                .filter(|it| it.java_type != shared)
                .for_each(|it| self.cast(it, shared));
        }
    }

    /// Whether an open expression can stand where a `target` is wanted. If so, that bounds its types.
    pub fn fits(&mut self, expression: &mut Expression<'a>, target: Type<'a>) -> bool {
        if let Some(&function) = expression.function() {
            expression.java_type = target;
            self.is_target_of(function, target)
        } else if expression.kind == Kind::Conditional && !expression.java_type.is_primitive() {
            expression.operands[1..].iter_mut().all(|it| self.fits(it, target))
        } else {
            self.solver.is_assignable(expression.java_type, target)
        }
    }

    /// Types the lambdas that were waiting for their targets. Those whose parameters are known come
    /// first, since their results may tell the parameters of the others.
    pub fn finish(&mut self, expression: &mut Expression<'a>) {
        self.finish_functions(expression, false);
        self.finish_functions(expression, true);
    }

    fn finish_functions(&mut self, expression: &mut Expression<'a>, is_last_chance: bool) {
        let waiting = match &expression.kind {
            Kind::Call(_, Dispatch::Static) => 0..expression.operands.len(),
            Kind::Call(..) | Kind::Conditional => 1..expression.operands.len(),
            Kind::Construct(creation) => creation.written.clone(),
            _ => return self.finish_function(expression, is_last_chance),
        };
        expression.operands[waiting]
            .iter_mut()
            .for_each(|it| self.finish_functions(it, is_last_chance));
    }

    /// Decides all that is open in an expression, without a target.
    pub fn close(&mut self, expression: &mut Expression<'a>) -> Type<'a> {
        if let Some(&function) = expression.function() {
            self.cast_function(expression, self.own_target(function));
        } else if let (Kind::Conditional, [_, then, otherwise]) =
            (&expression.kind, &mut expression.operands[..])
            && !expression.java_type.is_primitive()
        {
            let (then, otherwise) = (self.close(then), self.close(otherwise));
            expression.java_type = self.solver.least_upper_bound(then, otherwise);
        } else {
            self.finish(expression);
            if expression.java_type.mentions(&mut |it| matches!(it, Type::Inferred(_))) {
                expression.java_type = self.types.capture(self.solver.solve(expression.java_type));
            }
        }
        expression.java_type
    }

    /// The declared type of a variable, a field or an element.
    pub fn place(&mut self, place: &mut Expression<'a>) -> Type<'a> {
        place.java_type = match (&place.kind, &mut place.operands[..]) {
            (Kind::Variable(variable), _) => variable.java_type.get(),
            (Kind::Field(field), receiver) => self.field(field, receiver.first_mut()),
            (Kind::Element, [array, index]) => {
                self.assign(index, Type::INT);
                self.array(array, place.java_type)
            }
            _ => place.java_type,
        };
        place.java_type
    }

    /// The type of the components. A value that is not known as an array is cast to one of `usual`.
    fn array(&mut self, array: &mut Expression<'a>, usual: Type<'a>) -> Type<'a> {
        let (types, known) = (self.types, array.java_type);
        self.open(array, Some(known));
        let actual = self.close(array);
        let component = types
            .without_variables(actual)
            .component()
            .filter(|_| types.is_erased_subtype(actual, known) || known.component().is_none());
        component.unwrap_or_else(|| {
            let usual = known.component().unwrap_or(if usual == Type::Null {
                types.object()
            } else {
                usual
            });
            self.cast(array, types.array(usual));
            usual
        })
    }

    /// If the value cannot be cast to the type of a field or an element without a check that the
    /// bytecode lacks, it is the object or the array that is cast.
    fn assignment(&mut self, operands: &mut [Expression<'a>]) -> Type<'a> {
        let [target, value] = operands else { return Type::VOID };
        let (types, known, erased) = (self.types, value.java_type, target.java_type);
        let mut declared = self.place(target);
        if declared.is_primitive()
            || target.operands.is_empty()
            || matches!(value.kind, Kind::Switch(_))
                && self.is_nameable(declared)
                && types.erasure(declared) == erased
        {
            self.assign(value, declared);
            return types.capture(declared);
        }
        self.open(value, Some(declared));
        let mark = self.solver.mark();
        let is_field = matches!(target.kind, Kind::Field(_));
        let is_safe = types.is_erased_subtype(known, declared)
            || is_field && types.erasure(declared) == erased;
        let can_be_cast = is_safe && self.is_nameable(declared);
        if !self.fits(value, declared) && !can_be_cast {
            declared = if is_field || is_safe { erased } else { types.object() };
            let holder = if let Kind::Field(field) = target.kind {
                self.raw_site(field).unwrap_or(field.class)
            } else {
                types.array(declared)
            };
            self.cast(&mut target.operands[0], holder);
        }
        self.solver.undo(mark);
        self.fit_or_cast(value, declared, known);
        types.capture(declared)
    }

    fn concatenation(&mut self, operands: &mut Vec<Expression<'a>>, parts: &[Type<'a>]) {
        for (operand, &part) in operands.iter_mut().zip(parts) {
            if !part.is_primitive() {
                let known = operand.java_type;
                self.open(operand, Some(part));
                let actual = self.close(operand);
                if known == part && !self.types.is_erased_subtype(actual, part) {
                    self.cast(operand, part);
                }
                continue;
            }
            // All integer types are spelled alike, but `char` is not.
            self.convert(
                operand,
                if part == Type::BYTE || part == Type::SHORT { Type::INT } else { part },
                false,
            );
            if (operand.java_type == Type::CHAR) != (part == Type::CHAR) {
                operand.replace_with(|it| it.cast(part));
            }
        }
        if operands.len() < 2 || !operands[..2].iter().any(|it| it.java_type.is_string()) {
            operands.insert(0, Expression::literal(Literal::String(b""), self.types.string()));
        }
    }
}
