//! The api view: what other code can compile against, one sorted line per member.

mod members;
mod supertypes;
mod visibility;

use std::sync::Arc;

use super::Style;
use super::declaration::{ClassDeclaration, class_head, class_signature, class_tail, is_module};
use super::items::Rendered;
use super::text::{Put, Text};
use crate::classfile::annotation::ElementValue;
use crate::classfile::attribute::{Attribute, Attributes};
use crate::classfile::pool::Constant;
use crate::classfile::{Class, Error};
pub use crate::classpath::Exposure;
use crate::limits;
use supertypes::Supertypes;
pub use visibility::is_shown;

/// The classes around the one that is listed.
pub trait ClassPath {
    /// The class of this internal name, if the source has it.
    fn find(&self, name: &[u8]) -> Option<Arc<Class>>;

    /// How the package of the class of this internal name is exposed.
    fn exposure(&self, class_name: &[u8]) -> Exposure;
}

/// Fails if the text passes its limit.
pub fn render(class: &Class, class_path: &dyn ClassPath) -> Result<Vec<u8>, Error> {
    let mut text = Text::new(class, Style::default(), Vec::new());
    text.put(Deprecation(&class.attributes));
    let mut lines = if is_module(class) {
        text.put(ClassDeclaration);
        module_lines(class)?
    } else {
        let supertypes = Supertypes::of(class, class_path)?;
        let permits = class.attributes.permitted_subclasses().into_iter().flatten();
        let permits = permits.filter(|&&it| visibility::can_name(class.pool.name(it), class_path));
        let mut permits: Vec<_> = permits.collect();
        permits.sort_by_key(|&&it| class.pool.name(it));
        class_head(&mut text, visibility::declared_flags(class), &class_signature(class));
        let superclass = supertypes.superclass.as_deref().map(Rendered);
        class_tail(
            &mut text,
            superclass,
            supertypes.interfaces.iter().map(|it| Rendered(it)),
            permits,
        );
        if class_path.exposure(class.name()) == Exposure::Unexported {
            text.put(" // not exported");
        }
        members::lines(class, &supertypes.hidden)?
    };
    text.end_line();
    lines.sort_unstable();
    lines.iter().for_each(|it| line!(text, 0, Rendered(it)));
    text.finish()
}

/// What a module gives to those that require it.
fn module_lines(class: &Class) -> Result<Vec<Vec<u8>>, Error> {
    let mut text = Text::new(class, Style::default(), Vec::new());
    if let Some(module) = class.attributes.module() {
        module.exported().for_each(|it| line!(text, 0, "exports ", it));
        module.passed_on().for_each(|it| line!(text, 0, it));
    }
    let mut lines = Vec::new();
    split_lines(text, &mut lines)?;
    Ok(lines)
}

/// Adds the lines of `text` to `lines`, which together stay within the limit of one listing.
fn split_lines(text: Text, lines: &mut Vec<Vec<u8>>) -> Result<(), Error> {
    let text = text.finish()?;
    lines.extend(text.split(|&byte| byte == b'\n').filter(|it| !it.is_empty()).map(<[u8]>::to_vec));
    let size: usize = lines.iter().map(Vec::len).sum();
    if size > limits::TEXT_SIZE { Err(Error::text_too_long()) } else { Ok(()) }
}

/// `@Deprecated`, whether it was declared by annotation or by comment.
struct Deprecation<'a>(&'a [Attribute]);

impl Put for Deprecation<'_> {
    fn put(self, text: &mut Text) {
        let pool = text.pool;
        let mut annotations = self.0.annotations().into_iter().flatten();
        let annotation =
            annotations.find(|it| pool.utf8(it.descriptor) == b"Ljava/lang/Deprecated;");
        let for_removal = annotation.iter().flat_map(|it| &it.elements).any(|element| {
            pool.utf8(element.name) == b"forRemoval"
                && matches!(element.value, ElementValue::Boolean { value }
                    if pool.get(value) != Constant::Integer { value: 0 })
        });
        if for_removal {
            text.put("@Deprecated(forRemoval=true) ");
        } else if annotation.is_some() || self.0.deprecated().is_some() {
            text.put("@Deprecated ");
        }
    }
}
