//! The declaration of a class (JLS 8.1 and 9.1).

use super::annotations::{self, TypeAnnotations};
use super::order::{self, Item};
use super::scope::Entry;
use super::{Printer, spelling};
use crate::classfile::Class;
use crate::classfile::annotation::Target;
use crate::classfile::attribute::{Attribute, Attributes};
use crate::classfile::flags::*;
use crate::decompile::syntax::{ClassDeclaration, EnumConstant, Kind};
use crate::decompile::types::{ClassSymbol, Type};
use crate::listing::{CLASS_MODIFIERS, MODIFIERS};

fn is_sealed<'a>(class: &'a ClassSymbol<'a>) -> bool {
    class.permitted_subclasses().is_some() && !class.is_enum()
}

impl<'a> Printer<'a> {
    /// `others` are the modifiers that only this kind of declaration has.
    pub fn modifiers(&mut self, flags: u16, others: u16) {
        self.put(if flags & ACC_SYNTHETIC == 0 { "" } else { "/* synthetic */ " });
        let shown = flags & (CLASS_MODIFIERS | others);
        MODIFIERS.iter().filter(|it| shown & it.0 != 0).for_each(|it| self.put(it.1));
    }

    /// Writes a name where it is declared.
    pub fn declared_name(&mut self, name: &[u8], spelled: &str) {
        self.put(spelled);
        self.put(&spelling::note(name, spelled));
    }

    pub fn class(&mut self, class: &ClassDeclaration<'a>) {
        let (symbol, model, mark) = (class.symbol, class.model, self.scope.mark());
        let (keyword, implied) = match symbol.flags() {
            flags if flags & ACC_ANNOTATION != 0 => ("@interface ", ACC_ABSTRACT | ACC_STATIC),
            _ if symbol.is_interface() => ("interface ", ACC_ABSTRACT | ACC_STATIC),
            _ if symbol.is_enum() && symbol.superclass().is_some_and(|it| !it.is_enum()) => {
                ("enum ", ACC_ABSTRACT | ACC_STATIC | ACC_FINAL)
            }
            _ if symbol.is_record() => ("record ", ACC_STATIC | ACC_FINAL),
            _ => ("class ", if symbol.is_local() { ACC_STATIC } else { 0 }),
        };
        self.annotations(model, &annotations::declared_in(&model.attributes), "\n");
        self.modifiers(
            symbol.flags()
                & !implied
                & if symbol.nesting().is_none() && symbol != self.top { !ACC_PUBLIC } else { !0 },
            0,
        );
        let extends_sealed =
            symbol.supertypes().iter().any(|it| it.symbol().is_some_and(is_sealed));
        if is_sealed(symbol) || extends_sealed && symbol.flags() & (ACC_FINAL | ACC_ENUM) == 0 {
            self.put(if is_sealed(symbol) { "sealed " } else { "non-sealed " });
        }
        self.put(keyword);
        self.declared_name(symbol.simple_name(), &spelling::identifier(symbol.simple_name()));
        self.type_parameters(symbol.parameters(), model, &model.attributes, false);
        if symbol.is_record() {
            self.record_header(class);
        }
        let supertype = |printer: &mut Self, (position, supertype): (usize, &Type<'a>)| {
            let target = Target::ClassExtends { supertype: (position as u16).wrapping_sub(1) };
            printer.annotated_type(
                *supertype,
                &TypeAnnotations::of(model, &model.attributes, &target, &[]),
            );
        };
        let supertypes = || symbol.supertypes().iter().enumerate();
        self.clause(
            "extends",
            supertypes().take(1).filter(|it| keyword == "class " && !it.1.is_object()),
            supertype,
        );
        let interfaces = supertypes().skip(1).filter(|_| keyword != "@interface ");
        self.clause(
            if symbol.is_interface() { "extends" } else { "implements" },
            interfaces,
            supertype,
        );
        let permitted = symbol.permitted_subclasses().filter(|_| is_sealed(symbol));
        self.clause("permits", permitted.into_iter().flatten(), Self::class_name);
        self.put(" ");
        self.class_body(class, keyword == "enum ");
        self.put("\n");
        self.scope.leave(mark);
    }

