//! Writes types, each class by the shortest name that means it, and collects the imports.

use super::annotations::TypeAnnotations;
use super::{Printer, spelling};
use crate::decompile::types::{ClassSymbol, Type, TypeVariable};

impl<'a> Printer<'a> {
    pub fn import_declarations(&self) -> String {
        let is_imported = |it: &&'a ClassSymbol<'a>| {
            it.package() != self.top.package() && it.package() != b"java/lang"
        };
        let mut names: Vec<_> = self
            .imports
            .values()
            .flatten()
            .copied()
            .filter(is_imported)
            .map(|it| spelling::qualified(it.name))
            .collect();
        names.sort_unstable();
        let lines: String = names.iter().flat_map(|name| ["import ", name, ";\n"]).collect();
        if lines.is_empty() { lines } else { lines + "\n" }
    }

    /// Whether the simple name means this class here. The first top-level class to ask for a name gets it.
    fn is_in_scope(&mut self, class: &'a ClassSymbol<'a>) -> bool {
        let name = class.simple_name();
        if let Some(found) = self.scope.find_type(name) {
            return found == Some(class);
        } else if let Some(nesting) = class.nesting() {
            return !nesting.is_member;
        }
        let (types, package) = (self.types, self.top.package());
        // A class of the file's own package comes before one of `java.lang`.
        let is_hidden = || {
            let neighbour =
                if package.is_empty() { name.to_vec() } else { [package, b"/", name].concat() };
            class.package() == b"java/lang"
                && neighbour != class.name
                && types.symbol(types.list(neighbour)).model().is_some()
        };
        match self.imports.get(name) {
            Some(&imported) => imported == Some(class),
            None if is_hidden() => false,
            None => self.imports.insert(name, Some(class)).is_none(),
        }
    }

    pub fn class_name(&mut self, class: &'a ClassSymbol<'a>) {
        self.class_type(class, &[], &TypeAnnotations::default());
    }

    /// The name of a class before a static member, where a variable of that name would come first.
    pub fn qualifier(&mut self, class: &'a ClassSymbol<'a>) {
        let start = self.text.len();
        self.class_name(class);
        let is_obscured = |printer: &Self| {
            printer.text[start..]
                .trim_start()
                .split('.')
                .next()
                .is_some_and(|it| printer.scope.has_value(it.as_bytes()))
        };
        if is_obscured(self)
            && !class.package().is_empty()
            && class.enclosing_classes().all(|it| !it.is_local())
        {
            self.text.truncate(start);
            self.qualified_name(class);
        }
        if is_obscured(self) {
            self.text.truncate(start);
            self.put("((");
            self.class_name(class);
            self.put(") null)");
        }
    }

    fn qualified_name(&mut self, class: &'a ClassSymbol<'a>) {
        let Some(nesting) = class.nesting() else {
            return self.put(&spelling::qualified(class.name));
        };
        self.qualified_name(nesting.outer);
        self.put(".");
        self.put(&spelling::identifier(class.simple_name()));
    }

    pub fn java_type(&mut self, whole: Type<'a>) {
        self.annotated_type(whole, &TypeAnnotations::default());
    }

    pub fn annotated_type(&mut self, whole: Type<'a>, annotations: &TypeAnnotations<'a>) {
        let whole = whole.shallow();
        if !matches!(whole, Type::Class(..) | Type::Array(_)) {
            self.type_annotations(annotations);
        }
        match whole {
            Type::Primitive(primitive) => self.put(primitive.name()),
            Type::Class(class, _) if class.is_anonymous() => {
                self.java_type(class.supertypes().last().copied().unwrap_or(self.types.object()))
            }
            Type::Class(class, arguments) => self.class_type(class, arguments, annotations),
            Type::Array(_) => self.array_type(whole, annotations, "[]"),
            Type::Variable(TypeVariable { name: Some(name), .. }) => {
                self.put(&spelling::identifier(name))
            }
            Type::Any => self.put("?"),
            Type::Extends(bound) | Type::Super(bound) => {
                self.put(if let Type::Super(_) = whole { "? super " } else { "? extends " });
                self.annotated_type(*bound, &annotations.of_bound());
            }
            Type::Intersection(parts) => {
                self.separated(parts, " & ", |printer, it| printer.java_type(*it))
            }
            Type::Null => self.java_type(self.types.object()),
            unnamed => self.java_type(self.types.erasure(unnamed)),
        }
    }

    /// `last` spells the last dimension, which is `...` for a variable-arity parameter.
    pub fn array_type(&mut self, whole: Type<'a>, annotations: &TypeAnnotations<'a>, last: &str) {
        if whole.component().is_none() {
            return self.annotated_type(whole, annotations);
        }
        let step = |(array, annotations): &(Type<'a>, TypeAnnotations<'a>)| {
            Some((array.component()?, annotations.of_component()))
        };
        let mut levels: Vec<_> =
            std::iter::successors(Some((whole, annotations.clone())), step).collect();
        levels.pop().inspect(|(element, annotations)| self.annotated_type(*element, annotations));
        for (position, (_, annotations)) in levels.iter().enumerate() {
            self.put(if annotations.has_any_here() { " " } else { "" });
            self.type_annotations(annotations);
            self.put(if position + 1 == levels.len() { last } else { "[]" });
        }
    }

    fn class_type(
        &mut self,
        class: &'a ClassSymbol<'a>,
        arguments: &'a [Type<'a>],
        annotations: &TypeAnnotations<'a>,
    ) {
        let count = class.model().map_or(arguments.len(), |_| class.parameters().len());
        let (outer_arguments, own) = arguments.split_at(arguments.len().saturating_sub(count));
        let own_annotations = annotations.of_inner(
            std::iter::successors(class.outer_of_member(), |it| it.outer_of_member()).count(),
        );
        // A simple name takes the type arguments of its outer class from the class that inherits it.
        let implied_arguments =
            class.outer_of_member().filter(|_| !class.all_parameters().is_empty()).map(|outer| {
                self.scope
                    .classes()
                    .find_map(|it| self.types.as_super(it.own_type(), outer))
                    .map_or_default(Type::arguments)
            });
        let is_outer_annotated = class.outer_of_member().is_some() && annotations.has_any_here();
        let is_simple = !is_outer_annotated
            && implied_arguments.is_none_or(|it| {
                it == outer_arguments || arguments.is_empty() && !class.parameters().is_empty()
            });
        match class.nesting() {
            _ if is_simple && self.is_in_scope(class) => {}
            Some(nesting) if nesting.outer.is_anonymous() || !nesting.is_member => {}
            Some(nesting) => {
                let outer_annotations = if class.outer_of_member().is_some() {
                    annotations
                } else {
                    &TypeAnnotations::default()
                };
                self.class_type(nesting.outer, outer_arguments, outer_annotations);
                self.put(".");
            }
            None if class.package().is_empty() => {}
            None => self.put(&(spelling::qualified(class.package()) + ".")),
        }
        self.type_annotations(&own_annotations);
        self.put(&spelling::identifier(class.simple_name()));
        self.enclosed(["<", ">"], own.iter().enumerate(), |printer, (position, argument)| {
            printer.annotated_type(*argument, &own_annotations.of_argument(position));
        });
    }
}
