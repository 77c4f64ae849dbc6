//! A row of `InnerClasses`.

use super::declaration::{CLASS_MODIFIERS, Modifiers};
use super::items::{Clause, Words};
use super::text::{Put, Text};
use crate::classfile::attribute::InnerClass;
use crate::classfile::flags::*;

/// The flags that give the kind of a class, which its own header shows.
const KINDS: &Table =
    &[(ACC_INTERFACE, "interface"), (ACC_ANNOTATION, "annotation"), (ACC_ENUM, "enum")];

const IDENTITY: (u16, &str) = (ACC_IDENTITY, "identity");
const SYNTHETIC: (u16, &str) = (ACC_SYNTHETIC, "synthetic");

impl Put for &InnerClass {
    fn put(self, text: &mut Text) {
        let (class, flags) = (text.class, self.access_flags);
        text.put(Modifiers(flags & CLASS_MODIFIERS));
        put!(text, self.inner_name.is_present().then_some((self.inner_name, " = ")));
        put!(
            text,
            self.inner_class,
            self.outer_class.is_present().then_some((" of ", self.outer_class))
        );
        let others = KINDS.iter().fold(flags & !CLASS_MODIFIERS, |rest, (bit, _)| rest & !bit);
        if others != 0 {
            let words: &Table =
                if text.is_value_aware { &[IDENTITY, SYNTHETIC] } else { &[SYNTHETIC] };
            put!(text, " // ", Words(" ", others, words));
        }
        // Reflection believes the row, and not the header.
        if !text.is_full() && class.is_own_row(self) {
            let differing = KINDS.iter().filter(|(bit, _)| (flags ^ class.access_flags) & bit != 0);
            let kinds = differing.map(|(bit, kind)| ((flags & bit == 0).then_some("not "), *kind));
            text.put(Clause(" // unlike the header: ", kinds));
        }
    }
}
