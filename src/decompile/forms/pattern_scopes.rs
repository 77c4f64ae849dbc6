//! The variable of a pattern is in scope only where Java sees that the pattern has matched
//! (JLS 6.3.1). One that is read elsewhere becomes an ordinary variable, which the pattern assigns.

use foldhash::HashSet;

use crate::decompile::syntax::*;
use crate::decompile::types::Types;

type Variables<'a> = Vec<&'a Variable<'a>>;

#[derive(Default)]
struct Scopes<'a> {
    current: Variables<'a>,
    /// The variables that are read where no pattern has brought them into scope.
    unscoped: HashSet<&'a Variable<'a>>,
}

pub fn check<'a>(body: &mut Body<'a>, types: &'a Types<'a>) {
    if !body.any_expression(&mut |it| matches!(it.kind, Kind::TypePattern(_))) {
        return;
    }
    let mut scopes = Scopes::default();
    scopes.body(body, &[]);
    body.rewrite_expressions(|pattern| {
        let Kind::TypePattern(variable) = pattern.kind else { return };
        if scopes.unscoped.contains(variable) {
            let matched = Variable::new(types, Origin::Parameter, variable.java_type.get());
            variable.origin.set(Origin::Local);
            pattern.kind = Kind::TypePattern(matched);
            let assigned = Expression::assign(Expression::of(variable), Expression::of(matched));
            let always = Expression::test(Operator::NotEqual, assigned, Expression::null());
            pattern.replace_with(|it| Expression::test(Operator::And, it, always));
        }
    });
}

fn ends_in_jump(body: &[Statement]) -> bool {
    body.last().is_some_and(|it| {
        matches!(it.form, Form::Return | Form::Throw | Form::Break(_) | Form::Continue(_))
    })
}

impl<'a> Scopes<'a> {
    fn with<T>(&mut self, added: &[&'a Variable<'a>], work: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.current.len();
        self.current.extend(added);
        let result = work(self);
        self.current.truncate(count);
        result
    }

    fn body(&mut self, body: &[Statement<'a>], added: &[&'a Variable<'a>]) {
        self.with(added, |scopes| {
            for statement in body {
                let introduced: Vec<_> =
                    statement.expressions.iter().map(|it| scopes.expression(it)).collect();
                match (&statement.form, &statement.bodies[..], &introduced[..]) {
                    (Form::If, [then, otherwise], [[when_true, when_false]]) => {
                        scopes.body(then, when_true);
                        scopes.body(otherwise, when_false);
                        if otherwise.is_empty() && ends_in_jump(then) {
                            scopes.current.extend(when_false);
                        }
                    }
                    (Form::Loop(_, LoopForm::TestsFirst), [inside], [[when_true, _], ..]) => {
                        scopes.body(inside, when_true)
                    }
                    (_, bodies, _) => bodies.iter().for_each(|it| scopes.body(it, &[])),
                }
            }
        });
    }

    /// Gives the variables that the expression introduces when it is true, and when it is false.
    fn expression(&mut self, expression: &Expression<'a>) -> [Variables<'a>; 2] {
        match (&expression.kind, &expression.operands[..]) {
            (Kind::Variable(variable), _) if !self.current.contains(variable) => {
                _ = self.unscoped.insert(variable)
            }
            (Kind::TypePattern(variable), [tested]) => {
                self.expression(tested);
                return [vec![variable], Vec::new()];
            }
            (Kind::Binary(operator @ (Operator::Equal | Operator::NotEqual)), [test, zero])
                if zero.int_value() == Some(0) && matches!(test.kind, Kind::TypePattern(_)) =>
            {
                let mut introduced = self.expression(test);
                introduced.rotate_left(usize::from(*operator == Operator::Equal));
                return introduced;
            }
            (Kind::Binary(operator @ (Operator::And | Operator::Or)), [left, right]) => {
                let (side, mut introduced) =
                    (usize::from(*operator == Operator::Or), [Vec::new(), Vec::new()]);
                introduced[side] = std::mem::take(&mut self.expression(left)[side]);
                let more = self.with(&introduced[side], |scopes| scopes.expression(right));
                introduced[side].extend(&more[side]);
                return introduced;
            }
            (Kind::Conditional, [condition, branches @ ..]) => {
                for (branch, added) in branches.iter().zip(self.expression(condition)) {
                    self.with(&added, |scopes| scopes.expression(branch));
                }
            }
            (_, operands) => operands.iter().for_each(|it| _ = self.expression(it)),
        }
        Default::default()
    }
}
