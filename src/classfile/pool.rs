//! The constant pool (JVMS 4.4).

use super::{Error, Layout, Reader, ReferenceKind, Result};

/// A set of constant-pool tags, one bit each. Bit 0 allows the index 0.
pub type Kinds = u32;

pub const NONE: Kinds = 1;
pub const UTF8: Kinds = 1 << 1;
pub const INTEGER: Kinds = 1 << 3;
pub const FLOAT: Kinds = 1 << 4;
pub const LONG: Kinds = 1 << 5;
pub const DOUBLE: Kinds = 1 << 6;
pub const CLASS: Kinds = 1 << 7;
pub const STRING: Kinds = 1 << 8;
pub const FIELDREF: Kinds = 1 << 9;
pub const METHODREF: Kinds = 1 << 10;
pub const INTERFACE_METHODREF: Kinds = 1 << 11;
pub const NAME_AND_TYPE: Kinds = 1 << 12;
pub const METHOD_HANDLE: Kinds = 1 << 15;
pub const METHOD_TYPE: Kinds = 1 << 16;
pub const DYNAMIC: Kinds = 1 << 17;
pub const INVOKE_DYNAMIC: Kinds = 1 << 18;
pub const MODULE: Kinds = 1 << 19;
pub const PACKAGE: Kinds = 1 << 20;

pub const ANY_METHODREF: Kinds = METHODREF | INTERFACE_METHODREF;
pub const MEMBER: Kinds = FIELDREF | ANY_METHODREF;
pub const LITERAL: Kinds = INTEGER | FLOAT | LONG | DOUBLE | STRING;
pub const LOADABLE: Kinds = LITERAL | CLASS | METHOD_HANDLE | METHOD_TYPE | DYNAMIC;

/// An index into the pool. Reading one checks that it names an entry of one of the `KINDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index<const KINDS: Kinds>(pub u16);

pub type Utf8Index = Index<UTF8>;
pub type ClassIndex = Index<CLASS>;
pub type ModuleIndex = Index<MODULE>;
pub type PackageIndex = Index<PACKAGE>;
pub type NameAndTypeIndex = Index<NAME_AND_TYPE>;
pub type OptionalUtf8 = Index<{ UTF8 | NONE }>;
pub type OptionalClass = Index<{ CLASS | NONE }>;

impl<const KINDS: Kinds> Index<KINDS> {
    pub fn is_present(self) -> bool {
        self.0 != 0
    }
}

impl<const KINDS: Kinds> From<Index<KINDS>> for u16 {
    fn from(index: Index<KINDS>) -> u16 {
        index.0
    }
}

impl<const KINDS: Kinds> Layout for Index<KINDS> {
    #[inline]
    fn read(reader: &mut Reader) -> Result<Self> {
        let index = u16::read(reader)?;
        if let Some(pool) = reader.pool {
            pool.check(index, KINDS, reader.offset() - 2)?;
        }
        Ok(Self(index))
    }

    #[inline]
    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }

    fn visit(&self, visitor: &mut impl FnMut(u16, Kinds)) {
        visitor(self.0, KINDS);
    }

    fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut u16, Kinds)) {
        visitor(&mut self.0, KINDS);
    }
}

/// Where a `Utf8` entry's bytes lie in [`Pool::text`]: one buffer saves an allocation per string.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    start: u32,
    length: u16,
}

impl Layout for Span {
    #[inline]
    fn read(reader: &mut Reader) -> Result<Self> {
        let length = u16::read(reader)?;
        let start = reader.offset() as u32;
        reader.take(length.into())?;
        Ok(Self { start, length })
    }

    /// The pool, which holds the bytes, writes them after this.
    fn write(&self, out: &mut Vec<u8>) {
        self.length.write(out);
    }
}

