//! What an `invokedynamic` means, for the bootstrap methods that the Java language uses.

use super::stack::Machine;
use crate::classfile::ReferenceKind;
use crate::classfile::attribute::BootstrapMethod;
use crate::classfile::flags::ACC_PRIVATE;
use crate::classfile::opcode::Opcode;
use crate::classfile::pool::Constant;
use crate::decompile::failure::{Failure, Result};
use crate::decompile::syntax::*;
use crate::decompile::types::{Name, Reference, Signature, Type};

const UNKNOWN: Failure =
    Failure::Inexpressible("Java has no form for one of its invokedynamic calls");

/// The flags of `LambdaMetafactory.altMetafactory`.
const IS_SERIALIZABLE: i32 = 1;
const HAS_MARKERS: i32 = 2;

/// A call site or a dynamic constant.
struct Site<'a> {
    bootstrap: &'a Reference<'a>,
    arguments: Vec<u16>,
    erased: Signature<'a>,
}

impl<'a> Machine<'a, '_> {
    pub fn call_dynamic(&mut self, index: u16) -> Result<()> {
        let site = self.site(index).ok_or(UNKNOWN)?;
        self.task.budget.charge(8 * site.arguments.len())?;
        let owner = site.bootstrap.class.symbol().map_or_default(|it| it.name);
        let value = match (owner, site.bootstrap.name) {
            (b"java/lang/invoke/LambdaMetafactory", b"metafactory" | b"altMetafactory") => {
                self.function(&site)
            }
            (
                b"java/lang/invoke/StringConcatFactory",
                b"makeConcat" | b"makeConcatWithConstants",
            ) => self.concatenation(&site),
            (b"java/lang/runtime/SwitchBootstraps", b"typeSwitch" | b"enumSwitch") => {
                self.matching_case(&site)
            }
            _ => None,
        };
        self.push(value.ok_or(UNKNOWN)?);
        Ok(())
    }

    fn site(&self, index: u16) -> Option<Site<'a>> {
        let class = self.task.method.class;
        let (Constant::InvokeDynamic { bootstrap, name_and_type }
        | Constant::Dynamic { bootstrap, name_and_type }) = class.pool.get(index)
        else {
            return None;
        };
        let BootstrapMethod { method, arguments } =
            class.bootstrap_methods().get(usize::from(bootstrap))?;
        Some(Site {
            bootstrap: self.handle(method.0)?.1,
            arguments: arguments.iter().map(|it| it.0).collect(),
            erased: Signature::of_descriptor(
                self.task.types,
                class.pool.name_and_type(name_and_type).1,
            ),
        })
    }

    fn handle(&self, index: u16) -> Option<(ReferenceKind, &'a Reference<'a>)> {
        let Constant::MethodHandle { kind, reference } = self.task.method.class.pool.get(index)
        else {
            return None;
        };
        Some((kind, self.reference(reference.0).ok()?))
    }

    fn string(&self, index: u16) -> Option<Name<'a>> {
        if let Kind::Literal(Literal::String(text)) = self.constant(index).ok()?.kind {
            Some(text)
        } else {
            None
        }
    }

    /// A reference to the method that the object calls, with the captured values as its operands.
    /// Where that method is the body of a lambda, `classes` puts the lambda in its place.
    fn function(&mut self, site: &Site<'a>) -> Option<Expression<'a>> {
        let (types, pool) = (self.task.types, &self.task.method.class.pool);
        let [_, handle, instantiated, extras @ ..] = &site.arguments[..] else { return None };
        let (Constant::MethodType { descriptor }, (kind, method)) =
            (pool.get(*instantiated), self.handle(*handle)?)
        else {
            return None;
        };
        let dispatch = match kind.opcode() {
            _ if kind.is_field_access() => return None,
            Some(Opcode::InvokeVirtual | Opcode::InvokeInterface) => Dispatch::Virtual,
            Some(Opcode::InvokeSpecial) if !method.is_constructor() => Dispatch::Special,
            _ => Dispatch::Static,
        };
        let erased = Signature::of_descriptor(types, pool.utf8(descriptor));
        let count = site.erased.parameters.len();
        if count + erased.parameters.len()
            != method.erased.parameters.len() + usize::from(dispatch != Dispatch::Static)
        {
            return None;
        }

        let number = |position: usize| self.constant(*extras.get(position)?).ok()?.int_value();
        let flags = number(0).unwrap_or(0);
        let markers = extras.iter().skip(2).take(if flags & HAS_MARKERS == 0 {
            0
        } else {
            number(1)? as usize
        });
        let serializable =
            (flags & IS_SERIALIZABLE != 0).then(|| types.class(b"java/io/Serializable"));
        let others = markers.map(|&it| types.of_class_entry(pool.name(it))).chain(serializable);
        let others: Vec<_> =
            others.filter(|&it| !types.is_erased_subtype(site.erased.result, it)).collect();
        let interface = match others[..] {
            [] => site.erased.result,
            _ => Type::Intersection(types.list([site.erased.result].into_iter().chain(others))),
        };

        // Only `receiver::method` takes any expression. A lambda captures variables.
        let is_lambda = method.resolve().is_some_and(|it| it.has(ACC_PRIVATE) && it.is_synthetic());
        let is_variable = |it: &Expression| {
            matches!(it.kind, Kind::This(_)) || it.variable().is_some_and(|it| !it.is_temporary())
        };
        let first = self.state.stack.len() - count;
        let copies = (is_lambda || count > 1 || dispatch == Dispatch::Static)
            && !self.state.stack[first..].iter().all(is_variable);
        if copies {
            self.settle();
        }
        let mut captured = self.pop_many(count);
        for value in captured.iter_mut().filter(|value| copies && !is_variable(value)) {
            *value = self.store(value.take(), Origin::Local);
        }
        let function = Function { interface, erased, method, dispatch, is_typed: false };
        Some(Expression::new(
            Kind::MethodReference(Box::new(function)),
            site.erased.result,
            captured,
        ))
    }

    fn concatenation(&mut self, site: &Site<'a>) -> Option<Expression<'a>> {
        const VALUE: u8 = 1;
        const CONSTANT: u8 = 2;
        let (types, parameters) = (self.task.types, site.erased.parameters);
        let (recipe, constants) = match site.arguments.split_first() {
            Some((recipe, constants)) => (self.string(*recipe)?, constants),
            None => (types.list(parameters.iter().map(|_| VALUE)), &[][..]),
        };
        let (mut values, mut constants) = (
            self.pop_many(parameters.len()).into_iter().zip(parameters.iter().copied()),
            constants.iter(),
        );
        let mut parts = Vec::new();
        for piece in
            recipe.chunk_by(|a, b| ![a, b].iter().any(|it| matches!(**it, VALUE | CONSTANT)))
        {
            parts.push(match piece {
                [VALUE] => values.next()?,
                [CONSTANT] => {
                    self.constant(*constants.next()?).ok().map(|it| (it.clone(), it.java_type))?
                }
                text => {
                    (Expression::literal(Literal::String(text), types.string()), types.string())
                }
            });
        }
        self.remove_conversions(&mut parts);
        values.next().is_none().then(|| Expression::concatenation(types, parts))
    }

    /// From Java 19 on, javac turns an object into a string before it evaluates the next operand. For an
    /// older class that call goes only if no later operand could tell the difference.
    fn remove_conversions(&self, parts: &mut [(Expression<'a>, Type<'a>)]) {
        let mut is_unnoticed = true;
        for (value, java_type) in parts.iter_mut().rev() {
            let is_conversion = matches!(value.kind, Kind::Call(method, _) if method.is(b"java/lang/String", b"valueOf") && method.descriptor.starts_with(b"(Ljava/lang/Object;)"));
            if is_conversion
                && (is_unnoticed
                    || self.task.method.class.major_version >= versions::EAGER_CONCATENATION)
            {
                value.unwrap();
                *java_type = self.task.types.object();
            }
            is_unnoticed &= value.is_plain_value();
        }
    }

    /// The number of the first case of a pattern `switch` that matches, from the restart index on.
    fn matching_case(&mut self, site: &Site<'a>) -> Option<Expression<'a>> {
        (site.erased.parameters.len() == 2 && !site.erased.parameters[0].is_primitive())
            .then_some(())?;
        let labels: Vec<_> =
            site.arguments.iter().map(|&it| self.case_label(site, it)).collect::<Option<_>>()?;
        if self.task.expects_javac {
            let index = Kind::CaseIndex(self.task.types.list(labels));
            return Some(Expression::new(index, Type::INT, self.pop_many(2)));
        }
        self.settle();
        let (restart, selector) = (self.pop(), self.pop());
        let mut number = Expression::int(site.arguments.len() as i32);
        for (position, &label) in labels.iter().enumerate().rev() {
            let position = Expression::int(position as i32);
            let is_open =
                Expression::test(Operator::LessOrEqual, restart.clone(), position.clone());
            let matches = Expression::test(
                Operator::And,
                is_open,
                self.label_test(site, label, selector.clone())?,
            );
            number = Expression::conditional(matches, position, number);
        }
        let is_null = Expression::test(Operator::Equal, selector, Expression::null());
        Some(Expression::conditional(is_null, Expression::int(-1), number))
    }

    fn case_label(&self, site: &Site<'a>, label: u16) -> Option<CaseLabel<'a>> {
        let types = self.task.types;
        let Ok(constant) = self.constant(label) else {
            // An `EnumDesc`, which is made of a `ClassDesc` and the name of the constant.
            let [_, class, name] = self.site(label)?.arguments[..] else { return None };
            let dotted = self.string(*self.site(class)?.arguments.get(1)?)?;
            let class = types
                .class(types.list(dotted.iter().map(|&it| if it == b'.' { b'/' } else { it })));
            return Some(CaseLabel::Qualified(self.enum_constant(class, self.string(name)?)?));
        };
        Some(match constant.kind {
            Kind::Literal(Literal::Class(class)) if !class.is_primitive() => {
                let pattern = Pattern::of_type(Variable::new(types, Origin::Pattern, *class));
                CaseLabel::Pattern { pattern, has_guard: false }
            }
            Kind::Literal(Literal::String(name)) if site.bootstrap.name == b"enumSwitch" => {
                CaseLabel::EnumConstant(name)
            }
            Kind::Literal(Literal::String(text)) => CaseLabel::String(text),
            _ => CaseLabel::Int(constant.int_value()?),
        })
    }

    fn enum_constant(&self, class: Type<'a>, name: Name<'a>) -> Option<&'a Reference<'a>> {
        let descriptor = self.task.types.list([b"L", class.symbol()?.name, b";"].concat());
        Some(Reference::new(self.task.types, class, name, descriptor))
    }

    fn label_test(
        &self,
        site: &Site<'a>,
        label: CaseLabel<'a>,
        selector: Expression<'a>,
    ) -> Option<Expression<'a>> {
        let types = self.task.types;
        let is_constant = |field: &'a Reference<'a>| {
            Expression::test(
                Operator::Equal,
                selector.clone(),
                Expression::new(Kind::Field(field), field.class, []),
            )
        };
        match label {
            CaseLabel::Qualified(field) => Some(is_constant(field)),
            CaseLabel::EnumConstant(name) => {
                self.enum_constant(site.erased.parameters[0], name).map(is_constant)
            }
            CaseLabel::Pattern { pattern, .. } => Some(Expression::new(
                Kind::InstanceOf(pattern.variable.java_type.get()),
                Type::BOOLEAN,
                [selector],
            )),
            CaseLabel::String(text) => {
                let constant = Expression::literal(Literal::String(text), types.string());
                let equals =
                    Reference::new(types, types.string(), b"equals", b"(Ljava/lang/Object;)Z");
                Some(Expression::new(
                    Kind::Call(equals, Dispatch::Virtual),
                    Type::BOOLEAN,
                    [constant, selector],
                ))
            }
            CaseLabel::Int(key) => {
                let unboxed =
                    |class: &'static [u8], name: &'static [u8], descriptor: &'static [u8]| {
                        let method = Reference::new(types, types.class(class), name, descriptor);
                        let value = Expression::new(
                            Kind::Call(method, Dispatch::Virtual),
                            method.erased.result,
                            [selector.clone().cast(method.class)],
                        );
                        let is_boxed = Expression::new(
                            Kind::InstanceOf(method.class),
                            Type::BOOLEAN,
                            [selector.clone()],
                        );
                        Expression::test(
                            Operator::And,
                            is_boxed,
                            Expression::test(Operator::Equal, value, Expression::int(key)),
                        )
                    };
                let number = unboxed(b"java/lang/Number", b"intValue", b"()I");
                Some(Expression::test(
                    Operator::Or,
                    number,
                    unboxed(b"java/lang/Character", b"charValue", b"()C"),
                ))
            }
            _ => None,
        }
    }
}
