//! Expressions (JLS 15), with the parentheses that the compiler or a reader needs.

use super::Printer;
use super::members::member_name;
use super::wrapping::Wrap;
use crate::decompile::syntax::*;
use crate::decompile::types::Type;

/// How tightly an operator binds.
type Precedence = u8;

const ASSIGNMENT: Precedence = 0;
const CONDITIONAL: Precedence = 1;
const RELATIONAL: Precedence = 8;
const ADDITIVE: Precedence = 10;
const UNARY: Precedence = 12;
const POSTFIX: Precedence = 13;
pub const PRIMARY: Precedence = 14;

fn spelling_of(operator: Operator) -> (&'static str, Precedence) {
    use Operator::*;
    match operator {
        Or => ("||", 2),
        And => ("&&", 3),
        BitOr => ("|", 4),
        BitXor => ("^", 5),
        BitAnd => ("&", 6),
        Equal => ("==", 7),
        NotEqual => ("!=", 7),
        Less => ("<", RELATIONAL),
        LessOrEqual => ("<=", RELATIONAL),
        Greater => (">", RELATIONAL),
        GreaterOrEqual => (">=", RELATIONAL),
        ShiftLeft => ("<<", 9),
        ShiftRight => (">>", 9),
        UnsignedShiftRight => (">>>", 9),
        Add => ("+", ADDITIVE),
        Subtract => ("-", ADDITIVE),
        Multiply => ("*", 11),
        Divide => ("/", 11),
        Remainder => ("%", 11),
    }
}

/// Whether few readers know which of two operators binds tighter, so that people write parentheses.
fn is_confusing(outer: Operator, inner: Operator) -> bool {
    use Operator::*;
    match outer {
        Or => inner == And,
        Equal | NotEqual => inner.opposite().is_some(),
        ShiftLeft | ShiftRight | UnsignedShiftRight => true,
        _ => outer.is_bitwise() && inner != outer,
    }
}

/// `~x` is compiled to `x ^ -1`.
fn is_complement(expression: &Expression) -> bool {
    expression.kind == Kind::Binary(Operator::BitXor)
        && matches!(
            expression.operands[1].kind,
            Kind::Literal(Literal::Int(-1) | Literal::Long(-1))
        )
}

fn starts_with_sign(expression: &Expression) -> bool {
    match expression.kind {
        Kind::Literal(Literal::Int(value)) => value < 0,
        Kind::Literal(Literal::Long(value)) => value < 0,
        Kind::Literal(Literal::Float(bits)) => f32::from_bits(bits).is_sign_negative(),
        Kind::Literal(Literal::Double(bits)) => f64::from_bits(bits).is_sign_negative(),
        Kind::Negate | Kind::Increment { is_postfix: false, .. } => true,
        _ => false,
    }
}

fn precedence_of(expression: &Expression) -> Precedence {
    match expression.kind {
        Kind::Assign(_) | Kind::Lambda(_) => ASSIGNMENT,
        // A lambda takes in all that follows it, even behind a cast.
        Kind::Cast if matches!(expression.operands[0].kind, Kind::Lambda(_)) => ASSIGNMENT,
        Kind::Conditional => CONDITIONAL,
        _ if is_complement(expression) => UNARY,
        Kind::Binary(operator) => spelling_of(operator).1,
        Kind::InstanceOf(_) | Kind::Match(_) => RELATIONAL,
        Kind::Concatenation(_) => ADDITIVE,
        Kind::Not | Kind::Cast | Kind::Yield(_) | Kind::Switch(_) => UNARY,
        _ if starts_with_sign(expression) => UNARY,
        Kind::Increment { .. }
        | Kind::NewArray
        | Kind::ArrayInitializer(_)
        | Kind::MethodReference(_) => POSTFIX,
        _ => PRIMARY,
    }
}

impl<'a> Printer<'a> {
    pub fn expression(&mut self, expression: &Expression<'a>) {
        self.nested(|printer| printer.link(expression));
    }