tagged! {
    #[derive(Copy)]
    enum Constant as "constant-pool tag" {
        /// Index 0, and the index after a `Long` or `Double`. Never in a file.
        0 => Unusable,
        1 => Utf8 { span: Span },
        3 => Integer { value: i32 },
        4 => Float { bits: u32 },
        5 => Long { value: i64 },
        6 => Double { bits: u64 },
        7 => Class { name: Utf8Index },
        8 => String { string: Utf8Index },
        9 => Fieldref { member: MemberRef },
        10 => Methodref { member: MemberRef },
        11 => InterfaceMethodref { member: MemberRef },
        12 => NameAndType { name: Utf8Index, descriptor: Utf8Index },
        15 => MethodHandle { kind: ReferenceKind, reference: Index<MEMBER> },
        16 => MethodType { descriptor: Utf8Index },
        17 => Dynamic { bootstrap: u16, name_and_type: NameAndTypeIndex },
        18 => InvokeDynamic { bootstrap: u16, name_and_type: NameAndTypeIndex },
        19 => Module { name: Utf8Index },
        20 => Package { name: Utf8Index },
    }
}

layout! {
    #[derive(Copy)]
    struct MemberRef { class: ClassIndex, name_and_type: NameAndTypeIndex }
}

impl Constant {
    /// Whether the entry takes two indices.
    pub fn is_wide(&self) -> bool {
        matches!(self, Self::Long { .. } | Self::Double { .. })
    }

    pub fn member(&self) -> Option<MemberRef> {
        match *self {
            Self::Fieldref { member }
            | Self::Methodref { member }
            | Self::InterfaceMethodref { member } => Some(member),
            _ => None,
        }
    }

