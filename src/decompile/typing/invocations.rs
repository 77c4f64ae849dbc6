//! Calls of methods and constructors (JLS 15.9 and 15.12).

use smallvec::SmallVec;

use super::Typer;
use super::overloads::Overloads;
use super::variable_arity::is_spreadable;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

/// The arguments that are written, with the types that the bytecode has for them.
struct Arguments<'a, 'e> {
    values: &'e mut [Expression<'a>],
    known: &'a [Type<'a>],
    erased: &'a [Type<'a>],
    /// If the last is an array whose elements might be written in its place, the type of its parameter.
    spread: Option<Type<'a>>,
}

impl Arguments<'_, '_> {
    fn mark_variable_arity(self) {
        if let Some((array, parameter)) = self
            .values
            .last_mut()
            .zip(self.spread)
            .filter(|it| matches!(it.0.kind, Kind::ArrayInitializer(_)))
        {
            array.replace_with(|it| Expression::new(Kind::VariableArity, parameter, [it]));
        }
    }
}

fn written<'a>(signature: Signature<'a>, range: &std::ops::Range<usize>) -> Signature<'a> {
    Signature {
        parameters: signature.parameters.get(range.clone()).unwrap_or_default(),
        ..signature
    }
}

impl<'a> Typer<'a> {
    pub fn call(&mut self, call: &mut Expression<'a>) {
        let (types, Kind::Call(reference, dispatch)) = (self.types, call.kind.clone()) else {
            return;
        };
        let (receiver, values) =
            call.operands.split_at_mut(usize::from(dispatch != Dispatch::Static));
        let site = receiver
            .first_mut()
            .map_or(reference.class, |it| self.receiver(it, reference, dispatch));
        let (erased, member) =
            (reference.erased, reference.resolve().filter(|it| !it.is_signature_polymorphic()));
        let named = reference.class.symbol().map_or_default(|it| it.methods_named(reference.name));
        let polymorphic = named.first().filter(|it| it.is_signature_polymorphic());
        let throws = polymorphic.map_or_default(|it| it.signature().throws);
        let signature =
            member.map_or(Signature { throws, ..erased }, |it| types.signature_in(site, it));
        let mut arguments = self.open_arguments(values, member, signature, erased.parameters);
        let result =
            self.apply(&mut arguments, signature, &self.overloads(site, member)).or_else(|| {
                // In a raw type, the method takes whatever its descriptor does.
                let can_be_raw = dispatch == Dispatch::Virtual
                    && member.is_some_and(|it| {
                        signature != it.signature() && !it.owner.all_parameters().is_empty()
                    });
                let receiver = receiver.first_mut().filter(|_| can_be_raw)?;
                let raw = self.raw_site(reference)?;
                self.cast(receiver, raw);
                self.apply(
                    &mut arguments,
                    types.signature_in(raw, member?),
                    &self.overloads(raw, member),
                )
            });
        call.java_type =
            match result.unwrap_or_else(|| self.apply_erased(&mut arguments, signature)) {
                _ if reference.name == b"clone" && reference.class.component().is_some() => {
                    types.without_variables(site)
                }
                _ if reference.name == b"getClass"
                    && erased.parameters.is_empty()
                    && dispatch != Dispatch::Static =>
                {
                    types.capture(types.class_of_instance(site))
                }
                result => types.capture(result),
            };
        if polymorphic.is_some() {
            // There `null` has the type `Void` by itself.
            let is_null = |it: &&mut Expression| {
                it.java_type.is_class(b"java/lang/Void") && it.uncast().java_type == Type::Null
            };
            arguments.values.iter_mut().filter(is_null).for_each(Expression::unwrap);
        }
        arguments.mark_variable_arity();
        let is_polymorphic = polymorphic.is_some_and(|it| it.descriptor.ends_with(b";"));
        if is_polymorphic && erased.result != Type::VOID && !erased.result.is_object() {
            call.java_type = types.object();
            call.replace_with(|it| it.cast(erased.result));
        }
    }

    pub fn construct(&mut self, expression: &mut Expression<'a>) {
        let (types, Kind::Construct(creation)) = (self.types, &mut expression.kind) else { return };
        let (reference, range) = (creation.constructor, creation.written.clone());
        let Some(class) = reference.class.symbol() else { return };
        let outer = class
            .outer_of_member()
            .filter(|_| creation.has_outer)
            .map(|outer| self.outer_instance(&mut expression.operands[0], outer));
        let subclass = creation
            .anonymous
            .as_ref()
            .map_or((!creation.is_new).then_some(self.class), |it| Some(it.symbol));
        let site = match subclass {
            Some(subclass) => types.as_super(subclass.own_type(), class).unwrap_or(class.raw()),
            None if outer.is_some_and(Type::is_raw) => class.raw(),
            None => Type::Class(
                class,
                types.list(
                    outer.map_or_default(Type::arguments).iter().chain(class.parameters()).copied(),
                ),
            ),
        };
        let (member, erased) = (reference.resolve(), written(reference.erased, &range));
        let mut signature = Signature {
            result: site,
            ..member.map_or(erased, |it| written(types.signature_in(site, it), &range))
        };
        let is_diamond = subclass.is_none() && !class.parameters().is_empty() && !site.is_raw();
        if is_diamond {
            signature = signature.with_diamond(class);
        }
        let mut arguments = self.open_arguments(
            &mut expression.operands[range],
            member,
            signature,
            erased.parameters,
        );
        let result = self.apply(&mut arguments, signature, &self.overloads(site, member));
        let result = match result.filter(|it| !is_diamond || !it.is_raw()) {
            None if is_diamond => self
                .apply(
                    &mut arguments,
                    Signature { throws: signature.throws, ..erased },
                    &self.overloads(class.raw(), member),
                )
                .map(|_| class.raw()),
            result => result,
        };
        let result = result.unwrap_or_else(|| self.apply_erased(&mut arguments, signature));
        arguments.mark_variable_arity();
        if let Some(anonymous) = &mut creation.anonymous {
            self.class(anonymous);
        } else if creation.is_new {
            expression.java_type = if is_diamond { result } else { site };
        }
    }

