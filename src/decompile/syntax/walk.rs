//! Walks over the statements and the expressions of a body.

use super::{Body, Expression, Kind, Statement};

/// Walks over all that is in a body, but for the bodies of lambdas and classes. The walks over
/// statements do not enter switch expressions.
pub trait Walk<'a> {
    fn any_statement<'s>(&'s self, test: &mut impl FnMut(&'s Statement<'a>) -> bool) -> bool
    where
        'a: 's;

    /// Hands over each statement after those inside it.
    fn for_each_statement(&mut self, each: &mut impl FnMut(&mut Statement<'a>));

    fn any_expression<'s>(&'s self, test: &mut impl FnMut(&'s Expression<'a>) -> bool) -> bool
    where
        'a: 's,
    {
        self.any_statement(&mut |statement| {
            statement.expressions.iter().any(|it| it.contains(test))
        })
    }

    fn visit_expressions<'s>(&'s self, mut each: impl FnMut(&'s Expression<'a>))
    where
        'a: 's,
    {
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
    fn any_statement<'s>(&'s self, test: &mut impl FnMut(&'s Statement<'a>) -> bool) -> bool
    where
        'a: 's,
    {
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
    /// See [`for_each_code`].
    pub fn for_each_code(&mut self, each: &mut dyn FnMut(&mut Body<'a>)) {
        self.operands.iter_mut().for_each(|operand| operand.for_each_code(each));
        match &mut self.kind {
            Kind::Lambda(lambda) => for_each_code(&mut lambda.body, each),
            Kind::Yield(body) => for_each_code(body, each),
            Kind::Switch(switch) => {
                switch.expressions.iter_mut().for_each(|it| it.for_each_code(each));
                switch.bodies.iter_mut().for_each(|case| for_each_code(case, each));
            }
            _ => {}
        }
    }

    /// Hands over each expression in this one after its operands, and this one last.
    pub fn rewrite(&mut self, each: &mut impl FnMut(&mut Self)) {
        self.operands.iter_mut().for_each(|operand| operand.rewrite(each));
        if let Kind::Switch(switch) = &mut self.kind {
            std::slice::from_mut(&mut **switch).for_each_statement(&mut |statement| {
                statement.expressions.iter_mut().for_each(|it| it.rewrite(each))
            });
        }
        each(self);
    }
}

/// Hands over a body, after that of each lambda and of each case of a switch expression in it.
pub fn for_each_code<'a>(body: &mut Body<'a>, each: &mut dyn FnMut(&mut Body<'a>)) {
    body.for_each_statement(&mut |it| {
        it.expressions.iter_mut().for_each(|it| it.for_each_code(each))
    });
    each(body);
}
