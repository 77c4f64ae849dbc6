//! The commands and their options. A test keeps `man/jarfs.1` in step with them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, ValueHint};

use super::class_path_options::ClassPathOptions;
use super::system_options::SystemOption;
use crate::transform::Strip;
use crate::tree::Options;
use crate::view::{self, SourcesOption, VIEWS, View};

const EXAMPLES: &str = "\
Examples:
  jarfs mount app.jar mnt                    then ls, cat and grep -r in mnt
  jarfs mount --changes old.jar new.jar mnt  then diff -ru mnt/old mnt/new
  jarfs unmount mnt
  jarfs cat $JAVA_HOME java.util.HashMap     one class, with no mount
  jarfs mount --view java app.jar mnt        decompiled Java, for an editor or grep
  jarfs diff --view java old.jar new.jar     what changed, as Java
  jarfs export --view api app.jar api        the tree as real files

See jarfs(1) for the commands, and jarfs(5) for the tree and the listing.";

/// Browse, decompile, search and compare compiled Java
#[derive(Parser)]
#[command(name = "jarfs", version, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Mount jars, jmods, JDKs, directories or class files, read-only
    #[command(override_usage = "jarfs mount [OPTIONS] <SOURCE>... <MOUNTPOINT>")]
    #[command(after_help = "Example:\n  jarfs mount --sources $JAVA_HOME mnt")]
    Mount(Mount),
    /// Unmount, and end the server
    Unmount {
        /// Detach a busy mount now; the server ends with its last reader
        #[arg(short, long)]
        lazy: bool,
        /// Clear the mountpoint only if its server was killed
        #[arg(long)]
        dead: bool,
        /// Where the tree is mounted
        #[arg(value_hint = ValueHint::DirPath)]
        mountpoint: PathBuf,
    },
    /// Print classes, members or files, with no mount
    #[command(after_help = "Example:\n  jarfs cat --view java app.jar com.example.Main.run")]
    Cat(Cat),
    /// Print what changed between two versions, with no mount
    #[command(after_help = "Example:\n  jarfs diff --stat 'old/lib/*' 'new/lib/*'")]
    Diff(super::diff::Diff),
    /// Write the tree into a new or empty directory
    #[command(override_usage = "jarfs export [OPTIONS] <SOURCE>... <DIR>")]
    #[command(after_help = "Example:\n  jarfs export --changes old.jar new.jar out")]
    Export(Operands),
    /// Show which jar has a class, and which copy wins
    #[command(after_help = "Example:\n  jarfs which 'app.jar:lib/*' org.slf4j.Logger")]
    Which(super::which::Which),
    /// Show who calls, overrides, extends or otherwise uses a class or a member
    #[command(
        after_help = "Example:\n  jarfs refs --depth 3 'app.jar:lib/*' java.lang.System.exit"
    )]
    Refs(super::refs::Refs),
    /// Show what will fail to link, with the error that the JVM would throw
    #[command(after_help = "Example:\n  jarfs check app.jar --class-path 'lib/*'")]
    Check(super::check::Check),
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(args_override_self = true)]
pub struct Mount {
    #[command(flatten)]
    pub operands: Operands,
    /// Stay in the foreground, and log to the terminal
    #[arg(short, long)]
    pub foreground: bool,
    /// Log each request
    #[arg(short, long)]
    pub verbose: bool,
    /// Let other users read the mount
    #[arg(long)]
    pub allow_other: bool,
    /// Refuse to run executable resources
    #[arg(long)]
    pub noexec: bool,
    /// Options as mount(8) spells them: view=diff,flat,allow_other
    // `mount_helper` has split the lists, and turned our own options into those above.
    #[arg(short = 'o', value_name = "OPTION,...", value_parser = SystemOption::parse)]
    pub system: Vec<SystemOption>,
}

#[derive(Args)]
pub struct Cat {
    #[command(flatten)]
    pub tree: TreeOptions,
    /// A jar, jmod, zip, JDK home, directory or class file, a class path such as 'app.jar:lib/*', or @FILE
    pub source: PathBuf,
    /// A path in the tree, a dotted package, class or member, or a line of a stack trace [default: every class]
    #[arg(value_name = "PATH", value_hint = ValueHint::Other)]
    pub paths: Vec<String>,
}

#[derive(Args)]
pub struct Operands {
    #[command(flatten)]
    tree: TreeOptions,
    /// Show only what differs between two sources, OLD and NEW
    #[arg(long)]
    changes: bool,
    /// Jars, jmods, zips, JDK homes, directories, class files or class paths; last, a new or empty directory
    // One list, so that options may stand anywhere in it.
    #[arg(value_name = "SOURCE", required = true)]
    operands: Vec<PathBuf>,
}

