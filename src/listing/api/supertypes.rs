//! A class's supertypes as outsiders see them: each hidden one is replaced by its own supertypes.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::ClassPath;
use super::erasure::Erasures;
use super::lines::rendered;
use super::visibility::is_shown;
use crate::classfile::signature::{Argument, ClassType};
use crate::classfile::{Class, Error};
use crate::limits;
use crate::listing::Style;
use crate::listing::declaration::{class_signature, is_implied};
use crate::listing::text::{Bindings, Text};

#[derive(Default)]
pub struct Supertypes {
    /// As text; absent where the declaration implies it.
    pub superclass: Option<Vec<u8>>,
    /// As text, sorted.
    pub interfaces: Vec<Vec<u8>>,
    /// The internal names of all of those, each with whether it is the superclass.
    pub nameable: Vec<(Vec<u8>, bool)>,
    pub hidden: Vec<Hidden>,
}

/// A supertype that outsiders cannot name.
#[derive(Clone)]
pub struct Hidden {
    pub class: Arc<Class>,
    /// What its type variables stand for; `None` if it is extended as a raw type.
    bindings: Option<Bindings>,
    /// What the types that they stand for erase to.
    pub erasures: Erasures,
    /// The supertype as text, if it has type arguments.
    pub parameterized: Option<Vec<u8>>,
}

impl Hidden {
    /// A buffer in which the supertype's members read as the subclass inherits them.
    pub fn text(&self) -> Text<'_> {
        let mut text = Text::new(&self.class, Style::default(), Vec::new());
        text.erases = self.bindings.is_none();
        text.bindings = self.bindings.clone().unwrap_or_default();
        text
    }
}

struct Search<'a> {
    class_path: &'a dyn ClassPath,
    found: Supertypes,
    seen: HashSet<Vec<u8>>,
    pending: VecDeque<Hidden>,
}

impl Supertypes {
    pub fn of(
        class: &Class,
        erasures: &Erasures,
        class_path: &dyn ClassPath,
    ) -> Result<Self, Error> {
        let (found, seen, pending) = Default::default();
        let mut search = Search { class_path, found, seen, pending };
        search.visit(Text::new(class, Style::default(), Vec::new()), erasures)?;
        while let Some(hidden) = search.pending.pop_front() {
            if search.found.hidden.len() == limits::RELATED_CLASSES {
                let cause =
                    limits::exceeded("the count of hidden supertypes", limits::RELATED_CLASSES);
                return Err(Error::limit(0, cause));
            }
            search.visit(hidden.text(), &hidden.erasures)?;
            search.found.hidden.push(hidden);
        }
        search.found.interfaces.sort_unstable();
        Ok(search.found)
    }
}

impl Search<'_> {
    /// Sorts the direct supertypes of the class of `text` into hidden and nameable.
    fn visit(&mut self, mut text: Text, erasures: &Erasures) -> Result<(), Error> {
        let signature = class_signature(text.class);
        let superclass = signature.superclass.iter().map(|superclass| (superclass, true));
        for (supertype, is_class) in
            superclass.chain(signature.interfaces.iter().map(|interface| (interface, false)))
        {
            let name = supertype.erasure();
            if is_class && is_implied(text.class, &name) || !self.seen.insert(name.clone()) {
                continue;
            }
            let erased = ClassType::raw(&name);
            let supertype = if text.erases { &erased } else { supertype };
            match self.class_path.find(&name).filter(|class| !is_shown(class, self.class_path)) {
                Some(class) => {
                    let hidden = self.bind(&mut text, erasures, class, supertype);
                    self.pending.push_back(hidden);
                }
                None => {
                    let spelled = rendered(&mut text, supertype);
                    if is_class {
                        self.found.superclass = Some(spelled)
                    } else {
                        self.found.interfaces.push(spelled)
                    }
                    self.found.nameable.push((name.clone(), is_class));
                }
            }
        }
        text.finish().map(drop)
    }

    /// Gives the type variables of `class` the arguments with which the class of `text` extends it.
    fn bind(
        &self,
        text: &mut Text,
        scope: &Erasures,
        class: Arc<Class>,
        supertype: &ClassType,
    ) -> Hidden {
        let (mut bindings, mut erasures) = (Bindings::new(), Erasures::default());
        let mut bind_level = |class: &Class, arguments: &[Argument]| {
            let parameters = class_signature(class).type_parameters;
            for (parameter, argument) in parameters.iter().zip(arguments) {
                bindings.insert(parameter.name.to_vec(), rendered(text, argument).into());
                if let Argument::Exact(exact) = argument {
                    erasures.bind(parameter.name, exact, scope);
                }
            }
            parameters.len() == arguments.len()
        };
        // An inner class also uses the variables of the classes around it, unless it shadows them.
        let outers: Vec<_> =
            std::iter::successors(supertype.outer.as_deref(), |outer| outer.outer.as_deref())
                .collect();
        for outer in outers.into_iter().rev() {
            if let Some(class) = self.class_path.find(&outer.erasure()) {
                bind_level(&class, &outer.arguments);
            }
        }
        let is_parameterized = bind_level(&class, &supertype.arguments);
        let parameterized = (!bindings.is_empty()).then(|| rendered(text, supertype));
        Hidden { class, bindings: is_parameterized.then_some(bindings), erasures, parameterized }
    }
}
