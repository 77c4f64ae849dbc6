//! Splits the slots into variables. A web is all the stores and loads that one value can connect.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::blocks::Blocks;
use super::graph::{Graph, Node};
use super::{Parameter, Table, Task, filled};
use crate::classfile::attribute::Body;
use crate::classfile::code::LocalVariable;
use crate::classfile::descriptor::FieldType;
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;
use crate::classfile::stack::{StackEffect, ValueKind};
use crate::decompile::failure::Result;
use crate::decompile::syntax::{Expression, Origin, Statement, Variable};
use crate::decompile::types::{Signature, Type};

/// How an instruction uses a slot.
#[derive(Clone, Copy, PartialEq)]
pub struct Access {
    pub slot: u16,
    pub kind: ValueKind,
    pub reads: bool,
    pub writes: bool,
}

impl Node<'_> {
    pub fn access(&self) -> Option<Access> {
        let instruction = self.instruction()?;
        let (Operand::Local(slot) | Operand::Increment { slot, .. }) = instruction.operand else {
            return None;
        };
        match instruction.opcode.stack_effect() {
            StackEffect::Fixed(&[kind], _) => {
                Some(Access { slot, kind, reads: false, writes: true })
            }
            StackEffect::Fixed(_, Some(kind)) => {
                Some(Access { slot, kind, reads: true, writes: false })
            }
            _ if instruction.opcode == Opcode::Ret => None,
            _ => Some(Access { slot, kind: ValueKind::Int, reads: true, writes: true }),
        }
    }
}

/// Disjoint sets. Their elements are the nodes, then the parameters, and then the values that the
/// slots have at the starts of blocks.
pub struct Webs<'a> {
    parents: Vec<usize>,
    /// For each set, how many nodes and parameters are in it.
    sizes: Vec<usize>,
    accesses: Vec<Option<Access>>,
    /// The row of the debug table that describes each node or parameter.
    rows: Table<Option<&'a LocalVariable>>,
}

/// What each load and store stands for.
pub struct Locals<'a> {
    /// For each load and store, its position among the `values`.
    by_node: Vec<Option<u32>>,
    values: Vec<Expression<'a>>,
    /// Copies the implied parameters that the code assigns to.
    pub prologue: Vec<Statement<'a>>,
}

impl<'a> Locals<'a> {
    pub fn at(&self, node: usize) -> Option<&Expression<'a>> {
        self.by_node[node].map(|it| &self.values[it as usize])
    }
}

impl<'a> Webs<'a> {
    pub fn of(graph: &Graph, blocks: &Blocks, task: &Task<'a, '_>) -> Result<Self> {
        let accesses: Vec<_> = graph.nodes.iter().map(Node::access).collect();
        let count = accesses.len() + task.parameters.len();
        let mut webs = Self {
            parents: (0..count).collect(),
            sizes: vec![1; count],
            accesses,
            rows: filled(None, count),
        };
        webs.connect(blocks, task)?;
        if debug_rows(task, false).next().is_some() {
            webs.apply_debug_table(graph, task)?;
        } else {
            webs.join_updates(blocks);
        }
        Ok(webs)
    }

    pub fn find(&mut self, mut element: usize) -> usize {
        while self.parents[element] != element {
            self.parents[element] = self.parents[self.parents[element]];
            element = self.parents[element];
        }
        element
    }

    pub fn size(&mut self, element: usize) -> usize {
        let web = self.find(element);
        self.sizes[web]
    }

    pub fn unite(&mut self, one: usize, other: usize) {
        let (one, other) = (self.find(one), self.find(other));
        if one != other {
            self.parents[one.max(other)] = one.min(other);
            self.sizes[one.min(other)] += self.sizes[one.max(other)];
        }
    }

