//! Takes out the conversions that the compiler puts in again by itself (JLS 5): boxing, unboxing, the
//! widening of numbers, and the array of a variable-arity call. The code has all its types by now.

use super::Typer;
use super::phases::{Callee, Phase};
use crate::decompile::sugar;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

/// How a value is converted, by a call or a cast around it.
#[derive(Clone, Copy, PartialEq)]
enum Conversion {
    Boxing,
    Unboxing,
    Widening,
}

/// What is taken from a `char` to count from the first digit or letter is that `char`.
fn spell_as_letter(operator: Operator, left: Type, right: &mut Expression) {
    let is_first = right.int_value().is_some_and(|it| b"0Aa".map(i32::from).contains(&it));
    if operator == Operator::Subtract && left == Type::CHAR && is_first {
        right.java_type = Type::CHAR;
    }
}

/// Beside another `long`, a literal needs no `L`.
fn shorten(operand: &mut Expression) -> bool {
    let Kind::Literal(Literal::Long(value)) = operand.kind else { return false };
    i16::try_from(value).map(|it| *operand = Expression::int(it.into())).is_ok()
}

impl<'a> Typer<'a> {
    fn conversion(&mut self, expression: &Expression<'a>) -> Option<Conversion> {
        let (types, [value]) = (self.types, &expression.operands[..]) else { return None };
        match expression.kind {
            Kind::Cast
                if expression.java_type.is_primitive() && !expression.java_type.is_int_like() =>
            {
                let is_narrower = value.java_type.is_primitive()
                    && self.solver.is_subtype(value.java_type, expression.java_type);
                is_narrower.then_some(Conversion::Widening)
            }
            _ if self.version() < versions::BOXING => None,
            Kind::Call(method, Dispatch::Static) if method.name == b"valueOf" => {
                let primitive = types.unboxed(method.class)?;
                (method.erased.parameters == [primitive] && value.java_type == primitive)
                    .then_some(Conversion::Boxing)
            }
            Kind::Call(method, Dispatch::Virtual) if method.unboxes() => {
                (types.erasure(value.java_type) == method.class).then_some(Conversion::Unboxing)
            }
            _ => None,
        }
    }

    fn remove(&mut self, conversion: Conversion, expression: &mut Expression<'a>) -> bool {
        let is_there = self.conversion(expression) == Some(conversion);
        if is_there {
            expression.unwrap();
        }
        is_there
    }

