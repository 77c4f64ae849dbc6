//! `jarfs cat`: listings and files on standard output, made in parallel and printed in order.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::Outcome;
use super::arguments::Cat;
use crate::error::{Context, Result};
use crate::tree::{self, Class, ClassTree, Stat, Target, Tree};

/// A worker takes about this many bytes of classes at a time. Their text fits a processor's cache.
const BATCH_SIZE: u64 = 48 << 10;

/// With this much text waiting for a slow class or a slow reader, the workers wait too.
const MOST_WAITING: usize = 8 << 20;

/// Standard output with no buffer, since every write is large.
struct Output {
    file: File,
    outcome: Outcome,
}

impl Output {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).context("standard output")
    }

    fn report(&mut self, fault: &str) {
        log::error!("{}", fault.trim_end());
        self.outcome = Outcome::Flawed;
    }
}

pub fn run(arguments: &Cat) -> Result<Outcome> {
    let tree = ClassTree::open(arguments.source.clone(), &arguments.tree.options())?;
    let file = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    // A larger pipe means fewer switches between us and the reader. Anything else refuses.
    #[cfg(target_os = "linux")]
    let _ = nix::fcntl::fcntl(&file, nix::fcntl::FcntlArg::F_SETPIPE_SZ(1 << 20));
    let mut output = Output { file, outcome: Outcome::Whole };

    let everything = [String::new()];
    for path in if arguments.paths.is_empty() { &everything[..] } else { &arguments.paths } {
        match tree.resolve(path) {
            Ok(Some(Target::File(file))) => print_file(&tree, path, &file, &mut output)?,
            Ok(Some(Target::Class(class))) => {
                Batch::default().list(&tree, vec![Ok(class)]).print(&mut output)?
            }
            Ok(Some(Target::Directory(top))) => {
                print_classes(&tree, tree.classes_below(top), &mut output)?
            }
            Ok(None) => output.report(&format!(
                "{path}: no such class, package or file in {}",
                arguments.source.display()
            )),
            Err(error) => output.report(&format!("{path}: {error}")),
        }
    }
    // Freeing a large tree takes time that the end of the process does not.
    std::mem::forget(tree);
    Ok(output.outcome)
}

fn print_file(tree: &dyn Tree, path: &str, file: &Stat, output: &mut Output) -> Result<()> {
    for part in tree::parts(tree, file) {
        match part {
            Ok(bytes) => output.write(&bytes)?,
            Err(error) => {
                output.report(&format!("{path}: {error}"));
                break;
            }
        }
    }
    Ok(())
}

#[derive(Default)]
struct Batch {
    text: Vec<u8>,
    faults: Vec<String>,
}

impl Batch {
    fn list(&mut self, tree: &ClassTree, classes: Vec<Result<Class>>) -> &mut Self {
        self.text.clear();
        for class in classes {
            let fault = class.and_then(|class| tree.list_whole(&class, &mut self.text));
            self.faults.extend(fault.unwrap_or_else(|error| Some(error.to_string())));
        }
        self
    }

    fn print(&mut self, output: &mut Output) -> Result<()> {
        output.write(&self.text)?;
        self.faults.drain(..).for_each(|fault| output.report(&fault));
        Ok(())
    }
}

/// Batches that are done, until all before them have been printed.
struct Printer<'a> {
    done: BTreeMap<usize, Batch>,
    done_size: usize,
    next: usize,
    /// Taken by the worker that is printing.
    output: Option<&'a mut Output>,
    result: Result<()>,
    /// Printed batches, whose memory is used again.
    spare: Vec<Batch>,
}

impl Printer<'_> {
    /// Adds a batch, and prints all that are due unless another worker is at it.
    fn add(printer: &mut MutexGuard<Self>, number: usize, batch: Batch) {
        printer.done_size += batch.text.len();
        printer.done.insert(number, batch);
        let Some(output) = printer.output.take() else { return };
        while let next = printer.next
            && let Some(mut batch) = printer.done.remove(&next)
        {
            if printer.result.is_ok() {
                printer.result = MutexGuard::unlocked(printer, || batch.print(output));
            }
            printer.done_size -= batch.text.len();
            printer.next += 1;
            if batch.text.capacity() <= MOST_WAITING {
                printer.spare.push(batch);
            }
        }
        printer.output = Some(output);
    }
}

fn print_classes(
    tree: &ClassTree,
    classes: impl Iterator<Item = Result<Class>> + Send,
    output: &mut Output,
) -> Result<()> {
    let queue = Mutex::new((classes.fuse(), 0..));
    let take = || {
        let (classes, numbers) = &mut *queue.lock();
        let (mut batch, mut size) = (Vec::new(), 0);
        while size < BATCH_SIZE
            && let Some(class) = classes.next()
        {
            size += class.as_ref().map_or(0, Class::size).max(256);
            batch.push(class);
        }
        numbers.next().filter(|_| !batch.is_empty()).map(|number| (number, batch))
    };
    let (done, spare) = Default::default();
    let printer = Mutex::new(Printer {
        done,
        done_size: 0,
        next: 0,
        output: Some(output),
        result: Ok(()),
        spare,
    });
    let printed = Condvar::new();
    let work = || {
        let mut batch = Batch::default();
        while let Some((number, classes)) = take() {
            batch.list(tree, classes);
            let mut printer = printer.lock();
            Printer::add(&mut printer, number, batch);
            printed.notify_all();
            printed.wait_while(&mut printer, |printer| printer.done_size > MOST_WAITING);
            if printer.result.is_err() {
                return;
            }
            batch = printer.spare.pop().unwrap_or_default();
        }
    };
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(16);
    std::thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
    printer.into_inner().result
}
