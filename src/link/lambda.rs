//! What a call site of `LambdaMetafactory` says about its lambda or method reference.

use crate::classfile::Class;
use crate::classfile::descriptor::{Element, MethodDescriptor};
use crate::classfile::instruction::{Instruction, Operand};
use crate::classfile::pool::{Constant, Pool};
use crate::classfile::references::MemberReference;

const METAFACTORY: &[u8] = b"java/lang/invoke/LambdaMetafactory";

pub struct Lambda<'a> {
    /// The interface, name and descriptor of the method that it implements.
    pub interface: &'a [u8],
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
    /// The further interfaces and descriptors that it implements.
    pub markers: Vec<&'a [u8]>,
    pub bridges: Vec<&'a [u8]>,
    /// The method that has its code.
    pub implementation: MemberReference<'a>,
    /// The parameters of the one and then of the other are passed to the implementation.
    pub captured: MethodDescriptor<'a>,
    pub instantiated: MethodDescriptor<'a>,
}

impl<'a> Lambda<'a> {
    /// `None` unless the instruction creates a lambda.
    pub fn of(class: &'a Class, instruction: &Instruction) -> Option<Self> {
        let (pool, Operand::Pool { index, .. }) = (&class.pool, instruction.operand) else {
            return None;
        };
        let Constant::InvokeDynamic { bootstrap, name_and_type } = pool.get(index) else {
            return None;
        };
        let bootstrap = class.bootstrap_methods().get(usize::from(bootstrap))?;
        handle(pool, bootstrap.method.0).filter(|method| method.owner == METAFACTORY)?;
        let [erased, implementation, instantiated, options @ ..] = &bootstrap.arguments[..] else {
            return None;
        };
        let (name, captured) = pool.name_and_type(name_and_type);
        let captured = MethodDescriptor::parse(captured)?;
        let Element::Class(interface) = captured.result.element else { return None };
        let markers = options.iter().map(|&option| pool.name(option));
        Some(Self {
            interface,
            name,
            descriptor: method_type(pool, erased.0)?,
            markers: markers.filter(|name| !name.is_empty()).collect(),
            bridges: options.iter().filter_map(|option| method_type(pool, option.0)).collect(),
            implementation: handle(pool, implementation.0)?,
            captured,
            instantiated: MethodDescriptor::parse(method_type(pool, instantiated.0)?)?,
        })
    }
}

fn handle(pool: &Pool, index: u16) -> Option<MemberReference<'_>> {
    let Constant::MethodHandle { kind, reference } = pool.get(index) else { return None };
    MemberReference::at(pool, reference.0, kind, true)
}

fn method_type(pool: &Pool, index: u16) -> Option<&[u8]> {
    let Constant::MethodType { descriptor } = pool.get(index) else { return None };
    Some(pool.utf8(descriptor))
}
