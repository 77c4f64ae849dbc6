//! Annotations and type annotations (JVMS 4.7.16 to 4.7.22).

use super::pool::{DOUBLE, FLOAT, INTEGER, Index, LONG, Utf8Index};
use super::{Error, Layout, Reader, Result, ShortList};
use crate::limits;

layout! {
    struct Annotation { descriptor: Utf8Index, elements: Vec<Element> }

    struct Element { name: Utf8Index, value: ElementValue }

    struct TypeAnnotation {
        target: Target,
        path: ShortList<PathStep>,
        annotation: Annotation,
    }

    struct PathStep { kind: u8, type_argument: u8 }

    struct LocalRange { start_pc: u16, length: u16, slot: u16 }
}

tagged! {
    enum ElementValue as "element-value tag" {
        b'B' => Byte { value: Index<INTEGER> },
        b'C' => Char { value: Index<INTEGER> },
        b'D' => Double { value: Index<DOUBLE> },
        b'F' => Float { value: Index<FLOAT> },
        b'I' => Int { value: Index<INTEGER> },
        b'J' => Long { value: Index<LONG> },
        b'S' => Short { value: Index<INTEGER> },
        b'Z' => Boolean { value: Index<INTEGER> },
        b's' => String { value: Utf8Index },
        b'e' => Enum { descriptor: Utf8Index, name: Utf8Index },
        b'c' => Class { descriptor: Utf8Index },
        b'@' => Annotation { annotation: Nested<Annotation> },
        b'[' => Array { values: Nested<Vec<ElementValue>> },
    }
}

tagged! {
    /// `target_type` with its `target_info`.
    enum Target as "type-annotation target" {
        0x00 => ClassTypeParameter { parameter: u8 },
        0x01 => MethodTypeParameter { parameter: u8 },
        0x10 => ClassExtends { supertype: u16 },
        0x11 => ClassTypeParameterBound { parameter: u8, bound: u8 },
        0x12 => MethodTypeParameterBound { parameter: u8, bound: u8 },
        0x13 => Field,
        0x14 => MethodReturn,
        0x15 => MethodReceiver,
        0x16 => MethodFormalParameter { parameter: u8 },
        0x17 => Throws { exception: u16 },
        0x40 => LocalVariable { ranges: Vec<LocalRange> },
        0x41 => ResourceVariable { ranges: Vec<LocalRange> },
        0x42 => ExceptionParameter { handler: u16 },
        0x43 => Instanceof { offset: u16 },
        0x44 => New { offset: u16 },
        0x45 => ConstructorReference { offset: u16 },
        0x46 => MethodReference { offset: u16 },
        0x47 => Cast { offset: u16, argument: u8 },
        0x48 => ConstructorInvocationTypeArgument { offset: u16, argument: u8 },
        0x49 => MethodInvocationTypeArgument { offset: u16, argument: u8 },
        0x4a => ConstructorReferenceTypeArgument { offset: u16, argument: u8 },
        0x4b => MethodReferenceTypeArgument { offset: u16, argument: u8 },
    }
}

impl Target {
    /// The instruction that the target names, if any.
    pub fn offset(&self) -> Option<u16> {
        match *self {
            Self::Instanceof { offset }
            | Self::New { offset }
            | Self::ConstructorReference { offset }
            | Self::MethodReference { offset }
            | Self::Cast { offset, .. }
            | Self::ConstructorInvocationTypeArgument { offset, .. }
            | Self::MethodInvocationTypeArgument { offset, .. }
            | Self::ConstructorReferenceTypeArgument { offset, .. }
            | Self::MethodReferenceTypeArgument { offset, .. } => Some(offset),
            _ => None,
        }
    }

    /// The live ranges of the variable that the target names, if any.
    pub fn ranges(&self) -> &[LocalRange] {
        match self {
            Self::LocalVariable { ranges } | Self::ResourceVariable { ranges } => ranges,
            _ => &[],
        }
    }
}

/// A value inside another, which counts towards [`limits::ANNOTATION_DEPTH`].
#[derive(Clone, Debug, PartialEq)]
pub struct Nested<T>(pub T);

impl<T: Layout> Layout for Nested<T> {
    fn read(reader: &mut Reader) -> Result<Self> {
        if reader.annotation_depth == limits::ANNOTATION_DEPTH {
            let cause = limits::exceeded("annotation nesting", limits::ANNOTATION_DEPTH);
            return Err(Error::limit(reader.offset(), cause));
        }
        reader.annotation_depth += 1;
        let value = T::read(reader);
        reader.annotation_depth -= 1;
        value.map(Self)
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
    }

    visit_fields!([0]);
}
