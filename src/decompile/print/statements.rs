//! Statements (JLS 14).

use super::wrapping::Wrap;
use super::{INDENT, Printer, spelling};
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Type};

impl<'a> Printer<'a> {
    /// The body of a method, an initializer or a lambda, which has labels of its own.
    pub fn code(&mut self, body: &[Statement<'a>]) {
        let outer = std::mem::take(&mut self.labels);
        let first = outer.values().max().map_or(1, |last| last + 1);
        self.find_labels(body, None, None, first);
        self.block(body);
        self.labels = outer;
    }

    pub fn yielding(&mut self, statements: &[Statement<'a>], value: &Expression<'a>) {
        self.put("switch (0) ");
        self.find_labels(
            statements,
            None,
            None,
            self.labels.values().max().map_or(1, |last| last + 1),
        );
        self.braced(|printer| {
            printer.put("default:\n");
            printer.indent += INDENT;
            printer.statements(statements);
            printer.enclosed(["yield ", ";\n"], [value], Self::expression);
            printer.indent -= INDENT;
        });
    }

    /// Numbers the targets that a plain `break` or `continue` would not reach.
    fn find_labels(
        &mut self,
        body: &[Statement<'a>],
        breaks: Option<Label>,
        continues: Option<Label>,
        first: usize,
    ) {
        for statement in body {
            let (breaks, continues) = match statement.form {
                Form::Loop(label, _) => (Some(label), Some(label)),
                Form::Switch(label, _) => (Some(label), continues),
                Form::Break(label) if Some(label) == breaks => continue,
                Form::Continue(label) if Some(label) == continues => continue,
                Form::Break(label) | Form::Continue(label) => {
                    let number = first + self.labels.len();
                    self.labels.entry(label).or_insert(number);
                    continue;
                }
                _ => (breaks, continues),
            };
            statement
                .bodies
                .iter()
                .for_each(|inner| self.find_labels(inner, breaks, continues, first));
        }
    }

    fn block(&mut self, body: &[Statement<'a>]) {
        self.braced(|printer| printer.statements(body));
    }

    fn head(&mut self, keyword: &str, expression: &Expression<'a>) {
        self.put(keyword);
        self.put(" (");
        self.expression(expression);
        self.put(") ");
    }

    fn statements(&mut self, mut body: &[Statement<'a>]) {
        while let Some(statement) = body.split_off_first() {
            match (&statement.form, body.first()) {
                (Form::Expression, _) if self.is_implicit_call(&statement.expressions[0]) => {}
                (
                    Form::Declare(_),
                    Some(next @ Statement { form: Form::Loop(_, LoopForm::Counts), .. }),
                ) => {
                    let mark = self.scope.mark();
                    self.statement(next, Some(statement));
                    self.scope.leave(mark);
                    body = &body[1..];
                }
                _ => self.statement(statement, None),
            }
        }
    }

    /// An expression whose value is not used, so that `++i` may as well be `i++`.
    fn effect(&mut self, effect: &Expression<'a>) {
        let Kind::Increment { operator, .. } = effect.kind else { return self.expression(effect) };
        self.expression(&Expression {
            kind: Kind::Increment { operator, is_postfix: true },
            ..effect.clone()
        });
    }

    /// `counter` is the declaration that goes into the head of a `for`.
    fn statement(&mut self, statement: &Statement<'a>, counter: Option<&Statement<'a>>) {
        let (expressions, bodies) = (&statement.expressions[..], &statement.bodies[..]);
        if let Form::Loop(label, _) | Form::Switch(label, _) | Form::Labelled(label) =
            &statement.form
            && let Some(number) = self.labels.get(label)
        {
            self.put(&format!("label{number}: "));
        }
        self.note_line(statement.line);
        match &statement.form {
            Form::Expression | Form::MonitorEnter | Form::MonitorExit => {
                self.effect(&expressions[0])
            }
            Form::Declare(variable) => self.variable(variable, expressions.first()),
            Form::LocalClass(class) => {
                self.declare_class(class.symbol);
                return self.class(class);
            }
            Form::Return | Form::Throw | Form::Assert => {
                self.put(if statement.form == Form::Return {
                    "return"
                } else if statement.form == Form::Throw {
                    "throw"
                } else {
                    "assert"
                });
                self.put(if expressions.is_empty() { "" } else { " " });
                for (position, expression) in expressions.iter().enumerate() {
                    if position > 0 {
                        self.infix(":", Wrap::Together);
                    }
                    self.expression(expression);
                }
            }
            Form::Break(label) | Form::Continue(label) => {
                self.put(if let Form::Break(_) = statement.form { "break" } else { "continue" });
                self.put(
                    &self
                        .labels
                        .get(label)
                        .map_or(String::new(), |number| format!(" label{number}")),
                );
            }
            Form::If => self.if_statement(statement),
            Form::Loop(_, form) => self.loop_statement(*form, counter, expressions, &bodies[0]),
            Form::Labelled(_) => self.block(&bodies[0]),
            Form::Switch(_, labels) => self.switch(&expressions[0], labels, bodies),
            Form::Try(catches) => self.try_statement(catches, bodies),
            Form::Synchronized => {
                self.head("synchronized", &expressions[0]);
                self.block(&bodies[0]);
            }
        }
        let is_braced = !bodies.is_empty() || matches!(statement.form, Form::Switch(..));
        self.put(if is_braced && !matches!(statement.form, Form::Loop(_, LoopForm::TestsLast)) {
            "\n"
        } else {
            ";\n"
        });
    }

    fn variable(&mut self, variable: &'a Variable<'a>, value: Option<&Expression<'a>>) {
        let declared = variable.java_type.get();
        let is_unnamed = value.is_some()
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
            self.head("if", &statement.expressions[0]);
            self.block(&statement.bodies[0]);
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
        counter: Option<&Statement<'a>>,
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
        } else if updates.is_empty() {
            self.head("while", condition);
        } else {
            self.put("for (");
            if let Some(Statement { form: Form::Declare(variable), expressions, .. }) = counter {
                self.variable(variable, expressions.first());
            }
            self.put("; ");
            self.gap(Wrap::AsNeeded);
            if condition.int_value().is_none() {
                self.expression(condition);
            }
            self.put("; ");
            self.gap(Wrap::AsNeeded);
            self.separated(updates, ", ", Self::effect);
            self.put(") ");
        }
        self.block(body);
    }

    fn switch(
        &mut self,
        selector: &Expression<'a>,
        labels: &[Vec<CaseLabel<'a>>],
        bodies: &[Body<'a>],
    ) {
        self.head("switch", selector);
        self.braced(|printer| {
            for (labels, body) in labels.iter().zip(bodies) {
                printer.separated(labels, "\n", |printer, label| {
                    printer.put(if *label == CaseLabel::Default { "default" } else { "case " });
                    match *label {
                        CaseLabel::Default => {}
                        CaseLabel::Int(key) => {
                            printer.literal(Literal::Int(key), selector.java_type)
                        }

                        CaseLabel::EnumConstant(name) => printer.put(&spelling::identifier(name)),
                    }
                    printer.put(":");
                });
                if body.iter().any(|it| matches!(it.form, Form::Declare(_) | Form::LocalClass(_))) {
                    printer.put(" ");
                    printer.block(body);
                    printer.put("\n");
                } else {
                    printer.put("\n");
                    printer.indent += INDENT;
                    printer.statements(body);
                    printer.indent -= INDENT;
                }
            }
        });
    }

    fn try_statement(&mut self, catches: &[Catch<'a>], bodies: &[Body<'a>]) {
        self.put("try ");
        self.block(&bodies[0]);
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
