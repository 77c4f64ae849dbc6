//! Finds `finally` clauses. A compiler writes one as a handler that catches everything, runs the
//! clause and throws again, and it copies the clause to every other way out of the `try`. If all
//! those copies are there, they are taken out. A `synchronized` ends in the same way, and so
//! does a try-with-resources.

use foldhash::{HashMap, HashSet};

use super::Task;
use super::graph::{Graph, Node, Role};
use super::resources::Resource;
use super::variables::Webs;
use crate::classfile::code::Code;
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Flow;
use crate::decompile::failure::Result;

/// `is_wanted` learns whether a clause is the end of a `synchronized`.
pub fn remove_copies(
    graph: &mut Graph,
    webs: &mut Webs,
    task: &Task,
    is_wanted: fn(bool) -> bool,
) -> Result<()> {
    let catches_all = |region: usize| match graph.nodes[graph.regions[region].handler].role {
        Role::Catch([only]) => only.is_class(b"java/lang/Throwable"),
        role => role == Role::Catch(&[]),
    };
    if !(0..graph.regions.len()).any(catches_all) {
        return Ok(());
    }
    // A `try` starts before any that is inside its clause, so the copies still agree in its turn.
    let (mut seen, mut regions) = (HashSet::default(), Vec::new());
    for node in graph.reachable() {
        let unseen = graph.outwards(graph.nodes[node].region).take_while(|&it| seen.insert(it));
        regions.extend(unseen.filter(|&it| catches_all(it)).collect::<Vec<_>>().into_iter().rev());
    }
    for region in regions {
        let handler = graph.regions[region].handler;
        task.budget.charge(graph.nodes.len() + graph.regions.len())?;
        if seen.iter().filter(|&&it| graph.regions[it].handler == handler).count() == 1
            && graph.nodes[handler].region == graph.regions[region].outer
            && let Some(clause) = Clause::at(handler, graph, webs, task)
            && is_wanted(clause.is_monitor)
        {
            remove(region, clause, graph, webs, task)?;
        }
    }
    Ok(())
}

/// The clause as the handler has it.
#[derive(Clone, Copy)]
struct Clause {
    first: usize,
    /// Where the exception is thrown again.
    end: usize,
    is_monitor: bool,
    resource: Option<Resource>,
}

impl Clause {
    fn at(handler: usize, graph: &Graph, webs: &mut Webs, task: &Task) -> Option<Self> {
        if graph.nodes[handler].role != Role::Catch(&[]) {
            let resource = Resource::closed_by(handler, graph, webs, task)?;
            return Some(Self {
                first: resource.load,
                end: resource.end,
                is_monitor: false,
                resource: Some(resource),
            });
        }
        let after = |node: usize| graph.nodes[node].next.first().map(|&it| graph.skip_jumps(it));
        let is =
            |node: Option<usize>, mnemonic| node.is_some_and(|it| graph.nodes[it].is(mnemonic));
        let start = after(handler)?;
        let is_stored = graph.nodes[start].is("astore");
        let first = if is_stored { after(start)? } else { start };
        let is_monitor = graph.nodes[first].is("aload") && is(after(first), "monitorexit");
        let end = if is_stored {
            let web = webs.find(start);
            let mut loads = (0..graph.nodes.len()).filter(|&it| graph.nodes[it].is("aload"));
            loads
                .find(|&it| webs.find(it) == web)
                .filter(|&it| webs.size(web) == 2 && is(after(it), "athrow"))?
        } else {
            after(after(first)?).filter(|&it| is_monitor && graph.nodes[it].is("athrow"))?
        };
        let rethrow = if is_stored { after(end)? } else { end };
        (graph.nodes[rethrow].region == graph.nodes[handler].region).then_some(Self {
            first,
            end,
            is_monitor,
            resource: None,
        })
    }
}

