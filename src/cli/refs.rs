//! `jarfs refs`: who uses a class or a member.

use clap::{Args, ValueHint};

use super::Outcome;
use super::question::Question;
use crate::link;

#[derive(Args)]
pub struct Refs {
    #[command(flatten)]
    question: Question,
    /// Add the callers of the callers, N levels deep in all
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..))]
    depth: u16,
    /// A class, a member or a line of a stack trace
    #[arg(value_name = "SYMBOL", required = true, value_hint = ValueHint::Other)]
    symbols: Vec<String>,
}

pub fn run(Refs { question, depth, symbols }: &Refs) -> Outcome {
    question.ask(symbols, |resolver, symbols| link::refs(resolver, symbols, usize::from(*depth)))
}
