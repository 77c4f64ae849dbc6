//! Which members a class shows, those inherited from hidden supertypes included.

use std::cell::LazyCell;
use std::collections::HashMap;

use super::ClassPath;
use super::ancestors::Ancestors;
use super::erasure::Erasures;
use super::lines::Lines;
use super::member_line;
use super::overriding::{
    Key, Overriding, declared_methods, is_inheritable, is_interface, member_classes,
};
use super::supertypes::{Hidden, Supertypes};
use super::synthetic;
use super::visibility::{can_name, is_accessible, is_enum, is_final};
use crate::classfile::descriptor::{Element, MethodDescriptor};
use crate::classfile::flags::*;
use crate::classfile::{Class, Error, Member};
use crate::listing::Style;
use crate::listing::text::Text;

pub fn add(
    class: &Class,
    erasures: &Erasures,
    supertypes: &Supertypes,
    class_path: &dyn ClassPath,
    lines: &mut Lines,
) -> Result<(), Error> {
    let hidden = supertypes.hidden.iter().map(|hidden| &*hidden.class);
    let classes: Vec<_> = [class].into_iter().chain(hidden).collect();
    let ancestors = || Ancestors::of(supertypes, class_path);
    let members = Members {
        class_path,
        ancestors: LazyCell::new(&ancestors),
        class,
        is_final: is_final(class),
        overriding: Overriding::new(&classes),
    };
    let hidden = supertypes.hidden.iter().map(Some);
    for (position, hidden) in [None].into_iter().chain(hidden).enumerate() {
        let text =
            hidden.map_or_else(|| Text::new(class, Style::default(), Vec::new()), Hidden::text);
        let erasures = hidden.map_or(erasures, |hidden| &hidden.erasures);
        let mut owner = Owner { position, is_raw: text.erases, text, erasures };
        members.add_fields(&mut owner, lines)?;
        members.add_methods(&mut owner, lines)?;
        if let Some(hidden) = hidden {
            members.add_classes(&mut owner, hidden, lines)?;
        }
        owner.text.finish()?;
    }
    Ok(())
}

/// The listed class, or one of its hidden supertypes.
struct Owner<'a> {
    /// Zero for the listed class.
    position: usize,
    text: Text<'a>,
    erasures: &'a Erasures,
    /// Whether the listed class extends this one as a raw type.
    is_raw: bool,
}

impl Owner<'_> {
    /// A raw type erases its instance members, but its static members keep their generics.
    fn prepare_for(&mut self, member: &Member) {
        self.text.erases = self.is_raw && member.access_flags & ACC_STATIC == 0;
    }
}

struct Members<'a> {
    /// The listed class.
    class: &'a Class,
    is_final: bool,
    class_path: &'a dyn ClassPath,
    /// Few classes need these, and reading them takes time.
    ancestors: LazyCell<Ancestors, &'a dyn Fn() -> Ancestors>,
    overriding: Overriding<'a>,
}

impl<'a> Members<'a> {
    fn add_fields(&self, owner: &mut Owner<'a>, lines: &mut Lines) -> Result<(), Error> {
        let class = owner.text.class;
        for field in class.fields.iter().filter(|field| self.is_api(class, field)) {
            if !self.overriding.is_replaced(owner.position, Key::Field(class.pool.utf8(field.name)))
            {
                owner.prepare_for(field);
                lines.add(member_line::field(&mut owner.text, owner.erasures, field))?;
            }
        }
        Ok(())
    }

