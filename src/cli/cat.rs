//! `jarfs cat`: listings and files on standard output, rendered in parallel and printed in order.

use std::path::Path;
use std::sync::Arc;

use super::Outcome;
use super::arguments::Cat;
use super::output::Output;
use crate::error::{Result, catch_panic};
use crate::escape::one_line;
use crate::link::Symbol;
use crate::parallel::map_in_order;
use crate::source::host::HostOptions;
use crate::source::{Located, Location};
use crate::tree::{self, ClassTree, Inputs, Meant, Stat, Target, Tree, TreeWithTags};
use crate::view::{Appended, PieceKind, RenderedClass};

/// A worker takes about this many bytes of classes at a time. Their text fits a processor's cache.
const BATCH_SIZE: u64 = 48 << 10;

pub fn run(arguments: &Cat) -> Result<Outcome> {
    let sources = std::slice::from_ref(&arguments.source);
    let inputs = Inputs::open(sources, arguments.tree.options(), HostOptions::default())?;
    let tree = Arc::new(inputs.class_tree()?);
    // Starting threads would slow down the printing of one class, so it waits until they are needed.
    if tree.resolves_in_parallel() {
        super::start_workers()?;
    }
    let tags = tree.renderer.options.tags.then(|| TreeWithTags::new(Arc::clone(&tree)));
    let mut printer = Printer {
        tree: &tree,
        tags,
        output: Output::new()?,
        has_looked_up_symbol: false,
        has_printed_tags: false,
    };
    let everything = [String::new()];
    for path in if arguments.paths.is_empty() { &everything[..] } else { &arguments.paths } {
        printer.print(path, &arguments.source)?;
    }
    if !printer.has_looked_up_symbol {
        inputs.warn_if_no_name_is_resolved();
    }
    if printer.tags.is_some() && !printer.has_printed_tags {
        log::warn!("--show tags has no effect in cat, unless the file tags is a PATH");
    }
    inputs.fallbacks.warn();
    let outcome = printer.output.outcome();
    // The process is about to end, which frees a large tree faster than dropping it would.
    std::mem::forget(tree);
    Ok(outcome)
}

struct Printer<'a> {
    tree: &'a ClassTree,
    tags: Option<TreeWithTags>,
    output: Output,
    /// These two tell at the end whether an option was given in vain.
    has_looked_up_symbol: bool,
    has_printed_tags: bool,
}

impl Printer<'_> {
    /// Fails only if the output does, or if no thread can start.
    fn print(&mut self, path: &str, source: &Path) -> Result<()> {
        let Self { tree, output, .. } = self;
        if let Some(tags) = &self.tags
            && tags.is_named(path)?
            && let Some(file) = tags.lookup(tags.root(), path)?
        {
            self.has_printed_tags = true;
            return print_file(tags, path, &file, output);
        }
        let targets = match tree.resolve(path) {
            Ok(targets) if targets.is_empty() => return self.print_symbol(path, source),
            Ok(targets) => targets,
            Err(error) => {
                output.report(error.with_context(path));
                Vec::new()
            }
        };
        let mut heading = String::new();
        targets.into_iter().try_for_each(|target| match target {
            Target::File(file) => print_file(*tree, path, &file, output),
            Target::Class(class) => Batch::render(tree, vec![Ok(class)]).print(None, output),
            Target::Rendered(class) => print_rendered(&class, output),
            Target::Directory(top) => print_classes(tree, &top, &mut heading, output),
        })
    }

    fn print_symbol(&mut self, text: &str, source: &Path) -> Result<()> {
        self.has_looked_up_symbol = true;
        let (symbol, output) = (Symbol::parse(text), &mut self.output);
        match self.tree.meant_by(&symbol) {
            Ok(Some(Meant::Class(class))) => {
                Batch::render(self.tree, vec![Ok(class)]).print(None, output)?
            }
            Ok(Some(Meant::Members(texts))) => {
                for (position, text) in texts.into_iter().enumerate() {
                    match text {
                        Ok(text) if position == 0 => output.write(&text)?,
                        Ok(text) => output.write(&[b"\n", &text[..]].concat())?,
                        Err(error) => output.report(error),
                    }
                }
            }
            Ok(None) => output.report(format_args!(
                "{text}: no such class, package or file in {}",
                source.display()
            )),
            Err(error) => output.report(error),
        }
        Ok(())
    }
}

fn print_file(tree: &dyn Tree, path: &str, file: &Stat, output: &mut Output) -> Result<()> {
    for chunk in tree::chunks(tree, file) {
        match chunk {
            Ok(bytes) => output.write(&bytes)?,
            Err(error) => {
                output.report(error.with_context(path));
                break;
            }
        }
    }
    Ok(())
}

fn print_rendered(class: &RenderedClass, output: &mut Output) -> Result<()> {
    let mut pieces = Vec::from_iter(&class.pieces);
    pieces.sort_by_key(|piece| piece.range.start);
    for piece in pieces {
        let bytes = class.content(piece);
        match piece.kind {
            PieceKind::Rendered => output.write(bytes)?,
            PieceKind::Error => output.report(String::from_utf8_lossy(bytes).trim_end()),
            PieceKind::Original => {}
        }
    }
    Ok(())
}

fn print_classes(
    tree: &ClassTree,
    top: &Arc<Location>,
    heading: &mut String,
    output: &mut Output,
) -> Result<()> {
    super::start_workers()?;
    let mut classes = top.classes(&tree.store.untracked());
    let batches = std::iter::from_fn(|| {
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < BATCH_SIZE
            && let Some(class) = classes.next()
        {
            let file = class.as_ref().ok().and_then(|class| class.named.entry.file());
            size += file.map_or(0, |file| file.size()).max(256);
            batch.push(class);
        }
        (!batch.is_empty()).then_some(batch)
    });
    map_in_order(
        batches,
        |classes| Batch::render(tree, classes),
        |batch| batch.print(Some(heading), output),
    )
}

/// The text of several classes, and the messages about those that have faults.
struct Batch {
    text: Vec<u8>,
    /// The classes' headings, each with the place in the text where its class starts.
    headings: Vec<(usize, String)>,
    faults: Vec<String>,
}

impl Batch {
    fn render(tree: &ClassTree, classes: Vec<Result<Located>>) -> Self {
        let (headings, faults) = Default::default();
        let mut batch =
            Self { text: Vec::with_capacity(8 * BATCH_SIZE as usize), headings, faults };
        let observer = tree.store.untracked();
        for class in classes {
            let start = batch.text.len();
            let appended = class.and_then(|class| {
                let append = || tree.renderer.append_whole(&mut batch.text, &class, &observer);
                catch_panic(append).map_err(|error| error.with_context(class.path()))
            });
            match appended {
                Ok(Appended { heading, error }) => {
                    batch.headings.extend(heading.map(|heading| (start, heading)));
                    batch.faults.extend(error);
                }
                Err(error) => batch.faults.push(error.to_string()),
            }
        }
        batch
    }

    /// `current` is the heading that was printed last. If it is `None`, no headings are printed.
    fn print(self, mut current: Option<&mut String>, output: &mut Output) -> Result<()> {
        let mut printed = 0;
        for (start, heading) in self.headings {
            if let Some(current) = current.as_mut().filter(|current| ***current != heading) {
                output.write(&self.text[std::mem::replace(&mut printed, start)..start])?;
                output.write(format!("// in ./{}\n", one_line(&heading)).as_bytes())?;
                **current = heading;
            }
        }
        output.write(&self.text[printed..])?;
        self.faults.iter().for_each(|fault| output.report(fault.trim_end()));
        Ok(())
    }
}
