//! Makes every copy of a class that differs from it in one place.

use jarfs::classfile::annotation::{Annotation, ElementValue, Target, TypeAnnotation};
use jarfs::classfile::attribute::{Attribute, Body};
use jarfs::classfile::code::Code;
use jarfs::classfile::flags::{ACC_ANNOTATION, ACC_ENUM, ACC_INTERFACE};
use jarfs::classfile::instruction::Operand;
use jarfs::classfile::module::Module;
use jarfs::classfile::opcode::{Form, Opcode};
use jarfs::classfile::pool::{Constant, Pool};
use jarfs::classfile::{Class, Layout, Primitive, ReferenceKind};

/// Each mutant, with the kind of its change. The seed chooses the new values.
pub fn mutants(class: &Class, seed: u32) -> impl Iterator<Item = (&'static str, Class)> {
    (0..).map_while(move |place: u32| {
        let random = crc32fast::hash(&[seed, place].map(u32::to_le_bytes).concat()) as usize;
        let (mut mutator, mut mutant) =
            (Mutator { skip: place, random, done: None }, class.clone());
        mutator.class(&mut mutant);
        Some((mutator.done?, mutant))
    })
}

/// Passes all the places of a class, and changes one.
struct Mutator {
    /// How many places are still to be left alone.
    skip: u32,
    random: usize,
    done: Option<&'static str>,
}

impl Mutator {
    /// Passes one place, and tells whether it is the one to change.
    fn is_next(&mut self, kind: &'static str) -> bool {
        let is_next = self.skip == 0;
        self.skip = self.skip.wrapping_sub(1);
        if is_next {
            self.done = Some(kind);
        }
        is_next
    }

    /// Replaces a value by one of the others.
    fn replace<T: PartialEq>(
        &mut self,
        kind: &'static str,
        value: &mut T,
        all: impl IntoIterator<Item = T>,
    ) {
        let mut others: Vec<_> = all.into_iter().filter(|other| other != value).collect();
        if !others.is_empty() && self.is_next(kind) {
            *value = others.swap_remove(self.random % others.len());
        }
    }

    /// Flips any one bit that is not in `except`.
    fn each_flag(&mut self, kind: &'static str, flags: &mut u16, except: u16) {
        for bit in (0..16).map(|shift| 1 << shift).filter(|bit| bit & except == 0) {
            self.replace(kind, flags, [*flags ^ bit]);
        }
    }

    fn one_flag(&mut self, kind: &'static str, flags: &mut u16) {
        let old = *flags;
        self.replace(kind, flags, (0..16).map(|shift| old ^ 1 << shift));
    }

    /// Removes any one row.
    fn rows<T>(&mut self, kind: &'static str, rows: &mut Vec<T>) {
        rows.retain(|_| !self.is_next(kind));
    }

    /// Removes any one row, or swaps it with the next.
    fn ordered_rows<T: PartialEq>(&mut self, kind: &'static str, rows: &mut Vec<T>) {
        for next in 1..rows.len() {
            if rows[next - 1] != rows[next] && self.is_next(kind) {
                rows.swap(next - 1, next);
            }
        }
        self.rows(kind, rows);
    }

    fn class(&mut self, class: &mut Class) {
        let mut pool = class.pool.clone();
        class.visit_mut(&mut |index, _| {
            if *index != 0 && self.is_next("constant") {
                *index = self.changed_constant(&mut pool, *index);
            }
        });
        class.pool = pool;
        self.each_flag("class flag", &mut class.access_flags, 0);
        self.ordered_rows("interface", &mut class.interfaces);
        self.ordered_rows("field", &mut class.fields);
        self.rows("method", &mut class.methods);
        for member in class.fields.iter_mut().chain(&mut class.methods) {
            self.one_flag("member flag", &mut member.access_flags);
        }
        let name = class.name().to_vec();
        class.for_each_attribute_table(|pool, table| {
            self.rows("attribute", table);
            table.iter_mut().for_each(|attribute| self.attribute(pool, &name, attribute));
        });
    }