#[derive(Args)]
pub struct TreeOptions {
    /// What a class shows [default: full; for a comparison, diff]
    #[arg(long, overrides_with = "view", value_parser = view_parser())]
    view: Option<&'static dyn View>,
    /// One .listing file per class, in place of its directory
    #[arg(long)]
    flat: bool,
    /// Show the whole class path as one package tree; the first jar wins
    #[arg(long)]
    merge: bool,
    /// Show multi-release jars as Java N loads them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    release: Option<u16>,
    /// Drop debug tables from the text and the regenerated class
    #[arg(long, value_name = "TABLE", value_delimiter = ',')]
    strip: Vec<Table>,
    /// Add details to the text, or files to the tree
    #[arg(long, value_name = "DETAIL", value_delimiter = ',')]
    show: Vec<Detail>,
    /// Attach Java sources: those beside each jar or JDK, or those in PATH
    #[arg(long, value_name = "PATH", require_equals = true)]
    sources: Option<Option<PathBuf>>,
    #[command(flatten)]
    pub class_path: ClassPathOptions,
    /// The most memory for decoded classes, as in 64M or 1G
    #[arg(long, value_name = "SIZE", default_value = "256M", value_parser = size)]
    cache_size: usize,
}

fn view_parser() -> impl TypedValueParser<Value = &'static dyn View> {
    let values = VIEWS.map(|view| PossibleValue::new(view.name()).help(view.description()));
    let by_name = |name: String| VIEWS.into_iter().find(|view| view.name() == name);
    PossibleValuesParser::new(values).try_map(move |name| by_name(name).ok_or("no such view"))
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Table {
    Lines,
    Locals,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Detail {
    /// Decompiled Java beside each method's listing
    Java,
    /// The original line of each decompiled statement
    Lines,
    /// The byte offset of each instruction
    Offsets,
    /// The constant pool of each class
    Pool,
    /// Who uses each class
    Refs,
    /// A ctags file at the top
    Tags,
}

fn size(text: &str) -> Result<usize, String> {
    let size = parse_size::Config::new().with_binary().parse_size(text).ok();
    size.and_then(|size| size.try_into().ok())
        .ok_or_else(|| "give a size such as 64M or 1G".to_owned())
}

impl TreeOptions {
    /// The options for a comparison, which has a default view of its own.
    pub fn options_for_changes(&self) -> Options {
        let mut options = Options { changes: true, ..self.options() };
        options.rendering.view = self.view.unwrap_or(view::DEFAULT_FOR_CHANGES);
        options
    }

    /// The names of the given options that only change what a tree shows.
    pub fn given_for_display(&self) -> impl Iterator<Item = &'static str> {
        let options = [
            ("--view", self.view.is_some()),
            ("--flat", self.flat),
            ("--merge", self.merge),
            ("--strip", !self.strip.is_empty()),
            ("--show", !self.show.is_empty()),
            ("--sources", self.sources.is_some()),
        ];
        options.into_iter().filter_map(|(name, is_given)| is_given.then_some(name))
    }

    pub fn options(&self) -> Options {
        let rendering = view::Options {
            view: self.view.unwrap_or(view::DEFAULT),
            flat: self.flat,
            strip: Strip {
                lines: self.strip.contains(&Table::Lines),
                locals: self.strip.contains(&Table::Locals),
            },
            offsets: self.show.contains(&Detail::Offsets),
            pool: self.show.contains(&Detail::Pool),
            refs: self.show.contains(&Detail::Refs),
            tags: self.show.contains(&Detail::Tags),
            java: self.show.contains(&Detail::Java),
            lines: self.show.contains(&Detail::Lines),
            sources: match &self.sources {
                None => SourcesOption::None,
                Some(None) => SourcesOption::Find,
                Some(Some(path)) => SourcesOption::At(super::made_absolute(path)),
            },
        };
        Options {
            rendering,
            changes: false,
            merge: self.merge,
            release: self.release,
            libraries: self.class_path.class_path.clone(),
            jdk: self.class_path.jdk_choice(),
            cache_size: self.cache_size.min(crate::memory::cap().map_or(usize::MAX, |cap| cap / 8)),
        }
    }
}

impl Operands {
    pub fn paths(&self) -> &[PathBuf] {
        &self.operands[..self.operands.len() - 1]
    }

    /// The mountpoint, or the directory of an export.
    pub fn target(&self) -> &Path {
        &self.operands[self.paths().len()]
    }

    pub fn options(&self) -> Options {
        if self.changes { self.tree.options_for_changes() } else { self.tree.options() }
    }
}

/// The whole command line, for completions and for checking the manual.
pub fn command() -> clap::Command {
    Arguments::command()
}

/// Exits with status 2 on a wrong call.
pub fn parse(arguments: Vec<OsString>) -> Command {
    let parsed = Arguments::parse_from(arguments).command;
    let (name, operands) = match &parsed {
        Command::Mount(mount) => ("mount", &mount.operands),
        Command::Export(operands) => ("export", operands),
        _ => return parsed,
    };
    let message = match operands.paths().len() {
        0 => "give a source, and then the directory",
        1 | 3.. if operands.changes => {
            "--changes takes two sources, OLD and NEW, and then the directory"
        }
        _ => return parsed,
    };
    let mut command = command().find_subcommand(name).expect("it was just parsed").clone();
    command.error(ErrorKind::WrongNumberOfValues, message).exit()
}
