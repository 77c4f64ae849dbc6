//! A class as one side of the comparison has it.

use std::sync::Arc;

use crate::classpath::{DeclaredClass, DeclaredMember, Hierarchy};
use crate::link::rules::Linker;

pub struct Version<'a> {
    pub linker: &'a Linker<'a>,
    pub class: Arc<DeclaredClass>,
    pub hierarchy: Arc<Hierarchy>,
}

impl<'a> Version<'a> {
    pub fn new(linker: &'a Linker<'a>, class: Arc<DeclaredClass>) -> Self {
        Self { linker, hierarchy: linker.resolver.hierarchy(&class), class }
    }

    /// The name of each supertype, also of a missing one, and whether it is an interface.
    pub fn supertypes(&self) -> impl Iterator<Item = (&[u8], bool)> {
        self.hierarchy.all.iter().flat_map(|class| {
            let interfaces = class.interfaces().map(|name| (name, true));
            interfaces.chain(class.superclass().map(|name| (name, false)))
        })
    }

    pub fn method(&self, like: &DeclaredMember) -> Option<DeclaredMember> {
        self.linker.resolver.method(&self.class, like.name(), like.descriptor()).ok()
    }
}
