//! A class or interface as Java sees it. Each fact is worked out when it is first asked for.

use std::cell::{Cell, OnceCell};

use smallvec::SmallVec;

use super::nesting::Nesting;
use super::{Member, Name, Type, TypeScope, Types};
use crate::classfile::Class;
use crate::classfile::attribute::Attributes;
use crate::classfile::descriptor::split_name;
use crate::classfile::flags::*;
use crate::classfile::signature::ClassSignature;
use crate::limits;

pub struct ClassSymbol<'a> {
    pub name: Name<'a>,
    /// The package and the rest of the name.
    name_parts: (Name<'a>, Name<'a>),
    pub types: &'a Types<'a>,
    model: OnceCell<Option<&'a Class>>,
    pub(super) nesting: Cell<Option<Option<Nesting<'a>>>>,
    parameters: Cell<Option<&'a [Type<'a>]>>,
    all_parameters: Cell<Option<&'a [Type<'a>]>>,
    supertypes: Cell<Option<&'a [Type<'a>]>>,
    direct_ancestors: OnceCell<&'a [&'a ClassSymbol<'a>]>,
    ancestors: OnceCell<&'a [&'a ClassSymbol<'a>]>,
    /// The fields, and then the methods.
    pub(super) members: OnceCell<&'a [Cell<Option<&'a Member<'a>>>]>,
    /// The simple and the internal name of each member class that this class declares.
    member_classes: OnceCell<&'a [(Name<'a>, Name<'a>)]>,
}

/// Computes a fact once. If that leads back to the same fact, the inner question gets `meanwhile`.
pub(super) fn once<T: Copy>(
    cell: &Cell<Option<T>>,
    meanwhile: T,
    compute: impl FnOnce() -> T,
) -> T {
    cell.get().unwrap_or_else(|| {
        cell.set(Some(meanwhile));
        let value = compute();
        cell.set(Some(value));
        value
    })
}

impl<'a> ClassSymbol<'a> {
    pub(super) fn new(types: &'a Types<'a>, name: Name<'a>) -> Self {
        Self {
            name,
            name_parts: split_name(name),
            types,
            model: OnceCell::new(),
            nesting: Cell::new(None),
            parameters: Cell::new(None),
            all_parameters: Cell::new(None),
            supertypes: Cell::new(None),
            direct_ancestors: OnceCell::new(),
            ancestors: OnceCell::new(),
            members: OnceCell::new(),
            member_classes: OnceCell::new(),
        }
    }

