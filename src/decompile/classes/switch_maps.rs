//! javac compiles a `switch` on an enum with an array from ordinals to case numbers, which a class of
//! its own fills.

use foldhash::HashMap;

use super::{Attempt, Nest};
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::Opcode;
use crate::decompile::syntax::*;
use crate::decompile::types::{Member, Name, Reference};

impl<'a> Nest<'a> {
    pub(super) fn restore_enum_switch(
        &self,
        statement: &mut Statement<'a>,
        attempt: &Attempt<'a, '_>,
    ) {
        let (Form::Switch(_, labels), [selector]) =
            (&mut statement.form, &mut statement.expressions[..])
        else {
            return;
        };
        let (Kind::Element, [array, ordinal]) = (&selector.kind, &mut selector.operands[..]) else {
            return;
        };
        let (Kind::Field(field), Kind::Call(getter, _)) = (&array.kind, &ordinal.kind) else {
            return;
        };
        let Some(map) = field
            .resolve()
            .filter(|it| it.name.starts_with(b"$SwitchMap$") && getter.name == b"ordinal")
        else {
            return;
        };
        let Some(constants) = self.constants_by_number(map, attempt) else { return };
        let named = |label: &CaseLabel<'a>| match label {
            CaseLabel::Int(number) => constants.get(number).map(|it| CaseLabel::EnumConstant(it)),
            _ => Some(*label),
        };
        let Some(restored) = labels.iter().map(|group| group.iter().map(named).collect()).collect()
        else {
            return;
        };
        let (class, value) = (getter.class, ordinal.operands[0].take());
        *labels = restored;
        *selector = if value.java_type == class { value } else { value.cast(class) };
        attempt.implied.borrow_mut().push(map);
    }

    /// Reads each `map[Constant.ordinal()] = number` of the static initializer.
    fn constants_by_number(
        &self,
        map: &'a Member<'a>,
        attempt: &Attempt,
    ) -> Option<HashMap<i32, Name<'a>>> {
        let code = self.code_of(map.owner.methods_named(b"<clinit>").first()?)?;
        let instructions = &code.code.bytecode.instructions;
        attempt.budget.charge(instructions.len()).ok()?;
        let static_field = |it: &Instruction| match (it.opcode, it.operand) {
            (Opcode::GetStatic, Operand::Pool { index, .. }) => {
                Reference::in_pool(self.types, &code.class.pool, index).map(|it| it.name)
            }
            _ => None,
        };
        let number = |it: &Instruction| match it.operand {
            Operand::Value(value) => i32::from(value),
            _ => i32::from(it.opcode.byte()) - i32::from(Opcode::Iconst0.byte()),
        };
        let stores = instructions
            .windows(5)
            .filter(|it| it[4].opcode == Opcode::Iastore && static_field(&it[0]) == Some(map.name));
        stores.map(|it| Some((number(&it[3]), static_field(&it[1])?))).collect()
    }
}
