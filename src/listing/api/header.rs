//! The first line of a class's api listing.

use super::annotations::Deprecation;
use super::lines::Line;
use super::supertypes::Supertypes;
use super::visibility::{can_name, declared_flags};
use super::{ClassPath, Exposure};
use crate::classfile::attribute::Attributes;
use crate::classfile::{Class, Error};
use crate::listing::Style;
use crate::listing::declaration::{class_head, class_signature, class_tail};
use crate::listing::items::Rendered;
use crate::listing::text::Text;

pub fn line(
    class: &Class,
    supertypes: &Supertypes,
    class_path: &dyn ClassPath,
) -> Result<Line, Error> {
    let permits = class.attributes.permitted_subclasses().into_iter().flatten();
    let mut permits: Vec<_> =
        permits.filter(|&&index| can_name(class.pool.name(index), class_path)).collect();
    permits.sort_by_key(|&&index| class.pool.name(index));

    let mut text = Text::new(class, Style::default(), Vec::new());
    text.put(Deprecation(&class.attributes));
    class_head(&mut text, declared_flags(class), &class_signature(class));
    let superclass = supertypes.superclass.as_deref().map(Rendered);
    let interfaces = supertypes.interfaces.iter().map(|interface| Rendered(interface));
    class_tail(&mut text, superclass, interfaces, permits);

    let mut line = Line::new(text.finish()?);
    if class_path.exposure(class.name()) == Exposure::Unexported {
        line.note("not exported");
    }
    Ok(line)
}
