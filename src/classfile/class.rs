//! The `ClassFile` structure (JVMS 4.1), its fields and its methods.

use super::attribute::{Attribute, Attributes, BootstrapMethod, InnerClass, Place};
use super::flags::{ACC_BRIDGE, ACC_IDENTITY, ACC_INTERFACE, ACC_MODULE, ACC_STRICT_INIT};
use super::member_names::NameHashes;
use super::pool::{ClassIndex, OptionalClass, Pool, Utf8Index};
use super::{Error, Layout, Reader, Rest, Result};

pub const MAGIC: [u8; 4] = [0xca, 0xfe, 0xba, 0xbe];

/// The minor version of a class that uses preview features.
pub const PREVIEW_MINOR_VERSION: u16 = 0xffff;

/// Java 28, the first release that previews value classes.
const VALUE_CLASSES_MAJOR_VERSION: u16 = 72;

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub minor_version: u16,
    pub major_version: u16,
    pub pool: Pool,
    pub access_flags: u16,
    pub this_class: ClassIndex,
    pub super_class: OptionalClass,
    pub interfaces: Vec<ClassIndex>,
    pub fields: Vec<Member>,
    pub methods: Vec<Member>,
    pub attributes: Vec<Attribute>,
    /// Bytes after the end of the class.
    pub trailing: Vec<u8>,
    /// The first limit for which an attribute was left undecoded.
    pub refusal: Option<Error>,
    heap_size: usize,
    pub(super) name_hashes: NameHashes,
}

layout! {
    /// A field or a method.
    struct Member {
        access_flags: u16,
        name: Utf8Index,
        descriptor: Utf8Index,
        attributes: Vec<Attribute>,
    }
}

struct MethodWithoutCode(Member);

impl Layout for MethodWithoutCode {
    fn read(reader: &mut Reader) -> Result<Self> {
        let (access_flags, name, descriptor) =
            (u16::read(reader)?, Layout::read(reader)?, Layout::read(reader)?);
        let mut attributes = Vec::new();
        for _ in 0..u16::read(reader)? {
            if access_flags & ACC_BRIDGE != 0 || !Attribute::skip_if_named(b"Code", reader)? {
                reader.charge(2 * size_of::<Attribute>())?;
                attributes.push(Attribute::read(reader)?);
            }
        }
        attributes.shrink_to_fit();
        Ok(Self(Member { access_flags, name, descriptor, attributes }))
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }
}

