//! All supertypes of a class, found without recursion.

use std::sync::Arc;

use foldhash::HashSet;

use super::{DeclaredClass, Failure, Resolver};
use crate::limits;

pub struct Hierarchy {
    /// The class and each supertype once, in the order in which a field is looked up (JVMS
    /// 5.4.3.2): a class, then its interfaces, then its superclass.
    pub all: Box<[Arc<DeclaredClass>]>,
    /// Why the JVM cannot load the class, if a supertype is at fault. `all` then has the rest.
    pub failure: Option<Failure>,
}

enum Step {
    /// Go to the supertype at this position among the interfaces, or else to the superclass.
    Visit(Arc<DeclaredClass>, Option<usize>),
    Leave,
}

impl Hierarchy {
    pub(super) fn of(class: &Arc<DeclaredClass>, resolver: &Resolver) -> Self {
        let mut walk = Walk::default();
        walk.enter(Arc::clone(class));
        while let Some(step) = walk.steps.pop() {
            let Step::Visit(subtype, interface) = step else {
                walk.path.pop();
                continue;
            };
            // `Object` is the superclass of every interface, but must come after a class's own.
            if interface.is_none() && subtype.is_interface() && walk.path.len() > 1 {
                continue;
            }
            let name = interface.map_or(subtype.superclass(), |at| subtype.interface(at));
            let Some(name) = name else { continue };
            let failure = match resolver.class(name) {
                Err(failure) => failure,
                Ok(found) if found.is_interface() != interface.is_some() => {
                    Failure::WrongKind(name.into())
                }
                Ok(found) if walk.seen.contains(&Arc::as_ptr(&found)) => {
                    if !walk.path.contains(&Arc::as_ptr(&found)) {
                        continue;
                    }
                    Failure::Circular(name.into())
                }
                Ok(_) if walk.all.len() > limits::SUPERTYPES => {
                    walk.steps.clear();
                    Failure::TooManySupertypes(class.name().into())
                }
                Ok(found) => {
                    walk.enter(found);
                    continue;
                }
            };
            // The first failure stays, unless a later class cannot be read: that must be reported.
            if walk.failure.as_ref().is_none_or(|first| failure.is_trouble() && !first.is_trouble())
            {
                walk.failure = Some(failure);
            }
        }
        Self { all: walk.all.into(), failure: walk.failure }
    }

    pub fn class(&self) -> &Arc<DeclaredClass> {
        &self.all[0]
    }

    /// The class or interface itself, and then its superclasses from the nearest up.
    pub fn superclasses(&self) -> impl Iterator<Item = &Arc<DeclaredClass>> {
        let above = self.all[1..].iter().filter(|class| !class.is_interface());
        std::iter::once(self.class()).chain(above)
    }

    /// Its superinterfaces, direct or not.
    pub fn interfaces(&self) -> impl Iterator<Item = &Arc<DeclaredClass>> {
        self.all[1..].iter().filter(|class| class.is_interface())
    }

    /// Whether it is the class of this internal name, or a subtype of that.
    pub fn includes(&self, name: &[u8]) -> bool {
        self.all.iter().any(|class| class.name() == name)
    }
}

#[derive(Default)]
struct Walk {
    all: Vec<Arc<DeclaredClass>>,
    seen: HashSet<*const DeclaredClass>,
    /// From the first class to the one whose supertypes are being visited.
    path: Vec<*const DeclaredClass>,
    steps: Vec<Step>,
    failure: Option<Failure>,
}

impl Walk {
    fn enter(&mut self, class: Arc<DeclaredClass>) {
        self.seen.insert(Arc::as_ptr(&class));
        self.path.push(Arc::as_ptr(&class));
        let interfaces = (0..class.interfaces().len()).rev().map(Some);
        self.steps.push(Step::Leave);
        self.steps.extend(
            [None].into_iter().chain(interfaces).map(|at| Step::Visit(Arc::clone(&class), at)),
        );
        self.all.push(class);
    }
}
