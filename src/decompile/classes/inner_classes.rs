//! What a compiler adds to an inner class: a parameter and a field for the enclosing instance, and
//! for each variable that the class captures.

use std::ops::Range;

use super::{Attempt, Nest};
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::{ACC_ENUM, ACC_INTERFACE, ACC_STATIC};
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;
use crate::decompile::code::Parameter;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Member, Name, Reference, Signature, Type};

/// Java 18, from which on javac leaves out the field of an enclosing instance that nothing uses.
const OPTIONAL_OUTER_FIELD_MAJOR_VERSION: u16 = 62;

const UNBOUND: Failure = Failure::Inexpressible("a class captures something that is no variable");

/// The class whose instance this field holds, if that is the enclosing instance.
pub fn outer_in<'a>(field: &'a Member<'a>) -> Option<&'a ClassSymbol<'a>> {
    let outer = (field.name.starts_with(b"this$") && field.is_synthetic())
        .then(|| field.reference().erased.result.symbol())??;
    let is_inner = field.owner.nesting().is_some_and(|it| !it.is_member)
        || field.owner.outer_of_member().is_some();
    field.owner.enclosing_classes().skip(1).find(|it| *it == outer && is_inner)
}

/// Whether the first of these parameters of a constructor is the enclosing instance.
fn has_outer<'a>(class: &'a ClassSymbol<'a>, parameters: &[Type<'a>]) -> bool {
    let (Some(nesting), Some(first)) = (class.nesting(), parameters.first()) else { return false };
    let is_outer = class.types.erasure(*first) == nesting.outer.raw()
        && nesting.flags & (ACC_STATIC | ACC_INTERFACE | ACC_ENUM) == 0;
    let Some(model) = class.model().filter(|_| !nesting.is_member) else { return is_outer };
    let enclosing =
        model.attributes.enclosing_method().map(|it| model.pool.name_and_type(it.method));
    let is_static = |(name, descriptor)| {
        nesting
            .outer
            .methods_named(name)
            .iter()
            .any(|it| it.descriptor == descriptor && it.is_static())
    };
    class.fields().any(|it| outer_in(it).is_some())
        || is_outer
            && model.major_version >= OPTIONAL_OUTER_FIELD_MAJOR_VERSION
            && !enclosing.is_some_and(is_static)
}

impl<'a> Nest<'a> {
    /// The parameters of a method that its source has too.
    pub(super) fn written_parameters(
        &self,
        class: &'a ClassSymbol<'a>,
        name: Name,
        parameters: &[Type<'a>],
    ) -> Range<usize> {
        let count = parameters.len();
        if name != b"<init>" {
            return 0..count;
        }
        let is_enum = class.is_enum()
            || class.name == b"java/lang/Enum"
                && self.open.borrow().last().is_some_and(|it| it.0.is_enum());
        let start = count.min(if is_enum { 2 } else { has_outer(class, parameters).into() });
        start..count.saturating_sub(class.captured_fields().count()).max(start)
    }

    /// `this`, the `declared` parameters, and what the others are known to be.
    pub(super) fn all_parameters(
        &self,
        method: &'a Member<'a>,
        written: Range<usize>,
        declared: &[&'a Variable<'a>],
    ) -> Result<Vec<Parameter<'a>>> {
        let (class, erased) =
            (method.owner, Signature::of_descriptor(self.types, method.descriptor).parameters);
        let this = Expression::this(class);
        let of_enum = |name: &'static [u8], descriptor: &'static [u8]| {
            let getter = Reference::new(self.types, class.raw(), name, descriptor);
            Expression::new(
                Kind::Call(getter, Dispatch::Virtual),
                getter.erased.result,
                [this.clone()],
            )
        };
        let leading = match written.start {
            0 => vec![],
            1 => vec![Expression::this(erased[0].symbol().ok_or(UNBOUND)?)],
            _ => vec![of_enum(b"name", b"()Ljava/lang/String;"), of_enum(b"ordinal", b"()I")],
        };
        let fields =
            if written.end < erased.len() { self.captured_last(class)? } else { Vec::new() };
        let captured: Option<Vec<_>> = fields
            .into_iter()
            .map(|it| self.captured.borrow().get(&(class, it)).cloned())
            .collect();
        let implied = |values: Vec<_>| values.into_iter().map(Parameter::Implied);
        let receiver = (!method.is_static()).then_some(Parameter::Implied(this));
        let all = receiver
            .into_iter()
            .chain(implied(leading))
            .chain(declared.iter().map(|it| Parameter::Declared(it)));
        Ok(all
            .chain(implied(
                captured.filter(|it| written.end + it.len() == erased.len()).ok_or(UNBOUND)?,
            ))
            .collect())
    }

