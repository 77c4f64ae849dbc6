//! The lines that a class has by what it extends and declares: `subtype` and `override`.

use std::sync::Arc;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::found::Found;
use super::keys::NameHash;
use super::level::Level;
use super::target::{Kind, Target, is_subtype};
use super::uses::ClassUses;
use crate::classpath::DeclaredMember;
use crate::error::Result;
use crate::link::places::Place;

impl Level<'_> {
    pub fn find_subtypes(&self) -> Result<Vec<Found>> {
        let mut by_class: HashMap<_, Vec<_>> = HashMap::default();
        for (at, target) in self.targets.iter().enumerate() {
            if matches!(target, Target::Class(_))
                || target.member().is_some_and(DeclaredMember::is_virtual)
            {
                by_class.entry(target.class_name()).or_default().push(at);
            }
        }
        let names = by_class.values().flat_map(|positions| &self.families[positions[0]].names);
        let mut subtypes: Vec<_> =
            names.flat_map(|name| self.index.direct_subtypes(name)).collect();
        subtypes.sort_unstable();
        subtypes.dedup();
        let subtypes: Vec<_> = subtypes.into_iter().map(|id| (id, SmallVec::new())).collect();
        self.for_each_class(&subtypes, |found, _, uses, (): &mut ()| {
            let above =
                by_class.iter().filter(|(name, _)| is_subtype(self.resolver, &uses.class, name));
            for &at in above.flat_map(|(_, positions)| positions) {
                match &self.targets[at] {
                    Target::Member(member) => self.add_override(found, at, member, uses),
                    class => {
                        found.add(Kind::Subtype, at, &class.spelled(None), uses, Place::HEADER)
                    }
                }
            }
        })
    }

    fn add_override(
        &self,
        found: &mut Found,
        at: usize,
        member: &DeclaredMember,
        subtype: &ClassUses,
    ) {
        let (resolver, class) = (self.resolver, &subtype.class);
        let Some(method) = resolver.dispatch(class, member).pop().filter(|method| method != member)
        else {
            return;
        };
        let mut add = |uses: &ClassUses| {
            let symbol = self.targets[at].spelled(None);
            found.add(Kind::Override, at, &symbol, uses, uses.methods[method.position()]);
        };
        if Arc::ptr_eq(&method.class, class) {
            add(subtype);
        } else if !class.is_interface()
            && !resolver.hierarchy(&method.class).includes(member.class.name())
        {
            // A class can implement an interface with a method of its superclass.
            let copies = self.index.classes_with([NameHash::of(method.class.name()).copy()]);
            let copies = copies.iter().flat_map(|copy| self.index.uses_in(resolver, copy));
            copies
                .filter(|copy| Arc::ptr_eq(&copy.class, &method.class))
                .for_each(|copy| add(&copy));
        }
    }
}
