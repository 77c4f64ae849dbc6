//! Reads a pattern off the start of some blocks. javac fetches each component of a record into a slot,
//! tests its type there, and copies it to the variable that the pattern declares.
//!
//! What is read is taken out of the blocks. That is safe even if it turns out to be no pattern, because
//! the method is then decompiled again.

use super::Task;
use super::blocks::Blocks;
use super::graph::{Graph, Role};

use crate::classfile::instruction::Operand;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Reference, Type};
use crate::limits;

/// Marks the calls of accessors, and takes away the handler that wraps what they throw.
pub fn mark_accessors(graph: &mut Graph, task: &Task) -> Result<()> {
    let wraps = |handler: usize| {
        let is_called = |node: usize, class, name| {
            matches!(graph.nodes[node].instruction().map(|it| it.operand),
            Some(Operand::Pool { index, .. }) if Reference::in_pool(task.types, &task.method.class.pool, index).is_some_and(|it| it.is(class, name)))
        };
        matches!(graph.nodes[handler].role, Role::Catch([caught]) if caught.is_class(b"java/lang/Throwable"))
            && graph
                .run(
                    graph.nodes[handler].next[0],
                    [
                        "astore",
                        "new",
                        "dup",
                        "aload",
                        "invokevirtual",
                        "aload",
                        "invokespecial",
                        "athrow",
                    ],
                )
                .is_some_and(|run| {
                    is_called(run[4], b"java/lang/Throwable", b"toString")
                        && is_called(run[6], b"java/lang/MatchException", b"<init>")
                })
    };
    let is_wrapping: Vec<_> = graph.regions.iter().map(|it| wraps(it.handler)).collect();
    if !is_wrapping.contains(&true) {
        return Ok(());
    }
    for load in 0..graph.nodes.len() {
        let [call] = graph.nodes[load].next[..] else { continue };
        let regions: Vec<_> = graph.outwards(graph.nodes[call].region).collect();
        task.budget.charge(regions.len())?;
        let Some(position) = regions.iter().position(|&it| is_wrapping[it]) else { continue };
        // In a `synchronized`, javac lists the handler after one that catches everything.
        let is_dead = regions[..position]
            .iter()
            .any(|&it| graph.nodes[graph.regions[it].handler].role == Role::Catch(&[]));
        let wrapping = graph.regions[regions[position]];
        let is_first = position == 0 && graph.nodes[wrapping.handler].region == wrapping.outer;
        let is_alike =
            graph.handlers(call).filter(|&it| it != wrapping.handler).eq(graph.handlers(load));
        if graph.nodes[call].is("invokevirtual")
            && is_alike
            && (is_dead || is_first && task.expects_javac)
        {
            graph.nodes[call].region = graph.nodes[load].region;
            graph.nodes[call].is_accessor = task.expects_javac;
        }
    }
    Ok(())
}

/// What is known of one value that is matched.
#[derive(Clone)]
pub(super) struct Part<'a> {
    /// The variable in which the value waits.
    holder: &'a Variable<'a>,
    java_type: Type<'a>,
    is_tested: bool,
    binding: Option<&'a Variable<'a>>,
    components: Vec<usize>,
}

/// A pattern as far as it has been read.
#[derive(Clone)]
pub struct Match<'a> {
    /// The first is the whole value.
    pub(super) parts: Vec<Part<'a>>,
    /// The last block that has been read from.
    pub block: usize,
}

pub struct PatternReader<'a, 'b> {
    pub blocks: &'b mut Blocks<'a>,
    pub task: &'b Task<'a, 'b>,
    /// For each block, the number of jumps to it.
    pub entries: Vec<usize>,
}

impl<'a> Match<'a> {
    pub fn of(holder: &'a Variable<'a>, java_type: Type<'a>, block: usize) -> Self {
        let whole =
            Part { holder, java_type, is_tested: false, binding: None, components: Vec::new() };
        Self { parts: vec![whole], block }
    }

    /// The part that waits in this variable, if nothing has been done with it yet.
    pub fn waiting(&self, value: &Expression<'a>) -> Option<usize> {
        self.parts.iter().rposition(|it| {
            value.variable() == Some(it.holder) && !it.is_tested && it.binding.is_none()
        })
    }

    /// A test that lets `null` pass only tells the type.
    pub fn test(&mut self, part: usize, java_type: Type<'a>, passes_null: bool) {
        (self.parts[part].java_type, self.parts[part].is_tested) = (java_type, !passes_null);
    }

    pub fn bind(&mut self, part: usize, variable: &'a Variable<'a>) {
        self.parts[part].binding = Some(variable);
    }

    pub fn is_bound(&self) -> bool {
        self.parts[0].binding.is_some()
    }

