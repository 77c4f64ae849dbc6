//! The names of the files for a class's methods and attributes.
//!
//! Barring collisions, a name depends on its method alone, so it is the same in every version.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::{HashSet, HashSetExt};

use crate::classfile::descriptor::split_name;
use crate::classfile::descriptor::{Element, FieldType, MethodDescriptor};
use crate::classfile::flags::ACC_BRIDGE;
use crate::classfile::mutf8::{self, Unit};
use crate::classfile::{Class, Member};
use crate::escape::is_control;
use crate::limits::NAME_LENGTH;
use crate::source::names::{Taken, cut, hash_suffix, push_percent};

/// The plain names, in lower case, that two or more pieces of a class would share.
pub type Collisions = BTreeSet<String>;

/// A piece's name without its extension, and the name and descriptor that its hash covers.
pub struct PlainName<'a> {
    stem: String,
    extension: &'static str,
    identity: [&'a [u8]; 2],
}

impl<'a> PlainName<'a> {
    pub fn of_method(class: &'a Class, method: &Member) -> Self {
        let (name, descriptor) = class.name_and_descriptor(method);
        let mut stem = String::with_capacity(64);
        match name {
            b"<init>" => stem.push_str("new"),
            b"<clinit>" => stem.push_str("static"),
            _ => push_escaped(&mut stem, name),
        }
        if let Some(descriptor) = MethodDescriptor::parse(descriptor) {
            descriptor.parameters().for_each(|parameter| push_type(&mut stem, ',', parameter));
            if method.access_flags & ACC_BRIDGE != 0 {
                push_type(&mut stem, '@', descriptor.result);
            }
        }
        Self { stem, extension: ".method", identity: [name, descriptor] }
    }

    pub fn of_attribute(name: &'a [u8]) -> Self {
        let mut stem = String::new();
        push_escaped(&mut stem, name);
        Self { stem, extension: ".attr", identity: [name, b""] }
    }

    /// Appends the name as a file system that ignores case would see it. Returns where it lies.
    fn push_folded(&self, out: &mut String) -> Range<usize> {
        let start = out.len();
        if self.stem.is_ascii() {
            out.push_str(&self.stem);
            out[start..].make_ascii_lowercase();
        } else {
            out.push_str(&self.stem.to_lowercase());
        }
        out.push_str(self.extension);
        start..out.len()
    }
}

/// The final names. `other_collisions` are those in the class that this one is compared with.
pub fn resolve(plain: Vec<PlainName>, other_collisions: &Collisions) -> (Vec<String>, Collisions) {
    let mut all_folded = String::with_capacity(48 * plain.len());
    let ranges: Vec<_> = plain.iter().map(|name| name.push_folded(&mut all_folded)).collect();
    let folded = ranges.iter().map(|range| &all_folded[range.clone()]);
    let mut seen = HashSet::with_capacity(plain.len());
    let collisions: Collisions =
        folded.clone().filter(|name| !seen.insert(*name)).map(str::to_owned).collect();
    let mut taken = Taken::default();
    let names =
        plain.into_iter().zip(folded).map(|(PlainName { stem, extension, identity }, folded)| {
            let collides = collisions.contains(folded) || other_collisions.contains(folded);
            if !collides && !stem.is_empty() && stem.len() + extension.len() <= NAME_LENGTH {
                return stem + extension;
            }
            // A plain name never has a `~`, so only these can still clash.
            let hashed = cut(&stem, &(hash_suffix(&identity.concat()) + extension));
            taken.claim(&hashed[..hashed.len() - extension.len()], extension)
        });
    (names.collect(), collisions)
}

fn push_type(stem: &mut String, separator: char, field_type: FieldType) {
    if stem.len() > NAME_LENGTH {
        return;
    }
    stem.push(separator);
    match field_type.element {
        Element::Primitive(primitive) => stem.push_str(primitive.name()),
        Element::Class(name) => {
            let (_, simple) = split_name(name);
            // Only a `$` between two names is a nesting: Scala's `Option$` keeps its own.
            let mut start = 0;
            for at in memchr::memchr_iter(b'$', simple) {
                if at > start
                    && simple[at - 1] != b'$'
                    && simple.get(at + 1).is_some_and(|&next| next != b'$')
                {
                    push_escaped(stem, &simple[start..at]);
                    stem.push('.');
                    start = at + 1;
                }
            }
            push_escaped(stem, &simple[start..]);
        }
    }
    stem.extend(std::iter::repeat_n('+', field_type.dimensions.min(NAME_LENGTH)));
}

fn push_escaped(stem: &mut String, name: &[u8]) {
    let is_safe =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '$');
    if name.len() <= NAME_LENGTH && name.iter().all(|&byte| is_safe(byte.into())) {
        return stem.extend(name.iter().map(|&byte| char::from(byte)));
    }
    for (unit, bytes) in mutf8::units(name).take(NAME_LENGTH) {
        match unit {
            Unit::Char('-') if !stem.is_empty() => stem.push('-'),
            Unit::Char(character)
                if is_safe(character) || !character.is_ascii() && !is_control(character) =>
            {
                stem.push(character)
            }
            Unit::Char(character) => {
                push_percent(stem, character.encode_utf8(&mut [0; 4]).as_bytes())
            }
            Unit::LoneSurrogate(_) | Unit::Invalid(_) => push_percent(stem, bytes),
        }
    }
}
