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

    /// The type that a `Class` entry names: an internal name, or the descriptor of an array.
    pub fn of_class_entry(name: &'a [u8]) -> Option<Self> {
        match name {
            [b'[', ..] => Self::parse(name),
            _ => Some(Self { dimensions: 0, element: Element::Class(name) }),
        }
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

/// The package and the rest of an internal name, without the slash between them.
pub fn split_name(name: &[u8]) -> (&[u8], &[u8]) {
    memchr::memrchr(b'/', name).map_or((&[], name), |slash| (&name[..slash], &name[slash + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn primitive(dimensions: usize, element: Primitive) -> FieldType<'static> {
        FieldType { dimensions, element: Element::Primitive(element) }
    }

    fn class(dimensions: usize, name: &[u8]) -> FieldType<'_> {
        FieldType { dimensions, element: Element::Class(name) }
    }

    #[test]
    fn each_letter_is_its_primitive_type() {
        let names = "byte char double float int long short boolean void".split(' ');
        for (letter, name) in b"BCDFIJSZV".chunks(1).zip(names) {
            let element = FieldType::parse(letter).unwrap().element;
            assert!(matches!(element, Element::Primitive(parsed) if parsed.name() == name));
        }
    }

    #[test]
    fn arrays_have_their_dimensions_and_element() {
        assert_eq!(FieldType::parse(b"[[[D"), Some(primitive(3, Primitive::Double)));
        assert_eq!(FieldType::parse(b"[Lp/A$B;"), Some(class(1, b"p/A$B")));
    }

    #[test]
    fn a_class_name_in_a_method_may_hold_a_parenthesis() {
        let method = MethodDescriptor::parse(b"(I[JLa)b;LL;)[Lr;").unwrap();
        let expected = [
            primitive(0, Primitive::Int),
            primitive(1, Primitive::Long),
            class(0, b"a)b"),
            class(0, b"L"),
        ];
        assert_eq!(method.parameters().collect::<Vec<_>>(), expected);
        assert_eq!((method.parameter_count, method.result), (4, class(1, b"r")));
    }

    #[test]
    fn malformed_descriptors_are_refused() {
        for field in ["", "[", "L", "L;", "Lp/A", "X", "II", "Lp/A;;", "()V", "TT;"] {
            assert_eq!(FieldType::parse(field.as_bytes()), None, "{field}");
        }
        for method in ["", "V", "(", "()", "(I", "([)V", "(Lp/A)V", "()VV", "I)V"] {
            assert!(MethodDescriptor::parse(method.as_bytes()).is_none(), "{method}");
        }
    }
}
