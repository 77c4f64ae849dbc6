//! From the classes of one source file to its declarations. What a compiler added goes away again:
//! lambda methods, accessors, captured variables, bridges, and the members of enums and records.

mod accessors;
mod anonymous;
mod constructors;
mod default_members;
mod enclosing;
mod enums;
mod implied;
mod initializers;
mod inner_classes;
mod lambdas;
mod local_classes;
mod switch_maps;

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use foldhash::{HashMap, HashSet};

use super::code::{self, Parameter, Task};
use super::failure::{Budget, Failure, Result};
use super::forms;
use super::syntax::*;
use super::types::{ClassSymbol, Member, Name, Signature, TypeScope, Types};
use crate::classfile::Class;
use crate::classfile::attribute::{Attributes, Body as AttributeBody};
use crate::{analysis, limits};
pub use implied::is_canonical_constructor;

/// The top-level class of a file, and all that are nested in it.
pub struct Nest<'a> {
    types: &'a Types<'a>,
    /// Outer classes come first.
    classes: Vec<&'a ClassSymbol<'a>>,
    /// By a class, those that are nested directly in it. A generated file can have thousands of classes.
    nested: HashMap<&'a ClassSymbol<'a>, Vec<&'a ClassSymbol<'a>>>,
    /// The models that have code. A symbol's own has only the declarations.
    models: HashMap<&'a ClassSymbol<'a>, &'a Class>,
    /// By a class and one of its fields, the variable that it captures there.
    captured: RefCell<HashMap<(&'a ClassSymbol<'a>, Name<'a>), Expression<'a>>>,
    accessors: RefCell<HashMap<&'a Member<'a>, Option<accessors::Accessor<'a>>>>,
    /// The classes and lambdas that are being written, which cannot be inside themselves.
    open: RefCell<Vec<(&'a ClassSymbol<'a>, Option<&'a Member<'a>>)>>,
    /// The local classes that are declared, but have no place in their method yet.
    unplaced: RefCell<Vec<local_classes::Local<'a>>>,
    written: RefCell<HashSet<&'a ClassSymbol<'a>>>,
    /// The bodies that are open around the current one.
    depth: Cell<usize>,
}

/// The work on one method with its lambdas. It takes effect only if all of it succeeds.
struct Attempt<'a, 'b> {
    method: &'a Member<'a>,
    budget: &'b Budget,
    implied: RefCell<Vec<&'a Member<'a>>>,
    classes: RefCell<Vec<&'a ClassSymbol<'a>>>,
}

impl<'a> Nest<'a> {
    pub fn of(types: &'a Types<'a>, top: &'a Class) -> Self {
        let symbol = types.symbol(top.name());
        let (mut classes, mut models) = (vec![symbol], HashMap::from_iter([(symbol, top)]));
        let (mut nested, mut position) = (HashMap::<_, Vec<_>>::default(), 0);
        while let Some(&outer) = classes.get(position) {
            let model: &'a Class = models[outer];
            for row in model.attributes.inner_classes().into_iter().flatten() {
                let inner = types.symbol(model.pool.name(row.inner_class));
                let is_own = inner.name.starts_with(outer.name)
                    && inner.nesting().is_some_and(|it| it.outer == outer);
                if is_own
                    && !models.contains_key(inner)
                    && let Some(model) = types.code_of(inner.name)
                {
                    models.insert(inner, model);
                    classes.push(inner);
                    nested.entry(outer).or_default().push(inner);
                }
            }
            position += 1;
        }
        let (captured, accessors, open, unplaced, written, depth) = Default::default();
        Self { types, classes, nested, models, captured, accessors, open, unplaced, written, depth }
    }

    /// The classes that are nested directly in this one, and have not been detached from it.
    fn nested_in(&self, outer: &'a ClassSymbol<'a>) -> impl Iterator<Item = &'a ClassSymbol<'a>> {
        self.nested.get(outer).into_iter().flatten().copied().filter(|it| it.nesting().is_some())
    }

