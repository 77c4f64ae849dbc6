//! A class's supertypes as outsiders see them: each hidden one gives way to its own supertypes.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::ClassPath;
use super::lines::rendered;
use super::visibility::is_shown;
use crate::classfile::signature::ClassType;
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
    pub hidden: Vec<Hidden>,
}

/// A supertype that outsiders cannot name.
#[derive(Clone)]
pub struct Hidden {
    pub class: Arc<Class>,
    /// What its type variables stand for; `None` if it is extended as a raw type.
    bindings: Option<Bindings>,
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
    pub fn of(class: &Class, class_path: &dyn ClassPath) -> Result<Self, Error> {
        let (found, seen, pending) = Default::default();
        let mut search = Search { class_path, found, seen, pending };
        search.visit(Text::new(class, Style::default(), Vec::new()))?;
        while let Some(hidden) = search.pending.pop_front() {
            if search.found.hidden.len() == limits::RELATED_CLASSES {
                let cause =
                    limits::exceeded("the count of hidden supertypes", limits::RELATED_CLASSES);
                return Err(Error::limit(0, cause));
            }
            search.visit(hidden.text())?;
            search.found.hidden.push(hidden);
        }
        search.found.interfaces.sort_unstable();
        Ok(search.found)
    }
}

impl Search<'_> {
    /// Sorts the direct supertypes of the class of `text` into hidden and nameable.
    fn visit(&mut self, mut text: Text) -> Result<(), Error> {
        let signature = class_signature(text.class);
        let superclass = signature.superclass.iter().map(|it| (it, true));
        for (supertype, is_class) in
            superclass.chain(signature.interfaces.iter().map(|it| (it, false)))
        {
            let name = supertype.erasure();
            if is_class && is_implied(text.class, &name) || !self.seen.insert(name.clone()) {
                continue;
            }
            let erased = ClassType::raw(&name);
            let supertype = if text.erases { &erased } else { supertype };
            match self.class_path.find(&name).filter(|it| !is_shown(it, self.class_path)) {
                Some(class) => {
                    let hidden = Hidden { bindings: bind(&mut text, &class, supertype), class };
                    self.pending.push_back(hidden);
                }
                None if is_class => self.found.superclass = Some(rendered(&mut text, supertype)),
                None => self.found.interfaces.push(rendered(&mut text, supertype)),
            }
        }
        text.finish().map(drop)
    }
}

fn bind(text: &mut Text, class: &Class, supertype: &ClassType) -> Option<Bindings> {
    let parameters = class_signature(class).type_parameters;
    (parameters.len() == supertype.arguments.len()).then(|| {
        let pairs = parameters.iter().zip(&supertype.arguments);
        pairs.map(|(it, argument)| (it.name.to_vec(), rendered(text, argument).into())).collect()
    })
}
