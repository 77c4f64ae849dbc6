//! Expressions (JLS 15), with only the parentheses that they need.

use super::Printer;
use super::members::member_name;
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
        Kind::Binary(operator) => spelling_of(operator).1,
        Kind::InstanceOf(_) | Kind::TypePattern(_) => RELATIONAL,
        Kind::Concatenation(_) => ADDITIVE,
        Kind::Not | Kind::Cast | Kind::Yield(_) => UNARY,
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
                self.put(&format!(" {}= ", operator.map_or("", |it| spelling_of(it).0)));
                self.expression(&operands[1]);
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
            Kind::Binary(operator) => {
                let is_associative = matches!(operator, Operator::And | Operator::Or);
                self.operand(&operands[0], own);
                [" ", spelling_of(*operator).0, " "].into_iter().for_each(|it| self.put(it));
                self.operand(&operands[1], own + u8::from(!is_associative));
            }
            Kind::Conditional => {
                self.operand(&operands[0], own + 1);
                self.put(" ? ");
                self.operand(&operands[1], own + 1);
                self.put(" : ");
                self.operand(&operands[2], own);
            }
            Kind::Concatenation(_) => {
                self.separated(operands, " + ", |printer, it| printer.operand(it, own + 1))
            }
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
            Kind::TypePattern(variable) => {
                self.operand(&operands[0], own);
                self.enclosed([" instanceof ", " "], [variable.java_type.get()], Self::java_type);
                self.declare(variable);
            }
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
                self.enclosed(["new ", " "], [expression.java_type], Self::java_type);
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
            Kind::Uninitialized(_) => self.put("null"),
        }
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
        self.separated(0..*length, ", ", |printer, position| {
            printer.value_for(value.operands.get(position).unwrap_or(&default), component)
        });
        self.put("}");
    }

    fn lambda(&mut self, lambda: &Lambda<'a>) {
        let (mark, is_bare) =
            (self.scope.mark(), lambda.parameters.len() == 1 && !lambda.are_types_written);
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
            [only] if only.form == sole_form => self.expression(&only.expressions[0]),
            body => self.code(body),
        }
        self.scope.leave(mark);
    }
}
