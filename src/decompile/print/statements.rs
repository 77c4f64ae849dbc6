//! Statements (JLS 14).

use super::wrapping::Wrap;
use super::{INDENT, Printer};
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Type};

/// What a plain `break` and a plain `continue` refer to inside a statement.
fn targets_inside(form: &Form, outside: [Option<Label>; 2]) -> [Option<Label>; 2] {
    match *form {
        Form::Loop(label, _) | Form::ForEach(label, _) => [Some(label); 2],
        Form::Switch(label, _) => [Some(label), outside[1]],
        _ => outside,
    }
}

fn needed_label(jump: &Form, targets: [Option<Label>; 2]) -> Option<Label> {
    match *jump {
        Form::Break(label) => Some(label).filter(|it| Some(*it) != targets[0]),
        Form::Continue(label) => Some(label).filter(|it| Some(*it) != targets[1]),
        _ => None,
    }
}

/// Whether a condition that has this value brings the variable of a pattern into scope (JLS 6.3.1).
fn binds_when(value: bool, condition: &Expression) -> bool {
    match condition.kind {
        Kind::Match(_) => value,
        Kind::Not => binds_when(!value, &condition.operands[0]),
        Kind::Binary(operator) if operator == if value { Operator::And } else { Operator::Or } => {
            condition.operands.iter().any(|it| binds_when(value, it))
        }
        _ => false,
    }
}

