//! What a question about a class path comes to.

use std::collections::BTreeSet;

#[derive(Default)]
pub struct Answer {
    /// Lines of tab-separated columns.
    pub text: String,
    /// For each symbol that gave no line because it is unknown, what was looked for and where.
    pub unknown: Vec<String>,
    pub warnings: Vec<String>,
    /// What could not be read. The text has all the rest.
    pub faults: BTreeSet<String>,
}

impl Answer {
    /// The columns must have been escaped.
    pub fn add_line(&mut self, columns: &[&str]) {
        for (position, column) in columns.iter().enumerate() {
            self.text.extend((position > 0).then_some('\t'));
            self.text += column;
        }
        self.text.push('\n');
    }
}
