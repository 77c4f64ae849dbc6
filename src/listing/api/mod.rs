//! The api view: what other code can compile against, one sorted line per member.

mod ancestors;
mod annotations;
mod erasure;
mod header;
mod lines;
mod member_line;
mod members;
mod module;
mod nameable_classes;
mod overriding;
mod package_abstract;
mod supertypes;
mod synthetic;
mod visibility;

use std::sync::Arc;

use super::declaration::is_module;
use crate::classfile::{Class, Error};
pub use crate::classpath::Exposure;
use erasure::Erasures;
use lines::Lines;
pub use nameable_classes::NameableClasses;
use supertypes::Supertypes;
pub use synthetic::is_compiler_internal;
pub use visibility::is_shown;

/// The classes around the one that is listed.
pub trait ClassPath {
    /// The class of this internal name, if the source has it.
    fn find(&self, name: &[u8]) -> Option<Arc<Class>>;

    /// How the package of the class of this internal name is exposed.
    fn exposure(&self, class_name: &[u8]) -> Exposure;

    /// [`NameableClasses::among`] the classes that `find` gives in the package of this class.
    ///
    /// It is asked only about a public or protected member of a hidden class. A package can have
    /// thousands of those, so the answer must be kept for the package.
    fn nameable_classes(&self, class_name: &[u8]) -> Arc<NameableClasses>;
}

/// Fails if the text passes its limit.
pub fn render(class: &Class, class_path: &dyn ClassPath) -> Result<Vec<u8>, Error> {
    if is_module(class) {
        return module::render(class);
    }
    let erasures = Erasures::of(class, class_path);
    let supertypes = Supertypes::of(class, &erasures, class_path)?;
    let mut lines = Lines::default();
    members::add(class, &erasures, &supertypes, class_path, &mut lines)?;
    package_abstract::add(class, class_path, &mut lines)?;
    annotations::add_usage_rules(class, &mut lines)?;
    let declaration = header::line(class, &supertypes, class_path, &mut lines)?;
    lines.below(declaration)
}
