//! Gives the fields their initializers, which a compiler moves into the constructors and into the
//! static initializer.

use foldhash::HashSet;

use super::enclosing;
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::ACC_FINAL;
use crate::decompile::failure::Failure;
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Member};

pub fn restore(class: &mut ClassDeclaration) {
    let symbol = class.symbol;
    find_late_assignments(class);
    for declaration in class.fields.iter_mut().filter(|it| it.field.is_static()) {
        let (field, pool) = (declaration.field, &declaration.field.class.pool);
        declaration.initializer = field
            .model
            .attributes
            .constant_value()
            .and_then(|it| Expression::of_constant(symbol.types, pool, it.0));
    }
    for method in class.methods.iter_mut().filter(|it| it.failure.is_none()) {
        let is_block = method.method.name == b"<clinit>"
            || method.method.is_constructor() && symbol.is_anonymous();
        let Some(body) = method.body.as_mut().filter(|_| is_block) else { continue };
        body.retain(|it| {
            !it.expressions.iter().any(|it| it.contains(&mut Expression::is_assertion_flag))
        });
        replace_returns(body);
        if symbol.is_interface() {
            enclosing::move_into_fields(class.model, body, |it| it.owner.name == symbol.name);
        }
        split_block(body, &mut class.fields, method.method.is_static());
        if symbol.is_interface() && !body.is_empty() {
            method.failure =
                Some(Failure::Inexpressible("an interface cannot have an initializer block"));
        }
    }
    if !symbol.is_anonymous() && !symbol.is_record() {
        take_common_start(class);
    }
}

fn find_late_assignments(class: &mut ClassDeclaration) {
    if !class.fields.iter().any(|it| it.field.has(ACC_FINAL)) {
        return;
    }
    for MethodDeclaration { method, body, .. } in &class.methods {
        body.iter().for_each(|body| {
            body.visit_expressions(|change| {
                let (Kind::Assign(_) | Kind::Increment { .. }, Some(target)) =
                    (&change.kind, change.operands.first())
                else {
                    return;
                };
                let Kind::Field(field) = target.kind else { return };
                let Some(field) = field.resolve().filter(|it| it.has(ACC_FINAL)) else { return };
                let is_initialization = change.kind == Kind::Assign(None)
                    && method.name.starts_with(b"<")
                    && method.is_static() == field.is_static()
                    && target.operands.iter().all(|it| matches!(it.kind, Kind::This(_)));
                class
                    .fields
                    .iter_mut()
                    .filter(|it| !is_initialization && it.field == field)
                    .for_each(|it| it.is_assigned_late = true);
            })
        });
    }
}

/// An initializer block cannot return, but it can leave a labelled block.
fn replace_returns(body: &mut Body) {
    fn remove_last(body: &mut Body) {
        body.pop_if(|last| last.form == Form::Return);
        if let Some(Statement {
            form: Form::If | Form::Try(_) | Form::Synchronized, bodies, ..
        }) = body.last_mut()
        {
            bodies.iter_mut().for_each(remove_last);
        }
    }
    if !body.any_statement(
        &mut |it| matches!(&it.form, Form::Try(catches) if catches.len() + 1 < it.bodies.len()),
    ) {
        remove_last(body);
    }
    if body.any_statement(&mut |it| it.form == Form::Return) {
        body.for_each_statement(&mut |it| {
            if it.form == Form::Return {
                it.form = Form::Break(Label::WHOLE);
            }
        });
        *body = vec![
            Statement::new(Form::Labelled(Label::WHOLE), []).with_bodies([std::mem::take(body)]),
        ];
    }
}

/// The position of the field to which a statement could be the initializer.
fn initialized_field<'a>(
    statement: &Statement<'a>,
    fields: &[FieldDeclaration<'a>],
    is_static: bool,
) -> Option<usize> {
    let (target, value) = statement.assignment()?;
    let Kind::Field(reference) = target.kind else { return None };
    let field: &Member = reference.resolve().filter(|it| it.is_static() == is_static)?;
    let position = fields
        .binary_search_by_key(&field.position, |it| it.field.position)
        .ok()
        .filter(|&it| fields[it].field == field)?;
    // With a constant as its initializer, a final field would itself be a constant.
    let is_constant = field.has(ACC_FINAL) && value.is_constant() && !field.owner.is_interface();
    let is_own = target.operands.iter().all(|it| it.kind == Kind::This(field.owner));
    (is_own
        && fields[position].initializer.is_none()
        && is_constant == field.model.attributes.constant_value().is_some())
    .then_some(position)
}

