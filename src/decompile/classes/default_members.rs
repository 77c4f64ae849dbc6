//! What a compiler writes where the source says nothing: the default constructor, and the accessors
//! and the assignments of a record.

use super::is_canonical_constructor;
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::*;
use crate::decompile::syntax::*;
use crate::decompile::types::Name;

const ACCESS: u16 = ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE;

pub fn remove(class: &mut ClassDeclaration) {
    let constructors = class.methods.iter().filter(|it| it.method.is_constructor()).count();
    class.methods.retain_mut(|declaration| {
        make_compact(declaration);
        !is_default(declaration, constructors)
    });
}

/// The name in `this.name`.
fn own_field<'a>(access: &Expression<'a>) -> Option<Name<'a>> {
    match (&access.kind, &access.operands[..]) {
        (Kind::Field(field), [Expression { kind: Kind::This(_), .. }]) => Some(field.name),
        _ => None,
    }
}

/// A canonical constructor that ends by storing each of its parameters can leave that unsaid.
fn make_compact<'a>(declaration: &mut MethodDeclaration<'a>) {
    let MethodDeclaration {
        method, parameters, body: Some(body), failure: None, is_compact, ..
    } = declaration
    else {
        return;
    };
    let Some(count) =
        body.len().checked_sub(parameters.len()).filter(|_| is_canonical_constructor(method))
    else {
        return;
    };
    let stores = |(statement, parameter): (&Statement<'a>, &&'a Variable<'a>)| {
        statement.assignment().is_some_and(|(field, value)| {
            own_field(field) == parameter.name.get() && value.variable() == Some(parameter)
        })
    };
    *is_compact = body[count..].iter().zip(&*parameters).all(stores)
        && body.first().is_some_and(Statement::is_constructor_call)
        && !body.any_statement(&mut |it| it.form == Form::Return);
    if *is_compact {
        body.truncate(count);
    }
}

fn is_default(declaration: &MethodDeclaration, constructors: usize) -> bool {
    let MethodDeclaration { method, parameters, body: Some(body), failure: None, .. } = declaration
    else {
        return false;
    };
    let class = method.owner;
    let access = if class.is_enum() { ACC_PRIVATE } else { class.flags() & ACCESS };
    let is_bare =
        method.model.attributes.annotations().is_none() && method.signature().throws.is_empty();
    let calls_super = |statement: &Statement| {
        let Some(Expression { kind: Kind::Construct(call), .. }) = statement.expression() else {
            return false;
        };
        !call.is_new
            && call.written.is_empty()
            && !call.has_outer
            && !call.constructor.class.is_class(class.name)
    };
    let does_nothing = body.len() <= 1 && body.iter().all(calls_super);
    match (method.name, &body[..]) {
        (b"<clinit>", _) => body.is_empty(),
        (b"<init>", _) if class.is_anonymous() => body.is_empty(),
        (b"<init>", _) => {
            let is_sole =
                constructors == 1 && parameters.is_empty() && method.type_parameters().is_empty();
            does_nothing
                && is_bare
                && method.flags & (ACCESS | ACC_VARARGS) == access
                && (declaration.is_compact || is_sole)
        }
        (name, [Statement { form: Form::Return, expressions, .. }]) => {
            class.is_record()
                && method.flags == ACC_PUBLIC
                && parameters.is_empty()
                && is_bare
                && expressions.first().and_then(own_field) == Some(name)
        }
        _ => false,
    }
}
