//! What a shown type erases to, which need not be the type that callers link to.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::ClassPath;
use super::visibility::{Naming, is_shown};
use crate::classfile::Class;
use crate::classfile::descriptor::{Element, FieldType};
use crate::classfile::flags::ACC_STATIC;
use crate::classfile::signature::{Type, TypeParameter};
use crate::limits;
use crate::listing::declaration::class_signature;
use crate::listing::types::OBJECT;

/// Only this many enclosing classes are read, since each costs time. A type variable from further
/// out merely gives its members a needless `links as` note.
const ENCLOSING_CLASSES: usize = 8;

/// The erasure of a class type, or of an array of one.
#[derive(Clone)]
pub struct Erased {
    dimensions: usize,
    class_name: Rc<[u8]>,
}

/// What each type variable of a class erases to, as a reader of the api view would work it out.
#[derive(Clone, Default)]
pub struct Erasures(BTreeMap<Vec<u8>, Option<Erased>>);

/// The first bound of each type parameter of one declaration.
type Bounds<'a> = BTreeMap<&'a [u8], &'a Type<'a>>;

fn bounds<'a>(parameters: &'a [TypeParameter]) -> Bounds<'a> {
    parameters
        .iter()
        .filter_map(|parameter| Some((parameter.name, parameter.bounds.first()?)))
        .collect()
}

impl Erasures {
    /// The variables that the class declares, and those of the shown classes around an inner class.
    pub fn of(class: &Class, class_path: &dyn ClassPath) -> Self {
        let enclosing = |inner: &Class| match Naming::of(inner) {
            Naming::Member { outer, flags } if flags & ACC_STATIC == 0 => {
                class_path.find(outer).filter(|outer| is_shown(outer, class_path))
            }
            _ => None,
        };
        let outers = std::iter::successors(enclosing(class), |outer| enclosing(outer));
        let outers: Vec<_> = outers.take(ENCLOSING_CLASSES).collect();
        let mut erasures = Self::default();
        for class in outers.iter().rev().map(|outer| &**outer).chain([class]) {
            let parameters = class_signature(class).type_parameters;
            let bounds = bounds(&parameters);
            let erase =
                |(name, bound): (&&[u8], &&Type)| (name.to_vec(), erasures.erase(bound, &bounds));
            let declared: Vec<_> = bounds.iter().map(erase).collect();
            erasures.0.extend(declared);
        }
        erasures
    }

    /// Lets `variable` stand for `argument`, whose own variables are those of `scope`.
    pub fn bind(&mut self, variable: &[u8], argument: &Type, scope: &Self) {
        self.0.insert(variable.to_vec(), scope.erase(argument, &Bounds::new()));
    }

    /// Whether `shown`, in a member with these type parameters, erases to `linked`.
    pub fn agree(&self, shown: &Type, parameters: &[TypeParameter], linked: FieldType) -> bool {
        *shown == Type::from(linked)
            || self.erase(shown, &bounds(parameters)).is_some_and(
                |Erased { dimensions, class_name }| {
                    linked == FieldType { dimensions, element: Element::Class(&class_name) }
                },
            )
    }

    /// `None` for a primitive type, an array of one, or bounds that form a cycle.
    fn erase<'a>(&self, mut shown: &'a Type<'a>, bounds: &Bounds<'a>) -> Option<Erased> {
        let mut dimensions = 0;
        for _ in 0..limits::SIGNATURE_DEPTH {
            match shown {
                Type::Primitive(_) => break,
                Type::Class(class) => {
                    return Some(Erased { dimensions, class_name: class.erasure().into() });
                }
                Type::Array(count, element) => (dimensions, shown) = (dimensions + count, element),
                Type::Variable(name) => match (bounds.get(name), self.0.get(*name)) {
                    (Some(bound), _) => shown = bound,
                    (None, Some(known)) => {
                        let known = known.clone()?;
                        return Some(Erased { dimensions: dimensions + known.dimensions, ..known });
                    }
                    (None, None) => return Some(Erased { dimensions, class_name: OBJECT.into() }),
                },
            }
        }
        None
    }
}
