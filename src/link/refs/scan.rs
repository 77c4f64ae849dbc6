//! The one pass over all classes. It reads their pools, and leaves their code undecoded.

use foldhash::HashMap;
use memchr::memmem::Finder;

use super::keys::{Key, NameHash};
use crate::classfile::Class;
use crate::classfile::descriptor::{Element, MethodDescriptor};
use crate::classfile::pool::Constant;
use crate::classfile::references::Reference;
use crate::classpath::{class_with_members_of, is_class, read_class};
use crate::error::{Result, catch_panic};
use crate::source::{File, Located};

/// The classes whose every mention the index must find. Those in descriptors and annotations have
/// no pool entry of their own, so finding all of them means decoding everything.
pub enum Mentions {
    OfAllClasses,
    Of(Vec<Vec<u8>>),
}

/// What some classes refer to.
#[derive(Default)]
pub struct Scanned {
    /// Each key with the position of a class that has it, sorted.
    pub postings: Vec<(Key, u32)>,
    /// The name that each class has in its file.
    pub names: Vec<Box<[u8]>>,
    /// Each direct supertype with the position of its subtype.
    pub supertypes: Vec<(NameHash, u32)>,
    /// The other classes that they extend or whose members they use, each with whether it is a supertype.
    pub referenced: HashMap<NameHash, (Box<[u8]>, bool)>,
    pub faults: Vec<String>,
}

pub struct Scanner<'a> {
    /// For each of [`Mentions::Of`], its key and a search for its name. `None` stands for all.
    finders: Option<Vec<(Key, Finder<'a>)>>,
}

impl<'a> Scanner<'a> {
    pub fn new(mentions: &'a Mentions) -> Self {
        let finder = |name: &'a Vec<u8>| {
            // A signature can spell an inner class in pieces.
            let outermost = &name[..memchr::memchr(b'$', name).unwrap_or(name.len())];
            (NameHash::of(name).mention(), Finder::new(outermost))
        };
        match mentions {
            Mentions::OfAllClasses => Self { finders: None },
            Mentions::Of(names) => Self { finders: Some(names.iter().map(finder).collect()) },
        }
    }

    /// Only a failure that may pass is an error.
    pub fn scan(&self, classes: &[Located]) -> Result<Scanned> {
        let (mut scanned, mut keys) = (Scanned::default(), Vec::new());
        for (located, position) in classes.iter().zip(0..) {
            let Some(file) = located.named.entry.file() else { continue };
            let name = match catch_panic(|| self.scan_class(file, &mut keys, &mut scanned)) {
                Ok(name) => name,
                // A file that only has the name of a class is a resource.
                Err(_) if !is_class(file)? => Box::default(),
                Err(error) if error.is_permanent() => {
                    scanned.faults.push(error.with_context(located.path()).to_string());
                    Box::default()
                }
                Err(error) => return Err(error.with_context(located.path())),
            };
            scanned.names.push(name);
            scanned.postings.extend(keys.drain(..).map(|key| (key, position)));
        }
        scanned
            .postings
            .sort_unstable_by_key(|&(key, position)| u64::from(key) << 32 | u64::from(position));
        scanned.postings.dedup();
        scanned.postings.shrink_to_fit();
        for name in &scanned.names {
            scanned.referenced.remove(&NameHash::of(name));
        }
        Ok(scanned)
    }

    fn scan_class(
        &self,
        file: &File,
        keys: &mut Vec<Key>,
        scanned: &mut Scanned,
    ) -> Result<Box<[u8]>> {
        let bytes = read_class(file)?.bytes;
        let class = match &self.finders {
            Some(finders) => {
                let class = Class::decode_declarations(&bytes)?;
                let found = finders.iter().filter(|(_, finder)| finder.find(&bytes).is_some());
                keys.extend(found.map(|(key, _)| key));
                class
            }
            None => {
                let class = Class::decode(&bytes)?;
                class.for_each_reference(|_, reference| {
                    if let Reference::Class { name, .. } = reference {
                        keys.push(NameHash::of(&name).mention());
                    }
                })?;
                class
            }
        };
        add_keys_of_pool(&class, keys, scanned);
        Ok(class.name().into())
    }
}

fn add_keys_of_pool(class: &Class, keys: &mut Vec<Key>, scanned: &mut Scanned) {
    let pool = &class.pool;
    let mut note = |name: &[u8], is_supertype: bool| {
        let hash = NameHash::of(name);
        scanned.referenced.entry(hash).or_insert_with(|| (name.into(), false)).1 |= is_supertype;
        hash
    };
    keys.push(NameHash::of(class.name()).copy());
    let superclass = class.super_class.is_present().then_some(class.super_class.0);
    for supertype in superclass.into_iter().chain(class.interfaces.iter().map(|index| index.0)) {
        scanned.supertypes.push((note(pool.name(supertype), true), scanned.names.len() as u32));
    }
    let mut owners = vec![None; pool.constants.len()];
    for constant in &pool.constants {
        if let Some(member) = constant.member() {
            let owner = *owners[usize::from(member.class.0)].get_or_insert_with(|| {
                let owner = note(class_with_members_of(pool.name(member.class)), false);
                keys.push(owner.owner());
                owner
            });
            keys.push(owner.member(NameHash::of(pool.name_and_type(member.name_and_type).0)));
        } else if let Constant::InvokeDynamic { name_and_type, .. } = *constant {
            let (name, descriptor) = pool.name_and_type(name_and_type);
            if let Some(interface) = result_class(descriptor) {
                keys.push(note(interface, false).member(NameHash::of(name)));
            }
        }
    }
}

/// The class that a method returns. For the call site of a lambda, it is the lambda's interface.
fn result_class(descriptor: &[u8]) -> Option<&[u8]> {
    match MethodDescriptor::parse(descriptor)?.result.element {
        Element::Class(name) => Some(name),
        Element::Primitive(_) => None,
    }
}
