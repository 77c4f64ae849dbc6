//! Every class and member that a class refers to, each with the place that refers to it.

mod dynamic;
mod walk;

use std::borrow::Cow;

use super::pool::{Constant, Pool};
use super::{Class, ReferenceKind, Result};

/// The part of a class that holds a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// The supertypes, and the annotations and signature of the class.
    Header,
    /// A position in [`Class::fields`].
    Field(usize),
    /// A position in [`Class::methods`], and the offset if the reference is in the code. That of a
    /// catch type is its handler's, and that of a local variable is the start of its range.
    Method { position: usize, offset: Option<u16> },
    /// A position in [`Class::attributes`].
    Attribute(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reference<'a> {
    /// An internal name. An array type counts as its element class, and a primitive not at all.
    /// The name is owned only where a signature spells an inner class in pieces.
    Class {
        name: Cow<'a, [u8]>,
        usage: Usage,
    },
    Member(MemberReference<'a>),
}

/// What a class is named for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    Superclass,
    Interface,
    New,
    /// `anewarray` or `multianewarray`.
    NewArray,
    CheckCast,
    InstanceOf,
    /// A class constant, loaded or given to a bootstrap method.
    Constant,
    /// In a method type, or in the descriptor of a method handle, call site or dynamic constant.
    /// The JVM loads these classes when it links the instruction.
    MethodType,
    /// In the descriptor of a member that an instruction uses. Linking does not load these.
    UsedDescriptor,
    /// The element class of an array type that owns a member, as in `array.clone()`.
    ArrayOwner,
    Catch,
    Throws,
    /// In the descriptor of a field, method or record component that the class declares.
    Descriptor,
    /// In a generic signature.
    Signature,
    /// In the descriptor or signature of a local variable.
    LocalVariable,
    /// In a stack map frame.
    Frame,
    /// The type of an annotation.
    Annotation,
    /// An enum or class value in an annotation.
    AnnotationValue,
    /// A service that the module uses.
    ModuleUses,
    /// A service that the module provides.
    ModuleProvides,
    /// A class with which the module provides a service.
    ModuleProvider,
    ModuleMainClass,
    PermittedSubclass,
    NestHost,
    NestMember,
    /// The inner or outer class of an `InnerClasses` row.
    InnerClassRow,
    /// The class of `EnclosingMethod`.
    EnclosingClass,
    /// In `LoadableDescriptors`.
    Loadable,
}

impl Usage {
    /// Whether the compiler wrote the name for the JVM's records, and not for a use in the source.
    pub fn is_bookkeeping(self) -> bool {
        use Usage::*;
        matches!(self, Frame | NestHost | NestMember | InnerClassRow | EnclosingClass | Loadable)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemberReference<'a> {
    pub kind: ReferenceKind,
    /// Whether the pool entry is an `InterfaceMethodref`.
    pub is_interface: bool,
    /// Whether a method handle names the member, and not an instruction.
    pub is_handle: bool,
    /// An internal name, or the descriptor of an array type. It gets no [`Reference::Class`].
    pub owner: &'a [u8],
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
}

impl<'a> MemberReference<'a> {
    /// `None` unless the pool has a field or method reference at `index`.
    pub fn at(pool: &'a Pool, index: u16, kind: ReferenceKind, is_handle: bool) -> Option<Self> {
        let constant = pool.get(index);
        let member = constant.member()?;
        let (name, descriptor) = pool.name_and_type(member.name_and_type);
        let is_interface = matches!(constant, Constant::InterfaceMethodref { .. });
        Some(Self {
            kind,
            is_interface,
            is_handle,
            owner: pool.name(member.class),
            name,
            descriptor,
        })
    }
}

impl Class {
    /// Hands over every reference, in the order of the file. What a call site or dynamic constant
    /// reaches through its bootstrap method counts at each instruction that uses it. Attributes
    /// that are raw bytes, and malformed descriptors and signatures, give nothing.
    ///
    /// Fails, having left references out, if they spell more text than a listing may have. That
    /// bounds the time, however often a class repeats a long name or a bootstrap method.
    pub fn for_each_reference<'a>(&'a self, each: impl FnMut(Site, Reference<'a>)) -> Result<()> {
        walk::walk(self, each)
    }
}
