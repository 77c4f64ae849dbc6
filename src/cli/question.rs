//! The options that `which` and `refs` share, and how a command prints an answer and exits.

use std::path::PathBuf;

use clap::Args;

use super::Outcome;
use super::class_path_options::ClassPathOptions;
use super::output::Output;
use crate::classpath::Resolver;
use crate::error::{Error, Result};
use crate::link::{Answer, Symbol};

#[derive(Args)]
pub struct Question {
    #[command(flatten)]
    pub class_path: ClassPathOptions,
    /// Read multi-release jars as Java N loads them [default: as the JDK does]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    release: Option<u16>,
    /// A jar, JDK home or directory, a class path such as 'app.jar:lib/*', or @FILE
    source: PathBuf,
}

impl Question {
    /// The status is grep's: 1 if nothing was found, and 2 after trouble.
    pub fn ask(
        &self,
        symbols: &[String],
        answer: impl FnOnce(&Resolver, &[Symbol]) -> Result<Answer>,
    ) -> Outcome {
        let symbols: Vec<_> = symbols.iter().map(|text| Symbol::parse(text)).collect();
        let outcome = self
            .class_path
            .open(std::slice::from_ref(&self.source), self.release)
            .and_then(|resolver| {
                let answer = answer(&resolver, &symbols);
                // The process is about to end, which frees all the classes faster than dropping would.
                std::mem::forget(resolver);
                print(&answer?)
            });
        outcome.unwrap_or_else(trouble)
    }
}

/// Prints an answer whose lines are bad news. The status is diff's: 1 if there are any, and 2 after
/// trouble.
pub fn report_findings(answer: Result<Answer>) -> Outcome {
    match answer.and_then(|answer| print(&answer)).unwrap_or_else(trouble) {
        Outcome::Whole => Outcome::Flawed,
        Outcome::Flawed => Outcome::Whole,
        Outcome::Trouble => Outcome::Trouble,
    }
}

fn trouble(error: Error) -> Outcome {
    log::error!("{error}");
    Outcome::Trouble
}

fn print(answer: &Answer) -> Result<Outcome> {
    match Output::new()?.write(answer.text.as_bytes()) {
        Err(error) if !matches!(error.cause(), Error::BrokenPipe) => return Err(error),
        _ => {}
    }
    answer.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    answer.unknown.iter().chain(&answer.faults).for_each(|message| log::error!("{message}"));
    Ok(match answer {
        _ if !answer.faults.is_empty() => Outcome::Trouble,
        _ if answer.text.is_empty() => Outcome::Flawed,
        _ => Outcome::Whole,
    })
}
