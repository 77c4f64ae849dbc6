//! Gives one spelling to the calls that compilers spell in two ways.

use foldhash::{HashMap, HashMapExt, HashSet};

use crate::classfile::Class;
use crate::classfile::ReferenceKind::{self, InvokeInterface, InvokeSpecial, InvokeVirtual};
use crate::classfile::attribute::Body;
use crate::classfile::flags::{ACC_PRIVATE, ACC_STATIC};
use crate::classfile::instruction::Operand;
use crate::classfile::pool::{ANY_METHODREF, Constant, Index, MemberRef, Pool};
use crate::classfile::stack::interface_call_extra;

/// How a method is called, and its pool index.
type Call = (ReferenceKind, u16);

pub fn unify(class: &mut Class) {
    let spellings = spellings(class);
    if spellings.is_empty() {
        return;
    }
    for constant in &mut class.pool.constants {
        if let Constant::MethodHandle { kind, reference } = constant
            && let Some(&usual) = spellings.get(&(*kind, reference.0))
        {
            (*kind, reference.0) = usual;
        }
    }
    for attribute in class.methods.iter_mut().flat_map(|method| &mut method.attributes) {
        let Body::Code(code) = &mut attribute.body else { continue };
        for instruction in &mut code.bytecode.instructions {
            if let Operand::Pool { index, extra } = &mut instruction.operand
                && let Some(kind) = ReferenceKind::of_opcode(instruction.opcode)
                && matches!(kind, InvokeSpecial | InvokeInterface)
                && let Some(&(usual_kind, usual)) = spellings.get(&(kind, *index))
                && let Some(opcode) = usual_kind.opcode()
                && let Some(right_extra) = interface_call_extra(&class.pool, *index)
                && (kind == InvokeSpecial || *extra == right_extra)
            {
                instruction.opcode = opcode;
                *index = usual;
                *extra = if usual_kind == InvokeInterface { right_extra } else { 0 };
            }
        }
    }
}

/// The usual spelling of each call in the pool that has another.
fn spellings(class: &mut Class) -> HashMap<Call, Call> {
    let is_private = |flags| flags & (ACC_PRIVATE | ACC_STATIC) == ACC_PRIVATE;
    let private = class.methods.iter().filter(|method| is_private(method.access_flags));
    let private: HashSet<_> = private.map(|method| class.name_and_descriptor(method)).collect();
    let (mut spellings, mut of_object) = (HashMap::new(), Vec::new());
    for (constant, index) in class.pool.constants.iter().zip(0..) {
        let (member, on_interface) = match *constant {
            Constant::Methodref { member } => (member, false),
            Constant::InterfaceMethodref { member } => (member, true),
            _ => continue,
        };
        let method = || class.pool.name_and_type(member.name_and_type);
        if !private.is_empty()
            && class.pool.name(member.class) == class.name()
            && method().0 != b"<init>"
            && private.contains(&method())
        {
            let kind = if on_interface { InvokeInterface } else { InvokeVirtual };
            spellings.insert((InvokeSpecial, index), (kind, index));
        } else if on_interface && is_public_in_object(method()) {
            of_object.push((index, member));
        }
    }
    for (index, member) in of_object {
        if let Some(usual) = add_method_of_object(&mut class.pool, member) {
            spellings.insert((InvokeInterface, index), (InvokeVirtual, usual.0));
        }
    }
    spellings
}

/// `clone` and `finalize` are protected, so an interface that has them declares its own.
fn is_public_in_object(method: (&[u8], &[u8])) -> bool {
    matches!(
        method,
        (b"toString", b"()Ljava/lang/String;")
            | (b"hashCode", b"()I")
            | (b"equals", b"(Ljava/lang/Object;)Z")
            | (b"getClass", b"()Ljava/lang/Class;")
            | (b"notify" | b"notifyAll", b"()V")
            | (b"wait", b"()V" | b"(J)V" | b"(JI)V")
    )
}

fn add_method_of_object(pool: &mut Pool, member: MemberRef) -> Option<Index<ANY_METHODREF>> {
    let name = pool.add_utf8(b"java/lang/Object")?;
    let class = pool.add(Constant::Class { name })?;
    pool.add(Constant::Methodref { member: MemberRef { class, ..member } })
}
