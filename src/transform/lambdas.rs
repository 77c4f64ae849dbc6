//! Names each lambda body after the method that creates it, not by a count over the whole class.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::{HashMap, HashMapExt};

use crate::classfile::attribute::{Attributes, Body};
use crate::classfile::flags::{ACC_PRIVATE, ACC_SYNTHETIC};
use crate::classfile::instruction::Operand;
use crate::classfile::pool::{Constant, NameAndTypeIndex, Pool};
use crate::classfile::{Class, Member};
use crate::limits;

/// The new name of each lambda body, by its real name and descriptor.
#[derive(Default)]
pub struct Renames(HashMap<(Vec<u8>, Vec<u8>), Vec<u8>>);

impl Renames {
    pub fn of(class: &Class) -> Self {
        let lambdas =
            class.methods.iter().enumerate().filter(|(_, method)| is_lambda(class, method));
        let mut unnamed: HashMap<_, _> =
            lambdas.map(|(at, method)| (class.name_and_descriptor(method), at)).collect();
        let mut renames = Self::default();
        if unnamed.is_empty() {
            return renames;
        }
        // The smallest owner comes first. A lambda becomes an owner once it has its own name.
        let owner = |name: Vec<u8>, at: usize, depth: usize| {
            let descriptor = class.pool.utf8(class.methods[at].descriptor);
            Reverse((name == b"$deserializeLambda$", name, descriptor, at, depth))
        };
        let methods =
            class.methods.iter().enumerate().filter(|(_, method)| !is_lambda(class, method));
        let mut owners: BinaryHeap<_> = methods
            .map(|(at, method)| owner(class.pool.utf8(method.name).to_vec(), at, 0))
            .collect();
        let mut bootstraps: Vec<_> = class.bootstrap_methods().iter().map(Some).collect();
        while let Some(Reverse((_, name, owner_descriptor, at, depth))) = owners.pop() {
            let mut counts: HashMap<&[u8], usize> = HashMap::new();
            // Only the first use of a bootstrap method can find a lambda without a name.
            let used = bootstraps_used(class, &class.methods[at])
                .filter_map(|position| bootstraps.get_mut(position)?.take());
            for (lambda, descriptor) in used
                .flat_map(|method| &method.arguments)
                .filter_map(|argument| own_handle(class, argument.0))
            {
                let Some(at) = unnamed.remove(&(lambda, descriptor)) else { continue };
                let count = counts.entry(descriptor).or_default();
                let renamed = lambda_name(&name, owner_descriptor, descriptor, *count);
                *count += 1;
                renames.0.insert((lambda.to_vec(), descriptor.to_vec()), renamed.clone());
                if depth + 1 < limits::LAMBDA_DEPTH {
                    owners.push(owner(renamed, at, depth + 1));
                }
            }
        }
        renames
    }

    fn get(&self, (name, descriptor): (&[u8], &[u8])) -> Option<&[u8]> {
        let key = is_lambda_name(name).then(|| (name.to_vec(), descriptor.to_vec()))?;
        self.0.get(&key).map(Vec::as_slice)
    }

    /// A new entry, since other references may share the old one.
    fn name_and_type(&self, pool: &mut Pool, old: u16) -> Option<NameAndTypeIndex> {
        let Constant::NameAndType { descriptor, .. } = pool.get(old) else { return None };
        let renamed = self.get(pool.name_and_type(old))?;
        let name = pool.add_utf8(renamed)?;
        pool.add(Constant::NameAndType { name, descriptor })
    }
}

/// javac and ecj write `lambda$main$0` and `lambda$0`; Kotlin `main$lambda$0` or `main$lambda-0`.
fn is_lambda_name(name: &[u8]) -> bool {
    name.starts_with(b"lambda$")
        || name.contains(&b'$') && memchr::memmem::find(name, b"$lambda").is_some()
}