    /// Follows each load backwards to the stores that can reach it.
    fn connect(&mut self, blocks: &Blocks, task: &Task) -> Result<()> {
        let mut starts = BlockStarts { at_start: HashMap::default(), pending: Vec::new() };
        let mut stores: HashMap<(usize, u16), SmallVec<usize, 2>> = HashMap::default();
        stores.reserve(task.method.code.max_locals.min(256).into());
        for (parameter, slot) in parameter_slots(task).enumerate() {
            stores.insert((0, slot), [self.accesses.len() + parameter].into_iter().collect());
        }
        let mut predecessors = vec![SmallVec::<_, 2>::new(); blocks.all.len()];
        for (position, block) in blocks.all.iter().enumerate() {
            block.successors.iter().for_each(|&next| predecessors[next].push((position, false)));
            blocks
                .handlers(position)
                .for_each(|handler| predecessors[handler].push((position, true)));
            for &node in &block.nodes {
                let Some(access) = self.accesses[node] else { continue };
                if access.reads {
                    let stored =
                        stores.get(&(position, access.slot)).and_then(|it| it.last().copied());
                    let value = stored
                        .unwrap_or_else(|| starts.value_at_start(self, position, access.slot));
                    self.unite(node, value);
                } else {
                    stores.entry((position, access.slot)).or_default().push(node);
                }
            }
        }
        while let Some((block, slot, value)) = starts.pending.pop() {
            task.budget.charge(8 * predecessors[block].len())?;
            for &(predecessor, is_exception) in &predecessors[block] {
                let all = stores.get(&(predecessor, slot)).map_or_default(SmallVec::as_slice);
                // A handler can see any value of the slot, but for one that is stored last of all.
                let is_unseen =
                    |store: &&usize| blocks.all[predecessor].nodes.last() == Some(store);
                let seen = if is_exception {
                    &all[..all.len() - all.last().filter(is_unseen).iter().len()]
                } else {
                    &all[all.len().saturating_sub(1)..]
                };
                seen.iter().for_each(|&store| self.unite(value, store));
                if is_exception || all.is_empty() {
                    let earlier = starts.value_at_start(self, predecessor, slot);
                    self.unite(value, earlier);
                }
            }
        }
        Ok(())
    }

    /// In `x = x * 2`, the two webs were most likely one variable. Numbers of one kind can always
    /// share one, and a large method would outgrow its limit if each had its own.
    fn join_updates(&mut self, blocks: &Blocks) {
        let mut loads = Vec::<(usize, Access)>::new();
        for &node in blocks.all.iter().flat_map(|it| &it.nodes) {
            match self.accesses[node] {
                Some(access) if !access.writes => loads.push((node, access)),
                Some(store) => {
                    let is_update = |load: &(usize, Access)| {
                        (load.1.slot, load.1.kind) == (store.slot, store.kind)
                    };
                    let updated = loads
                        .drain(..)
                        .rfind(is_update)
                        .filter(|_| store.kind != ValueKind::Reference);
                    updated.inspect(|load| self.unite(node, load.0));
                }
                None => {}
            }
        }
    }

    /// The webs that one row describes were one variable in the source.
    fn apply_debug_table(&mut self, graph: &Graph, task: &Task<'a, '_>) -> Result<()> {
        let (pool, instructions) =
            (&task.method.class.pool, &task.method.code.bytecode.instructions);
        let described = debug_rows(task, false).map(|row| {
            let kind = FieldType::parse(pool.utf8(row.descriptor)).and_then(ValueKind::of);
            Described { row, kind, first: None }
        });
        let mut all: SmallVec<_, 8> = described.collect();
        all.sort_by_key(|it| it.row.slot);
        let first_parameter = self.accesses.len();
        for (parameter, slot) in parameter_slots(task).enumerate() {
            if let Some(Described { row, first, .. }) =
                in_slot(&mut all, slot).iter_mut().find(|it| it.row.start_pc == 0)
            {
                (self.rows[first_parameter + parameter], *first) =
                    (Some(*row), Some(first_parameter + parameter));
            }
        }
        for (position, node) in graph.nodes.iter().enumerate() {
            let (Some(access), Some(instruction)) = (self.accesses[position], node.instruction())
            else {
                continue;
            };
            let rows = in_slot(&mut all, access.slot);
            task.budget.charge(rows.len())?;
            // A variable's range starts after the store that initializes it.
            let after = || {
                instructions
                    .get(instructions.partition_point(|it| it.at <= instruction.at))
                    .map(|it| it.at)
            };
            let start = if access.reads { None } else { after() };
            let describes = |&Described { row, kind, .. }: &Described| {
                ((row.start_pc.into()..row.end_pc()).contains(&u32::from(instruction.at))
                    || Some(row.start_pc) == start)
                    && kind == Some(access.kind)
            };
            if let Some(Described { row, first, .. }) =
                rows.iter_mut().filter(|it| describes(it)).max_by_key(|it| it.row.start_pc)
            {
                self.rows[position] = Some(*row);
                self.unite(position, *first.get_or_insert(position));
            }
        }
        Ok(())
    }

