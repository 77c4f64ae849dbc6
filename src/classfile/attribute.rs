//! Attributes (JVMS 4.7), and those that the JDK's own tools add.

use super::annotation::{Annotation, ElementValue, TypeAnnotation};
use super::code::{CharacterRange, Code, LineNumber, LocalVariable};
use super::frame::{Frame, OldFrame};
use super::layout::write_sized;
use super::module::{Module, ModuleHashes};
use super::pool::{
    ClassIndex, Index, Kinds, LITERAL, LOADABLE, METHOD_HANDLE, NAME_AND_TYPE, NONE, OptionalClass,
    OptionalUtf8, PackageIndex, Utf8Index,
};
use super::{Error, Layout, Reader, Rest, Result, ShortList};

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: Utf8Index,
    pub body: Body,
}

/// What a table of attributes belongs to. The JVM ignores an attribute in the wrong place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Class,
    Field,
    Method,
    Code,
    Component,
}

impl Place {
    /// Reads a structure whose attributes stand in this place.
    pub(super) fn read<T: Layout>(self, reader: &mut Reader) -> Result<T> {
        let outer = std::mem::replace(&mut reader.place, self);
        let result = T::read(reader);
        reader.place = outer;
        result
    }
}

/// Why an attribute is kept as bytes.
#[derive(Clone, Debug, PartialEq)]
pub enum Undecoded {
    Unknown,
    Misplaced,
    Malformed(Error),
}

/// Each row gives an attribute its name, its layout, its places and, if wanted, an accessor.
macro_rules! attributes {
    ($($name:ident($type:ty) in $($place:ident)|+ $(, $accessor:ident)?;)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Body {
            $($name($type),)*
            Raw { bytes: Box<[u8]>, why: Undecoded },
        }

        impl Body {
            #[allow(non_upper_case_globals)]
            fn read(name: &[u8], length: usize, reader: &mut Reader) -> Result<Self> {
                $(const $name: &[u8] = stringify!($name).as_bytes();)*
                let why = match name {
                    $($name if matches!(reader.place, $(Place::$place)|+) => {
                        match reader.within(length, Layout::read) {
                            Ok(body) => return Ok(Self::$name(body)),
                            Err(error) => Undecoded::Malformed(error),
                        }
                    })*
                    $($name)|* => Undecoded::Misplaced,
                    _ => Undecoded::Unknown,
                };
                Self::read_raw(why, length, reader)
            }

            fn write(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$name(body) => body.write(out),)*
                    Self::Raw { bytes, .. } => out.extend_from_slice(bytes),
                }
            }

            fn visit(&self, visitor: &mut impl FnMut(u16, Kinds)) {
                match self {
                    $(Self::$name(body) => body.visit(visitor),)*
                    Self::Raw { .. } => {}
                }
            }

            fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut u16, Kinds)) {
                match self {
                    $(Self::$name(body) => body.visit_mut(visitor),)*
                    Self::Raw { .. } => {}
                }
            }
        }

        /// Finds the first attribute of a kind in a table.
        pub trait Attributes: AsRef<[Attribute]> {
            $($(fn $accessor(&self) -> Option<&$type> {
                self.as_ref().iter().find_map(|attribute| match &attribute.body {
                    Body::$name(body) => Some(body),
                    _ => None,
                })
            })?)*
        }
    };
}

attributes! {
    ConstantValue(Index<LITERAL>) in Field, constant_value;
    Code(Box<Code>) in Method, code;
    StackMapTable(Vec<Frame>) in Code, stack_map_table;
    Exceptions(Vec<ClassIndex>) in Method, exceptions;
    InnerClasses(Vec<InnerClass>) in Class, inner_classes;
    EnclosingMethod(EnclosingMethod) in Class, enclosing_method;
    Synthetic(()) in Class | Field | Method, synthetic;
    Signature(Utf8Index) in Class | Field | Method | Component, signature;
    SourceFile(Utf8Index) in Class, source_file;
    SourceDebugExtension(Rest) in Class;
    LineNumberTable(Vec<LineNumber>) in Code;
    LocalVariableTable(Vec<LocalVariable>) in Code, local_variable_table;
    LocalVariableTypeTable(Vec<LocalVariable>) in Code;
    Deprecated(()) in Class | Field | Method, deprecated;
    RuntimeVisibleAnnotations(Vec<Annotation>) in Class | Field | Method | Component, annotations;
    RuntimeInvisibleAnnotations(Vec<Annotation>) in Class | Field | Method | Component;
    RuntimeVisibleParameterAnnotations(ShortList<Vec<Annotation>>) in Method;
    RuntimeInvisibleParameterAnnotations(ShortList<Vec<Annotation>>) in Method;
    RuntimeVisibleTypeAnnotations(Vec<TypeAnnotation>) in Class | Field | Method | Code | Component;
    RuntimeInvisibleTypeAnnotations(Vec<TypeAnnotation>) in Class | Field | Method | Code | Component;
    AnnotationDefault(ElementValue) in Method, annotation_default;
    BootstrapMethods(Vec<BootstrapMethod>) in Class, bootstrap_methods;
    MethodParameters(ShortList<MethodParameter>) in Method, method_parameters;
    Module(Box<Module>) in Class, module;
    ModulePackages(Vec<PackageIndex>) in Class;
    ModuleMainClass(ClassIndex) in Class;
    NestHost(ClassIndex) in Class, nest_host;
    NestMembers(Vec<ClassIndex>) in Class, nest_members;
    Record(Record) in Class, record;
    PermittedSubclasses(Vec<ClassIndex>) in Class, permitted_subclasses;
    LoadableDescriptors(Vec<Utf8Index>) in Class, loadable_descriptors;
    CharacterRangeTable(Vec<CharacterRange>) in Code;
    CompilationID(Utf8Index) in Class;
    SourceID(Utf8Index) in Class;
    ModuleTarget(OptionalUtf8) in Class;
    ModuleHashes(ModuleHashes) in Class;
    ModuleResolution(u16) in Class;
    StackMap(Vec<OldFrame>) in Code;
}

