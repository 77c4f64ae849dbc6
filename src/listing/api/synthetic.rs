//! Which synthetic members other code links to.

use super::ancestors::Ancestors;
use super::overriding::Overriding;
use crate::classfile::attribute::is_synthetic;
use crate::classfile::flags::{ACC_BRIDGE, ACC_STATIC};
use crate::classfile::{Class, Member};

/// The note on the line of a synthetic member, which Java source cannot use.
pub fn note(member: &Member) -> Option<&'static str> {
    is_synthetic(member.access_flags, &member.attributes).then_some("synthetic")
}

/// Whether a compiler or an instrumenting tool made the member for the library's own code.
///
/// Such members come and go with the bodies of methods. Other synthetic ones, such as Kotlin's
/// `f$default` and Scala's `$init$`, are called from the code of users.
pub fn is_compiler_internal(class: &Class, member: &Member) -> bool {
    const PREFIXES: [&str; 7] = [
        "access$",
        "super$",
        "this$",
        "$jacoco",
        "$SWITCH_TABLE$",
        "$deserializeLambda$",
        "-$$Nest$",
    ];
    const PARTS: [&str; 4] = ["lambda$", "$lambda-", "$anonfun$", "$annotations"];
    let name = class.pool.utf8(member.name);
    // Kotlin opens a private constructor to the class around it with this one.
    let opens_constructor = || {
        class.name_and_descriptor(member)
            == (b"<init>", b"(Lkotlin/jvm/internal/DefaultConstructorMarker;)V")
    };
    note(member).is_some()
        && (opens_constructor()
            || PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()))
            || PARTS
                .iter()
                .any(|part| name.windows(part.len()).any(|window| window == part.as_bytes())))
}

/// Whether the method only forwards another descriptor to an override.
pub fn is_bridge(method: &Member) -> bool {
    method.access_flags & (ACC_BRIDGE | ACC_STATIC) == ACC_BRIDGE && note(method).is_some()
}

/// Keeps the bridges whose descriptor no nameable supertype declares. A change in any other already
/// shows in the listing of that supertype.
pub fn keep_unexplained<'a>(
    class: &'a Class,
    bridges: &mut Vec<&Member>,
    ancestors: &Ancestors,
    overriding: &Overriding<'a>,
) {
    let links: Vec<_> = bridges.iter().map(|bridge| class.name_and_descriptor(bridge)).collect();
    let explained = ancestors.in_any(&links);
    bridges.retain(|bridge| {
        let link = class.name_and_descriptor(bridge);
        // A supertype that the source lacks may explain any bridge, as `Comparable` does.
        !explained.contains(&link) && (!ancestors.lacks_any || overriding.is_written(link))
    });
}
