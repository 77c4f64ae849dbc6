//! Names and comments that hold text from a class, which must stay text.

use std::borrow::Cow;
use std::fmt::Write;

use crate::classfile::mutf8::{self, Unit};

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "_" | "abstract"
            | "assert"
            | "boolean"
            | "break"
            | "byte"
            | "case"
            | "catch"
            | "char"
            | "class"
            | "const"
            | "continue"
            | "default"
            | "do"
            | "double"
            | "else"
            | "enum"
            | "extends"
            | "false"
            | "final"
            | "finally"
            | "float"
            | "for"
            | "goto"
            | "if"
            | "implements"
            | "import"
            | "instanceof"
            | "int"
            | "interface"
            | "long"
            | "native"
            | "new"
            | "null"
            | "package"
            | "private"
            | "protected"
            | "public"
            | "return"
            | "short"
            | "static"
            | "strictfp"
            | "super"
            | "switch"
            | "synchronized"
            | "this"
            | "throw"
            | "throws"
            | "transient"
            | "true"
            | "try"
            | "void"
            | "volatile"
            | "while"
    )
}

fn is_letter(character: char) -> bool {
    character.is_alphabetic() || matches!(character, '$' | '_')
}

/// The name as text, if it has only the ASCII characters of an identifier, and no digit comes first.
fn plain_text(name: &[u8]) -> Option<&str> {
    static IS_USUAL: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'$' | b'_');
            byte += 1;
        }
        table
    };
    let is_plain = name.iter().all(|&byte| IS_USUAL[usize::from(byte)]);
    if is_plain && !name.first()?.is_ascii_digit() { str::from_utf8(name).ok() } else { None }
}

/// The name itself if Java can spell it. If not, each character that it cannot have becomes `$` and
/// its number, and a keyword gets a `_` at its end.
pub fn identifier(name: &[u8]) -> Cow<'_, str> {
    if let Some(plain) = plain_text(name).filter(|it| !is_keyword(it)) {
        return plain.into();
    }
    let mut spelled = String::new();
    for (unit, _) in mutf8::units(name) {
        _ = match unit {
            Unit::Char(it) if is_letter(it) || it.is_ascii_digit() && !spelled.is_empty() => {
                spelled.write_char(it)
            }
            Unit::Char(it) => write!(spelled, "${:02x}", u32::from(it)),
            Unit::LoneSurrogate(it) => write!(spelled, "${it:x}"),
            Unit::Invalid(it) => write!(spelled, "$x{it:02x}"),
        };
    }
    while spelled.is_empty() || is_keyword(&spelled) {
        spelled.push('_');
    }
    spelled.into()
}

/// An internal name or a module's name, with dots.
pub fn qualified(name: &[u8]) -> String {
    let mut text = String::with_capacity(name.len());
    for part in name.split(|it| matches!(it, b'/' | b'.')) {
        text.extend((!text.is_empty()).then_some('.'));
        text += &identifier(part);
    }
    text
}

/// One line of text for a comment. Java reads `\u` escapes even there, unless the backslash is doubled.
pub fn comment(line: &str) -> String {
    line.replace('\\', "\\\\").replace("*/", "*\\/")
}

/// A comment with the real name, if that is not the one in the text.
pub fn note(name: &[u8], spelled: &str) -> String {
    if spelled.as_bytes() == name || mutf8::encode(spelled) == name {
        String::new()
    } else {
        format!(" /* {} */", comment(&crate::listing::spell_name(name)))
    }
}