    /// The parameters that a constructor stores as captured variables, each with the name of its field.
    pub(super) fn captured_by(&self, constructor: &Member<'a>) -> Vec<(usize, Name<'a>)> {
        let Some(code) = self.code_of(constructor) else { return Vec::new() };
        let slots: Vec<_> =
            Signature::of_descriptor(self.types, constructor.descriptor).slots(1).collect();
        let stores = code.code.bytecode.instructions.array_windows().filter_map(|[load, store]| {
            match (load.operand, store.opcode, store.operand) {
                (Operand::Local(slot), Opcode::PutField, Operand::Pool { index, .. }) => Some((
                    slots.binary_search(&slot).ok()?,
                    Reference::in_pool(self.types, &code.class.pool, index)?.name,
                )),
                _ => None,
            }
        });
        let mut stores: Vec<_> = stores
            .filter(|store| constructor.owner.captured_fields().any(|it| it.name == store.1))
            .collect();
        stores.sort_unstable();
        stores
    }

    /// The fields to which the last parameters of each constructor of a local class go.
    fn captured_last(&self, class: &'a ClassSymbol<'a>) -> Result<Vec<Name<'a>>> {
        let count = class.captured_fields().count();
        let found = class.methods_named(b"<init>").iter().find_map(|constructor| {
            let (stores, first) = (
                self.captured_by(constructor),
                constructor.signature().parameters.len().checked_sub(count)?,
            );
            stores
                .iter()
                .map(|it| it.0)
                .eq(first..first + count)
                .then(|| stores.iter().map(|it| it.1).collect())
        });
        found.ok_or(UNBOUND)
    }

    /// The enclosing instance or the variable that a read of such a field stands for.
    pub(super) fn captured_value(&self, access: &Expression<'a>) -> Option<Expression<'a>> {
        let (Kind::Field(field), [Expression { kind: Kind::This(class), .. }]) =
            (&access.kind, &access.operands[..])
        else {
            return None;
        };
        class.nesting().filter(|_| field.class == class.raw() && field.name.contains(&b'$'))?;
        let captured = || self.captured.borrow().get(&(*class, field.name)).cloned();
        outer_in(field.resolve()?).map(Expression::this).or_else(captured)
    }

    /// Notes the variable that a class captures in one of its fields.
    pub(super) fn bind(
        &self,
        class: &'a ClassSymbol<'a>,
        field: Name<'a>,
        value: &Expression<'a>,
    ) -> Result<()> {
        value.variable().inspect(|it| it.name.set(it.name.get().or(field.strip_prefix(b"val$"))));
        self.captured.borrow_mut().insert((class, field), value.clone());
        value.is_plain_value().ok_or(UNBOUND)
    }

    /// Finds which arguments of a constructor are written, and declares its class if that is local.
    pub(super) fn restore_creation(
        &self,
        expression: &mut Expression<'a>,
        attempt: &Attempt<'a, '_>,
    ) -> Result<()> {
        let Kind::Construct(creation) = &mut expression.kind else { return Ok(()) };
        let Some(class) = creation.constructor.class.symbol() else { return Ok(()) };
        let is_own = self.models.contains_key(class);
        if class.is_anonymous() {
            let constructor = creation.constructor.resolve().filter(|_| is_own && creation.is_new);
            return self.restore_anonymous(constructor, expression, attempt);
        }
        creation.written =
            self.written_parameters(class, b"<init>", creation.constructor.erased.parameters);
        let is_same_class = !creation.is_new && class == attempt.method.owner;
        creation.has_outer =
            creation.written.start == 1 && class.outer_of_member().is_some() && !is_same_class;
        if creation.has_outer {
            while expression.operands[0].kind == Kind::NullCheck {
                expression.operands[0].unwrap();
            }
        }
        let captured = &expression.operands[creation.written.end..];
        // Another class can only pass on what it has captured itself, so it has no copy of its own.
        let is_at_home = class.nesting().is_some_and(|it| it.outer == attempt.method.owner);
        if is_own
            && class.is_local()
            && !self.is_declared(class, if is_at_home { captured } else { &[] })
        {
            let is_bound = |value: &Expression<'a>| {
                self.captured.borrow().values().any(|it| it.kind == value.kind)
            };
            (is_at_home || captured.iter().all(is_bound)).ok_or(UNBOUND)?;
            let mut pairs = self.captured_last(class)?.into_iter().zip(captured);
            pairs.try_for_each(|(field, value)| self.bind(class, field, value))?;
            self.declare_local(class, captured, attempt);
        }
        Ok(())
    }
}
