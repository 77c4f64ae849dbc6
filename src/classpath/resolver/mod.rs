//! Resolves classes, fields and methods as the JVM does (JVMS 5.4.3), without loading any code.

mod declared;
mod failure;
mod hierarchy;
mod members;
mod selection;

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::RwLock;

use super::jvm::{ClassCopy, JvmClassPath};
use super::models::{bounded, read_class};
use crate::classfile::{Class, mutf8};
use crate::error::{Error, Result};
pub use declared::{DeclaredClass, DeclaredMember};
pub use failure::{Failure, Resolved};
pub use hierarchy::Hierarchy;
pub use members::class_with_members_of;
pub use selection::Selection;

pub const OBJECT: &[u8] = b"java/lang/Object";

type Winners = HashMap<Box<[u8]>, Resolved<Arc<DeclaredClass>>>;

/// It keeps every answer, at about a kilobyte for each class that it was asked about. Threads may
/// share it: none of its own locks is held while a class is read.
pub struct Resolver {
    pub class_path: JvmClassPath,
    winners: RwLock<Winners>,
    /// The copies that do not win, by the versions of their files.
    hidden: RwLock<HashMap<u64, Arc<DeclaredClass>>>,
    /// By the address of a class. A hierarchy includes its class, so if the class held it, neither
    /// would ever be freed.
    hierarchies: RwLock<HashMap<usize, Arc<Hierarchy>>>,
}

impl Resolver {
    pub fn new(class_path: JvmClassPath) -> Self {
        let (winners, hidden, hierarchies) = Default::default();
        Self { class_path, winners, hidden, hierarchies }
    }

    /// The copy that wins for an internal name, whether or not its supertypes are there.
    pub fn class(&self, name: &[u8]) -> Resolved<Arc<DeclaredClass>> {
        self.winner(name, None)
    }

    /// The declarations of a copy that the caller has decoded, whether it wins or is hidden.
    pub fn declare(&self, copy: &ClassCopy, class: &Class) -> Arc<DeclaredClass> {
        match self.winner(class.name(), Some((copy, class))) {
            Ok(winner) if winner.copy.is_same(copy) => winner,
            _ => {
                let mut hidden = self.hidden.write();
                let declare = || Arc::new(DeclaredClass::new(copy.clone(), class));
                Arc::clone(hidden.entry(copy.file.version()).or_insert_with(declare))
            }
        }
    }

    pub fn hierarchy(&self, class: &Arc<DeclaredClass>) -> Arc<Hierarchy> {
        let key = Arc::as_ptr(class).addr();
        if let Some(known) = self.hierarchies.read().get(&key) {
            return Arc::clone(known);
        }
        let hierarchy = Arc::new(Hierarchy::of(class, self));
        if !matches!(hierarchy.failure, Some(Failure::UnreadableClass { .. })) {
            self.hierarchies.write().insert(key, Arc::clone(&hierarchy));
        }
        hierarchy
    }

    fn winner(
        &self,
        name: &[u8],
        decoded: Option<(&ClassCopy, &Class)>,
    ) -> Resolved<Arc<DeclaredClass>> {
        if let Some(known) = self.winners.read().get(name) {
            return known.clone();
        }
        let answer = match self.load(name, decoded) {
            Ok(class) => class.map(Arc::new).ok_or_else(|| Failure::MissingClass(name.into())),
            Err(error) if error.is_permanent() => {
                Err(Failure::BrokenClass { name: name.into(), cause: error.to_string().into() })
            }
            Err(error) => {
                self.class_path.observer().distrust();
                return Err(Failure::UnreadableClass {
                    name: name.into(),
                    cause: error.to_string().into(),
                });
            }
        };
        // If two threads have loaded the class, both go on with the first one's.
        self.winners.write().entry(name.into()).or_insert(answer).clone()
    }

    fn load(
        &self,
        name: &[u8],
        decoded: Option<(&ClassCopy, &Class)>,
    ) -> Result<Option<DeclaredClass>> {
        let Some(copy) = self.class_path.find(name)? else { return Ok(None) };
        if let Some((given, class)) = decoded.filter(|(given, _)| given.is_same(&copy)) {
            return Ok(Some(DeclaredClass::new(given.clone(), class)));
        }
        let class = bounded(Class::decode_declarations, &read_class(&copy.file)?.bytes)?;
        if class.name() != name {
            let other = mutf8::to_string_lossy(class.name()).replace('/', ".");
            return Err(Error::invalid(format!("its file holds the class {other}")));
        }
        Ok(Some(DeclaredClass::new(copy, &class)))
    }
}
