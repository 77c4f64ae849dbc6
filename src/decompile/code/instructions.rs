//! What each instruction means in Java.

use smallvec::SmallVec;

use super::graph::Role;
use super::stack::Machine;
use super::variables::widest_type;

use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::opcode::{Flow, Opcode};
use crate::classfile::pool::Constant;
use crate::classfile::stack::StackEffect;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::decompile::types::*;

type Successors = SmallVec<usize, 2>;

/// The distance of an opcode from the first of a run that has it.
fn within(opcode: Opcode, first: Opcode, last: Opcode) -> Option<usize> {
    (first.byte()..=last.byte())
        .contains(&opcode.byte())
        .then(|| usize::from(opcode.byte() - first.byte()))
}

impl<'a> Machine<'a, '_> {
    pub fn execute(&mut self, node: usize, successors: &mut Successors) -> Result<()> {
        let Some(instruction) = self.graph.nodes[node].instruction() else { return Ok(()) };
        let index = if let Operand::Pool { index, .. } = instruction.operand { index } else { 0 };
        if let Some(local) = self.locals.at(node).cloned() {
            self.use_local(instruction, local);
            return Ok(());
        }
        match instruction.opcode.stack_effect() {
            StackEffect::Shuffle(..)
                if instruction.opcode == Opcode::Dup && self.is_null_check_next() =>
            {
                self.rest = &self.rest[2..];
                let value = self.pop();
                let is_this = matches!(value.kind, Kind::This(_));
                self.push(if is_this {
                    value
                } else {
                    Expression::new(Kind::NullCheck, value.java_type, [value])
                });
            }
            StackEffect::Shuffle(pops, pushes) => self.shuffle(pops, pushes),
            StackEffect::PushesConstant => self.push(self.constant(index)?),
            StackEffect::PopsDimensions => {
                let Operand::Pool { extra, .. } = instruction.operand else { return Ok(()) };
                let lengths = self.pop_many(extra.into());
                self.push(Expression::new(Kind::NewArray, self.class_at(index), lengths));
            }
            StackEffect::ReadsField(receiver) => {
                let field = self.field(index, receiver.len())?;
                self.push(field);
            }
            StackEffect::WritesField(receiver) => self.write_field(index, receiver.len())?,
            StackEffect::Calls(_) if instruction.opcode == Opcode::InvokeDynamic => {
                self.call_dynamic(index)?
            }
            StackEffect::Calls(_) if self.graph.nodes[node].is_accessor => {
                let accessor = Some(self.reference(index)?)
                    .filter(|it| it.erased.parameters.is_empty() && it.erased.result != Type::VOID)
                    .ok_or(Failure::UnknownPattern)?;
                let record = self.pop();
                self.push(Expression::new(
                    Kind::Component(accessor),
                    accessor.erased.result,
                    [record],
                ));
            }
            StackEffect::Calls(_) => {
                self.call(instruction.opcode, index)?;
                if let (Role::Close(_), Some(call)) =
                    (self.graph.nodes[node].role, self.statements.last_mut())
                {
                    call.form = Form::Close;
                }
            }
            StackEffect::Fixed(..)
                if within(instruction.opcode, Opcode::Lcmp, Opcode::Dcmpg).is_some() =>
            {
                self.compare(instruction.opcode);
            }
            StackEffect::Fixed(pops, pushes) => {
                let operands = self.pop_many(pops.len());
                if let Some(kind) = pushes {
                    let value =
                        self.compute(node, instruction, operands, widest_type(kind, self.task));
                    self.push(value);
                } else if let Some(statement) = self.act(instruction, operands, successors) {
                    self.emit(statement);
                }
            }
        }
        Ok(())
    }

    fn upcoming(&self, distance: usize) -> Option<&'a Instruction> {
        self.graph.nodes[*self.rest.get(distance)?].instruction()
    }

    fn class_at(&self, index: u16) -> Type<'a> {
        self.task.types.of_class_entry(self.task.method.class.pool.name(index))
    }

    pub fn reference(&self, index: u16) -> Result<&'a Reference<'a>> {
        let reference = Reference::in_pool(self.task.types, &self.task.method.class.pool, index);
        reference.ok_or(Failure::Inexpressible("an instruction names no member"))
    }

    pub fn constant(&self, index: u16) -> Result<Expression<'a>> {
        let (types, pool) = (self.task.types, &self.task.method.class.pool);
        let class = || Literal::Class(types.keep(self.class_at(index)));
        match pool.get(index) {
            Constant::Class { .. } => {
                Ok(Expression::literal(class(), types.class(b"java/lang/Class")))
            }
            _ => Expression::of_constant(types, pool, index)
                .ok_or(Failure::Inexpressible("Java has no literal for one of its constants")),
        }
    }

    fn use_local(&mut self, instruction: &Instruction, local: Expression<'a>) {
        let variable = local.variable();
        let held = self.state.uninitialized.iter().position(|it| Some(it.0) == variable);
        if let Operand::Increment { by, .. } = instruction.operand {
            self.increment(local, by);
        } else if !instruction.opcode.stores_local() {
            let new =
                held.map(|position| Kind::Uninitialized(self.state.uninitialized[position].1));
            self.push(Expression { kind: new.unwrap_or(local.kind), ..local });
        } else {
            held.map(|position| self.state.uninitialized.remove(position));
            match (self.pop(), variable) {
                (Expression { kind: Kind::Uninitialized(new), .. }, Some(variable)) => {
                    self.state.uninitialized.push((variable, new))
                }
                (value, _) => self.emit(Statement::of(Expression::assign(local, value))),
            }
        }
    }

    /// An `iinc` and a load of its variable are `++i`, unless a new line starts between them.
    fn increment(&mut self, local: Expression<'a>, by: i16) {
        let operator = if by < 0 { Operator::Subtract } else { Operator::Add };
        let is_awaited = self.state.stack.last() == Some(&local);
        let is_value_used = self.upcoming(0).is_some_and(|load| {
            load.opcode.mnemonic() == "iload"
                && self.locals.at(self.rest[0]) == Some(&local)
                && !is_awaited
                && (!self.state.stack.is_empty() || !self.graph.nodes[self.rest[0]].starts_line)
        });
        let change = match i32::from(by).abs() {
            1 => {
                Expression::new(Kind::Increment { operator, is_postfix: false }, Type::INT, [local])
            }
            amount => Expression::new(
                Kind::Assign(Some(operator)),
                Type::INT,
                [local, Expression::int(amount)],
            ),
        };
        if is_value_used {
            self.rest = &self.rest[1..];
            self.push(change);
        } else {
            self.emit(Statement::of(change));
        }
    }

    fn is_null_check_next(&self) -> bool {
        let Some(Instruction { operand: Operand::Pool { index, .. }, .. }) = self.upcoming(0)
        else {
            return false;
        };
        self.upcoming(1).is_some_and(|it| it.opcode == Opcode::Pop)
            && self.reference(*index).is_ok_and(|method| match method.descriptor {
                b"()Ljava/lang/Class;" => method.is(b"java/lang/Object", b"getClass"),
                b"(Ljava/lang/Object;)Ljava/lang/Object;" => {
                    method.is(b"java/util/Objects", b"requireNonNull")
                }
                _ => false,
            })
    }

    fn field(&mut self, index: u16, receivers: usize) -> Result<Expression<'a>> {
        let field = self.reference(index)?;
        let access =
            Expression::new(Kind::Field(field), field.erased.result, self.pop_many(receivers));
        Ok((self.task.source_form)(access))
    }

    fn write_field(&mut self, index: u16, receivers: usize) -> Result<()> {
        let (value, field) = (self.pop(), self.reference(index)?);
        let stated =
            Expression::new(Kind::Field(field), field.erased.result, self.pop_many(receivers));
        // A constructor stores what its class captures, which Java does without a word.
        if !value.is_plain_value() || (self.task.source_form)(stated.clone()) != value {
            self.emit(Statement::of(Expression::assign(stated, value)));
        }
        Ok(())
    }

    fn call(&mut self, opcode: Opcode, index: u16) -> Result<()> {
        let method = self.reference(index)?;
        let dispatch = match opcode {
            Opcode::InvokeStatic => Dispatch::Static,
            Opcode::InvokeSpecial => Dispatch::Special,
            _ => Dispatch::Virtual,
        };
        let count = method.erased.parameters.len();
        if !method.is_constructor() {
            let operands = self.pop_many(count + usize::from(dispatch != Dispatch::Static));
            let call = (self.task.source_form)(Expression::new(
                Kind::Call(method, dispatch),
                method.erased.result,
                operands,
            ));
            if method.erased.result == Type::VOID {
                self.emit(Statement::of(call))
            } else {
                self.push(call)
            }
            return Ok(());
        }
        let (arguments, object) = (self.pop_many(count), self.pop());
        let new = if let Kind::Uninitialized(new) = object.kind { Some(new) } else { None };
        let creation =
            (self.task.source_form)(Expression::construct(method, new.is_some(), arguments));
        match new {
            Some(new) => self.initialize(new, creation)?,
            None => self.emit(Statement::of(creation)),
        }
        Ok(())
    }

    /// `lcmp` and its like are half of a comparison, of which the next instruction is the rest.
    fn compare(&mut self, opcode: Opcode) {
        use Operator::*;
        let is_nan_greater = matches!(opcode, Opcode::Fcmpg | Opcode::Dcmpg);
        let Some(test) =
            self.upcoming(0).and_then(|it| within(it.opcode, Opcode::IfEq, Opcode::IfLe))
        else {
            self.settle();
            let (right, left) = (self.pop(), self.pop());
            let test = |operator| Expression::test(operator, left.clone(), right.clone());
            let (first, sign) = if is_nan_greater { (Less, -1) } else { (Greater, 1) };
            let rest =
                Expression::conditional(test(Equal), Expression::int(0), Expression::int(-sign));
            return self.push(Expression::conditional(test(first), Expression::int(sign), rest));
        };
        self.rest = &self.rest[1..];
        let (right, left, stays) = (self.pop(), self.pop(), Operator::COMPARISONS[test ^ 1]);
        let holds_for_nan =
            !stays.is_equality() && matches!(stays, Greater | GreaterOrEqual) == is_nan_greater;
        let condition = match holds_for_nan {
            true => Expression::test(Operator::COMPARISONS[test], left, right).negated(),
            false => Expression::test(stays, left, right),
        };
        self.emit(Statement::new(Form::If, [condition]));
    }

    /// An instruction of a fixed shape that gives a value of the computational type `result`.
    fn compute(
        &self,
        node: usize,
        instruction: &Instruction,
        operands: Vec<Expression<'a>>,
        result: Type<'a>,
    ) -> Expression<'a> {
        use Opcode::*;
        use Operator::*;
        const ARITHMETIC: [Operator; 5] = [Add, Subtract, Multiply, Divide, Remainder];
        const BITWISE: [Operator; 6] =
            [ShiftLeft, ShiftRight, UnsignedShiftRight, BitAnd, BitOr, BitXor];
        let (opcode, types) = (instruction.opcode, self.task.types);
        let from = |first: Opcode| usize::from(opcode.byte() - first.byte());
        let is_in = |first, last| within(opcode, first, last).is_some();
        let (kind, java_type) = match (opcode, instruction.operand) {
            (AconstNull, _) => return Expression::null(),
            (_, Operand::Value(value)) => return Expression::int(value.into()),
            _ if is_in(IconstM1, Iconst5) => return Expression::int(from(IconstM1) as i32 - 1),
            (Lconst0 | Lconst1, _) => (Kind::Literal(Literal::Long(from(Lconst0) as i64)), result),
            (Fconst0 | Fconst1 | Fconst2, _) => {
                (Kind::Literal(Literal::Float((from(Fconst0) as f32).to_bits())), result)
            }
            (Dconst0 | Dconst1, _) => {
                (Kind::Literal(Literal::Double((from(Dconst0) as f64).to_bits())), result)
            }
            _ if is_in(Iaload, Saload) => return self.element(from(Iaload), operands),
            _ if is_in(Iadd, Drem) => (Kind::Binary(ARITHMETIC[from(Iadd) / 4]), result),
            _ if is_in(Ishl, Lxor) => (Kind::Binary(BITWISE[from(Ishl) / 2]), result),
            (Ineg | Lneg | Fneg | Dneg, _) => (Kind::Negate, result),
            (I2b | I2c | I2s, _) => (Kind::Cast, [Type::BYTE, Type::CHAR, Type::SHORT][from(I2b)]),
            (NewArray, Operand::ArrayType(element)) => {
                (Kind::NewArray, types.array(Type::Primitive(element)))
            }
            (ANewArray, Operand::Pool { index, .. }) => {
                (Kind::NewArray, types.array(self.class_at(index)))
            }
            (CheckCast, Operand::Pool { index, .. }) => (Kind::Cast, self.class_at(index)),
            (InstanceOf, Operand::Pool { index, .. }) => {
                (Kind::InstanceOf(self.class_at(index)), Type::BOOLEAN)
            }
            (ArrayLength, _) => (Kind::Length, Type::INT),
            // A return address is never used as a value either.
            (New | Jsr | JsrW, _) => (Kind::Uninitialized(node), result),
            _ => (Kind::Cast, result),
        };
        Expression::new(kind, java_type, operands)
    }

    /// `row` counts from `iaload` or `iastore`.
    fn element(&self, row: usize, operands: Vec<Expression<'a>>) -> Expression<'a> {
        let by_opcode = [
            Type::INT,
            Type::LONG,
            Type::FLOAT,
            Type::DOUBLE,
            self.task.types.object(),
            Type::BYTE,
            Type::CHAR,
            Type::SHORT,
        ][row];
        Expression::new(
            Kind::Element,
            operands[0].java_type.component().unwrap_or(by_opcode),
            operands,
        )
    }

    /// An instruction of a fixed shape that gives no value.
    fn act(
        &self,
        instruction: &Instruction,
        mut operands: Vec<Expression<'a>>,
        successors: &mut Successors,
    ) -> Option<Statement<'a>> {
        use Opcode::*;
        let opcode = instruction.opcode;
        let form = match (opcode.flow(), instruction.operand) {
            (Flow::Return, _) => Form::Return,
            (Flow::Throw, _) => Form::Throw,
            (Flow::Switch, Operand::Switch(switch)) => self.switch(opcode, switch, successors),
            (Flow::Branch, _) => {
                let row = within(opcode, IfEq, IfAcmpne)
                    .map_or(usize::from(opcode == IfNonNull), |it| it % 6);
                let zero = if matches!(opcode, IfNull | IfNonNull) {
                    Expression::null()
                } else {
                    Expression::int(0)
                };
                operands.extend((operands.len() == 1).then_some(zero));
                operands = vec![Expression::new(
                    Kind::Binary(Operator::COMPARISONS[row ^ 1]),
                    Type::BOOLEAN,
                    operands,
                )];
                Form::If
            }
            _ if opcode == MonitorEnter => Form::MonitorEnter,
            _ if opcode == MonitorExit => Form::MonitorExit,
            _ => {
                let (row, value) = (within(opcode, Iastore, Sastore)?, operands.pop()?);
                return Some(Statement::of(Expression::assign(self.element(row, operands), value)));
            }
        };
        Some(Statement::new(form, operands))
    }

    /// Leaves each successor once, in the order of the code.
    fn switch(&self, opcode: Opcode, switch: u16, successors: &mut Successors) -> Form<'a> {
        let keys = self.task.method.code.bytecode.switches[usize::from(switch)]
            .cases
            .iter()
            .map(|it| CaseLabel::Int(it.0));
        let default = successors[0];
        // A table has a row for each number between two cases too.
        let cases = successors[1..]
            .iter()
            .copied()
            .zip(keys)
            .filter(|it| it.0 != default || opcode == Opcode::LookupSwitch);
        let mut cases: Vec<_> = cases.chain([(default, CaseLabel::Default)]).collect();
        cases.sort_by_key(|case| case.0);
        let groups = || cases.chunk_by(|a, b| a.0 == b.0);
        *successors = groups().map(|group| group[0].0).collect();
        Form::Switch(
            Label(0),
            groups().map(|group| group.iter().map(|it| it.1).collect()).collect(),
        )
    }
}