fn is_lambda(class: &Class, method: &Member) -> bool {
    method.access_flags & (ACC_PRIVATE | ACC_SYNTHETIC) != 0
        && is_lambda_name(class.pool.utf8(method.name))
}

fn lambda_name(owner: &[u8], owner_descriptor: &[u8], descriptor: &[u8], count: usize) -> Vec<u8> {
    let owner: &[u8] = match owner {
        b"<init>" => b"new",
        b"<clinit>" => b"static",
        _ => owner,
    };
    let hash = crc32fast::hash(&[owner_descriptor, descriptor].concat()) >> 8;
    [b"lambda$", owner, format!("${hash:06x}${count}").as_bytes()].concat()
}

/// Positions in `BootstrapMethods`, in the order of the method's instructions.
fn bootstraps_used(class: &Class, method: &Member) -> impl Iterator<Item = usize> {
    let instructions =
        method.attributes.code().into_iter().flat_map(|code| &code.bytecode.instructions);
    instructions.filter_map(|instruction| match instruction.operand {
        Operand::Pool { index, .. } => match class.pool.get(index) {
            Constant::InvokeDynamic { bootstrap, .. } | Constant::Dynamic { bootstrap, .. } => {
                Some(bootstrap.into())
            }
            _ => None,
        },
        _ => None,
    })
}

/// The name and descriptor in a handle to one of the class's own members.
fn own_handle(class: &Class, index: u16) -> Option<(&[u8], &[u8])> {
    let Constant::MethodHandle { reference, .. } = class.pool.get(index) else { return None };
    let member = class
        .pool
        .get(reference)
        .member()
        .filter(|member| class.pool.name(member.class) == class.name())?;
    Some(class.pool.name_and_type(member.name_and_type))
}

/// Where the pool has no room for a new name, the real one stays: noise, but nothing hidden.
pub(super) fn rename(class: &mut Class, lambdas_of: impl FnOnce(&[u8]) -> Option<Renames>) {
    rename_enclosing_method(class, lambdas_of);
    let renames = Renames::of(class);
    // Each reference takes two new entries, and each declaration one.
    if renames.0.is_empty() || class.pool.constants.len() + 3 * renames.0.len() >= u16::MAX.into() {
        return;
    }
    for index in 0..class.pool.constants.len() {
        let mut constant = class.pool.constants[index];
        if let Constant::Methodref { member } | Constant::InterfaceMethodref { member } =
            &mut constant
            && class.pool.name(member.class) == class.name()
            && let Some(renamed) = renames.name_and_type(&mut class.pool, member.name_and_type.0)
        {
            member.name_and_type = renamed;
            class.pool.constants[index] = constant;
        }
    }
    for method in &mut class.methods {
        let renamed =
            renames.get((class.pool.utf8(method.name), class.pool.utf8(method.descriptor)));
        method.name = renamed.and_then(|name| class.pool.add_utf8(name)).unwrap_or(method.name);
    }
}

fn rename_enclosing_method(class: &mut Class, lambdas_of: impl FnOnce(&[u8]) -> Option<Renames>) {
    let enclosing = class.attributes.iter_mut().find_map(|attribute| match &mut attribute.body {
        Body::EnclosingMethod(enclosing) => Some(enclosing),
        _ => None,
    });
    if let Some(enclosing) = enclosing
        && is_lambda_name(class.pool.name_and_type(enclosing.method).0)
        && let Some(renames) = lambdas_of(class.pool.name(enclosing.class))
        && let Some(renamed) = renames.name_and_type(&mut class.pool, enclosing.method.0)
    {
        enclosing.method.0 = renamed.0;
    }
}

/// Whether the diff view of a class file may depend on the class around it.
pub fn may_depend_on_enclosing_class(bytes: &[u8]) -> bool {
    [&b"EnclosingMethod"[..], b"lambda"]
        .iter()
        .all(|word| memchr::memmem::find(bytes, word).is_some())
}
