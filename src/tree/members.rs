//! Finds what a symbol of `cat` stands for: a class, members, or the method of a stack trace's line.

use std::collections::HashSet;
use std::sync::Arc;

use super::class_tree::ClassTree;
use crate::classfile::mutf8;
use crate::classpath::{DeclaredClass, DeclaredMember, Failure, Origin};
use crate::error::{Error, Result};
use crate::link::{Meaning, Symbol};
use crate::listing::{spell_class, spell_member};
use crate::source::Located;

pub enum Meant {
    Class(Located),
    /// The text of each member, or why there is none.
    Members(Vec<Result<Vec<u8>>>),
}

enum Text {
    Found(Vec<u8>),
    /// The view has none for the member of this symbol.
    Absent(String),
    Failed(Error),
}

impl ClassTree {
    /// `None` if the symbol names no class. If the class is there but not the member, the error says so.
    pub fn meant_by(&self, symbol: &Symbol) -> Result<Option<Meant>> {
        let (linked, observer) = (&self.renderer.linked, self.store.untracked());
        // What a class of the sources declares itself must not depend on the installed JDK.
        let meaning = match symbol.resolve(&linked.resolver_of_sources(&observer)?)? {
            Meaning::Members(reading, members)
                if members.iter().any(|member| member.class.name() == reading.class) =>
            {
                Meaning::Members(reading, members)
            }
            class @ Meaning::Class(_) => class,
            _ => {
                let resolver = &linked.current(&observer)?.resolver;
                if symbol.readings.iter().all(|reading| {
                    matches!(resolver.class(&reading.class), Err(Failure::MissingClass(_)))
                }) {
                    return Ok(None);
                }
                symbol.resolve(resolver)?
            }
        };
        let meant = match meaning {
            Meaning::Unknown(message) => Err(Error::Refused(message)),
            Meaning::Class(class) => self
                .locate(&class, spell_class(class.name()))
                .and_then(|class| self.renderer.shown_with(class, &observer))
                .map(Meant::Class),
            Meaning::Members(_, mut members) => {
                let is_shown =
                    |member: &DeclaredMember| member.class.copy.root.origin == Origin::Source;
                if members.iter().any(is_shown) {
                    members.retain(is_shown);
                }
                let of_one_class = members.chunk_by_mut(|a, b| Arc::ptr_eq(&a.class, &b.class));
                let mut texts: Vec<_> =
                    of_one_class.flat_map(|members| self.texts_of(members)).collect();
                // A bridge has the name of a real method, and is not worth a message beside it.
                if texts.iter().any(|text| matches!(text, Text::Found(_))) {
                    texts.retain(|text| !matches!(text, Text::Absent(_)));
                }
                Ok(Meant::Members(texts.into_iter().map(|text| self.or_reason(text)).collect()))
            }
        };
        meant.map(Some)
    }

    /// The members are of one class, which is rendered once for all of them.
    fn texts_of(&self, members: &mut [DeclaredMember]) -> Vec<Text> {
        members.sort_by_key(|member| (!member.is_field(), member.position()));
        let spell = |member: &DeclaredMember| {
            spell_member(member.class.name(), member.name(), member.descriptor())
        };
        let symbols = members.iter().map(spell).collect();
        let texts = self.locate(&members[0].class, spell(&members[0])).and_then(|class| {
            self.renderer.member_texts(&class, &symbols, &self.store.untracked())
        });
        let texts = match texts {
            Ok(texts) => texts,
            Err(error) => return vec![Text::Failed(error)],
        };
        // Where a real source does not tell overloads apart, each has the text of all.
        let mut seen = HashSet::new();
        let text_of = |symbol: String| match texts.get(&symbol) {
            Some(text) => seen.insert(text).then(|| Text::Found(text.clone())),
            None => Some(Text::Absent(symbol)),
        };
        members.iter().map(spell).filter_map(text_of).collect()
    }

    fn or_reason(&self, text: Text) -> Result<Vec<u8>> {
        let view = self.renderer.options.view;
        match text {
            Text::Found(text) => Ok(text),
            Text::Failed(error) => Err(error),
            Text::Absent(symbol) if view.shows_source_files() => Err(Error::Refused(format!(
                "{symbol}: the compiler generates this member, so it has no source text; \
                 --view full shows its bytecode"
            ))),
            Text::Absent(symbol) => Err(Error::Refused(format!(
                "{symbol}: --view {} has no text of its own for this member; give the class",
                view.name()
            ))),
        }
    }

    /// `symbol` is the class or its member, for the message.
    fn locate(&self, class: &DeclaredClass, symbol: String) -> Result<Located> {
        let (root, observer) = (&class.copy.root, self.store.untracked());
        if root.origin != Origin::Source {
            let place = root.source.path().display();
            return Err(Error::Refused(format!("{symbol} is in {place}; give that as the source")));
        }
        let name = mutf8::to_string_lossy(class.name());
        let package = name.rsplit_once('/').map_or("", |(package, _)| package);
        let location = root.location.descend(package, &observer)?.ok_or(Error::Stale)?;
        location.class_with(&class.copy.file, &observer)
    }
}
