//! Nests the ordered blocks into statements, from the outside in. Each body is a range of blocks that
//! is entered only at its start. A jump that no loop or `switch` provides for leaves a labelled block.

mod choices;
mod loops;
mod tries;

use std::ops::Range;

use foldhash::HashMap;

use super::Task;
use super::blocks::Blocks;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::limits;

/// A range of blocks, and where control goes when it runs off its end.
#[derive(Clone, Copy)]
struct Span {
    end: usize,
    follow: usize,
}

impl Span {
    /// Where control goes after a statement of this span that ends before `position`.
    fn after(self, position: usize) -> usize {
        if position < self.end { position } else { self.follow }
    }
}

/// An enclosing loop or `switch`.
struct Breakable {
    label: Label,
    start: Option<usize>,
    follow: usize,
}

struct Nester<'a, 't> {
    task: &'t Task<'a, 't>,
    blocks: Blocks<'a>,
    /// For each block, the first and the last of the blocks that jump or throw to it.
    entries: Vec<(usize, usize)>,
    /// For each block that starts a loop which is not open yet, the least end of the loop. Else 0.
    loop_ends: Vec<usize>,
    is_handler: Vec<bool>,
    /// By their targets, the first block of the jumps that wait for a labelled block.
    waiting: HashMap<usize, usize>,
    breakables: Vec<Breakable>,
    try_depth: usize,
    /// For each `finally` clause that is open, a position past all blocks that stands for its end.
    clause_ends: Vec<usize>,
    depth: usize,
}

pub fn nest<'a>(blocks: Blocks<'a>, task: &Task<'a, '_>) -> Result<Body<'a>> {
    let count = blocks.all.len();
    let (mut entries, mut loop_ends, mut is_handler) =
        (vec![(usize::MAX, 0); count], vec![0; count], vec![false; count]);
    for block in 0..count {
        blocks.handlers(block).for_each(|handler| is_handler[handler] = true);
        for target in blocks.targets(block) {
            entries[target] = (entries[target].0.min(block), block);
            if target <= block {
                loop_ends[target] = block + 1;
            }
        }
    }
    for start in (0..count).rev() {
        let mut inner = start + 1;
        while inner < loop_ends[start] {
            inner = loop_ends[inner].max(inner + 1);
            loop_ends[start] = loop_ends[start].max(inner);
        }
    }
    let (waiting, breakables, clause_ends) = Default::default();
    let mut nester = Nester {
        task,
        blocks,
        entries,
        loop_ends,
        is_handler,
        waiting,
        breakables,
        try_depth: 0,
        clause_ends,
        depth: 0,
    };
    nester.body(0, Span { end: count, follow: count })
}

impl<'a> Nester<'a, '_> {
    /// The labels of blocks are the positions after them. These come past all of those. The
    /// `rank` tells apart the `switch` and the loops that start at one block.
    fn label(&self, block: usize, rank: usize) -> Label {
        Label(self.blocks.all.len() * (3 + rank) + block)
    }

    /// The first block of the range that can be entered from before `start`.
    fn first_open(&self, range: Range<usize>, start: usize) -> Result<usize> {
        let found = range.clone().find(|&block| self.entries[block].0 < start).unwrap_or(range.end);
        self.task.budget.charge(found.saturating_sub(range.start) / 8).map(|()| found)
    }

    fn body(&mut self, start: usize, span: Span) -> Result<Body<'a>> {
        self.depth += 1;
        if self.depth > limits::JAVA_DEPTH {
            return Err(Failure::TooDeep);
        }
        // Each block at which a statement of this body starts, with the position of that statement.
        let (mut body, mut starts, mut block) = (Vec::new(), Vec::<(usize, usize)>::new(), start);
        while block < span.end {
            if block > start
                && let Some(first) = self.waiting.remove(&block)
            {
                starts.truncate(starts.partition_point(|it| it.0 <= first));
                let inside = body.split_off(starts.last().map_or(0, |it| it.1));
                body.push(Statement::new(Form::Labelled(Label(block)), []).with_bodies([inside]));
            }
            let try_end = self.try_end(block, span)?;
            if try_end.is_none() && self.loop_ends[block] == 0 {
                // Only the last statement of a block can jump, so a label need not enclose the others.
                let statements = &mut self.blocks.all[block].statements;
                let choice = statements.pop_if(|last| last.is_choice());
                body.append(&mut std::mem::replace(statements, Vec::from_iter(choice)));
            }
            starts.push((block, body.len()));
            // A `catch` that leads back here must be inside the loop.
            let loop_may_end = try_end.filter(|_| !self.is_handler[block]).unwrap_or(0);
            block = match try_end {
                _ if self.loop_ends[block] > loop_may_end => {
                    self.add_loop(block, span, &mut body)?
                }
                Some(end) => self.add_try(block, end, span, &mut body)?,
                None => self.add_block(block, span, &mut body)?,
            };
        }
        self.depth -= 1;
        Ok(body)
    }

    /// A body at whose end no statement of any other starts, so that it must hold the label itself.
    fn closed_body(&mut self, start: usize, span: Span) -> Result<Body<'a>> {
        let body = self.body(start, span)?;
        Ok(match self.waiting.remove(&span.follow) {
            Some(_) => {
                vec![Statement::new(Form::Labelled(Label(span.follow)), []).with_bodies([body])]
            }
            None => body,
        })
    }

    fn breaking_to(&self, target: usize) -> Option<Form<'a>> {
        self.breakables.iter().rev().find_map(|it| match it.start == Some(target) {
            true => Some(Form::Continue(it.label)),
            false => (it.follow == target).then_some(Form::Break(it.label)),
        })
    }

    /// The statement that goes to `target`, or none if control goes there anyway.
    fn jump(&mut self, from: usize, target: usize, next: Option<usize>) -> Body<'a> {
        if next == Some(target) {
            return Vec::new();
        }
        let form = self.breaking_to(target).unwrap_or_else(|| {
            self.waiting
                .entry(target)
                .and_modify(|first| *first = from.min(*first))
                .or_insert(from);
            Form::Break(Label(target))
        });
        // A test that jumps by itself had no statement for that.
        let line =
            Some(&self.blocks.all[from]).filter(|it| it.successors.len() == 1).map(|it| it.line);
        vec![Statement { line: line.unwrap_or_default(), ..Statement::new(form, []) }]
    }

    /// Adds the statement with which a block ends, and returns the block after that statement.
    fn add_block(&mut self, block: usize, span: Span, body: &mut Body<'a>) -> Result<usize> {
        let choice = self.blocks.all[block].statements.pop();
        let own = &self.blocks.all[block];
        let target = if own.ends_finally {
            Some(*self.clause_ends.last().ok_or(Failure::ScatteredFinally)?)
        } else {
            own.successors.first().copied()
        };
        match choice {
            Some(Statement { form: Form::Switch(_, labels), expressions, .. }) => {
                self.add_switch(block, labels, expressions, span, body)
            }
            Some(choice) => self.add_if(block, choice, span, body),
            None => {
                body.extend(
                    target
                        .into_iter()
                        .flat_map(|it| self.jump(block, it, Some(span.after(block + 1)))),
                );
                Ok(block + 1)
            }
        }
    }
}
