//! From Java 11 on, javac compiles a try-with-resources much like a `finally` that closes the resource.
//! Only the handler differs, which adds an exception from `close` to the one that it has caught.

use super::Task;
use super::graph::{Graph, Role};
use super::variables::Webs;
use crate::classfile::instruction::Operand;
use crate::decompile::syntax::versions;
use crate::decompile::types::Reference;

/// The nodes of the handler.
#[derive(Clone, Copy)]
pub struct Resource {
    pub load: usize,
    close: usize,
    /// Where the exception is thrown again.
    pub end: usize,
    is_nullable: bool,
}

/// `if (resource != null) resource.close();`, perhaps without the test.
fn closing_at(start: usize, graph: &Graph) -> Option<Resource> {
    let test = graph.run(start, ["aload", "ifnull"]);
    let first = test.map_or(start, |it| graph.nodes[it[1]].next[0]);
    let [load, close] = graph
        .run(first, ["aload", "invokevirtual"])
        .or_else(|| graph.run(first, ["aload", "invokeinterface"]))?;
    let end = graph.skip_jumps(graph.nodes[close].next[0]);
    let is_whole = test.is_none_or(|[tested, branch]| {
        operand_of(tested, graph) == operand_of(load, graph)
            && graph.skip_jumps(graph.nodes[branch].next[1]) == end
    });
    is_whole.then_some(Resource { load, close, end, is_nullable: test.is_some() })
}

fn operand_of(node: usize, graph: &Graph) -> Option<Operand> {
    graph.nodes[node].instruction().map(|it| it.operand)
}

impl Resource {
    pub fn closed_by(handler: usize, graph: &Graph, webs: &mut Webs, task: &Task) -> Option<Self> {
        let method_of = |node| match operand_of(node, graph)? {
            Operand::Pool { index, .. } => {
                Reference::in_pool(task.types, &task.method.class.pool, index)
            }
            _ => None,
        };
        let [caught] = graph.run(graph.nodes[handler].next[0], ["astore"])?;
        let resource = closing_at(graph.nodes[caught].next[0], graph)?;
        let is_closeable = method_of(resource.close)?.closes_resource();
        let inner = graph.regions[graph.nodes[resource.close].region?];
        let [second, first, again, add, rethrown, _] = graph.run(
            graph.nodes[inner.handler].next[0],
            ["astore", "aload", "aload", "invokevirtual", "aload", "athrow"],
        )?;
        let suppresses = graph.nodes[inner.handler].role == graph.nodes[handler].role
            && inner.outer == graph.nodes[handler].region
            && method_of(add)?.is(b"java/lang/Throwable", b"addSuppressed")
            && rethrown == resource.end
            && [(first, caught), (rethrown, caught), (again, second)]
                .into_iter()
                .all(|(load, store)| webs.find(load) == webs.find(store));
        let has_form = task.method.class.major_version >= versions::RESOURCES;
        (has_form
            && is_closeable
            && suppresses
            && (resource.is_nullable || resource.is_new(graph, webs)))
        .then_some(resource)
    }

    /// Whether the resource comes straight from a `new`, so that it cannot be `null`.
    fn is_new(self, graph: &Graph, webs: &mut Webs) -> bool {
        let web = webs.find(self.load);
        let stores: Vec<_> = (0..graph.nodes.len())
            .filter(|&it| graph.nodes[it].is("astore") && webs.find(it) == web)
            .collect();
        let [store] = stores[..] else { return false };
        graph.nodes.iter().filter(|it| it.next.contains(&store)).all(|it| it.is("invokespecial"))
    }

    pub fn is_changed_by(self, node: usize, graph: &Graph) -> bool {
        graph.nodes[node].access().is_some_and(|it| it.writes)
            && operand_of(node, graph) == operand_of(self.load, graph)
    }

    /// Where the code goes on, if it closes the resource at `start`.
    pub fn after_closing(self, start: usize, graph: &Graph) -> Option<usize> {
        let copy = closing_at(start, graph)?;
        let is_same = [(copy.load, self.load), (copy.close, self.close)]
            .iter()
            .all(|it| operand_of(it.0, graph) == operand_of(it.1, graph));
        let is_handled_alike = graph.nodes[copy.close].region == graph.nodes[self.end].region;
        (is_same && is_handled_alike && copy.is_nullable == self.is_nullable).then_some(copy.end)
    }

    /// Leaves only the call of `close` in the handler.
    pub fn become_clause(self, graph: &mut Graph) {
        let region = graph.nodes[self.end].region;
        graph.nodes[self.load].region = region;
        graph.nodes[self.load].next[0] = self.close;
        let close = &mut graph.nodes[self.close];
        (close.region, close.next[0]) = (region, self.end);
        close.role = close.instruction().map_or(close.role, Role::Close);
    }
}