    /// Writes an expression as part of a chain such as `a && b && c`, which is broken as a whole.
    pub fn link(&mut self, expression: &Expression<'a>) {
        self.note_line(expression.line);
        let (operands, own) = (&expression.operands[..], precedence_of(expression));
        match &expression.kind {
            Kind::Literal(literal) => self.literal(*literal, expression.java_type),
            Kind::Variable(variable) => self.put(variable.spelling.get()),
            Kind::This(class) => self.instance(class, "this"),
            Kind::Field(field) => self.field_access(field, operands.first(), false),
            Kind::Element => {
                self.operand(&operands[0], PRIMARY);
                self.enclosed(["[", "]"], &operands[1..], Self::expression);
            }
            Kind::Length => {
                self.operand(&operands[0], PRIMARY);
                self.put(".length");
            }
            Kind::Assign(operator) => {
                match operands[0].kind {
                    Kind::Field(field) => {
                        self.field_access(field, operands[0].operands.first(), operator.is_none())
                    }
                    _ => self.expression(&operands[0]),
                }
                self.put(" ");
                self.put(operator.map_or("", |it| spelling_of(it).0));
                self.put("= ");
                self.gap(Wrap::Reluctantly);
                if operator.is_some_and(Operator::is_bitwise) {
                    self.mask(&operands[1])
                } else {
                    self.expression(&operands[1])
                }
            }
            Kind::Increment { operator, is_postfix } => {
                let symbol = if *operator == Operator::Add { "++" } else { "--" };
                self.put(if *is_postfix { "" } else { symbol });
                self.expression(&operands[0]);
                self.put(if *is_postfix { symbol } else { "" });
            }
            Kind::Negate | Kind::Not => {
                self.put(if expression.kind == Kind::Not { "!" } else { "-" });
                self.operand(&operands[0], UNARY + u8::from(starts_with_sign(&operands[0])));
            }
            Kind::Binary(_) if is_complement(expression) => {
                self.put("~");
                self.operand(&operands[0], UNARY);
            }
            Kind::Binary(operator) => self.binary(*operator, &operands[0], &operands[1]),
            Kind::Conditional => {
                self.conditional(expression, operands[2].kind == Kind::Conditional)
            }
            Kind::Concatenation(_) => self.concatenation(operands),
            Kind::Cast => {
                self.enclosed(["(", ") "], [expression.java_type], Self::java_type);
                // After the name of a class, a sign would be read as a binary operator.
                let is_ambiguous =
                    !expression.java_type.is_primitive() && starts_with_sign(&operands[0]);
                self.operand(&operands[0], own + u8::from(is_ambiguous));
            }
            Kind::InstanceOf(class) => {
                self.operand(&operands[0], own);
                self.enclosed([" instanceof ", ""], [*class], Self::java_type);
            }
            Kind::Match(pattern) => {
                self.operand(&operands[0], own);
                self.put(" instanceof ");
                self.pattern(*pattern);
            }
            Kind::Switch(switch) => {
                self.add_labels(std::slice::from_ref(switch));
                self.switch(switch, true);
            }
            Kind::VariableArity => self.link(&operands[0]),
            Kind::NullCheck => {
                self.qualifier(self.types.symbol(b"java/util/Objects"));
                self.enclosed([".requireNonNull(", ")"], operands, Self::expression);
            }
            Kind::Call(method, dispatch) => self.call(method, *dispatch, operands),
            Kind::Construct(creation) => self.creation(creation, expression),
            Kind::NewArray => {
                self.enclosed(["new ", ""], [expression.java_type.element()], Self::java_type);
                let dimensions =
                    std::iter::successors(expression.java_type.component(), |it| it.component());
                for position in 0..dimensions.count() {
                    self.put("[");
                    operands.get(position).inspect(|length| self.expression(length));
                    self.put("]");
                }
            }
            Kind::ArrayInitializer(_) => {
                let made = Some(expression.java_type).filter(|it| it.is_reifiable());
                self.enclosed(
                    ["new ", " "],
                    made.or(Some(self.types.erasure(expression.java_type))),
                    Self::java_type,
                );
                self.value_for(expression, expression.java_type);
            }
            Kind::Lambda(lambda) => self.lambda(lambda),
            Kind::MethodReference(function) => {
                match operands.first() {
                    Some(receiver) => self.receiver(receiver, function.method, function.dispatch),
                    None => self.java_type(function.method.class),
                }
                self.put("::");
                self.put(&if function.method.is_constructor() {
                    "new".into()
                } else {
                    member_name(function.method.name, function.method.resolve())
                });
            }
            Kind::Yield(statements) => self.yielding(statements, &operands[0]),
            Kind::Uninitialized(_) | Kind::Component(_) | Kind::CaseIndex(_) => self.put("null"),
        }
    }

