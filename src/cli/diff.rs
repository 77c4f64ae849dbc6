//! `jarfs diff`: what changed between two sources, with no mount.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::arguments::TreeOptions;
use super::output::Output;
use super::{Outcome, breaking, messages, question};
use crate::error::{Error, Result};
use crate::link::Answer;
use crate::source::host::HostOptions;
use crate::source::names;
use crate::tree::{Appearance, Inputs, Purpose, Selection};

#[derive(Args)]
pub struct Diff {
    #[command(flatten)]
    tree: TreeOptions,
    /// Print only a line for each file that differs
    #[arg(long, group = "form")]
    summary: bool,
    /// Print only a line for each archive or module that differs
    #[arg(long, group = "form")]
    stat: bool,
    /// Print only the changes that can make code compiled against OLD fail on NEW
    #[arg(long, group = "form")]
    breaking: bool,
    /// A jar, JDK home or directory, a class path such as 'app.jar:lib/*', or @FILE
    old: PathBuf,
    /// The same, in its new version
    new: PathBuf,
    /// Compare only this path in the tree, or this dotted package, class or method
    #[arg(value_name = "PATH", value_hint = ValueHint::Other)]
    paths: Vec<String>,
}

/// The status is that of `diff`: 1 if anything differs, and 2 after trouble.
pub fn run(arguments: &Diff) -> Outcome {
    if arguments.breaking {
        return question::report_findings(breaking_changes(arguments));
    }
    match print_differences(arguments) {
        Ok(outcome) => outcome,
        // There was a difference to print, and the reader has seen enough of it.
        Err(error) if matches!(error.cause(), Error::BrokenPipe) => Outcome::Failure,
        Err(error) => {
            log::error!("{error}");
            Outcome::Trouble
        }
    }
}

fn breaking_changes(Diff { tree, old, new, paths, .. }: &Diff) -> Result<Answer> {
    for name in tree.given_for_display() {
        log::warn!("{name} has no effect with --breaking, which compares two class paths");
    }
    let selection = Selection::new(paths);
    let mut answer =
        breaking::answer([old, new], &tree.class_path, tree.options().release, &selection)?;
    answer.faults.extend(selection.unmatched());
    Ok(answer)
}

fn print_differences(arguments: &Diff) -> Result<Outcome> {
    super::start_workers()?;
    let sides = [arguments.old.clone(), arguments.new.clone()];
    let inputs =
        Inputs::open(&sides, arguments.tree.options_for_changes(), HostOptions::default())?;
    inputs.warn_if_no_name_is_resolved();
    let (selection, progress) = (Selection::new(&arguments.paths), messages::comparing(true));
    let purpose = if arguments.summary || arguments.stat {
        Purpose::Names
    } else {
        Purpose::Patch(appearance())
    };
    let changes = inputs.changes(&selection, purpose, &|| progress.inc(1))?;
    drop(progress);

    let (mut output, mut faults) = (Output::new()?, BTreeSet::from_iter(changes.faults.clone()));
    if let Purpose::Patch(appearance) = purpose {
        faults.extend(changes.write_patch(appearance, |text| output.write(text))?);
    } else if arguments.stat {
        output.write(changes.statistics(&sides.map(stem_of))?.as_bytes())?;
    } else {
        output.write(changes.summary().as_bytes())?;
    }
    faults.extend(selection.unmatched());
    faults.iter().for_each(|fault| log::error!("{fault}"));
    let is_same = changes.summary().is_empty();
    // The process is about to end, which frees two large trees faster than dropping them would.
    std::mem::forget((changes, inputs));
    Ok(match (faults.is_empty(), is_same) {
        (false, _) => Outcome::Trouble,
        (true, true) => Outcome::Success,
        (true, false) => Outcome::Failure,
    })
}

fn appearance() -> Appearance {
    let is_terminal = io::stdout().is_terminal();
    let is_colour_wanted = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    Appearance { is_terminal, has_colour: is_terminal && is_colour_wanted }
}

/// The name of a jar without its extension, in which `--stat` looks for a version.
fn stem_of(source: PathBuf) -> String {
    let name =
        source.file_name().filter(|_| source.is_file()).unwrap_or_default().to_string_lossy();
    names::split_extension(&name).0.to_owned()
}
