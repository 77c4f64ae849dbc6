//! `jarfs which`: the roots that have a class, and the one that wins.

use clap::{Args, ValueHint};

use super::Outcome;
use super::question::Question;
use crate::link;

#[derive(Args)]
pub struct Which {
    #[command(flatten)]
    question: Question,
    /// A class, a member or a line of a stack trace [default: every class in more than one root]
    #[arg(value_name = "CLASS", value_hint = ValueHint::Other)]
    symbols: Vec<String>,
}

pub fn run(Which { question, symbols }: &Which) -> Outcome {
    if symbols.is_empty() && question.jvm.has_libraries() {
        log::warn!(
            "--class-path has no effect without a CLASS: libraries are not searched for duplicates"
        );
    }
    question.ask(symbols, link::which)
}
