//! The options that `which` and `refs` share, and how a command prints an answer and exits.

use std::path::PathBuf;

use clap::Args;

use super::Outcome;
use super::class_path_options::JvmOptions;
use super::output::Output;
use crate::classpath::Resolver;
use crate::error::{Error, Result};
use crate::link::{Answer, Symbol};

#[derive(Args)]
pub struct Question {
    #[command(flatten)]
    pub jvm: JvmOptions,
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
        let resolver = self.jvm.open(std::slice::from_ref(&self.source));
        report(resolver.and_then(|resolver| answer(&resolver, &symbols)), |text| !text.is_empty())
    }
}

/// Prints an answer whose lines are bad news. The status is diff's: 1 if there are any, and 2 after
/// trouble.
pub fn report_findings(answer: Result<Answer>) -> Outcome {
    report(answer, str::is_empty)
}

fn report(answer: Result<Answer>, is_success: fn(&str) -> bool) -> Outcome {
    match answer.and_then(|answer| print(&answer).map(|()| answer)) {
        Ok(answer) if !answer.faults.is_empty() => Outcome::Trouble,
        Ok(answer) if is_success(&answer.text) => Outcome::Success,
        Ok(_) => Outcome::Failure,
        Err(error) => {
            log::error!("{error}");
            Outcome::Trouble
        }
    }
}

fn print(answer: &Answer) -> Result<()> {
    match Output::new()?.write(answer.text.as_bytes()) {
        Err(error) if !matches!(error.cause(), Error::BrokenPipe) => return Err(error),
        _ => {}
    }
    answer.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    answer.unknown.iter().chain(&answer.faults).for_each(|message| log::error!("{message}"));
    Ok(())
}
