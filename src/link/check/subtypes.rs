//! Whether a value of one type can be an instance of an interface that this type lacks.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::classfile::flags::ACC_FINAL;
use crate::classfile::mutf8;
use crate::classpath::{DeclaredClass, Loader, Resolver};

/// By the name of each class outside the JDK, its subtypes.
type Index = HashMap<Box<[u8]>, Vec<Arc<DeclaredClass>>>;

/// The index is built when it is first needed, which for most class paths is never.
#[derive(Default)]
pub struct Subtypes(OnceLock<Index>);

impl Subtypes {
    /// Whether a subtype of `class` on the class path implements `interface`. The JDK is not
    /// searched, so each of its classes that is not final counts as having such a subtype.
    pub fn may_implement(&self, resolver: &Resolver, class: &[u8], interface: &[u8]) -> bool {
        match resolver.class(class) {
            Ok(class) if class.is(ACC_FINAL) => false,
            Ok(class) if class.copy.root.loader() == Loader::Application => {
                let subtypes = self.0.get_or_init(|| index(resolver)).get(class.name());
                subtypes
                    .into_iter()
                    .flatten()
                    .any(|subtype| resolver.hierarchy(subtype).includes(interface))
            }
            _ => true,
        }
    }
}

/// A class that cannot be read has no instances, so it is left out.
fn index(resolver: &Resolver) -> Index {
    let mut subtypes = Index::default();
    let class_path = &resolver.class_path;
    for root in class_path.roots().unwrap_or_default() {
        let contents = class_path.contents(&root).unwrap_or_default();
        let names = contents.classes.iter().filter_map(|class| root.class_name(class));
        for class in names.filter_map(|name| resolver.class(&mutf8::encode(&name)).ok()) {
            let hierarchy = resolver.hierarchy(&class);
            let supertypes = hierarchy.all[1..].iter();
            for above in supertypes.filter(|above| above.copy.root.loader() == Loader::Application)
            {
                subtypes.entry(above.name().into()).or_default().push(Arc::clone(&class));
            }
        }
    }
    subtypes
}
