//! Expressions (JLS 15).

use super::{
    Body, CaseLabel, ClassDeclaration, Form, Line, Operator, Origin, Pattern, Statement, Variable,
    Walk,
};
use crate::classfile::pool::{Constant, Pool};
use crate::decompile::types::*;

#[derive(Clone, PartialEq)]
pub struct Expression<'a> {
    pub kind: Kind<'a>,
    /// In the order in which Java evaluates them.
    pub operands: Vec<Expression<'a>>,
    /// The type that the bytecode gives the value, until `typing` finds the one that Java gives it.
    pub java_type: Type<'a>,
    pub line: Line,
}

#[derive(Clone, PartialEq)]
pub enum Kind<'a> {
    Literal(Literal<'a>),
    Variable(&'a Variable<'a>),
    /// The instance of this class or of one around it.
    This(&'a ClassSymbol<'a>),
    /// A static field has no operand.
    Field(&'a Reference<'a>),
    Element,
    Length,
    /// The operands are the target and the value. With an operator, it is a compound assignment.
    Assign(Option<Operator>),
    /// `++` or `--`, for the operator `Add` or `Subtract`.
    Increment {
        operator: Operator,
        is_postfix: bool,
    },
    Negate,
    Not,
    Binary(Operator),
    Conditional,
    /// The operands become strings as values of these types.
    Concatenation(&'a [Type<'a>]),
    /// To the type of the expression.
    Cast,
    InstanceOf(Type<'a>),
    /// An `instanceof` with a pattern.
    Match(Pattern<'a>),
    /// The call of an accessor for a record pattern, until it becomes part of that.
    Component(&'a Reference<'a>),
    /// The position of the first of these labels that matches the first operand, from the position in
    /// the second on. It stands until its `switch` gets the labels.
    CaseIndex(&'a [CaseLabel<'a>]),
    /// A switch expression. The statement is a `switch` that is left only by `yield` and `throw`.
    Switch(Box<Statement<'a>>),
    /// The array of a variable-arity call, until `typing` has decided whether it is written. It has the
    /// type of the parameter.
    VariableArity,
    /// Its operand, unless that is `null`. Compilers add this to some forms.
    NullCheck,
    /// The operands are the receiver, unless the call is static, and the arguments.
    Call(&'a Reference<'a>, Dispatch),
    /// `new`, `this(…)` or `super(…)`.
    Construct(Box<Creation<'a>>),
    /// The operands are the lengths of the first dimensions.
    NewArray,
    /// It has this length. The elements after the operands have their default value.
    ArrayInitializer(usize),
    /// The operands are the values that it captures.
    Lambda(Box<Lambda<'a>>),
    /// The operand, if there is one, is the receiver.
    MethodReference(Box<Function<'a>>),
    /// Runs the statements and then gives its operand, as a switch expression with one case does.
    Yield(Body<'a>),
    /// What the `new` in this node of the graph made, until its constructor is called.
    Uninitialized(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Literal<'a> {
    Null,
    /// Also a `boolean` or a `char`, if that is the type of the expression.
    Int(i32),
    Long(i64),
    /// The bits, which tell `-0.0` from `0.0`.
    Float(u32),
    Double(u64),
    String(Name<'a>),
    Class(&'a Type<'a>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dispatch {
    Static,
    Virtual,
    /// To this very method: one that is private, or one of a supertype.
    Special,
}

#[derive(Clone, PartialEq)]
pub struct Creation<'a> {
    pub constructor: &'a Reference<'a>,
    /// Whether it is `new`, and not a call from another constructor.
    pub is_new: bool,
    /// Whether the first operand is the enclosing instance of a member class.
    pub has_outer: bool,
    /// The operands that are written as arguments. There is one for each parameter of the
    /// constructor, and then one for each variable that an anonymous class captures.
    pub written: std::ops::Range<usize>,
    pub anonymous: Option<ClassDeclaration<'a>>,
}

#[derive(Clone)]
pub struct Lambda<'a> {
    pub function: Function<'a>,
    pub parameters: Vec<&'a Variable<'a>>,
    pub are_types_written: bool,
    pub body: Body<'a>,
}

impl PartialEq for Lambda<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.function == other.function
    }
}

/// The object that a lambda or a method reference makes.
#[derive(Clone, Copy, PartialEq)]
pub struct Function<'a> {
    /// The functional interface, with any others that the object implements.
    pub interface: Type<'a>,
    /// The erased types with which it is called.
    pub erased: Signature<'a>,
    /// What it calls. A constructor counts as static.
    pub method: &'a Reference<'a>,
    pub dispatch: Dispatch,
    /// Whether its parameters and its body have their Java types yet.
    pub is_typed: bool,
}

impl<'a> Expression<'a> {
    pub fn new(kind: Kind<'a>, java_type: Type<'a>, operands: impl Into<Vec<Self>>) -> Self {
        Self { kind, operands: operands.into(), java_type, line: Line::default() }
    }

    pub fn literal(literal: Literal<'a>, java_type: Type<'a>) -> Self {
        Self::new(Kind::Literal(literal), java_type, [])
    }

    pub fn null() -> Self {
        Self::literal(Literal::Null, Type::Null)
    }

    pub fn int(value: i32) -> Self {
        Self::literal(Literal::Int(value), Type::INT)
    }

    pub fn boolean(value: bool) -> Self {
        Self::literal(Literal::Int(value.into()), Type::BOOLEAN)
    }

    /// The value that a field or an element has before it is assigned.
    pub fn default_value(java_type: Type<'a>) -> Self {
        let literal = match java_type {
            _ if java_type.is_int_like() => Literal::Int(0),
            _ if java_type == Type::LONG => Literal::Long(0),
            _ if java_type == Type::FLOAT => Literal::Float(0),
            _ if java_type == Type::DOUBLE => Literal::Double(0),
            _ => return Self::null(),
        };
        Self::literal(literal, if java_type.is_int_like() { Type::INT } else { java_type })
    }

    /// The number or the string that an entry of a constant pool holds.
    pub fn of_constant(types: &'a Types<'a>, pool: &'a Pool, index: u16) -> Option<Self> {
        Some(match pool.get(index) {
            Constant::Integer { value } => Self::int(value),
            Constant::Long { value } => Self::literal(Literal::Long(value), Type::LONG),
            Constant::Float { bits } => Self::literal(Literal::Float(bits), Type::FLOAT),
            Constant::Double { bits } => Self::literal(Literal::Double(bits), Type::DOUBLE),
            Constant::String { string } => {
                Self::literal(Literal::String(pool.utf8(string)), types.string())
            }
            _ => return None,
        })
    }

    /// A call of a constructor, with all the arguments of its descriptor.
    pub fn construct(constructor: &'a Reference<'a>, is_new: bool, arguments: Vec<Self>) -> Self {
        let creation = Creation {
            constructor,
            is_new,
            has_outer: false,
            written: 0..arguments.len(),
            anonymous: None,
        };
        Self::new(
            Kind::Construct(Box::new(creation)),
            if is_new { constructor.class } else { Type::VOID },
            arguments,
        )
    }

    /// The lambda that does what a method reference does. The operands must be variables.
    pub fn forwarding(types: &'a Types<'a>, function: Function<'a>, captured: Vec<Self>) -> Self {
        let parameters: Vec<_> = function
            .erased
            .parameters
            .iter()
            .map(|&it| Variable::new(types, Origin::Parameter, it))
            .collect();
        let arguments: Vec<_> =
            captured.iter().cloned().chain(parameters.iter().map(|it| Self::of(it))).collect();
        let call = match function.method {
            method if method.is_constructor() && method.class.component().is_some() => {
                Self::new(Kind::NewArray, method.class, arguments)
            }
            method if method.is_constructor() => Self::construct(method, true, arguments),
            method => {
                Self::new(Kind::Call(method, function.dispatch), method.erased.result, arguments)
            }
        };
        let body = vec![Statement::new(
            if function.erased.result == Type::VOID { Form::Expression } else { Form::Return },
            [call],
        )];
        let lambda = Lambda { function, parameters, are_types_written: false, body };
        Self::new(Kind::Lambda(Box::new(lambda)), types.erasure(function.interface), captured)
    }

    pub fn function(&self) -> Option<&Function<'a>> {
        match &self.kind {
            Kind::Lambda(lambda) => Some(&lambda.function),
            Kind::MethodReference(function) => Some(function),
            _ => None,
        }
    }

    /// Each part comes with the type as which it becomes a string.
    pub fn concatenation(types: &'a Types<'a>, parts: Vec<(Self, Type<'a>)>) -> Self {
        let kind = Kind::Concatenation(types.list(parts.iter().map(|part| part.1)));
        Self::new(kind, types.string(), parts.into_iter().map(|part| part.0).collect::<Vec<_>>())
    }

    pub fn of(variable: &'a Variable<'a>) -> Self {
        Self::new(Kind::Variable(variable), variable.java_type.get(), [])
    }

    pub fn this(class: &'a ClassSymbol<'a>) -> Self {
        Self::new(Kind::This(class), class.raw(), [])
    }

    pub fn assign(target: Self, value: Self) -> Self {
        Self::new(Kind::Assign(None), target.java_type, [target, value])
    }

    /// A comparison, `&&` or `||`.
    pub fn test(operator: Operator, left: Self, right: Self) -> Self {
        Self::new(Kind::Binary(operator), Type::BOOLEAN, [left, right])
    }

    pub fn conditional(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::new(Kind::Conditional, then.java_type, [condition, then, otherwise])
    }

    pub fn cast(self, target: Type<'a>) -> Self {
        Self::new(Kind::Cast, target, [self])
    }

    /// Moves the expression out, for putting another in its place.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::null())
    }

    pub fn replace_with(&mut self, change: impl FnOnce(Self) -> Self) {
        *self = change(self.take());
    }

    /// Replaces the expression by its first operand.
    pub fn unwrap(&mut self) {
        *self = self.operands[0].take();
    }

    pub fn variable(&self) -> Option<&'a Variable<'a>> {
        if let Kind::Variable(variable) = self.kind { Some(variable) } else { None }
    }

    pub fn first_line(&self) -> Option<u16> {
        self.operands.iter().filter_map(Self::first_line).chain(self.line.number()).min()
    }

    /// What is inside a cast, or else the expression itself.
    pub fn uncast(&self) -> &Self {
        if self.kind == Kind::Cast { &self.operands[0] } else { self }
    }

    /// Whether it calls a method that has this name and takes no arguments.
    pub fn calls(&self, name: &[u8]) -> bool {
        matches!(self.kind, Kind::Call(method, Dispatch::Virtual) if method.name == name && self.operands.len() == 1)
    }

    pub fn int_value(&self) -> Option<i32> {
        if let Kind::Literal(Literal::Int(value)) = self.kind { Some(value) } else { None }
    }

    /// The variable that this very node changes.
    pub fn written_variable(&self) -> Option<&'a Variable<'a>> {
        matches!(self.kind, Kind::Assign(_) | Kind::Increment { .. })
            .then(|| self.operands[0].variable())?
    }

    pub fn is_assertion_flag(&self) -> bool {
        let Kind::Field(field) = self.kind else { return false };
        // The name spares every other field a lookup.
        field.name == ASSERTION_FLAG && field.resolve().is_some_and(Member::is_assertion_flag)
    }

    /// Whether evaluating it does nothing, and cannot fail.
    pub fn is_plain_value(&self) -> bool {
        match self.kind {
            Kind::Literal(_) | Kind::Variable(_) | Kind::This(_) | Kind::Uninitialized(_) => true,
            // javac's table for a `switch` on an enum never changes.
            Kind::Field(field) => {
                field.name.starts_with(b"$SwitchMap$") && self.operands.is_empty()
            }
            _ => false,
        }
    }

    /// Whether Java allows it as a statement (JLS 14.8).
    pub fn is_statement(&self) -> bool {
        matches!(
            self.kind,
            Kind::Assign(_)
                | Kind::Increment { .. }
                | Kind::Call(..)
                | Kind::Construct(_)
                | Kind::NullCheck
        )
    }

    /// Whether the compiler would work out its value (JLS 15.29).
    pub fn is_constant(&self) -> bool {
        match self.kind {
            Kind::Literal(literal) => !matches!(literal, Literal::Null | Literal::Class(_)),
            Kind::Negate
            | Kind::Not
            | Kind::Binary(_)
            | Kind::Conditional
            | Kind::Concatenation(_)
            | Kind::Cast => self.operands.iter().all(Self::is_constant),
            _ => false,
        }
    }

    /// Whether `test` holds for this expression or one among its operands, at any depth.
    pub fn contains<'s>(&'s self, test: &mut impl FnMut(&'s Self) -> bool) -> bool {
        test(self)
            || self.operands.iter().any(|operand| operand.contains(test))
            || matches!(&self.kind, Kind::Switch(switch) if std::slice::from_ref(&**switch).any_expression(test))
    }

    /// The condition that holds when this one does not.
    pub fn negated(mut self) -> Self {
        match self.kind {
            Kind::Not => return self.operands.swap_remove(0),
            Kind::Literal(Literal::Int(value)) => return Self::boolean(value == 0),
            Kind::Binary(operator @ (Operator::And | Operator::Or)) => {
                self.kind = Kind::Binary(if operator == Operator::And {
                    Operator::Or
                } else {
                    Operator::And
                });
                self.operands.iter_mut().for_each(|operand| operand.replace_with(Self::negated));
            }
            Kind::Conditional => {
                self.operands[1..].iter_mut().for_each(|branch| branch.replace_with(Self::negated))
            }
            Kind::Binary(operator) => match operator.opposite() {
                // With a NaN, neither `a < b` nor `a >= b` holds.
                Some(opposite)
                    if operator.is_equality() || !self.operands[0].java_type.is_floating() =>
                {
                    self.kind = Kind::Binary(opposite);
                }
                _ => return Self::new(Kind::Not, Type::BOOLEAN, [self]),
            },
            _ => return Self::new(Kind::Not, Type::BOOLEAN, [self]),
        }
        self
    }
}
