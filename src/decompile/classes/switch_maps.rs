//! A `switch` on an enum is compiled to one on a table from ordinals to case numbers, which javac fills
//! in a class of its own, and ecj in a method. For an enum of the same file, the ordinal itself may do.

use foldhash::HashMap;

use super::{Attempt, Nest, enums};
use crate::classfile::flags::ACC_ENUM;
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::Opcode;
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Member, Name, Reference};

/// The name of the constant for each case number.
type Constants<'a> = HashMap<i32, Name<'a>>;

impl<'a> Nest<'a> {
    pub(super) fn restore_enum_switches(&self, body: &mut Body<'a>, attempt: &Attempt<'a, '_>) {
        let mut position = 0;
        while let Some(statement) = body.get_mut(position) {
            if let Some(switch) = self.empty_switch(statement, attempt) {
                *statement = switch;
            }
            // For a `case null`, the compiler keeps the selector in a slot.
            if let Some(copy) = self
                .restore_enum_switch(statement, attempt)
                .filter(|it| it.is_generated() && it.has_uses(1, 2))
                && body[..position]
                    .last()
                    .and_then(Statement::declaration)
                    .is_some_and(|it| it.0 == copy)
            {
                let value = body.remove(position - 1).expressions[0].take();
                body[position - 1].expressions[0].rewrite(&mut |it| {
                    if it.variable() == Some(copy) {
                        *it = value.clone()
                    }
                });
                continue;
            }
            position += 1;
        }
    }

    /// For a `switch` with no cases, javac reads the table and drops the number.
    fn empty_switch(
        &self,
        statement: &Statement<'a>,
        attempt: &Attempt<'a, '_>,
    ) -> Option<Statement<'a>> {
        let (unused, number) = statement.declaration()?;
        (number.kind == Kind::Element && unused.is_generated() && unused.has_uses(1, 0))
            .then_some(())?;
        let form = Form::Switch(Label::UNUSED, Vec::new());
        let mut switch = Statement { form, ..statement.clone() };
        self.restore_enum_switch(&mut switch, attempt);
        (switch.expressions[0] != *number).then_some(switch)
    }

    /// Gives the variable that the selector has tested for `null`, if it has.
    fn restore_enum_switch(
        &self,
        statement: &mut Statement<'a>,
        attempt: &Attempt<'a, '_>,
    ) -> Option<&'a Variable<'a>> {
        let (Form::Switch(_, labels), [selector]) =
            (&mut statement.form, &mut statement.expressions[..])
        else {
            return None;
        };
        let has_default = labels.iter().flatten().any(|it| *it == CaseLabel::Default);
        let (tested, number) = match (&selector.kind, &selector.operands[..]) {
            (Kind::Conditional, [test, number, none])
                if test.kind == Kind::Binary(Operator::NotEqual)
                    && test.operands[1] == Expression::null()
                    && none.int_value() == Some(-1)
                    && has_default
                    && attempt.method.class.major_version >= versions::PATTERN_SWITCHES =>
            {
                (Some(test.operands[0].variable()?), number)
            }
            _ => (None, &*selector),
        };
        let (table, ordinal) = match (&number.kind, &number.operands[..]) {
            (Kind::Element, [table, ordinal]) => (Some(table), ordinal),
            _ => (None, number),
        };
        let Kind::Call(getter, _) = ordinal.kind else { return None };
        (ordinal.calls(b"ordinal")
            && tested.is_none_or(|it| ordinal.operands[0].variable() == Some(it)))
        .then_some(())?;
        let (constants, implied) = match table {
            Some(table) => self.constants_in(table, attempt)?,
            None => (self.constants_by_ordinal(getter.class.symbol()?)?, Vec::new()),
        };
        let named = |label: &CaseLabel<'a>| match label {
            CaseLabel::Int(-1) if tested.is_some() => Some(CaseLabel::Null),
            CaseLabel::Int(number) => constants.get(number).map(|it| CaseLabel::EnumConstant(it)),
            _ => Some(*label),
        };
        *labels =
            labels.iter().map(|group| group.iter().map(named).collect()).collect::<Option<_>>()?;
        if tested.is_some() && !labels.iter().flatten().any(|it| *it == CaseLabel::Null) {
            labels
                .iter_mut()
                .filter(|it| it.contains(&CaseLabel::Default))
                .for_each(|it| it.insert(it.len() - 1, CaseLabel::Null));
        }
        let value = ordinal.operands[0].clone();
        *selector = if value.java_type == getter.class { value } else { value.cast(getter.class) };
        attempt.implied.borrow_mut().extend(implied);
        tested
    }

    fn constants_by_ordinal(&self, class: &'a ClassSymbol<'a>) -> Option<Constants<'a>> {
        let constants = class.fields().filter(|it| it.has(ACC_ENUM)).map(|it| it.name);
        (self.models.contains_key(class) && enums::is_enum_type(class))
            .then(|| (0..).zip(constants).collect())
    }

    /// What a table says, and the members that are there only for its sake.
    fn constants_in(
        &self,
        table: &Expression<'a>,
        attempt: &Attempt,
    ) -> Option<(Constants<'a>, Vec<&'a Member<'a>>)> {
        let (Kind::Field(reference) | Kind::Call(reference, Dispatch::Static)) = table.kind else {
            return None;
        };
        let member = reference.resolve().filter(|it| it.is_synthetic())?;
        if reference.name.starts_with(b"$SWITCH_TABLE$") && reference.is_method() {
            let implied = member.owner.fields_named(member.name).take(1).chain([member]).collect();
            return Some((self.stores_of(member, None, attempt)?, implied));
        }
        let initializer = member
            .owner
            .methods_named(b"<clinit>")
            .first()
            .filter(|_| reference.name.starts_with(b"$SwitchMap$"))?;
        Some((self.stores_of(initializer, Some(member.name), attempt)?, vec![member]))
    }

    /// Reads each `table[Constant.ordinal()] = number` of a method. The table is a field, or else a local.
    fn stores_of(
        &self,
        method: &Member<'a>,
        field: Option<Name<'a>>,
        attempt: &Attempt,
    ) -> Option<Constants<'a>> {
        let code = self.code_of(method)?;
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
        let stores = instructions.array_windows().filter(|[table, _, _, _, store]| {
            store.opcode == Opcode::Iastore && static_field(table) == field
        });
        stores
            .map(|[_, constant, _, case, _]| Some((number(case), static_field(constant)?)))
            .collect()
    }
}
