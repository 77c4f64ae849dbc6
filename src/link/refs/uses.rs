//! The uses in one class, in a form that is small enough to keep.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;

use super::keys::{Key, NameHash};
use crate::cache::Weigh;
use crate::classfile::attribute::Attributes;
use crate::classfile::names::{Names, Span};
use crate::classfile::references::{Reference, Site, Usage};
use crate::classfile::{Class, ReferenceKind};
use crate::classpath::{
    ClassCopy, DeclaredClass, PathRoot, Resolver, class_with_members_of, read_class,
};
use crate::error::{Error, Result};
use crate::link::lambda::Lambda;
use crate::link::places::{Place, PlaceNames};
use crate::source::Located;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum How {
    Member(ReferenceKind),
    /// A lambda or method reference implements the member.
    Lambda,
    /// The class is named, and there is no member.
    Mention,
}

/// One thing that is used, however often.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Used<Text> {
    pub how: How,
    pub class: Text,
    pub name: Text,
    pub descriptor: Text,
}

#[derive(Clone, Copy)]
struct UseKeys {
    own: Key,
    /// That of all uses through the same class.
    owner: Key,
}

impl UseKeys {
    fn of(used: &Used<Cow<[u8]>>) -> Self {
        let class = NameHash::of(&used.class);
        match used.how {
            How::Mention => Self { own: class.mention(), owner: class.mention() },
            _ => Self { own: class.member(NameHash::of(&used.name)), owner: class.owner() },
        }
    }

    fn are_among(self, sorted: &[Key]) -> bool {
        sorted.binary_search(&self.own).is_ok() || sorted.binary_search(&self.owner).is_ok()
    }
}

pub struct ClassUses {
    pub class: Arc<DeclaredClass>,
    pub place_names: PlaceNames,
    /// By position, where each method is declared.
    pub methods: Box<[Place]>,
    /// Why some uses may be left out.
    pub fault: Option<String>,
    names: Names,
    used: Box<[Used<Span>]>,
    /// For each of `used`, the keys by which it is asked for.
    keys: Box<[UseKeys]>,
    /// Each position in `used` with a place that uses it, sorted.
    places: Box<[(u32, Place)]>,
}

impl ClassUses {
    /// Keeps the uses that have one of the sorted keys in `wanted`, or with `None` all of them.
    pub fn read(
        resolver: &Resolver,
        root: &Arc<PathRoot>,
        located: &Located,
        wanted: Option<&[Key]>,
    ) -> Result<Self> {
        let copy =
            ClassCopy::new(root, located).ok_or_else(|| Error::invalid("it is not a file"))?;
        let content = read_class(&copy.file)?;
        let class = Class::decode(&content.bytes)?;
        let (mut names, mut spans) = (Names::builder(&class.pool), HashMap::default());
        let (mut used, mut keys) = (Vec::new(), Vec::new());
        let (mut positions, mut places) = (HashMap::default(), Vec::new());
        for_each_use(&class, |site, one| {
            if wanted.is_some_and(|wanted| !UseKeys::of(&one).are_among(wanted)) {
                return;
            }
            let position = *positions.entry(one).or_insert_with_key(|one| {
                let mut add =
                    |text| *spans.entry(Cow::clone(text)).or_insert_with(|| names.add_text(text));
                let (class, name, descriptor) =
                    (add(&one.class), add(&one.name), add(&one.descriptor));
                used.push(Used { how: one.how, class, name, descriptor });
                keys.push(UseKeys::of(one));
                used.len() as u32 - 1
            });
            places.push((position, Place::of(&class, site)));
        })?;
        places.sort_unstable();
        places.dedup();
        let declaration = |position| Place::of(&class, Site::Method { position, offset: None });
        let malformed =
            class.has_malformed_part().then(|| "a part of it does not decode".to_owned());
        Ok(Self {
            class: resolver.declare(&copy, &class),
            place_names: PlaceNames::new(located, &class),
            methods: (0..class.methods.len()).map(declaration).collect(),
            fault: content
                .crc_mismatch
                .or(malformed)
                .map(|cause| format!("{}: {cause}", located.path())),
            names: names.finish(),
            used: used.into(),
            keys: keys.into(),
            places: places.into(),
        })
    }

    /// Each thing that is used and has one of the sorted keys in `wanted`, with its position and key.
    pub fn used(&self, wanted: &[Key]) -> impl Iterator<Item = (u32, Key, Used<&[u8]>)> {
        let found = self.keys.iter().zip(0..).filter(|(keys, _)| keys.are_among(wanted));
        found.map(|(&keys, position)| {
            let Used { how, class, name, descriptor } = self.used[position as usize];
            let [class, name, descriptor] = [class, name, descriptor].map(|span| &self.names[span]);
            (position, keys.own, Used { how, class, name, descriptor })
        })
    }

    pub fn places_of(&self, position: u32) -> impl Iterator<Item = Place> {
        let rest = &self.places[self.places.partition_point(|(used, _)| *used < position)..];
        rest.iter().take_while(move |(used, _)| *used == position).map(|(_, place)| *place)
    }
}

impl Weigh for ClassUses {
    fn weight(&self) -> usize {
        let tables = size_of_val(&*self.methods)
            + size_of_val(&*self.used)
            + size_of_val(&*self.keys)
            + size_of_val(&*self.places);
        size_of::<Self>() + tables + self.names.heap_size() + self.place_names.heap_size()
    }
}

fn for_each_use<'a>(
    class: &'a Class,
    mut each: impl FnMut(Site, Used<Cow<'a, [u8]>>),
) -> Result<()> {
    let member = |how, class: &'a [u8], name: &'a [u8], descriptor: &'a [u8]| Used {
        how,
        class: class.into(),
        name: name.into(),
        descriptor: descriptor.into(),
    };
    // An empty literal points nowhere, which makes glibc's `memcmp` many times slower.
    let nothing = &class.name()[..0];
    class.for_each_reference(|site, reference| match reference {
        Reference::Member(used) => {
            let owner = class_with_members_of(used.owner);
            // An array overrides nothing, so its `clone` is no virtual call.
            let kind = if owner == used.owner { used.kind } else { ReferenceKind::InvokeSpecial };
            each(site, member(How::Member(kind), owner, used.name, used.descriptor));
        }
        Reference::Class { name, usage } if is_mention(class, &name, usage) => {
            each(site, Used { class: name, ..member(How::Mention, nothing, nothing, nothing) });
        }
        Reference::Class { .. } => {}
    })?;
    for (position, method) in class.methods.iter().enumerate() {
        let code = method.attributes.code().filter(|_| !class.bootstrap_methods().is_empty());
        for instruction in code.iter().flat_map(|code| &code.bytecode.instructions) {
            if let Some(Lambda { interface, name, descriptor, .. }) = Lambda::of(class, instruction)
            {
                let site = Site::Method { position, offset: Some(instruction.at) };
                each(site, member(How::Lambda, interface, name, descriptor));
            }
        }
    }
    Ok(())
}

/// A supertype has a line of its own kind, and every method has `this` as a local variable.
fn is_mention(class: &Class, name: &[u8], usage: Usage) -> bool {
    match usage {
        Usage::Superclass | Usage::Interface => false,
        Usage::LocalVariable => name != class.name(),
        _ => !usage.is_bookkeeping(),
    }
}