    fn outer_instance(
        &mut self,
        instance: &mut Expression<'a>,
        outer: &'a ClassSymbol<'a>,
    ) -> Type<'a> {
        let actual = self.alone(instance);
        self.types.as_super(actual, outer).map(|it| self.types.capture(it)).unwrap_or_else(|| {
            if !matches!(instance.kind, Kind::This(_)) {
                self.cast(instance, outer.raw());
            }
            outer.raw()
        })
    }

    fn open_arguments<'e>(
        &mut self,
        values: &'e mut [Expression<'a>],
        member: Option<&'a Member<'a>>,
        signature: Signature<'a>,
        erased: &'a [Type<'a>],
    ) -> Arguments<'a, 'e> {
        let known = self.types.list(values.iter().map(|it| it.java_type));
        let (count, mut spread) = (values.len(), None);
        for (position, (value, &parameter)) in
            values.iter_mut().zip(signature.parameters).enumerate()
        {
            if parameter.is_primitive() {
                self.convert(value, parameter, false)
            } else if let Some(method) =
                member.filter(|it| position + 1 == count && is_spreadable(it, value))
            {
                spread = self.open_elements(value, method, signature).then_some(parameter);
            } else {
                self.open(value, Some(parameter))
            }
        }
        Arguments { values, known, erased, spread }
    }

    /// Casts arguments until the method applies and no other can be chosen. Gives the type of the
    /// result, or `None` if no cast that leaves the meaning alone would do.
    fn apply(
        &mut self,
        arguments: &mut Arguments<'a, '_>,
        signature: Signature<'a>,
        overloads: &Overloads<'a>,
    ) -> Option<Type<'a>> {
        let mut tries: SmallVec<u8, 16> = arguments.values.iter().map(|_| 0).collect();
        loop {
            self.rule_out(overloads, arguments.values, signature);
            let (mark, was_unchecked) =
                (self.solver.mark(), std::mem::take(&mut self.solver.is_unchecked));
            let instance = self.solver.instantiate(signature);
            let pairs = arguments.values.iter_mut().zip(instance.parameters).enumerate();
            let misfits: Vec<_> = pairs
                .filter_map(|(position, (value, &wanted))| {
                    (!self.fits(value, wanted)).then_some(position)
                })
                .collect();
            let is_unchecked = std::mem::replace(&mut self.solver.is_unchecked, was_unchecked);
            let Some(&position) = misfits.first() else {
                let thrown = if is_unchecked {
                    signature.map(self.types, |it| self.types.erasure(it))
                } else {
                    instance
                };
                self.may_throw(thrown.throws, overloads);
                arguments.spread = arguments.spread.and(instance.parameters.last().copied());
                return Some(if is_unchecked {
                    self.types.erasure(signature.result)
                } else {
                    instance.result
                });
            };
            let wanted = self.solver.solve(instance.parameters[position]);
            self.solver.undo(mark);
            tries[position] += 1;
            self.repair(
                arguments,
                position,
                wanted,
                signature.parameters[position],
                tries[position],
            )?;
        }
    }

    /// Each try at an argument is cruder than the one before.
    fn repair(
        &mut self,
        arguments: &mut Arguments<'a, '_>,
        position: usize,
        wanted: Type<'a>,
        declared: Type<'a>,
        attempt: u8,
    ) -> Option<()> {
        let (types, known, value) =
            (self.types, arguments.known[position], &mut arguments.values[position]);

        let is_safe = |it: &Type<'a>| {
            self.is_nameable(*it)
                && (types.is_erased_subtype(known, *it)
                    || types.is_erased_subtype(arguments.erased[position], *it)
                    || known.is_primitive())
        };
        let target = match attempt {
            1 if value.function().is_some() => {
                self.close(value);
                return Some(());
            }
            1 => [Some(wanted), wanted.lower_bound()].into_iter().flatten().find(is_safe),
            2 => Some(types.erasure(declared)).filter(|it| {
                is_safe(it) && *it != declared && matches!(declared.element(), Type::Class(..))
            }),
            3 => Some(known)
                .filter(|it| is_safe(it) && !types.is_erased_subtype(value.java_type, known)),
            _ => return None,
        };
        if let Some(target) = target {
            match value.kind {
                Kind::Conditional => self.fit_or_cast(value, target, known),
                _ => self.cast(value, target),
            }
        }
        Some(())
    }

    /// The last resort: arguments of raw types, for which the compiler checks the least.
    fn apply_erased(
        &mut self,
        arguments: &mut Arguments<'a, '_>,
        signature: Signature<'a>,
    ) -> Type<'a> {
        for (value, &erased) in arguments.values.iter_mut().zip(arguments.erased) {
            if !erased.is_primitive() && self.close(value) != erased && self.is_nameable(erased) {
                self.cast(value, erased);
            }
        }
        arguments.spread = None;
        self.may_throw(&[], &Overloads::Unknown);
        self.types.erasure(signature.result)
    }
}
