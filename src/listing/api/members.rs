//! Which members a class shows, those inherited from hidden supertypes included.

use super::lines::Lines;
use super::member_line;
use super::overriding::{Key, Overriding, declared_methods, is_inheritable};
use super::supertypes::{Hidden, Supertypes};
use super::visibility::is_accessible;
use crate::classfile::attribute::Attributes;
use crate::classfile::{Class, Error, Member};
use crate::listing::Style;
use crate::listing::text::Text;

pub fn add(class: &Class, supertypes: &Supertypes, lines: &mut Lines) -> Result<(), Error> {
    let hidden = supertypes.hidden.iter().map(|hidden| &*hidden.class);
    let classes: Vec<_> = [class].into_iter().chain(hidden).collect();
    let members = Members { overriding: Overriding::new(&classes) };
    let hidden = supertypes.hidden.iter().map(Some);
    for (position, hidden) in [None].into_iter().chain(hidden).enumerate() {
        let text =
            hidden.map_or_else(|| Text::new(class, Style::default(), Vec::new()), Hidden::text);
        let mut owner = Owner { position, text };
        members.add_fields(&mut owner, lines)?;
        members.add_methods(&mut owner, lines)?;
        owner.text.finish()?;
    }
    Ok(())
}

/// The listed class, or one of its hidden supertypes.
struct Owner<'a> {
    /// Zero for the listed class.
    position: usize,
    text: Text<'a>,
}

struct Members<'a> {
    overriding: Overriding<'a>,
}

impl<'a> Members<'a> {
    fn add_fields(&self, owner: &mut Owner<'a>, lines: &mut Lines) -> Result<(), Error> {
        let class = owner.text.class;
        for field in class.fields.iter().filter(|field| self.is_api(field)) {
            if !self.overriding.is_replaced(owner.position, Key::Field(class.pool.utf8(field.name)))
            {
                lines.add(member_line::field(&mut owner.text, field))?;
            }
        }
        Ok(())
    }

    fn add_methods(&self, owner: &mut Owner<'a>, lines: &mut Lines) -> Result<(), Error> {
        let class = owner.text.class;
        for method in declared_methods(class).filter(|method| self.is_api(method)) {
            if owner.position == 0 || self.inherits(owner, method) {
                lines.add(member_line::method(&mut owner.text, method, method.access_flags))?;
            }
        }
        Ok(())
    }

    fn inherits(&self, owner: &Owner<'a>, method: &Member) -> bool {
        let class = owner.text.class;
        let key = Key::of_method(class, method);
        is_inheritable(class, method) && !self.overriding.is_replaced(owner.position, key)
    }

    fn is_api(&self, member: &Member) -> bool {
        is_accessible(member.access_flags) && member.attributes.synthetic().is_none()
    }
}
