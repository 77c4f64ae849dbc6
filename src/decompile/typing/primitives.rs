//! Operators on primitive values, and the conversions that the JVM does not need: it takes a
//! `boolean` or a `char` for an `int`, and the other way round.

use super::Typer;
use super::switches::Yielded;
use crate::decompile::int_types::IntTypes;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

fn can_be_boolean(expression: &Expression) -> bool {
    expression.java_type.is_int_like() && IntTypes::of(expression).can_be_held_by(Type::BOOLEAN)
}

impl<'a> Typer<'a> {
    /// Makes an expression one whose type is `target`, or widens to it. Only in an assignment does
    /// an `int` constant narrow by itself (JLS 5.2).
    pub fn convert(
        &mut self,
        expression: &mut Expression<'a>,
        target: Type<'a>,
        is_assigned: bool,
    ) {
        let fits = target.is_int_like()
            && expression.java_type.is_int_like()
            && IntTypes::of(expression).can_be_held_by(target);
        match expression.kind {
            Kind::Literal(Literal::Int(_))
                if fits && (is_assigned || target != Type::BYTE && target != Type::SHORT) =>
            {
                expression.java_type =
                    if target == Type::BYTE || target == Type::SHORT { Type::INT } else { target };
                return;
            }
            Kind::Switch(_)
                if fits || target == Type::BOOLEAN && expression.java_type.is_int_like() =>
            {
                return self.switch_expression(expression, Yielded::Exact(target));
            }
            Kind::Conditional if expression.java_type.is_primitive() => {
                return self.convert_branches(expression, target);
            }
            Kind::Binary(operator) if operator.is_bitwise() && fits && target == Type::BOOLEAN => {
                expression
                    .operands
                    .iter_mut()
                    .for_each(|it| self.convert(it, Type::BOOLEAN, false));
                expression.java_type = Type::BOOLEAN;
                return;
            }
            _ => {}
        }
        let mut actual = self.alone(expression);
        if actual == Type::BOOLEAN && target != Type::BOOLEAN {
            expression.replace_with(|it| {
                Expression::conditional(it, Expression::int(1), Expression::int(0))
            });
            actual = Type::INT;
        }
        if target == Type::BOOLEAN && actual != Type::BOOLEAN && actual.is_primitive() {
            // The JVM keeps only the lowest bit when it stores or returns a `boolean`.
            let lowest_bit = |it| {
                Expression::new(Kind::Binary(Operator::BitAnd), Type::INT, [it, Expression::int(1)])
            };
            expression.replace_with(|it| {
                Expression::test(
                    Operator::NotEqual,
                    if fits { it } else { lowest_bit(it) },
                    Expression::int(0),
                )
            });
        } else if !self.solver.is_subtype(actual, target) {
            expression.replace_with(|it| it.cast(target));
        }
    }

    fn convert_branches(&mut self, conditional: &mut Expression<'a>, target: Type<'a>) {
        let [condition, then, otherwise] = &mut conditional.operands[..] else { return };
        self.convert(condition, Type::BOOLEAN, false);
        self.convert(then, target, false);
        self.convert(otherwise, target, false);
        // JLS 15.25: beside a narrower operand, an `int` constant that fits takes on its type.
        let takes_on = |constant: &Expression, other: &Expression| {
            constant.java_type == Type::INT
                && constant.is_constant()
                && other.java_type != Type::INT
        };
        if takes_on(then, otherwise)
            || takes_on(otherwise, then)
            || then.java_type != otherwise.java_type
                && ![then.java_type, otherwise.java_type].contains(&target)
        {
            let narrower = if then.java_type == target { &mut *otherwise } else { &mut *then };
            narrower.replace_with(|it| it.cast(target));
        }
        conditional.java_type =
            if then.java_type == otherwise.java_type { then.java_type } else { target };
        match (then.int_value(), otherwise.int_value()) {
            (Some(1), Some(0)) if target == Type::BOOLEAN => conditional.unwrap(),
            (Some(0), Some(1)) if target == Type::BOOLEAN => {
                *conditional = condition.take().negated()
            }
            _ => {}
        }
    }

    pub fn operation(&mut self, expression: &mut Expression<'a>) {
        let (result, operands) = (expression.java_type.promoted(), &mut expression.operands[..]);
        match expression.kind {
            Kind::Conditional => {
                let is_boolean = operands[1..].iter().all(can_be_boolean)
                    && operands[1..].iter().any(|it| it.java_type == Type::BOOLEAN);
                self.convert_branches(expression, if is_boolean { Type::BOOLEAN } else { result });
            }
            Kind::Not | Kind::Binary(Operator::And | Operator::Or) => {
                operands.iter_mut().for_each(|it| self.convert(it, Type::BOOLEAN, false));
            }
            Kind::Binary(operator) if operator.opposite().is_some() => {
                self.comparison(expression, operator)
            }
            Kind::Assign(_) | Kind::Increment { .. } => {
                expression.java_type = self.place(&mut operands[0]);
                for value in &mut operands[1..] {
                    self.convert(
                        value,
                        if expression.java_type == Type::BOOLEAN {
                            Type::BOOLEAN
                        } else {
                            value.java_type.promoted()
                        },
                        false,
                    );
                }
            }
            // Only `assert` casts to `boolean`, to say how its message is spelled.
            Kind::Cast if expression.java_type == Type::BOOLEAN => {
                self.convert(&mut operands[0], Type::BOOLEAN, false);
                expression.unwrap();
            }
            _ => {
                operands.iter_mut().for_each(|it| self.convert(it, it.java_type.promoted(), false));
                match expression.kind {
                    Kind::Cast if operands[0].java_type == expression.java_type => {
                        expression.unwrap()
                    }
                    Kind::Cast => {}
                    _ => expression.java_type = result,
                }
            }
        }
    }

    fn comparison(&mut self, comparison: &mut Expression<'a>, operator: Operator) {
        let [left, right] = &mut comparison.operands[..] else { return };
        if !left.java_type.is_primitive() {
            let (one, other) = (self.alone(left), self.alone(right));
            if !self.solver.is_castable(one, other) && !self.solver.is_castable(other, one) {
                self.cast(left, self.types.object());
            }
        } else if operator.is_equality()
            && can_be_boolean(left)
            && can_be_boolean(right)
            && left.int_value().is_none()
        {
            self.convert(left, Type::BOOLEAN, false);
            self.convert(right, Type::BOOLEAN, false);
            if let Some(value) = right.int_value() {
                let is_same = (value == 1) == (operator == Operator::Equal);
                *comparison = if is_same { left.take() } else { left.take().negated() };
            }
        } else {
            self.convert(left, left.java_type.promoted(), false);
            let is_letter = left.java_type == Type::CHAR
                && right.int_value().is_some_and(|it| matches!(it, 9 | 10 | 13 | 32..127));
            self.convert(
                right,
                if is_letter { Type::CHAR } else { right.java_type.promoted() },
                false,
            );
        }
    }
}
