//! The members that a compiler makes again from the text, and that are therefore not written.

use super::{Attempt, Nest, enums, inner_classes};
use crate::classfile::attribute::{Attributes, is_synthetic};
use crate::classfile::flags::*;
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::{Flow, Opcode};
use crate::classfile::pool::Constant;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Member, Reference, Type};

pub fn is_canonical_constructor(method: &Member) -> bool {
    let components = || method.class.attributes.record().into_iter().flat_map(|it| &it.0);
    method.is_constructor()
        && method.owner.is_record()
        && components()
            .flat_map(|it| method.class.pool.utf8(it.descriptor))
            .chain(b")V")
            .eq(&method.descriptor[1..])
}

impl<'a> Nest<'a> {
    pub(super) fn is_implied_field(&self, field: &'a Member<'a>) -> bool {
        field.is_assertion_flag()
            || field.owner.is_record() && !field.is_static()
            || field.is_synthetic()
                && (enums::is_values_field(field)
                    || inner_classes::outer_in(field).is_some()
                    || field.owner.captured_fields().any(|it| it == field))
    }

    /// A class that only holds tables for `switch` or `assert`, or only lends its name to a descriptor.
    pub(super) fn is_implied_class(&self, class: &'a ClassSymbol<'a>) -> bool {
        class.is_anonymous()
            && is_synthetic(class.flags(), &self.models[class].attributes)
            && class.fields().all(|it| it.is_implied.get() || it.is_assertion_flag())
            && class.methods().all(|it| it.name == b"<clinit>")
    }

    pub(super) fn is_implied_method(&self, method: &'a Member<'a>) -> bool {
        let class = method.owner;
        let returns_own =
            || class.types.erasure(method.signature().result).element() == class.raw();
        match method.name {
            b"values" | b"$values"
                if enums::is_enum_type(class)
                    && method.is_static()
                    && method.descriptor.starts_with(b"()") =>
            {
                returns_own()
            }
            b"valueOf"
                if enums::is_enum_type(class)
                    && method.descriptor.starts_with(b"(Ljava/lang/String;)") =>
            {
                returns_own()
            }
            b"$deserializeLambda$" => method.is_synthetic(),
            b"toString" | b"hashCode" | b"equals" if class.is_record() => {
                self.calls_object_methods(method)
            }

            _ => method.has(ACC_BRIDGE) && !method.is_static() && self.only_forwards(method),
        }
    }

    fn calls_object_methods(&self, method: &Member<'a>) -> bool {
        let Some(code) = self.code_of(method) else { return false };
        let ([.., call, _], pool) = (&code.code.bytecode.instructions[..], &code.class.pool) else {
            return false;
        };
        let Operand::Pool { index, .. } = call.operand else { return false };
        let Constant::InvokeDynamic { bootstrap, .. } = pool.get(index) else { return false };
        let handle = code
            .class
            .bootstrap_methods()
            .get(usize::from(bootstrap))
            .map(|it| pool.get(it.method));
        matches!(handle, Some(Constant::MethodHandle { reference, .. })
            if Reference::in_pool(self.types, pool, reference.0).is_some_and(|it| it.is(b"java/lang/runtime/ObjectMethods", b"bootstrap")))
    }

    /// Whether a method only casts its arguments, and passes them to another of its name.
    fn only_forwards(&self, method: &Member<'a>) -> bool {
        self.code_of(method).is_some_and(|code| {
            code.code.bytecode.instructions.iter().all(|it| match (it.opcode, it.operand) {
                (Opcode::CheckCast, _) | (_, Operand::Local(_)) => true,
                (Opcode::InvokeStatic, _) => false,
                (_, Operand::Pool { index, .. }) => {
                    Reference::in_pool(self.types, &code.class.pool, index)
                        .is_some_and(|it| it.name == method.name)
                }
                (opcode, _) => opcode.flow() == Flow::Return,
            })
        })
    }

    /// A field that is not written can still be read, by a pattern that no pass knew.
    pub(super) fn replace_implied_field(
        &self,
        access: &mut Expression<'a>,
        attempt: &Attempt<'a, '_>,
    ) -> Result<()> {
        let Kind::Field(reference) = access.kind else { return Ok(()) };
        let is_own = reference.name.contains(&b'$')
            && reference.class.symbol().is_some_and(|it| self.models.contains_key(it));
        let Some(field) = is_own
            .then(|| reference.resolve())
            .flatten()
            .filter(|it| it.is_synthetic() && self.is_implied_field(it))
        else {
            return Ok(());
        };
        let (types, is_initializer) = (self.types, attempt.method.name == b"<clinit>");
        if !field.is_static() {
            return Err(Failure::Inexpressible("it reads what another instance has captured"));
        } else if field.is_assertion_flag() && !is_initializer {
            let class = Expression::literal(
                Literal::Class(types.keep(field.owner.top_level().raw())),
                types.class(b"java/lang/Class"),
            );
            let status = Reference::new(types, class.java_type, b"desiredAssertionStatus", b"()Z");
            *access =
                Expression::new(Kind::Call(status, Dispatch::Virtual), Type::BOOLEAN, [class])
                    .negated();
        } else if enums::is_values_field(field) && !is_initializer {
            let values = Reference::new(
                types,
                reference.class,
                b"values",
                types.list([b"()", field.descriptor].concat()),
            );
            *access = Expression::new(Kind::Call(values, Dispatch::Static), access.java_type, []);
        }
        Ok(())
    }
}