    pub fn simplify_body(&mut self, body: &mut [Statement<'a>]) {
        body.for_each_statement(&mut |statement| match (
            &statement.form,
            &mut statement.expressions[..],
        ) {
            (Form::Declare(variable), [value]) => {
                self.simplify_assigned(value, variable.java_type.get())
            }
            (Form::Return, [value]) => self.simplify_assigned(value, self.result),
            (form, expressions) => {
                for (position, expression) in expressions.iter_mut().enumerate() {
                    self.simplify(expression);
                    if matches!(form, Form::Switch(..))
                        || position == 0 && matches!(form, Form::If | Form::Loop(..) | Form::Assert)
                    {
                        self.remove(Conversion::Unboxing, expression);
                    }
                }
            }
        });
    }

    pub fn simplify_assigned(&mut self, value: &mut Expression<'a>, target: Type<'a>) {
        self.simplify(value);
        self.convert_by_assignment(value, target);
    }

    fn convert_by_assignment(&mut self, value: &mut Expression<'a>, target: Type<'a>) {
        if let Kind::Switch(switch) = &mut value.kind {
            if value.java_type == target {
                switch.for_each_yield(|it| self.convert_by_assignment(it, target));
            }
        } else if target.is_primitive() {
            self.promote(value, target);
        } else {
            self.remove(Conversion::Boxing, value);
        }
    }

    /// For a place in which the compiler makes any number one of this type.
    fn promote(&mut self, value: &mut Expression<'a>, target: Type<'a>) -> bool {
        let is_widened = value.java_type == target && self.remove(Conversion::Widening, value);
        self.remove(Conversion::Unboxing, value) || is_widened
    }

    /// Simplifies what is inside an expression. Whether its own conversion can go depends on its place.
    pub fn simplify(&mut self, expression: &mut Expression<'a>) {
        expression.operands.iter_mut().for_each(|it| self.simplify(it));
        let (own, conversion) = (expression.java_type, self.conversion(expression));
        match (&mut expression.kind, &mut expression.operands[..]) {
            (Kind::Switch(switch), _) => {
                self.simplify_body(std::slice::from_mut(switch));
                sugar::remove_default(switch, true, self.version());
            }
            (Kind::Yield(body), _) => self.simplify_body(body),
            (Kind::Assign(None), [target, value]) => {
                self.convert_by_assignment(value, target.java_type)
            }
            (Kind::Assign(Some(operator)), [_, value]) if !value.java_type.is_string() => {
                let own = self.types.unboxed(own).unwrap_or(own);
                match operator.is_shift() {
                    true => self.simplify_distance(value),
                    false => _ = own == Type::LONG && shorten(value) || self.promote(value, own),
                }
                spell_as_letter(*operator, own, value);
            }
            // `+=` makes a string of a single value by itself.
            (Kind::Assign(Some(_)), [_, value]) => {
                if let (Kind::Concatenation(_), [empty, only]) =
                    (&value.kind, &mut value.operands[..])
                    && empty.kind == Kind::Literal(Literal::String(b""))
                {
                    *value = only.take();
                }
            }
            (Kind::Binary(operator), [left, right]) if left.java_type.is_primitive() => {
                self.simplify_operands(*operator, left, right)
            }
            (Kind::Conditional, [condition, then, otherwise]) => {
                self.remove(Conversion::Unboxing, condition);
                if then.java_type == otherwise.java_type && own.is_primitive() {
                    // With two boxes it would be a box itself.
                    _ = self.promote(then, own)
                        || self.promote(otherwise, own)
                        || !(then.is_constant() && otherwise.is_constant())
                            && (shorten(then) || shorten(otherwise));
                } else if self.is_no_number(otherwise) {
                    self.remove(Conversion::Boxing, then);
                } else if self.is_no_number(then) {
                    self.remove(Conversion::Boxing, otherwise);
                }
            }
            (Kind::Cast, [value]) if own.symbol().is_some() => {
                _ = self.remove(Conversion::Boxing, value)
            }
            (Kind::Not | Kind::Negate | Kind::NewArray | Kind::Element, operands) => {
                operands.iter_mut().for_each(|it| _ = self.remove(Conversion::Unboxing, it));
            }
            (Kind::ArrayInitializer(_), elements) => {
                let component = own.component().unwrap_or(own);
                elements.iter_mut().for_each(|it| self.convert_by_assignment(it, component));
            }
            (Kind::Call(..) | Kind::Construct(_), _) if conversion.is_none() => {
                self.simplify_arguments(expression)
            }
            _ => {}
        }
    }

    /// Whether the compiler cannot unbox this branch, so that it boxes the other.
    fn is_no_number(&self, branch: &Expression<'a>) -> bool {
        branch.java_type == Type::Null
            || branch.kind != Kind::Conditional
                && branch.java_type.symbol().is_some()
                && self.types.unboxed(branch.java_type).is_none()
    }

    /// The compiler narrows the distance of a shift by itself.
    fn simplify_distance(&mut self, distance: &mut Expression<'a>) {
        if distance.java_type == Type::INT && distance.uncast().java_type == Type::LONG {
            distance.unwrap();
        }
        self.remove(Conversion::Unboxing, distance);
    }

    /// One operand must keep the type in which the operator works, and two boxes would be compared as objects.
    fn simplify_operands(
        &mut self,
        operator: Operator,
        left: &mut Expression<'a>,
        right: &mut Expression<'a>,
    ) {
        spell_as_letter(operator, left.java_type, right);
        if operator.is_shift() {
            self.simplify_distance(right);
        } else if left.java_type == right.java_type {
            _ = shorten(right)
                || shorten(left)
                || self.remove(Conversion::Widening, right)
                || self.remove(Conversion::Widening, left);
        }
        if !(self.remove(Conversion::Unboxing, left) && operator.is_equality()) {
            self.remove(Conversion::Unboxing, right);
        }
    }

    fn simplify_arguments(&mut self, call: &mut Expression<'a>) {
        let (reference, first, written) = match &call.kind {
            Kind::Call(method, dispatch) => (
                *method,
                usize::from(*dispatch != Dispatch::Static),
                0..method.erased.parameters.len(),
            ),
            Kind::Construct(creation) => (creation.constructor, 0, creation.written.clone()),
            _ => return,
        };
        let site = if first == 1 { call.operands[0].java_type } else { reference.class };
        let arguments = &mut call.operands[first..][written.clone()];
        if !arguments.iter().any(|it| {
            matches!(it.kind, Kind::VariableArity | Kind::ArrayInitializer(_))
                || self.conversion(it).is_some()
        }) {
            return;
        }
        let member = reference.resolve().filter(|it| !it.is_signature_polymorphic());
        let site = if reference.is_constructor() {
            reference.class.symbol().map_or(site, ClassSymbol::own_type)
        } else {
            site
        };
        let can_spread = arguments
            .last()
            .is_some_and(|it| it.kind == Kind::VariableArity && self.makes_same_array(it));
        arguments.last_mut().filter(|it| it.kind == Kind::VariableArity).map(Expression::unwrap);
        let callee = member.map(|member| Callee { site, member, written: written.clone() });
        // Whether to spread the array and whether to drop the conversions, the best choice first.
        let mut choices = [(true, true), (true, false), (false, true)]
            .into_iter()
            .filter(|it| can_spread || !it.0);
        let (spreads, converts) = callee
            .and_then(|callee| choices.find(|it| self.is_chosen_with(&callee, arguments, *it)))
            .unwrap_or_default();
        for argument in arguments.iter_mut().filter(|_| converts) {
            (0..self.implied_conversions(argument).0).for_each(|_| argument.unwrap());
        }
        let Some(array) =
            arguments.last_mut().filter(|it| matches!(it.kind, Kind::ArrayInitializer(_)))
        else {
            return;
        };
        if spreads {
            let (position, mut elements) =
                (first + written.end - 1, std::mem::take(&mut array.operands));
            // A constant narrows by itself in an array, but not in a call.
            if let Some(narrow) =
                array.java_type.component().filter(|it| [Type::BYTE, Type::SHORT].contains(it))
            {
                elements
                    .iter_mut()
                    .filter(|it| it.java_type == Type::INT)
                    .for_each(|it| it.replace_with(|it| it.cast(narrow)));
            }
            if let Kind::Construct(creation) = &mut call.kind {
                creation.written.end = position + elements.len();
            }
            call.operands.splice(position..=position, elements);
        } else if !array.java_type.is_reifiable() {
            let generic = self.nameable_supertype(array.java_type);
            array.replace_with(|it| it.cast(generic));
        }
    }

    /// How many conversions around an argument a call implies, and in which phase.
    fn implied_conversions(&mut self, argument: &Expression<'a>) -> (usize, Phase) {
        match self.conversion(argument) {
            None => (0, Phase::Strict),
            Some(Conversion::Widening)
                if self.conversion(&argument.operands[0]) == Some(Conversion::Unboxing) =>
            {
                (2, Phase::Loose)
            }
            Some(Conversion::Widening) => (1, Phase::Strict),
            Some(_) => (1, Phase::Loose),
        }
    }

    fn is_chosen_with(
        &mut self,
        callee: &Callee<'a>,
        arguments: &[Expression<'a>],
        (spreads, converts): (bool, bool),
    ) -> bool {
        let (mut phase, mut plain) = (Phase::Strict, Vec::new());
        for argument in arguments {
            let (count, needed) =
                if converts { self.implied_conversions(argument) } else { (0, Phase::Strict) };
            phase = phase.max(needed);
            plain.push((0..count).fold(argument, |it, _| &it.operands[0]));
        }
        if spreads && let Some(array) = plain.pop() {
            plain.extend(&array.operands);
            phase = Phase::VariableArity;
        }
        self.is_chosen(callee, &plain, phase)
    }
}
