//! Tells from its text which of several source files a class was compiled from.

use std::collections::HashSet;

use crate::classfile::attribute::Attributes;
use crate::classfile::flags::ACC_SYNTHETIC;
use crate::classfile::pool::Constant;
use crate::classfile::{Class, Member, mutf8};

/// A method's name stands on its first line of code, or at most this many lines above it.
const LINES_OF_SIGNATURE: usize = 4;

/// Counts the things in the class that the text bears out: its name, each method's name near its
/// first line, each line that has code, and each string and number.
pub fn score(class: &Class, source: &[u8]) -> usize {
    let text = String::from_utf8_lossy(source).replace("\r\n", "\n");
    let lines: Vec<_> = text.split(['\n', '\r']).map(str::trim).collect();
    let words: HashSet<_> = words_in(&text).collect();
    let name = mutf8::to_string_lossy(class.name());
    let simple_names = name.rsplit('/').next().unwrap_or_default().split('$');
    let constants = class.pool.constants.iter().filter(|constant| match **constant {
        Constant::String { string } => {
            let string = mutf8::to_string_lossy(class.pool.utf8(string));
            words_in(&string).all(|word| words.contains(word))
        }
        Constant::Integer { value } => words.contains(value.to_string().as_str()),
        _ => false,
    });
    let methods = class.methods.iter().map(|method| method_score(class, method, &lines));
    simple_names.filter(|name| words.contains(name)).count()
        + constants.count()
        + methods.sum::<usize>()
}

fn words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

fn method_score(class: &Class, method: &Member, lines: &[&str]) -> usize {
    let numbers: Vec<_> = (method.attributes.code().iter().flat_map(|code| code.lines()))
        .map(usize::from)
        .filter(|number| (1..=lines.len()).contains(number))
        .collect();
    let is_code = |line: &str| {
        !line.is_empty()
            && !["//", "/*", "*", "import ", "package "].iter().any(|start| line.starts_with(start))
    };
    let name = mutf8::to_string_lossy(class.pool.utf8(method.name));
    let is_named_there = method.access_flags & ACC_SYNTHETIC == 0
        && numbers.iter().min().is_some_and(|&first| {
            let signature = &lines[first.saturating_sub(1 + LINES_OF_SIGNATURE)..first];
            signature.iter().any(|line| words_in(line).any(|word| word == name))
        });
    usize::from(is_named_there)
        + numbers.iter().filter(|&&number| is_code(lines[number - 1])).count()
}
