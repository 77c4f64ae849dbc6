//! A module's directives, in the words of `module-info.java`.

use super::items::{Clause, Flags, Hex, Joined, Words};
use super::text::{Put, Text};
use crate::classfile::flags::*;
use crate::classfile::module::{Module, ModuleHashes, PackageDirective, Requires};
use crate::classfile::pool::OptionalUtf8;

pub fn directives(text: &mut Text, indent: usize, module: &Module) {
    let open = (module.flags & ACC_OPEN != 0).then_some("open ");
    let rest = other_flags(module.flags & !ACC_OPEN);
    line!(text, indent, open, "module ", module.name, version(module.version), rest);
    for requires in &module.requires {
        let rest = other_flags(requires.flags & !(ACC_TRANSITIVE | ACC_STATIC_PHASE));
        line!(text, indent, requires, version(requires.version), rest);
    }
    for (keyword, all) in [("exports ", &module.exports), ("opens ", &module.opens)] {
        for PackageDirective { package, flags, to } in all {
            line!(text, indent, keyword, package, Clause(" to ", to), other_flags(*flags));
        }
    }
    module.uses.iter().for_each(|service| line!(text, indent, "uses ", service));
    for provides in &module.provides {
        line!(text, indent, "provides ", provides.service, Clause(" with ", &provides.with));
    }
}

impl Put for &Requires {
    fn put(self, text: &mut Text) {
        let word = |bit, word| (self.flags & bit != 0).then_some(word);
        put!(text, "requires ", word(ACC_STATIC_PHASE, "static "));
        put!(text, word(ACC_TRANSITIVE, "transitive "), self.module);
    }
}

fn version(version: OptionalUtf8) -> impl Put {
    version.is_present().then_some(("@", version))
}

/// The flags that have no keyword.
fn other_flags(flags: u16) -> impl Put {
    const WORDS: &Table = &[(ACC_SYNTHETIC, "synthetic"), (ACC_MANDATED, "mandated")];
    (flags != 0).then_some((" // ", Words(" ", flags, WORDS)))
}

pub fn hashes(text: &mut Text, indent: usize, hashes: &ModuleHashes) {
    line!(text, indent, "algorithm: ", hashes.algorithm);
    for row in &hashes.hashes {
        let digits = Joined("", row.hash.iter().copied().map(Hex));
        line!(text, indent, row.module, ":", (!row.hash.is_empty()).then_some((" ", digits)));
    }
}

pub fn resolution(flags: u16) -> impl Put {
    const NAMES: &Table = &[
        (1, "DO_NOT_RESOLVE_BY_DEFAULT"),
        (2, "WARN_DEPRECATED"),
        (4, "WARN_DEPRECATED_FOR_REMOVAL"),
        (8, "WARN_INCUBATING"),
    ];
    Flags(flags, NAMES)
}