impl<'a> Printer<'a> {
    /// The body of a method, an initializer or a lambda, which has labels of its own.
    pub fn code(&mut self, body: &[Statement<'a>]) {
        let outer = std::mem::take(&mut self.labels);
        let first = outer.values().max().map_or(1, |last| last + 1);
        self.find_labels(body, [None; 2], first);
        self.block(body);
        self.labels = outer;
    }

    pub fn yielding(&mut self, statements: &[Statement<'a>], value: &Expression<'a>) {
        self.put("switch (0) ");
        self.add_labels(statements);
        self.braced(|printer| {
            printer.put("default:\n");
            printer.indent += INDENT;
            printer.statements(statements);
            printer.enclosed(["yield ", ";\n"], [value], Self::expression);
            printer.indent -= INDENT;
        });
    }

    /// For the statements in an expression, which share the labels of the code around them.
    pub fn add_labels(&mut self, statements: &[Statement<'a>]) {
        self.find_labels(
            statements,
            [None; 2],
            self.labels.values().max().map_or(1, |last| last + 1),
        );
    }

    /// Numbers the targets that a plain `break` or `continue` would not reach.
    fn find_labels(&mut self, body: &[Statement<'a>], targets: [Option<Label>; 2], first: usize) {
        for statement in body {
            if let Some(label) = needed_label(&statement.form, targets) {
                let number = first + self.labels.len();
                self.labels.entry(label).or_insert(number);
            }
            let inside = targets_inside(&statement.form, targets);
            statement.bodies.iter().for_each(|inner| self.find_labels(inner, inside, first));
        }
    }

    pub fn block(&mut self, body: &[Statement<'a>]) {
        self.braced(|printer| printer.statements(body));
    }

    pub fn head(&mut self, keyword: &str, expression: &Expression<'a>) {
        self.put(keyword);
        self.put(" (");
        self.expression(expression);
        self.put(") ");
    }

    pub fn statements(&mut self, body: &[Statement<'a>]) {
        let mut start = 0;
        for (position, statement) in body.iter().enumerate() {
            if let Form::Loop(_, LoopForm::Counts(count)) = statement.form {
                body[start..position - count].iter().for_each(|it| self.statement(it, &[]));
                self.statement(statement, &body[position - count..position]);
                start = position + 1;
            }
        }
        body[start..].iter().for_each(|it| self.statement(it, &[]));
    }

    /// An expression whose value is not used, so that `++i` may as well be `i++`.
    fn effect(&mut self, effect: &Expression<'a>) {
        let Kind::Increment { operator, .. } = effect.kind else { return self.expression(effect) };
        self.expression(&Expression {
            kind: Kind::Increment { operator, is_postfix: true },
            ..effect.clone()
        });
    }

    /// `start` has the statements that go into the head of a `for`.
    pub fn statement(&mut self, statement: &Statement<'a>, start: &[Statement<'a>]) {
        let (expressions, bodies, mark) =
            (&statement.expressions[..], &statement.bodies[..], self.scope.mark());
        if statement.expression().is_some_and(|it| self.is_implicit_call(it)) {
            return;
        }
        if let Form::Loop(label, _)
        | Form::ForEach(label, _)
        | Form::Switch(label, _)
        | Form::Labelled(label) = &statement.form
            && let Some(number) = self.labels.get(label)
        {
            self.put(&format!("label{number}: "));
        }
        self.note_line(statement.line);
        let targets = self.targets;
        self.targets = targets_inside(&statement.form, targets);
        match &statement.form {
            Form::Expression | Form::MonitorEnter | Form::MonitorExit | Form::Close => {
                self.effect(&expressions[0])
            }
            Form::NextCase(_) => {}
            Form::Declare(variable) => {
                self.variable(variable, expressions.first(), !expressions.is_empty())
            }
            Form::LocalClass(class) => {
                self.declare_class(class.symbol);
                return self.class(class);
            }
            Form::Return | Form::Throw | Form::Yield | Form::Assert => {
                self.put(match statement.form {
                    Form::Return => "return",
                    Form::Throw => "throw",
                    Form::Yield => "yield",
                    _ => "assert",
                });
                self.put(if expressions.is_empty() { "" } else { " " });
                for (position, expression) in expressions.iter().enumerate() {
                    if position > 0 {
                        self.infix(":", Wrap::Together);
                    }
                    self.expression(expression);
                }
            }
            Form::Break(_) | Form::Continue(_) => {
                self.put(if let Form::Break(_) = statement.form { "break" } else { "continue" });
                if let Some(number) =
                    needed_label(&statement.form, targets).and_then(|it| self.labels.get(&it))
                {
                    self.put(&format!(" label{number}"));
                }
            }
            Form::If => self.if_statement(statement),
            Form::Loop(_, form) => self.loop_statement(*form, start, expressions, &bodies[0]),
            Form::Labelled(_) => self.block(&bodies[0]),
            Form::Switch(..) => self.switch(statement, false),
            Form::ForEach(_, element) => self.for_each(element, &expressions[0], &bodies[0]),
            Form::Try(catches) => self.try_statement(expressions, catches, bodies),
            Form::Synchronized => {
                self.head("synchronized", &expressions[0]);
                self.block(&bodies[0]);
            }
        }
        self.targets = targets;
        // The variable of a pattern can outlive an `if`, or a loop that ends when the pattern matches.
        let is_open = matches!(statement.form, Form::Declare(_) | Form::If)
            || matches!(statement.form, Form::Loop(..)) && binds_when(false, &expressions[0]);
        if !is_open {
            self.scope.leave(mark);
        }
        let is_braced = !bodies.is_empty() || matches!(statement.form, Form::Switch(..));
        self.put(if is_braced && !matches!(statement.form, Form::Loop(_, LoopForm::TestsLast)) {
            "\n"
        } else {
            ";\n"
        });
    }

    fn variable(
        &mut self,
        variable: &'a Variable<'a>,
        value: Option<&Expression<'a>>,
        can_infer: bool,
    ) {
        let declared = variable.java_type.get();
        let is_unnamed = can_infer
            && declared.mentions(&mut |it| it.symbol().is_some_and(ClassSymbol::is_anonymous));
        if is_unnamed {
            self.put("var")
        } else {
            self.java_type(declared)
        }
        self.put(" ");
        self.declare(variable);
        self.initializer(value, if is_unnamed { Type::Null } else { declared });
    }

    fn if_statement(&mut self, mut statement: &Statement<'a>) {
        loop {
            let (mark, condition) = (self.scope.mark(), &statement.expressions[0]);
            self.head("if", condition);
            let has_patterns = self.scope.mark() != mark;
            self.block(&statement.bodies[0]);
            if has_patterns
                && !binds_when(false, condition)
                && (completes_normally(&statement.bodies[1])
                    || !completes_normally(&statement.bodies[0]))
            {
                self.scope.leave(mark);
            }
            self.put(if statement.bodies[1].is_empty() { "" } else { " else " });
            match &statement.bodies[1][..] {
                [] => return,
                [next] if next.form == Form::If => statement = next,
                otherwise => return self.block(otherwise),
            }
        }
    }

    fn loop_statement(
        &mut self,
        form: LoopForm,
        start: &[Statement<'a>],
        expressions: &[Expression<'a>],
        body: &[Statement<'a>],
    ) {
        let (condition, updates) = (&expressions[0], &expressions[1..]);
        if form == LoopForm::TestsLast {
            self.put("do ");
            self.block(body);
            self.head(" while", condition);
            self.text.pop();
            return;
        } else if updates.is_empty() && start.is_empty() {
            self.head("while", condition);
        } else {
            self.put("for (");
            self.separated(start.iter().enumerate(), ", ", |printer, (position, it)| {
                match it.declaration() {
                    Some((variable, value)) if position == 0 => {
                        printer.variable(variable, Some(value), true)
                    }
                    Some((variable, value)) => {
                        printer.declare(variable);
                        printer.initializer(Some(value), variable.java_type.get());
                    }
                    None => printer.effect(&it.expressions[0]),
                }
            });
            let condition = Some(condition).filter(|it| it.int_value().is_none());
            self.put(if condition.is_some() || !updates.is_empty() { "; " } else { ";" });
            self.gap(Wrap::AsNeeded);
            condition.inspect(|it| self.expression(it));
            self.put(if updates.is_empty() { ";" } else { "; " });
            self.gap(Wrap::AsNeeded);
            self.separated(updates, ", ", Self::effect);
            self.put(") ");
        }
        self.block(body);
    }

    fn for_each(
        &mut self,
        element: &'a Variable<'a>,
        whole: &Expression<'a>,
        body: &[Statement<'a>],
    ) {
        self.put("for (");
        self.variable(element, None, true);
        self.put(" : ");
        self.gap(Wrap::Reluctantly);
        self.expression(whole);
        self.put(") ");
        self.block(body);
    }

    fn try_statement(
        &mut self,
        resources: &[Expression<'a>],
        catches: &[Catch<'a>],
        bodies: &[Body<'a>],
    ) {
        let mark = self.scope.mark();
        self.put(if resources.is_empty() { "try " } else { "try (" });
        for (position, resource) in resources.iter().enumerate() {
            if position > 0 {
                self.put("; ");
                self.gap(Wrap::Together);
            }
            match resource.written_variable() {
                Some(variable) => self.variable(variable, resource.operands.get(1), true),
                None => self.expression(resource),
            }
        }
        self.put(if resources.is_empty() { "" } else { ") " });
        self.block(&bodies[0]);
        self.scope.leave(mark);
        for (position, clause) in bodies[1..].iter().enumerate() {
            let mark = self.scope.mark();
            if let Some(catch) = catches.get(position) {
                self.put(" catch (");
                for (position, caught) in catch.types.iter().enumerate() {
                    if position > 0 {
                        self.infix("|", Wrap::AsNeeded);
                    }
                    self.java_type(*caught);
                }
                self.put(" ");
                self.declare(catch.parameter);
                self.put(") ");
            } else {
                self.put(" finally ");
            }
            self.block(clause);
            self.scope.leave(mark);
        }
    }
}
