//! Statements (JLS 14).

use super::{ClassDeclaration, Expression, Kind, Line, Pattern, Variable, Walk};
use crate::decompile::types::{Name, Reference, Type};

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

impl Label {
    /// For the block around a whole initializer.
    pub const WHOLE: Self = Self(usize::MAX);
    /// For a statement that no jump refers to.
    pub const UNUSED: Self = Self(usize::MAX - 1);
}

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
    /// An enhanced `for`.
    ForEach(Label, &'a Variable<'a>),
    Labelled(Label),
    /// The labels of each body. The expressions are the selector and then the guards.
    Switch(Label, Vec<Vec<CaseLabel<'a>>>),
    /// The bodies are that of the `try`, one for each `catch`, and perhaps that of a `finally`.
    /// The expressions are its resources. Until `sugar` declares them there, each is a call of `close`.
    Try(Vec<Catch<'a>>),
    Synchronized,
    Break(Label),
    Continue(Label),
    Yield,
    /// The expressions are the condition and perhaps a message.
    Assert,
    /// These two become a `synchronized`, or else the method has no Java.
    MonitorEnter,
    MonitorExit,
    /// The call that closes a resource. As all of a `finally`, it becomes a try-with-resources.
    Close,
    /// The guard of the case that starts with this block has failed.
    NextCase(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum LoopForm {
    TestsFirst,
    /// It tests first, and this many statements before it go into the head of the `for`.
    Counts(usize),
    TestsLast,
}

#[derive(Clone, Copy, PartialEq)]
pub enum CaseLabel<'a> {
    Default,
    Int(i32),
    String(Name<'a>),
    EnumConstant(Name<'a>),
    /// A constant of an enum, where the selector has a wider type.
    Qualified(&'a Reference<'a>),
    Null,
    Pattern {
        pattern: Pattern<'a>,
        has_guard: bool,
    },
}

impl CaseLabel<'_> {
    /// Whether a `switch` with this label must be exhaustive (JLS 14.11.2).
    pub fn is_enhanced(&self) -> bool {
        matches!(self, Self::Qualified(_) | Self::Null | Self::Pattern { .. })
    }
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

    /// The variable and the value of a declaration that has one.
    pub fn declaration(&self) -> Option<(&'a Variable<'a>, &Expression<'a>)> {
        if let Form::Declare(variable) = self.form {
            Some((variable, self.expressions.first()?))
        } else {
            None
        }
    }

    /// The line of the source on which it starts.
    pub fn first_line(&self) -> Option<u16> {
        let own = self.expressions.first().and_then(Expression::first_line);
        own.or(self.line.number()).or_else(|| self.bodies.first()?.first()?.first_line())
    }

    /// Hands over the value of each `yield` of this `switch`.
    pub fn for_each_yield(&mut self, mut each: impl FnMut(&mut Expression<'a>)) {
        std::slice::from_mut(self).for_each_statement(&mut |it| {
            if it.form == Form::Yield {
                each(&mut it.expressions[0])
            }
        });
    }

    /// The `finally` clause of a `try` that has no other.
    pub fn finally_clause(&self) -> Option<&[Statement<'a>]> {
        self.bodies
            .get(1)
            .filter(|_| matches!(&self.form, Form::Try(catches) if catches.is_empty()))
            .map(|it| &it[..])
    }

    pub fn is_choice(&self) -> bool {
        matches!(self.form, Form::If | Form::Switch(..))
    }
}

/// Whether Java sees a way off the end of a body (JLS 14.22).
pub fn completes_normally<'a>(body: &[Statement<'a>]) -> bool {
    let Some(last) = body.last() else { return true };
    let (bodies, has) = (&last.bodies[..], |jump: Form<'a>| {
        body[body.len() - 1..].any_statement(&mut |it| it.form == jump)
    });
    let any_completes = |bodies: &[Body]| bodies.iter().any(|it| completes_normally(it));
    match last.form {
        Form::Return
        | Form::Throw
        | Form::Break(_)
        | Form::Continue(_)
        | Form::Yield
        | Form::NextCase(_) => false,
        Form::If | Form::Synchronized => any_completes(bodies),
        Form::Labelled(label) => any_completes(bodies) || has(Form::Break(label)),
        Form::Loop(label, form) => {
            let is_tested = || {
                form != LoopForm::TestsLast || any_completes(bodies) || has(Form::Continue(label))
            };
            last.expressions[0].int_value().is_none() && is_tested() || has(Form::Break(label))
        }
        Form::Switch(label, ref labels) => {
            !labels.iter().flatten().any(|it| *it == CaseLabel::Default || it.is_enhanced())
                || bodies.last().is_none_or(|it| completes_normally(it))
                || has(Form::Break(label))
        }
        Form::Try(ref catches) => {
            let (clauses, finally) = bodies.split_at(catches.len() + 1);
            any_completes(clauses) && finally.iter().all(|it| completes_normally(it))
        }
        _ => true,
    }
}
