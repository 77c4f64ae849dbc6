//! The variable of a pattern is in scope only where Java sees that the pattern has matched
//! (JLS 6.3.1). One that is read elsewhere becomes an ordinary variable, which the pattern assigns.
//! That cannot be done for a record pattern or a `case`, so the method is then decompiled without them.

use foldhash::HashSet;

use crate::decompile::code::Task;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;

type Variables<'a> = Vec<&'a Variable<'a>>;

#[derive(Default)]
struct Scopes<'a> {
    current: Variables<'a>,
    /// The variables that are read where no pattern has brought them into scope.
    unscoped: HashSet<&'a Variable<'a>>,
    /// Whether some of the code for a pattern has not become part of one.
    has_leftovers: bool,
}

pub fn check<'a>(body: &mut Body<'a>, task: &Task<'a, '_>) -> Result<()> {
    let (types, mut scopes) = (task.types, Scopes::default());
    scopes.body(body, &[]);
    if scopes.has_leftovers || scopes.unscoped.iter().any(|it| it.origin.get() == Origin::Pattern) {
        return Err(Failure::UnknownPattern);
    }
    body.rewrite_expressions(|pattern| {
        let Kind::Match(Pattern { variable, components: None, .. }) = pattern.kind else { return };
        if scopes.unscoped.contains(variable) {
            let matched = Variable::new(types, Origin::Parameter, variable.java_type.get());
            matched.reads.set(1);
            variable.origin.set(Origin::Local);
            pattern.kind = Kind::Match(Pattern::of_type(matched));
            let assigned = Expression::assign(Expression::of(variable), Expression::of(matched));
            let always = Expression::test(Operator::NotEqual, assigned, Expression::null());
            pattern.replace_with(|it| Expression::test(Operator::And, it, always));
        }
    });
    Ok(())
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
                scopes.has_leftovers |= matches!(statement.form, Form::NextCase(_));
                if let Form::Switch(_, labels) = &statement.form {
                    scopes.switch(labels, statement);
                    continue;
                }
                let introduced: Vec<_> =
                    statement.expressions.iter().map(|it| scopes.expression(it)).collect();
                match (&statement.form, &statement.bodies[..], &introduced[..]) {
                    (Form::If, [then, otherwise], [[when_true, when_false]]) => {
                        scopes.body(then, when_true);
                        scopes.body(otherwise, when_false);
                        if !when_true.is_empty() || !when_false.is_empty() {
                            match [then, otherwise].map(|it| completes_normally(it)) {
                                [false, true] => scopes.current.extend(when_false),
                                [true, false] => scopes.current.extend(when_true),
                                _ => {}
                            }
                        }
                    }
                    (
                        Form::Loop(_, LoopForm::TestsFirst),
                        [inside],
                        [[when_true, when_false], ..],
                    ) => {
                        scopes.body(inside, when_true);
                        if !when_false.is_empty()
                            && !inside.any_statement(&mut |it| {
                                matches!(it.form, Form::Break(_) | Form::Continue(_))
                            })
                        {
                            scopes.current.extend(when_false);
                        }
                    }
                    (_, bodies, _) => bodies.iter().for_each(|it| scopes.body(it, &[])),
                }
            }
        });
    }

    fn switch(&mut self, labels: &[Vec<CaseLabel<'a>>], switch: &Statement<'a>) {
        self.expression(&switch.expressions[0]);
        let mut guards = switch.expressions[1..].iter();
        for (group, case) in labels.iter().zip(&switch.bodies) {
            let mut added = Vec::new();
            for label in group {
                let CaseLabel::Pattern { pattern, has_guard } = label else { continue };
                added.extend(pattern.bindings());
                if let Some(guard) = has_guard.then(|| guards.next()).flatten() {
                    let [when_true, _] = self.with(&added, |scopes| scopes.expression(guard));
                    added.extend(when_true);
                }
            }
            self.body(case, &added);
        }
    }

    /// Gives the variables that the expression introduces when it is true, and when it is false.
    fn expression(&mut self, expression: &Expression<'a>) -> [Variables<'a>; 2] {
        match (&expression.kind, &expression.operands[..]) {
            (Kind::Variable(variable), _) if !self.current.contains(variable) => {
                _ = self.unscoped.insert(variable)
            }
            (Kind::Component(_) | Kind::CaseIndex(_), _) => self.has_leftovers = true,
            (Kind::Match(pattern), [tested]) => {
                self.expression(tested);
                return [pattern.bindings(), Vec::new()];
            }
            (Kind::Binary(operator @ (Operator::Equal | Operator::NotEqual)), [test, zero])
                if zero.int_value() == Some(0) && matches!(test.kind, Kind::Match(_)) =>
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
