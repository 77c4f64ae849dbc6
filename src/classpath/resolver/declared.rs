//! What resolution needs of a class, in a form that is small enough to keep for a whole class path.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::classfile::attribute::Attributes;
use crate::classfile::descriptor::split_name;
use crate::classfile::flags::{ACC_BRIDGE, ACC_INTERFACE, ACC_PRIVATE, ACC_STATIC};
use crate::classfile::instruction::Operand;
use crate::classfile::names::{Names, Span};
use crate::classfile::{Class, Member, ReferenceKind};
use crate::classpath::jvm::ClassCopy;

/// The JVM ignores the attributes of nests before Java 11, and of sealed classes before Java 17.
const NESTS_MAJOR_VERSION: u16 = 55;
const SEALED_MAJOR_VERSION: u16 = 61;

/// One copy of a class. Whatever else is wanted of it is in `declarations_of(&copy.file)`.
pub struct DeclaredClass {
    pub copy: ClassCopy,
    pub access_flags: u16,
    pub major_version: u16,
    pub minor_version: u16,
    names: Names,
    name: Span,
    superclass: Option<Span>,
    interfaces: Box<[Span]>,
    nest_host: Option<Span>,
    nest_members: Box<[Span]>,
    permitted_subclasses: Option<Box<[Span]>>,
    /// The fields and then the methods, each sorted by name and descriptor.
    members: Box<[Row]>,
    field_count: usize,
    /// Sorted by their methods' positions.
    bridges: Box<[BridgeRow]>,
}

struct Row {
    name: Span,
    descriptor: Span,
    access_flags: u16,
    position: u16,
}

struct BridgeRow {
    position: u16,
    is_virtual: bool,
    owner: Span,
    descriptor: Span,
}

/// The call of a method of the same name, which is all that a bridge does.
pub(super) struct BridgeCall<'a> {
    pub is_virtual: bool,
    pub owner: &'a [u8],
    pub descriptor: &'a [u8],
}

/// A field or method of one copy of a class.
#[derive(Clone)]
pub struct DeclaredMember {
    pub class: Arc<DeclaredClass>,
    row: usize,
}

impl DeclaredClass {
    pub(super) fn new(copy: ClassCopy, class: &Class) -> Self {
        let mut names = Names::builder(&class.pool);
        let mut members = Vec::with_capacity(class.fields.len() + class.methods.len());
        for table in [&class.fields, &class.methods] {
            let first = members.len();
            members.extend(table.iter().zip(0..).map(|(member, position)| Row {
                name: names.add(member.name),
                descriptor: names.add(member.descriptor),
                access_flags: member.access_flags,
                position,
            }));
            members[first..]
                .sort_by_key(|row| class.name_and_descriptor(&table[usize::from(row.position)]));
        }
        let bridges = class.methods.iter().zip(0..).filter_map(|(method, position)| {
            let (is_virtual, owner, descriptor) = bridged_call(class, method)?;
            Some(BridgeRow {
                position,
                is_virtual,
                owner: names.add(owner),
                descriptor: names.add(descriptor),
            })
        });
        let since =
            |version| if class.major_version < version { &[][..] } else { &class.attributes };
        let (nest, sealed) = (since(NESTS_MAJOR_VERSION), since(SEALED_MAJOR_VERSION));
        Self {
            copy,
            access_flags: class.access_flags,
            major_version: class.major_version,
            minor_version: class.minor_version,
            bridges: bridges.collect(),
            name: names.add(class.this_class),
            superclass: class.super_class.is_present().then(|| names.add(class.super_class)),
            interfaces: class.interfaces.iter().map(|&name| names.add(name)).collect(),
            nest_host: nest.nest_host().map(|&name| names.add(name)),
            nest_members: nest
                .nest_members()
                .into_iter()
                .flatten()
                .map(|&name| names.add(name))
                .collect(),
            permitted_subclasses: (sealed.permitted_subclasses())
                .map(|all| all.iter().map(|&name| names.add(name)).collect()),
            members: members.into(),
            field_count: class.fields.len(),
            names: names.finish(),
        }
    }

    /// The internal name.
    pub fn name(&self) -> &[u8] {
        &self.names[self.name]
    }

    /// As in `java/util`, and empty for the unnamed package.
    pub fn package(&self) -> &[u8] {
        split_name(self.name()).0
    }

    /// Whether both are in one run-time package (JVMS 5.3).
    pub fn shares_package_with(&self, other: &Self) -> bool {
        self.package() == other.package() && self.copy.root.loader() == other.copy.root.loader()
    }

