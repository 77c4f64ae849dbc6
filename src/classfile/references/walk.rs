//! Goes through the parts of a class, and hands over the references in each.

use std::borrow::Cow;

use super::dynamic::Bootstraps;
use super::{MemberReference, Reference, Site, Usage};
use crate::classfile::annotation::{Annotation, ElementValue};
use crate::classfile::attribute::{Attribute, Body};
use crate::classfile::code::Code;
use crate::classfile::descriptor::{Element, FieldType, MethodDescriptor};
use crate::classfile::frame::{VerificationType, with_offsets};
use crate::classfile::instruction::Operand;
use crate::classfile::opcode::Opcode;
use crate::classfile::pool::{Constant, Pool, Utf8Index};
use crate::classfile::signature::{Argument, ClassSignature, ClassType, MethodSignature, Type};
use crate::classfile::{Class, Error, ReferenceKind, Result};
use crate::limits;

/// The least text that a listing takes for an argument of a bootstrap method.
const ARGUMENT_SIZE: usize = 16;

struct Walk<'a, F> {
    pool: &'a Pool,
    bootstraps: Bootstraps<'a>,
    site: Site,
    /// The text that was looked at so far, which [`limits::TEXT_SIZE`] bounds.
    text_size: usize,
    each: F,
}

pub fn walk<'a>(class: &'a Class, each: impl FnMut(Site, Reference<'a>)) -> Result<()> {
    let bootstraps = Bootstraps::of(class);
    let mut walk = Walk { pool: &class.pool, bootstraps, site: Site::Header, text_size: 0, each };
    walk.class(class.super_class, Usage::Superclass);
    walk.classes(&class.interfaces, Usage::Interface);
    for (position, field) in class.fields.iter().enumerate() {
        walk.site = Site::Field(position);
        walk.declaration(field.descriptor, &field.attributes);
    }
    for (position, method) in class.methods.iter().enumerate() {
        walk.site = Site::Method { position, offset: None };
        walk.declaration(method.descriptor, &method.attributes);
    }
    for (position, attribute) in class.attributes.iter().enumerate() {
        walk.site = match attribute.body {
            Body::Signature(_)
            | Body::RuntimeVisibleAnnotations(_)
            | Body::RuntimeInvisibleAnnotations(_)
            | Body::RuntimeVisibleTypeAnnotations(_)
            | Body::RuntimeInvisibleTypeAnnotations(_) => Site::Header,
            _ => Site::Attribute(position),
        };
        walk.attribute(&attribute.body);
    }
    if walk.is_past_limit() {
        let what = "the text of the references";
        return Err(Error::limit(0, limits::exceeded_size(what, limits::TEXT_SIZE as u64)));
    }
    Ok(())
}

