//! Fields, methods, constructors and initializer blocks (JLS 8.3 to 8.8).

use std::borrow::Cow;

use super::annotations::{self, TypeAnnotations};
use super::wrapping::Wrap;
use super::{Printer, spelling};
use crate::classfile::Class;
use crate::classfile::annotation::Target;
use crate::classfile::attribute::Attributes;
use crate::classfile::flags::*;
use crate::decompile::failure::Failure;
use crate::decompile::syntax::{
    Expression, FieldDeclaration, MethodDeclaration, Origin, RETHROW, Variable,
};
use crate::decompile::types::{ClassSymbol, Member, Name, Type};
use crate::listing;

/// The name of a member in the text. A synthetic one must not have a name that the compiler gives to
/// its own, and no two may differ only in their types.
pub fn member_name<'a>(name: Name<'a>, declaration: Option<&'a Member<'a>>) -> Cow<'a, str> {
    let is_reserved = [&b"access$"[..], b"lambda$"].iter().any(|it| name.starts_with(it))
        && name.last().is_some_and(u8::is_ascii_digit);
    let spelled = spelling::identifier(name);
    match declaration.map_or(0, Member::rank_among_namesakes) {
        0 if is_reserved && declaration.is_some_and(Member::is_synthetic) => spelled + "$",
        0 => spelled,
        rank => format!("{spelled}${rank}").into(),
    }
}

fn flags_of(member: &Member) -> u16 {
    member.flags | if member.is_synthetic() { ACC_SYNTHETIC } else { 0 }
}

impl<'a> Printer<'a> {
    pub fn field(&mut self, declaration: &FieldDeclaration<'a>) {
        let &FieldDeclaration { field, ref block, ref initializer, .. } = declaration;
        self.first_later_field = Some(field.position);
        // The code that gives the field its value is part of these methods.
        let initializers =
            field.owner.methods_named(if field.is_static() { b"<clinit>" } else { b"<init>" });
        let initializers = initializers.iter().copied().filter(|it| it.owner == field.owner);
        if !block.is_empty() {
            self.member(initializers.clone(), |printer| {
                printer.put(if field.is_static() { "static " } else { "" });
                printer.code(block);
                printer.put("\n");
            });
            self.put("\n");
        }
        let has_code = initializer.is_some() && field.model.attributes.constant_value().is_none();
        self.member([field].into_iter().chain(initializers.filter(|_| has_code)), |printer| {
            printer.field_itself(declaration)
        });
        self.first_later_field = None;
    }

    fn field_itself(&mut self, declaration: &FieldDeclaration<'a>) {
        let FieldDeclaration { field, is_assigned_late, initializer, .. } = declaration;
        let (class, attributes) = (field.class, &field.model.attributes[..]);
        let declared = annotations::declared_in(attributes);
        self.annotations(class, &declared, "\n");
        let implied =
            if field.owner.is_interface() { ACC_PUBLIC | ACC_STATIC | ACC_FINAL } else { 0 };
        self.put(if *is_assigned_late { "/* final */ " } else { "" });
        let omitted = implied | if *is_assigned_late { ACC_FINAL } else { 0 };
        self.modifiers(flags_of(field) & !omitted, ACC_TRANSIENT | ACC_VOLATILE);
        self.annotated_type(
            field.signature().result,
            &TypeAnnotations::of(class, attributes, &Target::Field, &declared),
        );
        self.put(" ");
        self.declared_name(field.name, &member_name(field.name, Some(field)));
        self.initializer(initializer.as_ref(), field.signature().result);
        self.put(";\n");
    }

    pub fn initializer(&mut self, value: Option<&Expression<'a>>, declared: Type<'a>) {
        if let Some(value) = value {
            self.put(" = ");
            self.nested(|printer| {
                printer.gap(Wrap::Reluctantly);
                printer.value_for(value, declared);
            });
        }
    }

    /// `model` is the class with its code.
    pub fn method(&mut self, declaration: &MethodDeclaration<'a>, model: &'a Class) {
        let (method, mark) = (declaration.method, self.scope.mark());
        match method.name {
            b"<clinit>" => self.put("static "),
            b"<init>" if method.owner.is_anonymous() => {}
            _ => self.method_header(declaration),
        }
        match (&declaration.body, declaration.failure) {
            (_, Some(failure)) => {
                self.braced(|printer| printer.fallback(declaration, failure, model))
            }
            (Some(body), None) => self.code(body),
            (None, None) => {
                self.text.pop();
                if let Some(value) = method.model.attributes.annotation_default() {
                    self.put(" default ");
                    self.element_value(method.class, value);
                }
                self.put(";");
            }
        }
        self.put("\n");
        self.scope.leave(mark);
    }