    /// The name and type of a member reference, a dynamic constant or a call site.
    pub fn name_and_type(&self) -> Option<NameAndTypeIndex> {
        match *self {
            Self::Dynamic { name_and_type, .. } | Self::InvokeDynamic { name_and_type, .. } => {
                Some(name_and_type)
            }
            _ => self.member().map(|member| member.name_and_type),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    /// By index, starting with the unusable index 0.
    pub constants: Vec<Constant>,
    text: Vec<u8>,
}

/// The offset after the magic number, the version and the count.
const FIRST_ENTRY: usize = 10;

impl Pool {
    /// `file` is the whole class file, into which the spans of the entries point.
    pub(super) fn read(reader: &mut Reader, file: &[u8]) -> Result<Self> {
        let count = usize::from(u16::read(reader)?);
        let mut constants = Vec::with_capacity(count.min(file.len()));
        constants.push(Constant::Unusable);
        while constants.len() < count {
            let constant = Constant::read(reader)?;
            if matches!(constant, Constant::Unusable) {
                return Err(Error::new(reader.offset() - 1, "unknown constant-pool tag 0"));
            }
            constants.push(constant);
            if constant.is_wide() {
                constants.push(Constant::Unusable);
            }
        }
        if constants.len() != count {
            return Err(Error::new(FIRST_ENTRY - 2, "the constant pool's count does not fit it"));
        }
        let pool = Self { constants, text: file[..reader.offset()].to_vec() };
        reader.count_allocation(pool.constants.capacity() * size_of::<Constant>());
        reader.count_allocation(pool.text.len());
        pool.check_entries()?;
        Ok(pool)
    }

    fn check_entries(&self) -> Result<()> {
        for (position, constant) in self.constants.iter().enumerate() {
            let mut fault = None;
            constant.visit(&mut |index, kinds| {
                if !self.fits(index, kinds) {
                    fault = Some(index);
                }
            });
            if let Some(index) = fault {
                return Err(self.bad_index_error(index, self.offset_of(position)));
            }
        }
        Ok(())
    }

    /// Where an entry stands in the file, for an error message.
    pub fn offset_of(&self, index: usize) -> usize {
        let mut before = Vec::new();
        self.write_entries(&self.constants[..index], &mut before);
        FIRST_ENTRY + before.len()
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        (self.constants.len() as u16).write(out);
        self.write_entries(&self.constants, out);
    }

    fn write_entries(&self, constants: &[Constant], out: &mut Vec<u8>) {
        for constant in constants.iter().filter(|constant| **constant != Constant::Unusable) {
            constant.write(out);
            if let Constant::Utf8 { span } = *constant {
                out.extend_from_slice(self.bytes(span));
            }
        }
    }

    #[inline]
    fn fits(&self, index: u16, kinds: Kinds) -> bool {
        let tag = self.constants.get(usize::from(index)).map_or(0, Constant::tag);
        // Tag 0 also marks the index after a wide entry, and any past the end.
        (kinds >> tag & 1 != 0) & ((tag != 0) | (index == 0))
    }

    #[inline]
    pub(super) fn check(&self, index: u16, kinds: Kinds, offset: usize) -> Result<()> {
        if self.fits(index, kinds) { Ok(()) } else { Err(self.bad_index_error(index, offset)) }
    }

    #[cold]
    fn bad_index_error(&self, index: u16, offset: usize) -> Error {
        let found = match self.get(index) {
            Constant::Unusable => "no entry".to_owned(),
            constant => format!("an entry of the wrong kind, {}", constant.kind_name()),
        };
        Error::new(offset, format!("constant-pool index {index} names {found}"))
    }

    #[inline]
    pub fn get(&self, index: impl Into<u16>) -> Constant {
        *self.constants.get(usize::from(index.into())).unwrap_or(&Constant::Unusable)
    }

    /// If `part` is a slice of an entry, its bytes and those after it, `N` in all.
    #[inline]
    pub fn padded<const N: usize>(&self, part: &[u8]) -> Option<&[u8; N]> {
        self.text[self.text.subslice_range(part)?.start..].first_chunk().filter(|_| part.len() <= N)
    }

    #[inline]
    pub fn bytes(&self, span: Span) -> &[u8] {
        &self.text[span.start as usize..][..span.length.into()]
    }

    /// The modified UTF-8 of a `Utf8` entry; empty for any other index.
    #[inline]
    pub fn utf8(&self, index: impl Into<u16>) -> &[u8] {
        match self.get(index) {
            Constant::Utf8 { span } => self.bytes(span),
            _ => &[],
        }
    }

    /// The internal name of a `Class`, `Module` or `Package` entry; empty for any other index.
    pub fn name(&self, index: impl Into<u16>) -> &[u8] {
        match self.get(index) {
            Constant::Class { name } | Constant::Module { name } | Constant::Package { name } => {
                self.utf8(name)
            }
            _ => &[],
        }
    }

    /// The name and descriptor of a `NameAndType` entry; empty for any other index.
    pub fn name_and_type(&self, index: impl Into<u16>) -> (&[u8], &[u8]) {
        match self.get(index) {
            Constant::NameAndType { name, descriptor } => (self.utf8(name), self.utf8(descriptor)),
            _ => (&[], &[]),
        }
    }

    /// The length of the `Utf8` entries that an entry consists of.
    pub fn text_size(&self, index: u16) -> usize {
        let mut size = self.utf8(index).len();
        self.get(index).visit(&mut |part, _| size += self.text_size(part));
        size
    }

    /// Appends an entry that takes one index, unless the pool is full.
    pub fn add<const KINDS: Kinds>(&mut self, constant: Constant) -> Option<Index<KINDS>> {
        let index = u16::try_from(self.constants.len()).ok().filter(|&index| index < u16::MAX)?;
        self.constants.push(constant);
        Some(Index(index))
    }

    /// Appends a `Utf8` entry, unless the pool is full or the text too long.
    pub fn add_utf8(&mut self, bytes: &[u8]) -> Option<Utf8Index> {
        let start = self.text.len().try_into().ok()?;
        let span = Span { start, length: bytes.len().try_into().ok()? };
        self.text.extend_from_slice(bytes);
        self.add(Constant::Utf8 { span })
    }
}
