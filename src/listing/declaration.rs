//! Classes, fields and methods as Java declares them.

use super::items::{Clause, Joined};
use super::literal::Name;
use super::text::{Put, Text};
use super::types::{Descriptor, OBJECT, type_parameters};
use crate::classfile::attribute::{Attribute, Attributes, RecordComponent};
use crate::classfile::descriptor::MethodDescriptor;
use crate::classfile::flags::*;
use crate::classfile::pool::Utf8Index;
use crate::classfile::signature::{ClassSignature, ClassType, MethodSignature, Type};
use crate::classfile::{Class, Member};

/// In the order that the JLS recommends.
pub const MODIFIERS: &Table = &[
    (ACC_PUBLIC, "public "),
    (ACC_PROTECTED, "protected "),
    (ACC_PRIVATE, "private "),
    (ACC_ABSTRACT, "abstract "),
    (ACC_STATIC, "static "),
    (ACC_FINAL, "final "),
    (ACC_TRANSIENT, "transient "),
    (ACC_VOLATILE, "volatile "),
    (ACC_SYNCHRONIZED, "synchronized "),
    (ACC_NATIVE, "native "),
    (ACC_STRICT, "strictfp "),
];

const COMMON_MODIFIERS: u16 = ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE | ACC_STATIC | ACC_FINAL;
pub const CLASS_MODIFIERS: u16 = COMMON_MODIFIERS | ACC_ABSTRACT;
const FIELD_MODIFIERS: u16 = COMMON_MODIFIERS | ACC_TRANSIENT | ACC_VOLATILE;
const METHOD_MODIFIERS: u16 = CLASS_MODIFIERS | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_STRICT;

/// Keywords, each with a space after it.
pub struct Modifiers(pub u16);

impl Put for Modifiers {
    fn put(self, text: &mut Text) {
        let set = MODIFIERS.iter().filter(|(bit, _)| self.0 & bit != 0);
        set.for_each(|(_, keyword)| text.put(*keyword));
    }
}

/// The supertypes as the JVM sees them, with generics wherever the signature agrees.
pub fn class_signature(class: &Class) -> ClassSignature<'_> {
    let raw = |index: u16| ClassType::raw(class.pool.name(index));
    let mut actual = ClassSignature {
        type_parameters: Vec::new(),
        superclass: class.super_class.is_present().then(|| raw(class.super_class.0)),
        interfaces: class.interfaces.iter().map(|index| raw(index.0)).collect(),
    };
    let signature = class.attributes.signature().map(|&index| class.pool.utf8(index));
    if let Some(generic) = signature.and_then(ClassSignature::parse) {
        actual.type_parameters = generic.type_parameters;
        let superclasses = actual.superclass.iter_mut().zip(generic.superclass);
        for (erased, generic) in
            superclasses.chain(actual.interfaces.iter_mut().zip(generic.interfaces))
        {
            if generic.erasure() == erased.name {
                *erased = generic;
            }
        }
    }
    actual
}

/// The declaration of the class that is being listed.
pub struct ClassDeclaration;

impl Put for ClassDeclaration {
    fn put(self, text: &mut Text) {
        let class = text.class;
        if let Some(module) = class.attributes.module().filter(|_| is_module(class)) {
            let open = (module.flags & ACC_OPEN != 0).then_some("open ");
            return put!(text, open, "module ", module.name);
        }
        let signature = class_signature(class);
        let superclass =
            signature.superclass.as_ref().filter(|superclass| !is_implied(class, superclass.name));
        let permits = class.attributes.permitted_subclasses().into_iter().flatten();
        class_head(text, class.access_flags, &signature);
        class_tail(text, superclass, &signature.interfaces, permits);
    }
}

pub fn is_module(class: &Class) -> bool {
    class.access_flags & ACC_MODULE != 0
}

fn record_components(class: &Class) -> Option<&[RecordComponent]> {
    let extends_record = class.pool.name(class.super_class) == b"java/lang/Record";
    class.attributes.record().filter(|_| extends_record).map(|record| record.0.as_slice())
}

/// Whether the declaration of `class` says by itself that it extends `superclass`.
pub fn is_implied(class: &Class, superclass: &[u8]) -> bool {
    superclass == OBJECT || record_components(class).is_some()
}