fn remove(
    region: usize,
    clause: Clause,
    graph: &mut Graph,
    webs: &mut Webs,
    task: &Task,
) -> Result<()> {
    let nodes = graph.reachable();
    let mut is_inside = vec![false; graph.nodes.len()];
    for &node in &nodes {
        let depth = graph.outwards(graph.nodes[node].region).position(|it| it == region);
        task.budget.charge(1 + depth.unwrap_or(0))?;
        is_inside[node] = depth.is_some();
    }
    let (mut entry, mut continuations, mut pairs) = (None, HashMap::default(), Vec::new());
    for &node in &nodes {
        let returns =
            graph.nodes[node].instruction().is_some_and(|it| it.opcode.flow() == Flow::Return);
        let inner_handlers =
            graph.outwards(graph.nodes[node].region).take_while(|&it| it != region);
        let changes_resource = || clause.resource.is_some_and(|it| it.is_changed_by(node, graph));
        let is_caught_outside =
            || inner_handlers.into_iter().any(|it| !is_inside[graph.regions[it].handler]);
        if is_inside[node] && (returns || changes_resource() || is_caught_outside()) {
            return Ok(());
        }
        for &next in
            graph.nodes[node].next.iter().filter(|&&next| is_inside[next] != is_inside[node])
        {
            if is_inside[next] && *entry.get_or_insert(next) != next {
                return Ok(());
            } else if !is_inside[next] && !continuations.contains_key(&next) {
                let mut matcher = Matcher {
                    graph,
                    code: task.method.code,
                    clause,
                    copies: HashMap::default(),
                    pending: Vec::new(),
                };
                let continuation = match clause.resource {
                    Some(resource) => resource.after_closing(next, graph),
                    None => matcher.continuation(next),
                };
                let Some(continuation) = continuation else { return Ok(()) };
                task.budget.charge(8 * matcher.copies.len())?;
                let Some(shared) = matcher.shared_variables(webs) else { return Ok(()) };
                continuations.insert(next, continuation);
                pairs.extend(shared);
            }
        }
    }
    let Some(entry) = entry else { return Ok(()) };
    if continuations.values().any(|&it| is_inside[it] && it != entry) {
        return Ok(());
    }

    // A jump back to the `try` must leave it first, so it goes to a node outside.
    let (place, handler) = (graph.nodes[entry].place, graph.regions[region].handler);
    let before = graph.add(Role::Entry, graph.regions[region].outer, (place.0, place.1 - 1));
    graph.nodes[before].next.push(entry);
    for node in nodes {
        for next in
            graph.nodes[node].next.iter_mut().filter(|next| is_inside[**next] != is_inside[node])
        {
            let target = continuations.get(next).copied().unwrap_or(*next);
            *next = if target == entry { before } else { target };
        }
    }
    pairs.into_iter().for_each(|(one, other)| webs.unite(one, other));
    (graph.nodes[handler].role, graph.nodes[handler].next[0]) = (Role::FinallyStart, clause.first);
    graph.nodes[clause.end].role = Role::FinallyEnd;
    graph.nodes[clause.end].region = graph.nodes[handler].region;
    graph.nodes[clause.end].next.clear();
    clause.resource.inspect(|it| it.become_clause(graph));
    Ok(())
}

/// Walks the clause and one copy side by side.
struct Matcher<'a, 'g> {
    graph: &'g Graph<'a>,
    code: &'g Code,
    clause: Clause,
    /// For each node of the clause, the one that the copy has in its place.
    copies: HashMap<usize, usize>,
    pending: Vec<(usize, usize)>,
}

impl<'a> Matcher<'a, '_> {
    /// Where the code goes on after the copy that starts at `start`, if it is one.
    fn continuation(&mut self, start: usize) -> Option<usize> {
        let graph = self.graph;
        self.pending.push((self.clause.first, start));
        while let Some((original, copy)) = self.pending.pop() {
            let (original, copy) = (graph.skip_jumps(original), graph.skip_jumps(copy));
            // Both have jumped out of the clause, to the same place.
            if original == copy {
                continue;
            }
            match self.copies.insert(original, copy) {
                Some(earlier) if earlier != copy => return None,
                None if original != self.clause.end => self.compare(original, copy)?,
                _ => {}
            }
        }
        self.copies.remove(&self.clause.end)
    }

    fn compare(&mut self, original: usize, copy: usize) -> Option<()> {
        let graph = self.graph;
        let (one, other) = (&graph.nodes[original], &graph.nodes[copy]);
        if one.next.len() != other.next.len() || !self.do_the_same(one, other) {
            return None;
        }
        self.pending.extend(one.next.iter().copied().zip(other.next.iter().copied()));
        if one.can_throw() && one.region != other.region {
            (graph.handlers(original).count() == graph.handlers(copy).count()).then_some(())?;
            self.pending.extend(graph.handlers(original).zip(graph.handlers(copy)));
        }
        Some(())
    }

    fn do_the_same(&self, one: &Node<'a>, other: &Node<'a>) -> bool {
        let (Some(first), Some(second)) = (one.instruction(), other.instruction()) else {
            return matches!((one.role, other.role), (Role::Catch(one), Role::Catch(other)) if one == other);
        };
        let keys = |switch: u16| {
            self.code.bytecode.switches[usize::from(switch)].cases.iter().map(|it| it.0)
        };
        first.opcode.mnemonic() == second.opcode.mnemonic()
            && match (first.operand, second.operand) {
                (Operand::Local(_), _) | (Operand::Target(_), _) => true,
                (Operand::Increment { by: one, .. }, Operand::Increment { by: other, .. }) => {
                    one == other
                }
                (Operand::Switch(one), Operand::Switch(other)) => keys(one).eq(keys(other)),
                (one, other) => one == other,
            }
    }

    /// The variables that must be one, because code outside the clause uses them. Fails unless each
    /// of those has the same slot in the clause and in the copy.
    fn shared_variables(&self, webs: &mut Webs) -> Option<Vec<(usize, usize)>> {
        let mut counts: HashMap<(usize, usize), (usize, bool)> = HashMap::default();
        for (&original, &copy) in &self.copies {
            if let (Some(one), Some(other)) =
                (self.graph.nodes[original].access(), self.graph.nodes[copy].access())
            {
                counts
                    .entry((webs.find(original), webs.find(copy)))
                    .or_insert((0, one.slot == other.slot))
                    .0 += 1;
            }
        }
        let shared = counts.into_iter().filter(|&((one, other), (count, _))| {
            webs.size(one) != count || webs.size(other) != count
        });
        shared.map(|(pair, (_, is_same_slot))| is_same_slot.then_some(pair)).collect()
    }
}
