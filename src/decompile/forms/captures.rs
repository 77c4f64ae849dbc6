//! A lambda or a class can capture only a variable that is effectively final (JLS 4.12.4). In place
//! of any other, it gets a copy.

use foldhash::HashSet;

use crate::decompile::code::Task;
use crate::decompile::failure::{Budget, Result};
use crate::decompile::syntax::*;

pub fn make_final<'a>(body: &mut Body<'a>, task: &Task<'a, '_>) -> Result<()> {
    let mut captured = HashSet::default();
    body.visit_expressions(|it| {
        captured.extend(it.operands[first_captured(it)..].iter().filter_map(Expression::variable))
    });
    captured.retain(|&variable| {
        let mut flow = Assignments {
            variable,
            jumps: HashSet::default(),
            is_repeated: false,
            budget: task.budget,
        };
        flow.after(body, true);
        flow.is_repeated
    });
    if captured.is_empty() {
        return task.budget.charge(0);
    }
    for_each_body(body, &mut |body| {
        for mut statement in std::mem::take(body) {
            let mut changed = HashSet::default();
            statement
                .expressions
                .iter_mut()
                .for_each(|it| it.rewrite(&mut |it| changed.extend(it.written_variable())));
            // What the statement itself assigns last is assigned after all that it captures.
            statement
                .definition()
                .filter(|(it, value)| {
                    !value.contains(&mut |part| part.written_variable() == Some(it))
                })
                .map(|it| changed.remove(it.0));
            let mut copy = |operand: &mut Expression<'a>| {
                let Some(variable) =
                    operand.variable().filter(|it| captured.contains(it) && !changed.contains(it))
                else {
                    return;
                };
                let copy = Variable::new(task.types, Origin::Local, variable.java_type.get());
                copy.name.set(variable.name.get());
                copy.is_type_stated.set(variable.is_type_stated.get());
                copy.writes.set(1);
                body.push(Statement::new(
                    Form::Declare(copy),
                    [std::mem::replace(operand, Expression::of(copy))],
                ));
            };
            for expression in statement
                .expressions
                .iter_mut()
                .filter(|_| !matches!(statement.form, Form::Loop(..)))
            {
                expression.rewrite(&mut |it| {
                    let first = first_captured(it);
                    it.operands[first..].iter_mut().for_each(&mut copy);
                });
            }
            body.push(statement);
        }
    });
    task.budget.charge(0)
}

/// The operands from this position on are captured.
pub fn first_captured(expression: &Expression) -> usize {
    let count = expression.operands.len();
    match &expression.kind {
        Kind::MethodReference(function) if count > 1 || function.dispatch == Dispatch::Static => 0,
        Kind::Construct(creation) => {
            let class = creation.constructor.class.symbol();
            count.saturating_sub(class.map_or(0, |it| it.captured_fields().count()))
        }
        _ => count,
    }
}

/// Follows where one variable may have been assigned, as JLS 16 does.
struct Assignments<'a, 'b> {
    variable: &'a Variable<'a>,
    /// The statements that are left or continued after an assignment.
    jumps: HashSet<Label>,
    is_repeated: bool,
    budget: &'b Budget,
}

impl<'a> Assignments<'a, '_> {
    fn assigns(&self, body: &[Statement<'a>]) -> bool {
        body.any_expression(&mut |it| {
            it.written_variable() == Some(self.variable) || self.budget.charge(1).is_err()
        })
    }

    fn evaluate(&mut self, expressions: &[Expression<'a>], mut is_assigned: bool) -> bool {
        for expression in expressions {
            expression.contains(&mut |it| {
                if it.written_variable() == Some(self.variable) {
                    self.is_repeated |= std::mem::replace(&mut is_assigned, true);
                }
                self.budget.charge(1).is_err()
            });
        }
        is_assigned
    }

    /// Whether the variable may be assigned when the body completes normally.
    fn after(&mut self, body: &[Statement<'a>], mut is_assigned: bool) -> bool {
        for statement in body {
            let before = self.evaluate(&statement.expressions, is_assigned);
            let bodies = &statement.bodies;
            is_assigned = match statement.form {
                Form::Declare(variable) if variable == self.variable => {
                    !statement.expressions.is_empty()
                }
                Form::Break(label) | Form::Continue(label) => {
                    self.jumps.extend(before.then_some(label));
                    false
                }
                Form::Return | Form::Throw => false,
                Form::If => self.after(&bodies[0], before) | self.after(&bodies[1], before),
                Form::Labelled(label) | Form::Switch(label, _) => {
                    bodies.iter().fold(false, |fell, case| self.after(case, before || fell))
                        | self.jumps.remove(&label)
                        | before
                }
                Form::Loop(..) => {
                    let again = before || self.assigns(&bodies[0]);
                    self.evaluate(&statement.expressions, again) | self.after(&bodies[0], again)
                }
                Form::Try(_) => {
                    let in_clause = before || self.assigns(&bodies[0]);
                    bodies[1..].iter().fold(self.after(&bodies[0], before), |any, clause| {
                        self.after(clause, in_clause) | any
                    })
                }
                _ => bodies.iter().fold(before, |before, inner| self.after(inner, before)),
            };
        }
        is_assigned
    }
}
