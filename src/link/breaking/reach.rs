//! Whether code outside a library can get at a class, by its name or through the library's API.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::outsiders::declarations;
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::{ACC_PROTECTED, ACC_PUBLIC};
use crate::classfile::references::{Reference, Site};
use crate::classpath::{DeclaredClass, Resolver};
use crate::limits;
use crate::link::rules::Accessor;

pub struct Reach<'a> {
    resolver: &'a Resolver,
    /// The internal names of the library's classes.
    names: &'a BTreeSet<Vec<u8>>,
    by_package: Mutex<HashMap<Vec<u8>, Arc<Exposed>>>,
}

/// The classes that outsiders can get at through the accessible classes of a package. No other
/// package can mention its hidden classes.
#[derive(Default)]
struct Exposed {
    /// The classes in the declarations of their accessible members.
    mentioned: HashSet<Vec<u8>>,
    /// Their supertypes, whose nested classes they inherit.
    supertypes: HashSet<Vec<u8>>,
}

pub fn is_hidden(class: &DeclaredClass) -> bool {
    Accessor::Outsider.check_class_access(class).is_err()
}

impl<'a> Reach<'a> {
    pub fn new(resolver: &'a Resolver, names: &'a BTreeSet<Vec<u8>>) -> Self {
        Self { resolver, names, by_package: Mutex::default() }
    }

    pub fn includes(&self, class: &Arc<DeclaredClass>) -> bool {
        // Some compilers make local and anonymous classes public, but no source can name one.
        if declarations(class).is_some_and(|class| class.attributes.enclosing_method().is_some()) {
            return false;
        }
        let exposed = || self.exposed_by(class.package());
        let outers = std::iter::successors(self.outer(class), |outer| self.outer(outer));
        let hidden_outer = outers.take(limits::RELATED_CLASSES).find(|outer| is_hidden(outer));
        let can_be_named = !is_hidden(class)
            && hidden_outer.is_none_or(|outer| exposed().supertypes.contains(outer.name()));
        can_be_named || exposed().mentioned.contains(class.name())
    }

    fn outer(&self, class: &DeclaredClass) -> Option<Arc<DeclaredClass>> {
        let class = declarations(class)?;
        let row = class.own_row()?;
        self.resolver.class(class.pool.name(row.outer_class)).ok()
    }

    fn exposed_by(&self, package: &[u8]) -> Arc<Exposed> {
        if let Some(known) = self.by_package.lock().get(package) {
            return Arc::clone(known);
        }
        let mut exposed = Exposed::default();
        let names =
            self.names.range(package.to_vec()..).take_while(|name| name.starts_with(package));
        for class in names.filter_map(|name| self.resolver.class(name).ok()) {
            if class.package() == package && !is_hidden(&class) {
                let hierarchy = self.resolver.hierarchy(&class);
                exposed
                    .supertypes
                    .extend(hierarchy.all[1..].iter().map(|above| above.name().to_vec()));
                let own = hierarchy
                    .all
                    .iter()
                    .filter(|above| above.name() == class.name() || is_hidden(above));
                own.for_each(|class| exposed.add_members_of(class));
            }
        }
        Arc::clone(self.by_package.lock().entry(package.to_vec()).or_insert(Arc::new(exposed)))
    }
}

impl Exposed {
    fn add_members_of(&mut self, class: &DeclaredClass) {
        let Some(class) = declarations(class) else { return };
        // A class whose references are past the limit does not load, and so is not here.
        let _ = class.for_each_reference(|site, reference| {
            let member = match site {
                Site::Field(position) => &class.fields[position],
                Site::Method { position, .. } => &class.methods[position],
                Site::Header | Site::Attribute(_) => return,
            };
            if let Reference::Class { name, .. } = reference
                && member.access_flags & (ACC_PUBLIC | ACC_PROTECTED) != 0
                && name != class.name()
            {
                self.mentioned.insert(name.into_owned());
            }
        });
    }
}
