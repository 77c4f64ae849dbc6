//! From classes to Java source. It first reaches plain Java that is right for any code that verifies.
//! Each later pass replaces one exact pattern of a compiler by its source form, or leaves it alone.
//!
//! In the order in which they run:
//!
//! 1. `code/` turns the bytecode of one method into statements.
//! 2. `forms/` restores the forms of those statements, and declares the variables.
//! 3. `classes/` puts lambdas and inner classes in their places, and hides what a compiler added.
//! 4. `typing/` adds the casts that a compiler needs, and takes out the conversions that it does not.
//! 5. `sugar/` restores the forms that depend on those types, such as the enhanced `for`.
//! 6. `print/` chooses names and imports, and writes the text.
//!
//! They share the tree in `syntax/`, and Java's type system in `types/`.

mod classes;
mod code;
mod failure;
mod forms;
mod int_types;
mod print;
mod sugar;
mod syntax;
mod types;
mod typing;

use std::ops::Range;
use std::sync::Arc;

use crate::classfile::Class;
use failure::Failure;
use types::{Arenas, Types};

/// The passes recurse as deep as the code nests, which `limits::JAVA_DEPTH` bounds.
const STACK_SIZE: usize = 48 << 20;

/// Where the other classes come from, by their internal names. The text is right without any of them.
pub trait ClassPath {
    fn declarations(&self, name: &[u8]) -> Option<Arc<Class>>;

    /// Asked only for the nested classes of the one that is decompiled.
    fn with_code(&self, name: &[u8]) -> Option<Arc<Class>>;
}

/// What the caller wants besides the Java itself.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    /// Each statement ends with the number of its line in the original source.
    pub lines: bool,
    /// [`SourceFile::members`] is filled.
    pub members: bool,
}

pub struct SourceFile {
    pub text: String,
    /// The number of methods that have no Java, but a comment that says why.
    pub fallbacks: usize,
    /// In the order of the text. A member that javac would generate again has none, and a constructor
    /// or a static initializer has one more for each field that it gives a value.
    pub members: Vec<MemberText>,
}

/// The lines of a field or a method. Those of a lambda's method are the member that has the lambda.
pub struct MemberText {
    /// The internal name.
    pub class: Vec<u8>,
    pub name: Vec<u8>,
    pub descriptor: Vec<u8>,
    pub range: Range<usize>,
}

/// Whether a class is written in the source file of another, which is on `class_path`.
pub fn is_nested(class: Arc<Class>, class_path: &dyn ClassPath) -> bool {
    let arenas = Arenas::default();
    let types = Types::new(&arenas, class_path);
    let model = types.add_own(class);
    types.symbol(model.name()).define(model);
    types.symbol(model.name()).nesting().is_some()
}

/// The source file of a class for which [`is_nested`] does not hold.
pub fn source_file(class: Arc<Class>, class_path: &dyn ClassPath, wanted: Wanted) -> SourceFile {
    stacker::maybe_grow(STACK_SIZE, STACK_SIZE, || {
        let arenas = Arenas::default();
        let types = Types::new(&arenas, class_path);
        types.reserve(class.pool.constants.len());
        let model = types.add_own(class);
        types.symbol(model.name()).define(model);
        types.symbol(model.name()).detach();
        let mut classes = classes::Nest::of(&types, model).declarations();
        classes.iter_mut().for_each(typing::add_types);
        print::source_file(&classes, wanted)
    })
}
