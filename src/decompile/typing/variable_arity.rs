//! The array of a variable-arity call. Its elements can be written in its place if the compiler will
//! then make an array of the very same class.

use super::Typer;
use crate::classfile::flags::ACC_VARARGS;
use crate::decompile::syntax::*;
use crate::decompile::types::*;

/// Whether the last argument for this method is an array that is made on the spot.
pub fn is_spreadable(method: &Member, array: &Expression) -> bool {
    method.has(ACC_VARARGS)
        && match (&array.kind, &array.operands[..]) {
            (Kind::ArrayInitializer(length), elements) => elements.len() == *length,
            (Kind::NewArray, [length]) => length.int_value() == Some(0),
            _ => false,
        }
}

impl<'a> Typer<'a> {
    /// Opens such an array, with the type arguments that the call would give it. Tells whether the
    /// call would be typed alike with the elements in its place.
    pub fn open_elements(
        &mut self,
        array: &mut Expression<'a>,
        method: &'a Member<'a>,
        signature: Signature<'a>,
    ) -> bool {
        let (types, erased) = (self.types, array.java_type);
        if array.kind == Kind::NewArray {
            *array = Expression::new(Kind::ArrayInitializer(0), erased, []);
        }
        let parameter = signature.parameters[signature.parameters.len() - 1];
        let is_inferred = parameter.mentions(&mut |it| signature.type_parameters.contains(&it));
        // A lambda needs its target even if the array has to stay, which only an overload could cause.
        let has_function =
            array.operands.iter().any(|it| it.contains(&mut |it| it.function().is_some()));
        let is_sole = method.owner.methods_named(method.name).len() == 1;
        if !is_inferred
            && types.erasure(parameter) == erased
            && self.is_nameable(parameter)
            && (is_sole || !has_function)
        {
            array.java_type = parameter;
        }
        let is_declared = array.java_type == parameter;
        self.open(array, None);
        if !is_inferred {
            return is_declared;
        }
        let elements: Vec<_> = array.operands.iter_mut().map(|it| self.close_element(it)).collect();
        let shared =
            elements.into_iter().reduce(|one, other| self.solver.least_upper_bound(one, other));
        let refined = shared
            .filter(|it| {
                *it != Type::Null && !array.operands.iter().any(|it| it.function().is_some())
            })
            .map(|it| types.array(it))
            .filter(|&it| {
                types.erasure(it) == erased && self.is_nameable(self.nameable_supertype(it))
            });
        array.java_type = refined.unwrap_or(erased);
        refined.is_some()
    }

    /// The type of an element that has been fitted to the array.
    fn close_element(&mut self, element: &mut Expression<'a>) -> Type<'a> {
        if element.function().is_some() { element.java_type } else { self.close(element) }
    }

    /// Whether the compiler would make the array that is in this `Kind::VariableArity`.
    pub fn makes_same_array(&mut self, marked: &Expression<'a>) -> bool {
        let solved = self.solver.probe(|solver| solver.solve(marked.java_type));
        self.types.erasure(solved) == self.types.erasure(marked.operands[0].java_type)
    }
}