    fn concatenation(&mut self, parts: &[Expression<'a>]) {
        for (position, part) in parts.iter().enumerate() {
            if position > 0 {
                self.infix("+", Wrap::AsNeeded);
            }
            self.operand(part, ADDITIVE + 1);
        }
    }

    fn binary(&mut self, operator: Operator, left: &Expression<'a>, right: &Expression<'a>) {
        let (symbol, own) = spelling_of(operator);
        let is_logical = matches!(operator, Operator::And | Operator::Or);
        let side = |printer: &mut Self, operand: &Expression<'a>, needed| match operand.kind {
            Kind::Literal(_) if operator.is_bitwise() => printer.mask(operand),
            Kind::Binary(inner) if is_confusing(operator, inner) && !is_complement(operand) => {
                printer.operand(operand, PRIMARY)
            }
            Kind::Binary(_) if precedence_of(operand) == own && needed == own => {
                printer.link(operand)
            }
            _ => printer.operand(operand, needed),
        };
        side(self, left, own);
        self.infix(symbol, if is_logical { Wrap::Together } else { Wrap::AsNeeded });
        side(self, right, own + u8::from(!is_logical));
    }

    /// A chain of conditionals is broken like a table, with a condition and its value on each line.
    fn conditional(&mut self, mut expression: &Expression<'a>, is_chain: bool) {
        while let (Kind::Conditional, [condition, then, otherwise]) =
            (&expression.kind, &expression.operands[..])
        {
            self.depth += usize::from(is_chain);
            self.operand(condition, CONDITIONAL + 1);
            self.infix("?", Wrap::Together);
            self.operand(then, CONDITIONAL + 1);
            self.depth -= usize::from(is_chain);
            self.infix(":", Wrap::Together);
            expression = otherwise;
        }
        self.operand(expression, CONDITIONAL);
    }

    pub fn operand(&mut self, operand: &Expression<'a>, needed: Precedence) {
        self.enclosed(
            if precedence_of(operand) < needed { ["(", ")"] } else { ["", ""] },
            [operand],
            Self::expression,
        );
    }

    /// The initial value of something of the type `declared`, where an array needs no `new`.
    pub fn value_for(&mut self, value: &Expression<'a>, declared: Type<'a>) {
        let (Kind::ArrayInitializer(length), Some(component)) =
            (&value.kind, declared.component().filter(|_| declared == value.java_type))
        else {
            return self.expression(value);
        };
        let default = Expression { java_type: component, ..Expression::default_value(component) };
        self.put("{");
        self.list(0..*length, |printer, position| {
            printer.value_for(value.operands.get(position).unwrap_or(&default), component)
        });
        self.put("}");
    }

    fn lambda(&mut self, lambda: &Lambda<'a>) {
        let (mark, is_bare) =
            (self.scope.mark(), lambda.parameters.len() == 1 && !lambda.are_types_written);
        self.lambdas.extend(lambda.function.method.resolve().filter(|it| it.is_synthetic()));
        self.put(if is_bare { "" } else { "(" });
        self.separated(&lambda.parameters, ", ", |printer, parameter| {
            printer.enclosed(
                ["", " "],
                lambda.are_types_written.then(|| parameter.java_type.get()),
                Self::java_type,
            );
            printer.declare(parameter);
        });
        self.put(if is_bare { " -> " } else { ") -> " });
        let sole_form = if lambda.function.erased.result == Type::VOID {
            Form::Expression
        } else {
            Form::Return
        };
        match &lambda.body[..] {
            [only] if only.form == sole_form => {
                self.gap(Wrap::Reluctantly);
                self.expression(&only.expressions[0])
            }
            body => self.code(body),
        }
        self.scope.leave(mark);
    }
}