    pub fn pattern(&self, task: &Task<'a, '_>) -> Result<Pattern<'a>> {
        self.pattern_of(0, task).ok_or(Failure::UnknownPattern)
    }

    fn pattern_of(&self, part: usize, task: &Task<'a, '_>) -> Option<Pattern<'a>> {
        let Part { java_type, is_tested, binding, ref components, .. } = self.parts[part];
        let variable =
            binding.unwrap_or_else(|| Variable::new(task.types, Origin::Pattern, java_type));
        variable.origin.set(Origin::Pattern);
        if !variable.is_type_stated.replace(true) {
            variable.java_type.set(java_type);
        }
        let is_exact = !is_tested || task.types.erasure(variable.java_type.get()) == java_type;
        let is_whole = components.is_empty()
            || is_tested && component_names(java_type).count() == components.len();
        (is_exact && is_whole && variable.writes.get() <= 1).then_some(())?;
        let inner: Vec<_> =
            components.iter().map(|&it| self.pattern_of(it, task)).collect::<Option<_>>()?;
        Some(Pattern {
            variable,
            is_total: !is_tested,
            components: (!inner.is_empty()).then(|| task.types.list(inner)),
        })
    }

    /// Takes in an assignment, if it is a step of the pattern.
    fn assign(&mut self, variable: &'a Variable<'a>, value: &Expression<'a>) -> Option<()> {
        let (source, count) = (value.uncast(), self.parts.len());
        if let Kind::Component(accessor) = source.kind {
            let record = self
                .parts
                .iter_mut()
                .rfind(|it| it.binding.is_some() && it.binding == source.operands[0].variable())?;
            (component_names(record.java_type).nth(record.components.len())? == accessor.name
                && count < limits::JAVA_DEPTH)
                .then_some(())?;
            record.components.push(count);
            variable.origin.set(Origin::Pattern);
            self.parts.extend(Self::of(variable, value.java_type, 0).parts);
            return Some(());
        }
        let part = self.parts.iter_mut().rfind(|it| source.variable() == Some(it.holder))?;
        // For a primitive component, javac first makes a copy that nothing reads.
        let is_open = part.binding.is_none_or(|it| {
            it.reads.get() == 0 && it.is_generated() && part.java_type.is_primitive()
        });
        (is_open && (value.kind != Kind::Cast || value.java_type == part.java_type))
            .then(|| part.binding = Some(variable))
    }
}

fn component_names<'a>(record: Type<'a>) -> impl Iterator<Item = &'a [u8]> {
    record.symbol().into_iter().flat_map(ClassSymbol::components)
}

impl<'a, 'b> PatternReader<'a, 'b> {
    pub fn new(blocks: &'b mut Blocks<'a>, task: &'b Task<'a, 'b>) -> Self {
        let mut entries = vec![0; blocks.all.len()];
        blocks.all.iter().flat_map(|it| &it.successors).for_each(|&next| entries[next] += 1);
        Self { blocks, task, entries }
    }

    /// The block that has the next statement, if no other path leads there.
    pub fn upcoming(&self, mut block: usize) -> Option<usize> {
        while self.blocks.all[block].is_jump() {
            block = Some(self.blocks.all[block].successors[0])
                .filter(|&it| it > block && self.entries[it] == 1)?;
        }
        Some(block).filter(|&it| !self.blocks.all[it].statements.is_empty())
    }

    /// Takes the branch off a block, which then always goes to `next`.
    pub fn pass(&mut self, block: usize, next: usize) {
        let own = &mut self.blocks.all[block];
        own.statements.pop();
        own.successors.drain(..).for_each(|it| self.entries[it] -= 1);
        own.successors.push(next);
        self.entries[next] += 1;
    }

    /// Reads as far as the pattern goes without a choice. A test that fails must lead to `failure`.
    pub fn read(&mut self, found: &mut Match<'a>, failure: Option<usize>) -> Result<()> {
        while let Some(block) = self.upcoming(found.block) {
            let own = &self.blocks.all[block];
            self.task.budget.charge(found.parts.len() + own.statements.len() / 8)?;
            if let Some((variable, value)) = own.statements[0].definition() {
                if found.assign(variable, value).is_none() {
                    break;
                }
                self.blocks.all[block].statements.remove(0);
            } else if let Some((test, [next, other])) =
                own.tested().filter(|_| own.statements.len() == 1)
            {
                match (&test.kind, test.operands.first().and_then(|it| found.waiting(it))) {
                    (Kind::InstanceOf(class), Some(part))
                        if Some(self.blocks.skip_jumps(other)) == failure =>
                    {
                        found.test(part, *class, false)
                    }
                    (Kind::Literal(Literal::Int(1)), _) if found.parts.len() > 1 => {}
                    _ => break,
                }
                self.pass(block, next);
            } else {
                break;
            }
            found.block = block;
        }
        Ok(())
    }
}