impl Class {
    /// Fails only where the rest of the file cannot be found or named: an attribute that does not
    /// decode is kept as raw bytes.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Self::decode_with(bytes, |reader| Place::Method.read(reader))
    }

    /// Finds the same faults as [`Self::decode`], but leaves the tables of lines, locals and frames
    /// empty. They are most of a model's allocations.
    pub fn decode_bare_code(bytes: &[u8]) -> Result<Self> {
        Self::decode_with(bytes, |reader| {
            reader.empties_code_tables = true;
            Place::Method.read(reader)
        })
    }

    /// Leaves out the code, which is most of the work and of the memory. A bridge keeps its code,
    /// since only that tells which method it stands for.
    pub fn decode_declarations(bytes: &[u8]) -> Result<Self> {
        Self::decode_with(bytes, |reader| {
            let methods: Vec<MethodWithoutCode> = Place::Method.read(reader)?;
            Ok(methods.into_iter().map(|method| method.0).collect())
        })
    }

    fn decode_with(
        bytes: &[u8],
        read_methods: fn(&mut Reader) -> Result<Vec<Member>>,
    ) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        if reader.array()? != MAGIC {
            return Err(Error::new(0, "the magic number is not 0xCAFEBABE"));
        }
        let minor_version = u16::read(&mut reader)?;
        let major_version = u16::read(&mut reader)?;
        let pool = Pool::read(&mut reader, bytes)?;
        reader.pool = Some(&pool);
        reader.allows_short_code = (major_version, minor_version) < (45, 3);
        Ok(Self {
            minor_version,
            major_version,
            access_flags: Layout::read(&mut reader)?,
            this_class: Layout::read(&mut reader)?,
            super_class: Layout::read(&mut reader)?,
            interfaces: Layout::read(&mut reader)?,
            fields: Place::Field.read(&mut reader)?,
            methods: read_methods(&mut reader)?,
            attributes: Place::Class.read(&mut reader)?,
            trailing: Rest::read(&mut reader)?.0,
            heap_size: size_of::<Self>() + reader.heap_size(),
            refusal: reader.refusal,
            name_hashes: NameHashes::default(),
            pool,
        })
    }

    /// Appends the class file to `out`.
    pub fn encode(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&MAGIC);
        self.minor_version.write(out);
        self.major_version.write(out);
        self.pool.write(out);
        self.access_flags.write(out);
        self.this_class.write(out);
        self.super_class.write(out);
        self.interfaces.write(out);
        self.fields.write(out);
        self.methods.write(out);
        self.attributes.write(out);
        out.extend_from_slice(&self.trailing);
    }

    // These hand over every pool index outside the pool itself.
    visit_fields!(pub [this_class, super_class, interfaces, fields, methods, attributes]);

    /// Hands over every table of attributes, each before the tables inside it.
    pub fn for_each_attribute_table(&mut self, mut each: impl FnMut(&Pool, &mut Vec<Attribute>)) {
        let members = self.fields.iter_mut().chain(&mut self.methods);
        for table in members.map(|member| &mut member.attributes).chain([&mut self.attributes]) {
            each(&self.pool, table);
            for attribute in table {
                attribute.body.for_each_inner_table(|inner| each(&self.pool, inner));
            }
        }
    }

    /// Whether an attribute at any depth is kept as bytes because it did not decode.
    pub fn has_malformed_part(&self) -> bool {
        let members = self.fields.iter().chain(&self.methods);
        let mut attributes = members.flat_map(|member| &member.attributes).chain(&self.attributes);
        attributes.any(|attribute| attribute.body.has_malformed_part())
    }

    /// The length of all the text that the class refers to, counted once in the pool and once
    /// for each use.
    /// Whatever compares or parses that text takes time in proportion to this.
    pub fn referenced_size(&self) -> usize {
        let mut references = vec![1; self.pool.constants.len()];
        self.visit(&mut |index, _| references[usize::from(index)] += 1);
        let sizes = (0..).map(|index: u32| self.pool.text_size(index as u16));
        references.into_iter().zip(sizes).map(|(count, size): (usize, _)| count * size).sum()
    }

    /// Whether [`Self::referenced_size`] is over `limit`, for a class file of this size. Most are so
    /// small that nothing need be counted: a use takes a byte, and an entry has at most three texts.
    pub fn refers_to_more_than(&self, limit: usize, file_size: usize) -> bool {
        let may_be_over = |longest_text: usize| file_size * 3 * longest_text > limit;
        let lengths =
            (0..self.pool.constants.len()).map(|index| self.pool.utf8(index as u16).len());
        may_be_over(file_size)
            && may_be_over(lengths.max().unwrap_or(0))
            && self.referenced_size() > limit
    }

    /// A close estimate of the memory that the model took when it was decoded, with the
    /// allocator's overhead. Later edits do not change it.
    pub fn heap_size(&self) -> usize {
        self.heap_size
    }

    /// The internal name, `java/util/HashMap`.
    pub fn name(&self) -> &[u8] {
        self.pool.name(self.this_class)
    }

    pub fn name_and_descriptor(&self, member: &Member) -> (&[u8], &[u8]) {
        (self.pool.utf8(member.name), self.pool.utf8(member.descriptor))
    }

    /// Whether the flags mean what JEP 401 says: `ACC_IDENTITY` in place of `ACC_SUPER`, and
    /// `ACC_STRICT_INIT` on fields. Valhalla's early builds share their versions with releases
    /// that have no value classes, so there only the use of the feature tells them apart.
    pub fn is_value_aware(&self) -> bool {
        self.minor_version == PREVIEW_MINOR_VERSION
            && (self.major_version >= VALUE_CLASSES_MAJOR_VERSION
                || self.attributes.loadable_descriptors().is_some()
                || self.fields.iter().any(|field| field.access_flags & ACC_STRICT_INIT != 0))
    }

    pub fn is_value_class(&self) -> bool {
        self.access_flags & (ACC_IDENTITY | ACC_INTERFACE | ACC_MODULE) == 0
            && self.is_value_aware()
    }

    /// Whether `row` describes this class itself. Reflection takes its modifiers from there.
    pub fn is_own_row(&self, row: &InnerClass) -> bool {
        row.inner_class == self.this_class || self.pool.name(row.inner_class) == self.name()
    }

    /// The row of `InnerClasses` that describes this class, if it is nested.
    pub fn own_row(&self) -> Option<&InnerClass> {
        self.attributes.inner_classes()?.iter().find(|row| self.is_own_row(row))
    }

    pub fn bootstrap_methods(&self) -> &[BootstrapMethod] {
        self.attributes.bootstrap_methods().map_or(&[], Vec::as_slice)
    }
}