fn is_mere_test(statement: &Statement) -> bool {
    statement.form == Form::If && statement.bodies.iter().all(Vec::is_empty)
}

/// Moves each assignment that keeps the order of the fields to its field. The statements before it
/// become a block, if no variable of theirs is used later.
fn split_block<'a>(body: &mut Body<'a>, fields: &mut [FieldDeclaration<'a>], is_static: bool) {
    let mut seen = HashSet::default();
    let mut last_uses = vec![Vec::new(); body.len()];
    for (position, statement) in body.iter().enumerate().rev() {
        body[position..=position].visit_expressions(|it| {
            last_uses[position].extend(it.variable().filter(|it| seen.insert(*it)))
        });
        if let Form::Declare(variable) = statement.form
            && seen.insert(variable)
        {
            last_uses[position].push(variable);
        }
    }
    let (mut open, mut next, mut has_open_scope) = (HashSet::default(), 0, false);
    for (mut statement, ended) in std::mem::take(body).into_iter().zip(last_uses) {
        match initialized_field(&statement, fields, is_static)
            .filter(|&it| it >= next && open.is_empty() && !has_open_scope)
        {
            Some(position)
                if body.is_empty()
                    || body.len() == 1
                        && is_mere_test(&body[0])
                        && statement.value_mut().is_plain_value()
                    || !fields[position].field.owner.is_interface() =>
            {
                // Of `a && false`, a compiler leaves a test that decides nothing.
                if let Some(mut test) =
                    body.pop_if(|it| is_mere_test(it) && statement.value_mut().is_plain_value())
                {
                    statement.value_mut().replace_with(|it| {
                        Expression::conditional(test.expressions.remove(0), it.clone(), it)
                    });
                }
                (fields[position].block, next) = (std::mem::take(body), position + 1);
                fields[position].initializer = Some(statement.value_mut().take());
            }
            _ => {
                // What these declare may be used by any later statement.
                has_open_scope |= matches!(statement.form, Form::LocalClass(_))
                    || statement.form == Form::If
                        && statement.expressions[0]
                            .contains(&mut |it| matches!(it.kind, Kind::Match(_)));
                open.extend(if let Form::Declare(variable) = statement.form {
                    Some(variable)
                } else {
                    None
                });
                ended.iter().for_each(|it| _ = open.remove(it));
                body.push(statement);
            }
        }
    }
}

/// Moves to the fields what all constructors do right after they call `super`.
fn take_common_start<'a>(class: &mut ClassDeclaration<'a>) {
    let symbol: &ClassSymbol = class.symbol;
    let mut bodies = Vec::new();
    for constructor in class.methods.iter_mut().filter(|it| it.method.is_constructor()) {
        let Some(body) = constructor.body.as_mut().filter(|_| constructor.failure.is_none()) else {
            return;
        };
        let Some(call) = body.iter().position(Statement::is_constructor_call) else { return };
        if !matches!(&body[call].expressions[0].kind, Kind::Construct(it) if it.constructor.class == symbol.raw())
        {
            let declared = body
                .iter()
                .filter_map(|it| if let Form::Declare(it) = it.form { Some(it) } else { None });
            bodies.push((
                declared.chain(constructor.parameters.iter().copied()).collect::<Vec<_>>(),
                body,
                call + 1,
            ));
        }
    }
    let (mut count, mut next) = (0, 0);
    while let Some((variables, body, start)) = bodies.first()
        && let Some(statement) = body.get(start + count)
    {
        let Some(position) =
            initialized_field(statement, &class.fields, false).filter(|&it| it >= next)
        else {
            break;
        };
        let uses_variable = statement.expressions[0]
            .contains(&mut |it| it.variable().is_some_and(|it| variables.contains(&it)));
        if uses_variable
            || bodies.iter().any(|(_, other, start)| other.get(start + count) != Some(statement))
        {
            break;
        }
        class.fields[position].initializer = Some(statement.expressions[0].operands[1].clone());
        (count, next) = (count + 1, position + 1);
    }
    bodies.into_iter().for_each(|(_, body, start)| drop(body.drain(start..start + count)));
}
