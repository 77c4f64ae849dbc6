//! The rules by which the JVM loads classes and links references (JVMS 5.3, 5.4 and chapter 6),
//! on top of the resolver. `check` applies them to real code, and `--breaking` to code that
//! someone could have written.

mod access;
mod fault;
mod inheritance;
mod loading;
mod members;

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::RwLock;

use crate::classpath::{DeclaredClass, Resolver};
use crate::error::{Error, Result};
pub use access::Accessor;
pub use fault::{Cause, Fault, LinkageError, Linked, Subject};
pub use inheritance::Unimplemented;
pub use loading::check_derivation;
pub use members::check_instantiation;

type Loaded = Linked<Arc<DeclaredClass>>;

pub struct Linker<'a> {
    pub resolver: &'a Resolver,
    /// The version of Java that runs the classes.
    release: u16,
    /// By the address of a class, whether the JVM accepts it, given that it accepts its supertypes.
    derived: RwLock<HashMap<usize, Linked<()>>>,
    /// By name, the result of loading a class with all its supertypes.
    loaded: RwLock<HashMap<Box<[u8]>, Loaded>>,
}

impl<'a> Linker<'a> {
    /// Without a JDK, every class would seem to lack its superclass.
    pub fn new(resolver: &'a Resolver) -> Result<Self> {
        let Some(jdk) = &resolver.class_path.jdk else {
            return Err(Error::Refused(
                "linking needs a JDK; name the home of one with --jdk or in JAVA_HOME".into(),
            ));
        };
        let (derived, loaded) = Default::default();
        Ok(Self { resolver, release: jdk.release, derived, loaded })
    }
}