    pub fn into_locals(mut self, task: &Task<'a, '_>) -> Locals<'a> {
        let (count, types) = (self.accesses.len(), task.types);
        let (mut writes, mut rows) = (filled(0, self.rows.len()), filled(None, self.rows.len()));
        for element in (count..self.rows.len()).chain(0..count) {
            let web = self.find(element);
            writes[web] += u32::from(
                self.accesses.get(element).is_none_or(|it| it.is_some_and(|it| it.writes)),
            );
            rows[web] = rows[web].or(self.rows[element]);
        }
        let place = |row: &LocalVariable| (row.slot, row.start_pc);
        let mut signatures: SmallVec<_, 8> = debug_rows(task, true).collect();
        signatures.sort_by_key(|it| place(it));
        let describe = |variable: &'a Variable<'a>, web: usize| {
            variable.writes.set(writes[web]);
            let (Some(row), pool) = (rows[web], &task.method.class.pool) else {
                return Expression::of(variable);
            };
            let row: &LocalVariable = row;
            variable.name.set(variable.name.get().or(Some(pool.utf8(row.name))));
            variable.slot.set(Some(row.slot));
            if !variable.is_type_stated.replace(true) {
                let erased = types.of_descriptor(pool.utf8(row.descriptor));
                let found = signatures.binary_search_by_key(&place(row), |it| place(it));
                let signature = found.ok().map(|it| pool.utf8(signatures[it].descriptor));
                variable
                    .java_type
                    .set(signature.and_then(|it| task.scope.parse(it, erased)).unwrap_or(erased));
            }
            Expression::of(variable)
        };
        let (mut by_web, mut values, mut prologue) =
            (filled(None, self.rows.len()), Vec::with_capacity(8), Vec::new());
        let mut add = |value| {
            values.push(value);
            values.len() as u32 - 1
        };
        for (position, parameter) in task.parameters.iter().enumerate() {
            let web = self.find(count + position);
            by_web[web] = Some(add(match parameter {
                Parameter::Declared(variable) => describe(variable, web),
                Parameter::Implied(value) if writes[web] == 1 => value.clone(),
                Parameter::Implied(value) => {
                    let copy = describe(Variable::new(types, Origin::Local, value.java_type), web);
                    prologue.push(Statement::of(Expression::assign(copy.clone(), value.clone())));
                    copy
                }
            }));
        }
        let by_node = (0..count).map(|node| {
            let (kind, web) = (self.accesses[node]?.kind, self.find(node));
            let fresh =
                || add(describe(Variable::new(types, Origin::Local, widest_type(kind, task)), web));
            Some(*by_web[web].get_or_insert_with(fresh))
        });
        Locals { by_node: by_node.collect(), values, prologue }
    }
}

/// A row of the debug table, with the first node or parameter that it was found to describe.
struct Described<'a> {
    row: &'a LocalVariable,
    kind: Option<ValueKind>,
    first: Option<usize>,
}

/// The rows of one slot, among rows that are sorted by their slots.
fn in_slot<'r, 'a>(all: &'r mut [Described<'a>], slot: u16) -> &'r mut [Described<'a>] {
    let start = all.partition_point(|it| it.row.slot < slot);
    let end = all.partition_point(|it| it.row.slot <= slot);
    &mut all[start..end]
}

/// The element that stands for a slot at the start of a block, and those that are yet to be followed
/// back into the blocks before it.
struct BlockStarts {
    at_start: HashMap<(usize, u16), usize>,
    pending: Vec<(usize, u16, usize)>,
}

impl BlockStarts {
    fn value_at_start(&mut self, webs: &mut Webs, block: usize, slot: u16) -> usize {
        *self.at_start.entry((block, slot)).or_insert_with(|| {
            let value = webs.parents.len();
            webs.parents.push(value);
            webs.sizes.push(0);
            self.pending.push((block, slot, value));
            value
        })
    }
}

pub fn widest_type<'a>(kind: ValueKind, task: &Task<'a, '_>) -> Type<'a> {
    match kind {
        ValueKind::Int => Type::INT,
        ValueKind::Long => Type::LONG,
        ValueKind::Float => Type::FLOAT,
        ValueKind::Double => Type::DOUBLE,
        ValueKind::Reference | ValueKind::ReturnAddress => task.types.object(),
    }
}

fn parameter_slots<'a>(task: &Task<'a, '_>) -> impl Iterator<Item = u16> + use<'a> {
    let descriptor = task.method.class.pool.utf8(task.method.member.descriptor);
    let declared = Signature::of_descriptor(task.types, descriptor);
    let receivers = (task.parameters.len() - declared.parameters.len()) as u16;
    (0..receivers).chain(declared.slots(receivers))
}

fn debug_rows<'a>(
    task: &Task<'a, '_>,
    are_generic: bool,
) -> impl Iterator<Item = &'a LocalVariable> + use<'a> {
    task.method.code.attributes.iter().flat_map(move |attribute| {
        match (&attribute.body, are_generic) {
            (Body::LocalVariableTable(rows), false)
            | (Body::LocalVariableTypeTable(rows), true) => &rows[..],
            _ => &[],
        }
    })
}