impl<'a, F: FnMut(Site, Reference<'a>)> Walk<'a, F> {
    fn is_past_limit(&self) -> bool {
        self.text_size > limits::TEXT_SIZE
    }

    /// Counts text that is about to be looked at, and tells whether that is within the limit.
    fn charge(&mut self, size: usize) -> bool {
        self.text_size += size;
        !self.is_past_limit()
    }

    /// Within a method, sets the offset of the references that follow.
    fn move_to(&mut self, new_offset: Option<u16>) {
        if let Site::Method { offset, .. } = &mut self.site {
            *offset = new_offset;
        }
    }

    fn declaration(&mut self, descriptor: Utf8Index, attributes: &'a [Attribute]) {
        self.descriptor(self.pool.utf8(descriptor), Usage::Descriptor);
        self.attributes(attributes);
    }

    fn attributes(&mut self, attributes: &'a [Attribute]) {
        for attribute in attributes {
            self.move_to(None);
            self.attribute(&attribute.body);
        }
    }

    fn attribute(&mut self, body: &'a Body) {
        match body {
            Body::Code(code) => self.code(code),
            Body::StackMapTable(frames) => {
                for (offset, frame) in with_offsets(frames) {
                    self.frame(offset.try_into().ok(), &frame.locals, &frame.stack);
                }
            }
            Body::StackMap(frames) => {
                for frame in frames {
                    self.frame(Some(frame.offset), &frame.locals, &frame.stack);
                }
            }
            Body::LocalVariableTable(locals) => {
                for local in locals {
                    self.move_to(Some(local.start_pc));
                    self.descriptor(self.pool.utf8(local.descriptor), Usage::LocalVariable);
                }
            }
            Body::LocalVariableTypeTable(locals) => {
                for local in locals {
                    self.move_to(Some(local.start_pc));
                    self.signature(local.descriptor, Usage::LocalVariable);
                }
            }
            Body::Signature(signature) => self.signature(*signature, Usage::Signature),
            Body::Exceptions(classes) => self.classes(classes, Usage::Throws),
            Body::RuntimeVisibleAnnotations(all) | Body::RuntimeInvisibleAnnotations(all) => {
                all.iter().for_each(|annotation| self.annotation(annotation));
            }
            Body::RuntimeVisibleParameterAnnotations(parameters)
            | Body::RuntimeInvisibleParameterAnnotations(parameters) => {
                parameters.iter().flatten().for_each(|annotation| self.annotation(annotation));
            }
            Body::RuntimeVisibleTypeAnnotations(all)
            | Body::RuntimeInvisibleTypeAnnotations(all) => {
                for typed in all {
                    let range_start = typed.target.ranges().first().map(|range| range.start_pc);
                    self.move_to(typed.target.offset().or(range_start));
                    self.annotation(&typed.annotation);
                }
            }
            Body::AnnotationDefault(value) => self.element_value(value),
            Body::Record(record) => {
                for component in &record.0 {
                    self.declaration(component.descriptor, &component.attributes);
                }
            }
            Body::Module(module) => {
                self.classes(&module.uses, Usage::ModuleUses);
                for provides in &module.provides {
                    self.class(provides.service, Usage::ModuleProvides);
                    self.classes(&provides.with, Usage::ModuleProvider);
                }
            }
            Body::ModuleMainClass(class) => self.class(*class, Usage::ModuleMainClass),
            Body::PermittedSubclasses(classes) => self.classes(classes, Usage::PermittedSubclass),
            Body::NestHost(class) => self.class(*class, Usage::NestHost),
            Body::NestMembers(classes) => self.classes(classes, Usage::NestMember),
            Body::InnerClasses(rows) => {
                for row in rows {
                    self.class(row.inner_class, Usage::InnerClassRow);
                    self.class(row.outer_class, Usage::InnerClassRow);
                }
            }
            Body::LoadableDescriptors(descriptors) => {
                for &descriptor in descriptors {
                    self.descriptor(self.pool.utf8(descriptor), Usage::Loadable);
                }
            }
            Body::EnclosingMethod(enclosing) => self.class(enclosing.class, Usage::EnclosingClass),
            _ => {}
        }
    }

    fn code(&mut self, code: &'a Code) {
        for instruction in &code.bytecode.instructions {
            let Operand::Pool { index, .. } = instruction.operand else { continue };
            self.move_to(Some(instruction.at));
            match instruction.opcode {
                Opcode::New => self.class(index, Usage::New),
                Opcode::ANewArray | Opcode::MultiANewArray => self.class(index, Usage::NewArray),
                Opcode::CheckCast => self.class(index, Usage::CheckCast),
                Opcode::InstanceOf => self.class(index, Usage::InstanceOf),
                opcode => match ReferenceKind::of_opcode(opcode) {
                    Some(kind) => self.member(index, kind, false),
                    None => self.constant_with_bootstrap(index),
                },
            }
        }
        for handler in &code.exception_table {
            self.move_to(Some(handler.handler_pc));
            self.class(handler.catch_type, Usage::Catch);
        }
        self.attributes(&code.attributes);
    }

    fn frame(
        &mut self,
        offset: Option<u16>,
        locals: &[VerificationType],
        stack: &[VerificationType],
    ) {
        self.move_to(offset);
        for entry in locals.iter().chain(stack) {
            if let VerificationType::Object { class } = *entry {
                self.class(class, Usage::Frame);
            }
        }
    }

    fn constant_with_bootstrap(&mut self, index: u16) {
        self.constant(index);
        if let Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. } =
            self.pool.get(index)
            && !self.is_past_limit()
        {
            let (reached, steps) = self.bootstraps.reached_from(bootstrap);
            self.charge(steps.max(reached.len()) * ARGUMENT_SIZE);
            reached.iter().for_each(|&argument| self.constant(argument));
        }
    }

    fn constant(&mut self, index: u16) {
        let pool = self.pool;
        match pool.get(index) {
            Constant::Class { .. } => self.class(index, Usage::Constant),
            Constant::MethodHandle { kind, reference } => self.member(reference.0, kind, true),
            Constant::MethodType { descriptor } => {
                self.descriptor(pool.utf8(descriptor), Usage::MethodType);
            }
            Constant::Dynamic { name_and_type, .. }
            | Constant::InvokeDynamic { name_and_type, .. } => {
                self.descriptor(pool.name_and_type(name_and_type).1, Usage::MethodType);
            }
            _ => {}
        }
    }

    fn member(&mut self, index: u16, kind: ReferenceKind, is_handle: bool) {
        let Some(reference) = MemberReference::at(self.pool, index, kind, is_handle) else {
            return;
        };
        let MemberReference { owner, name, descriptor, .. } = reference;
        if !self.charge(owner.len() + name.len()) {
            return;
        }
        (self.each)(self.site, Reference::Member(reference));
        if owner.starts_with(b"[") {
            self.descriptor(owner, Usage::ArrayOwner);
        }
        let usage = if is_handle { Usage::MethodType } else { Usage::UsedDescriptor };
        self.descriptor(descriptor, usage);
    }

    fn annotation(&mut self, annotation: &Annotation) {
        self.descriptor(self.pool.utf8(annotation.descriptor), Usage::Annotation);
        annotation.elements.iter().for_each(|element| self.element_value(&element.value));
    }

    fn element_value(&mut self, value: &ElementValue) {
        match value {
            ElementValue::Enum { descriptor, .. } | ElementValue::Class { descriptor } => {
                self.descriptor(self.pool.utf8(*descriptor), Usage::AnnotationValue);
            }
            ElementValue::Annotation { annotation } => self.annotation(&annotation.0),
            ElementValue::Array { values } => {
                values.0.iter().for_each(|value| self.element_value(value));
            }
            _ => {}
        }
    }

    fn classes(&mut self, indices: &[impl Into<u16> + Copy], usage: Usage) {
        indices.iter().for_each(|&index| self.class(index, usage));
    }

    /// A `Class` entry, or nothing for the index 0.
    fn class(&mut self, index: impl Into<u16>, usage: Usage) {
        match self.pool.name(index) {
            [] => {}
            array @ [b'[', ..] => self.descriptor(array, usage),
            name if self.charge(name.len()) => self.class_name(name.into(), usage),
            _ => {}
        }
    }

    fn class_name(&mut self, name: Cow<'a, [u8]>, usage: Usage) {
        (self.each)(self.site, Reference::Class { name, usage });
    }

    /// The descriptor of a field or of a method.
    fn descriptor(&mut self, descriptor: &'a [u8], usage: Usage) {
        // Only a class name ends in a semicolon, and many descriptors have none.
        if !self.charge(descriptor.len()) || !descriptor.contains(&b';') {
            return;
        }
        let field_type = |field_type: FieldType<'a>| {
            if let Element::Class(name) = field_type.element {
                self.class_name(name.into(), usage);
            }
        };
        match MethodDescriptor::parse(descriptor) {
            Some(method) => method.parameters().chain([method.result]).for_each(field_type),
            None => FieldType::parse(descriptor).into_iter().for_each(field_type),
        }
    }

    /// The signature of a class, a method or a variable.
    fn signature(&mut self, index: Utf8Index, usage: Usage) {
        let signature = self.pool.utf8(index);
        if !self.charge(signature.len()) {
            return;
        }
        if self.site == Site::Header {
            let Some(class) = ClassSignature::parse(signature) else { return };
            let bounds = class.type_parameters.iter().flat_map(|parameter| &parameter.bounds);
            bounds.for_each(|bound| self.generic_type(bound, usage));
            for supertype in class.superclass.iter().chain(&class.interfaces) {
                self.class_type(supertype, usage);
            }
        } else if let Some(method) = MethodSignature::parse(signature) {
            let bounds = method.type_parameters.iter().flat_map(|parameter| &parameter.bounds);
            let all =
                bounds.chain(&method.parameters).chain([&method.result]).chain(&method.throws);
            all.for_each(|generic| self.generic_type(generic, usage));
        } else if let Some(generic) = Type::parse(signature) {
            self.generic_type(&generic, usage);
        }
    }

    fn generic_type(&mut self, generic: &Type<'a>, usage: Usage) {
        match generic {
            Type::Class(class) => self.class_type(class, usage),
            Type::Array(_, element) => self.generic_type(element, usage),
            Type::Primitive(_) | Type::Variable(_) => {}
        }
    }

    fn class_type(&mut self, class: &ClassType<'a>, usage: Usage) {
        let name = if class.outer.is_some() { class.erasure().into() } else { class.name.into() };
        self.class_name(name, usage);
        let with_outers = std::iter::successors(Some(class), |inner| inner.outer.as_deref());
        for argument in with_outers.flat_map(|part| &part.arguments) {
            if let Argument::Exact(bound) | Argument::Extends(bound) | Argument::Super(bound) =
                argument
            {
                self.generic_type(bound, usage);
            }
        }
    }
}
