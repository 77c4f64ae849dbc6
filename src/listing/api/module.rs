//! What a module gives to those that require it.

use super::annotations::{Deprecation, preview_note};
use super::lines::{Line, Lines, rendered};
use crate::classfile::attribute::Attributes;
use crate::classfile::{Class, Error};
use crate::listing::Style;
use crate::listing::declaration::ClassDeclaration;
use crate::listing::text::Text;

pub fn render(class: &Class) -> Result<Vec<u8>, Error> {
    let mut text = Text::new(class, Style::default(), Vec::new());
    let mut lines = Lines::default();
    let declaration =
        Line::new(rendered(&mut text, (Deprecation(&class.attributes), ClassDeclaration)));
    if let Some(module) = class.attributes.module() {
        for package in module.exported() {
            lines.add(Line::new(rendered(&mut text, ("exports ", package))))?;
        }
        for requires in module.passed_on() {
            lines.add(Line::new(rendered(&mut text, requires)))?;
        }
    }
    text.finish()?;
    lines.below(declaration.with_note(preview_note(&class.pool, &class.attributes)))
}
