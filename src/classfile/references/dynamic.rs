//! Finds the constants that a bootstrap method reaches, through any nesting of dynamic constants.

use std::collections::HashSet;
use std::rc::Rc;

use crate::classfile::Class;
use crate::classfile::attribute::BootstrapMethod;
use crate::classfile::pool::{Constant, Pool};

pub struct Bootstraps<'a> {
    pool: &'a Pool,
    methods: &'a [BootstrapMethod],
    /// By position in `methods`, the result of an earlier search. Empty until the first one.
    searched: Vec<Option<Rc<[u16]>>>,
}

impl<'a> Bootstraps<'a> {
    pub fn of(class: &'a Class) -> Self {
        Self { pool: &class.pool, methods: class.bootstrap_methods(), searched: Vec::new() }
    }

    /// The pool indices of the handles, method types, classes and dynamic constants that a
    /// bootstrap method reaches, each once, and the number of constants looked at to find them.
    pub fn reached_from(&mut self, bootstrap: u16) -> (Rc<[u16]>, usize) {
        self.searched.resize(self.methods.len(), None);
        match self.searched.get(usize::from(bootstrap)) {
            None => (Rc::default(), 0),
            Some(Some(reached)) => (Rc::clone(reached), 0),
            Some(None) => {
                let (reached, steps) = self.search(bootstrap);
                self.searched[usize::from(bootstrap)] = Some(Rc::clone(&reached));
                (reached, steps)
            }
        }
    }

    fn search(&self, start: u16) -> (Rc<[u16]>, usize) {
        let (mut reached, mut steps) = (Vec::new(), 0);
        let (mut seen_constants, mut seen_methods) = (HashSet::new(), HashSet::new());
        let mut pending = vec![start];
        while let Some(position) = pending.pop() {
            let Some(method) = self.methods.get(usize::from(position)) else { continue };
            steps += 1 + method.arguments.len();
            let arguments = method.arguments.iter().map(|argument| argument.0);
            for index in [method.method.0].into_iter().chain(arguments) {
                let identity = match self.pool.get(index) {
                    Constant::Dynamic { bootstrap, name_and_type } => {
                        if bootstrap != start && seen_methods.insert(bootstrap) {
                            pending.push(bootstrap);
                        }
                        // Beside its bootstrap method, a dynamic constant names only its type.
                        name_and_type.0
                    }
                    Constant::MethodHandle { .. }
                    | Constant::MethodType { .. }
                    | Constant::Class { .. } => index,
                    _ => continue,
                };
                if seen_constants.insert(identity) {
                    reached.push(index);
                }
            }
        }
        (reached.into(), steps)
    }
}