impl Attributes for [Attribute] {}

impl Body {
    fn read_raw(why: Undecoded, length: usize, reader: &mut Reader) -> Result<Self> {
        if let Undecoded::Malformed(error) = &why
            && error.is_limit()
        {
            reader.refusal.get_or_insert_with(|| error.clone());
        }
        let bytes = reader.take(length)?;
        // The reason takes memory too.
        reader.charge(length + 128)?;
        Ok(Self::Raw { bytes: bytes.into(), why })
    }

    /// Whether this attribute, or one inside it, is kept as bytes because it did not decode.
    pub(super) fn has_malformed_part(&self) -> bool {
        let is_in = |table: &[Attribute]| table.iter().any(|inner| inner.body.has_malformed_part());
        match self {
            Self::Raw { why, .. } => matches!(why, Undecoded::Malformed(_)),
            Self::Code(code) => is_in(&code.attributes),
            Self::Record(record) => record.0.iter().any(|component| is_in(&component.attributes)),
            _ => false,
        }
    }

    pub(super) fn for_each_inner_table(&mut self, mut each: impl FnMut(&mut Vec<Attribute>)) {
        match self {
            Self::Code(code) => each(&mut code.attributes),
            Self::Record(Record(components)) => {
                components.iter_mut().for_each(|component| each(&mut component.attributes));
            }
            _ => {}
        }
    }
}

impl Attribute {
    /// Passes over the next attribute if it has this name, and returns whether it did.
    pub(super) fn skip_if_named(name: &[u8], reader: &mut Reader) -> Result<bool> {
        let index = reader.remaining().first_chunk().copied().map_or(0, u16::from_be_bytes);
        if reader.pool.is_none_or(|pool| pool.utf8(index) != name) {
            return Ok(false);
        }
        reader.take(2)?;
        let length = u32::read(reader)?;
        reader.take(length as usize).map(|_| true)
    }
}

impl Layout for Attribute {
    fn read(reader: &mut Reader) -> Result<Self> {
        let name = Utf8Index::read(reader)?;
        let length = u32::read(reader)? as usize;
        let spelled = reader.pool.map_or_default(|pool| pool.utf8(name));
        reader.drops_items = reader.empties_code_tables
            && matches!(
                spelled,
                b"LineNumberTable"
                    | b"LocalVariableTable"
                    | b"LocalVariableTypeTable"
                    | b"StackMapTable"
            );
        let body = Body::read(spelled, length, reader);
        reader.drops_items = false;
        Ok(Self { name, body: body? })
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.name.write(out);
        write_sized(4, out, |out| self.body.write(out));
    }

    fn visit(&self, visitor: &mut impl FnMut(u16, Kinds)) {
        self.name.visit(visitor);
        self.body.visit(visitor);
    }

    fn visit_mut(&mut self, visitor: &mut impl FnMut(&mut u16, Kinds)) {
        self.name.visit_mut(visitor);
        self.body.visit_mut(visitor);
    }
}

layout! {
    struct InnerClass {
        inner_class: ClassIndex,
        outer_class: OptionalClass,
        inner_name: OptionalUtf8,
        access_flags: u16,
    }

    struct EnclosingMethod { class: ClassIndex, method: Index<{ NAME_AND_TYPE | NONE }> }

    struct BootstrapMethod { method: Index<METHOD_HANDLE>, arguments: Vec<Index<LOADABLE>> }

    struct MethodParameter { name: OptionalUtf8, access_flags: u16 }

    struct RecordComponent { name: Utf8Index, descriptor: Utf8Index, attributes: Vec<Attribute> }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record(pub Vec<RecordComponent>);

impl Layout for Record {
    fn read(reader: &mut Reader) -> Result<Self> {
        Place::Component.read(reader).map(Self)
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }

    visit_fields!([0]);
}

/// Whether a compiler made a class or a member. Before Java 5, an attribute said so.
pub fn is_synthetic(flags: u16, attributes: &[Attribute]) -> bool {
    flags & super::flags::ACC_SYNTHETIC != 0 || attributes.synthetic().is_some()
}
