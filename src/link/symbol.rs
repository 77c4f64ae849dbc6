//! The ways in which a user can spell a class or a member.

use crate::classfile::mutf8;

const ESCAPES: [(&str, u8); 7] = [
    ("\\n", b'\n'),
    ("\\r", b'\r'),
    ("\\t", b'\t'),
    ("\\b", 8),
    ("\\f", 12),
    ("\\\\", b'\\'),
    ("\\\"", b'"'),
];

/// A symbol as it was typed. Dots do not tell a package from a class or a member, so it can have
/// several readings.
pub struct Symbol {
    pub text: String,
    /// The likeliest comes first.
    pub readings: Vec<Reading>,
    /// What a line of a stack trace says in its parentheses.
    pub position: Option<Position>,
}

/// The names are in modified UTF-8, and that of the class is an internal name.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub class: Vec<u8>,
    pub member: Option<Vec<u8>>,
    pub descriptor: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    Line(u16),
    Native,
    Unknown,
}

impl Symbol {
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let (name, descriptor, position) = match text.find([':', '(']).map(|at| text.split_at(at)) {
            Some((name, rest)) => match rest.strip_prefix(':') {
                Some(descriptor) => (name, Some(descriptor), None),
                None => (name, None, Some(position_in(&rest[1..]))),
            },
            None => (text.trim_suffix(".class"), None, None),
        };
        let name = match position {
            Some(_) => name.split_whitespace().next_back().unwrap_or_default(),
            None => name,
        };
        let dotted = without_module(name).replace('/', ".");
        let readings_of = |class: &str, member: Option<&str>| -> Vec<Reading> {
            let reading = |class: String| Reading {
                class: unescape(&class),
                member: member.map(unescape),
                descriptor: descriptor.map(unescape),
            };
            internal_names(class).into_iter().map(reading).collect()
        };
        let readings = match dotted.split_once('#').or_else(|| dotted.rsplit_once('.')) {
            None if descriptor.is_some() || position.is_some() => Vec::new(),
            None => readings_of(&dotted, None),
            Some((class, last))
                if descriptor.is_some() || position.is_some() || dotted.contains('#') =>
            {
                readings_of(class, Some(last))
            }
            Some((class, last)) => {
                let (as_class, as_member) =
                    (readings_of(&dotted, None), readings_of(class, Some(last)));
                let is_likely_member =
                    !is_capitalized(last) && class.split('.').any(is_capitalized);
                if is_likely_member { [as_member, as_class] } else { [as_class, as_member] }
                    .concat()
            }
        };
        Self { text: text.to_owned(), readings, position }
    }
}

/// `inside` starts after the parenthesis. A logger may have added more after the closing one.
fn position_in(inside: &str) -> Position {
    let inside = inside.split(')').next().unwrap_or_default();
    match inside.rsplit_once(':').and_then(|(_, line)| line.parse().ok()) {
        Some(line) => Position::Line(line),
        None if inside == "Native Method" => Position::Native,
        None => Position::Unknown,
    }
}

/// Drops `java.base/`, `app//` or `loader/module@1.0/`, but leaves `java/util/Map.get` whole.
fn without_module(name: &str) -> &str {
    let Some((prefix, rest)) = name.rsplit_once('/') else { return name };
    let starts_with_package = rest.contains('.') && !is_capitalized(rest);
    let is_module = prefix.contains(['.', '@']) || prefix.ends_with('/') || starts_with_package;
    if is_module { rest } else { name }
}

fn is_capitalized(part: &str) -> bool {
    part.starts_with(char::is_uppercase)
}

/// Each way to divide the parts into a package and nested classes. By convention the first
/// capitalized part is the outermost class.
fn internal_names(dotted: &str) -> Vec<String> {
    let parts: Vec<_> = dotted.split('.').collect();
    let usual = parts.iter().position(|part| is_capitalized(part)).unwrap_or(parts.len() - 1);
    let others = (0..parts.len()).rev().filter(|&outermost| outermost != usual);
    let name = |outermost: usize| {
        [&parts[..outermost], &[&parts[outermost..].join("$")]].concat().join("/")
    };
    std::iter::once(usual).chain(others).map(name).collect()
}

/// From text with the escapes of a listing to modified UTF-8.
fn unescape(mut text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(first) = text.chars().next() {
        let hex = |prefix: &str, digits: usize| {
            u16::from_str_radix(text.strip_prefix(prefix)?.get(..digits)?, 16).ok()
        };
        let length = if let Some(unit) = hex("\\u", 4) {
            mutf8::push_code_unit(&mut bytes, unit);
            6
        } else if let Some(byte) = hex("\\x", 2) {
            bytes.push(byte as u8);
            4
        } else if let Some((_, byte)) = ESCAPES.iter().find(|(escape, _)| text.starts_with(escape))
        {
            bytes.push(*byte);
            2
        } else {
            bytes.extend(mutf8::encode(&text[..first.len_utf8()]));
            first.len_utf8()
        };
        text = &text[length..];
    }
    bytes
}
