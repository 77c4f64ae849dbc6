//! Uses of fields, methods and constructors, which are qualified only where a simple name would mean
//! something else.

use super::expressions::PRIMARY;
use super::members::member_name;
use super::wrapping::Wrap;
use super::{Printer, spelling};
use crate::classfile::flags::{ACC_FINAL, ACC_PRIVATE};
use crate::decompile::syntax::*;
use crate::decompile::types::{ClassSymbol, Reference, Type};

impl<'a> Printer<'a> {
    /// `this` or `super`, of a class around this place.
    pub fn instance(&mut self, class: &'a ClassSymbol<'a>, keyword: &str) {
        if self.scope.classes().next() != Some(class) {
            self.class_name(class);
            self.put(".");
        }
        self.put(keyword);
    }

    pub fn receiver(
        &mut self,
        receiver: &Expression<'a>,
        member: &Reference<'a>,
        dispatch: Dispatch,
    ) {
        if let (Kind::Cast, [Expression { kind: Kind::This(own), .. }]) =
            (&receiver.kind, &receiver.operands[..])
            && !member.is_method()
            && own.supertypes().first() == Some(&receiver.java_type)
        {
            return self.instance(own, "super");
        }
        let is_super = dispatch == Dispatch::Special
            && !member.resolve().is_some_and(|it| it.has(ACC_PRIVATE));
        match (&receiver.kind, member.class.symbol()) {
            (Kind::This(own), Some(class)) if is_super && *own != class => {
                self.instance(if class.is_interface() { class } else { own }, "super")
            }
            _ => {
                self.operand(receiver, PRIMARY);
                // Only the comment of a method that has no Java has this.
                self.put(if is_super && !member.resolve().is_some_and(|it| it.has(ACC_FINAL)) {
                    ".super"
                } else {
                    ""
                });
            }
        }
    }

    pub fn field_access(
        &mut self,
        field: &Reference<'a>,
        receiver: Option<&Expression<'a>>,
        is_assigned: bool,
    ) {
        let (found_in, member) = (self.scope.class_with_field(field.name), field.resolve());
        let wanted = match receiver {
            None => field.class.symbol(),
            Some(Expression { kind: Kind::This(class), .. }) => Some(*class),
            Some(_) => None,
        };
        // An initializer may not read a field that is declared after it by its simple name.
        let is_later = member.zip(self.first_later_field).is_some_and(|(it, first)| {
            it.position >= first && Some(it.owner) == self.scope.classes().next()
        });
        let is_simple = wanted.is_some()
            && found_in == wanted
            && member.is_some()
            && (is_assigned || !is_later);
        let is_unnameable = wanted.is_some_and(|it| {
            it.is_anonymous() && (receiver.is_none() || self.scope.classes().next() != wanted)
        });
        if !is_simple && !is_unnameable {
            match (receiver, wanted) {
                (Some(receiver), _) => self.receiver(receiver, field, Dispatch::Virtual),
                (None, class) => class.into_iter().for_each(|it| self.qualifier(it)),
            }
            self.put(".");
        }
        self.put(&member_name(field.name, member));
    }

    pub fn call(
        &mut self,
        method: &'a Reference<'a>,
        dispatch: Dispatch,
        mut operands: &[Expression<'a>],
    ) {
        let receiver = if dispatch == Dispatch::Static { None } else { operands.split_off_first() };
        let wanted = match receiver.map(|it| &it.kind) {
            None => method.class.symbol(),
            Some(Kind::This(class))
                if dispatch == Dispatch::Virtual
                    || class.raw() == method.class
                        && method.resolve().is_some_and(|it| it.has(ACC_PRIVATE)) =>
            {
                Some(*class)
            }
            Some(_) => None,
        };
        let is_simple = method.name == RETHROW.as_bytes()
            || wanted.is_some_and(|it| {
                it.is_anonymous()
                    || self.scope.class_with_method(method.name) == wanted && it.is_complete()
            });
        if !is_simple || method.name == b"yield" {
            match (receiver, wanted) {
                (Some(link @ Expression { kind: Kind::Call(..), .. }), _)
                    if dispatch == Dispatch::Virtual =>
                {
                    self.link(link);
                    self.gap(Wrap::InChain);
                }
                (Some(receiver), _) => self.receiver(receiver, method, dispatch),
                (None, class) => class.into_iter().for_each(|it| self.qualifier(it)),
            }
            self.put(".");
        }
        self.put(&member_name(method.name, method.resolve()));
        self.arguments(operands);
    }

    pub fn arguments(&mut self, arguments: &[Expression<'a>]) {
        self.put("(");
        self.list(arguments, Self::expression);
        self.put(")");
    }

    /// The enclosing instance, unless it is the one that Java takes by itself (JLS 15.9.2).
    fn written_outer<'e>(
        &self,
        creation: &Creation<'a>,
        operands: &'e [Expression<'a>],
    ) -> Option<&'e Expression<'a>> {
        let outer = creation
            .constructor
            .class
            .symbol()?
            .outer_of_member()
            .filter(|_| creation.has_outer)?;
        let implicit = self
            .scope
            .classes()
            .skip(usize::from(!creation.is_new))
            .find(|it| it.is_subclass_of(outer));
        operands.first().filter(
            |it| !matches!(it.kind, Kind::This(class) if implicit.is_none_or(|it| it == class)),
        )
    }

    /// Whether this is a `super()` that goes without saying.
    pub fn is_implicit_call(&self, call: &Expression<'a>) -> bool {
        let Kind::Construct(creation) = &call.kind else { return false };
        let is_super =
            !creation.is_new && creation.constructor.class.symbol() != self.scope.classes().next();
        is_super
            && creation.written.is_empty()
            && self.written_outer(creation, &call.operands).is_none()
            && self.text.ends_with("{\n")
    }

    pub fn creation(&mut self, creation: &Creation<'a>, expression: &Expression<'a>) {
        let (class, outer) =
            (creation.constructor.class, self.written_outer(creation, &expression.operands));
        if let Some(outer) = outer {
            self.operand(outer, PRIMARY);
            self.put(".");
        }
        let supertype =
            creation.anonymous.as_ref().and_then(|it| it.symbol.supertypes().last().copied());
        match class.symbol() {
            own if !creation.is_new => {
                self.put(if own == self.scope.classes().next() { "this" } else { "super" })
            }
            Some(class) if outer.is_some() => {
                self.put(&format!("new {}", spelling::identifier(class.simple_name())));
                let arguments = supertype.map_or_default(Type::arguments);
                self.enclosed(
                    ["<", ">"],
                    arguments[arguments.len().saturating_sub(class.parameters().len())..]
                        .iter()
                        .copied(),
                    Self::java_type,
                );
            }
            Some(class)
                if supertype.is_none()
                    && creation.has_outer
                    && self.scope.find_type(class.simple_name()) == Some(Some(class)) =>
            {
                self.put(&format!("new {}", spelling::identifier(class.simple_name())));
            }
            _ => self.enclosed(["new ", ""], [supertype.unwrap_or(class)], Self::java_type),
        }
        let is_generic = class.symbol().is_some_and(|it| !it.parameters().is_empty());
        self.put(
            if creation.is_new
                && supertype.is_none()
                && is_generic
                && !expression.java_type.arguments().is_empty()
            {
                "<>"
            } else {
                ""
            },
        );
        self.arguments(&expression.operands[creation.written.clone()]);
        if let Some(body) = &creation.anonymous {
            self.put(" ");
            self.class_body(body, false);
        }
    }
}
