//! Real classes as decoded models.

use jarfs::classfile::Class;

use super::JDK;
use super::zip_file::entries;

/// Every class of one of the JDK's modules.
pub fn classes_of_module(module: &str) -> impl Iterator<Item = Class> + use<> {
    let files = entries(&JDK.join(format!("jmods/{module}.jmod"))).into_iter();
    let classes = files.filter(|(name, _)| name.ends_with(".class"));
    classes.map(|(_, bytes)| Class::decode(&bytes).unwrap())
}

pub fn encoded(class: &Class) -> Vec<u8> {
    let mut bytes = Vec::new();
    class.encode(&mut bytes);
    bytes
}