    fn add_methods(&self, owner: &mut Owner<'a>, lines: &mut Lines) -> Result<(), Error> {
        let class = owner.text.class;
        let api = declared_methods(class).filter(|method| self.is_api(class, method));
        let (mut bridges, mut methods): (Vec<_>, Vec<_>) =
            api.partition(|method| synthetic::is_bridge(method));
        methods.retain(|method| owner.position == 0 || self.inherits(owner, method));
        if !bridges.is_empty() {
            // A bridge is a descriptor that links, whichever class has the method behind it.
            synthetic::keep_unexplained(class, &mut bridges, &self.ancestors, &self.overriding);
            self.drop_with_hidden_types(class, &mut bridges);
        }
        for bridge in bridges {
            lines.add(member_line::bridge(&mut owner.text, bridge))?;
        }
        let is_hidden_interface = owner.position > 0 && is_interface(class);
        if is_hidden_interface && !methods.is_empty() {
            self.drop_implemented(class, &mut methods);
        }
        for method in methods {
            owner.prepare_for(method);
            let is_abstract = method.access_flags & ACC_ABSTRACT != 0;
            let is_unsure = is_hidden_interface && is_abstract && self.ancestors.lacks_superclass;
            // Each constant of an enum implements the enum's abstract methods.
            let is_enum = is_enum(self.class);
            let line =
                member_line::method(&mut owner.text, owner.erasures, method, is_unsure || is_enum);
            lines.add(
                line.with_note((is_unsure && !is_enum).then_some("a superclass may implement it")),
            )?;
        }
        Ok(())
    }

    /// Leaves out the methods of a hidden interface that come with a nameable supertype.
    fn drop_implemented(&self, interface: &Class, methods: &mut Vec<&Member>) {
        let ancestors = &*self.ancestors;
        if ancestors.contains(interface) {
            methods.clear();
        } else if !is_interface(self.class) {
            let links: Vec<_> =
                methods.iter().map(|method| interface.name_and_descriptor(method)).collect();
            let implemented = ancestors.in_superclasses(&links);
            // A class that is not abstract compiled only because the missing superclass has them.
            let has_all = ancestors.lacks_superclass && self.class.access_flags & ACC_ABSTRACT == 0;
            methods.retain(|method| {
                let must_be_implemented = has_all && method.access_flags & ACC_ABSTRACT != 0;
                !must_be_implemented
                    && !implemented.contains(&interface.name_and_descriptor(method))
            });
        }
    }

    /// An inherited member class has a file, but only this line says that it is a member here.
    fn add_classes(
        &self,
        owner: &mut Owner<'a>,
        hidden: &Hidden,
        lines: &mut Lines,
    ) -> Result<(), Error> {
        let class = owner.text.class;
        for row in member_classes(class) {
            if is_accessible(row.access_flags, self.is_final)
                && row.access_flags & ACC_SYNTHETIC == 0
                && !self
                    .overriding
                    .is_replaced(owner.position, Key::Class(class.pool.utf8(row.inner_name)))
            {
                lines.add(member_line::class(
                    &mut owner.text,
                    row,
                    hidden.parameterized.as_deref(),
                ))?;
            }
        }
        Ok(())
    }

    /// A bridge that names a hidden class would show each renaming of that class as a change.
    fn drop_with_hidden_types(&self, class: &Class, bridges: &mut Vec<&Member>) {
        let mut known = HashMap::new();
        bridges.retain(|bridge| {
            let descriptor = MethodDescriptor::parse(class.pool.utf8(bridge.descriptor));
            let mut types = descriptor
                .iter()
                .flat_map(|descriptor| descriptor.parameters().chain([descriptor.result]));
            types.all(|field_type| match field_type.element {
                Element::Class(name) => {
                    *known.entry(name).or_insert_with(|| can_name(name, self.class_path))
                }
                Element::Primitive(_) => true,
            })
        });
    }

    fn inherits(&self, owner: &Owner<'a>, method: &Member) -> bool {
        let class = owner.text.class;
        let key = Key::of_method(class, method);
        is_inheritable(class, method) && !self.overriding.is_replaced(owner.position, key)
    }

    fn is_api(&self, class: &Class, member: &Member) -> bool {
        is_accessible(member.access_flags, self.is_final)
            && !synthetic::is_compiler_internal(class, member)
    }
}
