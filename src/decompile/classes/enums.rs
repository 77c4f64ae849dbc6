//! The constants of an enum, which its static initializer makes before all else.

use super::{Nest, enclosing};
use crate::classfile::flags::{ACC_ENUM, ACC_PRIVATE};
use crate::decompile::failure::Failure;
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Member};

/// Whether this is an enum, and not the body of one of its constants.
pub fn is_enum_type<'a>(class: &'a ClassSymbol<'a>) -> bool {
    class.is_enum() && class.superclass().is_some_and(|it| it.name == b"java/lang/Enum")
}

/// Whether this is the array that `values()` copies.
pub fn is_values_field<'a>(field: &'a Member<'a>) -> bool {
    is_enum_type(field.owner)
        && field.is_static()
        && field.has(ACC_PRIVATE)
        && field.is_synthetic()
        && field.signature().result.component() == Some(field.owner.raw())
}

impl<'a> Nest<'a> {
    pub(super) fn restore_enum(&self, class: &mut ClassDeclaration<'a>) {
        if !is_enum_type(class.symbol) {
            return;
        }
        let fields = class.fields.extract_if(.., |it| it.field.has(ACC_ENUM));
        class.constants =
            fields.map(|it| EnumConstant { field: it.field, creation: None }).collect();
        let Some(initializer) = class.methods.iter_mut().find(|it| it.method.name == b"<clinit>")
        else {
            return;
        };
        let Some(body) = &mut initializer.body else { return };
        enclosing::move_into_fields(class.model, body, |it| it.has(ACC_ENUM) || it.is_synthetic());
        match take_creations(body, &class.constants) {
            Some(creations) => class
                .constants
                .iter_mut()
                .zip(creations)
                .for_each(|(constant, it)| constant.creation = Some(it)),
            None => {
                initializer.failure =
                    Some(Failure::Inexpressible("it does not make the constants as Java would"))
            }
        }
    }
}

fn assigned_field<'a>(assignment: &Expression<'a>) -> Option<&'a Member<'a>> {
    let (Kind::Assign(None), Some(Kind::Field(field))) =
        (&assignment.kind, assignment.operands.first().map(|it| &it.kind))
    else {
        return None;
    };
    field.resolve()
}

/// The `new` of each constant. Some compilers assign the constants inside the array of all of them.
fn take_creations<'a>(
    body: &mut Body<'a>,
    constants: &[EnumConstant<'a>],
) -> Option<Vec<Expression<'a>>> {
    let values = body
        .iter()
        .position(|it| it.expression().and_then(assigned_field).is_some_and(is_values_field))?;
    let inside =
        body[values].assignment()?.1.operands.iter().filter(|it| assigned_field(it).is_some());
    let is_flag = |it: &&Statement| it.assignment().is_some_and(|it| it.0.is_assertion_flag());
    let before = body[..values]
        .iter()
        .take(constants.len() + 1)
        .filter(|it| !is_flag(it))
        .map_while(Statement::expression);
    let assignments: Vec<_> = before.chain(inside).take(constants.len()).collect();
    let makes = |(ordinal, constant): (usize, &EnumConstant<'a>)| {
        let assignment =
            assignments.get(ordinal).filter(|it| assigned_field(it) == Some(constant.field))?;
        let (creation, name) =
            (&assignment.operands[1], Kind::Literal(Literal::String(constant.field.name)));
        let is_named = matches!(&creation.operands[..], [first, second, ..] if first.kind == name && second.int_value() == Some(ordinal as i32));
        (matches!(&creation.kind, Kind::Construct(it) if it.constructor.class == constant.field.owner.raw()) && is_named).then(|| creation.clone())
    };
    let creations = constants.iter().enumerate().map(makes).collect::<Option<_>>()?;
    body.remove(values);
    body.retain(|it| !it.expression().and_then(assigned_field).is_some_and(|it| it.has(ACC_ENUM)));
    Some(creations)
}
