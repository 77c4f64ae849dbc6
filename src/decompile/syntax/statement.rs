//! Statements (JLS 14).

use super::{ClassDeclaration, Expression, Kind, Line, Variable};
use crate::decompile::types::{Name, Type};

pub type Body<'a> = Vec<Statement<'a>>;

#[derive(Clone, PartialEq)]
pub struct Statement<'a> {
    pub form: Form<'a>,
    pub expressions: Vec<Expression<'a>>,
    pub bodies: Vec<Body<'a>>,
    pub line: Line,
}

/// Names a statement that a `break` or `continue` can refer to, within one method or lambda.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label(pub usize);

#[derive(Clone, PartialEq)]
pub enum Form<'a> {
    Expression,
    /// The expression, if there is one, is the initial value.
    Declare(&'a Variable<'a>),
    LocalClass(Box<ClassDeclaration<'a>>),
    Return,
    Throw,
    /// It always has two bodies, of which the second may be empty.
    If,
    /// The expressions are the condition and then the updates.
    Loop(Label, LoopForm),
    Labelled(Label),
    /// The labels of each body.
    Switch(Label, Vec<Vec<CaseLabel<'a>>>),
    /// The bodies are that of the `try`, one for each `catch`, and perhaps that of a `finally`.
    Try(Vec<Catch<'a>>),
    Synchronized,
    Break(Label),
    Continue(Label),
    /// The expressions are the condition and perhaps a message.
    Assert,
    /// These two become a `synchronized`, or else the method has no Java.
    MonitorEnter,
    MonitorExit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoopForm {
    TestsFirst,
    /// It tests first, and the statement before it declares a variable that only the loop uses.
    Counts,
    TestsLast,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CaseLabel<'a> {
    Default,
    Int(i32),
    EnumConstant(Name<'a>),
}

#[derive(Clone, PartialEq)]
pub struct Catch<'a> {
    pub types: &'a [Type<'a>],
    pub parameter: &'a Variable<'a>,
}

impl<'a> Statement<'a> {
    pub fn new(form: Form<'a>, expressions: impl Into<Vec<Expression<'a>>>) -> Self {
        Self { form, expressions: expressions.into(), bodies: Vec::new(), line: Line::default() }
    }

    pub fn with_bodies(self, bodies: impl Into<Vec<Body<'a>>>) -> Self {
        Self { bodies: bodies.into(), ..self }
    }

    pub fn of(expression: Expression<'a>) -> Self {
        Self::new(Form::Expression, [expression])
    }

    pub fn assign(variable: &'a Variable<'a>, value: Expression<'a>) -> Self {
        Self::of(Expression::assign(Expression::of(variable), value))
    }

    /// The expression of an expression statement.
    pub fn expression(&self) -> Option<&Expression<'a>> {
        self.expressions.first().filter(|_| matches!(self.form, Form::Expression))
    }

    /// The target and the value of a statement that is a simple assignment.
    pub fn assignment(&self) -> Option<(&Expression<'a>, &Expression<'a>)> {
        let assignment = self.expression().filter(|it| matches!(it.kind, Kind::Assign(None)))?;
        Some((&assignment.operands[0], &assignment.operands[1]))
    }

    /// Like [`Self::assignment`], for a target that is a variable.
    pub fn definition(&self) -> Option<(&'a Variable<'a>, &Expression<'a>)> {
        self.assignment().and_then(|(target, value)| Some((target.variable()?, value)))
    }

    /// The value of a statement that is an assignment.
    pub fn value_mut(&mut self) -> &mut Expression<'a> {
        &mut self.expressions[0].operands[1]
    }

    /// Whether this is `this(…)` or `super(…)`.
    pub fn is_constructor_call(&self) -> bool {
        self.expression()
            .is_some_and(|it| matches!(&it.kind, Kind::Construct(creation) if !creation.is_new))
    }

    /// Whether this is the check for `null` that a compiler puts into the constructor of an inner class.
    pub fn checks_enclosing_instance(&self) -> bool {
        matches!(self.expression(), Some(Expression { kind: Kind::Call(method, _), operands, .. })
            if method.is(b"java/util/Objects", b"requireNonNull") && matches!(operands[0].kind, Kind::This(_)))
    }

    pub fn is_choice(&self) -> bool {
        matches!(self.form, Form::If | Form::Switch(..))
    }
}

/// Walks over all that is in a body, but for the bodies of lambdas and classes.
pub trait Walk<'a> {
    fn any_statement(&self, test: &mut impl FnMut(&Statement<'a>) -> bool) -> bool;

    /// Hands over each statement after those inside it.
    fn for_each_statement(&mut self, each: &mut impl FnMut(&mut Statement<'a>));

    fn any_expression(&self, test: &mut impl FnMut(&Expression<'a>) -> bool) -> bool {
        self.any_statement(&mut |statement| {
            statement.expressions.iter().any(|it| it.contains(test))
        })
    }

    fn visit_expressions(&self, mut each: impl FnMut(&Expression<'a>)) {
        self.any_expression(&mut |expression| {
            each(expression);
            false
        });
    }

    /// Hands over each expression after its operands.
    fn rewrite_expressions(&mut self, mut each: impl FnMut(&mut Expression<'a>)) {
        self.for_each_statement(&mut |statement| {
            statement.expressions.iter_mut().for_each(|it| it.rewrite(&mut each))
        });
    }
}

impl<'a> Walk<'a> for [Statement<'a>] {
    fn any_statement(&self, test: &mut impl FnMut(&Statement<'a>) -> bool) -> bool {
        self.iter().any(|statement| {
            test(statement) || statement.bodies.iter().any(|body| body.any_statement(test))
        })
    }

    fn for_each_statement(&mut self, each: &mut impl FnMut(&mut Statement<'a>)) {
        for statement in self {
            statement.bodies.iter_mut().for_each(|body| body.for_each_statement(each));
            each(statement);
        }
    }
}

/// Hands over a body, and then each one inside it.
pub fn for_each_body<'a>(body: &mut Body<'a>, each: &mut impl FnMut(&mut Body<'a>)) {
    each(body);
    body.iter_mut().flat_map(|it| &mut it.bodies).for_each(|body| for_each_body(body, each));
}

impl<'a> Expression<'a> {
    /// Hands over each expression in this one after its operands, and this one last.
    pub fn rewrite(&mut self, each: &mut impl FnMut(&mut Self)) {
        self.operands.iter_mut().for_each(|operand| operand.rewrite(each));
        each(self);
    }
}