    /// The top-level class, and then each local or anonymous class that found no place in it.
    pub fn declarations(&self) -> Vec<ClassDeclaration<'a>> {
        let mut all = Vec::new();
        for &class in &self.classes {
            if !self.written.borrow().contains(class) && !self.is_implied_class(class) {
                class.detach();
                all.push(self.declare(class, None, None));
            }
        }
        all
    }

    /// `initializer` is what is left of the constructor of an anonymous class. A class in a method
    /// shares that method's `budget`.
    fn declare(
        &self,
        symbol: &'a ClassSymbol<'a>,
        initializer: Option<MethodDeclaration<'a>>,
        budget: Option<&Budget>,
    ) -> ClassDeclaration<'a> {
        self.open.borrow_mut().push((symbol, None));
        let model = self.models[symbol];
        let field = |field| FieldDeclaration {
            field,
            is_assigned_late: false,
            block: Vec::new(),
            initializer: None,
        };
        let fields = symbol.fields().filter(|it| !self.is_implied_field(it)).map(field).collect();
        let mut class = ClassDeclaration {
            symbol,
            model,
            constants: Vec::new(),
            fields,
            methods: Vec::from_iter(initializer),
            classes: Vec::new(),
            has_rethrow: false,
        };
        let is_made_at_use = |it: &&Member| it.is_constructor() && symbol.is_anonymous();
        let (lambdas, others): (Vec<_>, Vec<_>) =
            symbol.methods().filter(|it| !is_made_at_use(it)).partition(|it| lambdas::is_body(it));
        // A lambda's method is written only if no other has taken it in.
        for method in others.into_iter().chain(lambdas) {
            if !(lambdas::is_body(method) && method.is_implied.get()
                || self.is_implied_method(method))
            {
                class.methods.push(self.method(method, budget.unwrap_or(&Budget::new())));
            }
        }
        for inner in self.nested_in(symbol).filter(|it| it.nesting().is_some_and(|it| it.is_member))
        {
            self.written.borrow_mut().insert(inner);
            class.classes.push(self.declare(inner, None, budget));
        }

        self.restore_enum(&mut class);
        initializers::restore(&mut class);
        default_members::remove(&mut class);
        self.open.borrow_mut().pop();
        class
    }

    fn code_of(&self, method: &Member<'a>) -> Option<analysis::Method<'a>> {
        let class = *self.models.get(method.owner)?;
        let member = class.methods.get(method.position)?;
        Some(analysis::Method { class, member, code: member.attributes.code()? })
    }

    fn method(&self, method: &'a Member<'a>, budget: &Budget) -> MethodDeclaration<'a> {
        let signature = method.signature();
        let written = self.written_parameters(method.owner, method.name, signature.parameters);
        let parameters: Vec<_> = signature.parameters[written.clone()]
            .iter()
            .map(|&it| Variable::new(self.types, Origin::Parameter, it))
            .collect();
        self.name_parameters(method, written.start, &parameters);
        let mut declaration = MethodDeclaration {
            method,
            first_parameter: written.start,
            parameters,
            body: None,
            is_compact: false,
            failure: None,
        };
        if self.code_of(method).is_none() {
            let is_malformed = method
                .model
                .attributes
                .iter()
                .chain(&self.models[method.owner].methods[method.position].attributes)
                .any(|it| {
                    matches!(it.body, AttributeBody::Raw { .. })
                        && method.class.pool.utf8(it.name) == b"Code"
                });
            declaration.failure =
                is_malformed.then_some(Failure::Inexpressible("its code is malformed"));
            return declaration;
        }
        let result = self.attempt(method, budget, |attempt| {
            let parameters = self.all_parameters(method, written, &declaration.parameters)?;
            let mut body = self.lift(method, &parameters, attempt)?;
            self.complete(&mut body, attempt)?;
            Ok(body)
        });
        match result {
            Ok(mut body) => {
                (declaration.failure, declaration.body) =
                    (constructors::check(method, &mut body).err(), Some(body))
            }
            Err(failure) => declaration.failure = Some(failure),
        }
        declaration
    }

    /// Runs `work` so that its failure, even by a panic, leaves nothing behind.
    fn attempt<T>(
        &self,
        method: &'a Member<'a>,
        budget: &Budget,
        work: impl FnOnce(&Attempt<'a, '_>) -> Result<T>,
    ) -> Result<T> {
        let attempt =
            Attempt { method, budget, implied: RefCell::default(), classes: RefCell::default() };
        let (open, depth) = (self.open.borrow().len(), self.depth.get());
        let result =
            catch_unwind(AssertUnwindSafe(|| work(&attempt))).unwrap_or(Err(Failure::Panicked));
        self.open.borrow_mut().truncate(open);
        self.depth.set(depth);
        if result.is_ok() {
            attempt.implied.take().into_iter().for_each(|member| member.is_implied.set(true));
            self.written.borrow_mut().extend(attempt.classes.take());
        } else {
            self.unplaced.borrow_mut().retain(|it| {
                it.declaration.symbol.nesting().is_some_and(|it| it.outer != method.owner)
            });
        }
        result
    }

    fn name_parameters(
        &self,
        method: &'a Member<'a>,
        first: usize,
        parameters: &[&'a Variable<'a>],
    ) {
        let (pool, count) = (&method.class.pool, method.signature().parameters.len());
        let stated = method.model.attributes.method_parameters().filter(|rows| rows.len() == count);
        let mut names: Vec<_> =
            stated.iter().flat_map(|rows| &rows[first..]).map(|row| pool.utf8(row.name)).collect();
        if implied::is_canonical_constructor(method) {
            names = method.owner.components().collect();
        }
        parameters.iter().zip(names).for_each(|(parameter, name)| {
            parameter.name.set(Some(name).filter(|it| !it.is_empty()))
        });
    }

    /// The statements of one method's code, with its lambdas and classes still as the JVM has them.
    fn lift(
        &self,
        method: &'a Member<'a>,
        parameters: &[Parameter<'a>],
        attempt: &Attempt<'a, '_>,
    ) -> Result<Body<'a>> {
        let code = self
            .code_of(method)
            .ok_or(Failure::Inexpressible("a method that it needs has no code"))?;
        attempt.budget.charge(64 + 8 * code.code.bytecode.instructions.len())?;
        let scope = TypeScope::of_member(if method.owner == attempt.method.owner {
            attempt.method
        } else {
            method
        });
        let source_form = |expression| self.source_form(expression, attempt);
        let lift = |expects_javac| {
            let task = Task {
                types: self.types,
                method: code,
                scope,
                parameters,
                source_form: &source_form,
                expects_javac,
                budget: attempt.budget,
            };
            forms::restore(code::lift(&task)?, &task)
        };
        let is_recent = code.class.major_version >= versions::SWITCH_EXPRESSIONS;
        match lift(is_recent) {
            Err(_) if is_recent => lift(false),
            result => result,
        }
    }

    /// Undoes what a compiler does to reach the members of other classes in the nest.
    fn source_form(
        &self,
        mut expression: Expression<'a>,
        attempt: &Attempt<'a, '_>,
    ) -> Expression<'a> {
        match expression.kind {
            Kind::Field(_) => self.captured_value(&expression).unwrap_or(expression),
            Kind::Call(..) => self.inline_accessor(&mut expression, attempt).unwrap_or(expression),
            _ => {
                self.skip_access_constructor(&mut expression, attempt);
                expression
            }
        }
    }

    /// The last steps for the body of a method, which take in its lambdas too.
    fn complete(&self, body: &mut Body<'a>, attempt: &Attempt<'a, '_>) -> Result<()> {
        self.expand(body, attempt)?;
        self.place_local_classes(body, attempt)?;
        if attempt.method.class.major_version < versions::SWITCH_EXPRESSIONS {
            return Ok(());
        }
        forms::restore_switch_expressions(body, attempt.budget)
    }

    /// Puts the lambdas and the classes of a body in their places.
    fn expand(&self, body: &mut Body<'a>, attempt: &Attempt<'a, '_>) -> Result<()> {
        let depth = self.depth.get();
        if depth == limits::LAMBDA_DEPTH {
            return Err(Failure::TooDeep);
        }
        self.depth.set(depth + 1);
        let mut result = Ok(());
        for_each_body(body, &mut |body| self.restore_enum_switches(body, attempt));
        body.rewrite_expressions(|expression| {
            result = result.and_then(|()| match expression.kind {
                Kind::MethodReference(_) => self.restore_lambda(expression, attempt),
                Kind::Construct(_) => self.restore_creation(expression, attempt),
                Kind::Field(_) => self.replace_implied_field(expression, attempt),
                Kind::Uninitialized(_) => {
                    Err(Failure::Inexpressible("it uses an object before its constructor has run"))
                }
                _ => Ok(()),
            });
        });
        self.depth.set(depth);
        result
    }

    /// New variables for the parameters of a descriptor, whose types may yet turn out to be generic.
    fn fresh_parameters(&self, descriptor: Name<'a>) -> Vec<&'a Variable<'a>> {
        let erased = Signature::of_descriptor(self.types, descriptor).parameters;
        erased.iter().map(|&it| Variable::new(self.types, Origin::Parameter, it)).collect()
    }
}