    /// Whether it has any of these flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access_flags & flags != 0
    }

    pub fn is_interface(&self) -> bool {
        self.is(ACC_INTERFACE)
    }

    pub fn superclass(&self) -> Option<&[u8]> {
        self.superclass.map(|name| &self.names[name])
    }

    pub(super) fn interface(&self, position: usize) -> Option<&[u8]> {
        self.interfaces.get(position).map(|&name| &self.names[name])
    }

    pub fn interfaces(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.interfaces.iter().map(|&name| &self.names[name])
    }

    /// The names of its direct supertypes.
    pub fn supertypes(&self) -> impl Iterator<Item = &[u8]> {
        self.superclass().into_iter().chain(self.interfaces())
    }

    /// The class that this one names as the host of its nest. The host must agree.
    pub fn nest_host(&self) -> Option<&[u8]> {
        self.nest_host.map(|name| &self.names[name])
    }

    pub fn has_nest_member(&self, name: &[u8]) -> bool {
        self.nest_members.iter().any(|&member| &self.names[member] == name)
    }

    pub fn is_sealed(&self) -> bool {
        self.permitted_subclasses.is_some()
    }

    /// Whether it is sealed, and lists this subclass.
    pub fn permits(&self, name: &[u8]) -> bool {
        self.permitted_subclasses.iter().flatten().any(|&subclass| &self.names[subclass] == name)
    }

    /// Whether both declare the same fields and methods, with the same flags.
    pub fn has_members_of(&self, other: &Self) -> bool {
        self.members.len() == other.members.len()
            && self.members.iter().zip(&other.members).all(|(own, others)| {
                own.access_flags == others.access_flags
                    && self.names[own.name] == other.names[others.name]
                    && self.names[own.descriptor] == other.names[others.descriptor]
            })
    }

    pub fn fields(self: &Arc<Self>) -> impl Iterator<Item = DeclaredMember> + use<'_> {
        self.members_in(0..self.field_count)
    }

    pub fn methods(self: &Arc<Self>) -> impl Iterator<Item = DeclaredMember> + use<'_> {
        self.members_in(self.field_count..self.members.len())
    }

    pub fn fields_named(
        self: &Arc<Self>,
        name: &[u8],
    ) -> impl Iterator<Item = DeclaredMember> + use<'_> {
        self.members_in(self.narrow(0..self.field_count, |row| row.name, name))
    }

    pub fn methods_named(
        self: &Arc<Self>,
        name: &[u8],
    ) -> impl Iterator<Item = DeclaredMember> + use<'_> {
        self.members_in(self.narrow(self.field_count..self.members.len(), |row| row.name, name))
    }

    pub fn field(self: &Arc<Self>, name: &[u8], descriptor: &[u8]) -> Option<DeclaredMember> {
        self.member(0..self.field_count, name, descriptor)
    }

    pub fn method(self: &Arc<Self>, name: &[u8], descriptor: &[u8]) -> Option<DeclaredMember> {
        self.member(self.field_count..self.members.len(), name, descriptor)
    }

    fn member(
        self: &Arc<Self>,
        rows: Range<usize>,
        name: &[u8],
        descriptor: &[u8],
    ) -> Option<DeclaredMember> {
        let named = self.narrow(rows, |row| row.name, name);
        self.members_in(self.narrow(named, |row| row.descriptor, descriptor)).next()
    }

    /// Those of the rows whose `key`, by which they are sorted, is `text`.
    fn narrow(&self, rows: Range<usize>, key: fn(&Row) -> Span, text: &[u8]) -> Range<usize> {
        let below = self.members[rows.clone()].partition_point(|row| &self.names[key(row)] < text);
        let start = rows.start + below;
        let rest = &self.members[start..rows.end];
        start..start + rest.partition_point(|row| &self.names[key(row)] == text)
    }

    fn members_in(
        self: &Arc<Self>,
        rows: Range<usize>,
    ) -> impl Iterator<Item = DeclaredMember> + use<'_> {
        rows.map(|row| DeclaredMember { class: Arc::clone(self), row })
    }
}

/// Whether the call is virtual, and the pool indices of its owner and descriptor.
fn bridged_call(class: &Class, method: &Member) -> Option<(bool, u16, u16)> {
    use crate::classfile::pool::Constant::NameAndType;
    use ReferenceKind::{InvokeInterface, InvokeSpecial, InvokeVirtual};
    let code = method.attributes.code().filter(|_| method.access_flags & ACC_BRIDGE != 0)?;
    code.bytecode.instructions.iter().find_map(|instruction| {
        let Operand::Pool { index, .. } = instruction.operand else { return None };
        let kind = ReferenceKind::of_opcode(instruction.opcode)?;
        let called = class.pool.get(index).member()?;
        let NameAndType { name, descriptor } = class.pool.get(called.name_and_type) else {
            return None;
        };
        (matches!(kind, InvokeVirtual | InvokeInterface | InvokeSpecial)
            && class.pool.utf8(name) == class.pool.utf8(method.name))
        .then_some((kind != InvokeSpecial, called.class.0, descriptor.0))
    })
}

impl DeclaredMember {
    fn row(&self) -> &Row {
        &self.class.members[self.row]
    }

    pub fn name(&self) -> &[u8] {
        &self.class.names[self.row().name]
    }

    pub fn descriptor(&self) -> &[u8] {
        &self.class.names[self.row().descriptor]
    }

    pub fn access_flags(&self) -> u16 {
        self.row().access_flags
    }

    /// Whether it has any of these flags.
    pub fn is(&self, flags: u16) -> bool {
        self.access_flags() & flags != 0
    }

    pub fn is_field(&self) -> bool {
        self.row < self.class.field_count
    }

    /// Whether it is a method that can take part in overriding.
    pub fn is_virtual(&self) -> bool {
        !self.is_field() && !self.is(ACC_PRIVATE | ACC_STATIC) && !self.name().starts_with(b"<")
    }

    /// Its position among the fields, or among the methods, of the class file.
    pub fn position(&self) -> usize {
        self.row().position.into()
    }

    /// Whether it only calls another method of its name.
    pub fn is_bridge(&self) -> bool {
        !self.is_field() && self.bridge_call().is_some()
    }

    pub(super) fn bridge_call(&self) -> Option<BridgeCall<'_>> {
        let DeclaredClass { bridges, names, .. } = &*self.class;
        let found = bridges.binary_search_by_key(&self.row().position, |bridge| bridge.position);
        let BridgeRow { is_virtual, owner, descriptor, .. } = bridges[found.ok()?];
        Some(BridgeCall { is_virtual, owner: &names[owner], descriptor: &names[descriptor] })
    }
}

impl PartialEq for DeclaredMember {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.class, &other.class) && self.row == other.row
    }
}

impl Eq for DeclaredMember {}

impl Hash for DeclaredMember {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.class), self.row).hash(state);
    }
}