    /// Adds a copy of an entry that differs in one of its parts, and returns its index.
    fn changed_constant(&mut self, pool: &mut Pool, index: u16) -> u16 {
        let (mut constant, random) = (pool.get(index), self.random);
        self.random = self.random.rotate_right(3);
        match &mut constant {
            Constant::Utf8 { .. } => {
                let mut text = pool.utf8(index).to_vec();
                text.insert(random % (text.len() + 1), b'x');
                return pool.add_utf8(&text).unwrap().0;
            }
            Constant::Integer { value } => *value ^= 1 << (random % 32),
            Constant::Long { value } => *value ^= 1 << (random % 64),
            Constant::Float { bits } => *bits ^= 1 << (random % 32),
            Constant::Double { bits } => *bits ^= 1 << (random % 64),
            Constant::MethodHandle { kind, .. } if random % 2 == 0 => {
                *kind = ReferenceKind::new(kind.number() % 9 + 1);
            }
            composite => {
                let mut parts = Vec::new();
                composite.visit(&mut |part, _| parts.push(part));
                let old = parts[random % parts.len()];
                let new = self.changed_constant(pool, old);
                composite.visit_mut(&mut |part, _| *part = if *part == old { new } else { *part });
            }
        }
        let index = pool.constants.len() as u16;
        pool.constants.push(constant);
        pool.constants.extend(constant.is_wide().then_some(Constant::Unusable));
        index
    }

    fn attribute(&mut self, pool: &Pool, class_name: &[u8], attribute: &mut Attribute) {
        match &mut attribute.body {
            Body::Code(code) => self.code(code),
            Body::Exceptions(classes)
            | Body::NestMembers(classes)
            | Body::PermittedSubclasses(classes) => self.rows("listed class", classes),
            Body::InnerClasses(rows) => {
                for row in rows.iter_mut() {
                    // Reflection takes the kind of a member class from that class's own row.
                    let is_own = pool.name(row.inner_class) == class_name;
                    let except = if is_own { 0 } else { ACC_INTERFACE | ACC_ANNOTATION | ACC_ENUM };
                    self.each_flag("inner class flag", &mut row.access_flags, except);
                    self.replace("outer class", &mut row.outer_class.0, [0]);
                    self.replace("inner name", &mut row.inner_name.0, [0]);
                }
                self.rows("inner class", rows);
            }
            Body::EnclosingMethod(enclosing) => {
                self.replace("enclosing method", &mut enclosing.method.0, [0]);
            }
            Body::MethodParameters(rows) => {
                for row in rows.iter_mut() {
                    self.one_flag("parameter flag", &mut row.access_flags);
                    self.replace("parameter name", &mut row.name.0, [0]);
                }
            }
            Body::BootstrapMethods(methods) => {
                for method in methods {
                    self.ordered_rows("bootstrap argument", &mut method.arguments);
                }
            }
            Body::RuntimeVisibleAnnotations(all) | Body::RuntimeInvisibleAnnotations(all) => {
                self.annotations(all);
            }
            Body::RuntimeVisibleParameterAnnotations(parameters)
            | Body::RuntimeInvisibleParameterAnnotations(parameters) => {
                parameters.iter_mut().for_each(|all| self.annotations(all));
            }
            Body::RuntimeVisibleTypeAnnotations(all)
            | Body::RuntimeInvisibleTypeAnnotations(all) => {
                all.iter_mut().for_each(|typed| self.type_annotation(typed));
                self.rows("type annotation", all);
            }
            Body::AnnotationDefault(value) => self.element_value(value),
            Body::Record(record) => self.ordered_rows("component", &mut record.0),
            Body::Module(module) => self.module(module),
            Body::ModulePackages(packages) => self.rows("package", packages),
            _ => {}
        }
    }