    fn method_header(&mut self, declaration: &MethodDeclaration<'a>) {
        let (method, parameters) = (declaration.method, &declaration.parameters);
        let (class, attributes, signature) =
            (method.class, &method.model.attributes[..], method.signature());
        let declared = annotations::declared_in(attributes);
        self.annotations(class, &declared, "\n");
        let implied = match method.owner {
            owner if owner.is_interface() => ACC_PUBLIC | ACC_ABSTRACT,
            owner if owner.is_enum() && method.is_constructor() => ACC_PRIVATE,
            _ => 0,
        };
        let strict = if method.is_constructor() { 0 } else { ACC_STRICT };
        self.modifiers(flags_of(method) & !implied, ACC_SYNCHRONIZED | ACC_NATIVE | strict);
        self.put(
            if method.owner.is_interface() && !method.has(ACC_ABSTRACT | ACC_STATIC | ACC_PRIVATE) {
                "default "
            } else {
                ""
            },
        );
        self.type_parameters(signature.type_parameters, class, attributes, true);
        if method.is_constructor() {
            self.put(&spelling::identifier(method.owner.simple_name()));
        } else {
            self.annotated_type(
                signature.result,
                &TypeAnnotations::of(class, attributes, &Target::MethodReturn, &declared),
            );
            self.put(" ");
            self.declared_name(method.name, &member_name(method.name, Some(method)));
        }
        if declaration.is_compact {
            parameters.iter().for_each(|it| _ = self.name_variable(it));
            return self.put(" ");
        }
        self.put("(");
        let of_receiver = TypeAnnotations::of(class, attributes, &Target::MethodReceiver, &[]);
        if !of_receiver.is_empty() && !method.is_constructor() && !method.owner.is_anonymous() {
            self.annotated_type(method.owner.own_type(), &of_receiver);
            self.put(if parameters.is_empty() { " this" } else { " this, " });
        }
        self.list(parameters.iter().enumerate(), |printer, (position, parameter)| {
            let declared = annotations::of_parameter(
                attributes,
                position,
                declaration.first_parameter,
                parameters.len(),
            );
            printer.annotations(class, &declared, " ");
            let row = attributes
                .method_parameters()
                .filter(|rows| rows.len() == signature.parameters.len())
                .map(|rows| &rows[declaration.first_parameter + position]);
            printer.put(
                if row.is_some_and(|it| it.access_flags & ACC_FINAL != 0)
                    && parameter.writes.get() <= 1
                {
                    "final "
                } else {
                    ""
                },
            );
            let annotations = TypeAnnotations::of(
                class,
                attributes,
                &Target::MethodFormalParameter { parameter: position as u8 },
                &declared,
            );
            printer.parameter_type(
                parameter.java_type.get(),
                &annotations,
                method.has(ACC_VARARGS) && position + 1 == parameters.len(),
            );
            printer.declare(parameter);
        });
        self.put(")");
        self.clause(
            "throws",
            method.allowed_throws().iter().zip(0..),
            |printer, (thrown, exception)| {
                printer.annotated_type(
                    *thrown,
                    &TypeAnnotations::of(class, attributes, &Target::Throws { exception }, &[]),
                );
            },
        );
        self.put(" ");
    }

    pub fn parameter_type(
        &mut self,
        java_type: Type<'a>,
        annotations: &TypeAnnotations<'a>,
        is_variable_arity: bool,
    ) {
        self.array_type(java_type, annotations, if is_variable_arity { "..." } else { "[]" });
        self.put(" ");
    }

    /// Java needs a body for it. The JVM throws this error when it finds none.
    pub fn missing_method(&mut self, class: &'a ClassSymbol<'a>, method: &'a Member<'a>) {
        let (types, mark) = (self.types, self.scope.mark());
        let signature = types.signature_in(class.own_type(), method);
        let signature = if signature.type_parameters.is_empty() {
            signature
        } else {
            signature.map(types, |it| types.erasure(it))
        };
        self.enclosed(
            ["/* jarfs: the class lacks this method of ", " */\n"],
            [method.owner],
            Self::class_name,
        );
        self.put("public ");
        self.java_type(signature.result);
        self.put(&format!(" {}(", spelling::identifier(method.name)));
        self.separated(signature.parameters, ", ", |printer, &parameter| {
            printer.parameter_type(parameter, &TypeAnnotations::default(), false);
            printer.declare(Variable::new(types, Origin::Parameter, parameter));
        });
        self.put(") ");
        self.braced(|printer| {
            printer.enclosed(
                ["throw new ", "();\n"],
                [types.symbol(b"java/lang/AbstractMethodError")],
                Self::class_name,
            )
        });
        self.put("\n");
        self.scope.leave(mark);
    }

    /// The compiler infers `RuntimeException` for the type variable, and the JVM does not check the cast.
    pub fn rethrow_method(&mut self) {
        let [throwable, error] =
            [b"java/lang/Throwable".as_slice(), b"java/lang/Error"].map(|it| self.types.symbol(it));
        self.put("/* jarfs: throws a checked exception where Java would not allow it */\n");
        self.enclosed(["static <$T extends ", "> "], [throwable], Self::class_name);
        self.class_name(error);
        self.enclosed(
            [&format!(" {RETHROW}("), " exception) throws $T "],
            [throwable],
            Self::class_name,
        );
        self.braced(|printer| printer.put("throw ($T) exception;\n"));
        self.put("\n");
    }

    fn fallback(
        &mut self,
        declaration: &MethodDeclaration<'a>,
        failure: Failure,
        model: &'a Class,
    ) {
        self.fallbacks.push(declaration.method);
        self.comment_lines(&format!("jarfs: not decompiled: {failure}"));
        if let Some(body) = &declaration.body {
            self.commented("It does this, which Java does not allow", |printer| printer.code(body));
        }
        if !self.is_full() {
            self.comment_lines(&listing::method_listing(model, declaration.method.position));
        }
        // An initializer must be able to complete normally.
        self.put(if declaration.method.name == b"<clinit>" {
            "if (true) throw new "
        } else {
            "throw new "
        });
        self.class_name(self.types.symbol(b"java/lang/UnsupportedOperationException"));
        self.put("(\"not decompiled\");\n");
    }
}
