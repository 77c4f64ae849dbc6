//! `jarfs check`: what will fail to link.

use std::path::PathBuf;

use clap::Args;

use super::class_path_options::ClassPathOptions;
use super::{Outcome, question};
use crate::error::Result;
use crate::link::{self, Answer, Baseline};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    class_path: ClassPathOptions,
    /// Read multi-release jars as Java N loads them [default: as the JDK does]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    release: Option<u16>,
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

fn answer(Check { class_path, release, baseline, sources }: &Check) -> Result<Answer> {
    let baseline = baseline.as_deref().map(Baseline::read).transpose()?.unwrap_or_default();
    let resolver = class_path.open(sources, *release)?;
    let answer = link::check(&resolver, &baseline);
    // The process is about to end, which frees all the classes faster than dropping would.
    std::mem::forget(resolver);
    answer
}