    fn code(&mut self, code: &mut Code) {
        let instructions = &mut code.bytecode.instructions;
        let offsets: Vec<_> = instructions.iter().map(|instruction| instruction.at).collect();
        let offsets = || offsets.iter().copied();
        for instruction in instructions {
            // `ldc_w` and `ldc2_w` differ only in which constants the verifier accepts.
            let (form, mnemonic) = (instruction.opcode.form(), instruction.opcode.mnemonic());
            let alike = (0..=u8::MAX).filter_map(Opcode::new);
            let alike = alike.filter(|other| other.form() == form && other.mnemonic() != mnemonic);
            self.replace("opcode", &mut instruction.opcode, alike);
            match &mut instruction.operand {
                Operand::Local(slot) if form == Form::Local => self.replace("slot", slot, 0..9),
                Operand::Increment { slot, by } => {
                    self.replace("slot", slot, 0..9);
                    self.replace("increment", by, -9..9);
                }
                Operand::Value(value) => self.replace("value", value, -9..9),
                Operand::ArrayType(element) => {
                    self.replace("array type", element, [Primitive::Byte, Primitive::Boolean]);
                }
                Operand::Pool { extra, .. } if form == Form::Dimensions => {
                    self.replace("dimensions", extra, 1..3);
                }
                Operand::Pool { extra, .. } if matches!(form, Form::PoolAndShort(_)) => {
                    self.one_flag("argument count", extra);
                }
                Operand::Target(target) => self.replace("jump", target, offsets()),
                _ => {}
            }
        }
        for switch in &mut code.bytecode.switches {
            self.replace("case", &mut switch.default, offsets());
            for (_, target) in &mut switch.cases {
                self.replace("case", target, offsets());
            }
            if self.is_next("case keys") {
                switch.cases.iter_mut().for_each(|(key, _)| *key += 1);
            }
        }
        for row in &mut code.exception_table {
            for offset in [&mut row.start_pc, &mut row.end_pc, &mut row.handler_pc] {
                self.replace("handler offset", offset, offsets());
            }
            self.replace("catch type", &mut row.catch_type.0, [0]);
        }
        self.ordered_rows("handler", &mut code.exception_table);
    }

    fn annotations(&mut self, all: &mut Vec<Annotation>) {
        all.iter_mut().for_each(|annotation| self.annotation(annotation));
        self.ordered_rows("annotation", all);
    }

    fn annotation(&mut self, annotation: &mut Annotation) {
        annotation.elements.iter_mut().for_each(|element| self.element_value(&mut element.value));
        self.rows("element", &mut annotation.elements);
    }

    fn element_value(&mut self, element: &mut ElementValue) {
        use ElementValue::*;
        match *element {
            Byte { value }
            | Char { value }
            | Short { value }
            | Int { value }
            | Boolean { value } => {
                let all = [
                    Byte { value },
                    Char { value },
                    Short { value },
                    Int { value },
                    Boolean { value },
                ];
                self.replace("element type", element, all);
            }
            Annotation { ref mut annotation } => self.annotation(&mut annotation.0),
            Array { ref mut values } => {
                values.0.iter_mut().for_each(|value| self.element_value(value));
                self.ordered_rows("array element", &mut values.0);
            }
            _ => {}
        }
    }

    fn type_annotation(&mut self, typed: &mut TypeAnnotation) {
        self.annotation(&mut typed.annotation);
        for step in typed.path.iter_mut() {
            self.replace("type path", &mut step.kind, 0..4);
            self.replace("type path", &mut step.type_argument, 0..2);
        }
        match &mut typed.target {
            Target::ClassExtends { supertype: index } | Target::Throws { exception: index } => {
                self.replace("annotated type", index, 0..2);
            }
            Target::MethodFormalParameter { parameter: index }
            | Target::ClassTypeParameterBound { bound: index, .. } => {
                self.replace("annotated type", index, 0..2);
            }
            target => self.replace("annotated type", target, [Target::MethodReceiver]),
        }
    }

    fn module(&mut self, module: &mut Module) {
        self.each_flag("module flag", &mut module.flags, 0);
        for requires in &mut module.requires {
            self.each_flag("module flag", &mut requires.flags, 0);
        }
        self.rows("directive", &mut module.requires);
        for directives in [&mut module.exports, &mut module.opens] {
            for directive in directives.iter_mut() {
                self.one_flag("module flag", &mut directive.flags);
                self.rows("directive", &mut directive.to);
            }
            self.rows("directive", directives);
        }
        self.rows("directive", &mut module.uses);
        for provides in &mut module.provides {
            self.ordered_rows("provider", &mut provides.with);
        }
        self.rows("directive", &mut module.provides);
    }
}