    /// Also brings them into scope.
    pub fn type_parameters(
        &mut self,
        parameters: &'a [Type<'a>],
        class: &'a Class,
        attributes: &'a [Attribute],
        is_method: bool,
    ) {
        let variables = parameters
            .iter()
            .filter_map(|it| if let Type::Variable(it) = it { Some(*it) } else { None });
        variables
            .clone()
            .flat_map(|it| it.name)
            .for_each(|name| self.scope.enter(Entry::Type(name, None)));
        self.enclosed(
            ["<", if is_method { "> " } else { ">" }],
            variables.zip(0..=u8::MAX),
            |printer, (variable, parameter)| {
                let target = if is_method {
                    Target::MethodTypeParameter { parameter }
                } else {
                    Target::ClassTypeParameter { parameter }
                };
                printer.annotated_type(
                    Type::Variable(variable),
                    &TypeAnnotations::of(class, attributes, &target, &[]),
                );
                let bounds = variable.bounds.get();
                // The first number is that of the bound that is a class, even if there is none.
                let first = u8::from(bounds[0].symbol().is_some_and(ClassSymbol::is_interface));
                for (&java_type, bound) in bounds.iter().zip(first..=u8::MAX) {
                    let target = if is_method {
                        Target::MethodTypeParameterBound { parameter, bound }
                    } else {
                        Target::ClassTypeParameterBound { parameter, bound }
                    };
                    let annotations = TypeAnnotations::of(class, attributes, &target, &[]);
                    if bounds.len() > 1 || !java_type.is_object() || annotations.has_any_here() {
                        printer.put(if bound == first { " extends " } else { " & " });
                        printer.annotated_type(java_type, &annotations);
                    }
                }
            },
        );
    }

    /// An annotation on a component shows in the class file only where it applies, so the field's count too.
    fn record_header(&mut self, class: &ClassDeclaration<'a>) {
        let (symbol, model, mark) = (class.symbol, class.model, self.scope.mark());
        let components = model.attributes.record().map_or_default(|it| &it.0[..]);
        let is_variable_arity = symbol.methods().any(|it| {
            it.has(ACC_VARARGS) && crate::decompile::classes::is_canonical_constructor(it)
        });
        self.scope.enter(Entry::Members(symbol));
        self.put("(");
        self.list(components.iter().enumerate(), |printer, (position, component)| {
            let name = model.pool.utf8(component.name);
            let field = symbol.fields_named(name).next();
            let mut declared = annotations::declared_in(&component.attributes);
            let of_field =
                field.map_or_default(|it| annotations::declared_in(&it.model.attributes));
            declared.extend(
                of_field.into_iter().filter(|it| !declared.contains(it)).collect::<Vec<_>>(),
            );
            printer.annotations(model, &declared, " ");
            let java_type = field.map_or_else(
                || printer.types.of_descriptor(model.pool.utf8(component.descriptor)),
                |it| it.signature().result,
            );
            let annotations =
                TypeAnnotations::of(model, &component.attributes, &Target::Field, &declared);
            printer.parameter_type(
                java_type,
                &annotations,
                is_variable_arity && position + 1 == components.len(),
            );
            printer.declared_name(name, &spelling::identifier(name));
        });
        self.put(")");
        self.scope.leave(mark);
    }

    pub fn class_body(&mut self, class: &ClassDeclaration<'a>, is_enum: bool) {
        let (labels, first_later_field) =
            (std::mem::take(&mut self.labels), self.first_later_field.take());
        self.braced(|printer| {
            printer.scope.enter(Entry::Members(class.symbol));
            let start = printer.text.len();
            let blank_line = |printer: &mut Self| {
                printer.put(if printer.text.len() > start { "\n" } else { "" })
            };
            if is_enum {
                printer.enum_constants(class);
            }
            let fields = class.fields.iter().filter(|it| !it.field.is_implied.get());
            for (position, field) in fields.enumerate() {
                if position == 0 || !field.block.is_empty() {
                    blank_line(printer);
                }
                printer.field(field);
            }
            for item in order::items_of(class) {
                blank_line(printer);
                match item {
                    Item::Method(method) => printer
                        .member([method.method], |printer| printer.method(method, class.model)),
                    Item::Class(inner) => printer.class(inner),
                }
            }
            for method in class.symbol.unimplemented_methods() {
                blank_line(printer);
                printer.missing_method(class.symbol, method);
            }
            if class.has_rethrow {
                blank_line(printer);
                printer.rethrow_method();
            }
        });
        (self.labels, self.first_later_field) = (labels, first_later_field);
    }

    fn enum_constants(&mut self, class: &ClassDeclaration<'a>) {
        let has_members = class.fields.iter().any(|it| !it.field.is_implied.get())
            || class.methods.iter().any(|it| !it.method.is_implied.get())
            || !class.classes.is_empty()
            || class.has_rethrow
            || !class.symbol.unimplemented_methods().is_empty();
        let initializer = class.symbol.methods().find(|it| it.name == b"<clinit>");
        for (position, constant) in class.constants.iter().enumerate() {
            self.member([constant.field].into_iter().chain(initializer), |printer| {
                printer.enum_constant(constant);
                let is_last = position + 1 == class.constants.len();
                printer.put(if !is_last {
                    ",\n"
                } else if has_members {
                    ";\n"
                } else {
                    "\n"
                });
            });
        }
        self.put(if class.constants.is_empty() && has_members { ";\n" } else { "" });
    }

    fn enum_constant(&mut self, EnumConstant { field, creation }: &EnumConstant<'a>) {
        self.annotations(field.class, &annotations::declared_in(&field.model.attributes), "\n");
        self.declared_name(field.name, &spelling::identifier(field.name));
        let Some((Kind::Construct(creation), operands)) =
            creation.as_ref().map(|it| (&it.kind, &it.operands))
        else {
            return;
        };
        self.first_later_field = Some(field.position);
        if !creation.written.is_empty() {
            self.arguments(&operands[creation.written.clone()]);
        }
        self.first_later_field = None;
        if let Some(body) = &creation.anonymous {
            self.put(" ");
            self.class_body(body, false);
        }
    }
}