/// From the modifiers to the type parameters and record components.
pub fn class_head(text: &mut Text, flags: u16, signature: &ClassSignature) {
    let class = text.class;
    let components = record_components(class);
    let (keyword, implied) = match class.access_flags & (ACC_INTERFACE | ACC_ANNOTATION) {
        ACC_INTERFACE => ("interface ", ACC_ABSTRACT),
        0 | ACC_ANNOTATION => (if components.is_some() { "record " } else { "class " }, 0),
        _ => ("@interface ", ACC_ABSTRACT),
    };
    let sealed = class.attributes.permitted_subclasses().map(|_| "sealed ");
    let value = class.is_value_class().then_some("value ");
    put!(text, Modifiers(flags & CLASS_MODIFIERS & !implied), sealed, value);
    put!(text, keyword, class.this_class);
    text.put(type_parameters(&signature.type_parameters));
    if let Some(components) = components {
        put!(text, "(", Joined(", ", components), ")");
    }
}

/// The `extends`, `implements` and `permits` clauses.
pub fn class_tail(
    text: &mut Text,
    superclass: Option<impl Put>,
    interfaces: impl IntoIterator<Item: Put>,
    permits: impl IntoIterator<Item: Put>,
) {
    let is_interface = text.class.access_flags & ACC_INTERFACE != 0;
    text.put(Clause(" extends ", superclass));
    text.put(Clause(if is_interface { " extends " } else { " implements " }, interfaces));
    text.put(Clause(" permits ", permits));
}

impl Put for &RecordComponent {
    fn put(self, text: &mut Text) {
        variable(text, self.name, self.descriptor, &self.attributes);
    }
}

pub struct FieldDeclaration<'a>(pub &'a Member);

impl Put for FieldDeclaration<'_> {
    fn put(self, text: &mut Text) {
        text.put(Modifiers(self.0.access_flags & FIELD_MODIFIERS));
        variable(text, self.0.name, self.0.descriptor, &self.0.attributes);
    }
}

pub fn signature_in<'a>(text: &Text<'a>, attributes: &[Attribute]) -> Option<&'a [u8]> {
    let wanted = !text.erases && !text.is_full();
    attributes.signature().filter(|_| wanted).map(|&index| text.pool.utf8(index))
}

fn variable(text: &mut Text, name: Utf8Index, descriptor: Utf8Index, attributes: &[Attribute]) {
    match signature_in(text, attributes).and_then(Type::parse) {
        Some(generic) => text.put(&generic),
        None => text.put(Descriptor(descriptor)),
    }
    put!(text, " ", name);
}

/// A method, with the flags to show for it.
pub struct MethodDeclaration<'a>(pub &'a Member, pub u16);

impl Put for MethodDeclaration<'_> {
    fn put(self, text: &mut Text) {
        let Self(method, flags) = self;
        text.put(Modifiers(flags & METHOD_MODIFIERS));
        let in_interface = text.class.access_flags & ACC_INTERFACE != 0;
        if in_interface && flags & (ACC_PUBLIC | ACC_ABSTRACT | ACC_STATIC) == ACC_PUBLIC {
            text.put("default ");
        }
        let descriptor = text.pool.utf8(method.descriptor);
        let signature = signature_in(text, &method.attributes).and_then(MethodSignature::parse);
        if let Some(generic) = signature {
            let shadowed =
                text.unbind(generic.type_parameters.iter().map(|parameter| parameter.name));
            text.put(type_parameters(&generic.type_parameters).map(|list| (list, " ")));
            call_shape(text, method, &generic.result, &generic.parameters);
            text.put(Clause(" throws ", &generic.throws));
            text.bindings.extend(shadowed);
            if !generic.throws.is_empty() {
                return;
            }
        } else if let Some(erased) = MethodDescriptor::parse(descriptor) {
            call_shape(text, method, erased.result, erased.parameters());
        } else {
            put!(text, method.name, ":", Name(descriptor));
        }
        text.put(Clause(" throws ", method.attributes.exceptions().into_iter().flatten()));
    }
}

fn call_shape<T: Put>(
    text: &mut Text,
    method: &Member,
    result: T,
    parameters: impl IntoIterator<Item = T>,
) {
    put!(text, result, " ", method.name, "(", Joined(", ", parameters));
    if method.access_flags & ACC_VARARGS != 0 && text.out.ends_with(b"[]") {
        text.out.truncate(text.len() - 2);
        text.put("...");
    }
    text.put(")");
}
