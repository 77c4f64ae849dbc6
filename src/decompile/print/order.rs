//! The order of the methods and the member classes. A class file keeps that of the methods. The lines
//! tell where the classes and the static initializer stood among them, and compilers number what they
//! generate in that order.

use crate::classfile;
use crate::classfile::attribute::Attributes;
use crate::decompile::syntax::{ClassDeclaration, MethodDeclaration};

pub enum Item<'d, 'a> {
    Method(&'d MethodDeclaration<'a>),
    Class(&'d ClassDeclaration<'a>),
}

fn line_of_method(method: &classfile::Member) -> Option<u16> {
    method.attributes.code()?.lines().next()
}

fn line_of_class(class: &ClassDeclaration) -> Option<u16> {
    let own = class.model.methods.iter().filter_map(line_of_method).min();
    own.or_else(|| class.classes.iter().filter_map(line_of_class).min())
}

/// Classes without lines come last, by their names.
pub fn items_of<'d, 'a>(class: &'d ClassDeclaration<'a>) -> Vec<Item<'d, 'a>> {
    let written = class.methods.iter().filter(|it| !it.method.is_implied.get());
    let (blocks, methods): (Vec<_>, Vec<_>) = written.partition(|it| it.method.name == b"<clinit>");
    let line_of_block = |block: &MethodDeclaration| block.body.as_ref()?.first()?.first_line();
    let blocks = blocks.into_iter().map(|it| (line_of_block(it), &[][..], Item::Method(it)));
    let classes =
        class.classes.iter().map(|it| (line_of_class(it), it.symbol.name, Item::Class(it)));
    let mut others: Vec<_> = blocks.chain(classes).collect();
    others.sort_by_key(|it| (it.0.is_none(), it.0, it.1));
    let (mut others, mut items) = (others.into_iter().peekable(), Vec::new());
    for method in methods {
        let line = class.model.methods.get(method.method.position).and_then(line_of_method);
        while let Some(earlier) = others.next_if(|it| it.0.is_some() && it.0 < line) {
            items.push(earlier.2);
        }
        items.push(Item::Method(method));
    }
    items.extend(others.map(|it| it.2));
    items
}
