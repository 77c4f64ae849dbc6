//! A `finally` that closes a resource as JLS 14.20.3.1 describes is a try-with-resources.

use crate::decompile::syntax::*;

pub fn restore(body: &mut Body) {
    for_each_body(body, &mut |body| {
        let mut position = 0;
        while position < body.len() {
            if let Some([Statement { form: Form::Close, .. }]) = body[position].finally_clause() {
                let statement = &mut body[position];
                statement.expressions = statement.bodies.remove(1).remove(0).expressions;
            } else if let [primary, statement, ..] = &mut body[position..]
                && let Some(close) = closing_call(primary, statement)
            {
                // One call of `close` is left of two, and the test for `null` is gone.
                close.operands[0].variable().inspect(|it| it.forget(0, 2));
                let protected = statement.bodies[0][0].bodies.swap_remove(0);
                (statement.expressions, statement.bodies) = (vec![close], vec![protected]);
                body.remove(position);
            }
            position += 1;
        }
    });
}

fn sole<'s, 'a>(body: &'s [Statement<'a>]) -> Option<&'s Statement<'a>> {
    body.first().filter(|_| body.len() == 1)
}

/// The parts of `try { … } catch (Throwable parameter) { … }`.
fn catching_all<'s, 'a>(
    body: &'s [Statement<'a>],
) -> Option<(&'s [Statement<'a>], &'a Variable<'a>, &'s [Statement<'a>])> {
    let Statement { form: Form::Try(catches), expressions, bodies, .. } = sole(body)? else {
        return None;
    };
    let ([Catch { types: [caught], parameter }], [protected, clause]) = (&catches[..], &bodies[..])
    else {
        return None;
    };
    (caught.is_class(b"java/lang/Throwable") && expressions.is_empty())
        .then(|| (&protected[..], *parameter, &clause[..]))
}

/// The variable and the branches of `if (variable != null) … else …`.
fn unless_null<'s, 'a>(body: &'s [Statement<'a>]) -> Option<(&'a Variable<'a>, &'s [Body<'a>])> {
    let Statement { form: Form::If, expressions, bodies, .. } = sole(body)? else { return None };
    let (Kind::Binary(Operator::NotEqual), [tested, null]) =
        (&expressions[0].kind, &expressions[0].operands[..])
    else {
        return None;
    };
    Some((tested.variable().filter(|_| *null == Expression::null())?, bodies))
}

/// The call of `close`, if the statements are what javac 7 and 8 write: the translation in the JLS.
fn closing_call<'a>(before: &Statement<'a>, statement: &Statement<'a>) -> Option<Expression<'a>> {
    let (resource, [closing, otherwise]) = unless_null(statement.finally_clause()?)? else {
        return None;
    };
    let (primary, [suppressing, plain]) = unless_null(closing)? else { return None };
    let close = sole(plain)?
        .expression()
        .filter(|it| it.calls(b"close") && it.operands[0].variable() == Some(resource))?;
    let (attempt, second, report) = catching_all(suppressing)?;
    let report = sole(report)?.expression()?;
    let (_, first, [keep, rethrow]) = catching_all(&statement.bodies[0])? else { return None };
    let is_translation = before.definition() == Some((primary, &Expression::null()))
        && primary.has_uses(2, 2)
        && resource.writes.get() == 1
        && otherwise.is_empty()
        && attempt == plain
        && matches!(report.kind, Kind::Call(method, _) if method.is(b"java/lang/Throwable", b"addSuppressed"))
        && report.operands.iter().map(Expression::variable).eq([Some(primary), Some(second)])
        && keep.definition().is_some_and(|it| it.0 == primary && it.1.variable() == Some(first))
        && rethrow.form == Form::Throw
        && rethrow.expressions[0].variable() == Some(first);
    let Kind::Call(method, _) = close.kind else { return None };
    (is_translation && method.closes_resource()).then(|| close.clone())
}
