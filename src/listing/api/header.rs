//! The first line of a class's api listing.

use std::borrow::Cow;

use super::annotations::{Deprecation, preview_note};
use super::lines::{Line, Lines};
use super::supertypes::Supertypes;
use super::visibility::{can_name, declared_flags, is_enum};
use super::{ClassPath, Exposure};
use crate::classfile::attribute::{Attributes, Body};
use crate::classfile::pool::ClassIndex;
use crate::classfile::{Class, Error, PREVIEW_MINOR_VERSION};
use crate::listing::Style;
use crate::listing::declaration::{class_head, class_signature, class_tail};
use crate::listing::items::Rendered;
use crate::listing::text::Text;

/// Returns the first line, and adds to `lines` what its `permits` clause cannot say.
pub fn line(
    class: &Class,
    supertypes: &Supertypes,
    class_path: &dyn ClassPath,
    lines: &mut Lines,
) -> Result<Line, Error> {
    let class = &*without_sealed_enum(class);
    let (mut permits, hidden): (Vec<&ClassIndex>, Vec<_>) = class
        .attributes
        .permitted_subclasses()
        .into_iter()
        .flatten()
        .partition(|&&index| can_name(class.pool.name(index), class_path));
    permits.sort_by_key(|&&index| class.pool.name(index));
    // A switch over the named subclasses stops being exhaustive once there is another.
    if !permits.is_empty() && !hidden.is_empty() {
        lines.add(Line::new(b"<permits>: also hidden classes".to_vec()))?;
    }

    let mut text = Text::new(class, Style::default(), Vec::new());
    text.put(Deprecation(&class.attributes));
    class_head(&mut text, declared_flags(class), &class_signature(class));
    let superclass = supertypes.superclass.as_deref().map(Rendered);
    let interfaces = supertypes.interfaces.iter().map(|interface| Rendered(interface));
    class_tail(&mut text, superclass, interfaces, permits);

    let is_unexported = class_path.exposure(class.name()) == Exposure::Unexported;
    let needs_preview =
        uses_preview(class) || supertypes.hidden.iter().any(|hidden| uses_preview(&hidden.class));
    let preview =
        needs_preview.then_some("preview").or_else(|| preview_note(&class.pool, &class.attributes));
    Ok(Line::new(text.finish()?)
        .with_note(preview)
        .with_note(is_unexported.then_some("not exported")))
}

/// Whether the class loads only with `--enable-preview`, which Java 12 introduced.
fn uses_preview(class: &Class) -> bool {
    class.major_version >= 56 && class.minor_version == PREVIEW_MINOR_VERSION
}

/// javac seals an enum once a constant has a body, which changes nothing for outsiders.
fn without_sealed_enum(class: &Class) -> Cow<'_, Class> {
    let mut class = Cow::Borrowed(class);
    if is_enum(&class) && class.attributes.permitted_subclasses().is_some() {
        let attributes = &mut class.to_mut().attributes;
        attributes.retain(|attribute| !matches!(attribute.body, Body::PermittedSubclasses(_)));
    }
    class
}
