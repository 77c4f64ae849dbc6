//! Generic signatures (JVMS 4.7.9.1). The JVM never checks them, so any may be malformed.

use super::Primitive;
use super::descriptor::{Element, FieldType};
use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub enum Type<'a> {
    Primitive(Primitive),
    Variable(&'a [u8]),
    /// The dimensions and the element type.
    Array(usize, Box<Type<'a>>),
    Class(ClassType<'a>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClassType<'a> {
    /// The type that this one is an inner class of, where the signature spells it apart.
    pub outer: Option<Box<ClassType<'a>>>,
    /// The internal name; the simple name if there is an `outer`.
    pub name: &'a [u8],
    pub arguments: Vec<Argument<'a>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument<'a> {
    Any,
    Exact(Type<'a>),
    Extends(Type<'a>),
    Super(Type<'a>),
}

#[derive(Clone, Debug)]
pub struct TypeParameter<'a> {
    pub name: &'a [u8],
    pub bounds: Vec<Type<'a>>,
}

#[derive(Clone, Debug)]
pub struct ClassSignature<'a> {
    pub type_parameters: Vec<TypeParameter<'a>>,
    pub superclass: Option<ClassType<'a>>,
    pub interfaces: Vec<ClassType<'a>>,
}

#[derive(Clone, Debug)]
pub struct MethodSignature<'a> {
    pub type_parameters: Vec<TypeParameter<'a>>,
    pub parameters: Vec<Type<'a>>,
    pub result: Type<'a>,
    pub throws: Vec<Type<'a>>,
}

impl<'a> Type<'a> {
    pub fn parse(signature: &'a [u8]) -> Option<Self> {
        Parser::whole(signature, Parser::java_type)
    }
}

impl<'a> From<FieldType<'a>> for Type<'a> {
    fn from(erased: FieldType<'a>) -> Self {
        let element = match erased.element {
            Element::Primitive(primitive) => Self::Primitive(primitive),
            Element::Class(name) => Self::Class(ClassType::raw(name)),
        };
        match erased.dimensions {
            0 => element,
            dimensions => Self::Array(dimensions, Box::new(element)),
        }
    }
}

impl<'a> ClassType<'a> {
    pub fn raw(name: &'a [u8]) -> Self {
        Self { outer: None, name, arguments: Vec::new() }
    }

    /// The internal name of the erasure.
    pub fn erasure(&self) -> Vec<u8> {
        match &self.outer {
            Some(outer) => {
                let mut name = outer.erasure();
                name.push(b'$');
                name.extend_from_slice(self.name);
                name
            }
            None => self.name.to_vec(),
        }
    }
}

impl<'a> ClassSignature<'a> {
    pub fn parse(signature: &'a [u8]) -> Option<Self> {
        Parser::whole(signature, |parser| {
            let type_parameters = parser.type_parameters()?;
            let mut supertypes = Vec::new();
            while parser.eat(b'L') {
                supertypes.push(parser.class_type()?);
            }
            let superclass = (!supertypes.is_empty()).then(|| supertypes.remove(0))?;
            Some(Self { type_parameters, superclass: Some(superclass), interfaces: supertypes })
        })
    }
}

impl<'a> MethodSignature<'a> {
    pub fn parse(signature: &'a [u8]) -> Option<Self> {
        Parser::whole(signature, |parser| {
            let type_parameters = parser.type_parameters()?;
            parser.eat(b'(').then_some(())?;
            let parameters = parser.until(b')', Parser::java_type)?;
            let result = parser.java_type()?;
            let mut throws = Vec::new();
            while parser.eat(b'^') {
                throws.push(parser.java_type()?);
            }
            Some(Self { type_parameters, parameters, result, throws })
        })
    }
}

struct Parser<'a> {
    rest: &'a [u8],
    depth: usize,
}

impl<'a> Parser<'a> {
    fn whole<T>(signature: &'a [u8], parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut parser = Self { rest: signature, depth: 0 };
        parse(&mut parser).filter(|_| parser.rest.is_empty())
    }

    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    fn until<T>(&mut self, end: u8, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
        }
        Some(items)
    }

    /// An identifier, or several with slashes between them.
    fn name(&mut self) -> Option<&'a [u8]> {
        let ends = |byte: &u8| matches!(byte, b'.' | b';' | b'[' | b'<' | b'>' | b':');
        let end = self.rest.iter().position(ends).filter(|&end| end > 0)?;
        self.rest.split_off(..end)
    }

    fn type_parameters(&mut self) -> Option<Vec<TypeParameter<'a>>> {
        if !self.eat(b'<') {
            return Some(Vec::new());
        }
        self.until(b'>', |parser| {
            let name = parser.name()?;
            let mut bounds = Vec::new();
            parser.eat(b':').then_some(())?;
            if matches!(parser.rest.first(), Some(b'L' | b'T' | b'[')) {
                bounds.push(parser.java_type()?);
            }
            while parser.eat(b':') {
                bounds.push(parser.java_type()?);
            }
            Some(TypeParameter { name, bounds })
        })
    }

    fn java_type(&mut self) -> Option<Type<'a>> {
        match *self.rest.split_off_first()? {
            b'L' => self.class_type().map(Type::Class),
            b'T' => self.name().filter(|_| self.eat(b';')).map(Type::Variable),
            b'[' => {
                let mut dimensions = 1;
                while self.eat(b'[') {
                    dimensions += 1;
                }
                Some(Type::Array(dimensions, Box::new(self.java_type()?)))
            }
            letter => Primitive::from_letter(letter).map(Type::Primitive),
        }
    }

    /// What follows the `L`.
    fn class_type(&mut self) -> Option<ClassType<'a>> {
        let (depth, mut outer) = (self.depth, None);
        while self.depth < limits::SIGNATURE_DEPTH {
            self.depth += 1;
            let name = self.name()?;
            let arguments =
                if self.eat(b'<') { self.until(b'>', Self::argument)? } else { Vec::new() };
            let class = ClassType { outer, name, arguments };
            if !self.eat(b'.') {
                self.depth = depth;
                return self.eat(b';').then_some(class);
            }
            outer = Some(Box::new(class));
        }
        None
    }

    fn argument(&mut self) -> Option<Argument<'a>> {
        if self.eat(b'*') {
            Some(Argument::Any)
        } else if self.eat(b'+') {
            self.java_type().map(Argument::Extends)
        } else if self.eat(b'-') {
            self.java_type().map(Argument::Super)
        } else {
            self.java_type().map(Argument::Exact)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn raw(name: &str) -> Type<'_> {
        Type::Class(ClassType::raw(name.as_bytes()))
    }

    #[test]
    fn every_kind_of_type_argument_is_parsed() {
        let arguments = vec![
            Argument::Any,
            Argument::Extends(raw("p/B")),
            Argument::Super(Type::Variable(b"T")),
            Argument::Exact(Type::Array(2, Box::new(Type::Primitive(Primitive::Int)))),
        ];
        let expected = Type::Class(ClassType { outer: None, name: b"p/A", arguments });
        assert_eq!(Type::parse(b"Lp/A<*+Lp/B;-TT;[[I>;"), Some(expected));
    }

    #[test]
    fn an_inner_class_keeps_the_arguments_of_its_outer_class() {
        let Some(Type::Class(inner)) = Type::parse(b"Lp/A<TT;>.B.C<*>;") else { panic!() };
        assert_eq!(inner.erasure(), b"p/A$B$C");
        assert_eq!(inner.arguments, [Argument::Any]);
        let outermost = inner.outer.unwrap().outer.unwrap();
        assert_eq!(outermost.arguments, [Argument::Exact(Type::Variable(b"T"))]);
    }

    #[test]
    fn a_type_parameter_may_have_only_interface_bounds() {
        let class = ClassSignature::parse(b"<K:La;:Lb;L::Lc;>Lbase;Li;Lj;").unwrap();
        let [first, second] = &class.type_parameters[..] else { panic!() };
        assert_eq!((first.name, &first.bounds), (&b"K"[..], &vec![raw("a"), raw("b")]));
        assert_eq!((second.name, &second.bounds), (&b"L"[..], &vec![raw("c")]));
        assert_eq!(class.superclass, Some(ClassType::raw(b"base")));
        assert_eq!(class.interfaces, [ClassType::raw(b"i"), ClassType::raw(b"j")]);
    }

    #[test]
    fn a_method_has_parameters_a_result_and_thrown_types() {
        let method = MethodSignature::parse(b"<E:La;>(JTE;)V^TE;^Lb;").unwrap();
        assert_eq!(method.type_parameters[0].name, b"E");
        assert_eq!(method.parameters, [Type::Primitive(Primitive::Long), Type::Variable(b"E")]);
        assert_eq!(method.result, Type::Primitive(Primitive::Void));
        assert_eq!(method.throws, [Type::Variable(b"E"), raw("b")]);
    }

    #[test]
    fn malformed_signatures_are_refused() {
        for field in ["", "[", "T;", "TT", "L;", "La", "La<TT;", "La<+>;", "La.;", "La;La;", "X"] {
            assert_eq!(Type::parse(field.as_bytes()), None, "{field}");
        }
        for class in ["", "<T:La;>", "<T>La;", "<T:La;La;", "TT;", "La;I"] {
            assert!(ClassSignature::parse(class.as_bytes()).is_none(), "{class}");
        }
        for method in ["", "()", "(I", "I)V", "()V^", "()VV", "<T:La;>V"] {
            assert!(MethodSignature::parse(method.as_bytes()).is_none(), "{method}");
        }
    }

    #[test]
    fn nesting_is_parsed_up_to_the_limit() {
        for (depth, fits) in [(limits::SIGNATURE_DEPTH, true), (limits::SIGNATURE_DEPTH + 1, false)]
        {
            let in_arguments = format!("{}TT;{}", "La<".repeat(depth), ">;".repeat(depth));
            let in_outer_classes = format!("La{};", ".b".repeat(depth - 1));
            assert_eq!(Type::parse(in_arguments.as_bytes()).is_some(), fits);
            assert_eq!(Type::parse(in_outer_classes.as_bytes()).is_some(), fits);
        }
    }
}
