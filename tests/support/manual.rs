//! Runs the commands that the manual shows.

use super::{PROJECT, Scratch};

/// The fenced blocks of a page that are marked as `language`.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{PROJECT}/{page}")).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
    fenced.filter(|(info, _)| *info == language).map(|(_, body)| body.to_owned()).collect()
}

/// Runs a `console` block after `setup`, and checks that it prints what the block shows.
pub fn replay(scratch: &Scratch, setup: &str, block: &str) {
    let (commands, shown): (Vec<_>, Vec<_>) =
        block.lines().partition(|line| line.starts_with("$ "));
    let script: Vec<_> = commands.iter().map(|line| &line[2..]).collect();
    // As at a prompt: `diff` and `grep` report by their status, and `head` closes its pipe.
    let ran =
        scratch.run(&format!("{setup}\nset +e +o pipefail\nexec 2>&1\n{}", script.join("\n")));
    assert_eq!(ran.out.lines().collect::<Vec<_>>(), shown, "in this block:\n{block}\n{}", ran.err);
}
