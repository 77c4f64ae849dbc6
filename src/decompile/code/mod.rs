//! From the code of one method to plain Java statements, which are right for any code that verifies.

mod blocks;
mod conditions;
mod dynamic;
mod exception_table;
mod finally;
pub mod fold;
mod graph;
mod graph_builder;
mod instructions;
mod order;
mod pattern_switches;
mod record_patterns;
mod regions;
mod resources;
mod stack;
mod string_switches;
mod structure;
mod type_patterns;
mod variables;

use smallvec::SmallVec;

use super::failure::{Budget, Failure, Result};
use super::syntax::{Body, Expression, Variable, versions};
use super::types::{TypeScope, Types};
use crate::analysis::{self, Analysis};
use graph::Graph;
use variables::Webs;

/// A table with a row for each node or each block. Most methods are so short that it needs no allocation.
type Table<T> = SmallVec<T, 32>;

fn filled<T: Clone>(value: T, count: usize) -> Table<T> {
    std::iter::repeat_n(value, count).collect()
}

/// One method, with what the class around it knows.
pub struct Task<'a, 't> {
    pub types: &'a Types<'a>,
    pub method: analysis::Method<'a>,
    /// Where the debug tables' type variables are declared. For a lambda, that is another method.
    pub scope: TypeScope<'a>,
    /// `this`, unless the method is static, and then one for each parameter of the descriptor.
    pub parameters: &'t [Parameter<'a>],
    /// Gives a field access, a call or a `new` the form that it had in the source.
    pub source_form: &'t dyn Fn(Expression<'a>) -> Expression<'a>,
    /// Whether patterns and switch expressions are taken to be as javac compiles them. If that fails,
    /// the method is decompiled again without.
    pub expects_javac: bool,
    pub budget: &'t Budget,
}

#[derive(Clone)]
pub enum Parameter<'a> {
    Declared(&'a Variable<'a>),
    /// It is not written in Java, because it always has this value.
    Implied(Expression<'a>),
}

pub struct Lifted<'a> {
    pub body: Body<'a>,
    /// Whether the flow goes through a dispatch loop, which hides from the compiler that a variable
    /// is assigned before it is read.
    pub has_dispatch: bool,
}

/// A `finally` that turns out to protect scattered code stays what it is in the bytecode: a `catch`
/// of everything, and a copy of its statements at each exit.
pub fn lift<'a>(task: &Task<'a, '_>) -> Result<Lifted<'a>> {
    let analysis = Analysis::of(task.method)?;
    match lift_with(task, &analysis, |_| true) {
        Err(Failure::ScatteredFinally) => lift_with(task, &analysis, |is_monitor| is_monitor),
        result => result,
    }
}

fn lift_with<'a>(
    task: &Task<'a, '_>,
    analysis: &Analysis<'a>,
    is_finally_wanted: fn(bool) -> bool,
) -> Result<Lifted<'a>> {
    let mut graph = Graph::of(task, analysis)?;
    record_patterns::mark_accessors(&mut graph, task)?;
    let mut flow = blocks::split(&graph);
    let mut webs = Webs::of(&graph, &flow, task)?;
    if !graph.regions.is_empty() {
        finally::remove_copies(&mut graph, &mut webs, task, is_finally_wanted)?;
        flow = blocks::split(&graph);
    }
    stack::translate(&graph, webs.into_locals(task), task, &mut flow)?;
    regions::adopt_exits(&mut flow);
    fold::all(&mut flow, task.budget)?;
    // Most methods have no jump, and so nothing to order or to nest.
    if let ([only], []) = (&mut flow.all[..], &flow.tries[..])
        && only.successors.is_empty()
    {
        return Ok(Lifted { body: std::mem::take(&mut only.statements), has_dispatch: false });
    }
    string_switches::restore(&mut flow, task)?;
    if task.method.class.major_version >= versions::TYPE_PATTERNS {
        let mut reader = record_patterns::PatternReader::new(&mut flow, task);
        reader.restore_switches()?;
        reader.restore_type_tests()?;
    }
    conditions::merge_blocks(&mut flow, task)?;
    pattern_switches::take_guards(&mut flow);
    flow.remove_unreachable();
    regions::join_handlers(&mut flow, task.types);
    let has_dispatch = order::arrange(&mut flow, task)?;
    Ok(Lifted { body: structure::nest(flow, task)?, has_dispatch })
}
