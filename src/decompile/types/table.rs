//! Owns the types and symbols of one source file.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use bumpalo::Bump;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::{ClassSymbol, Member, Name, Reference, Signature, Type};
use crate::classfile::Class;
use crate::classfile::attribute::{Attributes, InnerClass};
use crate::classfile::descriptor::{Element, FieldType};
use crate::classfile::pool::Pool;
use crate::decompile::ClassPath;

/// Types and symbols refer to each other in cycles, so all of them are freed together.
#[derive(Default)]
pub struct Arenas {
    values: Bump,
    models: typed_arena::Arena<Arc<Class>>,
}

type ByName<'a, T> = RefCell<HashMap<Name<'a>, T>>;
type MethodsByName<'a> = HashMap<(&'a ClassSymbol<'a>, Name<'a>), &'a [&'a Member<'a>]>;

pub struct Types<'a> {
    arenas: &'a Arenas,
    class_path: &'a dyn ClassPath,
    symbols: ByName<'a, &'a ClassSymbol<'a>>,
    /// What the classes of this file say of nested classes, for those that cannot be found.
    pub(super) nesting_rows: ByName<'a, (&'a Class, &'a InnerClass)>,
    pub(super) methods_by_name: RefCell<MethodsByName<'a>>,
    /// By a constant pool and an index.
    pub(super) references: RefCell<HashMap<(*const Pool, u16), &'a Reference<'a>>>,
    /// By the address of a descriptor, which is quicker to compare than its text.
    pub(super) descriptors: RefCell<HashMap<*const [u8], Signature<'a>>>,
    object: OnceCell<Type<'a>>,
    string: OnceCell<Type<'a>>,
}

impl<'a> Types<'a> {
    pub fn new(arenas: &'a Arenas, class_path: &'a dyn ClassPath) -> Self {
        let (symbols, nesting_rows, methods_by_name, references, descriptors, object, string) =
            Default::default();
        Self {
            arenas,
            class_path,
            symbols,
            nesting_rows,
            methods_by_name,
            references,
            descriptors,
            object,
            string,
        }
    }

    /// Makes room for what a class with this many constants refers to, so that the tables seldom grow.
    pub fn reserve(&self, constants: usize) {
        self.symbols.borrow_mut().reserve(constants / 4);
        self.methods_by_name.borrow_mut().reserve(constants / 4);
        self.references.borrow_mut().reserve(constants / 8);
        self.descriptors.borrow_mut().reserve(constants / 4);
    }

    pub fn keep<T>(&self, value: T) -> &'a T {
        self.arenas.values.alloc(value)
    }

    pub fn list<T: Copy>(&self, values: impl IntoIterator<Item = T>) -> &'a [T] {
        let mut all = SmallVec::<T, 8>::new();
        values.into_iter().for_each(|it| all.push(it));
        self.arenas.values.alloc_slice_copy(&all)
    }

    /// `None` if any of the values is.
    pub(super) fn try_list<T: Copy>(
        &self,
        values: impl Iterator<Item = Option<T>>,
    ) -> Option<&'a [T]> {
        let mut all = SmallVec::<T, 8>::new();
        for value in values {
            all.push(value?);
        }
        Some(self.arenas.values.alloc_slice_copy(&all))
    }

    pub(super) fn defaults<T: Default>(&self, count: usize) -> &'a [T] {
        self.arenas.values.alloc_slice_fill_default(count)
    }

    pub fn text(&self, text: &str) -> &'a str {
        self.arenas.values.alloc_str(text)
    }

    pub(super) fn declarations_of(&self, name: Name) -> Option<&'a Class> {
        self.class_path.declarations(name).map(|class| &**self.arenas.models.alloc(class))
    }

    /// Loads a class of this file, with its code.
    pub fn code_of(&self, name: Name) -> Option<&'a Class> {
        self.class_path.with_code(name).map(|class| self.add_own(class))
    }

    pub fn add_own(&self, class: Arc<Class>) -> &'a Class {
        let class: &'a Class = self.arenas.models.alloc(class);
        for row in class.attributes.inner_classes().into_iter().flatten() {
            let name = class.pool.name(row.inner_class);
            self.nesting_rows.borrow_mut().entry(name).or_insert((class, row));
        }
        class
    }

    pub fn symbol(&'a self, name: Name<'a>) -> &'a ClassSymbol<'a> {
        let mut symbols = self.symbols.borrow_mut();
        symbols.entry(name).or_insert_with(|| self.keep(ClassSymbol::new(self, name)))
    }

    /// The raw type of an internal name.
    pub fn class(&'a self, name: Name<'a>) -> Type<'a> {
        self.symbol(name).raw()
    }

    pub fn object(&'a self) -> Type<'a> {
        *self.object.get_or_init(|| self.class(b"java/lang/Object"))
    }

    pub fn string(&'a self) -> Type<'a> {
        *self.string.get_or_init(|| self.class(b"java/lang/String"))
    }

    pub fn throwable(&'a self) -> Type<'a> {
        self.class(b"java/lang/Throwable")
    }

    pub fn array(&self, component: Type<'a>) -> Type<'a> {
        Type::Array(self.keep(component))
    }

    pub fn of_field_type(&'a self, field_type: FieldType<'a>) -> Type<'a> {
        let element = match field_type.element {
            Element::Primitive(primitive) => Type::Primitive(primitive),
            Element::Class(name) => self.class(name),
        };
        // The JVM refuses more dimensions than this, and types are walked by recursion.
        (0..field_type.dimensions.min(256)).fold(element, |component, _| self.array(component))
    }

    /// A malformed descriptor gives a class of that name, so that the text still shows it.
    pub fn of_descriptor(&'a self, descriptor: Name<'a>) -> Type<'a> {
        FieldType::parse(descriptor)
            .map_or_else(|| self.class(descriptor), |it| self.of_field_type(it))
    }

    /// The type that a `Class` entry of a constant pool names.
    pub fn of_class_entry(&'a self, name: Name<'a>) -> Type<'a> {
        if name.starts_with(b"[") { self.of_descriptor(name) } else { self.class(name) }
    }
}
