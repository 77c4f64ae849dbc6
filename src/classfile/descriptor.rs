//! Field and method descriptors (JVMS 4.3).

use super::Primitive;

/// A field type, or `void`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FieldType<'a> {
    pub dimensions: usize,
    pub element: Element<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Element<'a> {
    Primitive(Primitive),
    /// The internal name.
    Class(&'a [u8]),
}

impl<'a> FieldType<'a> {
    pub fn parse(descriptor: &'a [u8]) -> Option<Self> {
        Self::split(descriptor).filter(|(_, rest)| rest.is_empty()).map(|(parsed, _)| parsed)
    }

    /// The first type, and the bytes after it.
    #[inline]
    fn split(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let dimensions = bytes.iter().position(|&byte| byte != b'[')?;
        let (&letter, rest) = bytes[dimensions..].split_first()?;
        let (element, rest) = if letter == b'L' {
            let end = memchr::memchr(b';', rest).filter(|&end| end > 0)?;
            (Element::Class(&rest[..end]), &rest[end + 1..])
        } else {
            (Element::Primitive(Primitive::from_letter(letter)?), rest)
        };
        Some((Self { dimensions, element }, rest))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct MethodDescriptor<'a> {
    parameters: &'a [u8],
    pub parameter_count: usize,
    pub result: FieldType<'a>,
}

impl<'a> MethodDescriptor<'a> {
    pub fn parse(descriptor: &'a [u8]) -> Option<Self> {
        let inside = descriptor.strip_prefix(b"(")?;
        let (mut rest, mut parameter_count) = (inside, 0);
        while *rest.first()? != b')' {
            rest = FieldType::split(rest)?.1;
            parameter_count += 1;
        }
        let parameters = &inside[..inside.len() - rest.len()];
        Some(Self { parameters, parameter_count, result: FieldType::parse(&rest[1..])? })
    }

    pub fn parameters(&self) -> impl Iterator<Item = FieldType<'a>> + use<'a> {
        let mut rest = self.parameters;
        std::iter::from_fn(move || {
            let parameter;
            (parameter, rest) = FieldType::split(rest)?;
            Some(parameter)
        })
    }
}