    /// `None` if the class is not on the class path.
    pub fn model(&self) -> Option<&'a Class> {
        *self.model.get_or_init(|| self.types.declarations_of(self.name))
    }

    /// Makes this the class of its name, whichever copy the class path has.
    pub fn define(&self, class: &'a Class) {
        self.model.get_or_init(|| Some(class));
    }

    pub fn raw(&'a self) -> Type<'a> {
        Type::Class(self, &[])
    }

    /// The type of `this`.
    pub fn own_type(&'a self) -> Type<'a> {
        Type::Class(self, self.all_parameters())
    }

    pub fn package(&self) -> Name<'a> {
        self.name_parts.0
    }

    /// The name under which the class is declared.
    pub fn simple_name(&'a self) -> Name<'a> {
        self.nesting().and_then(|nesting| nesting.simple_name).unwrap_or(self.name_parts.1)
    }

    /// The modifiers of the declaration. A class that is missing counts as public.
    pub fn flags(&'a self) -> u16 {
        let own = || {
            self.model().map_or(ACC_PUBLIC, |class| {
                class.access_flags & !(ACC_SUPER | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC)
            })
        };
        self.nesting().map_or_else(own, |nesting| nesting.flags)
    }

    pub fn is_interface(&self) -> bool {
        self.model().is_some_and(|class| class.access_flags & ACC_INTERFACE != 0)
    }

    /// Whether this is an enum, or the body of one of its constants. Where those bodies are not
    /// anonymous classes, Java cannot write it as an enum, and it counts as a plain class.
    pub fn is_enum(&'a self) -> bool {
        let Some(class) = self.model().filter(|it| it.access_flags & ACC_ENUM != 0) else {
            return false;
        };
        let is_body = |it: &'a Self| it.is_anonymous() && it.superclass() == Some(self);
        let mut nested = class
            .attributes
            .inner_classes()
            .into_iter()
            .flatten()
            .map(|row| self.types.symbol(class.pool.name(row.inner_class)));
        match class.pool.name(class.super_class) {
            b"java/lang/Enum" => class.access_flags & ACC_FINAL != 0 || nested.any(is_body),
            _ => self.is_anonymous(),
        }
    }

    pub fn is_record(&self) -> bool {
        self.model().is_some_and(|class| {
            class.attributes.record().is_some()
                && class.pool.name(class.super_class) == b"java/lang/Record"
        })
    }

    pub fn parameters(&'a self) -> &'a [Type<'a>] {
        once(&self.parameters, &[], || {
            let generic = self.stated_signature().filter(|text| text.starts_with(b"<"));
            let Some(signature) = generic.and_then(ClassSignature::parse) else { return &[] };
            let parameters = self.types.declare(&signature.type_parameters);
            self.parameters.set(Some(parameters));
            TypeScope::of_class(self).bind(parameters, &signature.type_parameters);
            parameters
        })
    }

    /// The type parameters of the outer classes of an inner member class, and then its own.
    pub fn all_parameters(&'a self) -> &'a [Type<'a>] {
        if let Some(known) = self.all_parameters.get() {
            return known;
        }
        let outer = self.outer_of_member().map_or_default(Self::all_parameters);
        let all = self.types.list(outer.iter().chain(self.parameters()).copied());
        self.all_parameters.set(Some(all));
        all
    }

    fn stated_signature(&self) -> Option<Name<'a>> {
        let class = self.model()?;
        Some(class.pool.utf8(*class.attributes.signature()?))
    }

    fn direct_ancestors(&self) -> &'a [&'a Self] {
        self.direct_ancestors.get_or_init(|| {
            let (types, Some(class)) = (self.types, self.model()) else { return &[] };
            let superclass = class.super_class.is_present().then_some(class.super_class.0);
            let indices = superclass.into_iter().chain(class.interfaces.iter().map(|it| it.0));
            types.list(indices.map(|index| types.symbol(class.pool.name(index))))
        })
    }

    /// The superclass, and then the interfaces.
    pub fn supertypes(&'a self) -> &'a [Type<'a>] {
        once(&self.supertypes, &[], || {
            let stated = self.stated_signature().and_then(ClassSignature::parse);
            let stated = stated.map(|it| it.superclass.into_iter().chain(it.interfaces));
            let scope = TypeScope::of_class(self);
            let generic: SmallVec<_, 4> =
                stated.into_iter().flatten().filter_map(|it| scope.class_type(&it)).collect();
            let typed = |ancestor: &'a Self| {
                generic
                    .iter()
                    .copied()
                    .find(|it| it.symbol() == Some(ancestor))
                    .unwrap_or(ancestor.raw())
            };
            self.types.list(self.direct_ancestors().iter().copied().map(typed))
        })
    }

    pub fn superclass(&self) -> Option<&'a Self> {
        self.direct_ancestors().first().copied()
    }

    /// The names of the components of a record.
    pub fn components(&self) -> impl Iterator<Item = Name<'a>> + use<'a> {
        self.model().into_iter().flat_map(|class| {
            class
                .attributes
                .record()
                .into_iter()
                .flat_map(|it| &it.0)
                .map(|it| class.pool.utf8(it.name))
        })
    }

    /// `None` unless the class is sealed.
    pub fn permitted_subclasses(&self) -> Option<impl Iterator<Item = &'a Self> + use<'a>> {
        let (types, class) = (self.types, self.model()?);
        Some(
            class
                .attributes
                .permitted_subclasses()?
                .iter()
                .map(move |it| types.symbol(class.pool.name(*it))),
        )
    }

    /// This class, its superclasses, and then all their interfaces.
    pub fn ancestors(&'a self) -> &'a [&'a Self] {
        self.ancestors.get_or_init(|| {
            let mut all: SmallVec<_, 16> = [self].into();
            let add = |all: &mut SmallVec<&'a Self, 16>, class| {
                let is_new = all.len() < limits::SUPERTYPES && !all.contains(&class);
                all.extend(is_new.then_some(class));
                is_new
            };
            while all[all.len() - 1].superclass().is_some_and(|next| add(&mut all, next)) {}
            let mut position = 0;
            while let Some(&class) = all.get(position) {
                class.direct_ancestors().iter().for_each(|&next| _ = add(&mut all, next));
                position += 1;
            }
            self.types.list(all)
        })
    }

    pub fn is_subclass_of(&'a self, other: &Self) -> bool {
        self == other || other.name == b"java/lang/Object" || self.ancestors().contains(&other)
    }

    /// Whether all that the class inherits is known.
    pub fn is_complete(&'a self) -> bool {
        self.ancestors().iter().all(|class| class.model().is_some())
    }

    /// The member classes of this name that this class and its ancestors declare, the nearest first,
    /// each after the class that declares it.
    pub fn member_classes(
        &'a self,
        simple_name: Name,
    ) -> impl Iterator<Item = (&'a Self, &'a Self)> {
        self.ancestors().iter().filter_map(move |&ancestor| {
            let found = ancestor.own_member_classes().iter().find(|it| it.0 == simple_name)?;
            Some((ancestor, self.types.symbol(found.1)))
        })
    }

    fn own_member_classes(&self) -> &'a [(Name<'a>, Name<'a>)] {
        self.member_classes.get_or_init(|| {
            let Some(Class { pool, attributes, .. }) = self.model() else { return &[] };
            let rows = attributes.inner_classes().into_iter().flatten();
            let own = rows.filter(|row| pool.name(row.outer_class) == self.name);
            self.types.list(own.map(|row| (pool.utf8(row.inner_name), pool.name(row.inner_class))))
        })
    }

    /// Whether code in `user` can name this class (JLS 6.6.1).
    pub fn is_accessible_from(&'a self, user: &'a Self) -> bool {
        let outer = self.nesting().filter(|it| it.is_member).map(|it| it.outer);
        outer.unwrap_or(self).grants(self.flags(), user)
            && outer.is_none_or(|it| it.is_accessible_from(user))
    }

    /// Whether code in `user` may use a member of this class that has these modifiers.
    pub fn grants(&'a self, flags: u16, user: &'a Self) -> bool {
        match flags & (ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE) {
            ACC_PUBLIC => true,
            ACC_PRIVATE => self.top_level() == user.top_level(),
            _ if self.package() == user.package() => true,
            ACC_PROTECTED => user.enclosing_classes().any(|class| class.is_subclass_of(self)),
            _ => false,
        }
    }
}
