//! The name of a variable for which the class file has none.

use super::spelling;
use crate::classfile::Primitive;
use crate::decompile::types::Type;

/// The last word of the name of a class, or a letter for a primitive type.
pub fn name_for(java_type: Type) -> String {
    let word = match java_type {
        Type::Primitive(Primitive::Boolean) => "flag".to_owned(),
        Type::Primitive(Primitive::Long) => "n".to_owned(),
        Type::Primitive(primitive) => primitive.name()[..1].to_owned(),
        Type::Array(Type::Primitive(primitive)) => format!("{}s", primitive.name()),
        Type::Array(component) if component.component().is_some() => "rows".to_owned(),
        Type::Array(component) => name_for(*component) + "s",
        Type::Class(class, _) if !class.is_anonymous() => {
            let name = spelling::identifier(class.simple_name());
            let is_start = |&at: &usize| name[at..].chars().nth(1).is_some_and(char::is_lowercase);
            let start =
                name.rmatch_indices(char::is_uppercase).map(|it| it.0).find(is_start).unwrap_or(0);
            name[start..]
                .trim_end_matches(|it: char| it.is_ascii_digit() || it == '$')
                .to_lowercase()
        }
        _ => "value".to_owned(),
    };
    let is_spellable = spelling::identifier(word.as_bytes()) == word
        && !matches!(&*word, "java" | "javax" | "com" | "org");
    if is_spellable {
        word
    } else if word == "class" {
        "type".to_owned()
    } else {
        "value".to_owned()
    }
}
