//! `jarfs check`: what will fail to link.

use std::path::PathBuf;

use clap::Args;

use super::class_path_options::JvmOptions;
use super::{Outcome, question};
use crate::error::Result;
use crate::link::{self, Answer, Baseline};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    jvm: JvmOptions,
    /// An earlier output of this command; report only what is new
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// A jar, JDK home or directory, a class path such as 'app.jar:lib/*', or @FILE
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,
}

pub fn run(arguments: &Check) -> Outcome {
    question::report_findings(answer(arguments))
}

fn answer(Check { jvm, baseline, sources }: &Check) -> Result<Answer> {
    let baseline = baseline.as_deref().map(Baseline::read).transpose()?.unwrap_or_default();
    let resolver = jvm.open(sources)?;
    link::check(&resolver, &baseline)
}
